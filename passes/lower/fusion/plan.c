// Turns the body of a fusion into steps, and decides where each step's tile lies: in an input, in a
// result, or in a slot of the scratch memory.
#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "lower/fusion/fusion.h"

typedef struct {
  th_lowering *lowering;
  th_op *fusion;
  th_fusion_plan plan;
  th_map steps;  // by value of the body
  th_map copied; // how many of the inputs in a storage have been copied out of it
} planner;

int64_t th_step_stride(const th_space *space, const th_step *step, int axis) {
  if (axis == TH_NO_AXIS || step->kind == TH_STEP_CONSTANT)
    return 0;
  if (step->argument != TH_IN_SCRATCH)
    return step->strides[axis];
  if (step->is_row)
    return axis != 0;
  return axis == space->cols ? 1 : space->axes[space->cols].tile;
}

static bool is_row_value(const planner *planning, th_value *value) {
  return th_type_count(th_value_type(value)) != planning->plan.space.full_count;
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
}

static th_step *add_copy(planner *planning, th_step *source, th_type *element, bool is_row) {
  th_step *copy = add_step(planning, TH_STEP_COPY, element, is_row);
  add_operand(copy, source);
  return copy;
}

static void place_in(planner *planning, th_step *step, const th_view *view,
                     const int64_t *strides) {
  step->argument = planning->plan.buffers.count;
  step->strides = strides;
  TH_PUSH(planning->lowering->arena, &planning->plan.buffers, th_address(planning->lowering, view));
}

// An input gets its step when it is first read, so that an iota takes a slot no sooner than needed.
static th_step *add_input(planner *planning, th_value *argument, th_view *view) {
  th_lowering *lowering = planning->lowering;
  const th_space *space = &planning->plan.space;
  bool is_row = is_row_value(planning, argument);
  th_step *step = add_step(planning, TH_STEP_INPUT, th_view_element(view), is_row);
  int64_t *strides = th_space_strides(lowering, space, view);
  if (view->kind == TH_IN_CONSTANT && !view->moving_offset &&
      th_ints_all(th_view_strides(view), 0)) {
    step->kind = TH_STEP_CONSTANT;
  } else if (view->kind == TH_IN_COUNTING) {
    step->kind = TH_STEP_IOTA;
    step->strides = strides;
  } else {
    th_space_repack(lowering, space, &view, strides);
    place_in(planning, step, view, strides);
  }
  step->view = view;
  return step;
}

// The step for `value`, with its elements side by side for a reader of that class. Unless
// `needs_all`, a value that stays the same along the run will do.
static th_step *read_value(planner *planning, th_views inputs, th_value *value, bool is_row,
                           bool needs_all) {
  th_op *op = th_value_op(value);
  while (th_op_kind(op) == TH_HLO_RESHAPE || th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM)
    op = th_value_op(value = th_op_operand(op, 0));
  th_arena *arena = planning->lowering->arena;
  th_step *step = th_map_get(&planning->steps, value);
  if (!step) {
    step = add_input(planning, value, inputs.at[th_value_index(value)]);
    th_map_put(arena, &planning->steps, value, step);
  }
  const th_space *space = &planning->plan.space;
  int64_t stride = th_step_stride(space, step, th_fusion_run_axis(space, is_row));
  if (stride == 1 || (stride == 0 && !needs_all))
    return step;
  step = add_copy(planning, step, step->element, is_row);
  if (step->is_row == is_row_value(planning, value))
    th_map_put(arena, &planning->steps, value, step);
  return step;
}

static bool is_result(th_op *op) {
  TH_EACH_USE (use, th_op_result(op, 0))
    if (th_op_kind(th_use_op(use)) == TH_TINYHLO_YIELD)
      return true;
  return false;
}

static th_step *add_elementwise(planner *planning, th_views inputs, th_op *op, th_strip strip) {
  bool is_row = is_row_value(planning, th_op_result(op, 0));
  th_step *read[TH_MOST_STRIP_OPERANDS];
  for (int i = 0; i < strip.operand_count; i++)
    read[i] = read_value(planning, inputs, strip.operands[i], is_row, false);
  // --hlo-widen converts a value anew for each reader. Two results cannot share a step.
  bool is_shareable = th_op_kind(op) == TH_HLO_CONVERT && strip.primitive && !is_result(op);
  th_step *twin = read[0]->converted;
  if (is_shareable && twin && twin->is_row == is_row &&
      twin->element == th_type_element(th_op_result_type(op, 0)) &&
      strcmp(twin->primitive, strip.primitive->name) == 0)
    return twin;
  th_step *step = add_step(planning, strip.kind, th_type_element(th_op_result_type(op, 0)), is_row);
  if (is_shareable)
    read[0]->converted = step;
  step->op = op;
  step->primitive = strip.primitive ? strip.primitive->name : NULL;
  for (int i = 0; i < strip.operand_count; i++)
    add_operand(step, read[i]);
  return step;
}

static th_step *add_reduction(planner *planning, th_views inputs, th_op *op) {
  const th_fusion_plan *plan = &planning->plan;
  th_step *operand = read_value(planning, inputs, th_op_operand(op, 0), false, true);
  th_step *init =
      plan->accumulates ? NULL : read_value(planning, inputs, th_op_operand(op, 1), true, false);
  th_step *step = add_step(planning, TH_STEP_REDUCE, operand->element, true);
  bool along_cols =
      plan->accumulates ? plan->space.axes[plan->space.cols].is_reduced : plan->space.cols == 0;
  step->op = op;
  step->primitive =
      th_reduction_primitive(op, along_cols ? TH_RT_OP_reduce_cols : TH_RT_OP_reduce_rows)->name;
  add_operand(step, operand);
  if (init)
    add_operand(step, init);
  return step;
}

static void add_steps(planner *planning, th_views inputs) {
  th_block *body = th_op_body(planning->fusion, 0);
  th_map strips =
      th_choose_strips(planning->lowering->arena, body, planning->lowering->fuses_as_loops);
  TH_EACH_OP (op, body) {
    int kind = th_op_kind(op);
    if (kind == TH_HLO_RESHAPE || kind == TH_HLO_BROADCAST_IN_DIM || kind == TH_TINYHLO_YIELD)
      continue;
    th_value *result = th_op_result(op, 0);
    int64_t count =
        th_type_count(kind == TH_HLO_REDUCE ? th_op_operand_type(op, 0) : th_value_type(result));
    planning->plan.cycles += count * th_primitive_cycles(op) / 8;
    const th_strip *strip = th_map_get(&strips, result);
    if (strip && !strip->readers)
      continue;
    th_step *step =
        strip ? add_elementwise(planning, inputs, op, *strip) : add_reduction(planning, inputs, op);
    th_map_put(planning->lowering->arena, &planning->steps, result, step);
  }
}

// ---- Results

// Whether `writer` may write over the input, each element of which it has read by then.
static bool may_replace(const planner *planning, const th_step *input, const th_step *writer) {
  if (input->kind != TH_STEP_INPUT || input->last_use > writer->number ||
      (writer->kind != TH_STEP_APPLY && input->last_use == writer->number))
    return false;
  int64_t count =
      planning->plan.space.full_count / (writer->is_row ? planning->plan.space.row_length : 1);
  return th_view_count(input->view) == count &&
         th_type_size(input->element) == th_type_size(writer->element) &&
         th_may_overwrite(planning->lowering, planning->fusion, input->view,
                          1 + (int)th_map_get_number(&planning->copied, input->view->storage));
}

// A row or column of the buffer that a result is headed for, as in a step of Gaussian elimination,
// is copied out, so that the rest can be updated in place.
static void copy_out_small_parts(planner *planning, th_views inputs) {
  th_lowering *lowering = planning->lowering;
  th_storage *destination = th_destination(lowering, th_op_result(planning->fusion, 0));
  for (int i = 0; destination && i < inputs.count; i++) {
    th_view *view = inputs.at[i];
    if (view->kind != TH_IN_STORAGE || view->storage != destination || !th_is_repetitive(view))
      continue;
    inputs.at[i] = th_compacted(lowering, view, th_view_shape(view).count);
    th_map_entry(lowering->arena, &planning->copied, destination)->number++;
  }
}

// The buffer that the result is headed for, else that of an input that is done with, else a new
// one.
static th_view *choose_memory(planner *planning, th_value *result, const th_step *writer) {
  th_lowering *lowering = planning->lowering;
  th_storage *destination = th_destination(lowering, result);
  // Only a few inputs are tried, to stay linear; one that is done with was probably read lately.
  for (int i = writer->number; i >= 0 && i > writer->number - 64; i--) {
    const th_step *input = planning->plan.steps.at[i];
    if (may_replace(planning, input, writer) &&
        (destination ? input->view->storage == destination
                     : !input->view->storage->is_destination)) {
      input->view->storage->claimed_by = planning->fusion;
      return th_view_of_storage(lowering, input->view->storage, th_value_type(result));
    }
  }
  return th_allocate_for(lowering, planning->fusion, result, th_value_type(result));
}

// Whether the elements that the step makes in a run are neighbours in its result. `settled` is NULL
// for one that will be row-major.
static bool writes_side_by_side(const planner *planning, const th_step *step,
                                const th_view *settled) {
  const th_space *space = &planning->plan.space;
  if (step->is_row)
    return planning->plan.accumulates || space->cols <= 1;
  return settled ? th_space_strides(planning->lowering, space, settled)[space->cols] == 1
                 : space->cols == 0;
}

static void place_results(planner *planning, th_view **results) {
  const th_space *space = &planning->plan.space;
  th_values yielded = th_op_operands(th_block_last(th_op_body(planning->fusion, 0)));
  th_step **writers = TH_NEW_ARRAY(planning->lowering->arena, th_step *, yielded.count);
  for (int i = 0; i < yielded.count; i++) {
    th_step *step = writers[i] = th_map_get(&planning->steps, yielded.at[i]);
    if (!writes_side_by_side(planning, step, results[i]))
      writers[i] = add_copy(planning, step, step->element, step->is_row);
  }
  for (int i = 0; i < yielded.count; i++) {
    if (!results[i])
      results[i] = choose_memory(planning, th_op_result(planning->fusion, i), writers[i]);
    place_in(planning, writers[i], results[i],
             th_space_strides(planning->lowering, space, results[i]));
  }
}

// ---- Scratch

static bool is_in_loop(const th_step *step) {
  return step->kind == TH_STEP_APPLY && !step->primitive;
}
static bool makes_no_code(const th_step *step) { return step->kind <= TH_STEP_CONSTANT; }

// Neighbouring steps of one class that have no primitive share a loop, while it is short enough for
// the processor to overlap its rounds. A call of libm, which nothing vectorises, is left alone.
static void find_loops(th_fusion_plan *plan) {
  enum { LONGEST_LOOP_CYCLES = 56 };
  const th_step *next = NULL;
  int cycles = 0;
  for (int i = plan->steps.count - 1; i >= 0; i--) {
    th_step *step = plan->steps.at[i];
    if (makes_no_code(step))
      continue;
    int own = is_in_loop(step) ? th_primitive_cycles(step->op) : 0;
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

static void assign_slots(th_arena *arena, th_fusion_plan *plan) {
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

// ---- The whole

// Fills the result of the reduction that ends the fusion with its initial value, and returns it as
// seen from the reduction's operand.
static th_view *start_accumulator(planner *planning, th_views inputs, th_view **result) {
  th_lowering *lowering = planning->lowering;
  th_op *fusion = planning->fusion, *reduce = th_op_previous(th_block_last(th_op_body(fusion, 0)));
  th_type *type = th_op_result_type(reduce, 0), *operand = th_op_operand_type(reduce, 0);
  *result = th_allocate_for(lowering, fusion, th_op_result(fusion, th_op_results(fusion).count - 1),
                            type);
  th_copy(lowering, *result,
          th_view_splat(lowering, inputs.at[th_value_index(th_op_operand(reduce, 1))], type));

  th_dims kept = th_dims_others(th_type_rank(operand), th_op_ints(reduce, "dimensions"));
  th_dims strides = th_dims_filled(th_type_rank(operand), 0);
  for (int i = 0; i < kept.count; i++)
    strides.at[kept.at[i]] = (*result)->strides[i];
  return th_view_restride(lowering, *result, operand, th_dims_ints(&strides), 0);
}

static bool lower_fusion(th_lowering *lowering, th_op *fusion) {
  if (th_is_product(th_block_first(th_op_body(fusion, 0))))
    return th_fusion_check_epilogue(fusion) && th_lower_product(lowering, fusion);
  planner planning = {.lowering = lowering, fusion};
  th_fusion_plan *plan = &planning.plan;
  if (!th_fusion_measure(fusion, plan))
    return false;

  th_views inputs = th_views_of(lowering, th_op_operands(fusion));
  for (int i = 0; i < inputs.count; i++)
    if (inputs.at[i]->kind == TH_IN_SCALARS || th_view_count(inputs.at[i]) == 1)
      inputs.at[i] = th_in_memory(lowering, inputs.at[i]);
  copy_out_small_parts(&planning, inputs);
  int count = th_op_results(fusion).count;
  th_view **results = TH_NEW_ARRAY(lowering->arena, th_view *, count), *sum = NULL;
  if (plan->accumulates)
    results[count - 1] = start_accumulator(&planning, inputs, &sum);
  for (int i = 0; i < count && !plan->accumulates; i++)
    if (!is_row_value(&planning, th_op_result(fusion, i)))
      results[i] = th_allocate_piece(lowering, fusion, th_op_result(fusion, i));
  th_space_divide(lowering, &plan->space, inputs, (th_views){results, count}, plan->accumulates);

  add_steps(&planning, inputs);
  place_results(&planning, results);
  find_loops(plan);
  assign_slots(lowering->arena, plan);
  if (!th_fusion_emit(lowering, plan))
    return false;
  for (int i = 0; i < count; i++)
    th_bind_result(lowering, fusion, i, sum && i == count - 1 ? sum : results[i]);
  return true;
}

const th_lowering_rule th_lower_fusion_rules[] = {{TH_TINYHLO_FUSION, lower_fusion}, {0}};
