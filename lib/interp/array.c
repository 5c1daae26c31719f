// Reads, writes and converts the elements of arrays.
#include "interp/array.h"

#include "ir/number.h"

th_array_element th_array_element_of(th_type *type) {
  th_array_element element = {type, TH_ARRAY_SIGNED, TH_F64, th_type_width(type),
                              th_type_size(type)};
  th_type_class kind = th_type_kind(type);
  if (kind == TH_TYPE_FLOAT) {
    element.kind = TH_ARRAY_REAL;
    element.float_kind = th_type_float_kind(type);
  } else if (kind == TH_TYPE_COMPLEX) {
    element.kind = TH_ARRAY_COMPLEX;
    element.float_kind = th_type_float_kind(th_type_complex_part(type));
  } else if (th_type_is_int(type, 1)) {
    element.kind = TH_ARRAY_BOOLEAN;
  } else if (th_type_is_unsigned(type)) {
    element.kind = TH_ARRAY_UNSIGNED;
  }
  return element;
}

double th_array_round(const th_array_element *element, double value) {
  th_float_kind kind = element->float_kind;
  return kind == TH_F32 ? (float)value : th_float_from_bits(kind, th_float_to_bits(kind, value));
}

static double load_real(th_float_kind kind, const char *memory, int size) {
  if (kind != TH_F32)
    return th_float_from_bits(kind, th_load_bits(memory, size));
  float value;
  memcpy(&value, memory, sizeof value);
  return value;
}

static void store_real(th_float_kind kind, char *memory, int size, double value) {
  if (kind == TH_F32)
    memcpy(memory, &(float){(float)value}, sizeof(float));
  else
    th_store_bits(memory, size, th_float_to_bits(kind, value));
}

th_array_number th_array_get(const th_array *array, int64_t place) {
  const th_array_element *element = &array->element;
  const char *memory = array->data + place * element->size;
  int half = element->size / 2, spare = 64 - element->width;
  switch (element->kind) {
  case TH_ARRAY_REAL:
    return (th_array_number){.real = load_real(element->float_kind, memory, element->size)};
  case TH_ARRAY_COMPLEX:
    return (th_array_number){.real = load_real(element->float_kind, memory, half),
                             .imag = load_real(element->float_kind, memory + half, half)};
  case TH_ARRAY_SIGNED:
    return (th_array_number){.integer =
                                 (int64_t)(th_load_bits(memory, element->size) << spare) >> spare};
  default: return (th_array_number){.bits = th_load_bits(memory, element->size)};
  }
}

void th_array_set(th_array *array, int64_t place, th_array_number value) {
  const th_array_element *element = &array->element;
  char *memory = array->data + place * element->size;
  int half = element->size / 2, spare = 64 - element->width;
  switch (element->kind) {
  case TH_ARRAY_REAL: store_real(element->float_kind, memory, element->size, value.real); break;
  case TH_ARRAY_COMPLEX:
    store_real(element->float_kind, memory, half, value.real);
    store_real(element->float_kind, memory + half, half, value.imag);
    break;
  default: th_store_bits(memory, element->size, value.bits << spare >> spare); break;
  }
}

int64_t th_array_get_index(const th_array *array, int64_t place) {
  int64_t index = th_array_get(array, place).integer;
  return array->element.kind == TH_ARRAY_UNSIGNED && index < 0 ? INT64_MAX : index;
}

// ---- Conversion

static double integer_to_real(th_array_number value, const th_array_element *from,
                              const th_array_element *to) {
  bool is_negative = from->kind == TH_ARRAY_SIGNED && value.integer < 0;
  uint64_t magnitude = is_negative ? -value.bits : value.bits;
  // Storing rounds again, so the bits that a double would lose are kept as one sticky bit.
  if (to->float_kind != TH_F64 && magnitude >> 53 && magnitude % 2048)
    magnitude = magnitude / 2048 * 2048 | 2048;
  return is_negative ? -(double)magnitude : (double)magnitude;
}

static th_array_number convert(th_array_number value, const th_array_element *from,
                               const th_array_element *to) {
  if (to->kind == TH_ARRAY_BOOLEAN)
    return (th_array_number){.bits = th_array_is_integer(from) ? value.bits != 0 : value.real != 0};
  if (th_array_is_integer(from) == th_array_is_integer(to))
    return value;
  if (th_array_is_integer(to))
    return (th_array_number){.integer = th_integer_from_real(to->type, value.real)};
  return (th_array_number){.real = integer_to_real(value, from, to)};
}

void th_array_copy(th_array *to, int64_t to_place, const th_array *from, int64_t from_place) {
  size_t size = (size_t)to->element.size;
  if (to->element.type == from->element.type)
    memmove(to->data + to_place * size, from->data + from_place * size, size);
  else
    th_array_set(to, to_place,
                 convert(th_array_get(from, from_place), &from->element, &to->element));
}
