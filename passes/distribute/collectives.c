// --hlo-lower-collectives: rewrites collectives and transfers as the custom calls of
// parallel/communicator.h, whose groups are tables of devices, and whose pieces lie one after
// another.
//
//   all_gather(x) {dim = 1}  =>  reshape(transpose(tinyhlo.all_gather(x, groups)))
//
// A reduction that the communicator lacks gathers its terms, and each device combines them.
#include "dialects/hlo/attributes.h"
#include "dialects/sdy/shardings.h"
#include "distribute/distribute.h"
#include "distribute/exchanges.h"
#include "legalize/expand/expand.h"

// ---- Groups, as the specification makes them

typedef enum { CROSS_REPLICA, CROSS_PARTITION, CROSS_BOTH, FLATTENED } grouping;

static int64_t channel_of(th_op *op) {
  return th_hlo_int_field(th_op_attr(op, "channel_handle"), "handle");
}

static grouping grouping_of(th_op *op) {
  int kind = th_op_kind(op);
  if (channel_of(op) <= 0)
    return CROSS_REPLICA;
  if (kind != TH_HLO_ALL_GATHER && kind != TH_HLO_ALL_REDUCE && kind != TH_HLO_REDUCE_SCATTER &&
      kind != TH_HLO_COLLECTIVE_REDUCE)
    return CROSS_PARTITION;
  return th_op_attr(op, "use_global_device_ids") ? FLATTENED : CROSS_BOTH;
}

static bool read_mesh_groups(th_op *op, th_attr *groups, th_table *table) {
  th_context *context = th_op_context(op);
  th_op *definition = th_symbol_lookup(op, th_hlo_field(groups, "mesh"));
  th_attr *list = th_hlo_field(groups, "axes");
  th_attrs names = list ? th_attr_elements(list) : (th_attrs){0};
  th_mesh mesh;
  th_axes axes = {0};
  bool is_read = definition && th_read_mesh(th_op_attr(definition, "mesh"), &mesh) &&
                 mesh.size <= TH_MOST_DEVICES;
  for (int i = 0; is_read && i < names.count; i++) {
    th_attr *name = th_hlo_field(names.at[i], "name"),
            *part = th_hlo_field(names.at[i], "sub_axis_info");
    is_read = name && th_add_axis(&axes, &mesh, th_attr_str(name),
                                  part ? th_attr_ints(part) : (th_ints){0});
  }
  if (!is_read)
    return th_op_error(op, "cannot find the axes of %s", th_attr_str(groups));
  int width = th_axes_size(&axes);
  *table = (th_table){th_mesh_groups(context, &mesh, &axes), (int)mesh.size / width, width};
  return true;
}

// The ids as the op lists them.
static bool read_ids(th_op *op, int limit, th_table *table) {
  th_attr *groups = th_op_attr(op, "replica_groups"),
          *ids = groups ? groups : th_op_attr(op, "source_target_pairs");
  if (groups && !th_attr_is(groups, TH_ATTR_DENSE))
    return read_mesh_groups(op, groups, table);
  th_ints all = ids ? th_attr_ints(ids) : (th_ints){0};
  if (!all.count) {
    *table = groups ? th_table_of_all(th_op_context(op), limit)
                    : th_table_create(th_op_context(op), 0, 2);
    return true;
  }
  int width = (int)th_type_dim(th_attr_type(ids), 1);
  *table = th_table_create(th_op_context(op), all.count / width, width);
  for (int i = 0; i < all.count; i++)
    table->ids[i] = (int32_t)th_min(all.at[i], INT32_MAX);
  return true;
}

static bool find_groups(th_op *op, th_table *groups) {
  th_grid grid = th_grid_of(op);
  grouping mode = grouping_of(op);
  int limit = mode == CROSS_PARTITION ? grid.partitions
              : mode == FLATTENED     ? grid.replicas * grid.partitions
                                      : grid.replicas;
  int copies = grid.replicas * grid.partitions / limit;
  th_table given;
  if (!read_ids(op, limit, &given))
    return false;
  bool widens = mode == CROSS_BOTH;
  *groups = th_table_create(th_op_context(op), given.rows * (widens ? 1 : copies),
                            given.width * (widens ? copies : 1));
  int *lengths = th_context_allocate(th_op_context(op), (size_t)groups->rows + 1, sizeof *lengths),
      listed = 0;
  for (int copy = 0; copy < copies; copy++)
    for (int i = 0; i < given.rows * given.width; i++) {
      int id = given.ids[i], row = i / given.width + (widens ? 0 : copy * given.rows);
      if (id >= limit)
        return th_op_error(op,
                           "names %s %d, but the program has %d; its module's mhlo.num_replicas "
                           "and mhlo.num_partitions say how many",
                           mode == CROSS_PARTITION ? "partition"
                           : mode == FLATTENED     ? "device"
                                                   : "replica",
                           id, limit);
      listed += id >= 0;
      if (id >= 0)
        groups->ids[row * groups->width + lengths[row]++] = mode == FLATTENED ? id
                                                            : mode == CROSS_PARTITION
                                                                ? copy * grid.partitions + id
                                                                : id * grid.partitions + copy;
    }
  bool needs_all = th_op_attr(op, "replica_groups") &&
                   th_op_kind(op) != TH_HLO_COLLECTIVE_BROADCAST &&
                   th_op_kind(op) != TH_HLO_COLLECTIVE_REDUCE;
  return !needs_all || listed == limit * copies ||
         th_op_error(op, "has %d of the program's %d devices in its groups, but needs all", listed,
                     limit * copies);
}

// ---- Pieces

// [.., n * size, ..] as [n, .., size, ..]; NULL unless n divides it.
static th_value *split(th_builder *builder, th_value *x, int64_t dimension, int count) {
  th_dims shape = th_dims_from(th_value_shape(x));
  if (shape.at[dimension] % count)
    return NULL;
  shape.at[dimension] /= count;
  shape = th_dims_insert(shape, dimension, count);
  th_dims order = th_dims_insert(th_dims_others(shape.count, TH_INTS(dimension)), 0, dimension);
  return th_hlo_transpose(builder, th_hlo_reshape(builder, x, th_dims_ints(&shape)),
                          th_dims_ints(&order));
}

// The reverse.
static th_value *join(th_builder *builder, th_value *pieces, int64_t dimension) {
  th_ints stacked = th_value_shape(pieces);
  th_dims shape = th_dims_remove(th_dims_from(stacked), 0);
  shape.at[dimension] *= stacked.at[0];
  th_dims order = th_dims_insert(th_dims_others(stacked.count, TH_INTS(0)), dimension, 0);
  return th_hlo_reshape(builder, th_hlo_transpose(builder, pieces, th_dims_ints(&order)),
                        th_dims_ints(&shape));
}

static th_type *piece_type(th_value *pieces) {
  th_ints shape = th_value_shape(pieces);
  return th_type_with_shape(pieces->type, (th_ints){shape.at + 1, shape.count - 1});
}

// ---- Reductions

static th_value *combine_pieces(th_builder *builder, th_value *pieces, th_region *body) {
  th_type *type = piece_type(pieces);
  th_dims limits = th_dims_from(th_value_shape(pieces)), starts = th_dims_filled(limits.count, 0);
  th_dims all = th_dims_iota(th_type_rank(type));
  th_value *total = NULL;
  for (int64_t count = limits.at[0]; starts.at[0] < count; starts.at[0]++) {
    limits.at[0] = starts.at[0] + 1;
    th_value *term = th_hlo_reshape(
        builder,
        th_hlo_slice(builder, pieces, th_dims_ints(&starts), th_dims_ints(&limits), (th_ints){0}),
        th_type_shape(type));
    total = !total  ? term
            : !body ? th_hlo_binary(builder, TH_HLO_ADD, total, term)
                    : TH_BUILD(builder, .kind = TH_HLO_MAP, .operands = TH_VALUES(total, term),
                               .results = TH_TYPES(type),
                               .regions = TH_REGIONS(th_region_clone(body, NULL)),
                               .attrs = TH_NAMED_ATTRS(th_named(
                                   "dimensions", th_hlo_ints_attr(builder, th_dims_ints(&all)))));
  }
  return total;
}

// The type in which the communicator can reduce these elements in that way, or NULL.
static th_type *native_element(th_type *element, int way) {
  th_context *context = th_type_context(element);
  if (th_type_kind(element) == TH_TYPE_FLOAT)
    return way < 0 || way > TH_PRODUCT || th_type_is_float(element, TH_F8E8M0FNU) ? NULL
           : th_type_width(element) < 32 ? th_type_get_float(context, TH_F32)
                                         : element;
  if (way < 0 || th_type_kind(element) != TH_TYPE_INTEGER)
    return NULL;
  return th_type_get_integer(context, th_type_width(element) > 32 ? 64 : 32,
                             th_type_is_unsigned(element) ? TH_UNSIGNED : TH_SIGNLESS);
}

th_value *th_build_reduction(th_builder *builder, th_op *op, th_exchange_kind kind, th_value *terms,
                             th_value *root, th_table groups, th_region *body) {
  th_type *element = body ? th_value_element(th_block_argument(th_region_first(body), 0))
                          : th_value_element(terms);
  int way = th_ints_find(TH_INTS(TH_HLO_ADD, TH_HLO_MULTIPLY, TH_HLO_MAXIMUM, TH_HLO_MINIMUM),
                         body ? th_hlo_region_kind(body) : TH_HLO_ADD);
  th_type *native = native_element(element, way);
  terms = th_expand_convert(builder, terms, element);
  if (native) {
    terms = th_expand_convert(builder, terms, native);
    th_type *type = kind == TH_REDUCE_SCATTER ? piece_type(terms) : terms->type;
    return th_expand_convert(
        builder, th_build_exchange(builder, kind, terms, root, groups, th_reducing_ways[way], type),
        element);
  }
  for (int row = 1; row <= groups.rows; row++)
    if (groups.ids[row * groups.width - 1] < 0) {
      th_op_error(op, "can have groups of different sizes only for a sum or a product, or the "
                      "extremes of integers");
      return NULL;
    }
  th_value *total =
      combine_pieces(builder,
                     kind == TH_REDUCE_SCATTER ? th_build_exchange(builder, TH_ALL_TO_ALL, terms,
                                                                   NULL, groups, NULL, terms->type)
                                               : th_build_all_gather(builder, terms, groups),
                     body);
  if (kind != TH_REDUCE)
    return total;
  th_value *one = th_build_i32(builder, 1),
           *marks_root = th_build_reduction(builder, op, kind, one, root, groups, NULL);
  return th_hlo_select(builder, th_hlo_compare(builder, TH_HLO_GE, marks_root, one), total,
                       th_build_nothing(builder, total->type));
}

// ---- The ops

static th_value *root_for(th_builder *builder, th_op *op, int index) {
  if (op->operand_count == op->result_count)
    return th_build_i32(builder, 0);
  return th_hlo_reshape(builder,
                        th_hlo_slice(builder, op->operands[op->result_count], TH_INTS(index),
                                     TH_INTS(index + 1), (th_ints){0}),
                        (th_ints){0});
}

static th_value *refuse_size(th_op *op, th_table groups) {
  th_op_error(op, "has types that do not fit groups of %d devices", groups.width);
  return NULL;
}

static th_value *exchange_operand(th_builder *builder, th_op *op, int index, th_table groups) {
  th_value *x = op->operands[index];
  th_region *body = th_op_regions(op).count ? th_op_regions(op).at[0] : NULL;
  switch (th_op_kind(op)) {
  case TH_HLO_ALL_GATHER:
    return join(builder, th_build_all_gather(builder, x, groups),
                th_op_int(op, "all_gather_dim", 0));
  case TH_HLO_ALL_TO_ALL:
    if (!(x = split(builder, x, th_op_int(op, "split_dimension", 0), groups.width)))
      return refuse_size(op, groups);
    return join(builder, th_build_exchange(builder, TH_ALL_TO_ALL, x, NULL, groups, NULL, x->type),
                th_op_int(op, "concat_dimension", 0));
  case TH_HLO_REDUCE_SCATTER:
    x = split(builder, x, th_op_int(op, "scatter_dimension", 0), groups.width);
    return x ? th_build_reduction(builder, op, TH_REDUCE_SCATTER, x, NULL, groups, body)
             : refuse_size(op, groups);
  case TH_HLO_COLLECTIVE_BROADCAST:
    return th_build_exchange(builder, TH_BROADCAST, x, root_for(builder, op, index), groups, NULL,
                             x->type);
  case TH_HLO_COLLECTIVE_PERMUTE:
    return th_build_exchange(builder, TH_PERMUTE, x, NULL, groups, NULL, x->type);
  case TH_HLO_COLLECTIVE_REDUCE:
    return th_build_reduction(builder, op, TH_REDUCE, x, root_for(builder, op, index), groups,
                              body);
  default: return th_build_reduction(builder, op, TH_ALL_REDUCE, x, NULL, groups, body);
  }
}

static bool check_static(th_op *op, th_values values) {
  for (int i = 0; i < values.count; i++) {
    th_type *type = values.at[i]->type;
    if (!th_hlo_is_token(type) && (!th_type_is_static(type) || th_type_rank(type) == TH_MAX_RANK))
      return th_op_error(op,
                         "can pass only static tensors of a rank below %d between devices, not %s",
                         TH_MAX_RANK, th_type_str(type));
  }
  return true;
}

static bool lower_collective(th_builder *builder, th_op *op) {
  th_table groups;
  if (!find_groups(op, &groups))
    return false;
  th_value **results =
      th_context_allocate(th_op_context(op), (size_t)op->result_count, sizeof *results);
  for (int i = 0; i < op->result_count; i++) {
    if (!(results[i] = exchange_operand(builder, op, i, groups)))
      return false;
    if (results[i]->type != op->results[i]->type)
      return refuse_size(op, groups);
  }
  th_op_replace(op, (th_values){results, op->result_count});
  return true;
}

static void lower_id(th_builder *builder, th_op *op) {
  th_grid grid = th_grid_of(op);
  th_table ids = th_table_create(th_op_context(op), grid.replicas, grid.partitions);
  for (int i = 0; i < grid.replicas * grid.partitions; i++)
    ids.ids[i] = th_op_kind(op) == TH_HLO_REPLICA_ID ? i / grid.partitions : i % grid.partitions;
  th_op_replace(op, TH_VALUES(th_hlo_convert(
                        builder, th_build_lookup(builder, ids.ids, grid.replicas * grid.partitions),
                        th_value_element(op->results[0]))));
}

// ---- Transfers. Ops with effects keep their order, so a token only passes through.

static void lower_transfer(th_builder *builder, th_op *op, th_table pairs, const char *channel) {
  th_value **results =
      th_context_allocate(th_op_context(op), (size_t)op->result_count, sizeof *results);
  for (int i = 0; i < op->operand_count - 1; i++)
    th_build_exchange(builder, TH_SEND, op->operands[i], NULL, pairs, channel, NULL);
  for (int i = 0; i < op->result_count - 1; i++)
    results[i] =
        th_build_exchange(builder, TH_RECV, NULL, NULL, pairs, channel, op->results[i]->type);
  results[op->result_count - 1] = op->operands[op->operand_count - 1];
  th_op_replace(op, (th_values){results, op->result_count});
}

// The case that an interpreter.run_parallel has become, and which of its devices runs the op; or
// NULL.
static th_op *find_run(th_op *op, int32_t *device) {
  while (th_op_parent(op) && !(th_op_kind(th_op_parent(op)) == TH_HLO_CASE &&
                               th_op_attr(th_op_parent(op), "tinyhlo.grid")))
    op = th_op_parent(op);
  for (*device = 0; th_op_parent(op) && th_op_body(th_op_parent(op), *device) != op->block;)
    ++*device;
  return th_op_parent(op);
}

// Within an interpreter.run_parallel, the source and the target of a transfer with the host.
static bool find_pair(th_op *op, int32_t *pair) {
  bool sends = th_op_kind(op) == TH_HLO_SEND;
  th_op *run = th_op_kind(op) == TH_HLO_OUTFEED ? NULL : find_run(op, &pair[!sends]);
  pair[sends] = pair[!sends];
  for (th_op *other = run; other && th_op_kind(op) != TH_HLO_INFEED;
       other = th_op_next_nested(other, run))
    if (th_op_kind(other) == (sends ? TH_HLO_RECV : TH_HLO_SEND) && th_is_with_host(other) &&
        channel_of(other) == channel_of(op))
      return find_run(other, &pair[sends]);
  return run && th_op_kind(op) == TH_HLO_INFEED;
}

static void call_host(th_builder *builder, th_op *op, const char *channel) {
  int kind = th_op_kind(op);
  th_attr *config = th_op_attr(op, kind == TH_HLO_INFEED ? "infeed_config" : "outfeed_config");
  const char *text = kind == TH_HLO_SEND || kind == TH_HLO_RECV ? channel
                     : config                                   ? th_attr_string(config)
                                                                : NULL;
  th_op *call = th_build_call(builder, th_op_definition(op)->name, text, th_op_operands(op),
                              th_values_types(th_op_context(op), th_op_results(op)));
  th_op_replace(op, th_op_results(call));
}

// ---- The pass

typedef struct {
  th_op *op;
  int32_t pair[2];
  bool has_pair;
} task;

static bool lower(th_builder *builder, task *job) {
  th_op *op = job->op;
  int kind = th_op_kind(op);
  const char *channel = th_context_format(th_op_context(op), "%lld", (long long)channel_of(op));
  th_table pairs = {job->pair, 1, 2};
  th_builder_stand_in(builder, op);
  if (th_is_with_host(op) && !job->has_pair)
    call_host(builder, op, channel);
  else if (!check_static(op, th_op_operands(op)) || !check_static(op, th_op_results(op)))
    return false;
  else if (kind == TH_HLO_REPLICA_ID || kind == TH_HLO_PARTITION_ID)
    lower_id(builder, op);
  else if (kind != TH_HLO_SEND && kind != TH_HLO_RECV && kind != TH_HLO_INFEED)
    return lower_collective(builder, op);
  else if (!job->has_pair && !th_op_attr(op, "source_target_pairs"))
    return th_op_error(op, "needs source_target_pairs, or is_host_transfer");
  else if (job->has_pair || find_groups(op, &pairs))
    lower_transfer(builder, op, pairs, kind == TH_HLO_INFEED ? TH_INFEED_CHANNEL : channel);
  else
    return false;
  return true;
}

static bool run(th_pass *pass, th_op *module) {
  th_context *context = th_pass_context(pass);
  TH_VECTOR(task) tasks = {0};
  TH_EACH_NESTED_OP (op, module) {
    if (th_is_among_devices(op) || th_is_with_host(op))
      TH_PUSH(&context->arena, &tasks, (task){.op = op});
    if (th_is_with_host(op))
      TH_LAST(&tasks).has_pair = find_pair(op, TH_LAST(&tasks).pair);
  }
  th_builder *builder = th_builder_create(context);
  bool succeeded = true, communicates = false;
  for (int i = tasks.count - 1; i >= 0 && succeeded; i--)
    succeeded = lower(builder, &tasks.at[i]);
  th_builder_destroy(builder);
  TH_EACH_NESTED_OP (op, module) {
    communicates |= th_is_exchange(op);
    if (th_is_exchange(op) && op->operand_count) // all but the device's number
      th_op_set_attr(module, "tinyhlo.exchanges", th_attr_get_unit(context));
  }
  if (!communicates &&
      (th_op_int(module, "tinyhlo.devices", 1) == 1 || !th_op_attr(module, "tinyhlo.shards")))
    th_op_set_attr(module, "tinyhlo.devices", NULL);
  return succeeded;
}

const th_pass_def th_lower_collectives_pass = {"hlo-lower-collectives",
                                               "Rewrite collectives and transfers as custom calls",
                                               .run = run, .anchor = "builtin.module"};
