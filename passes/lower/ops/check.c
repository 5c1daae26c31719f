// A check is one call of the runtime, which compares two dense tensors.
#include "interp/kernel_call.h"
#include "lower/lowering.h"

bool th_lower_check(th_lowering *lowering, th_op *op) {
  th_check check;
  th_check_of(op, &check);
  if (!check.expected && !th_attr_is(check.expected_constant, TH_ATTR_DENSE))
    return th_op_error(op, "cannot run: the elements it expects are missing");
  th_view *actual = th_operand_view(lowering, op, 0);
  th_view *expected = check.expected ? th_view_of(lowering, check.expected)
                                     : th_view_of_constant(lowering, check.expected_constant);
  if (th_type_kind(actual->type) != TH_TYPE_TENSOR ||
      !th_types_compatible(actual->type, expected->type))
    return th_op_error(op, "needs two tensors of one type, but got %s and %s",
                       th_type_str(actual->type), th_type_str(expected->type));

  th_rt_check_descriptor descriptor = th_describe_check(&check, actual->type);
  size_t size = offsetof(th_rt_check_descriptor, sizes) + sizeof(int64_t) * descriptor.rank;
  th_value *described = th_loops_descriptor(&lowering->loops, &descriptor, size);
  th_value *actual_address = th_address(lowering, th_contiguous(lowering, actual));
  th_value *expected_address = th_address(lowering, th_contiguous(lowering, expected));
  th_loops_call(&lowering->loops, "th_rt_check", TH_PASS_ENV_AND_SITE,
                TH_VALUES(described, actual_address, expected_address));
  return true;
}

const th_lowering_rule th_lower_check_rules[] = {
    {TH_CHECK_EXPECT_ALMOST_EQ, th_lower_check}, {TH_CHECK_EXPECT_ALMOST_EQ_CONST, th_lower_check},
    {TH_CHECK_EXPECT_CLOSE, th_lower_check},     {TH_CHECK_EXPECT_EQ, th_lower_check},
    {TH_CHECK_EXPECT_EQ_CONST, th_lower_check},  {0},
};
