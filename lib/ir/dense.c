// Dense attributes and dense arrays. Each is a type and an interned string of bytes, so constants
// with the same bytes share them whatever their types. One that refers to shared bytes has their
// place in its integers, and no string.
#include "ir/attr.h"
#include "ir/context.h"
#include "ir/number.h"
#include "ir/sharing.h"

enum { TYPE, BYTES, RESOURCE_NAME };

static th_attr *get_dense(th_type *type, th_attr *bytes, th_ints place, th_attr *resource_name) {
  return TH_GET_ATTR(th_type_context(type), TH_ATTR_DENSE, .ints = place,
                     TH_CHILDREN(type, bytes, resource_name));
}

static size_t element_size(th_type *type) { return (size_t)th_type_size(th_type_element(type)); }

// How many of the bytes need storing.
static size_t stored_size(th_type *type, th_text data) {
  size_t each = element_size(type);
  if (th_type_count(type) == 0)
    return 0;
  bool is_splat = data.size > each && memcmp(data.at, data.at + each, data.size - each) == 0;
  return is_splat ? each : data.size;
}

th_attr *th_attr_get_dense(th_type *type, const void *data, size_t size) {
  th_text stored = {data, stored_size(type, (th_text){data, size})};
  return get_dense(type, th_attr_get_text(th_type_context(type), stored), (th_ints){0}, NULL);
}

th_attr *th_attr_get_shared_dense(th_type *type, th_shared_bytes data) {
  if (stored_size(type, data.bytes) < TH_SHARED_STRING_SIZE)
    return th_attr_get_dense(type, data.bytes.at, data.bytes.size);
  th_attr *dense = get_dense(
      type, NULL, TH_INTS((int64_t)data.bytes.size, (intptr_t)data.bytes.at, (intptr_t)data.memory),
      NULL);
  th_context_share_data(th_type_context(type), dense);
  return dense;
}

th_attr *th_attr_get_splat(th_type *type, th_attr *number) {
  uint64_t bits = th_attr_is(number, TH_ATTR_FLOAT)
                      ? th_attr_float_bits(number)
                      : th_integer_to_bits(th_attr_type(number), th_attr_integer(number));
  return th_attr_get_dense(type, &bits, element_size(type));
}

th_attr *th_attr_get_dense_ints(th_type *type, th_ints values) {
  th_buffer data = th_context_buffer(th_type_context(type));
  size_t size = element_size(type);
  for (int i = 0; i < values.count; i++)
    th_store_bits(th_buffer_extend(&data, size), (int)size,
                  th_integer_to_bits(th_type_element(type), values.at[i]));
  th_attr *dense = th_attr_get_dense(type, data.at, data.size);
  th_buffer_free(&data);
  return dense;
}

th_attr *th_attr_with_type(th_attr *dense, th_type *type) {
  th_text data = th_attr_data(dense);
  if (stored_size(type, data) != data.size)
    return th_attr_get_dense(type, data.at, data.size);
  return get_dense(type, th_node_child(dense, BYTES), th_node_ints(dense), NULL);
}

th_attr *th_attr_get_resource(th_attr *dense, th_attr *name) {
  return get_dense(th_node_child(dense, TYPE), th_node_child(dense, BYTES), th_node_ints(dense),
                   name);
}

th_attr *th_attr_resource_name(th_attr *dense) { return th_node_child(dense, RESOURCE_NAME); }

bool th_attr_is_splat(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DENSE) &&
         th_attr_data(attr).size == element_size(th_attr_type(attr));
}

th_attr *th_attr_get_dense_array(th_type *element, const void *data, int count) {
  th_context *context = th_type_context(element);
  th_attr *bytes = th_attr_get_text(context, (th_text){data, element_size(element) * count});
  return TH_GET_ATTR(context, TH_ATTR_DENSE_ARRAY, TH_CHILDREN(element, bytes));
}

th_attr *th_attr_get_ints(th_context *context, th_ints values) {
  return th_attr_get_dense_array(th_type_get_int(context, 64), values.at, values.count);
}

th_text th_attr_data(th_attr *dense) {
  th_ints place = th_node_ints(dense);
  if (place.count)
    return (th_text){(const char *)(intptr_t)place.at[TH_DENSE_ADDRESS],
                     (size_t)place.at[TH_DENSE_SIZE]};
  return th_attr_text(th_node_child(dense, BYTES));
}

int64_t th_attr_count(th_attr *dense) {
  th_type *type = th_attr_type(dense);
  if (th_attr_is(dense, TH_ATTR_DENSE))
    return th_type_count(type);
  return (int64_t)(th_attr_data(dense).size / element_size(type));
}

static uint64_t bits_at(th_attr *dense, int64_t index) {
  th_text data = th_attr_data(dense);
  size_t size = element_size(th_attr_type(dense));
  return th_load_bits(data.at + (data.size == size ? 0 : index * size), (int)size);
}

int64_t th_attr_int_at(th_attr *dense, int64_t index) {
  return th_integer_from_bits(th_type_element(th_attr_type(dense)), bits_at(dense, index));
}

double th_attr_float_at(th_attr *dense, int64_t index) {
  th_float_kind kind = th_type_float_kind(th_type_element(th_attr_type(dense)));
  return th_float_from_bits(kind, bits_at(dense, index));
}

// -1 if `list` is not a list of integers.
static int64_t integer_count(th_attr *list) {
  if (th_attr_is(list, TH_ATTR_ARRAY)) {
    th_attrs elements = th_attr_elements(list);
    for (int i = 0; i < elements.count; i++)
      if (!th_attr_is(elements.at[i], TH_ATTR_INTEGER))
        return -1;
    return elements.count;
  }
  if (!th_attr_is(list, TH_ATTR_DENSE) && !th_attr_is(list, TH_ATTR_DENSE_ARRAY))
    return -1;
  th_type_class kind = th_type_kind(th_type_element(th_attr_type(list)));
  return kind == TH_TYPE_INTEGER || kind == TH_TYPE_INDEX ? th_attr_count(list) : -1;
}

th_ints th_attr_ints(th_attr *list) {
  int64_t count = integer_count(list);
  if (count <= 0 || count > TH_MAX_LIST)
    return (th_ints){0};
  bool is_array = th_attr_is(list, TH_ATTR_ARRAY);
  if (!is_array && element_size(th_attr_type(list)) == sizeof(int64_t) &&
      th_attr_data(list).size == sizeof(int64_t) * count)
    return (th_ints){(const int64_t *)th_attr_data(list).at, (int)count};

  // Interning the widened list gives it an owner, and stores it once however often it is asked for.
  th_context *context = th_attr_context(list);
  int64_t *values = th_heap_allocate(&context->heap, sizeof *values * count);
  for (int i = 0; i < count; i++)
    values[i] = is_array ? th_attr_integer(th_attr_elements(list).at[i]) : th_attr_int_at(list, i);
  th_attr *widened = th_attr_get_ints(context, (th_ints){values, (int)count});
  th_heap_free(values);
  return th_attr_ints(widened);
}
