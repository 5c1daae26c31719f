// --hlo-distribute: makes a program for several devices one that each of them runs, with its
// exchanges as custom calls. The module then says how many they are, in `tinyhlo.devices`, and has
// `tinyhlo.exchanges` if they may wait for each other.
#include "distribute/distribute.h"

#include "dialects/sdy/shardings.h"
#include "distribute/exchanges.h"
#include "tinyhlo/parallel.h"

bool th_is_run_parallel(th_op *op) {
  return !th_op_kind(op) && strcmp(th_op_name(op), "interpreter.run_parallel") == 0;
}

bool th_is_manual_computation(th_op *op) {
  return !th_op_kind(op) && strcmp(th_op_name(op), "sdy.manual_computation") == 0;
}

bool th_is_with_host(th_op *op) {
  int kind = th_op_kind(op);
  return kind == TH_HLO_INFEED || kind == TH_HLO_OUTFEED ||
         ((kind == TH_HLO_SEND || kind == TH_HLO_RECV) && th_op_int(op, "is_host_transfer", false));
}

bool th_is_among_devices(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_ALL_GATHER:
  case TH_HLO_ALL_REDUCE:
  case TH_HLO_ALL_TO_ALL:
  case TH_HLO_COLLECTIVE_BROADCAST:
  case TH_HLO_COLLECTIVE_PERMUTE:
  case TH_HLO_COLLECTIVE_REDUCE:
  case TH_HLO_CROSS_REPLICA_SUM:
  case TH_HLO_PARTITION_ID:
  case TH_HLO_REDUCE_SCATTER:
  case TH_HLO_REPLICA_ID: return true;
  case TH_HLO_RECV:
  case TH_HLO_SEND: return !th_is_with_host(op);
  default: return false;
  }
}

bool th_needs_distributing(th_op *module) {
  TH_EACH_NESTED_OP (op, module)
    if (th_is_among_devices(op) || th_is_with_host(op) || th_is_run_parallel(op) ||
        th_is_manual_computation(op))
      return true;
  return false;
}

// ---- How many devices

// Beyond the limit, a count only has to stay beyond it.
static int bounded(int64_t count) {
  return count < 1 || count > TH_MOST_DEVICES ? TH_MOST_DEVICES + 1 : (int)count;
}

static th_grid grid_of_module(th_op *module) {
  int64_t partitions = 1;
  th_mesh mesh;
  TH_EACH_OP (op, th_op_body(module, 0))
    if (th_read_mesh(th_op_attr(op, "mesh"), &mesh))
      partitions = th_max(partitions, mesh.size);
  return (th_grid){bounded(th_op_int(module, "mhlo.num_replicas", 1)),
                   bounded(th_op_int(module, "mhlo.num_partitions", partitions))};
}

static th_grid grid_of_programs(th_attr *programs) {
  th_attrs replicas =
      th_attr_is(programs, TH_ATTR_ARRAY) ? th_attr_elements(programs) : (th_attrs){0};
  bool has_partitions = replicas.count && th_attr_is(replicas.at[0], TH_ATTR_ARRAY);
  return (th_grid){bounded(replicas.count),
                   bounded(has_partitions ? th_attr_elements(replicas.at[0]).count : 0)};
}

th_grid th_grid_of(th_op *op) {
  if (th_is_run_parallel(op))
    return grid_of_programs(th_op_attr(op, "programs"));
  for (; th_op_parent(op); op = th_op_parent(op)) {
    th_ints grid = th_op_ints(op, "tinyhlo.grid");
    if (grid.count == 2 && th_op_kind(op) == TH_HLO_CASE)
      return (th_grid){bounded(grid.at[0]), bounded(grid.at[1])};
  }
  return grid_of_module(op);
}

int th_module_device_count(th_op *module) {
  th_grid grid = th_grid_of(module);
  int64_t count = th_op_int(module, "tinyhlo.devices", grid.replicas * grid.partitions);
  TH_EACH_NESTED_OP (op, module)
    if (th_is_run_parallel(op))
      count = th_max(count, th_grid_of(op).replicas * th_grid_of(op).partitions);
  return bounded(count);
}

// ---- The pipeline

static const char *build(th_pass *pass) {
  return th_context_format(th_pass_context(pass),
                           "hlo-expand-run-parallel,"
                           "inline{force=true},"
                           "hlo-partition{shards=%s},"
                           "hlo-expand-ops," // makes the calls of composites
                           "inline{force=true},"
                           "hlo-lower-collectives",
                           th_pass_bool(pass, "shards") ? "true" : "false");
}

static const th_pass_option options[] = {
    {"shards", TH_OPTION_BOOL, "false", "As for --hlo-partition"},
    {0},
};

const th_pass_def th_distribute_pipeline = {
    "hlo-distribute", "Make a program for several devices one that each of them runs",
    .build = build, .options = options};
