// Finds out how an operand of f32 is made from narrow values, in whatever way the program says it.
#ifndef TINYHLO_LOWER_NARROW_WEIGHTS_H
#define TINYHLO_LOWER_NARROW_WEIGHTS_H

#include "lower/narrow/layout.h"
#include "runtime/narrow_matmul.h"

typedef struct {
  th_value *tensor;
  th_factors factors;
} th_source;

// The operand is `stored`, widened and taken through the steps of runtime/narrow_matmul.h.
typedef struct {
  th_source stored;
  // If its elements are full of values of 4 bits, their type; else NULL. The strides count values.
  th_type *nibble;
  int64_t steps[TH_RT_NARROW_MAX_STEPS];
  th_source operands[TH_RT_NARROW_MAX_OPERANDS];
  int step_count, operand_count;
} th_narrow_weights;

// weights.c
bool th_find_narrow_weights(th_source operand, th_narrow_weights *found);

// nibbles.c: if the source's values are unpacked from bytes or words, goes on to those, and returns
// the type of the values. Else returns NULL.
th_type *th_find_nibbles(th_source *source);

// sink.c: takes slices and gathers of widened weights before they are widened. Returns whether it
// found any.
bool th_sink_widening(th_op *function);

#endif
