// What a program that links the plugin, such as the Python package, may add to it.
#ifndef TINYHLO_PJRT_HOST_H
#define TINYHLO_PJRT_HOST_H

#include "tinyhlo/program.h"

// What serves a custom call: a target of tinyhlo's, or else the stages of a handler of XLA's FFI.
typedef struct {
  th_target *target;
  void *data;
  void *stages[4]; // instantiate, prepare, initialize and execute; only the last is needed
} pjrt_target;

// th_instance_call, or the like.
typedef bool pjrt_caller(th_instance *instance, void *const *arguments, void *const *results);
// For th_device_buffers.
pjrt_caller pjrt_call_on_gpu;

typedef struct {
  // Asked about each custom call that is compiled. Those that it declines are left to tinyhlo.
  bool (*find_target)(const char *name, pjrt_target *target);
  // Makes the calls of programs with loops. Sets `was_cancelled` if it stopped one.
  bool (*call)(pjrt_caller *caller, th_instance *instance, void *const *arguments,
               void *const *results, bool *was_cancelled);
} pjrt_host;

// To be set before the first compile.
extern pjrt_host pjrt_the_host;

// Registers the type of an FFI handler's state, by its XLA_FFI_TypeId and XLA_FFI_TypeInfo or NULL.
// Returns false if memory runs out.
bool pjrt_ffi_add_type(int64_t *id, const void *info);

#endif
