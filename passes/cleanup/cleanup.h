// The passes that suit any dialect.
#ifndef TINYHLO_CLEANUP_CLEANUP_H
#define TINYHLO_CLEANUP_CLEANUP_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_canonicalize_pass;
extern const th_pass_def th_cse_pass;
extern const th_pass_def th_inline_pass;
extern const th_pass_def th_loop_invariant_code_motion_pass;
extern const th_pass_def th_mem2reg_pass;
extern const th_pass_def th_sccp_pass;
extern const th_pass_def th_strip_debuginfo_pass;
extern const th_pass_def th_symbol_dce_pass;
extern const th_pass_def th_view_op_graph_pass;

#endif
