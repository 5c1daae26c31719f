// What all programs of a process share, and what keeps it usable in the child of a fork.
#ifndef TINYHLO_EXEC_PROCESS_H
#define TINYHLO_EXEC_PROCESS_H

#include "runtime/pool.h"

// To be held inside libtcc and the dynamic loader, which have global state. A fork waits for it.
// Nothing may jump out, or call the host, while it is held.
void th_process_lock(void);
void th_process_unlock(void);

// A pool of the caller's own; or for 0 threads the shared one, which lasts while anyone has it.
// NULL if memory runs out.
th_rt_pool *th_process_acquire_pool(int threads);
// Ignores NULL.
void th_process_release_pool(th_rt_pool *pool);

// Is never 0, and changes in the child of each fork.
unsigned th_process_generation(void);

#endif
