// The kernel table: a row for everything that generated code can call. The lowering chooses from
// it, and the emitter's declarations, the addresses that compiled code gets and the contents of
// standalone C all follow from it. The rows are written in kernel_rows.h and strip_rows.h. It is
// constant data, so nothing is set up.
#ifndef TINYHLO_RUNTIME_TABLE_H
#define TINYHLO_RUNTIME_TABLE_H

#include "runtime/kernel.h"
#include "runtime/kernel_rows.h"
#include "runtime/strip_rows.h"

#include <stdbool.h>

// Each includes those before it. The baseline is SSE2 on x86-64 and NEON on aarch64.
typedef enum { TH_RT_BASELINE, TH_RT_AVX2, TH_RT_AVX512 } th_rt_isa;

// clang-format off
// Element types. bN is anything of N bits, and cN a complex number of N bits.
typedef enum {
  TH_RT_NO_TYPE, TH_RT_TYPE_bool,
  TH_RT_TYPE_i8, TH_RT_TYPE_i16, TH_RT_TYPE_i32, TH_RT_TYPE_i64,
  TH_RT_TYPE_u8, TH_RT_TYPE_u16, TH_RT_TYPE_u32, TH_RT_TYPE_u64,
  TH_RT_TYPE_f16, TH_RT_TYPE_bf16, TH_RT_TYPE_f32, TH_RT_TYPE_f64, TH_RT_TYPE_c64, TH_RT_TYPE_c128,
  TH_RT_TYPE_b8, TH_RT_TYPE_b16, TH_RT_TYPE_b32, TH_RT_TYPE_b64, TH_RT_TYPE_b128,
} th_rt_type;

// What a strip primitive does: TH_RT_OP_add, and so on.
#define TH_RT_OP_OF(word) TH_RT_OP_##word,
typedef enum { TH_RT_NO_OP, TH_RT_OPERATIONS(TH_RT_OP_OF) } th_rt_operation;

// The numbers of the rows: TH_RT_ID_matmul, TH_RT_ID_erfc, TH_RT_ID_strip_add_f32, and so on.
#define TH_RT_ID_OF(name, ...) TH_RT_ID_##name,
#define TH_RT_ID_OF_STRIP(name, ...) TH_RT_ID_strip_##name,
#define TH_RT_STRIPS(X) \
  TH_RT_SHORT_STRIPS(X) TH_RT_ELEMENTARY_STRIPS(X) TH_RT_REDUCE_STRIPS(X) \
  TH_RT_SCALAR_STRIPS(X) TH_RT_COPY_STRIPS(X)
typedef enum {
  TH_RT_KERNELS(TH_RT_ID_OF) TH_RT_LIBRARY_FUNCTIONS(TH_RT_ID_OF) TH_RT_STRIPS(TH_RT_ID_OF_STRIP)
  TH_RT_KERNEL_COUNT
} th_rt_kernel_id;
// clang-format on

// The kinds of parameters and results.
typedef enum {
  TH_RT_IS_VOID,
  // The emitter passes these, which come first. The loop level does not mention them.
  TH_RT_IS_ENV,
  TH_RT_IS_SITE,  // a number for the call, under which it reports a failure
  TH_RT_IS_TIMER, // a number for the call, under which it is timed
  // These are memrefs at the loop level.
  TH_RT_IS_DESCRIPTOR,
  TH_RT_IS_INPUT,
  TH_RT_IS_OUTPUT, // written, and perhaps read
  // These are numbers. An index serves as a TH_RT_IS_I64.
  TH_RT_IS_I32,
  TH_RT_IS_I64,
  TH_RT_IS_F32,
  TH_RT_IS_F64,
  // The loop level has no type for these.
  TH_RT_IS_ADDRESS,
  TH_RT_IS_TASKS,
} th_rt_kind;

typedef struct {
  uint8_t kind;  // a th_rt_kind
  uint16_t size; // of a descriptor's struct, of which a call may pass only what is read
} th_rt_parameter;

typedef struct th_rt_kernel {
  char name[48];
  th_rt_parameter result;
  uint8_t parameter_count;
  bool is_inline; // a header defines it
  const th_rt_parameter *parameters;
  // Under lib/runtime, with a space between them; NULL for a function of libm or libc.
  const char *files;
  th_rt_function *addresses[TH_RT_AVX512 + 1]; // by th_rt_isa
  uint32_t types;                              // a bit for each th_rt_type that it works on

  // Of a strip primitive.
  uint8_t operation, second_operation; // each a th_rt_operation
  uint8_t type;                        // a th_rt_type: that of its operands
  const char *definition; // the arguments of its TH_RT_DEFINE_STRIP; NULL if its file defines it
} th_rt_kernel;

extern const th_rt_kernel th_rt_kernels[TH_RT_KERNEL_COUNT];

// A row by its name, less any th_rt_: TH_RT_ROW(matmul), TH_RT_ROW(strip_copy_b8), TH_RT_ROW(sinf).
#define TH_RT_ROW(name) (&th_rt_kernels[TH_RT_ID_##name])

// These return NULL where there is no such kernel.
const th_rt_kernel *th_rt_find_kernel(const char *name);
const th_rt_kernel *th_rt_find_strip(th_rt_operation operation, th_rt_type type);
// For two operations at once, and for a reduction: (TH_RT_OP_reduce_rows, TH_RT_OP_add, type).
const th_rt_kernel *th_rt_find_pair(th_rt_operation first, th_rt_operation second, th_rt_type type);
const th_rt_kernel *th_rt_find_conversion(th_rt_type from, th_rt_type to);

// How many of the first parameters the emitter passes: none, the env, or the env and a site.
int th_rt_hidden_count(const th_rt_kernel *kernel);
bool th_rt_can_fail(const th_rt_kernel *kernel);
// The size of its descriptor's struct, or 0 if it takes none.
size_t th_rt_descriptor_size(const th_rt_kernel *kernel);

static inline bool th_rt_works_on(const th_rt_kernel *kernel, th_rt_type type) {
  return kernel->types >> type & 1;
}

#endif
