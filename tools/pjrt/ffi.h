// XLA's foreign function interface, versions 0.2 to 0.6, as far as a handler on the CPU uses it.
#ifndef TINYHLO_PJRT_FFI_H
#define TINYHLO_PJRT_FFI_H

#include "plugin.h"

enum { FFI_INSTANTIATE, FFI_PREPARE, FFI_INITIALIZE, FFI_EXECUTE, FFI_STAGES };
enum { FFI_BUFFER = 1 };
enum { FFI_ARRAY = 1, FFI_DICTIONARY, FFI_SCALAR, FFI_STRING };

// clang-format off
PJRT_STRUCT(ffi_buffer, int element; void *data; int64_t rank; const int64_t *dims;);
PJRT_STRUCT(ffi_buffers, int64_t count; int *kinds; void **buffers;);
PJRT_STRUCT(ffi_attrs, int64_t count; int *kinds; th_text **names; void **values;);
PJRT_STRUCT(ffi_frame, const void *api; void *context; int stage; pjrt_ffi_buffers arguments;
  pjrt_ffi_buffers results; pjrt_ffi_attrs attrs; void *future;);
typedef struct { int element; const void *value; } pjrt_ffi_scalar;
typedef struct { int element; size_t count; const void *data; } pjrt_ffi_array;
// clang-format on

typedef struct {
  void *data;
  void (*destroy)(void *data);
} pjrt_ffi_owned;

// What a handler may reach through the API while it runs.
typedef struct {
  pjrt_ffi_owned states[FFI_STAGES]; // what each stage has made for the later ones
} pjrt_ffi_context;

// Runs one stage of a handler to its end, with the buffers and attributes of `frame`. Returns NULL,
// or a message that lasts until this thread's next call.
const char *pjrt_ffi_run(void *handler, int stage, pjrt_ffi_frame frame, pjrt_ffi_context *context);

#endif
