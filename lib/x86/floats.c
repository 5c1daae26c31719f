// Arithmetic on f32 and f64, and conversions to and from them. One number and a vector of them take
// the same instructions, under different prefixes.
#include "dialects/math/math.h"
#include "x86/selector.h"

enum {
  SQRT = 0x51,
  AND = 0x54,
  OR = 0x56,
  XOR = 0x57,
  ADD,
  MULTIPLY,
  CONVERT,
  SUBTRACT = 0x5c,
  MINIMUM,
  DIVIDE,
  MAXIMUM
};

static th_x86_number in_register(int width, th_reg reg) {
  return (th_x86_number){width, true, .reg = reg};
}

// The bitwise instructions exist only for vectors.
static uint32_t prefix_of(const th_x86_selector *select, int width, int byte) {
  bool is_packed = select->lane || (byte >= AND && byte <= XOR);
  return X86_0F | (width == 64 ? X86_EVEX_W | (is_packed ? X86_66 : X86_F2)
                   : is_packed ? 0
                               : X86_F3);
}

static th_x86_number binary(th_x86_selector *select, int byte, th_x86_number lhs,
                            th_x86_number rhs) {
  if ((byte == ADD || byte == MULTIPLY) && th_x86_is_constant(lhs) && !th_x86_is_constant(rhs))
    return binary(select, byte, rhs, lhs); // only the second is read from memory
  th_reg a = th_x86_reg(select, lhs), b = th_x86_reg(select, rhs);
  return in_register(
      lhs.width, th_x86_vector(select, prefix_of(select, lhs.width, byte) | (uint32_t)byte, a, b));
}

static th_x86_number with_bits(th_x86_selector *select, int byte, th_x86_number lhs,
                               uint64_t bits) {
  return binary(select, byte, lhs, (th_x86_number){lhs.width, true, .bits = bits});
}

// A scalar instruction takes the rest of its result from `v`.
static th_x86_number unary(th_x86_selector *select, uint32_t opcode, int immediate,
                           th_x86_number operand) {
  th_reg source = th_x86_reg(select, operand), result = th_x86_new_like(select, operand);
  return in_register(operand.width, X86(&select->code, X86_VECTOR | opcode, select->bytes, result,
                                        select->lane ? 0 : source, source, .immediate = immediate));
}

static th_x86_number square_root(th_x86_selector *select, th_x86_number x) {
  return unary(select, prefix_of(select, x.width, SQRT) | SQRT, 0, x);
}

static th_x86_number round_to_whole(th_x86_selector *select, int mode, th_x86_number x) {
  uint32_t opcode = (select->lane ? 0x08 : 0x0a) + (x.width == 64 ? X86_EVEX_W + 1 : 0);
  return unary(select, X86_66 | X86_0F3A | X86_IMMEDIATE | opcode, 8 | mode, x);
}

// The instruction gives its second operand if they are equal, or if either is NaN.
static th_x86_number extreme(th_x86_selector *select, int byte, th_x86_number x, th_x86_number y) {
  uint64_t sign = UINT64_C(1) << (x.width - 1),
           infinity = th_x86_float(x.width, __builtin_inf()).bits;
  if (th_x86_is_constant(x) && !th_x86_is_constant(y))
    return extreme(select, byte, y, x);
  if (th_x86_is_constant(y) && y.bits == (byte == MAXIMUM ? 0 : sign))
    return th_x86_select(
        select, th_x86_compare(select, byte == MAXIMUM ? TH_CMPF_UGT : TH_CMPF_ULT, x, y), x, y);
  if (th_x86_is_constant(y) && (y.bits & ~sign) <= infinity)
    return binary(select, byte, y, x);
  th_x86_number one = binary(select, byte, x, y), other = binary(select, byte, y, x);
  th_x86_number ordered = binary(select, byte == MAXIMUM ? AND : OR, one, other);
  return th_x86_select(select, th_x86_compare(select, TH_CMPF_UNO, x, y), binary(select, ADD, x, y),
                       ordered);
}

static th_x86_number fused(th_x86_selector *select, const th_x86_number *operands) {
  uint32_t opcode =
      (select->lane ? 0xa8 : 0xa9) | (operands[0].width == 64 ? X86_W : 0); // vfmadd213
  th_reg a = th_x86_reg(select, operands[0]), b = th_x86_reg(select, operands[1]),
         c = th_x86_reg(select, operands[2]);
  return in_register(operands[0].width,
                     X86(&select->code, X86_VECTOR | X86_66 | X86_0F38 | X86_UPDATES | opcode,
                         select->bytes, th_x86_copy(&select->code, a), b, c));
}

// ---- Conversions

static th_x86_number to_other_float(th_x86_selector *select, th_x86_number x) {
  uint32_t opcode = prefix_of(select, x.width, CONVERT) | CONVERT;
  if (!select->lane)
    return in_register(96 - x.width, unary(select, opcode, 0, x).reg);
  th_reg result = th_x86_vector(select, opcode, 0, th_x86_pack(select, x, x.width));
  return th_x86_spread(select, result, 96 - x.width, true);
}

static th_x86_number from_general_register(th_x86_selector *select, th_x86_number x, int width,
                                           bool is_signed) {
  if (x.width == 64 && !is_signed) {
    // Halving keeps the last bit, so that it still counts in the rounding.
    th_x86_number half = th_x86_with(select, TH_ARITH_SHRUI, x, 1);
    half = th_x86_binary(select, TH_ARITH_ORI, half, th_x86_with(select, TH_ARITH_ANDI, x, 1));
    half = from_general_register(select, half, width, true);
    th_x86_number is_large = th_x86_compare(select, TH_CMPI_SLT, x, th_x86_integer(64, 0));
    return th_x86_select(select, is_large, binary(select, ADD, half, half),
                         from_general_register(select, x, width, true));
  }
  th_reg source = th_x86_reg(select, th_x86_extend(select, x, is_signed));
  return in_register(width, th_x86_vector(select, prefix_of(select, width, 0) | X86_W | 0x2a,
                                          th_x86_reg(select, th_x86_float(width, 0)), source));
}

static th_x86_number from_integer(th_x86_selector *select, th_x86_number x, int width,
                                  bool is_signed) {
  if (!select->lane)
    return from_general_register(select, x, width, is_signed);
  if (x.width > 32) { // vcvtqq2ps and its kin
    uint32_t opcode = !is_signed    ? (width == 64 ? X86_F3 : X86_F2) | 0x7a
                      : width == 64 ? X86_F3 | 0xe6
                                    : 0x5b;
    if (!select->code.has_avx512)
      return X86_FAILURE;
    th_reg source = th_x86_reg(select, th_x86_extend(select, x, is_signed));
    return th_x86_spread(select, th_x86_vector(select, X86_0F | X86_W | opcode, 0, source), width,
                         true);
  }
  if (x.width < 32)
    return from_integer(select, th_x86_resize(select, x, 32, is_signed), width, true);
  if (width == 64) {
    // Above 2^52, the low bits of an f64 count in ones.
    th_x86_number zero = th_x86_float(64, 0x1p52 + (is_signed ? 0x1p31 : 0));
    x = th_x86_with(select, TH_ARITH_XORI, th_x86_resize(select, x, 64, false), zero.bits);
    return binary(select, SUBTRACT, th_x86_bitcast(select, x, true), zero);
  }
  if (is_signed)
    return in_register(32, th_x86_vector(select, X86_0F | 0x5b, 0, th_x86_reg(select, x)));
  th_x86_number high = from_integer(select, th_x86_with(select, TH_ARITH_SHRUI, x, 16), 32, true);
  th_x86_number low = from_integer(select, th_x86_with(select, TH_ARITH_ANDI, x, 0xffff), 32, true);
  return binary(select, ADD, binary(select, MULTIPLY, high, th_x86_float(32, 0x1p16)), low);
}

static th_x86_number to_general_register(th_x86_selector *select, th_x86_number x, int width,
                                         bool is_signed) {
  th_reg source = th_x86_reg(select, x);
  th_x86_number result = {
      width, .reg = X86(&select->code, X86_VECTOR | prefix_of(select, x.width, 0) | X86_W | 0x2c,
                        16, th_x86_new(&select->code, 8), .rm = source)};
  if (width < 64 || is_signed)
    return result;
  th_x86_number limit = th_x86_float(x.width, 0x1p63);
  th_x86_number rest = to_general_register(select, binary(select, SUBTRACT, x, limit), 64, true);
  return th_x86_select(select, th_x86_compare(select, TH_CMPF_OGE, x, limit),
                       th_x86_with(select, TH_ARITH_XORI, rest, UINT64_C(1) << 63), result);
}

// The lowering has seen to the values that are out of range.
static th_x86_number to_integer(th_x86_selector *select, th_x86_number x, int width,
                                bool is_signed) {
  if (!select->lane)
    return to_general_register(select, x, width, is_signed);
  bool fits_i32 = width < 32 + is_signed;
  if (!fits_i32 && !select->code.has_avx512)
    return X86_FAILURE;
  if (width > 32 && x.width == 32)
    x = to_other_float(select, x);
  uint32_t opcode = x.width == 32 ? (fits_i32 ? X86_F3 | 0x5b : 0x78) // vcvttps2dq and its kin
                                  : X86_66 | X86_EVEX_W |
                                        (fits_i32    ? 0xe6
                                         : is_signed ? 0x7a
                                                     : 0x78);
  th_reg result = th_x86_vector(select, X86_0F | opcode, 0, th_x86_reg(select, x));
  return (th_x86_number){width, .reg = x.width == 64 && fits_i32
                                           ? th_x86_spread(select, result, 32, false).reg
                                           : result};
}

static th_x86_number round_to_bf16(th_x86_selector *select, th_x86_number x) {
  th_x86_number bits = th_x86_bitcast(select, x, false);
  th_x86_number odd =
      th_x86_with(select, TH_ARITH_ANDI, th_x86_with(select, TH_ARITH_SHRUI, bits, 16), 1);
  th_x86_number rounded =
      th_x86_binary(select, TH_ARITH_ADDI, th_x86_with(select, TH_ARITH_ADDI, bits, 0x7fff), odd);
  th_x86_number quiet = th_x86_with(select, TH_ARITH_ORI, bits, 0x400000);
  return th_x86_with(
      select, TH_ARITH_SHRUI,
      th_x86_select(select, th_x86_compare(select, TH_CMPF_UNO, x, x), quiet, rounded), 16);
}

th_x86_number th_x86_convert_half(th_x86_selector *select, const th_rt_kernel *kernel,
                                  th_x86_number operand) {
  th_x86_code *code = &select->code;
  if (kernel == TH_RT_ROW(bf16_to_f32))
    return th_x86_bitcast(select, th_x86_with(select, TH_ARITH_SHLI, operand, 16), true);
  if (kernel == TH_RT_ROW(bf16_from_f32))
    return round_to_bf16(select, operand);
  if (!select->lane || (kernel != TH_RT_ROW(f16_to_f32) && kernel != TH_RT_ROW(f16_from_f32)))
    return X86_FAILURE;
  int bytes = select->bytes * 32 / select->lane;
  th_reg source = th_x86_pack(select, operand, operand.is_float ? 32 : 16),
         result = th_x86_new(code, select->bytes);
  if (!operand.is_float) // vcvtph2ps
    return th_x86_spread(
        select, X86(code, X86_VECTOR | X86_66 | X86_0F38 | 0x13, bytes, result, .rm = source), 32,
        true);
  X86(code, X86_VECTOR | X86_66 | X86_0F3A | X86_STORES | X86_IMMEDIATE | 0x1d, bytes, source,
      .rm = result);
  return th_x86_resize(select, th_x86_spread(select, result, 16, false), 32, false);
}

th_x86_number th_x86_float_op(th_x86_selector *select, th_op *op, const th_x86_number *operands) {
  th_x86_number x = operands[0], y = operands[op->operand_count > 1];
  int kind = th_op_kind(op), width = th_x86_number_like(op->results[0]->type).width;
  uint64_t sign = UINT64_C(1) << (x.width - 1);
  switch (kind) {
  case TH_ARITH_ADDF: return binary(select, ADD, x, y);
  case TH_ARITH_SUBF: return binary(select, SUBTRACT, x, y);
  case TH_ARITH_MULF: return binary(select, MULTIPLY, x, y);
  case TH_ARITH_DIVF: return binary(select, DIVIDE, x, y);
  case TH_ARITH_NEGF: return with_bits(select, XOR, x, sign);
  case TH_ARITH_MINIMUMF: return extreme(select, MINIMUM, x, y);
  case TH_ARITH_MAXIMUMF: return extreme(select, MAXIMUM, x, y);
  case TH_ARITH_EXTF:
  case TH_ARITH_TRUNCF:
    return th_op_attr(op, "roundingmode") ? X86_FAILURE : to_other_float(select, x);
  case TH_ARITH_SITOFP:
  case TH_ARITH_UITOFP: return from_integer(select, x, width, kind == TH_ARITH_SITOFP);
  case TH_ARITH_FPTOSI:
  case TH_ARITH_FPTOUI: return to_integer(select, x, width, kind == TH_ARITH_FPTOSI);
  case TH_MATH_ABSF: return with_bits(select, AND, x, sign - 1);
  case TH_MATH_COPYSIGN:
    return binary(select, OR, with_bits(select, AND, x, sign - 1), with_bits(select, AND, y, sign));
  case TH_MATH_ROUNDEVEN: return round_to_whole(select, 0, x);
  case TH_MATH_FLOOR: return round_to_whole(select, 1, x);
  case TH_MATH_CEIL: return round_to_whole(select, 2, x);
  case TH_MATH_ROUND: { // with the float below one half, which cannot round a smaller fraction up
    th_x86_number half =
        with_bits(select, OR, with_bits(select, AND, x, sign), th_x86_float(width, 0.5).bits - 1);
    return round_to_whole(select, 3, binary(select, ADD, x, half));
  }
  case TH_MATH_SQRT: return square_root(select, x);
  case TH_MATH_RSQRT: return binary(select, DIVIDE, th_x86_float(width, 1), square_root(select, x));
  case TH_MATH_FMA: return fused(select, operands);
  default: return X86_FAILURE;
  }
}
