// The iteration space of a fusion that runs as a loop over tiles, and the attributes that record
// it.
//
// Count the fusion's elements in row-major order. An operand is evenly spaced except at a few
// places: a [4, 6] slice of a wider matrix jumps every 6 elements. The space is cut into *axes* at
// those places, which therefore have to divide one another. Reshapes need no thought, because they
// leave the count alone. A tile spans two axes, its rows and its columns, or only one.
//
//   {kernel = "tiles", axes = [64, 1000], tile = [2, 1000], tile_axes = [0, 1], parallel}
//
// The attributes list the outermost axis first, as a shape does; a th_space lists it last.
#ifndef TINYHLO_DIALECTS_TINYHLO_TILING_H
#define TINYHLO_DIALECTS_TINYHLO_TILING_H

#include "dialects/tinyhlo/fusion.h"
#include "dialects/tinyhlo/view.h"

enum { TH_NO_AXIS = -1 };

typedef struct {
  int64_t size;
  int64_t weight;  // the number of elements that one step along it passes
  int64_t tile;    // how much of it a tile spans
  bool is_reduced; // by the reduction that ends an accumulating fusion
} th_axis;

typedef struct {
  th_fusion_size size;       // if there are row values, a row is axis 0
  th_axis axes[TH_MAX_RANK]; // innermost first
  int axis_count;
  int rows, cols; // the tile's axes; `rows` may be TH_NO_AXIS
} th_space;

// Whether --select-kernels has chosen tiles for the fusion.
bool th_fusion_has_tiles(th_op *fusion);

// Starts with one axis, or two if the fusion has row values.
void th_space_start(th_space *space, th_fusion_size size);
// Cuts the axes so that the view, an operand, is evenly spaced along each. If that cannot be done,
// returns false and changes nothing.
bool th_space_cut(th_space *space, th_view view);
// The view's stride along each axis. It is a full value, a row value or a single element.
th_dims th_space_strides(const th_space *space, th_view view);
// Marks the axes along which the accumulator stands still.
void th_space_mark_reduced(th_space *space, th_view accumulator);

// The fusion's outputs as its loop sees them: an accumulator has the shape of what it reduces.
th_views th_space_outputs(th_arena *arena, th_op *fusion, bool accumulates);

void th_space_record(th_op *fusion, const th_space *space, bool is_parallel);
// For a fusion that has those attributes.
void th_space_read(th_arena *arena, th_op *fusion, th_space *space);

// For the fusion's verifier: checks `kernel` and the attributes above.
bool th_verify_kernel_choice(th_op *fusion);

#endif
