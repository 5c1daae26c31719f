// Turns the ops and custom calls that take sizes as operands into their static twins. Inference
// has run before, so a twin can take its shape from the result's type.
#include "legalize/refine/dynamic_ops.h"

#include "ir/context.h"

static th_attr *evaluate(th_builder *builder, th_value *value) {
  return th_evaluation_constant(th_pattern_shared_data(builder), value);
}

// The integers of a constant operand. Empty if it is anything else.
static th_ints operand_ints(th_op *op, int index) {
  th_ints ints = {0};
  return th_hlo_constant_ints(th_op_operand(op, index), &ints) ? ints : (th_ints){0};
}

// Replaces `op` with `twin`, which may be NULL, if their results agree.
static bool replace_with(th_op *op, th_op *twin) {
  if (!twin || !th_op_verify(twin))
    return false;
  th_context *context = th_op_context(op);
  th_types stated = th_values_types(context, th_op_results(op));
  th_types found = th_values_types(context, th_op_results(twin));
  if (!th_types_compatible(th_type_get_tuple(context, stated), th_type_get_tuple(context, found)))
    return th_op_error(op, "yields %s for these shapes, but states %s",
                       th_types_str(context, found), th_types_str(context, stated));
  th_named_attrs attrs = th_op_attrs(op);
  for (int i = 0; i < attrs.count; i++) // those of other dialects, such as a sharding
    if (strchr(th_attr_string(attrs.at[i].name), '.'))
      th_op_set_attr(twin, th_attr_string(attrs.at[i].name), attrs.at[i].value);
  th_op_replace(op, th_op_results(twin));
  return true;
}

static bool replace_with_value(th_op *op, th_value *value) {
  return value && replace_with(op, th_value_op(value));
}

// Splits [[low, high], ...].
static void split_pairs(th_ints pairs, th_dims *low, th_dims *high) {
  for (int i = 0; i < pairs.count; i++)
    th_dims_add(i % 2 ? high : low, pairs.at[i]);
}

// ---- Ops

static bool make_broadcast(th_builder *builder, th_op *op) {
  return replace_with_value(op, th_hlo_broadcast_in_dim(builder, th_op_operand(op, 0),
                                                        th_result_shape(op),
                                                        th_op_ints(op, "broadcast_dimensions")));
}

static bool make_convolution(th_builder *builder, th_op *op) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
  th_hlo_window window = th_hlo_window_of(op);
  return replace_with_value(op, th_hlo_convolution(builder, th_op_operand(op, 0),
                                                   th_op_operand(op, 1), &dims, &window,
                                                   th_value_element(th_op_result(op, 0))));
}

static bool make_gather(th_builder *builder, th_op *op) {
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  return replace_with_value(op, th_hlo_gather(builder, th_op_operand(op, 0), th_op_operand(op, 1),
                                              &dims, operand_ints(op, 2)));
}

static bool make_iota(th_builder *builder, th_op *op) {
  return replace_with_value(
      op, th_hlo_iota(builder, th_op_result_type(op, 0), th_op_int(op, "iota_dimension", 0)));
}

static bool make_pad(th_builder *builder, th_op *op) {
  return replace_with_value(op, th_hlo_pad(builder, th_op_operand(op, 0), th_op_operand(op, 1),
                                           operand_ints(op, 2), operand_ints(op, 3),
                                           operand_ints(op, 4)));
}

static bool make_reshape(th_builder *builder, th_op *op) {
  return replace_with_value(op, th_hlo_reshape(builder, th_op_operand(op, 0), th_result_shape(op)));
}

// A slice of known size at an unknown place is a dynamic_slice, and then a slice for the strides.
static bool make_slice(th_builder *builder, th_op *op) {
  th_value *operand = th_op_operand(op, 0), *start_list = th_op_operand(op, 1);
  th_ints strides = operand_ints(op, 3), shape = th_result_shape(op);
  if (th_value_constant(start_list) && th_value_constant(th_op_operand(op, 2)))
    return replace_with_value(
        op, th_hlo_slice(builder, operand, operand_ints(op, 1), operand_ints(op, 2), strides));

  th_value *starts[TH_MAX_RANK];
  th_dims spans = {0}, zeros = th_dims_filled(shape.count, 0);
  for (int i = 0; i < shape.count; i++) {
    th_value *start = th_hlo_slice(builder, start_list, TH_INTS(i), TH_INTS(i + 1), (th_ints){0});
    if (start && th_type_kind(th_value_element(start)) == TH_TYPE_INDEX)
      return th_decline(op, "its start indices are of type index, and not constant");
    starts[i] = th_hlo_reshape(builder, start, (th_ints){0});
    int64_t span = 0;
    if (shape.at[i] && !th_checked_multiply(shape.at[i] - 1, strides.at[i], &span))
      return th_op_error(op, "has strides %s that leave its operand",
                         th_ints_str(th_op_context(op), strides));
    th_dims_add(&spans, shape.at[i] ? th_min(span, INT64_MAX - 1) + 1 : 0);
  }
  th_value *slice = th_hlo_dynamic_slice(builder, operand, (th_values){starts, shape.count},
                                         th_dims_ints(&spans));
  if (!th_ints_all(strides, 1))
    slice = th_hlo_slice(builder, slice, th_dims_ints(&zeros), th_dims_ints(&spans), strides);
  return replace_with_value(op, slice);
}

// The dimension is cut at its end, or grows by zeros.
static bool make_resized(th_builder *builder, th_op *op) {
  th_value *operand = th_op_operand(op, 0);
  th_ints shape = th_value_shape(operand);
  int64_t dimension = th_op_int(op, "dimension", 0), size = operand_ints(op, 1).at[0];
  th_dims growth = th_dims_filled(shape.count, 0);
  growth.at[dimension] = size - shape.at[dimension];
  th_value *zero = th_expand_scalar(builder, th_value_element(operand), 0);
  return replace_with_value(
      op, th_hlo_pad(builder, operand, zero, (th_ints){0}, th_dims_ints(&growth), (th_ints){0}));
}

static bool make_size(th_builder *builder, th_op *op) {
  th_attr *size = evaluate(builder, th_op_result(op, 0));
  return size && th_replace(op, th_hlo_constant(builder, size));
}

// ---- Custom calls

static bool require_operands(th_op *op, int count) {
  return th_op_operands(op).count == count ||
         th_op_error(op, "to %s needs %d operands, but has %d",
                     th_attr_str(th_op_attr(op, "call_target_name")), count,
                     th_op_operands(op).count);
}

// The type of result `index` in the shape that operand `sizes` holds, or NULL, with an error.
static th_type *sized_result_type(th_op *op, int index, int sizes) {
  th_ints shape = operand_ints(op, sizes);
  th_type *stated = index < th_op_results(op).count ? th_op_result_type(op, index) : NULL;
  if (stated && th_type_kind(stated) == TH_TYPE_TENSOR && shape.count <= TH_MAX_RANK &&
      th_ints_product(shape) >= 0)
    return th_type_with_shape(stated, shape);
  th_op_error(op, "cannot give result %d the shape %s", index,
              th_ints_str(th_op_context(op), shape));
  return NULL;
}

static bool make_top_k(th_builder *builder, th_op *op) {
  if (!require_operands(op, 2))
    return false;
  th_ints k = operand_ints(op, 1);
  if (k.count != 1)
    return th_op_error(op, "needs one integer for k, not %s",
                       th_type_str(th_op_operand_type(op, 1)));
  th_named_attr count = th_named("k", th_attr_get_i64(th_op_context(op), k.at[0]));
  return replace_with(op,
                      TH_BUILD_OP(builder, .kind = TH_CHLO_TOP_K,
                                  .operands = {th_op_operands(op).at, 1}, .attrs = {&count, 1}));
}

static bool make_random_bits(th_builder *builder, th_op *op) {
  th_type *bits = require_operands(op, 2) ? sized_result_type(op, 1, 1) : NULL;
  th_named_attr algorithm = th_named("rng_algorithm", th_op_attr(op, "rng_algorithm"));
  return bits && replace_with(op, TH_BUILD_OP(builder, .kind = TH_HLO_RNG_BIT_GENERATOR,
                                              .operands = {th_op_operands(op).at, 1},
                                              .results = TH_TYPES(th_op_operand_type(op, 0), bits),
                                              .attrs = {&algorithm, 1}));
}

// The operands are the inputs, their initial values, and the window's five lists.
static bool make_reduce_window(th_builder *builder, th_op *op) {
  int count = th_op_results(op).count, first = 2 * count;
  th_region *body = require_operands(op, first + 5) ? th_expand_called_region(builder, op) : NULL;
  if (!body)
    return false;
  th_dims low = {0}, high = {0};
  split_pairs(operand_ints(op, first + 4), &low, &high);
  th_hlo_window window = {.sizes = operand_ints(op, first),
                          .strides = operand_ints(op, first + 1),
                          .base_dilations = operand_ints(op, first + 2),
                          .window_dilations = operand_ints(op, first + 3),
                          .padding_low = th_dims_ints(&low),
                          .padding_high = th_dims_ints(&high)};
  th_value *const *operands = th_op_operands(op).at;
  return replace_with(op, th_hlo_reduce_window_with(builder, body, (th_values){operands, count},
                                                    (th_values){operands + count, count}, &window));
}

// The last operands hold the shapes of the results, and are not passed to the target.
static bool make_sized_call(th_builder *builder, th_op *op) {
  th_ints indices = th_op_ints(op, "indices_of_shape_operands");
  int count = th_op_results(op).count, kept = th_op_operands(op).count - count;
  bool are_last = indices.count == count && kept >= 0;
  for (int i = 0; are_last && i < count; i++)
    are_last = indices.at[i] >= kept && indices.at[i] < kept + count &&
               th_ints_find(indices, indices.at[i]) == i;
  if (!are_last)
    return th_op_error(op, "must end in a shape operand for each result, but names operands %s",
                       th_ints_str(th_op_context(op), indices));

  th_op *twin = TH_BUILD_OP(
      builder, .kind = TH_HLO_CUSTOM_CALL, .operands = {th_op_operands(op).at, kept},
      .results = th_values_types(th_op_context(op), th_op_results(op)), .attrs = th_op_attrs(op));
  th_op_set_attr(twin, "indices_of_shape_operands", NULL);
  th_attr *layouts = th_op_attr(op, "operand_layouts");
  if (layouts)
    th_op_set_attr(
        twin, "operand_layouts",
        th_attr_get_array(th_op_context(op), (th_attrs){th_attr_elements(layouts).at, kept}));
  for (int i = 0; i < count; i++) {
    th_type *type = sized_result_type(op, i, (int)indices.at[i]);
    if (!type)
      return false;
    th_value_set_type(th_op_result(twin, i), type);
  }
  return replace_with(op, twin);
}

// ---- The table

typedef struct {
  int kind;
  const char *target; // of a custom call
  int size_count;     // how many of the last operands are sizes
  bool (*make_static)(th_builder *builder, th_op *op);
  int needed_count; // how many of those must be constants even if the result's shape is known
} dynamic_op;

static const dynamic_op OPS[] = {
    {TH_HLO_DYNAMIC_BROADCAST_IN_DIM, NULL, 1, make_broadcast, 0},
    {TH_HLO_DYNAMIC_CONV, NULL, 1, make_convolution, 1},
    {TH_HLO_DYNAMIC_GATHER, NULL, 1, make_gather, 1},
    {TH_HLO_DYNAMIC_IOTA, NULL, 1, make_iota, 0},
    {TH_HLO_DYNAMIC_PAD, NULL, 3, make_pad, 3},
    {TH_HLO_DYNAMIC_RESHAPE, NULL, 1, make_reshape, 0},
    {TH_HLO_GET_DIMENSION_SIZE, NULL, 0, make_size, 0},
    {TH_HLO_REAL_DYNAMIC_SLICE, NULL, 3, make_slice, 1},
    {TH_HLO_SET_DIMENSION_SIZE, NULL, 1, make_resized, 1},
    {TH_HLO_CUSTOM_CALL, "stablehlo.dynamic_reduce_window", 5, make_reduce_window, 5},
    {TH_HLO_CUSTOM_CALL, "stablehlo.dynamic_rng_bit_generator", 1, make_random_bits, 1},
    {TH_HLO_CUSTOM_CALL, "stablehlo.dynamic_top_k", 1, make_top_k, 1},
};

// The op's entry, or a zeroed one.
static dynamic_op describe(th_op *op) {
  int kind = th_op_kind(op), result_count = th_op_results(op).count;
  if (kind == TH_HLO_CUSTOM_CALL && th_op_attr(op, "indices_of_shape_operands"))
    return (dynamic_op){kind, NULL, result_count, make_sized_call, result_count};
  if (kind == TH_HLO_RNG || kind == TH_HLO_RNG_NORMAL || kind == TH_HLO_RNG_UNIFORM)
    return (dynamic_op){kind, .size_count = !th_type_is_static(th_op_result_type(op, 0))};
  if (kind == TH_HLO_CUSTOM_CALL ||
      (kind >= TH_HLO_DYNAMIC_BROADCAST_IN_DIM && kind <= TH_HLO_SET_DIMENSION_SIZE))
    for (int i = 0; i < TH_COUNT(OPS); i++)
      if (OPS[i].kind == kind && (!OPS[i].target || th_hlo_calls(op, OPS[i].target)))
        return OPS[i];
  return (dynamic_op){0};
}

static th_values last_operands(th_op *op, int count) {
  th_values all = th_op_operands(op);
  return count && count <= all.count ? (th_values){all.at + all.count - count, count}
                                     : (th_values){0};
}

th_values th_refine_size_operands(th_op *op) { return last_operands(op, describe(op).size_count); }
bool th_refine_is_dynamic_op(th_op *op) { return describe(op).make_static; }

// Has the users of `value` use a constant, if it can be evaluated. Returns whether they now do.
static bool fold(th_builder *builder, th_value *value) {
  th_attr *dense = th_value_constant(value) ? NULL : evaluate(builder, value);
  if (!dense)
    return false;
  th_op *op = th_value_op(value);
  th_block *block = th_value_block(value);
  th_place place = th_builder_set_place(builder, op ? th_before(op) : th_at_start(block));
  th_value *constant = th_hlo_constant(builder, dense);
  th_builder_set_place(builder, place);
  // A loop still hands its state on, so that its other views of that stay known.
  th_op *end = op ? NULL : th_block_last(block);
  TH_EACH_USE (use, value)
    if (th_use_op(use) != end || th_use_index(use) != th_value_index(value))
      th_op_set_operand(th_use_op(use), th_use_index(use), constant);
  return true;
}

bool th_refine_fold_sizes(th_builder *builder, th_op *op) {
  bool changed = false;
  th_values sizes = th_refine_size_operands(op);
  for (int i = 0; i < sizes.count; i++)
    changed |= fold(builder, sizes.at[i]);
  // A slice's limits may be its unknown starts plus a known size.
  th_op *sum = th_op_kind(op) == TH_HLO_REAL_DYNAMIC_SLICE ? th_value_op(sizes.at[1]) : NULL;
  for (int i = 0; th_op_kind(sum) == TH_HLO_ADD && i < 2; i++)
    changed |= fold(builder, th_op_operand(sum, i));
  return changed;
}

bool th_refine_make_static(th_builder *builder, th_op *op) {
  dynamic_op entry = describe(op);
  if (!entry.make_static)
    return false;
  th_values needed = last_operands(op, entry.needed_count);
  for (int i = 0; i < needed.count; i++)
    if (!th_hlo_constant_ints(needed.at[i], &(th_ints){0}))
      return th_decline(op, "its sizes are not constant");
  // A slice is the same whatever lies beyond it.
  for (int i = entry.kind == TH_HLO_REAL_DYNAMIC_SLICE;
       entry.size_count && i < th_op_operands(op).count; i++)
    if (th_type_is_shaped(th_op_operand_type(op, i)) &&
        !th_type_is_static(th_op_operand_type(op, i)))
      return th_decline(op, "operand %d is not static", i);
  if (entry.needed_count < entry.size_count && !th_type_is_static(th_op_result_type(op, 0)))
    return th_decline(op, "its sizes are not constant");
  return entry.make_static(builder, op);
}
