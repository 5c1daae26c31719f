// The typed builders of tinyhlo/hlo.h. Each states its op's attributes, and leaves the rest to the
// op's own infer and verify hooks.
#include "dialects/hlo/family.h"
#include "ir/dialect.h"
#include "ir/number.h"
#include "ir/op.h"

// Makes the op and checks it, even where its result types are stated.
static th_op *build_op(th_builder *builder, const th_op_spec *spec) {
  th_op *op = th_op_create(builder, spec);
  if (!op)
    return NULL;
  const th_op_def *def = op->info->def;
  if ((!spec->results.count || (th_op_check_signature(op, true) && th_op_check_result_types(op))) &&
      (!def->verify || def->verify(op)))
    return op;
  th_op_erase(op);
  return th_builder_fail(builder);
}

static th_value *first_result(th_op *op) { return op ? th_op_result(op, 0) : NULL; }

#define BUILD_OP(builder, op_kind, ...)                                                            \
  build_op(builder, &(th_op_spec){.kind = op_kind, __VA_ARGS__})
#define BUILD(builder, op_kind, ...) first_result(BUILD_OP(builder, op_kind, __VA_ARGS__))

static th_named_attr list(th_builder *builder, const char *name, th_ints values) {
  return th_named(name, th_hlo_ints_attr(builder, values));
}

static th_named_attr number(th_builder *builder, const char *name, int64_t value) {
  return th_named(name, th_attr_get_i64(th_builder_context(builder), value));
}

// A list that is left out if it says nothing.
static th_named_attr unless_ones(th_builder *builder, const char *name, th_ints values) {
  return th_ints_all(values, 1) ? (th_named_attr){0} : list(builder, name, values);
}

// `values`, or if that is empty `filler` for each dimension of `operand`.
static th_named_attr filled(th_builder *builder, const char *name, th_ints values, int64_t filler,
                            th_value *operand) {
  th_dims all = th_dims_filled(th_type_shape(th_value_type(operand)).count, filler);
  return list(builder, name, values.count ? values : th_dims_ints(&all));
}

static th_values joined(th_builder *builder, th_values first, th_values second) {
  int count = first.count + second.count;
  th_value **all = th_context_allocate(th_builder_context(builder), count, sizeof(th_value *));
  for (int i = 0; i < count; i++)
    all[i] = i < first.count ? first.at[i] : second.at[i - first.count];
  return (th_values){all, count};
}

// The type of `operand` in another shape, or NULL.
static th_type *reshaped_type(th_builder *builder, th_value *operand, th_ints shape) {
  if (!operand)
    return th_builder_fail(builder);
  if (shape.count <= TH_MAX_RANK && th_ints_product(shape) >= 0)
    return th_type_get_tensor(shape, th_type_element(th_value_type(operand)));
  th_error(th_builder_loc(builder), "%s is not the shape of a static tensor",
           th_ints_str(th_builder_context(builder), shape));
  return NULL;
}

// ---- Constants

th_value *th_hlo_constant(th_builder *builder, th_attr *value) {
  if (!value)
    return th_builder_fail(builder);
  return BUILD(builder, TH_HLO_CONSTANT, .attrs = TH_NAMED_ATTRS(th_named("value", value)));
}

th_value *th_hlo_splat(th_builder *builder, th_type *type, double value) {
  if (!th_hlo_is_tensor_of(type, TH_ELEMENT_PLAIN) || th_type_count(type) < 0) {
    th_error(th_builder_loc(builder), "a splat must be a static tensor of numbers, not %s",
             th_type_str(type));
    return th_builder_fail(builder);
  }
  th_type *element = th_type_element(type);
  if (th_type_kind(element) == TH_TYPE_COMPLEX) {
    double wide[2] = {value};
    uint32_t narrow[2] = {(uint32_t)th_float_to_bits(TH_F32, value)}; // in any rounding mode
    size_t size = th_type_size(element);
    const void *data = size == sizeof wide ? (const void *)wide : narrow;
    return th_hlo_constant(builder, th_attr_get_dense(type, data, size));
  }
  th_attr *scalar = th_type_kind(element) == TH_TYPE_FLOAT
                        ? th_attr_get_float(element, value)
                        : th_attr_get_integer(element, th_integer_from_real(element, value));
  return th_hlo_constant(builder, th_attr_get_splat(type, scalar));
}

th_value *th_hlo_iota(th_builder *builder, th_type *type, int64_t dimension) {
  return BUILD(builder, TH_HLO_IOTA, .results = TH_TYPES(type),
               .attrs = TH_NAMED_ATTRS(number(builder, "iota_dimension", dimension)));
}

// ---- Elementwise ops

th_value *th_hlo_unary(th_builder *builder, int kind, th_value *operand) {
  return BUILD(builder, kind, .operands = TH_VALUES(operand));
}

th_value *th_hlo_binary(th_builder *builder, int kind, th_value *lhs, th_value *rhs) {
  return BUILD(builder, kind, .operands = TH_VALUES(lhs, rhs));
}

th_value *th_hlo_compare(th_builder *builder, th_hlo_direction direction, th_value *lhs,
                         th_value *rhs) {
  th_attr *attr = th_hlo_enum_attr(builder, TH_HLO_ENUM_DIRECTION, direction);
  return BUILD(builder, TH_HLO_COMPARE, .operands = TH_VALUES(lhs, rhs),
               .attrs = TH_NAMED_ATTRS(th_named("comparison_direction", attr)));
}

th_value *th_hlo_select(th_builder *builder, th_value *predicate, th_value *on_true,
                        th_value *on_false) {
  return BUILD(builder, TH_HLO_SELECT, .operands = TH_VALUES(predicate, on_true, on_false));
}

th_value *th_hlo_clamp(th_builder *builder, th_value *min, th_value *operand, th_value *max) {
  return BUILD(builder, TH_HLO_CLAMP, .operands = TH_VALUES(min, operand, max));
}

th_value *th_hlo_convert(th_builder *builder, th_value *operand, th_type *element) {
  if (!operand)
    return th_builder_fail(builder);
  return BUILD(builder, TH_HLO_CONVERT, .operands = TH_VALUES(operand),
               .results = TH_TYPES(th_type_with_element(th_value_type(operand), element)));
}

th_value *th_hlo_bitcast_convert(th_builder *builder, th_value *operand, th_type *element) {
  if (!operand)
    return th_builder_fail(builder);
  th_type *type = th_value_type(operand);
  int from = th_hlo_element_width(type), to = th_hlo_element_width(element);
  th_dims shape = th_dims_from(th_type_shape(type));
  if (to && from > to && shape.count < TH_MAX_RANK)
    th_dims_add(&shape, from / to);
  else if (from < to && shape.count)
    shape.count--;
  return BUILD(builder, TH_HLO_BITCAST_CONVERT, .operands = TH_VALUES(operand),
               .results = TH_TYPES(th_type_get_tensor(th_dims_ints(&shape), element)));
}

// ---- Moving elements

th_value *th_hlo_broadcast_in_dim(th_builder *builder, th_value *operand, th_ints shape,
                                  th_ints dimensions) {
  th_type *type = reshaped_type(builder, operand, shape);
  if (!type)
    return th_builder_fail(builder);
  return BUILD(builder, TH_HLO_BROADCAST_IN_DIM, .operands = TH_VALUES(operand),
               .results = TH_TYPES(type),
               .attrs = TH_NAMED_ATTRS(list(builder, "broadcast_dimensions", dimensions)));
}

th_value *th_hlo_reshape(th_builder *builder, th_value *operand, th_ints shape) {
  th_type *type = reshaped_type(builder, operand, shape);
  if (!type)
    return th_builder_fail(builder);
  return BUILD(builder, TH_HLO_RESHAPE, .operands = TH_VALUES(operand), .results = TH_TYPES(type));
}

th_value *th_hlo_transpose(th_builder *builder, th_value *operand, th_ints permutation) {
  return BUILD(builder, TH_HLO_TRANSPOSE, .operands = TH_VALUES(operand),
               .attrs = TH_NAMED_ATTRS(list(builder, "permutation", permutation)));
}

th_value *th_hlo_reverse(th_builder *builder, th_value *operand, th_ints dimensions) {
  return BUILD(builder, TH_HLO_REVERSE, .operands = TH_VALUES(operand),
               .attrs = TH_NAMED_ATTRS(list(builder, "dimensions", dimensions)));
}

th_value *th_hlo_concatenate(th_builder *builder, th_values inputs, int64_t dimension) {
  return BUILD(builder, TH_HLO_CONCATENATE, .operands = inputs,
               .attrs = TH_NAMED_ATTRS(number(builder, "dimension", dimension)));
}

th_value *th_hlo_pad(th_builder *builder, th_value *operand, th_value *padding_value, th_ints low,
                     th_ints high, th_ints interior) {
  if (!operand)
    return th_builder_fail(builder);
  th_named_attr attrs[] = {filled(builder, "edge_padding_low", low, 0, operand),
                           filled(builder, "edge_padding_high", high, 0, operand),
                           filled(builder, "interior_padding", interior, 0, operand)};
  return BUILD(builder, TH_HLO_PAD, .operands = TH_VALUES(operand, padding_value),
               .attrs = {attrs, TH_COUNT(attrs)});
}

th_value *th_hlo_slice(th_builder *builder, th_value *operand, th_ints starts, th_ints limits,
                       th_ints strides) {
  if (!operand)
    return th_builder_fail(builder);
  th_named_attr attrs[] = {list(builder, "start_indices", starts),
                           list(builder, "limit_indices", limits),
                           filled(builder, "strides", strides, 1, operand)};
  return BUILD(builder, TH_HLO_SLICE, .operands = TH_VALUES(operand),
               .attrs = {attrs, TH_COUNT(attrs)});
}

th_value *th_hlo_dynamic_slice(th_builder *builder, th_value *operand, th_values starts,
                               th_ints sizes) {
  return BUILD(builder, TH_HLO_DYNAMIC_SLICE,
               .operands = joined(builder, TH_VALUES(operand), starts),
               .attrs = TH_NAMED_ATTRS(list(builder, "slice_sizes", sizes)));
}

th_value *th_hlo_dynamic_update_slice(th_builder *builder, th_value *operand, th_value *update,
                                      th_values starts) {
  return BUILD(builder, TH_HLO_DYNAMIC_UPDATE_SLICE,
               .operands = joined(builder, TH_VALUES(operand, update), starts));
}

th_value *th_hlo_gather(th_builder *builder, th_value *operand, th_value *start_indices,
                        const th_hlo_gather_dims *dims, th_ints slice_sizes) {
  th_named_attr attrs[] = {th_named("dimension_numbers", th_hlo_gather_dims_attr(builder, dims)),
                           list(builder, "slice_sizes", slice_sizes)};
  return BUILD(builder, TH_HLO_GATHER, .operands = TH_VALUES(operand, start_indices),
               .attrs = {attrs, TH_COUNT(attrs)});
}

// ---- Windows

static int64_t entry_or_one(th_ints values, int index) {
  return index < values.count ? values.at[index] : 1;
}

// The `padding` attribute for a window of `sizes` over dimensions of the lengths `operand`. Lists
// that are otherwise wrong get no padding here, and an error from the op.
static bool window_padding(th_builder *builder, const th_hlo_window *window, th_ints operand,
                           th_ints sizes, th_attr **padding) {
  th_ints low = window->padding_low, high = window->padding_high;
  if (low.count && high.count && low.count != high.count)
    return th_error(th_builder_loc(builder), "a window has %d low paddings but %d high ones",
                    low.count, high.count);
  if (window->same_padding && (low.count || high.count))
    return th_error(th_builder_loc(builder), "a window has both SAME and explicit padding");
  th_dims before = {.count = 0}, after = {.count = 0};
  for (int i = 0; window->same_padding && i < th_min(operand.count, sizes.count); i++) {
    if (operand.at[i] == TH_DYNAMIC || sizes.at[i] == TH_DYNAMIC)
      return th_error(th_builder_loc(builder), "SAME padding needs static sizes");
    int64_t length = th_hlo_dilate(operand.at[i], entry_or_one(window->base_dilations, i));
    int64_t span = th_hlo_dilate(sizes.at[i], entry_or_one(window->window_dilations, i));
    int64_t stride = entry_or_one(window->strides, i), total = 0;
    if (length > 0 && span > 0 && stride > 0) // the last window starts inside the operand
      total = th_max(span - 1 - (length - 1) % stride, 0);
    th_dims_add(&before, total / 2);
    th_dims_add(&after, total - total / 2);
  }
  *padding = window->same_padding
                 ? th_hlo_padding_attr(builder, th_dims_ints(&before), th_dims_ints(&after))
                 : th_hlo_padding_attr(builder, low, high);
  return true;
}

// ---- Products

// A product's shape is inferred first, and then it gets the element type that was asked for.
static th_value *build_product(th_builder *builder, const th_op_spec *spec, th_type *element) {
  th_op *op = th_op_create(builder, spec);
  if (!op)
    return NULL;
  th_value *result = th_op_result(op, 0);
  if (element)
    th_value_set_type(result, th_type_with_element(th_value_type(result), element));
  if (th_op_check_signature(op, true) && op->info->def->verify(op))
    return result;
  th_op_erase(op);
  return th_builder_fail(builder);
}

th_value *th_hlo_dot_general(th_builder *builder, th_value *lhs, th_value *rhs,
                             const th_hlo_dot_dims *dims, th_type *element) {
  th_named_attr attr = th_named("dot_dimension_numbers", th_hlo_dot_dims_attr(builder, dims));
  th_op_spec spec = {TH_HLO_DOT_GENERAL, .operands = TH_VALUES(lhs, rhs), .attrs = {&attr, 1}};
  return build_product(builder, &spec, element);
}

// The sizes of those of `dims` that `value` has.
static th_dims sizes_along(th_value *value, th_ints dims) {
  th_ints shape = th_type_shape(th_value_type(value));
  th_dims sizes = {.count = 0};
  for (int i = 0; i < dims.count && i < shape.count; i++)
    if (dims.at[i] >= 0 && dims.at[i] < shape.count)
      th_dims_add(&sizes, shape.at[dims.at[i]]);
  return sizes;
}

th_value *th_hlo_convolution(th_builder *builder, th_value *input, th_value *kernel,
                             const th_hlo_conv_dims *dims, const th_hlo_window *window,
                             th_type *element) {
  if (!input || !kernel)
    return th_builder_fail(builder);
  th_dims lengths = sizes_along(input, dims->input_spatial);
  th_dims sizes = sizes_along(kernel, dims->kernel_spatial), reversal = sizes;
  th_attr *padding = NULL;
  if (!window_padding(builder, window, th_dims_ints(&lengths), th_dims_ints(&sizes), &padding))
    return th_builder_fail(builder);
  for (int i = 0; i < reversal.count; i++)
    reversal.at[i] = window->reversed >> i & 1;
  th_dialect *dialect = th_builder_dialect_for(builder, TH_KINDS_HLO);
  th_named_attr attrs[] = {
      th_named("dimension_numbers", th_hlo_conv_dims_attr(builder, dims)),
      number(builder, "feature_group_count", dims->feature_groups ? dims->feature_groups : 1),
      number(builder, "batch_group_count", dims->batch_groups ? dims->batch_groups : 1),
      unless_ones(builder, "window_strides", window->strides),
      unless_ones(builder, "lhs_dilation", window->base_dilations),
      unless_ones(builder, "rhs_dilation", window->window_dilations),
      th_named("padding", padding),
      th_named("window_reversal",
               window->reversed ? th_hlo_flags_in(dialect, th_dims_ints(&reversal)) : NULL)};
  th_op_spec spec = {TH_HLO_CONVOLUTION, .operands = TH_VALUES(input, kernel),
                     .attrs = {attrs, TH_COUNT(attrs)}};
  return build_product(builder, &spec, element);
}

// ---- Reductions

th_op *th_hlo_return(th_builder *builder, th_values values) {
  return TH_BUILD_OP(builder, .kind = TH_HLO_RETURN, .operands = values);
}

th_region *th_hlo_binary_region(th_builder *builder, int kind, th_type *element) {
  th_type *scalar = th_hlo_scalar_type(element);
  th_block *block = th_block_create(th_builder_context(builder), (th_types){0});
  th_value *lhs = th_block_add_argument(block, scalar, th_builder_loc(builder));
  th_value *rhs = th_block_add_argument(block, scalar, th_builder_loc(builder));
  th_place place = th_builder_set_place(builder, th_at_end(block));
  th_op *end = th_hlo_return(builder, TH_VALUES(th_hlo_binary(builder, kind, lhs, rhs)));
  th_builder_set_place(builder, place);
  return end ? th_region_create(th_builder_context(builder), block) : NULL;
}

th_op *th_hlo_reduce_with(th_builder *builder, th_region *body, th_values inputs, th_values inits,
                          th_ints dimensions) {
  if (!body)
    return th_builder_fail(builder);
  return BUILD_OP(builder, TH_HLO_REDUCE, .operands = joined(builder, inputs, inits),
                  .attrs = TH_NAMED_ATTRS(list(builder, "dimensions", dimensions)),
                  .regions = TH_REGIONS(body));
}

th_op *th_hlo_reduce_window_with(th_builder *builder, th_region *body, th_values inputs,
                                 th_values inits, const th_hlo_window *window) {
  th_ints shape =
      inputs.count && inputs.at[0] ? th_type_shape(th_value_type(inputs.at[0])) : (th_ints){0};
  th_attr *padding = NULL;
  if (!body || !window_padding(builder, window, shape, window->sizes, &padding))
    return th_builder_fail(builder);
  th_named_attr attrs[] = {list(builder, "window_dimensions", window->sizes),
                           unless_ones(builder, "window_strides", window->strides),
                           unless_ones(builder, "base_dilations", window->base_dilations),
                           unless_ones(builder, "window_dilations", window->window_dilations),
                           th_named("padding", padding)};
  return BUILD_OP(builder, TH_HLO_REDUCE_WINDOW, .operands = joined(builder, inputs, inits),
                  .attrs = {attrs, TH_COUNT(attrs)}, .regions = TH_REGIONS(body));
}

static th_region *body_for(th_builder *builder, int kind, th_value *input, th_value *init) {
  if (!input || !init)
    return th_builder_fail(builder);
  return th_hlo_binary_region(builder, kind, th_type_element(th_value_type(input)));
}

th_value *th_hlo_reduce(th_builder *builder, int kind, th_value *input, th_value *init,
                        th_ints dimensions) {
  return first_result(th_hlo_reduce_with(builder, body_for(builder, kind, input, init),
                                         TH_VALUES(input), TH_VALUES(init), dimensions));
}

th_value *th_hlo_reduce_window(th_builder *builder, int kind, th_value *input, th_value *init,
                               const th_hlo_window *window) {
  return first_result(th_hlo_reduce_window_with(builder, body_for(builder, kind, input, init),
                                                TH_VALUES(input), TH_VALUES(init), window));
}
