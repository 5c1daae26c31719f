// Arithmetic on integers, in general registers or in lanes.
#include "dialects/math/math.h"
#include "x86/selector.h"

typedef enum { ANY, UNSIGNED, SIGNED } extension_needed;

#define A(byte) (X86_66 | X86_0F | (byte))
#define B(byte) (X86_66 | X86_0F38 | (byte))
#define WIDE(byte) (B(byte) | X86_W | X86_AVX512_ONLY)
#define SHIFT(prefix) (X86_VEX | (prefix) | X86_0F38 | 0xf7)
#define ROW(name) [TH_ARITH_##name - TH_KINDS_ARITH]

// A missing opcode is 0.
static const struct {
  uint32_t on_registers, on_lanes[4]; // by size class
  extension_needed needs;             // to run on a wider type than its own
} binaries[] = {
    ROW(ADDI) = {0x03, {A(0xfc), A(0xfd), A(0xfe), A(0xd4) | X86_EVEX_W}, ANY},
    ROW(SUBI) = {0x2b, {A(0xf8), A(0xf9), A(0xfa), A(0xfb) | X86_EVEX_W}, ANY},
    ROW(MULI) = {X86_0F | 0xaf, {0, A(0xd5), B(0x40), WIDE(0x40)}, ANY},
    ROW(MINSI) = {0, {B(0x38), A(0xea), B(0x39), WIDE(0x39)}, SIGNED},
    ROW(MINUI) = {0, {A(0xda), B(0x3a), B(0x3b), WIDE(0x3b)}, UNSIGNED},
    ROW(MAXSI) = {0, {B(0x3c), A(0xee), B(0x3d), WIDE(0x3d)}, SIGNED},
    ROW(MAXUI) = {0, {A(0xde), B(0x3e), B(0x3f), WIDE(0x3f)}, UNSIGNED},
    ROW(ANDI) = {0x23, {A(0xdb), A(0xdb), A(0xdb), A(0xdb)}, ANY},
    ROW(ORI) = {0x0b, {A(0xeb), A(0xeb), A(0xeb), A(0xeb)}, ANY},
    ROW(XORI) = {0x33, {A(0xef), A(0xef), A(0xef), A(0xef)}, ANY},
    ROW(SHLI) = {SHIFT(X86_66), {0, WIDE(0x12), B(0x47), B(0x47) | X86_W}, ANY},
    ROW(SHRSI) = {SHIFT(X86_F3), {0, WIDE(0x11), B(0x46), WIDE(0x46)}, SIGNED},
    ROW(SHRUI) = {SHIFT(X86_F2), {0, WIDE(0x10), B(0x45), B(0x45) | X86_W}, UNSIGNED},
};

static bool is_bitwise(int kind) { return kind >= TH_ARITH_ANDI && kind <= TH_ARITH_XORI; }
static bool is_shift(int kind) { return kind >= TH_ARITH_SHLI && kind <= TH_ARITH_SHRUI; }

th_x86_number th_x86_with(th_x86_selector *select, int kind, th_x86_number lhs, uint64_t rhs) {
  return th_x86_binary(select, kind, lhs, th_x86_integer(lhs.width, rhs));
}

// All ones if the number is negative, and else 0.
static th_x86_number sign_of(th_x86_selector *select, th_x86_number number) {
  th_x86_number is_negative =
      th_x86_compare(select, TH_CMPI_SLT, number, th_x86_integer(number.width, 0));
  return select->lane ? th_x86_resize(select, is_negative, number.width, true)
                      : th_x86_with(select, TH_ARITH_SHRSI, number, (uint64_t)number.width - 1);
}

static th_x86_number negate_if(th_x86_selector *select, th_x86_number number, th_x86_number sign) {
  return th_x86_binary(select, TH_ARITH_SUBI, th_x86_binary(select, TH_ARITH_XORI, number, sign),
                       sign);
}

// ---- What has no instruction

static th_x86_number multiply_low_halves(th_x86_selector *select, th_x86_number lhs,
                                         th_x86_number rhs) {
  return (th_x86_number){64,
                         .reg = th_x86_vector(select, A(0xf4) | X86_EVEX_W, th_x86_reg(select, lhs),
                                              th_x86_reg(select, rhs))};
}

static th_x86_number multiply_by_halves(th_x86_selector *select, th_x86_number lhs,
                                        th_x86_number rhs) {
  th_x86_number one =
      multiply_low_halves(select, th_x86_with(select, TH_ARITH_SHRUI, lhs, 32), rhs);
  th_x86_number other =
      multiply_low_halves(select, lhs, th_x86_with(select, TH_ARITH_SHRUI, rhs, 32));
  th_x86_number high =
      th_x86_with(select, TH_ARITH_SHLI, th_x86_binary(select, TH_ARITH_ADDI, one, other), 32);
  return th_x86_binary(select, TH_ARITH_ADDI, high, multiply_low_halves(select, lhs, rhs));
}

static th_x86_number emulate(th_x86_selector *select, int kind, th_x86_number lhs,
                             th_x86_number rhs) {
  static const int choosers[] = {TH_CMPI_SLT, TH_CMPI_ULT, TH_CMPI_SGT, TH_CMPI_UGT};
  if (kind >= TH_ARITH_MINSI && kind <= TH_ARITH_MAXUI)
    return th_x86_select(select, th_x86_compare(select, choosers[kind - TH_ARITH_MINSI], lhs, rhs),
                         lhs, rhs);
  if (lhs.width != 64)
    return X86_FAILURE;
  if (kind == TH_ARITH_MULI)
    return multiply_by_halves(select, lhs, rhs);
  th_x86_number sign = sign_of(select, lhs),
                flipped = th_x86_binary(select, TH_ARITH_XORI, lhs, sign);
  return th_x86_binary(select, TH_ARITH_XORI, th_x86_binary(select, TH_ARITH_SHRUI, flipped, rhs),
                       sign);
}

// ---- One instruction

// The narrowest width of at least `*width` that has one.
static uint32_t find_opcode(const th_x86_selector *select, int kind, int *width) {
  int least = *width;
  if (!select->lane) {
    *width = least > 32 || is_bitwise(kind) ? 64 : 32;
    return binaries[kind - TH_KINDS_ARITH].on_registers;
  }
  for (*width = 8; *width <= select->lane; *width *= 2) {
    uint32_t opcode = binaries[kind - TH_KINDS_ARITH].on_lanes[th_x86_size_class(*width)];
    if (*width >= least && opcode && (select->code.has_avx512 || !(opcode & X86_AVX512_ONLY)))
      return opcode;
  }
  return 0;
}

// x << n | x >> (width - n), which AVX-512 does at once.
static th_reg rotate(th_x86_selector *select, const th_x86_origin *up, const th_x86_origin *down) {
  if (up->kind != TH_ARITH_SHLI || down->kind != TH_ARITH_SHRUI || !up->lhs.reg ||
      up->lhs.reg != down->lhs.reg || up->rhs.bits + down->rhs.bits != (uint64_t)up->lhs.width)
    return 0;
  return th_x86_vector(select, B(0x15) | (up->lhs.width == 64 ? X86_W : 0), up->lhs.reg,
                       th_x86_reg(select, up->rhs));
}

// Sums with small constants, and products with 1 and with 0, need no instruction in an address.
static bool fold(int kind, th_x86_number *lhs, th_x86_number rhs) {
  enum { LARGEST_OFFSET = 1 << 29 };
  if (lhs->width != 64 || !th_x86_is_constant(rhs) ||
      (kind != TH_ARITH_ADDI && kind != TH_ARITH_MULI))
    return false;
  if (th_x86_is_constant(*lhs)) {
    *lhs = th_x86_integer(64, kind == TH_ARITH_ADDI ? lhs->bits + rhs.bits : lhs->bits * rhs.bits);
    return true;
  }
  uint64_t offset = (uint64_t)lhs->offset + rhs.bits;
  if (kind == TH_ARITH_MULI || offset + LARGEST_OFFSET > 2 * (uint64_t)LARGEST_OFFSET)
    return kind == TH_ARITH_MULI && rhs.bits == 1;
  *lhs = (th_x86_number){64, .reg = lhs->reg, .offset = (int)offset};
  return true;
}

th_x86_number th_x86_binary(th_x86_selector *select, int kind, th_x86_number lhs,
                            th_x86_number rhs) {
  th_x86_code *code = &select->code;
  if (!select->lane && fold(kind, &lhs, rhs))
    return lhs;
  th_x86_number result = {.width = lhs.width};
  if (kind == TH_ARITH_ORI && lhs.origin && rhs.origin) {
    bool is_up = lhs.origin->kind == TH_ARITH_SHLI;
    result.reg = rotate(select, (is_up ? lhs : rhs).origin, (is_up ? rhs : lhs).origin);
  }
  if (result.reg)
    return result;
  int width = lhs.width;
  uint32_t opcode = find_opcode(select, kind, &width);
  if (!opcode)
    return emulate(select, kind, lhs, rhs);
  extension_needed needs = width > lhs.width ? binaries[kind - TH_KINDS_ARITH].needs : ANY;
  lhs = needs ? th_x86_extend(select, lhs, needs == SIGNED) : th_x86_evaluate(select, lhs);
  if (width > rhs.width && (needs || is_shift(kind)))
    rhs = th_x86_extend(select, rhs, needs == SIGNED && !is_shift(kind));
  else if (lhs.extension == X86_SIGN_EXTENDED && th_x86_is_constant(rhs))
    rhs = th_x86_extend(select, rhs, true);
  rhs = th_x86_evaluate(select, rhs);

  th_reg a = th_x86_reg(select, lhs), b = th_x86_reg(select, rhs);
  if (select->lane)
    result.reg = th_x86_vector(select, opcode, a, b);
  else if (is_shift(kind))
    result.reg = X86(code, opcode, width / 8, th_x86_new(code, 8), b, a);
  else
    result.reg = X86(code, opcode | X86_UPDATES, width / 8, th_x86_copy(code, a), .rm = b);

  if (is_bitwise(kind))
    result.extension =
        (lhs.extension & rhs.extension) |
        (kind == TH_ARITH_ANDI ? (lhs.extension | rhs.extension) & X86_ZERO_EXTENDED : 0);
  else if (!select->lane && lhs.width == 32)
    result.extension = X86_ZERO_EXTENDED;
  if (is_shift(kind) && select->lane && code->has_avx512 && lhs.width >= 32 &&
      th_x86_is_constant(rhs))
    result.origin =
        th_arena_copy(&code->arena, &(th_x86_origin){kind, 0, lhs, rhs}, sizeof(th_x86_origin));
  return result;
}

// ---- Division, in general registers

enum { MUL = 4, IMUL, DIV };

// The high half of a product, or a quotient.
static th_x86_number through_rax(th_x86_selector *select, int digit, int width, th_x86_number lhs,
                                 th_x86_number rhs) {
  th_x86_code *code = &select->code;
  th_reg a = th_x86_reg(select, lhs), b = th_x86_reg(select, rhs);
  th_x86_move(code, X86_RAX, a);
  if (digit == DIV)
    th_x86_move(code, X86_RDX, th_x86_reg(select, th_x86_integer(64, 0)));
  X86(code, X86_TESTS | digit * X86_DIGIT | 0xf7, width > 32 ? 8 : 4, .rm = b);
  return (th_x86_number){64, .reg = th_x86_copy(code, digit == DIV ? X86_RAX : X86_RDX)};
}

// Both follow Granlund and Montgomery, "Division by invariant integers using multiplication".
static th_x86_number divide_unsigned_by(th_x86_selector *select, th_x86_number n,
                                        uint64_t divisor) {
  if (!(divisor & (divisor - 1)))
    return th_x86_with(select, TH_ARITH_SHRUI, n, (uint64_t)__builtin_ctzll(divisor));
  uint64_t length = 64 - (uint64_t)__builtin_clzll(divisor),
           excess = th_x86_ones((int)length) - divisor + 1;
  uint64_t factor = (uint64_t)(((unsigned __int128)excess << 64) / divisor) + 1;
  th_x86_number high = through_rax(select, MUL, 64, n, th_x86_integer(64, factor));
  th_x86_number half =
      th_x86_with(select, TH_ARITH_SHRUI, th_x86_binary(select, TH_ARITH_SUBI, n, high), 1);
  return th_x86_with(select, TH_ARITH_SHRUI, th_x86_binary(select, TH_ARITH_ADDI, high, half),
                     length - 1);
}

static th_x86_number divide_signed_by(th_x86_selector *select, th_x86_number n, uint64_t divisor) {
  th_x86_number sign = sign_of(select, n);
  if (!(divisor & (divisor - 1)))
    return th_x86_with(select, TH_ARITH_SHRSI,
                       th_x86_binary(select, TH_ARITH_ADDI, n,
                                     th_x86_with(select, TH_ARITH_ANDI, sign, divisor - 1)),
                       (uint64_t)__builtin_ctzll(divisor));
  uint64_t length = 64 - (uint64_t)__builtin_clzll(divisor);
  uint64_t factor = (uint64_t)(((unsigned __int128)1 << (63 + length)) / divisor) + 1;
  th_x86_number sum = th_x86_binary(
      select, TH_ARITH_ADDI, through_rax(select, IMUL, 64, n, th_x86_integer(64, factor)), n);
  return th_x86_binary(select, TH_ARITH_SUBI, th_x86_with(select, TH_ARITH_SHRSI, sum, length - 1),
                       sign);
}

// Signed numbers are divided as magnitudes, so nothing traps. The lowering sees to a divisor of 0.
static th_x86_number divide_by_any(th_x86_selector *select, int width, th_x86_number n,
                                   th_x86_number d, bool is_signed) {
  if (!is_signed)
    return through_rax(select, DIV, width, n, th_x86_with(select, TH_ARITH_MAXUI, d, 1));
  th_x86_number one = sign_of(select, n), other = sign_of(select, d);
  n = negate_if(select, n, one);
  th_x86_number size = divide_by_any(select, width, n, negate_if(select, d, other), false);
  return negate_if(select, size, th_x86_binary(select, TH_ARITH_XORI, one, other));
}

static th_x86_number divide(th_x86_selector *select, int kind, th_x86_number n, th_x86_number d) {
  int width = n.width;
  bool is_signed = kind == TH_ARITH_DIVSI || kind == TH_ARITH_REMSI;
  n = th_x86_resize(select, n, 64, is_signed);
  d = th_x86_resize(select, d, 64, is_signed);
  th_x86_number result =
      th_x86_is_constant(d) && (int64_t)d.bits > 0
          ? (is_signed ? divide_signed_by : divide_unsigned_by)(select, n, d.bits)
          : divide_by_any(select, width, n, d, is_signed);
  th_x86_number rest =
      th_x86_binary(select, TH_ARITH_SUBI, n, th_x86_binary(select, TH_ARITH_MULI, result, d));
  if (kind == TH_ARITH_CEILDIVUI)
    result =
        th_x86_binary(select, TH_ARITH_ADDI, result, th_x86_with(select, TH_ARITH_MINUI, rest, 1));
  return th_x86_resize(select, kind == TH_ARITH_REMSI || kind == TH_ARITH_REMUI ? rest : result,
                       width, false);
}

// ---- Ops

static th_x86_number count_ones(th_x86_selector *select, th_x86_number number) {
  th_reg source = th_x86_reg(select, th_x86_extend(select, number, false));
  return (th_x86_number){number.width, .reg = X86(&select->code, X86_F3 | X86_0F | 0xb8, 8,
                                                  th_x86_new(&select->code, 8), .rm = source)};
}

static th_x86_number count_leading_zeros(th_x86_selector *select, th_x86_number number) {
  for (uint64_t shift = 1; shift < (uint64_t)number.width; shift *= 2)
    number = th_x86_binary(select, TH_ARITH_ORI, number,
                           th_x86_with(select, TH_ARITH_SHRUI, number, shift));
  return count_ones(select, th_x86_with(select, TH_ARITH_XORI, number, ~UINT64_C(0)));
}

th_x86_number th_x86_integer_op(th_x86_selector *select, th_op *op, const th_x86_number *operands) {
  int kind = th_op_kind(op), width = th_x86_number_like(op->results[0]->type).width;
  th_x86_number x = operands[0];
  switch (kind) {
  case TH_ARITH_EXTSI:
  case TH_ARITH_INDEX_CAST: return th_x86_resize(select, x, width, true);
  case TH_ARITH_EXTUI:
  case TH_ARITH_INDEX_CASTUI:
  case TH_ARITH_TRUNCI: return th_x86_resize(select, x, width, false);
  case TH_ARITH_DIVSI:
  case TH_ARITH_DIVUI:
  case TH_ARITH_CEILDIVUI:
  case TH_ARITH_REMSI:
  case TH_ARITH_REMUI: return select->lane ? X86_FAILURE : divide(select, kind, x, operands[1]);
  case TH_MATH_ABSI:
    return th_x86_binary(select, TH_ARITH_MAXSI, x,
                         th_x86_binary(select, TH_ARITH_SUBI, th_x86_integer(width, 0), x));
  case TH_MATH_CTPOP: return select->lane ? X86_FAILURE : count_ones(select, x);
  case TH_MATH_CTLZ: return select->lane ? X86_FAILURE : count_leading_zeros(select, x);
  default: break;
  }
  int row = kind - TH_KINDS_ARITH;
  return row < TH_COUNT(binaries) && binaries[row].on_lanes[2]
             ? th_x86_binary(select, kind, x, operands[1])
             : X86_FAILURE;
}
