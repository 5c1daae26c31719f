// Reads ops, in generic or custom form, and the regions and blocks in them.
#include "text/characters.h"
#include "text/parser.h"
#include "text/syntax.h"

// ---- Regions

// label ::= ^name (`(` argument,* `)`)? `:`
static th_block *parse_label(th_parser *parser) {
  const char *at = parser->at;
  th_name *name = th_lex_name(parser, '^', "a block such as ^bb1");
  th_block *block = name ? th_scope_define_block(parser, name, at) : NULL;
  if (th_lex_accept(parser, '('))
    for (int i = 0; th_parse_more(parser, i, ")"); i++)
      th_parse_typed_argument(parser, 0);
  return th_lex_expect(parser, ':') ? block : NULL;
}

static void parse_blocks(th_parser *parser, th_region *region) {
  int end = parser->arguments.count;
  parser->pending.used_arguments = end - parser->pending.first_argument;
  bool has_arguments = parser->pending.used_arguments;
  if (has_arguments && th_lex_peek(parser) == '^')
    th_lex_fail(parser, parser->at, "the op names this block's arguments, so it takes no label");
  while (!parser->has_failed && (has_arguments || !th_lex_accept(parser, '}'))) {
    th_block *block = th_lex_peek(parser) == '^' ? parse_label(parser)
                                                 : th_block_create(parser->context, (th_types){0});
    if (!block || !th_parse_attach_arguments(parser, block))
      return;
    has_arguments = false;
    parser->pending.first_argument = parser->arguments.count = end;
    th_block_move(block, region, NULL);
    while (th_lex_peek(parser) != '^' && th_lex_peek(parser) != '}' && th_parse_op(parser, block))
      continue;
  }
}

// region ::= `{` op* (label op*)* `}`
bool th_parse_region(th_parser *parser) {
  th_op *op = parser->pending.op;
  th_region *region = th_region_create(parser->context, NULL);
  th_op_add_region(op, region);
  if (!th_lex_expect(parser, '{') || !th_lex_descend(parser))
    return false;
  th_scope scope = {.default_dialect = op->info->def ? op->info->def->default_dialect : NULL,
                    .is_isolated = th_op_has_trait(op, TH_ISOLATED)};
  th_scope_enter(parser, &scope);
  parse_blocks(parser, region);
  th_lex_ascend(parser, NULL);
  return th_scope_leave(parser);
}

bool th_parse_ensure_terminator(th_parser *parser, const char *name) {
  if (parser->has_failed)
    return false;
  th_op *op = parser->pending.op;
  th_region *region = TH_LAST(&op->extras->regions);
  if (!region->first)
    th_block_move(th_block_create(parser->context, (th_types){0}), region, NULL);
  th_op *last = region->last->last;
  if (!last || !th_op_has_trait(last, TH_TERMINATOR)) {
    th_op_info *info = th_op_info_get(parser->context, (th_text){name, strlen(name)});
    th_op_move(th_op_allocate(info, th_op_loc(op)), th_at_end(region->last));
  }
  return true;
}

// ---- The two forms

static void parse_properties(th_parser *parser, th_op *op) {
  const char *at = parser->at;
  th_attr *properties = th_parse_attr(parser);
  if (properties && !th_attr_is(properties, TH_ATTR_DICTIONARY))
    th_lex_fail(parser, at, "expected a dictionary of properties");
  if (!th_lex_expect(parser, '>'))
    return;
  if (op->info->def)
    th_op_set_attrs(op, properties);
  else
    th_op_ensure_extras(op)->properties = properties;
}

// generic ::= `(` value,* `)` (`[` ^name,+ `]`)? (`<` dictionary `>`)? (`(` region,+ `)`)?
//             dictionary? `:` function-type
static bool parse_generic(th_parser *parser, th_op *op) {
  th_lex_expect(parser, '(');
  for (int i = 0; th_parse_more(parser, i, ")"); i++)
    th_parse_operand(parser, 0);
  if (th_lex_accept(parser, '['))
    for (int i = 0; th_parse_more(parser, i, "]"); i++)
      th_parse_successor(parser);
  if (th_lex_accept(parser, '<'))
    parse_properties(parser, op);
  if (th_lex_accept(parser, '('))
    for (int i = 0; th_parse_more(parser, i, ")"); i++)
      th_parse_region(parser);
  return th_parse_attr_dict(parser) && th_lex_expect(parser, ':') && th_parse_signature(parser);
}

static bool parse_custom(th_parser *parser, th_op *op) {
  const th_op_def *def = op->info->def;
  if (!def || (!def->parse && !def->format))
    return th_parse_error(parser, th_op_loc(op),
                          "'%s' has no custom syntax; write it as \"%s\"(...) : (...) -> (...)",
                          th_op_name(op), th_op_name(op));
  int64_t errors = parser->context->error_count;
  if (!(def->parse ? def->parse(parser, op) : th_parse_by_format(parser, op)) || parser->has_failed)
    return th_lex_abandon(parser, errors);
  const th_entries *regions = &th_op_info_signature(op->info)->regions;
  while (regions->count && th_op_regions(op).count < regions->count - regions->variable_count)
    th_op_add_region(op, th_region_create(parser->context, NULL));
  return true;
}

// ---- Names

static th_op_info *find_in_dialect(th_parser *parser, const char *dialect, th_text name) {
  th_buffer *full = &parser->scratch;
  full->size = 0;
  th_buffer_add(full, dialect);
  th_buffer_add_char(full, '.');
  th_buffer_add_bytes(full, name.at, name.size);
  return th_op_info_get(parser->context, (th_text){full->at, full->size});
}

// A name without a dialect belongs to the enclosing op's default one, or to one that every context
// has: `module`, `func`.
static th_op_info *parse_bare_name(th_parser *parser) {
  if (!th_starts_keyword(th_lex_peek(parser)))
    return th_lex_expected(parser, "an op");
  th_text name = th_parse_keyword(parser);
  th_name *known = th_lex_intern(parser, name);
  if (!known->op_info && memchr(name.at, '.', name.size))
    known->op_info = th_op_info_get(parser->context, name);
  if (known->op_info)
    return known->op_info;
  const char *dialects[] = {parser->scope->default_dialect, "builtin", "func"};
  for (int i = !dialects[0]; i < TH_COUNT(dialects); i++) {
    th_op_info *info = find_in_dialect(parser, dialects[i], name);
    if (info->def)
      return info;
  }
  return th_lex_fail(parser, name.at, "unknown op '%.*s'; expected a name such as 'func.call'",
                     (int)name.size, name.at);
}

static th_op_info *parse_quoted_name(th_parser *parser) {
  const char *at = parser->at;
  th_attr *name = th_parse_string(parser);
  if (!name)
    return NULL;
  th_text text = th_attr_text(name);
  if (!text.size || memchr(text.at, '\0', text.size))
    return th_lex_fail(parser, at, "an op's name cannot be empty or hold a zero byte");
  return th_op_info_get(parser->context, text);
}

// results ::= (%name (`:` count)?),+ `=`
static void parse_result_names(th_parser *parser) {
  do {
    th_result_name result = {.at = parser->at, .count = 1};
    result.name = th_lex_name(parser, '%', "a result such as %0");
    if (th_lex_accept(parser, ':') && th_lex_count(parser, &result.count) && !result.count)
      th_lex_fail(parser, result.at, "a name stands for at least one result");
    TH_PUSH(&parser->arena, &parser->result_names, result);
  } while (th_lex_accept(parser, ','));
  th_lex_expect(parser, '=');
}

static bool define_results(th_parser *parser, th_op *op, int first) {
  int end = parser->result_names.count;
  const th_result_name *names = parser->result_names.at;
  parser->result_names.count = first;
  int64_t named = 0;
  for (int i = first; i < end; i++)
    named += names[i].count;
  if (named && named != op->result_count)
    return th_lex_fail(parser, names[first].at, "'%s' op has %d result%s, but %lld %s named",
                       th_op_name(op), op->result_count, op->result_count == 1 ? "" : "s",
                       (long long)named, named == 1 ? "is" : "are");
  for (int i = first, index = 0; i < end; index += names[i++].count)
    if (!th_scope_define(parser, names[i].name, names[i].at,
                         (th_values){op->results + index, names[i].count}))
      return false;
  return true;
}

// ---- Ops

// What a hook made at the op's own location, such as an implicit terminator, follows it.
static void assign_loc(th_parser *parser, th_op *op, th_written_loc written) {
  if (!written.at)
    return;
  th_attr *old = op->location;
  th_parse_assign_loc(parser, &op->location, written);
  th_regions regions = old ? th_op_regions(op) : (th_regions){0};
  for (int i = 0; i < regions.count; i++) {
    th_block *block = regions.at[i]->last;
    for (int j = 0; block && j < block->arguments.count; j++) {
      th_argument *argument = (th_argument *)block->arguments.at[j];
      if (argument->location == old)
        th_parse_assign_loc(parser, &argument->location, written);
    }
    for (th_op *inner = block ? block->last : NULL; inner && inner->location == old;
         inner = inner->previous)
      th_parse_assign_loc(parser, &inner->location, written);
  }
}

// op ::= results? (string generic | name custom) location?
bool th_parse_op(th_parser *parser, th_block *block) {
  int first_name = parser->result_names.count;
  if (th_lex_peek(parser) == '%')
    parse_result_names(parser);
  th_point origin = th_lex_point(parser, parser->at);
  bool is_custom = th_lex_peek(parser) != '"';
  th_op_info *info = is_custom ? parse_bare_name(parser) : parse_quoted_name(parser);
  int64_t errors = parser->context->error_count;
  if (!info || !(th_op_info_is_allowed(info) ||
                 th_op_info_refuse(info, th_loc_create_point(parser->context, origin))))
    return th_lex_abandon(parser, errors);

  th_op *op = th_op_allocate(info, NULL);
  op->origin = origin;
  th_pending_op outer = parser->pending;
  int first_argument = parser->arguments.count;
  parser->pending =
      (th_pending_op){op, parser->operands.count, parser->results.count, first_argument, 0};
  bool is_read = (is_custom ? parse_custom(parser, op) : parse_generic(parser, op)) &&
                 th_parse_attach(parser, is_custom);
  parser->operands.count = parser->pending.first_operand;
  parser->results.count = parser->pending.first_result;
  parser->arguments.count = first_argument;
  parser->pending = outer;

  th_written_loc written = {0};
  if (!is_read || !th_parse_trailing_loc(parser, &written))
    return false;
  assign_loc(parser, op, written);
  th_syntax_drop_implied(op);
  th_op_move(op, th_at_end(block));
  return define_results(parser, op, first_name);
}
