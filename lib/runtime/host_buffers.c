// A copy is followed by a second one that the host does not see. Comparing the two shows what the
// host has written, so a constant that it only reads is never stored to.
#include "runtime/host_buffers.h"

#include "runtime/heap.h"

// -1 if two copies would not fit in memory.
static int64_t th_rt_lent_bytes(const th_rt_buffer_type *type, int64_t size) {
  for (int64_t i = 0; i < type->rank; i++)
    if (!type->sizes[i])
      return 0;
  for (int64_t i = 0; i < type->rank; i++) {
    if (type->sizes[i] < 0 || size > INT64_MAX / 2 / type->sizes[i])
      return -1;
    size *= type->sizes[i];
  }
  return size;
}

static int th_rt_is_row_major(const th_rt_buffer_type *type, const int64_t *strides) {
  int64_t stride = 1;
  for (int64_t i = type->rank; i--; stride *= type->sizes[i])
    if (type->sizes[i] != 1 && strides[i] != stride)
      return 0;
  return 1;
}

// Where the element lies that is number `place` in row-major order.
static int64_t th_rt_strided_place(const th_rt_buffer_type *type, const int64_t *strides,
                                   int64_t place) {
  int64_t distance = 0;
  for (int64_t i = type->rank; i--; place /= type->sizes[i])
    distance += place % type->sizes[i] * strides[i];
  return distance;
}

TH_RT_KERNEL void *th_rt_lend(th_rt_state *state, int64_t site, const th_rt_buffer_type *type,
                              const int64_t *strides, int64_t size, void *data) {
  int64_t bytes = th_rt_lent_bytes(type, size);
  if (!bytes || (bytes > 0 && th_rt_is_row_major(type, strides)))
    return data;
  char *copy = th_rt_allocate(state, site, 2 * bytes);
  if (!copy)
    return NULL;
  for (int64_t at = 0; at < bytes; at += size)
    memcpy(copy + at, (char *)data + size * th_rt_strided_place(type, strides, at / size),
           (size_t)size);
  memcpy(copy + bytes, copy, (size_t)bytes);
  return copy;
}

TH_RT_KERNEL void th_rt_take_back(th_rt_state *state, const th_rt_buffer_type *type,
                                  const int64_t *strides, int64_t size, void *data, void *lent) {
  if (!lent || lent == data)
    return;
  int64_t bytes = th_rt_lent_bytes(type, size);
  const char *copy = lent;
  for (int64_t at = 0; at < bytes; at += size)
    if (memcmp(copy + at, copy + bytes + at, (size_t)size) != 0)
      memcpy((char *)data + size * th_rt_strided_place(type, strides, at / size), copy + at,
             (size_t)size);
  th_rt_release(state, lent);
}
