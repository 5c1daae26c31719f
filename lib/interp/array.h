// The evaluator's values, and their elements as numbers.
#ifndef TINYHLO_INTERP_ARRAY_H
#define TINYHLO_INTERP_ARRAY_H

#include "support/ints.h"
#include "tinyhlo/type.h"

#include <string.h>

// ---- Numbers

typedef enum {
  TH_ARRAY_BOOLEAN,
  TH_ARRAY_SIGNED,
  TH_ARRAY_UNSIGNED,
  TH_ARRAY_REAL,
  TH_ARRAY_COMPLEX,
  TH_ARRAY_TUPLE,
} th_array_class;

// An element type, taken apart once.
typedef struct {
  th_type *type;
  th_array_class kind;
  th_float_kind float_kind; // of a real, or of a complex number's parts
  int width, size;          // in bits and in bytes
} th_array_element;

// Wide enough to hold any element exactly. An integer is extended by its own signedness, and the
// imaginary part of a real is 0.
typedef union {
  int64_t integer;
  uint64_t bits;
  struct {
    double real, imag;
  };
  double _Complex both;
} th_array_number;

// `type` is that of a number.
th_array_element th_array_element_of(th_type *type);
static inline bool th_array_is_integer(const th_array_element *element) {
  return element->kind <= TH_ARRAY_UNSIGNED;
}
// The nearest real of a float type, or of a complex type's parts.
double th_array_round(const th_array_element *element, double value);

// ---- Arrays

// A tensor, which never changes once an op has returned it. Or a tuple, whose elements are pointers
// to its members; a token is a tuple of nothing.
typedef struct th_array {
  th_array_element element;
  th_ints shape;
  int64_t count;
  char *data;

  int64_t references;
  struct th_array *owner; // of `data`, if that is another array; in the free list, the next one
  void *allocation;
  int64_t dimensions[TH_MAX_RANK];
  _Alignas(8) char small_data[128];
} th_array;

static inline th_array **th_array_members(const th_array *tuple) {
  return (th_array **)tuple->data;
}

// An element is named by its place in row-major order. Storing wraps an integer and rounds a float.
th_array_number th_array_get(const th_array *array, int64_t place);
void th_array_set(th_array *array, int64_t place, th_array_number value);
// An integer to index with: an unsigned one too large for int64_t becomes the largest that fits.
int64_t th_array_get_index(const th_array *array, int64_t place);
// Copies an element bit for bit if the types agree, and otherwise as stablehlo.convert does.
void th_array_copy(th_array *to, int64_t to_place, const th_array *from, int64_t from_place);

// ---- Indices

static inline int64_t th_array_place(const th_array *array, const int64_t *index) {
  int64_t place = 0;
  for (int d = 0; d < array->shape.count; d++)
    place = place * array->shape.at[d] + index[d];
  return place;
}

static inline bool th_array_contains(const th_array *array, const int64_t *index) {
  for (int d = 0; d < array->shape.count; d++)
    if (index[d] < 0 || index[d] >= array->shape.at[d])
      return false;
  return true;
}

typedef struct {
  int64_t place, count;
  int64_t at[TH_MAX_RANK];
} th_array_index;

static inline void th_array_next_index(th_array_index *index, th_ints shape) {
  index->place++;
  for (int d = shape.count - 1; d >= 0 && ++index->at[d] == shape.at[d]; d--)
    index->at[d] = 0;
}

// The specification's index_space, in row-major order.
#define TH_EACH_INDEX(index, shape)                                                                \
  for (th_array_index index = {.count = th_ints_product(shape)}; index.place < index.count;        \
       th_array_next_index(&index, shape))

#endif
