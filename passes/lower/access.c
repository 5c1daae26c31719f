// Reading and writing tensors through their views: an element at a time, by address, or whole.
#include "dialects/arith/arith.h"
#include "ir/number.h"
#include "lower/lowering.h"
#include "runtime/copy.h"

// A copy of more bytes than this goes to the kernel that can use threads.
enum { SMALL_COPY_BYTES = 128 * 1024 };

// What a part takes up in memory: a whole number of bytes.
static th_type *stored_type(th_lowering *lowering, th_type *element) {
  th_type *part = th_type_part(element);
  if (part == lowering->loops.f32 || part == lowering->loops.f64 || part == lowering->loops.i32)
    return part;
  return th_type_get_int(lowering->loops.context, 8 * th_type_size(part));
}

th_type *th_scalar_type(th_lowering *lowering, th_type *element) {
  if (th_type_kind(element) != TH_TYPE_INTEGER || element == lowering->loops.i32)
    return stored_type(lowering, element);
  return th_type_get_int(lowering->loops.context, th_type_width(element));
}

th_value *th_typed_buffer(th_lowering *lowering, th_value *buffer, th_type *element,
                          int64_t count) {
  return th_loops_typed(&lowering->loops, buffer, stored_type(lowering, element),
                        th_type_is_complex(element) ? 2 * count : count);
}

th_scalar th_load_from(th_lowering *lowering, th_value *typed, th_type *element, th_value *index) {
  th_loops *loops = &lowering->loops;
  if (th_type_is_complex(element)) {
    th_value *real = th_loops_load(loops, typed, th_loops_linear(loops, index, 2, 0));
    return (th_scalar){real, th_loops_load(loops, typed, th_loops_linear(loops, index, 2, 1))};
  }
  return (th_scalar){th_loops_cast(loops, TH_ARITH_TRUNCI, th_loops_load(loops, typed, index),
                                   th_scalar_type(lowering, element)),
                     NULL};
}

void th_store_to(th_lowering *lowering, th_scalar scalar, th_value *typed, th_type *element,
                 th_value *index) {
  th_loops *loops = &lowering->loops;
  if (th_type_is_complex(element)) {
    th_loops_store(loops, scalar.real, typed, th_loops_linear(loops, index, 2, 0));
    th_loops_store(loops, scalar.imag, typed, th_loops_linear(loops, index, 2, 1));
    return;
  }
  th_type *stored = th_value_element(typed);
  th_loops_store(loops, th_loops_cast(loops, TH_ARITH_EXTUI, scalar.real, stored), typed, index);
}

// ---- Elements

static th_value *constant_part(th_lowering *lowering, th_type *element, const char *bytes) {
  th_type *type = th_scalar_type(lowering, element);
  uint64_t bits = th_load_bits(bytes, th_type_size(type));
  return th_loops_constant(&lowering->loops, th_type_kind(type) == TH_TYPE_FLOAT
                                                 ? th_attr_get_float_bits(type, bits)
                                                 : th_attr_get_integer(type, (int64_t)bits));
}

static th_scalar constant_at(th_lowering *lowering, const th_view *view, int64_t position) {
  th_type *element = th_view_element(view);
  int size = th_type_size(element);
  const char *bytes = th_attr_data(view->constant).at + position * size;
  th_value *real = constant_part(lowering, element, bytes);
  return (th_scalar){real, th_type_is_complex(element)
                               ? constant_part(lowering, element, bytes + size / 2)
                               : NULL};
}

// Made right after the buffer, so that it is in reach wherever the buffer is.
static th_value *typed_storage(th_lowering *lowering, th_storage *storage, th_type *element) {
  if (storage->typed && th_value_element(storage->typed) == stored_type(lowering, element))
    return storage->typed;
  th_loops *loops = &lowering->loops;
  th_op *definer = th_value_op(storage->buffer);
  th_place place = th_builder_set_place(
      loops->builder, th_after(definer ? definer : th_value_op(loops->function.zero)));
  storage->typed =
      th_typed_buffer(lowering, storage->buffer, element, storage->size / th_type_size(element));
  th_builder_set_place(loops->builder, place);
  return storage->typed;
}

// `position` does not include the view's own offsets.
static th_scalar load_at(th_lowering *lowering, const th_view *view, th_sum *position) {
  th_loops *loops = &lowering->loops;
  th_type *element = th_view_element(view);
  position->constant += view->offset;
  th_sum_add(position, view->moving_offset, 1);
  if (view->kind == TH_IN_SCALARS)
    return view->scalars[position->constant];
  if (view->kind == TH_IN_CONSTANT && !position->count)
    return constant_at(lowering, view, position->constant);

  th_value *index = th_loops_sum(loops, position);
  if (view->kind == TH_IN_COUNTING)
    return (th_scalar){th_loops_resize(loops, index, th_scalar_type(lowering, element), false),
                       NULL};
  if (view->kind == TH_IN_STORAGE)
    return th_load_from(lowering, typed_storage(lowering, view->storage, element), element, index);
  int64_t count = (int64_t)th_attr_data(view->constant).size / th_type_size(element);
  th_value *typed =
      th_typed_buffer(lowering, th_loops_global(loops, view->constant), element, count);
  return th_load_from(lowering, typed, element, index);
}

static void store_at(th_lowering *lowering, th_scalar scalar, const th_view *view,
                     th_sum *position) {
  position->constant += view->offset;
  th_sum_add(position, view->moving_offset, 1);
  th_value *typed = typed_storage(lowering, view->storage, th_view_element(view));
  th_store_to(lowering, scalar, typed, th_view_element(view),
              th_loops_sum(&lowering->loops, position));
}

static void find_indexed(const th_view *view, th_value *const *indices, th_sum *position) {
  position->constant = position->count = 0;
  for (int i = 0; i < th_view_shape(view).count; i++)
    th_sum_add(position, indices[i], view->strides[i]);
}

static void find_nth(const th_view *view, int64_t number, th_sum *position) {
  position->constant = th_view_position(view, number);
  position->count = 0;
}

th_scalar th_load(th_lowering *lowering, const th_view *view, th_value *const *indices) {
  th_sum position;
  find_indexed(view, indices, &position);
  return load_at(lowering, view, &position);
}

void th_store(th_lowering *lowering, th_scalar scalar, const th_view *view,
              th_value *const *indices) {
  th_sum position;
  find_indexed(view, indices, &position);
  store_at(lowering, scalar, view, &position);
}

th_scalar th_load_nth(th_lowering *lowering, const th_view *view, int64_t number) {
  th_sum position;
  find_nth(view, number, &position);
  return load_at(lowering, view, &position);
}

th_scalar *th_load_all(th_lowering *lowering, const th_view *view) {
  th_scalar *scalars = TH_NEW_ARRAY(lowering->arena, th_scalar, th_view_count(view));
  for (int64_t i = 0; i < th_view_count(view); i++)
    scalars[i] = th_load_nth(lowering, view, i);
  return scalars;
}

// ---- Addresses

static int64_t span_of(const th_view *view) {
  int64_t lowest, highest;
  th_view_reach(view, &lowest, &highest);
  return highest + 1;
}

const char *th_iota_primitive(th_type *element) {
  return th_type_size(element) == 8 ? "th_rt_strip_iota_i64" : "th_rt_strip_iota_i32";
}

// Writes out the positions that the view reaches, and keeps its strides. So a broadcast stays one.
static th_view *spill(th_lowering *lowering, const th_view *view) {
  th_loops *loops = &lowering->loops;
  int64_t lowest, highest;
  th_view_reach(view, &lowest, &highest);
  int64_t count = highest - lowest + 1, first = view->offset + lowest;
  th_view *memory = th_allocate(lowering, th_type_with_shape(view->type, TH_INTS(count)));
  if (view->kind == TH_IN_COUNTING) {
    th_value *zero = th_loops_i64(loops, 0), *one = th_loops_i64(loops, 1);
    th_loops_call(loops, th_iota_primitive(th_view_element(view)), TH_PASS_NOTHING,
                  TH_VALUES(one, th_loops_i64(loops, count), memory->storage->buffer, zero,
                            th_loops_i64(loops, first), zero, one));
  } else {
    for (int64_t i = 0; i < count; i++)
      store_at(lowering, view->scalars[first + i], memory, &(th_sum){.constant = i});
  }
  return th_view_restride(lowering, memory, view->type, th_view_strides(view), -lowest);
}

th_view *th_in_memory(th_lowering *lowering, th_view *view) {
  if (view->kind == TH_IN_STORAGE || view->kind == TH_IN_CONSTANT)
    return view;
  return th_view_count(view) ? spill(lowering, view) : th_allocate(lowering, view->type);
}

th_view *th_indexable(th_lowering *lowering, th_view *view) {
  bool is_splat = th_view_count(view) && th_ints_all(th_view_strides(view), 0);
  return view->kind == TH_IN_SCALARS && !is_splat ? th_in_memory(lowering, view) : view;
}

th_view *th_contiguous(th_lowering *lowering, th_view *view) {
  if (th_view_is_row_major(view))
    return th_in_memory(lowering, view);
  th_view *copy = th_allocate(lowering, view->type);
  th_copy(lowering, copy, view);
  return copy;
}

th_value *th_address(th_lowering *lowering, const th_view *view) {
  th_loops *loops = &lowering->loops;
  th_value *buffer =
      view->kind == TH_IN_STORAGE ? view->storage->buffer : th_loops_global(loops, view->constant);
  if ((!view->offset && !view->moving_offset) || !th_view_count(view))
    return buffer;
  int size = th_type_size(th_view_element(view));
  th_value *offset = th_loops_linear(loops, view->moving_offset, size, view->offset * size);
  return th_loops_offset(loops, buffer, offset, span_of(view) * size);
}

th_value *th_dense_operand(th_lowering *lowering, th_op *op, int index) {
  return th_address(lowering, th_contiguous(lowering, th_operand_view(lowering, op, index)));
}

// ---- Copies

// Merges neighbouring dimensions that are evenly spaced on both sides.
static void describe_copy(th_rt_copy_descriptor *copy, const th_view *to, const th_view *from) {
  th_ints shape = th_view_shape(to);
  copy->element_bytes = th_type_size(th_view_element(to));
  copy->rank = 0;
  for (int i = 0; i < shape.count; i++) {
    th_rt_copy_dimension next = {shape.at[i], to->strides[i], from->strides[i]};
    if (next.size == 1)
      continue;
    th_rt_copy_dimension last = copy->rank ? copy->dimensions[copy->rank - 1] : next;
    if (copy->rank && last.out_stride == next.out_stride * next.size &&
        last.in_stride == next.in_stride * next.size) {
      next.size *= last.size;
      copy->rank--;
    }
    copy->dimensions[copy->rank++] = next;
  }
}

const char *th_copy_primitive(th_type *element) {
  static const char *const names[] = {
      [1] = "th_rt_strip_copy_b8",  [2] = "th_rt_strip_copy_b16",   [4] = "th_rt_strip_copy_b32",
      [8] = "th_rt_strip_copy_b64", [16] = "th_rt_strip_copy_b128",
  };
  return names[th_type_size(element)];
}

static void copy_by_kernel(th_lowering *lowering, const th_view *to, const th_view *from) {
  th_loops *loops = &lowering->loops;
  th_rt_copy_descriptor copy;
  describe_copy(&copy, to, from);
  th_value *out = th_address(lowering, to), *in = th_address(lowering, from);
  if (copy.rank > 2 || th_view_count(to) * copy.element_bytes > SMALL_COPY_BYTES) {
    size_t size = offsetof(th_rt_copy_descriptor, dimensions) + copy.rank * sizeof *copy.dimensions;
    th_value *zero = th_loops_i64(loops, 0);
    th_loops_call(loops, "th_rt_copy", TH_PASS_ENV,
                  TH_VALUES(th_loops_descriptor(loops, &copy, size), out, zero, in, zero));
    return;
  }
  th_rt_copy_dimension rows = copy.rank == 2 ? copy.dimensions[0] : (th_rt_copy_dimension){1, 0, 0};
  th_rt_copy_dimension cols = copy.dimensions[copy.rank - 1];
  th_loops_call(
      loops, th_copy_primitive(th_view_element(to)), TH_PASS_NOTHING,
      TH_VALUES(th_loops_i64(loops, rows.size), th_loops_i64(loops, cols.size), out,
                th_loops_i64(loops, rows.out_stride), th_loops_i64(loops, cols.out_stride), in,
                th_loops_i64(loops, rows.in_stride), th_loops_i64(loops, cols.in_stride)));
}

void th_copy(th_lowering *lowering, const th_view *to, th_view *from) {
  if (!th_is_tiny(to->type)) {
    copy_by_kernel(lowering, to, th_in_memory(lowering, from));
    return;
  }
  for (int64_t i = 0; i < th_view_count(to); i++) {
    th_sum position;
    find_nth(to, i, &position);
    store_at(lowering, th_load_nth(lowering, from, i), to, &position);
  }
}
