// The passes that take the kernel level to the loop level, in the order in which they run.
#ifndef TINYHLO_LOWER_PASSES_H
#define TINYHLO_LOWER_PASSES_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_select_kernels_pass, th_assign_layouts_pass, th_tile_fusions_pass,
    th_pack_operands_pass, th_time_kernels_pass, th_select_strips_pass, th_kernels_to_loops_pass,
    th_plan_buffers_pass;

#endif
