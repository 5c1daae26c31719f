// The arithmetic and bitwise ops on integers. Constants fold with wrapping; where MLIR leaves the
// result undefined, as for a division by 0 or a shift by the width, nothing folds.
#include "dialects/arith/families.h"
#include "tinyhlo/pattern.h"

// The right operands that make an op trivial.
typedef enum { NOTHING, ZERO, ONE, ALL_ONES, LEAST, GREATEST } special;

typedef struct {
  special identity;    // x op identity = x
  special absorber;    // x op absorber = absorber
  bool is_associative; // (x op a) op b = x op (a op b)
  bool is_idempotent;  // x op x = x
} algebra;

#define OP(name) [TH_ARITH_##name - TH_ARITH_ADDI]

// clang-format off
static const algebra algebras[] = {
    OP(ADDI) = {.identity = ZERO},      OP(SUBI) = {.identity = ZERO},
    OP(SHLI) = {.identity = ZERO},      OP(SHRSI) = {.identity = ZERO},
    OP(SHRUI) = {.identity = ZERO},     OP(DIVSI) = {.identity = ONE},
    OP(DIVUI) = {.identity = ONE},      OP(CEILDIVSI) = {.identity = ONE},
    OP(CEILDIVUI) = {.identity = ONE},  OP(FLOORDIVSI) = {.identity = ONE},
    OP(MULI) =  {ONE,      ZERO,     true, false},
    OP(XORI) =  {ZERO,     NOTHING,  true, false},
    OP(MINSI) = {GREATEST, LEAST,    true, true},
    OP(MINUI) = {ALL_ONES, ZERO,     true, true},
    OP(MAXSI) = {LEAST,    GREATEST, true, true},
    OP(MAXUI) = {ZERO,     ALL_ONES, true, true},
    OP(ANDI) =  {ALL_ONES, ZERO,     true, true},
    OP(ORI) =   {ZERO,     ALL_ONES, true, true},
};
// clang-format on

static const algebra *algebra_of(int kind) { return &algebras[kind - TH_ARITH_ADDI]; }

static bool is_special(th_integer integer, special which) {
  uint64_t sign = integer.width ? UINT64_C(1) << (integer.width - 1) : 0;
  switch (which) {
  case ZERO: return integer.as_unsigned == 0;
  case ONE: return integer.as_unsigned == 1;
  case ALL_ONES: return integer.as_signed == -1;
  case LEAST: return integer.as_unsigned == sign;
  case GREATEST: return integer.as_unsigned == sign - 1;
  default: return false;
  }
}

// ---- Constants

static bool divide(int kind, th_integer lhs, th_integer rhs, uint64_t *result) {
  uint64_t a = lhs.as_unsigned, b = rhs.as_unsigned;
  if (b == 0)
    return false;
  switch (kind) {
  case TH_ARITH_DIVUI: *result = a / b; return true;
  case TH_ARITH_CEILDIVUI: *result = a / b + (a % b != 0); return true;
  case TH_ARITH_REMUI: *result = a % b; return true;
  default: break;
  }
  if (is_special(lhs, LEAST) && is_special(rhs, ALL_ONES))
    return false;
  int64_t quotient = lhs.as_signed / rhs.as_signed, remainder = lhs.as_signed % rhs.as_signed;
  bool is_negative = (lhs.as_signed < 0) != (rhs.as_signed < 0);
  switch (kind) {
  case TH_ARITH_CEILDIVSI: *result = quotient + (remainder && !is_negative); break;
  case TH_ARITH_FLOORDIVSI: *result = quotient - (remainder && is_negative); break;
  case TH_ARITH_REMSI: *result = remainder; break;
  default: *result = quotient; break;
  }
  return true;
}

bool th_arith_evaluate(int kind, th_integer lhs, th_integer rhs, uint64_t *result) {
  uint64_t a = lhs.as_unsigned, b = rhs.as_unsigned;
  if (kind >= TH_ARITH_SHLI && b && b >= (uint64_t)lhs.width)
    return false;
  switch (kind) {
  case TH_ARITH_ADDI: *result = a + b; break;
  case TH_ARITH_SUBI: *result = a - b; break;
  case TH_ARITH_MULI: *result = a * b; break;
  case TH_ARITH_MINSI: *result = lhs.as_signed < rhs.as_signed ? a : b; break;
  case TH_ARITH_MAXSI: *result = lhs.as_signed > rhs.as_signed ? a : b; break;
  case TH_ARITH_MINUI: *result = a < b ? a : b; break;
  case TH_ARITH_MAXUI: *result = a > b ? a : b; break;
  case TH_ARITH_ANDI: *result = a & b; break;
  case TH_ARITH_ORI: *result = a | b; break;
  case TH_ARITH_XORI: *result = a ^ b; break;
  case TH_ARITH_SHLI: *result = a << b; break;
  case TH_ARITH_SHRUI: *result = a >> b; break;
  case TH_ARITH_SHRSI: *result = lhs.as_signed >> b; break;
  default: return divide(kind, lhs, rhs, result);
  }
  return true;
}

// ---- Folds

// If `whole` is `part op x` or `x op part` for a commutative op of that kind, x.
static th_value *other_operand(th_value *whole, int kind, th_value *part) {
  th_op *op = th_value_op(whole);
  if (th_op_kind(op) != kind)
    return NULL;
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  return lhs == part ? rhs : rhs == part ? lhs : NULL;
}

// What `lhs op rhs` is if it undoes or repeats the op that made `lhs`, or NULL.
static th_value *cancel(int kind, th_value *lhs, th_value *rhs) {
  th_op *inner = th_value_op(lhs);
  switch (kind) {
  case TH_ARITH_ADDI: // (x - y) + y
    return th_op_kind(inner) == TH_ARITH_SUBI && th_op_operand(inner, 1) == rhs
               ? th_op_operand(inner, 0)
               : NULL;
  case TH_ARITH_SUBI: return other_operand(lhs, TH_ARITH_ADDI, rhs); // (x + y) - y
  case TH_ARITH_XORI: return other_operand(lhs, TH_ARITH_XORI, rhs); // (x ^ y) ^ y
  default: return algebra_of(kind)->is_idempotent && other_operand(lhs, kind, rhs) ? lhs : NULL;
  }
}

static bool is_constant(th_value *value, special which) {
  th_integer integer;
  return value && th_match_integer(value, &integer) && is_special(integer, which);
}

static bool is_complement(th_value *a, th_value *b) {
  return is_constant(other_operand(a, TH_ARITH_XORI, b), ALL_ONES) ||
         is_constant(other_operand(b, TH_ARITH_XORI, a), ALL_ONES);
}

bool th_arith_fold_identity(th_op *op, int kind, th_folded *result) {
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  const algebra *rules = algebra_of(kind);
  th_integer b;
  if (th_match_integer(rhs, &b)) {
    if (is_special(b, rules->identity))
      return th_fold_to_value(result, lhs);
    if (is_special(b, rules->absorber))
      return th_fold_to_value(result, rhs);
    if ((kind == TH_ARITH_REMSI || kind == TH_ARITH_REMUI) && is_special(b, ONE))
      return th_fold_to_integer(op, result, 0);
  }
  if (lhs == rhs && rules->is_idempotent)
    return th_fold_to_value(result, lhs);
  if (lhs == rhs && (kind == TH_ARITH_SUBI || kind == TH_ARITH_XORI))
    return th_fold_to_integer(op, result, 0);
  if ((kind == TH_ARITH_ANDI || kind == TH_ARITH_ORI) && is_complement(lhs, rhs))
    return th_fold_to_integer(op, result, kind == TH_ARITH_ORI ? UINT64_MAX : 0);
  return th_fold_to_value(result, cancel(kind, lhs, rhs)) ||
         (th_op_has_trait(op, TH_COMMUTATIVE) && th_fold_to_value(result, cancel(kind, rhs, lhs)));
}

static bool evaluate(th_op *op, const th_element *operands, uint64_t *results) {
  return th_arith_evaluate(th_op_kind(op), operands[0].bits, operands[1].bits, results);
}

static bool fold_binary(th_op *op, th_folded *result) {
  return th_fold_elements(op, result, evaluate) ||
         th_arith_fold_identity(op, th_op_kind(op), result);
}

// ---- Patterns

// constant + term, or constant - term
typedef struct {
  th_value *term;
  bool is_negated;
  uint64_t constant;
} offset_form;

static bool match_offset(th_op *op, offset_form *form) {
  bool is_difference = th_op_kind(op) == TH_ARITH_SUBI;
  th_integer constant;
  if (!is_difference && th_op_kind(op) != TH_ARITH_ADDI)
    return false;
  if (th_match_integer(th_op_operand(op, 1), &constant))
    *form = (offset_form){th_op_operand(op, 0), false,
                          is_difference ? -constant.as_unsigned : constant.as_unsigned};
  else if (th_match_integer(th_op_operand(op, 0), &constant))
    *form = (offset_form){th_op_operand(op, 1), is_difference, constant.as_unsigned};
  else
    return false;
  return true;
}

// (x + 1) + 2  =>  x + 3,  and 5 - (x - 1)  =>  6 - x
static bool merge_offsets(th_builder *builder, th_op *op) {
  offset_form outer, inner;
  if (!match_offset(op, &outer) || !match_offset(th_value_op(outer.term), &inner))
    return false;
  uint64_t sum = outer.constant + (outer.is_negated ? -inner.constant : inner.constant);
  th_value *x = inner.term;
  if (outer.is_negated != inner.is_negated)
    return th_replace(
        op, th_arith_binary(builder, TH_ARITH_SUBI, th_constant_like(builder, x, sum), x));
  bool subtracts_twice = !outer.is_negated && th_op_kind(op) == TH_ARITH_SUBI &&
                         th_op_kind(th_value_op(outer.term)) == TH_ARITH_SUBI;
  return th_replace(op,
                    th_arith_binary(builder, subtracts_twice ? TH_ARITH_SUBI : TH_ARITH_ADDI, x,
                                    th_constant_like(builder, x, subtracts_twice ? -sum : sum)));
}

// (x * 2) * 3  =>  x * 6
static bool merge_constants(th_builder *builder, th_op *op) {
  int kind = th_op_kind(op);
  th_op *inner = th_operand_op(op, 0, kind);
  th_integer a, b;
  uint64_t bits;
  if (!inner || !th_match_integer(th_op_operand(op, 1), &b) ||
      !th_match_integer(th_op_operand(inner, 1), &a) || !th_arith_evaluate(kind, a, b, &bits))
    return false;
  th_value *x = th_op_operand(inner, 0);
  return th_replace(op, th_arith_binary(builder, kind, x, th_constant_like(builder, x, bits)));
}

// (a < b) ^ true  =>  a >= b
static bool invert_comparison(th_builder *builder, th_op *op) {
  th_op *compare = th_operand_op(op, 0, TH_ARITH_CMPI);
  th_integer mask;
  if (!compare || !th_match_integer(th_op_operand(op, 1), &mask) || !is_special(mask, ONE))
    return false;
  return th_replace(op, th_arith_cmpi(builder, th_cmpi_invert(th_arith_predicate(compare)),
                                      th_op_operand(compare, 0), th_op_operand(compare, 1)));
}

// x + y * -1  =>  x - y
static bool subtract_negated(th_builder *builder, th_op *op) {
  for (int i = 1; i >= 0; i--) {
    th_op *product = th_operand_op(op, i, TH_ARITH_MULI);
    if (product && is_constant(th_op_operand(product, 1), ALL_ONES))
      return th_replace(op, th_arith_binary(builder, TH_ARITH_SUBI, th_op_operand(op, 1 - i),
                                            th_op_operand(product, 0)));
  }
  return false;
}

// (x - y) - x  =>  0 - y
static bool cancel_minuend(th_builder *builder, th_op *op) {
  th_op *inner = th_operand_op(op, 0, TH_ARITH_SUBI);
  if (!inner || th_op_operand(inner, 0) != th_op_operand(op, 1))
    return false;
  th_value *y = th_op_operand(inner, 1), *zero = th_constant_like(builder, y, 0);
  return zero && th_replace(op, th_arith_binary(builder, TH_ARITH_SUBI, zero, y));
}

// ext(x) & ext(y)  =>  ext(x & y)
static bool extend_last(th_builder *builder, th_op *op) {
  int extension = th_common_extension(op);
  if (!extension)
    return false;
  th_value *narrow =
      th_arith_binary(builder, th_op_kind(op), th_operand_source(op, 0), th_operand_source(op, 1));
  return th_replace(op, th_arith_cast(builder, extension, narrow, th_op_result_type(op, 0)));
}

static bool canonicalize_binary(th_builder *builder, th_op *op) {
  switch (th_op_kind(op)) {
  case TH_ARITH_ADDI: return merge_offsets(builder, op) || subtract_negated(builder, op);
  case TH_ARITH_SUBI: return merge_offsets(builder, op) || cancel_minuend(builder, op);
  case TH_ARITH_ANDI:
  case TH_ARITH_ORI: return merge_constants(builder, op) || extend_last(builder, op);
  case TH_ARITH_XORI:
    return merge_constants(builder, op) || invert_comparison(builder, op) ||
           extend_last(builder, op);
  default: return algebra_of(th_op_kind(op))->is_associative && merge_constants(builder, op);
  }
}

static void bound_binary(th_bounds *bounds, th_value *value, int dimension) {
  th_arith_bound_as(bounds, value, dimension, th_op_kind(th_value_op(value)));
}

bool th_arith_may_trap_as(th_op *op, int kind) {
  bool is_unsigned = kind == TH_ARITH_DIVUI || kind == TH_ARITH_CEILDIVUI || kind == TH_ARITH_REMUI;
  th_integer divisor;
  if (kind < TH_ARITH_DIVSI || kind > TH_ARITH_REMUI)
    return false;
  return !th_match_integer(th_op_operand(op, 1), &divisor) || is_special(divisor, ZERO) ||
         (!is_unsigned && is_special(divisor, ALL_ONES));
}

static bool may_trap(th_op *op) { return th_arith_may_trap_as(op, th_op_kind(op)); }

// ---- The table

#define ROW(name, kind, traits, flags, flags_format)                                               \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES | (traits),                                                \
        .operands = "lhs:ints_or_indices rhs:ints_or_indices", .results = "result",                \
        .attributes = (flags),                                                                     \
        .format = "$lhs `,` $rhs " flags_format "attr-dict `:` type($result)",                     \
        .fold = fold_binary, .canonicalize = canonicalize_binary, .bound = bound_binary,           \
        .may_trap = may_trap                                                                       \
  }
#define BINARY(name, kind, traits) ROW(name, kind, traits, NULL, "")
#define WRAPPING(name, kind, traits) ROW(name, kind, traits, "overflowFlags?:overflow", TH_OVERFLOW)

static const th_op_def ops[] = {
    WRAPPING("addi", TH_ARITH_ADDI, TH_COMMUTATIVE),
    WRAPPING("subi", TH_ARITH_SUBI, 0),
    WRAPPING("muli", TH_ARITH_MULI, TH_COMMUTATIVE),
    BINARY("divsi", TH_ARITH_DIVSI, 0),
    BINARY("divui", TH_ARITH_DIVUI, 0),
    BINARY("ceildivsi", TH_ARITH_CEILDIVSI, 0),
    BINARY("ceildivui", TH_ARITH_CEILDIVUI, 0),
    BINARY("floordivsi", TH_ARITH_FLOORDIVSI, 0),
    BINARY("remsi", TH_ARITH_REMSI, 0),
    BINARY("remui", TH_ARITH_REMUI, 0),
    BINARY("minsi", TH_ARITH_MINSI, TH_COMMUTATIVE),
    BINARY("minui", TH_ARITH_MINUI, TH_COMMUTATIVE),
    BINARY("maxsi", TH_ARITH_MAXSI, TH_COMMUTATIVE),
    BINARY("maxui", TH_ARITH_MAXUI, TH_COMMUTATIVE),
    BINARY("andi", TH_ARITH_ANDI, TH_COMMUTATIVE),
    BINARY("ori", TH_ARITH_ORI, TH_COMMUTATIVE),
    BINARY("xori", TH_ARITH_XORI, TH_COMMUTATIVE),
    WRAPPING("shli", TH_ARITH_SHLI, 0),
    BINARY("shrsi", TH_ARITH_SHRSI, 0),
    BINARY("shrui", TH_ARITH_SHRUI, 0),
};

void th_arith_add_integers(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
