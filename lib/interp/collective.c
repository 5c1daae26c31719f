// Collectives. --hlo-expand-ops removes those that one process can do alone, and --hlo-distribute
// the rest.
#include "interp/step.h"

static const char *needs_other_processes(th_op *op) {
  (void)op;
  return "it needs several devices; run --hlo-distribute first";
}

const th_step_rule th_step_collective_rules[] = {
    {TH_HLO_ALL_GATHER, .objection = needs_other_processes},
    {TH_HLO_ALL_REDUCE, .objection = needs_other_processes},
    {TH_HLO_ALL_TO_ALL, .objection = needs_other_processes},
    {TH_HLO_COLLECTIVE_BROADCAST, .objection = needs_other_processes},
    {TH_HLO_COLLECTIVE_PERMUTE, .objection = needs_other_processes},
    {TH_HLO_COLLECTIVE_REDUCE, .objection = needs_other_processes},
    {TH_HLO_CROSS_REPLICA_SUM, .objection = needs_other_processes},
    {TH_HLO_PARTITION_ID, .objection = needs_other_processes},
    {TH_HLO_REDUCE_SCATTER, .objection = needs_other_processes},
    {TH_HLO_REPLICA_ID, .objection = needs_other_processes},
    {0},
};
