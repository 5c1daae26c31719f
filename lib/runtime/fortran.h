// The routines of LAPACK that are called, and how.
//
// The library holds a private copy of them, linked to the BLAS in fortran/, so they have no
// threads, memory or state of their own. A standalone program calls whichever LAPACK it is linked
// with.
#ifndef TINYHLO_RUNTIME_FORTRAN_H
#define TINYHLO_RUNTIME_FORTRAN_H

#include "runtime/blas.h"

// X(the name for real types, the name for complex ones)
// clang-format off
#define TH_RT_FORTRAN_ROUTINES(X) \
  X(geqrf, geqrf) X(geqp3, geqp3) X(orgqr, ungqr) X(ormqr, unmqr) X(gehrd, gehrd) X(sytrd, hetrd) \
  X(gees, gees) X(syevd, heevd) X(geev, geev) X(gesdd, gesdd) X(gesvd, gesvd)
#define TH_RT_FORTRAN_NUMBER(real, other) TH_RT_FORTRAN_##real,
#define TH_RT_FORTRAN_DECLARATION(real, other) th_rt_function s##real##_, d##real##_, c##other##_, z##other##_;
#define TH_RT_FORTRAN_ADDRESSES(real, other) {s##real##_, d##real##_, c##other##_, z##other##_},
typedef enum { TH_RT_NO_FORTRAN, TH_RT_FORTRAN_ROUTINES(TH_RT_FORTRAN_NUMBER) } th_rt_fortran_routine;
// clang-format on

// Fortran takes the length of each character argument after all the others. Every such length is 1,
// so each routine is called with its own arguments and then as many ones as fill this many places.
enum { TH_RT_FORTRAN_PLACES = 17 };

static inline void th_rt_call_with_lengths(th_rt_function *function, void *const *arguments,
                                           size_t count) {
  typedef uintptr_t word;
  typedef void routine(word, word, word, word, word, word, word, word, word, word, word, word, word,
                       word, word, word, word);
  word w[TH_RT_FORTRAN_PLACES];
  for (size_t i = 0; i < TH_RT_FORTRAN_PLACES; i++)
    w[i] = i < count ? (word)arguments[i] : 1;
  ((routine *)function)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7], w[8], w[9], w[10], w[11],
                        w[12], w[13], w[14], w[15], w[16]);
}

// Calls the routine for the type of `blas`.
TH_RT_KERNEL void th_rt_call_fortran(const th_rt_blas *blas, th_rt_fortran_routine routine,
                                     void *const *arguments, size_t count);

// A LAPACK that is not the private one may have threads of its own, and need not be safe to call
// from several.
#ifndef TH_RT_STANDALONE
enum { TH_RT_HAS_FORTRAN = 1, TH_RT_FORTRAN_IS_PRIVATE = 1 };
#elif defined(TH_RT_LINKS_LAPACK)
enum { TH_RT_HAS_FORTRAN = 1, TH_RT_FORTRAN_IS_PRIVATE = 0 };

TH_RT_FORTRAN_ROUTINES(TH_RT_FORTRAN_DECLARATION)

TH_RT_KERNEL void th_rt_call_fortran(const th_rt_blas *blas, th_rt_fortran_routine routine,
                                     void *const *arguments, size_t count) {
  static th_rt_function *const linked[][TH_RT_BLAS_TYPES] = {
      {0}, TH_RT_FORTRAN_ROUTINES(TH_RT_FORTRAN_ADDRESSES)};
  th_rt_call_with_lengths(linked[routine][th_rt_blas_type(blas)], arguments, count);
}
#else
enum { TH_RT_HAS_FORTRAN = 0, TH_RT_FORTRAN_IS_PRIVATE = 0 };

// th_rt_run_lapack refuses a call that would come here.
TH_RT_KERNEL void th_rt_call_fortran(const th_rt_blas *blas, th_rt_fortran_routine routine,
                                     void *const *arguments, size_t count) {}
#endif

#endif
