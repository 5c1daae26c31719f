// --hlo-tile-attention: computes attention a few rows at a time, so that its scores stay in the
// cache and are never all stored.
//
//   dot(softmax(dot(q, k)), v)  =>  for each head, for each few rows of q: the same on those
//
// The *scores* are the result of a dot_general that is larger than its operands. Any elementwise
// ops, reductions and views may lie between them and a second dot_general, so masks and biases of
// all kinds pass. Each element is computed by the same ops as before.
#include "ir/context.h"
#include "legalize/expand/expand.h"
#include "lower/tensors/parts.h"
#include "lower/tensors/passes.h"

enum {
  FEWEST_ROWS = 48, // that repay reading the keys and values again
  ROW_GRAIN = 12,
  MOST_OPS = 128,
};

// The ops from the scores on, in order. Only the last one's result is used elsewhere.
typedef struct {
  th_op *ops[MOST_OPS];
  int count;
} chain;

typedef struct {
  th_taker taker;
  const chain *chain;
  th_value *start;
} tiler;

static int64_t count_of(th_value *value) { return th_type_count(value->type); }

static int find(const chain *found, th_op *op) {
  int at = found->count - 1;
  while (at >= 0 && found->ops[at] != op)
    at--;
  return at;
}

static bool is_scores(th_op *op, int64_t tile_count) {
  if (th_op_kind(op) != TH_HLO_DOT_GENERAL)
    return false;
  int64_t count = count_of(op->results[0]);
  return count > 2 * tile_count && count >= 2 * count_of(op->operands[0]) &&
         count >= 2 * count_of(op->operands[1]);
}

static bool may_be_in_chain(th_op *op) {
  return op->result_count == 1 && count_of(op->results[0]) > 0 &&
         (th_hlo_is_elementwise(op) || th_rearranges(op) || th_op_kind(op) == TH_HLO_DOT_GENERAL ||
          (th_op_kind(op) == TH_HLO_REDUCE && th_op_is_pure(op)));
}

// Takes the users in their order, until one after the second dot_general is all that is left.
static bool find_chain(th_op *scores, chain *found) {
  *found = (chain){{scores}, 1};
  bool has_reduction = false, has_second_dot = false;
  for (;;) {
    th_op *last = found->ops[found->count - 1], *next = NULL;
    bool is_closed = true;
    for (int i = 0; i < found->count; i++)
      TH_EACH_USE (use, found->ops[i]->results[0]) {
        if (use->op->block == scores->block && !th_op_is_before(last, use->op))
          continue;
        is_closed &= i == found->count - 1;
        if (use->op->block == scores->block && (!next || th_op_is_before(use->op, next)))
          next = use->op;
        else if (use->op->block != scores->block && i < found->count - 1)
          return false;
      }
    if (is_closed && has_second_dot)
      return has_reduction && 2 * count_of(last->results[0]) <= count_of(scores->results[0]);
    if (!next || found->count == MOST_OPS || !may_be_in_chain(next))
      return false;
    has_reduction |= th_op_kind(next) == TH_HLO_REDUCE;
    has_second_dot |= th_op_kind(next) == TH_HLO_DOT_GENERAL;
    found->ops[found->count++] = next;
  }
}

// Whether a part of the chain's result takes only a part of each of its ops, along one dimension.
static bool divides(const chain *found, int dimension) {
  int along[MOST_OPS];
  for (int i = 0; i < found->count; i++)
    along[i] = i == found->count - 1 ? dimension : TH_NO_PART;
  for (int i = found->count - 1; i > 0; i--)
    for (int j = 0; along[i] >= 0 && j < found->ops[i]->operand_count; j++) {
      int source = find(found, th_value_op(found->ops[i]->operands[j]));
      int needed = th_operand_dimension(found->ops[i], j, along[i]);
      if (needed == TH_NO_PART ||
          (source >= 0 && (needed < 0 || (along[source] >= 0 && along[source] != needed))))
        return false;
      if (source >= 0)
        along[source] = needed;
    }
  return along[0] >= 0;
}

// Whether the value is a formula of indices and of far smaller tensors, as a causal mask is.
static bool is_formula(th_value *value, int *budget) {
  th_op *op = th_value_op(value);
  if (th_op_kind(op) == TH_HLO_IOTA || th_hlo_splat_of(value))
    return true;
  if (!op || --*budget < 0 || !(th_hlo_is_elementwise(op) || th_rearranges(op)))
    return false;
  for (int i = 0; i < op->operand_count; i++)
    if (count_of(op->operands[i]) * FEWEST_ROWS > count_of(value) &&
        !is_formula(op->operands[i], budget))
      return false;
  return true;
}

static bool recomputes(th_taker *taker, th_op *op) {
  int budget = 16;
  return find(((tiler *)taker)->chain, op) >= 0 || is_formula(op->results[0], &budget);
}

static th_value *cut(th_taker *taker, th_value *value, int dimension) {
  return th_slice_along(taker->builder, value, dimension, ((tiler *)taker)->start, taker->size);
}

// The last part may overlap the one before, since slices and updates clamp their starts.
static void build_loop(th_builder *builder, th_arena *arena, const chain *found, int dimension,
                       int64_t size) {
  th_context *context = th_builder_context(builder);
  th_op *last = found->ops[found->count - 1];
  th_value *whole = last->results[0];
  th_type *index = th_type_get_int(context, 64);
  th_builder_stand_in(builder, last);
  th_value *zero = th_expand_scalar(builder, index, 0),
           *step = th_expand_scalar(builder, index, (double)size);
  th_value *end = th_expand_scalar(builder, index, (double)th_value_shape(whole).at[dimension]);
  th_values state = TH_VALUES(zero, th_hlo_splat(builder, whole->type, 0));
  th_types types = th_values_types(context, state);
  th_block *test = th_block_create(context, types), *body = th_block_create(context, types);
  th_op *loop = TH_BUILD_OP(
      builder, .kind = TH_HLO_WHILE, .operands = state, .results = types,
      .regions = TH_REGIONS(th_region_create(context, test), th_region_create(context, body)));
  th_builder_set_place(builder, th_at_end(test));
  th_hlo_return(builder,
                TH_VALUES(th_hlo_compare(builder, TH_HLO_LT, th_block_argument(test, 0), end)));

  th_builder_set_place(builder, th_at_end(body));
  tiler tile = {{builder, arena, size, recomputes, .cut = cut}, found, th_block_argument(body, 0)};
  th_value *part = th_take_part(&tile.taker, whole, dimension), *starts[TH_MAX_RANK];
  int rank = th_value_shape(whole).count;
  for (int i = 0; i < rank; i++)
    starts[i] = i == dimension ? tile.start : zero;
  part = th_hlo_dynamic_update_slice(builder, th_block_argument(body, 1), part,
                                     (th_values){starts, rank});
  th_hlo_return(builder, TH_VALUES(th_hlo_binary(builder, TH_HLO_ADD, tile.start, step), part));
  th_value_replace_uses(whole, loop->results[1]);
  for (int i = found->count - 1; i >= 0; i--)
    if (th_op_is_dead(found->ops[i]))
      th_op_erase(found->ops[i]);
}

// A dimension along which the scores' operands both divide comes first, as that repeats no work.
// Else it is the longest. Returns -1 if there is none worth dividing.
static int choose_dimension(const chain *found, int64_t tile_count, int64_t *size) {
  th_op *scores = found->ops[0];
  th_ints shape = th_result_shape(found->ops[found->count - 1]);
  th_dims batch =
      th_dims_pick(th_value_shape(scores->operands[0]), th_hlo_dot_dims_of(scores).lhs_batching);
  int best = -1;
  for (int i = 0; i < shape.count; i++) {
    if (shape.at[i] == 1 || !divides(found, i))
      continue;
    int64_t fitting = tile_count / (count_of(scores->results[0]) / shape.at[i]);
    if (th_ints_find(th_dims_ints(&batch), shape.at[i]) >= 0) {
      *size = th_ceil_div(shape.at[i], th_ceil_div(shape.at[i], th_max(fitting, 1)));
      return i;
    }
    if (shape.at[i] < 2 * FEWEST_ROWS || (best >= 0 && shape.at[i] <= shape.at[best]))
      continue;
    best = i;
    int64_t parts = th_ceil_div(shape.at[i], th_max(fitting, FEWEST_ROWS));
    *size = th_ceil_div(th_ceil_div(shape.at[i], parts), ROW_GRAIN) * ROW_GRAIN;
  }
  return best >= 0 && *size < shape.at[best] ? best : -1;
}

static bool run(th_pass *pass, th_op *function) {
  th_context *context = th_pass_context(pass);
  int64_t tile_count = th_max(th_pass_int(pass, "tile-bytes") / 4, 1);
  th_builder *builder = th_builder_create(context);
  th_arena arena = th_context_scratch(context);
  bool has_changed = false;
  for (th_op *op = th_op_next_nested(function, function); op;
       op = th_op_next_nested(op, function)) {
    chain found;
    int64_t size;
    int dimension = is_scores(op, tile_count) && find_chain(op, &found)
                        ? choose_dimension(&found, tile_count, &size)
                        : -1;
    if (dimension < 0)
      continue;
    // The walk goes on from before the scores, and so comes to those in the loop too.
    th_builder_stand_in(builder, op);
    op = th_value_op(th_expand_scalar(builder, th_type_get_int(context, 64), 0));
    build_loop(builder, &arena, &found, dimension, size);
    has_changed = true;
  }
  if (has_changed)
    th_erase_dead_ops(function);
  th_arena_free(&arena);
  th_builder_destroy(builder);
  return true;
}

static const th_pass_option options[] = {
    {"tile-bytes", TH_OPTION_INT, "786432", "About how large a tile of scores is, in f32"},
    {0},
};

const th_pass_def th_hlo_tile_attention_pass = {
    "hlo-tile-attention", "Compute attention a few rows at a time", .run = run, .options = options,
    .anchor = "func.func"};
