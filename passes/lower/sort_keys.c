// --hlo-extract-sort-keys. Most comparators compare one function of both elements, or several in
// turn. Computing those keys once, ahead of the sort, lets a radix sort do the rest:
//
//   sort(x) { f(a) < f(b) }   =>   sort(f(x), x) { key_a < key_b }
#include "lower/sort_keys.h"

#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "ir/op.h"
#include "lower/passes.h"
#include "tinyhlo/type.h"

// A key's expression is walked as a tree, so its size is limited.
enum { LARGEST_KEY = 256 };

// Whether `b` is of the second element what `a` is of the first.
static bool mirrors(th_block *comparator, th_value *a, th_value *b, int *budget) {
  if (th_value_block(a) != comparator || th_value_block(b) != comparator)
    return a == b && th_type_rank(th_value_type(a)) == 0;
  th_op *left = th_value_op(a), *right = th_value_op(b);
  if (!left || !right)
    return !left && !right && th_value_index(a) % 2 == 0 &&
           th_value_index(b) == th_value_index(a) + 1;
  if (--*budget < 0 || left->info != right->info || left->attrs != right->attrs ||
      th_value_type(a) != th_value_type(b) || th_type_rank(th_value_type(a)) != 0 ||
      !(th_hlo_is_elementwise(left) || th_op_kind(left) == TH_HLO_CONSTANT))
    return false;
  for (int i = 0; i < left->operand_count; i++)
    if (!mirrors(comparator, left->operands[i], right->operands[i], budget))
      return false;
  return true;
}

static bool is_comparison(th_op *op, th_hlo_direction direction) {
  return th_op_kind(op) == TH_HLO_COMPARE && th_hlo_direction_of(op) == direction &&
         th_hlo_comparison_type_of(op) != TH_HLO_COMPARE_FLOAT;
}

// key(a) < key(b), or with >
static bool add_key(th_block *comparator, th_op *compare, th_sort_keys *keys) {
  bool descends = is_comparison(compare, TH_HLO_GT);
  int budget = LARGEST_KEY;
  if (keys->count == TH_MOST_SORT_KEYS || !(descends || is_comparison(compare, TH_HLO_LT)) ||
      !mirrors(comparator, th_op_operand(compare, 0), th_op_operand(compare, 1), &budget))
    return false;
  th_type *element = th_type_element(th_op_operand_type(compare, 0));
  keys->values[keys->count] = th_op_operand(compare, 0);
  keys->descends[keys->count++] = descends;
  return th_type_width(element) % 8 == 0 || th_type_is_int(element, 1);
}

// order ::= key(a) < key(b) | key(a) < key(b) or (key(a) == key(b) and order)
th_sort_keys th_sort_keys_of(th_op *sort) {
  th_block *comparator = th_op_body(sort, 0);
  th_sort_keys keys = {0}, none = {0};
  th_op *order = th_value_op(th_op_operand(th_block_last(comparator), 0));
  while (th_op_kind(order) == TH_HLO_OR) {
    th_op *less = th_value_op(th_op_operand(order, 0)), *tie = th_value_op(th_op_operand(order, 1));
    if (!add_key(comparator, less, &keys) || th_op_kind(tie) != TH_HLO_AND)
      return none;
    th_op *equal = th_value_op(th_op_operand(tie, 0));
    if (!is_comparison(equal, TH_HLO_EQ) || th_op_operand(equal, 0) != th_op_operand(less, 0) ||
        th_op_operand(equal, 1) != th_op_operand(less, 1))
      return none;
    order = th_value_op(th_op_operand(tie, 1));
  }
  return add_key(comparator, order, &keys) ? keys : none;
}

int th_sort_key_operand(th_op *sort, th_value *key) {
  bool is_argument = !th_value_op(key) && th_value_block(key) == th_op_body(sort, 0);
  return is_argument ? th_value_index(key) / 2 : -1;
}

// The key of every element at once.
static th_value *compute_key(th_builder *builder, th_op *sort, th_value *key, th_mapping *done) {
  if (th_mapping_lookup(done, key) != key)
    return th_mapping_lookup(done, key);
  if (th_sort_key_operand(sort, key) >= 0)
    return th_op_operand(sort, th_sort_key_operand(sort, key));
  th_ints shape = th_type_shape(th_op_operand_type(sort, 0));
  th_op *op = th_value_op(key);
  th_value *whole;
  if (th_value_block(key) != th_op_body(sort, 0) || th_op_kind(op) == TH_HLO_CONSTANT) {
    th_value *scalar =
        th_value_constant(key) ? th_hlo_constant(builder, th_value_constant(key)) : key;
    whole = th_hlo_broadcast_in_dim(builder, scalar, shape, (th_ints){0});
  } else {
    th_value *operands[3];
    for (int i = 0; i < op->operand_count; i++)
      operands[i] = compute_key(builder, sort, op->operands[i], done);
    whole = TH_BUILD(builder, .name = th_op_name(op), .operands = {operands, op->operand_count},
                     .attrs = th_op_attrs(op),
                     .results = TH_TYPES(th_type_with_shape(th_value_type(key), shape)));
  }
  th_mapping_set(done, key, whole);
  return whole;
}

// Has the comparisons of a key read two new arguments of the comparator instead.
static void pass_key(th_block *comparator, th_value *key) {
  th_value *first = th_block_add_argument(comparator, th_value_type(key), NULL);
  th_value *second = th_block_add_argument(comparator, th_value_type(key), NULL);
  TH_EACH_USE (use, key) {
    th_op *user = th_use_op(use);
    int budget = LARGEST_KEY;
    if (th_op_kind(user) == TH_HLO_COMPARE && th_op_block(user) == comparator &&
        th_use_index(use) == 0 && mirrors(comparator, key, th_op_operand(user, 1), &budget)) {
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
