// Steps for ops that a pass expands. Each first writes what the op means in plain ones.
#include "generator.h"

// Ops that hand their operand back where there is one process.
static value *identity_step(generator *g) {
#define ALONE "replica_groups = dense<0> : tensor<1x1xi64>}"
  static const struct {
    const char *name, *details;
    bool sums;
  } ops[] = {
      {"all_gather", "{all_gather_dim = 0, " ALONE, false},
      {"all_reduce", "{" ALONE, true},
      {"all_to_all", "{split_dimension = 0, concat_dimension = 0, split_count = 1, " ALONE, false},
      {"collective_broadcast", "{" ALONE, false},
      {"collective_permute", "{source_target_pairs = dense<0> : tensor<1x2xi64>}", false},
      {"cross-replica-sum", "{" ALONE, false},
      {"reduce_scatter", "{scatter_dimension = 0, " ALONE, true},
      {"custom_call", "{call_target_name = \"Sharding\"}", false},
      {"mhlo.copy", "", false},
  };
  value *x = pick(g, ANY, 1);
  int64_t row = between(g, 0, TH_COUNT(ops) - 1);
  const char *details = ops[row].details;
  if (ops[row].sums)
    details = FORMAT(g, "(%s) %s", binary_region(g, "add", x->element), details);
  return x->count ? write_shorthand(g, x, ops[row].name, VALUES(x), details) : NULL;
}

static value *process_step(generator *g) {
  value *zero = constant(g, element_named(g, "ui32"), (th_dims){0}, 0);
  return write_shorthand(g, zero, chance(g, 50) ? "replica_id" : "partition_id", (values){0}, "");
}

static value *broadcast_step(generator *g) {
  value *x = pick(g, ANY, 0);
  th_dims sizes = {{between(g, 0, 3)}, 1}, shape = sizes;
  for (int d = 0; d < x->shape.count; d++)
    th_dims_add(&shape, x->shape.at[d]);
  value *plain = broadcast(g, x, shape, th_dims_others(shape.count, TH_INTS(0)));
  return write_shorthand(g, plain, "broadcast", VALUES(x),
                         FORMAT(g, "{broadcast_sizes = %s}", array_text(g, sizes)));
}

static value *unary_einsum_step(generator *g) {
  value *x = pick(g, ANY, 1);
  th_dims order = random_permutation(g, x->shape.count);
  char from[TH_MAX_RANK] = "", to[TH_MAX_RANK] = "";
  for (int d = 0; d < order.count; d++) {
    from[d] = (char)('a' + d);
    to[d] = (char)('a' + order.at[d]);
  }
  return write_shorthand(g, transpose(g, x, order), "unary_einsum", VALUES(x),
                         FORMAT(g, "{einsum_config = \"%s->%s\"}", from, to));
}

// The carry is a running sum, and each output the carry before it.
static value *scan_step(generator *g) {
  value *init = pick(g, ANY, 0), *carry = init, *outputs[4], *results[2];
  int length = (int)between(g, 1, 4), dimension = (int)between(g, 0, init->shape.count);
  bool is_reverse = chance(g, 50);
  th_dims one = {0};
  for (int d = 0; d <= init->shape.count; d++)
    th_dims_add(&one, d == dimension ? 1 : init->shape.at[d - (d > dimension)]);
  th_dims shape = one;
  shape.at[dimension] = length;
  value *x = obtain(g, init->element, shape);
  for (int i = 0; i < length; i++) {
    int at = is_reverse ? length - 1 - i : i;
    outputs[at] = reshape(g, carry, one);
    carry = binary_op(g, "add", carry,
                      reshape(g, slice_along(g, x, dimension, at, at + 1, 1), init->shape));
  }
  value *stacked = concatenate(g, (values){outputs, length}, dimension);
  value *item = new_value(g, x->element, init->shape, NO_FACTS),
        *sum = new_value(g, x->element, init->shape, NO_FACTS);
  region body = open_region(g, VALUES(item, sum));
  const char *text = close_region(g, &body, VALUES(sum, binary_op(g, "add", sum, item)));
  write_shorthands(
      g, VALUES(stacked, carry), "chlo.scan", VALUES(x, init),
      FORMAT(g, "(%s) {dimension = %d, is_reverse = %s, operandSegmentSizes = array<i32: 1, 1>}",
             text, dimension, truth(is_reverse)),
      results);
  offer(g, results[0]);
  return results[1];
}

// Each group of rows meets a matrix of its own.
static value *ragged_dot_step(generator *g) {
  th_type *element = element_named(g, chance(g, 70) ? "f32" : "i32");
  int64_t groups = between(g, 1, 3), inner = random_size(g, 9), columns = random_size(g, 9);
  value *blocks[3], *products[3], *sizes[3];
  value *rhs = digits(g, element, (th_dims){{groups, inner, columns}, 3});
  for (int i = 0; i < groups; i++) {
    int64_t rows = between(g, 0, 4);
    sizes[i] = constant(g, element_named(g, "i32"), (th_dims){{1}, 1}, (double)rows);
    blocks[i] = digits(g, element, (th_dims){{rows, inner}, 2});
    value *block = reshape(g, blocks[i], (th_dims){{1, rows, inner}, 3});
    value *product = multiply(g, block, false, slice_along(g, rhs, 0, i, i + 1, 1), false);
    products[i] = reshape(g, product, (th_dims){{rows, columns}, 2});
  }
  value *lhs = concatenate(g, (values){blocks, (int)groups}, 0),
        *plain = concatenate(g, (values){products, (int)groups}, 0);
  return write_shorthand(
      g, plain, "chlo.ragged_dot",
      VALUES(lhs, rhs, concatenate(g, (values){sizes, (int)groups}, 0)),
      "{ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_contracting_dimensions = [1], "
      "rhs_contracting_dimensions = [1], "
      "lhs_ragged_dimensions = [0], rhs_group_dimensions = [0]>}");
}

const step shorthand_steps[] = {
    {identity_step, .weight = 5},
    {process_step, .weight = 1},
    {broadcast_step, .weight = 1},
    {unary_einsum_step, .weight = 1},
    {scan_step, .weight = 3},
    {ragged_dot_step, .weight = 1},
    {0},
};
