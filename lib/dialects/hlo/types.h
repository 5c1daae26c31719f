// The types of HLO values: what their elements may be, their bounded dimensions, and when two types
// agree. A dynamic dimension may have an upper bound, kept in the tensor's encoding.
#ifndef TINYHLO_DIALECTS_HLO_TYPES_H
#define TINYHLO_DIALECTS_HLO_TYPES_H

#include "tinyhlo/dialect.h"
#include "tinyhlo/type.h"

// ---- Elements

enum {
  TH_ELEMENT_BOOL = 1 << 0,
  TH_ELEMENT_SIGNED = 1 << 1,
  TH_ELEMENT_UNSIGNED = 1 << 2,
  TH_ELEMENT_FLOAT = 1 << 3,
  TH_ELEMENT_COMPLEX = 1 << 4,
  TH_ELEMENT_QUANTIZED = 1 << 5, // with one scale
  TH_ELEMENT_PER_AXIS = 1 << 6,  // quantized, with a scale for each slice
  TH_ELEMENT_INDEX = 1 << 7,     // only in tensors that hold a shape
  TH_ELEMENT_INTEGER = TH_ELEMENT_SIGNED | TH_ELEMENT_UNSIGNED,
  TH_ELEMENT_PLAIN = TH_ELEMENT_BOOL | TH_ELEMENT_INTEGER | TH_ELEMENT_FLOAT | TH_ELEMENT_COMPLEX,
  TH_ELEMENT_ANY = TH_ELEMENT_PLAIN | TH_ELEMENT_QUANTIZED | TH_ELEMENT_PER_AXIS,
};

// Which of these the elements of `type` are, or 0 if HLO has no such elements.
int th_hlo_element_class(th_type *type);
// Whether `type` is a tensor, ranked or not, with elements of one of these classes.
bool th_hlo_is_tensor_of(th_type *type, int classes);
// The rank-0 tensor with the elements of `type`.
th_type *th_hlo_scalar_type(th_type *type);
// The bits that store one element.
int th_hlo_element_width(th_type *type);

// ---- Shapes

typedef struct {
  int64_t size;
  int64_t bound; // TH_DYNAMIC, unless the size is dynamic and has a bound
} th_extent;

typedef struct {
  int rank;
  th_extent at[TH_MAX_RANK];
} th_extents;

static inline th_extent th_extent_sized(int64_t size) { return (th_extent){size, TH_DYNAMIC}; }

// The size if that is known, else the bound if that is, else NULL. A rule that grows with the size
// can be applied to either.
static inline int64_t *th_extent_known(th_extent *extent) {
  if (extent->size != TH_DYNAMIC)
    return &extent->size;
  return extent->bound != TH_DYNAMIC ? &extent->bound : NULL;
}

// Whether two sizes could be equal.
static inline bool th_sizes_agree(int64_t a, int64_t b) {
  return a == b || a == TH_DYNAMIC || b == TH_DYNAMIC;
}

th_extent th_extent_of(th_type *tensor, int dimension);
// What is known of a dimension that is both `a` and `b`.
th_extent th_extent_meet(th_extent a, th_extent b);
void th_extents_of(th_type *tensor, th_extents *shape);
// `dialect` spells the bounds, if there are any.
th_type *th_extents_type(const th_extents *shape, th_type *element, th_dialect *dialect);

// ---- Agreement

// Whether the shapes could be equal, given their bounds.
bool th_hlo_shapes_agree(th_type *a, th_type *b);
// Whether the element types are equal, or differ only in scales and zero points.
bool th_hlo_elements_agree(th_type *a, th_type *b);
// Both of these, and within tuples too.
bool th_hlo_types_agree(th_type *a, th_type *b);
// The most static type that covers two types that agree.
th_type *th_hlo_join_types(th_type *a, th_type *b);

// Whether `attr`, which may be NULL, is the encoding that holds a tensor's bounds.
bool th_hlo_is_bounds(th_attr *attr);

// ---- Tokens and futures

th_type *th_hlo_token_type(th_dialect *dialect);
th_type *th_hlo_future_type(th_dialect *dialect, th_type *value);
// What a future will hold. Empty for any other type.
th_types th_hlo_future_values(th_type *type);
// The same if that is one value, else NULL.
th_type *th_hlo_future_value(th_type *type);

// Adds these types and the attribute for bounds.
void th_hlo_add_types(th_dialect *dialect);
// Adds the constraints on operands and results, which are listed in constraints.c.
void th_hlo_add_type_constraints(th_dialect *dialect);
// `type`, with the tokens, futures and bounds in it spelled by `dialect`.
th_type *th_hlo_respell_type(th_type *type, th_dialect *dialect);

#endif
