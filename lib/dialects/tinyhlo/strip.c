// Checks a strip against its row of the kernel table. A primitive sees only bytes, so what has to
// agree is the number of operands and the sizes of their elements.
#include "dialects/tinyhlo/strip.h"

#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/op.h"

const th_rt_kernel *th_strip_primitive(th_op *strip) {
  const th_rt_kernel *kernel = th_rt_find_kernel(th_attr_text(th_op_attr(strip, "primitive")).at);
  return kernel && kernel->operation ? kernel : NULL;
}

static int bytes_of(th_rt_type type) {
  static const uint8_t bytes[] = {
      [TH_RT_TYPE_bool] = 1, [TH_RT_TYPE_i8] = 1,  [TH_RT_TYPE_i16] = 2,   [TH_RT_TYPE_i32] = 4,
      [TH_RT_TYPE_i64] = 8,  [TH_RT_TYPE_u8] = 1,  [TH_RT_TYPE_u16] = 2,   [TH_RT_TYPE_u32] = 4,
      [TH_RT_TYPE_u64] = 8,  [TH_RT_TYPE_f16] = 2, [TH_RT_TYPE_bf16] = 2,  [TH_RT_TYPE_f32] = 4,
      [TH_RT_TYPE_f64] = 8,  [TH_RT_TYPE_c64] = 8, [TH_RT_TYPE_c128] = 16, [TH_RT_TYPE_b8] = 1,
      [TH_RT_TYPE_b16] = 2,  [TH_RT_TYPE_b32] = 4, [TH_RT_TYPE_b64] = 8,   [TH_RT_TYPE_b128] = 16};
  return bytes[type];
}

static int result_bytes(const th_rt_kernel *primitive, th_op *strip) {
  int bytes = bytes_of(primitive->type);
  switch (primitive->second_operation ? primitive->second_operation : primitive->operation) {
  case TH_RT_OP_eq:
  case TH_RT_OP_is_finite:
  case TH_RT_OP_le:
  case TH_RT_OP_le_total:
  case TH_RT_OP_lt:
  case TH_RT_OP_lt_total:
  case TH_RT_OP_ne: return 1;
  case TH_RT_OP_complex: return 2 * bytes;
  case TH_RT_OP_copy: return strip->operand_count * bytes;
  case TH_RT_OP_convert:
    for (th_rt_type to = TH_RT_TYPE_bool; to <= TH_RT_TYPE_f64; to++)
      if (th_rt_find_conversion(primitive->type, to) == primitive)
        return bytes_of(to);
    return 0;
  default: return bytes;
  }
}

static bool fits_operand(const th_rt_kernel *primitive, th_op *strip, int index) {
  th_type *type = strip->operands[index]->type;
  int64_t count = th_type_count(type);
  int bytes = th_type_size(th_type_element(type)), wanted = bytes_of(primitive->type);
  if (count != 1 && count != th_type_count(strip->results[0]->type))
    return false;
  if (primitive->operation == TH_RT_OP_select && index == 0)
    return th_type_is_int(th_type_element(type), 1);
  bool is_part = primitive->operation == TH_RT_OP_copy && strip->operand_count == 1 &&
                 th_type_is_complex(type) && bytes == 2 * wanted;
  return bytes == wanted || is_part;
}

bool th_verify_strip(th_op *strip) {
  if (th_op_kind(th_op_parent(strip)) != TH_TINYHLO_FUSION)
    return th_op_error(strip, "must stand directly in a fusion");
  const th_rt_kernel *primitive = th_strip_primitive(strip);
  if (!primitive || primitive->operation == TH_RT_OP_iota ||
      primitive->operation == TH_RT_OP_reduce_rows || primitive->operation == TH_RT_OP_reduce_cols)
    return th_op_error(strip, "names no elementwise primitive");
  // After the five parameters that all have, each operand is an address and a stride.
  bool fits = primitive->operation == TH_RT_OP_copy
                  ? strip->operand_count == 1 || strip->operand_count == 2
                  : primitive->parameter_count == 5 + 2 * strip->operand_count;
  for (int i = 0; fits && i < strip->operand_count; i++)
    fits = fits_operand(primitive, strip, i);
  return (fits &&
          th_type_size(th_value_element(strip->results[0])) == result_bytes(primitive, strip)) ||
         th_op_error(strip, "has operands or a result that %s does not take", primitive->name);
}
