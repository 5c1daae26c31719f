// Reads .safetensors files. A file is the length of a header in 8 bytes, the header, and the
// elements, which are row-major and little-endian. The header is JSON, and counts from its own end:
//
//   {"w": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}, "__metadata__": {...}}
//
// The index of a model in several shards says which file beside it holds each weight:
//
//   {"weight_map": {"w": "model-00001-of-00002.safetensors"}}
#include "ir/number.h"
#include "support/text.h"
#include "tensor/weights.h"

#include <jansson.h>

enum { LENGTH_SIZE = 8, MAX_JSON_SIZE = 100000000 }; // the format's own limit

static const struct {
  const char *name;
  th_dtype dtype;
} dtypes[] = {
    {"BOOL", {'b', 1, NULL}},
    {"I8", {'i', 1, NULL}},
    {"I16", {'i', 2, NULL}},
    {"I32", {'i', 4, NULL}},
    {"I64", {'i', 8, NULL}},
    {"U8", {'u', 1, NULL}},
    {"U16", {'u', 2, NULL}},
    {"U32", {'u', 4, NULL}},
    {"U64", {'u', 8, NULL}},
    {"F16", {'f', 2, NULL}},
    {"F32", {'f', 4, NULL}},
    {"F64", {'f', 8, NULL}},
    {"C64", {'c', 8, NULL}},
    {"BF16", {'V', 2, "bf16"}},
    {"F8_E4M3", {'V', 1, "f8E4M3FN"}},
    {"F8_E4M3FNUZ", {'V', 1, "f8E4M3FNUZ"}},
    {"F8_E5M2", {'V', 1, "f8E5M2"}},
    {"F8_E5M2FNUZ", {'V', 1, "f8E5M2FNUZ"}},
    {"F8_E8M0", {'V', 1, "f8E8M0FNU"}},
};

static th_dtype find_dtype(th_context *owner, const char *name) {
  for (int i = 0; i < TH_COUNT(dtypes); i++)
    if (strcmp(dtypes[i].name, name) == 0)
      return dtypes[i].dtype;
  return (th_dtype){'V', 0, th_context_format(owner, "%s", name)};
}

// Replaces `*object`.
static bool parse_object(const th_weights_file *file, th_text text, json_t **object) {
  if (text.size > MAX_JSON_SIZE)
    return th_weights_refuse(file, "has %zu bytes of JSON, but the limit is %d", text.size,
                             MAX_JSON_SIZE);
  json_error_t error;
  json_decref(*object);
  *object = json_loadb(text.at, text.size, JSON_REJECT_DUPLICATES, &error);
  if (!*object && !error.text[0]) // Jansson says nothing of most allocations that fail
    th_heap_exhausted(&file->reader->context->heap);
  if (!*object)
    return th_weights_refuse(file, "has malformed JSON at line %d, column %d: %s", error.line,
                             error.column, error.text);
  return json_is_object(*object) || th_weights_refuse(file, "has JSON that is not an object");
}

// ---- One file

// No file can have a header of 4 GiB.
bool th_is_safetensors(th_text contents) {
  return contents.size >= LENGTH_SIZE && th_load_bits(contents.at, LENGTH_SIZE) <= UINT32_MAX;
}

static bool read_sizes(json_t *list, th_dims *sizes) {
  sizes->count = 0;
  if (!json_is_array(list) || json_array_size(list) > TH_MAX_RANK)
    return false;
  for (size_t i = 0; i < json_array_size(list); i++) {
    json_t *size = json_array_get(list, i);
    if (!json_is_integer(size) || json_integer_value(size) < 0)
      return false;
    th_dims_add(sizes, json_integer_value(size));
  }
  return true;
}

// `unclaimed` counts down the bytes of `data`, so that weights cannot overlap to fill the memory.
static bool add_weight(const th_weights_file *file, const char *key, json_t *entry, th_text data,
                       size_t *unclaimed) {
  const char *dtype_name = json_string_value(json_object_get(entry, "dtype"));
  th_dims shape, range;
  if (!dtype_name || !read_sizes(json_object_get(entry, "shape"), &shape) ||
      !read_sizes(json_object_get(entry, "data_offsets"), &range) || range.count != 2 ||
      range.at[0] > range.at[1])
    return th_weights_refuse(
        file, "does not give '%s' a dtype, a shape of up to %d sizes, and two data_offsets", key,
        TH_MAX_RANK);
  if ((uint64_t)range.at[1] > data.size)
    return th_weights_refuse(file,
                             "is truncated: '%s' ends %lld bytes after the header, but only %zu "
                             "follow it",
                             key, (long long)range.at[1], data.size);

  th_context *owner = file->reader->weights->context;
  th_dtype dtype = find_dtype(owner, dtype_name);
  th_text bytes = {data.at + range.at[0], (size_t)(range.at[1] - range.at[0])};
  int64_t count = th_ints_product(th_dims_ints(&shape)), size;
  if (dtype.size &&
      (count < 0 || !th_checked_multiply(count, dtype.size, &size) || (size_t)size != bytes.size))
    return th_weights_refuse(file, "gives '%s' %zu bytes, which do not make %s of the shape %s",
                             key, bytes.size, dtype_name,
                             th_ints_str(file->reader->context, th_dims_ints(&shape)));
  if (bytes.size > *unclaimed)
    return th_weights_refuse(file, "has weights that overlap");
  *unclaimed -= bytes.size;
  int64_t *sizes = th_arena_copy(&owner->arena, shape.at, sizeof *sizes * (size_t)shape.count);
  th_weights_add(file, (th_weight){th_context_format(owner, "%s", key),
                                   .data = {bytes, file->contents.memory}, .dtype = dtype,
                                   .shape = {sizes, shape.count}});
  return true;
}

// With a `weight_map`, adds only the weights that it puts in `shard`, and takes them out of it.
static bool read_shard(const th_weights_file *file, json_t *weight_map, const char *shard) {
  th_text contents = file->contents.bytes;
  size_t length = th_load_bits(contents.at, LENGTH_SIZE);
  if (length > contents.size - LENGTH_SIZE)
    return th_weights_refuse(file, "is truncated: it ends within its header, after %zu bytes",
                             contents.size);
  th_text header = {contents.at + LENGTH_SIZE, length};
  th_text data = {header.at + length, contents.size - LENGTH_SIZE - length};
  if (!parse_object(file, header, &file->reader->header))
    return false;
  size_t unclaimed = data.size;
  const char *key;
  json_t *entry;
  json_object_foreach(file->reader->header, key, entry) {
    const char *holder = json_string_value(json_object_get(weight_map, key));
    if (strcmp(key, "__metadata__") == 0 || (weight_map && (!holder || strcmp(holder, shard) != 0)))
      continue;
    if (!add_weight(file, key, entry, data, &unclaimed))
      return false;
    json_object_del(weight_map, key);
  }
  return true;
}

bool th_read_safetensors(const th_weights_file *file) { return read_shard(file, NULL, NULL); }

// ---- Shards

static th_text skip_byte_order_mark(th_text text) {
  size_t size = th_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
  return (th_text){text.at + size, text.size - size};
}

bool th_is_safetensors_index(th_text contents) {
  th_text text = skip_byte_order_mark(contents);
  size_t at = 0;
  while (at < text.size && text.at[at] && strchr(" \t\r\n", text.at[at]))
    at++;
  return at < text.size && text.at[at] == '{';
}

// Reads the shard that holds the first weight that is left in the map.
static bool read_next_shard(const th_weights_file *index, json_t *weight_map) {
  th_context *owner = index->reader->weights->context;
  const char *key =
      th_context_format(owner, "%s", json_object_iter_key(json_object_iter(weight_map)));
  const char *name = json_string_value(json_object_get(weight_map, key));
  if (!name || strchr(name, '/'))
    return th_weights_refuse(index, "does not put '%s' in a file of its own folder", key);
  const char *slash = strrchr(index->path, '/');
  int folder_size = slash ? (int)(slash + 1 - index->path) : 0;
  const char *path = th_context_format(owner, "%.*s%s", folder_size, index->path, name);
  th_weights_file shard;
  if (!th_weights_map(index->reader, path, &shard))
    return false;
  if (!th_is_safetensors(shard.contents.bytes))
    return th_weights_refuse_format(&shard, "a .safetensors file");
  return read_shard(&shard, weight_map, path + folder_size) &&
         (!json_object_get(weight_map, key) ||
          th_weights_refuse(&shard, "lacks '%s', which %s puts there", key, index->path));
}

bool th_read_safetensors_index(const th_weights_file *file) {
  if (!parse_object(file, skip_byte_order_mark(file->contents.bytes), &file->reader->index))
    return false;
  json_t *weight_map = json_object_get(file->reader->index, "weight_map");
  if (!json_is_object(weight_map))
    return th_weights_refuse(file, "has no weight_map, so it is not a .safetensors.index.json");
  while (json_object_size(weight_map))
    if (!read_next_shard(file, weight_map))
      return false;
  return true;
}
