// An array as a file stores it, whatever the file's format.
#ifndef TINYHLO_TENSOR_STORED_H
#define TINYHLO_TENSOR_STORED_H

#include "support/ints.h"
#include "tinyhlo/tensor.h"

typedef struct {
  char kind;        // NumPy's letter: b, i, u, f, c, or V for raw bytes
  int size;         // 0 if the elements cannot be read
  const char *name; // of the type of raw bytes, such as "bf16", if the file tells it
} th_dtype;

typedef struct {
  th_context *context;
  const char *path;
  const char *key;   // for one of a file's many arrays, or NULL
  th_attr *location; // of errors, or NULL

  const char *memory; // the bytes that are left, or NULL if they come from `descriptor`
  int descriptor;
  size_t left; // or SIZE_MAX if that is unknown, as for a pipe
  int error;   // the errno of a failed read

  th_dtype dtype;
  bool is_big_endian, is_fortran;
  th_dims shape;
} th_stored_array;

// Copies the next `size` bytes, and returns how many there were.
size_t th_stored_take(th_stored_array *array, char *to, size_t size);
// Reports a sentence whose subject is the array, or else the read that failed. Returns false.
bool th_stored_refuse(const th_stored_array *array, const char *format, ...) TH_PRINTF(2);

// Takes the header of a .npy file, and fills in what it says.
bool th_npy_read_header(th_stored_array *array);

bool th_stored_holds(const th_stored_array *array, th_type *element);
// The tensor type to read it as. `expected` is as for th_tensor_create_from_npy.
th_type *th_stored_type(const th_stored_array *array, th_type *expected);

// These two take that type, or a tensor of it.
bool th_stored_is_usable_in_place(const th_stored_array *array, th_type *type);
bool th_stored_read(th_stored_array *array, th_tensor *tensor);

#endif
