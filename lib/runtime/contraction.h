// What the descriptors of matmul, convolution and the window kernels have in common.
//
// All of them count sizes and strides in elements. A stride may be negative, and an input's may be
// 0; a buffer's address is that of the element whose indices are all 0. A result must not overlap
// any other buffer. Entries of an array beyond its count are never read. Padded and dilated
// extents, times their strides, must fit in an int64_t.
#ifndef TINYHLO_RUNTIME_CONTRACTION_H
#define TINYHLO_RUNTIME_CONTRACTION_H

#include "runtime/kernel.h"

// The element type of all buffers of a call. Integers wrap, and compare as signed.
enum { TH_RT_NUMBER_F32, TH_RT_NUMBER_F64, TH_RT_NUMBER_I32, TH_RT_NUMBER_I64 };

// A product may also have this type, plus either flag. An element of lhs or rhs is then a *word* of
// four bytes that are neighbours along the depth, and the result is of I32.
enum { TH_RT_NUMBER_WORDS = 8, TH_RT_LHS_IS_SIGNED = 1, TH_RT_RHS_IS_SIGNED = 2 };

static inline int64_t th_rt_result_type(int64_t type) {
  return type >= TH_RT_NUMBER_WORDS ? TH_RT_NUMBER_I32 : type;
}

static inline int64_t th_rt_number_bytes(int64_t type) {
  return type == TH_RT_NUMBER_F64 || type == TH_RT_NUMBER_I64 ? 8 : 4;
}

// Each is rounded on its own. Maximum and minimum propagate NaN and put -0 below +0.
enum { TH_RT_COMBINE_ADD, TH_RT_COMBINE_MULTIPLY, TH_RT_COMBINE_MAXIMUM, TH_RT_COMBINE_MINIMUM };
enum {
  TH_RT_COMBINE_SUBTRACT = 6,
  TH_RT_COMBINE_DIVIDE
}; // only in an epilogue; the second of floats

// No more floats than this are added one after another. The error of such a sum grows with its
// length, so a longer one is made of the sums of blocks.
enum { TH_RT_LONGEST_SERIAL_SUM = 4096 };

// Where a step of an epilogue finds its second operand.
enum {
  TH_RT_EPILOGUE_CONSTANT, // `value` holds its bits, those of a 32-bit type in the low half
  TH_RT_EPILOGUE_SCALAR,   // in a buffer of one element
  TH_RT_EPILOGUE_ALONG_M,  // in a dense vector indexed by m; not for a convolution
  TH_RT_EPILOGUE_ALONG_N,  // in a dense vector indexed by n, or by a convolution's result feature
  TH_RT_EPILOGUE_FULL,     // in an array with the strides of the result
  TH_RT_EPILOGUE_OPERAND_KINDS
};

enum { TH_RT_EPILOGUE_MAX_STEPS = 6, TH_RT_EPILOGUE_BUFFERS = 4 };

typedef struct th_rt_epilogue_step {
  int64_t combine; // TH_RT_COMBINE_...
  int64_t operand; // TH_RT_EPILOGUE_...
  int64_t value;   // the constant, or which of the kernel's buffers `extra0` to `extra3`
} th_rt_epilogue_step;

// Steps of the form `x = combine(x, operand)` that each element of a result goes through while it
// is still in the cache. A buffer that no step names is not read, so anything may be passed for it.
typedef struct th_rt_epilogue {
  int64_t count;
  th_rt_epilogue_step steps[TH_RT_EPILOGUE_MAX_STEPS];
} th_rt_epilogue;

// A packed right operand is a row of panels, each with the whole depth and this many bytes of n.
enum { TH_RT_PANEL_BYTES = 64 };

static inline int64_t th_rt_panel_elements(int64_t type, int64_t n, int64_t depth) {
  int64_t width = TH_RT_PANEL_BYTES / th_rt_number_bytes(type);
  return (n + width - 1) / width * width * depth;
}

// How a window moves along one dimension, in StableHLO's terms. Element `tap` of the window at
// `position` reads index `position * stride + tap * window_dilation - padding_low` of the dilated
// input. The high padding follows from `result_size`.
typedef struct th_rt_window_dimension {
  int64_t input_size, input_stride;
  int64_t result_size, result_stride;
  int64_t window_size, stride, padding_low, base_dilation, window_dilation;
} th_rt_window_dimension;

// Where a block of rows and columns lies in a buffer. Only the kernels use it.
typedef struct th_rt_placement {
  int64_t offset, row_stride, column_stride;
} th_rt_placement;

static inline int64_t th_rt_place(th_rt_placement placement, int64_t row, int64_t column) {
  return placement.offset + row * placement.row_stride + column * placement.column_stride;
}

static inline int64_t th_rt_magnitude(int64_t stride) { return stride < 0 ? -stride : stride; }

#endif
