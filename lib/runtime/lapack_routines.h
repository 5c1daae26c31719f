// The routines behind JAX's LAPACK calls: what each takes, and how it is called on one matrix.
#ifndef TINYHLO_RUNTIME_LAPACK_ROUTINES_H
#define TINYHLO_RUNTIME_LAPACK_ROUTINES_H

#include "runtime/fortran.h"

enum { TH_RT_LAPACK_MAX_BUFFERS = 9, TH_RT_LAPACK_MAX_OPTIONS = 4 };

// One matrix of a batch. Fortran takes everything by address, so it all has a field.
typedef struct th_rt_lapack_job {
  th_rt_blas blas;
  th_rt_fortran_routine fortran;
  int is_complex, part_bytes;
  int m, n, k, p, q; // the sizes that a signature names
  int rows;          // m, but at least 1: the leading dimension of most matrices
  char options[TH_RT_LAPACK_MAX_OPTIONS];
  char *in[TH_RT_LAPACK_MAX_BUFFERS], *out[TH_RT_LAPACK_MAX_BUFFERS];
  char *work, *real_work, *integer_work;
  int work_count, real_work_count, integer_work_count, info;
} th_rt_lapack_job;

// How many elements each of a routine's three work arrays needs.
typedef struct th_rt_lapack_work {
  int64_t numbers, reals, integers;
} th_rt_lapack_work;

typedef struct th_rt_lapack_routine {
  const char *name;  // the target, but for any "lapack_", the letter for the type, and "_ffi"
  const char *types; // the letters that it exists for; NULL if the target has no letter
  // The operands, `>`, and the results, with a space between any two. Each is a letter for its
  // elements: T for the call's own, R for its real and C for its complex counterpart, or I for i32;
  // then a letter for each size after the batch's:
  //   m, n  rows and columns      k  the lesser of m and n      j  n - 1
  //   s     m and n at once       q  any size                   a  m on the left side, else n
  //   p     at most k             r  at most a and q
  //   u, v  the columns of U and the rows of V in a singular value decomposition
  // A result that starts as a copy of an operand ends in that operand's number. A last result `I`
  // receives LAPACK's `info`.
  const char *signature;
  // Entries of the backend_config that hold a character, each with those it may be: "uplo=LU". One
  // that holds a boolean has a character for true and one for false: "left?LR".
  const char *options[TH_RT_LAPACK_MAX_OPTIONS];
  void (*call)(th_rt_lapack_job *job);
  th_rt_fortran_routine fortran;
  th_rt_lapack_work (*work)(const th_rt_lapack_job *job); // NULL if it needs none
} th_rt_lapack_routine;

// NULL if no routine serves the target. `letter` becomes the one for its type, or 0 if it has none.
TH_RT_KERNEL const th_rt_lapack_routine *th_rt_find_lapack_routine(const char *target,
                                                                   char *letter);

#endif
