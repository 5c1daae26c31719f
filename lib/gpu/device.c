// Devices and their buffers, over either driver.
#include "exec/process.h"
#include "exec/program.h"
#include "gpu/driver.h"

#include <stdio.h>
#include <stdlib.h>

static _Thread_local char last_error[1000];

const char *th_device_error(void) { return last_error; }

bool th_gpu_fail(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(last_error, sizeof last_error, format, arguments);
  va_end(arguments);
  return false;
}

bool th_gpu_load_library(const th_library *library, void *addresses) {
  const char *failure = th_library_load(library, addresses);
  return !failure || th_gpu_fail("%s", failure);
}

// ---- Devices

const th_gpu_driver *th_gpu_driver_of(th_backend backend) {
  return backend == TH_BACKEND_CUDA     ? &th_cuda_driver
         : backend == TH_BACKEND_OPENCL ? &th_opencl_driver
                                        : NULL;
}

th_device *th_device_create(th_backend backend, int index) {
  const th_gpu_driver *driver = th_gpu_driver_of(backend);
  th_device *device = driver ? calloc(1, driver->device_size) : NULL;
  if (!device) {
    th_gpu_fail(driver ? "out of memory" : "only the back ends cuda and opencl have devices");
    return NULL;
  }
  *device = (th_device){driver, backend, 1, .generation = th_process_generation()};
  if (driver->open(device, index))
    return device;
  th_device_destroy(device);
  return NULL;
}

bool th_device_is_own(const th_device *device) {
  return device->generation == th_process_generation();
}

bool th_device_is_usable(const th_device *device) {
  return th_device_is_own(device) ||
         th_gpu_fail("the child of a fork cannot use its parent's device");
}

th_device *th_device_retain(th_device *device) {
  device->references++;
  return device;
}

void th_device_destroy(th_device *device) {
  if (!device || --device->references)
    return;
  if (th_device_is_own(device))
    device->driver->close(device);
  free(device);
}

const char *th_device_name(const th_device *device) { return device->name; }

void th_options_set_device(th_options *options, th_device *device) {
  options->device = device;
  if (device)
    options->backend = device->backend;
}

// ---- Buffers

th_device_buffer *th_device_buffer_create(th_device *device, size_t size) {
  th_device_buffer *buffer = malloc(sizeof *buffer);
  if (!buffer) {
    th_gpu_fail("out of memory");
    return NULL;
  }
  *buffer = (th_device_buffer){device, .size = size};
  if (th_device_is_usable(device) && device->driver->allocate(buffer)) {
    th_device_retain(device);
    return buffer;
  }
  free(buffer);
  return NULL;
}

void th_device_buffer_destroy(th_device_buffer *buffer) {
  if (!buffer)
    return;
  if (th_device_is_own(buffer->device))
    buffer->device->driver->release(buffer);
  th_device_destroy(buffer->device);
  free(buffer);
}

bool th_gpu_write(th_gpu_address to, const void *data, size_t size) {
  th_device *device = to.buffer->device;
  return !size || (th_device_is_usable(device) && device->driver->write(to, data, size) &&
                   device->driver->wait(device));
}

bool th_gpu_read(th_gpu_address from, void *data, size_t size) {
  th_device *device = from.buffer->device;
  return !size || (th_device_is_usable(device) && device->driver->read(from, data, size) &&
                   device->driver->wait(device));
}

bool th_device_buffer_write(th_device_buffer *buffer, const void *data) {
  return th_gpu_write((th_gpu_address){buffer, 0}, data, buffer->size);
}

bool th_device_buffer_read(const th_device_buffer *buffer, void *data) {
  return th_gpu_read((th_gpu_address){buffer, 0}, data, buffer->size);
}

bool th_device_buffer_copy(th_device_buffer *buffer, const th_device_buffer *source) {
  th_device *device = buffer->device;
  if (source->device != device || source->size != buffer->size)
    return th_gpu_fail("a copy needs two buffers of one size on one device");
  return !buffer->size || buffer == source ||
         (th_device_is_usable(device) &&
          device->driver->copy((th_gpu_address){buffer, 0}, (th_gpu_address){source, 0},
                               buffer->size) &&
          device->driver->wait(device));
}
