// Arithmetic on sizes, and on short lists of them.
#ifndef TINYHLO_SUPPORT_INTS_H
#define TINYHLO_SUPPORT_INTS_H

#include "tinyhlo/base.h"

static inline int64_t th_min(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t th_max(int64_t a, int64_t b) { return a > b ? a : b; }

// These three take a positive divisor.
static inline int64_t th_floor_div(int64_t a, int64_t b) { return a / b - (a % b < 0); }
static inline int64_t th_ceil_div(int64_t a, int64_t b) { return a / b + (a % b > 0); }
static inline int64_t th_floor_mod(int64_t a, int64_t b) { return a % b + (a % b < 0 ? b : 0); }

// Each stores the result and returns whether it fits.
static inline bool th_checked_add(int64_t a, int64_t b, int64_t *sum) {
  return !__builtin_add_overflow(a, b, sum);
}
static inline bool th_checked_multiply(int64_t a, int64_t b, int64_t *product) {
  return !__builtin_mul_overflow(a, b, product);
}

// A list of at most one integer a dimension, held by value.
typedef struct {
  int64_t at[TH_MAX_RANK];
  int count;
} th_dims;

static inline void th_dims_add(th_dims *dims, int64_t value) { dims->at[dims->count++] = value; }
static inline th_ints th_dims_ints(const th_dims *dims) { return (th_ints){dims->at, dims->count}; }
// `ints` has at most TH_MAX_RANK entries.
th_dims th_dims_from(th_ints ints);
th_dims th_dims_filled(int count, int64_t value);
// 0, 1, ..., count - 1
th_dims th_dims_iota(int count);
// The dimensions below `rank` that are not in `dims`, in order.
th_dims th_dims_others(int rank, th_ints dims);
// values[indices[0]], values[indices[1]], ...
th_dims th_dims_pick(th_ints values, th_ints indices);
// The permutation that undoes this one.
th_dims th_dims_invert(th_ints permutation);
// `dims` with one more entry, or one fewer.
th_dims th_dims_insert(th_dims dims, int64_t position, int64_t value);
th_dims th_dims_remove(th_dims dims, int64_t position);
// The three lists, one after another. Together they have at most TH_MAX_RANK entries.
th_dims th_dims_join(th_ints first, th_ints second, th_ints third);
// The strides of a row-major array of a static shape, in elements.
th_dims th_dims_strides(th_ints shape);

bool th_ints_equal(th_ints a, th_ints b);
bool th_ints_all(th_ints ints, int64_t value);
bool th_ints_is_iota(th_ints ints);
// The first position of `value`, or -1.
int th_ints_find(th_ints ints, int64_t value);
// -1 if an entry is negative or the product does not fit.
int64_t th_ints_product(th_ints ints);
// The same of the values at `indices`.
static inline int64_t th_ints_product_at(th_ints values, th_ints indices) {
  th_dims picked = th_dims_pick(values, indices);
  return th_ints_product(th_dims_ints(&picked));
}
void th_ints_sort(int64_t *values, size_t count);

#endif
