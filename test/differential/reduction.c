// Steps that reduce, over dimensions or windows. Every body is associative on the elements that it
// gets, and but for one scan's also commutative, so the way of combining them cannot matter.
#include "window.h"

const char *binary_region(generator *g, const char *name, th_type *element) {
  value *a = new_scalar(g, element), *b = new_scalar(g, element);
  region body = open_region(g, VALUES(a, b));
  value *result = chance(g, 85) ? binary_op(g, name, a, b) : binary_op(g, name, b, a);
  return close_region(g, &body, VALUES(result));
}

// One operand of a reduction, made fit for its op.
typedef struct {
  const char *name;
  value *x, *init;
  facts facts; // of the result
} reduced;

static reduced prepare(generator *g, const char *name, value *x, int64_t terms) {
  bool adds = strcmp(name, "add") == 0, multiplies = strcmp(name, "multiply") == 0;
  if (adds || multiplies)
    x = summable(g, x, adds ? terms + 1 : 1);
  x = multiplies ? tame(g, x, 1) : x;
  double identity = multiplies ? 1 : strcmp(name, "and") == 0 ? -1 : 0;
  if (class_of(x->element) == REAL && !adds && !multiplies)
    identity = strcmp(name, "maximum") == 0 ? -INFINITY : INFINITY;
  value *init = chance(g, 75) ? constant(g, x->element, (th_dims){0}, identity)
                              : obtain(g, x->element, (th_dims){0});
  if (adds || multiplies)
    init = tame(g, init, adds ? exact_limit(x->element) / (double)(terms + 1) : 1);
  facts both = join(x->facts, init->facts);
  return (reduced){
      name, x, init,
      computed(x->element, both.bound * (adds ? (double)(terms + 1) : 1), both.specials)};
}

static reduced prepare_any(generator *g, value *x, int64_t terms) {
  static const char *const names[] = {"add",     "add",      "add", "maximum", "maximum",
                                      "minimum", "multiply", "and", "or",      "xor"};
  int class = class_of(x->element);
  return prepare(g, names[between(g, 0, class == COMPLEX ? 0 : class == REAL ? 6 : 9)], x, terms);
}

// A body that no kernel knows.
static const char *unusual_region(generator *g, const reduced *operand) {
  th_type *element = operand->x->element;
  value *outer = input(g, element, (th_dims){0}, 3);
  value *a = new_scalar(g, element), *b = new_scalar(g, element);
  region body = open_region(g, VALUES(a, b));
  value *result = binary_op(g, operand->name, a, b);
  if (class_of(element) & INTEGER)
    result = binary_op(g, operand->name, result, outer);
  else
    result = choose(g, compare(g, "EQ", outer, a), result, result);
  return close_region(g, &body, VALUES(result));
}

// Writes a reduce or a reduce_window of one or two operands.
static value *write_reduction(generator *g, const char *name, value *x, int64_t terms,
                              const char *attributes, th_dims shape) {
  reduced first = prepare_any(g, x, terms);
  value *result = new_value(g, first.x->element, shape, first.facts);
  if (chance(g, 90)) {
    const char *body =
        chance(g, 90) ? binary_region(g, first.name, first.x->element) : unusual_region(g, &first);
    return write_value(g, name, VALUES(first.x, first.init),
                       FORMAT(g, "(%s) {%s}", body, attributes), result);
  }
  reduced second = prepare_any(g, obtain(g, random_element(g, ANY), x->shape), terms);
  value *arguments[4], *other = new_value(g, second.x->element, shape, second.facts);
  for (int i = 0; i < 4; i++)
    arguments[i] = new_scalar(g, (i % 2 ? second : first).x->element);
  region body = open_region(g, (values){arguments, 4});
  value *a = binary_op(g, first.name, arguments[0], arguments[2]);
  value *b = binary_op(g, second.name, arguments[1], arguments[3]);
  write_op(g, name, VALUES(first.x, second.x, first.init, second.init),
           FORMAT(g, "(%s) {%s}", close_region(g, &body, VALUES(a, b)), attributes),
           VALUES(result, other));
  offer(g, other);
  return result;
}

static th_dims random_reduced(generator *g, int rank) {
  return chance(g, 40) && rank ? (th_dims){{rank - 1}, 1} : random_subset(g, rank, 55);
}

static th_dims kept_dims(const value *x, th_dims dimensions) {
  return th_dims_others(x->shape.count, INTS(dimensions));
}

value *random_reduction(generator *g, value *x) {
  th_dims dimensions = random_reduced(g, x->shape.count);
  dimensions = pick_dims(dimensions, random_permutation(g, dimensions.count));
  return write_reduction(g, "reduce", x, product_of(pick_dims(x->shape, dimensions)),
                         FORMAT(g, "dimensions = %s", array_text(g, dimensions)),
                         pick_dims(x->shape, kept_dims(x, dimensions)));
}

static value *reduce_step(generator *g) { return random_reduction(g, pick(g, ANY, 1)); }

// The body's type may be wider than the operand's.
static value *promoting_step(generator *g) {
  value *x = pick(g, INTEGER | REAL, 1);
  int class = class_of(x->element);
  th_type *wide = element_named(g, class == REAL ? "f64" : class == SIGNED ? "i64" : "ui64");
  th_dims dimensions = random_reduced(g, x->shape.count);
  reduced operand = prepare_any(g, x, product_of(pick_dims(x->shape, dimensions)));
  const char *body = binary_region(g, operand.name, wide);
  th_dims shape = pick_dims(x->shape, kept_dims(x, dimensions));
  return write_value(g, "reduce", VALUES(operand.x, operand.init),
                     FORMAT(g, "(%s) {dimensions = %s}", body, array_text(g, dimensions)),
                     new_value(g, wide, shape, NO_FACTS));
}

// ---- Rows that are reduced and spread out again

static value *reduce(generator *g, reduced operand, th_dims dimensions) {
  value *x = operand.x;
  const char *body = binary_region(g, operand.name, x->element);
  th_dims shape = pick_dims(x->shape, kept_dims(x, dimensions));
  return write_value(g, "reduce", VALUES(x, operand.init),
                     FORMAT(g, "(%s) {dimensions = %s}", body, array_text(g, dimensions)),
                     new_value(g, x->element, shape, operand.facts));
}

// To the shape of `x`, at once or by way of dimensions of size 1.
static value *spread(generator *g, value *row, const value *x, th_dims dimensions) {
  th_dims kept = kept_dims(x, dimensions), ones = x->shape;
  if (chance(g, 50))
    return broadcast(g, row, x->shape, kept);
  for (int i = 0; i < dimensions.count; i++)
    ones.at[dimensions.at[i]] = 1;
  row = chance(g, 50) ? reshape(g, row, ones) : broadcast(g, row, ones, kept);
  return broadcast(g, row, x->shape, th_dims_iota(x->shape.count));
}

static value *normalize_step(generator *g) {
  value *x = pick(g, INTEGER | REAL, 1);
  th_dims dimensions = random_reduced(g, x->shape.count);
  for (int64_t left = between(g, 1, 3); left > 0; left--) {
    reduced operand = prepare_any(g, x, product_of(pick_dims(x->shape, dimensions)));
    value *row = reduce(g, operand, dimensions);
    row = chance(g, 50) ? row : combine(g, row, obtain_like(g, row));
    x = combine(g, operand.x, spread(g, row, x, dimensions));
  }
  return x;
}

// Many short rows, as in an image's channels, meet a small operand and are reduced. The compiler
// splits such reductions, some only from 2^18 elements on.
static value *tall_step(generator *g) {
  th_dims shape = {{0, between(g, 1, 5), random_size(g, 12)}, 3};
  int64_t count = g->budget > 5000 && chance(g, 80) ? 270000 : g->budget;
  shape.at[0] = count / (shape.at[1] * shape.at[2]) + between(g, 1, 32);
  shape.at[0] = g->recipe->longest ? th_min(shape.at[0], g->recipe->longest) : shape.at[0];
  value *x = input(g, random_element(g, ORDERED), shape, 5);
  if (chance(g, 60)) {
    th_dims along = chance(g, 50) ? (th_dims){{1, 2}, 2} : (th_dims){{between(g, 1, 2)}, 1};
    x = combine(g, x, broadcast(g, input(g, x->element, pick_dims(shape, along), 5), shape, along));
    if (chance(g, 40))
      return x;
  }
  th_dims dimensions = chance(g, 40) ? (th_dims){{0, 2}, 2} : th_dims_iota((int)between(g, 1, 3));
  return reduce(g, prepare_any(g, x, product_of(pick_dims(shape, dimensions))), dimensions);
}

// Each exponential is within 3 ULP, and a sum of n positive terms adds at most n roundings on each
// side. An ULP is between one and two roundings.
static value *softmax_step(generator *g) {
  value *x = tame(g, at_least(g, pick(g, REAL, 1), 32), 9);
  th_dims dimensions = random_reduced(g, x->shape.count);
  reduced largest = {"maximum", x, constant(g, x->element, (th_dims){0}, -INFINITY), NO_FACTS};
  value *shifted =
      binary_op(g, "subtract", x, spread(g, reduce(g, largest, dimensions), x, dimensions));
  int exact_values = g->pool.count;
  value *powers = unary_op(g, "exponential", shifted);
  reduced sum = {"add", powers, constant(g, x->element, (th_dims){0}, 0), NO_FACTS};
  value *result =
      binary_op(g, "divide", powers, spread(g, reduce(g, sum, dimensions), x, dimensions));
  g->pool.count = exact_values;
  result->ulps = 16 + 2 * (double)product_of(pick_dims(x->shape, dimensions));
  return result;
}

// As JAX writes argmax and argmin.
static value *arg_extremum_step(generator *g) {
  value *x = pick(g, ORDERED, 1);
  int64_t dimension = between(g, 0, x->shape.count - 1);
  bool is_max = chance(g, 50), is_real = class_of(x->element) == REAL;
  th_type *index = element_named(g, chance(g, 75) ? "i32" : "i64");
  value *positions = iota(g, index, x->shape, dimension);
  value *init = constant(g, x->element, (th_dims){0}, !is_real ? 0 : is_max ? -INFINITY : INFINITY);
  value *init_position = constant(g, index, (th_dims){0}, 0);

  value *a = new_scalar(g, x->element), *a_index = new_scalar(g, index);
  value *b = new_scalar(g, x->element), *b_index = new_scalar(g, index);
  region body = open_region(g, VALUES(a, a_index, b, b_index));
  value *wins = compare(g, is_max ? "GT" : "LT", a, b);
  wins = binary_op(g, "or", wins, compare(g, "NE", a, a));
  value *is_equal = compare(g, "EQ", a, b);
  value *tie = binary_op(g, "and", is_equal, compare(g, "LT", a_index, b_index));
  value *best = choose(g, wins, a, b);
  value *best_index = choose(g, binary_op(g, "or", wins, tie), a_index, b_index);
  const char *text = close_region(g, &body, VALUES(best, best_index));

  th_dims shape = pick_dims(x->shape, kept_dims(x, (th_dims){{dimension}, 1}));
  value *extremum = new_value(g, x->element, shape, NO_FACTS);
  value *position = new_value(g, index, shape, positions->facts);
  write_op(g, "reduce", VALUES(x, positions, init, init_position),
           FORMAT(g, "(%s) {dimensions = array<i64: %d>}", text, (int)dimension),
           VALUES(extremum, position));
  if (chance(g, 15))
    offer(g, extremum);
  return position;
}

// ---- Windows

static value *reduce_window_step(generator *g) {
  value *x = pick(g, ANY, 1);
  x = chance(g, 25) ? random_pad(g, x) : x;
  window window = random_window(g, x->shape, 55, true);
  const char *attributes =
      FORMAT(g, "%s, window_dimensions = %s, base_dilations = %s, window_dilations = %s",
             window_text(g, &window), array_text(g, window.sizes),
             array_text(g, window.base_dilations), array_text(g, window.window_dilations));
  if (!wants_twin(g))
    return write_reduction(g, "reduce_window", x, product_of(window.sizes), attributes,
                           window.counts);

  reduced operand = prepare_any(g, x, product_of(window.sizes));
  th_type *element = operand.x->element;
  value *plain =
      write_value(g, "reduce_window", VALUES(operand.x, operand.init),
                  FORMAT(g, "(%s) {%s}", binary_region(g, operand.name, element), attributes),
                  new_value(g, element, window.counts, operand.facts));
  value *a = new_scalar(g, element), *b = new_scalar(g, element),
        *operands[7] = {operand.x, operand.init};
  region body = open_region(g, (values){0});
  const char *callee =
      close_function(g, &body, VALUES(a, b), VALUES(binary_op(g, operand.name, a, b)));
  th_dims lists[] = {window.sizes, window.strides, window.base_dilations, window.window_dilations};
  for (int i = 0; i < TH_COUNT(lists); i++)
    operands[2 + i] = sizes_operand(g, lists[i]);
  operands[6] = padding_operand(g, window.low, window.high);
  return write_shorthand(g, plain, "custom_call", (values){operands, 7},
                         call_text(g, "stablehlo.dynamic_reduce_window",
                                   FORMAT(g, ", called_computations = [%s]", callee)));
}

// ---- Cumulative ops

// Windows that each start in the padding, or in the mirror image end there.
static window scan_window(generator *g, th_dims shape, int axis) {
  th_dims ones = th_dims_filled(shape.count, 1), zeros = th_dims_filled(shape.count, 0);
  window made = {.sizes = ones, .strides = ones, .low = zeros, .high = zeros, .counts = shape};
  bool is_usual = chance(g, 70), is_reverse = chance(g, 40);
  int64_t size = shape.at[axis] + (is_usual ? 0 : between(g, 0, 3));
  int64_t before = size - 1 + (is_usual ? 0 : between(g, 0, 1));
  int64_t after = is_usual ? 0 : between(g, -1, 0);
  made.sizes.at[axis] = size;
  made.low.at[axis] = is_reverse ? after : before;
  made.high.at[axis] = is_reverse ? before : after;
  made.counts.at[axis] = before + shape.at[axis] + after - size + 1;
  return made;
}

static th_dims scan_shape(generator *g, int64_t longest, int *axis) {
  th_dims shape = random_shape(g, (int)between(g, 0, 2), 12);
  *axis = (int)between(g, 0, shape.count);
  return th_dims_insert(shape, *axis, 1 + random_size(g, longest));
}

static const char *scan_text(generator *g, const window *window) {
  return FORMAT(g, "%s, window_dimensions = %s", window_text(g, window),
                array_text(g, window->sizes));
}

static value *scan_step(generator *g) {
  int axis;
  th_dims shape = scan_shape(g, chance(g, 80) ? 200 : 3000, &axis);
  value *x = obtain(g, random_element(g, ANY), shape);
  window window = scan_window(g, shape, axis);
  return write_reduction(g, "reduce_window", x, window.sizes.at[axis], scan_text(g, &window),
                         window.counts);
}

// Composes the maps x -> a * x + b on integers, which do not commute. The evaluator's text pads
// first, so that it takes each window literally.
static value *ordered_scan_step(generator *g) {
  int axis;
  th_dims shape = scan_shape(g, 70, &axis), zeros = th_dims_filled(shape.count, 0);
  th_type *element = random_element(g, INTEGER);
  window window = scan_window(g, shape, axis);
  // Where a reverse scan puts an init value that is not neutral is left open.
  bool is_neutral = chance(g, 70) || window.low.at[axis] < window.high.at[axis];
  value *operands[4], *padded[4], *arguments[4], *plain[2], *results[2];
  for (int i = 0; i < 2; i++) {
    value *x = obtain(g, element, shape);
    operands[i] = binary_op(g, "or", x, constant_like(g, x, !i)); // odd factors never reach 0
    operands[2 + i] = padded[2 + i] = constant(g, element, (th_dims){0}, is_neutral ? !i : 1);
    th_dims sizes = shape;
    sizes.at[axis] += window.low.at[axis] + window.high.at[axis];
    const char *amounts =
        FORMAT(g, "{edge_padding_low = %s, edge_padding_high = %s, interior_padding = %s}",
               array_text(g, window.low), array_text(g, window.high), array_text(g, zeros));
    padded[i] = write_value(g, "pad", VALUES(operands[i], operands[2 + i]), amounts,
                            new_value(g, element, sizes, NO_FACTS));
    plain[i] = new_value(g, element, window.counts, NO_FACTS);
  }
  for (int i = 0; i < 4; i++)
    arguments[i] = new_scalar(g, element);
  region body = open_region(g, (values){arguments, 4});
  value *factor = binary_op(g, "multiply", arguments[0], arguments[2]);
  value *moved = binary_op(g, "multiply", arguments[1], arguments[2]);
  const char *text =
      close_region(g, &body, VALUES(factor, binary_op(g, "add", moved, arguments[3])));
  write_op(g, "reduce_window", (values){padded, 4},
           FORMAT(g, "(%s) {window_dimensions = %s}", text, array_text(g, window.sizes)),
           (values){plain, 2});
  write_shorthands(g, (values){plain, 2}, "reduce_window", (values){operands, 4},
                   FORMAT(g, "(%s) {%s}", text, scan_text(g, &window)), results);
  return results[1];
}

// ---- select_and_scatter

static value *select_and_scatter_step(generator *g) {
  static const char *const directions[] = {"GE", "GE", "LE", "GT", "LT"};
  value *x = pick(g, ORDERED, 1);
  window window = random_window(g, x->shape, 55, false);
  reduced source = prepare(g, chance(g, 80) ? "add" : "maximum",
                           obtain(g, x->element, window.counts), product_of(window.sizes));
  x = convert(g, x, source.x->element);
  value *a = new_scalar(g, x->element), *b = new_scalar(g, x->element);
  region body = open_region(g, VALUES(a, b));
  value *keeps_first = compare(g, ONE_OF(g, directions), a, b);
  const char *select = close_region(g, &body, VALUES(keeps_first));
  const char *details = FORMAT(g, "(%s, %s) {%s, window_dimensions = %s}", select,
                               binary_region(g, source.name, x->element), window_text(g, &window),
                               array_text(g, window.sizes));
  return write_value(g, "select_and_scatter", VALUES(x, source.x, source.init), details,
                     new_value(g, x->element, x->shape, source.facts));
}

const step reduction_steps[] = {
    {reduce_step, .weight = 70},
    {promoting_step, .weight = 3},
    {normalize_step, .weight = 35},
    {tall_step, 40, ONLY_IN_MAIN},
    {softmax_step, 6, ONLY_IN_MAIN},
    {arg_extremum_step, .weight = 14},
    {reduce_window_step, .weight = 30},
    {scan_step, .weight = 12},
    {ordered_scan_step, .weight = 4},
    {select_and_scatter_step, .weight = 10},
    {0},
};
