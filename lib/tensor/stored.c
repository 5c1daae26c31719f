// Matches a stored array with the type that is expected of it, and reads its elements straight into
// a tensor, so that a file takes no more memory than its size.
#include "tensor/stored.h"

#include "ir/context.h"
#include "ir/number.h"
#include "tensor/tensor.h"
#include "tinyhlo/type.h"

#include <errno.h>
#include <inttypes.h>
#include <unistd.h>

size_t th_stored_take(th_stored_array *array, char *to, size_t size) {
  size_t done = 0;
  if (array->memory) {
    done = size < array->left ? size : array->left;
    memcpy(to, array->memory, done);
    array->memory += done;
  }
  for (ssize_t more = 1; !array->memory && done < size && more && !array->error;) {
    more = read(array->descriptor, to + done, size - done);
    done += more > 0 ? (size_t)more : 0;
    array->error = more < 0 && errno != EINTR ? errno : 0;
  }
  if (array->left != SIZE_MAX)
    array->left -= done < array->left ? done : array->left;
  return done;
}

bool th_stored_refuse(const th_stored_array *array, const char *format, ...) {
  th_attr *location = array->location ? array->location : array->context->unknown_location;
  if (array->error)
    return th_error(location, "cannot read %s: %s", array->path, strerror(array->error));
  th_buffer message = th_context_buffer(array->context);
  if (array->key)
    th_buffer_format(&message, "the weight '%s' in ", array->key);
  th_buffer_format(&message, "'%s' ", array->path);
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&message, format, arguments);
  va_end(arguments);
  th_error(location, "%s", th_buffer_string(&message));
  th_buffer_free(&message);
  return false;
}

// ---- Element types

static bool is_numpy_float(th_type *type) {
  return th_type_is_float(type, TH_F16) || th_type_is_float(type, TH_F32) ||
         th_type_is_float(type, TH_F64);
}

static th_dtype dtype_of(th_type *element) {
  int size = th_type_size(element);
  switch (th_type_kind(element)) {
  case TH_TYPE_FLOAT: return (th_dtype){is_numpy_float(element) ? 'f' : 'V', .size = size};
  case TH_TYPE_COMPLEX:
    return (th_dtype){size >= 8 && is_numpy_float(th_type_complex_part(element)) ? 'c' : 'V',
                      .size = size};
  default:
    return (th_dtype){th_type_is_int(element, 1)     ? 'b'
                      : th_type_is_unsigned(element) ? 'u'
                                                     : 'i',
                      .size = size};
  }
}

char th_npy_kind(th_type *element) { return dtype_of(element).kind; }

// NULL for raw bytes, and for what we lack.
static th_type *type_of(th_context *context, th_dtype stored) {
  int size = stored.size;
  bool is_word = size == 1 || size == 2 || size == 4 || size == 8;
  if (stored.kind == 'b' && size == 1)
    return th_type_get_int(context, 1);
  if ((stored.kind == 'i' || stored.kind == 'u') && is_word)
    return th_type_get_integer(context, 8 * size, stored.kind == 'u' ? TH_UNSIGNED : TH_SIGNLESS);
  if (stored.kind == 'f' && is_word && size > 1)
    return th_type_get_float(context, size == 2 ? TH_F16 : size == 4 ? TH_F32 : TH_F64);
  if (stored.kind == 'c' && (size == 8 || size == 16))
    return th_type_get_complex(th_type_get_float(context, size == 8 ? TH_F32 : TH_F64));
  return NULL;
}

static const char *dtype_name(th_context *context, th_dtype stored) {
  if (stored.name)
    return stored.name;
  switch (stored.kind) {
  case 'b': return "bool";
  case 'i': return th_context_format(context, "int%d", 8 * stored.size);
  case 'u': return th_context_format(context, "uint%d", 8 * stored.size);
  case 'f': return th_context_format(context, "float%d", 8 * stored.size);
  case 'c': return th_context_format(context, "complex%d", 8 * stored.size);
  default: return th_context_format(context, "raw V%d", stored.size);
  }
}

static bool has_spare_bits(th_type *element) {
  return th_type_kind(element) != TH_TYPE_COMPLEX &&
         th_type_width(element) < 8 * th_type_size(element);
}

static bool can_hold(th_dtype stored, th_type *element) {
  th_dtype wanted = dtype_of(element);
  if (stored.size != wanted.size)
    return false;
  if (stored.name)
    return strcmp(stored.name, th_type_str(element)) == 0;
  // ml_dtypes saves its narrow integers as raw bytes too, and float8_e5m2 as 'f1'.
  return stored.kind == wanted.kind ||
         (stored.kind == 'V' && wanted.kind != 'b' && has_spare_bits(element)) ||
         (stored.kind == 'f' && th_type_is_float(element, TH_F8E5M2));
}

bool th_stored_holds(const th_stored_array *array, th_type *element) {
  return can_hold(array->dtype, element);
}

// ---- The tensor's type

// The element type to read the file as, or NULL.
static th_type *choose_element(const th_stored_array *array, th_type *expected) {
  if (expected && can_hold(array->dtype, th_type_element(expected)))
    return th_type_element(expected);
  const char *found = dtype_name(array->context, array->dtype);
  if (!expected) {
    th_type *element = type_of(array->context, array->dtype);
    if (!element)
      th_stored_refuse(array, "holds %s elements, whose type the file does not tell", found);
    return element;
  }
  th_type *element = th_type_element(expected);
  th_dtype wanted = dtype_of(element);
  if (!array->dtype.size)
    th_stored_refuse(array, "holds %s elements, which are not supported", found);
  else if (!wanted.size)
    th_stored_refuse(array, "holds an array, but %s is expected", th_type_str(expected));
  else if (wanted.kind == 'V')
    th_stored_refuse(array,
                     "holds %s elements, but %s is expected; convert it with array.astype and the "
                     "ml_dtypes type for %s",
                     found, th_type_str(expected), th_type_str(element));
  else
    th_stored_refuse(array,
                     "holds %s elements, but %s is expected; convert it with array.astype('%s')",
                     found, th_type_str(expected), dtype_name(array->context, wanted));
  return NULL;
}

static bool refuse_as_truncated(const th_stored_array *array, th_type *type, size_t size,
                                size_t found) {
  return th_stored_refuse(array, "is truncated: %s takes %zu bytes, but only %zu follow the header",
                          th_type_str(type), size, found);
}

static bool check_shape(const th_stored_array *array, th_type *type, th_type *expected) {
  th_ints shape = th_dims_ints(&array->shape);
  if (expected &&
      (th_type_is_shaped(expected) ? !th_shapes_compatible(type, expected) : shape.count != 0))
    return th_stored_refuse(array, "has the shape %s, but %s is expected",
                            th_ints_str(array->context, shape), th_type_str(expected));
  int64_t count = th_type_count(type), size;
  if (count < 0 || !th_checked_multiply(count, array->dtype.size, &size))
    return th_stored_refuse(array, "has the shape %s, which is too large",
                            th_ints_str(array->context, shape));
  return array->left >= (size_t)size || refuse_as_truncated(array, type, (size_t)size, array->left);
}

th_type *th_stored_type(const th_stored_array *array, th_type *expected) {
  th_type *element = choose_element(array, expected);
  th_type *type = element ? th_type_get_tensor(th_dims_ints(&array->shape), element) : NULL;
  return type && check_shape(array, type, expected) ? type : NULL;
}

// ---- Elements

bool th_stored_is_usable_in_place(const th_stored_array *array, th_type *type) {
  return array->memory && !array->is_fortran && !array->is_big_endian &&
         !has_spare_bits(th_type_element(type));
}

// In Fortran order the first dimension varies fastest. Returns how many bytes there were.
static size_t take_in_fortran_order(th_stored_array *array, char *to, size_t total) {
  th_dims strides = th_dims_strides(th_dims_ints(&array->shape));
  char piece[16384];
  size_t size = (size_t)array->dtype.size, most = sizeof piece / size * size;
  for (size_t done = 0; done < total; done += most) {
    size_t wanted = total - done < most ? total - done : most,
           found = th_stored_take(array, piece, wanted);
    if (found < wanted)
      return done + found;
    for (size_t at = 0; at < found; at += size) {
      int64_t place = 0, rest = (int64_t)((done + at) / size);
      for (int d = 0; d < array->shape.count; rest /= array->shape.at[d++])
        place += rest % array->shape.at[d] * strides.at[d];
      memcpy(to + place * size, piece + at, size);
    }
  }
  return total;
}

static void swap_bytes(char *data, size_t size, size_t word_size) {
  for (size_t word = 0; word < size; word += word_size)
    for (char *low = data + word, *high = low + word_size - 1; low < high; low++, high--) {
      char byte = *low;
      *low = *high;
      *high = byte;
    }
}

// NumPy extends the sign of a narrow integer, and takes any byte but 0 for true.
static bool clear_spare_bits(const th_stored_array *array, th_type *element, char *data,
                             int64_t count) {
  int size = array->dtype.size;
  th_type *as_stored = type_of(array->context, array->dtype);
  for (int64_t i = 0; i < count; i++, data += size) {
    uint64_t bits = th_load_bits(data, size);
    if (array->dtype.kind == 'b')
      bits = bits != 0;
    else if (as_stored &&
             th_integer_from_bits(as_stored, bits) != th_integer_from_bits(element, bits))
      return th_stored_refuse(array,
                              "holds %" PRId64 " at element %" PRId64 ", which %s cannot represent",
                              th_integer_from_bits(as_stored, bits), i, th_type_str(element));
    th_store_bits(data, size, bits & ((UINT64_C(1) << th_type_width(element)) - 1));
  }
  return true;
}

bool th_stored_read(th_stored_array *array, th_tensor *tensor) {
  th_type *type = th_tensor_type(tensor), *element = th_type_element(type);
  char *data = th_tensor_data(tensor);
  size_t size = th_tensor_size(tensor);
  if (!size)
    return true;
  size_t found = array->is_fortran ? take_in_fortran_order(array, data, size)
                                   : th_stored_take(array, data, size);
  if (found < size)
    return refuse_as_truncated(array, type, size, found);
  if (array->is_big_endian)
    swap_bytes(data, size, array->dtype.size / (array->dtype.kind == 'c' ? 2 : 1));
  return !has_spare_bits(element) || clear_spare_bits(array, element, data, th_type_count(type));
}
