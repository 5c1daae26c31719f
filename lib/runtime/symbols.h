// The instruction sets of this machine, and the addresses of what generated code calls.
#ifndef TINYHLO_RUNTIME_SYMBOLS_H
#define TINYHLO_RUNTIME_SYMBOLS_H

#include "runtime/table.h"

// The widest instruction set that this machine runs.
th_rt_isa th_rt_best_isa(void);

// "baseline", "avx2" or "avx512".
const char *th_rt_isa_name(th_rt_isa isa);

// The address of a kernel, of a function of libm or libc, or of a helper that tcc's code calls;
// NULL if there is none. `isa` must be no wider than th_rt_best_isa().
th_rt_function *th_rt_lookup(th_rt_isa isa, const char *name);

#endif
