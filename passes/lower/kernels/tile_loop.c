// Writes the function that runs a fusion's plan:
//
//   for each tile, on several threads if it pays
//     for each tile along the reduced axes, if the fusion accumulates
//       for each step: call its primitive, or run a scalar loop over the tile for a run of steps
//
// libtcc optimises nothing, so for it nearly every step is a primitive. An optimising compiler gets
// the elementwise steps as one loop, which it can vectorise.
#include "dialects/arith/arith.h"
#include "ir/context.h"
#include "lower/kernels/tiles.h"

// More scratch than this comes from the workspace, and then one thread does all tiles.
enum { STACK_SCRATCH_BYTES = 128 * 1024 };

typedef struct {
  th_lowering *lowering;
  th_loops *loops;
  const th_tile_plan *plan;
  const th_space *space;
  th_value *scratch;
  th_value *tile_indices[TH_MAX_RANK]; // which tile this is, along each axis
  th_value *extents[TH_MAX_RANK];      // and its size there, for its rows and columns
  th_value **addresses;                // of each step's tile, once needed
  th_value **slot_addresses;
} emitter;

// The two axes over which a step's primitive or loop goes.
typedef struct {
  int outer, inner;
} sweep;

static sweep sweep_of(const emitter *emit, bool is_row) {
  return (sweep){is_row ? TH_NO_AXIS : emit->space->rows, th_run_axis(emit->space, is_row)};
}

static th_value *extent(const emitter *emit, int axis) {
  return axis == TH_NO_AXIS ? th_loops_index(emit->loops, 1) : emit->extents[axis];
}

static th_value *extent_argument(const emitter *emit, int axis) {
  return th_loops_resize(emit->loops, extent(emit, axis), emit->loops->i64, false);
}

static th_value *stride_argument(const emitter *emit, const th_step *step, int axis) {
  return th_loops_i64(emit->loops, th_step_stride(emit->space, step, axis));
}

// Where the tile starts in something with these strides.
static th_value *tile_start(const emitter *emit, const int64_t *strides, int64_t scale,
                            int64_t offset) {
  th_sum start = {.constant = offset};
  for (int i = 0; i < emit->space->axis_count; i++)
    th_sum_add(&start, emit->tile_indices[i], emit->space->axes[i].tile * strides[i] * scale);
  return th_loops_sum(emit->loops, &start);
}

// The elements from the tile's first to its last.
static int64_t tile_span(const emitter *emit, const th_step *step) {
  int64_t span = step->kind == TH_STEP_APPLY && !step->op ? step->operand_count : 1;
  for (int i = 0; i < emit->space->axis_count; i++)
    span += (emit->space->axes[i].tile - 1) * th_max(th_step_stride(emit->space, step, i), 0);
  return span;
}

static th_value *address_of(emitter *emit, const th_step *step) {
  th_loops *loops = emit->loops;
  th_value **address =
      step->slot >= 0 ? &emit->slot_addresses[step->slot] : &emit->addresses[step->number];
  if (*address)
    return *address;
  if (step->kind == TH_STEP_CONSTANT)
    return *address = th_address(emit->lowering, *step->view);
  int64_t slot_bytes = emit->plan->slot_bytes;
  if (step->slot >= 0)
    return *address = th_loops_offset(loops, emit->scratch,
                                      th_loops_index(loops, step->slot * slot_bytes), slot_bytes);
  int size = th_type_size(step->element);
  return *address = th_loops_offset(loops, th_block_argument(loops->function.entry, step->argument),
                                    tile_start(emit, step->strides, size, 0),
                                    tile_span(emit, step) * size);
}

// ---- Steps that call a primitive

enum { ALL_PARTS = -1, REAL_PART, IMAGINARY_PART };

// Adds the address and the two strides of a step's elements, or of one of their parts.
static th_value **add_tile(emitter *emit, th_value **arguments, sweep over, const th_step *step,
                           int part) {
  th_loops *loops = emit->loops;
  int scale = part == ALL_PARTS ? 1 : 2, size = th_type_size(step->element);
  th_value *address = address_of(emit, step);
  if (part == IMAGINARY_PART)
    address = th_loops_offset(loops, address, th_loops_index(loops, size / 2),
                              tile_span(emit, step) * size - size / 2);
  *arguments++ = address;
  *arguments++ = th_loops_i64(loops, scale * th_step_stride(emit->space, step, over.outer));
  *arguments++ = th_loops_i64(loops, scale * th_step_stride(emit->space, step, over.inner));
  return arguments;
}

static void emit_copy(emitter *emit, const th_step *to, int to_part, const th_step *from,
                      int from_part) {
  sweep over = sweep_of(emit, to->is_row);
  th_value *arguments[8] = {extent_argument(emit, over.outer), extent_argument(emit, over.inner)};
  add_tile(emit, add_tile(emit, arguments + 2, over, to, to_part), over, from, from_part);
  th_loops_call(emit->loops, th_copy_primitive(to_part == ALL_PARTS ? to->element : from->element),
                (th_values){arguments, TH_COUNT(arguments)});
}

static void emit_iota(emitter *emit, const th_step *step) {
  th_loops *loops = emit->loops;
  sweep over = sweep_of(emit, step->is_row);
  th_value *start = tile_start(emit, step->strides, 1, step->view->offset);
  th_loops_call(
      loops, th_iota_primitive(step->element),
      TH_VALUES(extent_argument(emit, over.outer), extent_argument(emit, over.inner),
                address_of(emit, step), stride_argument(emit, step, over.outer),
                th_loops_resize(loops, start, loops->i64, false),
                th_loops_i64(loops, over.outer == TH_NO_AXIS ? 0 : step->strides[over.outer]),
                th_loops_i64(loops, over.inner == TH_NO_AXIS ? 0 : step->strides[over.inner])));
}

static void emit_strip(emitter *emit, const th_step *step) {
  sweep over = sweep_of(emit, step->is_row);
  th_value *arguments[5 + 2 * TH_MOST_STRIP_OPERANDS] = {
      extent_argument(emit, over.outer), extent_argument(emit, over.inner), NULL,
      address_of(emit, step), stride_argument(emit, step, over.outer)};
  int64_t splats = 0;
  for (int i = 0; i < step->operand_count; i++) {
    splats |= (th_step_stride(emit->space, step->operands[i], over.inner) == 0) << i;
    arguments[5 + 2 * i] = address_of(emit, step->operands[i]);
    arguments[6 + 2 * i] = stride_argument(emit, step->operands[i], over.outer);
  }
  arguments[2] = th_loops_i64(emit->loops, splats);
  th_loops_call(emit->loops, step->primitive, (th_values){arguments, 5 + 2 * step->operand_count});
}

static void emit_reduce(emitter *emit, const th_step *step) {
  const th_space *space = emit->space;
  if (!space->size.accumulates)
    emit_copy(emit, step, ALL_PARTS, step->operands[1], ALL_PARTS);
  th_value *rows = extent_argument(emit, space->rows), *cols = extent_argument(emit, space->cols);
  th_value *sums = address_of(emit, step), *terms = address_of(emit, step->operands[0]);
  th_value *stride = stride_argument(emit, step->operands[0], space->rows);
  if (th_step_stride(space, step, space->cols) == 0)
    th_loops_call(
        emit->loops, step->primitive,
        TH_VALUES(rows, cols, sums, stride_argument(emit, step, space->rows), terms, stride));
  else
    th_loops_call(emit->loops, step->primitive, TH_VALUES(rows, cols, sums, terms, stride));
}

// ---- Steps that share a scalar loop

typedef struct {
  emitter *emit;
  sweep over;
  th_op *outer_loop, *inner_loop;
  int field_count;                // of rows that are written out, or else 1
  th_map scalars[TH_MOST_FIELDS]; // of the steps that have been read or computed
} scalar_loop;

// The step's tile, typed before the loops start.
static th_value *typed_tile(scalar_loop *loop, const th_step *step) {
  emitter *emit = loop->emit;
  th_op *outermost = loop->outer_loop ? loop->outer_loop : loop->inner_loop;
  th_place place = th_builder_set_place(emit->loops->builder, th_before(outermost));
  th_value *typed =
      th_typed_buffer(emit->lowering, address_of(emit, step), step->element, tile_span(emit, step));
  th_builder_set_place(emit->loops->builder, place);
  return typed;
}

static th_value *position_in_tile(const scalar_loop *loop, const th_step *step, int field,
                                  int offset) {
  const th_space *space = loop->emit->space;
  int64_t row_stride = th_step_stride(space, step, loop->over.outer);
  th_sum position = {.constant = field * row_stride + offset};
  th_sum_add(&position, loop->outer_loop ? th_loops_counter(loop->outer_loop) : NULL, row_stride);
  th_sum_add(&position, th_loops_counter(loop->inner_loop),
             th_step_stride(space, step, loop->over.inner));
  return th_loops_sum(loop->emit->loops, &position);
}

static th_scalar remember(scalar_loop *loop, const th_step *step, int field, th_scalar scalar) {
  th_arena *arena = loop->emit->lowering->arena;
  th_map_put(arena, &loop->scalars[field], step, th_arena_copy(arena, &scalar, sizeof scalar));
  return scalar;
}

static th_scalar read_scalar(scalar_loop *loop, const th_step *step, int field) {
  th_lowering *lowering = loop->emit->lowering;
  const th_scalar *known = th_map_get(&loop->scalars[field], step);
  if (known)
    return *known;
  if (step->kind == TH_STEP_CONSTANT)
    return th_load_nth(lowering, *step->view, 0);
  if (field && th_step_stride(loop->emit->space, step, loop->over.outer) == 0)
    return read_scalar(loop, step, 0);
  th_value *typed = typed_tile(loop, step);
  // A value that stays the same along the row is loaded before it, or the loop would not vectorise.
  th_place place = th_builder_place(lowering->loops.builder);
  if (th_step_stride(loop->emit->space, step, loop->over.inner) == 0)
    th_builder_set_place(lowering->loops.builder, th_before(loop->inner_loop));
  th_scalar scalar =
      th_load_from(lowering, typed, step->element, position_in_tile(loop, step, field, 0));
  th_builder_set_place(lowering->loops.builder, place);
  return remember(loop, step, field, scalar);
}

static bool apply_in_loop(scalar_loop *loop, const th_step *step) {
  th_lowering *lowering = loop->emit->lowering;
  th_scalar results[TH_MOST_FIELDS], operands[TH_MOST_STRIP_OPERANDS] = {0};
  for (int field = 0; field < loop->field_count; field++) {
    for (int j = 0; j < step->operand_count; j++)
      operands[j] = read_scalar(loop, step->operands[j], field);
    results[field] = remember(
        loop, step, field, step->op ? th_scalar_of_op(lowering, step->op, operands) : operands[0]);
    if (!results[field].real)
      return false;
  }
  th_value *typed =
      step->argument != TH_IN_SCRATCH || step->slot >= 0 ? typed_tile(loop, step) : NULL;
  for (int field = 0; typed && field < loop->field_count; field++)
    th_store_to(lowering, results[field], typed, step->element,
                position_in_tile(loop, step, field, 0));
  for (int j = 1; !step->op && j < step->operand_count; j++)
    th_store_to(lowering, operands[j], typed, step->element, position_in_tile(loop, step, 0, j));
  return true;
}

static bool emit_scalar_loop(emitter *emit, const th_step *first) {
  th_loops *loops = emit->loops;
  scalar_loop loop = {.emit = emit,
                      sweep_of(emit, first->is_row),
                      .field_count = first->is_row ? 1 : th_field_count(emit->space)};
  if (loop.field_count == 1 && loop.over.outer != TH_NO_AXIS &&
      emit->space->axes[loop.over.outer].tile > 1)
    loop.outer_loop = th_loops_begin_for(loops, extent(emit, loop.over.outer), (th_values){0});
  loop.inner_loop = th_loops_begin_for(loops, extent(emit, loop.over.inner), (th_values){0});
  th_op_set_attr(loop.inner_loop, "tinyhlo.independent", th_attr_get_unit(loops->context));
  for (int i = first->number; i <= first->loop_end; i++)
    if (emit->plan->steps.at[i]->kind == TH_STEP_APPLY &&
        !apply_in_loop(&loop, emit->plan->steps.at[i]))
      return false;
  th_loops_end(loops, (th_values){0});
  if (loop.outer_loop)
    th_loops_end(loops, (th_values){0});
  return true;
}

// ---- The loop over tiles

static bool emit_step(emitter *emit, const th_step *step) {
  th_step *const *operands = step->operands;
  switch (step->kind) {
  case TH_STEP_INPUT:
  case TH_STEP_CONSTANT: break;
  case TH_STEP_IOTA: emit_iota(emit, step); break;
  case TH_STEP_COPY: emit_copy(emit, step, ALL_PARTS, operands[0], ALL_PARTS); break;
  case TH_STEP_PART:
    emit_copy(emit, step, ALL_PARTS, operands[0],
              th_op_attr(step->op, "imaginary") ? IMAGINARY_PART : REAL_PART);
    break;
  case TH_STEP_JOIN:
    emit_copy(emit, step, REAL_PART, operands[0], ALL_PARTS);
    emit_copy(emit, step, IMAGINARY_PART, operands[1], ALL_PARTS);
    break;
  case TH_STEP_REDUCE: emit_reduce(emit, step); break;
  case TH_STEP_APPLY:
    if (!step->primitive)
      return emit_scalar_loop(emit, step);
    emit_strip(emit, step);
  }
  return true;
}

static int64_t tiles_along(const th_axis *axis) { return th_ceil_div(axis->size, axis->tile); }

// The last tile along an axis may be shorter.
static void find_extent(emitter *emit, int index) {
  if (index == TH_NO_AXIS)
    return;
  const th_axis *axis = &emit->space->axes[index];
  th_value *left = axis->size % axis->tile ? th_loops_linear(emit->loops, emit->tile_indices[index],
                                                             -axis->tile, axis->size)
                                           : NULL;
  emit->extents[index] = left ? th_loops_with(emit->loops, TH_ARITH_MINSI, left, axis->tile)
                              : th_loops_index(emit->loops, axis->tile);
}

// Splits a task's number among the axes that are not reduced, innermost first.
static void locate_task(emitter *emit, th_value *task, int64_t task_count) {
  for (int i = 0; i < emit->space->axis_count; i++) {
    int64_t tiles = tiles_along(&emit->space->axes[i]);
    if (emit->space->axes[i].is_reduced || tiles == 1)
      continue;
    task_count /= tiles;
    emit->tile_indices[i] =
        task_count == 1 ? task : th_loops_with(emit->loops, TH_ARITH_REMUI, task, tiles);
    if (task_count > 1)
      task = th_loops_with(emit->loops, TH_ARITH_DIVUI, task, tiles);
  }
}

static bool emit_tiles(emitter *emit, bool scratch_is_argument) {
  th_loops *loops = emit->loops;
  const th_space *space = emit->space;
  int64_t task_count = 1;
  th_dims reduced_tiles = {0};
  for (int i = space->axis_count - 1; i >= 0; i--) {
    task_count *= space->axes[i].is_reduced ? 1 : tiles_along(&space->axes[i]);
    th_dims_add(&reduced_tiles, space->axes[i].is_reduced ? tiles_along(&space->axes[i]) : 1);
  }
  if (task_count > 1) {
    th_op *loop =
        emit->plan->is_parallel && !scratch_is_argument
            ? th_loops_begin_parallel(loops, task_count)
            : th_loops_begin_for(loops, th_loops_index(loops, task_count), (th_values){0});
    locate_task(emit, th_loops_counter(loop), task_count);
  }
  if (scratch_is_argument)
    emit->scratch = th_block_argument(loops->function.entry, emit->plan->buffers.count - 1);
  else if (emit->plan->slot_count)
    emit->scratch =
        th_loops_allocate_on_stack(loops, emit->plan->slot_count * emit->plan->slot_bytes);

  th_nest nest = th_loops_begin_nest(loops, th_dims_ints(&reduced_tiles), (th_values){0});
  for (int i = 0; i < space->axis_count; i++)
    if (space->axes[i].is_reduced)
      emit->tile_indices[i] = nest.indices[space->axis_count - 1 - i];
  find_extent(emit, space->rows);
  find_extent(emit, space->cols);
  for (int i = 0; i < emit->plan->steps.count; i = emit->plan->steps.at[i]->loop_end + 1)
    if (!emit_step(emit, emit->plan->steps.at[i]))
      return false;
  th_loops_end_nest(loops, &nest, (th_values){0});
  if (task_count > 1)
    th_loops_end(loops, (th_values){0});
  return true;
}

// ---- Sharing functions

static void add_words(th_buffer *key, th_ints words) {
  th_buffer_add_bytes(key, words.at, sizeof *words.at * words.count);
}

// All that the function's code depends on, interned.
static th_attr *identify(th_context *context, const th_tile_plan *plan) {
  const th_space *space = &plan->space;
  th_buffer key = th_context_buffer(context);
  add_words(&key, TH_INTS(space->axis_count, space->rows, space->cols, plan->is_parallel));
  for (int i = 0; i < space->axis_count; i++)
    add_words(&key, TH_INTS(space->axes[i].size, space->axes[i].tile, space->axes[i].is_reduced));
  for (int i = 0; i < plan->steps.count; i++) {
    const th_step *step = plan->steps.at[i];
    add_words(&key, TH_INTS(step->kind, (intptr_t)step->element, step->is_row, step->argument,
                            step->operand_count));
    for (int j = 0; j < step->operand_count; j++)
      add_words(&key, TH_INTS(step->operands[j]->number));
    add_words(&key, (th_ints){step->strides, step->strides ? space->axis_count : 0});
    if (step->kind == TH_STEP_CONSTANT)
      th_buffer_add_bytes(&key, th_view_constant_element(*step->view), th_type_size(step->element));
    if (step->kind == TH_STEP_IOTA)
      add_words(&key, TH_INTS(step->view->offset));
    if (step->op)
      add_words(&key, TH_INTS(th_op_kind(step->op), (intptr_t)step->primitive,
                              step->kind == TH_STEP_REDUCE ? 0 : (intptr_t)step->op->attrs));
  }
  th_attr *interned = th_attr_get_text(context, (th_text){key.at, key.size});
  th_buffer_free(&key);
  return interned;
}

static bool write_function(th_lowering *lowering, const th_tile_plan *plan, th_attr *name,
                           bool scratch_is_argument) {
  th_loops *loops = &lowering->loops;
  th_function_state caller = loops->function;
  th_place place = th_builder_place(loops->builder);
  th_loops_begin_function(loops, name, plan->buffers.count, false);
  emitter emit = {lowering,
                  loops,
                  plan,
                  &plan->space,
                  .addresses = TH_NEW_ARRAY(lowering->arena, th_value *, plan->steps.count),
                  .slot_addresses = TH_NEW_ARRAY(lowering->arena, th_value *, plan->slot_count)};
  if (!emit_tiles(&emit, scratch_is_argument))
    return false;
  th_loops_end_function(loops);
  loops->function = caller;
  th_builder_set_place(loops->builder, place);
  return true;
}

bool th_call_tile_loop(th_lowering *lowering, th_tile_plan *plan) {
  th_loops *loops = &lowering->loops;
  int64_t scratch_bytes = plan->slot_count * plan->slot_bytes;
  bool scratch_is_argument = scratch_bytes > STACK_SCRATCH_BYTES;
  if (scratch_is_argument)
    TH_PUSH(lowering->arena, &plan->buffers, th_loops_allocate(loops, scratch_bytes));

  th_attr *key = identify(loops->context, plan), *name = th_map_get(&lowering->functions, key);
  if (!name) {
    name = th_loops_new_name(loops, "fusion");
    th_map_put(lowering->arena, &lowering->functions, key, name);
    if (!write_function(lowering, plan, name, scratch_is_argument))
      return false;
  }
  th_loops_call_function(loops, name, (th_values){plan->buffers.at, plan->buffers.count});
  return true;
}
