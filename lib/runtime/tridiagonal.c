// Elimination leaves an upper triangle of three diagonals, in `diagonal`, `upper` and `lower`, and
// back substitution follows. The arithmetic is in f64.
#include "runtime/tridiagonal.h"

#include "runtime/complex.h"

#include <float.h>
#include <math.h>

// The functions below take the system by value, so that inlining makes `is_complex` a constant.
TH_RT_INLINE th_rt_complex th_rt_band_get(th_rt_tridiagonal_system s, const void *array,
                                          int64_t i) {
  return th_rt_get_number(array, i, s.part_bytes, s.is_complex);
}

TH_RT_INLINE void th_rt_band_set(th_rt_tridiagonal_system s, void *array, int64_t i,
                                 th_rt_complex x) {
  th_rt_set_number(array, i, s.part_bytes, s.is_complex, x);
}

// x - a * b
TH_RT_INLINE th_rt_complex th_rt_band_less(th_rt_tridiagonal_system s, th_rt_complex x,
                                           th_rt_complex a, th_rt_complex b) {
  return s.is_complex ? th_rt_minus(x, th_rt_times(a, b)) : (th_rt_complex){x.re - a.re * b.re, 0};
}

TH_RT_INLINE th_rt_complex th_rt_band_over(th_rt_tridiagonal_system s, th_rt_complex a,
                                           th_rt_complex b) {
  return s.is_complex ? th_rt_divided(a, b) : (th_rt_complex){a.re / b.re, 0};
}

TH_RT_INLINE double th_rt_band_size(th_rt_complex x) { return fabs(x.re) + fabs(x.im); }

// The elements of a row from column i on.
typedef struct {
  th_rt_complex at[3];
} th_rt_band_row;

// How well a row suits as the pivot's. Where the matrix may be singular, its scale is left out.
TH_RT_INLINE double th_rt_band_merit(th_rt_tridiagonal_system s, th_rt_band_row row) {
  double size = th_rt_band_size(row.at[0]);
  return s.perturbs && size
             ? size / (size + th_rt_band_size(row.at[1]) + th_rt_band_size(row.at[2]))
             : size;
}

// Clears column i below the diagonal.
TH_RT_INLINE void th_rt_band_eliminate(th_rt_tridiagonal_system s, int64_t i) {
  const th_rt_complex zero = {0, 0};
  th_rt_band_row top = {{th_rt_band_get(s, s.diagonal, i), th_rt_band_get(s, s.upper, i), zero}};
  th_rt_band_row next = {{th_rt_band_get(s, s.lower, i + 1), th_rt_band_get(s, s.diagonal, i + 1),
                          i + 2 < s.rows ? th_rt_band_get(s, s.upper, i + 1) : zero}};
  int exchanges = th_rt_band_merit(s, next) > th_rt_band_merit(s, top);
  th_rt_band_row pivot = exchanges ? next : top, other = exchanges ? top : next;
  th_rt_complex factor =
      th_rt_band_size(other.at[0]) == 0 ? zero : th_rt_band_over(s, other.at[0], pivot.at[0]);
  th_rt_band_set(s, s.diagonal, i, pivot.at[0]);
  th_rt_band_set(s, s.upper, i, pivot.at[1]);
  th_rt_band_set(s, s.lower, i, pivot.at[2]);
  th_rt_band_set(s, s.diagonal, i + 1, th_rt_band_less(s, other.at[1], factor, pivot.at[1]));
  th_rt_band_set(s, s.upper, i + 1, th_rt_band_less(s, other.at[2], factor, pivot.at[2]));
  for (int64_t at = i; at < s.rows * s.columns; at += s.rows) {
    th_rt_complex kept = th_rt_band_get(s, s.b, at + exchanges);
    th_rt_band_set(s, s.b, at + 1,
                   th_rt_band_less(s, th_rt_band_get(s, s.b, at + !exchanges), factor, kept));
    th_rt_band_set(s, s.b, at, kept);
  }
}

// Element `at` of `b`, which is in row i, less what the rows below it contribute.
TH_RT_INLINE th_rt_complex th_rt_band_remainder(th_rt_tridiagonal_system s, int64_t i, int64_t at) {
  th_rt_complex x = th_rt_band_get(s, s.b, at);
  if (i + 1 < s.rows)
    x = th_rt_band_less(s, x, th_rt_band_get(s, s.upper, i), th_rt_band_get(s, s.b, at + 1));
  if (i + 2 < s.rows)
    x = th_rt_band_less(s, x, th_rt_band_get(s, s.lower, i), th_rt_band_get(s, s.b, at + 2));
  return x;
}

// Moves the pivot away from 0 by growing steps, until no quotient by it overflows. The first step
// is one rounding error of the triangle's largest element.
TH_RT_INLINE th_rt_complex th_rt_band_perturb(th_rt_tridiagonal_system s, int64_t i,
                                              th_rt_complex pivot, double largest) {
  double tiny = s.part_bytes == 4 ? FLT_MIN : DBL_MIN, least = 0;
  for (int64_t at = i; at < s.rows * s.columns; at += s.rows)
    least = fmax(least, th_rt_band_size(th_rt_band_remainder(s, i, at)) * tiny);
  double step = fmax(largest * (s.part_bytes == 4 ? FLT_EPSILON : DBL_EPSILON), tiny);
  for (; th_rt_band_size(pivot) == 0 || th_rt_band_size(pivot) < fmin(least, 1); step *= 2)
    pivot.re += copysign(step, pivot.re);
  return pivot;
}

TH_RT_INLINE int th_rt_band_solve(th_rt_tridiagonal_system s, int is_complex) {
  s.is_complex = is_complex;
  for (int64_t i = 0; i + 1 < s.rows; i++)
    th_rt_band_eliminate(s, i);
  double largest = 0;
  for (int64_t i = 0; i < s.rows; i++) {
    double size = th_rt_band_size(th_rt_band_get(s, s.diagonal, i));
    if (!s.perturbs && size == 0)
      return (int)i + 1;
    if (s.perturbs && i + 1 < s.rows)
      size = fmax(size, fmax(th_rt_band_size(th_rt_band_get(s, s.upper, i)),
                             th_rt_band_size(th_rt_band_get(s, s.lower, i))));
    largest = size > largest ? size : largest;
  }
  for (int64_t i = s.rows - 1; i >= 0; i--) {
    th_rt_complex pivot = th_rt_band_get(s, s.diagonal, i);
    if (s.perturbs)
      pivot = th_rt_band_perturb(s, i, pivot, largest);
    for (int64_t at = i; at < s.rows * s.columns; at += s.rows)
      th_rt_band_set(s, s.b, at, th_rt_band_over(s, th_rt_band_remainder(s, i, at), pivot));
  }
  return 0;
}

TH_RT_KERNEL int th_rt_solve_tridiagonal(const th_rt_tridiagonal_system *system) {
  return system->is_complex ? th_rt_band_solve(*system, 1) : th_rt_band_solve(*system, 0);
}
