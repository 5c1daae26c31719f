// Writes a file of bytecode. The ops are encoded first, which fills the tables.
#include "bytecode/encoder.h"
#include "support/text.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/bytecode.h"

// ---- Tables. Each name and entry is a group of its own, so none need be sorted by dialect.

static void encode_group(th_encoder *encoder, th_text dialect) {
  th_attr *name = th_attr_get_text(encoder->context, dialect);
  th_encode_unsigned(encoder, (uint64_t)th_string_index(encoder, &encoder->dialects, name));
  th_encode_unsigned(encoder, 1);
}

static void encode_name(th_encoder *encoder, th_attr *name) {
  th_encode_flagged(encoder, (uint64_t)th_string_index(encoder, &encoder->strings, name), false);
}

static void encode_sizes(th_encoder *encoder, const th_entry_table *table) {
  for (int i = 0; i < table->entries.count; i++) {
    th_encoded_entry entry = table->entries.at[i];
    encode_group(encoder, th_text_of(entry.dialect));
    th_encode_flagged(encoder, entry.bytes.size + entry.data.size, !entry.is_text);
  }
}

static void encode_entry_sizes(th_encoder *encoder) {
  th_encode_unsigned(encoder, (uint64_t)encoder->attrs.entries.count);
  th_encode_unsigned(encoder, (uint64_t)encoder->types.entries.count);
  encode_sizes(encoder, &encoder->attrs);
  encode_sizes(encoder, &encoder->types);
}

static void encode_dialects(th_encoder *encoder) {
  th_buffer names = th_context_buffer(encoder->context), *section = encoder->out;
  encoder->out = &names;
  th_encode_unsigned(encoder, (uint64_t)encoder->names.strings.count);
  for (int i = 0; i < encoder->names.strings.count; i++) {
    const char *name = th_attr_string(encoder->names.strings.at[i]);
    size_t dot = strcspn(name, ".");
    encode_group(encoder, (th_text){name, dot});
    encode_name(encoder, th_attr_get_string(encoder->context, name + dot + !!name[dot]));
  }
  encoder->out = section;
  th_encode_unsigned(encoder, (uint64_t)encoder->dialects.strings.count);
  for (int i = 0; i < encoder->dialects.strings.count; i++)
    encode_name(encoder, encoder->dialects.strings.at[i]);
  th_buffer_add_bytes(section, names.at, names.size);
  th_buffer_free(&names);
}

static void encode_strings(th_encoder *encoder) {
  int count = encoder->strings.strings.count;
  th_attr **strings = encoder->strings.strings.at;
  th_encode_unsigned(encoder, (uint64_t)count);
  for (int i = count - 1; i >= 0; i--)
    th_encode_unsigned(encoder, th_attr_text(strings[i]).size + 1);
  for (int i = 0; i < count; i++)
    th_buffer_add_bytes(encoder->out, th_attr_string(strings[i]),
                        th_attr_text(strings[i]).size + 1);
}

// Each is a blob that holds the index of a dictionary.
static void encode_properties(th_encoder *encoder) {
  th_encode_unsigned(encoder, (uint64_t)encoder->properties.count);
  for (int i = 0; i < encoder->properties.count; i++) {
    uint64_t index = (uint64_t)encoder->properties.at[i];
    th_encode_unsigned(encoder, (uint64_t)th_encoded_size(index));
    th_encode_unsigned(encoder, index);
  }
}

// ---- The file

typedef struct {
  th_op *module;
  bool is_portable;
  th_writer *writer;
  void *data;
} write_job;

static void add_section(th_encoder *encoder, th_buffer *file, th_section which) {
  th_buffer *section = encoder->out;
  encoder->out = file;
  th_encode_byte(encoder, (int)which);
  th_encode_unsigned(encoder, section->size);
  th_buffer_add_bytes(file, section->at, section->size);
  section->size = 0;
  encoder->out = section;
}

// Returns their size. Without a job they are only counted.
static size_t write_entries(const th_entry_table *table, const write_job *job) {
  size_t size = 0;
  for (int i = 0; i < table->entries.count; i++) {
    th_encoded_entry entry = table->entries.at[i];
    size += entry.bytes.size + entry.data.size;
    if (job)
      job->writer(job->data, entry.bytes.at, entry.bytes.size);
    if (job && entry.data.size)
      job->writer(job->data, entry.data.at, entry.data.size);
  }
  return size;
}

static void encode_sections(th_encoder *encoder, th_op *module, th_buffer *file) {
  static const struct {
    th_section which;
    void (*encode)(th_encoder *encoder);
  } tables[] = {{TH_SECTION_ENTRY_SIZES, encode_entry_sizes},
                {TH_SECTION_DIALECTS, encode_dialects},
                {TH_SECTION_STRINGS, encode_strings},
                {TH_SECTION_PROPERTIES, encode_properties}};
  th_buffer section = th_context_buffer(encoder->context);
  encoder->out = &section;
  th_encode_module(encoder, module);
  add_section(encoder, file, TH_SECTION_OPS);
  for (int i = 0; i < TH_COUNT(tables); i++) {
    tables[i].encode(encoder);
    add_section(encoder, file, tables[i].which);
  }
  encoder->out = file;
  th_buffer_free(&section);
}

static bool write_file(void *data) {
  const write_job *job = data;
  th_context *context = th_op_context(job->module);
  th_encoder encoder = {.context = context, .arena = th_context_scratch(context)};
  if (job->is_portable && !(encoder.portable = th_codec_find(context, th_text_of("vhlo"))))
    return th_error(th_op_loc(job->module), "a portable artifact needs th_register_compiler");
  const char *producer = job->is_portable ? TH_PORTABLE_PRODUCER : "tinyhlo";

  th_buffer file = th_context_buffer(context);
  encoder.out = &file;
  th_buffer_add(&file, TH_BYTECODE_MAGIC);
  th_encode_unsigned(&encoder, TH_BYTECODE_NEWEST);
  th_buffer_add_bytes(&file, producer, strlen(producer) + 1);
  encode_sections(&encoder, job->module, &file);
  th_encode_byte(&encoder, TH_SECTION_ENTRIES);
  th_encode_unsigned(&encoder,
                     write_entries(&encoder.attrs, NULL) + write_entries(&encoder.types, NULL));
  if (!encoder.has_failed) {
    job->writer(job->data, file.at, file.size);
    write_entries(&encoder.attrs, job);
    write_entries(&encoder.types, job);
  }
  th_buffer_free(&file);
  th_arena_free(&encoder.arena);
  return !encoder.has_failed;
}

static bool run(write_job job) {
  return th_op_verify(job.module) && th_context_guard(th_op_context(job.module), write_file, &job);
}

bool th_op_write_bytecode(th_op *module, th_writer *writer, void *data) {
  return run((write_job){module, false, writer, data});
}

bool th_op_write_portable_artifact(th_op *module, th_writer *writer, void *data) {
  return run((write_job){module, true, writer, data});
}
