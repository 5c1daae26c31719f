// The compiler's own ops: the fusion, and the kernel level between HLO and loops.
//
// At the kernel level a large tensor is a memref, whose type gives its strides, and an op writes
// into memrefs that it is given. A *tiny* tensor is still a value, with HLO's own ops on it, as is
// control flow. A memref points at its first element, so its type has no offset.
#ifndef TINYHLO_DIALECTS_TINYHLO_H
#define TINYHLO_DIALECTS_TINYHLO_H

#include "dialects/kinds.h"
#include "tinyhlo/type.h"

// Beside each kind are its operands, and after a semicolon its attributes.
enum {
  TH_TINYHLO_FUSION = TH_KINDS_TINYHLO, // see fusion.h
  TH_TINYHLO_YIELD,                     // values*: ends a fusion
  TH_TINYHLO_STRIP,                     // see strip.h
  TH_TINYHLO_CLONE,                     // tensor: the same elements, in a buffer of their own
  TH_TINYHLO_CONSTANT,                  // ; value
  TH_TINYHLO_IOTA,                      // a memref of 0, 1, 2, ..., which need not be stored
  TH_TINYHLO_TO_BUFFER,    // tiny tensor: as a read-only memref, which need not be stored
  TH_TINYHLO_VIEW,         // source; offset?, in elements of the result
  TH_TINYHLO_DYNAMIC_VIEW, // source, starts*: a window, clamped as by dynamic_slice
  TH_TINYHLO_COPY,         // source, target; reason?, unless_same?
  TH_TINYHLO_LOAD,         // memref: gives a tiny tensor
  TH_TINYHLO_STORE,        // tiny tensor, memref
  TH_TINYHLO_PACK,         // memref: rearranged for the one product that uses it
  TH_TINYHLO_NARROW_DOT,   // see narrow_dot.h
};

extern const th_dialect_def th_tinyhlo_dialect;

// Up to this many elements, scalar code both compiles and runs faster than calls of kernels.
enum { TH_TINY_COUNT = 4 };

static inline bool th_is_tiny(th_type *type) { return th_type_count(type) <= TH_TINY_COUNT; }

bool th_are_tiny_tensors(th_values values);
// Whether the op is one of HLO that stays as it is at the kernel level, and becomes scalar code.
bool th_is_scalar_op(th_op *op);

// Whether --hlo-bufferize has taken the op, a function, to the kernel level.
bool th_is_kernel_function(th_op *op);

#endif
