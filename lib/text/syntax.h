// What the parser and the printer work out once from an op's definition: its format as a list of
// steps, and the values that its absent attributes stand for.
#ifndef TINYHLO_TEXT_SYNTAX_H
#define TINYHLO_TEXT_SYNTAX_H

#include "ir/dialect.h"

typedef enum {
  TH_STEP_LITERAL,
  TH_STEP_SPACE, // ` ` or ``
  TH_STEP_OPERANDS,
  TH_STEP_ATTR,
  TH_STEP_REGIONS,
  TH_STEP_SUCCESSORS,
  TH_STEP_TYPES,
  TH_STEP_FUNCTIONAL_TYPE,
  TH_STEP_SAME_OR_FUNCTIONAL_TYPE,
  TH_STEP_ATTR_DICT,
  TH_STEP_ATTR_DICT_WITH_KEYWORD,
  TH_STEP_PROP_DICT,
  // These hold the steps that follow them.
  TH_STEP_OPTIONAL,
  TH_STEP_CUSTOM, // its arguments
  TH_STEP_OILIST, // its clauses
  TH_STEP_CLAUSE,
} th_step_class;

// Some of an op's parts: those of one entry, or all operands or results.
typedef struct {
  const th_entry *entry; // NULL for all
  int index;             // of the entry, or TH_ALL_GROUPS
  bool is_result;
} th_subject;

typedef enum {
  TH_SPELL_IN_FULL,
  TH_SPELL_BY_HOOKS,
  TH_SPELL_STRING,
  TH_SPELL_UNTYPED, // a number of the step's type
  TH_SPELL_LIST,    // [1, 2], of the step's type
  TH_SPELL_NOTHING, // a unit that anchors a group
} th_spelling;

typedef struct th_step {
  th_step_class kind;
  bool has_space; // before it, when printed
  const char *literal;
  th_subject subject, second_subject;
  th_spelling spelling;
  th_type *type;
  int length; // how many steps it holds
  int anchor; // of an optional group, counting from that
  const th_directive *directive;
  const th_directive_argument *arguments;
} th_step;

typedef struct {
  const th_step *steps;
  int count;
  const char *elided;      // the attributes that have steps, as th_print_attr_dict takes them
  const char *not_in_dict; // those, and what a prop-dict shows
  uint64_t stated_results; // a bit for each entry whose type the format gives
} th_format;

// NULL if the format is faulty, which is reported the first time.
const th_format *th_syntax_format(th_op_info *info);
// Sorted by name. The op need not have a definition.
th_named_attrs th_syntax_implied(th_op_info *info);
// Removes the attributes that have their implied values.
void th_syntax_drop_implied(th_op *op);

#endif
