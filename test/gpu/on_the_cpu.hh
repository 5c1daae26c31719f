// Lets a C++ compiler take CUDA C. The threads of a group are coroutines, which run from the last
// to the first up to each barrier, so that a missing one shows.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <utility>

#define __device__
#define __global__
#define __shared__ static
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __launch_bounds__(threads)

static struct { unsigned x; } threadIdx, blockIdx;
static ucontext_t scheduler, contexts[1024];
static char stacks[1024][1 << 16];
static unsigned waiting;
static void (*current)(void **);
static void **current_parameters;

static void __syncthreads() {
  waiting++;
  swapcontext(&contexts[threadIdx.x], &scheduler);
}

static void run_current() { current(current_parameters); }

static void run_group(unsigned threads) {
  waiting = 0;
  for (threadIdx.x = threads; threadIdx.x--;) {
    if (threadIdx.x + 1 < threads && !waiting) { // the kernel has no barrier
      run_current();
      continue;
    }
    ucontext_t *context = &contexts[threadIdx.x];
    getcontext(context);
    context->uc_stack = {stacks[threadIdx.x], 0, sizeof *stacks};
    context->uc_link = &scheduler;
    makecontext(context, run_current, 0);
    swapcontext(&scheduler, context);
  }
  while (waiting) {
    if (waiting != threads) {
      fputs("only some threads of a group reached a barrier\n", stderr);
      abort();
    }
    for (waiting = 0, threadIdx.x = threads; threadIdx.x--;)
      swapcontext(&scheduler, &contexts[threadIdx.x]);
  }
}

template <class... Types, size_t... places>
static void call(void (*kernel)(Types...), void **parameters, std::index_sequence<places...>) {
  kernel(*(Types *)parameters[places]...);
}

template <class... Types> static void call(void (*kernel)(Types...), void **parameters) {
  call(kernel, parameters, std::index_sequence_for<Types...>());
}

template <class... Types> constexpr int count_parameters(void (*)(Types...)) {
  return sizeof...(Types);
}

struct kernel {
  bool (*run)(unsigned groups, unsigned threads, void **parameters);
  int parameter_count;
};

#define LAUNCHER(name, bound)                                                                      \
  static bool run_##name(unsigned groups, unsigned threads, void **parameters) {                   \
    current = [](void **given) { call(name, given); };                                             \
    current_parameters = parameters;                                                               \
    for (blockIdx.x = groups; threads <= bound && blockIdx.x--;)                                   \
      run_group(threads);                                                                          \
    return threads <= bound;                                                                       \
  }                                                                                                \
  extern "C" const kernel kernel_##name = {run_##name, count_parameters(name)};
