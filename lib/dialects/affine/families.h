// What the files of the affine dialect share.
#ifndef TINYHLO_DIALECTS_AFFINE_FAMILIES_H
#define TINYHLO_DIALECTS_AFFINE_FAMILIES_H

#include "analysis/facts.h"
#include "dialects/affine/affine.h"
#include "dialects/affine/maps.h"
#include "dialects/scf/regions.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_affine_add_memory(th_dialect *dialect);
void th_affine_add_loops(th_dialect *dialect);
void th_affine_add_parallel(th_dialect *dialect);
void th_affine_add_branches(th_dialect *dialect);

// ---- Maps with their operands

// How many operands come before those of the op's map.
int th_affine_count_leading(th_op *op);
th_affine_use th_affine_parallel_bound(th_op *loop, int side, int counter);

// `(%i)[%n]`, the operands of a map.
bool th_parse_map_operands(th_parser *parser, th_attr *map, int group);
void th_print_map_operands(th_printer *printer, th_affine_use use);
// Checks only their number.
bool th_verify_map_operands(th_op *op, th_attr *map, th_values operands);

// The canonicalize hook of an op with the one attribute `map`.
bool th_affine_simplify_op(th_builder *builder, th_op *op);

// States the facts of a counter of either loop, or of what an affine.for carries.
void th_affine_bound_loop(th_bounds *bounds, int counter, th_value *value, int dimension);

// ---- The rules for dimensions and symbols

bool th_affine_is_top_level(th_value *value);
bool th_affine_use_is_valid(th_affine_use use);
// The dialect's hook.
bool th_affine_may_inline(th_op *op, th_op *call);
bool th_verify_affine_operand(th_op *op, th_value *value, bool as_symbol);
// Checks all the operands, and their number.
bool th_verify_affine_use(th_op *op, th_affine_use use);

#endif
