// The passes that expand ops into simpler ones, and what they share.
#ifndef TINYHLO_LEGALIZE_EXPAND_EXPAND_H
#define TINYHLO_LEGALIZE_EXPAND_EXPAND_H

#include "dialects/hlo/hlo.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/pass.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/type.h"

extern const th_pass_def th_expand_ops_pass, th_expand_top_k_pass, th_expand_complex_pass;

// ---- Shapes

// Declines unless all of the op's operands and results have static shapes.
bool th_expand_require_static(th_op *op);

// Whether the op is a cast, a sharding annotation, a custom call that stands for an elementwise op,
// or a collective that would resize if there were more than one process.
bool th_expand_keeps_shapes(th_op *op);
// Whether the op is a custom call that --hlo-expand-ops replaces.
bool th_expand_is_shorthand_call(th_op *op);

// ---- Building. Like the HLO builders, these pass a NULL operand on.

th_value *th_expand_scalar(th_builder *builder, th_type *element, double number);
// The size of a dimension as a tensor<1xi32>.
th_value *th_expand_size_of(th_builder *builder, th_value *value, int dimension);
// `like` is ranked, and may be dynamic.
th_value *th_expand_broadcast_like(th_builder *builder, th_value *operand, th_value *like,
                                   th_ints dimensions);
th_value *th_expand_splat_like(th_builder *builder, th_value *like, th_type *element,
                               double number);
// Makes no op if the elements are of that type already.
th_value *th_expand_convert(th_builder *builder, th_value *operand, th_type *element);
th_value *th_expand_sum(th_builder *builder, th_value *operand, th_ints dimensions);
// Writes the padding and the holes of a convolution's window into its input, and clears them there.
th_value *th_expand_window_padding(th_builder *builder, th_value *input, th_ints spatial,
                                   th_hlo_window *window, double fill);
// th_hlo_gather, where a size of TH_DYNAMIC takes the whole dimension.
th_value *th_expand_gather(th_builder *builder, th_value *operand, th_value *indices,
                           const th_hlo_gather_dims *dims, th_ints sizes);
// The slices of `operand` along `axis` that `indices` names. Both start with the same batch sizes.
th_value *th_expand_take(th_builder *builder, th_value *operand, th_value *indices, int64_t axis,
                         int64_t batch_rank);
// One or two static tensors, contracted as `equation` says, in elements of that type. If the
// equation does not fit them, `*fault` says why.
th_value *th_expand_contract(th_builder *builder, const char *equation, th_values operands,
                             th_type *element, const char **fault);
// A region that does what a custom call's called computation does, or NULL, with an error.
th_region *th_expand_called_region(th_builder *builder, th_op *custom_call);

// `value` as a `type`, which differs at most in its elements and in how much of its shape it
// states.
th_value *th_expand_cast(th_builder *builder, th_value *value, th_type *type);
// Like th_replace, but converts `value` if its type is not just the one that `op` states.
bool th_expand_replace(th_builder *builder, th_op *op, th_value *value);
bool th_expand_replace_all(th_builder *builder, th_op *op, th_values values);
// Replaces `op` with the start of each of `inputs`, sorted together. Its result types say how much.
bool th_expand_replace_with_sorted(th_builder *builder, th_op *op, th_values inputs,
                                   th_region *comparator, int64_t dimension);

// ---- Patterns that have a file of their own

bool th_expand_batch_norm_grad(th_builder *builder, th_op *op);
bool th_expand_batch_norm_inference(th_builder *builder, th_op *op);
bool th_expand_batch_norm_training(th_builder *builder, th_op *op);
bool th_expand_einsum(th_builder *builder, th_op *op);
// `direction` says whether the largest or the smallest elements come first.
bool th_expand_top_k(th_builder *builder, th_op *op, th_hlo_direction direction);

bool th_expand_xla_only_op(th_builder *builder, th_op *op);
bool th_expand_has_xla_only_rule(int kind);

// Whether --hlo-expand-ops rewrites this kind of HLO op.
bool th_expand_has_pattern(int kind);
// A call with two words of a key and two of a counter, which gives two words.
bool th_expand_threefry(th_builder *builder, th_op *op);

#endif
