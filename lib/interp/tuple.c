// Tuples.
#include "interp/step.h"

static void tuple(th_step *step) {
  step->results[0] = th_step_tuple(step, step->operands, step->operand_count);
}

static void get_tuple_element(th_step *step) {
  step->results[0] = th_array_members(step->operands[0])[th_op_int(step->op, "index", 0)];
}

const th_step_rule th_step_tuple_rules[] = {
    {TH_HLO_GET_TUPLE_ELEMENT, .run = get_tuple_element},
    {TH_HLO_TUPLE, .run = tuple},
    {0},
};
