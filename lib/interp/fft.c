// Fourier transforms in double precision, one dimension at a time. A length that is a power of two
// is split in halves; any other becomes a convolution of such a length (Bluestein's algorithm).
#include "interp/step.h"

#include <complex.h>
#include <math.h>

typedef double _Complex number;

// exp(-2 pi i k / n), exact at the quarter turns.
static number root_of_unity(int64_t k, int64_t n) {
  int64_t quarters = 4 * k / n;
  long double angle = M_PI_2l * (long double)(4 * k - quarters * n) / (long double)n;
  double cosine = (double)cosl(angle), sine = (double)sinl(angle);
  const th_array_number turned[] = {{.real = cosine, .imag = -sine},
                                    {.real = -sine, .imag = -cosine},
                                    {.real = -cosine, .imag = sine},
                                    {.real = sine, .imag = cosine}};
  return turned[quarters % 4].both;
}

typedef struct {
  int64_t length, padded;  // the second is a power of two
  number *roots;           // of order `padded`
  number *chirp, *filter;  // Bluestein's factors, and the spectrum of what they are convolved with
  number *line, *spectrum; // each holds `padded` numbers
} transformer;

// out = the transform of in[0], in[stride], ..., of which there are padded / stride.
static void split(const transformer *t, number *out, const number *in, int64_t stride) {
  int64_t half = t->padded / stride / 2;
  if (!half) {
    *out = *in;
    return;
  }
  split(t, out, in, 2 * stride);
  split(t, out + half, in + stride, 2 * stride);
  for (int64_t k = 0; k < half; k++) {
    number even = out[k], odd = k ? out[half + k] * t->roots[k * stride] : out[half];
    out[k] = even + odd;
    out[half + k] = even - odd;
  }
}

static transformer create_transformer(th_step *step, int64_t length) {
  transformer t = {.length = length, .padded = 1};
  bool is_power_of_two = (length & (length - 1)) == 0;
  while (t.padded < (is_power_of_two ? length : 2 * length - 1))
    t.padded *= 2;
  t.roots = TH_STEP_SCRATCH(step, number, t.padded / 2);
  t.line = TH_STEP_SCRATCH(step, number, t.padded);
  t.spectrum = TH_STEP_SCRATCH(step, number, t.padded);
  for (int64_t k = 0; k < t.padded / 2; k++)
    t.roots[k] = root_of_unity(k, t.padded);
  if (is_power_of_two)
    return t;

  t.chirp = TH_STEP_SCRATCH(step, number, length);
  t.filter = TH_STEP_SCRATCH(step, number, t.padded);
  for (int64_t k = 0, square = 0; k < length; square = (square + 2 * k + 1) % (2 * length), k++) {
    t.chirp[k] = root_of_unity(square, 2 * length);
    t.line[k] = t.line[(t.padded - k) % t.padded] = conj(t.chirp[k]);
  }
  split(&t, t.filter, t.line, 1);
  return t;
}

// From `line`, which is lost, to `spectrum`.
static void transform(const transformer *t) {
  if (!t->chirp) {
    split(t, t->spectrum, t->line, 1);
    return;
  }
  for (int64_t k = 0; k < t->padded; k++)
    t->line[k] = k < t->length ? t->line[k] * t->chirp[k] : 0;
  split(t, t->spectrum, t->line, 1);
  for (int64_t k = 0; k < t->padded; k++)
    t->line[k] = conj(t->spectrum[k] * t->filter[k]);
  split(t, t->spectrum, t->line, 1);
  for (int64_t k = 0; k < t->length; k++)
    t->spectrum[k] = conj(t->spectrum[k]) * t->chirp[k] / (double)t->padded;
}

// Transforms lines of `length` numbers along one dimension, and keeps the first `kept` of each.
// Where the operand's lines are shorter, the rest mirrors them, as in the spectrum of reals. The
// inverse is the conjugate of the transform of the conjugate, divided by the length.
static th_array *transform_along(th_step *step, th_array *operand, int dimension, int64_t length,
                                 int64_t kept, bool is_inverse) {
  th_dims shape = th_dims_from(operand->shape);
  shape.at[dimension] = kept;
  th_type *wide = th_type_get_complex(th_type_get_float(th_op_context(step->op), TH_F64));
  th_array *result = th_step_array(step, wide, th_dims_ints(&shape));
  if (!result->count || !operand->count)
    return result;

  transformer t = create_transformer(step, length);
  int64_t stored = operand->shape.at[dimension],
          stride = th_dims_strides(result->shape).at[dimension];
  shape.at[dimension] = 1;
  TH_EACH_INDEX(index, th_dims_ints(&shape)) {
    int64_t from = th_array_place(operand, index.at), to = th_array_place(result, index.at);
    for (int64_t k = 0; k < length; k++) {
      bool is_mirrored = k >= stored;
      number value = th_array_get(operand, from + (is_mirrored ? length - k : k) * stride).both;
      t.line[k] = is_mirrored != is_inverse ? conj(value) : value;
    }
    transform(&t);
    for (int64_t k = 0; k < kept; k++) {
      number value = is_inverse ? conj(t.spectrum[k]) / (double)length : t.spectrum[k];
      th_array_set(result, to + k * stride, (th_array_number){.both = value});
    }
  }
  return result;
}

// The real side of a real transform is its last dimension: first forwards, and last backwards.
static void fft(th_step *step) {
  th_hlo_fft_type type = th_hlo_fft_type_of(step->op);
  bool is_inverse = type == TH_HLO_FFT_IFFT || type == TH_HLO_FFT_IRFFT;
  th_ints lengths = th_op_ints(step->op, "fft_length");
  th_array *array = step->operands[0];
  int rank = array->shape.count;
  for (int i = 0; i < lengths.count; i++) {
    int dimension = is_inverse ? rank - lengths.count + i : rank - 1 - i;
    int64_t length = array->shape.at[dimension], kept = length;
    if (type == TH_HLO_FFT_RFFT && dimension == rank - 1)
      kept = length ? length / 2 + 1 : 0;
    if (type == TH_HLO_FFT_IRFFT && dimension == rank - 1)
      kept = length = lengths.at[i];
    array = transform_along(step, array, dimension, length, kept, is_inverse);
  }
  step->results[0] = th_step_convert(step, array, th_type_element(th_op_result_type(step->op, 0)));
}

const th_step_rule th_step_fft_rules[] = {
    {TH_HLO_FFT, .run = fft},
    {0},
};
