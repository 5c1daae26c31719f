// The kernel "tiles": a loop over the tiles of a fusion, each of which goes through a list of
// steps. A tile is small enough for all its intermediate values to stay in the L1 cache.
//
// tile_layout.c fits the operands to one set of axes, tile_steps.c finds the steps and where each
// keeps its tile, and tile_loop.c writes the function that runs them.
#ifndef TINYHLO_LOWER_KERNELS_TILES_H
#define TINYHLO_LOWER_KERNELS_TILES_H

#include "dialects/tinyhlo/tiling.h"
#include "lower/kernels/kernel.h"
#include "lower/kernels/primitives.h"

enum {
  TH_LONG_RUN_BYTES = 2048, // a call of a primitive costs little beside a run this long
  TH_LEAST_REPEATS = 8,     // of an input's elements, for a copy of them to cost next to nothing
};

// Cuts the axes for all the kernel's operands. Fails, after an error, if one does not fit.
bool th_find_axes(const th_kernel *kernel, th_space *space);
bool th_lay_out_tiles(th_layout *layout);

typedef enum {
  TH_STEP_INPUT,    // in memory, so there is nothing to do
  TH_STEP_CONSTANT, // likewise
  TH_STEP_IOTA,
  TH_STEP_COPY,  // to or from memory whose columns are not neighbours
  TH_STEP_PART,  // the real or the imaginary parts of complex numbers
  TH_STEP_JOIN,  // and the reverse
  TH_STEP_APPLY, // an elementwise op; without one, a loop stores its operands side by side
  TH_STEP_REDUCE,
} th_step_kind;

enum { TH_IN_SCRATCH = -1 };

// One value of the fusion, for one tile.
typedef struct th_step {
  th_step_kind kind;
  int number;
  th_op *op;
  th_type *element;
  bool is_row;
  struct th_step *operands[TH_MOST_STRIP_OPERANDS];
  int operand_count;

  const th_rt_kernel *primitive; // or NULL, for a step that is part of a scalar loop
  int loop_end;                  // the last step of that loop, or else this one
  bool feeds_primitive;          // which needs its elements side by side
  int last_use;                  // the last step that reads it

  int argument;           // the buffer of the fusion's function that holds it, or TH_IN_SCRATCH
  const int64_t *strides; // of that buffer or of an iota, along each axis
  int slot;               // in scratch; -1 if it never leaves its loop
  const th_view *view;    // of an input, a constant or an iota
} th_step;

typedef struct {
  th_space space;
  bool is_parallel;
  TH_VECTOR(th_step *) steps;
  TH_VECTOR(th_value *) buffers; // what the fusion's function is called with
  int slot_count;
  int64_t slot_bytes;
} th_tile_plan;

// The axis along which a primitive for a full or a row value runs, or TH_NO_AXIS.
int th_run_axis(const th_space *space, bool is_row);
// Where a tile's rows are the few neighbouring *fields* of its columns, as in an image's colours,
// their number; else 1. A loop does all fields of a column in one round.
enum { TH_MOST_FIELDS = 4 };
int th_field_count(const th_space *space);
// The distance between a step's elements along an axis of the tile.
int64_t th_step_stride(const th_space *space, const th_step *step, int axis);

// Calls the function that carries out the plan, and writes it if no earlier fusion had the same.
bool th_call_tile_loop(th_lowering *lowering, th_tile_plan *plan);

#endif
