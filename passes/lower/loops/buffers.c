// The kernel level's ops on buffers. Those that make or view one only give a pointer; copies, loads
// and stores are code.
#include "dialects/tinyhlo/buffers.h"
#include "dialects/memref/memref.h"
#include "lower/loops/lowering.h"
#include "runtime/copy.h"

// A copy of more bytes than this goes to the kernel that can use threads.
enum { SMALL_COPY_BYTES = 128 * 1024 };
// One of up to so many elements takes less time than a call.
enum { LOOP_COPY_COUNT = 128 };

// ---- Copies

const th_rt_kernel *th_iota_primitive(th_type *element) {
  return th_type_size(element) == 8 ? TH_RT_ROW(strip_iota_i64) : TH_RT_ROW(strip_iota_i32);
}

const th_rt_kernel *th_copy_primitive(th_type *element) {
  static const th_rt_kernel *const by_size[] = {[1] = TH_RT_ROW(strip_copy_b8),
                                                [2] = TH_RT_ROW(strip_copy_b16),
                                                [4] = TH_RT_ROW(strip_copy_b32),
                                                [8] = TH_RT_ROW(strip_copy_b64),
                                                [16] = TH_RT_ROW(strip_copy_b128)};
  return by_size[th_type_size(element)];
}

static void call_copy_kernel(th_loops *loops, const th_walk *walk, int size, th_value *out,
                             th_value *in) {
  th_rt_copy_descriptor copy = {size, .rank = walk->count};
  for (int i = 0; i < walk->count; i++)
    copy.dimensions[i] =
        (th_rt_copy_dimension){walk->at[i].size, walk->at[i].strides[0], walk->at[i].strides[1]};
  size_t used = offsetof(th_rt_copy_descriptor, dimensions) + copy.rank * sizeof *copy.dimensions;
  th_value *zero = th_loops_i64(loops, 0);
  th_loops_call(loops, TH_RT_ROW(copy),
                TH_VALUES(th_loops_descriptor(loops, &copy, used), out, zero, in, zero));
}

static void copy_in_loops(th_lowering *lowering, const th_walk *walk, th_view source,
                          th_view target) {
  th_dims shape = {0}, to = {0}, from = {0};
  for (int i = 0; i < walk->count; i++) {
    th_dims_add(&shape, walk->at[i].size);
    th_dims_add(&to, walk->at[i].strides[0]);
    th_dims_add(&from, walk->at[i].strides[1]);
  }
  source = th_view_window(lowering->arena, source, th_dims_ints(&shape), th_dims_ints(&from), 0);
  target = th_view_window(lowering->arena, target, th_dims_ints(&shape), th_dims_ints(&to), 0);
  th_nest nest = th_loops_begin_independent(&lowering->loops, th_dims_ints(&shape));
  th_store(lowering, th_load(lowering, source, nest.indices), target, nest.indices);
  th_loops_end_nest(&lowering->loops, &nest, (th_values){0});
}

void th_lower_copy(th_lowering *lowering, th_view source, th_view target) {
  if (target.count <= TH_TINY_COUNT) {
    for (int64_t i = 0; i < target.count; i++)
      th_store_nth(lowering, th_load_nth(lowering, source, i), target, i);
    return;
  }
  th_loops *loops = &lowering->loops;
  th_walk walk;
  walk.count = 0;
  for (int i = 0; i < target.shape.count; i++)
    th_walk_add(&walk, (th_walk_axis){target.shape.at[i], {target.strides[i], source.strides[i]}});
  if (lowering->small_loops &&
      th_is_in_while(th_block_parent(th_builder_place(loops->builder).block)) &&
      target.count <= LOOP_COPY_COUNT) {
    copy_in_loops(lowering, &walk, source, target);
    return;
  }
  th_value *out = th_address(lowering, target), *in = th_address(lowering, source);
  int size = th_type_size(target.element);
  if (walk.count > 2 || target.count * size > SMALL_COPY_BYTES) {
    call_copy_kernel(loops, &walk, size, out, in);
    return;
  }
  th_walk_axis rows = walk.count == 2 ? walk.at[0] : (th_walk_axis){.size = 1};
  th_walk_axis cols = walk.at[walk.count - 1];
  th_loops_call(
      loops, th_copy_primitive(target.element),
      TH_VALUES(th_loops_i64(loops, rows.size), th_loops_i64(loops, cols.size), out,
                th_loops_i64(loops, rows.strides[0]), th_loops_i64(loops, cols.strides[0]), in,
                th_loops_i64(loops, rows.strides[1]), th_loops_i64(loops, cols.strides[1])));
}

// ---- The ops

static th_view operand_view(th_lowering *lowering, th_op *op, int index) {
  return th_view_of(lowering->arena, op->operands[index]);
}

static int64_t bytes_of(th_type *type) {
  return th_type_count(type) * th_type_size(th_type_element(type));
}

static void lower_copy(th_lowering *lowering, th_op *op) {
  th_view source = operand_view(lowering, op, 0), target = operand_view(lowering, op, 1);
  if (!th_op_attr(op, "unless_same")) {
    th_lower_copy(lowering, source, target);
    return;
  }
  th_loops_call(&lowering->loops, TH_RT_ROW(adopt),
                TH_VALUES(th_address(lowering, target), th_address(lowering, source),
                          th_loops_i64(&lowering->loops, bytes_of(op->operands[1]->type))));
}

static void lower_dynamic_view(th_lowering *lowering, th_op *op) {
  th_view source = operand_view(lowering, op, 0);
  th_pointer pointer = th_pointer_of(lowering, source);
  th_sum offset = {0};
  th_sum_add(&offset, pointer.moving_offset, 1);
  for (int i = 0; i < source.shape.count; i++) {
    int64_t last_start = source.shape.at[i] - th_result_shape(op).at[i];
    if (!last_start || !source.strides[i])
      continue;
    th_value *start = op->operands[1 + i];
    th_sum_add(&offset,
               th_scalar_clamped_index(lowering, th_scalars_of(lowering, start)->real,
                                       th_value_element(start), last_start),
               source.strides[i]);
  }
  pointer.offset += offset.constant;
  offset.constant = 0;
  pointer.moving_offset = offset.count ? th_loops_sum(&lowering->loops, &offset) : NULL;
  th_map_put(lowering->arena, &lowering->pointers, op->results[0],
             th_arena_copy(lowering->arena, &pointer, sizeof pointer));
}

static bool lower_alloc(th_lowering *lowering, th_op *op) {
  th_type *type = op->results[0]->type;
  if (!th_is_buffer_type(type) || th_type_layout(type))
    return th_op_error(op, "must be static and row-major at the kernel level");
  th_value *bytes = th_loops_allocate(&lowering->loops, bytes_of(type));
  th_bind_storage(lowering, op->results[0], (th_storage){bytes, .size = bytes_of(type)});
  return true;
}

static void lower_constant(th_lowering *lowering, th_op *op) {
  th_attr *value = th_op_attr(op, "value");
  th_bind_storage(lowering, op->results[0],
                  (th_storage){.size = (int64_t)th_attr_data(value).size, .constant = value});
}

static void lower_unstored(th_lowering *lowering, th_op *op) {
  th_place place = th_builder_place(lowering->loops.builder);
  th_bind_storage(
      lowering, op->results[0],
      (th_storage){.size = bytes_of(op->results[0]->type),
                   .is_iota = !op->operand_count,
                   .tiny = op->operand_count ? op->operands[0] : NULL,
                   .previous = place.before ? place.before->previous : place.block->last,
                   .block = place.block});
}

static void lower_load(th_lowering *lowering, th_op *op) {
  th_view source = operand_view(lowering, op, 0);
  th_scalar *elements = th_bind_scalars(lowering, op->results[0]);
  for (int64_t i = 0; i < source.count; i++)
    elements[i] = th_load_nth(lowering, source, i);
}

static void lower_store(th_lowering *lowering, th_op *op) {
  th_view target = operand_view(lowering, op, 1);
  for (int64_t i = 0; i < target.count; i++)
    th_store_nth(lowering, th_scalars_of(lowering, op->operands[0])[i], target, i);
}

bool th_lower_buffer_op(th_lowering *lowering, th_op *op) {
  switch (th_op_kind(op)) {
  case TH_MEMREF_ALLOC: return lower_alloc(lowering, op);
  case TH_TINYHLO_CONSTANT: lower_constant(lowering, op); break;
  case TH_TINYHLO_COPY: lower_copy(lowering, op); break;
  case TH_TINYHLO_DYNAMIC_VIEW: lower_dynamic_view(lowering, op); break;
  case TH_TINYHLO_IOTA:
  case TH_TINYHLO_TO_BUFFER: lower_unstored(lowering, op); break;
  case TH_TINYHLO_LOAD: lower_load(lowering, op); break;
  case TH_TINYHLO_STORE: lower_store(lowering, op); break;
  default: break; // th_view_of reads a tinyhlo.view where it is used
  }
  return true;
}
