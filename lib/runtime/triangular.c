// Cholesky factors and triangular solves by plain substitution, with sums in double precision. An
// upper triangle is a lower one seen through swapped strides.
#include "runtime/triangular.h"

#include "runtime/complex.h"

#include <math.h>

typedef struct {
  const th_rt_triangular_descriptor *descriptor;
  void *out;
  const void *a, *b;
} th_rt_triangular_job;

// Elements `at`, `at + step` and so on of a buffer.
typedef struct {
  const void *buffer;
  int64_t at, step;
} th_rt_line;

static th_rt_complex th_rt_get_entry(const th_rt_triangular_job *job, const void *buffer,
                                     int64_t at) {
  return th_rt_get_number(buffer, at, job->descriptor->part_bytes, job->descriptor->is_complex);
}

static void th_rt_set_entry(const th_rt_triangular_job *job, int64_t at, th_rt_complex value) {
  th_rt_set_number(job->out, at, job->descriptor->part_bytes, job->descriptor->is_complex, value);
}

TH_RT_INLINE double th_rt_real_dot(th_rt_line a, th_rt_line b, int64_t count, int64_t bytes) {
  double sum = 0, other_sum = 0;
  for (int64_t i = 0; i < count; i++) {
    double next = other_sum + th_rt_get_real(a.buffer, a.at + i * a.step, bytes) *
                                  th_rt_get_real(b.buffer, b.at + i * b.step, bytes);
    other_sum = sum; // two sums take turns, so that neither waits for the other
    sum = next;
  }
  return sum + other_sum;
}

static th_rt_complex th_rt_line_dot(const th_rt_triangular_job *job, th_rt_line a, int conjugate_a,
                                    th_rt_line b, int64_t count) {
  th_rt_complex sum = {0, 0};
  if (!job->descriptor->is_complex)
    sum.re = job->descriptor->part_bytes == 4 ? th_rt_real_dot(a, b, count, 4)
                                              : th_rt_real_dot(a, b, count, 8);
  else
    for (int64_t i = 0; i < count; i++) {
      th_rt_complex x = th_rt_get_entry(job, a.buffer, a.at + i * a.step);
      th_rt_complex y = th_rt_get_entry(job, b.buffer, b.at + i * b.step);
      sum = th_rt_plus(sum, th_rt_times(conjugate_a ? th_rt_conjugate(x) : x, y));
    }
  return sum;
}

static void th_rt_factor_matrices(void *closure, int64_t begin, int64_t end) {
  const th_rt_triangular_job *job = closure;
  int64_t n = job->descriptor->size;
  int64_t down = job->descriptor->lower ? n : 1, across = job->descriptor->lower ? 1 : n;
  for (int64_t corner = begin * n * n; corner < end * n * n; corner += n * n) {
    int definite = 1;
    for (int64_t j = 0; j < n; j++) {
      th_rt_line pivot_row = {job->out, corner + j * down, across};
      th_rt_complex pivot = {0, 0};
      for (int64_t i = 0; i < j; i++)
        th_rt_set_entry(job, corner + i * down + j * across, (th_rt_complex){0, 0});
      for (int64_t i = j; i < n; i++) {
        th_rt_line row = {job->out, corner + i * down, across};
        th_rt_complex rest = th_rt_minus(th_rt_get_entry(job, job->a, row.at + j * across),
                                         th_rt_line_dot(job, pivot_row, 1, row, j));
        if (i == j) {
          definite &= rest.re > 0;
          pivot.re = sqrt(rest.re);
        }
        th_rt_set_entry(job, row.at + j * across, i == j ? pivot : th_rt_divided(rest, pivot));
      }
    }
    for (int64_t i = 0; i < n && !definite; i++)
      for (int64_t j = 0; j <= i; j++)
        th_rt_set_entry(job, corner + i * down + j * across, (th_rt_complex){NAN, NAN});
  }
}

TH_RT_KERNEL void th_rt_cholesky(th_rt_env *env, const th_rt_triangular_descriptor *descriptor,
                                 void *out, const void *a) {
  th_rt_triangular_job job = {descriptor, out, a, NULL};
  int64_t n = descriptor->size;
  th_rt_parallel_if_costly(env, th_rt_factor_matrices, &job, n ? descriptor->batch : 0,
                           descriptor->batch * n * n * th_rt_min(n, 1024));
}

// A task is one right-hand side. x op(a) = b is solved as op(a)' x' = b', where ' transposes.
static void th_rt_substitute(void *closure, int64_t begin, int64_t end) {
  const th_rt_triangular_job *job = closure;
  const th_rt_triangular_descriptor *descriptor = job->descriptor;
  int64_t n = descriptor->size, count = descriptor->count;
  int transposed = (descriptor->transpose != TH_RT_NO_TRANSPOSE) != !descriptor->left_side;
  int forward = descriptor->lower ? !transposed : transposed;
  int adjoint = descriptor->transpose == TH_RT_ADJOINT;
  int64_t down = transposed ? 1 : n, across = transposed ? n : 1;
  int64_t step = descriptor->left_side ? count : 1;
  for (int64_t task = begin; task < end; task++) {
    int64_t corner = task / count * n * n;
    int64_t start = task / count * n * count + task % count * (descriptor->left_side ? 1 : n);
    for (int64_t known = 0; known < n; known++) {
      int64_t i = forward ? known : n - 1 - known, first = forward ? 0 : i + 1;
      th_rt_line row = {job->a, corner + i * down + first * across, across};
      th_rt_line solved = {job->out, start + first * step, step};
      th_rt_complex x = th_rt_minus(th_rt_get_entry(job, job->b, start + i * step),
                                    th_rt_line_dot(job, row, adjoint, solved, known));
      if (!descriptor->unit_diagonal) {
        th_rt_complex diagonal = th_rt_get_entry(job, job->a, corner + i * (n + 1));
        x = th_rt_divided(x, adjoint ? th_rt_conjugate(diagonal) : diagonal);
      }
      th_rt_set_entry(job, start + i * step, x);
    }
  }
}

TH_RT_KERNEL void th_rt_triangular_solve(th_rt_env *env,
                                         const th_rt_triangular_descriptor *descriptor, void *out,
                                         const void *a, const void *b) {
  th_rt_triangular_job job = {descriptor, out, a, b};
  int64_t n = descriptor->size, sides = n ? descriptor->batch * descriptor->count : 0;
  th_rt_parallel_if_costly(env, th_rt_substitute, &job, sides, sides * n * th_rt_min(n, 1024));
}
