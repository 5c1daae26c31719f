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
};

extern const th_dialect_def th_tensor_dialect;

#endif
