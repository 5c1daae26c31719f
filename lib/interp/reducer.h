// Applies the body of a reduce, a reduce_window, a select_and_scatter or a scatter.
#ifndef TINYHLO_INTERP_REDUCER_H
#define TINYHLO_INTERP_REDUCER_H

#include "interp/long_sum.h"
#include "interp/scalar.h"
#include "interp/step.h"

typedef struct {
  th_step *step;
  int region;
  th_step_cell *cells;              // the body's arguments, and then its results
  const th_scalar_meaning *meaning; // if the body is one op with a scalar meaning
  th_long_sum *sums;                // the parts of each result, during a long sum of floats
} th_reducer;

th_reducer th_reducer_create(th_step *step, int region);
// to...[to_place] = body(left...[left_place], right...[right_place])
void th_reducer_apply(th_reducer *reducer, th_array *const *to, int64_t to_place,
                      th_array *const *left, int64_t left_place, th_array *const *right,
                      int64_t right_place);

// Between these two, the op's results, which hold their initial values, each take up to `terms`
// elements. A long sum of floats is rounded only at the end.
void th_reducer_begin(th_reducer *reducer, int64_t terms);
void th_reducer_end(th_reducer *reducer);
// results...[place] = body(results...[place], inputs...[input_place])
void th_reducer_take(th_reducer *reducer, int64_t place, th_array *const *inputs,
                     int64_t input_place);

#endif
