// A message of Protocol Buffers is a list of fields. Each starts with its number and its kind, and
// holds a number of seven bits a byte, or so many bytes.
#include "plugin.h"

enum { NUMBER, EIGHT_BYTES, BYTES, FOUR_BYTES = 5 };
enum { LONGEST_NUMBER = 10 };

// The numbers of the fields, from XLA's compile_options.proto and xla_data.proto.
enum { BUILD_OPTIONS = 3, DEVICE_ASSIGNMENT = 9 };
enum { REPLICA_COUNT = 1, COMPUTATION_COUNT, COMPUTATION_DEVICES, REPLICA_DEVICE_IDS = 1 };
enum { TYPE = 1, TILE_DIMENSIONS = 3, TILE_DEVICES, PARTS, REPLICATES_LAST, LAST_DIMENSIONS = 8 };
enum { REPLICATED, TUPLE = 2, OTHER, UNREDUCED = 6 };

// ---- Reading

static uint64_t take_number(th_text *rest) {
  uint64_t number = 0;
  for (int shift = 0, byte = 0x80; byte & 0x80 && rest->size; shift += 7, rest->size--) {
    byte = (unsigned char)*rest->at++;
    number |= shift < 64 ? (uint64_t)(byte & 0x7f) << shift : 0;
  }
  return number;
}

// The bytes of the next field of that number. Their address is NULL if there is none.
static th_text take_field(th_text *rest, unsigned wanted) {
  while (rest->size) {
    uint64_t key = take_number(rest), kind = key & 7;
    uint64_t size = kind == EIGHT_BYTES ? 8 : kind == FOUR_BYTES ? 4 : take_number(rest);
    th_text field = {rest->at, kind == NUMBER ? 0 : size < rest->size ? size : rest->size};
    *rest = (th_text){rest->at + field.size, rest->size - field.size};
    if (key >> 3 == wanted && kind == BYTES)
      return field;
  }
  return (th_text){0};
}

th_text pjrt_find_assignment(th_text options) {
  th_text build = take_field(&options, BUILD_OPTIONS);
  return take_field(&build, DEVICE_ASSIGNMENT);
}

bool pjrt_read_assignment(th_text assignment, int replicas, int partitions, int64_t *ids) {
  for (int partition = 0; partition < partitions; partition++) {
    th_text computation = take_field(&assignment, COMPUTATION_DEVICES);
    th_text list = take_field(&computation, REPLICA_DEVICE_IDS);
    int replica = 0;
    for (; replica < replicas && list.size; replica++)
      ids[replica * partitions + partition] = (int64_t)take_number(&list);
    if (replica < replicas || list.size)
      return false;
  }
  return !take_field(&assignment, COMPUTATION_DEVICES).at;
}

// ---- Writing. A list may repeat its field, which spares finding its size first.

static char *add_number(char *at, uint64_t number) {
  for (; number > 0x7f; number >>= 7)
    *at++ = (char)(number | 0x80);
  *at++ = (char)number;
  return at;
}

static char *add_field(char *at, unsigned field, int64_t number) {
  return add_number(add_number(at, field << 3 | NUMBER), (uint64_t)number);
}

static char *add_bytes(char *at, unsigned field, const char *start, const char *end) {
  at = add_number(add_number(at, field << 3 | BYTES), (uint64_t)(end - start));
  return (char *)memcpy(at, start, (size_t)(end - start)) + (end - start);
}

th_text pjrt_write_assignment(pjrt_executable *executable, const int64_t *ids) {
  int replicas = executable->replicas, partitions = executable->partitions;
  size_t row = (size_t)(replicas + 4) * LONGEST_NUMBER;
  char *list = pjrt_allocate(executable, (size_t)partitions + 3, row), *computation = list + row,
       *start = computation + row;
  char *at = add_field(add_field(start, REPLICA_COUNT, replicas), COMPUTATION_COUNT, partitions);
  for (int partition = 0; partition < partitions; partition++) {
    char *end = list;
    for (int replica = 0; replica < replicas; replica++)
      end = add_number(end, (uint64_t)ids[replica * partitions + partition]);
    at = add_bytes(at, COMPUTATION_DEVICES, computation,
                   add_bytes(computation, REPLICA_DEVICE_IDS, list, end));
  }
  return (th_text){start, (size_t)(at - start)};
}

th_text pjrt_write_sharding(pjrt_executable *executable, th_attr *tiling) {
  if (!tiling)
    return (th_text){"", 0};
  th_ints shape = th_type_shape(th_attr_type(tiling)), devices = th_attr_ints(tiling);
  bool has_terms = shape.at[shape.count - 2] > 1, has_copies = shape.at[shape.count - 1] > 1;
  char *start =
      pjrt_allocate(executable, (size_t)shape.count + (size_t)devices.count + 3, LONGEST_NUMBER);
  char *at = add_field(start, TYPE, OTHER);
  for (int i = 0; i < shape.count; i++)
    if (i < shape.count - 2 || shape.at[i] > 1)
      at = add_field(at, TILE_DIMENSIONS, shape.at[i]);
  for (int i = 0; i < devices.count; i++)
    at = add_field(at, TILE_DEVICES, devices.at[i]);
  if (has_terms)
    at = add_field(at, LAST_DIMENSIONS, UNREDUCED);
  if (has_copies)
    at = has_terms ? add_field(at, LAST_DIMENSIONS, REPLICATED)
                   : add_field(at, REPLICATES_LAST, true);
  return (th_text){start, (size_t)(at - start)};
}

th_text pjrt_write_shardings(pjrt_executable *executable, const pjrt_signature *signature) {
  if (signature->count == 1)
    return (th_text){signature->shardings[0], signature->sharding_sizes[0]};
  size_t size = LONGEST_NUMBER;
  for (size_t i = 0; i < signature->count; i++)
    size += 1 + LONGEST_NUMBER + signature->sharding_sizes[i];
  char *start = pjrt_allocate(executable, size, 1), *at = add_field(start, TYPE, TUPLE);
  for (size_t i = 0; i < signature->count; i++)
    at = add_bytes(at, PARTS, signature->shardings[i],
                   signature->shardings[i] + signature->sharding_sizes[i]);
  return (th_text){start, (size_t)(at - start)};
}
