// Reading and writing tensors through their views: an element at a time, or by address.
#include "dialects/arith/arith.h"
#include "ir/number.h"
#include "lower/loops/lowering.h"

#include <assert.h>

// ---- Pointers

th_storage *th_bind_storage(th_lowering *lowering, th_value *memref, th_storage storage) {
  th_pointer *pointer = TH_NEW(lowering->arena, th_pointer);
  pointer->storage = th_arena_copy(lowering->arena, &storage, sizeof storage);
  th_map_put(lowering->arena, &lowering->pointers, memref, pointer);
  return pointer->storage;
}

th_pointer th_pointer_of(th_lowering *lowering, th_view view) {
  if (lowering->import && !th_map_get(&lowering->pointers, view.base))
    lowering->import(lowering, view.base);
  const th_pointer *base = th_map_get(&lowering->pointers, view.base);
  assert(base);
  return (th_pointer){base->storage, base->offset + view.offset, base->moving_offset};
}

th_view th_allocate_scratch(th_lowering *lowering, th_type *element, th_ints shape) {
  int64_t size = th_ints_product(shape) * th_type_size(element);
  th_value *bytes = th_loops_allocate(&lowering->loops, size);
  th_bind_storage(lowering, bytes, (th_storage){bytes, .size = size});
  return th_view_dense(lowering->arena, bytes, element, shape);
}

th_view th_allocate_bytes(th_lowering *lowering, int64_t size) {
  return th_allocate_scratch(lowering, lowering->loops.i8, TH_INTS(size));
}

static void write_iota(th_loops *loops, th_storage *iota, th_type *element) {
  th_value *zero = th_loops_i64(loops, 0), *one = th_loops_i64(loops, 1);
  th_value *count = th_loops_i64(loops, iota->size / th_type_size(element));
  th_loops_call(loops, th_iota_primitive(element),
                TH_VALUES(one, count, iota->bytes, zero, zero, zero, one));
}

static void write_tiny(th_lowering *lowering, th_storage *storage) {
  th_type *element = th_value_element(storage->tiny);
  int64_t count = th_type_count(storage->tiny->type);
  th_value *typed = count ? th_typed_buffer(lowering, storage->bytes, element, count) : NULL;
  for (int64_t i = 0; i < count; i++)
    th_store_to(lowering, th_scalars_of(lowering, storage->tiny)[i], typed, element,
                th_loops_index(&lowering->loops, i));
}

// An iota or a tiny tensor is written where it is defined, which is outside as many loops as can
// be.
static void put_in_memory(th_lowering *lowering, th_storage *storage, th_type *element) {
  th_loops *loops = &lowering->loops;
  if (storage->bytes || storage->constant)
    return;
  th_place place =
      th_builder_set_place(loops->builder, storage->previous ? th_after(storage->previous)
                                                             : th_at_start(storage->block));
  storage->bytes = th_loops_allocate(loops, storage->size);
  if (storage->is_iota)
    write_iota(loops, storage, element);
  else
    write_tiny(lowering, storage);
  th_builder_set_place(loops->builder, place);
}

th_value *th_address(th_lowering *lowering, th_view view) {
  th_loops *loops = &lowering->loops;
  th_pointer pointer = th_pointer_of(lowering, view);
  th_storage *storage = pointer.storage;
  put_in_memory(lowering, storage, view.element);
  th_value *bytes = storage->constant ? th_loops_global(loops, storage->constant) : storage->bytes;
  if ((!pointer.offset && !pointer.moving_offset) || !view.count)
    return bytes;
  int size = th_type_size(view.element);
  th_value *offset = th_loops_linear(loops, pointer.moving_offset, size, pointer.offset * size);
  return th_loops_offset(loops, bytes, offset, (th_view_reach(view).highest + 1) * size);
}

void th_call_kernel(th_lowering *lowering, const th_rt_kernel *kernel, const void *descriptor,
                    size_t size, th_views views) {
  th_value **arguments = TH_NEW_ARRAY(lowering->arena, th_value *, 1 + views.count);
  arguments[0] = th_loops_descriptor(&lowering->loops, descriptor, size);
  for (int i = 0; i < views.count; i++)
    arguments[1 + i] = th_address(lowering, views.at[i]);
  th_loops_call(&lowering->loops, kernel, (th_values){arguments, 1 + views.count});
}

// ---- Scalars in memory

th_type *th_type_in_memory(th_lowering *lowering, th_type *element) {
  th_type *part = th_type_part(element);
  if (part == lowering->loops.f32 || part == lowering->loops.f64 || part == lowering->loops.i32)
    return part;
  return th_type_get_int(lowering->loops.context, 8 * th_type_size(part));
}

th_type *th_scalar_type(th_lowering *lowering, th_type *element) {
  if (th_type_kind(element) != TH_TYPE_INTEGER || element == lowering->loops.i32)
    return th_type_in_memory(lowering, element);
  return th_type_get_int(lowering->loops.context, th_type_width(element));
}

th_value *th_typed_buffer(th_lowering *lowering, th_value *buffer, th_type *element,
                          int64_t count) {
  return th_loops_typed(&lowering->loops, buffer, th_type_in_memory(lowering, element),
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

static th_value *constant_part(th_lowering *lowering, th_type *element, const char *bytes) {
  th_type *type = th_scalar_type(lowering, element);
  uint64_t bits = th_load_bits(bytes, th_type_size(type));
  return th_loops_constant(&lowering->loops, th_type_kind(type) == TH_TYPE_FLOAT
                                                 ? th_attr_get_float_bits(type, bits)
                                                 : th_attr_get_integer(type, (int64_t)bits));
}

th_scalar th_scalar_constant(th_lowering *lowering, th_type *element, const char *bytes) {
  th_value *real = constant_part(lowering, element, bytes);
  return (th_scalar){real, th_type_is_complex(element)
                               ? constant_part(lowering, element, bytes + th_type_size(element) / 2)
                               : NULL};
}

// ---- Elements of views

// Made right after the buffer, so that it is in reach wherever the buffer is.
static th_value *typed_storage(th_lowering *lowering, th_storage *storage, th_type *element) {
  if (storage->typed && th_value_element(storage->typed) == th_type_in_memory(lowering, element))
    return storage->typed;
  th_loops *loops = &lowering->loops;
  th_op *definer = th_value_op(storage->bytes);
  th_place place = th_builder_set_place(
      loops->builder, th_after(definer ? definer : th_value_op(loops->function.zero)));
  storage->typed =
      th_typed_buffer(lowering, storage->bytes, element, storage->size / th_type_size(element));
  th_builder_set_place(loops->builder, place);
  return storage->typed;
}

// Adds the view's own offsets to a position within it.
static th_storage *locate(th_lowering *lowering, th_view view, th_sum *position) {
  th_pointer pointer = th_pointer_of(lowering, view);
  position->constant += pointer.offset;
  th_sum_add(position, pointer.moving_offset, 1);
  return pointer.storage;
}

static th_scalar load_at(th_lowering *lowering, th_view view, th_sum *position) {
  th_loops *loops = &lowering->loops;
  th_type *element = view.element;
  th_storage *storage = locate(lowering, view, position);
  int size = th_type_size(element);
  // Such a load is in a loop that never runs, or in a branch for which a window has only padding.
  bool is_outside = (storage->constant || storage->tiny) && !position->count &&
                    (position->constant < 0 || position->constant >= storage->size / size);
  if (!view.count || is_outside)
    return th_scalar_constant(lowering, element, (const char[16]){0});
  if (storage->constant && !position->count)
    return th_scalar_constant(lowering, element,
                              th_attr_data(storage->constant).at + position->constant * size);
  if (storage->tiny && !position->count && element == th_value_element(storage->tiny))
    return th_scalars_of(lowering, storage->tiny)[position->constant];
  th_value *index = th_loops_sum(loops, position);
  if (storage->is_iota)
    return (th_scalar){th_loops_resize(loops, index, th_scalar_type(lowering, element), false),
                       NULL};
  put_in_memory(lowering, storage, element);
  th_value *typed = storage->constant
                        ? th_typed_buffer(lowering, th_loops_global(loops, storage->constant),
                                          element, storage->size / size)
                        : typed_storage(lowering, storage, element);
  return th_load_from(lowering, typed, element, index);
}

static void store_at(th_lowering *lowering, th_scalar scalar, th_view view, th_sum *position) {
  th_value *typed = typed_storage(lowering, locate(lowering, view, position), view.element);
  th_store_to(lowering, scalar, typed, view.element, th_loops_sum(&lowering->loops, position));
}

static void find_indexed(th_view view, th_value *const *indices, th_sum *position) {
  position->constant = position->count = 0;
  for (int i = 0; i < view.shape.count; i++)
    th_sum_add(position, indices[i], view.strides[i]);
}

static void find_nth(th_view view, int64_t number, th_sum *position) {
  position->constant = th_view_position(view, number);
  position->count = 0;
}

th_scalar th_load(th_lowering *lowering, th_view view, th_value *const *indices) {
  th_sum position;
  find_indexed(view, indices, &position);
  return load_at(lowering, view, &position);
}

void th_store(th_lowering *lowering, th_scalar scalar, th_view view, th_value *const *indices) {
  th_sum position;
  find_indexed(view, indices, &position);
  store_at(lowering, scalar, view, &position);
}

th_scalar th_load_nth(th_lowering *lowering, th_view view, int64_t number) {
  th_sum position;
  find_nth(view, number, &position);
  return load_at(lowering, view, &position);
}

void th_store_nth(th_lowering *lowering, th_scalar scalar, th_view view, int64_t number) {
  th_sum position;
  find_nth(view, number, &position);
  store_at(lowering, scalar, view, &position);
}
