// Lets Ctrl-C stop a call. Python acts on a signal only between its own instructions, so while the
// main thread is in a call, a handler that cancels the call stands in front of Python's.
#ifndef TINYHLO_PYTHON_INTERRUPTS_H
#define TINYHLO_PYTHON_INTERRUPTS_H

#include "tinyhlo/program.h"

#include <stdatomic.h>

typedef struct interrupt_watch {
  struct interrupt_watch *outer; // of the call whose callback makes this one
  th_instance *instance;         // NULL if nothing is watched
  atomic_bool was_interrupted;
} interrupt_watch;

bool is_main_thread(void);
// Needs the GIL. Watches only if Ctrl-C would raise KeyboardInterrupt: a handler of the user's may
// want the work to go on.
void start_watching(interrupt_watch *watch, th_instance *instance);
// Returns whether the instance was cancelled, perhaps too late to stop the call.
bool stop_watching(interrupt_watch *watch);

#endif
