// JAX's exports for several platforms, whose first argument is the index of the one to run as.
#ifndef TINYHLO_PASSES_PLATFORM_H
#define TINYHLO_PASSES_PLATFORM_H

#include "exec/program.h"

// If `entry` uses a platform index, gives it the CPU's value and erases the other platforms' code.
// The argument is then unused. Fails if no platform is the CPU, or if it is unclear which is.
bool th_select_cpu_platform(th_op *entry, const th_options *options);

// Removes the unused platform index from the signature, if there is one.
void th_erase_platform_index(th_op *entry);

#endif
