// Lists of indices that are partly constant, as the offsets in `%t[%i, 0]`. An op keeps one as an
// array<i64> attribute that has TH_DYNAMIC wherever the next value of an operand group stands. A
// shape with its dynamic sizes is such a list too.
#ifndef TINYHLO_DIALECTS_ARITH_MIXED_H
#define TINYHLO_DIALECTS_ARITH_MIXED_H

#include "support/ints.h"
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

// Stores the list in the op. With no `name`, only its values are stored.
void th_op_set_mixed(th_op *op, const char *name, int group, const th_mixed_list *list);
// Gives a group of at most TH_MAX_RANK operands other values, and perhaps another number of them.
void th_op_set_operand_group(th_op *op, int group, th_values values);

// The constant, if the value is one.
th_mixed th_mixed_fold(th_mixed mixed);
// Folds the entries that are constants of at least `least`, and returns whether there were any.
bool th_mixed_fold_list(th_mixed_list *list, int64_t least);
// The constants, with TH_DYNAMIC for each value.
th_dims th_mixed_constants(const th_mixed_list *list);
// Whether they are known to be equal.
bool th_mixed_equal(th_mixed a, th_mixed b);
bool th_mixed_lists_equal(const th_mixed_list *a, const th_mixed_list *b);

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
