// Asking the system where a stack ends is slow, so that waits until recursion has used some of it.
// Stacks grow downwards on every supported machine.
#include "runtime/recursion.h"

#include "runtime/check.h"

#include <stdio.h>

enum {
  TH_RT_STACK_UNASKED = 16 << 10,
  TH_RT_STACK_RESERVE = 64 << 10,  // for libc and signal handlers
  TH_RT_STACK_ASSUMED = 896 << 10, // of the 1 MiB that the manual asks for
};

// Before glibc 2.34 these were in a library that standalone C does not link.
#if !defined(TH_RT_STANDALONE) || (defined(__GLIBC__) && __GLIBC__ * 100 + __GLIBC_MINOR__ >= 234)
#include <pthread.h>

#ifndef _GNU_SOURCE
int pthread_getattr_np(pthread_t thread, pthread_attr_t *attributes);
int pthread_attr_getstack(const pthread_attr_t *attributes, void **address, size_t *size);
#endif

// 0 if `address` is on another stack than the thread's own, such as a coroutine's.
static uintptr_t th_rt_stack_bottom(uintptr_t address) {
  pthread_attr_t attributes;
  void *bottom = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0)
    return 0;
  pthread_attr_getstack(&attributes, &bottom, &size);
  pthread_attr_destroy(&attributes);
  return address - (uintptr_t)bottom < size ? (uintptr_t)bottom : 0;
}
#else
#define th_rt_stack_bottom(address) 0
#endif

static int th_rt_has_room(th_rt_stack *stack, uintptr_t here, int64_t need) {
  if (!stack->start) {
    stack->start = here;
    stack->floor = here - TH_RT_STACK_UNASKED;
  }
  if (here < stack->floor + (uintptr_t)need && !stack->knows_floor) {
    uintptr_t bottom = th_rt_stack_bottom(here);
    stack->floor = (bottom ? bottom : stack->start - TH_RT_STACK_ASSUMED) + TH_RT_STACK_RESERVE;
    stack->knows_floor = 1;
  }
  return here >= stack->floor + (uintptr_t)need;
}

TH_RT_KERNEL int th_rt_descend(th_rt_state *state, int64_t site, int64_t need) {
  th_rt_stack *stack = &state->stack;
#ifdef __GNUC__
  // A sanitizer may keep local variables off the stack.
  uintptr_t here = (uintptr_t)__builtin_frame_address(0);
#else
  uintptr_t here = (uintptr_t)&stack;
#endif
  if (stack->depth < TH_RT_MAX_DEPTH && th_rt_has_room(stack, here, need)) {
    stack->depth++;
    return 1;
  }
  char message[80];
  snprintf(message, sizeof message,
           stack->depth < TH_RT_MAX_DEPTH ? "recursion fills the thread's stack at a depth of %d"
                                          : "recursion goes beyond the limit of %d levels",
           (int)stack->depth);
  th_rt_fail(&state->env, site, message);
  return 0;
}

TH_RT_KERNEL void th_rt_ascend(th_rt_state *state) { state->stack.depth--; }
