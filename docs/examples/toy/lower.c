// --toy-to-hlo. First every polynomial becomes the tensor of its terms; then patterns replace the
// toy ops by HLO ops on those tensors.
#include "toy.h"

// ---- Types

static th_type *lower_type(th_type *type) {
  if (!toy_is_poly(type))
    return type;
  th_type *f32 = th_type_get_float(th_type_context(type), TH_F32);
  return th_type_get_tensor(TH_INTS(toy_poly_size(type)), f32);
}

static th_types lower_types(th_context *context, th_types types) {
  th_type **lowered = th_context_allocate(context, (size_t)types.count, sizeof(th_type *));
  for (int i = 0; i < types.count; i++)
    lowered[i] = lower_type(types.at[i]);
  return (th_types){lowered, types.count};
}

static void retype_values(th_values values) {
  for (int i = 0; i < values.count; i++)
    th_value_set_type(values.at[i], lower_type(th_value_type(values.at[i])));
}

static void retype_op(th_op *op) {
  retype_values(th_op_results(op));
  for (int i = 0; i < th_op_regions(op).count; i++)
    TH_EACH_BLOCK (block, th_op_regions(op).at[i])
      retype_values(th_block_arguments(block));
  if (th_op_kind(op) != TH_FUNC_FUNC)
    return;
  th_context *context = th_op_context(op);
  th_types inputs = lower_types(context, th_type_inputs(th_func_type(op)));
  th_types results = lower_types(context, th_type_results(th_func_type(op)));
  th_func_set_type(op, th_type_get_function(context, inputs, results));
}

// ---- Ops

static bool lower_constant(th_builder *builder, th_op *op) {
  th_attrs terms = th_attr_elements(th_attr_parameters(th_op_attr(op, "value")));
  float *data = th_context_allocate(th_op_context(op), (size_t)terms.count, sizeof *data);
  for (int i = 0; i < terms.count; i++)
    data[i] = (float)th_attr_float(terms.at[i]);
  th_attr *dense = th_attr_get_dense(th_op_result_type(op, 0), data, terms.count * sizeof *data);
  return th_replace(op, th_hlo_constant(builder, dense));
}

static bool lower_negate(th_builder *builder, th_op *op) {
  return th_replace(op, th_hlo_unary(builder, TH_HLO_NEGATE, th_op_operand(op, 0)));
}

static th_value *broadcast_term(th_builder *builder, th_value *terms, int64_t i, th_ints shape) {
  const th_ints none = {0};
  th_value *term = th_hlo_slice(builder, terms, TH_INTS(i), TH_INTS(i + 1), none);
  return th_hlo_broadcast_in_dim(builder, th_hlo_reshape(builder, term, none), shape, none);
}

// a + bx + cx²  =>  (c * x + b) * x + a
static bool lower_evaluate(th_builder *builder, th_op *op) {
  th_value *terms = th_op_operand(op, 0), *x = th_op_operand(op, 1);
  th_ints shape = th_type_shape(th_value_type(x));
  int64_t last = th_type_dim(th_value_type(terms), 0) - 1;
  th_value *sum = broadcast_term(builder, terms, last, shape);
  for (int64_t i = last - 1; i >= 0; i--) {
    th_value *product = th_hlo_binary(builder, TH_HLO_MULTIPLY, sum, x);
    sum = th_hlo_binary(builder, TH_HLO_ADD, product, broadcast_term(builder, terms, i, shape));
  }
  return th_replace(op, sum);
}

static bool lower_degree(th_builder *builder, th_op *op) {
  (void)builder;
  return th_decline(op, "HLO has no index type");
}

static const th_pattern patterns[] = {
    {TOY_CONSTANT, .rewrite = lower_constant},
    {TOY_NEGATE, .rewrite = lower_negate},
    {TOY_EVALUATE, .rewrite = lower_evaluate},
    {TOY_DEGREE, .rewrite = lower_degree},
};

// ---- The pass

static bool is_legal(th_op *op, void *toy) { return th_op_dialect(op) != toy; }

static bool run(th_pass *pass, th_op *module) {
  TH_EACH_NESTED_OP (op, module)
    retype_op(op);
  th_context *context = th_pass_context(pass);
  th_pattern_set *set = th_pattern_set_create(context, th_dialect_find(context, "toy"));
  th_pattern_set_add(set, patterns, TH_COUNT(patterns));
  bool succeeded = th_convert(module, set, is_legal);
  th_pattern_set_destroy(set);
  return succeeded;
}

const th_pass_def toy_to_hlo_pass = {"toy-to-hlo", "Lower polynomials to StableHLO", .run = run,
                                     .anchor = "builtin.module"};
