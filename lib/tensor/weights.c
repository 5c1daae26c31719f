// Weights: adding them as a file is read, and making attributes of them.
#include "tensor/weights.h"

#include "support/text.h"
#include "tensor/tensor.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/type.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

static bool describe(const th_weight *weight, th_context *context, th_attr *location,
                     th_stored_array *array) {
  *array = (th_stored_array){context,
                             weight->path,
                             weight->key,
                             location,
                             .memory = weight->data.bytes.at,
                             .left = weight->data.bytes.size,
                             .dtype = weight->dtype,
                             .shape = th_dims_from(weight->shape)};
  return !weight->is_npy || th_npy_read_header(array);
}

// ---- Attributes

static th_type *narrow_if_stored_so(const th_stored_array *array, th_type *expected) {
  static const th_float_kind narrow_kinds[] = {TH_BF16, TH_F16};
  for (int i = 0; i < TH_COUNT(narrow_kinds); i++) {
    th_type *narrow = th_type_get_float(array->context, narrow_kinds[i]);
    if (th_type_is_float(th_type_element(expected), TH_F32) && th_stored_holds(array, narrow))
      return th_type_with_element(expected, narrow);
  }
  return expected;
}

th_attr *th_weight_to_attr(const th_weight *weight, th_type *expected, th_attr *location) {
  th_stored_array array;
  th_type *type = describe(weight, th_type_context(expected), location, &array)
                      ? th_stored_type(&array, narrow_if_stored_so(&array, expected))
                      : NULL;
  if (!type)
    return NULL;
  if (th_stored_is_usable_in_place(&array, type)) {
    th_text elements = {array.memory, (size_t)th_type_count(type) * (size_t)array.dtype.size};
    return th_attr_get_shared_dense(type, (th_shared_bytes){elements, weight->data.memory});
  }
  th_tensor *tensor = th_tensor_create_unfilled(type);
  th_attr *dense = tensor && th_stored_read(&array, tensor) ? th_tensor_to_attr(tensor) : NULL;
  th_tensor_destroy(tensor);
  return dense;
}

// ---- Reading

bool th_weights_map(th_weights_reader *reader, const char *path, th_weights_file *file) {
  th_context *owner = reader->weights->context;
  *file = (th_weights_file){reader, .path = th_context_format(owner, "%s", path)};
  file->contents = th_context_map_file(owner, path);
  return file->contents.memory ||
         th_error(reader->context->unknown_location, "cannot read %s: %s", path,
                  errno == ESPIPE ? "weights are mapped, so they must be in a regular file"
                                  : strerror(errno));
}

bool th_weights_refuse(const th_weights_file *file, const char *format, ...) {
  th_context *context = file->reader->context;
  th_buffer message = th_context_buffer(context);
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&message, format, arguments);
  va_end(arguments);
  th_error(context->unknown_location, "'%s' %s", file->path, th_buffer_string(&message));
  th_buffer_free(&message);
  return false;
}

bool th_weights_refuse_format(const th_weights_file *file, const char *wanted) {
  static const struct {
    const char *start, *problem;
  } known[] = {
      {"version https://git-lfs", "is a Git LFS pointer, not the weights; run `git lfs pull`"},
      {"\x93NUMPY", "is a .npy file, whose array has no name; save the weights with np.savez"},
      {"\x80", "is a Python pickle; save the weights as .safetensors or .npz"},
      {"GGUF", "is a GGUF file; save the weights as .safetensors or .npz"},
  };
  for (int i = 0; i < TH_COUNT(known); i++)
    if (th_text_starts_with(file->contents.bytes, known[i].start))
      return th_weights_refuse(file, "%s", known[i].problem);
  return th_weights_refuse(file, "is %snot %s", file->contents.bytes.size ? "" : "empty, ", wanted);
}

th_shared_bytes th_weights_allocate(const th_weights_file *file, const char *key, size_t size) {
  th_shared_bytes room = th_context_try_allocate_bytes(file->reader->weights->context, size);
  if (!room.memory)
    th_weights_refuse(file, "holds '%s', for whose %zu bytes there is not enough memory", key,
                      size);
  return room;
}

void th_weights_drop_pages(th_text part) {
  uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE), before = (uintptr_t)part.at % page;
  madvise((void *)(part.at - before), part.size + before, MADV_DONTNEED);
}

void th_weights_add(const th_weights_file *file, th_weight weight) {
  th_weights *weights = file->reader->weights;
  weight.path = file->path;
  TH_PUSH(&weights->context->arena, &weights->all, weight);
}
