// Writes fields, and the entries of the tables of attributes and types. An entry is its text,
// unless that would be long or would repeat what other entries hold.
#include "bytecode/encoder.h"
#include "ir/number.h"
#include "ir/type.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/location.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

// ---- Fields

void th_encode_byte(th_encoder *encoder, int byte) { th_buffer_add_char(encoder->out, (char)byte); }

int th_encoded_size(uint64_t number) {
  int size = 1;
  while (size < 9 && number >> 7 * size)
    size++;
  return size;
}

// The zeros at the low end of the first byte count the bytes that follow.
void th_encode_unsigned(th_encoder *encoder, uint64_t number) {
  int size = th_encoded_size(number);
  if (size == 9)
    th_encode_byte(encoder, 0);
  else
    number = (number << 1 | 1) << (size - 1);
  th_buffer_add_bytes(encoder->out, &number, (size_t)(size - (size == 9)));
}

void th_encode_signed(th_encoder *encoder, int64_t number) {
  th_encode_unsigned(encoder, (uint64_t)number << 1 ^ (number < 0 ? UINT64_MAX : 0));
}

void th_encode_flagged(th_encoder *encoder, uint64_t number, bool flag) {
  th_encode_unsigned(encoder, number << 1 | flag);
}

void th_encode_ints(th_encoder *encoder, th_ints numbers) {
  th_encode_unsigned(encoder, (uint64_t)numbers.count);
  for (int i = 0; i < numbers.count; i++)
    th_encode_signed(encoder, numbers.at[i]);
}

int th_string_index(th_encoder *encoder, th_string_table *table, th_attr *string) {
  th_map_slot *slot = th_map_entry(&encoder->arena, &table->numbers, string);
  if (!slot->number) {
    TH_PUSH(&encoder->arena, &table->strings, string);
    slot->number = table->strings.count;
  }
  return (int)slot->number - 1;
}

void th_encode_string(th_encoder *encoder, th_attr *string) {
  th_encode_unsigned(encoder, (uint64_t)th_string_index(encoder, &encoder->strings, string));
}

void th_encode_number(th_encoder *encoder, th_attr *number, th_stored_form form) {
  int width = th_type_width(th_attr_type(number));
  uint64_t bits = th_attr_is(number, TH_ATTR_FLOAT) ? th_attr_float_bits(number)
                                                    : (uint64_t)th_attr_integer(number);
  bits &= UINT64_MAX >> (64 - width);
  th_encode_type(encoder, th_attr_type(number), form);
  if (width <= 8)
    th_encode_byte(encoder, (int)bits);
  else
    th_encode_signed(encoder, (int64_t)bits);
}

// Eight to a byte. A splat is a byte of its bit.
static th_text pack_bools(th_encoder *encoder, th_attr *dense) {
  th_text bools = th_attr_data(dense);
  th_text packed = {.size = (bools.size + 7) / 8};
  unsigned char *bits = TH_NEW_ARRAY(&encoder->arena, unsigned char, packed.size + 1);
  for (size_t i = 0; i < bools.size; i++)
    bits[i / 8] |= (unsigned char)(bools.at[i] << i % 8);
  if (bools.size == 1 && bools.at[0])
    bits[0] = 0xFF;
  packed.at = (const char *)bits;
  return packed;
}

void th_encode_dense(th_encoder *encoder, th_attr *dense, th_stored_form form) {
  th_type *type = th_attr_type(dense);
  th_encode_type(encoder, type, form);
  encoder->data =
      th_type_width(th_type_element(type)) == 1 ? pack_bools(encoder, dense) : th_attr_data(dense);
  th_encode_unsigned(encoder, encoder->data.size);
}

void th_encode_attr(th_encoder *encoder, th_attr *attr, th_stored_form form) {
  th_encode_unsigned(encoder, (uint64_t)th_attr_index(encoder, attr, form));
}

void th_encode_attrs(th_encoder *encoder, th_attrs attrs, th_stored_form form) {
  th_encode_unsigned(encoder, (uint64_t)attrs.count);
  for (int i = 0; i < attrs.count; i++)
    th_encode_attr(encoder, attrs.at[i], form);
}

void th_encode_type(th_encoder *encoder, th_type *type, th_stored_form form) {
  th_encode_unsigned(encoder, (uint64_t)th_type_index(encoder, type, form));
}

void th_encode_types(th_encoder *encoder, th_types types, th_stored_form form) {
  th_encode_unsigned(encoder, (uint64_t)types.count);
  for (int i = 0; i < types.count; i++)
    th_encode_type(encoder, types.at[i], form);
}

void th_encode_entries(th_encoder *encoder, th_attr *dictionary, th_stored_form names,
                       th_stored_form values) {
  th_named_attrs entries = th_attr_entries(dictionary);
  th_encode_unsigned(encoder, (uint64_t)entries.count);
  for (int i = 0; i < entries.count; i++) {
    th_encode_attr(encoder, entries.at[i].name, names);
    th_encode_attr(encoder, entries.at[i].value, values);
  }
}

// ---- Builtin attributes

static void encode_location(th_encoder *encoder, th_attr *location) {
  th_attrs children = th_loc_children(location);
  th_attr *label = th_loc_label(location);
  switch (th_loc_kind(location)) {
  case TH_LOC_UNKNOWN: th_encode_unsigned(encoder, TH_CODE_UNKNOWN); break;
  case TH_LOC_FILE: {
    th_position position = th_loc_position(location);
    th_encode_unsigned(encoder, TH_CODE_FILE_POINT);
    th_encode_attr(encoder, position.file, TH_FORM_BUILTIN);
    th_encode_unsigned(encoder, (uint64_t)position.line);
    th_encode_unsigned(encoder, (uint64_t)position.column);
    break;
  }
  case TH_LOC_NAME:
    th_encode_unsigned(encoder, TH_CODE_NAMED);
    th_encode_attr(encoder, label, TH_FORM_BUILTIN);
    th_encode_attr(encoder, children.count ? children.at[0] : th_loc_get_unknown(encoder->context),
                   TH_FORM_BUILTIN);
    break;
  case TH_LOC_CALL_SITE:
    th_encode_unsigned(encoder, TH_CODE_CALL_SITE);
    th_encode_attr(encoder, children.at[0], TH_FORM_BUILTIN);
    th_encode_attr(encoder, children.at[1], TH_FORM_BUILTIN);
    break;
  case TH_LOC_FUSED:
    th_encode_unsigned(encoder, label ? TH_CODE_FUSED_WITH_METADATA : TH_CODE_FUSED);
    th_encode_attrs(encoder, children, TH_FORM_BUILTIN);
    if (label)
      th_encode_attr(encoder, label, TH_FORM_BUILTIN);
  }
}

// Whether the file gives its numbers as many bytes as an attribute does.
static bool is_stored_raw(th_type *element) {
  th_type *part = th_type_part(element);
  int width = th_type_width(part);
  return (width + 7) / 8 == th_type_size(part) && (width > 1 || part == element);
}

static bool encode_builtin(th_encoder *encoder, th_attr *attr, th_stored_form form) {
  switch (th_attr_kind(attr)) {
  case TH_ATTR_STRING:
    if (th_attr_type(attr))
      return false;
    th_encode_unsigned(encoder, TH_CODE_STRING);
    th_encode_string(encoder, attr);
    return true;
  case TH_ATTR_ARRAY:
    th_encode_unsigned(encoder, TH_CODE_ARRAY);
    th_encode_attrs(encoder, th_attr_elements(attr), TH_FORM_BUILTIN);
    return true;
  case TH_ATTR_DICTIONARY:
    th_encode_unsigned(encoder, TH_CODE_DICTIONARY);
    th_encode_entries(encoder, attr, TH_FORM_BUILTIN,
                      form == TH_FORM_PORTABLE_VALUES ? TH_FORM_PORTABLE : TH_FORM_BUILTIN);
    return true;
  case TH_ATTR_DENSE:
    if (!is_stored_raw(th_type_element(th_attr_type(attr))))
      return false;
    th_encode_unsigned(encoder, TH_CODE_DENSE);
    th_encode_dense(encoder, attr, TH_FORM_BUILTIN);
    return true;
  case TH_ATTR_LOCATION: encode_location(encoder, attr); return true;
  default: return false;
  }
}

// ---- Entries

// Writes the code and fields, or else the text. Returns the dialect of the code.
static const char *encode_node(th_encoder *encoder, void *node, th_stored_form form, bool is_type) {
  const th_codec *codec = form == TH_FORM_PORTABLE ? encoder->portable : NULL;
  if (codec && (is_type ? codec->encode_type(encoder, node) : codec->encode_attr(encoder, node)))
    return codec->dialect;
  if (codec && is_type && !encoder->has_failed) {
    th_op_error(encoder->op, "uses the type %s, which a portable artifact cannot hold",
                th_type_str(node));
    encoder->has_failed = true;
  }
  if (!is_type && encode_builtin(encoder, node, form))
    return "builtin";
  if (is_type)
    th_type_print(node, th_buffer_write, encoder->out);
  else
    th_attr_print(node, TH_PRINT_LOCAL_SCOPE, th_buffer_write, encoder->out);
  th_encode_byte(encoder, 0);
  return NULL;
}

static int index_of(th_encoder *encoder, void *node, th_stored_form form, bool is_type) {
  th_entry_table *table = is_type ? &encoder->types : &encoder->attrs;
  int number = (int)th_map_get_number(&table->numbers[form], node);
  if (number)
    return number - 1;

  th_buffer bytes = th_context_buffer(encoder->context), *outer = encoder->out;
  encoder->out = &bytes;
  const char *dialect = encode_node(encoder, node, form, is_type);
  th_text kept = {th_arena_copy(&encoder->arena, bytes.at, bytes.size), bytes.size};
  TH_PUSH(&encoder->arena, &table->entries,
          (th_encoded_entry){dialect ? dialect : "builtin", kept, encoder->data, !dialect});
  th_map_put_number(&encoder->arena, &table->numbers[form], node, table->entries.count);
  encoder->data = (th_text){0};
  encoder->out = outer;
  th_buffer_free(&bytes);
  return table->entries.count - 1;
}

int th_attr_index(th_encoder *encoder, th_attr *attr, th_stored_form form) {
  return index_of(encoder, attr, form, false);
}

int th_type_index(th_encoder *encoder, th_type *type, th_stored_form form) {
  return index_of(encoder, type, form, true);
}
