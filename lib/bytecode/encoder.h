// The inside of the bytecode writer, and what a dialect's codec may use of it.
#ifndef TINYHLO_BYTECODE_ENCODER_H
#define TINYHLO_BYTECODE_ENCODER_H

#include "bytecode/codec.h"
#include "bytecode/format.h"
#include "support/map.h"

// An attribute or a type has an entry for each form that it is stored in.
typedef enum {
  TH_FORM_BUILTIN,
  TH_FORM_PORTABLE,
  TH_FORM_PORTABLE_VALUES, // a builtin dictionary of portable attributes
  TH_FORM_COUNT,
} th_stored_form;

typedef struct {
  const char *dialect;
  th_text bytes, data; // a constant's data follows the rest, and is not copied
  bool is_text;
} th_encoded_entry;

typedef struct {
  TH_VECTOR(th_encoded_entry) entries;
  th_map numbers[TH_FORM_COUNT]; // one more than each index
} th_entry_table;

// String attributes, in the order of their first use.
typedef struct {
  TH_VECTOR(th_attr *) strings;
  th_map numbers;
} th_string_table;

struct th_encoder {
  th_context *context;
  th_arena arena;
  const th_codec *portable; // NULL unless this is a portable artifact
  th_op *op;                // where errors point
  bool has_failed;

  th_buffer *out; // the entry or section being written
  th_text data;   // the end of that entry
  th_entry_table attrs, types;
  th_string_table strings, dialects, names;
  TH_VECTOR(int) properties; // an attribute each
  th_map numbers;            // of values and blocks
};

// ---- encode_entries.c

void th_encode_byte(th_encoder *encoder, int byte);
void th_encode_unsigned(th_encoder *encoder, uint64_t number);
// How many bytes that takes.
int th_encoded_size(uint64_t number);
void th_encode_signed(th_encoder *encoder, int64_t number);
void th_encode_flagged(th_encoder *encoder, uint64_t number, bool flag);
void th_encode_ints(th_encoder *encoder, th_ints numbers);
void th_encode_string(th_encoder *encoder, th_attr *string);
// The type and bits of an integer or float of up to 64 bits.
void th_encode_number(th_encoder *encoder, th_attr *number, th_stored_form form);
// The type and data of a dense attribute, which must end its entry.
void th_encode_dense(th_encoder *encoder, th_attr *dense, th_stored_form form);

// These add to the tables if need be.
int th_string_index(th_encoder *encoder, th_string_table *table, th_attr *string);
int th_attr_index(th_encoder *encoder, th_attr *attr, th_stored_form form);
int th_type_index(th_encoder *encoder, th_type *type, th_stored_form form);
void th_encode_attr(th_encoder *encoder, th_attr *attr, th_stored_form form);
void th_encode_attrs(th_encoder *encoder, th_attrs attrs, th_stored_form form);
void th_encode_type(th_encoder *encoder, th_type *type, th_stored_form form);
void th_encode_types(th_encoder *encoder, th_types types, th_stored_form form);
// The pairs of a dictionary.
void th_encode_entries(th_encoder *encoder, th_attr *dictionary, th_stored_form names,
                       th_stored_form values);

// ---- encode_ops.c

// The section of ops.
void th_encode_module(th_encoder *encoder, th_op *module);

#endif
