// Arrays are counted by references. A new one is held by the stack of temporaries, which is swept
// after each op. Freed arrays are reused, and small ones hold their elements themselves, so a
// region that runs for every element never reaches malloc.
#include "interp/evaluator.h"

#include "ir/derived.h"
#include "tensor/tensor.h"

static th_array *create(th_step *step, th_array_element element, th_ints shape, int64_t count) {
  th_evaluator *evaluator = step->evaluator;
  th_array *array = evaluator->free_arrays;
  if (array)
    evaluator->free_arrays = array->owner;
  else
    array = TH_NEW(&evaluator->arena, th_array);
  for (int d = 0; d < shape.count; d++)
    array->dimensions[d] = shape.at[d];
  array->element = element;
  array->shape = (th_ints){array->dimensions, shape.count};
  array->count = count;
  array->references = 1;
  array->owner = NULL;
  array->allocation = NULL;
  TH_PUSH(&evaluator->arena, &evaluator->temporaries, array);
  return array;
}

static th_array *with_zeroed_data(th_step *step, th_array *array) {
  int64_t size;
  if (!th_checked_multiply(array->count, array->element.size, &size))
    th_step_fail(step, "needs %" PRId64 " elements of %d bytes, which is too many", array->count,
                 array->element.size);
  array->data = array->small_data;
  if (size > (int64_t)sizeof array->small_data) {
    th_step_spend(step, array->count, 1);
    array->data = array->allocation = th_heap_try_allocate(&step->evaluator->heap, (size_t)size);
    if (!array->data)
      th_step_fail(step, "needs %" PRId64 " bytes, and there is not enough memory", size);
  }
  memset(array->data, 0, (size_t)size);
  return array;
}

static th_array *create_tensor(th_step *step, th_type *element, th_ints shape) {
  int64_t count = th_ints_product(shape);
  if (count < 0)
    th_step_fail(step, "would make a tensor of shape %s, which is negative or too large",
                 th_ints_str(th_op_context(step->op), shape));
  return create(step, th_array_element_of(element), shape, count);
}

th_array *th_step_array(th_step *step, th_type *element, th_ints shape) {
  return with_zeroed_data(step, create_tensor(step, element, shape));
}

th_array *th_step_result(th_step *step, int index, th_ints shape) {
  th_type *element = th_type_element(th_op_result_type(step->op, index));
  return step->results[index] = th_step_array(step, element, shape);
}

th_array *th_step_view(th_step *step, th_type *element, th_ints shape, const void *data,
                       th_array *owner) {
  th_array *view = create_tensor(step, element, shape);
  view->data = data ? (char *)data : view->small_data;
  if (owner)
    view->owner = th_array_retain(owner->owner ? owner->owner : owner);
  return view;
}

th_array *th_step_constant(th_step *step, th_attr *dense) {
  th_type *type = th_attr_type(dense);
  if (!th_attr_is_splat(dense) && th_attr_is_aligned(dense))
    return th_step_view(step, th_type_element(type), th_type_shape(type), th_attr_data(dense).at,
                        NULL);
  th_array *array = th_step_array(step, th_type_element(type), th_type_shape(type));
  th_dense_expand(dense, array->data, (size_t)(array->count * array->element.size));
  return array;
}

th_array *th_step_tuple(th_step *step, th_array *const *members, int count) {
  th_array_element element = {.kind = TH_ARRAY_TUPLE, .size = sizeof(th_array *)};
  th_array *tuple = with_zeroed_data(step, create(step, element, (th_ints){0}, count));
  for (int i = 0; i < count; i++)
    th_array_members(tuple)[i] = th_array_retain(members[i]);
  return tuple;
}

void *th_step_scratch(th_step *step, int64_t count, size_t item_size) {
  th_array_element element = {.kind = TH_ARRAY_UNSIGNED, .size = (int)item_size};
  return with_zeroed_data(step, create(step, element, (th_ints){0}, count))->data;
}

th_type *th_array_type(const th_array *tensor) {
  return th_type_get_tensor(tensor->shape, tensor->element.type);
}

void th_array_release(th_evaluator *evaluator, th_array *array) {
  if (--array->references)
    return;
  for (int i = 0; array->element.kind == TH_ARRAY_TUPLE && i < array->count; i++)
    th_array_release(evaluator, th_array_members(array)[i]);
  if (array->owner)
    th_array_release(evaluator, array->owner);
  th_heap_free(array->allocation);
  array->owner = evaluator->free_arrays;
  evaluator->free_arrays = array;
}

int th_step_mark(th_step *step) { return step->evaluator->temporaries.count; }

void th_step_sweep(th_step *step, int mark, th_array *const *kept, int count) {
  th_evaluator *evaluator = step->evaluator;
  for (int i = 0; i < count; i++)
    th_array_retain(kept[i]);
  while (evaluator->temporaries.count > mark)
    th_array_release(evaluator, TH_POP(&evaluator->temporaries));
  for (int i = 0; i < count; i++)
    TH_PUSH(&evaluator->arena, &evaluator->temporaries, kept[i]);
}
