// Measures the error of the functions, as strips, symbols and inline code, against libm's wider
// types. TINYHLO_MATH_STEP=1 in the environment tries every float, which is slow.
#include "runtime/math.h"

#include "buffers.h"
#include "kernels.h"
#include "runtime/float_format.h"
#include "runtime/strips.h"

#include <stdio.h>
#include <stdlib.h>

enum { BATCH = 4096 };

static double logistic(double x) { return 1 / (1 + exp(-x)); }
static double rsqrt(double x) { return 1 / sqrt(x); }

static const struct {
  const char *scalar, *strip;
  double (*exact)(double);
  float (*inlined)(float); // or NULL, where scalar code calls libm
} functions[] = {
    {"th_rt_exp_f32", "th_rt_strip_exponential_f32", exp, th_rt_exp_f32},
    {"th_rt_expm1_f32", "th_rt_strip_exponential_minus_one_f32", expm1, th_rt_expm1_f32},
    {"th_rt_log_f32", "th_rt_strip_log_f32", log, th_rt_log_f32},
    {"th_rt_log1p_f32", "th_rt_strip_log_plus_one_f32", log1p, th_rt_log1p_f32},
    {"th_rt_tanh_f32", "th_rt_strip_tanh_f32", tanh, th_rt_tanh_f32},
    {"th_rt_logistic_f32", "th_rt_strip_logistic_f32", logistic, th_rt_logistic_f32},
    {"th_rt_sin_f32", "th_rt_strip_sine_f32", sin, th_rt_sin_f32},
    {"th_rt_cos_f32", "th_rt_strip_cosine_f32", cos, th_rt_cos_f32},
    {"th_rt_erf_f32", "th_rt_strip_erf_f32", erf, th_rt_erf_f32},
    {"th_rt_erfc_f32", "th_rt_strip_erfc_f32", erfc, th_rt_erfc_f32},
    {"th_rt_rsqrt_f32", "th_rt_strip_rsqrt_f32", rsqrt, th_rt_rsqrt_f32},
    {"sinhf", "th_rt_strip_sinh_f32", sinh, NULL},
    {"coshf", "th_rt_strip_cosh_f32", cosh, NULL},
    {"asinf", "th_rt_strip_asin_f32", asin, NULL},
    {"acosf", "th_rt_strip_acos_f32", acos, NULL},
    {"atanf", "th_rt_strip_atan_f32", atan, NULL},
    {"asinhf", "th_rt_strip_asinh_f32", asinh, NULL},
    {"acoshf", "th_rt_strip_acosh_f32", acosh, NULL},
    {"atanhf", "th_rt_strip_atanh_f32", atanh, NULL},
    {"cbrtf", "th_rt_strip_cbrt_f32", cbrt, NULL},
    {"lgammaf", "th_rt_strip_lgamma_f32", lgamma, NULL},
    {"tanf", "th_rt_strip_tan_f32", tan, NULL},
};

// In units of the last place. NaNs, infinities and the signs of zeros must be the same.
static double error_of(float got, double exact) {
  if (isnan(exact) || isnan(got))
    return isnan(exact) && isnan(got) ? 0 : INFINITY;
  if (!signbit(got) != !signbit(exact))
    return INFINITY;
  if (isinf(exact) || exact == 0)
    return got == exact ? 0 : INFINITY;
  double size = fmin(fabs(exact), 0x1p128);
  return ldexp(fabs(fmin(fabsf(got), 0x1p128) - size), 23 - ilogb(fmax(size, 0x1p-126)));
}

static void check_batch(int function, const float *x) {
  double exact[BATCH];
  float got[BATCH];
  for (int i = 0; i < BATCH; i++) {
    exact[i] = functions[function].exact(x[i]);
    REQUIRE(!functions[function].inlined ||
                error_of(functions[function].inlined(x[i]), exact[i]) < 3,
            "%s(%a) is not %a inline", functions[function].scalar, x[i], exact[i]);
  }
  for (th_rt_isa isa = 0; isa <= th_rt_best_isa(); isa++) {
    float (*scalar)(float) = (float (*)(float))th_rt_lookup(isa, functions[function].scalar);
    ((th_rt_unary_strip *)th_rt_lookup(isa, functions[function].strip))(1, BATCH, 0, got, 0, x, 0);
    for (int i = 0; i < BATCH; i++)
      REQUIRE(error_of(got[i], exact[i]) < 3 &&
                  (!functions[function].inlined || error_of(scalar(x[i]), exact[i]) < 3),
              "%s(%a) on %s is %a, or %a in a strip, not %a", functions[function].scalar, x[i],
              th_rt_isa_name(isa), scalar(x[i]), got[i], exact[i]);
  }
}

LOOP_TEST(samples_of_all_floats_are_within_3_ulp, COUNT_OF(functions)) {
  const char *setting = getenv("TINYHLO_MATH_STEP");
  uint64_t step = setting ? strtoull(setting, NULL, 10) : 9973;
  float x[BATCH];
  for (uint64_t bits = 0; bits <= UINT32_MAX;) {
    for (int i = 0; i < BATCH; i++, bits += step)
      x[i] = th_rt_f32_from_bits((uint32_t)bits);
    check_batch(_i, x);
  }
}

// Powers of two, zeros, infinities, their neighbours, and the floats nearest to multiples of pi
// / 2.
LOOP_TEST(edges_are_within_3_ulp, COUNT_OF(functions)) {
  float x[BATCH];
  for (uint32_t i = 0; i < BATCH; i++)
    x[i] = th_rt_f32_from_bits((i / 8 << 23) + i % 8 - 4);
  check_batch(_i, x);
  for (int first = 0; first < 100000; first += BATCH) {
    for (int i = 0; i < BATCH; i++)
      x[i] = (float)((first + i) * M_PI_2);
    check_batch(_i, x);
  }
}

static long double wide_logistic(long double x) { return 1 / (1 + expl(-x)); }

static const struct {
  const char *strip, *scalar;
  long double (*exact)(long double);
  double (*inlined)(double);
} wide_functions[] = {
    {"th_rt_strip_exponential_f64", "th_rt_exp_f64", expl, th_rt_exp_f64},
    {"th_rt_strip_exponential_minus_one_f64", "th_rt_expm1_f64", expm1l, th_rt_expm1_f64},
    {"th_rt_strip_log_f64", "th_rt_log_f64", logl, th_rt_log_f64},
    {"th_rt_strip_log_plus_one_f64", "th_rt_log1p_f64", log1pl, th_rt_log1p_f64},
    {"th_rt_strip_tanh_f64", "th_rt_tanh_f64", tanhl, th_rt_tanh_f64},
    {"th_rt_strip_logistic_f64", "th_rt_logistic_f64", wide_logistic, th_rt_logistic_f64},
    {"th_rt_strip_sine_f64", "sin", sinl, sin},
    {"th_rt_strip_cosine_f64", "cos", cosl, cos},
};

static int is_within_3_ulp(double got, long double exact) {
  double rounded = (double)exact;
  if (isnan(exact) || isnan(got))
    return isnan(exact) && isnan(got);
  if (!signbit(got) != !signbit(exact) || isinf(rounded) || exact == 0)
    return th_rt_f64_bits(got) == th_rt_f64_bits(rounded);
  return ldexpl(fabsl(got - exact), 52 - ilogb(fmax(fabs(rounded), 0x1p-1022))) < 3;
}

// The first batch has each power of two with both signs, and so zeros and infinities.
static double wide_sample(uint64_t *state, int batch, int i) {
  switch (batch ? batch % 6 : -1) {
  case -1: return th_rt_f64_from_bits((uint64_t)i << 52);
  case 0: return th_rt_f64_from_bits(random_bits(state));
  case 1: return th_rt_f64_from_bits(random_bits(state) >> (12 + i % 50));
  case 2: return 750 * random_real(state);
  case 3: return 1 + ldexp(random_real(state), -i % 50);
  case 4: return (double)(M_PI_2 * (long double)random_between(state, 0, 1 << i % 21));
  default: return ldexp(random_real(state), i % 8 ? 1 - i % 3 : i % 81 - 60);
  }
}

LOOP_TEST(samples_of_doubles_are_within_3_ulp, COUNT_OF(wide_functions)) {
  uint64_t state = 1;
  double x[BATCH], got[BATCH];
  long double exact[BATCH];
  for (int batch = 0; batch < 60; batch++) {
    for (int i = 0; i < BATCH; i++)
      exact[i] = wide_functions[_i].exact(x[i] = wide_sample(&state, batch, i));
    for (th_rt_isa isa = 0; isa <= th_rt_best_isa(); isa++) {
      double (*scalar)(double) = (double (*)(double))th_rt_lookup(isa, wide_functions[_i].scalar);
      ((th_rt_unary_strip *)th_rt_lookup(isa, wide_functions[_i].strip))(1, BATCH, 0, got, 0, x, 0);
      for (int i = 0; i < BATCH; i++)
        REQUIRE(is_within_3_ulp(got[i], exact[i]) && is_within_3_ulp(scalar(x[i]), exact[i]) &&
                    is_within_3_ulp(wide_functions[_i].inlined(x[i]), exact[i]),
                "%s(%a) on %s is %a, or %a in a strip, not %La", wide_functions[_i].scalar, x[i],
                th_rt_isa_name(isa), scalar(x[i]), got[i], exact[i]);
    }
  }
}

ISA_TEST(familiar_values_are_exact) {
  static const struct {
    int function;
    float x, result;
  } cases[] = {{0, 0, 1},    {2, 1, 0},
               {4, 20, 1},   {5, 0, 0.5f},
               {5, 40, 1},   {6, (float)M_PI_2, 1},
               {7, 0, 1},    {7, (float)M_PI, -1},
               {8, 5, 1},    {9, 0, 1},
               {9, -6, 2},   {1, -30, -1},
               {10, 4, 0.5f}};
  for (int i = 0; i < COUNT_OF(cases); i++) {
    float got, x = cases[i].x;
    ((th_rt_unary_strip *)th_rt_lookup(_i, functions[cases[i].function].strip))(1, 1, 0, &got, 0,
                                                                                &x, 0);
    ck_assert_float_eq(got, cases[i].result);
    got = ((float (*)(float))th_rt_lookup(_i, functions[cases[i].function].scalar))(x);
    ck_assert_float_eq(got, cases[i].result);
  }
}

static void check_powers(int isa, const float *x, const float *y, int count) {
  float got[BATCH], (*scalar)(float, float) = KERNEL(isa, th_rt_pow_f32);
  ((th_rt_binary_strip *)th_rt_lookup(isa, "th_rt_strip_power_f32"))(1, count, 0, got, 0, x, 0, y,
                                                                     0);
  for (int i = 0; i < count; i++) {
    double exact = pow((double)x[i], (double)y[i]);
    REQUIRE(error_of(got[i], exact) < 3 && error_of(scalar(x[i], y[i]), exact) < 3,
            "pow(%a, %a) is %a, or %a in a strip, not %a", x[i], y[i], scalar(x[i], y[i]), got[i],
            exact);
  }
}

ISA_TEST(powers_are_within_3_ulp) {
  static const float special[] = {0,          0x1p-149f, 0.5f,     1,        1.5f,  2,        3,
                                  8388607.5f, 8388609,   16777215, 16777218, 3e38f, INFINITY, NAN};
  enum { SIGNED = 2 * COUNT_OF(special) };
  float x[BATCH], y[BATCH];
  for (int i = 0; i < SIGNED * SIGNED; i++) {
    x[i] = special[i / SIGNED / 2] * (i / SIGNED % 2 ? -1.0f : 1.0f);
    y[i] = special[i % SIGNED / 2] * (i % 2 ? -1.0f : 1.0f);
  }
  check_powers(_i, x, y, SIGNED * SIGNED);

  uint64_t state = 1;
  for (int batch = 0; batch < 60; batch++) {
    for (int i = 0; i < BATCH; i++) {
      x[i] = batch % 2 ? th_rt_f32_from_bits((uint32_t)random_bits(&state) >> 1)
                       : (float)(1 + ldexp(random_real(&state), -i % 24));
      y[i] = (float)(160 * random_real(&state) / log2((double)x[i]));
    }
    check_powers(_i, x, y, BATCH);
  }
}

ISA_TEST(short_floats_convert_as_their_formats_say) {
  static const int f16 = TH_RT_FLOAT_FORMAT(5, 10, 15, TH_RT_IEEE);
  static const int bf16 = TH_RT_FLOAT_FORMAT(8, 7, 127, TH_RT_IEEE);
  for (int is_bf16 = 0; is_bf16 < 2; is_bf16++) {
    int format = is_bf16 ? bf16 : f16;
    float (*widen)(uint32_t) =
        is_bf16 ? KERNEL(_i, th_rt_bf16_to_f32) : KERNEL(_i, th_rt_f16_to_f32);
    uint32_t (*narrow)(float) =
        is_bf16 ? KERNEL(_i, th_rt_bf16_from_f32) : KERNEL(_i, th_rt_f16_from_f32);
    for (uint32_t bits = 0; bits < 1 << 16; bits++) {
      REQUIRE(error_of(widen(bits), th_rt_decode_f32(format, bits)) == 0, "decoding %#x", bits);
      uint32_t halfway = th_rt_f32_bits((widen(bits) + widen(bits ^ 1)) / 2);
      const uint32_t nearby[] = {halfway - 1, halfway, halfway + 1, bits << 16,
                                 bits << 16 | 0x8000};
      for (int i = 0; i < COUNT_OF(nearby); i++) {
        float x = th_rt_f32_from_bits(nearby[i]);
        REQUIRE(narrow(x) == th_rt_encode_f64(format, x), "%a became %#x", x, narrow(x));
      }
    }
  }
}
