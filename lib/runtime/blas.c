// Cuts products into tasks, and triangles into halves: two smaller triangles and a product.
#include "runtime/blas.h"

#include <math.h>

static const th_rt_complex th_rt_blas_one = {1, 0}, th_rt_blas_minus_one = {-1, 0};

// A cost for th_rt_parallel_if_costly, of multiplications of which `per_cycle` are done at once.
static int64_t th_rt_blas_cost(const th_rt_blas *blas, double products, int per_cycle) {
  double cycles = products * (blas->kernels->is_complex ? 4 : 1) / per_cycle;
  return cycles < 1e18 ? (int64_t)cycles : INT64_MAX;
}

// Where to split a side. A multiple of 8 keeps the first part's vectors full.
static int64_t th_rt_blas_half(int64_t size) {
  return size > 16 ? (size + 15) / 16 * 8 : (size + 1) / 2;
}

// ---- Products

typedef struct {
  const th_rt_blas_kernels *kernels;
  th_rt_submatrix c, a, b;
  th_rt_complex alpha;
  int64_t task_rows, task_columns, row_tasks;
} th_rt_product_job;

static void th_rt_block_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_product_job *job = closure;
  for (int64_t task = begin; task < end; task++) {
    int64_t row = task % job->row_tasks * job->task_rows;
    int64_t column = task / job->row_tasks * job->task_columns;
    th_rt_submatrix c =
        th_rt_take_block(job->c, row, column, th_rt_min(job->task_rows, job->c.rows - row),
                         th_rt_min(job->task_columns, job->c.columns - column));
    th_rt_submatrix a = th_rt_take_rows(job->a, row, c.rows);
    th_rt_submatrix b = th_rt_take_columns(job->b, column, c.columns);
    job->kernels->add_block_product(&c, job->alpha, &a, &b);
  }
}

static void th_rt_vector_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_product_job *job = closure;
  for (int64_t row = begin * job->task_rows; row < end * job->task_rows; row += job->task_rows) {
    th_rt_submatrix y = th_rt_take_rows(job->c, row, th_rt_min(job->task_rows, job->c.rows - row));
    th_rt_submatrix a = th_rt_take_rows(job->a, row, y.rows);
    job->kernels->add_vector_product(&y, job->alpha, &a, &job->b);
  }
}

// A task is a column of an outer product.
static void th_rt_outer_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_product_job *job = closure;
  const th_rt_blas_kernels *kernels = job->kernels;
  for (int64_t j = begin; j < end; j++) {
    th_rt_complex factor =
        th_rt_get_number(th_rt_entry(job->b, 0, j), 0, kernels->part_bytes, kernels->is_complex);
    factor = th_rt_times(job->alpha, job->b.is_conjugated ? th_rt_conjugate(factor) : factor);
    kernels->add_multiple(th_rt_entry(job->c, 0, j), factor, job->a.data, kernels->bytes,
                          job->c.rows);
  }
}

TH_RT_KERNEL void th_rt_add_product(const th_rt_blas *blas, th_rt_submatrix c, th_rt_complex alpha,
                                    th_rt_submatrix a, th_rt_submatrix b) {
  enum { DOT_ROWS = 64, MOST_COLUMNS = 768, FEWEST_COLUMNS = 24 };
  int64_t bytes = blas->kernels->bytes;
  if (!c.rows || !c.columns || !a.columns)
    return;
  th_rt_product_job job = {blas->kernels, c, a, b, alpha, 0, 0, 0};
  if (c.columns > 1 && (c.rows == 1 || c.down != bytes)) {
    job.c = th_rt_transposed(c);
    job.a = th_rt_transposed(b);
    job.b = th_rt_transposed(a);
  }
  double products = (double)c.rows * (double)c.columns * (double)a.columns;
  if (job.c.columns == 1) {
    job.task_rows = job.a.down == bytes ? TH_RT_BLAS_VECTOR_ROWS : DOT_ROWS;
    th_rt_parallel_if_costly(blas->env, th_rt_vector_tasks, &job,
                             th_rt_divide_up(job.c.rows, job.task_rows),
                             th_rt_blas_cost(blas, products, 2));
  } else if (a.columns == 1 && job.a.down == bytes && !job.a.is_conjugated) {
    th_rt_parallel_if_costly(blas->env, th_rt_outer_tasks, &job, job.c.columns,
                             th_rt_blas_cost(blas, products, 2));
  } else {
    // An element's sum is the same wherever it falls in a block, so the threads may shape these.
    int64_t cost = th_rt_blas_cost(blas, products, 8);
    int64_t tasks =
        cost >= TH_RT_PARALLEL_COST && blas->env->threads > 1 ? 2 * blas->env->threads : 1;
    job.task_rows = TH_RT_BLAS_BLOCK_BYTES / bytes;
    job.row_tasks = th_rt_divide_up(job.c.rows, job.task_rows);
    int64_t share = th_rt_divide_up(job.c.columns, th_rt_divide_up(tasks, job.row_tasks));
    job.task_columns =
        th_rt_min(th_rt_divide_up(share, FEWEST_COLUMNS) * FEWEST_COLUMNS, MOST_COLUMNS);
    th_rt_parallel_if_costly(blas->env, th_rt_block_tasks, &job,
                             job.row_tasks * th_rt_divide_up(job.c.columns, job.task_columns),
                             cost);
  }
}

// Computes the whole square aside, and adds one triangle of it.
TH_RT_OUT_OF_LINE void th_rt_add_to_small_triangle(const th_rt_blas *blas, th_rt_triangle c,
                                                   th_rt_complex alpha, th_rt_submatrix a,
                                                   th_rt_submatrix b) {
  th_rt_complex storage[TH_RT_BLAS_SMALL * TH_RT_BLAS_SMALL];
  int64_t n = c.matrix.rows, bytes = blas->kernels->bytes;
  th_rt_submatrix square =
      th_rt_column_major(blas, memset(storage, 0, (size_t)(n * n * bytes)), n, n, n);
  if (c.matrix.down != bytes) {
    th_rt_add_product(blas, th_rt_transposed(square), alpha, a, b);
    c = (th_rt_triangle){th_rt_transposed(c.matrix), !c.is_lower, 0};
  } else {
    th_rt_add_product(blas, square, alpha, a, b);
  }
  for (int64_t j = 0; j < n; j++) {
    int64_t first = c.is_lower ? j : 0;
    blas->kernels->add_multiple(th_rt_entry(c.matrix, first, j), th_rt_blas_one,
                                th_rt_entry(square, first, j), bytes, c.is_lower ? n - j : j + 1);
  }
}

static th_rt_triangle th_rt_diagonal_block(th_rt_triangle a, int64_t first, int64_t count) {
  a.matrix = th_rt_take_block(a.matrix, first, first, count, count);
  return a;
}

// A triangle in two halves. Its rectangle has the rows of half `to` and the columns of half `from`.
typedef struct {
  struct th_rt_half_side {
    int64_t first, count;
  } from, to;
  th_rt_submatrix rectangle;
} th_rt_split_triangle;

static th_rt_split_triangle th_rt_split(th_rt_triangle a) {
  int64_t half = th_rt_blas_half(a.matrix.rows);
  struct th_rt_half_side top = {0, half}, bottom = {half, a.matrix.rows - half};
  th_rt_split_triangle split;
  split.from = a.is_lower ? top : bottom;
  split.to = a.is_lower ? bottom : top;
  split.rectangle = th_rt_take_block(a.matrix, split.to.first, split.from.first, split.to.count,
                                     split.from.count);
  return split;
}

TH_RT_KERNEL void th_rt_add_product_to_triangle(const th_rt_blas *blas, th_rt_triangle c,
                                                th_rt_complex alpha, th_rt_submatrix a,
                                                th_rt_submatrix b) {
  if (c.matrix.rows <= TH_RT_BLAS_SMALL) {
    th_rt_add_to_small_triangle(blas, c, alpha, a, b);
    return;
  }
  th_rt_split_triangle split = th_rt_split(c);
  th_rt_add_product(blas, split.rectangle, alpha,
                    th_rt_take_rows(a, split.to.first, split.to.count),
                    th_rt_take_columns(b, split.from.first, split.from.count));
  for (int i = 0; i < 2; i++) {
    struct th_rt_half_side half = i ? split.to : split.from;
    th_rt_add_product_to_triangle(blas, th_rt_diagonal_block(c, half.first, half.count), alpha,
                                  th_rt_take_rows(a, half.first, half.count),
                                  th_rt_take_columns(b, half.first, half.count));
  }
}

// ---- Hermitian matrices

typedef struct {
  const th_rt_blas_kernels *kernels;
  th_rt_triangle a;
  const char *x;
  char *sums; // a vector for each part
  int64_t parts;
} th_rt_hermitian_job;

// The column at which a part begins, such that all have about the same area.
static int64_t th_rt_hermitian_boundary(const th_rt_hermitian_job *job, int64_t part) {
  int64_t n = job->a.matrix.rows, from_tip = job->a.is_lower ? job->parts - part : part;
  int64_t width = (int64_t)((double)n * sqrt((double)from_tip / (double)job->parts));
  return job->a.is_lower ? n - width : width;
}

static void th_rt_hermitian_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_hermitian_job *job = closure;
  int64_t size = job->a.matrix.rows * job->kernels->bytes;
  for (int64_t part = begin; part < end; part++)
    job->kernels->add_hermitian_columns(memset(job->sums + part * size, 0, (size_t)size), &job->a,
                                        th_rt_hermitian_boundary(job, part),
                                        th_rt_hermitian_boundary(job, part + 1), job->x);
}

enum { TH_RT_HERMITIAN_PARTS = 8, TH_RT_HERMITIAN_BYTES = 32 << 10 }; // of each part's vector

// Each element of the triangle is read once, for its place and its mirror image. So each part of
// the columns touches most of the result, and sums into a vector of its own.
TH_RT_OUT_OF_LINE void th_rt_add_hermitian_parts(const th_rt_blas *blas, char *y,
                                                 th_rt_complex alpha, th_rt_triangle a,
                                                 const char *x, int64_t parts) {
  double sums[TH_RT_HERMITIAN_PARTS * TH_RT_HERMITIAN_BYTES / sizeof(double)];
  int64_t n = a.matrix.rows, bytes = blas->kernels->bytes;
  th_rt_hermitian_job job = {blas->kernels, a, x, (char *)sums, parts};
  th_rt_parallel_for(blas->env, th_rt_hermitian_tasks, &job, parts);
  for (int64_t part = 0; part < parts; part++)
    blas->kernels->add_multiple(y, alpha, job.sums + part * n * bytes, bytes, n);
}

TH_RT_KERNEL void th_rt_add_hermitian_product(const th_rt_blas *blas, char *y, th_rt_complex alpha,
                                              th_rt_triangle a, const char *x) {
  int64_t n = a.matrix.rows, bytes = blas->kernels->bytes;
  if (n * bytes <= TH_RT_HERMITIAN_BYTES) {
    int64_t parts = th_rt_blas_cost(blas, (double)n * (double)n, 2) / TH_RT_PARALLEL_COST + 1;
    th_rt_add_hermitian_parts(blas, y, alpha, a, x, th_rt_min(parts, TH_RT_HERMITIAN_PARTS));
    return;
  }
  th_rt_split_triangle split = th_rt_split(a);
  th_rt_submatrix whole_y = th_rt_column_major(blas, y, n, 1, n);
  th_rt_submatrix whole_x = th_rt_column_major(blas, (char *)x, n, 1, n);
  for (int i = 0; i < 2; i++) {
    struct th_rt_half_side half = i ? split.to : split.from, other = i ? split.from : split.to;
    th_rt_add_hermitian_product(blas, y + half.first * bytes, alpha,
                                th_rt_diagonal_block(a, half.first, half.count),
                                x + half.first * bytes);
    th_rt_add_product(blas, th_rt_take_rows(whole_y, half.first, half.count), alpha,
                      i ? split.rectangle : th_rt_adjoint(split.rectangle),
                      th_rt_take_rows(whole_x, other.first, other.count));
  }
}

// ---- Triangular products and solves

enum { TH_RT_TRIANGLE_TASK_COLUMNS = 64 };

typedef struct {
  const th_rt_blas_kernels *kernels;
  th_rt_triangle a;
  th_rt_submatrix b;
  int solves;
} th_rt_triangle_job;

static void th_rt_triangle_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_triangle_job *job = closure;
  int64_t first = begin * TH_RT_TRIANGLE_TASK_COLUMNS;
  th_rt_submatrix b = th_rt_take_columns(
      job->b, first, th_rt_min(end * TH_RT_TRIANGLE_TASK_COLUMNS, job->b.columns) - first);
  job->kernels->apply_triangle(&job->a, &b, job->solves);
}

static void th_rt_apply_from_left(const th_rt_blas *blas, th_rt_triangle a, th_rt_submatrix b,
                                  int solves) {
  if (b.rows <= TH_RT_BLAS_SMALL) {
    th_rt_triangle_job job = {blas->kernels, a, b, solves};
    th_rt_parallel_if_costly(blas->env, th_rt_triangle_tasks, &job,
                             th_rt_divide_up(b.columns, TH_RT_TRIANGLE_TASK_COLUMNS),
                             th_rt_blas_cost(blas, (double)(b.rows * b.rows * b.columns), 8));
    return;
  }
  // A solve needs the half `from` solved when it takes the product, and a product needs it as it
  // was.
  th_rt_split_triangle split = th_rt_split(a);
  struct th_rt_half_side first = solves ? split.from : split.to;
  struct th_rt_half_side second = solves ? split.to : split.from;
  th_rt_apply_from_left(blas, th_rt_diagonal_block(a, first.first, first.count),
                        th_rt_take_rows(b, first.first, first.count), solves);
  th_rt_add_product(blas, th_rt_take_rows(b, split.to.first, split.to.count),
                    solves ? th_rt_blas_minus_one : th_rt_blas_one, split.rectangle,
                    th_rt_take_rows(b, split.from.first, split.from.count));
  th_rt_apply_from_left(blas, th_rt_diagonal_block(a, second.first, second.count),
                        th_rt_take_rows(b, second.first, second.count), solves);
}

// b * a is the transpose of a' * b', where ' transposes.
TH_RT_KERNEL void th_rt_apply_triangle(const th_rt_blas *blas, const char options[4],
                                       th_rt_submatrix a, th_rt_submatrix b, int solves) {
  th_rt_triangle triangle = {th_rt_oriented(a, options[2]),
                             (options[1] == 'L') == (options[2] == 'N'), options[3] == 'U'};
  if (options[0] == 'R') {
    triangle.matrix = th_rt_transposed(triangle.matrix);
    triangle.is_lower = !triangle.is_lower;
    b = th_rt_transposed(b);
  }
  if (b.rows && b.columns)
    th_rt_apply_from_left(blas, triangle, b, solves);
}

// ---- Factorizations: factor the left half, update the right half, and factor what is left of it.

TH_RT_KERNEL int th_rt_factor_cholesky(const th_rt_blas *blas, th_rt_submatrix a) {
  if (a.rows <= TH_RT_BLAS_SMALL)
    return blas->kernels->cholesky(&a);
  int64_t half = th_rt_blas_half(a.rows), rest = a.rows - half;
  th_rt_submatrix corner = th_rt_take_block(a, 0, 0, half, half);
  th_rt_submatrix below = th_rt_take_block(a, half, 0, rest, half);
  th_rt_triangle remainder = {th_rt_take_block(a, half, half, rest, rest), 1, 0};
  int info = th_rt_factor_cholesky(blas, corner);
  if (info)
    return info;
  th_rt_apply_triangle(blas, "RLCN", corner, below, 1);
  th_rt_add_product_to_triangle(blas, remainder, th_rt_blas_minus_one, below, th_rt_adjoint(below));
  info = th_rt_factor_cholesky(blas, remainder.matrix);
  return info ? info + (int)half : 0;
}

typedef struct {
  th_rt_submatrix a;
  const int32_t *pivots;
  int64_t count;
} th_rt_swap_job;

TH_RT_INLINE void th_rt_swap_in_column(const th_rt_swap_job *job, char *column, size_t bytes) {
  for (int64_t i = 0; i < job->count; i++) {
    char kept[sizeof(th_rt_complex)], *other = column + (size_t)(job->pivots[i] - 1) * bytes;
    memcpy(kept, other, bytes);
    memmove(other, column + (size_t)i * bytes, bytes);
    memcpy(column + (size_t)i * bytes, kept, bytes);
  }
}

static void th_rt_swap_tasks(void *closure, int64_t begin, int64_t end) {
  const th_rt_swap_job job = *(const th_rt_swap_job *)closure;
  for (int64_t j = begin; j < end; j++)
    switch (job.a.down) {
    case 4: th_rt_swap_in_column(&job, th_rt_entry(job.a, 0, j), 4); break;
    case 8: th_rt_swap_in_column(&job, th_rt_entry(job.a, 0, j), 8); break;
    default: th_rt_swap_in_column(&job, th_rt_entry(job.a, 0, j), 16);
    }
}

static void th_rt_swap_rows(const th_rt_blas *blas, th_rt_submatrix a, const int32_t *pivots,
                            int64_t count) {
  th_rt_swap_job job = {a, pivots, count};
  th_rt_parallel_if_costly(blas->env, th_rt_swap_tasks, &job, a.columns, 3 * count * a.columns);
}

TH_RT_KERNEL int th_rt_factor_lu(const th_rt_blas *blas, th_rt_submatrix a, int32_t *pivots) {
  enum { NARROW = 8 };
  int64_t k = th_rt_min(a.rows, a.columns);
  if (k <= NARROW || th_rt_max(a.rows, a.columns) <= TH_RT_BLAS_SMALL)
    return blas->kernels->lu(&a, pivots);
  int64_t half = th_rt_blas_half(k);
  th_rt_submatrix left = th_rt_take_columns(a, 0, half),
                  right = th_rt_take_columns(a, half, a.columns - half);
  th_rt_submatrix below = th_rt_take_rows(left, half, a.rows - half);
  th_rt_submatrix remainder = th_rt_take_rows(right, half, a.rows - half);
  int info = th_rt_factor_lu(blas, left, pivots);
  th_rt_swap_rows(blas, right, pivots, half);
  th_rt_apply_triangle(blas, "LLNU", th_rt_take_rows(left, 0, half),
                       th_rt_take_rows(right, 0, half), 1);
  th_rt_add_product(blas, remainder, th_rt_blas_minus_one, below, th_rt_take_rows(right, 0, half));
  int later_info = th_rt_factor_lu(blas, remainder, pivots + half);
  th_rt_swap_rows(blas, below, pivots + half, k - half);
  for (int64_t i = half; i < k; i++)
    pivots[i] += (int32_t)half;
  return info || !later_info ? info : later_info + (int)half;
}
