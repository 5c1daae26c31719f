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

static const algebra *algebra_of(th_op *op) { return th_op_definition(op)->data; }

static bool is_special(th_integer integer, special which) {
  uint64_t sign = UINT64_C(1) << (integer.width - 1);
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

static bool evaluate(int kind, th_integer lhs, th_integer rhs, uint64_t *result) {
  uint64_t a = lhs.as_unsigned, b = rhs.as_unsigned;
  if (kind >= TH_ARITH_SHLI && b >= (uint64_t)lhs.width)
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
static th_value *cancel(th_op *op, th_value *lhs, th_value *rhs) {
  th_op *inner = th_value_op(lhs);
  int kind = th_op_kind(op);
  switch (kind) {
  case TH_ARITH_ADDI: // (x - y) + y
    return th_op_kind(inner) == TH_ARITH_SUBI && th_op_operand(inner, 1) == rhs
               ? th_op_operand(inner, 0)
               : NULL;
  case TH_ARITH_SUBI: return other_operand(lhs, TH_ARITH_ADDI, rhs); // (x + y) - y
  case TH_ARITH_XORI: return other_operand(lhs, TH_ARITH_XORI, rhs); // (x ^ y) ^ y
  default: return algebra_of(op)->is_idempotent && other_operand(lhs, kind, rhs) ? lhs : NULL;
  }
}

static bool fold_binary(th_op *op, th_folded *result) {
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  const algebra *rules = algebra_of(op);
  int kind = th_op_kind(op);
  th_integer a, b;
  uint64_t bits;
  if (th_match_integer(rhs, &b)) {
    if (th_match_integer(lhs, &a))
      return evaluate(kind, a, b, &bits) && th_fold_to_integer(op, result, bits);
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
  return th_fold_to_value(result, cancel(op, lhs, rhs)) ||
         (th_op_has_trait(op, TH_COMMUTATIVE) && th_fold_to_value(result, cancel(op, rhs, lhs)));
}

// ---- Patterns

static th_value *constant_like(th_builder *builder, th_value *model, uint64_t bits) {
  return th_arith_constant(builder, th_integer_constant(th_value_type(model), bits));
}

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
    return th_replace(op,
                      th_arith_binary(builder, TH_ARITH_SUBI, constant_like(builder, x, sum), x));
  bool subtracts_twice = !outer.is_negated && th_op_kind(op) == TH_ARITH_SUBI &&
                         th_op_kind(th_value_op(outer.term)) == TH_ARITH_SUBI;
  return th_replace(op, th_arith_binary(builder, subtracts_twice ? TH_ARITH_SUBI : TH_ARITH_ADDI, x,
                                        constant_like(builder, x, subtracts_twice ? -sum : sum)));
}

// (x * 2) * 3  =>  x * 6
static bool merge_constants(th_builder *builder, th_op *op) {
  int kind = th_op_kind(op);
  th_op *inner = th_operand_op(op, 0, kind);
  th_integer a, b;
  uint64_t bits;
  if (!inner || !th_match_integer(th_op_operand(op, 1), &b) ||
      !th_match_integer(th_op_operand(inner, 1), &a) || !evaluate(kind, a, b, &bits))
    return false;
  th_value *x = th_op_operand(inner, 0);
  return th_replace(op, th_arith_binary(builder, kind, x, constant_like(builder, x, bits)));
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

static bool canonicalize_binary(th_builder *builder, th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_ARITH_ADDI || kind == TH_ARITH_SUBI)
    return merge_offsets(builder, op);
  return (algebra_of(op)->is_associative && merge_constants(builder, op)) ||
         (kind == TH_ARITH_XORI && invert_comparison(builder, op));
}

// ---- Ops of two results

static bool infer_sum_and_carry(th_op *op, th_inferred *results) {
  th_type *type = th_op_operand_type(op, 0);
  if (type != th_op_operand_type(op, 1))
    return th_op_error(op, "needs operands of one type, but has %s and %s", th_type_str(type),
                       th_type_str(th_op_operand_type(op, 1)));
  th_inferred_add(results, type);
  return th_inferred_add(results,
                         th_type_with_element(type, th_type_get_int(th_op_context(op), 1)));
}

static const char *name_extended(th_op *op, int index) {
  if (th_op_kind(op) == TH_ARITH_ADDUI_EXTENDED)
    return index ? "overflow" : "sum";
  return index ? "high" : "low";
}

// With the second result unused, the plain op will do.
static bool narrow_extended(th_builder *builder, th_op *op) {
  if (th_value_is_used(th_op_result(op, 1)))
    return false;
  int kind = th_op_kind(op) == TH_ARITH_ADDUI_EXTENDED ? TH_ARITH_ADDI : TH_ARITH_MULI;
  th_value *low = th_arith_binary(builder, kind, th_op_operand(op, 0), th_op_operand(op, 1));
  th_value_replace_uses(th_op_result(op, 0), low);
  th_op_erase(op);
  return true;
}

// ---- The table

#define OPERANDS "lhs:ints_or_indices rhs:ints_or_indices"
#define ROW(name, kind, traits, flags, flags_format, ...)                                          \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES | (traits),                                                \
        .operands = OPERANDS, .results = "result", .attributes = (flags),                          \
        .format = "$lhs `,` $rhs " flags_format "attr-dict `:` type($result)",                     \
        .fold = fold_binary, .canonicalize = canonicalize_binary, .bound = th_arith_bound_integer, \
        .data = &(const algebra) {                                                                 \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }
#define BINARY(name, kind, traits, ...) ROW(name, kind, traits, NULL, "", __VA_ARGS__)
#define WRAPPING(name, kind, traits, ...)                                                          \
  ROW(name, kind, traits, "overflowFlags?:overflow", TH_OVERFLOW, __VA_ARGS__)
// An op that picks among its operands or their bits.
#define LATTICE(name, kind, identity, absorber)                                                    \
  BINARY(name, kind, TH_COMMUTATIVE, identity, absorber, true, true)
#define EXTENDED_PRODUCT(name, kind)                                                               \
  {                                                                                                \
    name, kind, TH_PURE | TH_SAME_TYPES | TH_COMMUTATIVE,                                          \
        .operands = OPERANDS, .results = "low high",                                               \
        .format = "$lhs `,` $rhs attr-dict `:` type($lhs)", .name_result = name_extended,          \
        .canonicalize = narrow_extended                                                            \
  }

static const th_op_def ops[] = {
    WRAPPING("addi", TH_ARITH_ADDI, TH_COMMUTATIVE, .identity = ZERO),
    WRAPPING("subi", TH_ARITH_SUBI, 0, .identity = ZERO),
    WRAPPING("muli", TH_ARITH_MULI, TH_COMMUTATIVE, ONE, ZERO, .is_associative = true),
    BINARY("divsi", TH_ARITH_DIVSI, 0, .identity = ONE),
    BINARY("divui", TH_ARITH_DIVUI, 0, .identity = ONE),
    BINARY("ceildivsi", TH_ARITH_CEILDIVSI, 0, .identity = ONE),
    BINARY("ceildivui", TH_ARITH_CEILDIVUI, 0, .identity = ONE),
    BINARY("floordivsi", TH_ARITH_FLOORDIVSI, 0, .identity = ONE),
    BINARY("remsi", TH_ARITH_REMSI, 0, .identity = NOTHING),
    BINARY("remui", TH_ARITH_REMUI, 0, .identity = NOTHING),
    LATTICE("minsi", TH_ARITH_MINSI, GREATEST, LEAST),
    LATTICE("minui", TH_ARITH_MINUI, ALL_ONES, ZERO),
    LATTICE("maxsi", TH_ARITH_MAXSI, LEAST, GREATEST),
    LATTICE("maxui", TH_ARITH_MAXUI, ZERO, ALL_ONES),
    LATTICE("andi", TH_ARITH_ANDI, ALL_ONES, ZERO),
    LATTICE("ori", TH_ARITH_ORI, ZERO, ALL_ONES),
    BINARY("xori", TH_ARITH_XORI, TH_COMMUTATIVE, ZERO, .is_associative = true),
    WRAPPING("shli", TH_ARITH_SHLI, 0, .identity = ZERO),
    BINARY("shrsi", TH_ARITH_SHRSI, 0, .identity = ZERO),
    BINARY("shrui", TH_ARITH_SHRUI, 0, .identity = ZERO),

    {"addui_extended", TH_ARITH_ADDUI_EXTENDED, TH_PURE | TH_COMMUTATIVE, .operands = OPERANDS,
     .results = "sum overflow",
     .format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
     .name_result = name_extended, .infer = infer_sum_and_carry, .canonicalize = narrow_extended},
    EXTENDED_PRODUCT("mulsi_extended", TH_ARITH_MULSI_EXTENDED),
    EXTENDED_PRODUCT("mului_extended", TH_ARITH_MULUI_EXTENDED),
};

void th_arith_add_integers(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
