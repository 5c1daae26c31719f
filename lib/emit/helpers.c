// Small functions that generated C defines for itself, each when it is first used.
#include "emit/emitter.h"

typedef struct {
  const char *name;
  const char *result;
  const char *text; // what follows the name; `$` stands for f32 or f64
} helper;

static const helper helpers[] = {
    {"min", "i64", "(i64 a, i64 b) { return a < b ? a : b; }"},
    {"max", "i64", "(i64 a, i64 b) { return a > b ? a : b; }"},
    {"floor_div", "i64",
     "(i64 a, i64 b) {\n"
     "  return b == 0 ? -1 : b == -1 ? (i64)(0 - (u64)a) : a / b - (a % b != 0 && (a ^ b) < 0);\n"
     "}"},
    {"ceil_div", "i64",
     "(i64 a, i64 b) {\n"
     "  return b == 0 ? -1 : b == -1 ? (i64)(0 - (u64)a) : a / b + (a % b != 0 && (a ^ b) >= 0);\n"
     "}"},
    {"floor_mod", "i64", "(i64 a, i64 b) { return b <= 0 ? a : a % b + (a % b < 0 ? b : 0); }"},
    {"size_product", "i64",
     "(i64 a, i64 b) {\n"
     "  return a < 0 || b < 0 || (b && a > 0x7fffffffffffffff / b) ? -1 : a * b;\n"
     "}"},
    {"multiply_high", "u64",
     "(u64 a, u64 b, int width) {\n"
     "  u64 a0 = (u32)a, a1 = a >> 32, b0 = (u32)b, b1 = b >> 32;\n"
     "  u64 cross = a1 * b0 + (a0 * b0 >> 32), other = a0 * b1 + (u32)cross;\n"
     "  u64 high = a1 * b1 + (cross >> 32) + (other >> 32);\n"
     "  return width == 64 ? high : high << (64 - width) | a * b >> width;\n"
     "}"},
    {"count_ones", "u32",
     "(u64 a) {\n"
     "  a -= a >> 1 & 0x5555555555555555;\n"
     "  a = (a & 0x3333333333333333) + (a >> 2 & 0x3333333333333333);\n"
     "  return ((a + (a >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56;\n"
     "}"},
    {"bit_length", "u32",
     "(u64 a) {\n"
     "  u32 length = 0;\n"
     "  for (u32 step = 32; step; step /= 2)\n"
     "    length += a >> (length + step) ? step : 0;\n"
     "  return length + (a != 0);\n"
     "}"},
    {"integer_power", "u64",
     "(i64 a, i64 n) {\n"
     "  u64 power = n >= 0 || a == 1 || a == -1, square = a;\n"
     "  for (u64 bits = n; bits; bits >>= 1, square *= square)\n"
     "    power *= bits & 1 ? square : 1;\n"
     "  return power;\n"
     "}"},
    {"negate", "$",
     "($ a) {\n"
     "#ifdef __TINYC__ // whose -a leaves the sign of a NaN alone\n"
     "  return (as_$){(of_$){a}.bits ^ (of_$){-0.0}.bits}.value;\n"
     "#else\n"
     "  return -a;\n"
     "#endif\n"
     "}"},
    {"minimum", "$",
     "($ a, $ b) {\n"
     "  of_$ one = {a < b ? a : b}, other = {b < a ? b : a};\n"
     "  as_$ both = {one.bits | other.bits};\n"
     "  $ sum = a + b, least = both.value;\n"
     "  return (a != a) | (b != b) ? sum : least;\n"
     "}"},
    {"maximum", "$",
     "($ a, $ b) {\n"
     "  of_$ one = {a > b ? a : b}, other = {b > a ? b : a};\n"
     "  as_$ both = {one.bits & other.bits};\n"
     "  $ sum = a + b, most = both.value;\n"
     "  return (a != a) | (b != b) ? sum : most;\n"
     "}"},
};

static void add_for_type(th_buffer *out, const char *text, const th_c_type *real) {
  for (; *text; text++)
    if (*text == '$')
      th_buffer_add(out, real->name);
    else
      th_buffer_add_char(out, *text);
}

static void add_name(th_buffer *out, const helper *helper, const th_c_type *real) {
  th_buffer_add(out, "do_");
  th_buffer_add(out, helper->name);
  add_for_type(out, real ? "_$" : "", real);
}

void th_emit_helper(th_emitter *emitter, th_text name, const th_c_type *real) {
  const helper *helper = helpers;
  while (strncmp(helper->name, name.at, name.size) != 0 || helper->name[name.size])
    helper++;
  add_name(emitter->out, helper, real);

  uint64_t bit = UINT64_C(1) << (2 * (helper - helpers) + (real && real->width == 64));
  if (emitter->helpers & bit)
    return;
  emitter->helpers |= bit;
  th_buffer *out = &emitter->declarations;
  th_buffer_add(out, emitter->target->helper_storage);
  add_for_type(out, helper->result, real);
  th_buffer_add(out, " ");
  add_name(out, helper, real);
  add_for_type(out, helper->text, real);
  th_buffer_add(out, "\n");
}
