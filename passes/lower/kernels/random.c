// Random bits and numbers are one call of the runtime each.
#include "interp/kernel_call.h"
#include "lower/kernels/kernel.h"

static bool lower_rng_bit_generator(th_lowering *lowering, const th_kernel *kernel) {
  th_rt_random_bits_descriptor descriptor;
  if (!th_describe_random_bits(kernel->op, kernel->op->operands[0]->type, &descriptor))
    return false;
  size_t size = offsetof(th_rt_random_bits_descriptor, sizes) + sizeof(int64_t) * descriptor.rank;
  th_call_kernel(lowering, TH_RT_ROW(random_bits), &descriptor, size,
                 TH_VIEWS(kernel->outputs.at[0], kernel->outputs.at[1], kernel->inputs.at[0]));
  return true;
}

static bool lower_rng(th_lowering *lowering, const th_kernel *kernel) {
  th_view result = kernel->outputs.at[0];
  th_rt_random_descriptor descriptor = th_describe_random(kernel->op, result.count);
  th_call_kernel(lowering, TH_RT_ROW(random), &descriptor, sizeof descriptor,
                 TH_VIEWS(result, kernel->inputs.at[0], kernel->inputs.at[1]));
  return true;
}

const th_kernel_rule th_random_kernels[] = {
    {TH_HLO_RNG, TH_CALLS(random), .lower = lower_rng},
    {TH_HLO_RNG_BIT_GENERATOR, TH_CALLS(random_bits), lower_rng_bit_generator,
     .lay_out = th_lay_out_all_row_major},
    {TH_HLO_RNG_NORMAL, TH_CALLS(random), .lower = lower_rng},
    {TH_HLO_RNG_UNIFORM, TH_CALLS(random), .lower = lower_rng},
    {0},
};
