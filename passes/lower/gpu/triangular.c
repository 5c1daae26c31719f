// Cholesky factors and triangular solves by substitution, with sums in f64, as on the CPU. An upper
// triangle is a lower one seen through swapped indices.
#include "dialects/math/math.h"
#include "lower/gpu/gpu.h"

#include <math.h>

// One matrix of a batch.
typedef struct {
  th_view view;
  th_value *batch;
  bool is_transposed;
} matrix;

static th_nest entry(th_gpu *gpu, matrix of, th_value *row, th_value *column) {
  int rank = of.view.shape.count;
  th_nest nest = th_gpu_unravel(gpu, of.batch, (th_ints){of.view.shape.at, rank - 2});
  nest.indices[rank - 2 + of.is_transposed] = row;
  nest.indices[rank - 1 - of.is_transposed] = column;
  return nest;
}

static th_scalar get(th_gpu *gpu, matrix of, th_value *row, th_value *column) {
  return th_wide_from(gpu, th_load(&gpu->lowering, of.view, entry(gpu, of, row, column).indices),
                      of.view.element);
}

static void set(th_gpu *gpu, th_scalar wide, matrix of, th_value *row, th_value *column) {
  th_store(&gpu->lowering, th_wide_to(gpu, wide, of.view.element), of.view,
           entry(gpu, of, row, column).indices);
}

// ---- cholesky: a group for each matrix, which makes a column at a time

// a[row, column] less the products of the factor's two rows so far.
static th_scalar remainder_of(th_gpu *gpu, matrix a, matrix factor, th_value *row,
                              th_value *column) {
  th_scalar rest = get(gpu, a, row, column);
  th_op *loop = th_gpu_begin_loop(gpu, column, &rest, 1);
  th_scalar pivot_entry = th_wide_conjugate(gpu, get(gpu, factor, column, th_loops_counter(loop)));
  rest =
      th_wide_sum(gpu, TH_ARITH_SUBF, rest,
                  th_wide_times(gpu, get(gpu, factor, row, th_loops_counter(loop)), pivot_entry));
  th_gpu_end_loop(gpu, loop, &rest, 1);
  return rest;
}

// Returns the pivot.
static th_value *factor_column(th_gpu *gpu, matrix a, matrix factor, const th_team *team,
                               int64_t size, th_value *column) {
  th_loops *loops = th_gpu_loops(gpu);
  th_value *pivot = remainder_of(gpu, a, factor, column, column).real, *row;
  th_scalar root = {th_loops_unary(loops, TH_MATH_SQRT, pivot), NULL};
  th_gpu_begin_share(gpu, team, size, false, NULL, 0, &row);
  th_op *branch =
      th_loops_begin_if(loops, th_loops_compare(loops, TH_CMPI_SGT, row, column), (th_types){0});
  set(gpu, th_wide_over(gpu, remainder_of(gpu, a, factor, row, column), root), factor, row, column);
  th_loops_begin_else(loops, branch, (th_values){0});
  th_value *is_diagonal = th_loops_compare(loops, TH_CMPI_EQ, row, column);
  set(gpu,
      th_scalar_select(&gpu->lowering, is_diagonal, root,
                       th_scalar_zero(&gpu->lowering, loops->f64)),
      factor, row, column);
  th_gpu_close(gpu);
  th_gpu_close(gpu);
  th_gpu_barrier(gpu);
  return pivot;
}

void th_gpu_cholesky(th_gpu *gpu, const th_kernel *kernel) {
  th_loops *loops = th_gpu_loops(gpu);
  th_view result = kernel->outputs.at[0];
  int64_t size = result.shape.at[result.shape.count - 1];
  th_gpu_begin(gpu, "cholesky", result.count / size / size, th_min(size, TH_GPU_GROUP_SIZE));
  th_team team = {gpu->threads, .lane = gpu->thread, .parts = 1};
  bool is_upper = !th_op_int(kernel->op, "lower", false);
  matrix a = {kernel->inputs.at[0], gpu->group, is_upper}, factor = {result, gpu->group, is_upper};
  th_scalar is_indefinite = th_scalar_zero(&gpu->lowering, loops->i1);
  th_op *loop = th_gpu_begin_loop(gpu, th_gpu_index(gpu, size), &is_indefinite, 1);
  th_value *pivot = factor_column(gpu, a, factor, &team, size, th_loops_counter(loop));
  th_value *is_bad =
      th_loops_compare(loops, TH_CMPF_ULE, pivot, th_loops_float(loops, loops->f64, 0));
  is_indefinite.real = th_loops_binary(loops, TH_ARITH_ORI, is_indefinite.real, is_bad);
  th_gpu_end_loop(gpu, loop, &is_indefinite, 1);

  // A matrix that is not positive definite gives a triangle of NaNs.
  th_value *row, *nan = th_loops_float(loops, loops->f64, NAN);
  team.is_needed = is_indefinite.real;
  th_gpu_begin_share(gpu, &team, size, false, NULL, 0, &row);
  th_op *columns = th_gpu_begin_loop(gpu, th_loops_linear(loops, row, 1, 1), NULL, 0);
  set(gpu, (th_scalar){nan, nan}, factor, row, th_loops_counter(columns));
  th_gpu_close(gpu);
  th_gpu_close(gpu);
  th_gpu_end(gpu);
}

// ---- triangular_solve: a thread for each right-hand side

// x op(a) = b is solved as op(a)' x' = b', where ' transposes.
void th_gpu_triangular_solve(th_gpu *gpu, const th_kernel *kernel) {
  th_loops *loops = th_gpu_loops(gpu);
  th_op *op = kernel->op;
  th_view result = kernel->outputs.at[0];
  bool is_right = !th_op_int(op, "left_side", false);
  bool is_adjoint = th_hlo_transposition_of(op) == TH_HLO_TRANSPOSE_ADJOINT;
  bool is_transposed = (th_hlo_transposition_of(op) >= TH_HLO_TRANSPOSE_PLAIN) != is_right;
  bool is_forward = th_op_int(op, "lower", false) != is_transposed;
  int64_t size = result.shape.at[result.shape.count - 2 + is_right],
          sides = result.shape.at[result.shape.count - 1 - is_right];
  th_value *number = th_gpu_begin_each(gpu, "triangular_solve", result.count / size);
  th_nest at = th_gpu_unravel(gpu, number, TH_INTS(result.count / size / sides, sides));
  matrix a = {kernel->inputs.at[0], at.indices[0], is_transposed};
  matrix b = {kernel->inputs.at[1], at.indices[0], is_right}, x = {result, at.indices[0], is_right};

  th_value *known = th_loops_counter(th_gpu_begin_loop(gpu, th_gpu_index(gpu, size), NULL, 0));
  th_value *row = is_forward ? known : th_loops_linear(loops, known, -1, size - 1);
  th_scalar rest = get(gpu, b, row, at.indices[1]);
  th_op *loop = th_gpu_begin_loop(gpu, known, &rest, 1);
  th_value *column = is_forward ? th_loops_counter(loop)
                                : th_loops_linear(loops, th_loops_counter(loop), -1, size - 1);
  th_scalar factor = get(gpu, a, row, column);
  factor = is_adjoint ? th_wide_conjugate(gpu, factor) : factor;
  rest = th_wide_sum(gpu, TH_ARITH_SUBF, rest,
                     th_wide_times(gpu, factor, get(gpu, x, column, at.indices[1])));
  th_gpu_end_loop(gpu, loop, &rest, 1);
  if (!th_op_int(op, "unit_diagonal", false)) {
    th_scalar diagonal = get(gpu, a, row, row);
    rest = th_wide_over(gpu, rest, is_adjoint ? th_wide_conjugate(gpu, diagonal) : diagonal);
  }
  set(gpu, rest, x, row, at.indices[1]);
  th_gpu_close(gpu);
  th_gpu_end_each(gpu);
}
