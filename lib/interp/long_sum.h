// A sum of so many floats that it would drift. What each addition rounds off is summed apart.
#ifndef TINYHLO_INTERP_LONG_SUM_H
#define TINYHLO_INTERP_LONG_SUM_H

#include "runtime/contraction.h" // for TH_RT_LONGEST_SERIAL_SUM

#include <math.h>

typedef struct {
  double sum, error;
} th_long_sum;

static inline void th_long_sum_add(th_long_sum *total, double term) {
  double sum = total->sum + term, taken = sum - total->sum;
  total->error += (total->sum - (sum - taken)) + (term - taken);
  total->sum = sum;
}

// Adding the error would turn an infinity into NaN, and -0 into 0.
static inline double th_long_sum_value(th_long_sum total) {
  return isfinite(total.error) && total.error != 0 ? total.sum + total.error : total.sum;
}

#endif
