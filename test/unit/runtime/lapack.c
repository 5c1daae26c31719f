// Each factorization is multiplied back into its input. Every buffer, the scratch too, ends at a
// guard page. Every call runs on a small stack, with and without a scheduler, to the same bytes.
#include "runtime/lapack.h"

#include "buffers.h"
#include "kernels.h"

#include <complex.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

typedef double complex Number;

// A column-major matrix, or a vector or a scalar with one column.
typedef struct {
  th_rt_buffer_type type;
  int element, rows, columns; // `element` is a TH_RT_BLAS_ type or INTEGER
  char *data;
} Array;

enum { INTEGER = -1, MOST_BUFFERS = 9, STACK_BYTES = 512 << 10 };

static int isa, type, m, n; // of the running test
static uint64_t seed;

static int is_complex(int element) { return element >= TH_RT_BLAS_C64; }
static int part_bytes(int element) { return element != INTEGER && element % 2 ? 8 : 4; }
static int lesser(void) { return m < n ? m : n; }

static int64_t bytes_of(Array a) {
  return (int64_t)a.rows * a.columns * part_bytes(a.element) << is_complex(a.element);
}

static Array array(int element, int rank, int rows, int columns) {
  Array a = {{.rank = rank, .sizes = {rows, columns}}, element, rows, columns, NULL};
  snprintf(a.type.element, sizeof a.type.element, "%s",
           element == INTEGER ? "i32" : th_rt_blas_type_name(element));
  a.data = guarded(bytes_of(a));
  return a;
}

static Array matrix(int rows, int columns) { return array(type, 2, rows, columns); }
static Array vector(int element, int count) { return array(element, 1, count, 1); }
static Array status(void) { return array(INTEGER, 0, 1, 1); }
static int *integers(Array a) { return (int *)a.data; }

static Number get(Array a, int i, int j) {
  th_rt_complex x = th_rt_get_number(a.data, i + (int64_t)j * a.rows, part_bytes(a.element),
                                     is_complex(a.element));
  return x.re + x.im * I;
}

static void set(Array a, int i, int j, Number x) {
  th_rt_set_number(a.data, i + (int64_t)j * a.rows, part_bytes(a.element), is_complex(a.element),
                   (th_rt_complex){creal(x), cimag(x)});
}

// A new matrix in complex<f64>, or in the test's type, whose element (i, j) is `formula`.
#define TABULATE(name, element, row_count, column_count, formula)                                  \
  Array name = array(element, 2, row_count, column_count);                                         \
  for (int j = 0; j < (name).columns; j++)                                                         \
    for (int i = 0; i < (name).rows; i++)                                                          \
  set(name, i, j, formula)
#define EXACT(name, ...) TABULATE(name, TH_RT_BLAS_C128, __VA_ARGS__)
#define TYPED(name, ...) TABULATE(name, type, __VA_ARGS__)

static Number random_number(void) {
  double re = random_real(&seed);
  return re + random_real(&seed) * I;
}

static Array random_matrix(int rows, int columns) {
  TYPED(a, rows, columns, random_number());
  return a;
}

static Array adjoint(Array a) {
  EXACT(result, a.columns, a.rows, conj(get(a, j, i)));
  return result;
}

// `b` may have rows to spare.
static Array times(Array a, Array b) {
  EXACT(rows, a.columns, a.rows, get(a, j, i));
  EXACT(columns, a.columns, b.columns, get(b, i, j));
  Array result = array(TH_RT_BLAS_C128, 2, a.rows, b.columns);
  th_rt_complex *out = (void *)result.data, *x = (void *)rows.data, *y = (void *)columns.data;
  for (int j = 0; j < b.columns; j++)
    for (int i = 0; i < a.rows; i++, out++)
      for (int k = 0; k < a.columns; k++)
        *out = th_rt_plus(*out, th_rt_times(x[i * a.columns + k], y[j * a.columns + k]));
  return result;
}

static Array triangle(Array a, int is_lower) {
  EXACT(result, a.rows, a.columns, (is_lower ? i >= j : i <= j) ? get(a, i, j) : 0);
  return result;
}

static void check_close(Array got, Array want) {
  double tolerance = (part_bytes(type) == 4 ? 0x1p-24 : 0x1p-53) * 16 * (m + n + 2);
  for (int j = 0; j < want.columns; j++)
    for (int i = 0; i < want.rows; i++)
      REQUIRE(cabs(get(got, i, j) - get(want, i, j)) <= tolerance,
              "%d x %d of %s: element (%d, %d) is %g off", m, n, th_rt_blas_type_name(type), i, j,
              cabs(get(got, i, j) - get(want, i, j)));
}

static void check_orthonormal(Array q) {
  EXACT(identity, q.columns, q.columns, i == j);
  check_close(times(adjoint(q), q), identity);
}

// ---- Calling

typedef struct {
  th_rt_env env;
  th_rt_call_descriptor *descriptor;
  th_rt_buffer buffers[MOST_BUFFERS];
  void *scratch;
} Call;

// `routine` is the name for real types, a space, and the one for complex types. `options` are names
// and values with a space after each.
static int64_t describe(Call *call, const char *routine, const char *options, int operand_count,
                        const Array *arrays, int count) {
  enum { TEXT = 256 };
  th_rt_call_descriptor *descriptor = call->descriptor = guarded(sizeof *descriptor + TEXT);
  *descriptor = (th_rt_call_descriptor){operand_count, count - operand_count, 0};
  const char *name = is_complex(type) ? strchr(routine, ' ') + 1 : routine;
  snprintf(descriptor->text, TEXT, "lapack_%c%.*s_ffi  %s", "sdcz"[type], (int)strcspn(name, " "),
           name, options);
  for (int i = 0; i < TEXT; i++)
    if (descriptor->text[i] == ' ')
      descriptor->text[i] = 0;
  for (int i = 0; i < count; i++)
    call->buffers[i] = (th_rt_buffer){arrays[i].data, &arrays[i].type};
  return th_rt_lapack_scratch_bytes(descriptor, call->buffers);
}

static void *call_kernel(void *data) {
  Call *call = data;
  KERNEL(isa, th_rt_lapack)(&call->env, 1, call->descriptor, call->buffers, call->scratch);
  return NULL;
}

static void call_on_small_stack(Call *call) {
  pthread_attr_t attributes;
  pthread_t thread;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, STACK_BYTES);
  pthread_attr_setguardsize(&attributes, 16 << 20); // so that no large frame leaps over it
  REQUIRE(pthread_create(&thread, &attributes, call_kernel, call) == 0, "no thread");
  pthread_join(thread, NULL);
  pthread_attr_destroy(&attributes);
  REQUIRE(!call->env.failed_site, "%s", call->env.failure);
}

static void run(const char *routine, const char *options, int operand_count, const Array *arrays,
                int count) {
  Call call = {0};
  int64_t size = describe(&call, routine, options, operand_count, arrays, count);
  REQUIRE(size >= 0, "%s refuses %d x %d", call.descriptor->text, m, n);
  call.scratch = memset(guarded(size), 0xff, size);
  call_on_small_stack(&call);
  call.env = BACKWARDS_ENV;
  for (int i = operand_count; i < count; i++)
    call.buffers[i].data = guarded(bytes_of(arrays[i]));
  call_on_small_stack(&call);
  for (int i = operand_count; i < count; i++)
    REQUIRE(memcmp(call.buffers[i].data, arrays[i].data, bytes_of(arrays[i])) == 0,
            "%s on %d x %d depends on the threads", call.descriptor->text, m, n);
}

#define ARRAYS(...) (Array[]){__VA_ARGS__}, COUNT_OF(((Array[]){__VA_ARGS__}))
#define RUN(routine, options, operand_count, ...)                                                  \
  run(routine, options, operand_count, ARRAYS(__VA_ARGS__))

// Both sides of the sizes at which LAPACK or the kernels change their method.
static const int shapes[][2] = {{1, 1},   {2, 7},   {9, 3},   {26, 26},  {33, 40},
                                {47, 35}, {36, 90}, {90, 34}, {135, 131}};

// Runs for each type and shape. The types take the instruction sets in turn.
#define SHAPE_TEST(name)                                                                           \
  static void name##_on_shape(void);                                                               \
  LOOP_TEST(name, TH_RT_BLAS_TYPES) {                                                              \
    type = _i;                                                                                     \
    for (int shape = 0; shape < COUNT_OF(shapes); shape++) {                                       \
      isa = (shape + type) % ((int)th_rt_best_isa() + 1);                                          \
      m = shapes[shape][0];                                                                        \
      n = shapes[shape][1];                                                                        \
      name##_on_shape();                                                                           \
    }                                                                                              \
  }                                                                                                \
  static void name##_on_shape(void)

// ---- Factors and solves

// A definite Hermitian matrix whose elements are at most 2.
static Array hermitian(void) {
  Array a = random_matrix(m, m);
  TYPED(result, m, m, (get(a, i, j) + conj(get(a, j, i))) / (4 * m) + (i == j));
  return result;
}

static Array nan_beyond_triangle(Array a, int is_lower) {
  TYPED(result, a.rows, a.columns, (is_lower ? i >= j : i <= j) ? get(a, i, j) : NAN);
  return result;
}

SHAPE_TEST(cholesky) {
  Array a = hermitian(), factor = matrix(m, m), info = status();
  for (int is_lower = 0; is_lower < 2; is_lower++) {
    const char *uplo = is_lower ? "uplo 76 " : "uplo 85 ";
    Array given = nan_beyond_triangle(a, is_lower);
    RUN("potrf potrf", uplo, 1, given, factor, info);
    Array lower = is_lower ? triangle(factor, 1) : adjoint(triangle(factor, 0));
    check_close(times(lower, adjoint(lower)), a);
    ck_assert_int_eq(*integers(info), 0);
    set(given, m - 1, m - 1, -1);
    RUN("potrf potrf", uplo, 1, given, factor, info);
    ck_assert_int_eq(*integers(info), m);
  }
}

SHAPE_TEST(lu) {
  int k = lesser();
  Array a = random_matrix(m, n), both = matrix(m, n), pivots = vector(INTEGER, k), info = status();
  RUN("getrf getrf", "", 1, a, both, pivots, info);
  for (int i = 0; i < k; i++)
    for (int j = 0; j < n; j++) {
      Number kept = get(a, i, j);
      set(a, i, j, get(a, integers(pivots)[i] - 1, j));
      set(a, integers(pivots)[i] - 1, j, kept);
    }
  EXACT(lower, m, k, i > j ? get(both, i, j) : i == j);
  check_close(times(lower, triangle(both, 0)), a);
  ck_assert_int_eq(*integers(info), 0);
  for (int i = 0; i < m; i++)
    set(a, i, k - 1, 0);
  RUN("getrf getrf", "", 1, a, both, pivots, info);
  ck_assert_int_eq(*integers(info), k);
}

SHAPE_TEST(triangular_solve) {
  Array a = hermitian();
  for (int form = m > 100 ? n % 5 : 0; form<24; form += m> 100 ? 5 : 1) {
    int is_left = form & 1, is_lower = form >> 1 & 1, is_unit = form >> 2 & 1;
    char trans = "NTC"[form >> 3], options[64];
    snprintf(options, sizeof options, "side %d uplo %d trans_x %d diag %d ", "RL"[is_left],
             "UL"[is_lower], trans, "NU"[is_unit]);
    Array b = is_left ? random_matrix(m, n) : random_matrix(n, m), x = matrix(b.rows, b.columns);
    RUN("trsm trsm", options, 2, nan_beyond_triangle(a, is_lower), b, x);
    Array half = triangle(a, is_lower), used = trans == 'N' ? half : adjoint(half);
    EXACT(op, m, m, i == j && is_unit ? 1 : trans == 'T' ? get(half, j, i) : get(used, i, j));
    check_close(is_left ? times(op, x) : times(x, op), b);
  }
}

// The rows are exchanged at every other step.
SHAPE_TEST(tridiagonal_solve) {
  Array bands[3], b = random_matrix(m, n), x = matrix(m, n), info = status();
  for (int band = 0; band < 3; band++) {
    bands[band] = vector(type, m);
    for (int i = 0; i < m; i++) {
      int dominates = i == m - 1 && m % 2 ? band == 1 : band == (i % 2 ? 0 : 2);
      set(bands[band], i, 0, random_number() / 4 + 2 * dominates);
    }
  }
  RUN("gtsv gtsv", "", 4, bands[0], bands[1], bands[2], b, vector(type, m), vector(type, m),
      vector(type, m), x, info);
  EXACT(a, m, m, abs(i - j) > 1 ? 0 : get(bands[j - i + 1], i, 0));
  check_close(times(a, x), b);
}

// ---- QR

static Array form_q(Array reflectors, Array scales) {
  TYPED(given, m, lesser(), get(reflectors, i, j));
  Array q = matrix(m, lesser());
  RUN("orgqr ungqr", "", 2, given, scales, q);
  check_orthonormal(q);
  return q;
}

SHAPE_TEST(qr) {
  Array a = random_matrix(m, n), both = matrix(m, n), scales = vector(type, lesser());
  RUN("geqrf geqrf", "", 1, a, both, scales);
  check_close(times(form_q(both, scales), triangle(both, 0)), a);

  Array product = matrix(m, n), flipped = matrix(n, m);
  RUN("ormqr unmqr", "left 1 transpose 1 ", 3, both, scales, a, product);
  check_close(product, triangle(both, 0));
  TYPED(a_adjoint, n, m, conj(get(a, j, i)));
  RUN("ormqr unmqr", "left 0 transpose 0 ", 3, both, scales, a_adjoint, flipped);
  check_close(adjoint(flipped), triangle(both, 0));
}

SHAPE_TEST(pivoted_qr) {
  Array a = random_matrix(m, n), both = matrix(m, n), scales = vector(type, lesser());
  Array order = vector(INTEGER, n);
  RUN("geqp3 geqp3", "", 2, a, vector(INTEGER, n), both, order, scales);
  EXACT(permuted, m, n, get(a, i, integers(order)[j] - 1));
  check_close(times(form_q(both, scales), triangle(both, 0)), permuted);
}

// ---- Eigenvalues and singular values

static Array scale_columns(Array a, Array factors) {
  EXACT(result, a.rows, factors.rows, get(a, i, j) * get(factors, j, 0));
  return result;
}

SHAPE_TEST(hermitian_eigenvalues) {
  Array a = hermitian(), vectors = matrix(m, m), info = status();
  Array values = vector(type % 2, m), alone = vector(type % 2, m);
  RUN("syevd heevd", "mode 86 uplo 76 ", 1, nan_beyond_triangle(a, 1), vectors, values, info);
  check_orthonormal(vectors);
  check_close(times(a, vectors), scale_columns(vectors, values));
  RUN("syevd heevd", "mode 78 uplo 85 ", 1, nan_beyond_triangle(a, 0), vectors, alone, info);
  check_close(alone, values);
}

SHAPE_TEST(eigenvalues) {
  Array a = random_matrix(m, m), re = vector(type, m), im = vector(type, m), info = status();
  Array left = array(type | TH_RT_BLAS_C64, 2, m, m), right = array(left.element, 2, m, m);
  if (is_complex(type))
    RUN("geev geev", "compute_left 86 compute_right 86 ", 1, a, re, left, right, info);
  else
    RUN("geev geev", "compute_left 86 compute_right 86 ", 1, a, re, im, left, right, info);
  EXACT(values, m, 1, get(re, i, 0) + get(im, i, 0) * I);
  EXACT(conjugates, m, 1, conj(get(values, i, 0)));
  EXACT(ones, m, 1, 1);
  Array products = times(adjoint(right), right);
  EXACT(lengths, m, 1, get(products, i, i));
  check_close(lengths, ones);
  check_close(times(a, right), scale_columns(right, values));
  check_close(times(adjoint(a), left), scale_columns(left, conjugates));
}

SHAPE_TEST(schur) {
  Array a = random_matrix(m, m), t = matrix(m, m), z = matrix(m, m), values = vector(type, m);
  if (is_complex(type))
    RUN("gees gees", "mode 86 sort 78 ", 1, a, t, z, values, status(), status());
  else
    RUN("gees gees", "mode 86 sort 78 ", 1, a, t, z, values, vector(type, m), status(), status());
  check_orthonormal(z);
  EXACT(banded, m, m, i > j + !is_complex(type) ? 0 : get(t, i, j));
  check_close(times(a, z), times(z, banded));
}

SHAPE_TEST(singular_values) {
  int k = lesser();
  Array a = random_matrix(m, n), values = vector(type % 2, k), alone = vector(type % 2, k);
  for (int form = 0; form < 4; form++) {
    const char *routine = form & 1 ? "gesvd gesvd" : "gesdd gesdd";
    Array u = matrix(m, form & 2 ? m : k), v = matrix(form & 2 ? n : k, n);
    RUN(routine, form & 2 ? "mode 65 " : "mode 83 ", 1, a, matrix(m, n), values, u, v, status());
    check_orthonormal(u);
    check_orthonormal(adjoint(v));
    check_close(times(scale_columns(u, values), v), a);
    RUN(routine, "mode 78 ", 1, a, matrix(m, n), alone, u, v, status());
    check_close(alone, values);
  }
}

// An infinity or a NaN neither hangs a routine nor takes it out of its buffers.
SHAPE_TEST(numbers_that_are_not_finite) {
  Array a = random_matrix(m, n), square = hermitian(), info = status();
  Array values = vector(type % 2, m);
  set(a, m / 2, 0, n % 2 ? NAN : INFINITY);
  set(square, m / 2, 0, n % 2 ? NAN : INFINITY);
  RUN("getrf getrf", "", 1, a, matrix(m, n), vector(INTEGER, lesser()), info);
  RUN("geqp3 geqp3", "", 2, a, vector(INTEGER, n), matrix(m, n), vector(INTEGER, n),
      vector(type, lesser()));
  RUN("gesdd gesdd", "mode 65 ", 1, a, matrix(m, n), vector(type % 2, lesser()), matrix(m, m),
      matrix(n, n), info);
  ck_assert_int_ne(*integers(info), 0);
  RUN("syevd heevd", "mode 86 uplo 76 ", 1, square, matrix(m, m), values, info);
  double sum = 0;
  for (int i = 0; i < m; i++)
    sum += creal(get(values, i, 0));
  ck_assert(*integers(info) || !isfinite(sum));
}

// ---- Large problems and batches

// Large enough for every kernel to be shared among threads. RUN compares the bytes.
LOOP_TEST(results_do_not_depend_on_threads, TH_RT_BLAS_TYPES) {
  isa = th_rt_best_isa();
  type = _i;
  m = n = is_complex(type) ? 270 : 420;
  Array a = hermitian(), info = status();
  RUN("potrf potrf", "uplo 76 ", 1, a, matrix(m, m), info);
  RUN("getrf getrf", "", 1, random_matrix(m, m), matrix(m, m), vector(INTEGER, m), info);
  RUN("geqrf geqrf", "", 1, a, matrix(m, m), vector(type, m));
  RUN("syevd heevd", "mode 86 uplo 76 ", 1, a, matrix(m, m), vector(type % 2, m), info);
}

static Array batch_of(int count, Array a) {
  Array batch = array(a.element, (int)a.type.rank + 1, a.rows, a.columns * count);
  batch.type.sizes[0] = count;
  memcpy(batch.type.sizes + 1, a.type.sizes, a.type.rank * sizeof(int64_t));
  return batch;
}

LOOP_TEST(a_batch_gives_what_its_matrices_give_alone, TH_RT_BLAS_TYPES) {
  enum { COUNT = 70 };
  type = _i;
  m = n = 12;
  Array one = matrix(m, m), values = vector(type % 2, m), all_values = batch_of(COUNT, values);
  Array all = batch_of(COUNT, one);
  memcpy(all.data, random_matrix(m, m * COUNT).data, bytes_of(all));
  RUN("syevd heevd", "mode 86 uplo 76 " TH_RT_BATCH_SCRATCH_OPTION " 50000 ", 1, all,
      batch_of(COUNT, one), all_values, batch_of(COUNT, status()));
  for (int i = 0; i < COUNT; i++) {
    one.data = all.data + i * bytes_of(one);
    RUN("syevd heevd", "mode 86 uplo 76 ", 1, one, matrix(m, m), values, status());
    ck_assert_mem_eq(values.data, all_values.data + i * bytes_of(values), bytes_of(values));
  }
}

// The second column is the first plus an alternating one, which is at right angles to it.
TEST(a_tall_qr_takes_little_scratch_and_does_not_drift) {
  type = TH_RT_BLAS_F32;
  m = 4000000;
  n = 2;
  TYPED(a, m, n, 0.1 + j * (i % 2 ? 0.1 : -0.1));
  Array both = matrix(m, n), scales = vector(type, n);
  ck_assert_int_le(describe(&(Call){0}, "geqrf geqrf", "", 1, ARRAYS(a, both, scales)), 1024);
  RUN("geqrf geqrf", "", 1, a, both, scales);
  ck_assert_double_eq_tol(cabs(get(both, 0, 0)), 200, 2e-3);
  ck_assert_double_eq_tol(cabs(get(both, 0, 1)), 200, 2e-3);
  ck_assert_double_eq_tol(cabs(get(both, 1, 1)), 200, 2e-3);
}
