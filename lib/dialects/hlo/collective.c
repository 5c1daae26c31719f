// The ops by which a group of processes combines or exchanges tensors. How many processes there are
// is not known until the program runs, so the rules that depend on that cannot be checked here.
#include "dialects/hlo/family.h"
#include "ir/context.h"

// ---- Groups and pairs of processes

enum {
  MAY_BE_RAGGED = 1 << 0, // short groups are filled up with -1
  HAS_EVERY_ID = 1 << 1,  // the ids are 0, 1, 2, ... in some order
};

// Checks that every `step`th id from `first` on is a distinct process.
static bool check_ids(th_op *op, const char *rule, const char *name, int first, int step,
                      int flags) {
  th_ints all = th_op_ints(op, name);
  th_arena arena = th_context_scratch(th_op_context(op));
  int64_t *ids = TH_NEW_ARRAY(&arena, int64_t, all.count + 1);
  int count = 0;
  for (int i = first; i < all.count; i += step)
    if (all.at[i] != -1 || !(flags & MAY_BE_RAGGED))
      ids[count++] = all.at[i];
  th_ints_sort(ids, count);
  bool is_valid = true;
  for (int i = 0; is_valid && i < count; i++)
    if (ids[i] < 0)
      is_valid =
          th_hlo_fail(op, rule, "%s has the negative id %s", name, th_hlo_number(op, ids[i]));
    else if (i && ids[i] == ids[i - 1])
      is_valid = th_hlo_fail(op, rule, "%s has the id %s twice", name, th_hlo_number(op, ids[i]));
    else if (flags & HAS_EVERY_ID && ids[i] != i)
      is_valid = th_hlo_fail(op, rule, "%s lacks the id %d", name, i);
  th_arena_free(&arena);
  return is_valid;
}

bool th_hlo_check_pairs(th_op *op, const char *source_rule, const char *target_rule) {
  return check_ids(op, source_rule, "source_target_pairs", 0, 2, 0) &&
         check_ids(op, target_rule, "source_target_pairs", 1, 2, 0);
}

static bool check_groups(th_op *op, const char *rule, int flags) {
  th_attr *groups = th_op_attr(op, "replica_groups");
  if (!th_attr_is(groups, TH_ATTR_DENSE)) {
    th_attr *mesh = th_hlo_field(groups, "mesh");
    return th_symbol_lookup(op, mesh) ||
           th_op_error(op, "replica_groups names the unknown mesh %s", th_attr_str(mesh));
  }
  if (th_op_attr(op, "use_global_device_ids") && !th_attr_count(groups))
    return th_hlo_fail(op, rule, "uses global device ids, so replica_groups cannot be empty");
  return check_ids(op, rule, "replica_groups", 0, 1, flags);
}

static bool check_channel(th_op *op, const char *rule) {
  return !th_op_attr(op, "use_global_device_ids") ||
         th_hlo_check_positive(op, rule, "with global device ids, the channel's handle",
                               th_hlo_int_field(th_op_attr(op, "channel_handle"), "handle"));
}

// ---- Gathering and scattering. The size of a group decides one dimension of the result.

static bool check_not_empty(th_op *op, th_values operands) {
  return operands.count || th_op_error(op, "needs at least one tensor to work on");
}

static bool infer_resized(th_op *op, th_inferred *results, const char *rule, const char *name,
                          int index, th_type *element) {
  th_extents shape;
  th_extents_of(th_op_operand_type(op, index), &shape);
  int64_t dimension = th_op_int(op, name, 0);
  if (!th_hlo_check_dimension(op, rule, name, dimension, shape.rank))
    return false;
  if (shape.at[dimension].size == 0)
    return th_op_error(op, "%s is %d, where the operand is empty", name, (int)dimension);
  shape.at[dimension] = th_extent_sized(TH_DYNAMIC);
  return th_hlo_infer_shape(op, results, &shape, element);
}

static bool check_multiple(th_op *op, const char *rule, const char *name, th_type *whole,
                           th_type *part) {
  int dimension = (int)th_op_int(op, name, 0);
  int64_t large = th_type_dim(whole, dimension), small = th_type_dim(part, dimension);
  return large == TH_DYNAMIC || small == TH_DYNAMIC || (small && large % small == 0) ||
         th_hlo_fail(op, rule, "dimension %d of %s is not a multiple of that of %s", dimension,
                     th_type_str(whole), th_type_str(part));
}

static bool infer_all_gather(th_op *op, th_inferred *results) {
  for (int i = 0; i < th_op_operands(op).count; i++)
    if (!infer_resized(op, results, "all_gather_c1", "all_gather_dim", i,
                       th_type_element(th_op_operand_type(op, i))))
      return false;
  return check_not_empty(op, th_op_operands(op)) &&
         check_groups(op, "all_gather_c2", HAS_EVERY_ID) && check_channel(op, "all_gather_c5");
}

static bool verify_all_gather(th_op *op) {
  for (int i = 0; i < th_op_operands(op).count; i++)
    if (!check_multiple(op, "all_gather_c6", "all_gather_dim", th_op_result_type(op, i),
                        th_op_operand_type(op, i)))
      return false;
  return true;
}

static bool infer_reduce_scatter(th_op *op, th_inferred *results) {
  return check_groups(op, "reduce_scatter_c3", HAS_EVERY_ID) &&
         check_channel(op, "reduce_scatter_c6") &&
         th_hlo_check_reducer(op, "reduce_scatter_c7", 0, th_op_operands(op)) &&
         infer_resized(op, results, "reduce_scatter_c2", "scatter_dimension", 0,
                       th_hlo_reducer_element(op, 0, 0));
}

static bool verify_reduce_scatter(th_op *op) {
  return check_multiple(op, "reduce_scatter_c8", "scatter_dimension", th_op_operand_type(op, 0),
                        th_op_result_type(op, 0));
}

static bool infer_exchanged(th_op *op, th_inferred *results, th_type *operand, int64_t count) {
  int64_t split = th_op_int(op, "split_dimension", 0),
          joined = th_op_int(op, "concat_dimension", 0);
  th_extents shape;
  th_extents_of(operand, &shape);
  if (!th_hlo_check_dimension(op, "all_to_all_c1", "split_dimension", split, shape.rank) ||
      !th_hlo_check_dimension(op, "all_to_all_c3", "concat_dimension", joined, shape.rank))
    return false;
  if (shape.at[split].size != TH_DYNAMIC && shape.at[split].size % count)
    return th_hlo_fail(op, "all_to_all_c2", "cannot split dimension %d of %s into %s parts",
                       (int)split, th_type_str(operand), th_hlo_number(op, count));
  int64_t *size = th_extent_known(&shape.at[split]);
  if (size)
    *size /= count;
  size = th_extent_known(&shape.at[joined]);
  if (size && !th_checked_multiply(*size, count, size))
    return th_op_error(op, "would give a dimension that is too large");
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

static bool infer_all_to_all(th_op *op, th_inferred *results) {
  th_attr *groups = th_op_attr(op, "replica_groups");
  int64_t count = th_op_int(op, "split_count", 0);
  if (!th_hlo_check_positive(op, "all_to_all_c4", "split_count", count) ||
      !check_groups(op, "all_to_all_c5", HAS_EVERY_ID))
    return false;
  if (th_attr_is(groups, TH_ATTR_DENSE) && th_type_dim(th_attr_type(groups), 1) != count)
    return th_hlo_fail(op, "all_to_all_c8", "each group must have split_count = %s ids, not %s",
                       th_hlo_number(op, count),
                       th_hlo_number(op, th_type_dim(th_attr_type(groups), 1)));
  for (int i = 0; i < th_op_operands(op).count; i++)
    if (!infer_exchanged(op, results, th_op_operand_type(op, i), count))
      return false;
  return check_not_empty(op, th_op_operands(op));
}

// ---- Reducing and copying

// The operands without the last one, if that lists a root for each of the others.
static bool data_operands(th_op *op, const char *rule, th_values *data) {
  *data = th_op_operands(op);
  if (data->count &&
      th_op_int(op, "has_dynamic_root", th_op_attr(op, "has_dynamic_root") != NULL)) {
    data->count--;
    th_type *roots =
        th_type_get_tensor(TH_INTS(data->count), th_type_get_int(th_op_context(op), 32));
    if (data->count && !th_hlo_check_types(op, rule, "the roots",
                                           (th_values){data->at + data->count, 1}, TH_TYPES(roots)))
      return false;
  }
  return check_not_empty(op, *data);
}

static bool infer_reduced(th_op *op, th_inferred *results, const char *rule, th_values data) {
  for (int i = 0; i < data.count; i++) {
    if (!th_hlo_check_reducer(op, rule, 0, (th_values){data.at + i, 1}))
      return false;
    th_inferred_add(
        results, th_type_with_element(th_value_type(data.at[i]), th_hlo_reducer_element(op, 0, 0)));
  }
  return true;
}

static bool infer_all_reduce(th_op *op, th_inferred *results) {
  return check_not_empty(op, th_op_operands(op)) &&
         check_groups(op, "all_reduce_c1", MAY_BE_RAGGED | HAS_EVERY_ID) &&
         check_channel(op, "all_reduce_c4") &&
         infer_reduced(op, results, "all_reduce_c5", th_op_operands(op));
}

static bool infer_collective_reduce(th_op *op, th_inferred *results) {
  th_values data;
  return check_groups(op, "collective_reduce_c1", MAY_BE_RAGGED) && check_channel(op, NULL) &&
         data_operands(op, "collective_reduce_c3", &data) &&
         infer_reduced(op, results, "collective_reduce_c4", data);
}

static bool infer_collective_broadcast(th_op *op, th_inferred *results) {
  th_values data;
  if (!check_groups(op, "collective_broadcast_c1", 0) ||
      !data_operands(op, "collective_broadcast_c4", &data))
    return false;
  for (int i = 0; i < data.count; i++)
    th_inferred_add(results, th_value_type(data.at[i]));
  return true;
}

static bool verify_permute(th_op *op) {
  return th_hlo_check_pairs(op, "collective_permute_c2", "collective_permute_c3");
}

static bool infer_id(th_op *op, th_inferred *results) {
  th_type *ui32 = th_type_get_integer(th_op_context(op), 32, TH_UNSIGNED);
  return th_inferred_add(results, th_hlo_scalar_type(ui32));
}

#define ONE .operands = "operand:tensor", .results = "result:tensor"
#define SEVERAL .operands = "operands*:tensor", .results = "results*:tensor"
#define GROUPS "replica_groups:groups channel_handle?:channel "
#define ID .results = "id:tensor", .format = "attr-dict `:` type($id)", .infer = infer_id

// Every process must take part, so none of these may be erased.
static const th_op_def ops[] = {
    {"all_gather", TH_HLO_ALL_GATHER, 0, SEVERAL,
     .attributes = GROUPS "all_gather_dim:i64 use_global_device_ids?:unit",
     .infer = infer_all_gather, .verify = verify_all_gather},
    {"all_reduce", TH_HLO_ALL_REDUCE, TH_SINGLE_BLOCK, SEVERAL,
     .attributes = GROUPS "use_global_device_ids?:unit", .regions = "computation",
     .infer = infer_all_reduce},
    {"all_to_all", TH_HLO_ALL_TO_ALL, 0, SEVERAL,
     .attributes = GROUPS "split_dimension:i64 concat_dimension:i64 split_count:i64",
     .infer = infer_all_to_all},
    {"collective_broadcast", TH_HLO_COLLECTIVE_BROADCAST, 0, SEVERAL,
     .attributes = GROUPS "has_dynamic_root?", .infer = infer_collective_broadcast},
    {"collective_permute", TH_HLO_COLLECTIVE_PERMUTE, 0, ONE,
     .attributes = "source_target_pairs:pairs channel_handle?:channel",
     .infer = th_hlo_infer_operand_types, .verify = verify_permute},
    {"collective_reduce", TH_HLO_COLLECTIVE_REDUCE, TH_SINGLE_BLOCK, SEVERAL,
     .attributes = GROUPS "has_dynamic_root? use_global_device_ids?:unit", .regions = "computation",
     .infer = infer_collective_reduce},
    {"cross-replica-sum", TH_HLO_CROSS_REPLICA_SUM, 0, ONE, .attributes = "replica_groups:groups",
     .infer = th_hlo_infer_operand_types},
    {"partition_id", TH_HLO_PARTITION_ID, TH_REMOVABLE, ID},
    {"reduce_scatter", TH_HLO_REDUCE_SCATTER, TH_SINGLE_BLOCK, ONE,
     .attributes = GROUPS "scatter_dimension:i64 use_global_device_ids?:unit",
     .regions = "computation", .infer = infer_reduce_scatter, .verify = verify_reduce_scatter},
    {"replica_id", TH_HLO_REPLICA_ID, TH_REMOVABLE, ID},
};

void th_hlo_add_collective_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
