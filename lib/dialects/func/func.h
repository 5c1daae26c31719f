// The func dialect, which every context has: functions, calls and returns.
#ifndef TINYHLO_DIALECTS_FUNC_H
#define TINYHLO_DIALECTS_FUNC_H

#include "tinyhlo/func.h"

extern const th_dialect_def th_func_dialect;

#endif
