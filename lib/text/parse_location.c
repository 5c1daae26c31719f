// Reads locations. That of an op or an argument may be an alias which the file defines further
// down.
#include "text/characters.h"
#include "text/parser.h"

static th_attr *parse_location(th_parser *parser);

// file ::= string `:` line (`:` column (`to` line? `:` column)?)?
static th_attr *parse_position(th_parser *parser, th_attr *file) {
  th_position position = {.file = file};
  if (th_lex_count(parser, &position.line) && th_lex_accept(parser, ':'))
    th_lex_count(parser, &position.column);
  position.end_line = position.line;
  position.end_column = position.column;
  if (th_parse_optional(parser, "to")) {
    if (th_is_digit(th_lex_peek(parser)))
      th_lex_count(parser, &position.end_line);
    th_lex_expect(parser, ':');
    th_lex_count(parser, &position.end_column);
  }
  return th_loc_get_file(position);
}

// name ::= string (`(` location `)`)?
static th_attr *parse_file_or_name(th_parser *parser) {
  th_attr *string = th_parse_string(parser), *child = NULL;
  if (th_lex_accept(parser, ':'))
    return parse_position(parser, string);
  if (th_lex_accept(parser, '(')) {
    child = parse_location(parser);
    th_lex_expect(parser, ')');
  }
  return string ? th_loc_get_name(string, child) : NULL;
}

// call-site ::= `callsite(` location `at` location `)`
static th_attr *parse_call_site(th_parser *parser) {
  th_lex_expect(parser, '(');
  th_attr *callee = parse_location(parser);
  th_parse_token(parser, "at");
  th_attr *caller = parse_location(parser);
  return th_lex_expect(parser, ')') ? th_loc_get_call_site(callee, caller) : NULL;
}

// As in MLIR, parts that say nothing new are dropped, and a like fusion within is flattened.
static th_attr *fuse(th_context *context, th_attrs parts, th_attr *metadata) {
  th_arena arena = th_context_scratch(context);
  th_map seen = {0};
  TH_VECTOR(th_attr *) kept = {0};
  for (int i = 0; i < parts.count; i++) {
    th_attr *part = parts.at[i];
    bool is_alike = th_loc_kind(part) == TH_LOC_FUSED && th_loc_label(part) == metadata;
    th_attrs inner = is_alike ? th_loc_children(part) : (th_attrs){&part, 1};
    for (int j = 0; j < inner.count; j++)
      if (th_loc_kind(inner.at[j]) != TH_LOC_UNKNOWN &&
          !th_map_entry(&arena, &seen, inner.at[j])->number++)
        TH_PUSH(&arena, &kept, inner.at[j]);
  }
  if (!kept.count)
    TH_PUSH(&arena, &kept, th_loc_get_unknown(context));
  th_attr *fused = kept.count == 1 && !metadata
                       ? kept.at[0]
                       : th_loc_get_fused(context, (th_attrs){kept.at, kept.count}, metadata);
  th_arena_free(&arena);
  return fused;
}

// fused ::= `fused` (`<` attribute `>`)? `[` location,* `]`
static th_attr *parse_fused(th_parser *parser) {
  th_attr *metadata = NULL;
  if (th_lex_accept(parser, '<')) {
    metadata = th_parse_attr(parser);
    th_lex_expect(parser, '>');
  }
  int first = parser->attrs.count;
  th_lex_expect(parser, '[');
  for (int i = 0; th_parse_more(parser, i, "]"); i++) {
    th_attr *part = parse_location(parser);
    TH_PUSH(&parser->arena, &parser->attrs, part);
  }
  th_attrs parts = TH_POP_RUN(th_attrs, &parser->attrs, first);
  return parser->has_failed ? NULL : fuse(parser->context, parts, metadata);
}

static th_attr *as_location(th_parser *parser, const char *at, th_attr *attr) {
  if (attr && !th_attr_is(attr, TH_ATTR_LOCATION))
    return th_lex_fail(parser, at, "expected a location, but found %s", th_attr_str(attr));
  return attr;
}

static th_attr *parse_any(th_parser *parser) {
  const char *at = parser->at;
  if (th_lex_peek(parser) == '#')
    return as_location(parser, at, th_parse_extended(parser, '#'));
  if (th_lex_peek(parser) == '"')
    return parse_file_or_name(parser);
  if (th_parse_optional(parser, "callsite"))
    return parse_call_site(parser);
  if (th_parse_optional(parser, "fused"))
    return parse_fused(parser);
  if (th_parse_optional(parser, "unknown"))
    return th_loc_get_unknown(parser->context);
  return th_lex_expected(parser, "a location");
}

static th_attr *parse_location(th_parser *parser) {
  return th_lex_ascend(parser, th_lex_descend(parser) ? parse_any(parser) : NULL);
}

th_attr *th_parse_loc(th_parser *parser) {
  th_parse_keyword(parser);
  th_lex_expect(parser, '(');
  th_attr *location = parse_location(parser);
  return th_lex_expect(parser, ')') ? location : NULL;
}

bool th_parse_trailing_loc(th_parser *parser, th_written_loc *written) {
  if (!th_parse_optional(parser, "loc"))
    return !parser->has_failed;
  th_lex_expect(parser, '(');
  written->at = parser->at;
  if (th_lex_peek(parser) == '#')
    written->alias = th_lex_name(parser, '#', "a location");
  else
    written->location = parse_location(parser);
  return th_lex_expect(parser, ')');
}

void th_parse_assign_loc(th_parser *parser, th_attr **slot, th_written_loc written) {
  *slot = written.location;
  if (written.alias)
    TH_PUSH(&parser->arena, &parser->deferred_locs, (th_deferred_loc){slot, written});
}

bool th_parse_resolve_locs(th_parser *parser) {
  for (int i = 0; i < parser->deferred_locs.count && !parser->has_failed; i++) {
    th_deferred_loc deferred = parser->deferred_locs.at[i];
    th_name *alias = deferred.written.alias;
    if (!alias->aliased)
      return th_lex_fail(parser, deferred.written.at, "the alias '%.*s' is not defined",
                         (int)alias->text.size, alias->text.at);
    *deferred.slot = as_location(parser, deferred.written.at, alias->aliased);
  }
  return !parser->has_failed;
}
