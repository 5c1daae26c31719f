#include "runtime/fft.h"

#include "buffers.h"
#include "kernels.h"
#include "runtime/complex.h"

#include <math.h>

// The definition, over dimensions that are padded to three.
static th_rt_complex transform_slowly(const th_rt_complex *x, const int64_t n[3], int64_t at) {
  th_rt_complex sum = {0, 0};
  for (int64_t from = 0; from < n[0] * n[1] * n[2]; from++) {
    double turns = 0;
    for (int64_t d = 2, j = from, k = at; d >= 0; j /= n[d], k /= n[d], d--)
      turns += (double)(j % n[d] * (k % n[d]) % n[d]) / (double)n[d];
    th_rt_complex root = {cos(2 * M_PI * turns), -sin(2 * M_PI * turns)};
    sum = th_rt_plus(sum, th_rt_times(x[from], root));
  }
  return sum;
}

static void run(int isa, th_rt_fft_descriptor fft, int64_t kind, void *out, const void *in) {
  fft.kind = kind;
  KERNEL(isa, th_rt_fft)(&BACKWARDS_ENV, &fft, out, in, guarded(th_rt_fft_scratch_bytes(&fft)));
}

static void check_close(th_rt_complex got, th_rt_complex want, double tolerance, int64_t at) {
  REQUIRE(hypot(got.re - want.re, got.im - want.im) < tolerance,
          "element %ld is %g%+gi, not %g%+gi", at, got.re, got.im, want.re, want.im);
}

static const int64_t shapes[][3] = {
    {1, 1, 1},    {1, 1, 2},   {1, 1, 3}, {1, 1, 8},    {1, 1, 30},    {1, 1, 37},
    {1, 1, 124},  {1, 1, 256}, {1, 5, 4}, {1, 41, 3},   {3, 4, 5},     {2, 3, 74},
    {1, 1, 1009}, {1, 1, 148}, {2, 1, 2}, {1, 1, 2062}, {1, 1, 10240}, {1, 1, 315}};

static void check_transform(int isa, const int64_t n[3], int64_t batch, int64_t is_complex,
                            int64_t bytes) {
  int64_t points = n[0] * n[1] * n[2];
  th_rt_fft_descriptor fft = {0, bytes, batch, n[0] > 1 ? 3 : n[1] > 1 ? 2 : 1, {0}};
  memcpy(fft.lengths, n + 3 - fft.rank, fft.rank * sizeof *n);
  int64_t count = fft.batch * points, kept = is_complex ? n[2] : n[2] / 2 + 1;
  int64_t size = count * bytes * (1 + is_complex);
  void *in = guarded(size), *back = guarded(size), *out = guarded(count / n[2] * kept * 2 * bytes);
  th_rt_complex *x = guarded(count * (int64_t)sizeof *x);
  uint64_t state = 1;
  for (int64_t at = 0; at < count; at++) {
    th_rt_set_number(in, at, bytes, is_complex,
                     (th_rt_complex){random_real(&state), random_real(&state)});
    x[at] = th_rt_get_number(in, at, bytes, is_complex);
  }

  double tolerance = bytes == 4 ? 4e-7 : 1e-14;
  run(isa, fft, is_complex ? TH_RT_FFT : TH_RT_RFFT, out, in);
  for (int64_t at = 0; at < count; at += 1 + points * count / 20000)
    if (at % n[2] < kept)
      check_close(th_rt_get_number(out, at / n[2] * kept + at % n[2], bytes, 1),
                  transform_slowly(x + at / points * points, n, at % points),
                  tolerance * sqrt((double)points), at);
  run(isa, fft, is_complex ? TH_RT_IFFT : TH_RT_IRFFT, back, out);
  for (int64_t at = 0; at < count; at++)
    check_close(th_rt_get_number(back, at, bytes, is_complex), x[at], tolerance, at);
}

LOOP_TEST(matches_the_definition_and_inverts, 4 * COUNT_OF(shapes)) {
  static const int64_t batches[] = {1, 2, 11};
  for (int isa = 0; isa <= (int)th_rt_best_isa(); isa++)
    for (int i = 0; i < COUNT_OF(batches); i++)
      check_transform(isa, shapes[_i / 4], batches[i], _i % 2, _i / 2 % 2 ? 8 : 4);
}

ISA_TEST(a_nan_stays_in_its_line) {
  th_rt_fft_descriptor fft = {0, 8, 3, 1, {6}};
  double in[3][6] = {{1, 1, 1, 1, 1, 1}, {NAN}, {2}}, out[3][8];
  run(_i, fft, TH_RT_RFFT, out, in);
  for (int k = 0; k < 8; k++) {
    ck_assert_double_eq_tol(out[0][k], k ? 0 : 6, 1e-14);
    ck_assert_double_eq_tol(out[2][k], k % 2 ? 0 : 2, 1e-14);
  }
}
