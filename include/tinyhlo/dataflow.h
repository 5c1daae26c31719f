// What follows from the flow of control: dominance, and facts that spread from value to value. Both
// see through the ops of any dialect that has the traits and the flow hooks of dialect.h.
#ifndef TINYHLO_DATAFLOW_H
#define TINYHLO_DATAFLOW_H

#include "base.h"

TH_BEGIN_API

// ---- Dominance

// A region is analysed when it is first asked about. The answers hold until its blocks or their
// successors change.
typedef struct th_dominance th_dominance;

th_dominance *th_dominance_create(th_context *context);
void th_dominance_destroy(th_dominance *dominance);

// Whether branches lead to the block from the first one of its region.
bool th_block_is_reachable(th_dominance *dominance, th_block *block);
// For blocks of one region: whether every way to `other` leads through `block`.
bool th_block_dominates(th_dominance *dominance, th_block *block, th_block *other);
// The nearest other block that dominates it, or NULL for the first and for an unreachable block.
th_block *th_block_dominator(th_dominance *dominance, th_block *block);
// Whether `op` may use the value, if no isolated op stands between them.
bool th_value_dominates(th_dominance *dominance, th_value *value, th_op *op);

// ---- Sparse forward dataflow
//
// A fact about a value is any attribute, such as a constant, a type or a pair of bounds. NULL says
// that nothing is known. The solver takes all code for dead until control reaches it, and follows
// branches, regions, and the calls of functions. The hooks change no IR.

typedef struct {
  // Fills in the facts about the results of `op`, which start as NULL, from those of its operands.
  void (*transfer)(th_op *op, th_attr *const *operands, th_attr **results, void *data);
  // What holds for a value that may have either of two different facts. Without the hook, nothing.
  // A value whose fact has changed TH_MAX_JOINS times gets NULL, so every analysis ends.
  th_attr *(*join)(th_attr *a, th_attr *b, void *data);
  // The constant that a fact amounts to, or NULL. It decides branches. The hook may be left out.
  th_attr *(*constant)(th_attr *fact, void *data);
  void *data;
} th_analysis;

#define TH_MAX_JOINS 32

// The solution for the ops inside `root`, which must be valid.
typedef struct th_dataflow th_dataflow;

th_dataflow *th_dataflow_create(th_op *root, const th_analysis *analysis);
void th_dataflow_destroy(th_dataflow *dataflow);

// NULL also for a value that is never computed.
th_attr *th_dataflow_fact(th_dataflow *dataflow, th_value *value);
// Whether the block may run.
bool th_dataflow_reaches(th_dataflow *dataflow, th_block *block);

TH_END_API

#endif
