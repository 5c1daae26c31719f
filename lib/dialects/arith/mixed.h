// Lists of indices that are partly constant, as the offsets in `%t[%i, 0]`. An op keeps one as an
// array<i64> attribute that has TH_DYNAMIC wherever the next value of an operand group stands. A
// shape with its dynamic sizes is such a list too.
#ifndef TINYHLO_DIALECTS_ARITH_MIXED_H
#define TINYHLO_DIALECTS_ARITH_MIXED_H

#include "tinyhlo/builder.h"

typedef struct {
  th_value *value; // or NULL, and then the constant counts
  int64_t constant;
} th_mixed;

typedef struct {
  th_mixed at[TH_MAX_RANK];
  int count;
} th_mixed_list;

// `values` has one entry for each TH_DYNAMIC in `constants`, of which there are at most
// TH_MAX_RANK.
th_mixed_list th_mixed_join(th_ints constants, th_values values);
// The list that a verified op keeps in this attribute and this operand group.
th_mixed_list th_op_mixed(th_op *op, const char *name, int group);

// The inverse of th_mixed_join. Appends the values to `operands`, advancing `*count`, and returns
// the array<i64>.
th_attr *th_mixed_split(th_context *context, const th_mixed_list *list, th_value **operands,
                        int *count);

// The value, or a new index constant.
th_value *th_mixed_value(th_builder *builder, th_mixed mixed);

#endif
