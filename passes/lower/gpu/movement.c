// Copies, bitcasts and maps: a thread for each element.
#include "lower/gpu/gpu.h"

th_op *th_gpu_copy(th_gpu *gpu, th_view source, th_view target) {
  if (!target.count)
    return NULL;
  th_value *number = th_gpu_begin_each(gpu, "copy", target.count);
  th_gpu_set(gpu, th_gpu_get(gpu, source, number), target, number);
  return th_gpu_end_each(gpu);
}

void th_gpu_bitcast(th_gpu *gpu, const th_kernel *kernel) {
  th_view operand = kernel->inputs.at[0];
  if (th_casts_whole_bytes(kernel)) {
    th_value *number = th_gpu_begin_each(gpu, "bitcast", operand.count);
    th_gpu_set(gpu, th_gpu_get(gpu, operand, number), th_result_as_operand(&gpu->lowering, kernel),
               number);
  } else {
    th_ints shape = th_wider_shape(kernel);
    th_value *number = th_gpu_begin_each(gpu, "bitcast", th_ints_product(shape));
    th_shift_bits(&gpu->lowering, kernel, th_gpu_unravel(gpu, number, shape));
  }
  th_gpu_end_each(gpu);
}

void th_gpu_map(th_gpu *gpu, const th_kernel *kernel) {
  th_view result = kernel->outputs.at[0];
  th_nest nest = th_gpu_unravel(gpu, th_gpu_begin_each(gpu, "map", result.count), result.shape);
  th_place place = th_builder_place(th_gpu_loops(gpu)->builder);
  if (!th_map_element(&gpu->lowering, kernel, nest.indices))
    th_gpu_recover(gpu, place);
  th_gpu_end_each(gpu);
}
