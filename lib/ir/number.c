// The formats of floats, and conversions between numbers and their bits.
#include "ir/number.h"

#include "runtime/float_format.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "dense data is stored little-endian");

const th_float_info th_float_infos[TH_FLOAT_KINDS] = {
    [TH_F64] = {"f64", 64, TH_RT_FLOAT_FORMAT(11, 52, 1023, TH_RT_IEEE)},
    [TH_F32] = {"f32", 32, TH_RT_FLOAT_FORMAT(8, 23, 127, TH_RT_IEEE)},
    [TH_TF32] = {"tf32", 19, TH_RT_FLOAT_FORMAT(8, 10, 127, TH_RT_IEEE)},
    [TH_F16] = {"f16", 16, TH_RT_FLOAT_FORMAT(5, 10, 15, TH_RT_IEEE)},
    [TH_BF16] = {"bf16", 16, TH_RT_FLOAT_FORMAT(8, 7, 127, TH_RT_IEEE)},
    [TH_F8E3M4] = {"f8E3M4", 8, TH_RT_FLOAT_FORMAT(3, 4, 3, TH_RT_IEEE)},
    [TH_F8E4M3] = {"f8E4M3", 8, TH_RT_FLOAT_FORMAT(4, 3, 7, TH_RT_IEEE)},
    [TH_F8E4M3FN] = {"f8E4M3FN", 8, TH_RT_FLOAT_FORMAT(4, 3, 7, TH_RT_NAN_ALL_ONES)},
    [TH_F8E4M3FNUZ] = {"f8E4M3FNUZ", 8, TH_RT_FLOAT_FORMAT(4, 3, 8, TH_RT_NAN_NEGATIVE_ZERO)},
    [TH_F8E4M3B11FNUZ] = {"f8E4M3B11FNUZ", 8,
                          TH_RT_FLOAT_FORMAT(4, 3, 11, TH_RT_NAN_NEGATIVE_ZERO)},
    [TH_F8E5M2] = {"f8E5M2", 8, TH_RT_FLOAT_FORMAT(5, 2, 15, TH_RT_IEEE)},
    [TH_F8E5M2FNUZ] = {"f8E5M2FNUZ", 8, TH_RT_FLOAT_FORMAT(5, 2, 16, TH_RT_NAN_NEGATIVE_ZERO)},
    [TH_F8E8M0FNU] = {"f8E8M0FNU", 8, TH_RT_FLOAT_FORMAT(8, 0, 127, TH_RT_POWERS_OF_TWO)},
    [TH_F6E2M3FN] = {"f6E2M3FN", 6, TH_RT_FLOAT_FORMAT(2, 3, 1, TH_RT_FINITE)},
    [TH_F6E3M2FN] = {"f6E3M2FN", 6, TH_RT_FLOAT_FORMAT(3, 2, 3, TH_RT_FINITE)},
    [TH_F4E2M1FN] = {"f4E2M1FN", 4, TH_RT_FLOAT_FORMAT(2, 1, 1, TH_RT_FINITE)},
};

uint64_t th_float_to_bits(th_float_kind kind, double value) {
  if (kind == TH_F64)
    return th_load_bits(&value, sizeof value);
  return th_rt_encode_float(th_float_infos[kind].format, value);
}

double th_float_from_bits(th_float_kind kind, uint64_t bits) {
  if (kind == TH_F64)
    return th_rt_double_from_bits(bits);
  return th_rt_decode_float(th_float_infos[kind].format, (uint32_t)bits);
}

uint64_t th_integer_to_bits(th_type *type, int64_t value) {
  int width = th_type_width(type);
  return width >= 64 ? (uint64_t)value : (uint64_t)value & ((UINT64_C(1) << width) - 1);
}

int64_t th_integer_from_bits(th_type *type, uint64_t bits) {
  int width = th_type_width(type);
  bits = th_integer_to_bits(type, (int64_t)bits);
  if (width >= 64 || width == 0 || th_type_is_unsigned(type) || th_type_is_int(type, 1))
    return (int64_t)bits;
  uint64_t sign = UINT64_C(1) << (width - 1);
  return (int64_t)((bits ^ sign) - sign);
}

int64_t th_integer_from_real(th_type *type, double value) {
  if (th_type_is_int(type, 1))
    return value != 0;
  bool is_signed = !th_type_is_unsigned(type);
  uint64_t largest = th_integer_to_bits(type, -1) >> is_signed;
  if (value != value || (!is_signed && value <= 0))
    return 0;
  // The limit is a power of two, which a double holds exactly.
  double limit = 2 * (double)((largest >> 1) + 1);
  if (value >= limit || value <= -limit)
    return (int64_t)(value > 0 ? largest : ~largest);
  return is_signed ? (int64_t)value : (int64_t)(uint64_t)value;
}

// Each constant size compiles to one move.
static void copy_number(void *to, const void *from, int size) {
  switch (size) {
  case 1: memcpy(to, from, 1); break;
  case 2: memcpy(to, from, 2); break;
  case 4: memcpy(to, from, 4); break;
  default: memcpy(to, from, 8); break;
  }
}

uint64_t th_load_bits(const void *memory, int size) {
  uint64_t bits = 0;
  copy_number(&bits, memory, size);
  return bits;
}

void th_store_bits(void *memory, int size, uint64_t bits) { copy_number(memory, &bits, size); }
