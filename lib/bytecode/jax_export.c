// The file is a FlatBuffer without a magic number. It starts with the offset of a table. The table
// starts with the distance back to a list of 16-bit numbers: the list's size, the table's, and
// where in the table each field lies. The module's field is the distance to a length and its bytes.
#include "bytecode/jax_export.h"

#include "ir/number.h"

enum { VERSION_FIELD = 0, MODULE_FIELD = 13, FARTHEST_TABLE = 1024 };

// -1 if the number lies outside the file.
static int64_t load(th_text file, int64_t at, int size) {
  return at >= 0 && (uint64_t)at + (uint64_t)size <= file.size
             ? (int64_t)th_load_bits(file.at + at, size)
             : -1;
}

// Where the field lies in the file, or -1.
static int64_t find_field(th_text file, int field) {
  int64_t table = load(file, 0, 4), distance = load(file, table, 4), slot = 4 + 2 * field;
  if (table < 4 || table > FARTHEST_TABLE || distance < 0)
    return -1;
  int64_t list = table - (int32_t)distance, offset = load(file, list + slot, 2);
  return load(file, list, 2) >= slot + 2 && offset >= 4 && offset < load(file, list + 2, 2)
             ? table + offset
             : -1;
}

bool th_is_jax_export(th_text file) {
  return find_field(file, VERSION_FIELD) >= 0 && find_field(file, MODULE_FIELD) >= 0;
}

th_text th_jax_export_module(th_text file) {
  int64_t field = find_field(file, MODULE_FIELD), distance = load(file, field, 4);
  int64_t size = distance < 0 ? -1 : load(file, field + distance, 4), start = field + distance + 4;
  if (size < 0 || (uint64_t)(start + size) > file.size)
    return (th_text){0};
  return (th_text){file.at + start, (size_t)size};
}
