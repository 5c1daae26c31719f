// The GPU level: the loop level, cut into *kernels* and a function of the host's that starts them.
//
//   func.func private @fusion_0(%x: memref<?xi8>, ...) attributes {tinyhlo.grid = array<i64: 4,
//   256>} func.func @main(...) { call @fusion_0(%a, ...) ... }
//
// A kernel runs as so many *groups* of so many threads. It takes buffers and indices. An alloca
// with a memory space is shared by the threads of a group. The host's function only makes views,
// calls, repeats, and branches on numbers that it loads from the device.
//
// These are the functions without a body that the level has beside those of the kernel table.
#ifndef TINYHLO_GPU_FUNCTIONS_H
#define TINYHLO_GPU_FUNCTIONS_H

#include "runtime/table.h"

enum {
  TH_GPU_GROUP_SIZE = 256, // the most threads in a group
  TH_GPU_SHARED_SPACE = 3, // as MLIR numbers it
};

typedef enum {
  // In a kernel
  TH_GPU_THREAD,  // () -> index: its number in its group
  TH_GPU_GROUP,   // () -> index
  TH_GPU_BARRIER, // waits for the group, and has its threads see each other's stores
  // The rest take the three words of a th_rt_stream first, and give the bits of an element.
  TH_GPU_PHILOX,   // block, word
  TH_GPU_THREEFRY, // block
  TH_GPU_RANDOM,   // element, a, b, then the descriptor's first four fields, and whether it has a
                   // seed

  // On the host
  TH_GPU_CHECK,  // th_rt_check's descriptor, actual, expected
  TH_GPU_ASSERT, // th_rt_assert's descriptor, the operands' types, and 8 bytes for each operand
  TH_GPU_NEXT_STREAM, // th_rt_random's descriptor, and a buffer that gets the th_rt_stream
  // A th_gpu_gemm, its operands and its result. The next launch does the same work, so a device
  // runs only one of the two.
  TH_GPU_GEMM,

  TH_GPU_FUNCTION_COUNT
} th_gpu_function;

typedef struct {
  int64_t is_transposed; // stored by columns
  int64_t pitch;         // from one row to the next, or one column; in elements
  int64_t batch_stride;
} th_gpu_matrix;

// A batch of products of floats. The result is dense.
typedef struct {
  int64_t element_bytes, batch, rows, columns, depth;
  th_gpu_matrix operands[2];
} th_gpu_gemm;

extern const th_rt_kernel th_gpu_functions[TH_GPU_FUNCTION_COUNT];

// One of these, or else a row of the kernel table; or NULL.
const th_rt_kernel *th_gpu_find_function(const char *name);
// The C of one that a kernel calls, unless the language's prelude has it; else NULL.
const char *th_gpu_function_text(const th_rt_kernel *function);

#endif
