// Reads NumPy's .npy files. A file is a magic string, a version, the length of a header, the
// header, and the elements. The header is a Python dictionary:
//
//   {'descr': '<f4', 'fortran_order': False, 'shape': (2, 3), }
#include "ir/context.h"
#include "ir/number.h"
#include "support/text.h"
#include "tensor/stored.h"
#include "tensor/tensor.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

static const char MAGIC[] = "\x93NUMPY";
enum { MAGIC_SIZE = sizeof MAGIC - 1, LENGTH_AT = MAGIC_SIZE + 2 };

// ---- The header

typedef struct {
  th_stored_array *array;
  th_buffer header;     // from the start of the file
  const char *at, *end; // what is left of it
  th_text descr;
} npy_file;

// Reads on until the header has `size` bytes, or the file ends. A damaged size may be vast.
static th_text take_header(npy_file *file, size_t size) {
  enum { PIECE = 4096 };
  for (size_t missing = 0; file->header.size < size && !missing; file->header.size -= missing) {
    size_t piece = size - file->header.size < PIECE ? size - file->header.size : PIECE;
    missing = piece - th_stored_take(file->array, th_buffer_extend(&file->header, piece), piece);
  }
  return th_buffer_text(&file->header);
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
  for (file->array->shape.count = 0; !accept(file, ")"); accept(file, ",")) {
    int64_t size;
    if (file->array->shape.count == TH_MAX_RANK || !read_digits(&file->at, file->end, &size))
      return false;
    accept(file, "L"); // Python 2 wrote it
    th_dims_add(&file->array->shape, size);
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
      file->array->is_fortran = accept(file, "True");
      is_read = has_order = file->array->is_fortran || accept(file, "False");
    }
    if (!is_read)
      return false;
  }
  return file->descr.size && has_order && has_shape;
}

// descr = byte-order? kind size
static bool read_descr(npy_file *file) {
  const char *at = file->descr.at, *end = at + file->descr.size;
  file->array->is_big_endian = *at == '>';
  at += *at == '<' || *at == '>' || *at == '|' || *at == '=';
  char kind = at < end ? *at++ : '?';
  if (kind == 'O')
    return th_stored_refuse(
        file->array, "holds pickled Python objects, not numbers; save an array of one numeric "
                     "type, with np.save(path, array, allow_pickle=False)");
  int64_t size;
  if (!kind || !strchr("biufcV", kind) || !read_digits(&at, end, &size) || at < end || size < 1 ||
      size > 16)
    return th_stored_refuse(file->array,
                            "holds elements of NumPy's type '%.*s', which is not supported",
                            (int)th_min((int64_t)file->descr.size, 32), file->descr.at);
  file->array->dtype = (th_dtype){kind, .size = (int)size};
  return true;
}

static bool read_header(npy_file *file) {
  th_text contents = take_header(file, LENGTH_AT);
  if (th_text_starts_with(contents, "PK"))
    return th_stored_refuse(file->array,
                            "is a .npz or other zip archive, not a .npy file; save each array to a "
                            "file of its own with np.save");
  if (th_text_starts_with(contents, "\x80"))
    return th_stored_refuse(file->array,
                            "is a Python pickle, not a .npy file; save the array with np.save");
  if (!th_text_starts_with(contents, MAGIC))
    return th_stored_refuse(file->array,
                            contents.size ? "is not a .npy file" : "is empty, not a .npy file");
  int version = contents.size > MAGIC_SIZE ? (unsigned char)contents.at[MAGIC_SIZE] : 1;
  if (version < 1 || version > 3)
    return th_stored_refuse(file->array,
                            "has .npy format version %d; versions 1 to 3 are supported", version);

  int length_size = version == 1 ? 2 : 4;
  size_t start = LENGTH_AT + length_size;
  contents = take_header(file, start);
  uint64_t length = contents.size < start ? 0 : th_load_bits(contents.at + LENGTH_AT, length_size);
  contents = take_header(file, start + length);
  if (contents.size < start + length)
    return th_stored_refuse(file->array, "is truncated: it ends within its header, after %zu bytes",
                            contents.size);
  file->at = contents.at + start;
  file->end = file->at + length;
  if (read_dictionary(file))
    return read_descr(file);
  if (accept(file, "["))
    return th_stored_refuse(file->array,
                            "holds records, not numbers; save each field to a file of its own");
  if (file->array->shape.count == TH_MAX_RANK)
    return th_stored_refuse(file->array, "has more than %d dimensions", TH_MAX_RANK);
  return th_stored_refuse(file->array, "has a malformed .npy header, at byte %td",
                          file->at - contents.at);
}

bool th_npy_read_header(th_stored_array *array) {
  npy_file file = {array, .header = th_context_buffer(array->context)};
  bool is_read = read_header(&file);
  th_buffer_free(&file.header);
  return is_read;
}

// ---- Whole files

typedef struct {
  th_stored_array array;
  th_type *expected;
  th_tensor *tensor;
} reading;

static bool read_tensor(void *data) {
  reading *file = data;
  th_type *type =
      th_npy_read_header(&file->array) ? th_stored_type(&file->array, file->expected) : NULL;
  file->tensor = type ? th_tensor_create_unfilled(type) : NULL;
  return file->tensor && th_stored_read(&file->array, file->tensor);
}

// Closes the descriptor, even if memory runs out.
static th_tensor *read_file(th_stored_array array, th_type *expected) {
  reading file = {array, .expected = expected};
  bool is_read = false;
  bool has_memory = th_heap_guard(&array.context->heap, read_tensor, &file, &is_read);
  if (!array.memory)
    close(array.descriptor);
  if (is_read)
    return file.tensor;
  th_tensor_destroy(file.tensor);
  if (!has_memory)
    th_heap_exhausted(&array.context->heap);
  return NULL;
}

th_tensor *th_tensor_create_from_npy(th_context *context, th_text contents, const char *name,
                                     th_type *expected) {
  return read_file((th_stored_array){context, name, .memory = contents.size ? contents.at : "",
                                     .left = contents.size},
                   expected);
}

th_tensor *th_tensor_create_from_npy_file(th_context *context, const char *path,
                                          th_type *expected) {
  th_stored_array array = {context, path, .descriptor = open(path, O_RDONLY | O_CLOEXEC)};
  if (array.descriptor < 0) {
    th_error(context->unknown_location, "cannot read %s: %s", path, strerror(errno));
    return NULL;
  }
  struct stat status;
  bool has_size = fstat(array.descriptor, &status) == 0 && S_ISREG(status.st_mode);
  array.left = has_size ? (size_t)status.st_size : SIZE_MAX;
  return read_file(array, expected);
}
