// Questions about types, for the library's own use. Each accepts any type.
#ifndef TINYHLO_IR_TYPE_H
#define TINYHLO_IR_TYPE_H

#include "support/arena.h"
#include "tinyhlo/type.h"

static inline bool th_is_narrow_float(th_type *element) {
  return th_type_kind(element) == TH_TYPE_FLOAT && th_type_width(element) < 32;
}

// Whether the type is complex, or has complex elements.
static inline bool th_type_is_complex(th_type *type) {
  return th_type_kind(th_type_element(type)) == TH_TYPE_COMPLEX;
}

// The type of each part of a complex number. Any other type is its own part.
static inline th_type *th_type_part(th_type *element) {
  return th_type_kind(element) == TH_TYPE_COMPLEX ? th_type_complex_part(element) : element;
}

// A vector whose dimensions in `scalable` are multiples of their sizes: vector<[4]xf32>.
th_type *th_type_get_scalable_vector(th_ints shape, th_type *element, th_ints scalable);
// Empty for any other type.
th_ints th_type_scalable_dims(th_type *type);

// The types, with each tuple replaced by what it holds, at any depth.
th_types th_types_flatten(th_arena *arena, th_types types);

#endif
