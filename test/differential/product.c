// Steps that add up products: dot_general and convolution.
#include "window.h"

// Narrow floats are accumulated in f32.
static double accumulator_limit(th_type *element) { return fmax(exact_limit(element), 0x1p24); }

static value *factor(generator *g, value *x, int64_t terms) {
  if (exact_limit(x->element) < 1)
    x = convert(g, x, element_named(g, "f32"));
  return tame(g, x, sqrt(accumulator_limit(x->element) / (2 * (double)th_max(terms, 1))));
}

static value *new_product(generator *g, value *lhs, value *rhs, int64_t terms, th_dims shape) {
  th_type *element = lhs->element;
  if (chance(g, 30) && th_type_width(element) < 32 && class_of(element) != BOOLEAN)
    element = element_named(g, class_of(element) == REAL     ? "f32"
                               : class_of(element) == SIGNED ? "i32"
                                                             : "ui32");
  double bound = 2 * (double)terms * lhs->facts.bound * rhs->facts.bound;
  return new_value(g, element, shape,
                   computed(element, bound, join(lhs->facts, rhs->facts).specials));
}

static value *add_epilogue(generator *g, value *x) {
  static const char *const names[] = {"add", "multiply", "add", "maximum", "minimum"};
  for (int64_t left = chance(g, 40) ? 0 : between(g, 1, chance(g, 85) ? 3 : 8); left > 0; left--) {
    const char *name = names[between(g, 0, class_of(x->element) == COMPLEX ? 2 : 4)];
    th_dims along = random_subset(g, x->shape.count, 40);
    value *other = chance(g, 50) ? obtain_like(g, x)
                                 : broadcast(g, obtain(g, x->element, pick_dims(x->shape, along)),
                                             x->shape, along);
    x = chance(g, 75) ? binary_op(g, name, x, other) : binary_op(g, name, other, x);
  }
  return x;
}

static th_dims joined(th_dims first, th_dims second) {
  for (int i = 0; i < second.count; i++)
    th_dims_add(&first, second.at[i]);
  return first;
}

static th_dims part(th_dims list, int start, int count) {
  return th_dims_from((th_ints){list.at + start, count});
}

// The list whose entry `places[i]` is `list[i]`.
static th_dims placed(th_dims list, th_dims places) {
  th_dims result = list;
  for (int i = 0; i < list.count; i++)
    result.at[places.at[i]] = list.at[i];
  return result;
}

// The left operand's labels start at a, and those that only the right one has at n.
static const char *equation_text(generator *g, th_dims lhs_order, th_dims rhs_order, int batching,
                                 int contracting) {
  char lhs[TH_MAX_RANK] = "", rhs[TH_MAX_RANK] = "", result[TH_MAX_RANK] = "", *end = result;
  int shared = batching + contracting;
  for (int i = 0; i < batching; i++)
    *end++ = (char)('a' + lhs_order.at[i]);
  for (int d = 0; d < lhs_order.count; d++) {
    lhs[d] = (char)('a' + d);
    if (th_ints_find(INTS(lhs_order), d) >= shared)
      *end++ = lhs[d];
  }
  for (int d = 0; d < rhs_order.count; d++) {
    int place = th_ints_find(INTS(rhs_order), d);
    rhs[d] = (char)(place < shared ? 'a' + lhs_order.at[place] : 'n' + d);
    if (place >= shared)
      *end++ = rhs[d];
  }
  return FORMAT(g, "{einsum_config = \"%s,%s->%s\"}", lhs, rhs, result);
}

// The orders list the batching dimensions, the contracting ones and then the rest.
static value *dot(generator *g, value *lhs, value *rhs, th_dims lhs_order, th_dims rhs_order,
                  int batching, int contracting) {
  th_dims lhs_taken = part(lhs_order, 0, batching + contracting);
  th_dims rhs_taken = part(rhs_order, 0, batching + contracting);
  th_dims shape = pick_dims(lhs->shape, part(lhs_order, 0, batching));
  shape = joined(shape, pick_dims(lhs->shape, th_dims_others(lhs_order.count, INTS(lhs_taken))));
  shape = joined(shape, pick_dims(rhs->shape, th_dims_others(rhs_order.count, INTS(rhs_taken))));
  const char *details =
      FORMAT(g,
             "{dot_dimension_numbers = #stablehlo.dot<lhs_batching_dimensions = %s, "
             "rhs_batching_dimensions = %s, "
             "lhs_contracting_dimensions = %s, rhs_contracting_dimensions = %s>}",
             list_text(g, part(lhs_order, 0, batching)), list_text(g, part(rhs_order, 0, batching)),
             list_text(g, part(lhs_order, batching, contracting)),
             list_text(g, part(rhs_order, batching, contracting)));
  int64_t terms = product_of(pick_dims(lhs->shape, part(lhs_order, batching, contracting)));
  value *result = write_value(g, "dot_general", VALUES(lhs, rhs), details,
                              new_product(g, lhs, rhs, terms, shape));
  if (chance(g, 90) || lhs_order.count > 13 || rhs_order.count > 13)
    return result;
  if (!batching && contracting == 1 && lhs_order.count < 3 && rhs_order.count < 3 &&
      lhs_order.at[0] == lhs_order.count - 1 && rhs_order.at[0] == 0)
    return write_shorthand(g, result, "dot", VALUES(lhs, rhs), "");
  return write_shorthand(g, result, "einsum", VALUES(lhs, rhs),
                         equation_text(g, lhs_order, rhs_order, batching, contracting));
}

value *multiply(generator *g, value *a, bool transposes_a, value *b, bool transposes_b) {
  return dot(g, a, b, (th_dims){{0, 2 - transposes_a, 1 + transposes_a}, 3},
             (th_dims){{0, 1 + transposes_b, 2 - transposes_b}, 3}, 1, 1);
}

static value *dot_step(generator *g) {
  value *lhs = pick(g, ANY, chance(g, 80) ? 2 : 0);
  int rank = lhs->shape.count;
  int contracting = (int)th_min(rank, chance(g, 75) && rank < 6 ? 1 : between(g, 0, 5));
  int batching = chance(g, 60) ? 0 : (int)between(g, 0, rank - contracting);
  th_dims lhs_order = random_permutation(g, rank);
  th_dims shared = pick_dims(lhs->shape, part(lhs_order, 0, batching + contracting));
  int64_t terms = product_of(part(shared, batching, contracting));
  // The evaluator is slow, so both the result and the work are limited.
  int64_t room = (4 * g->budget + 40) * th_max(th_min(terms, 12), 1) / th_max(lhs->count, 1);
  int free = chance(g, 70) ? 1 : (int)between(g, 0, 2);
  th_dims sizes =
      joined(shared, random_shape(g, rank > 11 ? 0 : free, lhs->count ? th_min(room, 300) : 3));
  th_dims rhs_order =
      chance(g, 50) ? th_dims_iota(sizes.count) : random_permutation(g, sizes.count);
  lhs = factor(g, lhs, terms);
  value *rhs = factor(g, obtain(g, lhs->element, placed(sizes, rhs_order)), terms);
  return add_epilogue(g, dot(g, lhs, rhs, lhs_order, rhs_order, batching, contracting));
}

// ---- Convolutions

// Where the two named dimensions lie, and then each spatial one.
static th_dims random_layout(generator *g, int spatial, int style, bool is_kernel) {
  if (style == 0)
    return random_permutation(g, spatial + 2);
  if (style == 1)
    return joined((th_dims){{is_kernel, !is_kernel}, 2},
                  part(th_dims_iota(spatial + 2), 2, spatial));
  return joined((th_dims){{is_kernel ? spatial : 0, spatial + 1}, 2},
                part(th_dims_iota(spatial + 2), !is_kernel, spatial));
}

static const char *layout_text(generator *g, th_dims layout, const char *letters) {
  th_dims roles = placed(th_dims_iota(layout.count), layout);
  const char *text = "";
  for (int i = 0; i < roles.count; i++)
    text = FORMAT(g, "%s%s%c", text, i ? ", " : "",
                  roles.at[i] < 2 ? letters[roles.at[i]] : (int)('0' + roles.at[i] - 2));
  return text;
}

static const char *reversal_text(generator *g, int spatial) {
  const char *text = "array<i1";
  for (int i = 0; i < spatial; i++)
    text = FORMAT(g, "%s%s %s", text, i ? "," : ":", chance(g, 15) ? "true" : "false");
  return FORMAT(g, "%s>", text);
}

static value *convolution_step(generator *g) {
  static const int spatial_ranks[] = {0, 1, 1, 2, 2, 2, 2, 3};
  int spatial = chance(g, 2) ? (int)between(g, 4, 6) : ONE_OF(g, spatial_ranks),
      style = (int)between(g, 0, 3);
  int64_t room = th_min(g->budget, 8000) + 12, way = between(g, 0, 9);
  int64_t groups = way < 6 ? 1 : random_size(g, th_min(room / 4, 40));
  int64_t feature_groups = way < 9 ? groups : 1, batch_groups = groups / feature_groups;
  bool is_depthwise = way == 6 || way == 7;
  int64_t inputs = is_depthwise ? 1 : random_size(g, th_min(room / 4 / groups, 40));
  int64_t outputs = groups * (is_depthwise ? between(g, 1, 2) : random_size(g, 36 / groups));
  int64_t batch = between(g, 1, 2);
  th_dims image = random_shape(g, spatial, th_max(room / (inputs * groups * batch), 6));
  window window = random_window(g, image, 90, true);
  th_dims layouts[3];
  for (int i = 0; i < 3; i++)
    layouts[i] = random_layout(g, spatial, style, i == 1);

  int64_t terms = inputs * product_of(window.sizes);
  th_dims lhs_sizes = joined((th_dims){{batch * batch_groups, inputs * feature_groups}, 2}, image);
  th_dims rhs_sizes = joined((th_dims){{inputs, outputs}, 2}, window.sizes);
  th_type *element = random_element(g, ANY);
  th_dims unpadded = lhs_sizes;
  for (int d = chance(g, 20) ? (int)between(g, 1, 2) : unpadded.count; d < unpadded.count; d++)
    unpadded.at[d] = th_max(unpadded.at[d] - between(g, 0, 2), 0);
  value *lhs = factor(g, obtain(g, element, placed(unpadded, layouts[0])), terms);
  lhs = resize(g, lhs, placed(lhs_sizes, layouts[0]));
  value *rhs = factor(g, obtain(g, lhs->element, placed(rhs_sizes, layouts[1])), terms);
  const char *common = FORMAT(
      g,
      "dimension_numbers = #stablehlo.conv<[%s]x[%s]->[%s]>, lhs_dilation = %s, "
      "rhs_dilation = %s, window_reversal = %s, feature_group_count = %d, batch_group_count = %d",
      layout_text(g, layouts[0], "bf"), layout_text(g, layouts[1], "io"),
      layout_text(g, layouts[2], "bf"), array_text(g, window.base_dilations),
      array_text(g, window.window_dilations), reversal_text(g, spatial), (int)feature_groups,
      (int)batch_groups);
  th_dims shape = placed(joined((th_dims){{batch, outputs}, 2}, window.counts), layouts[2]);
  value *result = write_value(g, "convolution", VALUES(lhs, rhs),
                              FORMAT(g, "{%s, %s}", common, window_text(g, &window)),
                              new_product(g, lhs, rhs, terms, shape));
  if (spatial && wants_twin(g))
    result = write_shorthand(
        g, result, "dynamic_conv", VALUES(lhs, rhs, padding_operand(g, window.low, window.high)),
        FORMAT(g, "{%s, window_strides = %s}", common, array_text(g, window.strides)));
  return add_epilogue(g, result);
}

const step product_steps[] = {{dot_step, .weight = 55}, {convolution_step, .weight = 25}, {0}};
