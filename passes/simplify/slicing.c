// Chains of slice, pad and concatenate. A slice is taken as near to its data as it can be.
#include "simplify/rules.h"

enum { FEW_OPERANDS = 64 };

// The elements that a slice takes: in each dimension, `size` of them from `start` on.
typedef struct {
  th_dims starts, sizes, strides;
} box;

static box box_of(th_op *slice) {
  box taken = {th_dims_from(th_op_ints(slice, "start_indices")),
               th_dims_from(th_result_shape(slice)), th_dims_from(th_op_ints(slice, "strides"))};
  // A stride that is never taken may be of any size, and could overflow.
  for (int i = 0; i < taken.sizes.count; i++)
    if (taken.sizes.at[i] <= 1)
      taken.strides.at[i] = 1;
  return taken;
}

static int64_t last_index(const box *taken, int64_t dimension) {
  return taken->starts.at[dimension] +
         (taken->sizes.at[dimension] - 1) * taken->strides.at[dimension];
}

static th_value *build_slice(th_builder *builder, th_value *source, const box *taken) {
  th_dims limits = {.count = taken->sizes.count};
  for (int i = 0; i < limits.count; i++)
    limits.at[i] = last_index(taken, i) + 1;
  return th_hlo_slice(builder, source, th_dims_ints(&taken->starts), th_dims_ints(&limits),
                      th_dims_ints(&taken->strides));
}

// ---- Slice

static bool drop_whole_slice(th_builder *builder, th_op *op) {
  (void)builder;
  return th_forward(op, op->operands[0]);
}

static bool merge_slices(th_builder *builder, th_op *op) {
  th_op *inner = th_defined_by(op->operands[0], TH_HLO_SLICE);
  if (!inner)
    return false;
  box taken = box_of(op), first = box_of(inner);
  for (int i = 0; i < taken.sizes.count; i++) {
    taken.starts.at[i] = first.starts.at[i] + taken.starts.at[i] * first.strides.at[i];
    taken.strides.at[i] *= first.strides.at[i];
  }
  return th_forward(op, build_slice(builder, inner->operands[0], &taken));
}

// slice(broadcast(x))  =>  broadcast(slice(x))
static bool slice_of_broadcast(th_builder *builder, th_op *op) {
  th_op *broadcast = th_defined_by(op->operands[0], TH_HLO_BROADCAST_IN_DIM);
  if (!broadcast)
    return false;
  th_value *source = broadcast->operands[0];
  th_ints places = th_op_ints(broadcast, "broadcast_dimensions");
  box outer = box_of(op), taken = {.sizes.count = 0};
  for (int i = 0; i < places.count; i++) {
    bool is_repeated = th_value_shape(source).at[i] == 1;
    th_dims_add(&taken.starts, is_repeated ? 0 : outer.starts.at[places.at[i]]);
    th_dims_add(&taken.sizes, is_repeated ? 1 : outer.sizes.at[places.at[i]]);
    th_dims_add(&taken.strides, is_repeated ? 1 : outer.strides.at[places.at[i]]);
  }
  return th_forward(op, th_hlo_broadcast_in_dim(builder, build_slice(builder, source, &taken),
                                                th_result_shape(op), places));
}

// Stores where each operand of a concatenate starts, and then where the last one ends.
static bool find_offsets(th_op *joined, int64_t *offsets) {
  int64_t dimension = th_op_int(joined, "dimension", 0);
  offsets[0] = 0;
  for (int i = 0; i < joined->operand_count; i++) {
    th_type *type = joined->operands[i]->type;
    if (!th_type_is_static(type) ||
        !th_checked_add(offsets[i], th_type_dim(type, (int)dimension), &offsets[i + 1]))
      return false;
  }
  return true;
}

// A slice that lies within one operand of a concatenate is a slice of that operand.
static bool slice_one_operand(th_builder *builder, th_op *slice, th_op *joined,
                              const int64_t *offsets) {
  int64_t dimension = th_op_int(joined, "dimension", 0);
  box taken = box_of(slice);
  int first = 0;
  for (int end = joined->operand_count; end - first > 1;) {
    int middle = first + (end - first) / 2;
    *(offsets[middle] <= taken.starts.at[dimension] ? &first : &end) = middle;
  }
  if (last_index(&taken, dimension) >= offsets[first + 1])
    return false;
  taken.starts.at[dimension] -= offsets[first];
  th_builder_stand_in(builder, slice);
  return th_forward(slice, build_slice(builder, joined->operands[first], &taken));
}

static bool slice_of_concatenate(th_builder *builder, th_op *op) {
  th_op *joined = th_value_op(op->operands[0]);
  int64_t offsets[FEW_OPERANDS + 1];
  return th_op_kind(joined) == TH_HLO_CONCATENATE && joined->operand_count <= FEW_OPERANDS &&
         find_offsets(joined, offsets) && slice_one_operand(builder, op, joined, offsets);
}

// A wide concatenate serves all of its slices at once, so that its offsets are summed only once.
static bool slices_of_wide_concatenate(th_builder *builder, th_op *op) {
  if (op->operand_count <= FEW_OPERANDS)
    return false;
  th_arena arena = th_context_scratch(th_op_context(op));
  int64_t *offsets = TH_NEW_ARRAY(&arena, int64_t, op->operand_count + 1);
  bool has_changed = false;
  if (find_offsets(op, offsets))
    TH_EACH_USE (use, op->results[0])
      if (th_op_kind(use->op) == TH_HLO_SLICE && th_type_count(use->op->results[0]->type) > 0)
        has_changed |= slice_one_operand(builder, use->op, op, offsets);
  th_arena_free(&arena);
  return has_changed;
}

// A slice of a pad may hold only the operand, or only padding.
static bool slice_of_pad(th_builder *builder, th_op *op) {
  th_op *pad = th_defined_by(op->operands[0], TH_HLO_PAD);
  if (!pad || !th_ints_all(th_op_ints(pad, "interior_padding"), 0))
    return false;
  th_ints low = th_op_ints(pad, "edge_padding_low"), shape = th_value_shape(pad->operands[0]);
  box taken = box_of(op);
  bool is_inside = true;
  for (int i = 0; i < shape.count; i++) {
    int64_t last;
    if (__builtin_sub_overflow(last_index(&taken, i), low.at[i], &last))
      return false;
    taken.starts.at[i] -= low.at[i];
    if (last < 0 || taken.starts.at[i] >= shape.at[i])
      return th_replace_with_fill(builder, op, pad->operands[1]);
    is_inside &= taken.starts.at[i] >= 0 && last < shape.at[i];
  }
  return is_inside && th_forward(op, build_slice(builder, pad->operands[0], &taken));
}

// ---- Pad

// A pad that adds nothing is a slice.
static bool pad_as_slice(th_builder *builder, th_op *op) {
  th_ints low = th_op_ints(op, "edge_padding_low"), high = th_op_ints(op, "edge_padding_high");
  th_ints interior = th_op_ints(op, "interior_padding"), shape = th_value_shape(op->operands[0]);
  box taken = {th_dims_filled(low.count, 0), th_dims_from(th_result_shape(op)),
               th_dims_filled(low.count, 1)};
  for (int i = 0; i < low.count; i++) {
    if (low.at[i] > 0 || high.at[i] > 0 || (interior.at[i] && shape.at[i] > 1))
      return false;
    taken.starts.at[i] = -low.at[i];
  }
  return th_forward(op, build_slice(builder, op->operands[0], &taken));
}

// Padding nothing, or a splat with its own value, gives only padding.
static bool pad_as_fill(th_builder *builder, th_op *op) {
  th_value *source = op->operands[0], *fill = op->operands[1];
  th_attr *splat = th_splat_constant(source);
  bool is_same = splat && th_value_element(source) == th_value_element(fill) &&
                 th_attr_with_type(splat, fill->type) == th_value_constant(fill);
  return (is_same || th_type_count(source->type) == 0) && th_replace_with_fill(builder, op, fill);
}

// Adds the second pad's amounts on one side to the first's. Fails if either crops: to crop and then
// pad is not to pad by the difference.
static bool add_padding(th_op *first, th_op *second, const char *side, th_dims *sum) {
  *sum = th_dims_from(th_op_ints(first, side));
  th_ints more = th_op_ints(second, side);
  for (int i = 0; i < more.count; i++)
    if (sum->at[i] < 0 || more.at[i] < 0 || !th_checked_add(sum->at[i], more.at[i], &sum->at[i]))
      return false;
  return true;
}

static bool merge_pads(th_builder *builder, th_op *op) {
  th_op *inner = th_defined_by(op->operands[0], TH_HLO_PAD);
  th_dims low, high;
  return inner && th_same_value(inner->operands[1], op->operands[1]) &&
         th_ints_all(th_op_ints(op, "interior_padding"), 0) &&
         add_padding(inner, op, "edge_padding_low", &low) &&
         add_padding(inner, op, "edge_padding_high", &high) &&
         th_forward(op, th_hlo_pad(builder, inner->operands[0], op->operands[1], th_dims_ints(&low),
                                   th_dims_ints(&high), th_op_ints(inner, "interior_padding")));
}

// ---- Concatenate

// Whether `value` is a concatenate that serves only another one, along the same dimension.
static bool is_inner_concatenate(th_value *value) {
  th_op *user = th_value_only_user(value), *inner = th_value_op(value);
  return th_op_kind(inner) == TH_HLO_CONCATENATE && th_op_kind(user) == TH_HLO_CONCATENATE &&
         th_op_int(inner, "dimension", 0) == th_op_int(user, "dimension", 0) &&
         user->block == inner->block;
}

static void push_operands_backwards(th_arena *arena, th_value_list *stack, th_op *op) {
  for (int i = op->operand_count - 1; i >= 0; i--)
    TH_PUSH(arena, stack, op->operands[i]);
}

// concatenate(concatenate(a, b), empty, c)  =>  concatenate(a, b, c)
// Only the outermost of a chain does this, so that each operand is copied once.
static bool flatten_concatenate(th_builder *builder, th_op *op) {
  (void)builder;
  if (op->operand_count == 1)
    return th_forward(op, op->operands[0]);
  if (is_inner_concatenate(op->results[0]))
    return false;
  th_arena arena = th_context_scratch(th_op_context(op));
  th_value_list stack = {0}, pieces = {0};
  bool has_changed = false;
  push_operands_backwards(&arena, &stack, op);
  while (stack.count) {
    th_value *piece = TH_POP(&stack);
    bool is_inner = is_inner_concatenate(piece), is_empty = th_type_count(piece->type) == 0;
    if (is_inner)
      push_operands_backwards(&arena, &stack, th_value_op(piece));
    else if (!is_empty)
      TH_PUSH(&arena, &pieces, piece);
    has_changed |= is_inner || is_empty;
  }
  if (has_changed)
    th_op_set_operands(op, (th_values){pieces.at, pieces.count});
  th_arena_free(&arena);
  return has_changed;
}

const th_rule th_slicing_rules[] = {
    {TH_HLO_SLICE, TH_REWRITE(drop_whole_slice)},
    {TH_HLO_SLICE, TH_REWRITE(merge_slices)},
    {TH_HLO_SLICE, TH_REWRITE(slice_of_broadcast)},
    {TH_HLO_SLICE, TH_REWRITE(slice_of_concatenate)},
    {TH_HLO_SLICE, TH_REWRITE(slice_of_pad)},
    {TH_HLO_DYNAMIC_SLICE, TH_REWRITE(drop_whole_slice)},
    {TH_HLO_PAD, TH_REWRITE(pad_as_fill)},
    {TH_HLO_PAD, TH_REWRITE(pad_as_slice)},
    {TH_HLO_PAD, TH_REWRITE(merge_pads)},
    {TH_HLO_CONCATENATE, TH_REWRITE(flatten_concatenate)},
    {TH_HLO_CONCATENATE, TH_REWRITE(slices_of_wide_concatenate)},
    {0},
};
