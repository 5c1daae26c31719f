// The func dialect, which every context has: functions, calls and returns.
#ifndef TINYHLO_DIALECTS_FUNC_H
#define TINYHLO_DIALECTS_FUNC_H

#include "tinyhlo/func.h"

extern const th_dialect_def th_func_dialect;

// func.constant and func.call_indirect, and the dialect's hook that makes the former.
void th_func_add_indirect_calls(th_dialect *dialect);
th_value *th_func_create_constant(th_builder *builder, th_attr *constant, th_type *type);

#endif
