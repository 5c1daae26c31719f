// The one calling convention of custom calls, for compiled code and the evaluator alike.
//
// The caller binds each operand and then each result to an entry of an array of buffers, and calls
// th_rt_custom_call, which finds the target by name among those of the env. Tuples are flattened
// and tokens are left out. The elements of a buffer lie in the layout that the op asks for.
#ifndef TINYHLO_RUNTIME_CUSTOM_CALL_H
#define TINYHLO_RUNTIME_CUSTOM_CALL_H

#include "runtime/env.h"

typedef struct th_rt_buffer_type {
  char element[16]; // as the text writes it: "f32", "ui8", "complex<f64>"
  int64_t rank;
  int64_t sizes[TH_RT_MAX_RANK]; // in the order of the op's type, whatever the layout
} th_rt_buffer_type;

typedef struct th_rt_buffer {
  void *data;
  const th_rt_buffer_type *type;
} th_rt_buffer;

typedef struct th_rt_call_descriptor {
  int64_t operand_count, result_count;
  int64_t config_size;
  // The target's name, a backend_config that is a string, and then the name and the value of each
  // entry of one that is a dictionary. A zero follows each, and an empty name ends the entries.
  char text[];
} th_rt_call_descriptor;

// What a target is given.
typedef struct th_rt_call {
  const th_rt_call_descriptor *descriptor;
  const th_rt_buffer *operands, *results;
  void *user_data;
} th_rt_call;

// Returns NULL, or a message that says why the call failed, which is copied at once.
typedef const char *th_rt_target_function(const th_rt_call *call);

// A link in the env's list. Of two with one name, the earlier counts.
typedef struct th_rt_target {
  const char *name;
  th_rt_target_function *function;
  void *user_data;
  const struct th_rt_target *next;
} th_rt_target;

// The backend_config if it is a string: `config_size` bytes and a zero.
static inline const char *th_rt_call_config(const th_rt_call_descriptor *descriptor) {
  return descriptor->text + strlen(descriptor->text) + 1;
}

// An entry of a backend_config that is a dictionary, or NULL. A string is itself, an integer or a
// boolean is in decimal, and anything else is as the text writes it.
TH_RT_KERNEL const char *th_rt_call_option(const th_rt_call_descriptor *descriptor,
                                           const char *name);

TH_RT_KERNEL void th_rt_bind_buffer(th_rt_buffer *buffers, int64_t index,
                                    const th_rt_buffer_type *type, void *data);

// Does nothing. Compiled code calls it after the call, so that a buffer is seen to be in use until
// then.
TH_RT_KERNEL void th_rt_unbind_buffer(void *data);

// A failure, or a target that the env lacks, is recorded under `site`.
TH_RT_KERNEL void th_rt_custom_call(th_rt_env *env, int64_t site,
                                    const th_rt_call_descriptor *descriptor,
                                    const th_rt_buffer *buffers);

// An assertion, by the same convention. Unless its first operand is true, the config is recorded as
// a failure, with the numbers that follow in place of {0}, {1} and so on, and a brace for {{.
TH_RT_KERNEL void th_rt_assert(th_rt_env *env, int64_t site,
                               const th_rt_call_descriptor *descriptor,
                               const th_rt_buffer *buffers);

#endif
