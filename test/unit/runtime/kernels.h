// What the tests of kernels share.
#ifndef TINYHLO_TEST_KERNELS_H
#define TINYHLO_TEST_KERNELS_H

#include "runtime/symbols.h"
#include "unit.h"

// A test that runs once for each instruction set of this machine, which is `_i`.
#define ISA_TEST(name) LOOP_TEST(name, (int)th_rt_best_isa() + 1)

// A declared kernel for an instruction set, with its type: KERNEL(_i, th_rt_copy)(env, ...).
#define KERNEL(isa, name) ((__typeof__(name) *)th_rt_lookup((th_rt_isa)(isa), #name))

#endif
