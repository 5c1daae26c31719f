// The ops of MLIR's shape dialect that exporters of dynamic programs write. A *witness* stands for
// a condition on shapes. The dialect is open, so its other ops and its types are kept as text.
#ifndef TINYHLO_DIALECTS_SHAPE_H
#define TINYHLO_DIALECTS_SHAPE_H

#include "dialects/kinds.h"

enum {
  TH_SHAPE_CONST_SHAPE = TH_KINDS_SHAPE, // shape
  TH_SHAPE_SHAPE_OF,                     // a tensor
  TH_SHAPE_DIM,                          // a tensor, a dimension
  TH_SHAPE_GET_EXTENT,                   // a shape, a dimension
  TH_SHAPE_NUM_ELEMENTS,                 // a shape
  TH_SHAPE_BROADCAST,                    // shapes*

  TH_SHAPE_CONST_WITNESS,      // passing
  TH_SHAPE_CSTR_BROADCASTABLE, // shapes*
  TH_SHAPE_CSTR_EQ,            // shapes*
  TH_SHAPE_ASSUMING_ALL,       // witnesses*
  TH_SHAPE_ASSUMING,           // a witness; runs its region
  TH_SHAPE_ASSUMING_YIELD,     // values*
};

extern const th_dialect_def th_shape_dialect;

#endif
