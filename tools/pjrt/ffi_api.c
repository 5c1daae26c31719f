// The functions that a handler of XLA's FFI may call back.
#include "ffi.h"

#include <semaphore.h>
#include <stdio.h>

// clang-format off
PJRT_STRUCT(ffi_new_error, const char *message; int code;);
PJRT_STRUCT(ffi_error_details, pjrt_error *error; const char *message; int code;);
PJRT_STRUCT(ffi_state, pjrt_ffi_context *context; int stage; void *type; void *state;);
PJRT_STRUCT(ffi_old_state, pjrt_ffi_context *context; void *type; void *state;);
PJRT_STRUCT(ffi_type_info, void (*destroy)(void *state););
PJRT_STRUCT(ffi_allocate, void *context; size_t size; size_t alignment; void *data;);
PJRT_STRUCT(ffi_free, void *context; size_t size; void *data;);
PJRT_STRUCT(ffi_schedule, void *context; void (*task)(void *data); void *data;);
PJRT_STRUCT(ffi_threads, void *context; int64_t *count;);
PJRT_STRUCT(ffi_future_error, void *future; pjrt_error *error;);
PJRT_STRUCT(ffi_device_info, void *context; int32_t replica; int32_t partition; int32_t replicas; int32_t partitions;);
PJRT_STRUCT(ffi_find_extension, void *context; int64_t type; const void *found;);
// clang-format on

// ---- Errors

static pjrt_error *create_error(pjrt_ffi_new_error *args) {
  return pjrt_fail((pjrt_code)args->code, "%s", args->message);
}

static const char *message_of(pjrt_error *error) {
  pjrt_get_list message = {.self = error};
  pjrt_error_message(&message);
  return message.at;
}

static void describe_error(pjrt_ffi_error_details *args) {
  pjrt_get_int code = {.self = args->error};
  pjrt_error_code(&code);
  args->message = message_of(args->error);
  if (args->struct_size > offsetof(pjrt_ffi_error_details, code))
    args->code = code.value;
}

#define REFUSE(name, what)                                                                         \
  static pjrt_error *name(void) {                                                                  \
    return pjrt_fail(PJRT_UNIMPLEMENTED, "tinyhlo gives FFI handlers no " what);                   \
  }

REFUSE(refuse_registry, "registry")
REFUSE(refuse_stream, "stream")
REFUSE(refuse_user_data, "user data or custom options")

// ---- State. In version 0.2 it had no stage.

typedef struct state_type {
  struct state_type *next;
  const int64_t *id;
  void (*destroy)(void *state);
} state_type;

static _Atomic(state_type *) state_types;

bool pjrt_ffi_add_type(int64_t *id, const void *info) {
  static _Atomic(int64_t) next_id = INT64_C(1) << 40; // XLA counts its own from 1
  state_type *type = malloc(sizeof *type);
  if (!type)
    return false;
  *type = (state_type){state_types, id, info ? ((const pjrt_ffi_type_info *)info)->destroy : NULL};
  *id = *id ? *id : next_id++;
  while (!atomic_compare_exchange_weak(&state_types, &type->next, type))
    ;
  return true;
}

static pjrt_error *set_state(pjrt_ffi_state *args) {
  const pjrt_ffi_old_state *old = (const pjrt_ffi_old_state *)args;
  pjrt_ffi_state whole =
      args->struct_size < sizeof *args
          ? (pjrt_ffi_state){.stage = FFI_INSTANTIATE, .type = old->type, .state = old->state}
          : *args;
  const state_type *type = state_types;
  while (type && type->id != whole.type)
    type = type->next;
  if (!type || whole.stage < 0 || whole.stage >= FFI_STAGES)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "the type of its state is not registered");
  args->context->states[whole.stage] = (pjrt_ffi_owned){whole.state, type->destroy};
  return NULL;
}

static pjrt_error *get_state(pjrt_ffi_state *args) {
  bool is_old = args->struct_size < sizeof *args;
  int stage = is_old ? FFI_INSTANTIATE : args->stage;
  void *state = stage >= 0 && stage < FFI_STAGES ? args->context->states[stage].data : NULL;
  *(is_old ? &((pjrt_ffi_old_state *)args)->state : &args->state) = state;
  return state ? NULL : pjrt_fail(PJRT_INVALID_ARGUMENT, "the handler has no state of that stage");
}

// ---- Memory and threads

static pjrt_error *allocate(pjrt_ffi_allocate *args) {
  size_t alignment = args->alignment > sizeof(void *) ? args->alignment : sizeof(void *);
  return posix_memalign(&args->data, alignment, args->size) ? pjrt_out_of_memory() : NULL;
}

static pjrt_error *free_memory(pjrt_ffi_free *args) {
  free(args->data);
  return NULL;
}

// The pool that a handler sees is its own thread.
static pjrt_error *schedule(pjrt_ffi_schedule *args) {
  args->task(args->data);
  return NULL;
}

static pjrt_error *count_threads(pjrt_ffi_threads *args) {
  *args->count = 1;
  return NULL;
}

typedef struct {
  sem_t is_set;
  pjrt_error *error;
} future;

static pjrt_error *create_future(pjrt_handle *args) {
  future *created = args->self = calloc(1, sizeof(future));
  if (!created)
    return pjrt_out_of_memory();
  sem_init(&created->is_set, 0, 0);
  return NULL;
}

static pjrt_error *set_available(pjrt_handle *args) {
  sem_post(&((future *)args->self)->is_set);
  return NULL;
}

static pjrt_error *set_error(pjrt_ffi_future_error *args) {
  ((future *)args->future)->error = args->error;
  return set_available(&(pjrt_handle){.self = args->future});
}

static pjrt_error *await(future *pending) {
  while (sem_wait(&pending->is_set))
    ; // a signal came
  pjrt_error *error = pending->error;
  sem_destroy(&pending->is_set);
  free(pending);
  return error;
}

// ---- Facts

static pjrt_error *next_run_id(pjrt_get_size *args) {
  static atomic_size_t runs;
  args->value = ++runs;
  return NULL;
}

static pjrt_error *find_extension(pjrt_ffi_find_extension *args) {
  args->found = NULL;
  return NULL;
}

static pjrt_error *device_ordinal(pjrt_get_int *args) {
  args->value = 0;
  return NULL;
}

static pjrt_error *describe_device(pjrt_ffi_device_info *args) {
  args->replica = args->partition = 0;
  args->replicas = args->partitions = 1;
  return NULL;
}

// ---- The table

typedef void function(void);
#define F(name) (function *)(name)

static const struct {
  size_t struct_size;
  const void *extension;
  pjrt_version version;
  const void *internal;
  function *functions[21];
} api = {sizeof api,
         NULL,
         {sizeof(pjrt_version), NULL, 0, 6},
         NULL,
         {F(create_error),   F(describe_error),  F(pjrt_destroy_error), F(refuse_registry),
          F(refuse_stream),  F(refuse_registry), F(refuse_user_data),   F(set_state),
          F(get_state),      F(allocate),        F(free_memory),        F(schedule),
          F(count_threads),  F(create_future),   F(set_available),      F(set_error),
          F(next_run_id),    F(device_ordinal),  F(find_extension),     F(refuse_user_data),
          F(describe_device)}};

const char *pjrt_ffi_run(void *handler, int stage, pjrt_ffi_frame frame,
                         pjrt_ffi_context *context) {
  static _Thread_local char message[1024];
  if (!handler)
    return NULL;
  frame.struct_size = offsetof(pjrt_ffi_frame, future); // as upstream counts it
  frame.api = &api;
  frame.context = context;
  frame.stage = stage;
  pjrt_error *error = ((pjrt_error * (*)(pjrt_ffi_frame *)) handler)(&frame);
  if (!error && frame.future)
    error = await(frame.future);
  if (!error)
    return NULL;
  snprintf(message, sizeof message, "%s", message_of(error));
  pjrt_destroy_error(&(pjrt_handle){.self = error});
  return message;
}
