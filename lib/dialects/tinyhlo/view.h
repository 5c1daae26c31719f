// Views: which elements of a buffer a tensor is. A broadcast, transpose, slice or reverse is only
// another view of the same buffer.
#ifndef TINYHLO_DIALECTS_TINYHLO_VIEW_H
#define TINYHLO_DIALECTS_TINYHLO_VIEW_H

#include "support/arena.h"
#include "support/ints.h"
#include "tinyhlo/builder.h"

// Element (i, j) lies `offset + i * strides[0] + j * strides[1]` elements after the first element
// of `base`. The stride of a dimension of size 1 is 0.
typedef struct {
  th_value *base;
  th_type *element;
  th_ints shape;
  const int64_t *strides;
  int64_t offset, count;
} th_view;

// clang-format off
typedef struct { th_view *at; int count; } th_views;
#define TH_VIEWS(...) ((th_views){(th_view[]){__VA_ARGS__}, TH_COUNT(((th_view[]){__VA_ARGS__}))})
// clang-format on

// ---- Geometry: view.c. The lists of a new view lie in `arena`.

// Row-major.
th_view th_view_dense(th_arena *arena, th_value *base, th_type *element, th_ints shape);
// Other elements of the same buffer, starting `offset` after the view's first.
th_view th_view_window(th_arena *arena, th_view view, th_ints shape, th_ints strides,
                       int64_t offset);
// The view's first element, everywhere.
th_view th_view_splat(th_arena *arena, th_view view, th_ints shape);
// Dimension i is the view's dimension `order[i]`.
th_view th_view_transpose(th_arena *arena, th_view view, th_ints order);
// The same elements in row-major order under another shape. Fails if strides cannot say so.
bool th_view_reshape(th_arena *arena, th_view view, th_ints shape, th_view *reshaped);

static inline th_ints th_view_strides(th_view view) {
  return (th_ints){view.strides, view.shape.count};
}
bool th_view_is_row_major(th_view view);
// Whether it shows one element everywhere.
bool th_view_is_splat(th_view view);
// The position of the `number`th element in row-major order, counted from the first element's.
int64_t th_view_position(th_view view, int64_t number);

// The first and the last position that a view touches, counted from its first element's.
typedef struct {
  int64_t lowest, highest;
} th_reach;

th_reach th_view_reach(th_view view);

// A dimension along which up to three buffers are walked together.
typedef struct {
  int64_t size, strides[3];
} th_walk_axis;

typedef struct {
  th_walk_axis at[TH_MAX_RANK];
  int count;
} th_walk;

// Adds the next inner axis. It merges into the one before if every buffer is evenly spaced across
// both, and is left out if it has size 1.
void th_walk_add(th_walk *walk, th_walk_axis axis);

// ---- Views in the IR: buffers.c

// All of a tensor or a memref, but seen through a tinyhlo.view to its source.
th_view th_view_of(th_arena *arena, th_value *value);
th_views th_views_of(th_arena *arena, th_values values);
// The allocation, argument, constant or iota that holds the elements.
th_value *th_view_buffer(th_view view);
// If it shows one element of a constant everywhere, the bytes of that element; else NULL.
const char *th_view_constant_element(th_view view);

// The type of a memref with the view's shape, elements and strides.
th_type *th_view_type(th_view view);
// The view as a memref: its base, or a new tinyhlo.view of that.
th_value *th_view_build(th_builder *builder, th_view view);
// A new row-major buffer.
th_view th_view_allocate(th_builder *builder, th_arena *arena, th_type *element, th_ints shape);
// The views have one shape, and do not overlap. `reason` is shown in the IR and in the profile.
void th_view_copy(th_builder *builder, th_view source, th_view target, const char *reason);
// A copy in a new buffer. It is row-major, but still a broadcast along those of the first `outer`
// dimensions that were.
th_view th_view_compact(th_builder *builder, th_arena *arena, th_view view, int outer,
                        const char *reason);

// ---- What HLO's movement ops do to views: movement.c

// Whether the op's result is some of its first operand's elements, which a view may show.
bool th_is_view_op(th_op *op);
// The result of such an op, given its operand. Fails for a reshape that strides cannot express.
bool th_view_through(th_arena *arena, th_op *op, th_view operand, th_view *result);

// A part of the result of a concatenate or a pad, and where it comes from.
typedef struct {
  int operand;
  th_view source, target;
} th_piece;

typedef TH_VECTOR(th_piece) th_pieces;

// The copies that, in order, make the result of such an op. None is empty.
th_pieces th_pieces_of(th_arena *arena, th_op *op, const th_view *operands, th_view result);
// For each dimension of a gather's or scatter's operand, the dimension of the result or of the
// updates that runs along it, or -1.
th_dims th_window_dimensions(th_op *op);

#endif
