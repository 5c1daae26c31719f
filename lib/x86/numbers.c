// Putting numbers in registers, and changing their width.
#include "x86/selector.h"

th_x86_number th_x86_number_like(th_type *type) {
  switch (th_type_kind(type)) {
  case TH_TYPE_INDEX:
  case TH_TYPE_MEMREF: return (th_x86_number){.width = 64};
  case TH_TYPE_INTEGER:
    return (th_x86_number){.width = th_type_width(type) <= 64 ? th_type_width(type) : 0};
  default:
    return th_type_is_float(type, TH_F32) || th_type_is_float(type, TH_F64)
               ? (th_x86_number){th_type_width(type), .is_float = true}
               : X86_FAILURE;
  }
}

th_x86_number th_x86_integer(int width, uint64_t bits) {
  bits &= th_x86_ones(width);
  return (th_x86_number){width, .bits = bits,
                         .extension =
                             X86_ZERO_EXTENDED | (bits >> (width - 1) ? 0 : X86_SIGN_EXTENDED)};
}

th_x86_number th_x86_float(int width, double value) {
  th_x86_number number = {width, .is_float = true};
  if (width == 32)
    memcpy(&number.bits, &(float){(float)value}, 4);
  else
    memcpy(&number.bits, &value, 8);
  return number;
}

static int register_bytes(const th_x86_selector *select, th_x86_number number) {
  return select->lane || number.is_float ? select->bytes : 8;
}

th_reg th_x86_new_like(th_x86_selector *select, th_x86_number number) {
  return th_x86_new(&select->code, register_bytes(select, number));
}

th_reg th_x86_reg(th_x86_selector *select, th_x86_number number) {
  th_x86_code *code = &select->code;
  if (number.offset)
    return X86(code, 0x8d, 8, th_x86_new(code, 8),
               .address = {number.reg, .offset = number.offset});
  if (!th_x86_is_constant(number))
    return th_x86_evaluate(select, number).reg;
  int lane = th_x86_container(select);
  uint64_t word = (number.bits & th_x86_ones(lane)) * (~UINT64_C(0) / th_x86_ones(lane));
  uint64_t words[] = {word, word, word, word, word, word, word, word};
  return th_x86_constant(code, words, register_bytes(select, number));
}

th_reg th_x86_vector(th_x86_selector *select, uint32_t opcode, th_reg v, th_reg rm) {
  return X86(&select->code, X86_VECTOR | opcode, select->bytes,
             th_x86_new(&select->code, select->bytes), v, rm);
}

// ---- Widths

static th_reg extend_by_move(th_x86_selector *select, th_x86_number number, bool is_signed) {
  static const uint32_t opcodes[][3] = {{X86_0F | 0xb6, X86_0F | 0xb7, 0x8b},
                                        {X86_0F | 0xbe, X86_0F | 0xbf, 0x63}};
  return X86(&select->code, opcodes[is_signed][th_x86_size_class(number.width)], is_signed ? 8 : 4,
             th_x86_new(&select->code, 8), .rm = number.reg);
}

th_x86_number th_x86_extend(th_x86_selector *select, th_x86_number number, bool is_signed) {
  int width = number.width, container = th_x86_container(select);
  int wanted = is_signed ? X86_SIGN_EXTENDED : X86_ZERO_EXTENDED;
  uint64_t sign = UINT64_C(1) << (width - 1);
  number = th_x86_evaluate(select, number);
  if (number.extension & wanted || width == container)
    return number;
  if (th_x86_is_constant(number)) {
    number.bits &= th_x86_ones(width);
    number.bits = is_signed ? (number.bits ^ sign) - sign : number.bits;
  } else if (!select->lane && (width == 8 || width == 16 || width == 32)) {
    number.reg = extend_by_move(select, number, is_signed);
  } else if (is_signed && width == 32) { // vpmuldq, by 1
    number.reg = th_x86_vector(select, X86_66 | X86_0F38 | X86_EVEX_W | 0x28, number.reg,
                               th_x86_reg(select, th_x86_integer(64, 1)));
  } else {
    th_x86_number whole = {container, .reg = number.reg};
    if (!(number.extension & X86_ZERO_EXTENDED))
      whole = th_x86_with(select, TH_ARITH_ANDI, whole, th_x86_ones(width));
    if (is_signed && width == 1)
      whole = th_x86_binary(select, TH_ARITH_SUBI, th_x86_integer(container, 0), whole);
    else if (is_signed)
      whole =
          th_x86_with(select, TH_ARITH_SUBI, th_x86_with(select, TH_ARITH_XORI, whole, sign), sign);
    number.reg = whole.reg;
  }
  number.extension = wanted;
  return number;
}

th_x86_number th_x86_resize(th_x86_selector *select, th_x86_number number, int width,
                            bool is_signed) {
  if (width == number.width)
    return number;
  if (width > number.width) {
    number = th_x86_extend(select, number, is_signed);
    number.extension = X86_SIGN_EXTENDED | (is_signed ? 0 : X86_ZERO_EXTENDED);
  } else if (th_x86_is_constant(number)) {
    return th_x86_integer(width, number.bits);
  } else {
    // What was spread has zeros above its elements.
    number =
        (th_x86_number){.reg = th_x86_reg(select, number),
                        .packed = number.packed,
                        .packed_width = number.packed_width <= width ? number.packed_width : 0};
    number.extension = number.packed_width ? X86_ZERO_EXTENDED : 0;
  }
  if (is_signed && width > number.packed_width)
    number.packed_width = 0;
  number.width = width;
  number.origin = NULL;
  return number;
}

th_x86_number th_x86_bitcast(th_x86_selector *select, th_x86_number number, bool to_float) {
  th_x86_number result = {number.width, to_float, .bits = number.bits};
  if (th_x86_is_constant(number))
    return result;
  th_reg source = result.reg = th_x86_reg(select, number);
  if (select->lane || number.is_float == to_float)
    return result;
  uint32_t opcode = X86_VECTOR | X86_66 | X86_0F | (number.width == 64 ? X86_W : 0);
  result.reg = th_x86_new_like(select, result);
  if (to_float)
    X86(&select->code, opcode | 0x6e, 16, result.reg, .rm = source); // vmovd
  else
    X86(&select->code, opcode | X86_STORES | 0x7e, 16, source, .rm = result.reg);
  return result;
}

// ---- Lanes

uint32_t th_x86_resizing_opcode(int narrow, int wide) {
  return narrow == 8    ? 0x2f + th_x86_size_class(wide)
         : narrow == 16 ? 0x31 + th_x86_size_class(wide)
                        : 0x35;
}

// AVX2 shuffles bytes only within each half of a register.
static th_reg pack_by_halves(th_x86_selector *select, th_reg source, int width) {
  th_x86_code *code = &select->code;
  int size = width / 8, step = select->lane / 8, share = 16 / step * size;
  uint8_t order[32];
  memset(order, 0x80, sizeof order);
  for (int i = 0; i < share; i++)
    order[i] = order[16 + share + i] = (uint8_t)(i / size * step + i % size);
  th_reg halves =
      th_x86_vector(select, X86_66 | X86_0F38 | 0x00, source, th_x86_constant(code, order, 32));
  th_reg high = th_x86_new(code, 32);
  X86(code, X86_VEX | X86_66 | X86_0F3A | X86_STORES | X86_IMMEDIATE | 0x39, 32, halves, .rm = high,
      .immediate = 1);
  return th_x86_vector(select, X86_66 | X86_0F | 0xeb, halves, high); // vpshufb, vextracti128, vpor
}

th_reg th_x86_pack(th_x86_selector *select, th_x86_number number, int width) {
  if (number.packed_width == width)
    return number.packed;
  th_reg source = th_x86_reg(select, number);
  if (width == select->lane)
    return source;
  if (!select->code.has_avx512)
    return pack_by_halves(select, source, width);
  th_reg packed = th_x86_new(&select->code, select->bytes);
  X86(&select->code,
      X86_VECTOR | X86_F3 | X86_0F38 | X86_STORES | th_x86_resizing_opcode(width, select->lane),
      select->bytes, source, .rm = packed); // vpmov
  return packed;
}

th_x86_number th_x86_spread(th_x86_selector *select, th_reg packed, int width, bool is_float) {
  th_x86_number number = {width,  is_float,         X86_ZERO_EXTENDED,
                          packed, .packed = packed, .packed_width = width};
  if (width < select->lane) // vpmovzx
    number.reg = th_x86_vector(
        select, X86_66 | X86_0F38 | th_x86_resizing_opcode(width, select->lane), 0, packed);
  return number;
}
