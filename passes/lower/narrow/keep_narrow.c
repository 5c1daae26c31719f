// --hlo-keep-narrow: has products, slices and gathers read narrow weights as they are stored.
//
//   dot_general(x, multiply(convert(q), broadcast(s)))  =>  tinyhlo.narrow_dot(x, q, s)
//
// It runs after --hlo-widen, so all that arithmetic is on f32 or on integers.
#include "dialects/tinyhlo/narrow_dot.h"
#include "legalize/expand/expand.h"
#include "lower/narrow/weights.h"
#include "lower/tensors/parts.h"
#include "lower/tensors/passes.h"

enum { FEWEST_WEIGHTS = 1024, FEWEST_COLUMNS = 8 };

// An operand of a dot_general, gone through in the order batch, free, contracted.
typedef struct {
  th_source source;
  int64_t batch, free, depth;
} dot_operand;

static int64_t product_of(th_ints shape, th_ints dimensions) {
  th_dims sizes = th_dims_pick(shape, dimensions);
  return th_ints_product(th_dims_ints(&sizes));
}

static dot_operand operand_of(th_op *dot, int index) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(dot);
  th_ints batching = index ? dims.rhs_batching : dims.lhs_batching;
  th_ints contracting = index ? dims.rhs_contracting : dims.lhs_contracting;
  th_ints shape = th_value_shape(dot->operands[index]);
  th_dims named = th_dims_join(batching, contracting, (th_ints){0});
  th_dims free = th_dims_others(shape.count, th_dims_ints(&named));
  th_dims order = th_dims_join(batching, th_dims_ints(&free), contracting);
  return (dot_operand){{dot->operands[index], th_factors_in_order(shape, th_dims_ints(&order))},
                       product_of(shape, batching),
                       product_of(shape, th_dims_ints(&free)),
                       product_of(shape, contracting)};
}

// How many of the first factors lie outside the last `depth` elements.
static int outer_count(const th_factors *factors, int64_t depth) {
  int count = factors->sizes.count;
  while (depth > 1)
    depth /= factors->sizes.at[--count];
  return count;
}

// The depth is summed in any order. That of the groups comes first, and then that of the stored
// values.
typedef struct {
  th_dims order; // of all factors
  int group_end; // the factors before it are those of the operands
  int64_t groups;
} depth_order;

static depth_order order_depth(const th_narrow_weights *weights, int outer) {
  const th_factors *stored = &weights->stored.factors;
  depth_order found = {th_dims_iota(outer), outer, 1};
  for (int i = outer; i < stored->sizes.count; i++) {
    bool varies = false;
    for (int j = 0; j < weights->operand_count; j++)
      varies |= weights->operands[j].factors.strides.at[i] != 0;
    int place = varies ? outer : found.group_end,
        end = varies ? found.group_end++ : found.order.count;
    while (place < end && stored->strides.at[found.order.at[place]] > stored->strides.at[i])
      place++;
    found.order = th_dims_insert(found.order, place, i);
    found.groups *= varies ? stored->sizes.at[i] : 1;
  }
  return found;
}

static int64_t values_per_element(const th_narrow_weights *weights) {
  return weights->nibble ? th_type_width(th_value_element(weights->stored.tensor)) / 4 : 1;
}

// Has the factors count elements. Fails unless the values of each are neighbours along the depth.
static bool count_elements(th_factors *stored, const depth_order *order, int64_t values) {
  int64_t inner = 1;
  for (int i = order->order.count - 1; i >= 0; i--) {
    int64_t *size = &stored->sizes.at[order->order.at[i]],
            *stride = &stored->strides.at[order->order.at[i]];
    if (inner == values) {
      *stride /= values;
      continue;
    }
    int64_t taken = th_min(*size, values / inner);
    if (i < order->group_end || *stride != inner || *size % taken || values / inner % taken)
      return false;
    inner *= taken;
    *size /= taken;
    *stride = *size > 1;
  }
  return true;
}

static th_value *arrange_operand(th_builder *builder, th_source operand, th_ints chosen,
                                 th_ints shape) {
  th_attr *splat = th_hlo_splat_of(operand.tensor);
  if (splat)
    operand.tensor = th_hlo_constant(
        builder, th_attr_with_type(splat, th_type_with_shape(operand.tensor->type, (th_ints){0})));
  if (th_narrow_kind(th_value_element(operand.tensor)) < 0)
    operand.tensor = th_hlo_convert(builder, operand.tensor,
                                    th_type_get_float(th_builder_context(builder), TH_F32));
  return th_factors_arrange(builder, operand.tensor, &operand.factors, chosen, shape);
}

// The other operand, with its depth in the same order.
static th_value *arrange_other(th_builder *builder, dot_operand other, const th_factors *stored,
                               const depth_order *order, int outer) {
  th_dims all = th_dims_iota(other.source.factors.sizes.count);
  th_ints shape = TH_INTS(other.batch, other.free, other.depth);
  th_value *value = th_factors_arrange(builder, other.source.tensor, &other.source.factors,
                                       th_dims_ints(&all), shape);
  if (th_ints_is_iota(th_dims_ints(&order->order)))
    return value;
  th_dims sizes = th_dims_filled(1, other.batch * other.free), permutation = th_dims_iota(1);
  for (int i = outer; i < stored->sizes.count; i++) {
    th_dims_add(&sizes, stored->sizes.at[i]);
    th_dims_add(&permutation, order->order.at[i] - outer + 1);
  }
  value = th_hlo_transpose(builder, th_hlo_reshape(builder, value, th_dims_ints(&sizes)),
                           th_dims_ints(&permutation));
  return th_hlo_reshape(builder, value, shape);
}

// The product with operand `side` as its weights, in `shape`; or NULL if they are not narrow.
static th_value *build_product(th_builder *builder, th_op *dot, int side, th_ints shape) {
  dot_operand own = operand_of(dot, side), other = operand_of(dot, !side);
  th_narrow_weights weights;
  if (own.free < FEWEST_COLUMNS || own.free * own.depth < FEWEST_WEIGHTS ||
      !th_find_narrow_weights(own.source, &weights))
    return NULL;
  th_factors *lists[1 + TH_RT_NARROW_MAX_OPERANDS] = {&weights.stored.factors};
  for (int i = 0; i < weights.operand_count; i++)
    lists[1 + i] = &weights.operands[i].factors;
  if (!th_factors_align(lists, 1 + weights.operand_count) || th_factors_repeats(lists[0]) > 1)
    return NULL;
  int outer = outer_count(lists[0], own.depth);
  depth_order order = order_depth(&weights, outer);
  th_factors elements = weights.stored.factors;
  int64_t values = values_per_element(&weights);
  if (own.depth % values || !count_elements(&elements, &order, values))
    return NULL;

  th_value *operands[2 + TH_RT_NARROW_MAX_OPERANDS] = {
      arrange_other(builder, other, lists[0], &order, outer),
      th_factors_arrange(builder, weights.stored.tensor, &elements, th_dims_ints(&order.order),
                         TH_INTS(own.batch, own.free, own.depth / values))};
  for (int i = 0; i < weights.operand_count; i++)
    operands[2 + i] =
        arrange_operand(builder, weights.operands[i], (th_ints){order.order.at, order.group_end},
                        TH_INTS(own.batch, own.free, order.groups));
  return th_build_narrow_dot(builder, (th_values){operands, 2 + weights.operand_count},
                             weights.nibble, (th_ints){weights.steps, weights.step_count}, shape);
}

// Weights on the left give a transposed result, which pays only beside a far smaller operand.
static th_value *rewrite(th_builder *builder, th_op *dot) {
  int64_t left = th_type_count(dot->operands[0]->type),
          right = th_type_count(dot->operands[1]->type);
  th_builder_stand_in(builder, dot);
  if (left >= 4 * right) {
    dot_operand lhs = operand_of(dot, 0);
    th_value *product =
        build_product(builder, dot, 0, TH_INTS(lhs.batch, operand_of(dot, 1).free, lhs.free));
    if (product)
      return th_hlo_reshape(builder, th_hlo_transpose(builder, product, TH_INTS(0, 2, 1)),
                            th_result_shape(dot));
  }
  return build_product(builder, dot, 1, th_result_shape(dot));
}

static bool is_product_of_f32(th_op *op) {
  if (th_op_kind(op) != TH_HLO_DOT_GENERAL)
    return false;
  th_value *values[] = {op->operands[0], op->operands[1], op->results[0]};
  for (int i = 0; i < TH_COUNT(values); i++)
    if (!th_type_is_float(th_value_element(values[i]), TH_F32) ||
        th_type_count(values[i]->type) <= 0)
      return false;
  return true;
}

static bool run(th_pass *pass, th_op *function) {
  bool has_changed = th_sink_widening(function);
  th_builder *builder = th_builder_create(th_pass_context(pass));
  TH_EACH_NESTED_OP (op, function) {
    th_value *product = is_product_of_f32(op) ? rewrite(builder, op) : NULL;
    if (product)
      th_value_replace_uses(op->results[0], product);
    has_changed |= product != NULL;
  }
  th_builder_destroy(builder);
  if (has_changed)
    th_erase_dead_ops(function);
  return true;
}

const th_pass_def th_hlo_keep_narrow_pass = {
    "hlo-keep-narrow", "Have products and gathers read narrow weights as they are stored",
    .run = run, .anchor = "func.func"};
