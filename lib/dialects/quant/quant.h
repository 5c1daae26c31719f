// The quant dialect, which has one type: integers that stand for (integer - zero point) * scale.
#ifndef TINYHLO_DIALECTS_QUANT_H
#define TINYHLO_DIALECTS_QUANT_H

#include "tinyhlo/dialect.h"

extern const th_dialect_def th_quant_dialect;

typedef struct {
  th_type *storage, *expressed;
  int64_t min, max;
  int64_t dimension; // along which the parameters vary, or -1 if there is one pair for all
  th_attr *scales;   // an array<f64>
  th_ints zero_points;
} th_quantization;

// Whether `type`, or its element type, is !quant.uniform. `quantization` may be NULL.
bool th_quantization_of(th_type *type, th_quantization *quantization);

#endif
