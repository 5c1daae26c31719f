// What a context knows of its dialects and of each op name.
#ifndef TINYHLO_IR_DIALECT_H
#define TINYHLO_IR_DIALECT_H

#include "ir/context.h"
#include "support/text.h"
#include "tinyhlo/dialect.h"

typedef enum { TH_ONE, TH_OPTIONAL, TH_ANY_NUMBER } th_arity;

// One entry of a definition's lists, such as "inputs*:tensor".
typedef struct {
  th_attr *name;
  th_arity arity;
  const th_constraint *constraint; // or NULL
  th_type *accepted;               // the latest type that met the constraint
} th_entry;

typedef struct {
  th_entry *at;
  int count;
  int variable_count; // how many are not TH_ONE
} th_entries;

// The lists of a definition, read when they are first needed.
typedef struct {
  th_entries operands, results, attributes, regions, successors;
} th_signature;

// All ops of one name share this.
typedef struct th_op_info {
  th_context *context;
  th_attr *name;
  th_dialect *dialect;  // NULL if that is unknown
  const th_op_def *def; // NULL if no dialect defines the op
  int kind;
  uint32_t traits;
  th_signature *signature;
  void *syntax; // belongs to lib/text
} th_op_info;

struct th_dialect {
  th_context *context;
  const th_dialect_def *def;
  bool is_loaded;
  TH_VECTOR(th_op_info *) ops;
  TH_VECTOR(const th_type_def *) types;
  TH_VECTOR(const th_attr_def *) attrs;
  TH_VECTOR(const th_constraint *) constraints;
  TH_VECTOR(const th_directive *) directives;
  th_op_info **ops_by_kind; // TH_KINDS_EACH of them
};

th_dialect *th_dialect_find_text(th_context *context, th_text name);
// `preferred`, which may be NULL, if it has this range of kinds; else the first dialect that does.
th_dialect *th_dialect_for_kind(th_context *context, int kind, th_dialect *preferred);

// The info for any name, whether or not an op may have it.
th_op_info *th_op_info_get(th_context *context, th_text name);
// Whether an op may have this name. If not, the second reports why at `location`.
bool th_op_info_is_allowed(const th_op_info *info);
bool th_op_info_refuse(const th_op_info *info, th_attr *location);

const th_signature *th_op_info_read_signature(th_op_info *info);

// The op must have a definition.
static inline const th_signature *th_op_info_signature(th_op_info *info) {
  return info->signature ? info->signature : th_op_info_read_signature(info);
}

// The entry of that name, or NULL.
const th_entry *th_entries_find(const th_entries *entries, th_attr *name);

// Which of `total` operands or results the entry `index` stands for, if the variable entries share
// equally what the others leave.
typedef struct {
  int start, count;
} th_range;
th_range th_entries_range(const th_entries *entries, int index, int total);

// The dialect that would spell a new op of this kind, or NULL if none is registered.
th_dialect *th_builder_dialect_for(th_builder *builder, int kind);
// For a builder of an op that cannot go on, as after a NULL operand. Reports that unless an error
// has said why, marks the place as th_op_create does, and returns NULL.
void *th_builder_fail(th_builder *builder);

// The constraints that every dialect can use, or NULL.
const th_constraint *th_constraint_find_common(th_text name, bool is_for_attr);

#endif
