// What the files that define the families of ops share: their checks and their syntax.
//
// A `rule` is the label of a constraint in the StableHLO specification, such as "reduce_c4", or
// NULL where that has none. Each check reports its own failure.
#ifndef TINYHLO_DIALECTS_HLO_FAMILY_H
#define TINYHLO_DIALECTS_HLO_FAMILY_H

#include "dialects/hlo/attributes.h"
#include "dialects/hlo/hlo.h"
#include "dialects/hlo/types.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"

// ---- The families, each in the file of its name

void th_hlo_add_collective_ops(th_dialect *dialect);
void th_hlo_add_contraction_ops(th_dialect *dialect);
void th_hlo_add_control_ops(th_dialect *dialect);
void th_hlo_add_convolution_ops(th_dialect *dialect);
void th_hlo_add_custom_call_ops(th_dialect *dialect);
void th_hlo_add_dynamic_ops(th_dialect *dialect);
void th_hlo_add_elementwise_ops(th_dialect *dialect);
void th_hlo_add_indexing_ops(th_dialect *dialect);
void th_hlo_add_linalg_ops(th_dialect *dialect);
void th_hlo_add_movement_ops(th_dialect *dialect);
void th_hlo_add_normalization_ops(th_dialect *dialect);
void th_hlo_add_quantization_ops(th_dialect *dialect);
void th_hlo_add_random_ops(th_dialect *dialect);
void th_hlo_add_reduction_ops(th_dialect *dialect);
void th_hlo_add_slicing_ops(th_dialect *dialect);
void th_hlo_add_sort_ops(th_dialect *dialect);
void th_hlo_add_transfer_ops(th_dialect *dialect);
void th_hlo_add_tuple_ops(th_dialect *dialect);
void th_hlo_add_window_ops(th_dialect *dialect);
void th_hlo_add_xla_only_ops(th_dialect *dialect);

// The create_constant hook of the dialects.
th_value *th_hlo_create_constant(th_builder *builder, th_attr *constant, th_type *type);

// The traits of an op with regions.
enum { TH_HLO_REGIONS = TH_NESTED_EFFECTS | TH_SINGLE_BLOCK };

// ---- Messages (checks.c)

// Reports that the op breaks the rule, and returns false.
bool th_hlo_fail(th_op *op, const char *rule, const char *format, ...) TH_PRINTF(3);
// A number, or `?`.
const char *th_hlo_number(th_op *op, int64_t number);
const char *th_hlo_list(th_op *op, th_ints list);

// ---- Checks (checks.c). `name` is what the message calls the number or list.

bool th_hlo_check_dimension(th_op *op, const char *rule, const char *name, int64_t value, int rank);
bool th_hlo_check_positive(th_op *op, const char *rule, const char *name, int64_t value);
bool th_hlo_check_length(th_op *op, const char *rule, const char *name, th_ints list, int length);
bool th_hlo_check_at_least(th_op *op, const char *rule, const char *name, th_ints list, int least);
bool th_hlo_check_sorted(th_op *op, const char *rule, const char *name, th_ints list);
// The entries are distinct dimensions below `rank`, so there are at most TH_MAX_RANK of them.
bool th_hlo_check_dims(th_op *op, const char *range_rule, const char *unique_rule, const char *name,
                       th_ints dims, int rank);
// For two lists that have passed th_hlo_check_dims.
bool th_hlo_check_disjoint(th_op *op, const char *rule, const char *a_name, th_ints a,
                           const char *b_name, th_ints b);
// A result may have this rank.
bool th_hlo_check_rank(th_op *op, int64_t rank);
bool th_hlo_check_elements(th_op *op, const char *rule, th_type *a, th_type *b);
bool th_hlo_check_shapes(th_op *op, const char *rule, th_type *a, th_type *b);
// The values, of which there must be some, have one shape. Returns the first one's type with the
// most static shape that they allow, or NULL.
th_type *th_hlo_common_shape(th_op *op, const char *rule, th_values values);
// The stated type of the op's only result, or NULL, with an error, if it is being made without one.
th_type *th_hlo_stated_type(th_op *op);

// The region has a block that ends in HLO's return. Gives what that returns.
bool th_hlo_region_results(th_op *op, int region, th_values *results);
// The types of `values`, which `what` describes, agree with `types`.
bool th_hlo_check_types(th_op *op, const char *rule, const char *what, th_values values,
                        th_types types);
// For each operand, `copies` rank-0 tensors of its elements.
th_types th_hlo_scalar_types(th_op *op, int copies);
// The region takes `arguments` and returns a tensor<i1>.
bool th_hlo_check_predicate(th_op *op, const char *rule, int region, th_types arguments);
// The region combines two scalars into one for each input, at a width no less than the input's.
bool th_hlo_check_reducer(th_op *op, const char *rule, int region, th_values inputs);
// The element type in which such a region combines input `index`.
th_type *th_hlo_reducer_element(th_op *op, int region, int index);

// ---- Inference (checks.c)

bool th_hlo_infer_shape(th_op *op, th_inferred *results, const th_extents *shape, th_type *element);
// An infer hook for ops whose results have the types of their operands.
bool th_hlo_infer_operand_types(th_op *op, th_inferred *results);

// ---- Rules that several families apply

// movement.c: the rules of broadcast_in_dim, reshape and pad, whether their shapes are dynamic or
// not.
bool th_hlo_verify_broadcast(th_op *op);
bool th_hlo_verify_reshape(th_op *op);
bool th_hlo_infer_pad(th_op *op, th_inferred *results, th_ints low, th_ints high, th_ints interior);
// dynamic.c: operand `index` is a list of `length` sizes.
bool th_hlo_check_size_operand(th_op *op, const char *rule, int index, int length);
// The shape that operand `index` holds: all dynamic unless it is a constant.
bool th_hlo_shape_operand(th_op *op, int index, th_extents *shape);
// control.c: an infer hook for ops that yield a token.
bool th_hlo_infer_token(th_op *op, th_inferred *results);
// Whether the op has types that differ where its custom form states just one.
bool th_hlo_needs_generic_form(th_op *op);
// collective.c: no process is twice a source, or twice a target, in source_target_pairs.
bool th_hlo_check_pairs(th_op *op, const char *source_rule, const char *target_rule);
// slicing.c
bool th_hlo_infer_slice(th_op *op, th_inferred *results, th_ints starts, th_ints limits,
                        th_ints strides);
// contraction.c: checks a dot's dimension numbers, and gives the shape of its result.
bool th_hlo_dot_shape(th_op *op, const th_hlo_dot_dims *dims, th_extents *shape);
// ragged_dot.c and sort.c: the infer hooks that CHLO and MHLO share.
bool th_hlo_infer_ragged_dot(th_op *op, th_inferred *results);
bool th_hlo_infer_top_k(th_op *op, th_inferred *results);
// The stated element type of a product, or that of its first operand if it has no result yet.
th_type *th_hlo_product_element(th_op *op);
// reduction.c: the operands are inputs of one shape, then a matching init value for each.
th_type *th_hlo_check_inputs_and_inits(th_op *op, const char *shape_rule, const char *init_rule);

// window.c: an optional list has `length` positive entries, and `padding` has as many pairs.
bool th_hlo_check_window_list(th_op *op, const char *length_rule, const char *positive_rule,
                              const char *name, int length);
bool th_hlo_check_padding(th_op *op, const char *rule, int length);
// Turns the extent of an operand into the number of places that the window has along it.
bool th_hlo_count_windows(th_op *op, const th_hlo_window *window, int dimension, th_extent *extent);
// The span of `size` elements that are `dilation` apart, or -1 if that overflows.
int64_t th_hlo_dilate(int64_t size, int64_t dilation);

// quantization.c: the rules for quantized operands of add, of the ops that move elements, and of
// products. Dimension i of the operand goes to `result_dimensions[i]`, if that list is not empty.
bool th_hlo_verify_quantized_add(th_op *op);
bool th_hlo_check_moved_elements(th_op *op, const char *rule, th_ints result_dimensions);
bool th_hlo_check_quantized_reshape(th_op *op);
bool th_hlo_check_quantized_product(th_op *op);

// ---- Syntax (syntax.c)

#define TH_HLO_SIGNATURE " attr-dict `:` functional-type(operands, results)"
#define TH_HLO_ONE_TYPE " attr-dict `:` same-or-functional-type"

// `name =`
bool th_hlo_parse_key(th_parser *parser, const char *name);
// Sets the attribute, unless it is the NULL of a failed call.
bool th_hlo_set_parsed(th_op *op, const char *name, th_attr *value);
// These read and write the two endings above.
bool th_hlo_parse_signature(th_parser *parser);
bool th_hlo_parse_one_type(th_parser *parser);
void th_hlo_print_signature(th_printer *printer, th_op *op, const char *elided);
void th_hlo_print_one_type(th_printer *printer, th_op *op, const char *elided);
// A space, and the operands.
void th_hlo_print_operands(th_printer *printer, th_op *op);
// A name_result hook that uses the names in the definition's list of results.
const char *th_hlo_name_result(th_op *op, int index);
// The hooks of an op that is written `{attributes} dense<...> : type`.
bool th_hlo_parse_constant(th_parser *parser, th_op *op);
void th_hlo_print_constant(th_printer *printer, th_op *op);

#endif
