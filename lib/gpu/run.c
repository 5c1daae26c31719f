// Calls of a program for a GPU. The host queues kernels, and waits only where a loop or a branch
// needs a number from the device, and at the end.
#include "gpu/schedule.h"
#include "runtime/check.h"
#include "runtime/random.h"
#include "support/ints.h"

#include <stdlib.h>

// A queue may take any number of kernels, and a cancel must not wait for them all.
enum { MOST_QUEUED = 4096 };

typedef struct {
  const th_device_buffer *buffer; // in this call
  th_device_buffer *owned;        // the workspace, or a copy that th_instance_call has needed
  unsigned long long address;     // of the latest buffer
  int64_t moved_at;               // the count of moves when that last changed
} slot_state;

typedef struct {
  bool has_run;
  void *graph;
  int64_t set_at; // the count of moves when its arguments were last set
} graph_state;

// What an instance keeps. Its lists are made with it.
typedef struct {
  slot_state *slots;
  graph_state *graphs;
  th_gpu_address *arguments; // of the current step
  int64_t moves;             // how often a slot has got another address
  int queued;
} call_state;

static const th_gpu_schedule *schedule_of(const th_instance *instance) {
  return instance->program->loaded;
}

static int workspace_slot(const th_program *program) {
  return th_program_argument_count(program) + th_program_result_count(program);
}

static size_t size_of_slot(const th_program *program, int slot) {
  int result = slot - th_program_argument_count(program);
  return result < 0 ? th_program_argument_size(program, slot)
                    : th_program_result_size(program, result);
}

// ---- Instances

static void set_slot(call_state *state, int slot, const th_device_buffer *buffer) {
  slot_state *place = &state->slots[slot];
  place->buffer = buffer;
  if (buffer && buffer->address != place->address) {
    place->address = buffer->address;
    place->moved_at = ++state->moves;
  }
}

static const char *start(th_instance *instance) {
  const th_gpu_schedule *schedule = schedule_of(instance);
  int last = workspace_slot(instance->program);
  call_state *state = instance->started =
      calloc(1, sizeof *state + sizeof(slot_state) * (last + 1) +
                    sizeof(graph_state) * schedule->graph_count +
                    sizeof(th_gpu_address) * schedule->most_operands);
  if (!state)
    return "out of memory";
  state->slots = (slot_state *)(state + 1);
  state->graphs = (graph_state *)(state->slots + last + 1);
  state->arguments = (th_gpu_address *)(state->graphs + schedule->graph_count);
  state->slots[last].owned =
      th_device_buffer_create(schedule->device, th_program_workspace_size(instance->program));
  set_slot(state, last, state->slots[last].owned);
  return state->slots[last].owned ? NULL : th_device_error();
}

static void drop_graph(th_device *device, graph_state *kept) {
  if (kept->graph)
    device->driver->graphs->destroy(device, kept->graph);
  kept->graph = NULL;
}

static void stop(th_instance *instance) {
  call_state *state = instance->started;
  for (int i = 0; state && i < schedule_of(instance)->graph_count; i++)
    drop_graph(schedule_of(instance)->device, &state->graphs[i]);
  for (int i = 0; state && i <= workspace_slot(instance->program); i++)
    th_device_buffer_destroy(state->slots[i].owned);
  free(state);
}

// ---- The host's functions

static bool check(th_rt_env *env, const th_gpu_step *step, const th_gpu_address *tensors) {
  const th_rt_check_descriptor *descriptor = step->descriptors[0];
  size_t size = (size_t)(th_ints_product((th_ints){descriptor->sizes, (int)descriptor->rank}) *
                         descriptor->bytes * (descriptor->kind == TH_RT_CHECK_COMPLEX ? 2 : 1));
  char *both = malloc(2 * size + 1);
  bool is_read =
      both ? th_gpu_read(tensors[0], both, size) && th_gpu_read(tensors[1], both + size, size)
           : th_gpu_fail("out of memory");
  if (is_read)
    th_rt_check(env, step->site, descriptor, both, both + size);
  free(both);
  return is_read;
}

static bool check_assertion(th_rt_env *env, const th_gpu_step *step, th_gpu_address operands) {
  const th_rt_call_descriptor *descriptor = step->descriptors[0];
  size_t count = (size_t)descriptor->operand_count;
  th_rt_buffer *buffers = malloc(count * (sizeof *buffers + sizeof(uint64_t)));
  if (!buffers)
    return th_gpu_fail("out of memory");
  uint64_t *values = (uint64_t *)(buffers + count);
  for (size_t i = 0; i < count; i++)
    buffers[i] = (th_rt_buffer){&values[i], (const th_rt_buffer_type *)step->descriptors[1] + i};
  bool is_read = th_gpu_read(operands, values, count * sizeof *values);
  if (is_read)
    th_rt_assert(env, step->site, descriptor, buffers);
  free(buffers);
  return is_read;
}

static bool draw_stream(th_rt_env *env, const th_gpu_step *step, th_gpu_address target) {
  th_rt_stream stream = th_rt_next_stream(env, step->descriptors[0]);
  return th_gpu_write(target, &stream, sizeof stream);
}

// ---- Launches

static const th_gpu_address *find_arguments(call_state *state, const th_gpu_step *step) {
  for (int i = 0; i < step->operands.count; i++) {
    th_gpu_operand operand = step->operands.at[i];
    state->arguments[i] = operand.address;
    if (operand.slot >= 0)
      state->arguments[i].buffer = state->slots[operand.slot].buffer;
  }
  return state->arguments;
}

static th_gpu_launch launch_of(call_state *state, const th_gpu_step *step) {
  return (th_gpu_launch){step->kernel, step->form, find_arguments(state, step)};
}

static bool count_queued(th_device *device, call_state *state, int count) {
  if ((state->queued += count) < MOST_QUEUED)
    return true;
  state->queued = 0;
  return device->driver->wait(device);
}

static bool launch_kernel(th_device *device, call_state *state, const th_gpu_step *step) {
  th_gpu_launch launch = launch_of(state, step);
  if (step->is_needless_in_place && launch.arguments[0].buffer == launch.arguments[1].buffer)
    return true;
  return device->driver->launch(device, &launch) && count_queued(device, state, 1);
}

static bool has_moved(const call_state *state, const th_gpu_step *step, int64_t since) {
  for (int i = 0; i < step->operands.count; i++) {
    int slot = step->operands.at[i].slot;
    if (slot >= 0 && state->slots[slot].moved_at > since)
      return true;
  }
  return false;
}

// Makes the graph, or gives it the addresses that have changed.
static bool prepare_graph(th_device *device, call_state *state, graph_state *kept,
                          th_gpu_steps launches) {
  const th_gpu_graphs *graphs = device->driver->graphs;
  bool is_new = !kept->graph;
  if (is_new && !(kept->graph = graphs->create(device, launches.count)))
    return false;
  for (int i = 0; (is_new || kept->set_at < state->moves) && i < launches.count; i++) {
    if (!is_new && !has_moved(state, &launches.at[i], kept->set_at))
      continue;
    th_gpu_launch launch = launch_of(state, &launches.at[i]);
    if (!graphs->set(device, kept->graph, i, &launch))
      return false;
  }
  kept->set_at = state->moves;
  return true;
}

static bool launch_graph(th_device *device, call_state *state, const th_gpu_step *step) {
  graph_state *kept = &state->graphs[step->number];
  if (prepare_graph(device, state, kept, *step->blocks.at) &&
      device->driver->graphs->launch(device, kept->graph))
    return count_queued(device, state, step->blocks.at->count);
  drop_graph(device, kept);
  return false;
}

// ---- Steps

static bool run_steps(th_instance *instance, th_gpu_steps steps);

static bool call_host(th_instance *instance, const th_gpu_step *step) {
  th_device *device = schedule_of(instance)->device;
  th_rt_env *env = &instance->state.env;
  const th_gpu_address *arguments = find_arguments(instance->started, step);
  switch (step->number) {
  case TH_GPU_CHECK: return check(env, step, arguments);
  case TH_GPU_ASSERT: return check_assertion(env, step, arguments[0]);
  case TH_GPU_NEXT_STREAM: return draw_stream(env, step, arguments[0]);
  default:
    return device->driver->blas->multiply(device, step->descriptors[0], arguments) &&
           count_queued(device, instance->started, 1);
  }
}

static bool read_steering(call_state *state, const th_gpu_step *step, uint32_t *number) {
  *number = 0;
  return th_gpu_read(*find_arguments(state, step), number, (size_t)step->number);
}

// False if the device fails. Whatever else stops the call is in its th_rt_env.
static bool run_step(th_instance *instance, const th_gpu_step *step) {
  call_state *state = instance->started;
  th_device *device = schedule_of(instance)->device;
  const th_gpu_steps *blocks = step->blocks.at;
  uint32_t number;
  switch (step->kind) {
  case TH_STEP_LAUNCH: return launch_kernel(device, state, step);
  case TH_STEP_GRAPH:
    if (state->graphs[step->number].has_run)
      return launch_graph(device, state, step);
    // Making a graph does not pay for what runs only once.
    state->graphs[step->number].has_run = true;
    run_steps(instance, blocks[0]);
    return true;
  case TH_STEP_HOST: return call_host(instance, step);
  case TH_STEP_REPEAT:
    for (int64_t round = 0; round < step->number && run_steps(instance, blocks[0]);)
      round++;
    return true;
  case TH_STEP_WHILE:
    while (run_steps(instance, blocks[0])) {
      if (!read_steering(state, step, &number))
        return false;
      if (!number || !run_steps(instance, blocks[1]))
        break;
    }
    return true;
  default:
    if (!read_steering(state, step, &number))
      return false;
    run_steps(instance, blocks[number < (uint32_t)step->blocks.count - 1 ? number + 1 : 0]);
    return true;
  }
}

// Returns whether the call goes on.
static bool run_steps(th_instance *instance, th_gpu_steps steps) {
  th_rt_env *env = &instance->state.env;
  for (int i = 0; i < steps.count && !th_rt_is_stopping(env); i++)
    if (!run_step(instance, &steps.at[i]))
      th_rt_fail(env, steps.at[i].site, th_device_error());
  return !th_rt_is_stopping(env);
}

// ---- Calls

// Even a call that has failed waits, since the caller may then free its buffers.
static bool run_to_the_end(th_instance *instance) {
  th_device *device = schedule_of(instance)->device;
  if (!th_device_is_usable(device))
    return false;
  bool goes_on = run_steps(instance, schedule_of(instance)->steps);
  return device->driver->wait(device) || !goes_on;
}

static bool stage(th_instance *instance, int slot, const void *data) {
  call_state *state = instance->started;
  th_device_buffer **copy = &state->slots[slot].owned;
  if (!*copy)
    *copy = th_device_buffer_create(schedule_of(instance)->device,
                                    size_of_slot(instance->program, slot));
  set_slot(state, slot, *copy);
  return *copy && (!data || th_device_buffer_write(*copy, data));
}

static void run_on_host_buffers(th_instance *instance, void *const *arguments,
                                void *const *results) {
  const th_program *program = instance->program;
  call_state *state = instance->started;
  int first = th_program_argument_count(program), end = workspace_slot(program);
  bool succeeded = true;
  for (int slot = 0; succeeded && slot < first; slot++)
    succeeded = !schedule_of(instance)->is_used[slot] || stage(instance, slot, arguments[slot]);
  for (int slot = first; succeeded && slot < end; slot++) {
    int donor = th_program_result_donor(program, slot - first);
    set_slot(state, slot, donor < 0 ? NULL : state->slots[donor].owned);
    succeeded = state->slots[slot].buffer || stage(instance, slot, NULL);
  }
  succeeded = succeeded && run_to_the_end(instance);
  for (int slot = first; succeeded && slot < end && !th_rt_is_stopping(&instance->state.env);
       slot++)
    succeeded = th_device_buffer_read(state->slots[slot].buffer, results[slot - first]);
  if (!succeeded)
    th_instance_fail(instance, 0, th_device_error());
}

static bool check_slot(th_instance *instance, int slot, const th_device_buffer *buffer) {
  const th_gpu_schedule *schedule = schedule_of(instance);
  size_t size = size_of_slot(instance->program, slot);
  int result = slot - th_program_argument_count(instance->program);
  set_slot(instance->started, slot, schedule->is_used[slot] ? buffer : NULL);
  return !schedule->is_used[slot] ||
         (buffer && buffer->device == schedule->device && buffer->size >= size) ||
         th_gpu_fail("%s %d needs a buffer of %zu bytes on the program's device",
                     result < 0 ? "argument" : "result", result < 0 ? slot : result, size);
}

static void run_on_device_buffers(th_instance *instance, void *const *arguments,
                                  void *const *results) {
  const th_program *program = instance->program;
  int first = th_program_argument_count(program);
  bool succeeded =
      program->engine == &th_gpu_engine || th_gpu_fail("the program was not compiled for a GPU");
  for (int slot = 0; succeeded && slot < workspace_slot(program); slot++)
    succeeded = check_slot(instance, slot, slot < first ? arguments[slot] : results[slot - first]);
  if (!succeeded || !run_to_the_end(instance))
    th_instance_fail(instance, 0, th_device_error());
}

bool th_instance_call_on_device(th_instance *instance, th_device_buffer *const *arguments,
                                th_device_buffer *const *results) {
  return th_instance_run(instance, run_on_device_buffers, (void *const *)arguments,
                         (void *const *)results);
}

const th_engine th_gpu_engine = {th_gpu_load, run_on_host_buffers, th_gpu_unload, start, stop};
