// Checks and assertions are the host's to judge, so it is given dense buffers to fetch. No other
// custom call runs on a GPU.
#include "interp/kernel_call.h"
#include "lower/gpu/gpu.h"

static th_value *dense_address(th_gpu *gpu, th_view view) {
  th_lowering *lowering = &gpu->lowering;
  if (!th_view_is_row_major(view) || !th_map_get(&lowering->pointers, view.base)) {
    th_view dense = th_allocate_scratch(lowering, view.element, view.shape);
    th_gpu_copy(gpu, view, dense);
    view = dense;
  }
  return th_address(lowering, view);
}

static th_value *constant_address(th_gpu *gpu, th_attr *constant, th_view like) {
  th_lowering *lowering = &gpu->lowering;
  if (!th_attr_is_splat(constant) || !like.count)
    return th_loops_global(&lowering->loops, constant);
  th_view dense = th_allocate_scratch(lowering, like.element, like.shape);
  th_value *number = th_gpu_begin_each(gpu, "fill", like.count);
  th_gpu_set(gpu, th_scalar_constant(lowering, like.element, th_attr_data(constant).at), dense,
             number);
  th_gpu_end_each(gpu);
  return dense.base;
}

void th_gpu_check(th_gpu *gpu, const th_kernel *kernel) {
  th_check check;
  th_value *descriptor = th_prepare_check(th_gpu_loops(gpu), kernel->op, &check);
  if ((gpu->failed |= !descriptor))
    return;
  th_value *actual = dense_address(gpu, kernel->inputs.at[0]);
  th_value *expected = check.expected
                           ? dense_address(gpu, th_kernel_input(kernel, check.expected))
                           : constant_address(gpu, check.expected_constant, kernel->inputs.at[0]);
  th_loops_call(th_gpu_loops(gpu), &th_gpu_functions[TH_GPU_CHECK],
                TH_VALUES(descriptor, actual, expected));
}

static void lower_assertion(th_gpu *gpu, const th_kernel *kernel) {
  th_lowering *lowering = &gpu->lowering;
  int count = kernel->inputs.count;
  th_rt_buffer_type *types = TH_NEW_ARRAY(lowering->arena, th_rt_buffer_type, count);
  th_value *values = th_allocate_bytes(lowering, 8 * (int64_t)count).base;
  th_gpu_begin(gpu, "assertion", 1, 1);
  for (int i = 0; i < count; i++) {
    th_view operand = kernel->inputs.at[i];
    th_view slot = th_view_dense(lowering->arena, values, operand.element, (th_ints){0});
    slot.offset = 8 * i / th_type_size(operand.element);
    th_store_nth(lowering, th_load_nth(lowering, operand, 0), slot, 0);
    types[i] = th_describe_buffer(kernel->op->operands[i]->type);
  }
  th_gpu_end(gpu);
  th_text call = th_describe_custom_call(kernel->op);
  th_value *descriptor = th_loops_descriptor(&lowering->loops, call.at, call.size);
  th_loops_call(&lowering->loops, &th_gpu_functions[TH_GPU_ASSERT],
                TH_VALUES(descriptor,
                          th_loops_descriptor(&lowering->loops, types, sizeof *types * count),
                          values));
}

void th_gpu_custom_call(th_gpu *gpu, const th_kernel *kernel) {
  th_target_class target = th_custom_call_class(kernel->op);
  if (!th_check_custom_call(kernel->op))
    gpu->failed = true;
  else if (target == TH_TARGET_CHECK)
    th_gpu_check(gpu, kernel);
  else if (target == TH_TARGET_ASSERTION)
    lower_assertion(gpu, kernel);
  else
    gpu->failed = !th_op_error(kernel->op, "has no form for a GPU: '%s' runs only on the CPU",
                               th_attr_string(th_op_attr(kernel->op, "call_target_name")));
}
