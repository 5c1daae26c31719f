// Host tensors: the arguments and results of programs, and NumPy's .npy files.
//
// A tensor is a static tensor type and its elements, laid out as in a dense attribute: row-major,
// th_type_size bytes each, with any unused high bits zero. It belongs to the context of its type.
#ifndef TINYHLO_TENSOR_H
#define TINYHLO_TENSOR_H

#include "base.h"

TH_BEGIN_API

typedef struct th_tensor th_tensor;

// Its own zeroed elements, aligned to 64 bytes. Fails unless `type` is a static tensor of numbers
// that fits in memory.
th_tensor *th_tensor_create(th_type *type);
// Borrows the caller's elements, which must outlive it.
th_tensor *th_tensor_create_view(th_type *type, void *data);
// A copy of a dense attribute, with a splat written out. Fails for any other attribute.
th_tensor *th_tensor_create_from_attr(th_attr *dense);
void th_tensor_destroy(th_tensor *tensor);

th_type *th_tensor_type(th_tensor *tensor);
void *th_tensor_data(th_tensor *tensor);
// In bytes.
size_t th_tensor_size(th_tensor *tensor);
// A dense attribute with a copy of the elements.
th_attr *th_tensor_to_attr(th_tensor *tensor);

// ---- .npy files
//
// A type narrower than a byte takes a byte. Floats that NumPy lacks are raw bytes, as ml_dtypes
// saves them: V2 for bf16, and V1 for the f8, f6 and f4 kinds.

// Reads the contents of a file of format version 1, 2 or 3, in either element order and byte order.
// Errors name the file as `name`. The array must fit `expected`: a shaped type, which may be
// dynamic or unranked, or a number's type for rank 0. If that is NULL, the file alone decides.
th_tensor *th_tensor_create_from_npy(th_context *context, th_text contents, const char *name,
                                     th_type *expected);
// The same for the file at `path`.
th_tensor *th_tensor_create_from_npy_file(th_context *context, const char *path, th_type *expected);
// Writes the contents of a file, in C order.
void th_tensor_write_npy(th_tensor *tensor, th_writer *writer, void *data);

TH_END_API

#endif
