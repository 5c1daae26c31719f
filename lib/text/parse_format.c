// Reads an op by following the steps of its format.
#include "text/parser.h"
#include "text/syntax.h"

static bool is_single(th_subject subject) {
  return subject.entry && subject.entry->arity == TH_ONE;
}

static bool is_list(th_subject subject) {
  return !subject.entry || subject.entry->arity == TH_ANY_NUMBER;
}

// Reads as many things as the subject's entry allows, each of which starts with `first`.
static void parse_each(th_parser *parser, th_subject subject, char first,
                       bool (*parse)(th_parser *)) {
  if (is_single(subject) || th_lex_peek(parser) == first)
    while (parse(parser) && is_list(subject) && th_lex_accept(parser, ','))
      continue;
}

// `operands` fills the groups as the verifier will divide them.
static void parse_operands(th_parser *parser, th_subject subject) {
  if (is_list(subject))
    th_parse_operands(parser, subject.index);
  else if (is_single(subject) || th_lex_peek(parser) == '%')
    th_parse_operand(parser, subject.index);
  if (subject.entry)
    return;
  const th_entries *entries = &th_op_info_signature(parser->pending.op->info)->operands;
  int first = parser->pending.first_operand, count = parser->operands.count - first;
  for (int group = 1; group < entries->count; group++)
    for (int i = th_entries_range(entries, group, count).start; i < count; i++)
      parser->operands.at[first + i].group = group;
}

static th_attr *parse_attr(th_parser *parser, th_op *op, const th_step *step) {
  switch (step->spelling) {
  case TH_SPELL_BY_HOOKS: return step->subject.entry->constraint->parse(parser, op);
  case TH_SPELL_STRING: return th_parse_string(parser);
  case TH_SPELL_UNTYPED: return th_parse_untyped_attr(parser, step->type);
  case TH_SPELL_NOTHING: return th_attr_get_unit(parser->context);
  case TH_SPELL_LIST:
    return th_lex_peek(parser) == '#' || th_parse_peek(parser, "array")
               ? th_parse_attr(parser)
               : th_parse_number_list(parser, step->type);
  default: return th_parse_attr(parser);
  }
}

// ---- Types

// Gives the subject the types above `first` on the stack.
static void pop_types(th_parser *parser, th_subject subject, int first) {
  if (subject.is_result)
    th_parse_pop_results(parser, first, subject.index);
  else
    th_parse_set_operand_types(parser, subject.index, TH_POP_RUN(th_types, &parser->types, first));
}

// A list of operands' types ends with the last operand, if the format has a comma next.
static void parse_types(th_parser *parser, th_subject subject, bool comma_follows) {
  int first = parser->types.count;
  int wanted = is_single(subject)  ? 1
               : subject.is_result ? th_parse_peek_type(parser)
                                   : th_parse_operand_count(parser, subject.index);
  bool takes_all = is_list(subject) && (subject.is_result || !comma_follows);
  for (int i = 0; i < wanted || (i && takes_all); i++) {
    th_type *type = !i || th_lex_accept(parser, ',') ? th_parse_type(parser) : NULL;
    if (!type)
      break;
    TH_PUSH(&parser->arena, &parser->types, type);
  }
  pop_types(parser, subject, first);
}

static void parse_functional_type(th_parser *parser, const th_step *step) {
  int first = parser->types.count;
  th_parse_push_input_types(parser);
  pop_types(parser, step->subject, first);
  th_parse_token(parser, "->");
  th_parse_push_result_types(parser);
  pop_types(parser, step->second_subject, first);
}

static void parse_same_or_functional_type(th_parser *parser, th_op *op) {
  if (th_lex_peek(parser) == '(') {
    th_parse_signature(parser);
    return;
  }
  th_type *type = th_parse_type(parser);
  th_parse_set_operand_type(parser, TH_ALL_GROUPS, type);
  for (int i = 0; i < th_op_info_signature(op->info)->results.count; i++)
    th_parse_add_result(parser, type);
}

// ---- Steps

static bool starts_here(th_parser *parser, const th_step *step) {
  while (step->kind == TH_STEP_SPACE)
    step++;
  if (step->kind == TH_STEP_LITERAL)
    return th_parse_peek(parser, step->literal);
  return th_lex_peek(parser) == (step->kind == TH_STEP_OPERANDS ? '%' : '{');
}

static bool is_comma(const th_step *step) {
  return step->kind == TH_STEP_LITERAL && strcmp(step->literal, ",") == 0;
}

// An optional group that starts with a comma is told from a later comma by the token after it.
static bool group_is_present(th_parser *parser, const th_step *group) {
  if (!starts_here(parser, group + 1))
    return false;
  if (!is_comma(group + 1) || group->length < 2 ||
      (group[2].kind != TH_STEP_LITERAL && group[2].kind != TH_STEP_OPERANDS))
    return true;
  const char *before_comma = parser->last_end;
  th_lex_accept(parser, ',');
  bool is_present = starts_here(parser, group + 2);
  th_lex_advance(parser, before_comma);
  return is_present;
}

// The hook cannot say to which entries its results belong, so they go to its arguments in order.
static void parse_custom(th_parser *parser, th_op *op, const th_step *step) {
  int next = parser->results.count;
  int64_t errors = parser->context->error_count;
  if (!step->directive->parse(parser, op, step->arguments))
    th_lex_abandon(parser, errors);
  for (int i = 1; i <= step->length; i++) {
    if (!step[i].subject.is_result)
      continue;
    for (int j = next; j < parser->results.count; j++)
      parser->results.at[j].group = step[i].subject.index;
    next += is_single(step[i].subject);
  }
}

static void parse_prop_dict(th_parser *parser) {
  if (th_lex_accept(parser, '<') && (th_lex_peek(parser) == '{' || th_lex_expect(parser, '{')) &&
      th_parse_attr_dict(parser))
    th_lex_expect(parser, '>');
}

static bool parse_steps(th_parser *parser, th_op *op, const th_step *steps, int count);

static void parse_oilist(th_parser *parser, th_op *op, const th_step *list) {
  uint64_t seen = 0, bit = 1;
  for (const th_step *clause = list + 1; clause <= list + list->length && !parser->has_failed;) {
    if (!starts_here(parser, clause + 1)) {
      clause += 1 + clause->length;
      bit <<= 1;
      continue;
    }
    if (seen & bit)
      th_lex_fail(parser, parser->at, "the clause '%s' may come only once", clause[1].literal);
    parse_steps(parser, op, clause + 1, clause->length);
    seen |= bit;
    clause = list + 1;
    bit = 1;
  }
}

static bool parse_steps(th_parser *parser, th_op *op, const th_step *steps, int count) {
  for (int i = 0; i < count && !parser->has_failed; i++) {
    const th_step *step = &steps[i];
    switch (step->kind) {
    case TH_STEP_LITERAL: th_parse_token(parser, step->literal); break;
    case TH_STEP_SPACE: break;
    case TH_STEP_OPERANDS: parse_operands(parser, step->subject); break;
    case TH_STEP_ATTR: {
      int64_t errors = parser->context->error_count;
      th_attr *value = parse_attr(parser, op, step);
      if (!value)
        return th_lex_abandon(parser, errors);
      th_op_set_attr(op, th_attr_string(step->subject.entry->name), value);
      break;
    }
    case TH_STEP_REGIONS:
      while (th_op_regions(op).count < step->subject.index)
        th_op_add_region(op, th_region_create(parser->context, NULL));
      parse_each(parser, step->subject, '{', th_parse_region);
      break;
    case TH_STEP_SUCCESSORS: parse_each(parser, step->subject, '^', th_parse_successor); break;
    case TH_STEP_TYPES:
      parse_types(parser, step->subject, i + 1 < count && is_comma(step + 1));
      break;
    case TH_STEP_FUNCTIONAL_TYPE: parse_functional_type(parser, step); break;
    case TH_STEP_SAME_OR_FUNCTIONAL_TYPE: parse_same_or_functional_type(parser, op); break;
    case TH_STEP_ATTR_DICT: th_parse_attr_dict(parser); break;
    case TH_STEP_ATTR_DICT_WITH_KEYWORD: th_parse_attr_dict_with_keyword(parser); break;
    case TH_STEP_PROP_DICT: parse_prop_dict(parser); break;
    case TH_STEP_CUSTOM:
      parse_custom(parser, op, step);
      i += step->length;
      break;
    case TH_STEP_OILIST:
      parse_oilist(parser, op, step);
      i += step->length;
      break;
    case TH_STEP_CLAUSE: break;
    case TH_STEP_OPTIONAL: i += group_is_present(parser, step) ? 0 : step->length; break;
    }
  }
  return !parser->has_failed;
}

// ---- The types that a format leaves out

// The one type that the entry allows, or NULL.
static th_type *fixed_type(th_context *context, const th_entry *entry) {
  const char *name = entry->constraint ? entry->constraint->name : "";
  if (strcmp(name, "index") == 0)
    return th_type_get_index(context);
  return strcmp(name, "bool") == 0 ? th_type_get_int(context, 1) : NULL;
}

static th_type *any_stated_type(th_parser *parser) {
  if (parser->results.count > parser->pending.first_result)
    return TH_LAST(&parser->results).type;
  for (int i = parser->pending.first_operand; i < parser->operands.count; i++)
    if (parser->operands.at[i].type)
      return parser->operands.at[i].type;
  return NULL;
}

static void imply_types(th_parser *parser, th_op *op, const th_format *format) {
  const th_signature *signature = th_op_info_signature(op->info);
  th_type *shared = th_op_has_trait(op, TH_SAME_TYPES) ? any_stated_type(parser) : NULL;
  for (int i = parser->pending.first_operand; i < parser->operands.count; i++) {
    th_pending_operand *operand = &parser->operands.at[i];
    if (!operand->type && operand->group < signature->operands.count)
      operand->type =
          shared ? shared : fixed_type(parser->context, &signature->operands.at[operand->group]);
  }
  if (!format->stated_results && op->info->def->infer)
    return;
  for (int i = 0; i < signature->results.count; i++) {
    const th_entry *entry = &signature->results.at[i];
    if (format->stated_results >> i % 64 & 1 || entry->arity != TH_ONE)
      continue;
    th_type *type = shared ? shared : fixed_type(parser->context, entry);
    if (type)
      TH_PUSH(&parser->arena, &parser->results, (th_pending_result){type, i});
  }
}

bool th_parse_by_format(th_parser *parser, th_op *op) {
  const th_format *format = th_syntax_format(op->info);
  if (!format || !parse_steps(parser, op, format->steps, format->count))
    return false;
  imply_types(parser, op, format);
  return true;
}
