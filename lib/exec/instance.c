// Instances, and calls. A call changes only its instance, so threads can share a program.
#include "exec/process.h"
#include "exec/program.h"
#include "runtime/heap.h"
#include "tinyhlo/attr.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

// Huge pages spare a large workspace most of its page faults and TLB misses.
static void *allocate_workspace(size_t size) {
  void *memory;
  if (posix_memalign(&memory, size >= HUGE_PAGE ? HUGE_PAGE : TH_WORKSPACE_ALIGNMENT, size + 1))
    return NULL;
#ifdef MADV_HUGEPAGE
  if (size >= HUGE_PAGE)
    madvise(memory, size, MADV_HUGEPAGE);
#endif
  return memory;
}

// They start as zeros, and the first call gives them their values.
static bool allocate_globals(th_instance *instance) {
  unsigned char *memory = instance->own_globals =
      calloc(1, instance->program->globals_size + TH_WORKSPACE_ALIGNMENT);
  if (memory)
    instance->state.env.globals = memory + -(uintptr_t)memory % TH_WORKSPACE_ALIGNMENT;
  return memory;
}

// A pool starts its threads at its first job. That allocates, which a call must not.
static void start_threads(const th_program *program) {
  if (program->env.scheduler == th_rt_pool_run && program->engine == &th_code_engine &&
      !program->devices.count)
    th_rt_pool_start(program->pool);
}

static th_instance *create(th_program *program, void *workspace, bool has_crew) {
  if ((uintptr_t)workspace % TH_WORKSPACE_ALIGNMENT) {
    th_link_report(program->origin, program->sites[0].location,
                   "the workspace is not aligned to 64 bytes");
    return NULL;
  }
  size_t size = th_program_workspace_size(program);
  size_t timings = program->profiles ? (size_t)program->site_count + 1 : 0;
  th_instance *instance = calloc(1, sizeof *instance + timings * sizeof(th_rt_timing));
  bool needs_workspace = !workspace && !program->engine->start;
  void *own_workspace = instance && needs_workspace ? allocate_workspace(size) : NULL;
  if (!instance || (needs_workspace && !own_workspace)) {
    char message[100];
    snprintf(message, sizeof message, "there is not enough memory for a workspace of %zu bytes",
             size);
    th_link_report(program->origin, program->sites[0].location, message);
    free(instance);
    return NULL;
  }
  *instance = (th_instance){program,
                            {program->env, .timings = timings ? (void *)(instance + 1) : NULL},
                            workspace ? workspace : own_workspace,
                            .own_workspace = own_workspace};
  const char *problem = program->engine->start ? program->engine->start(instance) : NULL;
  if (program->globals_size && !allocate_globals(instance))
    problem = "there is not enough memory for the mutable globals";
  if (has_crew && !th_devices_start(instance))
    problem = "there is not enough memory for its devices";
  if (problem) {
    th_link_report(program->origin, program->sites[0].location, problem);
    th_instance_destroy(instance);
    return NULL;
  }
  start_threads(program);
  return instance;
}

th_instance *th_instance_create(th_program *program, void *workspace) {
  return create(program, workspace, program->devices.count);
}

th_instance *th_instance_create_alone(th_program *program, void *workspace) {
  return create(program, workspace, false);
}

void th_instance_destroy(th_instance *instance) {
  if (!instance)
    return;
  if (instance->crew)
    th_devices_stop(instance);
  if (instance->program->engine->stop)
    instance->program->engine->stop(instance);
  th_context_destroy(instance->context);
  free(instance->own_workspace);
  free(instance->own_globals);
  free(instance);
}

void th_instance_set_seed(th_instance *instance, uint64_t seed) {
  instance->state.env.seed = seed;
  instance->state.env.calls_made = 0;
  instance->has_given_seed = true;
}

// The child of a fork must not draw what its parent does.
static void seed_from_system(th_instance *instance) {
  if (instance->has_given_seed || instance->seeded_generation == th_process_generation())
    return;
  instance->seeded_generation = th_process_generation();
  uint64_t *seed = &instance->state.env.seed;
  if (getrandom(seed, sizeof *seed, GRND_NONBLOCK) == sizeof *seed)
    return;
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  *seed = th_hash_word(th_hash_word((uintptr_t)instance, (uint64_t)getpid()),
                       (uint64_t)now.tv_sec << 30 | (uint64_t)now.tv_nsec);
}

// ---- Calls

void th_instance_fail(th_instance *instance, int64_t site, const char *message) {
  enum { LONGEST_PATH = 400 }; // of which the end tells most
  if (instance->failed_site)
    return;
  instance->failed_site = &instance->program->sites[site];
  th_position at = instance->failed_site->position;
  size_t length = at.file ? th_attr_text(at.file).size : 0;
  int start = 0;
  if (at.file)
    start = sprintf(instance->error, "%s:%d:%d: ",
                    th_attr_string(at.file) + (length > LONGEST_PATH ? length - LONGEST_PATH : 0),
                    at.line, at.column);
  snprintf(instance->error + start, sizeof instance->error - (size_t)start, "%s", message);
  instance->message_start = start;
}

void th_instance_run_until(th_instance *instance, volatile int *stop, th_runner *run,
                           void *const *arguments, void *const *results) {
  th_rt_env *env = &instance->state.env;
  instance->failed_site = NULL;
  instance->state.stack = (th_rt_stack){0};
  th_rt_begin_call(env, stop);
  run(instance, arguments, results);
  th_rt_release_all(&instance->state);
  if (env->failed_site &&
      instance->program->engine != &th_evaluation_engine) // which has told of it
    th_instance_fail(instance, env->failed_site, env->failure);
}

bool th_instance_run(th_instance *instance, th_runner *run, void *const *arguments,
                     void *const *results) {
  const th_program *program = instance->program;
  th_rt_env *env = &instance->state.env;
  seed_from_system(instance);
  th_instance_run_until(instance, &instance->stop, run, arguments, results);
  if (!th_rt_end_call(env))
    th_instance_fail(instance, 0, env->failure);
  env->calls_made++;
  instance->call_count++;
  if (!instance->failed_site)
    return true;
  th_link_report(program->origin, instance->failed_site->location,
                 instance->error + instance->message_start);
  return false;
}

bool th_instance_call(th_instance *instance, void *const *arguments, void *const *results) {
  return th_instance_run(instance, instance->crew ? th_devices_run : instance->program->engine->run,
                         arguments, results);
}

const char *th_instance_error(const th_instance *instance) {
  return instance->failed_site ? instance->error : NULL;
}

void th_instance_cancel(th_instance *instance) { th_rt_set_stop(&instance->stop, 1); }
