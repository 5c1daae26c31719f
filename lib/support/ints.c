// Making and comparing lists of sizes and dimensions.
#include "support/ints.h"

#include <stdlib.h>

th_dims th_dims_from(th_ints ints) {
  th_dims dims = {.count = ints.count};
  for (int i = 0; i < ints.count; i++)
    dims.at[i] = ints.at[i];
  return dims;
}

th_dims th_dims_filled(int count, int64_t value) {
  th_dims dims = {.count = count};
  for (int i = 0; i < count; i++)
    dims.at[i] = value;
  return dims;
}

th_dims th_dims_iota(int count) { return th_dims_others(count, (th_ints){0}); }

th_dims th_dims_others(int rank, th_ints dims) {
  th_dims others = {0};
  for (int i = 0; i < rank; i++)
    if (th_ints_find(dims, i) < 0)
      th_dims_add(&others, i);
  return others;
}

th_dims th_dims_pick(th_ints values, th_ints indices) {
  th_dims picked = {.count = indices.count};
  for (int i = 0; i < indices.count; i++)
    picked.at[i] = values.at[indices.at[i]];
  return picked;
}

th_dims th_dims_invert(th_ints permutation) {
  th_dims inverse = {.count = permutation.count};
  for (int i = 0; i < permutation.count; i++)
    inverse.at[permutation.at[i]] = i;
  return inverse;
}

th_dims th_dims_insert(th_dims dims, int64_t position, int64_t value) {
  for (int i = dims.count++; i > position; i--)
    dims.at[i] = dims.at[i - 1];
  dims.at[position] = value;
  return dims;
}

th_dims th_dims_remove(th_dims dims, int64_t position) {
  th_dims kept = th_dims_others(dims.count, TH_INTS(position));
  return th_dims_pick(th_dims_ints(&dims), th_dims_ints(&kept));
}

th_dims th_dims_join(th_ints first, th_ints second, th_ints third) {
  th_dims joined = {0};
  const th_ints lists[] = {first, second, third};
  for (int i = 0; i < TH_COUNT(lists); i++)
    for (int d = 0; d < lists[i].count; d++)
      th_dims_add(&joined, lists[i].at[d]);
  return joined;
}

th_dims th_dims_strides(th_ints shape) {
  th_dims strides = {.count = shape.count};
  uint64_t stride = 1; // may wrap only if the array is empty, when no stride is used
  for (int i = shape.count; i-- > 0; stride *= (uint64_t)shape.at[i])
    strides.at[i] = (int64_t)stride;
  return strides;
}

bool th_ints_equal(th_ints a, th_ints b) {
  for (int i = 0; a.count == b.count && i < a.count; i++)
    if (a.at[i] != b.at[i])
      return false;
  return a.count == b.count;
}

bool th_ints_all(th_ints ints, int64_t value) {
  for (int i = 0; i < ints.count; i++)
    if (ints.at[i] != value)
      return false;
  return true;
}

bool th_ints_is_iota(th_ints ints) {
  for (int i = 0; i < ints.count; i++)
    if (ints.at[i] != i)
      return false;
  return true;
}

int th_ints_find(th_ints ints, int64_t value) {
  for (int i = 0; i < ints.count; i++)
    if (ints.at[i] == value)
      return i;
  return -1;
}

int64_t th_ints_product(th_ints ints) {
  int64_t product = 1;
  bool fits = true, is_empty = false;
  for (int i = 0; i < ints.count; i++) {
    if (ints.at[i] < 0)
      return -1;
    is_empty |= ints.at[i] == 0;
    fits &= th_checked_multiply(product, ints.at[i], &product);
  }
  return is_empty ? 0 : fits ? product : -1;
}

static int compare(const void *a, const void *b) {
  int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
  return (x > y) - (x < y);
}

void th_ints_sort(int64_t *values, size_t count) { qsort(values, count, sizeof *values, compare); }
