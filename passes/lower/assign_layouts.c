// --assign-layouts: copies each operand that does not lie as its kernel needs it. Most kernels read
// through any strides, and need nothing.
//
//   tinyhlo.fusion(%transposed) ...   =>   tinyhlo.copy %transposed to %dense
//                                          tinyhlo.fusion(%dense) ...
#include "lower/kernels/kernel.h"
#include "lower/passes.h"

static bool lay_out(th_layout *layout, void *data) {
  (void)data;
  const th_kernel_rule *rule = th_kernel_rule_of(&layout->kernel);
  return rule && (!rule->lay_out || rule->lay_out(layout));
}

static bool run(th_pass *pass, th_op *function) {
  (void)pass;
  return th_visit_kernels(function, lay_out, NULL);
}

const th_pass_def th_assign_layouts_pass = {
    "assign-layouts", "Copy the operands that do not lie as their kernels need", .run = run,
    .anchor = "func.func"};
