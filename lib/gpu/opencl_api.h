// The part of OpenCL 1.2 that tinyhlo calls. A test compares it with Khronos's header, whose types
// it has stand for these.
#ifndef TINYHLO_GPU_OPENCL_API_H
#define TINYHLO_GPU_OPENCL_API_H

#include <stddef.h>
#include <stdint.h>

#ifndef CL_VERSION_1_2
typedef struct th_opencl_object *cl_platform_id, *cl_device_id, *cl_context, *cl_command_queue,
    *cl_mem, *cl_program, *cl_kernel, *cl_event;
#endif

// X(name, value)
#define TH_OPENCL_CONSTANTS(X)                                                                     \
  X(CL_DEVICE_TYPE_CPU, 2)                                                                         \
  X(CL_DEVICE_TYPE_GPU, 4)                                                                         \
  X(CL_DEVICE_TYPE_ACCELERATOR, 8)                                                                 \
  X(CL_DEVICE_MAX_MEM_ALLOC_SIZE, 0x1010)                                                          \
  X(CL_DEVICE_MAX_PARAMETER_SIZE, 0x1017)                                                          \
  X(CL_DEVICE_SINGLE_FP_CONFIG, 0x101B)                                                            \
  X(CL_DEVICE_NAME, 0x102B)                                                                        \
  X(CL_DEVICE_DOUBLE_FP_CONFIG, 0x1032)                                                            \
  X(CL_FP_DENORM, 1)                                                                               \
  X(CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT, 128)                                                      \
  X(CL_MEM_READ_WRITE, 1)                                                                          \
  X(CL_PROGRAM_BUILD_LOG, 0x1183)                                                                  \
  X(CL_KERNEL_WORK_GROUP_SIZE, 0x11B0)                                                             \
  X(CL_MEM_OBJECT_ALLOCATION_FAILURE, -4)                                                          \
  X(CL_OUT_OF_HOST_MEMORY, -6)

#define TH_OPENCL_EVENTS uint32_t, const cl_event *, cl_event *
#define TH_OPENCL_ANSWER uint32_t, size_t, void *, size_t *

#define TH_OPENCL_FUNCTIONS(X)                                                                     \
  X(int32_t, clGetPlatformIDs, uint32_t, cl_platform_id *, uint32_t *)                             \
  X(int32_t, clGetDeviceIDs, cl_platform_id, uint64_t, uint32_t, cl_device_id *, uint32_t *)       \
  X(int32_t, clGetDeviceInfo, cl_device_id, TH_OPENCL_ANSWER)                                      \
  X(cl_context, clCreateContext, const intptr_t *, uint32_t, const cl_device_id *,                 \
    void (*)(const char *, const void *, size_t, void *), void *, int32_t *)                       \
  X(int32_t, clReleaseContext, cl_context)                                                         \
  X(cl_command_queue, clCreateCommandQueue, cl_context, cl_device_id, uint64_t, int32_t *)         \
  X(int32_t, clReleaseCommandQueue, cl_command_queue)                                              \
  X(int32_t, clFinish, cl_command_queue)                                                           \
  X(cl_mem, clCreateBuffer, cl_context, uint64_t, size_t, void *, int32_t *)                       \
  X(int32_t, clReleaseMemObject, cl_mem)                                                           \
  X(int32_t, clEnqueueWriteBuffer, cl_command_queue, cl_mem, uint32_t, size_t, size_t,             \
    const void *, TH_OPENCL_EVENTS)                                                                \
  X(int32_t, clEnqueueReadBuffer, cl_command_queue, cl_mem, uint32_t, size_t, size_t, void *,      \
    TH_OPENCL_EVENTS)                                                                              \
  X(int32_t, clEnqueueCopyBuffer, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t,        \
    TH_OPENCL_EVENTS)                                                                              \
  X(cl_program, clCreateProgramWithSource, cl_context, uint32_t, const char **, const size_t *,    \
    int32_t *)                                                                                     \
  X(int32_t, clBuildProgram, cl_program, uint32_t, const cl_device_id *, const char *,             \
    void (*)(cl_program, void *), void *)                                                          \
  X(int32_t, clGetProgramBuildInfo, cl_program, cl_device_id, TH_OPENCL_ANSWER)                    \
  X(int32_t, clReleaseProgram, cl_program)                                                         \
  X(cl_kernel, clCreateKernel, cl_program, const char *, int32_t *)                                \
  X(int32_t, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, TH_OPENCL_ANSWER)                  \
  X(int32_t, clReleaseKernel, cl_kernel)                                                           \
  X(int32_t, clSetKernelArg, cl_kernel, uint32_t, size_t, const void *)                            \
  X(int32_t, clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, uint32_t, const size_t *,        \
    const size_t *, const size_t *, TH_OPENCL_EVENTS)

#endif
