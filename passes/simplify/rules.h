// The simplifier's tables of rules, and what the rules share.
//
// Every rule keeps every value, NaN, infinity and signed zero included. Most apply only to plain
// ops, whose operands and results are static tensors of numbers, so they need not ask.
#ifndef TINYHLO_SIMPLIFY_RULES_H
#define TINYHLO_SIMPLIFY_RULES_H

#include "dialects/hlo/hlo.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/type.h"

enum {
  TH_RULE_ANY_TYPES = 1 << 0, // is tried on ops that are not plain, too
  TH_RULE_EVALUATES = 1 << 1, // does at compile time what the op would do with a constant
};

typedef struct {
  int kind; // 0 for every op
  bool (*rewrite)(th_builder *builder, th_op *op);
  const char *label;
  uint32_t flags;
} th_rule;

// Each ends in {0}.
extern const th_rule th_elementwise_rules[], th_shape_rules[], th_slicing_rules[],
    th_indexing_rules[], th_contraction_rules[], th_reduction_rules[], th_padding_rules[],
    th_control_rules[], th_unused_operand_rules[], th_dynamic_rules[];

typedef TH_VECTOR(th_value *) th_value_list;

bool th_is_plain_type(th_type *type);
bool th_is_plain(th_op *op);
// The plain op of this kind that defines `value`, or NULL.
th_op *th_defined_by(th_value *value, int kind);
// Whether the two are one value, or equal constants.
bool th_same_value(th_value *a, th_value *b);

// Like th_replace, but declines a value of another type.
bool th_forward(th_op *op, th_value *value);
// Replaces `op` by a tensor of its shape, whose elements are all the one element of `scalar`.
bool th_replace_with_fill(th_builder *builder, th_op *op, th_value *scalar);

// A new op like `op`, which takes its regions.
th_op *th_rebuild(th_builder *builder, th_op *op, th_values operands, th_types results);

// The index in an integer constant at `position`, or INT64_MAX for an unsigned one above that.
int64_t th_constant_index(th_attr *dense, int64_t position);

#endif
