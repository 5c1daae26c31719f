// What the ops that pass values through regions have in common, in scf and beyond.
#ifndef TINYHLO_DIALECTS_SCF_REGIONS_H
#define TINYHLO_DIALECTS_SCF_REGIONS_H

#include "tinyhlo/builder.h"

static inline th_values th_values_after(th_values values, int count) {
  return (th_values){values.count > count ? values.at + count : NULL, values.count - count};
}

// The operands of the terminator of a region's block.
static inline th_values th_op_yielded(th_op *op, int region) {
  return th_op_operands(th_block_last(th_op_body(op, region)));
}

// ---- Syntax

// The group of region arguments that th_parse_assignments adds to. A counter goes before it.
enum { TH_COUNTERS, TH_CARRIED };

// (%argument = %operand, ...)
bool th_parse_assignments(th_parser *parser, int operand_group);
void th_print_assignments(th_printer *printer, th_values arguments, th_values operands);

// An optional `iter_args(...) -> (types)`, which also gives a loop its results.
bool th_parse_iter_args(th_parser *parser, int operand_group);
void th_print_iter_args(th_printer *printer, th_op *loop, th_values initial);

// A space and a region whose arguments the op has shown. An op without results hides the
// terminator.
void th_print_body(th_printer *printer, th_op *op, int region);

// ---- Verifying. Each name completes "its ...".

bool th_verify_same_types(th_op *op, const char *name, th_values values, const char *other_name,
                          th_values others);
// Checks that the region has a block that ends in an op of this full name.
bool th_verify_terminator(th_op *op, int region, const char *name);
// Checks the body, arguments and results of a loop with a counter of this type and carried values.
bool th_verify_loop(th_op *op, th_type *counter, th_values initial, const char *terminator);

// ---- Rewriting

// Puts the ops of a region in the place of `op`, with `arguments` for the block's own, and has what
// the terminator takes, from operand `first` on, replace the results. Returns true.
bool th_replace_with_body(th_op *op, int region, th_values arguments, int first);

#endif
