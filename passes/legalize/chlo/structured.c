// scan becomes a loop, and ragged_dot a product with each group masked in turn.
#include "dialects/hlo/attributes.h"
#include "legalize/chlo/chlo.h"
#include "legalize/expand/expand.h"

// ---- scan. The loop's state is a counter, the outputs so far, and the carries.

// The start indices of the slice at `position` of `dimension`.
static th_values slice_starts(th_builder *builder, th_value *whole, int64_t dimension,
                              th_value *position, th_value **starts) {
  th_value *zero = th_expand_scalar(builder, th_value_element(position), 0);
  int rank = th_value_shape(whole).count;
  for (int i = 0; i < rank; i++)
    starts[i] = i == dimension ? position : zero;
  return (th_values){starts, rank};
}

static th_value *read_slice(th_builder *builder, th_value *whole, int64_t dimension,
                            th_value *position) {
  th_ints shape = th_value_shape(whole);
  th_dims sizes = th_dims_from(shape), others = th_dims_others(shape.count, TH_INTS(dimension));
  th_dims kept = th_dims_pick(shape, th_dims_ints(&others));
  sizes.at[dimension] = 1;
  th_value *starts[TH_MAX_RANK];
  th_value *slice = th_hlo_dynamic_slice(builder, whole,
                                         slice_starts(builder, whole, dimension, position, starts),
                                         th_dims_ints(&sizes));
  return th_hlo_reshape(builder, slice, th_dims_ints(&kept));
}

static th_value *write_slice(th_builder *builder, th_value *whole, int64_t dimension,
                             th_value *position, th_value *slice) {
  th_dims sizes = th_dims_from(th_value_shape(whole));
  sizes.at[dimension] = 1;
  th_value *starts[TH_MAX_RANK], *update = th_hlo_reshape(builder, slice, th_dims_ints(&sizes));
  return th_hlo_dynamic_update_slice(builder, whole, update,
                                     slice_starts(builder, whole, dimension, position, starts));
}

static th_value **new_values(th_op *op, int count) {
  return th_context_allocate(th_op_context(op), (size_t)count, sizeof(th_value *));
}

static bool build_scan_step(th_builder *builder, th_op *op, th_values state, int64_t length) {
  th_values inputs = th_op_operand_group(op, 0), inits = th_op_operand_group(op, 1);
  int64_t dimension = th_op_int(op, "dimension", 0);
  int first_carry = state.count - inits.count;
  th_value *position = state.at[0];
  th_type *index = th_value_element(position);
  if (th_op_int(op, "is_reverse", false))
    position = th_hlo_binary(builder, TH_HLO_SUBTRACT,
                             th_expand_scalar(builder, index, (double)(length - 1)), position);

  th_value **arguments = new_values(op, inputs.count + inits.count);
  for (int i = 0; i < inputs.count; i++)
    if (!(arguments[i] = read_slice(builder, inputs.at[i], dimension, position)))
      return false;
  for (int i = 0; i < inits.count; i++)
    arguments[inputs.count + i] = state.at[first_carry + i];
  th_values yielded = th_block_inline_copy(builder, th_op_body(op, 0),
                                           (th_values){arguments, inputs.count + inits.count});

  th_value **next = new_values(op, state.count);
  next[0] = th_hlo_binary(builder, TH_HLO_ADD, state.at[0], th_expand_scalar(builder, index, 1));
  for (int i = 1; i < state.count; i++)
    next[i] = i < first_carry
                  ? write_slice(builder, state.at[i], dimension, position, yielded.at[i - 1])
                  : yielded.at[i - 1];
  return th_hlo_return(builder, (th_values){next, state.count});
}

bool th_expand_scan(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  th_context *context = th_op_context(op);
  th_values inputs = th_op_operand_group(op, 0), inits = th_op_operand_group(op, 1);
  int count = 1 + th_op_results(op).count, first_carry = count - inits.count;
  int64_t length = inputs.count ? th_value_shape(inputs.at[0]).at[th_op_int(op, "dimension", 0)]
                                : th_op_int(op, "scan_dim_size", 0);
  th_type *index = th_type_get_int(context, 64);
  th_value **state = new_values(op, count);
  state[0] = th_expand_scalar(builder, index, 0);
  for (int i = 1; i < count; i++)
    state[i] = i < first_carry ? th_hlo_splat(builder, th_op_result_type(op, i - 1), 0)
                               : inits.at[i - first_carry];

  if (length) {
    th_types types = th_values_types(context, (th_values){state, count});
    th_block *test = th_block_create(context, types), *step = th_block_create(context, types);
    th_place place = th_builder_set_place(builder, th_at_end(test));
    th_value *limit = th_expand_scalar(builder, index, (double)length);
    th_hlo_return(builder,
                  TH_VALUES(th_hlo_compare(builder, TH_HLO_LT, th_block_argument(test, 0), limit)));
    th_builder_set_place(builder, th_at_end(step));
    if (!build_scan_step(builder, op, th_block_arguments(step), length))
      return false;
    th_builder_set_place(builder, place);
    th_op *loop = TH_BUILD_OP(
        builder, .kind = TH_HLO_WHILE, .operands = {state, count}, .results = types,
        .regions = TH_REGIONS(th_region_create(context, test), th_region_create(context, step)));
    for (int i = 1; i < count; i++)
      state[i] = th_op_result(loop, i);
  }
  th_op_replace(op, (th_values){state + 1, count - 1});
  return true;
}

// ---- ragged_dot

static th_dims shifted_by_one(th_ints dimensions) {
  th_dims shifted = {0};
  for (int i = 0; i < dimensions.count; i++)
    th_dims_add(&shifted, dimensions.at[i] + 1);
  return shifted;
}

// Where each group ends: the running sums of the sizes.
static th_value *group_ends(th_builder *builder, th_value *sizes) {
  th_ints shape = th_value_shape(sizes);
  int last = shape.count - 1;
  th_dims window = th_dims_filled(shape.count, 1), low = th_dims_filled(shape.count, 0), high = low;
  window.at[last] = th_max(shape.at[last], 1);
  low.at[last] = window.at[last] - 1;
  th_value *zero = th_expand_scalar(builder, th_value_element(sizes), 0);
  return th_hlo_reduce_window(builder, TH_HLO_ADD, sizes, zero,
                              &(th_hlo_window){.sizes = th_dims_ints(&window),
                                               .padding_low = th_dims_ints(&low),
                                               .padding_high = th_dims_ints(&high)});
}

// A copy of lhs for each group, in a new first dimension, that is zero outside the group.
static th_value *mask_groups(th_builder *builder, th_op *op, const th_hlo_dot_dims *dims,
                             int64_t ragged) {
  th_value *lhs = th_op_operand(op, 0);
  th_type *index = th_type_get_int(th_op_context(op), 64);
  th_value *sizes = th_expand_convert(builder, th_op_operand(op, 2), index);
  th_ints lhs_shape = th_value_shape(lhs);
  int leading = th_value_shape(sizes).count - 1;
  th_dims shape = th_dims_filled(1, th_value_shape(sizes).at[leading]), all = {0};
  for (int i = 0; i < lhs_shape.count; i++) {
    th_dims_add(&shape, lhs_shape.at[i]);
    th_dims_add(&all, i + 1);
  }

  // The sizes may differ along the batch dimensions, and along earlier ones of the ragged one's
  // kind.
  th_dims places = shifted_by_one(dims->lhs_batching);
  bool is_contracted = th_ints_find(dims->lhs_contracting, ragged) >= 0;
  for (int i = 0; is_contracted && i < dims->lhs_contracting.count; i++)
    th_dims_add(&places, dims->lhs_contracting.at[i] + 1);
  for (int i = 0; i < lhs_shape.count; i++)
    if (th_ints_find(dims->lhs_batching, i) < 0 && th_ints_find(dims->lhs_contracting, i) < 0)
      th_dims_add(&places, i + 1);
  places.count = leading;
  th_dims_add(&places, 0);

  th_ints full = th_dims_ints(&shape);
  th_value *ends = group_ends(builder, sizes);
  th_value *starts = th_hlo_binary(builder, TH_HLO_SUBTRACT, ends, sizes);
  th_value *position = th_hlo_iota(builder, th_type_get_tensor(full, index), ragged + 1);
  starts = th_hlo_broadcast_in_dim(builder, starts, full, th_dims_ints(&places));
  ends = th_hlo_broadcast_in_dim(builder, ends, full, th_dims_ints(&places));
  th_value *has_started = th_hlo_compare(builder, TH_HLO_GE, position, starts);
  th_value *is_inside = th_hlo_binary(builder, TH_HLO_AND, has_started,
                                      th_hlo_compare(builder, TH_HLO_LT, position, ends));
  th_value *copies = th_hlo_broadcast_in_dim(builder, lhs, full, th_dims_ints(&all));
  return th_hlo_select(builder, is_inside, copies,
                       th_hlo_splat(builder, th_type_with_shape(th_value_type(lhs), full), 0));
}

bool th_expand_ragged_dot(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  th_attr *numbers = th_op_attr(op, "ragged_dot_dimension_numbers");
  int64_t ragged = th_attr_ints(th_hlo_field(numbers, "lhs_ragged_dimensions")).at[0];
  th_ints group = th_attr_ints(th_hlo_field(numbers, "rhs_group_dimensions"));
  th_hlo_dot_dims dims;
  th_hlo_read_struct(numbers, TH_STRUCT_DOT, &dims);
  th_value *lhs = th_op_operand(op, 0), *rhs = th_op_operand(op, 1);
  th_type *type = th_op_result_type(op, 0), *element = th_type_element(type);
  if (th_ints_find(dims.lhs_batching, ragged) >= 0)
    return th_expand_replace(builder, op, th_hlo_dot_general(builder, lhs, rhs, &dims, element));
  if (th_value_shape(lhs).count == TH_MAX_RANK)
    return th_decline(op, "its lhs has the largest rank, which leaves none for the groups");

  // The groups are contracted with those of rhs if it has any, and else come first in the result.
  th_dims batching = shifted_by_one(dims.lhs_batching);
  th_dims lhs_contracting = shifted_by_one(dims.lhs_contracting);
  th_dims rhs_contracting = th_dims_from(dims.rhs_contracting);
  if (group.count) {
    th_dims_add(&lhs_contracting, 0);
    th_dims_add(&rhs_contracting, group.at[0]);
  }
  th_hlo_dot_dims grouped = {th_dims_ints(&batching), dims.rhs_batching,
                             th_dims_ints(&lhs_contracting), th_dims_ints(&rhs_contracting)};
  th_value *product =
      th_hlo_dot_general(builder, mask_groups(builder, op, &dims, ragged), rhs, &grouped, element);
  if (!group.count && batching.count) {
    th_dims order = th_dims_iota(th_type_rank(type));
    for (int i = 0; i <= batching.count; i++)
      order.at[i] = i ? i - 1 : batching.count;
    product = th_hlo_transpose(builder, product, th_dims_ints(&order));
  }
  return th_expand_replace(builder, op, product);
}
