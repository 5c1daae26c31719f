// A PJRT plugin, whose devices are threads, processes or GPUs. Work is done before a call returns,
// so events are born ready. The exception tells when borrowed memory is given
// back.
#ifndef TINYHLO_PJRT_PLUGIN_H
#define TINYHLO_PJRT_PLUGIN_H

#include "abi.h"
#include "functions.h"
#include "host.h"
#include "tinyhlo/tinyhlo.h"

#include <pthread.h>
#include <setjmp.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#define PJRT_DECLARE(name, arguments, function) pjrt_error *pjrt_##function(pjrt_##arguments *args);
#define PJRT_IGNORE(name)
// NOLINTBEGIN(readability-redundant-declaration): one function may serve several rows
PJRT_FUNCTIONS(PJRT_DECLARE, PJRT_IGNORE)
PJRT_LAYOUT_FUNCTIONS(PJRT_DECLARE)
PJRT_SHARDING_FUNCTIONS(PJRT_DECLARE)
// NOLINTEND(readability-redundant-declaration)

// ---- api.c. Both answer with a list that needs no freeing.

pjrt_error *pjrt_give_list(pjrt_get_list *args, const void *at, size_t count);
pjrt_error *pjrt_lend_list(pjrt_get_owned *args, const void *at, size_t count);

// ---- events.c

pjrt_error *pjrt_fail(pjrt_code code, const char *format, ...) TH_PRINTF(2);
pjrt_error *pjrt_out_of_memory(void);

// These two need no freeing.
extern pjrt_event pjrt_ready, pjrt_cancelled;
// Both its receiver and pjrt_event_finish must let go of it. NULL if memory runs out.
pjrt_event *pjrt_event_create(void);
void pjrt_event_finish(pjrt_event *event);

// ---- devices.c

enum { PJRT_MEMORY_KINDS = 3 };

// The kinds of memory differ only in name.
extern const char *const pjrt_memory_kinds[PJRT_MEMORY_KINDS];
// NULL, or any other name, gives the first.
int pjrt_memory_kind_named(const char *name);

struct pjrt_memory {
  const pjrt_memory_methods *methods;
  pjrt_device *device;
  int kind;
  struct pjrt_attachment *attachments;
};

// It is its own description.
struct pjrt_device {
  int id, process;
  bool is_own;    // of this process
  th_device *gpu; // or NULL
  pjrt_memory memories[PJRT_MEMORY_KINDS];
  char name[32], description[48];
};

// All clients share these. A list of devices goes by their ids.
extern struct pjrt_devices {
  pjrt_device **all;
  pjrt_memory **own_memories;
  int count, first_own, own_count;
  int process, process_count;
} pjrt_devices;

// Makes them as the environment says, at the first call.
pjrt_error *pjrt_open_devices(void);

// ---- elements.c

typedef struct {
  const char *name; // as the text writes it
  int size, width;  // bytes here, and bits
  int ffi_code;
} pjrt_element;

// By PJRT's code. NULL if there is no such element.
const pjrt_element *pjrt_element_of(int code);
// Of a tensor, a number or a token. 0 if PJRT has no such element.
int pjrt_element_code(th_type *type);

// ---- storage.c

// A run of bytes that buffers and running calls share.
typedef struct pjrt_storage {
  atomic_int references;
  void *data; // on a GPU, the th_device_buffer
  th_device *gpu;
  size_t capacity;                          // 0 if the bytes are borrowed
  void (*release)(void *data, void *owner); // gives borrowed bytes back
  void *owner;
} pjrt_storage;

// These three return NULL if memory runs out, or the GPU fails. `gpu` is NULL for the host's
// memory, which is aligned to TH_WORKSPACE_ALIGNMENT.
pjrt_storage *pjrt_storage_create(th_device *gpu, size_t size);
pjrt_storage *pjrt_storage_copy(th_device *gpu, const pjrt_storage *source, size_t size);
pjrt_storage *pjrt_storage_borrow(void *data, void (*release)(void *, void *), void *owner);
// Accepts NULL.
void pjrt_storage_release(pjrt_storage *storage);

// ---- buffer.c

typedef struct {
  int element, rank;
  const int64_t *dims;
  size_t size; // in bytes
} pjrt_shape;

struct pjrt_buffer {
  pjrt_shape shape;
  pjrt_memory *memory;
  pjrt_storage *storage; // NULL once it is deleted
  bool was_cancelled;    // the call that should have filled it was
  bool is_destroyed;
  int loans;            // views of its bytes that others hold
  pjrt_storage *loaned; // what they view
  int64_t dims[];
};

static inline th_device *pjrt_gpu_of(const pjrt_buffer *buffer) {
  return buffer->memory->device->gpu;
}
// It has no storage yet. NULL if memory runs out.
pjrt_buffer *pjrt_buffer_create(const pjrt_shape *shape, pjrt_memory *memory);
// Gives a new reference to its storage, unless it has no contents.
pjrt_error *pjrt_buffer_read(pjrt_buffer *buffer, pjrt_storage **storage);
// Deletes the buffer, unless others view its bytes.
void pjrt_buffer_give_up(pjrt_buffer *buffer);

// ---- layouts.c. Every buffer is row-major.

const void *pjrt_row_major(int rank);
// Strides in bytes. `layout` may be NULL.
pjrt_error *pjrt_strides_of(const pjrt_shape *shape, const pjrt_layout *layout, int64_t *strides);
bool pjrt_is_row_major(const pjrt_shape *shape, const int64_t *strides);
void pjrt_copy_strided(const pjrt_shape *shape, char *to, const int64_t *to_strides,
                       const char *from, const int64_t *from_strides);

// ---- compile.c

// The arguments or the results, with tokens. PJRT wants each fact as a list of its own.
typedef struct {
  size_t count;
  pjrt_shape *shapes;
  int *places; // among the program's, which has no tokens: -1 for those
  int *elements;
  int64_t *dims;
  size_t *ranks, *memory_name_sizes;
  const char **memory_names;
  int *memory_kinds;
  const void **layouts;
  const char **shardings; // NULL on one device
  size_t *sharding_sizes;
} pjrt_signature;

typedef struct pjrt_allocation pjrt_allocation;

struct pjrt_executable {
  atomic_int references;
  atomic_bool is_deleted;
  th_program *program;
  bool has_loop;
  pjrt_signature arguments, results;
  int *donors; // for each result an argument, or -1
  th_text name;
  th_text shown;  // to jaxlib: the source, or on several devices an outline
  th_text stored; // the size of `assignment`, that, and the source

  int replicas, partitions;
  th_text assignment; // a DeviceAssignmentProto
  // Of its devices, those of this process; and the replica and the partition of each.
  pjrt_device **devices;
  int (*logical_ids)[2];
  int device_count;

  _Atomic(th_instance *) idle; // kept between calls
  pjrt_allocation *allocations;
  jmp_buf *on_exhaustion; // while it is being compiled
};

// Zeroed, and freed with the executable, which is being compiled. Never returns NULL.
void *pjrt_allocate(pjrt_executable *executable, size_t count, size_t size);
// Has `finish` called before what has been allocated so far is freed.
void pjrt_on_release(pjrt_executable *executable, void (*finish)(void *data), void *data);
// A copy, with a zero after it.
void *pjrt_keep(pjrt_executable *executable, const void *data, size_t size);

// ---- protos.c: the few messages of XLA's that the plugin reads or writes

// The DeviceAssignmentProto of a CompileOptionsProto. Empty if it has none.
th_text pjrt_find_assignment(th_text options);
// Fills in the id of each replica's partitions. Fails unless it has just so many.
bool pjrt_read_assignment(th_text assignment, int replicas, int partitions, int64_t *ids);
th_text pjrt_write_assignment(pjrt_executable *executable, const int64_t *ids);
// An OpSharding for an attribute tinyhlo.tiling, which may be NULL.
th_text pjrt_write_sharding(pjrt_executable *executable, th_attr *tiling);
// One OpSharding for all of a signature's values: a tuple, unless there is just one.
th_text pjrt_write_shardings(pjrt_executable *executable, const pjrt_signature *signature);

// ---- outline.c

// A module with the types and the shardings of `entry`, and nothing of its body.
th_text pjrt_write_outline(pjrt_executable *executable, th_op *entry);

// ---- ffi_call.c

// Adds a target to `options` that calls the handler for this one op, and renames the op to suit.
bool pjrt_bind_ffi(pjrt_executable *executable, th_op *op, const pjrt_target *handler, int number,
                   th_options *options);

#endif
