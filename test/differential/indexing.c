// Steps that take indices from tensors. The indices may be out of range, by a little or a lot.
#include "generator.h"

static th_type *random_index_element(generator *g) {
  static const char *const names[] = {"i32", "i32", "i32", "i64", "ui32", "ui64", "i8", "ui8"};
  return element_named(g, ONE_OF(g, names));
}

value *indices(generator *g, th_type *element, th_dims shape, int64_t size) {
  if (chance(g, 20))
    return obtain(g, element, shape);
  double half = floor((double)size / 2);
  value *centred = input(g, element, shape, half + 1);
  return chance(g, 25) ? centred : binary_op(g, "add", centred, constant_like(g, centred, half));
}

static th_dims random_part(generator *g, th_dims shape) {
  for (int d = 0; d < shape.count; d++) {
    int64_t size = random_size(g, shape.at[d]);
    shape.at[d] = chance(g, 45) ? shape.at[d] : th_min(size, shape.at[d]);
  }
  return shape;
}

// Adds a start for each dimension of `x` to the operands.
static void add_starts(generator *g, const value *x, value *given, value **operands) {
  th_type *element = given ? given->element : random_index_element(g);
  for (int d = 0; d < x->shape.count; d++) {
    int64_t way = between(g, 0, 3);
    operands[d] = way == 0           ? constant(g, element, (th_dims){0}, (double)between(g, 0, 2))
                  : given && way < 3 ? given
                                     : indices(g, element, (th_dims){0}, x->shape.at[d]);
  }
}

value *dynamic_slice(generator *g, value *x, value *start) {
  value *operands[1 + TH_MAX_RANK] = {x};
  add_starts(g, x, start, operands + 1);
  th_dims sizes = random_part(g, x->shape);
  return write_value(g, "dynamic_slice", (values){operands, 1 + x->shape.count},
                     FORMAT(g, "{slice_sizes = %s}", array_text(g, sizes)),
                     new_value(g, x->element, sizes, x->facts));
}

value *update_slice(generator *g, value *x, value *start) {
  th_dims sizes = random_part(g, x->shape);
  // An update that is a part of the same tensor may overlap the place where it goes.
  value *update = chance(g, 25) ? resize(g, x, sizes) : obtain(g, x->element, sizes);
  update = chance(g, 30) ? combine(g, update, obtain_like(g, update)) : update;
  value *operands[2 + TH_MAX_RANK] = {x, update};
  add_starts(g, x, start, operands + 2);
  return write_value(g, "dynamic_update_slice", (values){operands, 2 + x->shape.count}, "",
                     new_value(g, x->element, x->shape, join(x->facts, update->facts)));
}

static value *dynamic_slice_step(generator *g) { return dynamic_slice(g, pick(g, ANY, 1), NULL); }
static value *update_step(generator *g) { return update_slice(g, pick(g, ANY, 1), NULL); }

// ---- Gather and scatter

// What they have in common, under gather's names.
typedef struct {
  value *indices;
  th_dims offset, collapsed, operand_batching, indices_batching, index_map, slice_sizes;
  int index_vector_dim;
  th_dims shape; // of the result, or of the updates
  int64_t slices;
  bool overlaps; // two slices may share some of their elements and not all
} indexing;

static void insert(th_dims *list, int place, int64_t item) {
  memmove(list->at + place + 1, list->at + place, sizeof item * (list->count++ - place));
  list->at[place] = item;
}

static indexing random_indexing(generator *g, const value *x) {
  indexing made = {.slice_sizes = random_part(g, x->shape)};
  th_dims slice = {0}, batch = {0};
  int64_t longest = 1;
  for (int d = 0; d < x->shape.count; d++) {
    int64_t way = x->shape.at[d] ? between(g, 0, 9) : 9;
    if (way < 5)
      made.slice_sizes.at[d] = 1;
    th_dims_add(way == 0  ? &made.operand_batching
                : way < 5 ? &made.collapsed
                          : &slice,
                way < 5 ? d : made.slice_sizes.at[d]);
    if (way > 0 && chance(g, way < 5 ? 90 : 30)) {
      insert(&made.index_map, (int)between(g, 0, made.index_map.count), d);
      longest = th_max(longest, x->shape.at[d]);
      made.overlaps |= made.slice_sizes.at[d] > 1;
    }
  }
  th_dims sizes = pick_dims(x->shape, made.operand_batching);
  int64_t room = 2 * g->budget / th_max(product_of(slice) * product_of(sizes), 1);
  th_dims extra =
      random_shape(g, x->shape.count > 11 ? 0 : (int)between(g, 0, 2), x->count ? room : 3);
  for (int i = 0; i < extra.count; i++)
    th_dims_add(&sizes, extra.at[i]);
  th_dims order = random_permutation(g, sizes.count);
  batch.count = sizes.count;
  for (int i = 0; i < sizes.count; i++)
    batch.at[order.at[i]] = sizes.at[i];

  made.index_vector_dim = chance(g, 70) ? batch.count : (int)between(g, 0, batch.count);
  for (int i = 0; i < made.operand_batching.count; i++)
    th_dims_add(&made.indices_batching, order.at[i] + (order.at[i] >= made.index_vector_dim));
  th_dims shape = batch;
  if (made.index_map.count != 1 || made.index_vector_dim < batch.count || chance(g, 70))
    insert(&shape, made.index_vector_dim, made.index_map.count);
  made.indices = indices(g, random_index_element(g), shape, longest);

  made.slices = product_of(batch);
  made.shape = batch;
  bool is_last = chance(g, 60);
  for (int i = 0, place = 0; i < slice.count; i++, place++) {
    place = is_last ? made.shape.count : (int)between(g, place, made.shape.count);
    insert(&made.shape, place, slice.at[i]);
    th_dims_add(&made.offset, place);
  }
  return made;
}

static const char *numbers_text(generator *g, const indexing *made, const char *const names[5]) {
  const th_dims lists[] = {made->offset, made->collapsed, made->operand_batching,
                           made->indices_batching, made->index_map};
  const char *text = "";
  for (int i = 0; i < TH_COUNT(lists); i++)
    text = FORMAT(g, "%s%s = %s, ", text, names[i], list_text(g, lists[i]));
  return FORMAT(g, "%sindex_vector_dim = %d", text, made->index_vector_dim);
}

static value *gather_step(generator *g) {
  static const char *const names[] = {"offset_dims", "collapsed_slice_dims",
                                      "operand_batching_dims", "start_indices_batching_dims",
                                      "start_index_map"};
  value *x = pick(g, ANY, 1);
  indexing made = random_indexing(g, x);
  const char *numbers =
      FORMAT(g, "dimension_numbers = #stablehlo.gather<%s>", numbers_text(g, &made, names));
  value *result =
      write_value(g, "gather", VALUES(x, made.indices),
                  FORMAT(g, "{%s, slice_sizes = %s}", numbers, array_text(g, made.slice_sizes)),
                  new_value(g, x->element, made.shape, x->facts));
  if (!wants_twin(g))
    return result;
  return write_shorthand(g, result, "dynamic_gather",
                         VALUES(x, made.indices, sizes_operand(g, made.slice_sizes)),
                         FORMAT(g, "{%s}", numbers));
}

static value *index_select_step(generator *g) {
  value *x = pick(g, ANY, 1);
  int dimension = (int)between(g, 0, x->shape.count - 1);
  th_dims shape = x->shape, sizes = x->shape;
  if (!sizes.at[dimension])
    return NULL;
  shape.at[dimension] = random_size(g, shape.at[dimension] + 2);
  sizes.at[dimension] = 1;
  value *chosen = indices(g, random_index_element(g), (th_dims){{shape.at[dimension]}, 1},
                          x->shape.at[dimension]);
  const char *details = FORMAT(
      g,
      "{dimension_numbers = #stablehlo.gather<offset_dims = %s, collapsed_slice_dims = [%d], "
      "start_index_map = [%d], index_vector_dim = 1>, slice_sizes = %s}",
      list_text(g, th_dims_others(shape.count, TH_INTS(dimension))), dimension, dimension,
      array_text(g, sizes));
  value *plain = write_value(g, "gather", VALUES(x, chosen), details,
                             new_value(g, x->element, shape, x->facts));
  return write_shorthand(g, plain, "torch_index_select", VALUES(x, chosen),
                         FORMAT(g, "{dim = %d, batch_dims = 0}", dimension));
}

static const char *scatter_text(generator *g, const char *body, const indexing *made) {
  static const char *const names[] = {"update_window_dims", "inserted_window_dims",
                                      "input_batching_dims", "scatter_indices_batching_dims",
                                      "scatter_dims_to_operand_dims"};
  return FORMAT(g, "(%s) {scatter_dimension_numbers = #stablehlo.scatter<%s>}", body,
                numbers_text(g, made, names));
}

const char *overwriting_region(generator *g, th_type *element) {
  value *old = new_scalar(g, element), *update = new_scalar(g, element);
  region body = open_region(g, VALUES(old, update));
  return close_region(g, &body, VALUES(update));
}

// Every back end applies the slices in order, so only those that overlap in part need an op that
// commutes.
static value *scatter_step(generator *g) {
  static const char *const ops[] = {"add", "add", "maximum", "minimum", "multiply", "xor"};
  value *x = pick(g, ANY, 1);
  indexing made = random_indexing(g, x);
  int class = class_of(x->element);
  const char *op = ops[between(g, 0, class == COMPLEX ? 0 : class == REAL ? 3 : 5)];
  bool overwrites = chance(g, 45) && !made.overlaps, adds = !overwrites && strcmp(op, "add") == 0;
  x = adds ? summable(g, x, made.slices + 1) : x;
  value *updates = obtain(g, x->element, made.shape);
  updates = adds ? summable(g, updates, made.slices + 1) : updates;
  const char *body =
      overwrites ? overwriting_region(g, x->element) : binary_region(g, op, x->element);
  return write_value(
      g, "scatter", VALUES(x, made.indices, updates), scatter_text(g, body, &made),
      new_value(g, x->element, x->shape, overwrites ? join(x->facts, updates->facts) : NO_FACTS));
}

// One operand takes the maximum of its updates, and the other their sum.
static value *double_scatter_step(generator *g) {
  value *x = pick(g, ORDERED, 1);
  indexing made = random_indexing(g, x);
  th_type *integer = random_element(g, INTEGER);
  value *y = obtain(g, integer, x->shape), *x_updates = obtain(g, x->element, made.shape);
  value *y_updates = obtain(g, integer, made.shape), *arguments[4];
  for (int i = 0; i < 4; i++)
    arguments[i] = new_scalar(g, i % 2 ? integer : x->element);
  region body = open_region(g, (values){arguments, 4});
  value *larger = binary_op(g, "maximum", arguments[0], arguments[2]);
  value *sum = binary_op(g, "add", arguments[1], arguments[3]);
  const char *details = scatter_text(g, close_region(g, &body, VALUES(larger, sum)), &made);
  value *first = new_value(g, x->element, x->shape, NO_FACTS);
  value *second = new_value(g, integer, x->shape, NO_FACTS);
  write_op(g, "scatter", VALUES(x, y, made.indices, x_updates, y_updates), details,
           VALUES(first, second));
  offer(g, first);
  return second;
}

const step indexing_steps[] = {
    {dynamic_slice_step, .weight = 20},
    {update_step, .weight = 25},
    {gather_step, .weight = 25},
    {index_select_step, .weight = 2},
    {scatter_step, .weight = 25},
    {double_scatter_step, .weight = 3},
    {0},
};
