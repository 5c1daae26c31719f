// A signal that the host handles or ignores is left alone, since it need not mean an end.
#include "support/interrupts.h"

#include <stddef.h>

const int th_interrupt_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, 0};

void th_interrupts_defer(th_interrupts *interrupts) {
  sigemptyset(&interrupts->deferred);
  pthread_sigmask(SIG_BLOCK, NULL, &interrupts->old_mask);
  for (const int *number = th_interrupt_signals; *number; number++) {
    struct sigaction action;
    if (sigaction(*number, NULL, &action) == 0 && !sigismember(&interrupts->old_mask, *number) &&
        action.sa_handler != SIG_IGN &&
        (action.sa_handler == SIG_DFL || (action.sa_flags & SA_RESETHAND)))
      sigaddset(&interrupts->deferred, *number);
  }
  pthread_sigmask(SIG_BLOCK, &interrupts->deferred, NULL);
}

void th_interrupts_allow(const th_interrupts *interrupts) {
  pthread_sigmask(SIG_SETMASK, &interrupts->old_mask, NULL);
}
