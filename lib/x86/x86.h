// Compiles a loop of a lowered program to x86-64 machine code. libtcc keeps every variable in
// memory and has no vectors, so the C that it gets only steers, and calls this for its loops.
//
//   control.c     walks the loop, and writes instructions on virtual registers, with the help of
//                 compute.c and the files for each kind of op
//   vectorize.c   does so for a loop whose rounds are independent, a vector of them at a time
//   allocate.c    gives each virtual register a real one, or a place on the stack
//   encode.c      writes the bytes
#ifndef TINYHLO_X86_X86_H
#define TINYHLO_X86_X86_H

#include "runtime/table.h"
#include "support/arena.h"
#include "support/buffer.h"
#include "tinyhlo/op.h"

typedef struct {
  th_rt_isa isa;       // AVX2 or better
  th_arena *constants; // which lasts as long as the code
  void *data;
  // The kernel that a call or an op of math stands for, or NULL.
  const th_rt_kernel *(*kernel_of)(void *data, th_op *op);
  // The number under which a kernel's call reports a failure.
  int (*site_of)(void *data, th_op *call);
} th_x86_host;

// The code is a `void (th_rt_env *env, int64_t *slots)` that may lie at any address. It finds each
// input at the start of a slot, and leaves the loop's results in the first slots.
typedef struct {
  TH_VECTOR(th_value *) inputs; // what the loop uses from outside, and the globals
  bool may_stop;                // it returns early if the call is cancelled or fails
} th_x86_loop;

// For an scf.for or an scf.while. Returns false, and reports nothing, if it holds what only C can
// do. Otherwise it adds to `code`, and `compiled` lasts as long as `arena`.
bool th_x86_compile(const th_x86_host *host, th_op *loop, th_arena *arena, th_x86_loop *compiled,
                    th_buffer *code);

#endif
