// A stand-in for CUDA's driver, with as many devices as STAND_IN_DEVICES says, or one. Device
// memory is the host's, and ends at a page that may not be touched. What a copy brings back arrives
// only when its stream is waited for.
#include "cuda.h"

#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

enum { PAGE = 4096, ALIGNMENT = 16, LARGEST = 1 << 30 };

struct th_cuda_object {
  void *library;
  int file;
};

typedef struct {
  char *start;
  size_t size, mapped;
} allocation;

atomic_int objects;
static bool is_started;
static atomic_int retained;
static _Thread_local int depth;
static _Thread_local struct {
  void *to, *data;
  size_t size;
} arriving;
static struct th_cuda_object context;
static pthread_mutex_t running = PTHREAD_MUTEX_INITIALIZER;

__attribute__((destructor)) static void check_leaks(void) {
  require(!retained && !objects && !depth, "all is freed, and each push has its pop");
}

bool has_context(void) { return depth && retained; }

// ---- Devices and contexts

static int device_count(void) {
  return getenv("STAND_IN_DEVICES") ? (int)strtol(getenv("STAND_IN_DEVICES"), NULL, 10) : 1;
}

CUresult cuInit(unsigned flags) {
  MAY_FAIL(UNKNOWN);
  require(!flags, "cuInit's flags are 0");
  return (is_started = device_count()) ? 0 : CUDA_ERROR_NO_DEVICE;
}

CUresult cuGetErrorString(CUresult result, const char **text) {
  *text = result == OUT_OF_MEMORY ? "out of memory" : NULL;
  return !*text;
}

CUresult cuDeviceGetCount(int *count) {
  MAY_FAIL(UNKNOWN);
  require(is_started, "cuInit comes first");
  *count = device_count();
  return 0;
}

CUresult cuDeviceGet(CUdevice *device, int index) {
  MAY_FAIL(UNKNOWN);
  require(index >= 0 && index < device_count(), "the device exists");
  *device = 100 + index;
  return 0;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  MAY_FAIL(UNKNOWN);
  snprintf(name, (size_t)size, "Stand-in %d", device - 100);
  return 0;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  MAY_FAIL(UNKNOWN);
  require(device >= 100, "a device is a handle, and no index");
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8 : 6;
  return 0;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *primary, CUdevice device) {
  MAY_FAIL(OUT_OF_MEMORY);
  require(device >= 100, "a device is a handle, and no index");
  *primary = &context;
  retained++;
  return 0;
}

CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  require(device >= 100 && retained-- > 0, "only what was retained is released");
  return 0;
}

CUresult cuCtxPushCurrent_v2(CUcontext pushed) {
  MAY_FAIL(UNKNOWN);
  require(pushed == &context, "a context is pushed");
  depth++;
  return 0;
}

CUresult cuCtxPopCurrent_v2(CUcontext *popped) {
  require(depth-- > 0, "a pop follows a push");
  *popped = &context;
  return 0;
}

// ---- Streams

CUresult cuStreamCreate(CUstream *stream, unsigned flags) {
  IN_CONTEXT(OUT_OF_MEMORY);
  require(flags == CU_STREAM_NON_BLOCKING, "the stream does not wait for the default one");
  *stream = malloc(sizeof **stream);
  objects++;
  return 0;
}

CUresult cuStreamDestroy_v2(CUstream stream) {
  IN_CONTEXT(UNKNOWN);
  free(stream);
  objects--;
  return 0;
}

CUresult cuStreamSynchronize(CUstream stream) {
  require(stream, "work goes to a stream");
  if (arriving.data)
    memcpy(arriving.to, arriving.data, arriving.size);
  free(arriving.data);
  arriving.data = NULL;
  IN_CONTEXT(UNKNOWN);
  return 0;
}

// ---- Memory

static char *pointer_of(CUdeviceptr address) { return (char *)(size_t)address; }

CUresult cuMemAlloc_v2(CUdeviceptr *address, size_t size) {
  IN_CONTEXT(OUT_OF_MEMORY);
  require(size, "an allocation is not empty");
  if (size > LARGEST)
    return OUT_OF_MEMORY;
  size += -size % ALIGNMENT;
  size_t mapped = (size + sizeof(allocation)) / PAGE * PAGE + 2 * PAGE;
  char *start = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  require(start != MAP_FAILED && !mprotect(start + mapped - PAGE, PAGE, PROT_NONE),
          "the host has memory");
  char *data = memset(start + mapped - PAGE - size, 0xA5, size);
  ((allocation *)data)[-1] = (allocation){start, size, mapped};
  *address = (size_t)data;
  objects++;
  return 0;
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  IN_CONTEXT(UNKNOWN);
  allocation freed = ((allocation *)pointer_of(address))[-1];
  require(freed.start + freed.mapped - PAGE - freed.size == pointer_of(address),
          "nothing is written before a buffer");
  objects--;
  return munmap(freed.start, freed.mapped) ? UNKNOWN : 0;
}

CUresult cuMemcpyHtoDAsync_v2(CUdeviceptr to, const void *from, size_t size, CUstream stream) {
  IN_CONTEXT(UNKNOWN);
  require(stream, "work goes to a stream");
  memcpy(pointer_of(to), from, size);
  return 0;
}

CUresult cuMemcpyDtoHAsync_v2(void *to, CUdeviceptr from, size_t size, CUstream stream) {
  IN_CONTEXT(UNKNOWN);
  require(stream && !arriving.data, "a copy to the host is waited for");
  arriving.to = to;
  arriving.size = size;
  arriving.data = memcpy(malloc(size), pointer_of(from), size);
  return 0;
}

CUresult cuMemcpyDtoDAsync_v2(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream) {
  return cuMemcpyHtoDAsync_v2(to, pointer_of(from), size, stream);
}

// ---- Kernels

CUresult cuModuleLoadData(CUmodule *module, const void *image) {
  IN_CONTEXT(OUT_OF_MEMORY);
  size_t size;
  memcpy(&size, image, sizeof size);
  int file = memfd_create("module", MFD_CLOEXEC);
  char path[32];
  snprintf(path, sizeof path, "/proc/self/fd/%d", file);
  require(write(file, (const char *)image + sizeof size, size) == (ssize_t)size,
          "the image is whole");
  *module = malloc(sizeof **module);
  **module = (struct th_cuda_object){dlopen(path, RTLD_NOW), file};
  require((*module)->library, "the image is a cubin");
  objects++;
  return 0;
}

CUresult cuModuleUnload(CUmodule module) {
  IN_CONTEXT(UNKNOWN);
  dlclose(module->library);
  close(module->file);
  free(module);
  objects--;
  return 0;
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name) {
  IN_CONTEXT(NOT_FOUND);
  char symbol[100];
  snprintf(symbol, sizeof symbol, "kernel_%s", name);
  *function = dlsym(module->library, symbol);
  return *function ? 0 : NOT_FOUND;
}

void run_kernel(const CUDA_KERNEL_NODE_PARAMS_v2 *launch) {
  unsigned groups = launch->grid[0], threads = launch->block[0];
  require(groups && groups < 1U << 31 && threads && threads <= 1024,
          "the grid is within the limits");
  require(launch->grid[1] * launch->grid[2] * launch->block[1] * launch->block[2] == 1 &&
              !launch->sharedMemBytes && !launch->extra,
          "a launch has one dimension, and passes its parameters in one way");
  pthread_mutex_lock(&running);
  require(((const kernel *)launch->func)->run(groups, threads, launch->kernelParams),
          "a group is within its launch bounds");
  pthread_mutex_unlock(&running);
}

CUresult cuLaunchKernel(CUfunction function, unsigned groups, unsigned groups_y, unsigned groups_z,
                        unsigned threads, unsigned threads_y, unsigned threads_z,
                        unsigned shared_bytes, CUstream stream, void **parameters, void **extra) {
  IN_CONTEXT(UNKNOWN);
  require(stream, "work goes to a stream");
  run_kernel(&(CUDA_KERNEL_NODE_PARAMS_v2){function,
                                           {groups, groups_y, groups_z},
                                           {threads, threads_y, threads_z},
                                           shared_bytes,
                                           parameters,
                                           .extra = extra});
  return 0;
}
