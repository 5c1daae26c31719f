// Rewrite patterns, and the two drivers that apply them. A pattern is a few early returns and one
// replacement, made through the ordinary IR API; the driver follows what it does.
//
//   // -(-x)  =>  x
//   static bool drop_double_negate(th_builder *builder, th_op *op) {
//     th_op *inner = th_value_op(th_op_operand(op, 0));
//     return th_op_kind(inner) == TOY_NEGATE && th_replace(op, th_op_operand(inner, 0));
//   }
//
//   static const th_pattern patterns[] = {{TOY_NEGATE, TH_REWRITE(drop_double_negate)}};
#ifndef TINYHLO_PATTERN_H
#define TINYHLO_PATTERN_H

#include "builder.h"

TH_BEGIN_API

typedef struct {
  // The ops to try it on: those of this kind, or of this full name, or with neither, all.
  int kind;
  const char *name;
  // The builder stands in for `op`. Returns whether it changed anything. One that returns false,
  // as by th_decline, may have made new ops, which the driver erases, but must leave the old ones
  // as they were. An error that it reports stops the driver.
  bool (*rewrite)(th_builder *builder, th_op *op);
  const void *data;  // see th_pattern_data
  const char *label; // the pattern's own name, which --trace-patterns shows; may be NULL
} th_pattern;

// In a pattern's initialiser: its function, whose name is its label.
#define TH_REWRITE(function) .rewrite = (function), .label = #function

// Replaces an op of one result and returns true, or returns false if `value` is NULL.
bool th_replace(th_op *op, th_value *value);

// For a running pattern: its own `data`, and the data of the set that it is in.
const void *th_pattern_data(th_builder *builder);
void *th_pattern_shared_data(th_builder *builder);

// The patterns for an op are tried in the order in which they were added.
typedef struct th_pattern_set th_pattern_set;

// `data` is for the patterns' own use.
th_pattern_set *th_pattern_set_create(th_context *context, void *data);
void th_pattern_set_destroy(th_pattern_set *set);
// The set keeps the pointer, so the patterns must outlive it.
void th_pattern_set_add(th_pattern_set *set, const th_pattern *patterns, int count);

// What th_apply_patterns does besides applying the set and erasing dead ops.
enum {
  TH_APPLY_FOLDS = 1 << 0,            // each op's fold hook; commutative ops get constants last
  TH_APPLY_CANONICALIZERS = 1 << 1,   // each op's canonicalize hook
  TH_APPLY_SHARED_CONSTANTS = 1 << 2, // one op for each constant, first in its isolated region
  TH_APPLY_ALL = (1 << 3) - 1,
};

// Rewrites the ops inside `root`, from first to last, and again wherever something has changed,
// until nothing more applies. Fails if a pattern reports an error, or if the patterns never come
// to rest. `set` may be NULL.
bool th_apply_patterns(th_op *root, th_pattern_set *set, uint32_t extras);

// Whether an op may remain after a conversion. `data` is the set's.
typedef bool th_legality(th_op *op, void *data);

// Rewrites each illegal op inside `root`, and each illegal op that this makes, and touches no
// other. Fails with an error for each op that stays illegal, which says why the patterns declined.
bool th_convert(th_op *root, th_pattern_set *set, th_legality *is_legal);

// ---- Converting types

// The hooks' `data` is the set's.
typedef struct {
  // The type that takes the place of `type`: itself if it may stay, or NULL if there is none.
  th_type *(*convert)(th_type *type, void *data);
  // Makes the ops that turn `value` into one of `type`, where converted code meets code that has
  // stayed, in either direction. Without the hook, or if it returns NULL, that is an error.
  th_value *(*materialize)(th_builder *builder, th_value *value, th_type *type, void *data);
  bool keeps_functions; // whether legal functions, calls and returns keep their types
} th_type_converter;

// th_convert, for patterns that may replace a value by one of another type. They see each op with
// its old types, and get its new operands from th_converted. The legal ops that only pass values
// on get th_convert_signature: functions, calls, branches, ops with a flow hook, and the
// terminators in them.
bool th_convert_types(th_op *root, th_pattern_set *set, th_legality *is_legal,
                      const th_type_converter *converter);

// For the patterns of th_convert_types. Each fails with an error if a type has no conversion.
th_type *th_converted_type(th_builder *builder, th_type *type);
th_value *th_converted(th_builder *builder, th_value *value);
// A pattern that converts in place the types of an op's operands and results, of the arguments of
// its blocks, and of its `function_type`. Returns whether any of them changed.
bool th_convert_signature(th_builder *builder, th_op *op);

TH_END_API

#endif
