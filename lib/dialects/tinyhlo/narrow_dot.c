// Making and checking a tinyhlo.narrow_dot.
#include "dialects/tinyhlo/narrow_dot.h"

#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"

static const char *const step_names[] = {"add",    "subtract",      "multiply",
                                         "divide", "round_to_bf16", "round_to_f16"};

int th_narrow_kind(th_type *element) {
  int width = th_type_width(element);
  if (th_type_kind(element) == TH_TYPE_INTEGER && (width == 8 || width == 4))
    return (width == 8 ? TH_RT_NARROW_I8 : TH_RT_NARROW_I4) + th_type_is_unsigned(element);
  if (th_type_kind(element) != TH_TYPE_FLOAT)
    return -1;
  return width <= 8                           ? TH_RT_NARROW_F8
         : th_type_is_float(element, TH_BF16) ? TH_RT_NARROW_BF16
         : th_type_is_float(element, TH_F16)  ? TH_RT_NARROW_F16
         : th_type_is_float(element, TH_F32)  ? TH_RT_NARROW_F32
                                              : -1;
}

int th_narrow_step(th_attr *name) {
  for (int i = 0; th_attr_is(name, TH_ATTR_STRING) && i < TH_COUNT(step_names); i++)
    if (strcmp(th_attr_string(name), step_names[i]) == 0)
      return i;
  return -1;
}

th_value *th_build_narrow_dot(th_builder *builder, th_values operands, th_type *nibble,
                              th_ints steps, th_ints shape) {
  th_context *context = th_builder_context(builder);
  th_attr *names[TH_RT_NARROW_MAX_STEPS];
  for (int i = 0; i < steps.count; i++)
    names[i] = th_attr_get_string(context, step_names[steps.at[i]]);
  return TH_BUILD(builder, .kind = TH_TINYHLO_NARROW_DOT, .operands = operands,
                  .results = TH_TYPES(th_type_with_shape(operands.at[0]->type, shape)),
                  .attrs = TH_NAMED_ATTRS(
                      th_named("steps", th_attr_get_array(context, (th_attrs){names, steps.count})),
                      th_named("nibble", nibble ? th_attr_get_type(nibble) : NULL)));
}

static bool check_steps(th_op *op) {
  th_attrs steps = th_attr_elements(th_op_attr(op, "steps"));
  int operands = 0;
  for (int i = 0; i < steps.count; i++) {
    if (th_narrow_step(steps.at[i]) < 0)
      return th_op_error(op, "has the unknown step %s", th_attr_str(steps.at[i]));
    operands += th_narrow_step(steps.at[i]) <= TH_RT_STEP_DIVIDE;
  }
  return (steps.count <= TH_RT_NARROW_MAX_STEPS && operands <= TH_RT_NARROW_MAX_OPERANDS &&
          operands == op->operand_count - 2) ||
         th_op_error(op,
                     "needs at most %d steps, and an operand for each of at most %d that take one",
                     TH_RT_NARROW_MAX_STEPS, TH_RT_NARROW_MAX_OPERANDS);
}

// How many values an element of the weights holds, or 0 if the kernel cannot read it.
static int values_per_element(th_op *op) {
  th_type *element = th_value_element(op->operands[1]);
  th_attr *nibble = th_op_attr(op, "nibble");
  if (!nibble)
    return th_narrow_kind(element) > TH_RT_NARROW_F32;
  int width = th_type_kind(element) == TH_TYPE_INTEGER ? th_type_width(element) : 0;
  return th_narrow_kind(th_attr_type(nibble)) >= TH_RT_NARROW_I4 && (width == 8 || width == 32)
             ? width / 4
             : 0;
}

bool th_verify_narrow_dot(th_op *op) {
  for (int i = 0; i < op->operand_count; i++) {
    th_type *type = op->operands[i]->type;
    if (th_type_count(type) <= 0 || th_type_rank(type) != 3)
      return th_op_error(op, "needs static operands of rank 3 that are not empty");
    if (i == 1 ? !values_per_element(op)
        : i    ? th_narrow_kind(th_type_element(type)) < 0
               : !th_type_is_float(th_type_element(type), TH_F32))
      return th_op_error(op, "cannot read operand %d, a %s", i, th_type_str(type));
  }
  const int64_t *lhs = th_value_shape(op->operands[0]).at,
                *weights = th_value_shape(op->operands[1]).at;
  th_type *result = op->results[0]->type;
  bool fits = weights[0] == lhs[0] && lhs[2] % weights[2] == 0 &&
              lhs[2] / weights[2] == values_per_element(op) &&
              th_type_is_float(th_type_element(result), TH_F32) && th_type_count(result) > 0 &&
              th_type_count(result) == th_ints_product(TH_INTS(lhs[0], lhs[1], weights[1]));
  for (int i = 2; i < op->operand_count; i++) {
    int64_t groups = th_value_shape(op->operands[2]).at[2];
    fits &= lhs[2] % groups == 0 &&
            th_ints_equal(th_value_shape(op->operands[i]), TH_INTS(lhs[0], weights[1], groups));
  }
  return (fits || th_op_error(op, "has operands and a result that do not fit each other")) &&
         check_steps(op);
}
