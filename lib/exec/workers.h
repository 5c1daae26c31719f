// The threads that run devices. All programs share them, and they wait between calls.
#ifndef TINYHLO_EXEC_WORKERS_H
#define TINYHLO_EXEC_WORKERS_H

#include "runtime/pool.h"

#include <stdbool.h>

// `pool` is the job's alone, or NULL if it has only its own thread.
typedef void th_worker_job(void *data, int index, th_rt_pool *pool);

// Runs jobs 0 to `count` - 1 all at once, the first on the calling thread, each with so many
// threads. Returns false, and runs none, if it cannot have the threads. `spins` has idle ones stay
// awake for a moment.
bool th_run_at_once(th_worker_job *job, void *data, int count, int threads_each, bool spins);

#endif
