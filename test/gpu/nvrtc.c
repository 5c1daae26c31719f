// A stand-in for NVRTC. Its "cubin" is a size, and then a shared object for the CPU.
// STAND_IN_KEEP=folder has it save each source there, for the real NVRTC to try.
#include "stand_in.h"

#include <sys/mman.h>
#include <unistd.h>

TH_NVRTC_FUNCTIONS(DECLARE)

enum { OUT_OF_MEMORY = 1, COMPILATION = 6 };

struct th_cuda_object {
  FILE *source, *object;
  size_t size; // of the object, once it is compiled
};

static int programs;
static const char log_text[] = "the stand-in's log";

__attribute__((destructor)) static void check_leaks(void) {
  require(!programs, "programs are destroyed");
}

nvrtcResult nvrtcVersion(int *major, int *minor) {
  MAY_FAIL(OUT_OF_MEMORY);
  *major = *minor = 0; // so that no real one shares its cache
  return 0;
}

const char *nvrtcGetErrorString(nvrtcResult result) {
  return result == COMPILATION ? "NVRTC_ERROR_COMPILATION" : "NVRTC_ERROR_OUT_OF_MEMORY";
}

static void keep(const char *source, const char *folder) {
  char path[1000];
  snprintf(path, sizeof path, "%s/XXXXXX.cu", folder);
  int file = mkstemps(path, (int)strlen(".cu"));
  require(write(file, source, strlen(source)) == (ssize_t)strlen(source) && !close(file),
          "the source can be kept");
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *made, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names) {
  MAY_FAIL(OUT_OF_MEMORY);
  require(name && !header_count && !headers && !header_names, "a program needs no headers");
  if (getenv("STAND_IN_KEEP"))
    keep(source, getenv("STAND_IN_KEEP"));
  nvrtcProgram program = *made = malloc(sizeof *program);
  *program = (struct th_cuda_object){fdopen(memfd_create("source", 0), "w+"),
                                     fdopen(memfd_create("object", 0), "w+"), 0};
  programs++;
  fputs(source, program->source);
  static const char mark[] = "__launch_bounds__(";
  for (const char *at = source; (at = strstr(at, mark));) {
    char *end;
    long bound = strtol(at + strlen(mark), &end, 10);
    at = end + strlen(") ");
    fprintf(program->source, "LAUNCHER(%.*s, %ld)\n", (int)strcspn(at, "("), at, bound);
  }
  return fflush(program->source) ? OUT_OF_MEMORY : 0;
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program) {
  fclose((*program)->source);
  fclose((*program)->object);
  free(*program);
  *program = NULL;
  programs--;
  return 0;
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int count, const char *const *options) {
  MAY_FAIL(COMPILATION);
  require(count >= 2 && strcmp(options[0], "--gpu-architecture=sm_86") == 0,
          "a cubin is for the device's own architecture");
  require(strcmp(options[1], "--fmad=false") == 0, "nothing is contracted");
  // It traps on what a CPU forgives and a GPU does not, such as a misaligned load.
  char command[1000];
  snprintf(command, sizeof command,
           "g++ -x c++ -std=c++17 -w -O1 -ffp-contract=off -shared -fPIC "
           "-fsanitize=alignment,bounds,shift-exponent,float-cast-overflow "
           "-fsanitize-undefined-trap-on-error -include '%s' /dev/fd/%d "
           "-o /proc/%d/fd/%d",
           KERNEL_HEADER, fileno(program->source), getpid(), fileno(program->object));
  if (system(command) != 0)
    return COMPILATION;
  program->size = (size_t)lseek(fileno(program->object), 0, SEEK_END);
  return 0;
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size) {
  require(program, "there is a program");
  *size = sizeof log_text;
  return 0;
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log) {
  require(program, "there is a program");
  memcpy(log, log_text, sizeof log_text);
  return 0;
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size) {
  MAY_FAIL(OUT_OF_MEMORY);
  require(program->size, "a program is compiled before its cubin is taken");
  *size = sizeof(size_t) + program->size;
  return 0;
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *cubin) {
  MAY_FAIL(OUT_OF_MEMORY);
  memcpy(cubin, &program->size, sizeof(size_t));
  return pread(fileno(program->object), cubin + sizeof(size_t), program->size, 0) < 0
             ? OUT_OF_MEMORY
             : 0;
}
