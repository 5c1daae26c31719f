// The inside of the bytecode reader, and what a dialect's codec may use of it. The first error
// empties the input, so every later step fails too, and quietly: it gives 0, NULL or an empty run.
#ifndef TINYHLO_BYTECODE_DECODER_H
#define TINYHLO_BYTECODE_DECODER_H

#include "bytecode/codec.h"
#include "bytecode/format.h"
#include "ir/op.h"
#include "support/text.h"
#include "tinyhlo/attr.h"

typedef struct {
  th_text name;
  const th_codec *codec; // or NULL
} th_stored_dialect;

typedef struct {
  th_stored_dialect dialect;
  th_text name; // without the dialect's
  bool was_registered;
  th_op_info *info;
} th_stored_name;

// An attribute or a type, which is decoded when it is first used.
typedef struct {
  th_stored_dialect dialect;
  th_text bytes;
  bool is_text;
  void *node;
  size_t expanded_size; // its bytes, and those of all that it refers to, each time that it does
} th_stored_entry;

typedef struct {
  th_text name, blob; // the blob's `at` is NULL if its data was left out
} th_stored_resource;

struct th_decoder {
  th_context *context;
  th_arena arena;
  th_text file, rest;
  th_point origin; // the file as a whole
  bool has_failed;
  bool is_in_section; // then missing bytes mean damage, and not that the file was cut short
  uint64_t version;
  const char *producer;

  int depth;
  size_t expanded_size; // of the entry that is being decoded
  size_t text_left;     // how much more text templates may make

  TH_VECTOR(th_text) strings, properties;
  TH_VECTOR(th_stored_dialect) dialects;
  TH_VECTOR(th_stored_name) names;
  TH_VECTOR(th_stored_entry) attrs, types;
  TH_VECTOR(th_stored_resource) resources;

  // The values of the regions around the op being read, which counts them from `first_value`.
  TH_VECTOR(th_value *) values;
  int first_value;
};

// ---- decode_fields.c

// These return NULL, which serves for `false` too.
void *th_decode_fail(th_decoder *decoder, const char *format, ...) TH_PRINTF(2);
void *th_decode_damaged(th_decoder *decoder, const char *problem);
// For something that this reader does not know, as "the op 'x'".
void *th_decode_newer(th_decoder *decoder, const char *format, ...) TH_PRINTF(2);
// Fails after something else has reported why.
void *th_decode_abandon(th_decoder *decoder);

// Reads from `bytes` until th_decode_leave, which takes what this returns and wants them all read.
th_text th_decode_enter(th_decoder *decoder, th_text bytes);
void th_decode_leave(th_decoder *decoder, th_text outer);
// Fails if things nest too deeply. Each call needs a `depth--`.
bool th_decode_descend(th_decoder *decoder);

th_text th_decode_bytes(th_decoder *decoder, uint64_t size);
uint8_t th_decode_byte(th_decoder *decoder);
uint64_t th_decode_unsigned(th_decoder *decoder);
int64_t th_decode_signed(th_decoder *decoder);
// A number whose lowest bit is a flag.
uint64_t th_decode_flagged(th_decoder *decoder, bool *flag);
// The length of a list whose items take a byte or more each.
int th_decode_count(th_decoder *decoder);
int th_decode_check_count(th_decoder *decoder, uint64_t count);
// Whether `index` is one of `count`.
bool th_decode_check_index(th_decoder *decoder, uint64_t index, int count);
th_text th_decode_blob(th_decoder *decoder);
th_text th_decode_string_at(th_decoder *decoder, uint64_t index);
th_text th_decode_string(th_decoder *decoder);
// Skips to the next multiple of `alignment` in the file.
void th_decode_padding(th_decoder *decoder, uint64_t alignment);
th_text th_decode_section(th_decoder *decoder, th_section *which);

// ---- decode_entries.c

th_attr *th_decode_attr_at(th_decoder *decoder, uint64_t index);
th_type *th_decode_type_at(th_decoder *decoder, uint64_t index);
th_attr *th_decode_attr(th_decoder *decoder);
th_attr *th_decode_attr_of(th_decoder *decoder, th_attr_class kind);
th_attr *th_decode_optional_attr(th_decoder *decoder);
th_type *th_decode_type(th_decoder *decoder);
// Parses the text of an attribute or a type.
void *th_decode_text(th_decoder *decoder, th_text text, bool is_type);
// Adds a field to a template's text.
void th_decode_field(th_decoder *decoder, const th_codec *codec, char letter, th_buffer *text);

// ---- decode_builtin.c

// The fields of a builtin attribute, which other dialects' may have too.
th_attr *th_decode_builtin_attr(th_decoder *decoder, uint64_t code);

// ---- decode_properties.c and decode_ops.c

// Returns a dictionary.
th_attr *th_decode_properties(th_decoder *decoder, const th_stored_name *name);
// Reads the section of ops into `block`.
void th_decode_ops(th_decoder *decoder, th_block *block);

// ---- decode_file.c

// A module that is yet to be verified, or NULL.
th_op *th_decode_file(th_context *context, th_text file, const char *name);

#endif
