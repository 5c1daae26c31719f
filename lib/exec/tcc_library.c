// Compiles in memory with libtcc. This is the only file that knows it.
#include "exec/code.h"
#include "tinyhlo/context.h"

#include <libtcc.h>
#include <pthread.h>
#include <stdio.h>

enum { MESSAGE_SIZE = 256 };
// libtcc ends the process if it runs out of memory, so there must be room for the most it may need.
enum { LEAST_ROOM = 4 << 20, ROOM_PER_CHARACTER = 32 };

// libtcc compiles in global variables. It has a lock for them, but the first threads to come race
// to set that up.
static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;

// It must not allocate, since nothing may jump out of libtcc.
static void keep_message(void *message, const char *text) {
  snprintf(message, MESSAGE_SIZE, "%s", text);
}

static void unload(void *state) { tcc_delete(state); }

static bool compile(TCCState *state, const char *text) {
  // What tcc's own code calls. The text holds the addresses of everything else.
  static const char *const support[] = {"memmove",       "memset",       "__floatundisf",
                                        "__floatundidf", "__fixunssfdi", "__fixunsdfdi",
                                        "__fixsfdi",     "__fixdfdi"};
  tcc_set_options(state, "-nostdlib -nostdinc -w");
  if (tcc_set_output_type(state, TCC_OUTPUT_MEMORY) < 0 || tcc_compile_string(state, text) < 0)
    return false;
  for (int i = 0; i < TH_COUNT(support); i++)
    tcc_add_symbol(state, support[i], (void *)th_rt_lookup(TH_RT_BASELINE, support[i]));
#ifdef TCC_RELOCATE_AUTO
  return tcc_relocate(state, TCC_RELOCATE_AUTO) >= 0;
#else
  return tcc_relocate(state) >= 0;
#endif
}

bool th_load_with_tcc(th_attr *location, th_c_source *source, th_code *code) {
  const char *text = th_buffer_string(&source->text);
  char message[MESSAGE_SIZE] = "out of memory";
  bool has_room = th_system_has_room(LEAST_ROOM + ROOM_PER_CHARACTER * source->text.size);
  TCCState *state = has_room ? tcc_new() : NULL;
  if (state) {
    tcc_set_error_func(state, message, keep_message);
    pthread_mutex_lock(&turn);
    bool is_compiled = compile(state, text);
    pthread_mutex_unlock(&turn);
    if (is_compiled) {
      *code = (th_code){(th_entry_point *)tcc_get_symbol(state, TH_ENTRY_SYMBOL), state, unload};
      return true;
    }
    tcc_delete(state);
  }
  return th_error(location, "libtcc failed: %s", message);
}
