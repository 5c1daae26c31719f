// How a fusion runs: as a loop over tiles, each of which goes through a list of steps.
//
// The fusion's elements, in row-major order, are cut into *axes* along which every input is evenly
// spaced. A tile spans two of them, its rows and its columns, and is small enough for all its
// intermediate values to stay in the L1 cache. axes.c finds the axes and the tile,
// plan.c the steps, and emit.c writes the function that runs them.
#ifndef TINYHLO_LOWER_FUSION_H
#define TINYHLO_LOWER_FUSION_H

#include "lower/ops/kernels.h"
#include "runtime/table.h"

// A row that is reduced inside a fusion lies whole in one tile, so it may be no longer than this.
enum { TH_LONGEST_ROW = 4096 };
enum { TH_NO_AXIS = -1, TH_MOST_STRIP_OPERANDS = 4 };

typedef struct {
  int64_t size;
  int64_t weight;  // the number of elements that one step along it passes
  int64_t tile;    // how much of it a tile spans
  bool is_reduced; // by the reduction that ends an accumulating fusion
} th_axis;

typedef struct {
  int64_t full_count;
  int64_t widest;            // element, in bytes
  int64_t row_length;        // 1 if there are no row values; else the size of axis 0
  th_axis axes[TH_MAX_RANK]; // innermost first
  int axis_count;
  int rows, cols; // the tile's axes; `rows` may be TH_NO_AXIS
} th_space;

// Finds the axes for the inputs, replacing any that does not fit by a copy, and chooses the tile.
// `results` has a view for those whose place is settled, which becomes NULL if it does not fit. If
// the fusion accumulates, the last is the reduction's, seen in the shape of what it reduces.
void th_space_divide(th_lowering *lowering, th_space *space, th_views inputs, th_views results,
                     bool accumulates);
// Whether a broadcast repeats its elements so often that a copy of them costs next to nothing.
bool th_is_repetitive(const th_view *view);
// A row-major copy, but still a broadcast along those of the first `outer` dimensions that were.
th_view *th_compacted(th_lowering *lowering, th_view *view, int outer);
// The view's stride along each axis. It is a full value, a row value or a single element.
int64_t *th_space_strides(th_lowering *lowering, const th_space *space, const th_view *view);
// If the tile would gather the same strided elements again and again, transposes them once.
// Updates the view and its strides.
void th_space_repack(th_lowering *lowering, const th_space *space, th_view **view,
                     int64_t *strides);

typedef enum {
  TH_STEP_INPUT,    // in memory, so there is nothing to do
  TH_STEP_CONSTANT, // likewise
  TH_STEP_IOTA,
  TH_STEP_COPY,  // to or from memory whose columns are not neighbours
  TH_STEP_PART,  // the real or the imaginary parts of complex numbers
  TH_STEP_JOIN,  // and the reverse
  TH_STEP_APPLY, // an elementwise op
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

  const char *primitive;     // or NULL, for a step that is part of a scalar loop
  int loop_end;              // the last step of that loop, or else this one
  struct th_step *converted; // the latest step that converts it, or NULL
  int last_use;              // the last step that reads it

  int argument;           // the buffer of the fusion's function that holds it, or TH_IN_SCRATCH
  const int64_t *strides; // of that buffer or of an iota, along each axis
  int slot;               // in scratch; -1 if it never leaves its loop
  th_view *view;          // of an input, a constant or an iota
} th_step;

typedef struct {
  th_space space;
  bool accumulates;
  TH_VECTOR(th_step *) steps;
  TH_VECTOR(th_value *) buffers; // what the fusion's function is called with
  int slot_count;
  int64_t slot_bytes;
  int64_t cycles; // a rough guess at the whole fusion's cost
} th_fusion_plan;

// The axis along which a primitive for a full or a row value runs, or TH_NO_AXIS.
int th_fusion_run_axis(const th_space *space, bool is_row);
// The distance between a step's elements along an axis of the tile.
int64_t th_step_stride(const th_space *space, const th_step *step, int axis);

// Calls the function that carries out the plan, and writes it if no earlier fusion had the same.
bool th_fusion_emit(th_lowering *lowering, th_fusion_plan *plan);

// ---- The forms of a body: form.c

// The number of neighbouring elements that each result of a reduction combines; 0 if they are not
// neighbours, or are only one, or more than TH_LONGEST_ROW.
int64_t th_reduction_row_length(th_op *reduce);
// How many times a broadcast repeats each element, or 0 unless the repeats are neighbours.
int64_t th_broadcast_row_length(th_op *op);
// Finds the numbers of elements, and whether the fusion accumulates. Like the next, it fails for a
// body that --hlo-fuse would not make.
bool th_fusion_measure(th_op *fusion, th_fusion_plan *plan);
// For a fusion that starts with a product.
bool th_fusion_check_epilogue(th_op *fusion);

// ---- Which primitives there are: primitives.c

// How a tile goes through an elementwise op.
typedef struct {
  th_step_kind kind;
  const th_rt_kernel *primitive; // of a TH_STEP_APPLY, or NULL for a scalar loop
  th_value *operands[TH_MOST_STRIP_OPERANDS];
  int operand_count;
  int readers; // of its result; 0 if their primitives do its work too
} th_strip;

// For one elementwise op.
th_strip th_strip_for(th_op *op);
// Whether an elementwise op can do without a scalar loop.
bool th_has_primitive(th_op *op);
// A scalar loop.
th_strip th_no_strip(th_op *op);
// Whether the op's primitive is quicker than what a C compiler makes of it in a loop.
bool th_primitive_beats_compiler(th_op *op);
// `direction` is TH_RT_OP_reduce_rows or TH_RT_OP_reduce_cols.
const th_rt_kernel *th_reduction_primitive(th_op *reduce, th_rt_operation direction);
bool th_reduction_has_primitive(th_op *reduce);
// Roughly the cycles that eight elements take.
int th_primitive_cycles(th_op *op);

// ---- Several ops in one primitive: combine.c

// The th_strip for the result of each elementwise op in a fusion's body.
th_map th_choose_strips(th_arena *arena, th_block *body, bool prefers_loops);

#endif
