// What the files of the affine dialect share.
#ifndef TINYHLO_DIALECTS_AFFINE_FAMILIES_H
#define TINYHLO_DIALECTS_AFFINE_FAMILIES_H

#include "analysis/facts.h"
#include "dialects/affine/affine.h"
#include "dialects/affine/maps.h"
#include "dialects/scf/regions.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

void th_affine_add_loops(th_dialect *dialect);

// `(%i)[%n]`, the operands of `map`.
bool th_parse_map_operands(th_parser *parser, th_attr *map, int group);
// The map and then those.
void th_print_applied_map(th_printer *printer, th_attr *map, th_values operands);
bool th_verify_map_operands(th_op *op, th_attr *map, th_values operands);

#endif
