// Expands the rows twice. First their words stand for C types, and each row is checked against the
// declaration of its function. Then they stand for data, and the rows become the table.
#include "runtime/table.h"

#include "runtime/check.h"
#include "runtime/convolution.h"
#include "runtime/copy.h"
#include "runtime/custom_call.h"
#include "runtime/fft.h"
#include "runtime/float_format.h"
#include "runtime/heap.h"
#include "runtime/host_buffers.h"
#include "runtime/indexing.h"
#include "runtime/lapack.h"
#include "runtime/math.h"
#include "runtime/matmul.h"
#include "runtime/narrow_matmul.h"
#include "runtime/pooling.h"
#include "runtime/profile.h"
#include "runtime/random.h"
#include "runtime/recursion.h"
#include "runtime/sort.h"
#include "runtime/strips.h"
#include "runtime/triangular.h"

#include <stdlib.h>

// clang-format off
#define STRIP_HEAD I64, I64, I64, OUT, I64
#define STRIP_SIGNATURES(X) \
  X(th_rt_unary_strip, STRIP_HEAD, IN, I64) \
  X(th_rt_binary_strip, STRIP_HEAD, IN, I64, IN, I64) \
  X(th_rt_ternary_strip, STRIP_HEAD, IN, I64, IN, I64, IN, I64) \
  X(th_rt_quaternary_strip, STRIP_HEAD, IN, I64, IN, I64, IN, I64, IN, I64) \
  X(th_rt_copy_strip, I64, I64, OUT, I64, I64, IN, I64, I64) \
  X(th_rt_iota_strip, I64, I64, OUT, I64, I64, I64, I64) \
  X(th_rt_reduce_cols_strip, I64, I64, OUT, I64, IN, I64) \
  X(th_rt_reduce_rows_strip, I64, I64, OUT, IN, I64)

// What each word for a parameter or a result stands for, in C and in the table.
#define VOID WORD(void, TH_RT_IS_VOID, 0)
#define ENV WORD(th_rt_env *, TH_RT_IS_ENV, 0)
#define STATE WORD(th_rt_state *, TH_RT_IS_ENV, 0)
#define CONST_STATE WORD(const th_rt_state *, TH_RT_IS_ENV, 0)
#define SITE WORD(int64_t, TH_RT_IS_SITE, 0)
#define TIMER WORD(int64_t, TH_RT_IS_TIMER, 0)
#define DESCRIPTOR(stem) \
  WORD(const th_rt_##stem##_descriptor *, TH_RT_IS_DESCRIPTOR, sizeof(th_rt_##stem##_descriptor))
#define IN_AS(type) WORD(const type *, TH_RT_IS_INPUT, 0)
#define OUT_AS(type) WORD(type *, TH_RT_IS_OUTPUT, 0)
#define IN IN_AS(void)
#define OUT OUT_AS(void)
#define INT WORD(int, TH_RT_IS_I32, 0)
#define U32 WORD(uint32_t, TH_RT_IS_I32, 0)
#define I64 WORD(int64_t, TH_RT_IS_I64, 0)
#define SIZE WORD(size_t, TH_RT_IS_I64, 0)
#define F32 WORD(float, TH_RT_IS_F32, 0)
#define F64 WORD(double, TH_RT_IS_F64, 0)
#define ADDRESS WORD(void *, TH_RT_IS_ADDRESS, 0)
#define TASKS WORD(th_rt_tasks *, TH_RT_IS_TASKS, 0)

// Sets of element types. ANY is for a kernel whose descriptor gives only their size and kind.
#define ONLY(type) (UINT32_C(1) << TH_RT_TYPE_##type)
#define REALS (ONLY(f32) | ONLY(f64))
#define COMPLEX (ONLY(c64) | ONLY(c128))
#define NUMBERS (REALS | ONLY(i32) | ONLY(i64))
#define ANY UINT32_MAX

// For each way of compiling: the C names of a kernel, by instruction set.
#ifdef __x86_64__
#define EACH_ISA(M, name) M(name##_baseline), M(name##_avx2), M(name##_avx512)
#else
#define EACH_ISA(M, name) M(name##_baseline)
#endif
#define AS_FUNCTION(name) (th_rt_function *)(name)
#define ONE_ADDRESS(name) .addresses = {AS_FUNCTION(name), AS_FUNCTION(name), AS_FUNCTION(name)}
#define LINK_PLAIN(name) ONE_ADDRESS(th_rt_##name)
#define LINK_SIMD(name) .addresses = {EACH_ISA(AS_FUNCTION, th_rt_##name)}
#define LINK_INLINE(name) LINK_PLAIN(name), .is_inline = true
#define LINK_MATH(name) LINK_SIMD(called_##name), .is_inline = true

#define AS_IS(name) name
#define DECLARE_PLAIN(name)
#define DECLARE_INLINE(name)
#define DECLARE_SIMD(name) __typeof__(th_rt_##name) EACH_ISA(AS_IS, th_rt_##name);
#define DECLARE_MATH(name) __typeof__(th_rt_##name) EACH_ISA(AS_IS, th_rt_called_##name);

// ---- The checks and the declarations

#define WORD(type, kind, size) type
#define CHECK(pointer, name, result, ...) \
  _Static_assert(_Generic(pointer, result (*)(__VA_ARGS__): 1, default: 0), \
                 "the row of " name " disagrees with its C function");

#define CHECK_KERNEL(name, HOW, types, files, ...) \
  CHECK(&th_rt_##name, "th_rt_" #name, __VA_ARGS__) DECLARE_##HOW(name)
#define CHECK_LIBRARY_FUNCTION(name, ...) CHECK(&(name), #name, __VA_ARGS__)
#define CHECK_SIGNATURE(type, ...) CHECK((type *)0, #type, VOID, __VA_ARGS__)
TH_RT_KERNELS(CHECK_KERNEL)
TH_RT_LIBRARY_FUNCTIONS(CHECK_LIBRARY_FUNCTION)
STRIP_SIGNATURES(CHECK_SIGNATURE)

#define DECLARE_SIMD_STRIP(name, first, second, from, to, text, SHAPE, ...) \
  TH_RT_SIGNATURE_##SHAPE EACH_ISA(AS_IS, th_rt_strip_##name);
#define DECLARE_PLAIN_STRIP(name, first, second, from, to, text, SHAPE, ...) \
  TH_RT_SIGNATURE_##SHAPE th_rt_strip_##name;
TH_RT_SHORT_STRIPS(DECLARE_PLAIN_STRIP)
TH_RT_ELEMENTARY_STRIPS(DECLARE_SIMD_STRIP)
TH_RT_REDUCE_STRIPS(DECLARE_SIMD_STRIP)
TH_RT_SCALAR_STRIPS(DECLARE_PLAIN_STRIP)
TH_RT_COPY_STRIPS(DECLARE_SIMD_STRIP)
#undef WORD

// ---- The table

#define WORD(type, kind, size) {kind, size}
#define COUNT(array) (sizeof(array) / sizeof *(array))
#define PARAMETERS(array) .parameters = (array), .parameter_count = COUNT(array)

#define DEFINE_PARAMETERS(type, ...) static const th_rt_parameter type##_parameters[] = {__VA_ARGS__};
STRIP_SIGNATURES(DEFINE_PARAMETERS)

// A word that has been expanded holds a comma, so the result's comes as two arguments.
#define ROW(name, returned_kind, returned_size, ...) \
  name, returned_kind, returned_size, PARAMETERS(((const th_rt_parameter[]){__VA_ARGS__}))
#define KERNEL_ROW(name, HOW, set, paths, ...) \
  {ROW("th_rt_" #name, __VA_ARGS__), .files = paths, .types = (set), LINK_##HOW(name)},
#define LIBRARY_ROW(name, ...) {ROW(#name, __VA_ARGS__), .types = ANY, ONE_ADDRESS(name)},

#define STRIP_ROW(HOW, path, text, name, first, second, from, SHAPE) \
  {"th_rt_strip_" #name, PARAMETERS(TH_RT_JOIN(TH_RT_SIGNATURE_##SHAPE, parameters)), \
   .files = path, .types = UINT32_C(1) << (from), LINK_##HOW(strip_##name), .operation = (first), \
   .second_operation = (second), .type = (from), .definition = (text)},
#define LISTED_ROW(HOW, path, name, first, second, from, to, text, SHAPE, ...) \
  STRIP_ROW(HOW, path, #name ", " text, name, first, second, from, SHAPE)
#define SHORT_ROW(...) LISTED_ROW(PLAIN, "short_strips.c", __VA_ARGS__)
#define ELEMENTARY_ROW(...) LISTED_ROW(SIMD, "simd/elementary.c", __VA_ARGS__)
#define REDUCE_ROW(...) LISTED_ROW(SIMD, "simd/reduce.c", __VA_ARGS__)
#define SCALAR_ROW(...) LISTED_ROW(PLAIN, "scalar_strips.c", __VA_ARGS__)
#define COPY_ROW(name, first, second, from, ...) \
  STRIP_ROW(SIMD, "simd/copy.c", NULL, name, first, second, from, COPY)

const th_rt_kernel th_rt_kernels[] = {
  TH_RT_KERNELS(KERNEL_ROW)
  TH_RT_LIBRARY_FUNCTIONS(LIBRARY_ROW)
  TH_RT_SHORT_STRIPS(SHORT_ROW)
  TH_RT_ELEMENTARY_STRIPS(ELEMENTARY_ROW)
  TH_RT_REDUCE_STRIPS(REDUCE_ROW)
  TH_RT_SCALAR_STRIPS(SCALAR_ROW)
  TH_RT_COPY_STRIPS(COPY_ROW)
};

#define PLUS_ONE(...) + 1
static const size_t list_lengths[] = {
  TH_RT_KERNELS(PLUS_ONE), TH_RT_LIBRARY_FUNCTIONS(PLUS_ONE), TH_RT_SHORT_STRIPS(PLUS_ONE),
  TH_RT_ELEMENTARY_STRIPS(PLUS_ONE), TH_RT_REDUCE_STRIPS(PLUS_ONE), TH_RT_SCALAR_STRIPS(PLUS_ONE),
  TH_RT_COPY_STRIPS(PLUS_ONE),
};
// clang-format on

// ---- Queries

static int compare_name(const void *name, const void *kernel) {
  return strcmp(name, ((const th_rt_kernel *)kernel)->name);
}

const th_rt_kernel *th_rt_find_kernel(const char *name) {
  const th_rt_kernel *list = th_rt_kernels, *found = NULL;
  for (size_t i = 0; i < COUNT(list_lengths) && !found; list += list_lengths[i++])
    found = bsearch(name, list, list_lengths[i], sizeof *list, compare_name);
  return found;
}

#define KEY(first, second, from, to) ((first) << 24 | (second) << 16 | (from) << 8 | (to))
#define STRIP_CASE(name, first, second, from, to, ...)                                             \
  case KEY(first, second, from, to): return TH_RT_ROW(strip_##name);

static const th_rt_kernel *find_by_key(unsigned key) {
  switch (key) {
    TH_RT_STRIPS(STRIP_CASE)
  default: return NULL;
  }
}

const th_rt_kernel *th_rt_find_strip(th_rt_operation operation, th_rt_type type) {
  return find_by_key(KEY(operation, TH_RT_NO_OP, type, TH_RT_NO_TYPE));
}

const th_rt_kernel *th_rt_find_pair(th_rt_operation first, th_rt_operation second,
                                    th_rt_type type) {
  return second ? find_by_key(KEY(first, second, type, TH_RT_NO_TYPE)) : NULL;
}

const th_rt_kernel *th_rt_find_conversion(th_rt_type from, th_rt_type to) {
  return find_by_key(KEY(TH_RT_OP_convert, TH_RT_NO_OP, from, to));
}

static const th_rt_parameter *find_parameter(const th_rt_kernel *kernel, th_rt_kind kind) {
  for (int i = 0; i < kernel->parameter_count; i++)
    if (kernel->parameters[i].kind == kind)
      return &kernel->parameters[i];
  return NULL;
}

int th_rt_hidden_count(const th_rt_kernel *kernel) {
  int count = 0;
  while (count < kernel->parameter_count && kernel->parameters[count].kind <= TH_RT_IS_TIMER)
    count++;
  return count;
}

bool th_rt_can_fail(const th_rt_kernel *kernel) { return find_parameter(kernel, TH_RT_IS_SITE); }

size_t th_rt_descriptor_size(const th_rt_kernel *kernel) {
  const th_rt_parameter *descriptor = find_parameter(kernel, TH_RT_IS_DESCRIPTOR);
  return descriptor ? descriptor->size : 0;
}
