// Instances, and calls. Only the evaluator uses the context, so that threads can share a program.
#include "exec/process.h"
#include "exec/program.h"
#include "interp/interp.h"
#include "ir/context.h"
#include "runtime/heap.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <time.h>
#include <unistd.h>

enum { HUGE_PAGE = 2 << 20 };

// Unlike th_error, this changes nothing in the context.
static bool report(const th_program *program, th_attr *location, const char *message) {
  if (program->context->handler)
    program->context->handler(program->context->handler_data, TH_ERROR, location, message);
  return false;
}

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

static void do_nothing(void *closure, int64_t begin, int64_t end) {
  (void)closure, (void)begin, (void)end;
}

// A pool starts its threads at its first job. That allocates, which a call must not.
static void start_threads(const th_program *program) {
  if (program->env.scheduler == th_rt_pool_run && !program->evaluated)
    th_rt_pool_run(program->pool, do_nothing, NULL, 2);
}

th_instance *th_instance_create(th_program *program, void *workspace) {
  if ((uintptr_t)workspace % TH_WORKSPACE_ALIGNMENT) {
    report(program, program->location, "the workspace is not aligned to 64 bytes");
    return NULL;
  }
  size_t size = th_program_workspace_size(program);
  size_t timings = program->profiles ? (size_t)program->site_count + 1 : 0;
  th_instance *instance = calloc(1, sizeof *instance + timings * sizeof(th_rt_timing));
  void *own_workspace = instance && !workspace ? allocate_workspace(size) : NULL;
  if (!instance || (!workspace && !own_workspace)) {
    char message[100];
    snprintf(message, sizeof message, "there is not enough memory for a workspace of %zu bytes",
             size);
    report(program, program->location, message);
    free(instance);
    return NULL;
  }
  *instance = (th_instance){program,
                            {program->env, .timings = timings ? (void *)(instance + 1) : NULL},
                            workspace ? workspace : own_workspace,
                            .own_workspace = own_workspace};
  if (program->globals_size && !allocate_globals(instance)) {
    report(program, program->location, "there is not enough memory for the mutable globals");
    th_instance_destroy(instance);
    return NULL;
  }
  start_threads(program);
  return instance;
}

void th_instance_destroy(th_instance *instance) {
  if (!instance)
    return;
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

typedef struct {
  th_instance *instance;
  void *const *arguments, *const *results;
} call;

static bool take_result(const th_program *program, int index, th_tensor *result, void *buffer) {
  th_type *declared = th_program_result_type(program, index);
  if (th_tensor_type(result) != declared)
    return th_error(program->location, "result %d turned out as %s instead of %s", index,
                    th_type_str(th_tensor_type(result)), th_type_str(declared));
  if (th_tensor_size(result))
    memmove(buffer, th_tensor_data(result), th_tensor_size(result));
  return true;
}

static bool evaluate(void *data) {
  const call *call = data;
  const th_program *program = call->instance->program;
  int inputs = th_program_argument_count(program), outputs = th_program_result_count(program);
  th_arena arena = th_context_scratch(program->context);
  th_tensor **tensors = TH_NEW_ARRAY(&arena, th_tensor *, inputs + outputs);
  bool succeeded = true;
  for (int i = 0; i < inputs && succeeded; i++) {
    tensors[i] = th_tensor_create_view(th_program_argument_type(program, i), call->arguments[i]);
    succeeded = tensors[i];
  }
  succeeded = succeeded && th_interp_call(program->evaluated, &call->instance->state.env, tensors,
                                          tensors + inputs);
  int made = succeeded ? inputs + outputs : inputs;
  for (int i = 0; i < outputs && succeeded; i++)
    succeeded = take_result(program, i, tensors[inputs + i], call->results[i]);
  for (int i = 0; i < made; i++)
    th_tensor_destroy(tensors[i]);
  th_arena_free(&arena);
  return succeeded;
}

static bool run_evaluator(call *call) {
  th_program *program = call->instance->program;
  pthread_mutex_lock(&program->lock);
  bool succeeded = th_context_guard(program->context, evaluate, call);
  pthread_mutex_unlock(&program->lock);
  return succeeded;
}

static void run_code(const call *call) {
  th_rt_state *state = &call->instance->state;
  state->stack = (th_rt_stack){0};
  call->instance->program->code.entry(state, call->arguments, call->results,
                                      call->instance->workspace);
  th_rt_release_all(state);
}

bool th_instance_call(th_instance *instance, void *const *arguments, void *const *results) {
  const th_program *program = instance->program;
  th_rt_env *env = &instance->state.env;
  call call = {instance, arguments, results};
  bool has_run = true;
  seed_from_system(instance);
  th_rt_begin_call(env, &instance->stop);
  if (program->evaluated)
    has_run = run_evaluator(&call);
  else
    run_code(&call);
  bool succeeded = th_rt_end_call(env);
  env->calls_made++;
  instance->call_count++;
  if (!succeeded && !env->failed_site)
    report(program, program->location, env->failure);
  else if (!succeeded && !program->evaluated)
    report(program, program->sites[env->failed_site - 1].location, env->failure);
  return has_run && succeeded;
}

void th_instance_cancel(th_instance *instance) { th_rt_set_stop(&instance->stop, 1); }
