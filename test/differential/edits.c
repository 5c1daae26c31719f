// Steps that read and change a few rows of a tensor, as JAX writes a[i], a.at[i].set(row), a
// `where` or a `cond` around one, and their gradients.
#include "generator.h"

static value *row_number(generator *g, const value *x, value *counter) {
  if (!counter || chance(g, 40))
    return indices(g, element_named(g, "i32"), (th_dims){0}, x->shape.at[0]);
  double offset = (double)between(g, -2, 2);
  return chance(g, 50) ? counter : binary_op(g, "add", counter, constant_like(g, counter, offset));
}

static th_dims row_shape(const value *x) {
  th_dims shape = x->shape;
  shape.at[0] = 1;
  return shape;
}

static void add_row_starts(generator *g, const value *x, value *number, value **starts) {
  for (int d = 0; d < x->shape.count; d++)
    starts[d] = d ? constant_like(g, number, 0) : number;
}

static value *read_row(generator *g, value *x, value *number) {
  value *operands[1 + TH_MAX_RANK] = {x};
  add_row_starts(g, x, number, operands + 1);
  return write_value(g, "dynamic_slice", (values){operands, 1 + x->shape.count},
                     FORMAT(g, "{slice_sizes = %s}", array_text(g, row_shape(x))),
                     new_value(g, x->element, row_shape(x), x->facts));
}

// A single addition to each element is exact in any type that is not summed in a wider one.
static value *scatter_row(generator *g, value *x, value *row, value *number) {
  bool adds = chance(g, 40) && th_type_width(part_of(x->element)) >= 32;
  th_dims all = {.count = x->shape.count};
  for (int d = 0; d < all.count; d++)
    all.at[d] = d;
  const char *details =
      FORMAT(g,
             "(%s) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = %s, "
             "scatter_dims_to_operand_dims = [0], index_vector_dim = 0>}",
             adds ? binary_region(g, "add", x->element) : overwriting_region(g, x->element),
             list_text(g, all));
  value *vector = reshape(g, number, (th_dims){.count = 1, .at = {1}});
  return write_value(
      g, "scatter", VALUES(x, vector, row), details,
      new_value(g, x->element, x->shape, adds ? NO_FACTS : join(x->facts, row->facts)));
}

static value *write_row(generator *g, value *x, value *row, value *number) {
  if (chance(g, 50))
    return scatter_row(g, x, row, number);
  value *operands[2 + TH_MAX_RANK] = {x, row};
  add_row_starts(g, x, number, operands + 2);
  return write_value(g, "dynamic_update_slice", (values){operands, 2 + x->shape.count}, "",
                     new_value(g, x->element, x->shape, join(x->facts, row->facts)));
}

static value *write_rows(generator *g, value *x, value *counter) {
  for (int64_t left = between(g, 1, 2); left; left--) {
    value *row = obtain(g, x->element, row_shape(x));
    x = write_row(g, x, row, row_number(g, x, counter));
  }
  return x;
}

static value *swap_rows(generator *g, value *x, value *counter) {
  value *one = row_number(g, x, counter), *other = row_number(g, x, counter);
  value *half_done = write_row(g, x, read_row(g, x, other), one);
  return write_row(g, half_done, read_row(g, x, one), other);
}

static value *read_after_writing(generator *g, value *x, value *counter) {
  value *updated = write_rows(g, x, counter);
  value *old = read_row(g, x, row_number(g, x, counter));
  value *mixed = combine(g, old, read_row(g, updated, row_number(g, x, counter)));
  return write_row(g, updated, mixed, row_number(g, x, counter));
}

// The predicate is a scalar, or varies along some of the dimensions.
static value *write_where(generator *g, value *x, value *counter) {
  th_dims along = random_subset(g, x->shape.count, 30);
  value *predicate = obtain(g, element_named(g, "i1"), pick_dims(x->shape, along));
  predicate = broadcast(g, predicate, x->shape, along);
  value *updated = chance(g, 70) ? write_rows(g, x, counter) : edit_rows(g, x, counter);
  return chance(g, 50) ? choose(g, predicate, updated, x) : choose(g, predicate, x, updated);
}

static value *rows_among_zeros(generator *g, value *x, value *counter) {
  if (chance(g, 60))
    return write_rows(g, constant_like(g, x, 0), counter);
  th_dims low = {.count = x->shape.count}, high = low;
  low.at[0] = between(g, 0, x->shape.at[0] - 1);
  high.at[0] = x->shape.at[0] - 1 - low.at[0];
  value *row = obtain(g, x->element, row_shape(x)),
        *zero = constant(g, x->element, (th_dims){0}, 0);
  const char *details =
      FORMAT(g, "{edge_padding_low = %s, edge_padding_high = %s, interior_padding = %s}",
             array_text(g, low), array_text(g, high), array_text(g, (th_dims){.count = low.count}));
  return write_value(g, "pad", VALUES(row, zero), details,
                     new_value(g, x->element, x->shape, row->facts));
}

static value *add_rows(generator *g, value *x, value *counter) {
  value *sum = chance(g, 30) ? rows_among_zeros(g, x, counter) : x;
  for (int64_t left = between(g, 1, 3); left; left--) {
    value *term = rows_among_zeros(g, x, counter);
    sum = chance(g, 50) ? binary_op(g, "add", sum, term) : binary_op(g, "add", term, sum);
  }
  return sum;
}

value *edit_rows(generator *g, value *x, value *counter) {
  static value *(*const ways[])(generator *, value *, value *) = {
      write_rows, swap_rows, read_after_writing, write_where, add_rows, add_rows};
  return x->shape.count && x->count ? ONE_OF(g, ways)(g, x, counter) : x;
}

// Rows are only updated alone where they are a small part of the tensor.
static value *edit_step(generator *g) {
  th_dims shape = {.count = (int)between(g, 1, 2), .at = {between(g, 30, 120), between(g, 1, 40)}};
  value *x = chance(g, 30) ? pick(g, ANY, 1) : obtain(g, random_element(g, ANY), shape);
  return edit_rows(g, x, NULL);
}

const step edit_steps[] = {{edit_step, .weight = 20}, {0}};
