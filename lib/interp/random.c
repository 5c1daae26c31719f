// Random bits and numbers, from the generators that compiled code uses too.
#include "runtime/random.h"

#include "interp/evaluator.h"
#include "ir/number.h"

static void rng_bit_generator(th_step *step) {
  th_array *state = step->operands[0];
  th_array *new_state = th_step_result(step, 0, state->shape);
  th_array *output = th_step_result(step, 1, th_type_shape(th_op_result_type(step->op, 1)));
  bool is_three_fry = th_hlo_rng_algorithm_of(step->op) == TH_HLO_THREE_FRY;
  th_rt_random_bits_descriptor descriptor = {.algorithm =
                                                 is_three_fry ? TH_RT_THREE_FRY : TH_RT_PHILOX,
                                             .state_words = state->count * state->element.size / 8,
                                             .element_bytes = output->element.size,
                                             .rank = output->shape.count};
  if (state->count * state->element.width != 128 && state->count * state->element.width != 192)
    th_step_fail(step, "needs a state of 128 or 192 bits, not %s",
                 th_type_str(th_array_type(state)));
  memcpy(descriptor.sizes, output->shape.at, sizeof(int64_t) * output->shape.count);
  th_rt_random_bits(&(th_rt_env){0}, &descriptor, new_state->data, output->data, state->data);
  for (int64_t i = 0; output->element.width < 8 && i < output->count; i++)
    output->data[i] &= (1 << output->element.width) - 1;
}

// Whether the op is in the function that was called from outside, and in no loop.
static bool runs_once(th_step *step) {
  int depth = 1;
  th_op *parent = th_op_parent(step->op);
  for (; th_op_kind(parent) == TH_HLO_IF || th_op_kind(parent) == TH_HLO_CASE; depth++)
    parent = th_op_parent(parent);
  return th_op_has_trait(parent, TH_FUNCTION) && depth == step->evaluator->depth;
}

// Integers are drawn in 64 bits, which holds the limits of any width with their signs.
static void rng(th_step *step) {
  th_type *element = th_type_element(th_op_result_type(step->op, 0));
  bool is_float = th_type_kind(element) == TH_TYPE_FLOAT;
  bool is_normal = th_hlo_distribution_of(step->op) == TH_HLO_NORMAL;
  th_type *drawn = is_float ? element : th_type_get_int(th_op_context(step->op), 64);
  th_array *a = th_step_convert(step, step->operands[0], drawn);
  th_array *b = th_step_convert(step, step->operands[1], drawn);
  th_array *numbers = th_step_array(step, drawn, th_step_operand_ints(step, 2, -1));
  th_rt_random_descriptor descriptor = {.distribution = is_normal  ? TH_RT_NORMAL_FLOAT
                                                        : is_float ? TH_RT_UNIFORM_FLOAT
                                                                   : TH_RT_UNIFORM_INTEGER,
                                        .element_bytes = numbers->element.size,
                                        .float_format =
                                            th_float_infos[numbers->element.float_kind].format,
                                        .count = numbers->count,
                                        .seed = th_op_int(step->op, "seed", 0),
                                        .seed2 = th_op_int(step->op, "seed2", 0),
                                        .op_number = step->plan->random_number,
                                        .runs_once = runs_once(step)};
  th_rt_random(th_step_env(step), &descriptor, numbers->data, a->data, b->data);
  step->results[0] = th_step_convert(step, numbers, element);
}

static const char *draws_complex(th_op *op) {
  return th_type_kind(th_type_element(th_op_result_type(op, 0))) == TH_TYPE_COMPLEX
             ? "complex numbers have no distribution"
             : NULL;
}

const th_step_rule th_step_random_rules[] = {
    {TH_HLO_RNG, rng, draws_complex},
    {TH_HLO_RNG_BIT_GENERATOR, .run = rng_bit_generator},
    {TH_HLO_RNG_NORMAL, rng, draws_complex},
    {TH_HLO_RNG_UNIFORM, rng, draws_complex},
    {0},
};
