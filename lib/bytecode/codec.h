// A codec says how a dialect's attributes, types and properties are stored in bytecode.
#ifndef TINYHLO_BYTECODE_CODEC_H
#define TINYHLO_BYTECODE_CODEC_H

#include "ir/op.h"

typedef struct th_decoder th_decoder;
typedef struct th_encoder th_encoder;

// Most entries are turned into their text, so that the parser checks them. Each letter of `fields`
// reads one field, which `text` names as $0, $1 and so on. What stands between $( and $) is left
// out if the first field in it is empty. A capital letter is a list of its small one, with commas.
//
//   a attribute   t type     s string   i signed number   u unsigned number
//   f f64         b bool     n size, perhaps `?`          x shape, as `2x?x`
//   o attribute, if a flag in the same number says so     y attribute, after a bool that says so
//   e enumerator: `text` is followed by the names from 0 up, each after a `|`
typedef struct {
  const char *fields, *text;
} th_template;

typedef struct {
  const th_template *at; // by code
  int count;
} th_templates;

// An op's properties are stored without names, mostly in alphabetical order. A `?` marks optional
// ones.
typedef struct {
  const char *op, *names;
} th_property_list;

typedef struct th_codec {
  const char *dialect;
  th_templates attrs, types;
  // For the codes that have no template. They return NULL, without failing, for an unknown one.
  th_attr *(*decode_attr)(th_decoder *decoder, uint64_t code);
  th_type *(*decode_type)(th_decoder *decoder, uint64_t code);
  // For the templates' other letters.
  void (*decode_field)(th_decoder *decoder, char letter, th_buffer *text);

  // Where a release of the dialect has other properties than the op's definition here. The list of
  // the right length counts. The last entry is zero.
  const th_property_list *properties;
  // For a dialect that stands for another: the op that takes the place of `name` inside `parent`,
  // and its attributes. NULL if the name is unknown, or after a failure.
  th_op_info *(*translate)(th_decoder *decoder, th_text name, th_op *parent, th_attr **attrs);
  // Runs last, if the file names the dialect.
  void (*finish)(th_op *module);

  // The other way, for a portable artifact: the name and attributes that an op is stored under.
  // NULL after an error.
  const char *(*restate)(th_op *op, th_attr **attrs);
  // These write a code and fields. They return false, having written nothing, if there is no code.
  bool (*encode_attr)(th_encoder *encoder, th_attr *attr);
  bool (*encode_type)(th_encoder *encoder, th_type *type);
} th_codec;

#define TH_TEMPLATES(array)                                                                        \
  { array, TH_COUNT(array) }

extern const th_codec th_builtin_codec, th_func_codec;

// NULL if the context has none for the dialect of that name.
const th_codec *th_codec_find(th_context *context, th_text name);

#endif
