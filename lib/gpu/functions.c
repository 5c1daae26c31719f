// The rows of the GPU level's own functions, and the C of those that draw random numbers.
#include "gpu/functions.h"

// clang-format off
#define I64 {TH_RT_IS_I64, 0}
static const th_rt_parameter numbers[] = {I64, I64, I64, I64, I64, I64, I64, I64, I64, I64, I64};
// clang-format on

#define DRAWS(count) I64, count, true, numbers, .files = "random_draws.h"

const th_rt_kernel th_gpu_functions[] = {
    [TH_GPU_THREAD] = {"th_gpu_thread", .result = I64},
    [TH_GPU_GROUP] = {"th_gpu_group", .result = I64},
    [TH_GPU_BARRIER] = {.name = "th_gpu_barrier"},
    [TH_GPU_PHILOX] = {"th_gpu_philox", DRAWS(5)},
    [TH_GPU_THREEFRY] = {"th_gpu_threefry", DRAWS(4)},
    [TH_GPU_RANDOM] = {"th_gpu_random", DRAWS(11)},
    [TH_GPU_CHECK] = {.name = "th_gpu_check"},
    [TH_GPU_ASSERT] = {.name = "th_gpu_assert"},
    [TH_GPU_NEXT_STREAM] = {.name = "th_gpu_next_stream"},
    [TH_GPU_GEMM] = {.name = "th_gpu_gemm"},
};

static const char *const texts[TH_GPU_FUNCTION_COUNT] = {
    [TH_GPU_PHILOX] =
        "TH_RT_SMALL u64 th_gpu_philox(u64 key, u64 low, u64 high, u64 block, u64 word) {\n"
        "  th_rt_stream stream = {key, low, high};\n"
        "  uint32_t words[4];\n"
        "  th_rt_philox(stream, block, words);\n"
        "  u64 pair = word < 2 ? (u64)words[1] << 32 | words[0] : (u64)words[3] << 32 | words[2];\n"
        "  return pair >> word % 2 * 32;\n"
        "}\n",
    [TH_GPU_THREEFRY] = "TH_RT_SMALL u64 th_gpu_threefry(u64 key, u64 low, u64 high, u64 block) {\n"
                        "  th_rt_stream stream = {key, low, high};\n"
                        "  return th_rt_threefry(stream, block);\n"
                        "}\n",
    [TH_GPU_RANDOM] =
        "TH_RT_SMALL u64 th_gpu_random(u64 key, u64 low, u64 high, u64 at, u64 a, u64 b,\n"
        "                              i64 kind, i64 bytes, i64 spare, i64 format, i64 seed) {\n"
        "  th_rt_random_descriptor descriptor = {kind, bytes, spare, format, 0, seed, 0, 0};\n"
        "  th_rt_random_job job = {&descriptor, {key, low, high}, a, b};\n"
        "  uint64_t elements[4], each = th_rt_draws_each_block(&descriptor);\n"
        "  th_rt_random_group(&job, at / each, elements);\n"
        "  return elements[at % each];\n"
        "}\n",
};

const th_rt_kernel *th_gpu_find_function(const char *name) {
  for (int i = 0; i < TH_GPU_FUNCTION_COUNT; i++)
    if (strcmp(th_gpu_functions[i].name, name) == 0)
      return &th_gpu_functions[i];
  return th_rt_find_kernel(name);
}

const char *th_gpu_function_text(const th_rt_kernel *function) {
  for (int i = 0; i < TH_GPU_FUNCTION_COUNT; i++)
    if (function == &th_gpu_functions[i])
      return texts[i];
  return NULL;
}
