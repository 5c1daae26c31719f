// Checks every elementwise and reducing strip primitive against a scalar reading of its name.
#include "runtime/strips.h"

#include "buffers.h"
#include "kernels.h"
#include "runtime/float_format.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

// A long double holds every float and every 64-bit integer exactly.
typedef long double Number;

typedef struct {
  char kind; // 'f', 'i', 'u', or 'b' for a boolean
  int bytes, format;
} Type;

typedef struct {
  char name[64], op[64];
  int arity;
  Type operands[4], result;
  const struct Combination *combination; // or NULL
} Primitive;

#define IS(name) (strcmp(op, name) == 0)

static bool is_among(const char *op, const char *names) {
  char word[80];
  snprintf(word, sizeof word, " %s ", op);
  return strstr(names, word);
}

static Type parse_type(const char *text) {
  if (strcmp(text, "bool") == 0)
    return (Type){'b', 1, 0};
  if (strcmp(text, "f16") == 0)
    return (Type){'f', 2, TH_RT_FLOAT_FORMAT(5, 10, 15, TH_RT_IEEE)};
  if (strcmp(text, "bf16") == 0)
    return (Type){'f', 2, TH_RT_FLOAT_FORMAT(8, 7, 127, TH_RT_IEEE)};
  return (Type){text[0] == 'b' ? 'u' : text[0], (int)strtol(text + 1, NULL, 10) / 8, 0};
}

static Type take_type(char *op) {
  char *last = strrchr(op, '_');
  *last = 0;
  return parse_type(last + 1);
}

// `first` goes on a and b. `last` goes on its result and c; or with `second`, on that of c and d.
static const struct Combination {
  const char *op, *first, *last, *second;
} combinations[] = {
    {"add_add", "add", "add", NULL},
    {"add_multiply", "add", "multiply", NULL},
    {"add_minimum", "add", "minimum", NULL},
    {"subtract_add", "subtract", "add", NULL},
    {"subtract_multiply", "subtract", "multiply", NULL},
    {"multiply_add", "multiply", "add", NULL},
    {"multiply_subtract", "multiply", "subtract", NULL},
    {"multiply_subtract_from", "multiply", "subtract_from", NULL},
    {"multiply_multiply", "multiply", "multiply", NULL},
    {"multiply_multiply_add", "multiply", "add", "multiply"},
    {"multiply_multiply_subtract", "multiply", "subtract", "multiply"},
    {"rotate_left_xor", "rotate_left", "xor", NULL},
    {"shift_left_xor", "shift_left", "xor", NULL},
    {"shift_right_logical_xor", "shift_right_logical", "xor", NULL},
    {"eq_select", "eq", "select", NULL},
    {"ne_select", "ne", "select", NULL},
    {"lt_select", "lt", "select", NULL},
    {"le_select", "le", "select", NULL},
};

static Primitive parse_primitive(const char *name) {
  Primitive p = {.arity = 1};
  snprintf(p.name, sizeof p.name, "%s", name);
  snprintf(p.op, sizeof p.op, "%s", name + strlen("th_rt_strip_"));
  p.result = take_type(p.op);
  Type type = strncmp(p.op, "convert", 7) == 0 ? take_type(p.op) : p.result;
  p.operands[0] = p.operands[1] = p.operands[2] = p.operands[3] = type;
  if (is_among(p.op, " select clamp fma "))
    p.arity = 3;
  if (strstr(p.op, "shift") ||
      is_among(p.op, " add subtract multiply divide remainder power atan2 maximum minimum and or "
                     "xor rotate_left complex eq ne lt le lt_total le_total "))
    p.arity = 2;
  if (is_among(p.op, " eq ne lt le lt_total le_total is_finite "))
    p.result = parse_type("bool");
  if (is_among(p.op, " select "))
    p.operands[0] = parse_type("bool");
  if (is_among(p.op, " complex "))
    p.result = parse_type("u64");
  for (int i = 0; i < COUNT_OF(combinations); i++)
    if (strcmp(p.op, combinations[i].op) == 0) {
      p.combination = &combinations[i];
      p.arity = combinations[i].second || strstr(p.op, "select") ? 4 : 3;
    }
  return p;
}

static uint64_t all_ones(Type type) { return UINT64_MAX >> (64 - 8 * type.bytes); }

static Number decode(Type type, uint64_t bits) {
  float single;
  memcpy(&single, &bits, sizeof single);
  if (type.kind == 'f')
    return type.format       ? th_rt_decode_float(type.format, (uint32_t)bits)
           : type.bytes == 4 ? single
                             : th_rt_double_from_bits(bits);
  if (type.kind == 'i' && bits > all_ones(type) / 2)
    return (Number)(int64_t)(bits | ~all_ones(type));
  return (Number)bits;
}

// Rounds to a float, or saturates to an integer.
static uint64_t encode(Type type, Number value) {
  uint64_t bits = 0;
  if (type.kind == 'b')
    return value != 0;
  if (type.format)
    return th_rt_encode_float(type.format, (double)value);
  if (type.kind == 'f') {
    memcpy(&bits, type.bytes == 4 ? (void *)&(float){value} : &(double){value}, type.bytes);
    return bits;
  }
  Number high = (Number)(all_ones(type) >> (type.kind == 'i'));
  value = isnan(value) ? 0 : fminl(fmaxl(value, type.kind == 'i' ? -high - 1 : 0), high);
  return (value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value) & all_ones(type);
}

static Number maximum(Number a, Number b) {
  return isnan(a) || isnan(b) ? NAN : a > b || (a == b && signbit(b)) ? a : b;
}

static Number minimum(Number a, Number b) { return -maximum(-a, -b); }

static int64_t total_rank(uint64_t single) {
  return single >> 31 ? -1 - (int64_t)(single & INT32_MAX) : (int64_t)single;
}

static double logistic(double a) { return (double)(1 / (1 + expl(-a))); }
static double rsqrt(double a) { return 1 / sqrt(a); }

// clang-format off
static const struct { const char *op; double (*function)(double); bool exact; } functions[] = {
    {"sqrt", sqrt, true}, {"floor", floor, true}, {"ceil", ceil, true}, {"abs", fabs, true},
    {"round_nearest_even", nearbyint, true}, {"round_nearest_afz", round, true},
    {"exponential", exp, false}, {"exponential_minus_one", expm1, false}, {"log", log, false},
    {"log_plus_one", log1p, false}, {"tanh", tanh, false}, {"logistic", logistic, false},
    {"sine", sin, false}, {"cosine", cos, false}, {"tan", tan, false}, {"erf", erf, false},
    {"erfc", erfc, false}, {"rsqrt", rsqrt, false}, {"cbrt", cbrt, false},
    {"sinh", sinh, false}, {"cosh", cosh, false}, {"asinh", asinh, false}, {"acosh", acosh, false},
    {"atanh", atanh, false}, {"asin", asin, false}, {"acos", acos, false}, {"atan", atan, false}, {"exp2", exp2, false}, {"log2", log2, false}, {"lgamma", lgamma, false}};

static double float_op(const char *op, double a, double b, int *tolerance) {
  for (int i = 0; i < COUNT_OF(functions); i++)
    if (IS(functions[i].op)) {
      *tolerance = functions[i].exact ? 0 : 3;
      return functions[i].function(a);
    }
  *tolerance = IS("power") || IS("atan2") ? 3 : 0;
  if (IS("add")) return a + b;
  if (IS("subtract")) return a - b;
  if (IS("multiply")) return a * b;
  if (IS("subtract_from")) return b - a;
  if (IS("round_trip_f16")) return (double)decode(parse_type("f16"), encode(parse_type("f16"), a));
  if (IS("round_trip_bf16")) return (double)decode(parse_type("bf16"), encode(parse_type("bf16"), a));
  if (IS("divide")) return a / b;
  if (IS("remainder")) return fmod(a, b);
  if (IS("power")) return pow(a, b);
  if (IS("atan2")) return atan2(a, b);
  if (IS("negate")) return -a;
  if (IS("is_finite")) return isfinite(a);
  ck_abort_msg("no reference for %s", op);
  return 0;
}

static uint64_t integer_op(const char *op, Type type, uint64_t a, uint64_t b) {
  Number x = decode(type, a), y = decode(type, b);
  uint64_t width = 8 * (uint64_t)type.bytes, size_a = (uint64_t)fabsl(x), size_b = (uint64_t)fabsl(y);
  if (IS("add")) return a + b;
  if (IS("subtract")) return a - b;
  if (IS("multiply")) return a * b;
  if (IS("divide")) return !b ? UINT64_MAX : size_a / size_b * ((x < 0) != (y < 0) ? -1 : 1);
  if (IS("remainder")) return !b ? a : size_a % size_b * (x < 0 ? -1 : 1);
  if (IS("negate")) return -a;
  if (IS("abs")) return size_a;
  if (IS("and")) return a & b;
  if (IS("or")) return a | b;
  if (IS("xor")) return a ^ b;
  if (IS("not")) return type.kind == 'b' ? !a : ~a;
  if (IS("shift_left")) return b < width ? a << b : 0;
  if (IS("shift_right_logical")) return b < width ? a >> b : 0;
  if (IS("shift_right_arithmetic")) return (uint64_t)((int64_t)x >> (b < width ? b : 63));
  if (IS("rotate_left")) return a << b % width | a >> (width - b % width);
  if (IS("popcnt")) return __builtin_popcountll(a);
  if (IS("count_leading_zeros")) return a ? __builtin_clzll(a) - (64 - width) : width;
  ck_abort_msg("no reference for %s", op);
  return 0;
}

static uint64_t one_op(const Primitive *p, const char *op, const uint64_t bits[3], int *tolerance) {
  Type type = p->operands[0];
  Number a = decode(type, bits[0]), b = decode(type, bits[1]), c = decode(type, bits[2]);
  *tolerance = 0;
  if (IS("select")) return bits[0] ? bits[1] : bits[2];
  if (IS("complex")) return bits[0] | bits[1] << 32;
  if (IS("eq")) return a == b;
  if (IS("ne")) return a != b;
  if (IS("lt")) return a < b;
  if (IS("le")) return a <= b;
  if (IS("lt_total")) return total_rank(bits[0]) < total_rank(bits[1]);
  if (IS("le_total")) return total_rank(bits[0]) <= total_rank(bits[1]);
  if (IS("maximum")) return encode(type, maximum(a, b));
  if (IS("minimum")) return encode(type, minimum(a, b));
  if (IS("clamp")) return encode(type, minimum(maximum(b, a), c));
  if (IS("fma")) return encode(type, type.bytes == 4 ? fmaf((float)a, (float)b, (float)c) : fma((double)a, (double)b, (double)c));
  if (IS("sign")) return encode(type, a > 0 ? 1 : a < 0 ? -1 : a);
  if (IS("convert") && type.kind != 'f' && p->result.kind == 'i')
    return (uint64_t)(int64_t)a & all_ones(p->result);
  if (IS("convert")) return encode(p->result, a);
  if (type.kind == 'f') return encode(p->result, float_op(op, a, b, tolerance));
  return integer_op(op, type, bits[0], bits[1]) & all_ones(type);
}
// clang-format on

static uint64_t reference(const Primitive *p, const uint64_t bits[4], int *tolerance) {
  const struct Combination *ops = p->combination;
  if (!ops)
    return one_op(p, p->op, bits, tolerance);
  uint64_t left = one_op(p, ops->first, bits, tolerance);
  uint64_t right =
      ops->second ? one_op(p, ops->second, (uint64_t[3]){bits[2], bits[3]}, tolerance) : bits[2];
  return one_op(p, ops->last, (uint64_t[3]){left, right, bits[3]}, tolerance);
}

static uint64_t random_element(uint64_t *state, Type type) {
  static const double special[] = {
      0,      0.5,    1,      1.5,   2.5,     3,       31,       32,       63,        64,
      127,    128,    255,    256,   65504,   65520,   0x1p-25,  0x1p-140, 8388607.5, 8388609,
      0x1p31, 0x1p32, 0x1p63, 1e300, 0x1p-14, 0x3p-25, INFINITY, NAN,      0.49999997};
  double sign = random_bits(state) % 2 ? 1 : -1;
  switch (random_bits(state) % 3) {
  case 0: return random_bits(state) & (type.kind == 'b' ? 1 : all_ones(type));
  case 1: return encode(type, sign * special[random_bits(state) % COUNT_OF(special)]);
  default: return encode(type, 10 * random_real(state));
  }
}

static uint64_t get(const char *buffer, Type type, int64_t index) {
  uint64_t bits = 0;
  memcpy(&bits, buffer + index * type.bytes, type.bytes);
  return bits;
}

static void put(char *buffer, Type type, int64_t index, uint64_t bits) {
  memcpy(buffer + index * type.bytes, &bits, type.bytes);
}

static bool matches(Type type, uint64_t got, uint64_t want, int tolerance) {
  if (isnan(decode(type, want)))
    return isnan(decode(type, got));
  return (got > want ? got - want : want - got) <= (uint64_t)tolerance;
}

enum { MAX_ROWS = 70, MAX_COLS = 600, MAX_ELEMENTS = MAX_ROWS * (MAX_COLS + 4) };

static int64_t extent(int64_t rows, int64_t cols, int64_t stride) {
  return rows && cols ? (rows - 1) * stride + cols : 0;
}

static void check_elementwise(int isa, const Primitive *p, char *const ends[5], uint64_t *state) {
  static uint64_t want[MAX_ELEMENTS];
  int64_t rows = random_between(state, 0, 3), strides[4] = {0};
  int64_t cols = random_between(state, 0, random_bits(state) % 4 ? 18 : 300);
  int64_t splats = random_bits(state) % 2 ? random_between(state, 0, (1 << p->arity) - 1) : 0;
  int64_t gap = random_bits(state) % 2 * 3, out_stride = cols + gap;
  char *in[4] = {0};
  for (int i = 0; i < p->arity; i++) {
    int64_t width = splats >> i & 1 ? 1 : cols;
    strides[i] = random_bits(state) % 4 ? width + gap : 0;
    in[i] = ends[i] - extent(rows, width, strides[i]) * p->operands[i].bytes;
    bool is_turn = i == 1 && strstr(p->op, "rotate");
    for (int64_t e = 0; e < extent(rows, width, strides[i]); e++)
      put(in[i], p->operands[i], e,
          is_turn ? (uint64_t)random_between(state, 1, 31) : random_element(state, p->operands[i]));
  }
  int64_t count = extent(rows, cols, out_stride);
  bool in_place = !splats && strides[0] && p->operands[0].bytes == p->result.bytes && rows == 2;
  char *out = in_place ? in[0] : ends[4] - count * p->result.bytes;
  int tolerance = 0;
  for (int64_t e = 0; e < count; e++) {
    int64_t row = e / out_stride, col = e % out_stride;
    uint64_t bits[4] = {0};
    for (int i = 0; i < p->arity && col < cols; i++)
      bits[i] = get(in[i], p->operands[i], row * strides[i] + (splats >> i & 1 ? 0 : col));
    want[e] = col < cols ? reference(p, bits, &tolerance) : get(out, p->result, e);
  }

  th_rt_function *strip = th_rt_lookup(isa, p->name);
  if (p->arity == 1)
    ((th_rt_unary_strip *)strip)(rows, cols, splats, out, out_stride, in[0], strides[0]);
  else if (p->arity == 2)
    ((th_rt_binary_strip *)strip)(rows, cols, splats, out, out_stride, in[0], strides[0], in[1],
                                  strides[1]);
  else if (p->arity == 4)
    ((th_rt_quaternary_strip *)strip)(rows, cols, splats, out, out_stride, in[0], strides[0], in[1],
                                      strides[1], in[2], strides[2], in[3], strides[3]);
  else
    ((th_rt_ternary_strip *)strip)(rows, cols, splats, out, out_stride, in[0], strides[0], in[1],
                                   strides[1], in[2], strides[2]);
  for (int64_t e = 0; e < count; e++)
    REQUIRE(matches(p->result, get(out, p->result, e), want[e], tolerance),
            "%s on %ldx%ld, splats %ld: element %ld is %La, not %La", p->name, rows, cols, splats,
            e, decode(p->result, get(out, p->result, e)), decode(p->result, want[e]));
}

// Sums and products of floats get numbers on which the order makes no difference.
static uint64_t random_term(uint64_t *state, const Primitive *p, int64_t rarity) {
  Type type = p->result;
  const char *op = p->op;
  if (type.kind == 'f' && IS("add"))
    return encode(type, rarity % 5 ? (double)random_between(state, -9, 9) : -0.0);
  if (random_bits(state) % rarity == 0 && !IS("multiply"))
    return random_element(state, type);
  if (IS("multiply"))
    return type.kind == 'f' ? encode(type, random_bits(state) % 2 ? 1 : -1)
                            : (random_bits(state) | 1) & all_ones(type);
  return IS("and") ? all_ones(type) : encode(type, random_bits(state) % 2 ? 0.0 : -0.0);
}

static void check_reduction(int isa, const Primitive *named, char *const ends[5], uint64_t *state) {
  static uint64_t want[MAX_ELEMENTS];
  Primitive p = *named;
  Type type = p.result;
  bool along_row = strstr(p.op, "cols");
  snprintf(p.op, sizeof p.op, "%s", named->op + strlen("reduce_cols_"));
  int64_t rows = random_between(state, 0, random_bits(state) % 4 ? 3 : MAX_ROWS);
  int64_t cols = random_between(state, 0, rows > 3 || random_bits(state) % 2 ? 40 : MAX_COLS);
  int64_t stride = cols + random_bits(state) % 2, step = random_between(state, 0, 2);
  int64_t count = along_row ? extent(rows, 1, step) : cols, rarity = random_between(state, 1, 99);
  char *in = ends[0] - extent(rows, cols, stride) * type.bytes, *acc = ends[1] - count * type.bytes;
  for (int64_t e = 0; e < count; e++)
    put(acc, type, e, want[e] = random_term(state, &p, rarity));
  for (int64_t row = 0; row < rows; row++)
    for (int64_t col = 0; col < cols; col++) {
      uint64_t *total = &want[along_row ? row * step : col], term = random_term(state, &p, rarity);
      put(in, type, row * stride + col, term);
      *total = reference(&p, (uint64_t[4]){*total, term}, &(int){0});
    }

  if (along_row)
    ((th_rt_reduce_cols_strip *)th_rt_lookup(isa, p.name))(rows, cols, acc, step, in, stride);
  else
    ((th_rt_reduce_rows_strip *)th_rt_lookup(isa, p.name))(rows, cols, acc, in, stride);
  for (int64_t e = 0; e < count; e++)
    REQUIRE(matches(type, get(acc, type, e), want[e], 0),
            "%s on %ldx%ld: total %ld is %La, not %La", p.name, rows, cols, e,
            decode(type, get(acc, type, e)), decode(type, want[e]));
}

static void check_iota(int isa, const Primitive *p, char *const ends[5], uint64_t *state) {
  int64_t rows = random_between(state, 0, 3), cols = random_between(state, 0, 40);
  uint64_t start = random_bits(state), row_step = random_bits(state), col_step = random_bits(state);
  char *out = ends[0] - extent(rows, cols, cols + 1) * p->result.bytes;
  ((th_rt_iota_strip *)th_rt_lookup(isa, p->name))(rows, cols, out, cols + 1, (int64_t)start,
                                                   (int64_t)row_step, (int64_t)col_step);
  for (int64_t row = 0; row < rows; row++)
    for (int64_t col = 0; col < cols; col++)
      REQUIRE(get(out, p->result, row * (cols + 1) + col) ==
                  ((start + row * row_step + col * col_step) & all_ones(p->result)),
              "%s is wrong at %ld, %ld", p->name, row, col);
}

static void check_family(int isa, const char *file) {
  char *ends[5];
  uint64_t state = 1;
  for (int i = 0; i < 5; i++)
    ends[i] = guarded_end(8 * MAX_ELEMENTS);
  int count = 0;
  for (const th_rt_kernel *row = th_rt_kernels; row < th_rt_kernels + TH_RT_KERNEL_COUNT; row++) {
    if (!row->definition || strcmp(row->files, file) != 0)
      continue;
    count++;
    Primitive p = parse_primitive(row->name);
    for (int trial = 0; trial < 100; trial++)
      (strstr(p.op, "reduce") ? check_reduction
       : strstr(p.op, "iota") ? check_iota
                              : check_elementwise)(isa, &p, ends, &state);
  }
  ck_assert_int_gt(count, 0);
}

// Divisors of every length, and the dividends on either side of their multiples.
ISA_TEST(rows_with_one_divisor) {
  enum { COLS = 35 };
  uint64_t state = 1;
  for (int trial = 0; trial < 8 * 64 * 12; trial++) {
    char name[64], a[8 * COLS], out[8 * COLS];
    snprintf(name, sizeof name, "th_rt_strip_%s_%c%d", trial & 1 ? "divide" : "remainder",
             trial & 2 ? 'i' : 'u', trial & 4 ? 32 : 64);
    Primitive p = parse_primitive(name);
    uint64_t mask = all_ones(p.result), power = UINT64_C(1) << trial / 8 % 64, kind = trial / 512;
    uint64_t b = kind % 6 < 3 ? power + kind % 3 - 1 : power + random_bits(&state) % power;
    b = (kind < 6 ? b : -b) & mask;
    for (int i = 0; i < COLS; i++) {
      uint64_t value = i < 3 ? mask >> i % 2 : random_element(&state, p.result);
      put(a, p.result, i, value - (i > 8 && b ? value % b : 0) + (i / 2 % 3 - 1));
    }
    ((th_rt_binary_strip *)th_rt_lookup(_i, name))(1, COLS, 2, out, 0, a, 0, &b, 0);
    for (int i = 0; i < COLS; i++)
      REQUIRE(get(out, p.result, i) ==
                  reference(&p, (uint64_t[4]){get(a, p.result, i), b}, &(int){0}),
              "%s of %#lx by %#lx", name, get(a, p.result, i), b);
  }
}

TEST(short_strips) { check_family(TH_RT_BASELINE, "short_strips.c"); }
ISA_TEST(elementary_strips) { check_family(_i, "simd/elementary.c"); }
ISA_TEST(reducing_strips) { check_family(_i, "simd/reduce.c"); }
TEST(scalar_strips) { check_family(TH_RT_BASELINE, "scalar_strips.c"); }
