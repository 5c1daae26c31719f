// Version 0.115 of the PJRT C API, as far as the plugin uses it. Every function takes one struct
// that starts with its size. Those that differ only in their fields' names share a struct here.
// check_abi.py compares all of it with upstream's header.
#ifndef TINYHLO_PJRT_ABI_H
#define TINYHLO_PJRT_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
  PJRT_MAJOR = 0,
  PJRT_MINOR = 115,
  PJRT_LAYOUTS_EXTENSION = 4,
  PJRT_SHARDINGS_EXTENSION = 19
};

typedef enum {
  PJRT_CANCELLED = 1,
  PJRT_INVALID_ARGUMENT = 3,
  PJRT_RESOURCE_EXHAUSTED = 8,
  PJRT_UNIMPLEMENTED = 12,
  PJRT_INTERNAL,
} pjrt_code;

enum { PJRT_TOKEN = 23 };              // elements.c has the other element types
enum { PJRT_INTEGERS = 2 };            // the kind of a named value
enum { PJRT_IMMUTABLE_ZERO_COPY = 2 }; // how long host data is lent
enum { PJRT_LAYOUT_BY_ORDER, PJRT_LAYOUT_BY_STRIDES };

typedef struct pjrt_error pjrt_error;
typedef struct pjrt_event pjrt_event;
typedef struct pjrt_device pjrt_device;
typedef struct pjrt_memory pjrt_memory;
typedef struct pjrt_buffer pjrt_buffer;
typedef struct pjrt_executable pjrt_executable; // loaded or not

#define PJRT_STRUCT(name, ...)                                                                     \
  typedef struct {                                                                                 \
    size_t struct_size;                                                                            \
    const void *extension;                                                                         \
    __VA_ARGS__                                                                                    \
  } pjrt_##name

// clang-format off

// ---- Parts

typedef struct { size_t struct_size; int type; const void *next; } pjrt_extension;

typedef struct {
  size_t struct_size, instance_size;
  const void *extension;
  void (*destroy)(pjrt_error *error);
  void (*message)(const pjrt_error *error, const char **at, size_t *size);
  pjrt_code (*code)(const pjrt_error *error);
  void (*visit_payloads)(const pjrt_error *error, void *visitor, void *data);
} pjrt_error_methods;

PJRT_STRUCT(memory_methods, size_t instance_size;
  void *(*get_data)(pjrt_memory *memory, const void *key);
  void (*set_data)(pjrt_memory *memory, const void *key, void *data, void (*destroy)(void *)););
PJRT_STRUCT(version, int major; int minor;);
PJRT_STRUCT(named_value, const char *name; size_t name_size; int kind; const int64_t *value; size_t count;);
PJRT_STRUCT(program, char *code; size_t size; const char *format; size_t format_size;);
// By order, `values` lists the dimensions from minor to major. Else they are strides in bytes.
PJRT_STRUCT(layout_data, const int64_t *values; size_t count; const int64_t *tiles;
  const size_t *tile_ranks; size_t tile_count;);
PJRT_STRUCT(layout, pjrt_layout_data data; int kind;);
PJRT_STRUCT(execute_options, void *sends; void *receives; size_t send_count; size_t receive_count;
  int launch; const int64_t *kept; size_t kept_count;);

// ---- Arguments that many functions share

PJRT_STRUCT(nothing, );
PJRT_STRUCT(handle, void *self;);
PJRT_STRUCT(get_bool, void *self; bool value;);
PJRT_STRUCT(get_int, void *self; int value;);
PJRT_STRUCT(get_size, void *self; size_t value;);
PJRT_STRUCT(get_pointer, void *self; const void *value;);
PJRT_STRUCT(get_list, void *self; const void *at; size_t count;);
PJRT_STRUCT(get_counted, void *self; size_t count; const void *at;);
PJRT_STRUCT(get_lists, void *self; size_t count; const void *at; const size_t *sizes;);
PJRT_STRUCT(get_owned, void *self; const void *at; size_t count; void *owner; void (*release)(void *owner););
PJRT_STRUCT(look_up, void *self; int id; const void *value;);

// ---- The others

PJRT_STRUCT(attributes, const pjrt_named_value *at; size_t count;);
PJRT_STRUCT(on_ready, pjrt_event *event; void (*callback)(pjrt_error *error, void *data); void *data;);
PJRT_STRUCT(create_client, const pjrt_named_value *options; size_t option_count; void *get;
  void *get_data; void *put; void *put_data; const void *client;);
PJRT_STRUCT(assign_devices, void *client; int replicas; int partitions; size_t count; int *devices;);
PJRT_STRUCT(default_layout, void *self; int element; const int64_t *shape; size_t rank; const void *layout;);

PJRT_STRUCT(from_host, void *client; const void *data; int element; const int64_t *shape; size_t rank;
  const int64_t *strides; size_t stride_count; int semantics; void *device; pjrt_memory *memory;
  const pjrt_layout *layout; pjrt_event *done; pjrt_buffer *buffer;);
PJRT_STRUCT(create_view, void *client; void *data; const int64_t *shape; size_t rank; int element;
  const pjrt_layout *layout; void *device; void (*release)(void *data, void *owner); void *owner;
  intptr_t stream; pjrt_buffer *buffer; pjrt_memory *memory;);
PJRT_STRUCT(create_buffer, void *client; const int64_t *shape; size_t rank; int element;
  const pjrt_layout *layout; void *device; pjrt_memory *memory; pjrt_buffer *buffer;);
PJRT_STRUCT(to_host, pjrt_buffer *buffer; const pjrt_layout *layout; void *data; size_t size; pjrt_event *done;);
PJRT_STRUCT(copy_buffer, pjrt_buffer *buffer; void *place; pjrt_buffer *copy;);

PJRT_STRUCT(compile, void *client; const pjrt_program *program; const char *options;
  size_t options_size; pjrt_executable *executable;);
PJRT_STRUCT(deserialize, void *client; const char *bytes; size_t size; pjrt_executable *executable;
  const char *options; size_t options_size;);
PJRT_STRUCT(get_program, pjrt_executable *executable; pjrt_program *program;);
PJRT_STRUCT(memory_stats, pjrt_executable *executable; int64_t code; int64_t arguments; int64_t results;
  int64_t aliased; int64_t temporary; int64_t host_code; int64_t host_arguments; int64_t host_results;
  int64_t host_aliased; int64_t host_temporary; int64_t peak; int64_t total;);
PJRT_STRUCT(execute, pjrt_executable *executable; const pjrt_execute_options *options;
  pjrt_buffer *const *const *arguments; size_t device_count; size_t argument_count;
  pjrt_buffer **const *results; pjrt_event **done; void *device;);

// clang-format on

#endif
