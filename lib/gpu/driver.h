// What tinyhlo needs of CUDA or OpenCL. A device has one queue, which does its work in order.
//
// A function that fails returns false or NULL, and th_device_error then says why.
#ifndef TINYHLO_GPU_DRIVER_H
#define TINYHLO_GPU_DRIVER_H

#include "emit/emit.h"
#include "exec/library.h"
#include "gpu/functions.h"
#include "tinyhlo/device.h"

#include <stdatomic.h>

// A place in a buffer; or if that is NULL, only a number.
typedef struct {
  const th_device_buffer *buffer;
  int64_t offset;
} th_gpu_address;

typedef struct {
  int64_t groups, threads;
  int buffer_count, number_count; // among its parameters
} th_gpu_kernel_form;

typedef struct {
  void *kernel;
  th_gpu_kernel_form form;
  const th_gpu_address *arguments;
} th_gpu_launch;

// A *graph* is a list of launches that the device takes in one piece. It is for one thread at a
// time.
typedef struct {
  void *(*create)(th_device *device, int count);
  // First for each index in turn; and after a launch, for those whose arguments have changed.
  bool (*set)(th_device *device, void *graph, int index, const th_gpu_launch *launch);
  bool (*launch)(th_device *device, void *graph);
  void (*destroy)(th_device *device, void *graph); // also in the child of a fork
} th_gpu_graphs;

// The vendor's library of products.
typedef struct {
  // It may be called again. That the library is not installed is no failure.
  bool (*open)(th_device *device, bool *is_installed);
  // Takes the two operands and the result.
  bool (*multiply)(th_device *device, const th_gpu_gemm *gemm, const th_gpu_address *matrices);
} th_gpu_blas;

typedef struct {
  const th_c_target *language;
  size_t device_size; // of a struct that starts with the th_device
  // `close` is called even if `open` fails.
  bool (*open)(th_device *device, int index);
  void (*close)(th_device *device);

  bool (*allocate)(th_device_buffer *buffer);
  void (*release)(th_device_buffer *buffer);
  // These three may return before they are done. No size is 0.
  bool (*write)(th_gpu_address to, const void *data, size_t size);
  bool (*read)(th_gpu_address from, void *data, size_t size);
  bool (*copy)(th_gpu_address to, th_gpu_address from, size_t size);

  // Compiles a module of kernels. `context` lends memory.
  void *(*load)(th_device *device, th_context *context, const char *source, bool use_cache);
  void (*unload)(th_device *device, void *module);
  // Fails if the device cannot run a kernel of this form.
  void *(*find)(th_device *device, void *module, const char *name, th_gpu_kernel_form form);
  void (*forget)(th_device *device, void *kernel); // may be NULL
  bool (*launch)(th_device *device, const th_gpu_launch *launch);
  // Until the queue is empty.
  bool (*wait)(th_device *device);

  // Each may be NULL.
  const th_gpu_graphs *graphs;
  const th_gpu_blas *blas;
} th_gpu_driver;

extern const th_gpu_driver th_cuda_driver, th_opencl_driver;

// NULL for a back end of the CPU's.
const th_gpu_driver *th_gpu_driver_of(th_backend backend);

struct th_device {
  const th_gpu_driver *driver;
  th_backend backend;
  atomic_int references;
  unsigned generation; // of the process that opened it
  char name[256];
};

struct th_device_buffer {
  th_device *device;
  size_t size; // at least one byte is allocated
  union {
    unsigned long long address;
    void *object;
  };
};

// ---- device.c

// Sets th_device_error, and returns false.
bool th_gpu_fail(const char *format, ...) TH_PRINTF(1);
// As th_library_load.
bool th_gpu_load_library(const th_library *library, void *addresses);
// What the parent of a fork has on a device is not the child's to free.
bool th_device_is_own(const th_device *device);
// Fails unless it is.
bool th_device_is_usable(const th_device *device);
th_device *th_device_retain(th_device *device);
// These two wait, and take any size.
bool th_gpu_write(th_gpu_address to, const void *data, size_t size);
bool th_gpu_read(th_gpu_address from, void *data, size_t size);

#endif
