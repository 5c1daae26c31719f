// Runs each op of arith on all pairs of awkward numbers, in tcc's code and in the system
// compiler's, against the numeric rules written out in wider integers. The second operand is a
// constant too, which has shorter forms of its own.
#include "compiled.h"
#include "ir/context.h"

#include <math.h>

typedef __int128 wide;
enum { NUMBERS = 14, PAIRS = NUMBERS * NUMBERS };

// An op is text that makes the i64 %wide of %a and %b, with `T` for their type.
static void add_typed(th_buffer *out, const char *text, const char *type) {
  for (; *text; text++)
    if (*text == 'T')
      th_buffer_add(out, type);
    else
      th_buffer_add_char(out, *text);
}

// %out[op][0][i][j] is op(%in[i], %in[j]), and [op][1] the same with constants for %b.
static const char *program_text(th_context *context, const char *type, const char *const *ops,
                                int count, const char *const *constants) {
  th_buffer out = th_context_buffer(context);
  th_buffer_format(&out, "!in = memref<%dx%s>\n!out = memref<%dx2x%dx%dxi64>\n", NUMBERS, type,
                   count, NUMBERS, NUMBERS);
  th_buffer_add(&out, "func.func @main(%in: !in, %out: !out, %count: index) {\n");
  for (int op = 0; op < count; op++) {
    th_buffer_add(&out, "affine.for %i = 0 to %count { %a = affine.load %in[%i] : !in\n");
    for (int j = -1; j < NUMBERS; j++) {
      if (j < 0)
        th_buffer_add(&out, "affine.for %j = 0 to %count { %b = affine.load %in[%j] : !in\n");
      else
        th_buffer_format(&out, "affine.for %%j = %d to %d { %%b = arith.constant %s : %s\n", j,
                         j + 1, constants[j], type);
      add_typed(&out, ops[op], type);
      th_buffer_format(&out, "\naffine.store %%wide, %%out[%d, %d, %%i, %%j] : !out }\n", op,
                       j >= 0);
    }
    th_buffer_add(&out, "}\n");
  }
  th_buffer_add(&out, "return }");
  return th_context_keep(context, &out);
}

#define BINARY(name) "%r = " name " %a, %b : T"
#define UNARY(name) "%r = " name " %a : T"
#define CHOOSE(name, predicate)                                                                    \
  "%c = " name " " predicate ", %a, %b : T\n%r = arith.select %c, %a, %b : T"
#define TEXT_OF(text, expected) text,
#define EXPECTED_OF(text, expected) (expected),

// ---- Integers

typedef struct {
  int width;
  wide a, b, sa, sb; // unsigned and signed
} integers;

static wide floor_divide(wide a, wide b) { return a / b - (a % b && (a < 0) != (b < 0)); }

static wide sign_extend(wide value, int width) {
  wide sign = (wide)1 << (width - 1);
  return ((value & (2 * sign - 1)) ^ sign) - sign;
}

static wide count_bits(integers x, int start, int step, bool stop_at_one) {
  int count = 0;
  for (int bit = start; bit >= 0 && bit < x.width && !(stop_at_one && x.a >> bit & 1); bit += step)
    count += stop_at_one || x.a >> bit & 1;
  return count;
}

static wide power(integers x) {
  if (x.sb < 0)
    return x.sa == 1 ? 1 : x.sa == -1 ? (x.sb & 1 ? -1 : 1) : 0;
  uint64_t result = 1;
  for (int bit = 63; bit >= 0; bit--)
    result = result * result * (x.sb >> bit & 1 ? (uint64_t)x.sa : 1);
  return result;
}

// clang-format off
#define INTEGER_OPS(X) \
  X(BINARY("arith.addi"), x.a + x.b) \
  X(BINARY("arith.subi"), x.a - x.b) \
  X(BINARY("arith.muli"), x.sa * x.sb) \
  X(BINARY("arith.divsi"), x.b ? x.sa / x.sb : -1) \
  X(BINARY("arith.divui"), x.b ? x.a / x.b : -1) \
  X(BINARY("arith.remsi"), x.b ? x.sa % x.sb : x.a) \
  X(BINARY("arith.remui"), x.b ? x.a % x.b : x.a) \
  X(BINARY("arith.floordivsi"), x.b ? floor_divide(x.sa, x.sb) : -1) \
  X(BINARY("arith.ceildivsi"), x.b ? -floor_divide(-x.sa, x.sb) : -1) \
  X(BINARY("arith.ceildivui"), x.b ? -floor_divide(-x.a, x.b) : -1) \
  X(BINARY("arith.minsi"), x.sa < x.sb ? x.a : x.b) \
  X(BINARY("arith.maxsi"), x.sa > x.sb ? x.a : x.b) \
  X(BINARY("arith.minui"), x.a < x.b ? x.a : x.b) \
  X(BINARY("arith.maxui"), x.a > x.b ? x.a : x.b) \
  X(BINARY("arith.andi"), x.a & x.b) \
  X(BINARY("arith.ori"), x.a | x.b) \
  X(BINARY("arith.xori"), x.a ^ x.b) \
  X(BINARY("arith.shli"), x.b < x.width ? x.a << x.b : 0) \
  X(BINARY("arith.shrui"), x.b < x.width ? x.a >> x.b : 0) \
  X(BINARY("arith.shrsi"), x.sa >> (x.b < x.width ? x.b : 64)) \
  X(BINARY("math.ipowi"), power(x)) \
  X("%low, %r = arith.mulsi_extended %a, %b : T", x.sa * x.sb >> x.width) \
  X("%low, %r = arith.mului_extended %a, %b : T", (unsigned __int128)x.a * x.b >> x.width) \
  X("%s, %c = arith.addui_extended %a, %b : T, i1\n%r = arith.select %c, %s, %a : T", \
    (x.a + x.b) >> x.width ? x.a + x.b : x.a) \
  X(UNARY("math.absi"), x.sa < 0 ? -x.sa : x.sa) \
  X(UNARY("math.ctlz"), count_bits(x, x.width - 1, -1, true)) \
  X(UNARY("math.cttz"), count_bits(x, 0, 1, true)) \
  X(UNARY("math.ctpop"), count_bits(x, 0, 1, false)) \
  X(CHOOSE("arith.cmpi", "sle"), x.sa <= x.sb ? x.a : x.b) \
  X(CHOOSE("arith.cmpi", "ugt"), x.a > x.b ? x.a : x.b) \
  X("%p = arith.muli %a, %b : T\n%q = arith.subi %p, %a : T\n%r = arith.divsi %q, %b : T", \
    x.b ? sign_extend(x.sa * x.sb - x.sa, x.width) / x.sb : -1)
// clang-format on

static const char *const integer_ops[] = {INTEGER_OPS(TEXT_OF)};
enum { INTEGER_OP_COUNT = TH_COUNT(integer_ops) };

// The system's compiler is slow, and gets one width of each kind.
static const struct {
  const char *name, *to_wide;
  int width;
  th_backend backend;
} integer_types[] = {
    {"i1", "arith.extsi", 1, TH_BACKEND_TCC},
    {"i5", "arith.extsi", 5, TH_BACKEND_TCC},
    {"i8", "arith.extsi", 8, TH_BACKEND_TCC},
    {"i16", "arith.extsi", 16, TH_BACKEND_TCC},
    {"i24", "arith.extsi", 24, TH_BACKEND_TCC},
    {"i32", "arith.extsi", 32, TH_BACKEND_TCC},
    {"i40", "arith.extsi", 40, TH_BACKEND_TCC},
    {"i64", "arith.bitcast", 64, TH_BACKEND_TCC},
    {"index", "arith.index_cast", 64, TH_BACKEND_TCC},
    {"i5", "arith.extsi", 5, TH_BACKEND_CC},
    {"i32", "arith.extsi", 32, TH_BACKEND_CC},
    {"index", "arith.index_cast", 64, TH_BACKEND_CC},
};

static void check_integers(const char *type, int width, const int64_t *numbers,
                           int64_t (*out)[2][PAIRS]) {
  wide mask = ((wide)1 << width) - 1;
  for (int pair = 0; pair < PAIRS; pair++) {
    int64_t a = numbers[pair / NUMBERS], b = numbers[pair % NUMBERS];
    integers x = {width, a & mask, b & mask, a, b};
    const wide expected[] = {INTEGER_OPS(EXPECTED_OF)};
    for (int op = 0; op < INTEGER_OP_COUNT; op++)
      for (int constant = 0; constant < 2; constant++)
        if (out[op][constant][pair] != sign_extend(expected[op], width))
          ck_abort_msg("%s with T = %s gives %ld for %ld and %s%ld", integer_ops[op], type,
                       out[op][constant][pair], a, constant ? "the constant " : "", b);
  }
}

LOOP_TEST(integers_follow_the_numeric_rules, TH_COUNT(integer_types)) {
  compiled test;
  begin(&test, integer_types[_i].backend);
  const char *type = integer_types[_i].name;
  int width = integer_types[_i].width, size = th_type_size(th_type_get_int(test.context, width));
  int64_t most = (int64_t)(((wide)1 << (width - 1)) - 1);
  int64_t numbers[NUMBERS] = {
      0,         1,     2,    3,        7,         -1,    -2,
      width - 1, width, most, most - 1, -most - 1, -most, 0x5a5a3c3c12345679};
  uint64_t stored[NUMBERS];
  const char *constants[NUMBERS], *ops[INTEGER_OP_COUNT];
  for (int i = 0; i < NUMBERS; i++) {
    numbers[i] = (int64_t)sign_extend(numbers[i], width);
    uint64_t bits = (uint64_t)numbers[i] & (2 * (uint64_t)most + 1);
    memcpy((char *)stored + i * size, &bits, (size_t)size);
    constants[i] = th_context_format(test.context, "%ld", numbers[i]);
  }
  for (int op = 0; op < INTEGER_OP_COUNT; op++)
    ops[op] = th_context_format(test.context, "%s\n%%wide = %s %%r : T to i64", integer_ops[op],
                                integer_types[_i].to_wide);

  static int64_t out[INTEGER_OP_COUNT][2][PAIRS];
  compile(&test, program_text(test.context, type, ops, INTEGER_OP_COUNT, constants));
  ck_assert(th_instance_call(test.instance, (void *[]){stored, out, &(int64_t){NUMBERS}}, NULL));
  check_integers(type, width, numbers, out);
  end(&test);
}

// ---- Floats

static int64_t bits_of(double value) {
  int64_t bits;
  value = isnan(value) ? NAN : value;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static double extreme(double a, double b, bool greater) {
  if (isnan(a) || isnan(b))
    return NAN;
  return (a == b ? !signbit(a) : a > b) == greater ? a : b;
}

static int64_t saturate(double value, wide least, wide most) {
  if (isnan(value))
    return 0;
  return (int64_t)(value <= (double)least ? least : value >= (double)most ? most : (wide)value);
}

// The result comes back as the bits of a double, with one NaN for all.
#define AS_BITS(text)                                                                              \
  text "\n%d = WIDEN %r : T to f64\n%nan = arith.constant 0x7FF8000000000000 : f64\n"              \
       "%n = arith.cmpf uno, %r, %r : T\n%e = arith.select %n, %nan, %d : f64\n"                   \
       "%wide = arith.bitcast %e : f64 to i64"
#define CMPF(predicate)                                                                            \
  "%c = arith.cmpf " predicate ", %a, %b : T\n%wide = arith.extui %c : i1 to i64"
#define BRANCH(predicate) AS_BITS(CHOOSE("arith.cmpf", predicate))
#define CONVERT(op, type, widen)                                                                   \
  "%r = " op " %b : T to " type "\n%wide = " widen " %r : " type " to i64"
#define ROUND(value) (is_double ? (value) : (float)(value))

// clang-format off
#define FLOAT_OPS(X) \
  X(AS_BITS(BINARY("arith.subf")), bits_of(ROUND(a - b))) \
  X(AS_BITS(BINARY("arith.divf")), bits_of(ROUND(a / b))) \
  X(AS_BITS(BINARY("arith.remf")), bits_of(fmod(a, b))) \
  X(AS_BITS(BINARY("arith.maximumf")), bits_of(extreme(a, b, true))) \
  X(AS_BITS(BINARY("arith.minimumf")), bits_of(extreme(a, b, false))) \
  X(AS_BITS("%m = arith.negf %b : T\n%r = math.copysign %a, %m : T"), \
    bits_of(copysign(a, signbit(b) ? 1 : -1))) \
  X(CMPF("oeq"), a == b) X(CMPF("ogt"), a > b) X(CMPF("oge"), a >= b) X(CMPF("olt"), a < b) \
  X(CMPF("ole"), a <= b) X(CMPF("one"), a != b && !nan) X(CMPF("ord"), !nan) \
  X(CMPF("ueq"), a == b || nan) X(CMPF("ugt"), a > b || nan) X(CMPF("uge"), a >= b || nan) \
  X(CMPF("ult"), a < b || nan) X(CMPF("ule"), a <= b || nan) X(CMPF("une"), a != b) \
  X(CMPF("uno"), nan) \
  X(BRANCH("oeq"), bits_of(a == b ? a : b)) X(BRANCH("olt"), bits_of(a < b ? a : b)) \
  X(BRANCH("oge"), bits_of(a >= b ? a : b)) X(BRANCH("une"), bits_of(a != b ? a : b)) \
  X(BRANCH("ule"), bits_of(a <= b || nan ? a : b)) X(BRANCH("ugt"), bits_of(a > b || nan ? a : b)) \
  X(CONVERT("arith.fptosi", "i4", "arith.extsi"), saturate(b, -8, 7)) \
  X(CONVERT("arith.fptosi", "i32", "arith.extsi"), saturate(b, INT32_MIN, INT32_MAX)) \
  X(CONVERT("arith.fptosi", "i64", "arith.bitcast"), saturate(b, INT64_MIN, INT64_MAX)) \
  X(CONVERT("arith.fptoui", "i8", "arith.extui"), saturate(b, 0, UINT8_MAX)) \
  X(CONVERT("arith.fptoui", "i32", "arith.extui"), saturate(b, 0, UINT32_MAX)) \
  X(CONVERT("arith.fptoui", "i64", "arith.bitcast"), saturate(b, 0, UINT64_MAX)) \
  X(AS_BITS("%u = arith.fptoui %b : T to i64\n%r = arith.uitofp %u : i64 to T"), \
    bits_of(ROUND((double)(uint64_t)saturate(b, 0, UINT64_MAX)))) \
  X(AS_BITS("%u = arith.fptoui %b : T to i32\n%r = arith.uitofp %u : i32 to T"), \
    bits_of(ROUND((double)saturate(b, 0, UINT32_MAX)))) \
  X(AS_BITS("%u = arith.fptosi %b : T to i8\n%r = arith.sitofp %u : i8 to T"), \
    bits_of((double)saturate(b, INT8_MIN, INT8_MAX)))
// clang-format on

static const char *const float_ops[] = {FLOAT_OPS(TEXT_OF)};
enum { FLOAT_OP_COUNT = TH_COUNT(float_ops) };

static const double doubles[NUMBERS] = {0.0,    -0.0,   1,       -1.5,     0x1p-149,  300.25, -200,
                                        0x1p31, 0x3p62, -0x1p70, INFINITY, -INFINITY, NAN,    -NAN};

static void check_floats(bool is_double, int64_t (*out)[2][PAIRS]) {
  for (int pair = 0; pair < PAIRS; pair++) {
    double a = doubles[pair / NUMBERS], b = doubles[pair % NUMBERS];
    bool nan = isnan(a) || isnan(b);
    const int64_t expected[] = {FLOAT_OPS(EXPECTED_OF)};
    for (int op = 0; op < FLOAT_OP_COUNT; op++)
      for (int constant = 0; constant < 2; constant++)
        if (out[op][constant][pair] != expected[op])
          ck_abort_msg("%s gives %#lx for %g and %s%g", float_ops[op], out[op][constant][pair], a,
                       constant ? "the constant " : "", b);
  }
}

LOOP_TEST(floats_follow_the_numeric_rules, 4) {
  compiled test;
  begin(&test, _i % 2 ? TH_BACKEND_CC : TH_BACKEND_TCC);
  bool is_double = _i / 2;
  float floats[NUMBERS];
  const char *constants[NUMBERS], *ops[FLOAT_OP_COUNT];
  for (int i = 0; i < NUMBERS; i++) {
    floats[i] = (float)doubles[i];
    uint64_t bits = 0;
    memcpy(&bits, is_double ? (const void *)&doubles[i] : &floats[i], is_double ? 8 : 4);
    constants[i] = th_context_format(test.context, "0x%lX", bits);
  }
  for (int op = 0; op < FLOAT_OP_COUNT; op++) {
    const char *text = float_ops[op], *widen = strstr(text, "WIDEN");
    ops[op] = !widen ? text
                     : th_context_format(test.context, "%.*sarith.%s%s", (int)(widen - text), text,
                                         is_double ? "bitcast" : "extf", widen + strlen("WIDEN"));
  }

  static int64_t out[FLOAT_OP_COUNT][2][PAIRS];
  compile(&test,
          program_text(test.context, is_double ? "f64" : "f32", ops, FLOAT_OP_COUNT, constants));
  ck_assert(th_instance_call(
      test.instance, (void *[]){is_double ? (void *)doubles : floats, out, &(int64_t){NUMBERS}},
      NULL));
  check_floats(is_double, out);
  end(&test);
}
