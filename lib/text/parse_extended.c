// Reads what starts with `!` or `#`: an alias, or a dialect's type or attribute. One that no
// dialect defines is kept as text.
#include "text/parser.h"

th_text th_parse_verbatim(th_parser *parser, const char *start, const char *end) {
  parser->scratch.size = 0;
  for (const char *at = start; at < end; at++)
    if (*at != '\r')
      th_buffer_add_char(&parser->scratch, *at);
  return (th_text){parser->scratch.at, parser->scratch.size};
}

static void *use_alias(th_parser *parser, th_name *name, const char *at) {
  if (!name->aliased)
    return th_lex_fail(parser, at, "the alias '%.*s' is not defined", (int)name->text.size, at);
  parser->expanded_size += name->expanded_size;
  return name->aliased;
}

static void *parse_opaque(th_parser *parser, const char *start, const char *name_end) {
  const char *end =
      th_lex_char_at(parser, name_end) == '<' ? th_lex_balanced(parser, '<') : name_end;
  th_type *type = *start == '#' && th_lex_accept(parser, ':') ? th_parse_type(parser) : NULL;
  if (parser->has_failed)
    return NULL;
  if (*start == '!')
    return th_type_get_opaque(parser->context, th_parse_verbatim(parser, start + 1, end));
  return th_attr_get_opaque(parser->context, th_parse_verbatim(parser, start, end), type);
}

static const th_type_def *find_type(th_dialect *dialect, th_text name) {
  for (int i = 0; i < dialect->types.count; i++)
    if (th_text_is(name, dialect->types.at[i]->name))
      return dialect->types.at[i];
  return NULL;
}

static const th_attr_def *find_attr(th_dialect *dialect, th_text name) {
  for (int i = 0; i < dialect->attrs.count; i++)
    if (th_text_is(name, dialect->attrs.at[i]->name))
      return dialect->attrs.at[i];
  return NULL;
}

// extended ::= sigil alias | sigil dialect (`.` name)? (`<` ... `>`)?
void *th_parse_extended(th_parser *parser, char sigil) {
  const char *start = parser->at;
  th_name *name = th_lex_name(parser, sigil, sigil == '!' ? "a type" : "an attribute");
  if (!name)
    return NULL;
  const char *end = start + name->text.size, *dot = memchr(start, '.', name->text.size);
  if (!dot && th_lex_char_at(parser, end) != '<')
    return use_alias(parser, name, start);

  th_text dialect_name = {start + 1, (size_t)((dot ? dot : end) - start - 1)};
  th_text own_name = {dot ? dot + 1 : end, dot ? (size_t)(end - dot - 1) : 0};
  th_dialect *dialect = th_dialect_find_text(parser->context, dialect_name);
  const th_type_def *type = dialect && sigil == '!' ? find_type(dialect, own_name) : NULL;
  const th_attr_def *attr = dialect && sigil == '#' ? find_attr(dialect, own_name) : NULL;
  int64_t errors = parser->context->error_count;
  void *result;
  if (type)
    result =
        type->parse ? type->parse(parser, dialect, type) : th_type_get_dialect(dialect, type, NULL);
  else if (attr)
    result =
        attr->parse ? attr->parse(parser, dialect, attr) : th_attr_get_dialect(dialect, attr, NULL);
  else if (!dialect || dialect->def->is_open)
    result = parse_opaque(parser, start, end);
  else
    result = th_lex_fail(parser, start, "the dialect '%s' has no %s '%.*s'", dialect->def->name,
                         sigil == '!' ? "type" : "attribute", (int)name->text.size, start);
  return result ? result : th_lex_abandon(parser, errors);
}
