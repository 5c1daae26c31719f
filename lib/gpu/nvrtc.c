// NVRTC takes far longer than the rest of a compile, so its cubins go into the cache on disk.
#include "gpu/nvrtc.h"

#include "exec/code.h"
#include "ir/context.h"

#include <stdlib.h>

static bool check(const th_nvrtc *nvrtc, nvrtcResult result) {
  return !result || th_gpu_fail("NVRTC failed: %s", nvrtc->nvrtcGetErrorString(result));
}

bool th_nvrtc_load(th_nvrtc *nvrtc) {
  return th_gpu_load_library(&(th_library){"NVRTC, of the CUDA toolkit",
                                           "libnvrtc.so.13 libnvrtc.so.12 libnvrtc.so ",
                                           TH_NVRTC_FUNCTIONS(TH_FUNCTION_NAME), false},
                             nvrtc) &&
         check(nvrtc, nvrtc->nvrtcVersion(&nvrtc->major, &nvrtc->minor));
}

static void report_log(const th_nvrtc *nvrtc, nvrtcProgram program, nvrtcResult result) {
  size_t size;
  char *log = nvrtc->nvrtcGetProgramLogSize(program, &size) ? NULL : malloc(size);
  if (log && !nvrtc->nvrtcGetProgramLog(program, log))
    th_gpu_fail("NVRTC failed: %s: %s", nvrtc->nvrtcGetErrorString(result), log);
  free(log);
}

static bool compile(const th_nvrtc *nvrtc, const char *source, const char *const *options,
                    int option_count, th_buffer *cubin) {
  nvrtcProgram program;
  if (!check(nvrtc, nvrtc->nvrtcCreateProgram(&program, source, "kernels.cu", 0, NULL, NULL)))
    return false;
  nvrtcResult result = nvrtc->nvrtcCompileProgram(program, option_count, options);
  size_t size;
  bool is_compiled = check(nvrtc, result) &&
                     check(nvrtc, nvrtc->nvrtcGetCUBINSize(program, &size)) &&
                     check(nvrtc, nvrtc->nvrtcGetCUBIN(program, th_buffer_extend(cubin, size)));
  if (result)
    report_log(nvrtc, program, result);
  nvrtc->nvrtcDestroyProgram(&program);
  return is_compiled;
}

bool th_nvrtc_compile(const th_nvrtc *nvrtc, th_context *context, const char *source,
                      int capability, bool use_cache, th_buffer *cubin) {
  // By default it keeps subnormals and rounds quotients and roots correctly, but contracts.
  const char *options[] = {th_context_format(context, "--gpu-architecture=sm_%d", capability),
                           "--fmad=false", "--std=c++17"};
  th_buffer key = th_context_buffer(context);
  th_buffer_format(&key, "NVRTC %d.%d", nvrtc->major, nvrtc->minor);
  for (int i = 0; i < TH_COUNT(options); i++)
    th_buffer_add(&key, options[i]);
  th_buffer_add(&key, source);
  bool is_cached = use_cache && th_cache_fetch(context, th_buffer_text(&key), cubin);
  bool is_compiled = !is_cached && compile(nvrtc, source, options, TH_COUNT(options), cubin);
  if (is_compiled && use_cache)
    th_cache_store(context, th_buffer_text(&key), th_buffer_text(cubin));
  th_buffer_free(&key);
  return is_cached || is_compiled;
}
