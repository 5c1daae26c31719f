// The pipelines that take a program towards running.
#ifndef TINYHLO_PIPELINES_H
#define TINYHLO_PIPELINES_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_prepare_hlo_pipeline, th_hlo_to_loops_pipeline, th_hlo_to_gpu_pipeline,
    th_hlo_lower_to_loops_pipeline;

#endif
