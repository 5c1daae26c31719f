// Bufferization, as its files see each other. It has three steps:
//
//   1. aliases.c finds which tensors are views of which, and when each buffer is live.
//   2. sharing.c lets tensors share a buffer where that saves a copy and their live ranges allow.
//   3. rewrite.c rewrites the function as the kernel level, with a copy wherever one is left.
#ifndef TINYHLO_LOWER_BUFFERIZE_H
#define TINYHLO_LOWER_BUFFERIZE_H

#include "dialects/tinyhlo/fusion.h"
#include "dialects/tinyhlo/view.h"
#include "ir/op.h"
#include "lower/bufferize/live_range.h"
#include "support/map.h"

// What becomes of an op.
typedef enum {
  TH_STAYS,         // it is on tiny tensors, and becomes scalar code
  TH_MAKES_NOTHING, // its results have no elements
  TH_IS_CONSTANT,   // or an iota
  TH_IS_VIEW,       // but a reshape may need a copy
  TH_IS_WINDOW,     // dynamic_slice
  TH_CLONES,
  TH_ASSEMBLES, // concatenate and pad
  TH_UPDATES,   // dynamic_update_slice
  TH_BRANCHES,
  TH_LOOPS,
  TH_COMPUTES, // it is a fusion, or gets one to itself
} th_op_role;

th_op_role th_role_of(th_op *op);
bool th_bufferizes_without_kernel(int kind);
// The first op of a fusion, or the op itself.
static inline th_op *th_computing_op(th_op *op) {
  return th_op_kind(op) == TH_TINYHLO_FUSION ? th_fusion_root(op) : op;
}
// Whether the op is a fusion of the loop form, or would be in a fusion of its own.
bool th_runs_as_loop(th_op *op);
// How a constant, an iota or a tiny tensor lies in a buffer of its own. The view has no base.
th_view th_stored_view(th_arena *arena, th_value *value);

// Time advances by this much for each op.
enum { TH_OP_DURATION = 4 };

// Memory for one tensor, or for several whose live ranges do not overlap.
typedef struct th_allocation {
  struct th_allocation *joined; // the one that stands for both, or NULL
  th_type *type;                // a tensor that fills it
  th_live_range live;
  th_block *block; // the outermost one that it is used in
  int depth;       // of that block
  int result;      // the function's result whose buffer it is, or -1
  bool is_shared;  // another has joined it
  bool is_piece;   // its tensor went into a part of another allocation instead
  th_value *memref;
} th_allocation;

th_allocation *th_allocation_find(th_allocation *allocation);

// Where a tensor's elements are.
typedef struct {
  th_allocation *allocation; // NULL for what is never written, such as a constant
  th_view view;              // without a base, and as if every dynamic start were 0
  bool is_written;           // by the op that defines the tensor, which is otherwise a view
  struct th_lifetime *lifetime;
} th_alias;

// Two allocations, of which one gets a copy of the other unless they share.
typedef struct {
  th_allocation *a, *b;
  int priority;
} th_affinity;

// Priorities. A copy that n loops repeat has TH_SAVES_COPY + n.
enum { TH_SAVES_MEMORY, TH_SAVES_COPY, TH_MUST_SHARE = INT32_MAX };

typedef struct {
  th_arena *arena;
  th_map aliases; // by tensor
  th_map starts;  // the time of each fusion and of each op that assembles
  TH_VECTOR(th_affinity) affinities;
  TH_VECTOR(th_op *) assemblies;
} th_alias_analysis;

// `donors` is as th_find_donors gives it. Fails for a custom call with a faulty layout.
bool th_find_aliases(th_alias_analysis *analysis, th_op *function, const int *donors);
void th_share_buffers(th_alias_analysis *analysis);
void th_rewrite_as_kernels(th_alias_analysis *analysis, th_op *function, const int *donors);

// Whether such an op only packs, unpacks or passes on values and tokens.
bool th_only_regroups(int kind);
// Leaves only tensors in the function: no tuple, no token, and no op that passes values through.
// Fails if an op that computes takes one of those.
bool th_flatten_values(th_arena *arena, th_op *function);
// A twin before `op` with other operands and results, which takes its regions.
th_op *th_rebuild_op(th_op *op, th_values operands, th_types results);

// Copies each source to its target as if all at once. A target is all of its buffer.
void th_copy_at_once(th_builder *builder, th_arena *arena, th_views sources, th_views targets,
                     const char *reason);
// Whether a copy between the views would change nothing.
bool th_is_in_place(th_view source, th_view target);

#endif
