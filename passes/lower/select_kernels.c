// --select-kernels: chooses how each fusion runs, and says so in its attribute `kernel`: as a loop
// over "tiles", as a call of a kernel of the runtime, or as plain "loops".
#include "lower/kernels/kernel.h"
#include "lower/passes.h"

static bool select_kernel(th_layout *layout, void *small_loops) {
  th_op *fusion = layout->kernel.fusion;
  if (th_op_attr(fusion, "kernel"))
    return true;
  const th_kernel_rule *rule =
      th_choose_kernel_rule(&layout->kernel, *(bool *)small_loops && th_is_in_while(fusion));
  if (rule)
    th_op_set_attr(fusion, "kernel", th_attr_get_string(th_op_context(fusion), rule->name));
  return rule;
}

static bool run(th_pass *pass, th_op *function) {
  return th_visit_kernels(function, select_kernel, &(bool){th_pass_bool(pass, "small-loops")});
}

static const th_pass_option options[] = {
    {"small-loops", TH_OPTION_BOOL, "false", "In a while, write small products as loops"},
    {0},
};

const th_pass_def th_select_kernels_pass = {"select-kernels", "Choose the kernel of each fusion",
                                            .run = run, .options = options, .anchor = "func.func"};
