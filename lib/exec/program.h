// The inside of options, programs and instances.
#ifndef TINYHLO_EXEC_PROGRAM_H
#define TINYHLO_EXEC_PROGRAM_H

#include "exec/code.h"
#include "runtime/custom_call.h"
#include "runtime/pool.h"
#include "runtime/state.h"
#include "tinyhlo/program.h"

#include <pthread.h>

// One call of th_options_set_argument_shape or th_options_bind_argument.
typedef struct {
  int index;
  bool is_binding;
  th_ints shape;
  const void *data;
} th_argument_option;

// All zeros are the defaults. What the pointers lead to lasts as long as the context.
struct th_options {
  th_context *context;
  th_backend backend;
  const char *entry, *isa, *prefix;
  TH_VECTOR(th_argument_option) arguments;
  bool skips_folding, skips_cache, profiles, has_main;
  int threads;
  th_scheduler *scheduler;
  void *scheduler_data;
  const th_rt_target *targets;
};

struct th_program {
  th_context *context;
  th_attr *location; // of the entry
  th_call_signature signature;
  th_rt_env env; // as each instance starts with it
  th_rt_pool *pool;

  th_code code;
  const th_site *sites;
  int site_count;
  size_t globals_size;
  bool profiles;

  th_op *evaluated;     // the entry, if the back end is the evaluator
  pthread_mutex_t lock; // which it holds while it uses the context
};

struct th_instance {
  th_program *program;
  th_rt_state state;
  void *workspace, *own_workspace, *own_globals;
  int64_t call_count;
  volatile int stop;
  bool has_given_seed;
  unsigned seeded_generation; // of the process, when the system gave the seed
};

// NULL for the evaluator.
const th_c_target *th_backend_target(th_backend backend);

// `entry` is ready for the back end that `options` name, and has this signature.
th_program *th_program_create(th_op *entry, const th_call_signature *signature,
                              const th_options *options);

#endif
