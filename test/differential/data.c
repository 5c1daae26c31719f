// The element types, and random elements of them.
#include "generator.h"
#include "ir/number.h"

static const struct {
  const char *name;
  int weight;
} ELEMENTS[] = {
    {"f32", 90},       {"i32", 30},          {"f64", 16},
    {"i1", 10},        {"i64", 8},           {"bf16", 8},
    {"f16", 8},        {"ui32", 8},          {"ui8", 6},
    {"i8", 6},         {"i16", 4},           {"ui16", 4},
    {"ui64", 4},       {"complex<f32>", 6},  {"complex<f64>", 3},
    {"i4", 2},         {"ui4", 2},           {"i2", 1},
    {"ui2", 1},        {"f8E4M3FN", 2},      {"f8E5M2", 2},
    {"f8E4M3", 1},     {"f8E3M4", 1},        {"f8E4M3FNUZ", 1},
    {"f8E5M2FNUZ", 1}, {"f8E4M3B11FNUZ", 1}, {"f8E8M0FNU", 1},
    {"f6E2M3FN", 1},   {"f6E3M2FN", 1},      {"f4E2M1FN", 1},
};

int class_of(th_type *element) {
  switch (th_type_kind(element)) {
  case TH_TYPE_FLOAT: return REAL;
  case TH_TYPE_COMPLEX: return COMPLEX;
  default:
    return th_type_is_int(element, 1) ? BOOLEAN : th_type_is_unsigned(element) ? UNSIGNED : SIGNED;
  }
}

th_type *element_named(generator *g, const char *name) {
  return th_type_parse(g->context, (th_text){name, strlen(name)}, "element");
}

th_type *random_element(generator *g, int classes) {
  if (chance(g, 65) && g->usual_element && class_of(g->usual_element) & classes)
    return g->usual_element;
  int total = 0;
  for (int i = 0; i < TH_COUNT(ELEMENTS); i++)
    total += ELEMENTS[i].weight;
  for (;;) {
    int row = 0;
    for (int64_t left = between(g, 0, total - 1); left >= ELEMENTS[row].weight; row++)
      left -= ELEMENTS[row].weight;
    th_type *element = element_named(g, ELEMENTS[row].name);
    if (class_of(element) & classes)
      return element;
  }
}

th_type *wide_real(generator *g) { return element_named(g, chance(g, 60) ? "f32" : "f64"); }

th_type *part_of(th_type *element) {
  return class_of(element) == COMPLEX ? th_type_complex_part(element) : element;
}

double exact_limit(th_type *element) {
  element = part_of(element);
  if (class_of(element) != REAL)
    return ldexp(1, th_type_width(element) - (class_of(element) == SIGNED)) - 1;
  switch (th_type_float_kind(element)) {
  case TH_F64: return 0x1p53;
  case TH_F32: return 0x1p24;
  case TH_F16: return 2048;
  case TH_BF16: return 256;
  case TH_F8E8M0FNU: return -1; // it has no zero
  case TH_F4E2M1FN: return 4;
  default: return 7;
  }
}

static int64_t random_whole(uint64_t *stream, double bound, bool is_signed) {
  int64_t most = (int64_t)bound, least = is_signed ? -most : 0;
  return least + (int64_t)(next_random(stream) % (uint64_t)(most - least + 1));
}

static uint64_t random_integer(uint64_t *stream, th_type *element, double bound) {
  if (isfinite(bound))
    return th_integer_to_bits(element, random_whole(stream, bound, class_of(element) == SIGNED));
  int width = th_type_width(element);
  uint64_t top = UINT64_C(1) << (width - 1), any = next_random(stream);
  uint64_t choices[] = {0, 1, UINT64_MAX, top, top - 1, any % (width + 2), any >> any % 64, any};
  return th_integer_to_bits(element, (int64_t)choices[next_random(stream) % TH_COUNT(choices)]);
}

static uint64_t random_real(uint64_t *stream, th_type *element, facts facts, bool is_special) {
  static const double special[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0, 0};
  // Ties, the ends of the integers, and the ends of the narrower floats.
  static const double edges[] = {0.5,     1.5,      2.5,      1,         127.5,       255.5,  65504,
                                 65520,   0x1p23,   0x1p31,   0x1p32,    0x1p63,      0x1p64, 88.7,
                                 0x1p-24, 0x1p-126, 0x1p-149, 0x1p-1074, 3.4028234e38};
  th_float_kind kind = th_type_float_kind(element);
  uint64_t any = next_random(stream);
  if (is_special)
    return th_float_to_bits(kind, special[any % TH_COUNT(special)]);
  if (isfinite(facts.bound))
    return th_float_to_bits(kind, (double)random_whole(stream, facts.bound, true));
  double fraction = (double)(int64_t)next_random(stream) * 0x1p-63;
  double number = any % 8 == 0   ? copysign(edges[any / 8 % TH_COUNT(edges)], fraction)
                  : any % 8 == 1 ? ldexp(fraction, (int)(any / 8 % 140) - 70)
                                 : fraction * 6;
  return th_float_to_bits(kind, number);
}

void fill(const value *value, void *memory) {
  th_type *part = part_of(value->element);
  int size = th_type_size(part);
  int64_t count = value->count * th_type_size(value->element) / size;
  uint64_t stream = value->identity;
  // Many special values would leave nothing else of a sum.
  uint64_t rarity = next_random(&stream) % 2 ? 6 : (uint64_t)count / 2 + 6;
  for (int64_t i = 0; i < count; i++) {
    bool is_special = value->facts.specials != NO_SPECIALS && next_random(&stream) % rarity == 0;
    th_store_bits((char *)memory + i * size, size,
                  class_of(part) == REAL ? random_real(&stream, part, value->facts, is_special)
                                         : random_integer(&stream, part, value->facts.bound));
  }
}
