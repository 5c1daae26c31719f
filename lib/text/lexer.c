// The smallest pieces of the text, the positions at which they lie, and how a parse fails.
#include "text/characters.h"
#include "text/parser.h"

#include <limits.h>

static const char *find(const char *at, const char *end, char wanted) {
  const char *found = memchr(at, wanted, (size_t)(end - at));
  return found ? found : end;
}

void th_lex_advance(th_parser *parser, const char *at) {
  const char *end = parser->end;
  parser->last_end = at;
  while (at < end) {
    if (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r')
      at++;
    else if (*at == '/' && th_lex_char_at(parser, at + 1) == '/')
      at = find(at, find(at, end, '\n'), '\r');
    else
      break;
  }
  parser->at = parser->has_failed ? end : at;
}

// ---- Positions and errors

// Counts on from the place last asked for, so the text is counted once. A column is a character,
// however many bytes that takes.
th_point th_lex_point(th_parser *parser, const char *at) {
  bool restarts = !parser->counted.at || at < parser->counted.at;
  const char *from = restarts ? parser->start : parser->counted.at;
  int64_t line = restarts ? parser->first_line : parser->counted.line;
  int64_t column = restarts ? 1 : parser->counted.column;
  for (const char *newline; (newline = find(from, at, '\n')) < at; from = newline + 1) {
    line++;
    column = 1;
  }
  for (; from < at; from++)
    column += (*from & 0xC0) != 0x80;
  parser->counted.at = at;
  parser->counted.line = line < INT_MAX ? (int)line : INT_MAX;
  parser->counted.column = column < INT_MAX ? (int)column : INT_MAX;
  return (th_point){parser->file, parser->counted.line, parser->counted.column};
}

th_attr *th_lex_loc(th_parser *parser, const char *at) {
  return th_loc_create_point(parser->context, th_lex_point(parser, at));
}

th_context *th_parser_context(th_parser *parser) { return parser->context; }
th_attr *th_parser_loc(th_parser *parser) { return th_lex_loc(parser, parser->at); }
bool th_parser_failed(th_parser *parser) { return parser->has_failed; }

static void stop(th_parser *parser) {
  parser->has_failed = true;
  parser->at = parser->end;
}

static void report(th_parser *parser, th_attr *location, const char *format, va_list arguments) {
  th_buffer message = th_context_buffer(parser->context);
  th_buffer_format_list(&message, format, arguments);
  th_error(location, "%s", th_buffer_string(&message));
  th_buffer_free(&message);
  stop(parser);
}

bool th_parse_error(th_parser *parser, th_attr *location, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!parser->has_failed)
    report(parser, location ? location : th_parser_loc(parser), format, arguments);
  va_end(arguments);
  return false;
}

void *th_lex_fail(th_parser *parser, const char *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  if (!parser->has_failed)
    report(parser, th_lex_loc(parser, at), format, arguments);
  va_end(arguments);
  return NULL;
}

void *th_lex_abandon(th_parser *parser, int64_t errors_before) {
  if (parser->context->error_count == errors_before)
    th_lex_fail(parser, parser->at, "invalid syntax");
  stop(parser);
  return NULL;
}

void *th_lex_expected(th_parser *parser, const char *what) {
  enum { LONGEST_QUOTE = 40 };
  const char *at = parser->at, *end = at + 1;
  if (parser->has_failed)
    return NULL;
  // What is missing from the end of a line is reported there.
  const char *blamed = find(parser->last_end, at, '\n') < at && parser->last_end > parser->start
                           ? parser->last_end
                           : at;
  if (at == parser->end)
    return th_lex_fail(parser, blamed, "expected %s, but the text ends", what);
  if (th_text_starts_with((th_text){at, (size_t)(parser->end - at)}, "\xC2\xA0"))
    return th_lex_fail(parser, at, "expected %s, but found a no-break space", what);
  if (*at < ' ' || *at > '~')
    return th_lex_fail(parser, at, "expected %s, but found the byte 0x%02X", what, *at & 0xFF);
  if (th_continues_name(*at) || strchr("%^#!@", *at))
    while (end - at < LONGEST_QUOTE && th_continues_keyword(th_lex_char_at(parser, end)))
      end++;
  return th_lex_fail(parser, blamed, "expected %s, but found '%.*s'", what, (int)(end - at), at);
}

static void *fail_too_deep(th_parser *parser) {
  return th_lex_fail(parser, parser->at, "the nesting is deeper than the limit of %d levels",
                     TH_MAX_DEPTH);
}

bool th_lex_descend(th_parser *parser) {
  return ++parser->depth <= TH_MAX_DEPTH || fail_too_deep(parser);
}

void *th_lex_ascend(th_parser *parser, void *node) {
  parser->depth--;
  if (node && th_node_of(node)->depth > TH_MAX_DEPTH)
    return fail_too_deep(parser);
  return parser->has_failed ? NULL : node;
}

// ---- Keywords and punctuation

// The end of the token if it is next, else NULL.
static inline const char *match(th_parser *parser, const char *token) {
  const char *at = parser->at;
  for (const char *wanted = token; *wanted; wanted++)
    if (th_lex_char_at(parser, at++) != *wanted)
      return NULL;
  return th_starts_keyword(*token) && th_continues_keyword(th_lex_char_at(parser, at)) ? NULL : at;
}

bool th_parse_peek(th_parser *parser, const char *token) { return match(parser, token); }

bool th_parse_optional(th_parser *parser, const char *token) {
  const char *end = match(parser, token);
  if (end)
    th_lex_advance(parser, end);
  return end;
}

bool th_parse_token(th_parser *parser, const char *token) {
  return th_parse_optional(parser, token) ||
         th_lex_expected(parser, th_context_format(parser->context, "'%s'", token));
}

bool th_lex_expect(th_parser *parser, char punctuation) {
  return th_lex_accept(parser, punctuation) || th_parse_token(parser, (char[]){punctuation, '\0'});
}

th_text th_lex_peek_keyword(th_parser *parser) {
  const char *end = parser->at;
  if (th_starts_keyword(th_lex_peek(parser)))
    while (end < parser->end && th_continues_keyword(*end))
      end++;
  return (th_text){parser->at, (size_t)(end - parser->at)};
}

th_text th_parse_keyword(th_parser *parser) {
  th_text keyword = th_lex_peek_keyword(parser);
  if (!keyword.size)
    return (th_text){th_lex_expected(parser, "a keyword"), 0};
  th_lex_advance(parser, keyword.at + keyword.size);
  return keyword;
}

int th_parse_choice(th_parser *parser, const char *const *keywords, int count) {
  for (int i = 0; i < count; i++)
    if (th_parse_optional(parser, keywords[i]))
      return i;
  th_buffer choices = th_context_buffer(parser->context);
  for (int i = 0; i < count; i++)
    th_buffer_format(&choices, "%s'%s'", !i ? "" : i + 1 < count ? ", " : " or ", keywords[i]);
  th_lex_expected(parser, th_context_keep(parser->context, &choices));
  return -1;
}

bool th_parse_more(th_parser *parser, int index, const char *close) {
  if (parser->has_failed || th_parse_optional(parser, close))
    return false;
  return index == 0 || th_lex_accept(parser, ',') ||
         th_lex_expected(parser, th_context_format(parser->context, "',' or '%s'", close));
}

// ---- Names

static bool is_named(const void *entry, const void *key) {
  return th_lex_spelled_alike(((const th_name *)entry)->text, *(const th_text *)key);
}

th_name *th_lex_intern(th_parser *parser, th_text text) {
  uint64_t hash = th_hash_bytes(0, text.at, text.size);
  th_name *name = th_set_find(&parser->names, hash, is_named, &text);
  if (!name) {
    name = TH_NEW(&parser->arena, th_name);
    name->text = text;
    th_set_add(&parser->arena, &parser->names, hash, name);
  }
  return name;
}

// name ::= sigil (digit+ | (letter | [$._-]) (letter | digit | [$._-])*)
th_name *th_lex_name(th_parser *parser, char sigil, const char *expected) {
  const char *start = parser->at;
  if (th_lex_peek(parser) != sigil || !th_continues_name(th_lex_char_at(parser, start + 1)))
    return th_lex_expected(parser, expected);
  const char *end = start + 1;
  if (th_is_digit(*end))
    while (end < parser->end && th_is_digit(*end))
      end++;
  else
    while (end < parser->end && th_continues_name(*end))
      end++;
  th_lex_advance(parser, end);
  return th_lex_intern(parser, (th_text){start, (size_t)(end - start)});
}

// ---- Integers

bool th_lex_unsigned(th_parser *parser, uint64_t *value) {
  const char *at = parser->at;
  *value = 0;
  if (!th_is_digit(th_lex_peek(parser)))
    return th_lex_expected(parser, "an integer");
  bool is_hex = at[0] == '0' && th_lex_char_at(parser, at + 1) == 'x' &&
                th_is_hex_digit(th_lex_char_at(parser, at + 2));
  for (at += is_hex ? 2 : 0; at < parser->end; at++) {
    if (!(is_hex ? th_is_hex_digit(*at) : th_is_digit(*at)))
      break;
    if (__builtin_mul_overflow(*value, is_hex ? 16 : 10, value) ||
        __builtin_add_overflow(*value, th_hex_value(*at), value))
      return th_lex_fail(parser, parser->at, "the integer does not fit in 64 bits");
  }
  th_lex_advance(parser, at);
  return true;
}

bool th_lex_count(th_parser *parser, int *value) {
  const char *at = parser->at;
  uint64_t wide;
  bool fits = th_lex_unsigned(parser, &wide) && wide <= INT_MAX;
  *value = fits ? (int)wide : 0;
  return fits || th_lex_fail(parser, at, "the number is above the limit of %d", INT_MAX);
}

bool th_parse_peek_int(th_parser *parser) {
  return th_is_digit(th_lex_char_at(parser, parser->at + (th_lex_peek(parser) == '-')));
}

bool th_parse_int(th_parser *parser, int64_t *value) {
  const char *at = parser->at;
  bool is_negative = th_lex_accept(parser, '-');
  uint64_t magnitude;
  bool fits = th_lex_unsigned(parser, &magnitude) && magnitude <= (uint64_t)INT64_MAX + is_negative;
  *value = fits ? (int64_t)(is_negative ? -magnitude : magnitude) : 0;
  return fits || th_lex_fail(parser, at, "the integer does not fit in i64");
}

// ---- Strings

th_text th_lex_raw_string(th_parser *parser) {
  if (th_lex_peek(parser) != '"')
    return (th_text){th_lex_expected(parser, "a string"), 0};
  const char *start = parser->at + 1, *quote = find(start, parser->end, '"');
  for (const char *at = start; (at = find(at, quote, '\\')) < quote && quote < parser->end;) {
    at += 2;
    if (at > quote)
      quote = find(at, parser->end, '"');
  }
  if (quote == parser->end || find(start, quote, '\n') < quote)
    return (th_text){th_lex_fail(parser, parser->at, "the string has no closing '\"'"), 0};
  th_lex_advance(parser, quote + 1);
  return (th_text){start, (size_t)(quote - start)};
}

// escape ::= `\` (["\nt] | hex-digit hex-digit)
th_attr *th_parse_string(th_parser *parser) {
  th_text raw = th_lex_raw_string(parser);
  if (!raw.at)
    return NULL;
  if (!memchr(raw.at, '\\', raw.size))
    return th_attr_get_text(parser->context, raw);
  th_buffer *text = &parser->scratch;
  text->size = 0;
  for (const char *at = raw.at, *end = at + raw.size; at < end; at++) {
    char c = *at;
    if (c == '\\') {
      c = *++at;
      if (th_is_hex_digit(c) && th_is_hex_digit(at[1]))
        c = (char)(th_hex_value(c) << 4 | th_hex_value(*++at));
      else if (c == 'n' || c == 't')
        c = c == 'n' ? '\n' : '\t';
      else if (c != '"' && c != '\\')
        return th_lex_fail(parser, at - 1,
                           "unknown escape; expected \\\", \\\\, \\n, \\t or two hex digits");
    }
    th_buffer_add_char(text, c);
  }
  return th_attr_get_text(parser->context, (th_text){text->at, text->size});
}

th_attr *th_parse_symbol_name(th_parser *parser) {
  char first = th_lex_peek(parser) == '@' ? th_lex_char_at(parser, parser->at + 1) : '\0';
  if (first != '"' && !th_starts_keyword(first))
    return th_lex_expected(parser, "a symbol such as @name or @\"any name\"");
  parser->at++;
  return first == '"' ? th_parse_string(parser)
                      : th_attr_get_text(parser->context, th_parse_keyword(parser));
}

// Arrows, and the comparisons in an affine set, are not brackets.
static bool is_bracket(const char *at, const char *end) {
  if (*at == '>' && at[-1] == '-')
    return false;
  return !((*at == '<' || *at == '>') && at + 1 < end && at[1] == '=' && at[-1] == ' ');
}

const char *th_lex_balanced(th_parser *parser, char first) {
  static const char opening[] = {'<', '(', '[', '{'}, closing[] = {'>', ')', ']', '}'};
  const char *start = parser->at;
  if (th_lex_peek(parser) != first)
    return th_lex_expected(parser, (const char[]){'\'', first, '\'', '\0'});
  th_buffer *awaited = &parser->scratch;
  awaited->size = 0;
  th_buffer_add_char(awaited, closing[(char *)memchr(opening, first, sizeof opening) - opening]);
  for (const char *at = start + 1; at < parser->end; at++) {
    const char *bracket = memchr(opening, *at, sizeof opening);
    if (*at == '"') {
      parser->at = at;
      if (!th_lex_raw_string(parser).at)
        return NULL;
      at = parser->last_end - 1;
    } else if (bracket && is_bracket(at, parser->end)) {
      th_buffer_add_char(awaited, closing[bracket - opening]);
    } else if (memchr(closing, *at, sizeof closing) && is_bracket(at, parser->end)) {
      char wanted = awaited->at[--awaited->size];
      if (*at != wanted)
        return th_lex_fail(parser, at, "expected '%c', but found '%c'", wanted, *at);
      if (!awaited->size) {
        const char *null = memchr(start, '\0', (size_t)(at - start));
        if (null)
          return th_lex_fail(parser, null, "a null byte cannot stand here; write \\00 in a string");
        th_lex_advance(parser, at + 1);
        return at + 1;
      }
    }
  }
  return th_lex_fail(parser, start, "this '%c' is never closed", first);
}
