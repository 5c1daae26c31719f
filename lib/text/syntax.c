// Compiles an op's format into steps, when that op is first read or printed. Whether a space comes
// before a step depends only on the steps before it, by MLIR's rules, so it is settled here too.
#include "text/syntax.h"

#include "ir/op.h"
#include "support/text.h"
#include "text/characters.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

typedef struct {
  th_attr *implied; // a dictionary
  bool is_compiled;
  th_format *format;
} op_syntax;

typedef struct {
  th_op_info *info;
  const th_signature *signature;
  const char *at;
  TH_VECTOR(th_step) steps;
  th_buffer elided;
  uint64_t stated_results;
  bool wants_space, follows_punctuation, has_prop_dict;
} compiler;

static bool fail(compiler *self, const char *expected) {
  return th_error(self->info->context->unknown_location,
                  "in the format of '%s', expected %s at \"%s\"", th_attr_string(self->info->name),
                  expected, self->at);
}

static bool accept(compiler *self, const char *token) {
  self->at += strspn(self->at, " \n");
  bool is_next = th_starts_with(self->at, token);
  self->at += is_next ? strlen(token) : 0;
  return is_next;
}

static bool expect(compiler *self, const char *token) {
  return accept(self, token) || fail(self, token);
}

// ---- Steps

static bool compile_literal(compiler *self, th_step *step) {
  const char *end = strchr(self->at, '`');
  if (!end)
    return fail(self, "a closing `");
  th_text text = {self->at, (size_t)(end - self->at)};
  self->at = end + 1;
  step->literal = th_attr_string(th_attr_get_text(self->info->context, text));
  step->kind = !text.size || th_text_is(text, " ") ? TH_STEP_SPACE : TH_STEP_LITERAL;
  return true;
}

static th_text peek_name(compiler *self) {
  th_text text = {self->at, 0};
  while (th_starts_keyword(text.at[text.size]) || th_is_digit(text.at[text.size]))
    text.size++;
  return text;
}

// variable ::= name, after the `$`
static bool compile_variable(compiler *self, th_step *step) {
  const th_signature *signature = self->signature;
  const struct {
    const th_entries *entries;
    th_step_class kind;
  } lists[] = {{&signature->operands, TH_STEP_OPERANDS},
               {&signature->results, TH_STEP_OPERANDS},
               {&signature->attributes, TH_STEP_ATTR},
               {&signature->regions, TH_STEP_REGIONS},
               {&signature->successors, TH_STEP_SUCCESSORS}};
  th_text text = peek_name(self);
  th_attr *name = th_attr_get_text(self->info->context, text);
  for (int i = 0; i < TH_COUNT(lists); i++) {
    const th_entry *entry = th_entries_find(lists[i].entries, name);
    if (entry) {
      step->kind = lists[i].kind;
      step->subject = (th_subject){entry, (int)(entry - lists[i].entries->at),
                                   lists[i].entries == &signature->results};
      self->at += text.size;
      return true;
    }
  }
  return fail(self, "a name from the op's lists");
}

// subject ::= `operands` | `results` | `$` name
static bool compile_subject(compiler *self, th_subject *subject) {
  th_step variable = {.kind = TH_STEP_OPERANDS, .subject.index = TH_ALL_GROUPS};
  variable.subject.is_result = accept(self, "results");
  if (!variable.subject.is_result && !accept(self, "operands") &&
      !(expect(self, "$") && compile_variable(self, &variable)))
    return false;
  *subject = variable.subject;
  if (subject->is_result)
    self->stated_results |= subject->entry ? UINT64_C(1) << subject->index % 64 : UINT64_MAX;
  return variable.kind == TH_STEP_OPERANDS || fail(self, "operands or results");
}

static void choose_spelling(th_context *context, th_step *step) {
  // A width of 0 stands for index.
  static const struct {
    const char *constraint;
    th_spelling spelling;
    int width;
  } spellings[] = {{"i64", TH_SPELL_UNTYPED, 64},  {"i32", TH_SPELL_UNTYPED, 32},
                   {"index", TH_SPELL_UNTYPED, 0}, {"ints", TH_SPELL_LIST, 64},
                   {"i32s", TH_SPELL_LIST, 32},    {"bools", TH_SPELL_LIST, 1},
                   {"string", TH_SPELL_STRING, 0}};
  const th_constraint *constraint = step->subject.entry->constraint;
  for (int i = 0; constraint && i < TH_COUNT(spellings); i++) {
    if (strcmp(constraint->name, spellings[i].constraint) == 0) {
      int width = spellings[i].width;
      step->spelling = spellings[i].spelling;
      step->type = width ? th_type_get_int(context, width) : th_type_get_index(context);
    }
  }
  if (constraint && constraint->parse && constraint->print)
    step->spelling = TH_SPELL_BY_HOOKS;
}

static bool compile_step(compiler *self, th_step *step) {
  if (accept(self, "`"))
    return compile_literal(self, step);
  if (accept(self, "$")) {
    if (!compile_variable(self, step))
      return false;
    if (step->kind == TH_STEP_ATTR) {
      choose_spelling(self->info->context, step);
      th_buffer_format(&self->elided, "%s ", th_attr_string(step->subject.entry->name));
    }
    return !step->subject.is_result || fail(self, "type(...) around a result");
  }
  if (accept(self, "qualified(")) {
    if (!compile_step(self, step))
      return false;
    step->spelling = TH_SPELL_IN_FULL;
    return (step->kind == TH_STEP_ATTR || step->kind == TH_STEP_TYPES ||
            fail(self, "an attribute or type(...) in the qualified(...) before")) &&
           expect(self, ")");
  }
  if (accept(self, "type(")) {
    step->kind = TH_STEP_TYPES;
    return compile_subject(self, &step->subject) && expect(self, ")");
  }
  if (accept(self, "functional-type(")) {
    step->kind = TH_STEP_FUNCTIONAL_TYPE;
    return compile_subject(self, &step->subject) && expect(self, ",") &&
           compile_subject(self, &step->second_subject) && expect(self, ")");
  }
  step->subject.index = TH_ALL_GROUPS;
  if (accept(self, "same-or-functional-type")) {
    step->kind = TH_STEP_SAME_OR_FUNCTIONAL_TYPE;
    self->stated_results = UINT64_MAX;
  } else if (accept(self, "attr-dict")) {
    step->kind = accept(self, "-with-keyword") ? TH_STEP_ATTR_DICT_WITH_KEYWORD : TH_STEP_ATTR_DICT;
  } else if (accept(self, "prop-dict")) {
    step->kind = TH_STEP_PROP_DICT;
    self->has_prop_dict = true;
  } else if (accept(self, "operands")) {
    step->kind = TH_STEP_OPERANDS;
  } else {
    return fail(self, "a literal, a variable or a directive");
  }
  return true;
}

static void settle_space(compiler *self, th_step *step) {
  const char *literal = step->literal;
  if (step->kind == TH_STEP_LITERAL) {
    const char *clinging = self->follows_punctuation ? ">)}]," : "<>(){}[],";
    step->has_space = self->wants_space && (literal[1] || !strchr(clinging, *literal));
    self->wants_space = literal[1] || !strchr("<({[", *literal);
    self->follows_punctuation = !th_starts_keyword(*literal);
  } else if (step->kind == TH_STEP_SPACE) {
    step->has_space = *literal;
    self->wants_space = false;
    self->follows_punctuation = !*literal;
  } else if (step->kind == TH_STEP_ATTR_DICT || step->kind == TH_STEP_ATTR_DICT_WITH_KEYWORD ||
             step->kind == TH_STEP_PROP_DICT) {
    self->follows_punctuation = false;
  } else if (step->spelling != TH_SPELL_NOTHING) {
    step->has_space = self->wants_space || !self->follows_punctuation;
    self->wants_space = true;
    self->follows_punctuation = false;
  }
}

static bool is_unit(const th_step *step) {
  const th_constraint *constraint =
      step->kind == TH_STEP_ATTR ? step->subject.entry->constraint : 0;
  return constraint && strcmp(constraint->name, "unit") == 0;
}

// ---- Sequences

static int add_step(compiler *self, th_step step) {
  TH_PUSH(&self->info->context->arena, &self->steps, step);
  return self->steps.count - 1;
}

// The step at `index` holds all that have come since.
static th_step *close_step(compiler *self, int index) {
  self->steps.at[index].length = self->steps.count - index - 1;
  return &self->steps.at[index];
}

// custom ::= name `>` `(` (variable | type),* `)`, after `custom<`
static bool compile_custom(compiler *self) {
  th_dialect *dialect = self->info->dialect;
  th_text name = peek_name(self);
  th_step step = {.kind = TH_STEP_CUSTOM};
  for (int i = 0; i < dialect->directives.count; i++)
    if (th_text_is(name, dialect->directives.at[i]->name))
      step.directive = dialect->directives.at[i];
  if (!step.directive)
    return fail(self, "the name of one of the dialect's directives");
  self->at += name.size;
  if (!expect(self, ">") || !expect(self, "("))
    return false;
  settle_space(self, &step);
  int index = add_step(self, step);
  TH_VECTOR(th_directive_argument) arguments = {0};
  while (!accept(self, ")")) {
    th_step argument = {0};
    if ((arguments.count && !expect(self, ",")) || !compile_step(self, &argument))
      return false;
    if (!argument.subject.entry || argument.kind == TH_STEP_FUNCTIONAL_TYPE)
      return fail(self, "$name or type($name) as the argument before");
    add_step(self, argument);
    TH_PUSH(&dialect->context->arena, &arguments,
            (th_directive_argument){th_attr_string(argument.subject.entry->name),
                                    argument.subject.index});
  }
  close_step(self, index)->arguments = arguments.at;
  return true;
}

static bool compile_element(compiler *self, int holder);

// clause ::= literal element*
static bool compile_clause(compiler *self) {
  int clause = add_step(self, (th_step){.kind = TH_STEP_CLAUSE});
  self->wants_space = true;
  do {
    if (!compile_element(self, clause))
      return false;
  } while (accept(self, "") && *self->at != '|' && *self->at != ')');
  const th_step *steps = close_step(self, clause);
  // Regions and successors join the op in the order in which they are read.
  for (int i = 1; i <= steps->length; i++)
    if (steps[i].kind == TH_STEP_REGIONS || steps[i].kind == TH_STEP_SUCCESSORS)
      return fail(self, "no region or successor in the clause before");
  return steps[1].kind == TH_STEP_LITERAL ||
         fail(self, "the clause before to start with a literal");
}

// oilist ::= clause (`|` clause)* `)`, after `oilist(`
static bool compile_oilist(compiler *self) {
  enum { MOST_CLAUSES = 64 }; // the parser has a bit for each
  int list = add_step(self, (th_step){.kind = TH_STEP_OILIST}), count = 0;
  do {
    if (!compile_clause(self))
      return false;
  } while (++count < MOST_CLAUSES && accept(self, "|"));
  close_step(self, list);
  self->wants_space = true;
  self->follows_punctuation = false;
  return expect(self, ")");
}

// optional ::= element+ `)?`, after `(`, where one element has a `^` after it
static bool compile_optional(compiler *self) {
  int group = add_step(self, (th_step){.kind = TH_STEP_OPTIONAL});
  while (!accept(self, ")?"))
    if (!compile_element(self, group))
      return false;
  th_step *step = close_step(self, group);
  if (!step->anchor)
    return fail(self, "an anchor in the group before");
  while ((++step)->kind == TH_STEP_SPACE && step < &TH_LAST(&self->steps))
    continue;
  return step->kind == TH_STEP_LITERAL || step->kind == TH_STEP_OPERANDS ||
         step->kind == TH_STEP_REGIONS ||
         fail(self, "the group before to start with a literal, an operand or a region");
}

// `holder` is the index of the optional group or the clause around it, or -1.
static bool compile_element(compiler *self, int holder) {
  if (accept(self, "("))
    return compile_optional(self);
  if (accept(self, "oilist("))
    return compile_oilist(self);
  int index = self->steps.count;
  bool is_custom = accept(self, "custom<");
  th_step step = {0};
  if (is_custom ? !compile_custom(self) : !compile_step(self, &step))
    return false;
  th_step *around = holder < 0 ? NULL : &self->steps.at[holder];
  bool is_anchor = around && around->kind == TH_STEP_OPTIONAL && accept(self, "^");
  if (is_anchor)
    around->anchor = index - holder;
  if (is_custom)
    return true;
  if (is_unit(&step) && (is_anchor || (around && around->kind == TH_STEP_CLAUSE)))
    step.spelling = TH_SPELL_NOTHING;
  settle_space(self, &step);
  add_step(self, step);
  return true;
}

static th_format *compile(th_op_info *info) {
  th_context *context = info->context;
  compiler self = {info, th_op_info_signature(info), info->def->format,
                   .elided = th_context_buffer(context), .wants_space = true};
  bool is_sound = true;
  while (is_sound && accept(&self, "") && *self.at)
    is_sound = compile_element(&self, -1);
  const char *elided = th_context_keep(context, &self.elided), *not_in_dict = elided;
  const th_entries *listed = &self.signature->attributes;
  for (int i = 0; self.has_prop_dict && i < listed->count; i++)
    not_in_dict =
        th_context_format(context, "%s%s ", not_in_dict, th_attr_string(listed->at[i].name));
  th_format *format = TH_NEW(&context->arena, th_format);
  *format = (th_format){self.steps.at, self.steps.count, elided, not_in_dict, self.stated_results};
  return is_sound ? format : NULL;
}

// ---- What is kept for each op

static th_attr *read_implied(th_op_info *info) {
  const th_entries *attrs = &th_op_info_signature(info)->attributes;
  TH_VECTOR(th_named_attr) implied = {0};
  for (int i = 0; i < attrs->count; i++) {
    const char *text = attrs->at[i].constraint ? attrs->at[i].constraint->implied : NULL;
    if (!text)
      continue;
    th_attr *value = th_attr_parse(info->context, (th_text){text, strlen(text)}, "implied");
    TH_PUSH(&info->context->arena, &implied, (th_named_attr){attrs->at[i].name, value});
  }
  return th_attr_get_dictionary(info->context, (th_named_attrs){implied.at, implied.count});
}

static op_syntax *syntax_of(th_op_info *info) {
  if (!info->syntax)
    info->syntax = TH_NEW(&info->context->arena, op_syntax);
  return info->syntax;
}

const th_format *th_syntax_format(th_op_info *info) {
  op_syntax *syntax = syntax_of(info);
  if (!syntax->is_compiled)
    syntax->format = compile(info);
  syntax->is_compiled = true;
  return syntax->format;
}

th_named_attrs th_syntax_implied(th_op_info *info) {
  if (!info->def)
    return (th_named_attrs){0};
  op_syntax *syntax = syntax_of(info);
  if (!syntax->implied)
    syntax->implied = read_implied(info);
  return th_attr_entries(syntax->implied);
}

void th_syntax_drop_implied(th_op *op) {
  th_named_attrs implied = op->attrs ? th_syntax_implied(op->info) : (th_named_attrs){0};
  for (int i = 0; i < implied.count; i++) {
    const char *name = th_attr_string(implied.at[i].name);
    if (th_op_attr(op, name) == implied.at[i].value)
      th_op_set_attr(op, name, NULL);
  }
}
