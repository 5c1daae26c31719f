// What the library's own files share about host tensors.
#ifndef TINYHLO_TENSOR_TENSOR_H
#define TINYHLO_TENSOR_TENSOR_H

#include "tinyhlo/tensor.h"

// As th_tensor_create, for a caller that writes every byte.
th_tensor *th_tensor_create_unfilled(th_type *type);

// Fills `size` bytes with the elements of a dense attribute, writing out a splat.
void th_dense_expand(th_attr *dense, void *elements, size_t size);

// NumPy's letter for elements of this type: b, i, u, f, c, or V for raw bytes.
char th_npy_kind(th_type *element);

#endif
