// Where a step's operands come from: the pool, a new argument or a constant, changed until they
// have the type and the facts that it needs.
#include "generator.h"
#include "ir/number.h"

static value *write_constant(generator *g, value *result, const void *data, size_t size) {
  const char *literal = attr_text(th_attr_get_dense(result->type, data, size));
  return write_value(g, "constant", (values){0}, FORMAT(g, "{value = %s}", literal), result);
}

value *constant(generator *g, th_type *element, th_dims shape, double number) {
  th_type *part = part_of(element);
  char data[16] = {0};
  th_store_bits(data, th_type_size(part),
                class_of(part) == REAL ? th_float_to_bits(th_type_float_kind(part), number)
                                       : th_integer_to_bits(part, (int64_t)number));
  bool is_small = number == floor(number) && fabs(number) <= exact_limit(element) &&
                  (number >= 0 || class_of(element) & (SIGNED | REAL | COMPLEX));
  facts known = is_small ? (facts){fabs(number), NO_SPECIALS} : (facts){INFINITY, KNOWN_SPECIALS};
  if (shape.count && chance(g, 50))
    return broadcast(g, constant(g, element, (th_dims){0}, number), shape, (th_dims){0});
  value *result = new_value(g, element, shape, known);
  return write_constant(g, result, data, result->count ? (size_t)th_type_size(element) : 0);
}

value *constant_like(generator *g, const value *model, double number) {
  return constant(g, model->element, model->shape, number);
}

value *iota(generator *g, th_type *element, th_dims shape, int64_t dimension) {
  facts known = {(double)shape.at[dimension], NO_SPECIALS};
  const char *details = FORMAT(g, "{iota_dimension = %d}", (int)dimension);
  value *result = write_value(g, "iota", (values){0}, details, new_value(g, element, shape, known));
  return wants_twin(g)
             ? write_shorthand(g, result, "dynamic_iota", VALUES(sizes_operand(g, shape)), details)
             : result;
}

value *input(generator *g, th_type *element, th_dims shape, double bound) {
  bound = bound <= exact_limit(element) ? bound : INFINITY;
  // A narrower float may turn an infinity into its largest number.
  bool has_specials = (chance(g, 15) && th_type_width(element) >= 16) || isinf(bound);
  value *made =
      new_value(g, element, shape, (facts){bound, has_specials ? KNOWN_SPECIALS : NO_SPECIALS});
  if (chance(g, 80) && !g->is_in_callee) {
    TH_PUSH(&g->context->arena, &g->program->arguments, made);
    hide_sizes(g, made);
    if (chance(g, 40))
      offer(g, made);
    return made;
  }
  size_t size = (size_t)(made->count * th_type_size(element));
  void *data = th_context_allocate(g->context, size + 1, 1);
  fill(made, data);
  return write_constant(g, made, data, size);
}

static value *fresh(generator *g, th_type *element, th_dims shape) {
  static const double numbers[] = {0, 0, 1, 1, -1, 2, 3, 0.5, -0.0, 8, INFINITY, -INFINITY, NAN};
  double number = ONE_OF(g, numbers);
  int64_t way = between(g, 0, 99), dimension = between(g, 0, th_max(shape.count - 1, 0));
  if (way < 14 && (isfinite(number) || class_of(element) == REAL))
    return constant(g, element, shape, number);
  if (way < 20 && shape.count && class_of(element) != BOOLEAN &&
      (double)shape.at[dimension] <= exact_limit(element))
    return iota(g, element, shape, dimension);
  return input(g, element, shape, way < 70 ? (double)between(g, 2, 9) : INFINITY);
}

// ---- The pool

typedef struct {
  int classes, least_rank;
  const th_dims *shape; // or NULL for any
  th_type *favourite;   // an element type, or NULL
} wish;

// The choice falls on recent values more often, and depends on no value but the chosen one.
static value *search(generator *g, wish wish) {
  uint64_t draw = next_random(&g->stream);
  value *best = NULL;
  double best_score = 0;
  for (int i = g->first_visible; i < g->pool.count; i++) {
    value *candidate = g->pool.at[i];
    if (candidate->ulps > 0 || candidate->distance > 0 || candidate->count > 3 * g->budget + 16 ||
        !(class_of(candidate->element) & wish.classes) ||
        candidate->shape.count < wish.least_rank ||
        (wish.shape && !th_ints_equal(th_dims_ints(wish.shape), INTS(candidate->shape))))
      continue;
    double score = (double)(scramble(draw + candidate->identity) % 1000) + 130 * candidate->time +
                   (candidate->element == wish.favourite ? 700 : 0) +
                   (candidate->count > 1 ? 500 : 0);
    if (!best || score > best_score)
      best = candidate, best_score = score;
  }
  return best;
}

value *pick(generator *g, int classes, int least_rank) {
  static const int ranks[] = {0, 1, 1, 2, 2, 2, 2, 2, 3, 3, 3, 4, 4, 5};
  value *found = search(g, (wish){classes, .least_rank = least_rank});
  if (chance(g, 93) && found)
    return found;
  th_type *element = random_element(g, classes);
  // The kernels that take a limited number of dimensions all take five.
  int rank = chance(g, 2) ? (int)between(g, 6, 11) : ONE_OF(g, ranks);
  return fresh(g, element, random_shape(g, rank < least_rank ? least_rank : rank, g->budget));
}

static value *force_shape(generator *g, value *x, th_dims shape) {
  if (x->count == product_of(shape))
    return reshape(g, x, shape);
  if (x->shape.count == shape.count)
    return resize(g, x, shape);
  value *flat = reshape(g, x, (th_dims){{x->count}, 1});
  return reshape(g, resize(g, flat, (th_dims){{product_of(shape)}, 1}), shape);
}

value *obtain(generator *g, th_type *element, th_dims shape) {
  int64_t way = between(g, 0, 99);
  value *same = search(g, (wish){ANY, .shape = &shape, .favourite = element});
  value *other = search(g, (wish){ANY, .favourite = element});
  if (way < 45 && same)
    return convert(g, same, element);
  if (way >= 45 && way < 55 && other)
    return convert(g, force_shape(g, other, shape), element);
  if (way >= 55 && way < 75 && shape.count) {
    th_dims kept = random_subset(g, shape.count, 50), smaller = pick_dims(shape, kept);
    for (int i = 0; i < smaller.count; i++)
      smaller.at[i] = chance(g, 15) ? 1 : smaller.at[i];
    return broadcast(g, obtain(g, element, smaller), shape, kept);
  }
  if (way >= 75 && way < 81 && shape.count > 1) {
    th_dims order = random_permutation(g, shape.count), source = shape;
    for (int i = 0; i < shape.count; i++)
      source.at[order.at[i]] = shape.at[i];
    return transpose(g, obtain(g, element, source), order);
  }
  return fresh(g, element, shape);
}

value *obtain_like(generator *g, const value *model) {
  return obtain(g, model->element, model->shape);
}

// ---- Making facts true

static value *replace_nans(generator *g, value *x, double number) {
  value *is_nan = compare(g, "NE", x, x);
  return choose(g, is_nan, constant_like(g, x, number), x);
}

value *without_nans(generator *g, value *x) {
  return x->facts.specials == NO_SPECIALS ? x : replace_nans(g, x, 1);
}

value *with_known_bits(generator *g, value *x) {
  if (x->facts.specials != ANY_SPECIALS)
    return x;
  x = replace_nans(g, x, NAN);
  x->facts.specials = KNOWN_SPECIALS;
  return x;
}

value *tame(generator *g, value *x, double bound) {
  if (x->facts.bound <= bound || !(class_of(x->element) & (REAL | COMPLEX)))
    return x;
  if (class_of(x->element) == COMPLEX) {
    value *real = tame(g, unary_op(g, "real", x), bound);
    return make_complex(g, real, tame(g, unary_op(g, "imag", x), bound));
  }
  bound = floor(fmin(fmin(bound, 7), exact_limit(x->element)));
  bool keeps_nans = chance(g, 15);
  x = keeps_nans ? x : without_nans(g, x);
  x = binary_op(g, "maximum", x, constant_like(g, x, -bound));
  x = unary_op(g, "floor", binary_op(g, "minimum", x, constant_like(g, x, bound)));
  x->facts = (facts){bound, keeps_nans ? ANY_SPECIALS : NO_SPECIALS};
  return x;
}

value *digits(generator *g, th_type *element, th_dims shape) {
  if (class_of(element) == COMPLEX) {
    value *real = digits(g, part_of(element), shape);
    return make_complex(g, real, digits(g, part_of(element), shape));
  }
  value *x = obtain(g, element_named(g, "i32"), shape);
  x = convert(g, binary_op(g, "remainder", x, constant_like(g, x, 10)), element);
  x->facts = (facts){9, NO_SPECIALS};
  return x;
}

value *summable(generator *g, value *x, int64_t terms) {
  if (class_of(x->element) == REAL && exact_limit(x->element) < (double)terms)
    x = convert(g, x, element_named(g, terms < 1 << 24 ? "f32" : "f64"));
  return tame(g, x, exact_limit(x->element) / (double)terms);
}
