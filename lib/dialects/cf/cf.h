// The cf dialect: branches between the blocks of a region.
#ifndef TINYHLO_DIALECTS_CF_H
#define TINYHLO_DIALECTS_CF_H

#include "dialects/kinds.h"
#include "tinyhlo/builder.h"

enum {
  TH_CF_BR = TH_KINDS_CF,
  TH_CF_COND_BR, // goes to successor 0 if its first operand is true, else to successor 1
  // Goes to successor 1 + i for the first i at which the attribute `case_values`, a dense vector,
  // equals its first operand; else to successor 0. Without cases there is no such attribute.
  TH_CF_SWITCH,
  TH_CF_ASSERT, // ends the run with the string `msg` if its operand is false
};

extern const th_dialect_def th_cf_dialect;

// One way out of a branch.
typedef struct {
  th_block *target;
  th_values passed;
} th_cf_edge;

th_cf_edge th_cf_edge_at(th_op *branch, int successor);
// Where a cond_br or a switch goes if its first operand is `value`.
int th_cf_successor_for(th_op *branch, int64_t value);

// ---- Builders

th_op *th_cf_br(th_builder *builder, th_cf_edge edge);
th_op *th_cf_cond_br(th_builder *builder, th_value *condition, th_cf_edge if_true,
                     th_cf_edge if_false);
// `edges` has the default, and then one for each of `cases`.
th_op *th_cf_switch(th_builder *builder, th_value *flag, th_ints cases, const th_cf_edge *edges);

// Moves what follows `op` into a new block, whose arguments take the place of the op's results.
th_block *th_cf_split_after(th_op *op);
// Moves the region's blocks before `exit`. Each terminator of that kind becomes a branch to `exit`.
void th_cf_inline_region(th_builder *builder, th_region *region, th_block *exit, int terminator);

#endif
