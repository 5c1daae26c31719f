// XLA's shapes, and the shape that a type has. A shape is a token, a tuple of shapes, or an array:
// an element type, dimensions, and the order in which they lie in memory. Shapes last as long as
// their context.
#ifndef TINYHLO_SHAPE_H
#define TINYHLO_SHAPE_H

#include "base.h"

TH_BEGIN_API

typedef struct th_xla_shape th_xla_shape;

typedef enum { TH_XLA_ARRAY, TH_XLA_TUPLE, TH_XLA_TOKEN } th_xla_shape_class;

// XLA's name for a number's type, such as "pred", "s32" or "c64". NULL if it has none.
const char *th_xla_primitive_name(th_type *type);

// Chooses how to represent an array, given the shape that it would have otherwise. It may return
// that shape, or NULL to refuse it.
typedef th_xla_shape *th_xla_representation(void *data, th_xla_shape *array);

// The shape of a number, a vector, a static tensor or memref, a token, or a tuple of these. A
// memref's strides give its layout, and must leave no gaps. `choose` may be NULL. A type with no
// shape is an error at `location`, which may be NULL.
th_xla_shape *th_xla_shape_from_type(th_type *type, th_attr *location,
                                     th_xla_representation *choose, void *data);
// `minor_to_major` lists the dimensions from the fastest varying on, or is empty for row-major.
th_xla_shape *th_xla_shape_create_array(th_type *element, th_ints dimensions,
                                        th_ints minor_to_major);

th_xla_shape_class th_xla_shape_kind(th_xla_shape *shape);
th_type *th_xla_shape_element(th_xla_shape *array);
th_ints th_xla_shape_dimensions(th_xla_shape *array);
th_ints th_xla_shape_minor_to_major(th_xla_shape *array);
int th_xla_shape_member_count(th_xla_shape *tuple);
th_xla_shape *th_xla_shape_member(th_xla_shape *tuple, int index);
// As XLA writes it: (f32[2,3]{1,0}, token[]). The text lasts as long as the context.
const char *th_xla_shape_str(th_xla_shape *shape);

// Writes a line for each function inside `root`: @name(f32[2,3]{1,0}) -> (pred[]). Writes nothing
// if any of their types has no shape.
bool th_emit_shapes(th_op *root, th_writer *writer, void *data);

TH_END_API

#endif
