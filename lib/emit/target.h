// A target holds all that differs between the ways of writing C. The lowering and the emitter ask
// it for facts, and never which one it is.
#ifndef TINYHLO_EMIT_TARGET_H
#define TINYHLO_EMIT_TARGET_H

#include "emit/emit.h"

typedef struct th_emitter th_emitter;

struct th_c_target {
  // ---- What the lowering must produce

  // The option of --select-strips: which ops of a fusion are left to loops.
  const char *fusions;
  bool can_profile; // the code runs in an instance, which keeps its timings

  // ---- How the code reaches what lies outside it

  // Each declares what it must, and returns the C that stands for the kernel or for the address of
  // the bytes. Threads are reached through the kernel th_rt_parallel_for.
  const char *(*import_kernel)(th_emitter *emitter, const th_rt_kernel *kernel);
  const char *(*import_constant)(th_emitter *emitter, th_text bytes);
  // These add what comes before the declarations, and after the functions. `end` may be NULL.
  void (*begin)(th_emitter *emitter, th_buffer *out);
  void (*end)(th_emitter *emitter, th_buffer *out);
  const char *globals;   // the memory of the mutable globals, as a u8*
  const char *stop_flag; // set when the call is cancelled or has failed; NULL if there is none
  bool knows_hosts;      // the host's functions are registered before compiling
  bool keeps_signature;  // an entry that was not lowered is an ordinary function
  // The row for a function without a body, or NULL.
  const th_rt_kernel *(*find_kernel)(const char *name);
  // Writes the head of the entry, if that is no th_entry_point; else NULL.
  void (*begin_entry)(th_emitter *emitter);

  // ---- How C is spelled

  const char *entry_storage, *helper_storage, *constant_storage;
  const char *long_suffix; // of a literal of 64 bits
  // What a pointer's type starts with, for a memref without a memory space and for one with it.
  const char *spaces[2];
  const char *shared_storage;   // declares an alloca that has a memory space; or NULL
  const char *independent_loop; // comes before a loop whose rounds may be vectorised
  const char *out_of_line;      // marks a function that must not be inlined
  bool sees_prototypes;         // those of the kernels themselves, with their types of pointers
  bool converts_addresses;      // a constant's address becomes any pointer without a cast

  // ---- What the C compiler is like

  // It inlines, vectorises and keeps variables in registers. If not, the fewest tokens are best.
  bool optimizes;
  bool is_cpp;
  bool has_machine_code;      // lib/x86 compiles the loops of a lowered program
  bool folds_in_long_double;  // so that two constants of f64 would be rounded twice
  bool needs_short_functions; // its time grows faster than a function's length; see parts.c
};

// Defines u8, f32 and the rest, from stdint.h's types and the macro TH_ALIASED.
void th_add_short_types(th_buffer *out);

#endif
