// Custom calls, by the convention of runtime/custom_call.h. A layout is only another set of
// strides: an operand is copied if it does not lie that way already, and a result never is.
#include "interp/kernel_call.h"
#include "lower/kernels/elements.h"

static bool lay_out(th_layout *layout) {
  const th_kernel *kernel = &layout->kernel;
  th_dims order;
  for (int i = 0; i < kernel->inputs.count; i++) {
    if (!th_custom_call_order(kernel->op, "operand_layouts", i, kernel->inputs.at[i].shape.count,
                              &order))
      return false;
    th_layout_order(layout, i, th_dims_ints(&order));
  }
  for (int i = 0; i < kernel->outputs.count; i++) {
    th_view output = kernel->outputs.at[i];
    if (!th_custom_call_order(kernel->op, "result_layouts", i, output.shape.count, &order))
      return false;
    if (!th_view_is_row_major(th_view_transpose(kernel->arena, output, th_dims_ints(&order))))
      return th_op_error(kernel->op, "needs output %d to have the layout that it states", i);
  }
  return true;
}

bool th_check_custom_call(th_op *op) {
  const char *fault = th_custom_call_fault(op);
  return !fault || th_op_error(op, "cannot run: %s", fault);
}

static bool lower_call(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  th_op *op = kernel->op;
  if (!th_check_custom_call(op))
    return false;
  int input_count = kernel->inputs.count, count = input_count + kernel->outputs.count;
  th_rt_buffer *described = TH_NEW_ARRAY(lowering->arena, th_rt_buffer, count); // only their types
  th_value **addresses = TH_NEW_ARRAY(lowering->arena, th_value *, count);
  th_value *buffers = th_loops_allocate(loops, count * (int64_t)sizeof(th_rt_buffer));
  for (int i = 0; i < count; i++) {
    th_rt_buffer_type *type = TH_NEW(lowering->arena, th_rt_buffer_type);
    *type = th_describe_buffer(
        (i < input_count ? op->operands[i] : op->results[i - input_count])->type);
    described[i].type = type;
    addresses[i] = th_address(lowering, th_view_of(lowering->arena, kernel->fusion->operands[i]));
    size_t size = offsetof(th_rt_buffer_type, sizes) + sizeof(int64_t) * type->rank;
    th_value *index = th_loops_i64(loops, i), *descriptor = th_loops_descriptor(loops, type, size);
    th_loops_call(loops, TH_RT_ROW(bind_buffer),
                  TH_VALUES(buffers, index, descriptor, addresses[i]));
  }

  th_text call = th_describe_custom_call(op);
  th_value *descriptor = th_loops_descriptor(loops, call.at, call.size);
  th_target_class target = th_custom_call_class(op);
  if (target == TH_TARGET_LAPACK) {
    int64_t size = th_lapack_scratch_bytes(op, (const void *)call.at, described);
    if (size < 0)
      return false;
    th_loops_call(loops, TH_RT_ROW(lapack),
                  TH_VALUES(descriptor, buffers, th_loops_allocate(loops, size)));
  } else {
    th_loops_call(loops, target == TH_TARGET_ASSERTION ? TH_RT_ROW(assert) : TH_RT_ROW(custom_call),
                  TH_VALUES(descriptor, buffers));
  }
  // These keep the buffers live until here.
  for (int i = 0; i < count; i++)
    th_loops_call(loops, TH_RT_ROW(unbind_buffer), TH_VALUES(addresses[i]));
  return true;
}

static bool lower_check(th_lowering *lowering, const th_kernel *kernel) {
  return th_check_custom_call(kernel->op) && th_lower_check(lowering, kernel);
}

static bool is_check(const th_kernel *kernel) {
  return th_custom_call_class(kernel->op) == TH_TARGET_CHECK;
}
static bool is_assertion(const th_kernel *kernel) {
  return th_custom_call_class(kernel->op) == TH_TARGET_ASSERTION;
}
static bool is_lapack(const th_kernel *kernel) {
  return th_custom_call_class(kernel->op) == TH_TARGET_LAPACK;
}
static bool is_hosts(const th_kernel *kernel) {
  return th_custom_call_class(kernel->op) == TH_TARGET_HOST;
}

const th_kernel_rule th_custom_call_kernels[] = {
    {TH_HLO_CUSTOM_CALL, TH_CALLS(check), lower_check, is_check,
     .lay_out = th_lay_out_all_row_major},
    {TH_HLO_CUSTOM_CALL, TH_CALLS(assert), lower_call, is_assertion, lay_out,
     .takes_strided_outputs = true},
    {TH_HLO_CUSTOM_CALL, TH_CALLS(lapack), lower_call, is_lapack, lay_out,
     .takes_strided_outputs = true},
    {TH_HLO_CUSTOM_CALL, TH_CALLS(custom_call), lower_call, is_hosts, lay_out,
     .takes_strided_outputs = true},
    {0},
};
