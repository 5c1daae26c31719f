// The common functions, written once for scalars (th_rt_exp_f32, by math.h) and for lanes
// (th_rt_exp_vf32, by math_lanes.h), and for floats of TH_RT_MATH_BITS. So it has no include guard.
//
// Each is within 3 ULP for every input, with or without FMA. The polynomials have the highest power
// first, and are minimax fits for f32 and Taylor's for f64. Every branch is computed, and the right
// one selected.

#if TH_RT_MATH_BITS == 32
#define BY_WIDTH(single, twice) single
#else
#define BY_WIDTH(single, twice) twice
#endif
#define Scalar BY_WIDTH(float, double)
#define TYPED(name) BY_WIDTH(name##f32, name##f64)

#ifdef TH_RT_MATH_ON_LANES
#define Real TYPED(th_rt_v)
#define Word BY_WIDTH(th_rt_vu32, th_rt_vu64)
#define Wide th_rt_wide_lanes
#define NAME(name) TYPED(th_rt_##name##_v)
#define SPLAT(x) ((x) - (Real){0})
#define BITS(x) TYPED(th_rt_bits_)(x)
#define FROM_BITS(x) TYPED(th_rt_from_bits_)(x)
#define CONVERT(type, x) TH_RT_CONVERT_TO(type, x)
#define MASK(condition) (BY_WIDTH(th_rt_vi32, th_rt_vi64)) TH_RT_MASK(condition)
#define SELECT(condition, x, y) TYPED(th_rt_select_)(MASK(condition), SPLAT(x), SPLAT(y))
#define SELECT_BITS(condition, x, y) th_rt_select_u32(MASK(condition), x, y)
#define AT_LEAST(low, x) TYPED(th_rt_larger_)(SPLAT(low), x)
#define AT_MOST(high, x) TYPED(th_rt_smaller_)(SPLAT(high), x)
#define FMA(a, b, c) TYPED(th_rt_fma_)(SPLAT(a), SPLAT(b), SPLAT(c))
#define IS_FUSED TH_RT_HAS_FMA
#define SQRT(x) th_rt_sqrt_f32(x)
#else
#define Real Scalar
#define Word BY_WIDTH(uint32_t, uint64_t)
#define Wide double
#define NAME(name) TYPED(th_rt_##name##_)
#define SPLAT(x) (x)
#define BITS(x) BY_WIDTH(th_rt_f32_bits, th_rt_f64_bits)(x)
#define FROM_BITS(x) BY_WIDTH(th_rt_f32_from_bits, th_rt_f64_from_bits)(x)
#define CONVERT(type, x) ((type)(x))
#define SELECT(condition, x, y) BY_WIDTH(th_rt_f32_choose, th_rt_f64_choose)(condition, x, y)
#define SELECT_BITS(condition, x, y) BITS(SELECT(condition, FROM_BITS(x), FROM_BITS(y)))
#define AT_LEAST(low, x) SELECT((low) > (x), low, x)
#define AT_MOST(high, x) SELECT((high) < (x), high, x)
#ifdef TH_RT_ON_GPU
#define FMA(a, b, c) fma((Scalar)(a), (Scalar)(b), (Scalar)(c))
#define IS_FUSED 1
#elif defined(__FMA__) || defined(__ARM_FEATURE_FMA)
#define FMA(a, b, c) BY_WIDTH(__builtin_fmaf, __builtin_fma)(a, b, c)
#define IS_FUSED 1
#else
#define FMA(a, b, c) ((a) * (b) + (c))
#define IS_FUSED 0
#endif
#define SQRT(x) sqrtf(x)
#endif

#define POLYNOMIAL(x, table) NAME(horner)(x, table, sizeof table / sizeof *table)
#define SIGN BY_WIDTH(0x80000000u, UINT64_C(0x8000000000000000))
#define FRACTION_BITS BY_WIDTH(23, 52)
#define BIAS BY_WIDTH(127, 1023)
#define ROUNDER                                                                                    \
  BY_WIDTH(0x1.8p23f, 0x1.8p52) // adding it leaves the nearest integer in the low bits
#define LOG2_E BY_WIDTH(1.44269504f, 1.4426950408889634)
#define LN2_HIGH BY_WIDTH(0x1.62e4p-1f, 0x1.62e42feep-1) // short, so that its multiples are exact
#define LN2_LOW BY_WIDTH(0x1.7f7d1cp-20f, 0x1.a39ef35793c76p-33)

TH_RT_INLINE Real NAME(magnitude)(Real x) { return FROM_BITS(BITS(x) & ~SIGN); }

// x, negated if y's sign is set.
TH_RT_INLINE Real NAME(flip_sign)(Real x, Real y) { return FROM_BITS(BITS(x) ^ (BITS(y) & SIGN)); }

// A long polynomial runs as two chains, of its even and its odd powers, which halves the wait.
TH_RT_INLINE Real NAME(horner)(Real x, const Scalar *coefficients, int count) {
  const int chains = BY_WIDTH(1, 2);
  Real sums[2] = {SPLAT(coefficients[0]), SPLAT(coefficients[1])}, step = BY_WIDTH(x, x * x);
  TH_RT_UNROLL(12)
  for (int i = chains; i < count; i++)
    sums[i % chains] = FMA(sums[i % chains], step, coefficients[i]);
  return BY_WIDTH(sums[0], FMA(sums[count % 2], x, sums[1 - count % 2]));
}

// ------------------------------------------------------------------------------------ exponentials
// exp(x) = 2^n exp(r), with n the integer nearest to x / ln 2.

TH_RT_INLINE Real NAME(minus_ln2_times)(Real x, Real n) {
  return FMA(n, -LN2_LOW, FMA(n, -LN2_HIGH, x));
}

// For |r| up to ln 2 / 2.
TH_RT_INLINE Real NAME(expm1_near_zero)(Real r) {
#if TH_RT_MATH_BITS == 32
  TH_RT_TABLE float fit[] = {0.0013870646f, 0.008366259f, 0.041667435f, 0.16666546f, 0.49999997f};
#else
  TH_RT_TABLE double fit[] = {1.0 / 6227020800, 1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800,
                              1.0 / 362880,     1.0 / 40320,     1.0 / 5040,     1.0 / 720,
                              1.0 / 120,        1.0 / 24,        1.0 / 6,        1.0 / 2};
#endif
  return FMA(r * r, POLYNOMIAL(r, fit), r);
}

// x 2^n for n + 2 BIAS in the low bits of `biased`. Two steps reach the subnormals and infinity.
TH_RT_INLINE Real NAME(scale)(Real x, Real biased) {
  Word first = BITS(biased) >> 1;
  return x * FROM_BITS(first << FRACTION_BITS) * FROM_BITS((BITS(biased) - first) << FRACTION_BITS);
}

TH_RT_INLINE Real NAME(exp)(Real x) {
  x = AT_MOST(BY_WIDTH(89.0f, 710.0), x);
  x = AT_LEAST(BY_WIDTH(-170.0f, -800.0), x);
  Real biased = FMA(x, LOG2_E, ROUNDER + 2 * BIAS);
  Real r = NAME(minus_ln2_times)(x, biased - (ROUNDER + 2 * BIAS));
  return NAME(scale)(1.0f + NAME(expm1_near_zero)(r), biased);
}

// (exp(x) - 1) 2^-halvings, while 2^(n - halvings) is a normal number.
TH_RT_INLINE Real NAME(scaled_expm1)(Real x, int halvings) {
  Scalar rounder = ROUNDER + (Scalar)(BIAS - halvings);
  Real biased = FMA(x, LOG2_E, rounder), power = FROM_BITS(BITS(biased) << FRACTION_BITS);
  Real r = NAME(minus_ln2_times)(x, biased - rounder);
  return FMA(power, NAME(expm1_near_zero)(r), power - 1.0f / (Scalar)(1 << halvings));
}

TH_RT_INLINE Real NAME(expm1)(Real x) {
  x = AT_MOST(BY_WIDTH(89.0f, 710.0), x);
  x = AT_LEAST(BY_WIDTH(-20.0f, -40.0), x);
  return SELECT(NAME(magnitude)(x) < BY_WIDTH(0x1p-25f, 0x1p-54), x,
                2.0f * NAME(scaled_expm1)(x, 1));
}

TH_RT_INLINE Real NAME(tanh)(Real x) {
  Real a = AT_MOST(BY_WIDTH(10.0f, 20.0), NAME(magnitude)(x));
  Real e = NAME(scaled_expm1)(a + a, 0);
  return NAME(flip_sign)(e / (e + 2.0f), x);
}

TH_RT_INLINE Real NAME(logistic)(Real x) {
  Real e = NAME(exp)(FROM_BITS(BITS(x) | SIGN));
  return SELECT(x < 0.0f, e, 1.0f) / (1.0f + e);
}

// -------------------------------------------------------------------------------------- logarithms

// Splits a positive x into 2^n m, with m between the square roots of 1/2 and 2, and returns m - 1.
TH_RT_INLINE Real NAME(split_exponent)(Real x, Real *n) {
  const Scalar least_normal = BY_WIDTH(0x1p-126f, 0x1p-1022), lift = ROUNDER / 1.5f;
  Word one = BITS(SPLAT((Scalar)1)), root = BITS(SPLAT((Scalar)0.7071067811865476));
  Word bits = BITS(SELECT(x < least_normal, x * lift, x));
  Word exponent = (bits + (one - root)) >> FRACTION_BITS;
  *n = FROM_BITS(BITS(SPLAT(ROUNDER)) | exponent) -
       SELECT(x < least_normal, ROUNDER + BIAS + FRACTION_BITS, ROUNDER + BIAS);
  return FROM_BITS(bits - (exponent << FRACTION_BITS) + one) - 1.0f;
}

// log(1 + f) - f + small, for what split_exponent returns.
TH_RT_INLINE Real NAME(log_tail)(Real f, Real small) {
#if TH_RT_MATH_BITS == 32
  TH_RT_TABLE float fit[] = {0.087394305f, -0.1430936f,  0.14916925f, -0.16570109f,
                             0.19962151f,  -0.25001782f, 0.33333948f, -0.4999999f};
  return FMA(f * f, POLYNOMIAL(f, fit), small);
#else
  TH_RT_TABLE double series[] = {2.0 / 21, 2.0 / 19, 2.0 / 17, 2.0 / 15, 2.0 / 13,
                                 2.0 / 11, 2.0 / 9,  2.0 / 7,  2.0 / 5,  2.0 / 3};
  Real s = f / (f + 2.0), square = s * s; // log(1 + f) = 2 atanh(s), and 2 s = f - s f
  return FMA(s, FMA(square, POLYNOMIAL(square, series), -f), small);
#endif
}

// log(x) + small, where `small` is no more than a rounding error of x, relative to x.
TH_RT_INLINE Real NAME(log_plus)(Real x, Real small) {
  Real n, f = NAME(split_exponent)(x, &n);
  Real tail = NAME(log_tail)(f, FMA(n, LN2_LOW, small));
  Real result = SELECT(x < INFINITY, FMA(n, LN2_HIGH, f + tail), x);
  return SELECT(x <= 0.0f, SELECT(x == 0.0f, -INFINITY, NAN), result);
}

TH_RT_INLINE Real NAME(log)(Real x) { return NAME(log_plus)(x, SPLAT(-0.0f)); }

TH_RT_INLINE Real NAME(log1p)(Real x) {
  Real sum = 1.0f + x;
  return SELECT(sum == 1.0f, x, NAME(log_plus)(sum, (x - (sum - 1.0f)) / sum));
}

#if TH_RT_MATH_BITS ==                                                                             \
    32 // ------------------------------------------------------------------ powers

TH_RT_INLINE Real NAME(rsqrt)(Real x) { return 1.0f / SQRT(x); }

// |x|^y = 2^(y log2 |x|), with the exponent in double precision.
TH_RT_INLINE Real NAME(power_of_magnitude)(Real a, Real y) {
  Real n, f = NAME(split_exponent)(a, &n);
  n = SELECT(a == 0.0f, -INFINITY, SELECT(a < INFINITY, n, a));
  Wide s = CONVERT(Wide, f) / (CONVERT(Wide, f) + 2.0), t = s * s;
  Wide series = (0.34074449956791325 * t + 0.4116719080081381) * t + 0.5770835991667393;
  series = (series * t + 0.9617966732633006) * t + 2.885390081790148;
  Wide exponent = (s * series + CONVERT(Wide, n)) * CONVERT(Wide, y);
  Real bounded = AT_MOST(200.0f, CONVERT(Real, exponent));
  Real biased = AT_LEAST(-200.0f, bounded) + (ROUNDER + 254);
  Real r = CONVERT(Real, (exponent - CONVERT(Wide, biased - (ROUNDER + 254))) * 0.6931471805599453);
  r = AT_MOST(0.5f, r);
  return NAME(scale)(1.0f + NAME(expm1_near_zero)(AT_LEAST(-0.5f, r)), biased);
}

TH_RT_INLINE Real NAME(pow)(Real x, Real y) {
  Real a = NAME(magnitude)(x), b = NAME(magnitude)(y);
  Real result = SELECT((y == 0.0f) | (a == 1.0f), 1.0f, NAME(power_of_magnitude)(a, y));
  Real nearest = b + SELECT(b < 0x1p23f, 0x1p23f, 0.0f); // its last bit is the integer's parity
  Real whole = SELECT(b < 0x1p23f, nearest - 0x1p23f, b);
  Real sign = SELECT((whole == b) & (b < 0x1p24f), FROM_BITS(BITS(x) & BITS(nearest) << 31), 0.0f);
  return SELECT((x < 0.0f) & (whole != b) & ((a < INFINITY) | (b != b)), NAN,
                NAME(flip_sign)(result, sign));
}

// ------------------------------------------------------------------------------------------- sines

// For |r| up to a little over pi / 2.
TH_RT_INLINE Real NAME(sine_near_zero)(Real r) {
  TH_RT_TABLE float fit[] = {2.5994661e-06f, -0.00019806842f, 0.00833303f, -0.16666658f};
  Real square = r * r;
  return FMA(r, square * POLYNOMIAL(square, fit), r);
}

// Up to here, subtracting multiples of the parts of pi in turn loses nothing that matters.
TH_RT_INLINE float NAME(sine_limit)(void) { return IS_FUSED ? 0x1p17f : 0x1p11f; }

// sin(a + quarter_turns * pi / 2), for a from 0 to the limit.
TH_RT_INLINE Real NAME(moderate_sine)(Real a, int quarter_turns) {
#if IS_FUSED
  TH_RT_TABLE float pi[] = {0x1.921fb6p+1f, -0x1.777a5cp-24f, -0x1.ee59dap-49f};
#else
  TH_RT_TABLE float pi[] = {0x1.922p+1f, -0x1.2afp-17f, 0x1.0b4p-33f, 0x1.84698ap-47f};
#endif
  Real rounded =
      quarter_turns ? FMA(a, 0.318309886f, 0.5f) + ROUNDER : FMA(a, 0.318309886f, ROUNDER);
  Real half_turns = (rounded - ROUNDER) - 0.5f * (float)quarter_turns, r = a;
  TH_RT_UNROLL(4)
  for (size_t i = 0; i < sizeof pi / sizeof *pi; i++)
    r = FMA(half_turns, -pi[i], r);
  return NAME(sine_near_zero)(r) * FROM_BITS(BITS(rounded) << 31 | 0x3f800000u);
}

// --------------------------------------------------------------------------------- error functions

// Beyond 1, a polynomial follows the fourth root of erfc, which falls gently enough.
TH_RT_INLINE Real NAME(erf)(Real x) {
  TH_RT_TABLE float inner[] = {-0.00056312163f, 0.004917484f, -0.026711227f,
                               0.11280175f,     -0.37612325f, 0.12837912f};
  TH_RT_TABLE float outer[] = {-0.00018831968f, 0.002003669f,  -0.006556075f, -0.0028558618f,
                               0.05044431f,     0.0043950644f, -0.4154904f,   0.62976956f};
  Real a = AT_MOST(4.0f, NAME(magnitude)(x));
  Real root = POLYNOMIAL(a - 1.0f, outer), square = root * root;
  Real near = FMA(a, POLYNOMIAL(a * a, inner), a);
  return NAME(flip_sign)(SELECT(a < 1.0f, near, FMA(-square, square, 1.0f)), x);
}

// erfc(a) = exp(-a^2) p(a) / q(a). The square is split so that its larger part is exact.
TH_RT_INLINE Real NAME(erfc)(Real x) {
  Real a = AT_MOST(11.0f, NAME(magnitude)(x)), head = FROM_BITS(BITS(a) & 0xfffff000u);
  Real biased = FMA(a * a, -LOG2_E, ROUNDER + 254);
  Real r = NAME(minus_ln2_times)(-head * head, biased - (ROUNDER + 254));
  Real e = NAME(expm1_near_zero)(FMA(head - a, head + a, r));
  Wide w = CONVERT(Wide, a);
  Wide p = (0.032554521757418686 * w + 0.22815084327136062) * w + 0.7294525749357865;
  Wide q = (0.0577006725895059 * w + 0.4044137760621533) * w + 1.3213332656691728;
  p = (p * w + 1.2364547182787875) * w + 1.0;
  q = ((q * w + 2.3978746509814197) * w + 2.3648342766267905) * w + 1.0;
  Real ratio = CONVERT(Real, p / q), result = NAME(scale)(FMA(ratio, e, ratio), biased);
  return SELECT(x < 0.0f, 2.0f - result, result);
}

// ----------------------------------------------------------------------------------- 16-bit floats
// Rounding is to nearest even, and a NaN stays one, made quiet.

TH_RT_INLINE Real NAME(bf16_to)(Word bits) { return FROM_BITS(bits << 16); }

TH_RT_INLINE Word NAME(bf16_from)(Real x) {
  Word bits = BITS(x);
  return SELECT_BITS(x != x, bits | 0x400000u, bits + 0x7fffu + (bits >> 16 & 1u)) >> 16;
}

TH_RT_INLINE Real NAME(f16_to)(Word bits) {
  Word shifted = (bits & 0x7fffu) << 13;
  Real normal = FROM_BITS(shifted + (112u << 23));
  Real subnormal = FROM_BITS(shifted + (113u << 23)) - 0x1p-14f;
  Real special = FROM_BITS(shifted | 0x7f800000u);
  Real a = SELECT(normal < 0x1p-14f, subnormal, SELECT(normal < 0x1p16f, normal, special));
  return NAME(flip_sign)(a, FROM_BITS(bits << 16));
}

TH_RT_INLINE Word NAME(f16_from)(Real x) {
  Real a = AT_MOST(0x1p16f, NAME(magnitude)(x));
  Word normal = (BITS(a) - (112u << 23) + 0xfffu + (BITS(a) >> 13 & 1u)) >> 13;
  Word subnormal = BITS(a + 0.5f) - 0x3f000000u; // the sum's last place is 2^-24
  Word nan = (BITS(a) >> 13 & 0x7fffu) | 0x200u;
  return SELECT_BITS(a < 0x1p-14f, subnormal, SELECT_BITS(a != a, nan, normal)) |
         (BITS(x) & SIGN) >> 16;
}

#endif // f32 alone

#undef TH_RT_MATH_BITS
#undef BY_WIDTH
#undef TYPED
#undef Scalar
#undef Real
#undef Word
#undef Wide
#undef NAME
#undef SPLAT
#undef BITS
#undef FROM_BITS
#undef CONVERT
#undef MASK
#undef SELECT
#undef AT_LEAST
#undef AT_MOST
#undef FMA
#undef IS_FUSED
#undef SQRT
#undef POLYNOMIAL
#undef SELECT_BITS
#undef SIGN
#undef FRACTION_BITS
#undef BIAS
#undef ROUNDER
#undef LOG2_E
#undef LN2_HIGH
#undef LN2_LOW
