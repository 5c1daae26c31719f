// Runs a program on each back end, and counts the allocations of the whole process by standing in
// for glibc's allocator.
#include <errno.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <tinyhlo/tinyhlo.h>

enum { MAX_BUFFERS = 8, CALLS = 3, THREADS = 3 };

void *real_allocate(size_t alignment, size_t size) __asm__("__libc_memalign");
void *real_calloc(size_t count, size_t size) __asm__("__libc_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__libc_realloc");
void real_free(void *memory) __asm__("__libc_free");

static atomic_long allocated, freed;

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
void *aligned_alloc(size_t alignment, size_t size) {
  allocated++;
  return real_allocate(alignment, size);
}

void *malloc(size_t size) { return aligned_alloc(_Alignof(max_align_t), size); }

int posix_memalign(void **memory, size_t alignment, size_t size) {
  *memory = aligned_alloc(alignment, size);
  return *memory ? 0 : ENOMEM;
}

void *calloc(size_t count, size_t size) {
  allocated++;
  return real_calloc(count, size);
}

void *realloc(void *memory, size_t size) {
  allocated++;
  freed += memory != NULL;
  return real_realloc(memory, size);
}

void free(void *memory) {
  freed += memory != NULL;
  real_free(memory);
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)

static long count_calls(th_program *program) {
  void *arguments[MAX_BUFFERS], *results[MAX_BUFFERS];
  for (int i = 0; i < th_program_argument_count(program); i++)
    arguments[i] = th_tensor_data(th_tensor_create(th_program_argument_type(program, i)));
  for (int i = 0; i < th_program_result_count(program); i++)
    results[i] = th_tensor_data(th_tensor_create(th_program_result_type(program, i)));
  th_instance *instance = th_instance_create(program, NULL);
  long before = allocated;
  for (int i = 0; i < CALLS; i++)
    if (!th_instance_call(instance, arguments, results))
      exit(1);
  long during = allocated - before;
  th_instance_destroy(instance);
  return during;
}

// Returns the number of allocations that the calls made.
static long run(const char *path, th_backend backend) {
  th_context *context = th_context_create();
  th_context_set_handler(context, th_stream_report, stderr);
  th_options *options = th_options_create(context);
  th_options_set_backend(options, backend);
  th_options_set_threads(options, THREADS);
  th_op *module = th_register_compiler(context) ? th_parse_file(context, path) : NULL;
  th_program *program = module ? th_compile(module, options) : NULL;
  if (!program)
    exit(1);
  long during = count_calls(program);
  th_program_destroy(program);
  th_context_destroy(context);
  return during;
}

int main(int argc, char **argv) {
  static const char *const names[] = {"tcc", "cc", "interp"};
  for (th_backend backend = TH_BACKEND_TCC; argc == 2 && backend <= TH_BACKEND_INTERP; backend++) {
    // glibc keeps a few blocks from the first two rounds of threads and of dlopen.
    long during = run(argv[1], backend);
    during += run(argv[1], backend);
    long live = allocated - freed;
    during += run(argv[1], backend);
    printf("%s: allocations in calls %ld, blocks left %ld\n", names[backend], during,
           allocated - freed - live);
  }
}
