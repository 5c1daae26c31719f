// Types. They are interned: two types are equal exactly when their pointers are.
#ifndef TINYHLO_TYPE_H
#define TINYHLO_TYPE_H

#include "base.h"

TH_BEGIN_API

typedef enum {
  TH_TYPE_NONE,
  TH_TYPE_INDEX,
  TH_TYPE_INTEGER,
  TH_TYPE_FLOAT,
  TH_TYPE_COMPLEX,
  TH_TYPE_TENSOR,
  TH_TYPE_MEMREF,
  TH_TYPE_VECTOR,
  TH_TYPE_TUPLE,
  TH_TYPE_FUNCTION,
  TH_TYPE_DIALECT, // defined by a th_type_def
  TH_TYPE_OPAQUE,  // of an unknown dialect, kept as text
} th_type_class;

th_type_class th_type_kind(th_type *type);
th_context *th_type_context(th_type *type);

// ---- Scalars

typedef enum { TH_SIGNLESS, TH_SIGNED, TH_UNSIGNED } th_signedness;

typedef enum {
  TH_F64,
  TH_F32,
  TH_TF32,
  TH_F16,
  TH_BF16,
  TH_F8E3M4,
  TH_F8E4M3,
  TH_F8E4M3FN,
  TH_F8E4M3FNUZ,
  TH_F8E4M3B11FNUZ,
  TH_F8E5M2,
  TH_F8E5M2FNUZ,
  TH_F8E8M0FNU,
  TH_F6E2M3FN,
  TH_F6E3M2FN,
  TH_F4E2M1FN,
} th_float_kind;

th_type *th_type_get_none(th_context *context);
th_type *th_type_get_index(th_context *context);
// The signless integer type: i1, i32.
th_type *th_type_get_int(th_context *context, int width);
th_type *th_type_get_integer(th_context *context, int width, th_signedness signedness);
th_type *th_type_get_float(th_context *context, th_float_kind kind);
th_type *th_type_get_complex(th_type *part);

// These accept any type.
bool th_type_is_int(th_type *type, int width); // signless
bool th_type_is_unsigned(th_type *type);
bool th_type_is_float(th_type *type, th_float_kind kind);

th_signedness th_type_signedness(th_type *integer);
th_float_kind th_type_float_kind(th_type *float_type);
th_type *th_type_complex_part(th_type *complex_type);
// The bits in a number of this type (64 for index, both parts for complex), or 0 for other types.
int th_type_width(th_type *type);
// The bytes that store a number of this type: its width, rounded up to a power of two of bytes.
int th_type_size(th_type *type);

// ---- Tensors, memrefs and vectors
//
// A shape has at most TH_MAX_RANK dimensions, each at least 0 or TH_DYNAMIC.

th_type *th_type_get_tensor(th_ints shape, th_type *element);
th_type *th_type_get_encoded_tensor(th_ints shape, th_type *element, th_attr *encoding);
th_type *th_type_get_unranked_tensor(th_type *element);
// `layout` is a strided layout, an affine map, or NULL for row-major; `space` may be NULL.
th_type *th_type_get_memref(th_ints shape, th_type *element, th_attr *layout, th_attr *space);
th_type *th_type_get_unranked_memref(th_type *element, th_attr *space);
th_type *th_type_get_vector(th_ints shape, th_type *element);
// The same container with other elements. For a type that is not shaped, `element` itself.
th_type *th_type_with_element(th_type *type, th_type *element);
// The same kind of container and elements in another shape, without encoding or layout.
th_type *th_type_with_shape(th_type *shaped, th_ints shape);

// These accept any type.
bool th_type_is_shaped(th_type *type);
// The element type of a shaped type; any other type is its own element.
th_type *th_type_element(th_type *type);
// -1 for a type that is unranked or not shaped, whose shape is empty.
int th_type_rank(th_type *type);
th_ints th_type_shape(th_type *type);
// Whether the type is ranked and has no dynamic dimension.
bool th_type_is_static(th_type *type);
// The number of elements, or -1 if the type is not static or the number does not fit.
int64_t th_type_count(th_type *type);

int64_t th_type_dim(th_type *shaped, int dimension);
th_attr *th_type_encoding(th_type *tensor);
th_attr *th_type_layout(th_type *memref);
th_attr *th_type_memory_space(th_type *memref);

// Whether two types could be one: they are equal, or differ only where one has a dynamic dimension
// or no rank. Encodings are ignored, and tuples are compared element by element.
bool th_types_compatible(th_type *a, th_type *b);
// The same for shapes alone, whatever the elements. Types that are not shaped match each other.
bool th_shapes_compatible(th_type *a, th_type *b);

// ---- Tuples and functions

th_type *th_type_get_tuple(th_context *context, th_types elements);
th_types th_type_tuple_elements(th_type *tuple);

th_type *th_type_get_function(th_context *context, th_types inputs, th_types results);
th_types th_type_inputs(th_type *function);
th_types th_type_results(th_type *function);

// ---- Dialects' types

// All that distinguishes one instance of `def` from another goes in `parameters`, or it is NULL.
th_type *th_type_get_dialect(th_dialect *dialect, const th_type_def *def, th_attr *parameters);
// These three accept any type, and return NULL for one that is not a dialect's.
const th_type_def *th_type_definition(th_type *type);
th_dialect *th_type_dialect(th_type *type);
th_attr *th_type_parameters(th_type *type);

// `text` is all that follows the `!`.
th_type *th_type_get_opaque(th_context *context, th_text text);
th_text th_type_opaque_text(th_type *opaque);

TH_END_API

#endif
