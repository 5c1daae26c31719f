// OpenCL, through the ICD loader. Its implementations cache what they compile, so this does not.
#include "gpu/driver.h"
#include "gpu/languages.h"
#include "gpu/opencl_api.h"

#include <pthread.h>
#include <stdlib.h>

enum { TH_OPENCL_CONSTANTS(TH_ENUMERATOR) };

typedef struct {
  th_device base;
  struct {
    TH_OPENCL_FUNCTIONS(TH_FUNCTION_POINTER)
  } api;
  cl_device_id handle;
  cl_context context;
  cl_command_queue queue;
  uint64_t largest_buffer;
  size_t most_parameter_bytes;
  pthread_mutex_t lock; // a kernel holds its arguments until it is queued
} opencl;

static bool check(const char *function, int32_t status) {
  bool lacks_memory = status <= CL_MEM_OBJECT_ALLOCATION_FAILURE && status >= CL_OUT_OF_HOST_MEMORY;
  return !status || th_gpu_fail("%s failed with error %d%s", function, status,
                                lacks_memory ? ": memory or another resource ran out" : "");
}

#define CALL(gpu, name, ...) check(#name, (gpu)->api.name(__VA_ARGS__))
// For a function that returns an object, and its status through its last parameter.
#define CREATE(gpu, object, name, ...)                                                             \
  ((object) = (gpu)->api.name(__VA_ARGS__, &status), check(#name, status))
#define ASK(gpu, question, answer)                                                                 \
  CALL(gpu, clGetDeviceInfo, (gpu)->handle, question, sizeof(answer), &(answer), NULL)

// ---- The device

// Having no platform, or no device of a type, is an error to OpenCL. Here it only counts as none.
static bool find_device(opencl *gpu, int index) {
  enum { MOST = 64 };
  static const uint64_t types[] = {CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_ACCELERATOR,
                                   CL_DEVICE_TYPE_CPU};
  cl_platform_id platforms[MOST];
  cl_device_id devices[MOST];
  uint32_t platform_count, found = 0;
  if (gpu->api.clGetPlatformIDs(MOST, platforms, &platform_count))
    platform_count = 0;
  for (int type = 0; type < TH_COUNT(types); type++)
    for (uint32_t i = 0, count; i < platform_count && i < MOST && found < MOST; i++)
      if (!gpu->api.clGetDeviceIDs(platforms[i], types[type], MOST - found, devices + found,
                                   &count))
        found += count;
  if (index < 0 || index >= MOST || (uint32_t)index >= found)
    return th_gpu_fail("there is no OpenCL device %d: the installed platforms have %u", index,
                       found);
  gpu->handle = devices[index];
  return true;
}

static bool check_arithmetic(opencl *gpu) {
  uint64_t singles, doubles;
  if (!ASK(gpu, CL_DEVICE_SINGLE_FP_CONFIG, singles) ||
      !ASK(gpu, CL_DEVICE_DOUBLE_FP_CONFIG, doubles))
    return false;
  const char *lack = !doubles                    ? "f64"
                     : !(singles & CL_FP_DENORM) ? "subnormal f32"
                     : !(singles & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT)
                         ? "correctly rounded division"
                         : NULL;
  return !lack || th_gpu_fail("the OpenCL device %s lacks %s, which the numeric rules need",
                              gpu->base.name, lack);
}

static bool open_device(th_device *device, int index) {
  opencl *gpu = (opencl *)device;
  int32_t status;
  pthread_mutex_init(&gpu->lock, NULL);
  return th_gpu_load_library(&(th_library){"OpenCL's loader", "libOpenCL.so.1 ",
                                           TH_OPENCL_FUNCTIONS(TH_FUNCTION_NAME), false},
                             &gpu->api) &&
         find_device(gpu, index) && ASK(gpu, CL_DEVICE_NAME, device->name) &&
         check_arithmetic(gpu) && ASK(gpu, CL_DEVICE_MAX_MEM_ALLOC_SIZE, gpu->largest_buffer) &&
         ASK(gpu, CL_DEVICE_MAX_PARAMETER_SIZE, gpu->most_parameter_bytes) &&
         CREATE(gpu, gpu->context, clCreateContext, NULL, 1, &gpu->handle, NULL, NULL) &&
         CREATE(gpu, gpu->queue, clCreateCommandQueue, gpu->context, gpu->handle, 0);
}

static void close_device(th_device *device) {
  opencl *gpu = (opencl *)device;
  if (gpu->queue)
    gpu->api.clReleaseCommandQueue(gpu->queue);
  if (gpu->context)
    gpu->api.clReleaseContext(gpu->context);
  pthread_mutex_destroy(&gpu->lock);
}

static bool wait_for_queue(th_device *device) {
  opencl *gpu = (opencl *)device;
  return CALL(gpu, clFinish, gpu->queue);
}

// ---- Memory

static opencl *owner_of(const th_device_buffer *buffer) { return (opencl *)buffer->device; }

static bool allocate(th_device_buffer *buffer) {
  opencl *gpu = owner_of(buffer);
  int32_t status;
  if (buffer->size > gpu->largest_buffer)
    return th_gpu_fail("a buffer of %zu bytes is beyond the device's limit of %llu", buffer->size,
                       (unsigned long long)gpu->largest_buffer);
  return CREATE(gpu, buffer->object, clCreateBuffer, gpu->context, CL_MEM_READ_WRITE,
                buffer->size ? buffer->size : 1, NULL);
}

static void release(th_device_buffer *buffer) {
  owner_of(buffer)->api.clReleaseMemObject(buffer->object);
}

static bool write_bytes(th_gpu_address to, const void *data, size_t size) {
  opencl *gpu = owner_of(to.buffer);
  return CALL(gpu, clEnqueueWriteBuffer, gpu->queue, to.buffer->object, true, (size_t)to.offset,
              size, data, 0, NULL, NULL);
}

static bool read_bytes(th_gpu_address from, void *data, size_t size) {
  opencl *gpu = owner_of(from.buffer);
  return CALL(gpu, clEnqueueReadBuffer, gpu->queue, from.buffer->object, true, (size_t)from.offset,
              size, data, 0, NULL, NULL);
}

static bool copy_bytes(th_gpu_address to, th_gpu_address from, size_t size) {
  opencl *gpu = owner_of(to.buffer);
  return CALL(gpu, clEnqueueCopyBuffer, gpu->queue, from.buffer->object, to.buffer->object,
              (size_t)from.offset, (size_t)to.offset, size, 0, NULL, NULL);
}

// ---- Kernels

static void unload(th_device *device, void *module) {
  ((opencl *)device)->api.clReleaseProgram(module);
}

static void report_log(opencl *gpu, cl_program program) {
  size_t size;
  char *log =
      gpu->api.clGetProgramBuildInfo(program, gpu->handle, CL_PROGRAM_BUILD_LOG, 0, NULL, &size)
          ? NULL
          : calloc(1, size + 1);
  if (log &&
      !gpu->api.clGetProgramBuildInfo(program, gpu->handle, CL_PROGRAM_BUILD_LOG, size, log,
                                      NULL) &&
      *log)
    th_gpu_fail("OpenCL's compiler failed: %s", log);
  free(log);
}

static void *load(th_device *device, th_context *context, const char *source, bool use_cache) {
  (void)context, (void)use_cache;
  opencl *gpu = (opencl *)device;
  cl_program program;
  int32_t status;
  if (!CREATE(gpu, program, clCreateProgramWithSource, gpu->context, 1, &source, NULL))
    return NULL;
  if (CALL(gpu, clBuildProgram, program, 1, &gpu->handle,
           "-cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt -w", NULL, NULL))
    return program;
  report_log(gpu, program);
  unload(device, program);
  return NULL;
}

static void forget(th_device *device, void *kernel) {
  ((opencl *)device)->api.clReleaseKernel(kernel);
}

static void *find(th_device *device, void *module, const char *name, th_gpu_kernel_form form) {
  opencl *gpu = (opencl *)device;
  cl_kernel kernel;
  int32_t status;
  size_t threads;
  if (8 * (size_t)(2 * form.buffer_count + form.number_count) > gpu->most_parameter_bytes) {
    th_gpu_fail("its kernel takes %d buffers, but the device allows %zu", form.buffer_count,
                (gpu->most_parameter_bytes - 8 * (size_t)form.number_count) / 16);
    return NULL;
  }
  if (!CREATE(gpu, kernel, clCreateKernel, module, name))
    return NULL;
  if (CALL(gpu, clGetKernelWorkGroupInfo, kernel, gpu->handle, CL_KERNEL_WORK_GROUP_SIZE,
           sizeof threads, &threads, NULL) &&
      (threads >= (size_t)form.threads ||
       th_gpu_fail("its kernel needs groups of %d threads, but the device allows %zu",
                   (int)form.threads, threads)))
    return kernel;
  forget(device, kernel);
  return NULL;
}

static bool launch_kernel(th_device *device, const th_gpu_launch *launch) {
  opencl *gpu = (opencl *)device;
  cl_kernel kernel = launch->kernel;
  th_gpu_kernel_form form = launch->form;
  const th_gpu_address *arguments = launch->arguments;
  size_t threads = (size_t)form.threads, all = threads * (size_t)form.groups;
  bool succeeded = true;
  pthread_mutex_lock(&gpu->lock);
  for (int i = 0, next = 0; succeeded && i < form.buffer_count + form.number_count; i++)
    succeeded = (!arguments[i].buffer || CALL(gpu, clSetKernelArg, kernel, next++, sizeof(cl_mem),
                                              &arguments[i].buffer->object)) &&
                CALL(gpu, clSetKernelArg, kernel, next++, sizeof(int64_t), &arguments[i].offset);
  succeeded = succeeded && CALL(gpu, clEnqueueNDRangeKernel, gpu->queue, kernel, 1, NULL, &all,
                                &threads, 0, NULL, NULL);
  pthread_mutex_unlock(&gpu->lock);
  return succeeded;
}

const th_gpu_driver th_opencl_driver = {
    .language = &th_c_for_opencl,
    .device_size = sizeof(opencl),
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
    .forget = forget,
    .launch = launch_kernel,
    .wait = wait_for_queue,
};
