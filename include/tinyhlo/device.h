// GPUs, and memory that stays on one between calls:
//
//   th_device *device = th_device_create(TH_BACKEND_CUDA, 0);
//   th_options_set_device(options, device);
//   ... compile, and create an instance ...
//   th_device_buffer *x = th_device_buffer_create(device, size), *y = ...;
//   th_device_buffer_write(x, numbers);
//   th_instance_call_on_device(instance, &x, &y);
//   th_device_buffer_read(y, numbers);
//
// Each function returns when its work is done, and any thread may call it. The child of a fork
// cannot use its parent's devices.
#ifndef TINYHLO_DEVICE_H
#define TINYHLO_DEVICE_H

#include "program.h"

TH_BEGIN_API

typedef struct th_device th_device;
typedef struct th_device_buffer th_device_buffer;

// Why this thread's latest call of a th_device_... function failed.
const char *th_device_error(void);

// Device `index` of TH_BACKEND_CUDA or TH_BACKEND_OPENCL, which lists GPUs before other devices.
// NULL if there is none, or the back end's libraries are missing.
th_device *th_device_create(th_backend backend, int index);
// The device lasts until its buffers and programs are destroyed too.
void th_device_destroy(th_device *device);
const char *th_device_name(const th_device *device);

// Also sets the back end. Without this, a GPU's back end uses its device 0. The device must last
// until th_compile returns.
void th_options_set_device(th_options *options, th_device *device);

// Its contents are undefined at first.
th_device_buffer *th_device_buffer_create(th_device *device, size_t size);
void th_device_buffer_destroy(th_device_buffer *buffer);
// Each copies as many bytes as the buffer has. For the last, both have one size and one device.
bool th_device_buffer_write(th_device_buffer *buffer, const void *data);
bool th_device_buffer_read(const th_device_buffer *buffer, void *data);
bool th_device_buffer_copy(th_device_buffer *buffer, const th_device_buffer *source);

// As th_instance_call, which for a GPU copies every buffer there or back. Each must be of the
// program's device and large enough. An argument that the program ignores may be NULL.
bool th_instance_call_on_device(th_instance *instance, th_device_buffer *const *arguments,
                                th_device_buffer *const *results);

// Lowers `module` in place, and writes its kernels in the language of the options' back end, which
// must be a GPU's. It needs no device.
bool th_emit_kernels(th_op *module, const th_options *options, th_writer *writer, void *data);

TH_END_API

#endif
