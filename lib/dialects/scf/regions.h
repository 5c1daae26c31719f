// What the ops that pass values through regions have in common, in scf and beyond.
#ifndef TINYHLO_DIALECTS_SCF_REGIONS_H
#define TINYHLO_DIALECTS_SCF_REGIONS_H

#include "tinyhlo/attr.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/dialect.h"

static inline th_values th_values_after(th_values values, int count) {
  return (th_values){values.count > count ? values.at + count : NULL, values.count - count};
}

// The operands of the terminator of a region's block.
static inline th_values th_op_yielded(th_op *op, int region) {
  return th_op_operands(th_block_last(th_op_body(op, region)));
}

// Whether none is the NULL of a build that failed.
static inline bool th_values_were_built(th_values values) {
  for (int i = 0; i < values.count; i++)
    if (!values.at[i])
      return false;
  return true;
}

// Both runs, one after the other. The result lasts as long as the context.
th_values th_values_concat(th_context *context, th_values first, th_values second);

// Whether the value is at hand before `op`, given that something in `op` uses it.
static inline bool th_is_defined_outside(th_op *op, th_value *value) {
  return !th_op_contains(op, th_block_parent(th_value_block(value)));
}

// Whether the block holds only its terminator.
static inline bool th_block_is_bare(th_block *block) {
  return th_block_first(block) == th_block_last(block);
}

// A region whose block takes `arguments` and holds a terminator of this kind.
th_region *th_build_body(th_builder *builder, th_types arguments, int terminator);

// ---- Syntax

// An optional `-> types`, which are the op's results.
bool th_parse_arrow_results(th_parser *parser);
void th_print_arrow_results(th_printer *printer, th_op *op);

// `(%i, %j)`: arguments of type index for the next region. Returns how many.
int th_parse_counters(th_parser *parser);

// `{...} else {...} attr-dict`, where the else is optional and `terminator` implicit.
bool th_parse_then_else(th_parser *parser, const char *terminator);
void th_print_then_else(th_printer *printer, th_op *op, const char *elided);
bool th_verify_then_else(th_op *op, const char *terminator);

// The group of region arguments that th_parse_assignments adds to. A counter goes before it.
enum { TH_COUNTERS, TH_CARRIED };

// (%argument = %operand, ...)
bool th_parse_assignments(th_parser *parser, int operand_group);
void th_print_assignments(th_printer *printer, th_values arguments, th_values operands);

// An optional `keyword(...) -> (types)`, which also gives a loop its results.
bool th_parse_carried(th_parser *parser, const char *keyword, int operand_group);
void th_print_carried(th_printer *printer, th_op *loop, const char *keyword, th_values initial);

// A space and a region whose arguments the op has shown. An op without results hides the
// terminator.
void th_print_body(th_printer *printer, th_op *op, int region);

// ---- Verifying. Each name completes "its ...".

bool th_verify_same_types(th_op *op, const char *name, th_values values, const char *other_name,
                          th_values others);
// Checks that the region has a block that ends in an op of this full name.
bool th_verify_terminator(th_op *op, int region, const char *name);
// The same, and that the block takes nothing and yields the types of the results.
bool th_verify_branch(th_op *op, int region, const char *terminator);
// Checks the body, arguments and results of a loop with a counter of this type and carried values.
bool th_verify_loop(th_op *op, th_type *counter, th_values initial, const char *terminator);
// Checks that the terminator of a parallel loop takes a value for each result.
bool th_verify_reduced(th_op *loop);

// ---- For flow hooks

static inline bool th_flow_may_be(th_flow *flow, th_value *condition, bool truth) {
  th_attr *known = th_flow_constant(flow, condition);
  return !th_attr_is(known, TH_ATTR_INTEGER) || (th_attr_integer(known) != 0) == truth;
}

// The hook of an op that runs any one of its regions, once.
void th_flow_any_region(th_flow *flow, th_op *op, th_op *from);

// ---- Rewriting

// Puts the ops of a region in the place of `op`, with `arguments` for the block's own, and has what
// the terminator takes, from operand `first` on, replace the results. Returns true.
bool th_replace_with_body(th_op *op, int region, th_values arguments, int first);
// Replaces an if by the region that this condition picks. Returns true.
bool th_replace_with_branch(th_op *op, bool condition);
// Erases the else block of an if without results, if it does nothing.
bool th_erase_bare_else(th_op *op);
// Moves all of `block` but its terminator to `place`, with `arguments` for the block's own.
void th_move_body(th_block *block, th_values arguments, th_place place);

// For an op with TH_OPERAND_SEGMENTS.
void th_set_operand_group(th_op *op, int group, th_values values);
// A new op with the operands and attributes of `op`, which takes over its regions.
th_op *th_rebuild_with_results(th_builder *builder, th_op *op, th_types results);

// Which of `count` values to drop. Start with `{.count = count}`: the flags are made when the first
// is set, so they are NULL if there is nothing to drop.
typedef struct {
  int count;
  bool *is_dropped;
} th_drops;

void th_drop(th_context *context, th_drops *drops, int index);
// In these the drops stand for the last values of the list. What is dropped must be unused.
th_values th_values_drop(th_context *context, th_values values, th_drops drops);
void th_drop_operands(th_op *op, th_drops drops);
void th_drop_arguments(th_block *block, th_drops drops);
// Replaces `op` by one with fewer results, and returns true. The caller mends the rest.
bool th_drop_results(th_builder *builder, th_op *op, th_drops drops);

#endif
