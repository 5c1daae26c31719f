// Reads a file of bytecode: finds its sections, indexes its tables, and then reads its ops.
#include "bytecode/decoder.h"
#include "bytecode/jax_export.h"
#include "text/parse_file.h"

#include <inttypes.h>

// ---- Tables

// strings ::= count size* bytes*, where the sizes are in reverse order and count a final zero
static void decode_strings(th_decoder *decoder) {
  int count = th_decode_count(decoder);
  uint64_t *sizes = TH_NEW_ARRAY(&decoder->arena, uint64_t, count);
  for (int i = count - 1; i >= 0; i--)
    sizes[i] = th_decode_unsigned(decoder);
  for (int i = 0; i < count; i++) {
    th_text string = th_decode_bytes(decoder, sizes[i]);
    TH_PUSH(&decoder->arena, &decoder->strings, (th_text){string.at, string.size - !!string.size});
  }
}

static void decode_property_table(th_decoder *decoder) {
  for (int left = decoder->rest.size ? th_decode_count(decoder) : 0; left > 0; left--)
    TH_PUSH(&decoder->arena, &decoder->properties, th_decode_blob(decoder));
}

const th_codec *th_codec_find(th_context *context, th_text name) {
  if (th_text_is(name, "builtin"))
    return &th_builtin_codec;
  if (th_text_is(name, "func"))
    return &th_func_codec;
  for (const th_codec *const *codec = context->codecs; codec && *codec; codec++)
    if (th_text_is(name, (*codec)->dialect))
      return *codec;
  return NULL;
}

// A string whose index has a flag from some version on.
static th_text decode_name(th_decoder *decoder, uint64_t version, bool *flag) {
  *flag = false;
  return decoder->version < version
             ? th_decode_string(decoder)
             : th_decode_string_at(decoder, th_decode_flagged(decoder, flag));
}

// The other tables come in groups, each of one dialect. Returns the size of the group.
static int decode_group(th_decoder *decoder, th_stored_dialect *dialect) {
  uint64_t index = th_decode_unsigned(decoder);
  if (!th_decode_check_index(decoder, index, decoder->dialects.count))
    return 0;
  *dialect = decoder->dialects.at[index];
  return th_decode_count(decoder);
}

static void decode_op_name(th_decoder *decoder, th_stored_dialect dialect) {
  enum { LONGEST = 4096 };
  th_stored_name name = {.dialect = dialect};
  name.name = decode_name(decoder, TH_BYTECODE_PROPERTIES, &name.was_registered);
  th_buffer full = th_context_buffer(decoder->context);
  th_buffer_add_bytes(&full, dialect.name.at, dialect.name.size);
  th_buffer_add(&full, name.name.size ? "." : "");
  th_buffer_add_bytes(&full, name.name.at, name.name.size);
  if (!full.size || full.size > LONGEST || memchr(full.at, '\0', full.size))
    th_decode_damaged(decoder, "an op's name is empty, too long, or holds a zero byte");
  else
    name.info = th_op_info_get(decoder->context, th_buffer_text(&full));
  th_buffer_free(&full);
  TH_PUSH(&decoder->arena, &decoder->names, name);
}

static void decode_dialects(th_decoder *decoder) {
  for (int left = th_decode_count(decoder); left > 0; left--) {
    bool has_version;
    th_text name = decode_name(decoder, TH_BYTECODE_DIALECT_VERSIONS, &has_version);
    TH_PUSH(&decoder->arena, &decoder->dialects,
            (th_stored_dialect){name, th_codec_find(decoder->context, name)});
    if (has_version)
      th_decode_section(decoder, &(th_section){0});
  }
  if (decoder->version >= TH_BYTECODE_OPTIONAL_LOCATIONS)
    th_decode_unsigned(decoder); // the number of names
  while (decoder->rest.size) {
    th_stored_dialect dialect;
    for (int left = decode_group(decoder, &dialect); left > 0 && !decoder->has_failed; left--)
      decode_op_name(decoder, dialect);
  }
}

// Takes the next `size` bytes of `data`, which is another section than the one being read.
static th_text take(th_decoder *decoder, th_text *data, uint64_t size) {
  th_text outer = th_decode_enter(decoder, *data), bytes = th_decode_bytes(decoder, size);
  *data = th_decode_enter(decoder, outer);
  return bytes;
}

static void decode_entry_sizes(th_decoder *decoder, th_text data) {
  int attr_count = th_decode_count(decoder);
  th_decode_count(decoder); // the rest are types
  while (decoder->rest.size) {
    th_stored_entry entry = {0};
    for (int left = decode_group(decoder, &entry.dialect); left > 0; left--) {
      bool has_code;
      entry.bytes = take(decoder, &data, th_decode_flagged(decoder, &has_code));
      entry.is_text = !has_code;
      if (decoder->attrs.count < attr_count)
        TH_PUSH(&decoder->arena, &decoder->attrs, entry);
      else
        TH_PUSH(&decoder->arena, &decoder->types, entry);
    }
  }
}

// blob ::= alignment size padding bytes
static th_text decode_resource_blob(th_decoder *decoder, th_text bytes) {
  th_text outer = th_decode_enter(decoder, bytes);
  uint64_t alignment = th_decode_unsigned(decoder), size = th_decode_unsigned(decoder);
  th_decode_padding(decoder, alignment);
  th_text blob = th_decode_bytes(decoder, size);
  th_decode_leave(decoder, outer);
  return blob;
}

// The groups of other owners come first, and then those of dialects, which attributes refer to.
static void decode_resource_sizes(th_decoder *decoder, th_text data) {
  for (int foreign = th_decode_count(decoder); decoder->rest.size; foreign -= foreign > 0) {
    th_decode_unsigned(decoder); // the owner
    for (int left = th_decode_count(decoder); left > 0; left--) {
      th_stored_resource resource = {.name = th_decode_string(decoder)};
      th_text bytes = take(decoder, &data, th_decode_unsigned(decoder));
      if (th_decode_byte(decoder) == TH_RESOURCE_BLOB && bytes.size)
        resource.blob = decode_resource_blob(decoder, bytes);
      if (!foreign)
        TH_PUSH(&decoder->arena, &decoder->resources, resource);
    }
  }
}

// ---- The file

static void decode_header(th_decoder *decoder) {
  th_decode_bytes(decoder, strlen(TH_BYTECODE_MAGIC));
  decoder->version = th_decode_unsigned(decoder);
  th_text producer = {decoder->rest.at, 0};
  while (th_decode_byte(decoder))
    producer.size++;
  decoder->producer = th_attr_str(th_attr_get_text(decoder->context, producer));
  if (decoder->version > TH_BYTECODE_NEWEST)
    th_decode_newer(decoder, "version %" PRIu64 " of the format", decoder->version);
}

static void find_sections(th_decoder *decoder, th_text sections[TH_SECTION_COUNT]) {
  while (decoder->rest.size) {
    th_section which;
    th_text bytes = th_decode_section(decoder, &which);
    if (sections[which].at)
      th_decode_damaged(decoder, "a section comes twice");
    sections[which] = bytes;
  }
  bool is_whole = sections[TH_SECTION_PROPERTIES].at || decoder->version < TH_BYTECODE_PROPERTIES;
  for (int i = 0; i <= TH_SECTION_OPS; i++)
    is_whole &= sections[i].at != NULL;
  if (!is_whole)
    th_decode_byte(decoder); // which reports that the file ends too soon
}

static void decode_sections(th_decoder *decoder, th_block *block) {
  static const th_section order[] = {TH_SECTION_STRINGS,        TH_SECTION_PROPERTIES,
                                     TH_SECTION_DIALECTS,       TH_SECTION_ENTRY_SIZES,
                                     TH_SECTION_RESOURCE_SIZES, TH_SECTION_OPS};
  th_text sections[TH_SECTION_COUNT] = {0};
  find_sections(decoder, sections);
  decoder->is_in_section = true;
  if (!sections[TH_SECTION_RESOURCES].at)
    sections[TH_SECTION_RESOURCES] = decoder->rest;
  for (int i = 0; i < TH_COUNT(order); i++) {
    if (!sections[order[i]].at)
      continue;
    th_text outer = th_decode_enter(decoder, sections[order[i]]);
    switch (order[i]) {
    case TH_SECTION_STRINGS: decode_strings(decoder); break;
    case TH_SECTION_PROPERTIES: decode_property_table(decoder); break;
    case TH_SECTION_DIALECTS: decode_dialects(decoder); break;
    case TH_SECTION_ENTRY_SIZES: decode_entry_sizes(decoder, sections[TH_SECTION_ENTRIES]); break;
    case TH_SECTION_OPS: th_decode_ops(decoder, block); break;
    default: decode_resource_sizes(decoder, sections[TH_SECTION_RESOURCES]);
    }
    th_decode_leave(decoder, outer);
  }
}

th_op *th_decode_file(th_context *context, th_text file, const char *name) {
  th_text bytecode = th_is_jax_export(file) ? th_jax_export_module(file) : file;
  th_point origin = {.file = th_context_add_file(context, th_attr_get_string(context, name))};
  th_decoder decoder = {context,  th_context_scratch(context),
                        bytecode, bytecode,
                        origin,   .text_left = 64 * file.size + (64 << 20)};
  th_block *block = th_block_create(context, (th_types){0});
  th_op *module = NULL;
  if (!bytecode.at) {
    th_decode_fail(&decoder, "this export of JAX is truncated: it ends after %zu bytes", file.size);
  } else if (!th_text_starts_with(bytecode, TH_BYTECODE_MAGIC)) {
    th_decode_fail(&decoder, "this looks like an export of JAX, but holds no bytecode");
  } else {
    decode_header(&decoder);
    decode_sections(&decoder, block);
  }
  if (!decoder.has_failed)
    module = th_module_of_block(context, block, origin);
  for (int i = 0; module && i < decoder.dialects.count; i++) {
    const th_codec *codec = decoder.dialects.at[i].codec;
    if (codec && codec->finish)
      codec->finish(module);
  }
  th_arena_free(&decoder.arena);
  return module;
}
