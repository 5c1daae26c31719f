// Ops on tiny tensors run on the device too, so that the host need not wait for their operands. A
// run of them is one kernel of one thread. What other kernels need of it gets a *home* in memory.
#include "lower/gpu/gpu.h"

enum {
  MOST_BUFFERS = 40,
  MOST_ROUNDS = 1 << 20, // nothing can cancel a kernel
  HOME_ALIGNMENT = 16,
};

// ---- Homes

static int64_t home_size(th_value *tiny) {
  return th_ceil_div(th_type_count(tiny->type) * th_type_size(th_value_element(tiny)),
                     HOME_ALIGNMENT) *
         HOME_ALIGNMENT;
}

th_view *th_gpu_allocate_homes(th_gpu *gpu, th_values values) {
  th_arena *arena = gpu->lowering.arena;
  th_view *homes = TH_NEW_ARRAY(arena, th_view, values.count);
  int64_t size = 0;
  for (int i = 0; i < values.count; i++)
    size += home_size(values.at[i]);
  th_value *buffer = size ? th_allocate_bytes(&gpu->lowering, size).base : NULL;
  for (int i = values.count - 1; i >= 0; i--) {
    size -= home_size(values.at[i]);
    homes[i] =
        th_view_dense(arena, buffer, th_value_element(values.at[i]), th_value_shape(values.at[i]));
    homes[i].offset = size / th_type_size(homes[i].element);
  }
  return homes;
}

void th_gpu_set_homes(th_gpu *gpu, th_values values, th_view *homes) {
  for (int i = 0; i < values.count; i++)
    th_map_put(gpu->lowering.arena, &gpu->homes, values.at[i], &homes[i]);
}

// ---- What belongs in a run

// Such an op is no code, and each kernel that uses its result lowers it anew.
static bool only_points(th_op *op) {
  int kind = th_op_kind(op);
  return kind == TH_TINYHLO_VIEW || kind == TH_TINYHLO_DYNAMIC_VIEW ||
         kind == TH_TINYHLO_TO_BUFFER || kind == TH_TINYHLO_CONSTANT || kind == TH_TINYHLO_IOTA ||
         kind == TH_HLO_CONSTANT;
}

static bool moves_a_few(th_op *op) {
  int kind = th_op_kind(op);
  return kind == TH_TINYHLO_LOAD || kind == TH_TINYHLO_STORE ||
         (kind == TH_TINYHLO_COPY && th_is_tiny(op->operands[0]->type) &&
          !th_op_attr(op, "unless_same"));
}

static bool suits_one_thread(th_op *op, bool is_in_loop) {
  int kind = th_op_kind(op);
  if (kind == TH_HLO_WHILE) {
    int64_t rounds = th_hlo_count_rounds(op);
    if (is_in_loop || rounds < 0 || rounds > MOST_ROUNDS)
      return false;
  } else if (kind != TH_HLO_IF && kind != TH_HLO_CASE && !th_is_scalar_op(op)) {
    return only_points(op) || moves_a_few(op);
  }
  for (int i = 0; i < th_op_regions(op).count; i++)
    for (th_op *inner = th_op_body(op, i)->first; inner->next; inner = inner->next)
      if (!th_is_scalar_op(op) && !suits_one_thread(inner, is_in_loop || kind == TH_HLO_WHILE))
        return false;
  return true;
}

static bool is_member(const th_gpu *gpu, th_op *op) {
  return op && th_map_get(&gpu->run.members, op);
}

static bool needs_run(const th_gpu *gpu, th_op *root) {
  for (th_op *op = root; op && gpu->run.ops.count; op = th_op_next_nested(op, root))
    for (int i = 0; i < op->operand_count; i++)
      if (is_member(gpu, th_value_op(op->operands[i])))
        return true;
  return false;
}

// No fewer than the buffers that the op would add to the run's kernel.
static int count_buffers(th_gpu *gpu, th_op *root, bool *touches_memory) {
  int count = 0;
  for (th_op *op = root; op; op = th_op_next_nested(op, root)) {
    *touches_memory |= moves_a_few(op);
    for (int i = 0; i < op->operand_count; i++) {
      th_value *operand = op->operands[i];
      count += !th_op_contains(root, th_block_parent(th_value_block(operand))) &&
               !is_member(gpu, th_value_op(operand)) &&
               th_op_kind(th_value_op(operand)) != TH_HLO_CONSTANT;
    }
  }
  return count;
}

bool th_gpu_defer(th_gpu *gpu, th_op *op) {
  th_scalar_run *run = &gpu->run;
  if (only_points(op) && !needs_run(gpu, op))
    return true;
  if (!suits_one_thread(op, false))
    return false;
  bool touches_memory = false;
  int count = count_buffers(gpu, op, &touches_memory);
  if (count > MOST_BUFFERS && !th_is_scalar_op(op))
    return false;
  if (run->buffer_count + count > MOST_BUFFERS)
    th_gpu_assign(gpu, (th_values){0}, NULL);
  run->buffer_count += count;
  run->touches_memory |= touches_memory;
  TH_PUSH(gpu->lowering.arena, &run->ops, op);
  th_map_put(gpu->lowering.arena, &run->members, op, op);
  return true;
}

void th_gpu_catch_up(th_gpu *gpu, th_op *op) {
  if (gpu->run.touches_memory || needs_run(gpu, op))
    th_gpu_assign(gpu, (th_values){0}, NULL);
}

// ---- Writing a run

// Whether a later kernel needs the value. A terminator that is being assigned does not.
static bool escapes(const th_gpu *gpu, th_value *value, th_values assigned) {
  TH_EACH_USE (use, value) {
    th_op *user = th_use_op(use);
    if (!user->next && user->operands == assigned.at)
      continue;
    while (user->block != th_value_block(value))
      user = th_op_parent(user);
    if (!is_member(gpu, user) || (only_points(user) && escapes(gpu, user->results[0], assigned)))
      return true;
  }
  return false;
}

static bool is_at_home(const th_gpu *gpu, th_value *value, const th_view *target) {
  return !target->count || th_map_get(&gpu->homes, value) == target;
}

static void store(th_gpu *gpu, th_values values, const th_view *targets) {
  for (int i = 0; i < values.count; i++)
    for (int64_t j = 0; !is_at_home(gpu, values.at[i], &targets[i]) && j < targets[i].count; j++)
      th_store_nth(&gpu->lowering, th_scalars_of(&gpu->lowering, values.at[i])[j], targets[i], j);
}

// A kernel loads from homes at its start, so it may overwrite any of them.
void th_gpu_assign(th_gpu *gpu, th_values values, const th_view *targets) {
  th_scalar_run *run = &gpu->run;
  th_builder *builder = th_gpu_loops(gpu)->builder;
  TH_VECTOR(th_value *) escaping = {0};
  for (int i = 0; i < run->ops.count; i++)
    for (int j = 0; j < run->ops.at[i]->result_count && !only_points(run->ops.at[i]); j++)
      if (escapes(gpu, run->ops.at[i]->results[j], values))
        TH_PUSH(gpu->lowering.arena, &escaping, run->ops.at[i]->results[j]);
  bool has_work = escaping.count || run->touches_memory;
  for (int i = 0; i < values.count; i++)
    has_work |= !is_at_home(gpu, values.at[i], &targets[i]);

  if (has_work && !gpu->failed) {
    th_values kept = {escaping.at, escaping.count};
    th_view *homes = th_gpu_allocate_homes(gpu, kept);
    th_attr *location = th_builder_loc(builder);
    th_gpu_begin(gpu, "scalars", 1, 1);
    th_place place = th_builder_place(builder);
    for (int i = 0; i < run->ops.count && !gpu->failed; i++) {
      th_builder_set_loc(builder, th_op_report_loc(run->ops.at[i]));
      if (!th_lower_one_op(&gpu->lowering, run->ops.at[i]))
        th_gpu_recover(gpu, place);
    }
    store(gpu, kept, homes);
    store(gpu, values, targets);
    th_gpu_end(gpu);
    th_gpu_set_homes(gpu, kept, homes);
    th_builder_set_loc(builder, location);
  }
  *run = (th_scalar_run){0};
}
