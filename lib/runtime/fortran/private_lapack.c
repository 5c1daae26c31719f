// What the library's copy of the reference LAPACK stands on. The build links this file, LAPACK and
// the reference BLAS into one object, and hides every name in it but th_rt_call_fortran. So a
// host's own BLAS and LAPACK neither see these routines nor take their place.
//
// The BLAS routines here replace the reference ones where LAPACK spends its time, or sums a long
// column. LAPACK passes them no negative increment, and has checked their arguments.
#include "runtime/fortran.h"

#include <assert.h>
#include <math.h>

// Fortran has no argument to spare for it.
static _Thread_local const th_rt_blas *current;

TH_RT_FORTRAN_ROUTINES(TH_RT_FORTRAN_DECLARATION)

void th_rt_call_fortran(const th_rt_blas *blas, th_rt_fortran_routine routine,
                        void *const *arguments, size_t count) {
  static th_rt_function *const routines[][TH_RT_BLAS_TYPES] = {
      {0}, TH_RT_FORTRAN_ROUTINES(TH_RT_FORTRAN_ADDRESSES)};
  // While a host's scheduler waits for tasks, it may run another call on this thread.
  const th_rt_blas *outer = current;
  current = blas;
  th_rt_call_with_lengths(routines[routine][th_rt_blas_type(blas)], arguments, count);
  current = outer;
}

// A complex routine calls real ones too. The kernels of the four types are one array.
static th_rt_blas blas_for(int type) {
  return (th_rt_blas){current->env, current->kernels - th_rt_blas_type(current) + type};
}

// ---- Arguments

// LAPACK spells its options in either case.
static char letter(const char *option) { return (char)(*option & ~0x20); }

static th_rt_complex scalar(const th_rt_blas *blas, const void *number) {
  return th_rt_get_number(number, 0, blas->kernels->part_bytes, blas->kernels->is_complex);
}

// The matrix that has these sizes once `trans` is applied to it.
static th_rt_submatrix operand(const th_rt_blas *blas, char trans, void *data, int rows,
                               int columns, int leading) {
  return trans == 'N'
             ? th_rt_column_major(blas, data, rows, columns, leading)
             : th_rt_oriented(th_rt_column_major(blas, data, columns, rows, leading), trans);
}

static th_rt_submatrix vector(const th_rt_blas *blas, void *data, int count, int increment) {
  assert(increment > 0);
  return th_rt_transposed(th_rt_column_major(blas, data, 1, count, increment));
}

// A factor of 0 clears `a`, whatever it holds.
static void scale(const th_rt_blas *blas, th_rt_submatrix a, th_rt_complex factor) {
  const th_rt_blas_kernels *kernels = blas->kernels;
  if (factor.re == 1 && factor.im == 0)
    return;
  int clears = factor.re == 0 && factor.im == 0;
  for (int64_t j = 0; j < a.columns; j++)
    if (clears && a.down == kernels->bytes)
      memset(th_rt_entry(a, 0, j), 0, (size_t)(a.rows * kernels->bytes));
    else
      for (int64_t i = 0; i < a.rows; i++) {
        char *at = th_rt_entry(a, i, j);
        th_rt_set_number(at, 0, kernels->part_bytes, kernels->is_complex,
                         clears ? factor : th_rt_times(factor, scalar(blas, at)));
      }
}

// ---- The routines, in BLAS's own terms

#define GEMM_PARAMETERS                                                                            \
  const char *trans_a, const char *trans_b, const int *m, const int *n, const int *k,              \
      const void *alpha, void *a, const int *lda, void *b, const int *ldb, const void *beta,       \
      void *c, const int *ldc
#define GEMM_ARGUMENTS trans_a, trans_b, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc
static void gemm(th_rt_blas blas, GEMM_PARAMETERS) {
  th_rt_submatrix result = th_rt_column_major(&blas, c, *m, *n, *ldc);
  scale(&blas, result, scalar(&blas, beta));
  th_rt_add_product(&blas, result, scalar(&blas, alpha),
                    operand(&blas, letter(trans_a), a, *m, *k, *lda),
                    operand(&blas, letter(trans_b), b, *k, *n, *ldb));
}

#define GEMV_PARAMETERS                                                                            \
  const char *trans, const int *m, const int *n, const void *alpha, void *a, const int *lda,       \
      void *x, const int *incx, const void *beta, void *y, const int *incy
#define GEMV_ARGUMENTS trans, m, n, alpha, a, lda, x, incx, beta, y, incy
static void gemv(th_rt_blas blas, GEMV_PARAMETERS) {
  if (!*m || !*n) // BLAS leaves y unscaled then
    return;
  th_rt_submatrix matrix =
      th_rt_oriented(th_rt_column_major(&blas, a, *m, *n, *lda), letter(trans));
  th_rt_submatrix result = vector(&blas, y, (int)matrix.rows, *incy);
  scale(&blas, result, scalar(&blas, beta));
  th_rt_add_product(&blas, result, scalar(&blas, alpha), matrix,
                    vector(&blas, x, (int)matrix.columns, *incx));
}

#define GER_PARAMETERS                                                                             \
  const int *m, const int *n, const void *alpha, void *x, const int *incx, void *y,                \
      const int *incy, void *a, const int *lda
#define GER_ARGUMENTS m, n, alpha, x, incx, y, incy, a, lda
static void ger(th_rt_blas blas, GER_PARAMETERS) {
  th_rt_add_product(&blas, th_rt_column_major(&blas, a, *m, *n, *lda), scalar(&blas, alpha),
                    vector(&blas, x, *m, *incx), th_rt_adjoint(vector(&blas, y, *n, *incy)));
}

#define HEMV_PARAMETERS                                                                            \
  const char *uplo, const int *n, const void *alpha, void *a, const int *lda, void *x,             \
      const int *incx, const void *beta, void *y, const int *incy
#define HEMV_ARGUMENTS uplo, n, alpha, a, lda, x, incx, beta, y, incy
// Only the reduction to a tridiagonal matrix calls this and her2k, and always in these forms.
static void hemv(th_rt_blas blas, HEMV_PARAMETERS) {
  assert(*incx == 1 && *incy == 1);
  (void)incx;
  th_rt_triangle matrix = {th_rt_column_major(&blas, a, *n, *n, *lda), letter(uplo) == 'L', 0};
  scale(&blas, vector(&blas, y, *n, *incy), scalar(&blas, beta));
  th_rt_add_hermitian_product(&blas, y, scalar(&blas, alpha), matrix, x);
}

#define HER2K_PARAMETERS                                                                           \
  const char *uplo, const char *trans, const int *n, const int *k, const void *alpha, void *a,     \
      const int *lda, void *b, const int *ldb, const void *beta, void *c, const int *ldc
#define HER2K_ARGUMENTS uplo, trans, n, k, alpha, a, lda, b, ldb, beta, c, ldc
static void her2k(th_rt_blas blas, HER2K_PARAMETERS) {
  int64_t part_bytes = blas.kernels->part_bytes;
  assert(letter(trans) == 'N' && th_rt_get_real(beta, 0, part_bytes) == 1);
  (void)trans, (void)beta;
  th_rt_triangle result = {th_rt_column_major(&blas, c, *n, *n, *ldc), letter(uplo) == 'L', 0};
  th_rt_submatrix x = th_rt_column_major(&blas, a, *n, *k, *lda);
  th_rt_submatrix y = th_rt_column_major(&blas, b, *n, *k, *ldb);
  th_rt_complex factor = scalar(&blas, alpha);
  th_rt_add_product_to_triangle(&blas, result, factor, x, th_rt_adjoint(y));
  th_rt_add_product_to_triangle(&blas, result, th_rt_conjugate(factor), y, th_rt_adjoint(x));
  for (int i = 0; blas.kernels->is_complex && i < *n; i++)
    th_rt_set_real(th_rt_entry(result.matrix, i, i), 1, part_bytes, 0);
}

#define TRMM_PARAMETERS                                                                            \
  const char *side, const char *uplo, const char *trans, const char *diag, const int *m,           \
      const int *n, const void *alpha, void *a, const int *lda, void *b, const int *ldb
#define TRMM_ARGUMENTS side, uplo, trans, diag, m, n, alpha, a, lda, b, ldb
static void trmm(th_rt_blas blas, TRMM_PARAMETERS) {
  const char options[] = {letter(side), letter(uplo), letter(trans), letter(diag)};
  int order = options[0] == 'L' ? *m : *n;
  th_rt_submatrix result = th_rt_column_major(&blas, b, *m, *n, *ldb);
  scale(&blas, result, scalar(&blas, alpha));
  th_rt_apply_triangle(&blas, options, th_rt_column_major(&blas, a, order, order, *lda), result, 0);
}

// The sum of the squares of x times `factor`, in f64 and by blocks.
TH_RT_INLINE double sum_squares(const void *x, int64_t count, int64_t increment, int part_bytes,
                                int parts, double factor) {
  enum { BLOCK = 2048 };
  double total = 0;
  for (int64_t first = 0; first < count; first += BLOCK) {
    double sum = 0, other_sum = 0; // they take turns, so that neither waits for the other
    for (int64_t i = first; i < th_rt_min(first + BLOCK, count); i++)
      for (int part = 0; part < parts; part++) {
        double value = th_rt_get_real(x, i * increment * parts + part, part_bytes) * factor;
        double next = other_sum + value * value;
        other_sum = sum;
        sum = next;
      }
    total += sum + other_sum;
  }
  return total;
}

// Squares of f32 neither overflow nor vanish in f64. Those of f64 are scaled if they do.
TH_RT_INLINE double norm(const int *n, const void *x, const int *incx, int part_bytes, int parts) {
  double sum = sum_squares(x, *n, *incx, part_bytes, parts, 1);
  if (part_bytes == 4 || (sum > 0x1p-900 && sum < INFINITY))
    return sqrt(sum);
  double factor = sum < 1 ? 0x1p600 : 0x1p-600;
  return sqrt(sum_squares(x, *n, *incx, part_bytes, parts, factor)) / factor;
}

// clang-format off
#define DEFINE(name, type, body, BODY) \
  void name(BODY##_PARAMETERS) { body(blas_for(TH_RT_BLAS_##type), BODY##_ARGUMENTS); }
#define DEFINE_ALL(real, other, body, BODY) \
  DEFINE(s##real##_, F32, body, BODY) DEFINE(d##real##_, F64, body, BODY) \
  DEFINE(c##other##_, C64, body, BODY) DEFINE(z##other##_, C128, body, BODY)
DEFINE_ALL(gemm, gemm, gemm, GEMM)
DEFINE_ALL(gemv, gemv, gemv, GEMV)
DEFINE_ALL(ger, gerc, ger, GER)
DEFINE_ALL(symv, hemv, hemv, HEMV)
DEFINE_ALL(syr2k, her2k, her2k, HER2K)
DEFINE_ALL(trmm, trmm, trmm, TRMM)

float snrm2_(const int *n, const void *x, const int *incx) { return (float)norm(n, x, incx, 4, 1); }
float scnrm2_(const int *n, const void *x, const int *incx) { return (float)norm(n, x, incx, 4, 2); }
double dnrm2_(const int *n, const void *x, const int *incx) { return norm(n, x, incx, 8, 1); }
double dznrm2_(const int *n, const void *x, const int *incx) { return norm(n, x, incx, 8, 2); }
// clang-format on

// ---- In place of Fortran's own library

// The reference one prints and ends the process. The routine that calls it goes on to set `info`.
void xerbla_(void) {}

// Joins two strings, and fills up the result with blanks.
// NOLINTNEXTLINE(bugprone-reserved-identifier): gfortran's name
void _gfortran_concat_string(size_t size, char *result, size_t first_size, const char *first,
                             size_t second_size, const char *second) {
  for (size_t i = 0; i < size; i++)
    result[i] = i < first_size                 ? first[i]
                : i < first_size + second_size ? second[i - first_size]
                                               : ' ';
}
