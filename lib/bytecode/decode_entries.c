// Decodes the attributes and types of the file's tables: from their text, by a template, or by a
// hook of their dialect's codec.
#include "bytecode/decoder.h"
#include "ir/node.h"
#include "tinyhlo/text.h"

#include <inttypes.h>

// ---- Templates

static void add_attr(th_buffer *text, th_attr *attr) {
  if (attr)
    th_attr_print(attr, TH_PRINT_LOCAL_SCOPE, th_buffer_write, text);
}

static void add_size(th_buffer *text, int64_t size) {
  if (size == TH_DYNAMIC)
    th_buffer_add_char(text, '?');
  else
    th_buffer_add_int(text, size);
}

static bool is_within_budget(th_decoder *decoder, const th_buffer *text) {
  if (text->size > decoder->text_left)
    th_decode_fail(decoder, "the bytecode's types and attributes stand for too much text");
  return !decoder->has_failed;
}

void th_decode_field(th_decoder *decoder, const th_codec *codec, char letter, th_buffer *text) {
  if (letter == 'x' || (letter >= 'A' && letter <= 'Z')) {
    for (int left = th_decode_count(decoder); left-- && is_within_budget(decoder, text);) {
      th_decode_field(decoder, codec, (char)(letter == 'x' ? 'n' : letter - 'A' + 'a'), text);
      th_buffer_add(text, letter == 'x' ? "x" : left ? ", " : "");
    }
    return;
  }
  switch (letter) {
  case 'a': add_attr(text, th_decode_attr(decoder)); break;
  case 'o': add_attr(text, th_decode_optional_attr(decoder)); break;
  case 'y': add_attr(text, th_decode_byte(decoder) ? th_decode_attr(decoder) : NULL); break;
  case 's': add_attr(text, th_attr_get_text(decoder->context, th_decode_string(decoder))); break;
  case 'i': th_buffer_add_int(text, th_decode_signed(decoder)); break;
  case 'n': add_size(text, th_decode_signed(decoder)); break;
  case 'u': th_buffer_format(text, "%" PRIu64, th_decode_unsigned(decoder)); break;
  case 'f': th_buffer_format(text, "0x%016" PRIX64, (uint64_t)th_decode_signed(decoder)); break;
  case 'b': th_buffer_add(text, th_decode_byte(decoder) ? "true" : "false"); break;
  case 't': {
    th_type *type = th_decode_type(decoder);
    if (type)
      th_type_print(type, th_buffer_write, text);
    break;
  }
  default: codec->decode_field(decoder, letter, text);
  }
}

static void add_enumerator(th_decoder *decoder, const char *form, th_buffer *text) {
  uint64_t value = th_decode_unsigned(decoder);
  const char *bar = strchr(form, '|');
  for (uint64_t i = 0; bar && i < value; i++)
    bar = strchr(bar + 1, '|');
  if (bar)
    th_buffer_add_bytes(text, bar + 1, strcspn(bar + 1, "|"));
  else
    th_decode_newer(decoder, "the value %" PRIu64 " in %.*s", value, (int)strcspn(form, "|"), form);
}

static void fill_template(th_decoder *decoder, const th_codec *codec, const th_template *template,
                          th_buffer *text) {
  th_buffer fields = th_context_buffer(decoder->context);
  size_t starts[11] = {0};
  for (int i = 0; template->fields[i]; i++) {
    if (template->fields[i] == 'e')
      add_enumerator(decoder, template->text, &fields);
    else
      th_decode_field(decoder, codec, template->fields[i], &fields);
    starts[i + 1] = fields.size;
  }
  const char *all = th_buffer_string(&fields);
  for (const char *at = template->text; *at && *at != '|'; at++) {
    if (*at != '$') {
      th_buffer_add_char(text, *at);
    } else if (*++at == '(') {
      int first = strchr(at, '$')[1] - '0';
      if (starts[first] == starts[first + 1])
        at = strstr(at, "$)") + 1;
    } else if (*at != ')') {
      th_buffer_add_bytes(text, all + starts[*at - '0'], starts[*at - '0' + 1] - starts[*at - '0']);
    }
  }
  th_buffer_free(&fields);
}

// ---- Entries

void *th_decode_text(th_decoder *decoder, th_text text, bool is_type) {
  enum { SHOWN = 200 };
  static const char name[] = "<text within bytecode>";
  th_context *context = decoder->context;
  void *node = is_type ? (void *)th_type_parse(context, text, name)
                       : (void *)th_attr_parse(context, text, name);
  if (node)
    return node;
  th_report(TH_NOTE, th_loc_create_point(context, decoder->origin), "the text is %.*s",
            text.size < SHOWN ? (int)text.size : SHOWN, text.at);
  return th_decode_abandon(decoder);
}

static void *decode_by_template(th_decoder *decoder, const th_codec *codec,
                                const th_template *template, bool is_type) {
  th_buffer text = th_context_buffer(decoder->context);
  fill_template(decoder, codec, template, &text);
  void *node = NULL;
  if (is_within_budget(decoder, &text)) {
    decoder->text_left -= text.size;
    node = th_decode_text(decoder, th_buffer_text(&text), is_type);
  }
  th_buffer_free(&text);
  return node;
}

static void *decode_node(th_decoder *decoder, const th_stored_entry *entry, bool is_type) {
  if (entry->is_text) {
    th_text text = th_decode_bytes(decoder, decoder->rest.size);
    if (!text.size || text.at[--text.size])
      return th_decode_damaged(decoder, "a text has no end");
    return th_decode_text(decoder, text, is_type);
  }
  const th_codec *codec = entry->dialect.codec;
  th_text dialect = entry->dialect.name;
  if (!codec)
    return th_decode_fail(decoder,
                          "the bytecode stores %s of the dialect '%.*s' in a form of its own, "
                          "which is not supported; print the module as text",
                          is_type ? "a type" : "an attribute", (int)dialect.size, dialect.at);

  uint64_t code = th_decode_unsigned(decoder);
  th_templates templates = is_type ? codec->types : codec->attrs;
  if (code < (uint64_t)templates.count && templates.at[code].text)
    return decode_by_template(decoder, codec, &templates.at[code], is_type);
  void *node = NULL;
  if (is_type && codec->decode_type)
    node = codec->decode_type(decoder, code);
  else if (!is_type && codec->decode_attr)
    node = codec->decode_attr(decoder, code);
  return node ? node
              : th_decode_newer(decoder, "%s %" PRIu64 " of the dialect '%s'",
                                is_type ? "type" : "attribute", code, codec->dialect);
}

// An entry that refers to itself ends as one that nests too deeply. Entries that each use the one
// before twice would take for ever to print, so what one stands for has a limit.
static void *use_entry(th_decoder *decoder, th_stored_entry *entry, bool is_type) {
  size_t outer_size = decoder->expanded_size, largest = decoder->file.size + (64 << 20);
  if (!entry->node) {
    decoder->expanded_size = entry->bytes.size;
    th_text outer = th_decode_enter(decoder, entry->bytes);
    entry->node = th_decode_descend(decoder) ? decode_node(decoder, entry, is_type) : NULL;
    th_decode_leave(decoder, outer);
    decoder->depth--;
    entry->expanded_size = decoder->expanded_size;
    if (entry->expanded_size > largest)
      th_decode_fail(decoder, "an attribute or type stands for more than %zu MiB", largest >> 20);
    if (entry->node && th_node_of(entry->node)->depth > TH_MAX_DEPTH)
      th_decode_fail(decoder, "the bytecode nests more than %d deep", TH_MAX_DEPTH);
  }
  decoder->expanded_size = outer_size + entry->expanded_size;
  return decoder->has_failed ? NULL : entry->node;
}

th_attr *th_decode_attr_at(th_decoder *decoder, uint64_t index) {
  return th_decode_check_index(decoder, index, decoder->attrs.count)
             ? use_entry(decoder, &decoder->attrs.at[index], false)
             : NULL;
}

th_type *th_decode_type_at(th_decoder *decoder, uint64_t index) {
  return th_decode_check_index(decoder, index, decoder->types.count)
             ? use_entry(decoder, &decoder->types.at[index], true)
             : NULL;
}

th_attr *th_decode_attr(th_decoder *decoder) {
  return th_decode_attr_at(decoder, th_decode_unsigned(decoder));
}

th_attr *th_decode_attr_of(th_decoder *decoder, th_attr_class kind) {
  th_attr *attr = th_decode_attr(decoder);
  return th_attr_is(attr, kind) ? attr
                                : th_decode_damaged(decoder, "an attribute is of the wrong kind");
}

th_attr *th_decode_optional_attr(th_decoder *decoder) {
  bool is_present;
  uint64_t index = th_decode_flagged(decoder, &is_present);
  return is_present ? th_decode_attr_at(decoder, index) : NULL;
}

th_type *th_decode_type(th_decoder *decoder) {
  return th_decode_type_at(decoder, th_decode_unsigned(decoder));
}
