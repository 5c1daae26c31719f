// The check dialect, through the kernel that compiled code uses too.
#include "interp/evaluator.h"
#include "interp/kernel_call.h"

void th_step_check(th_step *step) {
  th_check check;
  th_check_of(step->op, &check);
  th_array *actual = step->operands[0];
  th_array *expected =
      check.expected ? step->operands[1] : th_step_constant(step, check.expected_constant);
  if (actual->element.kind == TH_ARRAY_TUPLE)
    th_step_fail(step, "can compare only tensors");
  th_type *type = th_array_type(actual);
  if (type != th_array_type(expected))
    th_step_fail(step, "failed: got a %s, expected a %s", th_type_str(type),
                 th_type_str(th_array_type(expected)));
  th_rt_check_descriptor descriptor = th_describe_check(&check, type);
  th_rt_check(th_step_env(step), TH_STEP_SITE, &descriptor, actual->data, expected->data);
  th_step_check_env(step);
}

static const char *lacks_data(th_op *op) {
  return th_attr_is(th_op_attr(op, "value"), TH_ATTR_DENSE) ? NULL
                                                            : "the elements it expects are missing";
}

static const char *needs_probes(th_op *op) {
  (void)op;
  return "it needs the files that StableHLO's own interpreter writes";
}

const th_step_rule th_step_check_rules[] = {
    {TH_CHECK_EXPECT_ALMOST_EQ, .run = th_step_check},
    {TH_CHECK_EXPECT_ALMOST_EQ_CONST, th_step_check, lacks_data},
    {TH_CHECK_EXPECT_CLOSE, .run = th_step_check},
    {TH_CHECK_EXPECT_EQ, .run = th_step_check},
    {TH_CHECK_EXPECT_EQ_CONST, th_step_check, lacks_data},
    {TH_CHECK_EXPECT_SERIALIZED_EQ, .objection = needs_probes},
    {0},
};
