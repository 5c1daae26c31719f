// Fourier transforms in complex<f64>, a dimension at a time. Stockham's algorithm makes a pass for
// each factor of the length, with a thread for each element. A length with a large prime factor
// goes through Bluestein's convolution. An inverse transform is a forward one between two
// conjugations.
#include "dialects/math/math.h"
#include "lower/gpu/gpu.h"
#include "lower/kernels/window.h"

enum { LARGEST_RADIX = 127, USUAL_RADIX = 8 };

// A new buffer of [outer, length, inner].
static th_view allocate_lines(th_gpu *gpu, int64_t outer, int64_t length, int64_t inner) {
  return th_allocate_scratch(&gpu->lowering, th_type_get_complex(th_gpu_loops(gpu)->f64),
                             TH_INTS(outer, length, inner));
}

// exp(-2 pi i k / n). Whole quarter turns are exact.
static th_scalar root_of_unity(th_gpu *gpu, th_value *k, int64_t n) {
  th_loops *loops = th_gpu_loops(gpu);
  th_value *quarters = th_loops_with(loops, TH_ARITH_DIVUI, th_loops_linear(loops, k, 8, n), 2 * n);
  th_value *rest = th_loops_resize(
      loops, th_gpu_mad(gpu, quarters, n, th_loops_linear(loops, k, -4, 0)), loops->i64, false);
  th_value *angle =
      th_loops_binary(loops, TH_ARITH_MULF, th_loops_cast(loops, TH_ARITH_SITOFP, rest, loops->f64),
                      th_loops_float(loops, loops->f64, 1.5707963267948966 / (double)n));
  th_value *cosine = th_loops_unary(loops, TH_MATH_COS, angle);
  th_scalar root = {cosine, th_loops_unary(loops, TH_MATH_SIN, angle)};
  for (int bit = 1; bit <= 2; bit++) {
    th_value *minus_real = th_loops_unary(loops, TH_ARITH_NEGF, root.real);
    th_scalar turned = bit == 1 ? (th_scalar){root.imag, minus_real}
                                : th_wide_conjugate(gpu, (th_scalar){minus_real, root.imag});
    th_value *stays = th_gpu_below(gpu, th_loops_with(loops, TH_ARITH_ANDI, quarters, bit), 1);
    root = th_scalar_select(&gpu->lowering, stays, root, turned);
  }
  return root;
}

// ---- Stockham's passes

// The largest small factor, or else the least prime one; 0 if that is too large.
static int64_t radix_of(int64_t length) {
  for (int64_t radix = USUAL_RADIX; radix > 1; radix--)
    if (length % radix == 0)
      return radix;
  for (int64_t radix = USUAL_RADIX + 1; radix <= LARGEST_RADIX; radix++)
    if (length % radix == 0)
      return radix;
  return 0;
}

static bool has_small_factors(int64_t length) {
  while (length > 1 && radix_of(length))
    length /= radix_of(length);
  return length == 1;
}

// Makes transforms of `done * radix` elements from those of `done`.
static th_view write_pass(th_gpu *gpu, th_view source, th_view roots, int64_t done, int64_t radix) {
  th_loops *loops = th_gpu_loops(gpu);
  int64_t length = source.shape.at[1];
  th_view target = allocate_lines(gpu, source.shape.at[0], length, source.shape.at[2]);
  th_value *number = th_gpu_begin_each(gpu, "fft", target.count);
  th_nest at = th_gpu_unravel(gpu, number, target.shape);
  th_value *span = th_gpu_parameter(gpu, done), *whole = th_gpu_parameter(gpu, done * radix);
  th_value *frequency = th_loops_binary(loops, TH_ARITH_REMUI, at.indices[1], whole);
  th_value *first = th_loops_binary(
      loops, TH_ARITH_MULI, th_loops_binary(loops, TH_ARITH_DIVUI, at.indices[1], whole), span);
  first = th_gpu_mad(gpu, th_loops_binary(loops, TH_ARITH_REMUI, frequency, span), 1, first);
  th_value *turn = th_loops_binary(loops, TH_ARITH_MULI, frequency,
                                   th_gpu_parameter(gpu, length / done / radix));
  th_value *spacing = th_gpu_parameter(gpu, length / radix);

  at.indices[1] = first;
  th_scalar sum = th_load(&gpu->lowering, source, at.indices);
  th_op *loop = th_gpu_begin_loop(gpu, th_gpu_parameter(gpu, radix - 1), &sum, 1);
  th_value *term = th_loops_linear(loops, th_loops_counter(loop), 1, 1);
  at.indices[1] = th_gpu_mad(gpu, th_loops_binary(loops, TH_ARITH_MULI, term, spacing), 1, first);
  th_scalar root =
      th_gpu_get(gpu, roots,
                 th_loops_with(loops, TH_ARITH_REMUI,
                               th_loops_binary(loops, TH_ARITH_MULI, term, turn), length));
  sum = th_wide_sum(gpu, TH_ARITH_ADDF, sum,
                    th_wide_times(gpu, th_load(&gpu->lowering, source, at.indices), root));
  th_gpu_end_loop(gpu, loop, &sum, 1);
  th_gpu_set(gpu, sum, target, number);
  th_gpu_end_each(gpu);
  return target;
}

static th_view transform_by_passes(th_gpu *gpu, th_view lines) {
  int64_t length = lines.shape.at[1];
  th_view roots = allocate_lines(gpu, 1, length, 1);
  th_value *number = th_gpu_begin_each(gpu, "roots", length);
  th_gpu_set(gpu, root_of_unity(gpu, number, length), roots, number);
  th_gpu_end_each(gpu);
  for (int64_t done = 1; done < length; done *= radix_of(length / done))
    lines = write_pass(gpu, lines, roots, done, radix_of(length / done));
  return lines;
}

// ---- Bluestein's convolution, since 2 j k = j^2 + k^2 - (k - j)^2

// exp(-pi i k^2 / length)
static th_scalar chirp(th_gpu *gpu, th_value *k, int64_t length) {
  th_loops *loops = th_gpu_loops(gpu);
  return root_of_unity(
      gpu,
      th_loops_with(loops, TH_ARITH_REMUI, th_loops_binary(loops, TH_ARITH_MULI, k, k), 2 * length),
      2 * length);
}

// Each element times its chirp and `scale`, in lines of a new length that zeros fill up.
static th_view apply_chirp(th_gpu *gpu, th_view source, int64_t length, int64_t new_length,
                           double scale) {
  th_loops *loops = th_gpu_loops(gpu);
  th_view target = allocate_lines(gpu, source.shape.at[0], new_length, source.shape.at[2]);
  th_value *number = th_gpu_begin_each(gpu, "chirp", target.count);
  th_nest at = th_gpu_unravel(gpu, number, target.shape);
  th_value *is_inside = th_gpu_below(gpu, at.indices[1], length);
  at.indices[1] = th_loops_with(loops, TH_ARITH_MINUI, at.indices[1], length - 1);
  th_scalar element = th_load(&gpu->lowering, source, at.indices);
  element = new_length == length ? th_wide_conjugate(gpu, element) : element; // ends the inverse
  element = th_wide_times(gpu, element, chirp(gpu, at.indices[1], length));
  element =
      th_wide_times(gpu, element, (th_scalar){th_loops_float(loops, loops->f64, scale), NULL});
  th_gpu_set(gpu,
             th_scalar_select(&gpu->lowering, is_inside, element,
                              th_scalar_zero(&gpu->lowering, target.element)),
             target, number);
  th_gpu_end_each(gpu);
  return target;
}

static th_view transform_by_convolution(th_gpu *gpu, th_view lines) {
  th_loops *loops = th_gpu_loops(gpu);
  int64_t length = lines.shape.at[1], padded = 1;
  while (padded < 2 * length - 1)
    padded *= 2;
  th_view filter = allocate_lines(gpu, 1, padded, 1);
  th_value *number = th_gpu_begin_each(gpu, "filter", padded);
  th_value *distance =
      th_loops_binary(loops, TH_ARITH_MINUI, number, th_loops_linear(loops, number, -1, padded));
  th_gpu_set(gpu, th_wide_conjugate(gpu, chirp(gpu, distance, length)), filter, number);
  th_gpu_end_each(gpu);
  filter = transform_by_passes(gpu, filter);

  lines = transform_by_passes(gpu, apply_chirp(gpu, lines, length, padded, 1));
  number = th_gpu_begin_each(gpu, "convolve", lines.count);
  th_scalar weight = th_gpu_get(gpu, filter, th_gpu_unravel(gpu, number, lines.shape).indices[1]);
  th_gpu_set(gpu,
             th_wide_conjugate(gpu, th_wide_times(gpu, th_gpu_get(gpu, lines, number), weight)),
             lines, number);
  th_gpu_end_each(gpu);
  return apply_chirp(gpu, transform_by_passes(gpu, lines), length, length, 1 / (double)padded);
}

// ---- The op

// The half of a real signal's spectrum that is given counts twice, but for its own mirror images.
static th_scalar load_half_spectrum(th_gpu *gpu, th_view operand, th_nest at, int64_t length) {
  th_loops *loops = th_gpu_loops(gpu);
  th_value *frequency = at.indices[at.rank - 1];
  th_scalar zero = th_scalar_zero(&gpu->lowering, operand.element);
  th_scalar element = th_load_or(&gpu->lowering, operand, at.indices,
                                 th_gpu_below(gpu, frequency, length / 2 + 1), zero);
  element = th_wide_from(gpu, element, operand.element);
  th_value *is_paired =
      th_gpu_below(gpu, th_loops_linear(loops, frequency, 1, -1), (length - 1) / 2);
  return th_scalar_select(&gpu->lowering, is_paired,
                          th_wide_sum(gpu, TH_ARITH_ADDF, element, element), element);
}

static th_view load_signal(th_gpu *gpu, th_view operand, th_ints shape, th_hlo_fft_type kind) {
  th_view lines = allocate_lines(gpu, 1, th_ints_product(shape), 1);
  th_value *number = th_gpu_begin_each(gpu, "fft_input", lines.count);
  th_scalar element = kind == TH_HLO_FFT_IRFFT
                          ? load_half_spectrum(gpu, operand, th_gpu_unravel(gpu, number, shape),
                                               shape.at[shape.count - 1])
                          : th_scalar_convert(&gpu->lowering, th_gpu_get(gpu, operand, number),
                                              operand.element, lines.element);
  bool is_inverse = kind == TH_HLO_FFT_IFFT || kind == TH_HLO_FFT_IRFFT;
  th_gpu_set(gpu, is_inverse ? th_wide_conjugate(gpu, element) : element, lines, number);
  th_gpu_end_each(gpu);
  return lines;
}

void th_gpu_fft(th_gpu *gpu, const th_kernel *kernel) {
  th_loops *loops = th_gpu_loops(gpu);
  th_hlo_fft_type kind = th_hlo_fft_type_of(kernel->op);
  th_view operand = kernel->inputs.at[0], result = kernel->outputs.at[0];
  th_ints shape = kind == TH_HLO_FFT_IRFFT ? result.shape : operand.shape;
  th_view lines = load_signal(gpu, operand, shape, kind);
  int64_t inner = 1;
  for (int i = 1; i <= th_op_ints(kernel->op, "fft_length").count; i++) {
    int64_t length = shape.at[shape.count - i];
    lines = th_view_dense(kernel->arena, lines.base, lines.element,
                          TH_INTS(lines.count / length / inner, length, inner));
    if (length > 1)
      lines =
          (has_small_factors(length) ? transform_by_passes : transform_by_convolution)(gpu, lines);
    inner *= length;
  }
  th_value *number = th_gpu_begin_each(gpu, "fft_output", result.count);
  th_scalar element = th_gpu_get(
      gpu, lines, th_gpu_ravel(gpu, th_gpu_unravel(gpu, number, result.shape).indices, shape));
  if (kind == TH_HLO_FFT_IFFT || kind == TH_HLO_FFT_IRFFT)
    element = th_wide_over(gpu, th_wide_conjugate(gpu, element),
                           (th_scalar){th_loops_float(loops, loops->f64, (double)inner), NULL});
  th_gpu_set(gpu, th_wide_to(gpu, element, result.element), result, number);
  th_gpu_end_each(gpu);
}
