// Runs an executable: holds the arguments, finds memory for the results, and calls the program.
#include "plugin.h"

// One device's part. The lists of all devices lie one after another.
typedef struct {
  pjrt_executable *executable;
  pjrt_device *device;
  pjrt_buffer *const *arguments;
  pjrt_buffer **results;
  pjrt_storage **held;                 // for each argument
  void **argument_data, **result_data; // as the program numbers them
} call;

static bool fits(const pjrt_shape *given, const pjrt_shape *wanted) {
  return given->element == wanted->element && given->rank == wanted->rank &&
         !memcmp(given->dims, wanted->dims, (size_t)given->rank * sizeof(int64_t));
}

// Anything may stand for a token.
static pjrt_error *hold_arguments(call *call) {
  const pjrt_signature *wanted = &call->executable->arguments;
  for (size_t i = 0; i < wanted->count; i++) {
    if (wanted->places[i] < 0)
      continue;
    if (!fits(&call->arguments[i]->shape, &wanted->shapes[i]))
      return pjrt_fail(PJRT_INVALID_ARGUMENT,
                       "argument %zu has another shape or element type than the program takes", i);
    if (pjrt_gpu_of(call->arguments[i]) != call->device->gpu)
      return pjrt_fail(PJRT_INVALID_ARGUMENT, "argument %zu is on another device than the program",
                       i);
    pjrt_error *error = pjrt_buffer_read(call->arguments[i], &call->held[i]);
    if (error)
      return error;
    call->argument_data[wanted->places[i]] = call->held[i]->data;
  }
  return NULL;
}

static bool is_kept(const pjrt_execute_options *options, int argument) {
  if (!options || options->struct_size < sizeof *options)
    return false;
  for (size_t i = 0; i < options->kept_count; i++)
    if (options->kept[i] == argument)
      return true;
  return false;
}

// The program may write to a donor, so it gets a copy of one that anything else can see.
static pjrt_storage *take_donor(call *call, int donor, const pjrt_execute_options *options) {
  pjrt_storage *storage = call->held[donor];
  if (!is_kept(options, donor))
    pjrt_buffer_give_up(call->arguments[donor]);
  if (storage->capacity && storage->references == 1) {
    storage->references++;
    return storage;
  }
  pjrt_storage *copy = pjrt_storage_copy(storage->gpu, storage, call->arguments[donor]->shape.size);
  if (copy)
    call->argument_data[call->executable->arguments.places[donor]] = copy->data;
  return copy;
}

static pjrt_error *create_results(call *call, const pjrt_execute_options *options) {
  const pjrt_signature *results = &call->executable->results;
  for (size_t i = 0; i < results->count; i++) {
    pjrt_buffer *result = call->results[i] =
        pjrt_buffer_create(&results->shapes[i], &call->device->memories[results->memory_kinds[i]]);
    int donor = call->executable->donors[i];
    if (!result ||
        !(result->storage = donor < 0 ? pjrt_storage_create(call->device->gpu, result->shape.size)
                                      : take_donor(call, donor, options)))
      return pjrt_out_of_memory();
    if (results->places[i] >= 0)
      call->result_data[results->places[i]] = result->storage->data;
  }
  return NULL;
}

bool pjrt_call_on_gpu(th_instance *instance, void *const *arguments, void *const *results) {
  return th_instance_call_on_device(instance, (th_device_buffer *const *)arguments,
                                    (th_device_buffer *const *)results);
}

// A process keeps thousands of executables, so only a small workspace stays with its own. On a GPU,
// where the instance has the workspace, allocating takes as long as a call of some size.
static pjrt_error *run(const call *first, bool *was_cancelled) {
  enum { LARGEST_KEPT = 64 << 10, LARGEST_KEPT_ON_GPU = 64 << 20 };
  pjrt_executable *executable = first->executable;
  size_t size = th_program_workspace_size(executable->program);
  bool is_kept = size <= (first->device->gpu ? LARGEST_KEPT_ON_GPU : LARGEST_KEPT),
       lends = !is_kept && !first->device->gpu;
  pjrt_storage *workspace = lends ? pjrt_storage_create(NULL, size) : NULL;
  th_instance *instance = atomic_exchange(&executable->idle, NULL);
  if (!instance && (workspace || !lends))
    instance = th_instance_create(executable->program, workspace ? workspace->data : NULL);
  if (!instance) {
    pjrt_storage_release(workspace);
    return pjrt_out_of_memory();
  }

  pjrt_caller *caller = first->device->gpu ? pjrt_call_on_gpu : th_instance_call;
  bool succeeded = executable->has_loop && pjrt_the_host.call
                       ? pjrt_the_host.call(caller, instance, first->argument_data,
                                            first->result_data, was_cancelled)
                       : caller(instance, first->argument_data, first->result_data);
  pjrt_error *error = succeeded || *was_cancelled
                          ? NULL
                          : pjrt_fail(PJRT_INTERNAL, "%s", th_instance_error(instance));
  // A cancel that came too late would stop the instance's next call.
  if (is_kept && !*was_cancelled)
    instance = atomic_exchange(&executable->idle, instance);
  if (instance)
    th_instance_destroy(instance);
  pjrt_storage_release(workspace);
  *was_cancelled &= !succeeded;
  return error;
}

// `lists` has room for what each device holds, then for all arguments, then for all results.
static call part_of(const pjrt_execute *args, void **lists, size_t index) {
  pjrt_executable *executable = args->executable;
  size_t all_arguments = args->device_count * args->argument_count;
  return (call){
      executable,
      args->device ? args->device : executable->devices[index],
      args->argument_count ? args->arguments[index] : NULL,
      args->results[index],
      (pjrt_storage **)lists + index * args->argument_count,
      lists + all_arguments + index * (size_t)th_program_argument_count(executable->program),
      lists + 2 * all_arguments + index * (size_t)th_program_result_count(executable->program)};
}

static pjrt_error *execute(const pjrt_execute *args, void **lists, bool *was_cancelled) {
  pjrt_error *error = NULL;
  call part;
  for (size_t i = 0; i < args->device_count && !error; i++) {
    part = part_of(args, lists, i);
    error = hold_arguments(&part);
  }
  for (size_t i = args->device_count; i-- && !error;) {
    part = part_of(args, lists, i);
    error = create_results(&part, args->options);
  }
  return error ? error : run(&part, was_cancelled);
}

// A call that is cancelled returns, with results that fail when they are used. So the host can
// raise what interrupted it, instead of an error of the call's.
pjrt_error *pjrt_run_executable(pjrt_execute *args) {
  pjrt_executable *executable = args->executable;
  size_t argument_count = executable->arguments.count, result_count = executable->results.count;
  size_t device_count = (size_t)executable->device_count;
  if (executable->is_deleted)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "the executable has been deleted");
  if (args->device_count != device_count || !device_count || args->argument_count != argument_count)
    return pjrt_fail(
        PJRT_INVALID_ARGUMENT,
        "the program takes %zu arguments on %zu of this process's devices, but got %zu on %zu",
        argument_count, device_count, args->argument_count, args->device_count);
  void *few[64] = {0}, **lists = few;
  size_t count = device_count * (2 * argument_count + result_count);
  if (count > TH_COUNT(few) && !(lists = calloc(count, sizeof *lists)))
    return pjrt_out_of_memory();
  for (size_t i = 0; i < device_count * result_count; i++)
    args->results[i / result_count][i % result_count] = NULL;

  bool was_cancelled = false;
  pjrt_error *error = execute(args, lists, &was_cancelled);

  for (size_t i = 0; i < device_count * argument_count; i++)
    pjrt_storage_release(lists[i]);
  for (size_t i = 0; i < device_count * result_count; i++) {
    pjrt_buffer *result = args->results[i / result_count][i % result_count];
    if (error)
      pjrt_destroy_buffer(&(pjrt_handle){.self = result});
    else
      result->was_cancelled = was_cancelled;
  }
  for (size_t i = 0; !error && args->done && i < device_count; i++)
    args->done[i] = &pjrt_ready;
  if (lists != few)
    free(lists);
  return error;
}
