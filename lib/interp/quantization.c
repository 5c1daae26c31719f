// Quantization, which cannot run.
#include "interp/step.h"

static const char *is_quantized(th_op *op) {
  (void)op;
  return "quantized arithmetic is not supported";
}

const th_step_rule th_step_quantization_rules[] = {
    {TH_HLO_UNIFORM_DEQUANTIZE, .objection = is_quantized},
    {TH_HLO_UNIFORM_QUANTIZE, .objection = is_quantized},
    {0},
};
