// --select-kernels: chooses how each fusion runs, and says so in its attribute `kernel`: as a loop
// over "tiles", as a call of a kernel of the runtime, or as scalar "loops", which are slow and
// right.
#include "lower/kernels/kernel.h"
#include "lower/passes.h"

static bool select_kernel(th_layout *layout, void *data) {
  (void)data;
  th_op *fusion = layout->kernel.fusion;
  if (th_op_attr(fusion, "kernel"))
    return true;
  const th_kernel_rule *rule = th_choose_kernel_rule(&layout->kernel);
  if (rule)
    th_op_set_attr(fusion, "kernel", th_attr_get_string(th_op_context(fusion), rule->name));
  return rule;
}

static bool run(th_pass *pass, th_op *function) {
  (void)pass;
  return th_visit_kernels(function, select_kernel, NULL);
}

const th_pass_def th_select_kernels_pass = {"select-kernels", "Choose the kernel of each fusion",
                                            .run = run, .anchor = "func.func"};
