// A program for several devices is compiled once. Its instance has a *member* for each device of
// this process: an instance of its own, with a communicator. All share one flag to stop, so a
// failure or a cancel ends them all.
#include "exec/program.h"
#include "exec/workers.h"
#include "tinyhlo/parallel.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct {
  th_instance *instance;
  th_communicator communicator;
  void **spare_results; // where whole results go that only the first member need give
} member;

typedef struct {
  th_instance *whole;
  th_meeting *meeting;
  void *const *arguments, *const *results;
  member members[];
} crew;

static _Thread_local int current_device;

int th_call_device(const th_call *call) {
  (void)call;
  return current_device;
}

// ---- The workspace: each member's own, and then its spare results

static size_t aligned(size_t size) { return size + -size % TH_WORKSPACE_ALIGNMENT; }

static int member_count(const th_program *program) {
  return program->devices.transport ? 1 : program->devices.count;
}

static bool has_spare_results(const th_program *program, int index) {
  return index && !program->devices.takes_shards;
}

size_t th_devices_workspace_size(const th_program *program) {
  size_t size = 0;
  for (int i = 0; i < member_count(program); i++) {
    size += aligned((size_t)program->signature.workspace_size);
    for (int k = 0; has_spare_results(program, i) && k < th_program_result_count(program); k++)
      size += aligned(th_program_result_size(program, k));
  }
  return size;
}

// ---- Instances

bool th_devices_start(th_instance *whole) {
  th_program *program = whole->program;
  const th_devices *devices = &program->devices;
  int count = member_count(program), result_count = th_program_result_count(program);
  crew *all = whole->crew =
      calloc(1, sizeof *all + count * (sizeof(member) + sizeof(void *) * result_count));
  if (!all || (!devices->transport &&
               !(all->meeting = th_meeting_create(count, count <= devices->processors))))
    return false;
  all->whole = whole;
  char *memory = whole->workspace;
  for (int i = 0; i < count; i++) {
    member *each = &all->members[i];
    if (!(each->instance = th_instance_create_alone(program, memory)))
      return false;
    memory += aligned((size_t)program->signature.workspace_size);
    each->spare_results = (void **)(all->members + count) + i * result_count;
    for (int k = 0; has_spare_results(program, i) && k < result_count; k++) {
      each->spare_results[k] = memory;
      memory += aligned(th_program_result_size(program, k));
    }
    each->communicator =
        (th_communicator){devices->transport ? devices->transport : &th_thread_transport,
                          devices->transport ? (void *)devices->processes : all->meeting,
                          devices->own + i, devices->count, .stop = &whole->stop};
    each->instance->state.env.targets =
        th_communicator_serve(&each->communicator, program->env.targets);
  }
  whole->state.timings = all->members->instance->state.timings;
  return true;
}

void th_devices_stop(th_instance *whole) {
  crew *all = whole->crew;
  for (int i = 0; i < member_count(whole->program); i++)
    th_instance_destroy(all->members[i].instance);
  th_meeting_destroy(all->meeting);
  free(all);
}

// ---- Calls

static void run_member(void *data, int index, th_rt_pool *pool) {
  crew *all = data;
  member *self = &all->members[index];
  const th_program *program = all->whole->program;
  const th_rt_env *shared = &all->whole->state.env;
  th_rt_env *env = &self->instance->state.env;
  int shard = program->devices.takes_shards ? index : 0, outer_device = current_device;
  current_device = self->communicator.device;
  if (!program->devices.has_host_scheduler) {
    env->scheduler = pool ? th_rt_pool_run : NULL;
    env->scheduler_state = pool;
    env->threads = pool ? th_rt_pool_threads(pool) : 1;
  }
  env->seed = th_hash_word(shared->seed, (uint64_t)current_device);
  env->calls_made = shared->calls_made;
  self->communicator.was_stopped = false;
  if (program->devices.exchanges && self->communicator.transport->begin)
    self->communicator.transport->begin(&self->communicator);
  th_rt_swap_float_mode(shared->host_mode); // for its targets
  th_instance_run_until(self->instance, &all->whole->stop, program->engine->run,
                        all->arguments + shard * th_program_argument_count(program),
                        has_spare_results(program, index)
                            ? self->spare_results
                            : all->results + shard * th_program_result_count(program));
  th_rt_swap_float_mode(env->host_mode);
  const char *failure = th_instance_error(self->instance);
  if (failure)
    th_instance_cancel(all->whole);
  self->communicator.transport->finish(
      &self->communicator, failure || !th_rt_is_stopping(env) ? failure : "the call was cancelled");
  current_device = outer_device;
}

void th_devices_run(th_instance *whole, void *const *arguments, void *const *results) {
  const th_program *program = whole->program;
  crew *all = whole->crew;
  int count = member_count(program), processors = program->devices.processors;
  all->arguments = arguments;
  all->results = results;
  if (!th_run_at_once(
          run_member, all, count,
          program->devices.has_host_scheduler ? 1 : processors / count + (processors < count),
          count <= processors)) {
    th_instance_fail(whole, 0, "cannot start a thread for each device");
    return;
  }
  if (all->meeting)
    th_meeting_reset(all->meeting);
  for (member *each = all->members; each < all->members + count; each++) {
    const th_instance *failed = each->instance;
    if (!failed->failed_site || each->communicator.was_stopped)
      continue;
    char message[sizeof failed->error + 32];
    snprintf(message, sizeof message, "on device %d: %s", each->communicator.device,
             failed->error + failed->message_start);
    th_instance_fail(whole, failed->failed_site - program->sites, message);
  }
}
