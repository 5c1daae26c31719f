// The func dialect, which every context has: functions, calls and returns.
#ifndef TINYHLO_DIALECTS_FUNC_H
#define TINYHLO_DIALECTS_FUNC_H

#include "tinyhlo/dialect.h"

enum {
  // sym_name, function_type, and optionally sym_visibility, arg_attrs and res_attrs. The region of
  // a declaration is empty.
  TH_FUNC_FUNC = TH_KINDS_FUNC,
  TH_FUNC_RETURN,
  TH_FUNC_CALL, // callee
};

extern const th_dialect_def th_func_dialect;

// The function type of an op with the trait TH_FUNCTION.
th_type *th_func_type(th_op *function);
void th_func_set_type(th_op *function, th_type *type);

#endif
