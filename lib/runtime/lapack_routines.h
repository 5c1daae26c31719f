// The routines behind JAX's LAPACK calls: what each takes, and how it is called on one matrix.
#ifndef TINYHLO_RUNTIME_LAPACK_ROUTINES_H
#define TINYHLO_RUNTIME_LAPACK_ROUTINES_H

#include "runtime/kernel.h"

enum { TH_RT_LAPACK_MAX_BUFFERS = 9, TH_RT_LAPACK_MAX_OPTIONS = 4 };

// One matrix of a batch. Fortran takes everything by address, so it all has a field.
typedef struct th_rt_lapack_job {
  th_rt_function *routine;
  int is_complex, part_bytes;
  int m, n, k, p; // the sizes that a signature names
  int rows;       // m, but at least 1: the leading dimension of most matrices
  char options[TH_RT_LAPACK_MAX_OPTIONS];
  char *in[TH_RT_LAPACK_MAX_BUFFERS], *out[TH_RT_LAPACK_MAX_BUFFERS];
  char *work, *real_work, *integer_work;
  int work_count, info;
} th_rt_lapack_job;

typedef enum {
  TH_RT_NO_WORK,
  TH_RT_PANELS_OF_WORK, // a block of columns and one of rows
  TH_RT_SQUARES_OF_WORK // and several square matrices
} th_rt_lapack_work;

typedef struct th_rt_lapack_routine {
  const char *name;  // without the letter for the type
  const char *types; // the letters that it exists for
  // The operands, `>`, and the results, with a space between any two. Each is a letter for its
  // elements: T for the call's own, R for its real and C for its complex counterpart, or I for i32;
  // then a letter for each size after the batch's:
  //   m, n  rows and columns      k  the lesser of m and n      j  n - 1
  //   s     m and n at once       p  any size                   a  m on the left side, else n
  //   u, v  the columns of U and the rows of V in a singular value decomposition
  // A result that starts as a copy of an operand ends in that operand's number. A last result `I`
  // receives LAPACK's `info`.
  const char *signature;
  // Entries of the backend_config that hold a character, each with those it may be: "uplo=LU".
  const char *options[TH_RT_LAPACK_MAX_OPTIONS];
  th_rt_lapack_work work;
  void (*call)(th_rt_lapack_job *job);
} th_rt_lapack_routine;

// NULL if there is none of that name, such as "spotrf", which need not end in a zero.
TH_RT_KERNEL const th_rt_lapack_routine *th_rt_find_lapack_routine(const char *name, size_t length);

#endif
