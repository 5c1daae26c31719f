// Turns a function of the loop level, and all that it calls, into C.
//
// The entry becomes a th_entry_point. Where its arguments have the attributes below, it was lowered
// from tensors, and each argument is a buffer of the call:
//
//   {tinyhlo.argument = tensor<...>}
//   {tinyhlo.result = tensor<...>}      with tinyhlo.donor = k if argument k is donated to it
//   {tinyhlo.workspace = BYTES}
//
// A function without a body is the host's, or a row of the kernel table, under its own name or that
// in its attribute tinyhlo.import. A kernel's calls pass the th_rt_env and their own number first,
// if its row says so.
#ifndef TINYHLO_EMIT_EMIT_H
#define TINYHLO_EMIT_EMIT_H

#include "runtime/custom_call.h"
#include "runtime/symbols.h"
#include "support/arena.h"
#include "support/buffer.h"

#define TH_ENTRY_SYMBOL "tinyhlo_entry"
#define TH_LINK_SYMBOL "tinyhlo_link"

// `state` is a th_rt_state.
typedef void th_entry_point(void *state, void *const *arguments, void *const *results,
                            void *workspace);
// C for the system compiler holds no address, so that it can be cached. It is handed them instead.
typedef void th_linker(void *const *addresses);

// A way of writing C; see target.h.
typedef struct th_c_target th_c_target;

// As few tokens as can be, with the addresses of kernels and constants in it.
extern const th_c_target th_c_for_tcc;
// The same, with its loops as machine code.
extern const th_c_target th_c_for_tcc_with_avx;
// Defines a th_linker too, and carries the math functions that it inlines.
extern const th_c_target th_c_for_cc;
// Declares the kernels that it calls, and holds its constants.
extern const th_c_target th_c_plain;
// All static; to follow the text of the kernels that it calls.
extern const th_c_target th_c_standalone;
// The same, with its large constants in a file; see runtime/weights_file.h.
extern const th_c_target th_c_standalone_with_file;

enum { TH_WEIGHTS_ALIGNMENT = 64 }; // of each constant in that file, and the size of its heading

// What a call looks like from outside. The lists last as long as the context.
typedef struct {
  th_types arguments, results; // tensors
  const int *donors;           // an argument or -1 for each result
  int64_t workspace_size;
  bool is_lowered;
} th_call_signature;

// Whether the function has the attributes above.
bool th_is_lowered(th_op *function);
// These two are for a function of the loop level. A number stands as a tensor of rank 0.
th_types th_loops_argument_types(th_op *function);
bool th_loops_signature(th_op *function, th_call_signature *signature);

// A call that may fail or is timed.
typedef struct {
  th_attr *location;
  const char *label; // its attribute tinyhlo.label, or NULL
} th_site;

typedef TH_VECTOR(th_site) th_site_list;

// The lists last as long as the context; the caller frees the text.
typedef struct {
  th_buffer text;
  th_site_list sites;                      // site n is at n - 1
  TH_VECTOR(const th_rt_kernel *) kernels; // all that it calls in the runtime
  TH_VECTOR(void *) addresses;             // for the th_linker
  TH_VECTOR(th_attr *) host_functions;     // the names of those that it calls
  int64_t globals_size;                    // of the th_rt_env's `globals`, which start as zeros
  TH_VECTOR(th_text) weights;              // the constants that go into a file, in order
  size_t weights_size;                     // with their padding
} th_c_source;

// The entry's memrefs must be static and row-major, except in plain C, where an entry that was not
// lowered is an ordinary function. Nothing may call it. `hosts` are the functions that the host has
// registered. Constants that the C reaches by address last as long as `owner`, or if that is NULL
// as long as the entry's context.
bool th_emit_loops(th_op *entry, const th_c_target *target, th_rt_isa isa,
                   const th_rt_target *hosts, th_context *owner, th_c_source *source);

// Adds a string literal, in pieces on lines of their own if it is long.
void th_add_c_string(th_buffer *out, th_text text);

// Whether the emitter takes this kind of op. It also needs that no scf.parallel has results, and
// that every func.constant names a function with a body.
bool th_emit_supports(int kind);

#endif
