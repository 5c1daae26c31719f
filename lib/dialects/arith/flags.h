// The attributes #arith.fastmath<...> and #arith.overflow<...>, and the constraints that the arith
// and math tables share. The flags are kept and printed, but no rewrite makes use of them.
#ifndef TINYHLO_DIALECTS_ARITH_FLAGS_H
#define TINYHLO_DIALECTS_ARITH_FLAGS_H

#include "tinyhlo/dialect.h"

// For the arith dialect itself.
void th_arith_add_flag_attrs(th_dialect *dialect);

// Of types, each of which may also be the element of a vector or tensor:
//   floats, bools, ints (signless integers), ints_or_indices
// and shaped_ints_or_indices, which takes a memref too.
// Of attributes:
//   overflow and fastmath, which imply `none`, and stated_fastmath, which implies nothing
void th_arith_add_constraints(th_dialect *dialect);

// The parts of a format.
#define TH_FASTMATH "(`fastmath` `` $fastmath^)? "
#define TH_OVERFLOW "(`overflow` `` $overflowFlags^)? "

// The same as TH_FASTMATH, for hooks.
void th_parse_fastmath(th_parser *parser, th_op *op);
void th_print_fastmath(th_printer *printer, th_op *op);

// An enumeration is an i64 attribute, written as one of `count` keywords or as a string of one.
bool th_is_case(th_attr *attr, int count);
// The keyword's index, or -1.
int th_parse_case(th_parser *parser, const char *const *keywords, int count);

#endif
