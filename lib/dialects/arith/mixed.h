// Lists of indices that are partly constant, as the offsets in `%t[%i, 0]`. An op keeps one as an
// array<i64> attribute that has TH_DYNAMIC wherever the next value of an operand group stands. A
// shape with its dynamic sizes is such a list too.
#ifndef TINYHLO_DIALECTS_ARITH_MIXED_H
#define TINYHLO_DIALECTS_ARITH_MIXED_H

#include "tinyhlo/affine.h"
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

th_affine *th_mixed_bound(th_bounds *bounds, th_mixed mixed);
// Whether it is that constant, either way.
bool th_mixed_is(th_mixed mixed, int64_t constant);

// `[%i, 0]`, into and from an attribute and an operand group.
bool th_parse_mixed(th_parser *parser, th_op *op, const char *name, int group);
void th_print_mixed(th_printer *printer, th_op *op, const char *name, int group);
// Checks that the list has `rank` entries, and as many dynamic ones as the group has values.
bool th_verify_mixed(th_op *op, const char *name, int group, int rank);

// The attribute operandSegmentSizes, for groups of these sizes.
th_named_attr th_operand_segments(th_context *context, const int32_t *sizes, int count);

#endif
