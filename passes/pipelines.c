// The two pipelines that take a program to the evaluator, or on to the loop level.
#include "pipelines.h"

#include "tinyhlo/context.h"

static const char *truth(th_pass *pass, const char *option) {
  return th_pass_bool(pass, option) ? "true" : "false";
}

// Nothing here optimises, so that the evaluator can judge the passes that do.
static const char prepare_hlo[] = "hlo-expand-ops," // makes the calls of composites
                                  "inline{force=true},"
                                  "xla-legalize-tf,"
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
                           "algebraic-simplify{fold=%s},"
                           "cse,"
                           "hlo-expand-scans,"
                           "hlo-split-reductions,"
                           "hlo-widen,"
                           "hlo-extract-sort-keys,"
                           "hlo-hoist-invariants,"
                           "hlo-fuse,"
                           "hlo-lower-to-loops{fusions=%s profile=%s},"
                           "plan-buffers",
                           truth(pass, "fold"), th_pass_string(pass, "fusions"),
                           truth(pass, "profile"));
}

static const th_pass_option loops_options[] = {
    {"fold", TH_OPTION_BOOL, "true", "Evaluate ops on constants, beyond those that decide a shape"},
    {"fusions", TH_OPTION_STRING, "strips", "As for --hlo-lower-to-loops"},
    {"profile", TH_OPTION_BOOL, "false", "As for --hlo-lower-to-loops"},
    {0},
};

const th_pass_def th_prepare_hlo_pipeline = {
    "prepare-hlo", "Take any runnable input to static HLO that the evaluator can run",
    .pipeline = prepare_hlo};

const th_pass_def th_hlo_to_loops_pipeline = {
    "hlo-to-loops", "Take any runnable input to the loop level", .build = build_hlo_to_loops,
    .options = loops_options};
