// Host tensors. One allocation from the context's heap holds a tensor and the elements it owns.
#include "tensor/tensor.h"

#include "ir/context.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/dialect.h"
#include "tinyhlo/type.h"

enum { ALIGNMENT = 64 };

struct th_tensor {
  th_type *type;
  void *data;
  size_t size;
};

void th_dense_expand(th_attr *dense, void *elements, size_t size) {
  th_text stored = th_attr_data(dense);
  if (!size)
    return;
  memcpy(elements, stored.at, stored.size);
  for (size_t done = stored.size; done < size; done *= 2)
    memcpy((char *)elements + done, elements, done < size - done ? done : size - done);
}

static th_tensor *refuse(th_type *type, const char *reason) {
  th_error(th_type_context(type)->unknown_location, "cannot make a host tensor of %s: %s",
           th_type_str(type), reason);
  return NULL;
}

// The elements that it owns are left as they are found.
static th_tensor *allocate(th_type *type, bool owns_elements) {
  int element_size = th_type_size(th_type_element(type));
  if (th_type_kind(type) != TH_TYPE_TENSOR || !th_type_is_static(type) || !element_size)
    return refuse(type, "it must be a tensor of numbers with a static shape");
  int64_t count = th_type_count(type), size;
  if (count < 0 || !th_checked_multiply(count, element_size, &size))
    return refuse(type, "its size in bytes does not fit in 64 bits");

  size_t extra = owns_elements ? (size_t)size + ALIGNMENT : 0;
  th_tensor *tensor = th_heap_try_allocate(&th_type_context(type)->heap, sizeof *tensor + extra);
  if (!tensor)
    return refuse(type, "there is not enough memory");
  *tensor = (th_tensor){.type = type, .size = (size_t)size};
  if (owns_elements)
    tensor->data = (char *)(tensor + 1) + -(uintptr_t)(tensor + 1) % ALIGNMENT;
  return tensor;
}

th_tensor *th_tensor_create_unfilled(th_type *type) { return allocate(type, true); }

th_tensor *th_tensor_create(th_type *type) {
  th_tensor *tensor = allocate(type, true);
  if (tensor)
    memset(tensor->data, 0, tensor->size);
  return tensor;
}

th_tensor *th_tensor_create_view(th_type *type, void *data) {
  th_tensor *tensor = allocate(type, false);
  if (tensor)
    tensor->data = data;
  return tensor;
}

th_tensor *th_tensor_create_from_attr(th_attr *dense) {
  if (!th_attr_is(dense, TH_ATTR_DENSE)) {
    th_error(th_attr_context(dense)->unknown_location,
             "expected a tensor such as dense<[1, 2]> : tensor<2xi32>, not %s", th_attr_str(dense));
    return NULL;
  }
  th_type *type = th_attr_type(dense);
  th_tensor *tensor =
      allocate(th_type_get_tensor(th_type_shape(type), th_type_element(type)), true);
  if (tensor)
    th_dense_expand(dense, tensor->data, tensor->size);
  return tensor;
}

void th_tensor_destroy(th_tensor *tensor) { th_heap_free(tensor); }

th_type *th_tensor_type(th_tensor *tensor) { return tensor->type; }
void *th_tensor_data(th_tensor *tensor) { return tensor->data; }
size_t th_tensor_size(th_tensor *tensor) { return tensor->size; }

th_attr *th_tensor_to_attr(th_tensor *tensor) {
  return th_attr_get_dense(tensor->type, tensor->data, tensor->size);
}
