// Computes a part of a tensor from parts of what it is made of. A *part* has some of the indices
// along one dimension, and all along the others.
//
//   slice(multiply(convert(q), broadcast(s)))  =>  multiply(convert(slice(q)), broadcast(slice(s)))
#ifndef TINYHLO_LOWER_TENSORS_PARTS_H
#define TINYHLO_LOWER_TENSORS_PARTS_H

#include "dialects/hlo/hlo.h"
#include "support/map.h"

enum { TH_WHOLE_OPERAND = -1, TH_NO_PART = -2 };

// The dimension of an operand whose part makes the result's part along `dimension`, or one of the
// two above.
int th_operand_dimension(th_op *op, int operand, int dimension);

typedef struct th_taker {
  th_builder *builder;
  th_arena *arena;
  int64_t size; // of the part
  // Whether to compute the part of the op's result anew. Views are always gone through.
  bool (*recomputes)(struct th_taker *taker, th_op *op);
  // The part of any other value.
  th_value *(*cut)(struct th_taker *taker, th_value *value, int dimension);
  th_map parts;
  int depth;
} th_taker;

th_value *th_take_part(th_taker *taker, th_value *value, int dimension);
// For a `cut`: the part that starts at an index of rank 0.
th_value *th_slice_along(th_builder *builder, th_value *value, int dimension, th_value *start,
                         int64_t size);

// Whether the op only reshapes, transposes or broadcasts.
bool th_rearranges(th_op *op);
// Erases what these rewrites leave behind.
void th_erase_dead_ops(th_op *parent);

#endif
