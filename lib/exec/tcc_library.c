// Compiles in memory with libtcc. This is the only file that knows it.
//
// The build renames four of libtcc's imports to the th_tcc_ names below. Three are variables of
// libc, which code that is not position-independent cannot reach from a shared library. The fourth
// is mprotect: libtcc would make pages of the heap writable and executable at once, and end the
// process where that is denied.
#include "exec/code.h"
#include "exec/process.h"
#include "tinyhlo/context.h"

#include <errno.h>
#include <libtcc.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MESSAGE_SIZE = 256 };
// libtcc ends the process if it runs out of memory, so there must be room for the most it may need.
enum { LEAST_ROOM = 4 << 20, ROOM_PER_CHARACTER = 32 };

// Relocated code. Generated C writes no variable of its own, so all of it can be read-only.
typedef struct {
  char *pages;
  size_t size;
  TCCState *state; // if that owns the pages
} image;

// ---- libtcc's imports, which are used under the process's lock

FILE *th_tcc_stdout, *th_tcc_stderr;
char **th_tcc_environ;
static image *relocating;

// Only notes which pages hold code.
int th_tcc_mprotect(void *pages, size_t size, int protection) {
  if (!(protection & PROT_EXEC))
    return mprotect(pages, size, protection);
  if (relocating->state)
    *relocating = (image){pages, size, relocating->state};
  return 0;
}

// ---- Executable memory

static bool map_zeros(image *image, int flags) {
  void *pages = mmap(image->pages, image->size, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0);
  image->pages = pages == MAP_FAILED ? NULL : pages;
  return image->pages;
}

// Under PR_SET_MDWE no page may become executable, but a file may be mapped so from the start.
static bool make_executable(const image *image) {
  if (!image->size || mprotect(image->pages, image->size, PROT_READ | PROT_EXEC) == 0)
    return true;
  int file = th_create_memory_file((th_text){image->pages, image->size});
  if (file < 0)
    return false;
  bool is_mapped = mmap(image->pages, image->size, PROT_READ | PROT_EXEC, MAP_PRIVATE | MAP_FIXED,
                        file, 0) != MAP_FAILED;
  int error = errno;
  close(file);
  errno = error;
  return is_mapped;
}

static void unload(void *handle) {
  image *image = handle;
  if (image->state) {
    if (image->pages)
      map_zeros(image, MAP_FIXED); // they go back to malloc
    th_process_lock();
    tcc_delete(image->state);
    th_process_unlock();
  } else if (image->pages) {
    munmap(image->pages, image->size);
  }
  free(image);
}

// ---- Compiling

// It must not allocate, since nothing may jump out of libtcc.
static void keep_message(void *message, const char *text) {
  snprintf(message, MESSAGE_SIZE, "%s", text);
}

// What tcc's own code uses. The text holds the addresses of everything else.
static void add_support(TCCState *state) {
  static const char *const functions[] = {"memmove",       "memset",       "__floatundisf",
                                          "__floatundidf", "__fixunssfdi", "__fixunsdfdi",
                                          "__fixsfdi",     "__fixdfdi"};
  static const float minus_zero_f32 = -0.0F;
  static const double minus_zero_f64 = -0.0;
  for (int i = 0; i < TH_COUNT(functions); i++)
    tcc_add_symbol(state, functions[i], (void *)th_rt_lookup(TH_RT_BASELINE, functions[i]));
  tcc_add_symbol(state, "__mzerosf", &minus_zero_f32);
  tcc_add_symbol(state, "__mzerodf", &minus_zero_f64);
}

static bool relocate(TCCState *state, image *image) {
  relocating = image;
#ifdef TCC_RELOCATE_AUTO
  int size = tcc_relocate(state, NULL);
  image->size = (size_t)size;
  return size > 0 && map_zeros(image, 0) && tcc_relocate(state, image->pages) >= 0;
#else // Later versions choose the memory themselves.
  image->state = state;
  return tcc_relocate(state) >= 0;
#endif
}

static th_entry_point *compile(const char *text, image *image, char *message) {
  th_tcc_stdout = stdout;
  th_tcc_stderr = stderr;
  th_tcc_environ = environ;
  TCCState *state = tcc_new();
  if (!state)
    return NULL;
  tcc_set_error_func(state, message, keep_message);
  tcc_set_options(state, "-nostdlib -nostdinc -w " TH_TCC_DEFINITION);
  void *entry = NULL;
  if (tcc_set_output_type(state, TCC_OUTPUT_MEMORY) >= 0 && tcc_compile_string(state, text) >= 0) {
    add_support(state);
    entry = relocate(state, image) ? tcc_get_symbol(state, TH_ENTRY_SYMBOL) : NULL;
  }
  if (!image->state)
    tcc_delete(state);
  return (th_entry_point *)entry;
}

bool th_load_with_tcc(th_attr *location, th_c_source *source, th_code *code) {
  const char *text = th_buffer_string(&source->text);
  char message[MESSAGE_SIZE] = "out of memory";
  bool has_room = th_system_has_room(LEAST_ROOM + ROOM_PER_CHARACTER * source->text.size);
  image *image = has_room ? calloc(1, sizeof *image) : NULL;
  if (!image)
    return th_error(location, "libtcc failed: %s", message);
  th_process_lock();
  th_entry_point *entry = compile(text, image, message);
  th_process_unlock();
  if (entry && make_executable(image)) {
    *code = (th_code){entry, image, unload};
    return true;
  }
  int error = errno;
  unload(image);
  return entry ? th_error(location, "cannot get executable memory for the program: %s",
                          strerror(error))
               : th_error(location, "libtcc failed: %s", message);
}
