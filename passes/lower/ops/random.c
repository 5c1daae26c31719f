// Random bits and numbers are one call of the runtime each.
#include "interp/kernel_call.h"
#include "lower/lowering.h"
#include "tinyhlo/hlo.h"

static bool lower_rng_bit_generator(th_lowering *lowering, th_op *op) {
  th_rt_random_bits_descriptor descriptor;
  if (!th_describe_random_bits(op, th_op_operand_type(op, 0), &descriptor))
    return false;
  size_t size = offsetof(th_rt_random_bits_descriptor, sizes) + sizeof(int64_t) * descriptor.rank;
  th_value *described = th_loops_descriptor(&lowering->loops, &descriptor, size);
  th_value *state = th_dense_operand(lowering, op, 0);
  th_value *new_state = th_address(lowering, th_allocate_result(lowering, op, 0));
  th_value *out = th_address(lowering, th_allocate_result(lowering, op, 1));
  th_loops_call(&lowering->loops, "th_rt_random_bits", TH_PASS_ENV,
                TH_VALUES(described, new_state, out, state));
  return true;
}

static bool lower_rng(th_lowering *lowering, th_op *op) {
  th_rt_random_descriptor descriptor =
      th_describe_random(op, th_type_count(th_op_result_type(op, 0)));
  th_value *described = th_loops_descriptor(&lowering->loops, &descriptor, sizeof descriptor);
  th_value *a = th_dense_operand(lowering, op, 0), *b = th_dense_operand(lowering, op, 1);
  th_value *out = th_address(lowering, th_allocate_result(lowering, op, 0));
  th_loops_call(&lowering->loops, "th_rt_random", TH_PASS_ENV, TH_VALUES(described, out, a, b));
  return true;
}

const th_lowering_rule th_lower_random_rules[] = {
    {TH_HLO_RNG, lower_rng},
    {TH_HLO_RNG_BIT_GENERATOR, lower_rng_bit_generator},
    {TH_HLO_RNG_NORMAL, lower_rng},
    {TH_HLO_RNG_UNIFORM, lower_rng},
    {0},
};
