// Reads dense<...>, dense_resource<...> and array<...>. A literal's type comes after its elements,
// so those are first passed over, and then read straight into the bytes that store them.
#include "ir/number.h"
#include "text/characters.h"
#include "text/dense_bytes.h"
#include "text/parser.h"

static void append_number(th_parser *parser, th_type *type, int size, th_buffer *data) {
  uint64_t bits;
  th_parse_number_bits(parser, type, &bits);
  th_store_bits(th_buffer_extend(data, (size_t)size), size, bits);
}

// ---- Dense arrays

static th_attr *parse_numbers(th_parser *parser, th_type *element, const char *close) {
  th_buffer data = th_context_buffer(parser->context);
  int count = 0;
  for (int size = th_type_size(element); th_parse_more(parser, count, close); count++) {
    if (count == INT32_MAX - 1)
      th_lex_fail(parser, parser->at, "an array holds at most %d elements", count);
    append_number(parser, element, size, &data);
  }
  th_attr *array = parser->has_failed ? NULL : th_attr_get_dense_array(element, data.at, count);
  th_buffer_free(&data);
  return array;
}

th_attr *th_parse_number_list(th_parser *parser, th_type *element) {
  th_lex_expect(parser, '[');
  return parse_numbers(parser, element, "]");
}

th_attr *th_parse_ints(th_parser *parser) {
  return th_parse_number_list(parser, th_type_get_int(parser->context, 64));
}

// dense-array ::= `array<` type (`:` number,+)? `>`
th_attr *th_parse_dense_array(th_parser *parser) {
  th_parse_keyword(parser);
  th_lex_expect(parser, '<');
  const char *at = parser->at;
  th_type *element = th_parse_type(parser);
  if (!element)
    return NULL;
  if (!th_dense_can_store(element) || th_type_kind(element) == TH_TYPE_COMPLEX)
    return th_lex_fail(parser, at, "an array holds integers or floats of up to 64 bits, not %s",
                       th_type_str(element));
  if (th_lex_peek(parser) != '>')
    th_lex_expect(parser, ':');
  return parse_numbers(parser, element, ">");
}

// ---- Elements in hex

// Whole blocks let the compiler vectorise this.
static bool decode_hex(const char *restrict digits, size_t size, char *restrict bytes) {
  enum { BLOCK = 32 };
  unsigned char is_valid = 1;
  for (; size >= BLOCK; size -= BLOCK, digits += 2 * BLOCK, bytes += BLOCK) {
    for (int i = 0; i < 2 * BLOCK; i++)
      is_valid &= th_is_hex_digit(digits[i]);
    for (int i = 0; i < BLOCK; i++)
      bytes[i] = (char)(th_hex_value(digits[2 * i]) << 4 | th_hex_value(digits[2 * i + 1]));
  }
  for (size_t i = 0; i < size; i++) {
    is_valid &= th_is_hex_digit(digits[2 * i]) && th_is_hex_digit(digits[2 * i + 1]);
    bytes[i] = (char)(th_hex_value(digits[2 * i]) << 4 | th_hex_value(digits[2 * i + 1]));
  }
  return is_valid;
}

// Appends the bytes that a string such as "0x01FF" spells.
static bool append_hex(th_parser *parser, th_text string, th_buffer *bytes) {
  size_t size = string.size / 2 - 1;
  return (string.size >= 2 && string.size % 2 == 0 && memcmp(string.at, "0x", 2) == 0 &&
          decode_hex(string.at + 2, size, th_buffer_extend(bytes, size))) ||
         th_lex_fail(parser, string.at - 1, "expected \"0x\" and then pairs of hex digits");
}

// `header` is how many bytes come before the elements.
static th_attr *dense_from_hex(th_parser *parser, th_text string, size_t header, th_type *type) {
  th_buffer bytes = th_context_buffer(parser->context);
  th_attr *dense = NULL;
  if (append_hex(parser, string, &bytes) && bytes.size < header)
    th_lex_fail(parser, string.at - 1, "a blob starts with %zu bytes of alignment", header);
  if (!parser->has_failed &&
      !(dense = th_dense_from_bytes(type, (th_text){bytes.at + header, bytes.size - header})))
    th_lex_fail(parser, string.at - 1, "%zu bytes of data do not fit %s, which has %zu elements",
                bytes.size - header, th_type_str(type), (size_t)th_type_count(type));
  th_buffer_free(&bytes);
  return dense;
}

// ---- Elements one by one

typedef struct {
  th_type *type, *scalar;
  int scalar_size;
  bool is_complex;
  th_buffer data;
} literal;

// element ::= number | `(` number `,` number `)`
static void parse_element(th_parser *parser, literal *literal) {
  if (literal->is_complex) {
    th_lex_expect(parser, '(');
    append_number(parser, literal->scalar, literal->scalar_size, &literal->data);
    th_lex_expect(parser, ',');
  }
  append_number(parser, literal->scalar, literal->scalar_size, &literal->data);
  if (literal->is_complex)
    th_lex_expect(parser, ')');
}

// list ::= `[` (list | element),* `]`
static void parse_list(th_parser *parser, literal *literal, int dimension) {
  const char *start = parser->at;
  th_ints shape = th_type_shape(literal->type);
  if ((th_lex_peek(parser) == '[') != (dimension < shape.count)) {
    th_lex_fail(parser, start, "the brackets must nest %d deep to match %s", shape.count,
                th_type_str(literal->type));
  } else if (th_lex_accept(parser, '[')) {
    int64_t count = 0;
    for (; th_parse_more(parser, count > 0, "]"); count++)
      parse_list(parser, literal, dimension + 1);
    if (count != shape.at[dimension])
      th_lex_fail(parser, start, "this list has %lld elements, but dimension %d of %s has %lld",
                  (long long)count, dimension, th_type_str(literal->type),
                  (long long)shape.at[dimension]);
  } else {
    parse_element(parser, literal);
  }
}

static th_attr *parse_elements(th_parser *parser, th_type *type) {
  th_type *element = th_type_element(type), *scalar = th_type_part(element);
  literal literal = {type, scalar, th_type_size(scalar), scalar != element,
                     th_context_buffer(parser->context)};
  if (th_lex_peek(parser) == '[')
    parse_list(parser, &literal, 0);
  else if (th_lex_peek(parser) != '>' || th_type_count(type) > 0)
    parse_element(parser, &literal);
  th_attr *dense = th_lex_expect(parser, '>')
                       ? th_attr_get_dense(type, literal.data.at, literal.data.size)
                       : NULL;
  th_buffer_free(&literal.data);
  return dense;
}

// ---- Literals

// Reads `: type` unless `type` is given.
static th_type *parse_literal_type(th_parser *parser, th_type *type) {
  if (!type)
    th_lex_expect(parser, ':');
  const char *at = parser->at;
  type = type ? type : th_parse_type(parser);
  if (parser->has_failed)
    return NULL;
  if (!th_type_is_static(type))
    return th_lex_fail(parser, at, "a literal needs a type with a static shape, not %s",
                       th_type_str(type));
  if (th_type_count(type) < 0)
    return th_lex_fail(parser, at, "%s has more elements than i64 can count", th_type_str(type));
  return type;
}

// Moves past the `>` that ends a literal. Returns whether there were strings in it.
static bool skip_elements(th_parser *parser) {
  bool has_strings = false;
  while (parser->at < parser->end && *parser->at != '>') {
    const char *at = parser->at;
    if (*at == '"') {
      th_lex_raw_string(parser);
      has_strings = true;
      continue;
    }
    for (at++; at < parser->end && *at != '>' && *at != '"' && *at != '/';)
      at++;
    th_lex_advance(parser, at);
  }
  th_lex_expect(parser, '>');
  return has_strings;
}

// dense ::= `dense<` (list | element | hex-string)? `>` `:` type
th_attr *th_parse_dense(th_parser *parser, th_type *type) {
  const char *start = parser->at;
  th_parse_token(parser, "dense");
  th_lex_expect(parser, '<');
  const char *elements = parser->at;
  th_text hex = th_lex_peek(parser) == '"' ? th_lex_raw_string(parser) : (th_text){0};
  bool has_strings = hex.at ? th_lex_expect(parser, '>') : skip_elements(parser);
  const char *end = parser->last_end;
  if (!(type = parse_literal_type(parser, type)))
    return NULL;

  th_type *element = th_type_element(type);
  if (!th_type_width(element) && (has_strings || *elements == '>'))
    return th_attr_get_opaque(parser->context, th_parse_verbatim(parser, start, end), type);
  if (!th_dense_can_store(element))
    return th_lex_fail(parser, start, "literals with elements of type %s are not supported",
                       th_type_str(element));
  if (hex.at)
    return dense_from_hex(parser, hex, 0, type);
  const char *resume = parser->last_end;
  parser->at = parser->last_end = elements;
  th_attr *dense = parse_elements(parser, type);
  th_lex_advance(parser, resume);
  return dense;
}

// ---- Resources

// A brace keeps the names of resources apart from all others.
static th_name *resource_named(th_parser *parser, th_attr *name) {
  th_buffer *key = &parser->scratch;
  key->size = 0;
  th_buffer_add_char(key, '{');
  th_buffer_add_bytes(key, th_attr_text(name).at, th_attr_text(name).size);
  return th_lex_intern(parser,
                       (th_text){th_arena_copy(&parser->arena, key->at, key->size), key->size});
}

static th_attr *parse_resource_key(th_parser *parser) {
  if (th_lex_peek(parser) == '"')
    return th_parse_string(parser);
  return th_attr_get_text(parser->context, th_parse_keyword(parser));
}

// The entries lie three deep: section, owner, name. Only the builtin dialect's blobs are kept.
static void parse_metadata_entries(th_parser *parser, int level, bool is_wanted) {
  static const char *const wanted[] = {"dialect_resources", "builtin"};
  for (int i = 0; th_parse_more(parser, i > 0, level ? "}" : "#-}"); i = 1) {
    th_attr *key = parse_resource_key(parser);
    if (!th_lex_expect(parser, ':'))
      return;
    if (level < TH_COUNT(wanted)) {
      th_lex_expect(parser, '{');
      parse_metadata_entries(parser, level + 1,
                             is_wanted && th_text_is(th_attr_text(key), wanted[level]));
    } else if (!th_parse_optional(parser, "true") && !th_parse_optional(parser, "false")) {
      th_text value = th_lex_raw_string(parser);
      if (is_wanted)
        resource_named(parser, key)->blob = value;
    }
  }
}

bool th_parse_file_metadata(th_parser *parser) {
  th_parse_token(parser, "{-#");
  parse_metadata_entries(parser, 0, true);
  return !parser->has_failed;
}

// The blobs come last in the file, but an attribute needs its data when it is made.
static void read_resources_ahead(th_parser *parser) {
  const char *resume = parser->last_end;
  parser->has_read_resources = true;
  while (parser->at < parser->end) {
    if (*parser->at == '"')
      th_lex_raw_string(parser);
    else if (th_parse_peek(parser, "{-#"))
      th_parse_file_metadata(parser);
    else
      th_lex_advance(parser, parser->at + 1);
  }
  th_lex_advance(parser, resume);
}

// dense-resource ::= `dense_resource<` name `>` `:` type
th_attr *th_parse_dense_resource(th_parser *parser, th_type *type) {
  enum { ALIGNMENT_SIZE = 4 };
  const char *start = th_parse_keyword(parser).at;
  th_lex_expect(parser, '<');
  th_attr *name = parse_resource_key(parser);
  th_lex_expect(parser, '>');
  const char *end = parser->last_end;
  if (!(type = parse_literal_type(parser, type)))
    return NULL;
  if (!parser->has_read_resources)
    read_resources_ahead(parser);

  th_name *resource = resource_named(parser, name);
  if (!resource->blob.at)
    return th_attr_get_opaque(parser->context, th_parse_verbatim(parser, start, end), type);
  if (!th_dense_can_store(th_type_element(type)))
    return th_lex_fail(parser, start, "resources with elements of type %s are not supported",
                       th_type_str(th_type_element(type)));
  if (!resource->decoded || th_attr_type(resource->decoded) != type)
    resource->decoded = dense_from_hex(parser, resource->blob, ALIGNMENT_SIZE, type);
  if (!resource->decoded)
    return NULL;
  // Unlike a literal, a blob is no splat: it has at least a hex digit for each element.
  if ((uint64_t)th_type_count(type) > resource->blob.size)
    return th_lex_fail(parser, start, "the blob holds one element, not all those of %s",
                       th_type_str(type));
  return th_attr_get_resource(resource->decoded, name);
}
