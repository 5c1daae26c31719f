// Steps that work element by element.
#include "generator.h"

// How the bound of a real result follows from those of the operands.
typedef enum { UNBOUNDED, LARGER, SUM, PRODUCT } growth;

typedef struct {
  const char *name;
  int classes;
  growth growth;
} exact_op;

static const exact_op UNARY_OPS[] = {
    {"abs", SIGNED | REAL, LARGER},
    {"negate", INTEGER | REAL | COMPLEX, LARGER},
    {"sign", SIGNED | REAL, UNBOUNDED},
    {"floor", REAL, LARGER},
    {"ceil", REAL, LARGER},
    {"round_nearest_afz", REAL, LARGER},
    {"round_nearest_even", REAL, LARGER},
    {"sqrt", REAL, UNBOUNDED},
    {"real", REAL | COMPLEX, LARGER},
    {"imag", COMPLEX, LARGER},
    {"chlo.square", REAL | COMPLEX, UNBOUNDED},
    {"chlo.conj", COMPLEX, LARGER},
    {"not", BOOLEAN | INTEGER, UNBOUNDED},
    {"popcnt", INTEGER, UNBOUNDED},
    {"count_leading_zeros", INTEGER, UNBOUNDED},
    {0},
};

// The common ones come twice.
static const exact_op BINARY_OPS[] = {
    {"add", ANY, SUM},
    {"add", ANY, SUM},
    {"multiply", ANY, PRODUCT},
    {"multiply", ANY, PRODUCT},
    {"subtract", INTEGER | REAL | COMPLEX, SUM},
    {"maximum", ANY, LARGER},
    {"minimum", ANY, LARGER},
    {"divide", INTEGER | REAL, UNBOUNDED},
    {"remainder", INTEGER | REAL, UNBOUNDED},
    {"power", INTEGER, UNBOUNDED},
    {"chlo.mulhi", INTEGER, UNBOUNDED},
    {"and", BOOLEAN | INTEGER, UNBOUNDED},
    {"or", BOOLEAN | INTEGER, UNBOUNDED},
    {"xor", BOOLEAN | INTEGER, UNBOUNDED},
    {"shift_left", INTEGER, UNBOUNDED},
    {"shift_right_arithmetic", INTEGER, UNBOUNDED},
    {"shift_right_logical", INTEGER, UNBOUNDED},
    {0},
};

static growth growth_of(const exact_op *table, const char *name) {
  while (table->name && strcmp(table->name, name) != 0)
    table++;
  return table->growth;
}

static const char *random_op(generator *g, const exact_op *table, th_type *element) {
  const char *chosen = NULL;
  for (int seen = 0; table->name; table++)
    if (table->classes & class_of(element) && between(g, 0, seen++) == 0)
      chosen = table->name;
  return chosen;
}

value *unary_op(generator *g, const char *name, value *x) {
  bool is_part = strcmp(name, "real") == 0 || strcmp(name, "imag") == 0;
  th_type *element = is_part ? part_of(x->element) : x->element;
  double bound = growth_of(UNARY_OPS, name) == LARGER ? x->facts.bound : INFINITY;
  return write_value(g, name, VALUES(x), "",
                     new_value(g, element, x->shape, computed(element, bound, x->facts.specials)));
}

value *binary_op(generator *g, const char *name, value *x, value *y) {
  facts both = join(x->facts, y->facts);
  double products = class_of(x->element) == COMPLEX ? 2 : 1;
  double bounds[] = {[UNBOUNDED] = INFINITY,
                     [LARGER] = both.bound,
                     [SUM] = x->facts.bound + y->facts.bound,
                     [PRODUCT] = products * x->facts.bound * y->facts.bound};
  facts known = computed(x->element, bounds[growth_of(BINARY_OPS, name)], both.specials);
  return write_value(g, name, VALUES(x, y), "", new_value(g, x->element, x->shape, known));
}

value *combine(generator *g, value *x, value *y) {
  const char *name = random_op(g, BINARY_OPS, x->element);
  return chance(g, 70) ? binary_op(g, name, x, y) : binary_op(g, name, y, x);
}

static value *write_test(generator *g, const char *name, values operands, const char *details) {
  return write_value(
      g, name, operands, details,
      new_value(g, th_type_get_int(g->context, 1), operands.at[0]->shape, (facts){1, NO_SPECIALS}));
}

#define DIRECTION "comparison_direction = #stablehlo<comparison_direction %s>"

value *compare(generator *g, const char *direction, value *x, value *y) {
  return write_test(g, "compare", VALUES(x, y), FORMAT(g, "{" DIRECTION "}", direction));
}

value *compare_totally(generator *g, const char *direction, value *x, value *y) {
  if (class_of(x->element) != REAL)
    return compare(g, direction, x, y);
  return write_test(g, "compare", VALUES(x, y),
                    FORMAT(g,
                           "{" DIRECTION ", compare_type = #stablehlo<comparison_type TOTALORDER>}",
                           direction));
}

value *choose(generator *g, value *condition, value *yes, value *no) {
  return write_value(g, "select", VALUES(condition, yes, no), "",
                     new_value(g, yes->element, yes->shape, join(yes->facts, no->facts)));
}

value *convert(generator *g, value *x, th_type *element) {
  if (x->element == element)
    return x;
  if (class_of(x->element) == COMPLEX && class_of(element) != COMPLEX && chance(g, 50))
    return convert(g, unary_op(g, "real", x), element);
  // A narrow float may turn an infinity into its largest number.
  bool is_lost = x->facts.specials != NO_SPECIALS && th_type_width(element) < 16;
  facts known = computed(element, is_lost ? INFINITY : x->facts.bound, x->facts.specials);
  return write_value(g, "convert", VALUES(x), "", new_value(g, element, x->shape, known));
}

value *at_least(generator *g, value *x, int bits) {
  return th_type_width(part_of(x->element)) < bits ? convert(g, x, element_named(g, "f32")) : x;
}

value *make_complex(generator *g, value *real, value *imaginary) {
  return write_value(g, "complex", VALUES(real, imaginary), "",
                     new_value(g, th_type_get_complex(real->element), real->shape,
                               join(real->facts, imaginary->facts)));
}

// ---- Steps

static value *unary_step(generator *g) {
  value *x = pick(g, ANY, 0);
  return unary_op(g, random_op(g, UNARY_OPS, x->element), x);
}

static value *chain_step(generator *g) {
  value *x = pick(g, ANY, 0);
  for (int64_t left = chance(g, 60) ? 1 : between(g, 2, 5); left > 0; left--)
    x = combine(g, x, obtain_like(g, x));
  return x;
}

static value *compare_step(generator *g) {
  static const char *const directions[] = {"EQ", "NE", "LT", "LE", "GT", "GE"};
  static const char *const kinds[] = {"is_finite", "is_finite", "chlo.is_inf", "chlo.is_neg_inf",
                                      "chlo.is_pos_inf"};
  value *x = pick(g, ANY, 0), *y = obtain_like(g, x), *test;
  const char *direction = ONE_OF(g, directions);
  int64_t way = class_of(x->element) == REAL ? between(g, 0, 9) : 9;
  if (way == 0) {
    test = write_test(g, ONE_OF(g, kinds), VALUES(x), "");
  } else if (way < 3) {
    x = with_known_bits(g, x);
    test = compare_totally(g, direction, x, with_known_bits(g, y));
  } else {
    test = compare(g, direction, x, y);
  }
  return chance(g, 40) ? test : choose(g, test, x, chance(g, 50) ? y : obtain_like(g, x));
}

static value *select_step(generator *g) {
  value *x = pick(g, ANY, 0), *y = obtain_like(g, x);
  th_dims shape = chance(g, 30) ? (th_dims){0} : x->shape;
  return choose(g, obtain(g, th_type_get_int(g->context, 1), shape), x, y);
}

static value *clamp_step(generator *g) {
  value *x = pick(g, ANY, 0), *ends[2];
  for (int i = 0; i < 2; i++)
    ends[i] = obtain(g, x->element, chance(g, 50) ? (th_dims){0} : x->shape);
  facts all = join(x->facts, join(ends[0]->facts, ends[1]->facts));
  return write_value(
      g, "clamp", VALUES(ends[0], x, ends[1]), "",
      new_value(g, x->element, x->shape, computed(x->element, all.bound, all.specials)));
}

static value *convert_step(generator *g) {
  value *x = pick(g, ANY, 0);
  x = convert(g, x, random_element(g, ANY));
  return convert(g, x, random_element(g, ANY));
}

static value *complex_step(generator *g) {
  value *x = at_least(g, pick(g, REAL, 0), 32);
  return make_complex(g, x, obtain_like(g, x));
}

static value *bitcast_step(generator *g) {
  value *x = with_known_bits(g, pick(g, INTEGER | REAL, 0));
  th_type *element = random_element(g, INTEGER | REAL);
  if (element == x->element)
    element = th_type_get_int(g->context, th_type_width(element) == 6 ? 8 : th_type_width(element));
  int from = th_type_width(x->element), to = th_type_width(element);
  th_dims shape = x->shape;
  if (from % to && to % from)
    return NULL;
  if (from > to) {
    th_dims_add(&shape, from / to);
  } else if (from < to) {
    th_dims wider = {{x->count / (to / from), to / from}, 2};
    x = with_known_bits(g, obtain(g, x->element, wider));
    shape = (th_dims){{wider.at[0]}, 1};
  }
  return write_value(g, "bitcast_convert", VALUES(x), "",
                     new_value(g, element, shape, (facts){INFINITY, KNOWN_SPECIALS}));
}

static value *reduce_precision_step(generator *g) {
  value *x = pick(g, REAL, 0);
  int exponent = (int)between(g, 1, 11), mantissa = (int)between(g, 1, 24);
  return write_value(
      g, "reduce_precision", VALUES(x),
      FORMAT(g, "{exponent_bits = %d : i32, mantissa_bits = %d : i32}", exponent, mantissa),
      new_value(g, x->element, x->shape, NO_FACTS));
}

static value *next_after_step(generator *g) {
  value *x = at_least(g, pick(g, REAL, 0), 16);
  return binary_op(g, "chlo.next_after", x, obtain_like(g, x));
}

static value *map_step(generator *g) {
  value *x = pick(g, ANY, 0), *y = obtain_like(g, x);
  value *a = new_scalar(g, x->element), *b = new_scalar(g, x->element);
  region body = open_region(g, VALUES(a, b));
  value *result = combine(g, combine(g, a, b), a);
  const char *text = close_region(g, &body, VALUES(result));
  th_dims all = th_dims_iota(x->shape.count);
  return write_value(g, "map", VALUES(x, y),
                     FORMAT(g, "(%s) {dimensions = %s}", text, array_text(g, all)),
                     new_value(g, x->element, x->shape, NO_FACTS));
}

// The second operand lacks some dimensions, and has size 1 in others.
static value *broadcasting_step(generator *g) {
  value *x = pick(g, ANY, 1);
  bool is_implicit = chance(g, 50);
  th_dims leading = th_dims_iota((int)between(g, 0, x->shape.count));
  th_dims kept = is_implicit ? th_dims_others(x->shape.count, INTS(leading))
                             : random_subset(g, x->shape.count, 60);
  th_dims shape = pick_dims(x->shape, kept);
  for (int i = 0; i < shape.count; i++)
    shape.at[i] = chance(g, 30) ? 1 : shape.at[i];
  value *y = obtain(g, x->element, shape), *spread = broadcast(g, y, x->shape, kept);
  const char *dimensions =
      is_implicit ? "" : FORMAT(g, "broadcast_dimensions = %s", array_text(g, kept));
  const char *name = random_op(g, BINARY_OPS, x->element), *details = FORMAT(g, "{%s}", dimensions);
  int64_t way = between(g, 0, 9);
  if (way == 0 && is_implicit) {
    value *condition = obtain(g, element_named(g, "i1"), x->shape);
    return write_shorthand(g, choose(g, condition, x, spread), "chlo.broadcast_select",
                           VALUES(condition, x, y), "");
  }
  if (way == 1 || strchr(name, '.'))
    return write_shorthand(g, compare(g, "LT", spread, x), "chlo.broadcast_compare", VALUES(y, x),
                           FORMAT(g, "{comparison_direction = #chlo<comparison_direction LT>%s%s}",
                                  is_implicit ? "" : ", ", dimensions));
  if (way == 2 && class_of(x->element) == REAL && th_type_width(x->element) >= 32)
    return write_shorthand(g, make_complex(g, x, spread), "chlo.broadcast_complex", VALUES(x, y),
                           details);
  return write_shorthand(g, binary_op(g, name, spread, x), FORMAT(g, "chlo.broadcast_%s", name),
                         VALUES(y, x), details);
}

static value *fma_step(generator *g) {
  value *a = pick(g, REAL, 0), *b = obtain_like(g, a), *c = obtain_like(g, a);
  return write_value(g, "fma", VALUES(a, b, c), "", new_value(g, a->element, a->shape, NO_FACTS));
}

const step elementwise_steps[] = {
    {fma_step, .weight = 6},           {chain_step, .weight = 150},
    {unary_step, .weight = 50},        {compare_step, .weight = 45},
    {select_step, .weight = 15},       {clamp_step, .weight = 12},
    {convert_step, .weight = 40},      {complex_step, .weight = 4},
    {bitcast_step, .weight = 15},      {reduce_precision_step, .weight = 4},
    {next_after_step, .weight = 2},    {map_step, .weight = 4},
    {broadcasting_step, .weight = 12}, {0},
};
