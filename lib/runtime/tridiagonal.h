// Solves tridiagonal systems by Gaussian elimination with row exchanges.
#ifndef TINYHLO_RUNTIME_TRIDIAGONAL_H
#define TINYHLO_RUNTIME_TRIDIAGONAL_H

#include "runtime/kernel.h"

// Row i of the matrix holds lower[i], diagonal[i] and upper[i]. All four arrays are overwritten:
// `b`, which is column-major, with the solution.
typedef struct th_rt_tridiagonal_system {
  int part_bytes, is_complex;
  int64_t rows, columns; // of `b`
  void *lower, *diagonal, *upper, *b;
  // Whether to enlarge a pivot that would make the solution overflow, which inverse iteration
  // needs.
  int perturbs;
} th_rt_tridiagonal_system;

// Returns LAPACK's `info`: 0, or the number from 1 of the row whose pivot is 0.
TH_RT_KERNEL int th_rt_solve_tridiagonal(const th_rt_tridiagonal_system *system);

#endif
