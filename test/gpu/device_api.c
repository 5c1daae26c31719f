// Uses device.h on the back end that the argument names, and prints what it sees.
#include "tinyhlo/tinyhlo.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { COUNT = 8 };

static const char doubling[] =
    "func.func @main(%x: tensor<8xf32> {tf.aliasing_output = 0 : i32}) -> tensor<8xf32> {\n"
    "  %y = stablehlo.add %x, %x : tensor<8xf32>\n"
    "  return %y : tensor<8xf32>\n"
    "}\n";

// Three kernels, which make a graph.
static const char chain[] =
    "func.func @main(%x: tensor<200xf32>, %y: tensor<200xf32>) -> tensor<200xf32> {\n"
    "  %0 = stablehlo.add %x, %x : tensor<200xf32>\n"
    "  %1 = stablehlo.optimization_barrier %0 : tensor<200xf32>\n"
    "  %2 = stablehlo.multiply %1, %1 : tensor<200xf32>\n"
    "  %3 = stablehlo.optimization_barrier %2 : tensor<200xf32>\n"
    "  %4 = stablehlo.subtract %3, %y : tensor<200xf32>\n"
    "  return %4 : tensor<200xf32>\n"
    "}\n";

static const char endless[] =
    "func.func @main(%x: tensor<i32>) -> tensor<i32> {\n"
    "  %y = stablehlo.while(%i = %x) : tensor<i32> cond {\n"
    "    %goes_on = stablehlo.compare GE, %i, %x : (tensor<i32>, tensor<i32>) -> tensor<i1>\n"
    "    stablehlo.return %goes_on : tensor<i1>\n"
    "  } do {\n"
    "    %next = stablehlo.multiply %i, %i : tensor<i32>\n"
    "    stablehlo.return %next : tensor<i32>\n"
    "  }\n"
    "  return %y : tensor<i32>\n"
    "}\n";

static void require(bool holds) {
  if (!holds) {
    printf("failed: %s\n", th_device_error());
    exit(EXIT_FAILURE);
  }
}

static th_program *compile(const char *text, th_device *device) {
  th_context *context = th_context_create();
  th_register_compiler(context);
  th_options *options = th_options_create(context);
  th_options_set_device(options, device);
  th_program *program =
      th_compile(th_parse(context, (th_text){text, strlen(text)}, "text"), options);
  th_context_destroy(context);
  require(program);
  return program;
}

typedef struct {
  th_program *program;
  th_device_buffer *buffer;
} doubler;

static void *double_ten_times(void *data) {
  doubler *job = data;
  th_instance *instance = th_instance_create(job->program, NULL);
  for (int i = 0; i < 10; i++)
    require(th_instance_call_on_device(instance, &job->buffer, &job->buffer));
  th_instance_destroy(instance);
  return NULL;
}

static void show(const char *label, const th_device_buffer *buffer) {
  float numbers[COUNT];
  require(th_device_buffer_read(buffer, numbers));
  printf("%s: %g %g\n", label, numbers[0], numbers[COUNT - 1]);
}

// Each call has its buffers in other roles.
static void rotate_buffers(th_device *device) {
  enum { SIZE = 200 };
  th_program *program = compile(chain, device);
  th_instance *instance = th_instance_create(program, NULL);
  th_device_buffer *buffers[3];
  for (int i = 0; i < 3; i++) {
    buffers[i] = th_device_buffer_create(device, sizeof(float[SIZE]));
    require(th_device_buffer_write(buffers[i], (float[SIZE]){(float)i}));
  }
  for (int i = 0; i < 4; i++) {
    float numbers[SIZE];
    th_device_buffer *arguments[] = {buffers[i % 3], buffers[(i + 1) % 3]};
    if (th_instance_call_on_device(instance, arguments, &buffers[(i + 2) % 3]) &&
        th_device_buffer_read(buffers[(i + 2) % 3], numbers))
      printf("call %d: %g\n", i, numbers[0]);
    else
      puts(th_instance_error(instance));
  }
  for (int i = 0; i < 3; i++)
    th_device_buffer_destroy(buffers[i]);
  th_instance_destroy(instance);
  th_program_destroy(program);
}

static void refuse(th_program *program, th_device_buffer *argument, th_device_buffer *result) {
  th_instance *instance = th_instance_create(program, NULL);
  require(!th_instance_call_on_device(instance, &argument, &result));
  puts(th_instance_error(instance));
  th_instance_destroy(instance);
}

static void *cancel_soon(void *instance) {
  usleep(20000);
  th_instance_cancel(instance);
  return NULL;
}

static void cancel(th_device *device) {
  th_program *program = compile(endless, device);
  th_instance *instance = th_instance_create(program, NULL);
  pthread_t thread;
  pthread_create(&thread, NULL, cancel_soon, instance);
  require(!th_instance_call(instance, (void *[]){&(int32_t){1}}, (void *[]){&(int32_t){0}}));
  pthread_join(thread, NULL);
  puts(th_instance_error(instance));
  th_instance_destroy(instance);
  th_program_destroy(program);
}

static void use_in_child(th_device_buffer *buffer) {
  fflush(stdout);
  if (!fork()) {
    require(!th_device_buffer_read(buffer, (float[COUNT]){0}));
    puts(th_device_error());
    fflush(stdout);
    _exit(0);
  }
  wait(NULL);
}

int main(int argc, char **argv) {
  th_backend backend =
      argc > 1 && strcmp(argv[1], "cuda") == 0 ? TH_BACKEND_CUDA : TH_BACKEND_OPENCL;
  th_device *device = th_device_create(backend, 0), *other = th_device_create(backend, 0);
  require(device && other && *th_device_name(device));
  th_program *program = compile(doubling, device);
  th_device_buffer *x = th_device_buffer_create(device, sizeof(float[COUNT]));
  th_device_buffer *y = th_device_buffer_create(device, sizeof(float[COUNT]));
  th_device_buffer *small = th_device_buffer_create(device, 4);
  th_device_buffer *foreign = th_device_buffer_create(other, sizeof(float[COUNT]));
  require(th_device_buffer_write(x, (float[COUNT]){1, 2, 3, 4, 5, 6, 7, 8}) &&
          th_device_buffer_copy(y, x));
  rotate_buffers(device);
  cancel(device);
  th_device_destroy(device); // its buffers and its program keep it
  th_device_destroy(other);

  pthread_t thread;
  pthread_create(&thread, NULL, double_ten_times, &(doubler){program, x});
  double_ten_times(&(doubler){program, y});
  pthread_join(thread, NULL);
  show("one thread", x);
  show("another", y);

  refuse(program, small, y);
  refuse(program, x, foreign);
  th_program *for_cpu = compile(doubling, NULL);
  refuse(for_cpu, x, y);
  require(!th_device_buffer_copy(x, small));
  puts(th_device_error());
  require(!th_device_create(backend, 99));
  puts(th_device_error());
  require(!th_device_buffer_create(device, (size_t)1 << 50));
  puts(th_device_error());
  use_in_child(x);

  th_program_destroy(for_cpu);
  th_program_destroy(program);
  th_device_buffer *buffers[] = {x, y, small, foreign};
  for (int i = 0; i < TH_COUNT(buffers); i++)
    th_device_buffer_destroy(buffers[i]);
}
