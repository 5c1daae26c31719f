// The integer ops of two results: a sum with its carry, and a product in two halves.
#include "dialects/arith/families.h"
#include "tinyhlo/pattern.h"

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

// The high 64 bits of an unsigned product.
static uint64_t multiply_high(uint64_t a, uint64_t b) {
  uint64_t a_low = (uint32_t)a, a_high = a >> 32, b_low = (uint32_t)b, b_high = b >> 32;
  uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
  return a_high * b_high + (middle >> 32) + ((a_low * b_high + (uint32_t)middle) >> 32);
}

static bool evaluate(th_op *op, const th_element *operands, uint64_t *results) {
  th_integer lhs = operands[0].bits, rhs = operands[1].bits;
  uint64_t a = lhs.as_unsigned, b = rhs.as_unsigned;
  if (th_op_kind(op) == TH_ARITH_ADDUI_EXTENDED) {
    results[0] = a + b;
    results[1] = th_integer_of(a + b, lhs.width).as_unsigned < a;
    return true;
  }
  results[0] = a * b;
  results[1] = lhs.width ? multiply_high(a << (64 - lhs.width), b) : 0;
  // Read as unsigned, a negative factor is too large by 2^width.
  if (th_op_kind(op) == TH_ARITH_MULSI_EXTENDED)
    results[1] -= (lhs.as_signed < 0 ? b : 0) + (rhs.as_signed < 0 ? a : 0);
  return true;
}

// x + 0, x * 0, and the unsigned x * 1 have nothing in their second result.
static bool fold_extended(th_op *op, th_folded *results) {
  int kind = th_op_kind(op);
  th_integer rhs;
  if (th_fold_elements(op, results, evaluate))
    return true;
  if (!th_match_integer(th_op_operand(op, 1), &rhs) ||
      rhs.as_unsigned > (kind == TH_ARITH_MULUI_EXTENDED))
    return false;
  results[0].value = th_op_operand(op, kind != TH_ARITH_ADDUI_EXTENDED && !rhs.as_unsigned);
  results[1].constant = th_integer_constant(th_op_result_type(op, 1), 0);
  return results[1].constant;
}

// The high half of the signed x * 1 is the sign of x.
static bool extend_sign(th_builder *builder, th_op *op) {
  th_value *x = th_op_operand(op, 0);
  th_integer rhs;
  if (th_op_kind(op) != TH_ARITH_MULSI_EXTENDED || !th_match_integer(th_op_operand(op, 1), &rhs) ||
      rhs.as_signed != 1 || th_type_kind(th_type_element(th_value_type(x))) == TH_TYPE_INDEX)
    return false;
  th_value *is_negative = th_arith_cmpi(builder, TH_CMPI_SLT, x, th_constant_like(builder, x, 0));
  th_value *high = th_arith_cast(builder, TH_ARITH_EXTSI, is_negative, th_value_type(x));
  th_op_replace(op, TH_VALUES(x, high));
  return true;
}

// With the second result unused, the plain op will do.
static bool canonicalize_extended(th_builder *builder, th_op *op) {
  if (th_value_is_used(th_op_result(op, 1)))
    return extend_sign(builder, op);
  int kind = th_op_kind(op) == TH_ARITH_ADDUI_EXTENDED ? TH_ARITH_ADDI : TH_ARITH_MULI;
  th_value *low = th_arith_binary(builder, kind, th_op_operand(op, 0), th_op_operand(op, 1));
  th_value_replace_uses(th_op_result(op, 0), low);
  th_op_erase(op);
  return true;
}

#define EXTENDED                                                                                   \
  .operands = "lhs:ints_or_indices rhs:ints_or_indices", .name_result = name_extended,             \
  .fold = fold_extended, .canonicalize = canonicalize_extended
#define PRODUCT .results = "low high", .format = "$lhs `,` $rhs attr-dict `:` type($lhs)", EXTENDED

static const th_op_def ops[] = {
    {"addui_extended", TH_ARITH_ADDUI_EXTENDED, TH_PURE | TH_COMMUTATIVE, .results = "sum overflow",
     .format = "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)",
     .infer = infer_sum_and_carry, EXTENDED},
    {"mulsi_extended", TH_ARITH_MULSI_EXTENDED, TH_PURE | TH_SAME_TYPES | TH_COMMUTATIVE, PRODUCT},
    {"mului_extended", TH_ARITH_MULUI_EXTENDED, TH_PURE | TH_SAME_TYPES | TH_COMMUTATIVE, PRODUCT},
};

void th_arith_add_extended(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
