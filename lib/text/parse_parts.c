// Reads the parts of an op, for hooks, formats and the generic form alike. Operands, results and
// arguments wait on the parser's stacks until their types and their order are known.
#include "text/characters.h"
#include "text/parser.h"

#include <limits.h>

#define EACH_PENDING(type, item, stack, first)                                                     \
  for (int item##_index = (first); item##_index < (stack).count; item##_index++)                   \
    for (type *item = &(stack).at[item##_index]; item; item = NULL)
#define EACH_OPERAND(operand)                                                                      \
  EACH_PENDING(th_pending_operand, operand, parser->operands, parser->pending.first_operand)
#define EACH_RESULT(result)                                                                        \
  EACH_PENDING(th_pending_result, result, parser->results, parser->pending.first_result)
#define EACH_ARGUMENT(argument)                                                                    \
  EACH_PENDING(th_pending_argument, argument, parser->arguments, parser->pending.first_argument)

static bool is_in(int group, int wanted) { return wanted == TH_ALL_GROUPS || group == wanted; }

// For walking groups in order: the lower of `next` and `group`, if that comes after `current`.
static int next_group(int current, int next, int group) {
  return group > current && group < next ? group : next;
}

static bool check_type_count(th_parser *parser, int count, const char *noun, th_types types) {
  return count == types.count ||
         th_parse_error(parser, th_op_loc(parser->pending.op),
                        "'%s' op has %d %s%s here, but %d type%s", th_op_name(parser->pending.op),
                        count, noun, count == 1 ? "" : "s", types.count,
                        types.count == 1 ? "" : "s");
}

// ---- Operands

bool th_parse_use(th_parser *parser, th_pending_operand *operand) {
  operand->at = parser->at;
  operand->name = th_lex_name(parser, '%', "a value such as %0");
  if (th_lex_peek(parser) == '#' && th_is_digit(th_lex_char_at(parser, parser->at + 1))) {
    parser->at++;
    th_lex_count(parser, &operand->number);
  }
  return !parser->has_failed;
}

bool th_parse_operand(th_parser *parser, int group) {
  th_pending_operand operand = {.group = group < 0 ? 0 : group};
  if (th_parse_use(parser, &operand))
    TH_PUSH(&parser->arena, &parser->operands, operand);
  return !parser->has_failed;
}

bool th_parse_operands(th_parser *parser, int group) {
  while (th_lex_peek(parser) == '%' && th_parse_operand(parser, group)) {
    const char *before_comma = parser->last_end;
    if (!th_lex_accept(parser, ','))
      break;
    if (th_lex_peek(parser) != '%')
      th_lex_advance(parser, before_comma);
  }
  return !parser->has_failed;
}

int th_parse_operand_count(th_parser *parser, int group) {
  int count = 0;
  EACH_OPERAND (operand)
    count += is_in(operand->group, group);
  return count;
}

bool th_parse_set_operand_type(th_parser *parser, int group, th_type *type) {
  EACH_OPERAND (operand)
    if (!operand->type && is_in(operand->group, group))
      operand->type = type;
  return type && !parser->has_failed;
}

bool th_parse_set_operand_types(th_parser *parser, int group, th_types types) {
  int count = 0;
  for (int current = 0, next; current < INT_MAX; current = next) {
    next = INT_MAX;
    EACH_OPERAND (operand) {
      next = next_group(current, next, operand->group);
      if (operand->group == current && is_in(current, group) && !operand->type &&
          count++ < types.count)
        operand->type = types.at[count - 1];
    }
  }
  return !parser->has_failed && check_type_count(parser, count, "operand", types);
}

static void set_segment_sizes(th_parser *parser, th_op *op) {
  int count = th_op_info_signature(op->info)->operands.count;
  th_buffer *sizes = &parser->scratch;
  sizes->size = 0;
  for (int group = 0; group < count; group++)
    th_buffer_add_bytes(sizes, &(int32_t){th_parse_operand_count(parser, group)}, sizeof(int32_t));
  th_op_set_attr(op, "operandSegmentSizes",
                 th_attr_get_dense_array(th_type_get_int(parser->context, 32), sizes->at, count));
}

static bool attach_operands(th_parser *parser) {
  th_op *op = parser->pending.op;
  for (int current = 0, next; current < INT_MAX; current = next) {
    next = INT_MAX;
    EACH_OPERAND (operand) {
      next = next_group(current, next, operand->group);
      if (operand->group != current)
        continue;
      th_value *value = th_scope_resolve(parser, operand);
      if (!value)
        return false;
      TH_PUSH(&parser->arena, &parser->values, value);
    }
  }
  th_op_set_operands(op, TH_POP_RUN(th_values, &parser->values, 0));
  return true;
}

// ---- Results

bool th_parse_add_result(th_parser *parser, th_type *type) {
  return type && th_parse_add_results(parser, TH_TYPES(type));
}

bool th_parse_add_results(th_parser *parser, th_types types) {
  for (int i = 0; i < types.count; i++)
    TH_PUSH(&parser->arena, &parser->results, (th_pending_result){types.at[i], 0});
  return !parser->has_failed;
}

void th_parse_pop_results(th_parser *parser, int first, int group) {
  for (int i = first; i < parser->types.count; i++)
    TH_PUSH(&parser->arena, &parser->results,
            (th_pending_result){parser->types.at[i], group < 0 ? 0 : group});
  parser->types.count = first;
}

bool th_parse_signature(th_parser *parser) {
  int first = parser->types.count;
  // An alias may stand for the whole.
  if (th_lex_peek(parser) == '!') {
    const char *at = parser->at;
    th_type *type = th_parse_type(parser);
    if (!type || th_type_kind(type) != TH_TYPE_FUNCTION)
      return th_lex_fail(parser, at, "expected a function type");
    return th_parse_set_operand_types(parser, TH_ALL_GROUPS, th_type_inputs(type)) &&
           th_parse_add_results(parser, th_type_results(type));
  }
  th_parse_push_input_types(parser);
  th_parse_set_operand_types(parser, TH_ALL_GROUPS, TH_POP_RUN(th_types, &parser->types, first));
  th_parse_token(parser, "->");
  th_parse_push_result_types(parser);
  th_parse_pop_results(parser, first, 0);
  return !parser->has_failed;
}

static void attach_stated_results(th_parser *parser) {
  int first = parser->types.count;
  for (int current = 0, next; current < INT_MAX; current = next) {
    next = INT_MAX;
    EACH_RESULT (result) {
      next = next_group(current, next, result->group);
      if (result->group == current)
        TH_PUSH(&parser->arena, &parser->types, result->type);
    }
  }
  th_op_add_results(parser->pending.op, TH_POP_RUN(th_types, &parser->types, first));
}

static bool attach_inferred_results(th_parser *parser) {
  th_op *op = parser->pending.op;
  EACH_OPERAND (operand)
    if (!operand->type && !operand->name->binding.count)
      return th_lex_fail(parser, operand->at, "use of undeclared SSA value name '%.*s'",
                         (int)operand->name->text.size, operand->name->text.at);
  int64_t errors = parser->context->error_count;
  th_types types;
  if (!th_op_infer(op, &types))
    return th_lex_abandon(parser, errors);
  th_op_add_results(op, types);
  return true;
}

bool th_parse_attach(th_parser *parser, bool is_custom) {
  th_op *op = parser->pending.op;
  if (!attach_operands(parser))
    return false;
  if (is_custom && th_op_has_trait(op, TH_OPERAND_SEGMENTS))
    set_segment_sizes(parser, op);
  if (parser->results.count > parser->pending.first_result)
    attach_stated_results(parser);
  else if (is_custom && th_op_can_infer(op))
    return attach_inferred_results(parser);
  return true;
}

// ---- Attributes and successors

// Adds the entries to the pending op's attributes.
static bool merge_attrs(th_parser *parser, th_attr *dictionary, const char *at) {
  th_op *op = parser->pending.op;
  if (!dictionary)
    return false;
  if (op->attrs) {
    int first = parser->entries.count;
    th_named_attrs lists[] = {th_op_attrs(op), th_attr_entries(dictionary)};
    for (int i = 0; i < TH_COUNT(lists); i++)
      for (int j = 0; j < lists[i].count; j++)
        TH_PUSH(&parser->arena, &parser->entries, lists[i].at[j]);
    dictionary = th_parse_pop_dictionary(parser, first, at);
  }
  th_op_set_attrs(op, dictionary);
  return dictionary;
}

bool th_parse_attr_dict(th_parser *parser) {
  const char *at = parser->at;
  if (th_lex_peek(parser) != '{' || th_parse_peek(parser, "{-#"))
    return !parser->has_failed;
  return merge_attrs(parser, th_parse_dictionary(parser), at);
}

bool th_parse_attr_dict_with_keyword(th_parser *parser) {
  if (!th_parse_optional(parser, "attributes"))
    return !parser->has_failed;
  return th_lex_peek(parser) == '{' ? th_parse_attr_dict(parser) : th_lex_expect(parser, '{');
}

bool th_parse_successor(th_parser *parser) {
  const char *at = parser->at;
  th_name *name = th_lex_name(parser, '^', "a block such as ^bb1");
  if (name)
    th_op_add_successor(parser->pending.op, th_scope_use_block(parser, name, at));
  return name;
}

// ---- Arguments

bool th_parse_argument(th_parser *parser, int group) {
  th_pending_argument argument = {.at = parser->at, .group = group < 0 ? 0 : group};
  argument.location.location = th_parser_loc(parser);
  argument.name = th_lex_name(parser, '%', "an argument such as %arg0");
  if (argument.name)
    TH_PUSH(&parser->arena, &parser->arguments, argument);
  return argument.name;
}

// argument ::= %name `:` type dictionary? location?
static th_type *parse_typed_argument(th_parser *parser, int group, th_attr **attrs) {
  if (!th_parse_argument(parser, group) || !th_lex_expect(parser, ':'))
    return NULL;
  th_type *type = th_parse_type(parser);
  if (attrs)
    *attrs = th_lex_peek(parser) == '{' ? th_parse_dictionary(parser) : NULL;
  TH_LAST(&parser->arguments).type = type;
  return th_parse_trailing_loc(parser, &TH_LAST(&parser->arguments).location) ? type : NULL;
}

bool th_parse_typed_argument(th_parser *parser, int group) {
  return parse_typed_argument(parser, group, NULL);
}

th_type *th_parse_function_argument(th_parser *parser, th_attr **attrs) {
  return parse_typed_argument(parser, 0, attrs);
}

bool th_parse_set_argument_types(th_parser *parser, int group, th_types types) {
  int count = 0;
  EACH_ARGUMENT (argument)
    if (!argument->type && is_in(argument->group, group) && count++ < types.count)
      argument->type = types.at[count - 1];
  return !parser->has_failed && check_type_count(parser, count, "region argument", types);
}

static bool attach_argument(th_parser *parser, th_block *block, th_pending_argument *argument) {
  if (!argument->type)
    return th_lex_fail(parser, argument->at, "the argument has no type");
  th_value *value = th_block_add_argument(block, argument->type, NULL);
  th_parse_assign_loc(parser, &((th_argument *)value)->location, argument->location);
  return th_scope_define(parser, argument->name, argument->at,
                         (th_values){&TH_LAST(&block->arguments), 1});
}

bool th_parse_attach_arguments(th_parser *parser, th_block *block) {
  for (int current = 0, next; current < INT_MAX; current = next) {
    next = INT_MAX;
    EACH_ARGUMENT (argument) {
      next = next_group(current, next, argument->group);
      if (argument->group == current && !attach_argument(parser, block, argument))
        return false;
    }
  }
  return true;
}

bool th_parse_repeat_arguments(th_parser *parser) {
  for (int i = parser->pending.used_arguments; i > 0; i--) {
    th_pending_argument argument = parser->arguments.at[parser->pending.first_argument - i];
    TH_PUSH(&parser->arena, &parser->arguments, argument);
  }
  return !parser->has_failed;
}
