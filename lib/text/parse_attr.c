// Reads attributes, but for dense data, affine maps and locations, which have files of their own.
#include "ir/number.h"
#include "text/characters.h"
#include "text/decimal.h"
#include "text/parser.h"

// ---- Numbers

static const char *skip_digits(th_parser *parser, const char *at) {
  while (th_is_digit(th_lex_char_at(parser, at)))
    at++;
  return at;
}

// The end of the float at `start`, or NULL if there is none.
// float ::= digit+ `.` digit* ([eE] [-+]? digit+)?
static const char *float_end(th_parser *parser, const char *start) {
  const char *at = skip_digits(parser, start);
  if (at == start || th_lex_char_at(parser, at) != '.')
    return NULL;
  at = skip_digits(parser, at + 1);
  if ((th_lex_char_at(parser, at) | 32) != 'e')
    return at;
  char sign = th_lex_char_at(parser, at + 1);
  const char *digits = at + 1 + (sign == '-' || sign == '+'), *end = skip_digits(parser, digits);
  return end > digits ? end : at;
}

static bool fail_range(th_parser *parser, const char *at, th_type *type) {
  return th_lex_fail(parser, at, "%.*s is out of range for %s", (int)(parser->last_end - at), at,
                     th_type_str(type));
}

static bool parse_float_bits(th_parser *parser, th_type *type, uint64_t *bits) {
  const char *start = parser->at;
  if (th_parse_peek(parser, "0x"))
    return th_lex_unsigned(parser, bits) &&
           (th_type_width(type) == 64 || !(*bits >> th_type_width(type)) ||
            fail_range(parser, start, type));
  bool is_negative = th_lex_accept(parser, '-');
  const char *end = float_end(parser, parser->at);
  if (!end)
    return th_lex_expected(parser, "a float with a point, such as 1.0, or its bits in hex");
  double value = th_decimal_read(&parser->scratch, (th_text){parser->at, end - parser->at});
  *bits = th_float_to_bits(th_type_float_kind(type), is_negative ? -value : value);
  // This type has no zero, and its smallest number stands in for that.
  if (value == 0 && th_type_is_float(type, TH_F8E8M0FNU))
    *bits = 0;
  th_lex_advance(parser, end);
  return true;
}

// A signless type takes both signed and unsigned values. Only 64 bits of any integer are kept.
static bool integer_fits(th_type *type, bool is_negative, uint64_t magnitude) {
  int width = th_type_width(type);
  if (!magnitude || !width)
    return !magnitude;
  uint64_t sign_bit = UINT64_C(1) << (width < 64 ? width - 1 : 63);
  if (is_negative)
    return !th_type_is_unsigned(type) && magnitude <= sign_bit;
  bool is_signed =
      th_type_kind(type) == TH_TYPE_INDEX || th_type_signedness(type) == TH_SIGNED || width > 64;
  return (is_signed ? magnitude : magnitude / 2) < sign_bit;
}

static bool parse_integer_bits(th_parser *parser, th_type *type, uint64_t *bits) {
  const char *start = parser->at;
  if (th_starts_keyword(th_lex_peek(parser)) && th_type_width(type) == 1) {
    *bits = th_parse_choice(parser, (const char *[]){"false", "true"}, 2) == 1;
    return !parser->has_failed;
  }
  bool is_negative = th_lex_accept(parser, '-');
  if (float_end(parser, parser->at))
    return th_lex_expected(
        parser, th_context_format(parser->context, "an integer of type %s", th_type_str(type)));
  uint64_t magnitude;
  if (!th_lex_unsigned(parser, &magnitude))
    return false;
  *bits = th_integer_to_bits(type, (int64_t)(is_negative ? -magnitude : magnitude));
  if (integer_fits(type, is_negative, magnitude))
    return true;
  if (th_type_width(type) > 64)
    return th_lex_fail(parser, start, "integers beyond the range of i64 are not supported");
  return fail_range(parser, start, type);
}

bool th_parse_number_bits(th_parser *parser, th_type *type, uint64_t *bits) {
  *bits = 0;
  switch (th_type_kind(type)) {
  case TH_TYPE_FLOAT: return parse_float_bits(parser, type, bits);
  case TH_TYPE_INDEX:
  case TH_TYPE_INTEGER: return parse_integer_bits(parser, type, bits);
  default: return th_lex_fail(parser, parser->at, "a number cannot be a %s", th_type_str(type));
  }
}

static th_attr *parse_number_of(th_parser *parser, th_type *type) {
  uint64_t bits;
  if (!th_parse_number_bits(parser, type, &bits))
    return NULL;
  return th_type_kind(type) == TH_TYPE_FLOAT ? th_attr_get_float_bits(type, bits)
                                             : th_attr_get_integer(type, (int64_t)bits);
}

// number ::= `-`? (integer | float) (`:` type)?
// The type says how to read the digits, so they are passed over and then gone back to.
static th_attr *parse_number(th_parser *parser) {
  const char *start = parser->at;
  th_lex_accept(parser, '-');
  const char *end = float_end(parser, parser->at);
  if (end)
    th_lex_advance(parser, end);
  else
    th_lex_unsigned(parser, &(uint64_t){0});
  th_type *type = th_lex_accept(parser, ':') ? th_parse_type(parser)
                  : end                      ? th_type_get_float(parser->context, TH_F64)
                                             : th_type_get_int(parser->context, 64);
  if (parser->has_failed)
    return NULL;
  const char *resume = parser->last_end;
  parser->at = parser->last_end = start;
  th_attr *number = parse_number_of(parser, type);
  th_lex_advance(parser, resume);
  return number;
}

// ---- Arrays and dictionaries

// Here alone a colon after a string can only bring its type.
static th_attr *parse_member(th_parser *parser) {
  const char *start = parser->at;
  th_attr *attr = th_parse_attr(parser);
  const char *end = parser->last_end;
  if (!attr || *start != '"' || !th_lex_accept(parser, ':'))
    return attr;
  th_type *type = th_parse_type(parser);
  return type ? th_attr_get_opaque(parser->context, (th_text){start, end - start}, type) : NULL;
}

static th_attr *parse_array(th_parser *parser) {
  int first = parser->attrs.count;
  th_lex_expect(parser, '[');
  for (int i = 0; th_parse_more(parser, i, "]"); i++) {
    th_attr *element = parse_member(parser);
    TH_PUSH(&parser->arena, &parser->attrs, element);
  }
  th_attrs elements = TH_POP_RUN(th_attrs, &parser->attrs, first);
  return parser->has_failed ? NULL : th_attr_get_array(parser->context, elements);
}

static th_attr *parse_key(th_parser *parser) {
  const char *at = parser->at;
  if (th_starts_keyword(th_lex_peek(parser)))
    return th_attr_get_text(parser->context, th_parse_keyword(parser));
  if (th_lex_peek(parser) != '"')
    return th_lex_expected(parser, "an attribute's name");
  th_attr *name = th_parse_string(parser);
  return name && !th_attr_text(name).size ? th_lex_fail(parser, at, "the name is empty") : name;
}

th_attr *th_parse_pop_dictionary(th_parser *parser, int first, const char *at) {
  th_named_attrs entries = TH_POP_RUN(th_named_attrs, &parser->entries, first);
  if (parser->has_failed)
    return NULL;
  th_attr *dictionary = th_attr_get_dictionary(parser->context, entries);
  if (th_attr_entries(dictionary).count == entries.count)
    return dictionary;
  th_map seen = {0};
  int i = 0;
  while (!th_map_entry(&parser->arena, &seen, entries.at[i].name)->number++)
    i++;
  return th_lex_fail(parser, at, "duplicate key '%s' in dictionary attribute",
                     th_attr_string(entries.at[i].name));
}

// dictionary ::= `{` ((keyword | string) (`=` attribute)?),* `}`
th_attr *th_parse_dictionary(th_parser *parser) {
  const char *start = parser->at;
  int first = parser->entries.count;
  th_lex_expect(parser, '{');
  for (int i = 0; th_parse_more(parser, i, "}"); i++) {
    th_named_attr entry = {.name = parse_key(parser)};
    entry.value =
        th_lex_accept(parser, '=') ? parse_member(parser) : th_attr_get_unit(parser->context);
    TH_PUSH(&parser->arena, &parser->entries, entry);
  }
  return th_parse_pop_dictionary(parser, first, start);
}

// ---- The rest

// symbol-ref ::= @name (`::` @name)*
static th_attr *parse_symbol_ref(th_parser *parser) {
  int first = parser->attrs.count;
  do {
    th_attr *name = th_parse_symbol_name(parser);
    TH_PUSH(&parser->arena, &parser->attrs, name);
  } while (th_parse_optional(parser, "::"));
  th_attrs path = TH_POP_RUN(th_attrs, &parser->attrs, first);
  return parser->has_failed ? NULL : th_attr_get_symbol_ref(path);
}

static int64_t parse_stride(th_parser *parser) {
  int64_t stride = TH_DYNAMIC;
  if (!th_lex_accept(parser, '?'))
    th_parse_int(parser, &stride);
  return stride;
}

// strided ::= `strided<[` stride,* `]` (`, offset:` stride)? `>`
static th_attr *parse_strided(th_parser *parser) {
  int64_t strides[TH_MAX_RANK], offset = 0;
  int rank = 0;
  th_parse_keyword(parser);
  th_lex_expect(parser, '<');
  th_lex_expect(parser, '[');
  for (; th_parse_more(parser, rank, "]"); rank++) {
    if (rank == TH_MAX_RANK)
      return th_lex_fail(parser, parser->at, "the rank is above the limit of %d", TH_MAX_RANK);
    strides[rank] = parse_stride(parser);
  }
  if (th_lex_accept(parser, ',') && th_parse_token(parser, "offset") && th_lex_expect(parser, ':'))
    offset = parse_stride(parser);
  return th_lex_expect(parser, '>')
             ? th_attr_get_strided(parser->context, (th_ints){strides, rank}, offset)
             : NULL;
}

// sparse<...> : type and distinct[0]<...> are kept as text.
static th_attr *parse_as_text(th_parser *parser) {
  th_text keyword = th_parse_keyword(parser);
  if (th_text_is(keyword, "distinct") && th_lex_expect(parser, '[') &&
      th_lex_count(parser, &(int){0}))
    th_lex_expect(parser, ']');
  const char *end = th_lex_balanced(parser, '<');
  bool has_type = th_text_is(keyword, "sparse") && th_lex_expect(parser, ':');
  th_type *type = has_type ? th_parse_type(parser) : NULL;
  if (parser->has_failed)
    return NULL;
  return th_attr_get_opaque(parser->context, th_parse_verbatim(parser, keyword.at, end), type);
}

static th_attr *parse_bool(th_parser *parser) {
  return th_attr_get_bool(parser->context, th_text_is(th_parse_keyword(parser), "true"));
}

static th_attr *parse_unit(th_parser *parser) {
  th_parse_keyword(parser);
  return th_attr_get_unit(parser->context);
}

static th_attr *parse_dense(th_parser *parser) { return th_parse_dense(parser, NULL); }
static th_attr *parse_resource(th_parser *parser) { return th_parse_dense_resource(parser, NULL); }

static const struct {
  const char *keyword;
  th_attr *(*parse)(th_parser *parser);
} keyword_attrs[] = {
    {"dense", parse_dense},
    {"array", th_parse_dense_array},
    {"true", parse_bool},
    {"false", parse_bool},
    {"loc", th_parse_loc},
    {"affine_map", th_parse_affine_map},
    {"strided", parse_strided},
    {"unit", parse_unit},
    {"dense_resource", parse_resource},
    {"sparse", parse_as_text},
    {"affine_set", th_parse_affine_set},
    {"distinct", parse_as_text},
};

static th_attr *parse_any(th_parser *parser) {
  char first = th_lex_peek(parser);
  switch (first) {
  case '"': return th_parse_string(parser);
  case '[': return parse_array(parser);
  case '{': return th_parse_dictionary(parser);
  case '@': return parse_symbol_ref(parser);
  case '#': return th_parse_extended(parser, '#');
  default: break;
  }
  if (first == '-' || th_is_digit(first))
    return parse_number(parser);
  for (int i = 0; i < TH_COUNT(keyword_attrs); i++)
    if (th_parse_peek(parser, keyword_attrs[i].keyword))
      return keyword_attrs[i].parse(parser);
  if (!th_parse_peek_type(parser))
    return th_lex_expected(parser, "an attribute");
  th_type *type = th_parse_type(parser);
  return type ? th_attr_get_type(type) : NULL;
}

th_attr *th_parse_attr(th_parser *parser) {
  return th_lex_ascend(parser, th_lex_descend(parser) ? parse_any(parser) : NULL);
}

th_attr *th_parse_untyped_attr(th_parser *parser, th_type *type) {
  if (!type)
    return NULL;
  if (th_lex_peek(parser) == '#')
    return th_parse_attr(parser);
  if (th_parse_peek(parser, "dense_resource"))
    return th_parse_dense_resource(parser, type);
  // Within a dialect's syntax a whole number will do for a float.
  int64_t whole;
  if (th_type_kind(type) == TH_TYPE_FLOAT && th_parse_peek_int(parser) &&
      !th_parse_peek(parser, "0x") && !float_end(parser, parser->at + (*parser->at == '-')))
    return th_parse_int(parser, &whole) ? th_attr_get_float(type, (double)whole) : NULL;
  return th_type_is_shaped(type) ? th_parse_dense(parser, type) : parse_number_of(parser, type);
}
