// NumPy's .npy files. A file is a magic string, a version, the length of a header, the header, and
// the elements. The header is a Python dictionary:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#include "ir/context.h"
#include "ir/number.h"
#include "support/ints.h"
#include "support/text.h"
#include "tensor/tensor.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"
#include "tinyhlo/tensor.h"

#include <inttypes.h>
#include <stdio.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof MAGIC - 1, LENGTH_AT = MAGIC_SIZE + 2, HEADER_ALIGNMENT = 64 };

// ---- Element types

// NumPy's letter for a kind of element (b, i, u, f, c, or V for raw bytes), and its size.
typedef struct {
  char kind;
  int size;
} dtype;

static bool is_numpy_float(th_type *type) {
  return th_type_is_float(type, TH_F16) || th_type_is_float(type, TH_F32) ||
         th_type_is_float(type, TH_F64);
}

static dtype dtype_of(th_type *element) {
  int size = th_type_size(element);
  switch (th_type_kind(element)) {
  case TH_TYPE_FLOAT: return (dtype){is_numpy_float(element) ? 'f' : 'V', size};
  case TH_TYPE_COMPLEX:
    return (dtype){size >= 8 && is_numpy_float(th_type_complex_part(element)) ? 'c' : 'V', size};
  default:
    return (dtype){th_type_is_int(element, 1)     ? 'b'
                   : th_type_is_unsigned(element) ? 'u'
                                                  : 'i',
                   size};
  }
}

char th_npy_kind(th_type *element) { return dtype_of(element).kind; }

// NULL for raw bytes, and for what we lack.
static th_type *type_of(th_context *context, dtype stored) {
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

static const char *dtype_name(th_context *context, dtype stored) {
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

static bool can_hold(dtype stored, th_type *element) {
  dtype wanted = dtype_of(element);
  if (stored.size != wanted.size)
    return false;
  // ml_dtypes saves its narrow integers as raw bytes too, and float8_e5m2 as 'f1'.
  return stored.kind == wanted.kind ||
         (stored.kind == 'V' && wanted.kind != 'b' && has_spare_bits(element)) ||
         (stored.kind == 'f' && th_type_is_float(element, TH_F8E5M2));
}

// ---- The header

typedef struct {
  th_context *context;
  const char *name;
  const char *at, *end; // what is left of the header
  th_text descr;
  dtype stored;
  bool is_big_endian, is_fortran;
  th_dims shape;
  th_text elements;
} npy_file;

TH_PRINTF(2) static bool refuse(const npy_file *file, const char *format, ...) {
  th_buffer message = th_context_buffer(file->context);
  va_list arguments;
  va_start(arguments, format);
  th_buffer_format_list(&message, format, arguments);
  va_end(arguments);
  th_error(th_loc_get_unknown(file->context), "'%s' %s", file->name, th_buffer_string(&message));
  th_buffer_free(&message);
  return false;
}

static void skip_spaces(npy_file *file) {
  while (file->at < file->end && (*file->at == ' ' || *file->at == '\n' || *file->at == '\t'))
    file->at++;
}

static bool accept(npy_file *file, const char *token) {
  skip_spaces(file);
  if (!th_text_starts_with((th_text){file->at, (size_t)(file->end - file->at)}, token))
    return false;
  file->at += strlen(token);
  return true;
}

static bool read_string(npy_file *file, th_text *string) {
  if (!accept(file, "'") && !accept(file, "\""))
    return false;
  const char *close = memchr(file->at, file->at[-1], (size_t)(file->end - file->at));
  if (!close)
    return false;
  *string = (th_text){file->at, (size_t)(close - file->at)};
  file->at = close + 1;
  return true;
}

static bool read_digits(const char **at, const char *end, int64_t *value) {
  const char *start = *at;
  for (*value = 0; *at < end && **at >= '0' && **at <= '9'; ++*at)
    if (!th_checked_multiply(*value, 10, value) || !th_checked_add(*value, **at - '0', value))
      return false;
  return *at > start;
}

// shape = "(" (size ","?)* ")"
static bool read_shape(npy_file *file) {
  if (!accept(file, "("))
    return false;
  for (file->shape.count = 0; !accept(file, ")"); accept(file, ",")) {
    int64_t size;
    if (file->shape.count == TH_MAX_RANK || !read_digits(&file->at, file->end, &size))
      return false;
    accept(file, "L"); // Python 2 wrote it
    th_dims_add(&file->shape, size);
  }
  return true;
}

// dictionary = "{" (string ":" value ","?)* "}"
static bool read_dictionary(npy_file *file) {
  bool has_order = false, has_shape = false;
  if (!accept(file, "{"))
    return false;
  for (; !accept(file, "}"); accept(file, ",")) {
    th_text key;
    bool is_read = false;
    if (!read_string(file, &key) || !accept(file, ":"))
      return false;
    if (th_text_is(key, "descr")) {
      is_read = read_string(file, &file->descr);
    } else if (th_text_is(key, "shape")) {
      is_read = has_shape = read_shape(file);
    } else if (th_text_is(key, "fortran_order")) {
      file->is_fortran = accept(file, "True");
      is_read = has_order = file->is_fortran || accept(file, "False");
    }
    if (!is_read)
      return false;
  }
  return file->descr.size && has_order && has_shape;
}

// descr = byte-order? kind size
static bool read_descr(npy_file *file) {
  const char *at = file->descr.at, *end = at + file->descr.size;
  file->is_big_endian = *at == '>';
  at += *at == '<' || *at == '>' || *at == '|' || *at == '=';
  char kind = at < end ? *at++ : '?';
  if (kind == 'O')
    return refuse(file, "holds pickled Python objects, not numbers; save an array of one numeric "
                        "type, with np.save(path, array, allow_pickle=False)");
  int64_t size;
  if (!kind || !strchr("biufcV", kind) || !read_digits(&at, end, &size) || at < end || size < 1 ||
      size > 16)
    return refuse(file, "holds elements of NumPy's type '%.*s', which is not supported",
                  (int)th_min((int64_t)file->descr.size, 32), file->descr.at);
  file->stored = (dtype){kind, (int)size};
  return true;
}

static bool read_header(npy_file *file, th_text contents) {
  if (th_text_starts_with(contents, "PK"))
    return refuse(file, "is a .npz or other zip archive, not a .npy file; save each array to a "
                        "file of its own with np.save");
  if (th_text_starts_with(contents, "\x80"))
    return refuse(file, "is a Python pickle, not a .npy file; save the array with np.save");
  if (!th_text_starts_with(contents, MAGIC))
    return refuse(file, contents.size ? "is not a .npy file" : "is empty, not a .npy file");
  int version = contents.size > MAGIC_SIZE ? (unsigned char)contents.at[MAGIC_SIZE] : 1;
  if (version < 1 || version > 3)
    return refuse(file, "has .npy format version %d; versions 1 to 3 are supported", version);

  int length_size = version == 1 ? 2 : 4;
  size_t start = LENGTH_AT + length_size;
  uint64_t length = contents.size < start ? 0 : th_load_bits(contents.at + LENGTH_AT, length_size);
  if (contents.size < start + length)
    return refuse(file, "is truncated: it ends within its header, after %zu bytes", contents.size);
  file->at = contents.at + start;
  file->end = file->at + length;
  file->elements = (th_text){file->end, contents.size - start - length};
  if (read_dictionary(file))
    return read_descr(file);
  if (accept(file, "["))
    return refuse(file, "holds records, not numbers; save each field to a file of its own");
  if (file->shape.count == TH_MAX_RANK)
    return refuse(file, "has more than %d dimensions", TH_MAX_RANK);
  return refuse(file, "has a malformed .npy header, at byte %td", file->at - contents.at);
}

// ---- Reading

// The element type to read the file as, or NULL.
static th_type *choose_element(const npy_file *file, th_type *expected) {
  const char *found = dtype_name(file->context, file->stored);
  if (!expected) {
    th_type *element = type_of(file->context, file->stored);
    if (!element)
      refuse(file, "holds %s elements, whose type the file does not tell", found);
    return element;
  }
  th_type *element = th_type_element(expected);
  if (can_hold(file->stored, element))
    return element;
  dtype wanted = dtype_of(element);
  if (!wanted.size)
    refuse(file, "holds an array, but %s is expected", th_type_str(expected));
  else if (wanted.kind == 'V')
    refuse(file,
           "holds %s elements, but %s is expected; convert it with array.astype and the "
           "ml_dtypes type for %s",
           found, th_type_str(expected), th_type_str(element));
  else
    refuse(file, "holds %s elements, but %s is expected; convert it with array.astype('%s')", found,
           th_type_str(expected), dtype_name(file->context, wanted));
  return NULL;
}

static bool check_shape(const npy_file *file, th_type *type, th_type *expected) {
  th_ints shape = th_dims_ints(&file->shape);
  if (expected &&
      (th_type_is_shaped(expected) ? !th_shapes_compatible(type, expected) : shape.count != 0))
    return refuse(file, "has the shape %s, but %s is expected", th_ints_str(file->context, shape),
                  th_type_str(expected));
  int64_t count = th_type_count(type), size;
  if (count < 0 || !th_checked_multiply(count, file->stored.size, &size))
    return refuse(file, "has the shape %s, which is too large", th_ints_str(file->context, shape));
  if (file->elements.size < (uint64_t)size)
    return refuse(file, "is truncated: %s takes %" PRId64 " bytes, but only %zu follow the header",
                  th_type_str(type), size, file->elements.size);
  return true;
}

// In Fortran order the first dimension varies fastest.
static void copy_from_fortran_order(const npy_file *file, char *to, int64_t count) {
  th_dims strides = th_dims_strides(th_dims_ints(&file->shape));
  size_t size = (size_t)file->stored.size;
  for (int64_t i = 0; i < count; i++) {
    int64_t place = 0, rest = i;
    for (int d = 0; d < file->shape.count; rest /= file->shape.at[d++])
      place += rest % file->shape.at[d] * strides.at[d];
    memcpy(to + place * size, file->elements.at + i * size, size);
  }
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
static bool clear_spare_bits(const npy_file *file, th_type *element, char *data, int64_t count) {
  int size = file->stored.size;
  th_type *as_stored = type_of(file->context, file->stored);
  for (int64_t i = 0; i < count; i++, data += size) {
    uint64_t bits = th_load_bits(data, size);
    if (file->stored.kind == 'b')
      bits = bits != 0;
    else if (as_stored &&
             th_integer_from_bits(as_stored, bits) != th_integer_from_bits(element, bits))
      return refuse(file, "holds %" PRId64 " at element %" PRId64 ", which %s cannot represent",
                    th_integer_from_bits(as_stored, bits), i, th_type_str(element));
    th_store_bits(data, size, bits & ((UINT64_C(1) << th_type_width(element)) - 1));
  }
  return true;
}

th_tensor *th_tensor_create_from_npy(th_context *context, th_text contents, const char *name,
                                     th_type *expected) {
  npy_file file = {.context = context, .name = name};
  th_type *element = read_header(&file, contents) ? choose_element(&file, expected) : NULL;
  if (!element)
    return NULL;
  th_type *type = th_type_get_tensor(th_dims_ints(&file.shape), element);
  th_tensor *tensor = check_shape(&file, type, expected) ? th_tensor_create(type) : NULL;
  if (!tensor || !th_tensor_size(tensor))
    return tensor;

  char *data = th_tensor_data(tensor);
  if (file.is_fortran)
    copy_from_fortran_order(&file, data, th_type_count(type));
  else
    memcpy(data, file.elements.at, th_tensor_size(tensor));
  if (file.is_big_endian)
    swap_bytes(data, th_tensor_size(tensor), file.stored.size / (file.stored.kind == 'c' ? 2 : 1));
  if (!has_spare_bits(element) || clear_spare_bits(&file, element, data, th_type_count(type)))
    return tensor;
  th_tensor_destroy(tensor);
  return NULL;
}

// ---- Writing

static void write_header(th_type *type, th_writer *writer, void *data) {
  enum { START = LENGTH_AT + 2 };
  char header[2 * HEADER_ALIGNMENT + TH_MAX_RANK * sizeof "9223372036854775807, "];
  dtype stored = dtype_of(th_type_element(type));
  th_ints shape = th_type_shape(type);

  char *at = header + START;
  at += sprintf(at, "{'descr': '%c%c%d', 'fortran_order': False, 'shape': (",
                stored.size == 1 || stored.kind == 'V' ? '|' : '<', stored.kind, stored.size);
  for (int d = 0; d < shape.count; d++)
    at += sprintf(at, "%s%" PRId64, d ? ", " : "", shape.at[d]);
  at += sprintf(at, "%s), }", shape.count == 1 ? "," : "");
  while ((at + 1 - header) % HEADER_ALIGNMENT)
    *at++ = ' ';
  *at++ = '\n';

  memcpy(header, MAGIC, MAGIC_SIZE);
  th_store_bits(header + MAGIC_SIZE, 2, 1);
  th_store_bits(header + LENGTH_AT, 2, (uint64_t)(at - header - START));
  writer(data, header, (size_t)(at - header));
}

static void write_sign_extended(th_tensor *tensor, th_writer *writer, void *data) {
  th_type *element = th_type_element(th_tensor_type(tensor));
  int each = th_type_size(element);
  char piece[4096];
  for (size_t done = 0, size = th_tensor_size(tensor); done < size; done += sizeof piece) {
    size_t length = size - done < sizeof piece ? size - done : sizeof piece;
    for (size_t i = 0; i < length; i += each) {
      uint64_t bits = th_load_bits((char *)th_tensor_data(tensor) + done + i, each);
      th_store_bits(piece + i, each, (uint64_t)th_integer_from_bits(element, bits));
    }
    writer(data, piece, length);
  }
}

void th_tensor_write_npy(th_tensor *tensor, th_writer *writer, void *data) {
  th_type *element = th_type_element(th_tensor_type(tensor));
  write_header(th_tensor_type(tensor), writer, data);
  if (dtype_of(element).kind == 'i' && has_spare_bits(element))
    write_sign_extended(tensor, writer, data);
  else if (th_tensor_size(tensor))
    writer(data, th_tensor_data(tensor), th_tensor_size(tensor));
}

th_tensor *th_tensor_create_from_npy_file(th_context *context, const char *path,
                                          th_type *expected) {
  th_buffer contents = th_context_buffer(context);
  th_tensor *tensor =
      th_context_read_file(context, path, &contents)
          ? th_tensor_create_from_npy(context, th_buffer_text(&contents), path, expected)
          : NULL;
  th_buffer_free(&contents);
  return tensor;
}
