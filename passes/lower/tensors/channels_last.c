// --hlo-channels-last: gives convolutions results whose features are their last dimension, which
// their kernels are fastest at, and keeps that order through the ops that follow.
//
//   y = relu(convolution(x, w)) : NCHW   =>   y = transpose(relu(convolution(x, w)) : NHWC)
//
// One walk pushes each new transpose past its users, until the next convolution takes it into its
// dimension numbers. A transpose that stays is a view, through which its users read.
#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/context.h"
#include "legalize/expand/expand.h"
#include "lower/tensors/parts.h"
#include "lower/tensors/passes.h"

enum { FEWEST_FEATURES = 8 };

typedef struct {
  th_builder *builder;
  th_arena arena;
  th_map pending; // the results of the new transposes
} mover;

// The permutation that makes the value from one that has its features last; or an empty one.
static th_ints pending_order(const mover *move, th_value *value) {
  return th_map_get_number(&move->pending, value) ? th_op_ints(th_value_op(value), "permutation")
                                                  : (th_ints){0};
}

// `moved` has the op's dimension i as its dimension `places[i]`.
static void replace(mover *move, th_op *op, th_value *moved, th_ints places) {
  if (!th_ints_is_iota(places)) {
    moved = th_hlo_transpose(move->builder, moved, places);
    th_map_put_number(&move->arena, &move->pending, moved, true);
  }
  th_value_replace_uses(op->results[0], moved);
}

static th_value *move_operand(mover *move, th_value *value, th_ints places) {
  th_op *op = th_value_op(value);
  if (!th_value_shape(value).count)
    return value;
  if (th_ints_equal(pending_order(move, value), places))
    return op->operands[0];
  th_dims order = th_dims_invert(places),
          shape = th_dims_pick(th_value_shape(value), th_dims_ints(&order));
  th_attr *splat = th_hlo_splat_of(value);
  if (splat)
    return th_hlo_constant(
        move->builder,
        th_attr_with_type(splat, th_type_with_shape(value->type, th_dims_ints(&shape))));
  if (th_op_kind(op) != TH_HLO_BROADCAST_IN_DIM)
    return th_hlo_transpose(move->builder, value, th_dims_ints(&order));
  th_dims dimensions = th_dims_pick(places, th_op_ints(op, "broadcast_dimensions"));
  return th_hlo_broadcast_in_dim(move->builder, op->operands[0], th_dims_ints(&shape),
                                 th_dims_ints(&dimensions));
}

// ---- Convolutions

// Where each dimension goes for the order batch, spatial, feature.
static th_dims places_for(int64_t batch, th_ints spatial, int64_t feature) {
  th_dims order = th_dims_join(TH_INTS(batch), spatial, TH_INTS(feature));
  return th_dims_invert(th_dims_ints(&order));
}

static void renumber(th_ints places, int64_t *batch, th_ints *spatial, int64_t *feature,
                     th_dims *storage) {
  *storage = th_dims_pick(places, *spatial);
  *batch = places.at[*batch];
  *spatial = th_dims_ints(storage);
  *feature = places.at[*feature];
}

// A depthwise convolution does too little work to repay a copy of its input.
static void move_convolution(mover *move, th_op *op) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
  th_value *input = op->operands[0];
  th_ints shape = th_result_shape(op), pending = pending_order(move, input);
  int64_t features = shape.at[dims.output_feature];
  bool moves =
      dims.output_feature != shape.count - 1 && features >= FEWEST_FEATURES &&
      (pending.count || features >= FEWEST_FEATURES * dims.feature_groups * dims.batch_groups);
  if (!moves && !pending.count)
    return;
  th_dims input_places = pending.count
                             ? th_dims_from(pending)
                             : places_for(dims.input_batch, dims.input_spatial, dims.input_feature);
  th_dims places = moves ? places_for(dims.output_batch, dims.output_spatial, dims.output_feature)
                         : th_dims_iota(shape.count);
  if (pending.count)
    input = th_value_op(input)->operands[0];
  else if (!th_ints_is_iota(th_dims_ints(&input_places)))
    input = TH_BUILD(move->builder, .kind = TH_TINYHLO_CLONE,
                     .operands = TH_VALUES(move_operand(move, input, th_dims_ints(&input_places))));
  th_dims spatial[2];
  renumber(th_dims_ints(&input_places), &dims.input_batch, &dims.input_spatial, &dims.input_feature,
           &spatial[0]);
  renumber(th_dims_ints(&places), &dims.output_batch, &dims.output_spatial, &dims.output_feature,
           &spatial[1]);
  th_hlo_window window = th_hlo_window_of(op);
  replace(move, op,
          th_hlo_convolution(move->builder, input, op->operands[1], &dims, &window,
                             th_value_element(op->results[0])),
          th_dims_ints(&places));
}

// ---- The ops in between

// Puts a list that has an entry for each dimension into the new order.
static th_ints reorder(mover *move, th_ints list, th_ints places) {
  int64_t *moved = TH_NEW_ARRAY(&move->arena, int64_t, list.count);
  for (int i = 0; i < list.count; i++)
    moved[places.at[i]] = list.at[i];
  return (th_ints){moved, list.count};
}

static th_region *body_of(th_op *op) { return th_region_clone(th_op_regions(op).at[0], NULL); }

static th_value *move_window(mover *move, th_op *op, th_value **operands, th_ints places) {
  th_hlo_window window = th_hlo_window_of(op);
  th_ints *lists[] = {&window.sizes,        &window.strides,        &window.padding_low,
                      &window.padding_high, &window.base_dilations, &window.window_dilations};
  for (int i = 0; i < TH_COUNT(lists); i++)
    *lists[i] = reorder(move, *lists[i], places);
  return th_hlo_reduce_window_with(move->builder, body_of(op), (th_values){operands, 1},
                                   (th_values){operands + 1, 1}, &window)
      ->results[0];
}

static void move_reduction(mover *move, th_op *op, th_value **operands, th_ints places) {
  th_ints reduced = th_op_ints(op, "dimensions");
  th_dims moved = th_dims_pick(places, reduced), kept = th_dims_others(places.count, reduced);
  th_dims left = th_dims_others(places.count, th_dims_ints(&moved));
  for (int i = 0; i < kept.count; i++)
    kept.at[i] = th_ints_find(th_dims_ints(&left), places.at[kept.at[i]]);
  th_ints_sort(moved.at, (size_t)moved.count);
  th_op *built = th_hlo_reduce_with(move->builder, body_of(op), (th_values){operands, 1},
                                    (th_values){operands + 1, 1}, th_dims_ints(&moved));
  replace(move, op, built->results[0], th_dims_ints(&kept));
}

static void move_op(mover *move, th_op *op, th_ints places) {
  th_builder *builder = move->builder;
  th_value **operands = TH_NEW_ARRAY(&move->arena, th_value *, op->operand_count), *moved;
  for (int i = 0; i < op->operand_count; i++)
    operands[i] = move_operand(move, op->operands[i], places);
#define LIST(name) reorder(move, th_op_ints(op, name), places)
  switch (th_op_kind(op)) {
  case TH_HLO_CONCATENATE:
    moved = th_hlo_concatenate(builder, (th_values){operands, op->operand_count},
                               places.at[th_op_int(op, "dimension", 0)]);
    break;
  case TH_HLO_PAD:
    moved = th_hlo_pad(builder, operands[0], operands[1], LIST("edge_padding_low"),
                       LIST("edge_padding_high"), LIST("interior_padding"));
    break;
  case TH_HLO_REDUCE: move_reduction(move, op, operands, places); return;
  case TH_HLO_REDUCE_WINDOW: moved = move_window(move, op, operands, places); break;
  case TH_HLO_SLICE:
    moved = th_hlo_slice(builder, operands[0], LIST("start_indices"), LIST("limit_indices"),
                         LIST("strides"));
    break;
  default:
    moved = th_op_clone(builder, op, NULL)->results[0];
    th_op_set_operands(th_value_op(moved), (th_values){operands, op->operand_count});
    th_value_set_type(moved,
                      th_type_with_shape(moved->type, reorder(move, th_result_shape(op), places)));
  }
#undef LIST
  replace(move, op, moved, places);
}

static bool has_any_order(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_CONCATENATE:
  case TH_HLO_PAD:
  case TH_HLO_SLICE: return true;
  case TH_HLO_REDUCE:
  case TH_HLO_REDUCE_WINDOW:
    return op->result_count == 1 && th_hlo_region_kind(th_op_regions(op).at[0]);
  case TH_HLO_BITCAST_CONVERT:
    return th_result_shape(op).count == th_value_shape(op->operands[0]).count;
  default: return th_hlo_is_elementwise(op);
  }
}

static bool run(th_pass *pass, th_op *function) {
  int convolutions = 0;
  TH_EACH_NESTED_OP (op, function)
    convolutions += th_op_kind(op) == TH_HLO_CONVOLUTION;
  if (convolutions < 2) // one alone would pay for two transposes
    return true;
  th_context *context = th_pass_context(pass);
  mover move = {th_builder_create(context), .arena = th_context_scratch(context)};
  TH_EACH_NESTED_OP (op, function) {
    th_builder_stand_in(move.builder, op);
    th_ints places = {0};
    for (int i = 0; i < op->operand_count && !places.count; i++)
      places = pending_order(&move, op->operands[i]);
    if (th_op_kind(op) == TH_HLO_CONVOLUTION && th_type_count(op->results[0]->type) > 0)
      move_convolution(&move, op);
    else if (places.count && has_any_order(op))
      move_op(&move, op, places);
  }
  th_erase_dead_ops(function);
  th_builder_destroy(move.builder);
  th_arena_free(&move.arena);
  return true;
}

const th_pass_def th_hlo_channels_last_pass = {
    "hlo-channels-last", "Keep the features last from one convolution to the next", .run = run,
    .anchor = "func.func"};
