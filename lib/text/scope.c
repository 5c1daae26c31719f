// What the names of values and blocks stand for. A value's name holds until its region ends, and
// may be defined again only inside an isolated op. A use that comes before the definition gets a
// placeholder, which the definition replaces.
#include "text/parser.h"

typedef struct th_forward_use {
  struct th_forward_use *next; // of the same name
  th_pending_operand operand;
  th_value *placeholder; // NULL once it is replaced
  int isolation;
} forward_use;

typedef struct th_named_block {
  th_block *block;
  th_name *name;
  const char *first_use;
  bool is_defined;
} named_block;

#define NAME_OF(name) (int)(name)->text.size, (name)->text.at

static void note(th_parser *parser, const char *at, const char *message) {
  th_report(TH_NOTE, th_lex_loc(parser, at), "%s", message);
}

void th_scope_enter(th_parser *parser, th_scope *scope) {
  scope->outer = parser->scope;
  scope->first_defined = parser->defined.count;
  scope->first_forward_use = parser->forward_uses.count;
  parser->isolation += scope->is_isolated;
  parser->scope = scope;
}

bool th_scope_leave(th_parser *parser) {
  th_scope *scope = parser->scope;
  parser->scope = scope->outer;
  parser->isolation -= scope->is_isolated;
  while (parser->defined.count > scope->first_defined) {
    th_binding *binding = &TH_POP(&parser->defined)->binding;
    *binding = binding->shadowed ? *binding->shadowed : (th_binding){0};
  }
  for (int i = 0; i < scope->block_list.count; i++) {
    named_block *block = scope->block_list.at[i];
    if (!block->is_defined)
      return th_lex_fail(parser, block->first_use, "reference to the undefined block '%.*s'",
                         NAME_OF(block->name));
  }
  if (scope->is_isolated) {
    for (int i = scope->first_forward_use; i < parser->forward_uses.count; i++) {
      forward_use *use = parser->forward_uses.at[i];
      if (use->placeholder)
        return th_lex_fail(parser, use->operand.at, "use of undeclared SSA value name '%.*s'",
                           NAME_OF(use->operand.name));
    }
    parser->forward_uses.count = scope->first_forward_use;
  }
  return !parser->has_failed;
}

// ---- Values

// The operand's name is defined.
static th_value *bound_value(th_parser *parser, const th_pending_operand *operand) {
  const th_binding *binding = &operand->name->binding;
  if (operand->number >= binding->count)
    return th_lex_fail(parser, operand->at, "'%.*s' has no result #%d; its last is #%d",
                       NAME_OF(operand->name), operand->number, binding->count - 1);
  th_value *value = binding->values[operand->number];
  if (!operand->type || operand->type == value->type)
    return value;
  th_lex_fail(parser, operand->at, "'%.*s' is used as %s, but is defined as %s",
              NAME_OF(operand->name), th_type_str(operand->type), th_type_str(value->type));
  note(parser, binding->at, "the definition is here");
  return NULL;
}

th_value *th_scope_resolve(th_parser *parser, const th_pending_operand *operand) {
  th_name *name = operand->name;
  if (name->binding.count)
    return bound_value(parser, operand);
  th_type *type = operand->type ? operand->type : th_type_get_none(parser->context);
  forward_use *use = TH_NEW(&parser->arena, forward_use);
  *use = (forward_use){name->forward_uses, *operand, th_value_create_placeholder(type),
                       parser->isolation};
  name->forward_uses = use;
  TH_PUSH(&parser->arena, &parser->forward_uses, use);
  return use->placeholder;
}

bool th_scope_define(th_parser *parser, th_name *name, const char *at, th_values values) {
  th_binding old = name->binding;
  if (old.count && old.isolation == parser->isolation) {
    th_lex_fail(parser, at, "redefinition of SSA value '%.*s'", NAME_OF(name));
    note(parser, old.at, "previously defined here");
    return false;
  }
  name->binding = (th_binding){values.at, values.count, parser->isolation, at,
                               old.count ? th_arena_copy(&parser->arena, &old, sizeof old) : NULL};
  TH_PUSH(&parser->arena, &parser->defined, name);

  // Uses outside the isolated op go on waiting.
  for (forward_use *use; (use = name->forward_uses) && use->isolation == parser->isolation;) {
    th_value *value = bound_value(parser, &use->operand);
    if (!value)
      return false;
    th_value_replace_uses(use->placeholder, value);
    use->placeholder = NULL;
    name->forward_uses = use->next;
  }
  return true;
}

// ---- Blocks

static named_block *find_block(th_parser *parser, th_name *name, const char *at) {
  th_scope *scope = parser->scope;
  named_block *block = th_map_get(&scope->blocks, name);
  if (!block) {
    block = TH_NEW(&parser->arena, named_block);
    *block = (named_block){th_block_create(parser->context, (th_types){0}), name, at, false};
    th_map_put(&parser->arena, &scope->blocks, name, block);
    TH_PUSH(&parser->arena, &scope->block_list, block);
  }
  return block;
}

th_block *th_scope_use_block(th_parser *parser, th_name *name, const char *at) {
  return find_block(parser, name, at)->block;
}

th_block *th_scope_define_block(th_parser *parser, th_name *name, const char *at) {
  named_block *block = find_block(parser, name, at);
  if (block->is_defined)
    return th_lex_fail(parser, at, "redefinition of block '%.*s'", NAME_OF(name));
  block->is_defined = true;
  return block->block;
}
