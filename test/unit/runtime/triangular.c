// Each result is multiplied back into its input. What must not be read holds NaN.
#include "runtime/triangular.h"

#include "buffers.h"
#include "runtime/complex.h"

#include <math.h>

enum { BATCH = 2, SIZE = 37, COUNT = 29 };

typedef th_rt_triangular_descriptor Problem;

static Problem make_problem(int bits) {
  return (Problem){bits & 1 ? 8 : 4, bits >> 1 & 1, BATCH,    SIZE, bits >> 2 & 1, COUNT,
                   bits >> 3 & 1,    bits >> 4 & 1, bits >> 5};
}

static th_rt_complex get(const Problem *p, const void *buffer, int64_t at) {
  return th_rt_get_number(buffer, at, p->part_bytes, p->is_complex);
}

static void *allocate(const Problem *p, int64_t columns) {
  return guarded(BATCH * SIZE * columns * p->part_bytes * (1 + p->is_complex));
}

static int in_triangle(const Problem *p, int64_t i, int64_t j) {
  return p->lower ? j <= i : j >= i;
}

// The diagonal dominates, so the matrix is well conditioned, and definite if its diagonal is real.
static void *random_triangles(const Problem *p, uint64_t *state, int real_diagonal) {
  void *a = allocate(p, SIZE);
  for (int64_t at = 0; at < BATCH * SIZE * SIZE; at++) {
    int64_t i = at / SIZE % SIZE, j = at % SIZE;
    th_rt_complex value = {random_real(state) / SIZE, random_real(state) / SIZE};
    if (i == j)
      value = (th_rt_complex){2 + value.re, real_diagonal ? 0 : 4 * random_real(state)};
    if (!in_triangle(p, i, j) || (i == j && p->unit_diagonal))
      value.re = NAN;
    th_rt_set_number(a, at, p->part_bytes, p->is_complex, value);
  }
  return a;
}

static void check_close(const Problem *p, th_rt_complex got, th_rt_complex want, int64_t at) {
  REQUIRE(hypot(got.re - want.re, got.im - want.im) < (p->part_bytes == 4 ? 1e-6 : 1e-14),
          "element %ld is %g%+gi, not %g%+gi", at, got.re, got.im, want.re, want.im);
}

LOOP_TEST(cholesky_factors, 8) {
  Problem p = make_problem(_i);
  void *a = random_triangles(&p, &(uint64_t){1}, 1), *factor = allocate(&p, SIZE);
  memset(factor, 0xff, BATCH * SIZE * SIZE * p.part_bytes);
  th_rt_cholesky(&BACKWARDS_ENV, &p, factor, a);
  for (int64_t at = 0; at < BATCH * SIZE * SIZE; at++) {
    int64_t i = at / SIZE % SIZE, j = at % SIZE, corner = at - i * SIZE - j;
    th_rt_complex sum = {0, 0};
    for (int64_t k = 0; k < SIZE; k++) {
      th_rt_complex x = get(&p, factor, corner + (p.lower ? i * SIZE + k : k * SIZE + j));
      th_rt_complex y = get(&p, factor, corner + (p.lower ? j * SIZE + k : k * SIZE + i));
      sum = th_rt_plus(sum, th_rt_times(x, th_rt_conjugate(y)));
    }
    if (in_triangle(&p, i, j))
      check_close(&p, sum, get(&p, a, at), at);
  }
}

TEST(an_indefinite_matrix_gives_nans) {
  float a[] = {1, 2, 2, 1};
  th_rt_cholesky(&BACKWARDS_ENV, &(Problem){.part_bytes = 4, .batch = 1, .size = 2, .lower = 1}, a,
                 a);
  ck_assert(isnan(a[0]) && a[1] == 0 && isnan(a[2]) && isnan(a[3]));
}

static th_rt_complex entry_of_op(const Problem *p, const void *a, int64_t batch, int64_t i,
                                 int64_t j) {
  int64_t row = p->transpose ? j : i, column = p->transpose ? i : j;
  if (!in_triangle(p, row, column) || (i == j && p->unit_diagonal))
    return (th_rt_complex){i == j, 0};
  th_rt_complex value = get(p, a, (batch * SIZE + row) * SIZE + column);
  return p->transpose == TH_RT_ADJOINT ? th_rt_conjugate(value) : value;
}

TEST(solves_every_variant) {
  uint64_t state = 1;
  for (int variant = 0; variant < 96; variant++) {
    Problem p = make_problem(variant);
    void *a = random_triangles(&p, &state, 0), *b = allocate(&p, COUNT), *x = allocate(&p, COUNT);
    for (int64_t at = 0; at < BATCH * SIZE * COUNT * (1 + p.is_complex); at++)
      th_rt_set_real(b, at, p.part_bytes, random_real(&state));
    th_rt_triangular_solve(&BACKWARDS_ENV, &p, x, a, b);
    int64_t width = p.left_side ? COUNT : SIZE;
    for (int64_t at = 0; at < BATCH * SIZE * COUNT; at++) {
      int64_t batch = at / (SIZE * COUNT), i = at % (SIZE * COUNT) / width, j = at % width;
      th_rt_complex sum = {0, 0};
      for (int64_t k = 0; k < SIZE; k++)
        sum = th_rt_plus(sum, p.left_side ? th_rt_times(entry_of_op(&p, a, batch, i, k),
                                                        get(&p, x, at + (k - i) * width))
                                          : th_rt_times(get(&p, x, at + k - j),
                                                        entry_of_op(&p, a, batch, k, j)));
      check_close(&p, sum, get(&p, b, at), at);
    }
  }
}
