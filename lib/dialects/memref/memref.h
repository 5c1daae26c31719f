// The memref dialect: buffers, views of them, and their elements.
#ifndef TINYHLO_DIALECTS_MEMREF_H
#define TINYHLO_DIALECTS_MEMREF_H

#include "dialects/arith/mixed.h"
#include "dialects/kinds.h"
#include "support/ints.h"

// Beside each kind are its operands, and after a semicolon its attributes.
enum {
  TH_MEMREF_ALLOC = TH_KINDS_MEMREF, // dynamic sizes*, layout symbols*; alignment?
  TH_MEMREF_ALLOCA,                  // the same
  TH_MEMREF_DEALLOC,                 // memref
  TH_MEMREF_LOAD,                    // memref, indices*
  TH_MEMREF_STORE,                   // value, memref, indices*
  TH_MEMREF_COPY,                    // source, target
  TH_MEMREF_VIEW,                    // bytes, byte offset, dynamic sizes*
  TH_MEMREF_SUBVIEW,                 // a slice, see dialects/tensor/slice.h
  TH_MEMREF_CAST,                    // source
  TH_MEMREF_DIM,                     // source, dimension
  TH_MEMREF_RANK,                    // source
  TH_MEMREF_GLOBAL,                  // ; sym_name, type, initial_value?, constant?, alignment?
  TH_MEMREF_GET_GLOBAL,              // ; name

  TH_MEMREF_REALLOC,             // source, dynamic size?; alignment?
  TH_MEMREF_ALLOCA_SCOPE,        // a block, at whose end its allocas are freed
  TH_MEMREF_ALLOCA_SCOPE_RETURN, // values*

  TH_MEMREF_ASSUME_ALIGNMENT, // memref; alignment
  TH_MEMREF_PREFETCH,         // memref, indices*; isWrite, localityHint, isDataCache
  // These two yield the element as it was before.
  TH_MEMREF_ATOMIC_RMW,         // value, memref, indices*; kind
  TH_MEMREF_GENERIC_ATOMIC_RMW, // memref, indices*; its block takes the element
  TH_MEMREF_ATOMIC_YIELD,       // the new element

  TH_MEMREF_MEMORY_SPACE_CAST, // source
  TH_MEMREF_TRANSPOSE,         // source; permutation
  // The source, then the lists of a slice, with a single offset. That offset counts from the start
  // of the source's buffer, not from the source's own offset.
  TH_MEMREF_REINTERPRET_CAST,
  TH_MEMREF_RESHAPE,        // source, a memref of its new sizes
  TH_MEMREF_EXPAND_SHAPE,   // see dialects/tensor/reassociation.h
  TH_MEMREF_COLLAPSE_SHAPE, // the same

  TH_MEMREF_EXTRACT_STRIDED_METADATA,         // source; yields buffer, offset, sizes*, strides*
  TH_MEMREF_EXTRACT_ALIGNED_POINTER_AS_INDEX, // source; yields the address of its buffer
};

extern const th_dialect_def th_memref_dialect;

// `kind` is TH_MEMREF_ALLOC or TH_MEMREF_ALLOCA. An `alignment` of 0 is left out.
th_value *th_memref_allocate(th_builder *builder, int kind, th_type *type, th_values dynamic_sizes,
                             int64_t alignment);
th_value *th_memref_load(th_builder *builder, th_value *memref, th_values indices);
th_op *th_memref_store(th_builder *builder, th_value *value, th_value *memref, th_values indices);
// The static `type` laid over `bytes`, a memref<Nxi8>, from `byte_offset` on.
th_value *th_memref_view(th_builder *builder, th_type *type, th_value *bytes,
                         th_value *byte_offset);

// A private constant. `name` is a string, and `data` a dense attribute of the tensor type that has
// the shape and elements of `type`. An `alignment` of 0 is left out.
th_op *th_memref_global(th_builder *builder, th_attr *name, th_type *type, th_attr *data,
                        int64_t alignment);
th_value *th_memref_get_global(th_builder *builder, th_op *global);
th_type *th_memref_global_type(th_op *global);

// The strides and offset of a ranked memref type in elements, each perhaps TH_DYNAMIC. Returns
// false if its layout is not strided.
bool th_memref_strides(th_type *type, th_dims *strides, int64_t *offset);
// Whether memref.cast can take the one type to the other.
bool th_memref_can_cast(th_type *from, th_type *to);

// The dimensions of a subview's source that its result has.
th_dims th_memref_subview_dims(th_op *subview);
// For each dimension of a transpose's result, that of its source.
th_dims th_memref_permutation(th_op *transpose);
// The kind of the arith op with which an atomic_rmw combines the element and the value, or 0 if it
// stores the value.
int th_memref_atomic_kind(th_op *atomic_rmw);

#endif
