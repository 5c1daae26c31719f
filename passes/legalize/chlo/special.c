// The special functions. The coefficients are those of Moshier's Cephes for erf and erfc, of Giles
// (2010) for erf_inv, and of Lanczos with g = 7 for lgamma. Those for bessel_i1e are its Chebyshev
// coefficients on Cephes' two intervals.
#include "legalize/chlo/formulas.h"

#include "tinyhlo/type.h"

static bool is_f64(th_term *x) { return th_type_is_float(th_term_element(x), TH_F64); }
static th_term *is_whole(th_term *x) { return EQ(x, FLOOR(x)); }
static th_term *is_pole(th_term *x) { return AND(LE(x, 0), is_whole(x)); }

// ---- The error function

static th_term *erf_below_one(th_term *x) {
  static const double top[] = {9.604973739870516, 90.02601972038427, 2232.005345946843,
                               7003.325141128051, 55592.30130103950};
  static const double bottom[] = {1,
                                  33.56171416475031,
                                  521.3579497801527,
                                  4594.323829709801,
                                  22629.00006138909,
                                  49267.39426086359};
  th_term *square = square_of(x);
  return MUL(x, DIV(POLYNOMIAL(square, top), POLYNOMIAL(square, bottom)));
}

static th_term *erfc_above_one(th_term *size) {
  static const double near_top[] = {2.461969814735305e-10, 0.5641895648310689, 7.463210564422699,
                                    48.63719709856814,     196.5208329560771,  526.4451949954773,
                                    934.5285271719576,     1027.5518868951572, 557.5353353693994};
  static const double near_bottom[] = {1.0,
                                       13.228195115474499,
                                       86.70721408859897,
                                       354.9377788878199,
                                       975.7085017432055,
                                       1823.9091668790973,
                                       2246.3376081871097,
                                       1656.6630919416134,
                                       557.5353408177277};
  static const double far_top[] = {0.5641895835477551, 1.275366707599781,  5.019050422511805,
                                   6.160210979930536,  7.4097426995044895, 2.9788666537210022};
  static const double far_bottom[] = {1.0,
                                      2.2605286322011726,
                                      9.396035249380015,
                                      12.048953980809666,
                                      17.08144507475659,
                                      9.608968090632859,
                                      3.369076451000815};
  // By 28 the result is 0. The square of `head` is exact, so exp magnifies no rounding error.
  th_term *x = MINIMUM(size, 28), *head = DIV(FLOOR(MUL(x, 128)), 128);
  th_term *ratio = SELECT(LT(x, 8), DIV(POLYNOMIAL(x, near_top), POLYNOMIAL(x, near_bottom)),
                          DIV(POLYNOMIAL(x, far_top), POLYNOMIAL(x, far_bottom)));
  th_term *rest = EXP(MUL(SUB(head, x), ADD(head, x)));
  return MUL(EXP(NEG(square_of(head))), MUL(rest, ratio));
}

static th_term *error_function(th_term *x) {
  th_term *size = ABS(x);
  return SELECT(LT(size, 1), erf_below_one(x), MUL(SIGN(x), SUB(1, erfc_above_one(size))));
}

static th_term *complementary_error_function(th_term *x) {
  th_term *size = ABS(x), *tail = erfc_above_one(size);
  return SELECT(LT(size, 1), SUB(1, erf_below_one(x)), SELECT(LT(x, 0), SUB(2, tail), tail));
}

// -log(1 - x^2)
static th_term *inverse_variable(th_term *x) { return NEG(LOG(MUL(SUB(1, x), ADD(1, x)))); }

// erf_inv(x) / x. Selecting each coefficient takes fewer ops than
// evaluating both polynomials.
static th_term *inverse_ratio_f32(th_term *x) {
  static const double central[] = {2.81022636e-08,  3.43273939e-07, -3.5233877e-06,
                                   -4.39150654e-06, 0.00021858087,  -0.00125372503,
                                   -0.00417768164,  0.246640727,    1.50140941};
  static const double tail[] = {-0.000200214257, 0.000100950558, 0.00134934322,
                                -0.00367342844,  0.00573950773,  -0.0076224613,
                                0.00943887047,   1.00167406,     2.83297682};
  th_term *w = inverse_variable(x), *is_central = LT(w, 5);
  th_term *shifted = SELECT(is_central, SUB(w, 2.5), SUB(SQRT(w), 3));
  th_term *sum = SELECT(is_central, central[0], tail[0]);
  for (int i = 1; i < TH_COUNT(central); i++)
    sum = ADD(MUL(sum, shifted), SELECT(is_central, central[i], tail[i]));
  return sum;
}

static th_term *inverse_ratio_f64(th_term *x) {
  static const double central[] = {
      -3.64441206401782e-21,  -1.6850591381820166e-19, 1.28584807152564e-18,
      1.1157877678025181e-17, -1.333171662854621e-16,  2.0972767875968562e-17,
      6.637638134358324e-15,  -4.054566272975207e-14,  -8.151934197605472e-14,
      2.6335093153082323e-12, -1.2975133253453532e-11, -5.415412054294628e-11,
      1.0512122733215323e-09, -4.112633980346984e-09,  -2.9070369957882005e-08,
      4.2347877827932404e-07, -1.3654692000834679e-06, -1.3882523362786469e-05,
      0.00018673420803405714, -0.000740702534166267,   -0.006033670871430149,
      0.24015818242558962,    1.6536545626831027};
  static const double middle[] = {
      2.2137376921775787e-09, 9.075656193888539e-08,  -2.7517406297064545e-07,
      1.8239629214389228e-08, 1.5027403968909828e-06, -4.013867526981546e-06,
      2.9234449089955446e-06, 1.2475304481671779e-05, -4.7318229009055734e-05,
      6.828485145957318e-05,  2.4031110387097894e-05, -0.0003550375203628475,
      0.0009532893797373805,  -0.0016882755560235047, 0.002491442096107851,
      -0.003751208507569241,  0.005370914553590064,   1.0052589676941592,
      3.0838856104922208};
  static const double tail[] = {
      -2.7109920616438573e-11, -2.555641816996525e-10,  1.5076572693500548e-09,
      -3.789465440126737e-09,  7.61570120807834e-09,    -1.496002662714924e-08,
      2.914795345090108e-08,   -6.771199775845234e-08,  2.2900482228026655e-07,
      -9.9298272942317e-07,    4.526062597223154e-06,   -1.968177810553167e-05,
      7.599527703001776e-05,   -0.00021503011930044477, -0.00013871931833623122,
      1.0103004648645344,      4.849906401408584};
  th_term *w = inverse_variable(x), *root = SQRT(w);
  th_term *outer =
      SELECT(LT(w, 16), POLYNOMIAL(SUB(root, 3.25), middle), POLYNOMIAL(SUB(root, 5), tail));
  return SELECT(LT(w, 6.25), POLYNOMIAL(SUB(w, 3.125), central), outer);
}

static th_term *inverse_error_function(th_term *x) {
  th_term *ratio = is_f64(x) ? inverse_ratio_f64(x) : inverse_ratio_f32(x);
  return MUL(SELECT(EQ(ABS(x), 1), INFINITY, ratio), x);
}

// ---- The gamma family. Each reflects a small argument to where its series converges.

// pi x, reduced exactly to [-pi/2, pi/2].
static th_term *reduced_angle(th_term *x) { return MUL(SUB(x, ROUND(x)), M_PI); }

static th_term *log_gamma(th_term *x) {
  static const double weights[] = {
      676.5203681218851,  -1259.1392167224028,  771.32342877765313,    -176.61502916214059,
      12.507343278686905, -0.13857109526572012, 9.9843695780195716e-6, 1.5056327351493116e-7};
  th_term *reflects = LT(x, 0.5), *z = SELECT(reflects, SUB(1, x), x);
  th_term *sum = th_term_like(x, 0.99999999999980993);
  for (int i = 0; i < TH_COUNT(weights); i++)
    sum = ADD(sum, DIV(weights[i], ADD(z, i)));
  th_term *growth = MUL(SUB(z, 0.5), SUB(LOG(ADD(z, 6.5)), 1));
  th_term *direct = ADD(growth, ADD(LOG(sum), log(2 * M_PI) / 2 - 7));
  th_term *reflected = SUB(SUB(log(M_PI), LOG(ABS(SIN(reduced_angle(x))))), direct);
  th_term *finite = SELECT(OR(EQ(x, 1), EQ(x, 2)), 0, SELECT(reflects, reflected, direct));
  return SELECT(OR(is_infinite(x), is_pole(x)), INFINITY, finite);
}

// The series below take this many terms one by one, and the rest from Bernoulli numbers.
enum { DIRECT_TERMS = 10 };
static const double EVEN_BERNOULLI[] = {1. / 6,       -1. / 30,      1. / 42, -1. / 30,
                                        5. / 66,      -691. / 2730,  7. / 6,  -3617. / 510,
                                        43867. / 798, -174611. / 330};

static th_term *digamma(th_term *x) {
  th_term *reflects = LT(x, 0), *z = SELECT(reflects, SUB(1, x), x);
  th_term *far = ADD(z, DIRECT_TERMS), *step = DIV(1, square_of(far)), *sum = th_term_like(x, 0);
  for (int k = TH_COUNT(EVEN_BERNOULLI); k > 0; k--)
    sum = MUL(ADD(sum, EVEN_BERNOULLI[k - 1] / (2 * k)), step);
  sum = ADD(sum, DIV(0.5, far));
  for (int k = DIRECT_TERMS - 1; k >= 0; k--)
    sum = ADD(sum, DIV(1, ADD(z, k)));
  th_term *direct = SUB(LOG(far), sum);
  th_term *angle = reduced_angle(x), *cosine = COS(angle); // tan has no primitive in f64
  th_term *reflected = SUB(direct, DIV(MUL(cosine, M_PI), SIN(angle)));
  return SELECT(is_pole(x), NAN, SELECT(reflects, reflected, direct));
}

// The sum of (q + k)^-s over all k >= 0, for q > 0, by the Euler-Maclaurin formula.
static th_term *zeta_of_positive(th_term *s, th_term *q) {
  th_term *far = ADD(q, DIRECT_TERMS), *step = DIV(1, square_of(far)), *exponent = NEG(s);
  th_term *series = th_term_like(s, 0);
  for (int k = TH_COUNT(EVEN_BERNOULLI); k > 1; k--) {
    th_term *rise = MUL(ADD(s, 2 * k - 2), ADD(s, 2 * k - 3));
    series = MUL(ADD(series, EVEN_BERNOULLI[k - 1]), DIV(MUL(rise, step), 2 * k * (2 * k - 1)));
  }
  series = MUL(ADD(series, EVEN_BERNOULLI[0]), DIV(MUL(s, 0.5), far));
  th_term *last = POW(far, exponent), *integral = DIV(POW(far, SUB(1, s)), SUB(s, 1));
  th_term *sum = ADD(integral, SELECT(EQ(last, 0), 0, MUL(last, ADD(series, 0.5))));
  for (int k = DIRECT_TERMS - 1; k >= 0; k--)
    sum = ADD(sum, POW(ADD(q, k), exponent));
  return sum;
}

// The terms with q + k < 0 are, up to their sign, the difference of two series of positive terms.
static th_term *zeta(th_term *s, th_term *q) {
  th_term *is_negative = LT(q, 0), *is_even = EQ(REM(s, 2), 0), *whole = FLOOR(q);
  th_term *positive = zeta_of_positive(s, SELECT(is_negative, SUB(q, whole), q));
  th_term *negative =
      SUB(zeta_of_positive(s, SUB(ADD(whole, 1), q)), zeta_of_positive(s, SUB(1, q)));
  th_term *both = SELECT(is_even, ADD(positive, negative), SUB(positive, negative));
  th_term *sum = SELECT(is_negative, SELECT(is_whole(s), both, NAN), positive);
  th_term *defined = SELECT(is_pole(q), SELECT(is_even, INFINITY, NAN), sum);
  return SELECT(EQ(s, 1), INFINITY, SELECT(LT(s, 1), NAN, defined));
}

static th_term *polygamma(th_term *n, th_term *x) {
  th_term *s = ADD(n, 1), *factorial = ROUND(EXP(th_term_unary(TH_CHLO_LGAMMA, s)));
  th_term *derivative = MUL(SELECT(EQ(REM(n, 2), 0), NEG(factorial), factorial), zeta(s, x));
  return SELECT(AND(is_whole(n), GE(n, 0)), SELECT(EQ(n, 0), digamma(x), derivative), NAN);
}

// ---- Bessel functions

// Clenshaw's sum of a Chebyshev series at x / 2, with the highest order first and the lowest
// halved. Orders that are too small for the type are left out.
static th_term *chebyshev(th_term *x, const double *coefficients, int count) {
  int i = 0;
  while (th_term_is_widened(x) && fabs(coefficients[i]) < 1e-10)
    i++;
  th_term *current = th_term_like(x, coefficients[i]), *previous = th_term_like(x, 0);
  th_term *earlier = previous;
  while (++i < count) {
    earlier = previous;
    previous = current;
    current = ADD(SUB(MUL(x, previous), earlier), coefficients[i]);
  }
  return MUL(SUB(current, earlier), 0.5);
}

static th_term *scaled_bessel_i1(th_term *x) {
  static const double near[] = {
      2.7779141127610464e-18,  -2.111421214358166e-17,  1.5536319577362005e-16,
      -1.1055969477353862e-15, 7.600684294735408e-15,   -5.042185504727912e-14,
      3.223793365945575e-13,   -1.9839743977649436e-12, 1.1736186298890901e-11,
      -6.663489723502027e-11,  3.625590281552117e-10,   -1.8872497517228294e-09,
      9.381537386495773e-09,   -4.445059128796328e-08,  2.0032947535521353e-07,
      -8.568720264695455e-07,  3.4702513081376785e-06,  -1.3273163656039436e-05,
      4.781565107550054e-05,   -0.00016176081582589674, 0.0005122859561685758,
      -0.0015135724506312532,  0.004156422944312888,    -0.010564084894626197,
      0.024726449030626516,    -0.05294598120809499,    0.1026436586898471,
      -0.17641651835783406,    0.25258718644363365};
  static const double far[] = {
      7.517296310842111e-18,   4.414348323071704e-18,   -4.650305368489358e-17,
      -3.209525921993424e-17,  2.96262899764595e-16,    3.3082023109209285e-16,
      -1.8803547755107825e-15, -3.8144030724370075e-15, 1.0420276984128802e-14,
      4.272440016711951e-14,   -2.1015418427726643e-14, -4.0835511110921974e-13,
      -7.198551776245908e-13,  2.0356285441470896e-12,  1.4125807436613782e-11,
      3.2526035830154884e-11,  -1.8974958123505413e-11, -5.589743462196584e-10,
      -3.835380385964237e-09,  -2.6314688468895196e-08, -2.512236237870209e-07,
      -3.882564808877691e-06,  -0.00011058893876262371, -0.009761097491361469,
      0.7785762350182801};
  th_term *size = ABS(x);
  th_term *inner = MUL(size, chebyshev(SUB(MUL(size, 0.5), 2), near, TH_COUNT(near)));
  th_term *outer = DIV(chebyshev(SUB(DIV(32, size), 2), far, TH_COUNT(far)), SQRT(size));
  return MUL(SIGN(x), SELECT(LE(size, 8), inner, outer));
}

// Those in f64 subtract nearly equal sums, which f32 cannot afford.
const th_formula th_chlo_special_formulas[] = {
    {TH_CHLO_BESSEL_I1E, TH_FORMULA_IN_F64, .unary = scaled_bessel_i1},
    {TH_CHLO_DIGAMMA, TH_FORMULA_IN_F64, .unary = digamma},
    {TH_CHLO_ERF, TH_FORMULA_AT_LEAST_F32, .unary = error_function},
    {TH_CHLO_ERF_INV, TH_FORMULA_AT_LEAST_F32, .unary = inverse_error_function},
    {TH_CHLO_ERFC, TH_FORMULA_IN_F64, .unary = complementary_error_function},
    {TH_CHLO_LGAMMA, TH_FORMULA_IN_F64, .unary = log_gamma},
    {TH_CHLO_POLYGAMMA, TH_FORMULA_IN_F64, .binary = polygamma},
    {TH_CHLO_ZETA, TH_FORMULA_IN_F64, .binary = zeta},
    {0},
};
