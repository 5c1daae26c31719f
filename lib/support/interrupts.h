// Puts off Ctrl-C and the like while a temporary file exists, so that it can be removed first.
#ifndef TINYHLO_SUPPORT_INTERRUPTS_H
#define TINYHLO_SUPPORT_INTERRUPTS_H

#include <signal.h>

// The signals that ask a process to end. The list ends in 0.
extern const int th_interrupt_signals[];

typedef struct {
  sigset_t deferred, old_mask;
} th_interrupts;

// Blocks, on this thread, those that would end the process: they have no handler, or a handler
// that runs only once.
void th_interrupts_defer(th_interrupts *interrupts);
// Any that has come meanwhile now takes effect.
void th_interrupts_allow(const th_interrupts *interrupts);

#endif
