// The scf dialect: loops and branches whose bodies are regions.
#ifndef TINYHLO_DIALECTS_SCF_H
#define TINYHLO_DIALECTS_SCF_H

#include "dialects/arith/mixed.h"
#include "dialects/kinds.h"
#include "tinyhlo/builder.h"
#include "tinyhlo/scf.h"

// Beside each kind are its operands, and after a semicolon its regions with their arguments.
enum {
  TH_SCF_FOR = TH_KINDS_SCF, // lower, upper, step, initial*; body(counter, carried*)
  TH_SCF_IF,                 // condition; then, else, which may be empty if there is no result
  TH_SCF_WHILE,              // initial*; before(carried*), after(what the condition passes on)
  TH_SCF_CONDITION,          // whether to go on, values*: ends `before`
  TH_SCF_YIELD,              // values*
  TH_SCF_PARALLEL,           // lower*, upper*, step*, initial*; body(counters*)
  TH_SCF_REDUCE,             // values*; for each a combiner(total, value): ends a parallel loop
  TH_SCF_INDEX_SWITCH,       // index; default, then a region for each of the attribute `cases`
  TH_SCF_REDUCE_RETURN,      // the new total: ends a combiner
  TH_SCF_EXECUTE_REGION,     // ; body, of any number of blocks
  TH_SCF_FORALL,             // lower*, upper*, step*, outputs*; body(counters*, outputs*)
  TH_SCF_IN_PARALLEL,        // ; the insertions into the outputs: ends a forall
};

// The first operand groups of the counted loops.
enum { TH_SCF_LOWER, TH_SCF_UPPER, TH_SCF_STEP, TH_SCF_INITIAL };

extern const th_dialect_def th_scf_dialect;

// Like the builders of tinyhlo/scf.h. It reduces nothing.
th_op *th_scf_parallel(th_builder *builder, th_values lower, th_values upper, th_values steps);

// The bounds or steps of a forall, which may be constants. `part` is one of the first three groups.
th_mixed_list th_scf_forall_range(th_op *forall, int part);
// The same as values, with new constants where need be. The run lasts as long as the context.
th_values th_scf_forall_values(th_builder *builder, th_op *forall, int part);
// For running an iteration by itself, once the body has been moved out: has it read `outputs`,
// builds its insertions into them one after another, and returns the new outputs.
th_values th_scf_forall_insert(th_builder *builder, th_op *forall, th_values outputs);

#endif
