// Tensor lists, in which tf.TensorArray, tf.map_fn and recurrent layers keep a value for each step
// of a loop. A list of n items is a tensor whose first dimension is n.
//
// A reserved list seldom states the whole shape of its items. It stays as it is until an op stores
// or reads an item, which finds it through the loops in between and replaces it by zeros.
#include "legalize/tf/rules.h"

#include "tinyhlo/pattern.h"

// ---- Giving a reserved list its shape

// The operand by which a list comes from a tf.TensorListReserve.
typedef struct {
  th_op *reservation; // NULL if there is none, or it is not ready to be converted
  th_op *user;
  int index;
} list_origin;

static list_origin origin_of(th_tf_op *tf) {
  list_origin origin = {.user = tf->op};
  th_value *list = tf->in[0];
  while (list->is_argument) {
    origin = (list_origin){.user = th_block_parent(th_value_block(list)), .index = list->index};
    if (!th_tf_is_named(origin.user, "WhileRegion") || origin.index >= origin.user->operand_count)
      return origin;
    list = origin.user->operands[origin.index];
  }
  th_op *op = th_value_op(list);
  if (th_tf_is_named(op, "TensorListReserve") && op->operand_count == 2 &&
      !th_tf_is_pending(tf, op->operands[1]))
    origin.reservation = op;
  return origin;
}

// TensorFlow merges reservations that look alike, so other loops and stores may have items of other
// shapes, and are left to fill in their own.
static bool fill_reservation(th_tf_op *tf, th_type *item) {
  list_origin origin = origin_of(tf);
  th_ints length = th_attr_ints(th_tf_evaluate(tf, origin.reservation->operands[1]));
  if (length.count != 1 || length.at[0] < 0)
    return th_decline(tf->op,
                      "the length of its list must be a constant, or follow from static shapes");
  th_dims shape = th_dims_insert(th_dims_from(th_type_shape(item)), 0, length.at[0]);
  th_builder_set_place(tf->builder, th_before(origin.reservation));
  th_value *zeros = th_tf_zeros(tf, shape, th_type_element(item));
  if (!zeros)
    return false;
  TH_EACH_USE (use, origin.user->operands[origin.index])
    if (th_tf_is_named(th_use_op(use), "Yield") ||
        th_tf_is_named(th_use_op(use), "TensorListLength"))
      th_op_set_operand(th_use_op(use), th_use_index(use), zeros);
  th_op_set_operand(origin.user, origin.index, zeros);
  return true;
}

static bool others_are_pending(th_tf_op *tf) {
  for (int i = 1; i < tf->op->operand_count; i++)
    if (th_tf_is_pending(tf, tf->in[i]))
      return true;
  return false;
}

// The type of the items that an op reads, if its last operand tells all of their shape; else NULL.
static th_type *stated_item(th_tf_op *tf) {
  th_value *stated = tf->in[tf->op->operand_count - 1];
  th_attr *known =
      rank_of(stated) == 1 && holds(stated, TH_TYPE_INTEGER) ? th_tf_evaluate(tf, stated) : NULL;
  th_ints shape = th_attr_ints(known);
  bool is_whole = known && shape.count < TH_TF_MAX_RANK && th_ints_product(shape) >= 0;
  return is_whole && tf->element && th_type_width(tf->element)
             ? th_type_get_tensor(shape, tf->element)
             : NULL;
}

static bool store_waits(th_tf_op *tf) {
  return others_are_pending(tf) || (th_tf_is_pending(tf, tf->in[0]) && !origin_of(tf).reservation);
}

static bool read_waits(th_tf_op *tf) {
  return store_waits(tf) || (th_tf_is_pending(tf, tf->in[0]) && !stated_item(tf));
}

static bool reserve(th_tf_op *tf) {
  if (!th_tf_check_result_count(tf, 1))
    return false;
  if (th_value_is_used(tf->op->results[0]))
    return th_decline(tf->op, "no op that could be converted tells the shape of its items");
  th_op_erase(tf->op);
  return true;
}

// ---- Items

static bool check_list(th_tf_op *tf) {
  return th_tf_check_result_count(tf, 1) && th_tf_check_operand(tf, 0, false) &&
         th_tf_check_rank(tf, 0, 1, TH_TF_MAX_RANK);
}

// Where the item that operand 1 names starts.
static th_values item_start(th_tf_op *tf) {
  int rank = rank_of(tf->in[0]);
  th_value **starts = TH_NEW_ARRAY(tf->arena, th_value *, rank), *zero = NUMBER(tf->in[1], 0);
  for (int i = 0; i < rank; i++)
    starts[i] = i ? zero : tf->in[1];
  return (th_values){starts, rank};
}

// (list, index, item)
static bool set_item(th_tf_op *tf) {
  th_value *list = tf->in[0], *item = tf->in[2];
  if (th_op_int(tf->op, "resize_if_index_out_of_bounds", false))
    return th_decline(tf->op, "its list may grow; give the TensorArray a fixed size");
  if (!th_tf_check_operand(tf, 1, false) || !th_tf_check_operand(tf, 2, false))
    return false;
  if (th_tf_is_pending(tf, list))
    return fill_reservation(tf, item->type);
  if (!check_list(tf))
    return false;
  th_dims shape = th_dims_remove(shape_of(list), 0);
  if (!th_ints_equal(ints(&shape), th_type_shape(item->type)))
    return th_decline(tf->op, "it stores shape %s among items of shape %s",
                      th_tf_show(tf, shape_of(item)), th_tf_show(tf, shape));
  if (!th_tf_require_indices(tf, tf->in[1], list, 0))
    return false;
  item = th_tf_reshape(tf, item, th_dims_insert(shape, 0, 1));
  return th_replace(tf->op, th_hlo_dynamic_update_slice(tf->builder, list, item, item_start(tf)));
}

// (list, index, shape of an item)
static bool get_item(th_tf_op *tf) {
  if (th_tf_is_pending(tf, tf->in[0]))
    return fill_reservation(tf, stated_item(tf));
  if (!check_list(tf) || !th_tf_check_operand(tf, 1, false) ||
      !th_tf_require_indices(tf, tf->in[1], tf->in[0], 0))
    return false;
  th_dims sizes = shape_of(tf->in[0]);
  sizes.at[0] = 1;
  th_value *item = th_hlo_dynamic_slice(tf->builder, tf->in[0], item_start(tf), ints(&sizes));
  return th_replace(tf->op, th_tf_reshape(tf, item, th_dims_remove(sizes, 0)));
}

// ---- Whole lists

// (list, shape of an item)
static bool stack(th_tf_op *tf) {
  if (th_tf_is_pending(tf, tf->in[0]))
    return fill_reservation(tf, stated_item(tf));
  return check_list(tf) && th_replace(tf->op, tf->in[0]);
}

static th_value *from_tensor(th_tf_op *tf) {
  return th_tf_check_rank(tf, 0, 1, TH_TF_MAX_RANK) ? tf->in[0] : NULL;
}

static th_value *length(th_tf_op *tf) {
  return th_tf_int_constant(tf, NO_INTS, tf->element, TH_INTS(shape_of(tf->in[0]).at[0]));
}

static th_value *gather(th_tf_op *tf) {
  if (!from_tensor(tf) || !th_tf_require_indices(tf, tf->in[1], tf->in[0], 0))
    return NULL;
  return th_expand_take(tf->builder, tf->in[0], tf->in[1], 0, 0);
}

// Joins the items along their first dimension, and also yields the size that each has there.
static th_value *concat(th_tf_op *tf) {
  th_dims shape = shape_of(tf->in[0]), joined = th_dims_remove(shape, 0);
  if (!th_tf_check_rank(tf, 0, 2, TH_TF_MAX_RANK) || !th_tf_check_result_count(tf, 2))
    return NULL;
  th_value *size =
      th_tf_int_constant(tf, NO_INTS, element_of(tf->op->results[1]), TH_INTS(shape.at[1]));
  tf->results[1] = th_tf_broadcast(tf, size, th_dims_filled(1, shape.at[0]));
  joined.at[0] *= shape.at[0];
  return th_tf_reshape(tf, tf->in[0], joined);
}

const th_tf_rule th_tf_list_rules[] = {
    {"TensorListReserve", 2, .rewrite = reserve},
    {"TensorListGetItem", 3, .rewrite = get_item, .waits = read_waits},
    {"TensorListSetItem", 3, .rewrite = set_item, .waits = store_waits},
    {"TensorListStack", 2, .rewrite = stack, .waits = read_waits},
    {"TensorListConcatV2", 3, .convert = concat},
    {"TensorListFromTensor", 2, .convert = from_tensor},
    {"TensorListGather", 3, .convert = gather},
    {"TensorListLength", 1, .convert = length},
    {0},
};
