// Steps that give fusion the most to do: long chains, and chains that read through slices, pads and
// concatenates.
#include "generator.h"

static value *rotate(generator *g, value *x) {
  int width = th_type_width(x->element), turn = (int)between(g, 1, width - 1);
  value *left = binary_op(g, "shift_left", x, constant_like(g, x, turn));
  value *right = binary_op(g, "shift_right_logical", x, constant_like(g, x, width - turn));
  return chance(g, 50) ? binary_op(g, "or", left, right) : binary_op(g, "or", right, left);
}

// Random ops would soon leave nothing but zeros or NaNs, so most of these lose no information.
static value *mix(generator *g, value *x, value *y) {
  static const char *const for_integers[] = {"add", "add", "xor", "xor", "subtract"};
  static const char *const for_floats[] = {"add", "add", "multiply", "multiply", "subtract"};
  if (chance(g, 12) || class_of(x->element) == BOOLEAN)
    return combine(g, x, y);
  bool is_integer = class_of(x->element) & INTEGER;
  if (is_integer && chance(g, 30))
    x = rotate(g, x);
  const char *name = is_integer ? ONE_OF(g, for_integers) : ONE_OF(g, for_floats);
  return chance(g, 70) ? binary_op(g, name, x, y) : binary_op(g, name, y, x);
}

// Each link may use any earlier one, so that many are alive at once.
static value *chain(generator *g, value *x, int length) {
  value **links = TH_NEW_ARRAY(&g->context->arena, value *, length + 1);
  links[0] = x;
  for (int i = 0; i < length; i++) {
    int64_t way = between(g, 0, 9);
    value *other = way < 4 ? links[between(g, 0, th_max(i - 1, 0))]
                   : way < 7
                       ? broadcast(g, input(g, x->element, (th_dims){0}, 3), x->shape, (th_dims){0})
                   : way < 9 ? constant_like(g, x, 0.75 * (double)between(g, 1, 4))
                             : obtain_like(g, x);
    links[i + 1] = mix(g, links[i], other);
  }
  return links[length];
}

static value *short_chain(generator *g, value *x) { return chain(g, x, (int)between(g, 0, 2)); }

static value *finish(generator *g, value *x) {
  x = short_chain(g, x);
  return chance(g, 30) && x->shape.count ? random_reduction(g, x) : x;
}

// Sharing every fifth link would cut the chain into short ones.
static value *long_step(generator *g) {
  value *x = pick(g, INTEGER | REAL, 0);
  int shared = g->pool.count;
  x = chain(g, x, (int)between(g, 4, g->budget > 5000 ? 12 : 40));
  g->pool.count = chance(g, 80) ? shared : g->pool.count;
  return finish(g, x);
}

// Narrow integers are widened, worked on, and narrowed or summed. C compilers look for these
// idioms.
static value *fixed_point_step(generator *g) {
  static const char *const names[] = {"multiply", "multiply", "add", "subtract"};
  static const char *const narrow[] = {"i8", "ui8", "i16", "i16", "ui16", "i32", "ui32"};
  static const char *const wide[] = {"i32", "ui32", "i64", "ui64"};
  th_dims shape = pick(g, ANY, 1)->shape;
  th_type *element = element_named(g, ONE_OF(g, narrow));
  int width = th_type_width(element), shared = g->pool.count;
  th_type *wider = element_named(g, wide[between(g, width == 32 ? 2 : 0, 3)]);
  value *x = convert(g, input(g, element, shape, INFINITY), wider);
  value *y = chance(g, 25)
                 ? constant_like(g, x, (double)between(g, -200, 200))
                 : convert(g,
                           input(g, chance(g, 85) ? element : element_named(g, ONE_OF(g, narrow)),
                                 shape, INFINITY),
                           wider);
  x = binary_op(g, ONE_OF(g, names), x, y);
  for (int64_t left = between(g, 0, 3); left > 0; left--) {
    double amount = (double)(chance(g, 35) ? 1 : width - between(g, 0, 2));
    switch (between(g, 0, 6)) {
    case 0: x = binary_op(g, "add", x, constant_like(g, x, 1)); break;
    case 1:
      x = binary_op(g, "divide", x, constant_like(g, x, chance(g, 50) ? 255 : exp2(amount)));
      break;
    case 2: x = binary_op(g, "minimum", x, constant_like(g, x, exact_limit(element))); break;
    case 3: x = unary_op(g, class_of(wider) == SIGNED ? "abs" : "negate", x); break;
    case 4: x = binary_op(g, "shift_right_logical", x, constant_like(g, x, amount)); break;
    default: x = binary_op(g, "shift_right_arithmetic", x, constant_like(g, x, amount));
    }
  }
  g->pool.count = shared;
  return chance(g, 20) ? random_reduction(g, x) : convert(g, x, element);
}

static value *stencil_step(generator *g) {
  value *x = short_chain(g, pick(g, ANY, 1)), *sum = NULL;
  x = chance(g, 60) ? random_pad(g, x) : x;
  th_dims reach = x->shape, starts = reach, limits = reach, ones = th_dims_filled(reach.count, 1);
  for (int d = 0; d < reach.count; d++)
    reach.at[d] = between(g, 0, th_min(x->shape.at[d] / 2, 2));
  for (int64_t left = between(g, 1, 5); left > 0; left--) {
    for (int d = 0; d < reach.count; d++) {
      starts.at[d] = between(g, 0, reach.at[d]);
      limits.at[d] = starts.at[d] + x->shape.at[d] - reach.at[d];
    }
    value *term = slice(g, x, starts, limits, ones);
    sum = sum ? mix(g, sum, term) : term;
  }
  return finish(g, chance(g, 25) ? resize(g, sum, x->shape) : sum);
}

// A roll, perhaps with work on each side of the cut.
static value *swap_step(generator *g) {
  value *x = pick(g, ANY, 1);
  int dimension = chance(g, 50) ? x->shape.count - 1 : (int)between(g, 0, x->shape.count - 1);
  int64_t size = x->shape.at[dimension], cut = chance(g, 50) ? size / 2 : between(g, 0, size);
  value *front = short_chain(g, slice_along(g, x, dimension, 0, cut, 1));
  value *back = short_chain(g, slice_along(g, x, dimension, cut, size, 1));
  value *swapped = concatenate(g, VALUES(back, front), dimension);
  return finish(g, chance(g, 60) ? mix(g, swapped, x) : swapped);
}

// Takes the last dimension apart by strides, and weaves it together again by stacking the parts, or
// as JAX's associative scan does, by padding and adding them.
static value *interleave_step(generator *g) {
  value *x = pick(g, ANY, 1), *parts[4] = {0}, *woven[4] = {0};
  int count = chance(g, 60) ? 2 : (int)between(g, 3, 4), last = x->shape.count - 1;
  int64_t size = x->shape.at[last] / count * count;
  if (!size || last > 8)
    return NULL;
  for (int i = 0; i < count; i++)
    parts[i] = slice_along(g, x, last, i, size, count);
  th_dims column = parts[0]->shape, shape = column, low = {.count = last + 1}, high = low,
          interior = low;
  th_dims_add(&column, 1);
  shape.at[last] = size;
  interior.at[last] = count - 1;
  bool stacks = chance(g, 75);
  for (int i = 0; i < count; i++) {
    value *part =
        short_chain(g, chance(g, 70) ? mix(g, parts[i], parts[(i + 1) % count]) : parts[i]);
    low.at[last] = i;
    high.at[last] = count - 1 - i;
    woven[i] = !stacks         ? pad(g, part, low, high, interior)
               : chance(g, 50) ? reshape(g, part, column)
                               : broadcast(g, part, column, th_dims_iota(last + 1));
    if (!stacks && i)
      woven[i] = binary_op(g, "add", woven[i - 1], woven[i]);
  }
  x = stacks ? concatenate(g, (values){woven, count}, last + 1) : woven[count - 1];
  return finish(g, chance(g, 70) ? reshape(g, x, shape) : x);
}

const step chain_steps[] = {
    {long_step, .weight = 20}, {fixed_point_step, .weight = 12}, {stencil_step, .weight = 20},
    {swap_step, .weight = 15}, {interleave_step, .weight = 15},  {0},
};
