// Steps at sizes that others seldom reach together: many records of a few fields, many lookups,
// many small windows, and small products in a loop.
#include "generator.h"

static int64_t record_count(generator *g) {
  int64_t count = between(g, 1024, 1300);
  return g->recipe->longest ? th_min(count, g->recipe->longest) : count;
}

static th_type *wide_number(generator *g) {
  static const char *const names[] = {"f32", "f32", "f64", "i32", "i64", "ui32"};
  return element_named(g, ONE_OF(g, names));
}

static value *matrices(generator *g, th_type *element, int64_t batch, int64_t rows, int64_t columns,
                       bool is_transposed) {
  return digits(
      g, element,
      (th_dims){{batch, is_transposed ? columns : rows, is_transposed ? rows : columns}, 3});
}

static value *thin_product_step(generator *g) {
  th_type *element = wide_number(g);
  int64_t sizes[] = {1, between(g, 1, 4), between(g, 1, 4)}, depth = between(g, 2, 4);
  int along = (int)between(g, 0, 2);
  sizes[along] = record_count(g);
  bool turns_a = chance(g, 30), turns_b = chance(g, 30);
  value *a = matrices(g, element, sizes[0], sizes[1], depth, turns_a);
  value *b = matrices(g, element, sizes[0], depth, along ? sizes[2] : 1, turns_b);
  return multiply(g, a, turns_a, b, turns_b);
}

// Each field of the result mixes two of the operand's.
static value *fields_step(generator *g) {
  int count = (int)between(g, 2, 4);
  value *x = input(g, random_element(g, ORDERED), (th_dims){{record_count(g), count}, 2}, INFINITY),
        *fields[4];
  for (int i = 0; i < count; i++) {
    int64_t other = between(g, 0, count - 1);
    value *own = slice_along(g, x, 1, i, i + 1, 1);
    fields[i] = combine(g, own, slice_along(g, x, 1, other, other + 1, 1));
  }
  x = concatenate(g, (values){fields, count}, 1);
  return chance(g, 50) ? x : random_reduction(g, x);
}

static value *lookup_step(generator *g) {
  static const char *const names[] = {"i32", "i32", "i64", "ui32", "ui64", "i8", "ui8"};
  value *table = input(g, random_element(g, ANY),
                       (th_dims){{between(g, 1, 40), between(g, 1, 9)}, 2}, INFINITY);
  int64_t count = record_count(g), components = between(g, 1, 2);
  th_type *element = element_named(g, ONE_OF(g, names));
  value *starts = indices(g, element, (th_dims){{count, components}, 2}, table->shape.at[0]);
  const char *map = components == 1 ? "0" : chance(g, 50) ? "0, 1" : "1, 0";
  return write_value(g, "gather", VALUES(table, starts),
                     FORMAT(g,
                            "{dimension_numbers = #stablehlo.gather<collapsed_slice_dims = [0, 1], "
                            "start_index_map = [%s], "
                            "index_vector_dim = 1>, slice_sizes = array<i64: 1, 1>}",
                            map),
                     new_value(g, table->element, (th_dims){{count}, 1}, table->facts));
}

// The larger of two, which no kernel knows in this spelling.
static value *small_window_step(generator *g) {
  int64_t size = between(g, 1, 4), low = between(g, 0, 1), high = between(g, 0, 1),
          count = record_count(g) + 8;
  value *x = digits(g, random_element(g, INTEGER), (th_dims){{2, count}, 2}),
        *init = digits(g, x->element, (th_dims){0});
  value *a = new_scalar(g, x->element), *b = new_scalar(g, x->element);
  region body = open_region(g, VALUES(a, b));
  const char *text = close_region(g, &body, VALUES(choose(g, compare(g, "GT", a, b), a, b)));
  int64_t stride = between(g, 1, 2), windows = (count + low + high - size) / stride + 1;
  return write_value(
      g, "reduce_window", VALUES(x, init),
      FORMAT(g,
             "(%s) {window_dimensions = array<i64: 2, %d>, window_strides = array<i64: 1, %d>, "
             "padding = dense<[[1, 0], [%d, %d]]> : tensor<2x2xi64>}",
             text, (int)size, (int)stride, (int)low, (int)high),
      new_value(g, x->element, (th_dims){{2, windows}, 2}, NO_FACTS));
}

// As a filter's state goes: x = a @ x + b, twice.
static value *recurrence_step(generator *g) {
  th_type *element = wide_number(g), *index = element_named(g, "i32");
  int64_t batch = between(g, 1, 2), rows = between(g, 1, 7), columns = between(g, 1, 9);
  value *a = matrices(g, element, batch, rows, rows, false),
        *b = matrices(g, element, batch, rows, columns, false);
  value *zero = constant(g, index, (th_dims){0}, 0);
  value *initial[] = {matrices(g, element, batch, rows, columns, false), zero};
  value *tested[2], *state[2], *results[2];
  for (int i = 0; i < 2; i++) {
    tested[i] = stated_like(g, initial[i]);
    state[i] = stated_like(g, initial[i]);
    results[i] = stated_like(g, initial[i]);
  }
  region condition = open_region(g, (values){tested, 2});
  const char *test = close_region(
      g, &condition, VALUES(compare(g, "LT", tested[1], constant_like(g, tested[1], 2))));
  region body = open_region(g, (values){state, 2});
  value *x = state[0];
  x->facts = computed(element, 600, NO_SPECIALS);
  bool turns = chance(g, 40);
  x = multiply(g, a, chance(g, 40), turns ? transpose(g, x, (th_dims){{0, 2, 1}, 3}) : x, turns);
  x = chance(g, 60) ? binary_op(g, "add", x, b) : x;
  const char *text = close_region(
      g, &body, VALUES(x, binary_op(g, "add", state[1], constant_like(g, state[1], 1))));
  write_op(g, "while", (values){initial, 2}, FORMAT(g, "(%s, %s)", test, text),
           (values){results, 2});
  return results[0];
}

const step record_steps[] = {
    {thin_product_step, .weight = 4}, {fields_step, .weight = 4},     {lookup_step, .weight = 3},
    {small_window_step, .weight = 2}, {recurrence_step, .weight = 8}, {0},
};
