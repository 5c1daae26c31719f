// Runs an executable: holds the arguments, finds memory for the results, and calls the program.
#include "plugin.h"

typedef struct {
  pjrt_executable *executable;
  pjrt_buffer *const *arguments;
  pjrt_buffer **results;
  pjrt_storage **held;                 // for each argument
  void **argument_data, **result_data; // as the program numbers them
  bool was_cancelled;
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
  size_t size = call->arguments[donor]->shape.size;
  pjrt_storage *copy = pjrt_storage_create(size);
  if (copy)
    call->argument_data[call->executable->arguments.places[donor]] =
        memcpy(copy->data, storage->data, size);
  return copy;
}

static pjrt_error *create_results(call *call, const pjrt_execute_options *options) {
  const pjrt_signature *results = &call->executable->results;
  for (size_t i = 0; i < results->count; i++) {
    pjrt_buffer *result = call->results[i] =
        pjrt_buffer_create(&results->shapes[i], results->memories[i]);
    int donor = call->executable->donors[i];
    if (!result || !(result->storage = donor < 0 ? pjrt_storage_create(result->shape.size)
                                                 : take_donor(call, donor, options)))
      return pjrt_out_of_memory();
    if (results->places[i] >= 0)
      call->result_data[results->places[i]] = result->storage->data;
  }
  return NULL;
}

// A process keeps thousands of executables, so only a small workspace stays with its own.
static pjrt_error *run(call *call) {
  enum { LARGEST_KEPT = 64 << 10 };
  pjrt_executable *executable = call->executable;
  size_t size = th_program_workspace_size(executable->program);
  pjrt_storage *workspace = size > LARGEST_KEPT ? pjrt_storage_create(size) : NULL;
  th_instance *instance = atomic_exchange(&executable->idle, NULL);
  if (!instance && (workspace || size <= LARGEST_KEPT))
    instance = th_instance_create(executable->program, workspace ? workspace->data : NULL);
  if (!instance) {
    pjrt_storage_release(workspace);
    return pjrt_out_of_memory();
  }

  bool succeeded = executable->has_loop && pjrt_the_host.call
                       ? pjrt_the_host.call(instance, call->argument_data, call->result_data,
                                            &call->was_cancelled)
                       : th_instance_call(instance, call->argument_data, call->result_data);
  pjrt_error *error = succeeded || call->was_cancelled
                          ? NULL
                          : pjrt_fail(PJRT_INTERNAL, "%s", th_instance_error(instance));
  // A cancel that came too late would stop the instance's next call.
  if (!workspace && !call->was_cancelled)
    instance = atomic_exchange(&executable->idle, instance);
  if (instance)
    th_instance_destroy(instance);
  pjrt_storage_release(workspace);
  call->was_cancelled &= !succeeded;
  return error;
}

// A call that is cancelled returns, with results that fail when they are used. So the host can
// raise what interrupted it, instead of an error of the call's.
pjrt_error *pjrt_run_executable(pjrt_execute *args) {
  pjrt_executable *executable = args->executable;
  size_t argument_count = executable->arguments.count, result_count = executable->results.count;
  if (executable->is_deleted)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "the executable has been deleted");
  if (args->device_count != 1 || args->argument_count != argument_count)
    return pjrt_fail(PJRT_INVALID_ARGUMENT,
                     "the program takes %zu arguments on one device, but got %zu on %zu",
                     argument_count, args->argument_count, args->device_count);
  void *few[32] = {0}, **lists = few;
  size_t count = 2 * argument_count + result_count;
  if (count > TH_COUNT(few) && !(lists = calloc(count, sizeof *lists)))
    return pjrt_out_of_memory();
  call call = {executable,
               argument_count ? args->arguments[0] : NULL,
               args->results[0],
               (pjrt_storage **)lists,
               lists + argument_count,
               lists + 2 * argument_count,
               false};
  for (size_t i = 0; i < result_count; i++)
    call.results[i] = NULL;

  pjrt_error *error = hold_arguments(&call);
  if (!error && !(error = create_results(&call, args->options)))
    error = run(&call);

  for (size_t i = 0; i < argument_count; i++)
    pjrt_storage_release(call.held[i]);
  for (size_t i = 0; i < result_count; i++)
    if (error)
      pjrt_destroy_buffer(&(pjrt_handle){.self = call.results[i]});
    else
      call.results[i]->was_cancelled = call.was_cancelled;
  if (!error && args->done)
    args->done[0] = &pjrt_ready;
  if (lists != few)
    free(lists);
  return error;
}
