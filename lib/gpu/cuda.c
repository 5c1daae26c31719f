// CUDA, through its driver API. A device is the GPU's primary context, which other libraries of the
// process share, and a stream of its own.
#include "gpu/cuda.h"

#include "gpu/languages.h"
#include "ir/context.h"

bool th_cuda_check(const th_cuda *gpu, const char *function, CUresult result) {
  const char *text = NULL;
  if (result && gpu->api.cuGetErrorString(result, &text))
    text = NULL;
  return !result ||
         th_gpu_fail("%s failed: %s (%u)", function, text ? text : "unknown error", result);
}

bool th_cuda_leave(const th_cuda *gpu, bool succeeded) {
  CUcontext left;
  CUresult result = gpu->api.cuCtxPopCurrent_v2(&left);
  return succeeded && th_cuda_check(gpu, "cuCtxPopCurrent_v2", result);
}

// ---- The device

static bool find_device(th_cuda *gpu, int index) {
  int count = 0;
  CUresult started = gpu->api.cuInit(0);
  if (started != CUDA_ERROR_NO_DEVICE &&
      !(th_cuda_check(gpu, "cuInit", started) && TH_CUDA_CALL(gpu, cuDeviceGetCount, &count)))
    return false;
  if (index < 0 || index >= count)
    return th_gpu_fail("there is no CUDA device %d: the driver finds %d", index, count);
  return TH_CUDA_CALL(gpu, cuDeviceGet, &gpu->handle, index);
}

static bool open_device(th_device *device, int index) {
  th_cuda *gpu = (th_cuda *)device;
  int major, minor;
  CUcontext context;
  CUstream stream;
  pthread_mutex_init(&gpu->blas_lock, NULL);
  if (!th_gpu_load_library(&(th_library){"NVIDIA's driver", "libcuda.so.1 ",
                                         TH_CUDA_FUNCTIONS(TH_FUNCTION_NAME), false},
                           &gpu->api) ||
      !find_device(gpu, index) || !th_nvrtc_load(&gpu->nvrtc) ||
      !TH_CUDA_CALL(gpu, cuDeviceGetName, device->name, sizeof device->name - 1, gpu->handle) ||
      !TH_CUDA_CALL(gpu, cuDeviceGetAttribute, &major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR,
                    gpu->handle) ||
      !TH_CUDA_CALL(gpu, cuDeviceGetAttribute, &minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR,
                    gpu->handle) ||
      !TH_CUDA_CALL(gpu, cuDevicePrimaryCtxRetain, &context, gpu->handle))
    return false;
  gpu->capability = 10 * major + minor;
  gpu->context = context;
  if (!TH_CUDA_CALL(gpu, cuCtxPushCurrent_v2, context))
    return false;
  gpu->stream = TH_CUDA_CALL(gpu, cuStreamCreate, &stream, CU_STREAM_NON_BLOCKING) ? stream : NULL;
  return th_cuda_leave(gpu, gpu->stream);
}

static void close_device(th_device *device) {
  th_cuda *gpu = (th_cuda *)device;
  if (gpu->blas)
    TH_CUDA_FREE(gpu, gpu->blas_api.cublasDestroy_v2(gpu->blas));
  if (gpu->stream)
    TH_CUDA_FREE(gpu, gpu->api.cuStreamDestroy_v2(gpu->stream));
  if (gpu->context)
    gpu->api.cuDevicePrimaryCtxRelease_v2(gpu->handle);
  pthread_mutex_destroy(&gpu->blas_lock);
}

static bool wait_for_stream(th_device *device) {
  th_cuda *gpu = (th_cuda *)device;
  return TH_CUDA_CALL_IN_CONTEXT(gpu, cuStreamSynchronize, gpu->stream);
}

// ---- Memory

static th_cuda *owner_of(const th_device_buffer *buffer) { return (th_cuda *)buffer->device; }

static bool allocate(th_device_buffer *buffer) {
  return TH_CUDA_CALL_IN_CONTEXT(owner_of(buffer), cuMemAlloc_v2, &buffer->address,
                                 buffer->size ? buffer->size : 1);
}

static void release(th_device_buffer *buffer) {
  th_cuda *gpu = owner_of(buffer);
  TH_CUDA_FREE(gpu, gpu->api.cuMemFree_v2(buffer->address));
}

static bool write_bytes(th_gpu_address to, const void *data, size_t size) {
  th_cuda *gpu = owner_of(to.buffer);
  return TH_CUDA_CALL_IN_CONTEXT(gpu, cuMemcpyHtoDAsync_v2, th_cuda_pointer(to), data, size,
                                 gpu->stream);
}

static bool read_bytes(th_gpu_address from, void *data, size_t size) {
  th_cuda *gpu = owner_of(from.buffer);
  return TH_CUDA_CALL_IN_CONTEXT(gpu, cuMemcpyDtoHAsync_v2, data, th_cuda_pointer(from), size,
                                 gpu->stream);
}

static bool copy_bytes(th_gpu_address to, th_gpu_address from, size_t size) {
  th_cuda *gpu = owner_of(to.buffer);
  return TH_CUDA_CALL_IN_CONTEXT(gpu, cuMemcpyDtoDAsync_v2, th_cuda_pointer(to),
                                 th_cuda_pointer(from), size, gpu->stream);
}

// ---- Kernels

static void unload(th_device *device, void *module) {
  th_cuda *gpu = (th_cuda *)device;
  TH_CUDA_FREE(gpu, gpu->api.cuModuleUnload(module));
}

static void *load(th_device *device, th_context *context, const char *source, bool use_cache) {
  th_cuda *gpu = (th_cuda *)device;
  th_buffer cubin = th_context_buffer(context);
  CUmodule module;
  bool is_loaded =
      th_nvrtc_compile(&gpu->nvrtc, context, source, gpu->capability, use_cache, &cubin) &&
      TH_CUDA_CALL_IN_CONTEXT(gpu, cuModuleLoadData, &module, cubin.at);
  th_buffer_free(&cubin);
  return is_loaded ? module : NULL;
}

static void *find(th_device *device, void *module, const char *name, th_gpu_kernel_form form) {
  CUfunction function;
  if (form.buffer_count + form.number_count > TH_CUDA_MOST_PARAMETERS)
    th_gpu_fail("its kernel takes %d buffers, but CUDA allows %d", form.buffer_count,
                TH_CUDA_MOST_PARAMETERS);
  else if (TH_CUDA_CALL_IN_CONTEXT((th_cuda *)device, cuModuleGetFunction, &function, module, name))
    return function;
  return NULL;
}

void th_cuda_set_parameters(th_cuda_parameters *parameters, const th_gpu_launch *launch) {
  for (int i = 0; i < launch->form.buffer_count + launch->form.number_count; i++) {
    parameters->values[i] = th_cuda_pointer(launch->arguments[i]);
    parameters->addresses[i] = &parameters->values[i];
  }
}

static bool launch_kernel(th_device *device, const th_gpu_launch *launch) {
  th_cuda *gpu = (th_cuda *)device;
  th_cuda_parameters parameters;
  th_cuda_set_parameters(&parameters, launch);
  return TH_CUDA_CALL_IN_CONTEXT(gpu, cuLaunchKernel, launch->kernel, (unsigned)launch->form.groups,
                                 1, 1, (unsigned)launch->form.threads, 1, 1, 0, gpu->stream,
                                 parameters.addresses, NULL);
}

const th_gpu_driver th_cuda_driver = {
    .language = &th_c_for_cuda,
    .device_size = sizeof(th_cuda),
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
    .launch = launch_kernel,
    .wait = wait_for_stream,
    .graphs = &th_cuda_graphs,
    .blas = &th_cublas,
};
