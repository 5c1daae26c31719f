// Programs for several devices, which are threads of this process or processes of MPI's.
//
// th_compile and th_instance_call take such a program like any other. A call takes whole arguments
// and gives whole results, and runs each device on a thread of its own. Over MPI, each process
// makes the same call, and runs one device.
//
// A custom call that a device makes may run beside those of the others. `infeed`, `outfeed`, and a
// `send` or `recv` with the host are custom calls of these names, whose config is the op's own, or
// its channel's number. th_options_add_target serves them, with any number of devices.
#ifndef TINYHLO_PARALLEL_H
#define TINYHLO_PARALLEL_H

#include "program.h"

TH_BEGIN_API

// Its attribute mhlo.num_replicas times mhlo.num_partitions; or without those, what its meshes and
// its interpreter.run_parallel ops need.
int th_module_device_count(th_op *module);

// The device that makes the call, from 0.
int th_call_device(const th_call *call);

// Joins the processes that Open MPI's mpirun has started, until this one exits. Sets their number
// and this one's among them; without mpirun, 1 and 0. Returns NULL, or why it failed.
const char *th_processes_join(int *index, int *count);
// Has device i run in process `processes[i]`, of which this must be one. One thread at a time may
// call such programs. If a call fails, it prints its error and ends all processes, since nothing
// else would release those that wait for it.
void th_options_set_processes(th_options *options, th_ints processes);

TH_END_API

#endif
