// Steps whose sums do round. Every back end could add them up in the same wrong way, so the
// evaluator's text has each in f64, rounded once. The terms are positive and nearly all alike,
// which is when roundings pile up instead of cancelling.
#include "generator.h"

// What 4,096 such terms may lose when added one after another. A sum that is serial throughout
// loses more from some 50,000 terms on.
enum { BLOCKED_SUM_ULPS = 2048 };

// An op that is yet to be written. Each form makes one that sums `x` in its own element type.
typedef struct {
  const char *name, *details;
  value *operands[3];
  int count;
  th_dims shape;
} sum;

typedef struct {
  int64_t terms, width; // `x` has a dimension of each size
  int axis;             // the one that is summed
  bool flag;            // chooses between two variants of a form
  bool is_unusual;
  int64_t rows; // of a scatter's operand
  value *indices;
} choices;

static th_dims along(const choices *c, int64_t on_axis, int64_t across) {
  return (th_dims){{c->axis ? across : on_axis, c->axis ? on_axis : across}, 2};
}

static value *zero_for(generator *g, const value *x) {
  return constant(g, x->element, (th_dims){0}, 0);
}

// The unusual one skips NaNs.
static const char *adding_region(generator *g, const choices *c, th_type *element) {
  if (!c->is_unusual)
    return binary_region(g, "add", element);
  value *a = new_scalar(g, element), *b = new_scalar(g, element);
  region body = open_region(g, VALUES(a, b));
  value *is_nan = compare(g, "NE", b, b);
  return close_region(g, &body, VALUES(choose(g, is_nan, a, binary_op(g, "add", b, a))));
}

static sum reduction(generator *g, const choices *c, value *x) {
  const char *details =
      FORMAT(g, "(%s) {dimensions = array<i64: %s>}", adding_region(g, c, x->element),
             c->flag   ? "0, 1"
             : c->axis ? "1"
                       : "0");
  return (sum){"reduce", details, {x, zero_for(g, x)}, 2, {{c->width}, !c->flag}};
}

static sum window_of(generator *g, const choices *c, value *x, int64_t size, int64_t low,
                     int64_t high) {
  const char *padding =
      FORMAT(g, c->axis ? "[0, 0], [%d, %d]" : "[%d, %d], [0, 0]", (int)low, (int)high);
  const char *details =
      FORMAT(g, "(%s) {window_dimensions = %s, padding = dense<[%s]> : tensor<2x2xi64>}",
             adding_region(g, c, x->element), array_text(g, along(c, size, 1)), padding);
  return (sum){"reduce_window",
               details,
               {x, zero_for(g, x)},
               2,
               along(c, low + c->terms + high - size + 1, c->width)};
}

static sum wide_window(generator *g, const choices *c, value *x) {
  return window_of(g, c, x, c->terms - 1, c->flag, 0);
}

static sum cumulative(generator *g, const choices *c, value *x) {
  return window_of(g, c, x, c->terms, c->flag ? 0 : c->terms - 1, c->flag ? c->terms - 1 : 0);
}

static sum scatter(generator *g, const choices *c, value *x) {
  th_dims shape = along(c, c->rows, c->width);
  const char *details = FORMAT(
      g,
      "(%s) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [%d], "
      "inserted_window_dims = [%d], scatter_dims_to_operand_dims = [%d], index_vector_dim = 1>}",
      adding_region(g, c, x->element), !c->axis, c->axis, c->axis);
  return (sum){"scatter", details, {constant(g, x->element, shape, 1), c->indices, x}, 3, shape};
}

static sum dot(generator *g, const choices *c, value *x) {
  const char *details =
      FORMAT(g,
             "{dot_dimension_numbers = #stablehlo.dot<lhs_contracting_dimensions = "
             "[%d], rhs_contracting_dimensions = [0]>}",
             c->axis);
  value *ones = constant(g, x->element, (th_dims){{c->terms, 1}, 2}, 1);
  return (sum){"dot_general", details, {x, ones}, 2, {{c->width, 1}, 2}};
}

// One filter for all of `x`, or with the flag one for each feature.
static sum convolution(generator *g, const choices *c, value *x) {
  int64_t groups = c->flag ? c->width : 1;
  const char *details =
      FORMAT(g,
             "{dimension_numbers = #stablehlo.conv<[b, %s]x[0, i, o]->[b, 0, f]>, "
             "feature_group_count = %d, batch_group_count = 1}",
             c->axis ? "f, 0" : "0, f", (int)groups);
  value *filter =
      constant(g, x->element, (th_dims){{c->terms - 1, c->width / groups, groups}, 3}, 1);
  return (sum){"convolution",
               details,
               {reshape(g, x, th_dims_insert(x->shape, 0, 1)), filter},
               2,
               {{1, 2, groups}, 3}};
}

// From -1, which is out of range, to 2.
static value *crowded_indices(generator *g, int64_t count) {
  value *x = digits(g, element_named(g, "i32"), (th_dims){{count}, 1});
  x = binary_op(g, "and", x, constant_like(g, x, 3));
  return binary_op(g, "subtract", x, constant_like(g, x, 1));
}

static value *long_sum_step(generator *g) {
  static sum (*const forms[])(generator *, const choices *, value *) = {
      reduction, reduction, wide_window, cumulative, scatter, scatter, dot, convolution};
  static const char *const elements[] = {"f32", "f32", "f32", "f64", "bf16", "f16", "complex<f32>"};
  sum (*form)(generator *, const choices *, value *) = ONE_OF(g, forms);
  th_type *element = element_named(g, ONE_OF(g, elements));
  bool is_narrow = th_type_width(element) == 16, is_real = class_of(element) == REAL;
  choices c = {.terms =
                   is_narrow && chance(g, 70) ? between(g, 100, 3000) : between(g, 4000, 120000)};
  c.terms = g->recipe->longest ? th_min(c.terms, g->recipe->longest) : c.terms;
  c.width = between(g, 1, c.terms < 20000 ? 19 : 3);
  c.axis = chance(g, 50);
  c.flag = chance(g, 50);
  c.is_unusual = chance(g, 20) && is_real && form != cumulative;
  c.rows = chance(g, 50) ? 3 : 20000;

  int exact_values = g->pool.count;
  c.indices = form == scatter ? crowded_indices(g, c.terms) : NULL;
  th_dims shape = along(&c, c.terms, c.width);
  value *rare = digits(g, element_named(g, "i32"), shape);
  value *is_rare = compare(g, "EQ", rare, constant_like(g, rare, 1));
  value *usual = constant(g, part_of(element), shape, 0.1);
  value *x = choose(g, is_rare, constant(g, part_of(element), shape, 0.15), usual);
  x = is_real ? x : make_complex(g, x, usual);

  th_type *wide = element_named(g, is_real ? "f64" : "complex<f64>");
  sum oracle = form(g, &c, convert(g, x, wide)), tested = form(g, &c, x);
  value *exact = write_value(g, oracle.name, (values){oracle.operands, oracle.count},
                             oracle.details, new_value(g, wide, oracle.shape, NO_FACTS));
  value *result = write_shorthand(g, convert(g, exact, element), tested.name,
                                  (values){tested.operands, tested.count}, tested.details);
  g->pool.count = exact_values;
  g->program->judges_evaluator = true;
  result->ulps = is_narrow ? 1 : BLOCKED_SUM_ULPS;
  return result;
}

const step sum_steps[] = {{long_sum_step, 6, ONLY_IN_MAIN}, {0}};
