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

// The bound hook of the integer ops.
void th_arith_bound_integer(th_bounds *bounds, th_value *value, int dimension);
// The predicate that is true where this one is false.
th_cmpi_predicate th_cmpi_invert(th_cmpi_predicate predicate);

// The op that defines operand `index`, if it is of that kind.
static inline th_op *th_operand_op(th_op *op, int index, int kind) {
  th_op *definer = th_value_op(th_op_operand(op, index));
  return th_op_kind(definer) == kind ? definer : NULL;
}

#endif
