// --hlo-expand-ops rewrites the ops that are only shorthands for others, so that no back end needs
// to know them. An op that needs static shapes for that stays until it has them.
#include "dialects/tensor/tensor.h"
#include "legalize/expand/expand.h"

#include "dialects/func/func.h"
#include "legalize/expand/formula.h"

#include <string.h>

// ---- Shorthands

// broadcast(x, sizes)  =>  broadcast_in_dim(x)
static bool expand_broadcast(th_builder *builder, th_op *op) {
  th_ints shape = th_type_shape(th_op_result_type(op, 0));
  th_dims dimensions = {0};
  for (int i = th_op_ints(op, "broadcast_sizes").count; i < shape.count; i++)
    th_dims_add(&dimensions, i);
  return th_expand_require_static(op) &&
         th_replace(op, th_hlo_broadcast_in_dim(builder, th_op_operand(op, 0), shape,
                                                th_dims_ints(&dimensions)));
}

static bool expand_composite(th_builder *builder, th_op *op) {
  th_op *call =
      TH_BUILD_OP(builder, .kind = TH_FUNC_CALL, .operands = th_op_operands(op),
                  .results = th_values_types(th_op_context(op), th_op_results(op)),
                  .attrs = TH_NAMED_ATTRS(th_named("callee", th_op_attr(op, "decomposition"))));
  if (call)
    th_op_replace(op, th_op_results(call));
  return call;
}

static bool expand_dot(th_builder *builder, th_op *op) {
  if (th_type_rank(th_op_operand_type(op, 0)) < 0 || th_type_rank(th_op_operand_type(op, 1)) < 0)
    return th_decline(op, "an operand has no rank");
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_named_attrs attrs =
      TH_NAMED_ATTRS(th_named("dot_dimension_numbers", th_hlo_dot_dims_attr(builder, &dims)),
                     th_named("precision_config", th_op_attr(op, "precision_config")));
  return th_replace(op,
                    TH_BUILD(builder, .kind = TH_HLO_DOT_GENERAL, .operands = th_op_operands(op),
                             .results = TH_TYPES(th_op_result_type(op, 0)), .attrs = attrs));
}

// torch_index_select(x, index)  =>  gather(x, index)
static bool expand_index_select(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  th_value *operand = th_op_operand(op, 0), *index = th_op_operand(op, 1);
  int rank = th_value_shape(operand).count, index_rank = th_value_shape(index).count;
  int64_t picked = th_op_int(op, "dim", 0), batch_count = th_op_int(op, "batch_dims", 0);
  picked += picked < 0 ? rank : 0;
  batch_count += batch_count < 0 ? index_rank : 0;
  return th_expand_replace(builder, op,
                           th_expand_take(builder, operand, index, picked, batch_count));
}

// The whole tensor that stands for a scalar of a map's body. One from outside is broadcast.
static th_value *mapped_tensor(th_builder *builder, th_mapping *tensors, th_value *scalar,
                               th_ints shape) {
  if (th_mapping_lookup(tensors, scalar) == scalar)
    th_mapping_set(tensors, scalar, th_hlo_broadcast_in_dim(builder, scalar, shape, (th_ints){0}));
  return th_mapping_lookup(tensors, scalar);
}

// map(x, y) { add(a, b) }  =>  add(x, y)
static bool expand_map(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  th_block *body = th_op_body(op, 0);
  th_op *end = th_block_last(body);
  for (th_op *inner = th_block_first(body); inner != end; inner = th_op_next(inner))
    if (!(th_hlo_is_elementwise(inner) || th_op_kind(inner) == TH_HLO_CONSTANT) ||
        th_type_rank(th_op_result_type(inner, 0)) != 0)
      return th_decline(op, "'%s' in its body is not an elementwise op on scalars",
                        th_op_name(inner));

  th_ints shape = th_type_shape(th_op_result_type(op, 0));
  th_mapping *tensors = th_mapping_create(th_op_context(op));
  for (int i = 0; i < th_op_operands(op).count; i++)
    th_mapping_set(tensors, th_block_argument(body, i), th_op_operand(op, i));
  TH_EACH_OP_SAFE (inner, body) {
    for (int i = 0; i < th_op_operands(inner).count; i++)
      mapped_tensor(builder, tensors, th_op_operand(inner, i), shape);
    if (th_op_kind(inner) == TH_HLO_CONSTANT) {
      th_op_move(inner, th_builder_place(builder));
    } else if (inner != end) {
      th_value *copy = th_op_result(th_op_clone(builder, inner, tensors), 0);
      th_value_set_type(copy, th_type_with_shape(th_value_type(copy), shape));
    }
  }
  th_value *result = th_mapping_lookup(tensors, th_op_operand(end, 0));
  th_mapping_destroy(tensors);
  return th_replace(op, result);
}

// ---- One process

static bool is_alone(th_op *op) {
  th_attr *groups = th_op_attr(op, "replica_groups");
  th_attr *members = groups ? groups : th_op_attr(op, "source_target_pairs");
  bool alone =
      !members || (th_attr_is(members, TH_ATTR_DENSE) && th_ints_all(th_attr_ints(members), 0));
  for (th_op *outer = th_op_parent(op); outer; outer = th_op_parent(outer))
    alone &= th_op_int(outer, "mhlo.num_replicas", 1) == 1 &&
             th_op_int(outer, "mhlo.num_partitions", 1) == 1 &&
             th_op_int(outer, "tinyhlo.devices", 1) == 1;
  return alone || th_decline(op, "it needs several processes");
}

// Replaces each result with its operand. Only a collective's body may widen the elements.
static bool pass_through(th_builder *builder, th_op *op) {
  int count = th_op_results(op).count;
  if (th_op_operands(op).count != count)
    return th_decline(op, "it has %d operands for %d results", th_op_operands(op).count, count);
  th_value **results = th_context_allocate(th_op_context(op), (size_t)count, sizeof(th_value *));
  for (int i = 0; i < count; i++) {
    th_type *type = th_op_result_type(op, i);
    results[i] = th_op_operand(op, i);
    if (th_op_regions(op).count)
      results[i] = th_expand_convert(builder, results[i], th_type_element(type));
    // The stated type may leave open a size that the operand has, or gets later.
    if (results[i] && th_value_type(results[i]) != type && th_type_kind(type) == TH_TYPE_TENSOR &&
        th_types_compatible(th_value_type(results[i]), type))
      results[i] = TH_BUILD(builder, .kind = TH_HLO_CONVERT, .operands = TH_VALUES(results[i]),
                            .results = TH_TYPES(type));
    if (!results[i] || th_value_type(results[i]) != type)
      return th_decline(op, "it turns %s into %s", th_type_str(th_op_operand_type(op, i)),
                        th_type_str(type));
  }
  th_op_replace(op, (th_values){results, count});
  return true;
}

static bool share_with_self(th_builder *builder, th_op *op) {
  return is_alone(op) && pass_through(builder, op);
}

static bool replace_with_zeros(th_builder *builder, th_op *op) {
  return th_expand_require_static(op) &&
         th_replace(op, th_hlo_splat(builder, th_op_result_type(op, 0), 0));
}

static bool expand_process_id(th_builder *builder, th_op *op) {
  return is_alone(op) && replace_with_zeros(builder, op);
}

// A process that is nobody's target receives zeros.
static bool expand_permute(th_builder *builder, th_op *op) {
  bool has_source = th_op_ints(op, "source_target_pairs").count;
  return is_alone(op) && (has_source ? pass_through(builder, op) : replace_with_zeros(builder, op));
}

static bool erase(th_builder *builder, th_op *op) {
  (void)builder;
  if (th_op_results(op).count)
    return false;
  th_op_erase(op);
  return true;
}

// ---- Custom calls that are plain ops

static bool require_counts(th_op *op, int operands, int results) {
  if (th_op_operands(op).count == operands && th_op_results(op).count == results)
    return true;
  return th_op_error(op, "to %s needs %d operands and %d results, but has %d and %d",
                     th_attr_str(th_op_attr(op, "call_target_name")), operands, results,
                     th_op_operands(op).count, th_op_results(op).count);
}

// An integer in a dictionary attribute.
static int64_t setting(th_op *op, const char *dictionary, const char *name, int64_t otherwise) {
  th_attr *settings = th_op_attr(op, dictionary);
  th_attr *value = th_attr_is(settings, TH_ATTR_DICTIONARY) ? th_attr_lookup(settings, name) : NULL;
  return th_attr_is(value, TH_ATTR_INTEGER) ? th_attr_integer(value) : otherwise;
}

static bool call_unary(th_builder *builder, th_op *op, int kind) {
  return require_counts(op, 1, 1) &&
         th_expand_replace(builder, op, th_hlo_unary(builder, kind, th_op_operand(op, 0)));
}

// At a zero, JAX's is the limit from that side, where CHLO's is NaN.
static th_term *digamma_with_limits(th_term *x) {
  return SELECT(EQ(x, 0), DIV(-1, x), th_term_unary(TH_CHLO_DIGAMMA, x));
}

static bool call_digamma(th_builder *builder, th_op *op) {
  static const th_formula formula = {.width = TH_FORMULA_AS_GIVEN, .unary = digamma_with_limits};
  if (!require_counts(op, 1, 1))
    return false;
  if (th_type_kind(th_value_element(th_op_operand(op, 0))) != TH_TYPE_FLOAT)
    return th_op_error(op, "to \"cpu_digamma_ffi\" needs real floats");
  return th_formula_rewrite(builder, op, &formula);
}

static bool call_threefry(th_builder *builder, th_op *op) {
  return require_counts(op, 4, 2) && th_expand_threefry(builder, op);
}

static bool call_top_k(th_builder *builder, th_op *op) {
  bool wants_largest = setting(op, "mhlo.attributes", "largest", true);
  return require_counts(op, 1, 2) &&
         th_expand_top_k(builder, op, wants_largest ? TH_HLO_GT : TH_HLO_LT);
}

// The operands are the inputs, an initial value for each, and perhaps k. The exact answer is as
// good as any approximate one.
static bool call_approximate_top_k(th_builder *builder, th_op *op) {
  if (th_op_attr(op, "indices_of_shape_operands"))
    return th_decline(op, "its shapes are not refined yet");
  int count = th_op_results(op).count;
  if (th_op_operands(op).count != 2 * count + 1 && !require_counts(op, 2 * count, count))
    return false;
  th_region *comparator =
      th_expand_require_static(op) ? th_expand_called_region(builder, op) : NULL;
  return comparator && th_expand_replace_with_sorted(
                           builder, op, (th_values){th_op_operands(op).at, count}, comparator,
                           setting(op, "mhlo.backend_config", "reduction_dim", -1));
}

typedef struct {
  const char *target;
  bool (*rewrite)(th_builder *builder, th_op *op);
  int unary_kind;
} plain_call;

static const plain_call PLAIN_CALLS[] = {
    {"ApproxTopK", .rewrite = call_approximate_top_k},
    {"stablehlo.dynamic_approx_top_k", .rewrite = call_approximate_top_k},
    {"cpu_digamma_ffi", .rewrite = call_digamma, .unary_kind = TH_CHLO_DIGAMMA},
    {"cpu_lgamma_ffi", .unary_kind = TH_CHLO_LGAMMA},
    {"dce_sink", .rewrite = erase},
    {"mhlo.topk", .rewrite = call_top_k},
    {"mhlo.acos", .unary_kind = TH_CHLO_ACOS},
    {"mhlo.acosh", .unary_kind = TH_CHLO_ACOSH},
    {"mhlo.asin", .unary_kind = TH_CHLO_ASIN},
    {"mhlo.asinh", .unary_kind = TH_CHLO_ASINH},
    {"mhlo.atanh", .unary_kind = TH_CHLO_ATANH},
    {"mhlo.cosh", .unary_kind = TH_CHLO_COSH},
    {"mhlo.erf", .unary_kind = TH_CHLO_ERF},
    {"mhlo.sinh", .unary_kind = TH_CHLO_SINH},
    {"mhlo.tan", .unary_kind = TH_HLO_TAN},
    {"tinyhlo.erf_inv", .unary_kind = TH_CHLO_ERF_INV},
    {"tinyhlo.erfc", .unary_kind = TH_CHLO_ERFC},
    {"tinyhlo.threefry2x32", .rewrite = call_threefry},
};

static const plain_call *find_plain_call(th_op *op) {
  for (int i = 0; i < TH_COUNT(PLAIN_CALLS); i++)
    if (th_hlo_calls(op, PLAIN_CALLS[i].target))
      return &PLAIN_CALLS[i];
  return NULL;
}

static bool expand_custom_call(th_builder *builder, th_op *op) {
  if (th_hlo_is_annotation(op))
    return pass_through(builder, op);
  const plain_call *call = find_plain_call(op);
  return call &&
         (call->rewrite ? call->rewrite(builder, op) : call_unary(builder, op, call->unary_kind));
}

bool th_expand_is_shorthand_call(th_op *op) {
  return th_hlo_is_annotation(op) || find_plain_call(op);
}

static bool is_sharding(th_op *op) { return th_starts_with(th_op_name(op), "sdy."); }

bool th_expand_keeps_shapes(th_op *op) {
  if (th_op_kind(op) == TH_TENSOR_CAST)
    return true;
  if (th_op_kind(op) == TH_HLO_ALL_GATHER || th_op_kind(op) == TH_HLO_REDUCE_SCATTER)
    return is_alone(op);
  const plain_call *call = th_op_kind(op) == TH_HLO_CUSTOM_CALL ? find_plain_call(op) : NULL;
  return call ? call->unary_kind : th_hlo_is_annotation(op) || is_sharding(op);
}

// ---- The pass

static const th_pattern patterns[] = {
    {TH_HLO_BATCH_NORM_GRAD, .rewrite = th_expand_batch_norm_grad},
    {TH_HLO_BATCH_NORM_INFERENCE, .rewrite = th_expand_batch_norm_inference},
    {TH_HLO_BATCH_NORM_TRAINING, .rewrite = th_expand_batch_norm_training},
    {TH_HLO_BROADCAST, .rewrite = expand_broadcast},
    {TH_HLO_COMPOSITE, .rewrite = expand_composite},
    {TH_HLO_CUSTOM_CALL, .rewrite = expand_custom_call},
    {TH_HLO_DOT, .rewrite = expand_dot},
    {TH_HLO_EINSUM, .rewrite = th_expand_einsum},
    {TH_HLO_MAP, .rewrite = expand_map},
    {TH_HLO_TORCH_INDEX_SELECT, .rewrite = expand_index_select},
    {TH_HLO_UNARY_EINSUM, .rewrite = th_expand_einsum},

    {TH_HLO_ALL_GATHER, .rewrite = share_with_self},
    {TH_HLO_ALL_REDUCE, .rewrite = share_with_self},
    {TH_HLO_ALL_TO_ALL, .rewrite = share_with_self},
    {TH_HLO_COLLECTIVE_BROADCAST, .rewrite = share_with_self},
    {TH_HLO_COLLECTIVE_PERMUTE, .rewrite = expand_permute},
    {TH_HLO_COLLECTIVE_REDUCE, .rewrite = share_with_self},
    {TH_HLO_CROSS_REPLICA_SUM, .rewrite = share_with_self},
    {TH_HLO_PARTITION_ID, .rewrite = expand_process_id},
    {TH_HLO_REDUCE_SCATTER, .rewrite = share_with_self},
    {TH_HLO_REPLICA_ID, .rewrite = expand_process_id},

    {.rewrite = th_expand_xla_only_op},
    {.name = "sdy.propagation_barrier", .rewrite = pass_through},
    {.name = "sdy.reshard", .rewrite = pass_through},
    {.name = "sdy.sharding_constraint", .rewrite = pass_through},
    {.name = "sdy.sharding_group", .rewrite = erase},
};

bool th_expand_has_pattern(int kind) {
  for (int i = 0; i < TH_COUNT(patterns); i++)
    if (patterns[i].kind == kind)
      return true;
  return th_expand_has_xla_only_rule(kind);
}

static bool has_work(th_op *root) {
  bool has_pattern[TH_KINDS_EACH] = {0};
  for (int i = 0; i < TH_COUNT(patterns); i++)
    if (patterns[i].kind)
      has_pattern[patterns[i].kind - TH_KINDS_HLO] = true;
  TH_EACH_NESTED_OP (op, root) {
    int kind = th_op_kind(op);
    if (th_hlo_is_hlo(kind) ? has_pattern[kind - TH_KINDS_HLO] || th_hlo_is_xla_only(kind)
                            : is_sharding(op))
      return true;
  }
  return false;
}

static bool expand_ops(th_pass *pass, th_op *root) {
  if (!has_work(root))
    return true;
  th_pattern_set *set = th_pattern_set_create(th_pass_context(pass), NULL);
  th_pattern_set_add(set, patterns, TH_COUNT(patterns));
  bool succeeded = th_apply_patterns(root, set, 0);
  th_pattern_set_destroy(set);
  return succeeded;
}

const th_pass_def th_expand_ops_pass = {
    "hlo-expand-ops", "Rewrite HLO ops that are shorthands for others", .run = expand_ops};
