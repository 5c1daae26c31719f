// The scf dialect: loops and branches whose bodies are regions.
#ifndef TINYHLO_DIALECTS_SCF_H
#define TINYHLO_DIALECTS_SCF_H

#include "dialects/kinds.h"
#include "tinyhlo/builder.h"

// Beside each kind are its operands, and after a semicolon its regions with their arguments.
enum {
  TH_SCF_FOR = TH_KINDS_SCF, // lower, upper, step, initial*; body(counter, carried*)
  TH_SCF_IF,                 // condition; then, else, which may be empty if there is no result
  TH_SCF_WHILE,              // initial*; before(carried*), after(what the condition passes on)
  TH_SCF_CONDITION,          // whether to go on, values*: ends `before`
  TH_SCF_YIELD,              // values*
  TH_SCF_PARALLEL,           // lower*, upper*, step*; body(counters*)
  TH_SCF_REDUCE,             // ends the body of a parallel loop, and reduces nothing
  TH_SCF_INDEX_SWITCH,       // index; default, then a region for each of the attribute `cases`
};

extern const th_dialect_def th_scf_dialect;

// Each of these makes an op whose blocks have their arguments and their terminators. A terminator
// that has values to pass on passes none yet:
//
//   th_op *loop = th_scf_for(builder, zero, size, one, TH_VALUES(start));
//   th_block *body = th_scf_enter(builder, loop, 0);
//   ...
//   th_scf_leave(builder, TH_VALUES(next));
th_op *th_scf_for(th_builder *builder, th_value *lower, th_value *upper, th_value *step,
                  th_values initial);
// It has an else block if `with_else`, as it must if it has results.
th_op *th_scf_if(th_builder *builder, th_value *condition, th_types results, bool with_else);
// Both blocks' arguments and the results have the types of `initial`.
th_op *th_scf_while(th_builder *builder, th_values initial);
th_op *th_scf_parallel(th_builder *builder, th_values lower, th_values upper, th_values steps);

// Puts the builder before the terminator of one of the op's regions, and returns that block.
th_block *th_scf_enter(th_builder *builder, th_op *op, int region);
// Gives `values` to the terminator of the block that the builder is in, and puts the builder after
// the op that holds the block. For an scf.condition the first value is the condition.
void th_scf_leave(th_builder *builder, th_values values);

#endif
