// --hlo-distribute, for th_compile and the registry.
#ifndef TINYHLO_PASSES_DISTRIBUTE_H
#define TINYHLO_PASSES_DISTRIBUTE_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_distribute_pipeline, th_expand_run_parallel_pass, th_partition_pass,
    th_lower_collectives_pass;

// Whether the module has ops that only those passes can make runnable.
bool th_needs_distributing(th_op *module);

#endif
