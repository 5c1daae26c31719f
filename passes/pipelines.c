// The pipelines that take a program to the evaluator, or on to the loop level.
#include "pipelines.h"

#include "tinyhlo/context.h"

#include <string.h>

static const char *truth(th_pass *pass, const char *option) {
  return th_pass_bool(pass, option) ? "true" : "false";
}

// Nothing here optimises, so that the evaluator can judge the passes that do.
static const char prepare_hlo[] = "hlo-expand-quantized,"
                                  "hlo-expand-ops," // makes the calls of composites
                                  "inline{force=true},"
                                  "xla-legalize-tf,"
                                  "shape-legalize-to-stablehlo,"
                                  "hlo-refine-shapes,"
                                  "hlo-expand-ops,"
                                  "chlo-legalize-to-stablehlo{keep-native=true},"
                                  "hlo-check-runnable,"
                                  "hlo-widen-accumulators";

static const char *build_hlo_to_loops(th_pass *pass) {
  return th_context_format(th_pass_context(pass),
                           "prepare-hlo,"
                           "hlo-expand-complex,"
                           "hlo-unroll,"
                           "hlo-unroll-short-axes,"
                           "hlo-merge-short-axes,"
                           "algebraic-simplify{fold=%s},"
                           "cse,"
                           "hlo-localize-updates,"
                           "hlo-slice-scatters,"
                           "hlo-expand-scans,"
                           "hlo-tile-attention,"
                           "hlo-channels-last,"
                           "hlo-split-reductions,"
                           "hlo-widen,"
                           "hlo-keep-narrow,"
                           "hlo-extract-sort-keys,"
                           "hlo-hoist-invariants,"
                           "hlo-fuse,"
                           "hlo-order-reads,"
                           "hlo-lower-to-loops{fusions=%s profile=%s},"
                           "int-range-optimizations,"
                           "plan-buffers",
                           truth(pass, "fold"), th_pass_string(pass, "fusions"),
                           truth(pass, "profile"));
}

static const char *build_lower_to_loops(th_pass *pass) {
  const char *small_loops =
      strcmp(th_pass_string(pass, "fusions"), "strips") != 0 ? "true" : "false";
  return th_context_format(th_pass_context(pass),
                           "hlo-bufferize,"
                           "select-kernels{small-loops=%s},"
                           "assign-layouts,"
                           "tile-fusions,"
                           "pack-operands,"
                           "%s"
                           "select-strips{fusions=%s},"
                           "kernels-to-loops{small-loops=%s}",
                           small_loops, th_pass_bool(pass, "profile") ? "time-kernels," : "",
                           th_pass_string(pass, "fusions"), small_loops);
}

// It leaves out the passes that serve a CPU's vectors and caches.
static const char *build_hlo_to_gpu(th_pass *pass) {
  return th_context_format(th_pass_context(pass),
                           "prepare-hlo,"
                           "hlo-expand-complex,"
                           "hlo-unroll,"
                           "hlo-expand-top-k,"
                           "algebraic-simplify{fold=%s},"
                           "cse,"
                           "hlo-localize-updates,"
                           "hlo-expand-scans,"
                           "hlo-widen,"
                           "hlo-extract-sort-keys,"
                           "hlo-hoist-invariants,"
                           "hlo-fuse{few-buffers=true},"
                           "hlo-order-reads,"
                           "hlo-bufferize,"
                           "kernels-to-gpu,"
                           "plan-buffers",
                           truth(pass, "fold"));
}

#define FOLD_OPTION                                                                                \
  { "fold", TH_OPTION_BOOL, "true", "Evaluate ops on constants, beyond those that decide a shape" }

static const th_pass_option gpu_options[] = {FOLD_OPTION, {0}};

static const th_pass_option loops_options[] = {
    FOLD_OPTION,
    {"fusions", TH_OPTION_STRING, "chains", "As for --select-strips"},
    {"profile", TH_OPTION_BOOL, "false", "Time each fusion and copy"},
    {0},
};

const th_pass_def th_prepare_hlo_pipeline = {
    "prepare-hlo", "Take any runnable input to static HLO that the evaluator can run",
    .pipeline = prepare_hlo};

const th_pass_def th_hlo_to_loops_pipeline = {
    "hlo-to-loops", "Take any runnable input to the loop level", .build = build_hlo_to_loops,
    .options = loops_options};

const th_pass_def th_hlo_to_gpu_pipeline = {"hlo-to-gpu",
                                            "Take any runnable input to kernels for a GPU",
                                            .build = build_hlo_to_gpu, .options = gpu_options};

// It has no `fold`.
const th_pass_def th_hlo_lower_to_loops_pipeline = {
    "hlo-lower-to-loops", "Take fused HLO through the kernel level to the loop level",
    .build = build_lower_to_loops, .options = loops_options + 1};
