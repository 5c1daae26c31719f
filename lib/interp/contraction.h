// What dot_general and convolution share. Both convert their operands to the type that the sum is
// kept in and transpose them, so that each element of the result is the dot product of two runs.
#ifndef TINYHLO_INTERP_CONTRACTION_H
#define TINYHLO_INTERP_CONTRACTION_H

#include "interp/step.h"

// The operand as an array of accumulators, with its dimensions in the order of the three lists.
th_array *th_contraction_arrange(th_step *step, int operand, th_ints first, th_ints second,
                                 th_ints third);
// sums[place] = the sum of lhs[left + k] * rhs[right + k] for k below `depth`.
void th_contraction_sum(th_array *sums, int64_t place, const th_array *lhs, int64_t left,
                        const th_array *rhs, int64_t right, int64_t depth);
// Makes the sums the op's result.
void th_contraction_finish(th_step *step, th_array *sums);

#endif
