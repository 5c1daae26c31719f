// A check is one call of the runtime, which compares two dense tensors.
#include "interp/kernel_call.h"
#include "lower/kernels/elements.h"

// The runtime reads every element, so a splat is written out.
static th_value *constant_address(th_lowering *lowering, th_attr *constant, th_view like) {
  th_value *bytes = th_loops_global(&lowering->loops, constant);
  if (!th_attr_is_splat(constant))
    return bytes;
  th_bind_storage(lowering, bytes,
                  (th_storage){.size = th_type_size(like.element), .constant = constant});
  th_view dense = th_allocate_scratch(lowering, like.element, like.shape);
  th_view splat = {bytes, .element = like.element};
  th_lower_copy(lowering, th_view_splat(lowering->arena, splat, like.shape), dense);
  return dense.base;
}

th_value *th_prepare_check(th_loops *loops, th_op *op, th_check *check) {
  th_check_of(op, check);
  if (!check->expected && !th_attr_is(check->expected_constant, TH_ATTR_DENSE)) {
    th_op_error(op, "cannot run: the elements it expects are missing");
    return NULL;
  }
  th_type *type = op->operands[0]->type;
  th_type *wanted =
      check->expected ? check->expected->type : th_attr_type(check->expected_constant);
  if (!th_types_compatible(type, wanted)) {
    th_op_error(op, "needs two tensors of one type, but got %s and %s", th_type_str(type),
                th_type_str(wanted));
    return NULL;
  }
  th_rt_check_descriptor descriptor = th_describe_check(check, type);
  size_t size = offsetof(th_rt_check_descriptor, sizes) + sizeof(int64_t) * descriptor.rank;
  return th_loops_descriptor(loops, &descriptor, size);
}

bool th_lower_check(th_lowering *lowering, const th_kernel *kernel) {
  th_check check;
  th_value *described = th_prepare_check(&lowering->loops, kernel->op, &check);
  if (!described)
    return false;
  th_view actual = kernel->inputs.at[0];
  th_value *expected = check.expected
                           ? th_address(lowering, th_kernel_input(kernel, check.expected))
                           : constant_address(lowering, check.expected_constant, actual);
  th_loops_call(&lowering->loops, TH_RT_ROW(check),
                TH_VALUES(described, th_address(lowering, actual), expected));
  return true;
}

#define CHECK(kind)                                                                                \
  { kind, TH_CALLS(check), th_lower_check, .lay_out = th_lay_out_all_row_major }

const th_kernel_rule th_check_kernels[] = {
    CHECK(TH_CHECK_EXPECT_ALMOST_EQ), CHECK(TH_CHECK_EXPECT_ALMOST_EQ_CONST),
    CHECK(TH_CHECK_EXPECT_CLOSE),     CHECK(TH_CHECK_EXPECT_EQ),
    CHECK(TH_CHECK_EXPECT_EQ_CONST),  {0},
};
