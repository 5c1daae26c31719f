// Turns the body of a fusion into steps, and decides where each step's tile lies: in an input, in
// an output, or in a slot of the scratch memory.
#include "lower/kernels/tiles.h"

typedef struct {
  th_lowering *lowering;
  const th_kernel *kernel;
  th_tile_plan plan;
  th_map steps; // by value of the body
} planner;

int th_run_axis(const th_space *space, bool is_row) {
  return is_row && space->cols == 0 ? space->rows : space->cols;
}

int th_field_count(const th_space *space) {
  const th_axis *first = space->axes;
  return space->rows == 0 && first->tile == first->size && first->size <= TH_MOST_FIELDS
             ? (int)first->size
             : 1;
}

int64_t th_step_stride(const th_space *space, const th_step *step, int axis) {
  if (axis == TH_NO_AXIS || step->kind == TH_STEP_CONSTANT)
    return 0;
  if (step->argument != TH_IN_SCRATCH)
    return step->strides[axis];
  if (step->is_row)
    return axis != 0;
  return axis == space->cols ? 1 : space->axes[space->cols].tile;
}

static bool is_in_loop(const th_step *step) {
  return step->kind == TH_STEP_APPLY && !step->primitive;
}

static bool is_row_value(const planner *planning, th_value *value) {
  return th_type_count(th_value_type(value)) != planning->plan.space.size.full_count;
}

static th_step *add_step(planner *planning, th_step_kind kind, th_type *element, bool is_row) {
  th_step *step = TH_NEW(planning->lowering->arena, th_step);
  int number = planning->plan.steps.count;
  *step = (th_step){kind,
                    number,
                    .element = element,
                    .is_row = is_row,
                    .loop_end = number,
                    .last_use = number,
                    .argument = TH_IN_SCRATCH,
                    .slot = -1};
  TH_PUSH(planning->lowering->arena, &planning->plan.steps, step);
  return step;
}

static void add_operand(th_step *step, th_step *operand) {
  step->operands[step->operand_count++] = operand;
  operand->last_use = step->number;
  operand->feeds_primitive |= step->primitive != NULL;
}

static th_step *add_copy(planner *planning, th_step *source, th_type *element, bool is_row) {
  th_step *copy = add_step(planning, TH_STEP_COPY, element, is_row);
  add_operand(copy, source);
  return copy;
}

static const int64_t *strides_of(planner *planning, th_view view) {
  th_dims strides = th_space_strides(&planning->plan.space, view);
  return th_arena_copy(planning->lowering->arena, strides.at, sizeof *strides.at * strides.count);
}

static void place_in(planner *planning, th_step *step, th_view view) {
  step->argument = planning->plan.buffers.count;
  step->strides = strides_of(planning, view);
  TH_PUSH(planning->lowering->arena, &planning->plan.buffers, th_address(planning->lowering, view));
}

// An input gets its step when it is first read, so that an iota takes a slot no sooner than needed.
static th_step *add_input(planner *planning, th_value *argument) {
  const th_view *view = &planning->kernel->inputs.at[argument->index];
  th_step *step =
      add_step(planning, TH_STEP_INPUT, view->element, is_row_value(planning, argument));
  step->view = view;
  if (th_view_constant_element(*view)) {
    step->kind = TH_STEP_CONSTANT;
  } else if (th_op_kind(th_value_op(view->base)) == TH_TINYHLO_IOTA && view->count > 1) {
    step->kind = TH_STEP_IOTA;
    step->strides = strides_of(planning, *view);
  } else {
    place_in(planning, step, *view);
  }
  return step;
}

// The strides along a run that a reader takes.
typedef enum { NEIGHBOURS, OR_ONE_VALUE, OR_SHORT_STRIDES } strides_taken;

// The step for `value`, with its elements lying as a reader of that class needs them.
static th_step *read_value(planner *planning, th_value *value, bool is_row, strides_taken takes) {
  th_op *op = th_value_op(value);
  while (th_op_kind(op) == TH_HLO_RESHAPE || th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM)
    op = th_value_op(value = th_op_operand(op, 0));
  th_arena *arena = planning->lowering->arena;
  th_step *step = th_map_get(&planning->steps, value);
  if (!step) {
    step = add_input(planning, value);
    th_map_put(arena, &planning->steps, value, step);
  }
  const th_space *space = &planning->plan.space;
  int64_t stride = th_step_stride(space, step, th_run_axis(space, is_row));
  int64_t parts = th_type_is_complex(step->element) ? 2 : 1;
  if (stride == 1 || (stride == 0 && takes >= OR_ONE_VALUE) ||
      (takes == OR_SHORT_STRIDES && stride >= -1 && stride * parts <= TH_MOST_FIELDS))
    return step;
  step = add_copy(planning, step, step->element, is_row);
  if (step->is_row == is_row_value(planning, value))
    th_map_put(arena, &planning->steps, value, step);
  return step;
}

static th_step_kind kind_of_strip(th_op *strip, const th_rt_kernel *primitive) {
  if (primitive->operation != TH_RT_OP_copy)
    return TH_STEP_APPLY;
  int from = th_type_size(th_value_element(strip->operands[0]));
  int to = th_type_size(th_value_element(strip->results[0]));
  return from == to ? TH_STEP_COPY : from > to ? TH_STEP_PART : TH_STEP_JOIN;
}

static th_step *add_elementwise(planner *planning, th_op *op) {
  bool is_row = is_row_value(planning, op->results[0]);
  th_step *read[TH_MOST_STRIP_OPERANDS];
  for (int i = 0; i < op->operand_count; i++)
    read[i] = read_value(planning, op->operands[i], is_row,
                         th_op_kind(op) == TH_TINYHLO_STRIP ? OR_ONE_VALUE : OR_SHORT_STRIDES);
  const th_rt_kernel *primitive =
      th_op_kind(op) == TH_TINYHLO_STRIP ? th_strip_primitive(op) : NULL;
  th_step *step = add_step(planning, primitive ? kind_of_strip(op, primitive) : TH_STEP_APPLY,
                           th_value_element(op->results[0]), is_row);
  step->op = op;
  step->primitive = primitive;
  for (int i = 0; i < op->operand_count; i++)
    add_operand(step, read[i]);
  return step;
}

static th_step *add_reduction(planner *planning, th_op *op) {
  const th_space *space = &planning->plan.space;
  bool accumulates = space->size.accumulates;
  th_step *operand = read_value(planning, op->operands[0], false, NEIGHBOURS);
  th_step *init = accumulates ? NULL : read_value(planning, op->operands[1], true, OR_ONE_VALUE);
  th_step *step = add_step(planning, TH_STEP_REDUCE, operand->element, true);
  bool along_cols = accumulates ? space->axes[space->cols].is_reduced : space->cols == 0;
  step->op = op;
  step->primitive =
      th_reduction_primitive(op, along_cols ? TH_RT_OP_reduce_cols : TH_RT_OP_reduce_rows);
  add_operand(step, operand);
  if (init)
    add_operand(step, init);
  return step;
}

static void add_steps(planner *planning) {
  for (th_op *op = planning->kernel->op; op->next; op = op->next) {
    int kind = th_op_kind(op);
    if (kind == TH_HLO_RESHAPE || kind == TH_HLO_BROADCAST_IN_DIM)
      continue;
    th_step *step = (kind == TH_HLO_REDUCE ? add_reduction : add_elementwise)(planning, op);
    th_map_put(planning->lowering->arena, &planning->steps, op->results[0], step);
  }
}

// ---- Outputs

// The last step that reads each buffer.
static th_map find_last_reads(planner *planning) {
  th_map last_reads = {0};
  for (int i = 0; i < planning->plan.steps.count; i++) {
    const th_step *step = planning->plan.steps.at[i];
    if (step->kind != TH_STEP_INPUT || step->view->count == 1)
      continue;
    th_map_slot *last = th_map_entry(planning->lowering->arena, &last_reads, step->view->base);
    last->number = th_max(last->number, step->last_use);
  }
  return last_reads;
}

// Whether a loop that does all fields at once would leave no gaps in the output.
static bool fills_fields(const th_space *space, const th_step *step, th_view output) {
  th_dims strides = th_space_strides(space, output);
  return is_in_loop(step) && !step->is_row && !th_type_is_complex(step->element) &&
         th_field_count(space) > 1 && strides.at[0] == 1 &&
         strides.at[space->cols] == th_field_count(space);
}

// Whether the step can write the output itself: the elements of a run are neighbours there, and if
// the output is also an input, that has been read. A primitive may read and write the same tile.
static bool can_write(planner *planning, const th_step *step, th_view output, int64_t last_read) {
  const th_space *space = &planning->plan.space;
  if (step->kind == TH_STEP_REDUCE && space->size.accumulates)
    return true;
  int axis = th_run_axis(space, step->is_row);
  return (axis == TH_NO_AXIS || th_space_strides(space, output).at[axis] == 1 ||
          (fills_fields(space, step, output) && !step->feeds_primitive)) &&
         last_read < step->number + (step->kind == TH_STEP_APPLY);
}

// Finds the outputs that fill the gaps of `first`, as the parts of a concatenation along a short
// last dimension do. Returns how many they are with it, or 0 if they leave a gap.
static int find_interleaved(planner *planning, th_views outputs, th_view first, int *indices) {
  const th_space *space = &planning->plan.space;
  int64_t stride = th_space_strides(space, first).at[space->cols];
  if (stride < 2 || stride > TH_MOST_FIELDS || first.count != space->size.full_count ||
      th_field_count(space) > 1 || th_type_is_complex(first.element))
    return 0;
  int found = 0;
  for (int i = 0; i < outputs.count; i++) {
    th_view other = outputs.at[i];
    int64_t place = other.offset - first.offset;
    if (other.base == first.base && other.element == first.element && place >= 0 &&
        place < stride && th_ints_equal(other.shape, first.shape) &&
        th_ints_equal(th_view_strides(other), th_view_strides(first))) {
      indices[place] = i;
      found |= 1 << place;
    }
  }
  return found == (1 << stride) - 1 ? (int)stride : 0;
}

// Writes them all in one step of a loop, where there is a loop anyway. Marks those that it does.
static void interleave_outputs(planner *planning, th_views outputs, th_values yielded,
                               bool *is_written) {
  for (int i = 0, indices[TH_MOST_FIELDS]; i < outputs.count; i++) {
    th_step *first = th_map_get(&planning->steps, yielded.at[i]);
    int count = is_in_loop(first) && !is_written[i]
                    ? find_interleaved(planning, outputs, outputs.at[i], indices)
                    : 0;
    if (!count)
      continue;
    th_step *step = add_step(planning, TH_STEP_APPLY, first->element, false);
    for (int j = 0; j < count; j++) {
      add_operand(step, th_map_get(&planning->steps, yielded.at[indices[j]]));
      is_written[indices[j]] = true;
    }
    place_in(planning, step, outputs.at[i]);
  }
}

static void place_outputs(planner *planning, th_views outputs) {
  th_values yielded = th_fusion_yielded(planning->kernel->fusion);
  th_map last_reads = find_last_reads(planning);
  bool *is_written = TH_NEW_ARRAY(planning->lowering->arena, bool, yielded.count);
  if (!planning->plan.space.size.accumulates)
    interleave_outputs(planning, outputs, yielded, is_written);
  for (int i = 0; i < yielded.count; i++) {
    th_step *step = th_map_get(&planning->steps, yielded.at[i]);
    if (is_written[i])
      continue;
    if (!can_write(planning, step, outputs.at[i],
                   th_map_get_number(&last_reads, outputs.at[i].base))) {
      th_step_kind kind =
          fills_fields(&planning->plan.space, step, outputs.at[i]) ? TH_STEP_APPLY : TH_STEP_COPY;
      step = add_copy(planning, step, step->element, step->is_row);
      step->kind = kind;
    }
    place_in(planning, step, outputs.at[i]);
  }
}

// ---- Scratch

static bool makes_no_code(const th_step *step) { return step->kind <= TH_STEP_CONSTANT; }

// Neighbouring steps of one class that have no primitive share a loop, while it is short enough for
// the processor to overlap its rounds. A call of libm, which nothing vectorises, is left alone.
static void find_loops(th_tile_plan *plan) {
  enum { LONGEST_LOOP_CYCLES = 56 };
  const th_step *next = NULL;
  int cycles = 0;
  for (int i = plan->steps.count - 1; i >= 0; i--) {
    th_step *step = plan->steps.at[i];
    if (makes_no_code(step))
      continue;
    int own = is_in_loop(step) && step->op ? th_primitive_cycles(step->op) : 0;
    if (next && is_in_loop(step) && is_in_loop(next) && step->is_row == next->is_row &&
        cycles + own <= LONGEST_LOOP_CYCLES)
      step->loop_end = next->loop_end;
    else
      cycles = 0;
    cycles += own;
    next = step;
  }
}

// A primitive may write over an operand of its own shape and size that it is the last to read.
static int slot_to_overwrite(const th_step *step) {
  for (int i = 0; step->kind == TH_STEP_APPLY && step->primitive && i < step->operand_count; i++) {
    const th_step *operand = step->operands[i];
    if (operand->slot >= 0 && operand->last_use == step->number &&
        operand->is_row == step->is_row &&
        th_type_size(operand->element) == th_type_size(step->element))
      return operand->slot;
  }
  return -1;
}

static void assign_slots(th_arena *arena, th_tile_plan *plan) {
  TH_VECTOR(int) free_slots = {0}, ending = {0};
  TH_VECTOR(const th_step *) holders = {0};
  int widest = 1;
  for (int i = 0; i < plan->steps.count; i++) {
    th_step *step = plan->steps.at[i];
    if (makes_no_code(step))
      continue;
    if (step->argument == TH_IN_SCRATCH && (!is_in_loop(step) || step->last_use > step->loop_end)) {
      step->slot = slot_to_overwrite(step);
      if (step->slot < 0)
        step->slot = free_slots.count ? TH_POP(&free_slots) : holders.count;
      if (step->slot == holders.count)
        TH_PUSH(arena, &holders, step);
      holders.at[step->slot] = step;
      widest = (int)th_max(widest, th_type_size(step->element));
    }
    for (int j = 0; j < step->operand_count; j++) {
      const th_step *operand = step->operands[j];
      if (operand->slot >= 0 && operand->last_use == i && holders.at[operand->slot] == operand) {
        holders.at[operand->slot] = NULL;
        TH_PUSH(arena, &ending, operand->slot);
      }
    }
    // A loop reads its operands until its last round.
    while (step->loop_end == i && ending.count)
      TH_PUSH(arena, &free_slots, TH_POP(&ending));
  }
  const th_space *space = &plan->space;
  int64_t elements = space->axes[space->cols].tile *
                     (space->rows == TH_NO_AXIS ? 1 : space->axes[space->rows].tile);
  plan->slot_count = holders.count;
  plan->slot_bytes = th_ceil_div(elements * widest, TH_BUFFER_ALIGNMENT) * TH_BUFFER_ALIGNMENT;
}

// ---- The rule

// An accumulator starts out with its reduction's initial value.
static void fill_accumulator(th_lowering *lowering, const th_kernel *kernel) {
  th_op *reduce = th_op_body(kernel->fusion, 0)->last->previous;
  th_view sums = kernel->outputs.at[kernel->outputs.count - 1];
  th_view init = th_kernel_input(kernel, reduce->operands[1]);
  th_lower_copy(lowering, th_view_splat(lowering->arena, init, sums.shape), sums);
}

static bool lower(th_lowering *lowering, const th_kernel *kernel) {
  planner planning = {lowering, .kernel = kernel};
  th_tile_plan *plan = &planning.plan;
  th_space_read(lowering->arena, kernel->fusion, &plan->space);
  plan->is_parallel = th_op_attr(kernel->fusion, "parallel");
  bool accumulates = plan->space.size.accumulates;
  if (accumulates)
    fill_accumulator(lowering, kernel);
  add_steps(&planning);
  place_outputs(&planning, accumulates ? th_space_outputs(lowering->arena, kernel->fusion, true)
                                       : kernel->outputs);
  find_loops(plan);
  assign_slots(lowering->arena, plan);
  return th_call_tile_loop(lowering, plan);
}

static bool suits(const th_kernel *kernel) {
  th_op *first = kernel->op;
  if (th_fusion_form_of(kernel->fusion) != TH_FUSION_LOOP &&
      (th_op_kind(first) != TH_HLO_REDUCE || th_is_tiny(first->operands[0]->type)))
    return false;
  for (th_op *op = first; op->next; op = op->next)
    if (th_op_kind(op) == TH_HLO_REDUCE && !th_reduction_has_primitive(op))
      return false;
  return true;
}

const th_kernel_rule th_tiles_rule = {0,     "tiles",          lower,
                                      suits, th_lay_out_tiles, .takes_strided_outputs = true};
