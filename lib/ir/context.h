// The inside of a context, for the library's own use.
#ifndef TINYHLO_IR_CONTEXT_H
#define TINYHLO_IR_CONTEXT_H

#include "runtime/float_mode.h"
#include "support/buffer.h"
#include "support/map.h"
#include "tinyhlo/context.h"

// Is told of changes to the IR, so that a pattern driver can follow what its patterns do through
// the ordinary API.
typedef struct th_listener {
  // The op was put into a block, or its operands, attributes or result types changed.
  void (*op_changed)(struct th_listener *self, th_op *op);
  // One use of the value has gone.
  void (*use_dropped)(struct th_listener *self, th_value *value);
  // If set, gives what may take the place of a value of `type`, for a value of another type.
  th_value *(*adapt)(struct th_listener *self, th_value *value, th_type *type);
} th_listener;

// How the layer above writes types and attributes, which messages need.
typedef struct {
  void (*write_type)(th_buffer *out, th_type *type);
  void (*write_attr)(th_buffer *out, th_attr *attr);
} th_describer;

// Bytes that dense attributes refer to where they lie: see sharing.h.
typedef struct {
  th_text bytes;
  struct th_shared *memory; // which holds them
} th_shared_bytes;

struct th_context {
  th_heap heap;
  th_arena arena;

  th_set nodes;
  th_attr *unknown_location;
  TH_VECTOR(th_attr *) files; // the names of the texts that have been parsed
  TH_VECTOR(th_dialect *) dialects;
  th_map op_infos; // by full name, a string attribute
  bool allows_unregistered;
  struct th_op_info *failed_build; // of the op that stands for one that could not be built

  th_listener *listener;
  uint64_t changes; // grows with every change to the IR
  th_op *verified;  // the latest op that passed the verifier, and `changes` at that time
  uint64_t changes_when_verified;

  th_diagnostic_handler *handler;
  void *handler_data;
  int64_t error_count;
  bool explains, traces_patterns;
  th_buffer *decline_reason; // if set, th_decline writes here instead of reporting
  th_describer describer;
  bool is_guarded;
  th_rt_float_mode host_mode; // which the outermost guard has swapped out
  th_map descriptions;        // the text of each type and attribute that a message has shown

  TH_VECTOR(struct th_shared *) shared; // these two belong to sharing.c
  struct th_context_link *link;
  struct th_shared *borrowed; // and these three to derived.c
  th_shared_bytes derived_room;
  size_t derived_size;
  // For work on large constants, while compiling; or NULL. The core library lacks the pool's code.
  struct th_rt_pool *pool;
  void (*run_on_pool)(void *pool, void (*tasks)(void *, int64_t, int64_t), void *closure,
                      int64_t count);

  void *pass_registry;                  // belongs to lib/pass
  const struct th_codec *const *codecs; // of lib/bytecode; the last is NULL
};

// A context without any dialect.
th_context *th_context_create_bare(th_describer describer);

// An empty arena for temporary data, which the caller frees.
static inline th_arena th_context_scratch(th_context *context) {
  return (th_arena){.heap = &context->heap};
}

// An empty buffer, which the caller frees.
static inline th_buffer th_context_buffer(th_context *context) {
  return (th_buffer){.heap = &context->heap};
}

// These call the host, in its own floating-point mode. There must be a handler.
void th_context_write(th_context *context, th_writer *writer, void *data, th_text text);
void th_context_call_handler(th_context *context, th_severity severity, th_attr *location,
                             const char *message);

// Frees the buffer, and returns a copy of its text that lasts as long as the context.
const char *th_context_keep(th_context *context, th_buffer *buffer);

// Adds the file's contents to the buffer, or reports why it cannot.
bool th_context_read_file(th_context *context, const char *path, th_buffer *contents);

#endif
