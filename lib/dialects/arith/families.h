// The families of arith ops, each in the file of its name.
#ifndef TINYHLO_DIALECTS_ARITH_FAMILIES_H
#define TINYHLO_DIALECTS_ARITH_FAMILIES_H

#include "analysis/facts.h"
#include "dialects/arith/arith.h"
#include "dialects/arith/flags.h"
#include "dialects/arith/numbers.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_arith_add_integers(th_dialect *dialect);
void th_arith_add_floats(th_dialect *dialect);
void th_arith_add_comparisons(th_dialect *dialect);
void th_arith_add_casts(th_dialect *dialect);
void th_arith_add_extended(th_dialect *dialect);

// What the binary integer ops mean, for the index dialect too, which passes the `kind` that its op
// stands for.
bool th_arith_evaluate(int kind, th_integer lhs, th_integer rhs, uint64_t *result);
// The folds that need at most the right operand to be constant.
bool th_arith_fold_identity(th_op *op, int kind, th_folded *result);
// Whether it is a division whose divisor may be 0, or -1 if it is signed.
bool th_arith_may_trap_as(th_op *op, int kind);
void th_arith_bound_as(th_bounds *bounds, th_value *value, int dimension, int kind);

extern const char *const th_cmpi_names[TH_CMPI_UGE + 1];
bool th_cmpi_holds(th_cmpi_predicate predicate, th_integer lhs, th_integer rhs);
void th_cmpi_bound(th_bounds *bounds, th_value *value, th_cmpi_predicate predicate);
// The predicate that is true where this one is false.
th_cmpi_predicate th_cmpi_invert(th_cmpi_predicate predicate);

// The op that defines operand `index`, if it is of that kind.
static inline th_op *th_operand_op(th_op *op, int index, int kind) {
  th_op *definer = th_value_op(th_op_operand(op, index));
  return th_op_kind(definer) == kind ? definer : NULL;
}

// A constant of the type of `model`, or NULL if that has a dynamic shape or is too wide.
static inline th_value *th_constant_like(th_builder *builder, th_value *model, uint64_t bits) {
  th_attr *constant = th_integer_constant(th_value_type(model), bits);
  return constant ? th_arith_constant(builder, constant) : NULL;
}

// The kind of extension that made both operands from values of one type, or 0.
static inline int th_common_extension(th_op *op) {
  th_op *lhs = th_value_op(th_op_operand(op, 0)), *rhs = th_value_op(th_op_operand(op, 1));
  int kind = th_op_kind(lhs);
  return (kind == TH_ARITH_EXTSI || kind == TH_ARITH_EXTUI) && kind == th_op_kind(rhs) &&
                 th_op_operand_type(lhs, 0) == th_op_operand_type(rhs, 0)
             ? kind
             : 0;
}

// The operand of the op that defines operand `index`.
static inline th_value *th_operand_source(th_op *op, int index) {
  return th_op_operand(th_value_op(th_op_operand(op, index)), 0);
}

#endif
