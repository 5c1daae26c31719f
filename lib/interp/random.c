// Random bits and numbers, from the generators that compiled code uses too.
#include "interp/evaluator.h"
#include "interp/kernel_call.h"

static void rng_bit_generator(th_step *step) {
  th_array *state = step->operands[0];
  th_array *new_state = th_step_result(step, 0, state->shape);
  th_array *output = th_step_result(step, 1, th_type_shape(th_op_result_type(step->op, 1)));
  th_rt_random_bits_descriptor descriptor;
  if (!th_describe_random_bits(step->op, th_array_type(state), &descriptor))
    th_step_abandon(step);
  th_rt_random_bits(&(th_rt_env){0}, &descriptor, new_state->data, output->data, state->data);
}

static void rng(th_step *step) {
  th_array *result = th_step_result(step, 0, th_step_operand_ints(step, 2, -1));
  th_rt_random_descriptor descriptor = th_describe_random(step->op, result->count);
  descriptor.runs_once &= !step->evaluator->open_calls;
  th_rt_random(th_step_env(step), &descriptor, result->data, step->operands[0]->data,
               step->operands[1]->data);
}

const th_step_rule th_step_random_rules[] = {
    {TH_HLO_RNG, .run = rng},
    {TH_HLO_RNG_BIT_GENERATOR, .run = rng_bit_generator},
    {TH_HLO_RNG_NORMAL, .run = rng},
    {TH_HLO_RNG_UNIFORM, .run = rng},
    {0},
};
