// What lets a compiled program outlive the context that it came from: large constants that several
// contexts own together, a link that knows whether a context still lives, and copying between
// contexts.
#ifndef TINYHLO_IR_SHARING_H
#define TINYHLO_IR_SHARING_H

#include "ir/context.h"

// ---- Large strings, which hold the bytes of dense attributes

// One of this size or more lasts until every context that shares it is destroyed.
enum { TH_SHARED_STRING_SIZE = 16 << 10 };

// Memory for the node of such a string, whose bytes come `head` bytes in and start a cache line.
void *th_context_allocate_shared(th_context *context, size_t head, size_t size);
// Has the bytes of a dense attribute of any context last as long as `owner` too. False if they are
// too few for that, and should be copied.
bool th_context_share_data(th_context *owner, th_attr *dense);
// The part of th_context_destroy that comes before its heap is freed.
void th_context_release_shared(th_context *context);

// ---- Bytes that dense attributes refer to where they lie, such as those of a mapped file

// Both last at least as long as `owner`, and have NULL for `memory` if they fail. New bytes start a
// cache line.
th_shared_bytes th_context_try_allocate_bytes(th_context *owner, size_t size);
// The file is mapped for reading. A failure sets errno.
th_shared_bytes th_context_map_file(th_context *owner, const char *path);

// As th_attr_get_dense, but unless they are few or a splat the bytes are neither copied nor read.
// The type's context becomes an owner of their memory. The attribute is then equal only to those
// that refer to the same place.
th_attr *th_attr_get_shared_dense(th_type *type, th_shared_bytes data);

// ---- Links. Any thread may use one, even while another destroys its context.

typedef struct th_context_link th_context_link;

// A link to `target`, which lasts as long as `owner`.
th_context_link *th_context_link_to(th_context *owner, th_context *target);
bool th_link_is_alive(const th_context_link *link);
// Hands an error to the context's handler, and changes nothing in the context. Once that is
// destroyed this does nothing, so `location` may be of it.
void th_link_report(th_context_link *link, th_attr *location, const char *message);
// Tells the context's link, if it has one, of a new handler.
void th_context_update_link(th_context *context);

// ---- import.c. These only read what they copy, so several threads may copy one thing.

// Start with `th_importer importer = {context, th_context_scratch(context)}`, and free the arena.
typedef struct th_importer {
  th_context *context; // that gets the copies
  th_arena arena;
  th_map copies; // of nodes, ops and values
  // If set, gives the location of each op's copy.
  th_attr *(*locate)(struct th_importer *self, th_op *op);
} th_importer;

// The definitions of a user's dialect may not outlast its context. So its types become `none`, its
// attributes `unit`, and its ops unregistered.
th_type *th_import_type(th_importer *importer, th_type *type);
// Only the first block of each region is copied.
th_op *th_import_op(th_importer *importer, th_op *op);

#endif
