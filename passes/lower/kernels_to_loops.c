// --kernels-to-loops: rewrites each function of the kernel level as one of the loop level. Here
// memrefs lose their types, and the parameters of kernels become the bytes of descriptors.
//
//   func.func @main(%x: memref<8xf32> {tinyhlo.argument = tensor<8xf32>}, ...)
//   func.func @main(%x: memref<?xi8> {tinyhlo.argument = tensor<8xf32>}, ...)
#include "ir/context.h"
#include "lower/kernels/product.h"
#include "lower/passes.h"

static bool check_layouts(const th_kernel_rule *rule, const th_kernel *kernel) {
  for (int i = 0; !rule->takes_strided_outputs && i < kernel->outputs.count; i++)
    if (!th_view_is_row_major(kernel->outputs.at[i]))
      return th_op_error(kernel->fusion, "needs output %d to be row-major", i);
  th_layout layout = {.kernel = *kernel};
  if (rule->lay_out && !rule->lay_out(&layout))
    return false;
  return !layout.needs_copy ||
         th_op_error(kernel->fusion, "has an input that %s cannot read; run --assign-layouts first",
                     rule->name);
}

static bool lower_kernel(th_lowering *lowering, th_op *op) {
  if (th_op_kind(op) == TH_TINYHLO_PACK)
    return th_lower_pack(lowering, op);
  if (op->result_count)
    return th_op_error(op, "is no op of the kernel level");
  th_kernel kernel = th_kernel_of(lowering->arena, op);
  const th_kernel_rule *rule = th_kernel_rule_of(&kernel);
  return rule && check_layouts(rule, &kernel) && rule->lower(lowering, &kernel);
}

static bool run(th_pass *pass, th_op *module) {
  th_arena arena = th_context_scratch(th_pass_context(pass));
  th_lowering lowering = {th_loops_create(module, &arena), &arena, .lower_kernel = lower_kernel,
                          .small_loops = th_pass_bool(pass, "small-loops")};
  bool is_done = th_lower_functions(&lowering, th_lower_block);
  th_loops_destroy(&lowering.loops);
  th_arena_free(&arena);
  return is_done;
}

static const th_pass_option options[] = {
    {"small-loops", TH_OPTION_BOOL, "false", "In a while, write small copies as loops"},
    {0},
};

const th_pass_def th_kernels_to_loops_pass = {
    "kernels-to-loops", "Lower the kernel level to loops over bytes, and calls of kernels",
    .run = run, .options = options, .anchor = "builtin.module"};
