// Rewrites a function on tensors as the kernel level, with the buffers that the analysis chose.
//
//   %y = dynamic_update_slice %x, %u, %i   =>   tinyhlo.copy %x to %y      unless they share
//                                               %w = tinyhlo.dynamic_view %y[%i]
//                                               tinyhlo.copy %u to %w
//
// The old ops stay in a block until all of it is rewritten, and are then dead.
#include "dialects/func/func.h"
#include "lower/bufferize/bufferize.h"

#include <assert.h>

typedef struct {
  const th_alias_analysis *analysis;
  th_arena *arena;
  th_builder *builder;
  th_map views;       // of each large tensor, and of each tiny one that is in memory too
  th_value **results; // the function's buffers for them
} rewriter;

// ---- Where tensors are

static th_view remember(rewriter *rewrite, th_value *value, th_view view) {
  th_map_put(rewrite->arena, &rewrite->views, value,
             th_arena_copy(rewrite->arena, &view, sizeof view));
  return view;
}

static void store(rewriter *rewrite, th_value *tiny, th_view target) {
  if (target.count)
    TH_BUILD_OP(rewrite->builder, .kind = TH_TINYHLO_STORE,
                .operands = TH_VALUES(tiny, th_view_build(rewrite->builder, target)));
}

static th_value *build_stored(rewriter *rewrite, th_value *value, th_view view) {
  th_op *op = th_value_op(value);
  th_attr *splat = view.count ? th_hlo_splat_of(value) : NULL;
  th_attr *constant = splat ? th_attr_with_type(splat, value->type) : th_dense_constant(value);
  if (constant && view.count)
    return TH_BUILD(rewrite->builder, .kind = TH_TINYHLO_CONSTANT,
                    .results = TH_TYPES(th_view_type(view)),
                    .attrs = TH_NAMED_ATTRS(th_named("value", constant)));
  if (!th_is_tiny(value->type)) {
    th_ints length = TH_INTS(view.shape.at[th_op_int(op, "iota_dimension", 0)]);
    return TH_BUILD(rewrite->builder, .kind = TH_TINYHLO_IOTA,
                    .results = TH_TYPES(th_type_get_memref(length, view.element, NULL, NULL)));
  }
  return TH_BUILD(rewrite->builder, .kind = TH_TINYHLO_TO_BUFFER, .operands = TH_VALUES(value),
                  .results = TH_TYPES(th_type_get_memref(view.shape, view.element, NULL, NULL)));
}

// A constant, an iota or a tiny tensor gets its memory when that is first needed. The ops for it go
// where the tensor is defined, which is outside as many loops as can be.
static th_view view_of(rewriter *rewrite, th_value *value) {
  const th_view *known = th_map_get(&rewrite->views, value);
  if (known)
    return *known;
  th_op *op = th_value_op(value);
  th_place place = th_builder_set_place(rewrite->builder,
                                        op ? th_after(op) : th_at_start(th_value_block(value)));
  th_view view = th_stored_view(rewrite->arena, value);
  view.base = build_stored(rewrite, value, view);
  th_builder_set_place(rewrite->builder, place);
  return remember(rewrite, value, view);
}

// The memory that the analysis chose for `value`, which `op` writes.
static th_view target_of(rewriter *rewrite, th_op *op, th_value *value) {
  const th_alias *alias = th_map_get(&rewrite->analysis->aliases, value);
  assert(alias && alias->is_written);
  th_allocation *allocation = th_allocation_find(alias->allocation);
  if (!allocation->memref && allocation->result >= 0)
    allocation->memref = rewrite->results[allocation->result];
  if (!allocation->memref) {
    while (op->block != allocation->block)
      op = th_op_parent(op);
    th_place place = th_builder_set_place(rewrite->builder, th_before(op));
    allocation->memref =
        th_view_allocate(rewrite->builder, rewrite->arena, th_type_element(allocation->type),
                         th_type_shape(allocation->type))
            .base;
    th_builder_set_place(rewrite->builder, place);
  }
  th_view view = alias->view;
  view.base = allocation->memref;
  return view;
}

static th_value *load(rewriter *rewrite, th_value *tiny, th_view view) {
  th_value *loaded = TH_BUILD(rewrite->builder, .kind = TH_TINYHLO_LOAD,
                              .operands = TH_VALUES(th_view_build(rewrite->builder, view)),
                              .results = TH_TYPES(tiny->type));
  th_value_replace_uses(tiny, loaded);
  return loaded;
}

// For a tensor that has just been written. A tiny one has that memory to itself.
static void bind_written(rewriter *rewrite, th_value *value, th_view view) {
  if (!th_is_tiny(value->type)) {
    remember(rewrite, value, view);
    return;
  }
  th_value *loaded = load(rewrite, value, view);
  if (th_view_is_row_major(view))
    remember(rewrite, loaded, view);
}

// ---- Copies

static const char *reason_for(th_op *op) { return th_op_definition(op)->name; }

static void write_to(rewriter *rewrite, th_op *op, th_value *value, th_view target) {
  if (th_is_tiny(value->type))
    store(rewrite, value, target);
  else
    th_view_copy(rewrite->builder, view_of(rewrite, value), target, reason_for(op));
}

// Writes each of the values to its target, unless that has no base.
static void write_at_once(rewriter *rewrite, th_value *const *values, th_views targets,
                          const char *reason) {
  th_views from = {TH_NEW_ARRAY(rewrite->arena, th_view, targets.count), 0};
  th_views to = {TH_NEW_ARRAY(rewrite->arena, th_view, targets.count), 0};
  for (int i = 0; i < targets.count; i++) {
    if (!targets.at[i].base || th_is_tiny(values[i]->type))
      continue;
    from.at[from.count++] = view_of(rewrite, values[i]);
    to.at[to.count++] = targets.at[i];
  }
  th_copy_at_once(rewrite->builder, rewrite->arena, from, to, reason);
  for (int i = 0; i < targets.count; i++)
    if (targets.at[i].base && th_is_tiny(values[i]->type))
      store(rewrite, values[i], targets.at[i]);
}

// ---- Movement

// The part of `view` that has that shape, at the starts that the op has from operand `first` on.
static th_view window_of(rewriter *rewrite, th_op *op, int first, th_view view, th_ints shape) {
  th_view window = th_view_window(rewrite->arena, view, shape, th_view_strides(view), 0);
  th_value *operands[TH_MAX_RANK + 1];
  bool moves = false;
  for (int i = 0; i < shape.count; i++) {
    operands[1 + i] = op->operands[first + i];
    moves |= view.strides[i] && shape.at[i] < view.shape.at[i];
  }
  if (!moves || !window.count)
    return window;
  operands[0] = th_view_build(rewrite->builder, view);
  window.base =
      TH_BUILD(rewrite->builder, .kind = TH_TINYHLO_DYNAMIC_VIEW,
               .operands = {operands, 1 + shape.count}, .results = TH_TYPES(th_view_type(window)));
  window.offset = 0;
  return window;
}

static void rewrite_copy(rewriter *rewrite, th_op *op) {
  th_view target = target_of(rewrite, op, op->results[0]);
  write_to(
      rewrite, op, op->operands[0],
      th_view_dense(rewrite->arena, target.base, target.element, th_value_shape(op->operands[0])));
  bind_written(rewrite, op->results[0], target);
}

static void rewrite_view(rewriter *rewrite, th_op *op, th_op_role role) {
  const th_alias *alias = th_map_get(&rewrite->analysis->aliases, op->results[0]);
  if (alias && alias->is_written) {
    rewrite_copy(rewrite, op);
    return;
  }
  th_view view = view_of(rewrite, op->operands[0]);
  if (role == TH_IS_WINDOW)
    view = window_of(rewrite, op, 1, view, th_result_shape(op));
  else if (!th_view_through(rewrite->arena, op, view, &view))
    assert(!"the analysis found this reshape to be a view");
  if (th_is_tiny(op->results[0]->type))
    load(rewrite, op->results[0], view);
  else
    remember(rewrite, op->results[0], view);
}

static void rewrite_assembly(rewriter *rewrite, th_op *op) {
  th_view result = target_of(rewrite, op, op->results[0]);
  th_views operands = th_views_of(rewrite->arena, th_op_operands(op));
  bool is_pad = th_op_kind(op) == TH_HLO_PAD;
  for (int i = 0; i < operands.count; i++)
    if (is_pad || !th_is_tiny(op->operands[i]->type))
      operands.at[i] = view_of(rewrite, op->operands[i]);
  th_pieces pieces = th_pieces_of(rewrite->arena, op, operands.at, result);
  for (int i = 0; i < pieces.count; i++) {
    th_piece piece = pieces.at[i];
    if (piece.source.base == op->operands[piece.operand])
      store(rewrite, piece.source.base, piece.target);
    else if (!th_is_in_place(piece.source, piece.target))
      th_view_copy(rewrite->builder, piece.source, piece.target, reason_for(op));
  }
  bind_written(rewrite, op->results[0], result);
}

static void rewrite_update(rewriter *rewrite, th_op *op) {
  th_view result = target_of(rewrite, op, op->results[0]);
  write_at_once(rewrite, op->operands, (th_views){&result, 1}, "copy before an update");
  write_to(rewrite, op, op->operands[1],
           window_of(rewrite, op, 2, result, th_value_shape(op->operands[1])));
  bind_written(rewrite, op->results[0], result);
}

// ---- Regions

static void rewrite_from(rewriter *rewrite, th_op *first);

static void erase_dead_ops(th_block *block) {
  TH_EACH_OP_REVERSE (op, block)
    if (th_op_is_dead(op))
      th_op_erase(op);
}

static void rewrite_bodies(rewriter *rewrite, th_op *op) {
  for (int i = 0; i < th_op_regions(op).count; i++) {
    rewrite_from(rewrite, th_op_body(op, i)->first);
    erase_dead_ops(th_op_body(op, i));
  }
}

// Those of the values for which the state has no buffer.
static th_values tiny_part(rewriter *rewrite, th_values values, th_views state) {
  th_value **tiny = TH_NEW_ARRAY(rewrite->arena, th_value *, state.count);
  int count = 0;
  for (int i = 0; i < state.count; i++)
    if (!state.at[i].base)
      tiny[count++] = values.at[i];
  return (th_values){tiny, count};
}

// A region of a loop or a branch, which leaves its large results in the state's buffers.
static void rewrite_region(rewriter *rewrite, th_block *block, th_views state, bool passes_state) {
  bool *is_large = TH_NEW_ARRAY(rewrite->arena, bool, block->arguments.count);
  for (int i = 0; i < block->arguments.count; i++) {
    is_large[i] = state.at[i].base;
    if (is_large[i])
      remember(rewrite, block->arguments.at[i], state.at[i]);
  }
  rewrite_from(rewrite, block->first);
  if (passes_state) {
    th_builder_stand_in(rewrite->builder, block->last);
    write_at_once(rewrite, block->last->operands, state,
                  block->arguments.count ? "copy of a loop's state" : "copy of a branch's result");
    th_op_set_operands(block->last, tiny_part(rewrite, th_op_operands(block->last), state));
  }
  erase_dead_ops(block);
  th_block_erase_arguments(block, is_large);
}

static void rewrite_control(rewriter *rewrite, th_op *op, bool is_loop) {
  th_views state = {TH_NEW_ARRAY(rewrite->arena, th_view, op->result_count), op->result_count};
  for (int i = 0; i < state.count; i++)
    if (!th_is_tiny(op->results[i]->type))
      state.at[i] = remember(rewrite, op->results[i], target_of(rewrite, op, op->results[i]));
  if (is_loop)
    write_at_once(rewrite, op->operands, state, "copy into a loop");
  for (int i = 0; i < th_op_regions(op).count; i++)
    rewrite_region(rewrite, th_op_body(op, i), state, !is_loop || i == 1);

  th_values results = tiny_part(rewrite, th_op_results(op), state);
  if (results.count == state.count)
    return;
  th_op *rebuilt = th_rebuild_op(
      op, is_loop ? tiny_part(rewrite, th_op_operands(op), state) : th_op_operands(op),
      th_values_types(th_op_context(op), results));
  for (int i = 0; i < results.count; i++)
    th_value_replace_uses(results.at[i], rebuilt->results[i]);
}

// ---- Kernels

// Moves the op into the body of a fusion, which yields these of its results.
static th_region *wrap(rewriter *rewrite, th_op *op, th_values yielded) {
  th_block *body = th_block_create(th_op_context(op), (th_types){0});
  th_op_move(op, th_at_end(body));
  for (int i = 0; i < op->operand_count; i++)
    th_op_set_operand(op, i, th_block_add_argument(body, op->operands[i]->type, NULL));
  th_builder_set_place(rewrite->builder, th_at_end(body));
  TH_BUILD_OP(rewrite->builder, .kind = TH_TINYHLO_YIELD, .operands = yielded);
  return th_region_create(th_op_context(op), body);
}

static void rewrite_kernel(rewriter *rewrite, th_op *op) {
  th_arena *arena = rewrite->arena;
  th_op *root = th_computing_op(op);
  if (th_op_regions(root).count && !th_runs_as_loop(op)) {
    rewrite_bodies(rewrite, root);
    th_builder_stand_in(rewrite->builder, op);
  }
  TH_VECTOR(th_value *) results = {0};
  for (int i = 0; i < op->result_count; i++)
    if (th_op_kind(op) != TH_HLO_SORT || th_value_is_used(op->results[i]))
      TH_PUSH(arena, &results, op->results[i]);
  th_views targets = {TH_NEW_ARRAY(arena, th_view, results.count), results.count};
  for (int i = 0; i < results.count; i++)
    targets.at[i] = target_of(rewrite, op, results.at[i]);
  int updated = th_op_kind(root) == TH_HLO_SCATTER ? targets.count : 0;
  if (updated)
    write_at_once(rewrite, op->operands, targets, "copy before an update");

  int input_count = op->operand_count;
  th_value **operands = TH_NEW_ARRAY(arena, th_value *, input_count + targets.count);
  for (int i = updated; i < input_count; i++)
    operands[i] = th_view_build(rewrite->builder, view_of(rewrite, op->operands[i]));
  for (int i = 0; i < targets.count; i++)
    operands[input_count + i] = th_view_build(rewrite->builder, targets.at[i]);
  memcpy(operands, operands + input_count, sizeof *operands * updated);

  th_op *last_before = op->previous;
  th_block *block = op->block;
  for (int i = 0; i < results.count; i++)
    bind_written(rewrite, results.at[i], targets.at[i]);
  th_region *body = op == root ? wrap(rewrite, op, (th_values){results.at, results.count})
                               : th_region_take(th_op_regions(op).at[0]);
  // The loads of tiny results come after the fusion.
  th_builder_set_place(rewrite->builder, last_before ? th_after(last_before) : th_at_start(block));
  TH_BUILD_OP(rewrite->builder, .kind = TH_TINYHLO_FUSION,
              .operands = {operands, input_count + targets.count}, .regions = TH_REGIONS(body));
}

// ---- Blocks and the function

static void rewrite_empty(rewriter *rewrite, th_op *op) {
  for (int i = 0; i < op->result_count && th_op_kind(op) != TH_HLO_CONSTANT; i++)
    th_value_replace_uses(
        op->results[i],
        th_hlo_constant(rewrite->builder, th_attr_get_dense(op->results[i]->type, "", 0)));
}

// Up to the terminator of its block.
static void rewrite_from(rewriter *rewrite, th_op *first) {
  for (th_op *op = first, *next; op->next; op = next) {
    next = op->next;
    th_op_role role = th_role_of(op);
    th_builder_stand_in(rewrite->builder, op);
    switch (role) {
    case TH_STAYS: rewrite_bodies(rewrite, op); break;
    case TH_MAKES_NOTHING: rewrite_empty(rewrite, op); break;
    case TH_IS_CONSTANT: break;
    case TH_IS_VIEW:
    case TH_IS_WINDOW: rewrite_view(rewrite, op, role); break;
    case TH_CLONES: rewrite_copy(rewrite, op); break;
    case TH_ASSEMBLES: rewrite_assembly(rewrite, op); break;
    case TH_UPDATES: rewrite_update(rewrite, op); break;
    case TH_BRANCHES:
    case TH_LOOPS: rewrite_control(rewrite, op, role == TH_LOOPS); break;
    case TH_COMPUTES: rewrite_kernel(rewrite, op); break;
    }
  }
}

static th_view add_buffer(rewriter *rewrite, th_block *body, th_type *tensor) {
  th_type *type = th_type_get_memref(th_type_shape(tensor), th_type_element(tensor), NULL, NULL);
  return th_view_of(rewrite->arena, th_block_add_argument(body, type, NULL));
}

static th_attr *describe_buffer(const char *role, th_type *tensor, int donor) {
  th_context *context = th_type_context(tensor);
  th_attr *number = donor < 0 ? NULL : th_attr_get_i64(context, donor);
  return th_attr_get_dictionary(context, TH_NAMED_ATTRS(th_named(role, th_attr_get_type(tensor)),
                                                        th_named("tinyhlo.donor", number)));
}

// A donated argument moves into its result's buffer, unless the caller passed one buffer for both.
static void bind_argument(rewriter *rewrite, th_op *first, th_value *argument, th_view buffer) {
  if (!th_map_get(&rewrite->analysis->aliases, argument)) {
    bind_written(rewrite, argument, buffer);
    return;
  }
  th_view target = remember(rewrite, argument, target_of(rewrite, first, argument));
  th_view_copy(rewrite->builder, buffer, target, "copy of a donated argument");
  th_op_set_attr(first->previous, "unless_same", th_attr_get_unit(th_op_context(first)));
}

void th_rewrite_as_kernels(th_alias_analysis *analysis, th_op *function, const int *donors) {
  th_context *context = th_op_context(function);
  th_arena *arena = analysis->arena;
  th_block *body = th_op_body(function, 0);
  th_op *first = body->first;
  th_types outputs = th_type_results(th_func_type(function));
  int input_count = body->arguments.count, count = input_count + outputs.count;
  rewriter rewrite = {analysis, arena, th_builder_create(context),
                      .results = TH_NEW_ARRAY(arena, th_value *, outputs.count)};

  th_view *buffers = TH_NEW_ARRAY(arena, th_view, count);
  th_attr **attrs = TH_NEW_ARRAY(arena, th_attr *, count);
  for (int i = 0; i < count; i++) {
    int result = i - input_count;
    th_type *type = result < 0 ? body->arguments.at[i]->type : outputs.at[result];
    buffers[i] = add_buffer(&rewrite, body, type);
    attrs[i] = result < 0 ? describe_buffer("tinyhlo.argument", type, -1)
                          : describe_buffer("tinyhlo.result", type, donors[result]);
    if (result >= 0)
      rewrite.results[result] = buffers[i].base;
  }
  th_builder_set_loc(rewrite.builder, th_op_report_loc(function));
  th_builder_set_place(rewrite.builder, th_before(first));
  for (int i = 0; i < input_count; i++)
    bind_argument(&rewrite, first, body->arguments.at[i], buffers[i]);

  rewrite_from(&rewrite, first);
  th_builder_stand_in(rewrite.builder, body->last);
  write_at_once(&rewrite, body->last->operands, (th_views){buffers + input_count, outputs.count},
                "copy of a result");
  th_op_set_operands(body->last, (th_values){0});
  erase_dead_ops(body);

  bool *is_old = TH_NEW_ARRAY(arena, bool, input_count + count);
  th_block_erase_arguments(body, memset(is_old, true, (size_t)input_count));
  th_func_set_type(function,
                   th_type_get_function(context, th_values_types(context, th_block_arguments(body)),
                                        (th_types){0}));
  th_op_set_attr(function, "arg_attrs", th_attr_get_array(context, (th_attrs){attrs, count}));
  th_op_set_attr(function, "res_attrs", NULL);
  th_op_set_attr(function, "tinyhlo.bufferized", th_attr_get_unit(context));
  th_builder_destroy(rewrite.builder);
}
