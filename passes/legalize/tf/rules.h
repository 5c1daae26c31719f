// What the rules for TensorFlow's ops share. Each family's file ends in a table with a row for each
// op, and most rows name a function that builds the op's result in HLO:
//
//   static th_value *square(th_tf_op *tf) { return MUL(tf->in[0], tf->in[0]); }
//   {"Square", 1, square, ANY_SHAPE},
//
// Such a function returns NULL if it declines or a builder fails. All helpers here pass a NULL
// value on, so only the last result of a chain needs a check.
#ifndef TINYHLO_LEGALIZE_TF_RULES_H
#define TINYHLO_LEGALIZE_TF_RULES_H

#include "legalize/expand/expand.h"
#include "legalize/refine/evaluation.h"

#include <inttypes.h>

// Rules see operands within these limits. So they may double a rank, or multiply two sizes.
enum { TH_TF_MAX_RANK = TH_MAX_RANK / 2, TH_TF_MAX_SIZE = INT32_MAX };

// An op that is being converted.
typedef struct {
  th_op *op;
  th_context *context;
  th_builder *builder;
  th_value *const *in; // the operands
  th_type *element;    // of the first result, as stated
  th_value **results;  // those after the first are for the rule to fill in
  int variant;         // from the row
  th_arena *arena;     // lasts as long as the pass
  th_map *settled;     // the arguments of tf loops that have their final types
  th_evaluation *evaluation;
  bool is_portable; // the result is for other compilers
} th_tf_op;

// For a row.
#define ANY_SHAPE .takes_dynamic_shapes = true
#define SAME_SHAPES .needs_same_shapes = true
#define AT_LEAST(count) (-(count)-1)

typedef struct {
  const char *name; // without "tf."
  int operand_count;
  // Gets operands that are converted, and are static tensors of numbers. Returns the first result.
  th_value *(*convert)(th_tf_op *tf);
  int variant;
  bool takes_dynamic_shapes; // operands still have a rank
  bool needs_same_shapes;    // operands do not broadcast

  // In place of `convert`: a pattern that checks the operands and replaces the op by itself.
  bool (*rewrite)(th_tf_op *tf);
  // Whether other ops must be converted first. By default, those that the operands come from.
  bool (*waits)(th_tf_op *tf);
} th_tf_rule;

// Each ends in {0}.
extern const th_tf_rule th_tf_check_rules[], th_tf_contraction_rules[], th_tf_control_rules[],
    th_tf_convolution_rules[], th_tf_diagonal_rules[], th_tf_elementwise_rules[],
    th_tf_image_rules[], th_tf_indexing_rules[], th_tf_list_rules[], th_tf_matrix_rules[],
    th_tf_nn_rules[], th_tf_pooling_rules[], th_tf_random_rules[], th_tf_reduction_rules[],
    th_tf_shape_rules[], th_tf_slicing_rules[], th_tf_strided_slice_rules[];

// Turns calls, and the control flow that names functions, into func.call and regions.
bool th_tf_expand_functional_op(th_builder *builder, th_op *op);

// ---- Values

static inline th_dims shape_of(th_value *value) {
  return value ? th_dims_from(th_value_shape(value)) : (th_dims){0};
}
static inline int rank_of(th_value *value) { return value ? th_type_rank(value->type) : 0; }
static inline th_type *element_of(th_value *value) {
  return value ? th_value_element(value) : NULL;
}
static inline bool holds(th_value *value, th_type_class kind) {
  return value && th_type_kind(element_of(value)) == kind;
}
static inline bool is_empty(th_value *value) {
  return value && th_ints_find(th_value_shape(value), 0) >= 0;
}
static inline th_ints ints(const th_dims *dims) { return th_dims_ints(dims); }
#define NO_INTS ((th_ints){0})

bool th_tf_is_tf(th_op *op);
// `name` is without "tf.", and `op` may be NULL.
bool th_tf_is_named(th_op *op, const char *name);
th_value *th_tf_skip_identities(th_value *value);
// Whether the value's type may still change, because it belongs to an op that is not converted.
bool th_tf_is_pending(th_tf_op *tf, th_value *value);
// The dense attribute that a value, which is not pending, always equals; or NULL.
th_attr *th_tf_evaluate(th_tf_op *tf, th_value *value);

// ---- Reading an op. Each of these declines if it fails.

// Is NULL, for a `convert` to return.
#define DECLINE(...) (th_decline(tf->op, __VA_ARGS__), NULL)
// Shapes and lists, for messages.
const char *th_tf_show(th_tf_op *tf, th_dims dims);

// Whether an operand is a ranked tensor of numbers, within the limits.
bool th_tf_check_operand(th_tf_op *tf, int index, bool may_be_dynamic);
bool th_tf_check_rank(th_tf_op *tf, int index, int least, int most);
bool th_tf_check_same_shape(th_tf_op *tf, int index, int other);
bool th_tf_check_result_count(th_tf_op *tf, int64_t count);

// These read an operand that must be an integer constant, or follow from constants and shapes.
bool th_tf_ints(th_tf_op *tf, int index, th_ints *values);
bool th_tf_int(th_tf_op *tf, int index, int64_t *value);
// At most TH_MAX_RANK of them, none negative.
bool th_tf_sizes(th_tf_op *tf, int index, th_dims *sizes);
// The same for the shape of the result. If the operand is no constant, the stated shape may do.
bool th_tf_result_shape(th_tf_op *tf, int index, th_dims *shape);
bool th_tf_axis_operand(th_tf_op *tf, int index, int rank, int64_t *axis);
// In rising order. None may be given twice.
bool th_tf_axes(th_tf_op *tf, int index, int rank, th_dims *axes);
// Counts a negative `*axis` from the end.
bool th_tf_wrap_axis(th_tf_op *tf, int64_t *axis, int rank);

// Attributes, with the value that an absent one has.
const char *th_tf_string(th_tf_op *tf, const char *name, const char *otherwise);
double th_tf_float(th_tf_op *tf, const char *name, double otherwise);
// The dimension that `data_format` gives the channels.
bool th_tf_channel_axis(th_tf_op *tf, int rank, int64_t *axis);

// ---- Checks at run time. Each returns false if it declines, or if the check is sure to fail.

// Fails the call unless `condition`, a tensor<i1>, is true. In `format`, {0} stands for the first
// of the scalars `quoted`, and so on.
bool th_tf_require(th_tf_op *tf, th_value *condition, const char *format, th_values quoted);
// The integers in `values` are from the scalar `least`, which may be NULL, to below `limit`.
bool th_tf_require_range(th_tf_op *tf, const char *what, th_value *values, th_value *least,
                         th_value *limit);
// They are positions along an axis of `indexed`.
bool th_tf_require_indices(th_tf_op *tf, th_value *indices, th_value *indexed, int64_t axis);

// ---- Windows

// The window of a convolution or pool over an input. Its lists cover the spatial dimensions.
typedef struct {
  int64_t channel_axis;
  th_dims axes, sizes, strides, dilations, low, high;
  th_dims input, output; // the spatial sizes before and after
} th_tf_window;

// Reads `data_format`, `padding`, `explicit_paddings` and `dilations` or `rates`. `sizes` and
// `strides` cover all dimensions, as TensorFlow's attributes do, or only the spatial ones.
bool th_tf_read_window(th_tf_op *tf, th_dims input, th_ints sizes, th_ints strides,
                       th_tf_window *window);
// The padding under which the same window, sliding by single steps over the output with its
// elements a stride apart, reaches each element of the input.
void th_tf_backward_padding(const th_tf_window *window, th_dims *low, th_dims *high);

// ---- Building

// A rank-0 constant with the element type of `like`.
th_value *th_tf_scalar(th_tf_op *tf, th_value *like, double number);
// These two are a tensor<i64>.
th_value *th_tf_index(th_tf_op *tf, int64_t number);
th_value *th_tf_size(th_tf_op *tf, th_value *value, int64_t axis);
th_value *th_tf_zeros(th_tf_op *tf, th_dims shape, th_type *element);
th_value *th_tf_int_constant(th_tf_op *tf, th_ints shape, th_type *element, th_ints values);
th_value *th_tf_iota(th_tf_op *tf, th_dims shape, th_type *element, int64_t axis);
// Column minus row, for the last two dimensions of `shape`.
th_value *th_tf_diagonal_numbers(th_tf_op *tf, th_dims shape, th_type *element);

// These make no op where there is nothing to change.
th_value *th_tf_reshape(th_tf_op *tf, th_value *value, th_dims shape);
th_value *th_tf_transpose(th_tf_op *tf, th_value *value, th_dims permutation);
th_value *th_tf_reverse(th_tf_op *tf, th_value *value, th_ints axes);
th_value *th_tf_slice_along(th_tf_op *tf, th_value *value, int64_t axis, int64_t start,
                            int64_t limit);
th_value *th_tf_conjugate(th_tf_op *tf, th_value *value);
// To f32, if its floats are narrower: TensorFlow sums them so.
th_value *th_tf_widen(th_tf_op *tf, th_value *value);

// Element `position` of a vector, with rank 0.
th_value *th_tf_pick(th_tf_op *tf, th_value *vector, int64_t position);

// `kind` combines two elements, as TH_HLO_ADD does.
th_value *th_tf_identity_of(th_tf_op *tf, int kind, th_value *like);
th_value *th_tf_reduce(th_tf_op *tf, int kind, th_value *value, th_ints axes);
th_value *th_tf_reduce_all(th_tf_op *tf, int kind, th_value *value);
// Leaves the axes in, with size 1.
th_value *th_tf_reduce_in_place(th_tf_op *tf, int kind, th_value *value, th_ints axes);

// ---- Shapes that may be dynamic

typedef struct {
  th_dims known;                // TH_DYNAMIC where the size is not
  th_value *sizes[TH_MAX_RANK]; // there, as a tensor<i64>
} th_tf_extents;

enum { TH_TF_NEW_AXIS = -1 }; // for th_tf_pick_extents: a size of 1

th_tf_extents th_tf_extents_of(th_tf_op *tf, th_value *value);
th_tf_extents th_tf_pick_extents(const th_tf_extents *shape, th_ints axes);
void th_tf_add_extent(th_tf_extents *shape, const th_tf_extents *from, int64_t axis);
void th_tf_set_extent(th_tf_op *tf, th_tf_extents *shape, int64_t axis, th_value *size);
// One size, the product of all, and the list of all, in i64.
th_value *th_tf_extent(th_tf_op *tf, const th_tf_extents *shape, int64_t axis);
th_value *th_tf_count(th_tf_op *tf, const th_tf_extents *shape);
th_value *th_tf_extent_list(th_tf_op *tf, const th_tf_extents *shape);
// A check at run time that an axis of `value` has the size `needed`.
bool th_tf_require_extent(th_tf_op *tf, th_value *value, int64_t axis, th_value *needed);

th_value *th_tf_reshape_to(th_tf_op *tf, th_value *value, const th_tf_extents *shape);
th_value *th_tf_broadcast_in(th_tf_op *tf, th_value *value, const th_tf_extents *shape,
                             th_ints axes);
th_value *th_tf_fill(th_tf_op *tf, th_value *scalar, const th_tf_extents *shape);
th_value *th_tf_iota_over(th_tf_op *tf, const th_tf_extents *shape, th_type *element, int64_t axis);
th_value *th_tf_slice_at(th_tf_op *tf, th_value *value, const th_tf_extents *starts,
                         const th_tf_extents *shape);
// `value` without the axes, or with sizes of 1 at the places that they name in the result.
th_value *th_tf_drop_axes(th_tf_op *tf, th_value *value, th_ints axes);
th_value *th_tf_insert_axes(th_tf_op *tf, th_value *value, th_ints axes);

// ---- Formulas. Operands broadcast as in NumPy. Nested calls make their ops in no fixed order.

// Makes `*shape` the shape that it and `other` broadcast to, or declines.
bool th_tf_broadcast_shapes(th_tf_op *tf, th_dims *shape, th_dims other);
th_value *th_tf_broadcast(th_tf_op *tf, th_value *value, th_dims shape);
// Spreads a vector along one axis of `like`.
th_value *th_tf_spread(th_tf_op *tf, th_value *vector, th_value *like, int64_t axis);

th_value *th_tf_binary(th_tf_op *tf, int kind, th_value *lhs, th_value *rhs);
th_value *th_tf_compare(th_tf_op *tf, th_hlo_direction direction, th_value *lhs, th_value *rhs);
th_value *th_tf_select(th_tf_op *tf, th_value *predicate, th_value *on_true, th_value *on_false);

#define NUMBER(like, number) th_tf_scalar(tf, like, number)
#define UNARY(kind, x) th_hlo_unary(tf->builder, TH_HLO_##kind, x)
#define BINARY(kind, a, b) th_tf_binary(tf, TH_HLO_##kind, a, b)
#define ADD(a, b) BINARY(ADD, a, b)
#define SUB(a, b) BINARY(SUBTRACT, a, b)
#define MUL(a, b) BINARY(MULTIPLY, a, b)
#define DIV(a, b) BINARY(DIVIDE, a, b)
#define IS(a, direction, b) th_tf_compare(tf, TH_HLO_##direction, a, b)
#define CONVERT(x, element) th_expand_convert(tf->builder, x, element)
#define SELECT(predicate, a, b) th_tf_select(tf, predicate, a, b)

#endif
