// Registers the passes that suit any dialect.
#include "cleanup/cleanup.h"

#include "tinyhlo/registry.h"

bool th_register_cleanup_passes(th_context *context) {
  static const th_pass_def *const passes[] = {
      &th_canonicalize_pass,    &th_cse_pass,
      &th_inline_pass,          &th_loop_invariant_code_motion_pass,
      &th_mem2reg_pass,         &th_sccp_pass,
      &th_strip_debuginfo_pass, &th_symbol_dce_pass,
      &th_view_op_graph_pass};
  for (int i = 0; i < TH_COUNT(passes); i++)
    if (!th_pass_register(context, passes[i]))
      return false;
  return true;
}
