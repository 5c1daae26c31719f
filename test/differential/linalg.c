// Steps for the FFT and triangular problems.
#include "generator.h"

// No result exceeds the sum of the magnitudes, or their mean for an inverse, and each of the
// logarithmically many stages adds a few roundings of that.
static value *fft_step(generator *g) {
  static const char *const kinds[] = {"FFT", "IFFT", "RFFT", "IRFFT"};
  int kind = (int)between(g, 0, 3), rank = (int)between(g, 1, 3), batch = (int)between(g, 0, 1);
  th_dims shape = random_shape(g, batch + rank, th_min(g->budget, 5000));
  for (int d = batch; d < shape.count; d++)
    shape.at[d] = th_max(shape.at[d], 1);
  th_dims lengths = th_dims_from((th_ints){shape.at + batch, rank}), half = shape;
  half.at[half.count - 1] = half.at[half.count - 1] / 2 + 1;
  th_type *real = wide_real(g);
  value *x = digits(g, real, kind == 3 ? half : shape);
  x = kind == 2 ? x : make_complex(g, x, digits(g, real, x->shape));
  value *result = new_value(g, kind == 3 ? real : th_type_get_complex(real),
                            kind == 2 ? half : shape, NO_FACTS);
  double length = (double)product_of(lengths);
  result->distance = 13 * (kind % 2 ? 1 : length) * 8 * log2(4 * length) / exact_limit(real);
  return write_value(g, "fft", VALUES(x),
                     FORMAT(g, "{fft_type = #stablehlo<fft_type %s>, fft_length = %s}", kinds[kind],
                            array_text(g, lengths)),
                     result);
}

// ---- Triangular problems. Each is made from its answer and a triangle with ones on the diagonal,
// so all stays whole.

static const char *lapack_text(generator *g, const char *routine, th_type *element,
                               const char *settings, const char *operand_layouts,
                               const char *result_layouts) {
  char letter =
      "sdcz"[2 * (class_of(element) == COMPLEX) + (th_type_width(part_of(element)) == 64)];
  return call_text(
      g, FORMAT(g, "lapack_%c%s_ffi", letter, routine),
      FORMAT(g, ", mhlo.backend_config = {%s}, operand_layouts = [%s], result_layouts = [%s]",
             settings, operand_layouts, result_layouts));
}

#define COLUMNS "dense<[1, 2, 0]> : tensor<3xindex>"

static value *cholesky(generator *g, value *a, bool is_lower) {
  value *conjugate = unary_op(g, "chlo.conj", a);
  value *square =
      is_lower ? multiply(g, a, false, conjugate, true) : multiply(g, conjugate, true, a, false);
  value *result = new_value(g, a->element, a->shape, NO_FACTS);
  if (chance(g, 70) || g->recipe->is_for_gpu)
    return write_value(g, "cholesky", VALUES(square), FORMAT(g, "{lower = %s}", truth(is_lower)),
                       result);
  value *status = new_value(g, element_named(g, "i32"), (th_dims){{a->shape.at[0]}, 1}, NO_FACTS);
  write_op(g, "custom_call", VALUES(square),
           lapack_text(g, "potrf", a->element, FORMAT(g, "uplo = %d : ui8", is_lower ? 'L' : 'U'),
                       COLUMNS, COLUMNS ", dense<0> : tensor<1xindex>"),
           VALUES(result, status));
  offer(g, status);
  return result;
}

static value *solve(generator *g, value *a, bool is_lower) {
  static const char *const ways[] = {"NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"};
  bool is_left = chance(g, 50), is_unit = chance(g, 50);
  int way = (int)between(g, 0, 2);
  th_dims shape = a->shape;
  shape.at[1 + is_left] = random_size(g, 20);
  value *x = digits(g, a->element, shape), *applied = way == 2 ? unary_op(g, "chlo.conj", a) : a;
  value *b = is_left ? multiply(g, applied, way, x, false) : multiply(g, x, false, applied, way);
  if (chance(g, 25) && !g->recipe->is_for_gpu) {
    const char *settings =
        FORMAT(g, "side = %d : ui8, uplo = %d : ui8, diag = %d : ui8, trans_x = %d : ui8",
               "RL"[is_left], "UL"[is_lower], "NU"[is_unit], "NTC"[way]);
    return write_shorthand(
        g, x, "custom_call", VALUES(a, b),
        lapack_text(g, "trsm", a->element, settings, COLUMNS ", " COLUMNS, COLUMNS));
  }
  const char *details = FORMAT(
      g, "{left_side = %s, lower = %s, unit_diagonal = %s, transpose_a = #stablehlo<transpose %s>}",
      truth(is_left), truth(is_lower), truth(is_unit), ways[way]);
  return write_value(g, "triangular_solve", VALUES(a, b), details,
                     new_value(g, a->element, shape, NO_FACTS));
}

static value *triangular_step(generator *g) {
  int64_t batch = between(g, 1, 2), side = random_size(g, th_min(g->budget / 8 + 2, 70));
  th_dims shape = {{batch, side, side}, 3};
  bool is_lower = chance(g, 50);
  th_type *real = wide_real(g), *element = chance(g, 30) ? th_type_get_complex(real) : real,
          *index = element_named(g, "i32");
  value *rows = iota(g, index, shape, 1), *columns = iota(g, index, shape, 2);
  value *entries = digits(g, element, shape);
  value *ones = convert(g, compare(g, "EQ", rows, columns), element);
  value *a = choose(g, compare(g, is_lower ? "GT" : "LT", rows, columns), entries, ones);
  value *result = chance(g, 30) ? cholesky(g, a, is_lower) : solve(g, a, is_lower);
  result->distance = 0x1p-1074; // the sign of a zero depends on the order of the terms
  return result;
}

const step linalg_steps[] = {
    {fft_step, 6, ONLY_IN_MAIN},
    {triangular_step, 4, ONLY_IN_MAIN},
    {0},
};
