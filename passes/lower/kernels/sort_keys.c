// Matches a sort's comparator against the form that compares keys, one after another.
#include "lower/kernels/sort_keys.h"

#include "dialects/hlo/hlo.h"
#include "ir/op.h"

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

bool th_compares_one_key(th_block *comparator, th_op *compare) {
  int budget = LARGEST_KEY;
  return th_op_kind(compare) == TH_HLO_COMPARE && th_op_block(compare) == comparator &&
         mirrors(comparator, th_op_operand(compare, 0), th_op_operand(compare, 1), &budget);
}

static bool is_comparison(th_op *op, th_hlo_direction direction) {
  return th_op_kind(op) == TH_HLO_COMPARE && th_hlo_direction_of(op) == direction &&
         th_hlo_comparison_type_of(op) != TH_HLO_COMPARE_FLOAT;
}

// key(a) < key(b), or with >
static bool add_key(th_block *comparator, th_op *compare, th_sort_keys *keys) {
  bool descends = is_comparison(compare, TH_HLO_GT);
  if (keys->count == TH_MOST_SORT_KEYS || !(descends || is_comparison(compare, TH_HLO_LT)) ||
      !th_compares_one_key(comparator, compare))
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
