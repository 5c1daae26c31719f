// Reads NumPy's .npy files. A file is a magic string, a version, the length of a header, the
// header, and the elements. The header is a Python dictionary:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
//
// The elements are read straight into the tensor, so a file takes no more memory than its size.
#include "ir/context.h"
#include "ir/number.h"
#include "support/ints.h"
#include "support/text.h"
#include "tensor/tensor.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"
#include "tinyhlo/tensor.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof MAGIC - 1, LENGTH_AT = MAGIC_SIZE + 2 };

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
  th_type *expected;
  const char *memory; // what is left of the contents, or NULL if they come from `descriptor`
  int descriptor;
  size_t left; // or SIZE_MAX if that is unknown, as for a pipe
  int error;   // the errno of a failed read
  th_tensor *tensor;

  th_buffer header;     // from the start of the file
  const char *at, *end; // what is left of it
  th_text descr;
  dtype stored;
  bool is_big_endian, is_fortran;
  th_dims shape;
} npy_file;

// Copies the next `size` bytes, and returns how many there were.
static size_t take(npy_file *file, char *to, size_t size) {
  size_t done = 0;
  if (file->memory) {
    done = size < file->left ? size : file->left;
    memcpy(to, file->memory, done);
    file->memory += done;
  }
  for (ssize_t more = 1; !file->memory && done < size && more && !file->error;) {
    more = read(file->descriptor, to + done, size - done);
    done += more > 0 ? (size_t)more : 0;
    file->error = more < 0 && errno != EINTR ? errno : 0;
  }
  if (file->left != SIZE_MAX)
    file->left -= done < file->left ? done : file->left;
  return done;
}

// Reads on until the header has `size` bytes, or the file ends. A damaged size may be vast.
static th_text take_header(npy_file *file, size_t size) {
  enum { PIECE = 4096 };
  for (size_t missing = 0; file->header.size < size && !missing; file->header.size -= missing) {
    size_t piece = size - file->header.size < PIECE ? size - file->header.size : PIECE;
    missing = piece - take(file, th_buffer_extend(&file->header, piece), piece);
  }
  return th_buffer_text(&file->header);
}

TH_PRINTF(2) static bool refuse(const npy_file *file, const char *format, ...) {
  if (file->error)
    return th_error(th_loc_get_unknown(file->context), "cannot read %s: %s", file->name,
                    strerror(file->error));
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

static bool read_header(npy_file *file) {
  th_text contents = take_header(file, LENGTH_AT);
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
  contents = take_header(file, start);
  uint64_t length = contents.size < start ? 0 : th_load_bits(contents.at + LENGTH_AT, length_size);
  contents = take_header(file, start + length);
  if (contents.size < start + length)
    return refuse(file, "is truncated: it ends within its header, after %zu bytes", contents.size);
  file->at = contents.at + start;
  file->end = file->at + length;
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

static bool refuse_as_truncated(const npy_file *file, th_type *type, size_t size, size_t found) {
  return refuse(file, "is truncated: %s takes %zu bytes, but only %zu follow the header",
                th_type_str(type), size, found);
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
  return file->left >= (size_t)size || refuse_as_truncated(file, type, (size_t)size, file->left);
}

// In Fortran order the first dimension varies fastest. Returns how many bytes there were.
static size_t take_in_fortran_order(npy_file *file, char *to, size_t total) {
  th_dims strides = th_dims_strides(th_dims_ints(&file->shape));
  char piece[16384];
  size_t size = (size_t)file->stored.size, most = sizeof piece / size * size;
  for (size_t done = 0; done < total; done += most) {
    size_t wanted = total - done < most ? total - done : most, found = take(file, piece, wanted);
    if (found < wanted)
      return done + found;
    for (size_t at = 0; at < found; at += size) {
      int64_t place = 0, rest = (int64_t)((done + at) / size);
      for (int d = 0; d < file->shape.count; rest /= file->shape.at[d++])
        place += rest % file->shape.at[d] * strides.at[d];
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

static bool read_tensor(void *reading) {
  npy_file *file = reading;
  th_type *element = read_header(file) ? choose_element(file, file->expected) : NULL;
  if (!element)
    return false;
  th_type *type = th_type_get_tensor(th_dims_ints(&file->shape), element);
  file->tensor = check_shape(file, type, file->expected) ? th_tensor_create_unfilled(type) : NULL;
  if (!file->tensor || !th_tensor_size(file->tensor))
    return file->tensor;

  char *data = th_tensor_data(file->tensor);
  size_t size = th_tensor_size(file->tensor);
  size_t found =
      file->is_fortran ? take_in_fortran_order(file, data, size) : take(file, data, size);
  if (found < size)
    return refuse_as_truncated(file, type, size, found);
  if (file->is_big_endian)
    swap_bytes(data, size, file->stored.size / (file->stored.kind == 'c' ? 2 : 1));
  return !has_spare_bits(element) || clear_spare_bits(file, element, data, th_type_count(type));
}

// Closes the descriptor, even if memory runs out.
static th_tensor *read_file(npy_file *file) {
  file->header = th_context_buffer(file->context);
  bool is_read = false,
       has_memory = th_heap_guard(&file->context->heap, read_tensor, file, &is_read);
  if (!file->memory)
    close(file->descriptor);
  th_buffer_free(&file->header);
  if (is_read)
    return file->tensor;
  th_tensor_destroy(file->tensor);
  if (!has_memory)
    th_heap_exhausted(&file->context->heap);
  return NULL;
}

th_tensor *th_tensor_create_from_npy(th_context *context, th_text contents, const char *name,
                                     th_type *expected) {
  return read_file(&(npy_file){context, name, expected, contents.size ? contents.at : "",
                               .left = contents.size});
}

th_tensor *th_tensor_create_from_npy_file(th_context *context, const char *path,
                                          th_type *expected) {
  npy_file file = {context, path, expected, .descriptor = open(path, O_RDONLY | O_CLOEXEC)};
  if (file.descriptor < 0) {
    th_error(th_loc_get_unknown(context), "cannot read %s: %s", path, strerror(errno));
    return NULL;
  }
  struct stat status;
  bool has_size = fstat(file.descriptor, &status) == 0 && S_ISREG(status.st_mode);
  file.left = has_size ? (size_t)status.st_size : SIZE_MAX;
  return read_file(&file);
}
