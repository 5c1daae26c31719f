// The tensor dialect: making, slicing and measuring tensors.
#ifndef TINYHLO_DIALECTS_TENSOR_H
#define TINYHLO_DIALECTS_TENSOR_H

#include "dialects/kinds.h"

// Beside each kind are its operands, and after a semicolon its attributes.
enum {
  TH_TENSOR_EMPTY = TH_KINDS_TENSOR, // dynamic sizes*
  TH_TENSOR_CAST,                    // source
  TH_TENSOR_PAD,                     // source, low*, high*; static_low, static_high, nofold?
  TH_TENSOR_YIELD,                   // value
  TH_TENSOR_EXTRACT_SLICE,           // a slice of source, see slice.h
  TH_TENSOR_INSERT_SLICE,            // source, then a slice of the destination
  TH_TENSOR_DIM,                     // source, dimension
  TH_TENSOR_RANK,                    // source
  TH_TENSOR_EXTRACT,                 // source, indices*
  TH_TENSOR_FROM_ELEMENTS,           // elements*

  TH_TENSOR_BITCAST,               // source
  TH_TENSOR_CONCAT,                // inputs*; dim
  TH_TENSOR_INSERT,                // element, destination, indices*
  TH_TENSOR_SPLAT,                 // element, dynamic sizes*
  TH_TENSOR_GENERATE,              // dynamic sizes*; its block takes an element's indices
  TH_TENSOR_GATHER,                // source, indices; gather_dims, unique?
  TH_TENSOR_SCATTER,               // source, destination, indices; scatter_dims, unique
  TH_TENSOR_PARALLEL_INSERT_SLICE, // as insert_slice, but in an scf.forall and without a result
  TH_TENSOR_RESHAPE,               // source, a tensor of its new sizes
  TH_TENSOR_EXPAND_SHAPE,          // see reassociation.h
  TH_TENSOR_COLLAPSE_SHAPE,        // the same
  // source, destination, padding?, tiles*; outer_dims_perm?, inner_dims_pos, static_inner_tiles
  TH_TENSOR_PACK,
  TH_TENSOR_UNPACK, // the same without padding
};

extern const th_dialect_def th_tensor_dialect;

#endif
