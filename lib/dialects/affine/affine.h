// The affine dialect: index arithmetic, loops and accesses given by affine maps. A map's operands
// are its dimensions and then its symbols.
#ifndef TINYHLO_DIALECTS_AFFINE_H
#define TINYHLO_DIALECTS_AFFINE_H

#include "dialects/kinds.h"
#include "tinyhlo/affine.h"
#include "tinyhlo/builder.h"

// Beside each kind are its operands, and after a semicolon its attributes.
enum {
  TH_AFFINE_APPLY = TH_KINDS_AFFINE, // operands*; map
  TH_AFFINE_MIN,                     // operands*; map
  TH_AFFINE_MAX,                     // operands*; map
  // lower*, upper*, initial*; lowerBoundMap, upperBoundMap, step. It counts from the largest lower
  // bound up to the smallest upper one. Its block takes the counter and the carried values.
  TH_AFFINE_FOR,
  TH_AFFINE_YIELD,             // values*
  TH_AFFINE_LOAD,              // memref, operands*; map
  TH_AFFINE_STORE,             // value, memref, operands*; map
  TH_AFFINE_VECTOR_LOAD,       // as a load
  TH_AFFINE_VECTOR_STORE,      // as a store
  TH_AFFINE_PREFETCH,          // as a load; and isWrite, localityHint, isDataCache
  TH_AFFINE_IF,                // operands*; condition, a set. Its regions are those of an scf.if
  TH_AFFINE_PARALLEL,          // see th_affine_loop_bound; steps, and reductions for its results
  TH_AFFINE_DELINEARIZE_INDEX, // index, basis*: the digits of the index, most significant first
};

// The entries of `reductions`.
typedef enum {
  TH_AFFINE_REDUCE_ADDF,
  TH_AFFINE_REDUCE_ADDI,
  TH_AFFINE_REDUCE_ASSIGN,
  TH_AFFINE_REDUCE_MAXIMUMF,
  TH_AFFINE_REDUCE_MAXS,
  TH_AFFINE_REDUCE_MAXU,
  TH_AFFINE_REDUCE_MINIMUMF,
  TH_AFFINE_REDUCE_MINS,
  TH_AFFINE_REDUCE_MINU,
  TH_AFFINE_REDUCE_MULF,
  TH_AFFINE_REDUCE_MULI,
  TH_AFFINE_REDUCE_ORI,
  TH_AFFINE_REDUCE_ANDI,
  TH_AFFINE_REDUCE_MAXNUMF,
  TH_AFFINE_REDUCE_MINNUMF,
} th_affine_reduction;

extern const th_dialect_def th_affine_dialect;

static inline bool th_is_affine_op(th_op *op) {
  return th_op_kind(op) / TH_KINDS_EACH == TH_KINDS_AFFINE / TH_KINDS_EACH;
}

// ---- Maps with their operands

typedef struct {
  th_attr *map;
  th_values operands;
} th_affine_use;

// Of an apply, a min, a max or an access; or the constraints of an if.
th_affine_use th_affine_op_map(th_op *op);
// The buffer of an access.
th_value *th_affine_memref(th_op *access);

// th_affine_simplify_map for a bound or a condition: it does not sort the results, and declines to
// break the rules for dimensions and symbols. Returns whether it changed `use`. Here and below, new
// operands last as long as the context.
bool th_affine_simplify_use(int kind, th_affine_use *use);
// The results of both, over the operands of both.
th_affine_use th_affine_join(th_affine_use first, th_affine_use second);

// These are also the operand groups of an affine.for.
enum { TH_AFFINE_LOWER, TH_AFFINE_UPPER, TH_AFFINE_INITIAL };

// The lower or upper bound of a counter of an affine.parallel, or of an affine.for's counter 0.
th_affine_use th_affine_loop_bound(th_op *loop, int side, int counter);
void th_affine_set_for_bound(th_op *loop, int side, th_affine_use bound);

bool th_affine_is_dimension(th_value *value);
// Whether the rules for dimensions and symbols allow the uses of `value`, an argument of an affine
// loop, to take `replacement` instead.
bool th_affine_may_replace(th_value *value, th_value *replacement);

// ---- Builders

// `kind` is TH_AFFINE_APPLY, TH_AFFINE_MIN or TH_AFFINE_MAX.
th_value *th_affine_build(th_builder *builder, int kind, th_attr *map, th_values operands);
// `expr`, with `dims.at[i]` for each di. It has no symbols.
th_value *th_affine_apply(th_builder *builder, th_affine *expr, th_values dims);

#endif
