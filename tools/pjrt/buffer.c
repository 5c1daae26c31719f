// Buffers, and their way from and to the host's arrays.
#include "plugin.h"

// Guards the fields of all buffers that can change.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

// ---- Lifetime

pjrt_buffer *pjrt_buffer_create(const pjrt_shape *shape, pjrt_memory *memory) {
  pjrt_buffer *buffer = malloc(sizeof *buffer + (size_t)shape->rank * sizeof(int64_t));
  if (!buffer)
    return NULL;
  *buffer = (pjrt_buffer){.shape = *shape, .memory = memory};
  for (int i = 0; i < shape->rank; i++)
    buffer->dims[i] = shape->dims[i];
  buffer->shape.dims = buffer->dims;
  return buffer;
}

static pjrt_storage *hold(pjrt_buffer *buffer) {
  pthread_mutex_lock(&lock);
  pjrt_storage *storage = buffer->storage;
  if (storage)
    storage->references++;
  pthread_mutex_unlock(&lock);
  return storage;
}

static void unlock_and_release(pjrt_buffer *buffer, pjrt_storage **storage) {
  pjrt_storage *released = storage ? *storage : NULL;
  if (storage)
    *storage = NULL;
  bool is_last = buffer->is_destroyed && !buffer->loans;
  pthread_mutex_unlock(&lock);
  pjrt_storage_release(released);
  if (is_last)
    free(buffer);
}

void pjrt_buffer_give_up(pjrt_buffer *buffer) {
  pthread_mutex_lock(&lock);
  unlock_and_release(buffer, buffer->loans ? NULL : &buffer->storage);
}

pjrt_error *pjrt_delete_buffer(pjrt_handle *args) {
  pjrt_buffer *buffer = args->self;
  pthread_mutex_lock(&lock);
  unlock_and_release(buffer, &buffer->storage);
  return NULL;
}

pjrt_error *pjrt_destroy_buffer(pjrt_handle *args) {
  pjrt_buffer *buffer = args->self;
  if (buffer) {
    pthread_mutex_lock(&lock);
    buffer->is_destroyed = true;
    unlock_and_release(buffer, &buffer->storage);
  }
  return NULL;
}

pjrt_error *pjrt_buffer_read(pjrt_buffer *buffer, pjrt_storage **storage) {
  if (buffer->was_cancelled)
    return pjrt_await_event(&(pjrt_handle){.self = &pjrt_cancelled});
  return (*storage = hold(buffer))
             ? NULL
             : pjrt_fail(PJRT_INVALID_ARGUMENT, "Buffer has been deleted or donated.");
}

static pjrt_error *read_in_place(pjrt_buffer *buffer, pjrt_storage **storage) {
  return pjrt_gpu_of(buffer)
             ? pjrt_fail(PJRT_UNIMPLEMENTED, "tinyhlo does not give out addresses on a GPU")
             : pjrt_buffer_read(buffer, storage);
}

pjrt_error *pjrt_lend_buffer(pjrt_handle *args) {
  pjrt_buffer *buffer = args->self;
  pjrt_storage *storage = NULL;
  pjrt_error *error = read_in_place(buffer, &storage);
  if (error)
    return error;
  pthread_mutex_lock(&lock);
  if (!buffer->loans++)
    buffer->loaned = storage;
  unlock_and_release(buffer, buffer->loans > 1 ? &storage : NULL);
  return NULL;
}

pjrt_error *pjrt_return_buffer(pjrt_handle *args) {
  pjrt_buffer *buffer = args->self;
  pthread_mutex_lock(&lock);
  bool is_lent = buffer->loans;
  buffer->loans -= is_lent;
  unlock_and_release(buffer, buffer->loans ? NULL : &buffer->loaned);
  return is_lent ? NULL : pjrt_fail(PJRT_INVALID_ARGUMENT, "the buffer has no external reference");
}

// ---- Facts

static const pjrt_shape *shape_of(const void *buffer) {
  return &((const pjrt_buffer *)buffer)->shape;
}

pjrt_error *pjrt_buffer_element(pjrt_get_int *args) {
  args->value = shape_of(args->self)->element;
  return NULL;
}

pjrt_error *pjrt_buffer_shape(pjrt_get_list *args) {
  return pjrt_give_list(args, shape_of(args->self)->dims, (size_t)shape_of(args->self)->rank);
}

pjrt_error *pjrt_buffer_size(pjrt_get_size *args) {
  args->value = shape_of(args->self)->size;
  return NULL;
}

pjrt_error *pjrt_buffer_layout(pjrt_get_pointer *args) {
  args->value = pjrt_row_major(shape_of(args->self)->rank);
  return NULL;
}

pjrt_error *pjrt_buffer_memory(pjrt_get_pointer *args) {
  args->value = ((pjrt_buffer *)args->self)->memory;
  return NULL;
}

pjrt_error *pjrt_buffer_device(pjrt_get_pointer *args) {
  args->value = ((pjrt_buffer *)args->self)->memory->device;
  return NULL;
}

pjrt_error *pjrt_buffer_is_on_cpu(pjrt_get_bool *args) {
  args->value = !pjrt_gpu_of(args->self);
  return NULL;
}

pjrt_error *pjrt_buffer_event(pjrt_get_pointer *args) {
  args->value = ((pjrt_buffer *)args->self)->was_cancelled ? &pjrt_cancelled : &pjrt_ready;
  return NULL;
}

pjrt_error *pjrt_buffer_is_deleted(pjrt_get_bool *args) {
  pthread_mutex_lock(&lock);
  args->value = !((pjrt_buffer *)args->self)->storage;
  pthread_mutex_unlock(&lock);
  return NULL;
}

pjrt_error *pjrt_buffer_data(pjrt_get_pointer *args) {
  pjrt_storage *storage = NULL;
  pjrt_error *error = read_in_place(args->self, &storage);
  args->value = storage ? storage->data : NULL;
  pjrt_storage_release(storage);
  return error;
}

// ---- Making buffers

// Also gives the row-major strides. Any other layout is refused, with the code on which JAX
// copies the array instead.
static pjrt_error *check_shape(pjrt_shape *shape, size_t rank, const pjrt_layout *layout,
                               int64_t *strides) {
  if (!pjrt_element_of(shape->element))
    return pjrt_fail(PJRT_UNIMPLEMENTED, "tinyhlo does not support element type %d of PJRT",
                     shape->element);
  if (rank > TH_MAX_RANK)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "an array has at most %d dimensions", TH_MAX_RANK);
  shape->rank = (int)rank;
  int64_t size = pjrt_element_of(shape->element)->size;
  for (size_t i = 0; i < rank; i++)
    if (shape->dims[i] < 0 || __builtin_mul_overflow(size, shape->dims[i], &size))
      return pjrt_fail(PJRT_INVALID_ARGUMENT, "an array's size is negative or too large");
  shape->size = (size_t)size;
  pjrt_error *error = pjrt_strides_of(shape, layout, strides);
  if (!error && !pjrt_is_row_major(shape, strides))
    error = pjrt_fail(PJRT_INVALID_ARGUMENT, "tinyhlo keeps arrays only in row-major layout");
  return error;
}

// A client names a memory, or a device, or neither.
static pjrt_memory *choose_memory(pjrt_memory *memory, pjrt_device *device) {
  return memory ? memory : device ? device->memories : pjrt_devices.own_memories[0];
}

// Takes over `storage`, which is NULL if memory ran out, and moves it to the memory's GPU if need
// be.
static pjrt_error *wrap(const pjrt_shape *shape, pjrt_memory *memory, pjrt_storage *storage,
                        pjrt_buffer **buffer) {
  if (storage && storage->gpu != memory->device->gpu) {
    pjrt_storage *on_host = storage;
    storage = pjrt_storage_copy(memory->device->gpu, on_host, shape->size);
    pjrt_storage_release(on_host);
  }
  if (!storage || !(*buffer = pjrt_buffer_create(shape, memory))) {
    pjrt_storage_release(storage);
    return pjrt_out_of_memory();
  }
  (*buffer)->storage = storage;
  return NULL;
}

static bool is_narrow(const pjrt_shape *shape) {
  return pjrt_element_of(shape->element)->width < 8;
}

// Programs want the unused high bits of narrow elements to be zero.
static pjrt_storage *copy_in(const pjrt_shape *shape, const int64_t *strides, const void *data,
                             const int64_t *data_strides) {
  pjrt_storage *storage = pjrt_storage_create(NULL, shape->size);
  if (!storage)
    return NULL;
  pjrt_copy_strided(shape, storage->data, strides, data, data_strides);
  int width = pjrt_element_of(shape->element)->width;
  for (size_t i = 0; width < 8 && i < shape->size; i++)
    ((uint8_t *)storage->data)[i] &= (1 << width) - 1;
  return storage;
}

static void finish_loan(void *data, void *event) {
  (void)data;
  pjrt_event_finish(event);
}

// Like XLA:CPU, this borrows only memory that is aligned as its own is. So a program that changes
// an array after handing it over fares no worse here.
pjrt_error *pjrt_buffer_from_host(pjrt_from_host *args) {
  pjrt_shape shape = {.element = args->element, .dims = args->shape};
  int64_t strides[TH_MAX_RANK];
  pjrt_error *error = check_shape(&shape, args->rank, args->layout, strides);
  if (error)
    return error;
  if (args->stride_count && args->stride_count != args->rank)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "an array must have a stride for each dimension");
  const int64_t *given = args->stride_count ? args->strides : strides;
  if (args->semantics < PJRT_IMMUTABLE_ZERO_COPY ||
      (uintptr_t)args->data % TH_WORKSPACE_ALIGNMENT || is_narrow(&shape) ||
      !pjrt_is_row_major(&shape, given) || !shape.size) {
    args->done = &pjrt_ready;
    return wrap(&shape, choose_memory(args->memory, args->device),
                copy_in(&shape, strides, args->data, given), &args->buffer);
  }
  if (!(args->done = pjrt_event_create()))
    return pjrt_out_of_memory();
  return wrap(&shape, choose_memory(args->memory, args->device),
              pjrt_storage_borrow((void *)args->data, finish_loan, args->done), &args->buffer);
}

pjrt_error *pjrt_buffer_from_view(pjrt_create_view *args) {
  pjrt_shape shape = {.element = args->element, .dims = args->shape};
  int64_t strides[TH_MAX_RANK];
  pjrt_error *error = check_shape(&shape, args->rank, args->layout, strides);
  if (error)
    return error;
  // JAX looks for the words "is not aligned to".
  int size = pjrt_element_of(shape.element)->size;
  if (size && (uintptr_t)args->data % (unsigned)size)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "the array at %p is not aligned to %d bytes",
                     args->data, size);
  if (is_narrow(&shape))
    return pjrt_fail(PJRT_UNIMPLEMENTED, "tinyhlo cannot view elements narrower than a byte");
  return wrap(&shape, choose_memory(args->memory, args->device),
              pjrt_storage_borrow(args->data, args->release, args->owner), &args->buffer);
}

pjrt_error *pjrt_blank_buffer(pjrt_create_buffer *args) {
  pjrt_shape shape = {.element = args->element, .dims = args->shape};
  int64_t strides[TH_MAX_RANK];
  pjrt_error *error = check_shape(&shape, args->rank, args->layout, strides);
  if (error)
    return error;
  pjrt_storage *storage = pjrt_storage_create(NULL, shape.size);
  if (storage)
    memset(storage->data, 0, shape.size);
  return wrap(&shape, choose_memory(args->memory, args->device), storage, &args->buffer);
}

// ---- Copying them

pjrt_error *pjrt_copy_to_memory(pjrt_copy_buffer *args) {
  pjrt_storage *source = NULL;
  pjrt_error *error = pjrt_buffer_read(args->buffer, &source);
  if (error)
    return error;
  pjrt_storage *copy = pjrt_storage_copy(((pjrt_memory *)args->place)->device->gpu, source,
                                         args->buffer->shape.size);
  pjrt_storage_release(source);
  return wrap(&args->buffer->shape, args->place, copy, &args->copy);
}

pjrt_error *pjrt_copy_to_device(pjrt_copy_buffer *args) {
  pjrt_copy_buffer to_memory = {.buffer = args->buffer, choose_memory(NULL, args->place)};
  pjrt_error *error = pjrt_copy_to_memory(&to_memory);
  args->copy = to_memory.copy;
  return error;
}

pjrt_error *pjrt_buffer_to_host(pjrt_to_host *args) {
  const pjrt_shape *shape = &args->buffer->shape;
  args->done = &pjrt_ready;
  if (!args->data) {
    args->size = shape->size;
    return NULL;
  }
  if (args->size < shape->size)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "the array needs %zu bytes, but got %zu", shape->size,
                     args->size);
  int64_t strides[TH_MAX_RANK], host_strides[TH_MAX_RANK];
  pjrt_storage *storage = NULL;
  pjrt_error *error = pjrt_strides_of(shape, NULL, strides);
  if (error || (error = pjrt_strides_of(shape, args->layout, host_strides)) ||
      (error = pjrt_buffer_read(args->buffer, &storage)))
    return error;
  pjrt_storage *on_host = storage->gpu ? pjrt_storage_copy(NULL, storage, shape->size) : storage;
  if (on_host)
    pjrt_copy_strided(shape, args->data, host_strides, on_host->data, strides);
  pjrt_storage_release(storage->gpu ? on_host : NULL);
  pjrt_storage_release(storage);
  return on_host ? NULL : pjrt_fail(PJRT_INTERNAL, "cannot fetch the array: %s", th_device_error());
}
