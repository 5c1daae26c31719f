// The inside of options, programs and instances.
#ifndef TINYHLO_EXEC_PROGRAM_H
#define TINYHLO_EXEC_PROGRAM_H

#include "exec/code.h"
#include "ir/sharing.h"
#include "parallel/communicator.h"
#include "runtime/custom_call.h"
#include "runtime/pool.h"
#include "runtime/state.h"
#include "tinyhlo/location.h"
#include "tinyhlo/program.h"

// One call of th_options_set_argument_shape or th_options_bind_argument.
typedef struct {
  int index;
  bool is_binding;
  th_ints shape;
  const void *data;
} th_argument_option;

// Where the devices of a program run.
typedef struct {
  int count;                     // 0 for a program that needs no communicator
  int own;                       // the first that this process runs
  const th_transport *transport; // NULL for threads
  const int64_t *processes;      // else, that of each device
  int processors;                // that those of this process share
  // A call's lists have each device's own arguments and results, one device after another.
  bool takes_shards;
  bool exchanges; // whether any device may wait for another
  bool has_host_scheduler;
} th_devices;

// All zeros are the defaults. What the pointers lead to lasts as long as the context.
struct th_options {
  th_context *context;
  th_backend backend;
  struct th_device *device;
  const char *entry, *isa, *prefix, *weights_name;
  void *weights_output;
  TH_VECTOR(th_argument_option) arguments;
  bool skips_folding, skips_cache, profiles, has_main;
  int threads;
  th_scheduler *scheduler;
  void *scheduler_data;
  const th_rt_target *targets;
  th_devices devices; // as th_options_set_processes leaves them
  const char *processes_fault;
};

// A copy of the list, which lasts as long as `owner`.
const th_rt_target *th_targets_copy(th_context *owner, const th_rt_target *targets);

// A place at which a call may fail or is timed.
typedef struct {
  th_attr *location; // in the module's context, so good only for its handler
  th_position position;
  const char *label; // or NULL
} th_program_site;

// Runs one call. It tells of a failure through th_instance_fail, or through the th_rt_env.
typedef void th_runner(th_instance *instance, void *const *arguments, void *const *results);

// What runs a program: machine code, the evaluator or a GPU.
typedef struct {
  // Adds a site for each place at which a call may fail.
  bool (*load)(th_program *program, th_op *entry, const th_options *options, th_site_list *sites);
  th_runner *run;
  // The rest may be NULL. `unload` and `stop` are called even after a failure.
  void (*unload)(th_program *program);
  // Returns NULL, or why it failed. An engine that has this keeps the workspace itself.
  const char *(*start)(th_instance *instance);
  void (*stop)(th_instance *instance);
} th_engine;

extern const th_engine th_code_engine, th_evaluation_engine;

// Nothing here changes after th_program_create.
struct th_program {
  th_context *context; // its own, which holds the program and all that it needs
  th_call_signature signature;
  th_context_link *origin; // the module's context
  th_type **origin_types;  // of the arguments and then the results, while that lives
  th_rt_env env;           // as each instance starts with it
  th_rt_pool *pool;

  const th_engine *engine;
  th_rt_isa isa;
  th_devices devices;
  th_code code;
  void *loaded;           // instead, what another engine keeps
  th_program_site *sites; // by number, with the entry as 0
  int site_count;         // without the entry
  size_t globals_size;
  bool profiles;
};

struct th_instance {
  th_program *program;
  th_rt_state state;
  void *workspace, *own_workspace, *own_globals;
  int64_t call_count;
  volatile int stop;
  bool has_given_seed;
  unsigned seeded_generation; // of the process, when the system gave the seed

  void *crew;          // instead of all that runs a device, if the program has several
  void *started;       // what the engine's `start` made
  th_context *context; // the evaluator's, from the first call on
  th_op *evaluated;

  const th_program_site *failed_site; // of the latest call, or NULL
  int message_start;                  // in `error`, after the position
  char error[1024];
};

// For tcc or cc.
const th_c_target *th_backend_target(const th_options *options);

// `entry` is ready for the engine, and has this signature.
th_program *th_program_create(const th_engine *engine, th_op *entry,
                              const th_call_signature *signature, const th_options *options);

// Makes this the failure of the running call, unless it has one.
void th_instance_fail(th_instance *instance, int64_t site, const char *message);

// As th_instance_call, but with `run` for the engine's own.
bool th_instance_run(th_instance *instance, th_runner *run, void *const *arguments,
                     void *const *results);

// The part of that which runs one device, until `stop` is set. It leaves the flag as it is, and the
// thread in the default floating-point mode.
void th_instance_run_until(th_instance *instance, volatile int *stop, th_runner *run,
                           void *const *arguments, void *const *results);
// An instance for one device.
th_instance *th_instance_create_alone(th_program *program, void *workspace);

// ---- devices.c

size_t th_devices_workspace_size(const th_program *program);
// False if memory runs out.
bool th_devices_start(th_instance *whole);
void th_devices_stop(th_instance *whole);
th_runner th_devices_run;

#endif
