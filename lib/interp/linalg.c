// cholesky and triangular_solve, by the textbook's substitutions, in double precision.
#include "interp/step.h"

#include <complex.h>
#include <math.h>

typedef double _Complex number;

// One matrix of a batch, perhaps seen transposed or conjugated.
typedef struct {
  th_array *array;
  int64_t start, row_stride, column_stride;
  bool is_conjugated;
} matrix;

static int64_t row_count(const th_array *array) { return array->shape.at[array->shape.count - 2]; }
static int64_t column_count(const th_array *array) {
  return array->shape.at[array->shape.count - 1];
}

static matrix matrix_at(th_array *array, int64_t batch, bool is_transposed, bool is_conjugated) {
  int64_t columns = column_count(array);
  return (matrix){array, batch * row_count(array) * columns, is_transposed ? 1 : columns,
                  is_transposed ? columns : 1, is_conjugated};
}

static number get(const matrix *m, int64_t row, int64_t column) {
  number value =
      th_array_get(m->array, m->start + row * m->row_stride + column * m->column_stride).both;
  return m->is_conjugated ? conj(value) : value;
}

static void set(const matrix *m, int64_t row, int64_t column, number value) {
  th_array_set(m->array, m->start + row * m->row_stride + column * m->column_stride,
               (th_array_number){.both = m->is_conjugated ? conj(value) : value});
}

// Reals stay out of complex arithmetic, where an infinity would make a NaN of the other part.
static number times(number x, number y) {
  return cimag(x) == 0 && cimag(y) == 0 ? creal(x) * creal(y) : x * y;
}
static number over(number x, number y) {
  return cimag(x) == 0 && cimag(y) == 0 ? creal(x) / creal(y) : x / y;
}

// Fills the lower triangle of `factor`, [size, size]. Fails unless `a` is positive definite.
static bool factor_lower(const matrix *a, number *factor, int64_t size) {
  for (int64_t i = 0; i < size; i++)
    for (int64_t j = 0; j <= i; j++) {
      number rest = get(a, i, j);
      for (int64_t k = 0; k < j; k++)
        rest -= times(factor[i * size + k], conj(factor[j * size + k]));
      if (i == j && !(creal(rest) > 0))
        return false;
      factor[i * size + j] = i == j ? sqrt(creal(rest)) : over(rest, factor[j * size + j]);
    }
  return true;
}

// The upper factor is the adjoint of the lower factor of the adjoint. The other triangle is zero,
// and a matrix that is not positive definite gives a triangle of NaNs.
static void cholesky(th_step *step) {
  th_array *result = th_step_result(step, 0, step->operands[0]->shape);
  if (!result->count)
    return;
  bool is_upper = !th_op_int(step->op, "lower", false);
  int64_t size = row_count(result);
  number *factor = TH_STEP_SCRATCH(step, number, size * size);
  number undefined = (th_array_number){.real = NAN, .imag = NAN}.both;
  th_step_spend(step, result->count, size);
  for (int64_t batch = 0; batch < result->count / (size * size); batch++) {
    matrix a = matrix_at(step->operands[0], batch, is_upper, is_upper);
    matrix out = matrix_at(result, batch, is_upper, is_upper);
    bool is_definite = factor_lower(&a, factor, size);
    for (int64_t i = 0; i < size; i++)
      for (int64_t j = 0; j <= i; j++)
        set(&out, i, j, is_definite ? factor[i * size + j] : undefined);
  }
}

// Solves a * x = b for one column of b.
static void substitute(const matrix *a, const matrix *b, int64_t column, bool is_lower,
                       bool has_unit_diagonal, number *x, int64_t size) {
  for (int64_t solved = 0; solved < size; solved++) {
    int64_t i = is_lower ? solved : size - 1 - solved, first = is_lower ? 0 : i + 1;
    number rest = get(b, i, column);
    for (int64_t k = first; k < first + solved; k++)
      rest -= times(get(a, i, k), x[k]);
    x[i] = has_unit_diagonal ? rest : over(rest, get(a, i, i));
  }
}

// x * op(a) = b is solved as its transpose, which has the matrix on the left.
static void triangular_solve(th_step *step) {
  th_array *result = th_step_result(step, 0, step->operands[1]->shape);
  if (!result->count)
    return;
  th_hlo_transposition transposition = th_hlo_transposition_of(step->op);
  bool is_right = !th_op_int(step->op, "left_side", false);
  bool is_transposed = (transposition != TH_HLO_TRANSPOSE_NONE) != is_right;
  bool is_lower = (th_op_int(step->op, "lower", false) != 0) != is_transposed;
  bool has_unit_diagonal = th_op_int(step->op, "unit_diagonal", false);
  int64_t size = row_count(step->operands[0]);
  int64_t columns = is_right ? row_count(result) : column_count(result);
  number *x = TH_STEP_SCRATCH(step, number, size);
  th_step_spend(step, result->count, size);

  for (int64_t batch = 0; batch < result->count / (size * columns); batch++) {
    matrix a = matrix_at(step->operands[0], batch, is_transposed,
                         transposition == TH_HLO_TRANSPOSE_ADJOINT);
    matrix b = matrix_at(step->operands[1], batch, is_right, false);
    matrix out = matrix_at(result, batch, is_right, false);
    for (int64_t column = 0; column < columns; column++) {
      substitute(&a, &b, column, is_lower, has_unit_diagonal, x, size);
      for (int64_t i = 0; i < size; i++)
        set(&out, i, column, x[i]);
    }
  }
}

const th_step_rule th_step_linalg_rules[] = {
    {TH_HLO_CHOLESKY, .run = cholesky},
    {TH_HLO_TRIANGULAR_SOLVE, .run = triangular_solve},
    {0},
};
