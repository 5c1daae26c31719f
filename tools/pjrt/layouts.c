// Layouts: naming the row-major one, and copying from and to others.
#include "plugin.h"

#include <stdio.h>

// ---- Names. A layout's handle is its text, such as {2,1,0}.

static char names[TH_MAX_RANK + 1][3 * TH_MAX_RANK + 3];

static void write_names(void) {
  for (int rank = 0; rank <= TH_MAX_RANK; rank++) {
    char *at = stpcpy(names[rank], "{");
    for (int i = rank - 1; i >= 0; i--)
      at += sprintf(at, i ? "%d," : "%d", i);
    stpcpy(at, "}");
  }
}

const void *pjrt_row_major(int rank) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, write_names);
  return names[rank];
}

pjrt_error *pjrt_print_layout(pjrt_get_owned *args) {
  return pjrt_lend_list(args, args->self, strlen(args->self));
}

pjrt_error *pjrt_layout_of_shape(pjrt_default_layout *args) {
  if (args->rank > TH_MAX_RANK)
    return pjrt_fail(PJRT_INVALID_ARGUMENT, "an array has at most %d dimensions", TH_MAX_RANK);
  args->layout = pjrt_row_major((int)args->rank);
  return NULL;
}

// ---- Strides

pjrt_error *pjrt_strides_of(const pjrt_shape *shape, const pjrt_layout *layout, int64_t *strides) {
  bool has_strides = layout && layout->kind == PJRT_LAYOUT_BY_STRIDES;
  if (layout &&
      (layout->data.count != (size_t)shape->rank || (!has_strides && layout->data.tile_count)))
    return pjrt_fail(PJRT_UNIMPLEMENTED, "a layout must have the array's rank, and no tiles");
  int64_t stride = pjrt_element_of(shape->element)->size;
  uint64_t seen = 0;
  for (int i = 0; i < shape->rank; i++) {
    int64_t dim = layout && !has_strides ? layout->data.values[i] : shape->rank - 1 - i;
    if (dim < 0 || dim >= shape->rank || seen >> dim & 1)
      return pjrt_fail(PJRT_INVALID_ARGUMENT, "a layout must name each dimension once");
    seen |= UINT64_C(1) << dim;
    strides[dim] = has_strides ? layout->data.values[dim] : stride;
    stride *= shape->dims[dim];
  }
  return NULL;
}

bool pjrt_is_row_major(const pjrt_shape *shape, const int64_t *strides) {
  int64_t stride = pjrt_element_of(shape->element)->size;
  for (int i = shape->rank - 1; i >= 0 && shape->size; stride *= shape->dims[i--])
    if (shape->dims[i] > 1 && strides[i] != stride)
      return false;
  return true;
}

#define COPY_ROW(size)                                                                             \
  for (int64_t i = 0; i < count; i++)                                                              \
  memcpy(to + i * *to_strides, from + i * *from_strides, size)

// `size` bytes lie together below the last of the dimensions.
static void copy_rows(th_ints dims, size_t size, char *to, const int64_t *to_strides,
                      const char *from, const int64_t *from_strides) {
  int64_t count = dims.count ? dims.at[0] : 0;
  if (!dims.count)
    memcpy(to, from, size);
  else if (dims.count > 1)
    for (int64_t i = 0; i < count; i++)
      copy_rows((th_ints){dims.at + 1, dims.count - 1}, size, to + i * *to_strides, to_strides + 1,
                from + i * *from_strides, from_strides + 1);
  else if (size == 4)
    COPY_ROW(4);
  else if (size == 8)
    COPY_ROW(8);
  else
    COPY_ROW(size);
}

void pjrt_copy_strided(const pjrt_shape *shape, char *to, const int64_t *to_strides,
                       const char *from, const int64_t *from_strides) {
  int rank = shape->rank;
  int64_t size = pjrt_element_of(shape->element)->size;
  while (rank && (shape->dims[rank - 1] == 1 ||
                  (to_strides[rank - 1] == size && from_strides[rank - 1] == size)))
    size *= shape->dims[--rank];
  if (shape->size)
    copy_rows((th_ints){shape->dims, rank}, (size_t)size, to, to_strides, from, from_strides);
}
