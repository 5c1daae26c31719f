// --ripple-lower: signals become memrefs, and ops become loops over them.
#include "ripple.h"

static th_type *lower_type(th_type *type, void *data) {
  (void)data;
  if (!ripple_is_signal(type))
    return type;
  th_type *memref = th_type_get_memref(th_type_shape(type), th_type_element(type), NULL, NULL);
  return th_type_is_static(type) ? memref : NULL;
}

// The standard dialects' ops are made by name.
static th_value *constant(th_builder *b, th_attr *value) {
  return TH_BUILD(b, .name = "arith.constant", .attrs = TH_NAMED_ATTRS(th_named("value", value)));
}

static th_value *number(th_builder *b, double value) {
  return constant(b, th_attr_get_float(th_type_get_float(th_builder_context(b), TH_F64), value));
}

static th_value *position(th_builder *b, int64_t value) {
  return constant(b, th_attr_get_integer(th_type_get_index(th_builder_context(b)), value));
}

static th_value *binary(th_builder *b, const char *name, th_value *lhs, th_value *rhs) {
  return TH_BUILD(b, .name = name, .operands = TH_VALUES(lhs, rhs));
}

// Sample `i` of one of the op's operands. A signal of one sample has it everywhere.
static th_value *load(th_builder *b, th_op *op, int operand, th_value *i) {
  th_value *samples = th_converted(b, th_op_operand(op, operand));
  return binary(b, "memref.load", samples, ripple_length(op, operand) == 1 ? position(b, 0) : i);
}

static void store(th_builder *b, th_value *sample, th_value *samples, th_value *i) {
  TH_BUILD_OP(b, .name = "memref.store", .operands = TH_VALUES(sample, samples, i));
}

static th_value *allocate_result(th_builder *b, th_op *op) {
  th_type *type = th_converted_type(b, th_op_result_type(op, 0));
  return type ? TH_BUILD(b, .name = "memref.alloc", .results = TH_TYPES(type)) : NULL;
}

static th_value *slide_at(th_builder *b, th_op *op, th_value *i) {
  th_op *loop = th_affine_for(b, 0, ripple_length(op, 1), 1, TH_VALUES(number(b, 0)));
  th_block *body = th_scf_enter(b, loop, 0);
  th_value *j = th_block_argument(body, 0), *sum = th_block_argument(body, 1);
  th_value *sample = load(b, op, 0, binary(b, "arith.addi", i, j));
  th_value *term = binary(b, "arith.mulf", sample, load(b, op, 1, j));
  th_scf_leave(b, TH_VALUES(binary(b, "arith.addf", sum, term)));
  return th_op_result(loop, 0);
}

static th_value *sample_at(th_builder *b, th_op *op, th_value *i) {
  if (th_op_kind(op) == SLIDE)
    return slide_at(b, op, i);
  if (th_op_kind(op) == REVERSE)
    return load(b, op, 0, binary(b, "arith.subi", position(b, ripple_length(op, 0) - 1), i));
  th_value *lhs = load(b, op, 0, i), *rhs = load(b, op, 1, i);
  return binary(b, th_op_kind(op) == ADD ? "arith.addf" : "arith.mulf", lhs, rhs);
}

static bool lower_to_loop(th_builder *b, th_op *op) {
  th_value *result = allocate_result(b, op);
  if (!result)
    return false;
  th_op *loop = th_affine_for(b, 0, th_type_dim(th_value_type(result), 0), 1, (th_values){0});
  th_value *i = th_block_argument(th_scf_enter(b, loop, 0), 0);
  store(b, sample_at(b, op, i), result, i);
  return th_scf_leave(b, (th_values){0}) && th_replace(op, result);
}

static bool lower_literal(th_builder *b, th_op *op) {
  th_attr *samples = th_op_attr(op, "value");
  th_value *result = allocate_result(b, op);
  for (int i = 0; result && i < th_attr_count(samples); i++) {
    th_value *sample = number(b, th_attr_float_at(samples, i));
    store(b, sample, result, position(b, i));
  }
  return th_replace(op, result);
}

// The set's data is the declaration of the host's function.
static bool lower_print(th_builder *b, th_op *op) {
  th_op *host = th_pattern_shared_data(b);
  th_value *samples = th_converted(b, th_op_operand(op, 0));
  th_value *any_length = TH_BUILD(b, .name = "memref.cast", .operands = TH_VALUES(samples),
                                  .results = th_type_inputs(th_func_type(host)));
  th_attr *callee = th_attr_get_symbol_ref(TH_ATTRS(th_symbol_name(host)));
  TH_BUILD_OP(b, .kind = TH_FUNC_CALL, .operands = TH_VALUES(any_length),
              .attrs = TH_NAMED_ATTRS(th_named("callee", callee)));
  th_op_erase(op);
  return true;
}

static const th_pattern patterns[] = {
    {LITERAL, TH_REWRITE(lower_literal)}, {PRINT, TH_REWRITE(lower_print)},
    {ADD, TH_REWRITE(lower_to_loop)},     {MULTIPLY, TH_REWRITE(lower_to_loop)},
    {REVERSE, TH_REWRITE(lower_to_loop)}, {SLIDE, TH_REWRITE(lower_to_loop)}};

static bool is_legal(th_op *op, void *data) {
  (void)data;
  return th_op_dialect(op) != th_dialect_find(th_op_context(op), "ripple");
}

static bool lower(th_pass *pass, th_op *module) {
  static const char declaration[] = "func.func private @ripple.print(memref<?xf64>)";
  th_context *context = th_pass_context(pass);
  th_op *parsed = th_parse(context, (th_text){declaration, sizeof declaration - 1}, NULL);
  th_op *host = th_block_first(th_op_body(parsed, 0));
  th_op_move(host, th_at_start(th_op_body(module, 0)));
  th_pattern_set *set = th_pattern_set_create(context, host);
  th_pattern_set_add(set, patterns, TH_COUNT(patterns));
  bool succeeded =
      th_convert_types(module, set, is_legal, &(th_type_converter){.convert = lower_type});
  th_pattern_set_destroy(set);
  return succeeded;
}

const th_pass_def ripple_lower_pass = {"ripple-lower", "Lower signals to loops over memrefs",
                                       .run = lower, .anchor = "builtin.module"};
