// Collectives. There is one process, so a collective runs only if that process is its
// whole group, and then it hands its operands back.
#include "interp/step.h"

static void process_id(th_step *step) { th_step_result(step, 0, (th_ints){0}); }

static const char *needs_other_processes(th_op *op) {
  th_attr *groups = th_op_attr(op, "replica_groups");
  th_attr *members = groups ? groups : th_op_attr(op, "source_target_pairs");
  bool is_alone = th_attr_is(members, TH_ATTR_DENSE) && th_ints_all(th_attr_ints(members), 0) &&
                  th_op_operands(op).count == th_op_results(op).count;
  for (th_op *outer = th_op_parent(op); outer; outer = th_op_parent(outer))
    is_alone &= th_op_int(outer, "mhlo.num_replicas", 1) == 1 &&
                th_op_int(outer, "mhlo.num_partitions", 1) == 1;
  return is_alone ? NULL : "it needs several processes";
}

// A reduction's body may widen the elements.
static void share_with_self(th_step *step) {
  for (int i = 0; i < step->result_count; i++)
    step->results[i] =
        th_step_convert(step, step->operands[i], th_type_element(th_op_result_type(step->op, i)));
}

// A process that is nobody's target receives zeros.
static void collective_permute(th_step *step) {
  if (th_op_ints(step->op, "source_target_pairs").count)
    share_with_self(step);
  else
    th_step_result(step, 0, step->operands[0]->shape);
}

const th_step_rule th_step_collective_rules[] = {
    {TH_HLO_ALL_GATHER, share_with_self, needs_other_processes},
    {TH_HLO_ALL_REDUCE, share_with_self, needs_other_processes},
    {TH_HLO_ALL_TO_ALL, share_with_self, needs_other_processes},
    {TH_HLO_COLLECTIVE_BROADCAST, share_with_self, needs_other_processes},
    {TH_HLO_COLLECTIVE_PERMUTE, collective_permute, needs_other_processes},
    {TH_HLO_COLLECTIVE_REDUCE, share_with_self, needs_other_processes},
    {TH_HLO_CROSS_REPLICA_SUM, share_with_self, needs_other_processes},
    {TH_HLO_REDUCE_SCATTER, share_with_self, needs_other_processes},
    {TH_HLO_PARTITION_ID, .run = process_id},
    {TH_HLO_REPLICA_ID, .run = process_id},
    {0},
};
