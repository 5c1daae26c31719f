// --toy-to-hlo. Every polynomial becomes the tensor of its terms, and the toy ops HLO ops on those.
#include "toy.h"

// ---- Types

static th_type *lower_type(th_type *type, void *data) {
  (void)data;
  if (!toy_is_poly(type))
    return type;
  th_type *f32 = th_type_get_float(th_type_context(type), TH_F32);
  return th_type_get_tensor(TH_INTS(toy_poly_size(type)), f32);
}

static th_value *lowered(th_builder *builder, th_op *op, int operand) {
  return th_converted(builder, th_op_operand(op, operand));
}

// ---- Ops

static bool lower_constant(th_builder *builder, th_op *op) {
  th_attrs terms = th_attr_elements(th_attr_parameters(th_op_attr(op, "value")));
  float *data = th_context_allocate(th_op_context(op), (size_t)terms.count, sizeof *data);
  for (int i = 0; i < terms.count; i++)
    data[i] = (float)th_attr_float(terms.at[i]);
  th_type *type = th_converted_type(builder, th_op_result_type(op, 0));
  th_attr *dense = th_attr_get_dense(type, data, terms.count * sizeof *data);
  return th_replace(op, th_hlo_constant(builder, dense));
}

static bool lower_negate(th_builder *builder, th_op *op) {
  return th_replace(op, th_hlo_unary(builder, TH_HLO_NEGATE, lowered(builder, op, 0)));
}

static th_value *broadcast_term(th_builder *builder, th_value *terms, int64_t i, th_ints shape) {
  const th_ints none = {0};
  th_value *term = th_hlo_slice(builder, terms, TH_INTS(i), TH_INTS(i + 1), none);
  return th_hlo_broadcast_in_dim(builder, th_hlo_reshape(builder, term, none), shape, none);
}

// a + bx + cx²  =>  (c * x + b) * x + a
static bool lower_evaluate(th_builder *builder, th_op *op) {
  th_value *terms = lowered(builder, op, 0), *x = th_op_operand(op, 1);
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
  th_context *context = th_pass_context(pass);
  th_pattern_set *set = th_pattern_set_create(context, th_dialect_find(context, "toy"));
  th_pattern_set_add(set, patterns, TH_COUNT(patterns));
  bool succeeded =
      th_convert_types(module, set, is_legal, &(th_type_converter){.convert = lower_type});
  th_pattern_set_destroy(set);
  return succeeded;
}

const th_pass_def toy_to_hlo_pass = {"toy-to-hlo", "Lower polynomials to StableHLO", .run = run,
                                     .anchor = "builtin.module"};
