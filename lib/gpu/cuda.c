// CUDA, through its driver API. A device is the GPU's primary context, which other libraries of the
// process share, and a stream of its own.
#include "gpu/languages.h"
#include "gpu/nvrtc.h"
#include "ir/context.h"

#define ENUMERATOR(name, value) name = value,
enum { TH_CUDA_CONSTANTS(ENUMERATOR) };

enum { MOST_PARAMETERS = 4096 / 8 };

typedef struct {
  th_device base;
  struct {
    TH_CUDA_FUNCTIONS(TH_FUNCTION_POINTER)
  } api;
  th_nvrtc nvrtc;
  CUdevice handle;
  CUcontext context;
  CUstream stream;
  int capability;
} cuda;

static bool check(const cuda *gpu, const char *function, CUresult result) {
  const char *text = NULL;
  if (result && gpu->api.cuGetErrorString(result, &text))
    text = NULL;
  return !result ||
         th_gpu_fail("%s failed: %s (%u)", function, text ? text : "unknown error", result);
}

static bool leave(const cuda *gpu, bool succeeded) {
  CUcontext left;
  CUresult result = gpu->api.cuCtxPopCurrent_v2(&left);
  return succeeded && check(gpu, "cuCtxPopCurrent_v2", result);
}

#define CALL(gpu, name, ...) check(gpu, #name, (gpu)->api.name(__VA_ARGS__))
// The calling thread gets back the context that it had.
#define CALL_IN_CONTEXT(gpu, ...)                                                                  \
  (CALL(gpu, cuCtxPushCurrent_v2, (gpu)->context) && leave(gpu, CALL(gpu, __VA_ARGS__)))

// Nothing can be done if freeing fails, and an earlier error must stay the latest.
#define FREE_IN_CONTEXT(gpu, name, object)                                                         \
  if (!(gpu)->api.cuCtxPushCurrent_v2((gpu)->context))                                             \
  (gpu)->api.name(object), leave(gpu, false)

// ---- The device

static bool find_device(cuda *gpu, int index) {
  int count = 0;
  CUresult started = gpu->api.cuInit(0);
  if (started != CUDA_ERROR_NO_DEVICE &&
      !(check(gpu, "cuInit", started) && CALL(gpu, cuDeviceGetCount, &count)))
    return false;
  if (index < 0 || index >= count)
    return th_gpu_fail("there is no CUDA device %d: the driver finds %d", index, count);
  return CALL(gpu, cuDeviceGet, &gpu->handle, index);
}

static bool open_device(th_device *device, int index) {
  cuda *gpu = (cuda *)device;
  int major, minor;
  CUcontext context;
  CUstream stream;
  if (!th_gpu_load_library(&(th_library){"NVIDIA's driver", "libcuda.so.1 ",
                                         TH_CUDA_FUNCTIONS(TH_FUNCTION_NAME), false},
                           &gpu->api) ||
      !find_device(gpu, index) || !th_nvrtc_load(&gpu->nvrtc) ||
      !CALL(gpu, cuDeviceGetName, device->name, sizeof device->name - 1, gpu->handle) ||
      !CALL(gpu, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
            gpu->handle) ||
      !CALL(gpu, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
            gpu->handle) ||
      !CALL(gpu, cuDevicePrimaryCtxRetain, &context, gpu->handle))
    return false;
  gpu->capability = 10 * major + minor;
  gpu->context = context;
  if (!CALL(gpu, cuCtxPushCurrent_v2, context))
    return false;
  gpu->stream = CALL(gpu, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING) ? stream : NULL;
  return leave(gpu, gpu->stream);
}

static void close_device(th_device *device) {
  cuda *gpu = (cuda *)device;
  if (gpu->stream) {
    FREE_IN_CONTEXT(gpu, cuStreamDestroy_v2, gpu->stream);
  }
  if (gpu->context)
    gpu->api.cuDevicePrimaryCtxRelease_v2(gpu->handle);
}

static bool wait_for_stream(th_device *device) {
  cuda *gpu = (cuda *)device;
  return CALL_IN_CONTEXT(gpu, cuStreamSynchronize, gpu->stream);
}

// ---- Memory

static cuda *owner_of(const th_device_buffer *buffer) { return (cuda *)buffer->device; }

static CUdeviceptr value_of(th_gpu_address address) {
  return (address.buffer ? address.buffer->address : 0) + (CUdeviceptr)address.offset;
}

static bool allocate(th_device_buffer *buffer) {
  return CALL_IN_CONTEXT(owner_of(buffer), cuMemAlloc_v2, &buffer->address,
                         buffer->size ? buffer->size : 1);
}

static void release(th_device_buffer *buffer) {
  FREE_IN_CONTEXT(owner_of(buffer), cuMemFree_v2, buffer->address);
}

static bool write_bytes(th_gpu_address to, const void *data, size_t size) {
  cuda *gpu = owner_of(to.buffer);
  return CALL_IN_CONTEXT(gpu, cuMemcpyHtoDAsync_v2, value_of(to), data, size, gpu->stream);
}

static bool read_bytes(th_gpu_address from, void *data, size_t size) {
  cuda *gpu = owner_of(from.buffer);
  return CALL_IN_CONTEXT(gpu, cuMemcpyDtoHAsync_v2, data, value_of(from), size, gpu->stream);
}

static bool copy_bytes(th_gpu_address to, th_gpu_address from, size_t size) {
  cuda *gpu = owner_of(to.buffer);
  return CALL_IN_CONTEXT(gpu, cuMemcpyDtoDAsync_v2, value_of(to), value_of(from), size,
                         gpu->stream);
}

// ---- Kernels

static void unload(th_device *device, void *module) {
  FREE_IN_CONTEXT((cuda *)device, cuModuleUnload, module);
}

static void *load(th_device *device, th_context *context, const char *source, bool use_cache) {
  cuda *gpu = (cuda *)device;
  th_buffer cubin = th_context_buffer(context);
  CUmodule module;
  bool is_loaded =
      th_nvrtc_compile(&gpu->nvrtc, context, source, gpu->capability, use_cache, &cubin) &&
      CALL_IN_CONTEXT(gpu, cuModuleLoadData, &module, cubin.at);
  th_buffer_free(&cubin);
  return is_loaded ? module : NULL;
}

static void *find(th_device *device, void *module, const char *name, th_gpu_kernel_form form) {
  CUfunction function;
  if (form.buffer_count + form.number_count > MOST_PARAMETERS)
    th_gpu_fail("its kernel takes %d buffers, but CUDA allows %d", form.buffer_count,
                MOST_PARAMETERS);
  else if (CALL_IN_CONTEXT((cuda *)device, cuModuleGetFunction, &function, module, name))
    return function;
  return NULL;
}

static bool launch(th_device *device, void *kernel, th_gpu_kernel_form form,
                   const th_gpu_address *arguments) {
  cuda *gpu = (cuda *)device;
  CUdeviceptr values[MOST_PARAMETERS];
  void *parameters[MOST_PARAMETERS];
  for (int i = 0; i < form.buffer_count + form.number_count; i++) {
    values[i] = value_of(arguments[i]);
    parameters[i] = &values[i];
  }
  return CALL_IN_CONTEXT(gpu, cuLaunchKernel, kernel, (unsigned)form.groups, 1, 1,
                         (unsigned)form.threads, 1, 1, 0, gpu->stream, parameters, NULL);
}

const th_gpu_driver th_cuda_driver = {
    .language = &th_c_for_cuda,
    .device_size = sizeof(cuda),
    .open = open_device,
    .close = close_device,
    .allocate = allocate,
    .release = release,
    .write = write_bytes,
    .read = read_bytes,
    .copy = copy_bytes,
    .load = load,
    .unload = unload,
    .find = find,
    .launch = launch,
    .wait = wait_for_stream,
};
