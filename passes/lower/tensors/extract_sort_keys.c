// --hlo-extract-sort-keys. Most comparators compare one function of both elements, or several in
// turn. Computing those keys once, ahead of the sort, lets a radix sort do the rest:
//
//   sort(x) { f(a) < f(b) }   =>   sort(f(x), x) { key_a < key_b }
#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "ir/op.h"
#include "lower/kernels/sort_keys.h"
#include "lower/tensors/passes.h"
#include "tinyhlo/type.h"

// The key of every element at once.
static th_value *compute_key(th_builder *builder, th_op *sort, th_value *key, th_mapping *done) {
  if (th_mapping_lookup(done, key) != key)
    return th_mapping_lookup(done, key);
  if (th_sort_key_operand(sort, key) >= 0)
    return th_op_operand(sort, th_sort_key_operand(sort, key));
  th_ints shape = th_type_shape(th_op_operand_type(sort, 0));
  th_op *op = th_value_op(key);
  th_value *keys;
  if (th_value_block(key) != th_op_body(sort, 0) || th_op_kind(op) == TH_HLO_CONSTANT) {
    th_value *scalar =
        th_value_constant(key) ? th_hlo_constant(builder, th_value_constant(key)) : key;
    keys = th_hlo_broadcast_in_dim(builder, scalar, shape, (th_ints){0});
  } else {
    th_value *operands[3];
    for (int i = 0; i < op->operand_count; i++)
      operands[i] = compute_key(builder, sort, op->operands[i], done);
    keys = TH_BUILD(builder, .name = th_op_name(op), .operands = {operands, op->operand_count},
                    .attrs = th_op_attrs(op),
                    .results = TH_TYPES(th_type_with_shape(th_value_type(key), shape)));
  }
  th_mapping_set(done, key, keys);
  return keys;
}

// Has the comparisons of a key read two new arguments of the comparator instead.
static void pass_key(th_block *comparator, th_value *key) {
  th_value *first = th_block_add_argument(comparator, th_value_type(key), NULL);
  th_value *second = th_block_add_argument(comparator, th_value_type(key), NULL);
  TH_EACH_USE (use, key) {
    th_op *user = th_use_op(use);
    if (th_use_index(use) == 0 && th_compares_one_key(comparator, user)) {
      th_op_set_operand(user, 0, first);
      th_op_set_operand(user, 1, second);
    }
  }
}

static void extract_keys(th_builder *builder, th_op *sort) {
  th_context *context = th_builder_context(builder);
  th_sort_keys keys = th_sort_keys_of(sort);
  int count = sort->operand_count;
  th_value **operands = th_context_allocate(context, count + keys.count, sizeof *operands);
  memcpy(operands, sort->operands, sizeof *operands * count);
  th_mapping *done = th_mapping_create(context);
  for (int i = 0; i < keys.count; i++)
    if (th_sort_key_operand(sort, keys.values[i]) < 0)
      operands[count++] = compute_key(builder, sort, keys.values[i], done);
  th_mapping_destroy(done);
  if (count == sort->operand_count)
    return;

  th_block *comparator = th_op_body(sort, 0);
  for (int i = 0; i < keys.count; i++)
    if (th_sort_key_operand(sort, keys.values[i]) < 0)
      pass_key(comparator, keys.values[i]);
  TH_EACH_OP_REVERSE (op, comparator)
    if (th_op_is_dead(op))
      th_op_erase(op);
  th_values all = {operands, count};
  th_op *wider = TH_BUILD_OP(builder, .kind = TH_HLO_SORT, .operands = all,
                             .attrs = th_op_attrs(sort), .results = th_values_types(context, all),
                             .regions = TH_REGIONS(th_region_take(th_block_region(comparator))));
  th_op_replace(sort, th_op_results(wider));
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  for (th_op *op = function; op; op = th_op_next_nested(op, function)) {
    if (th_op_kind(op) != TH_HLO_SORT || !th_type_is_static(th_op_operand_type(op, 0)))
      continue;
    th_op *next = th_op_next(op);
    th_builder_stand_in(builder, op);
    extract_keys(builder, op);
    op = th_op_previous(next);
  }
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_extract_sort_keys_pass = {
    "hlo-extract-sort-keys", "Compute the keys that a sort's comparator compares ahead of the sort",
    .run = run, .anchor = "func.func"};
