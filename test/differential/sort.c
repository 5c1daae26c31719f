// Steps that sort. Each comparator is a strict weak order and each sort is stable, so there is one
// right answer.
#include "generator.h"

typedef enum { TOTAL, PARTIAL, NEGATED, BY_KEY, LIKE_JAX, STYLES } style;

// JAX makes all zeros and all NaNs alike, and then uses the total order.
static value *key_of(generator *g, style style, value *x) {
  if (style == BY_KEY && class_of(x->element) & INTEGER)
    return binary_op(g, "and", x, constant_like(g, x, 5));
  if (style == BY_KEY && class_of(x->element) == REAL)
    return unary_op(g, "floor", x);
  if (style != LIKE_JAX || class_of(x->element) != REAL)
    return x;
  value *zero = constant_like(g, x, 0);
  value *plain = choose(g, compare(g, "EQ", x, zero), zero, x);
  value *is_nan = compare(g, "NE", x, x);
  return choose(g, is_nan, constant_like(g, x, NAN), plain);
}

// The order by `keys` pairs of arguments, of which the first counts most.
static value *write_order(generator *g, style style, value *const *arguments, int keys) {
  value *a = key_of(g, style, arguments[0]), *b = key_of(g, style, arguments[1]);
  value *(*test)(generator *, const char *, value *, value *) =
      style == PARTIAL || style == NEGATED ? compare : compare_totally;
  bool descends = chance(g, 30);
  value *before = style == NEGATED ? unary_op(g, "not", test(g, descends ? "LE" : "GE", a, b))
                  : chance(g, 85)  ? test(g, descends ? "GT" : "LT", a, b)
                                   : test(g, descends ? "LT" : "GT", b, a);
  if (keys == 1)
    return before;
  value *is_tie = test(g, "EQ", a, b);
  return binary_op(g, "or", before,
                   binary_op(g, "and", is_tie, write_order(g, style, arguments + 2, keys - 1)));
}

static value *sort_step(generator *g) {
  enum { MOST_OPERANDS = 3 };
  value *operands[MOST_OPERANDS], *results[MOST_OPERANDS], *arguments[2 * MOST_OPERANDS];
  int count = (int)between(g, 1, MOST_OPERANDS),
      keys = chance(g, 70) ? 1 : (int)between(g, 1, count);
  style style = between(g, 0, STYLES - 1);
  value *first = pick(g, ORDERED, 1);
  int dimension = (int)between(g, -1, first->shape.count - 1);
  for (int i = 0; i < count; i++) {
    value *x = i ? obtain(g, random_element(g, i < keys ? ORDERED : ANY), first->shape) : first;
    if (i < keys && style != LIKE_JAX)
      x = style == TOTAL ? with_known_bits(g, x) : without_nans(g, x);
    operands[i] = x;
    results[i] = new_value(g, x->element, x->shape, x->facts);
    arguments[2 * i] = new_scalar(g, x->element);
    arguments[2 * i + 1] = new_scalar(g, x->element);
  }
  region body = open_region(g, (values){arguments, 2 * count});
  value *order = write_order(g, style, arguments, keys);
  write_op(g, "sort", (values){operands, count},
           FORMAT(g, "(%s) {dimension = %d, is_stable = true}",
                  close_region(g, &body, VALUES(order)), dimension),
           (values){results, count});
  for (int i = 0; i < count - 1; i++)
    if (chance(g, 70))
      offer(g, results[i]);
  return results[count - 1];
}

static value *top_k_step(generator *g) {
  value *x = with_known_bits(g, pick(g, INTEGER | REAL, 1));
  th_dims shape = x->shape;
  int64_t *k = &shape.at[shape.count - 1];
  int64_t wanted = random_size(g, *k);
  *k = th_min(*k, wanted);
  value *results[] = {new_value(g, x->element, shape, x->facts),
                      new_value(g, element_named(g, "i32"), shape, NO_FACTS)};
  values plain = VALUES(results[0], results[1]);
  write_op(g, "chlo.top_k", VALUES(x), FORMAT(g, "{k = %d}", (int)*k), plain);
  value *count = constant(g, results[1]->element, (th_dims){0}, (double)*k);
  if (wants_twin(g))
    write_shorthands(g, plain, "custom_call", VALUES(x, count),
                     call_text(g, "stablehlo.dynamic_top_k", ""), results);
  else if (chance(g, 25))
    write_shorthands(g, plain, "custom_call", VALUES(x),
                     call_text(g, "mhlo.topk", FORMAT(g, ", mhlo.attributes = {k = %d}", (int)*k)),
                     results);
  offer(g, results[0]);
  return results[1];
}

const step sort_steps[] = {{sort_step, .weight = 22}, {top_k_step, .weight = 4}, {0}};
