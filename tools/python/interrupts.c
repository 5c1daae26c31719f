#define Py_LIMITED_API 0x030B0000 // NOLINT(readability-identifier-naming)
#include <Python.h>

#include "interrupts.h"

#include <sched.h>
#include <signal.h>

static _Atomic(interrupt_watch *) innermost;
static atomic_int running_handlers;
static struct sigaction pythons_action;

static void on_interrupt(int number) {
  running_handlers++;
  pythons_action.sa_handler(number);
  for (interrupt_watch *watch = innermost; watch; watch = watch->outer) {
    watch->was_interrupted = true;
    th_instance_cancel(watch->instance);
  }
  running_handlers--;
}

bool is_main_thread(void) {
  static _Thread_local int answer; // a system call would cost as much as a small program
  if (!answer)
    answer = gettid() == getpid() ? 1 : -1;
  return answer > 0;
}

static bool interrupt_raises(void) {
  static PyObject *get_handler, *default_handler;
  if (!default_handler) {
    PyObject *module = PyImport_ImportModule("_signal");
    get_handler = module ? PyObject_GetAttrString(module, "getsignal") : NULL;
    default_handler = get_handler ? PyObject_GetAttrString(module, "default_int_handler") : NULL;
    Py_XDECREF(module);
  }
  PyObject *handler = default_handler ? PyObject_CallFunction(get_handler, "i", SIGINT) : NULL;
  Py_XDECREF(handler);
  PyErr_Clear();
  return handler && handler == default_handler;
}

static bool take_over(void) {
  struct sigaction action;
  if (sigaction(SIGINT, NULL, &action) || action.sa_flags & SA_SIGINFO ||
      action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN)
    return false;
  // Another library's handler may pass signals on to this one, which must then not call it.
  if (pythons_action.sa_handler && action.sa_handler != pythons_action.sa_handler)
    return true;
  pythons_action = action;
  action.sa_handler = on_interrupt;
  return !sigaction(SIGINT, &action, NULL);
}

// The handler stays in place afterwards, where it only passes the signal on.
void start_watching(interrupt_watch *watch, th_instance *instance) {
  *watch = (interrupt_watch){0};
  if (!is_main_thread() || !interrupt_raises() || !take_over())
    return;
  *watch = (interrupt_watch){innermost, instance, false};
  innermost = watch;
}

bool stop_watching(interrupt_watch *watch) {
  if (!watch->instance)
    return false;
  innermost = watch->outer;
  while (running_handlers) // on another thread, which may still hold the instance
    sched_yield();
  return watch->was_interrupted;
}
