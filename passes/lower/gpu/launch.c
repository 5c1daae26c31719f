// Opening and closing a kernel, and finding what it needs from outside.
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "ir/context.h"
#include "lower/gpu/gpu.h"

// ---- Parameters

static th_value *add_parameter(th_gpu *gpu, th_value *operand) {
  TH_PUSH(gpu->lowering.arena, &gpu->operands, operand);
  return th_block_add_argument(th_op_body(gpu->function, 0), operand->type, NULL);
}

// Has the builder write in the host's function, or back in the kernel.
static void change_sides(th_gpu *gpu) {
  th_lowering *lowering = &gpu->lowering;
  th_function_state function = lowering->loops.function;
  th_map pointers = lowering->pointers;
  lowering->loops.function = gpu->host.function;
  lowering->pointers = gpu->host.pointers;
  gpu->host.function = function;
  gpu->host.pointers = pointers;
  gpu->host.place = th_builder_set_place(lowering->loops.builder, gpu->host.place);
}

th_value *th_gpu_parameter(th_gpu *gpu, int64_t value) {
  change_sides(gpu);
  th_value *operand = th_gpu_index(gpu, value);
  change_sides(gpu);
  return add_parameter(gpu, operand);
}

static void import_tiny(th_gpu *gpu, th_value *tiny) {
  const th_view *home = th_map_get(&gpu->homes, tiny);
  if (th_op_kind(th_value_op(tiny)) == TH_HLO_CONSTANT) {
    gpu->failed |= !th_lower_tiny_constant(&gpu->lowering, th_value_op(tiny));
    if (!gpu->failed)
      return;
  }
  th_scalar *elements = th_bind_scalars(&gpu->lowering, tiny);
  for (int64_t i = 0; i < th_type_count(tiny->type); i++)
    elements[i] = home ? th_load_nth(&gpu->lowering, *home, i)
                       : th_scalar_zero(&gpu->lowering, th_value_element(tiny));
}

static void import_memref(th_gpu *gpu, th_value *memref) {
  th_lowering *lowering = &gpu->lowering;
  th_op *op = th_value_op(memref);
  const th_pointer *outside = th_map_get(&gpu->host.pointers, memref);
  const th_view *home =
      th_op_kind(op) == TH_TINYHLO_TO_BUFFER ? th_map_get(&gpu->homes, op->operands[0]) : NULL;
  if (outside && outside->storage->bytes) {
    th_bind_storage(
        lowering, memref,
        (th_storage){add_parameter(gpu, outside->storage->bytes), .size = outside->storage->size});
  } else if (home) {
    th_pointer pointer = th_pointer_of(lowering, *home);
    th_map_put(lowering->arena, &lowering->pointers, memref,
               th_arena_copy(lowering->arena, &pointer, sizeof pointer));
  } else {
    th_lower_buffer_op(lowering, op);
  }
}

// Its code goes to the start of the kernel, where all the rest can see it.
static void import(th_lowering *lowering, th_value *value) {
  th_gpu *gpu = (th_gpu *)lowering;
  th_place place =
      th_builder_set_place(lowering->loops.builder, th_before(th_value_op(gpu->thread)));
  (th_type_kind(value->type) == TH_TYPE_MEMREF ? import_memref : import_tiny)(gpu, value);
  th_builder_set_place(lowering->loops.builder, place);
}

// Scalar code may have asked for a constant, or for memory. The builder is in the host's function.
static void pass_in_buffers(th_gpu *gpu) {
  th_loops *loops = th_gpu_loops(gpu);
  for (th_op *op = gpu->function, *next; op; op = next) {
    next = th_op_next_nested(op, gpu->function);
    int64_t size;
    if (th_op_kind(op) == TH_MEMREF_CAST) {
      th_op *get = th_value_op(op->operands[0]),
            *global = th_symbol_lookup(get, th_op_attr(get, "name"));
      th_op_replace(op, TH_VALUES(add_parameter(
                            gpu, th_loops_global(loops, th_op_attr(global, "initial_value")))));
      th_op_erase(get);
    } else if (th_op_kind(op) == TH_MEMREF_ALLOC && th_arith_match_int(op->operands[0], &size)) {
      if (gpu->groups * gpu->threads > 1 && !gpu->failed)
        gpu->failed = !th_error(th_op_report_loc(op),
                                "a body that indexes a tensor of its own has no form for a GPU");
      th_op_replace(op, TH_VALUES(add_parameter(gpu, th_loops_allocate(loops, size))));
    }
  }
}

// ---- Sharing kernels

static void number_values(th_arena *arena, th_map *numbers, th_buffer *key, th_values values) {
  for (int i = 0; i < values.count; i++) {
    th_map_put_number(arena, numbers, values.at[i], (int64_t)numbers->count);
    th_buffer_add_bytes(key, &values.at[i]->type, sizeof(th_type *));
  }
}

// All that the kernel's code depends on, interned.
static th_attr *identify(th_gpu *gpu) {
  th_context *context = th_op_context(gpu->function);
  th_arena arena = th_context_scratch(context);
  th_buffer key = th_context_buffer(context);
  th_map numbers = {0};
  th_buffer_add_bytes(&key, (int64_t[]){gpu->groups, gpu->threads}, 2 * sizeof(int64_t));
  for (th_op *op = gpu->function; op; op = th_op_next_nested(op, gpu->function)) {
    int64_t head[] = {th_op_kind(op), op->operand_count,
                      op == gpu->function ? 0 : (intptr_t)op->attrs};
    th_buffer_add_bytes(&key, head, sizeof head);
    for (int i = 0; i < op->operand_count; i++)
      th_buffer_add_bytes(&key, &(int64_t){th_map_get_number(&numbers, op->operands[i])},
                          sizeof(int64_t));
    number_values(&arena, &numbers, &key, th_op_results(op));
    for (int i = 0; i < th_op_regions(op).count; i++)
      if (th_op_body(op, i))
        number_values(&arena, &numbers, &key, th_block_arguments(th_op_body(op, i)));
  }
  th_attr *identity = th_attr_get_text(context, th_buffer_text(&key));
  th_buffer_free(&key);
  th_arena_free(&arena);
  return identity;
}

// ---- Kernels

static th_value *ask(th_gpu *gpu, th_gpu_function function) {
  return th_loops_call_scalar(th_gpu_loops(gpu), &th_gpu_functions[function], (th_values){0},
                              th_gpu_loops(gpu)->index);
}

void th_gpu_begin(th_gpu *gpu, const char *stem, int64_t groups, int64_t threads) {
  th_lowering *lowering = &gpu->lowering;
  th_loops *loops = &lowering->loops;
  gpu->host.function = loops->function;
  gpu->host.pointers = lowering->pointers;
  gpu->host.place = th_builder_place(loops->builder);
  lowering->pointers = lowering->scalars = (th_map){0};
  lowering->import = import;
  gpu->operands.count = 0;
  gpu->groups = groups;
  gpu->threads = threads;
  gpu->function = th_loops_begin_function(loops, th_loops_new_name(loops, stem), 0, false);
  th_op_set_attr(gpu->function, "tinyhlo.grid",
                 th_attr_get_ints(loops->context, TH_INTS(groups, threads)));
  gpu->thread = ask(gpu, TH_GPU_THREAD);
  gpu->group = groups > 1 ? ask(gpu, TH_GPU_GROUP) : loops->function.zero;
}

th_op *th_gpu_end(th_gpu *gpu) {
  th_loops *loops = th_gpu_loops(gpu);
  th_loops_end_function(loops);
  change_sides(gpu);
  gpu->lowering.import = NULL;
  pass_in_buffers(gpu);
  th_values operands = {gpu->operands.at, gpu->operands.count};
  th_func_set_type(gpu->function,
                   th_type_get_function(loops->context, th_values_types(loops->context, operands),
                                        (th_types){0}));
  th_map_slot *name = th_map_entry(loops->arena, &gpu->kernels, identify(gpu));
  if (name->pointer)
    th_op_erase(gpu->function);
  else
    name->pointer = th_symbol_name(gpu->function);
  return th_loops_call_function(loops, name->pointer, operands);
}

th_value *th_gpu_begin_each(th_gpu *gpu, const char *stem, int64_t count) {
  int64_t threads = th_min(count, TH_GPU_GROUP_SIZE);
  th_gpu_begin(gpu, stem, th_ceil_div(count, threads), threads);
  th_value *number =
      count > 1 ? th_gpu_mad(gpu, gpu->group, threads, gpu->thread) : th_gpu_index(gpu, 0);
  if (count % threads)
    th_gpu_begin_if(gpu, th_gpu_below(gpu, number, count));
  return number;
}

th_op *th_gpu_end_each(th_gpu *gpu) {
  if (th_builder_place(th_gpu_loops(gpu)->builder).block != th_op_body(gpu->function, 0))
    th_gpu_close(gpu);
  return th_gpu_end(gpu);
}
