// Two iterations depend on each other if they touch one element and either writes it. A band is
// permutable if no such pair is earlier in one loop and later in another.
//
// The value-bounds analysis has one variable for each value, and the question is about two
// iterations. So the band is copied for a while: the original stands for one iteration and the copy
// for the other. Whatever the analysis knows of an index or an inner loop then counts here too.
#include "loops/dependence.h"

#include "dialects/affine/affine.h"
#include "dialects/memref/memref.h"
#include "ir/op.h"
#include "tinyhlo/bounds.h"

// Each pair of accesses and of loops takes a question to the solver.
enum { MAX_QUESTIONS = 4096 };

typedef struct {
  th_op *op, *copy;
  int memref; // which operand that is
} access;

typedef struct {
  th_alias_analysis *aliases;
  th_op *band, *copy;
  int depth;
  int questions; // those left
  TH_VECTOR(access) accesses;
} study;

static bool writes(access item) { return item.memref; }
static th_value *memref_of(access item) { return th_op_operand(item.op, item.memref); }

// A buffer that the band allocates belongs to one iteration.
static bool is_private(study *self, th_value *memref) {
  th_op *maker = th_value_op(th_underlying_buffer(memref));
  return th_is_allocation(maker) && th_op_contains(self->band, maker);
}

static bool is_harmless(study *self, th_op *op) {
  const th_op_def *def = th_op_definition(op);
  if (th_op_has_trait(op, TH_PURE | TH_NESTED_EFFECTS))
    return !def->has_effects || !def->has_effects(op);
  return th_is_allocation(op) || th_op_kind(op) == TH_AFFINE_PREFETCH ||
         (th_op_kind(op) == TH_MEMREF_DEALLOC && is_private(self, th_op_operand(op, 0)));
}

static bool gather_accesses(study *self, th_arena *arena) {
  th_op *copy = self->copy;
  TH_EACH_NESTED_OP (op, self->band) {
    copy = th_op_next_nested(copy, self->copy);
    int kind = th_op_kind(op);
    access item = {op, copy, kind == TH_AFFINE_STORE || kind == TH_MEMREF_STORE};
    if (writes(item) || kind == TH_AFFINE_LOAD || kind == TH_MEMREF_LOAD) {
      if (!is_private(self, memref_of(item)))
        TH_PUSH(arena, &self->accesses, item);
    } else if (!is_harmless(self, op)) {
      return th_decline(self->band, "not tiling: the effects of '%s' might be reordered",
                        th_op_name(op));
    }
  }
  return true;
}

static th_affine *index_of(th_bounds *bounds, th_op *op, int memref, int dimension) {
  if (!th_is_affine_op(op))
    return th_bounds_get(bounds, th_op_operand(op, memref + 1 + dimension), TH_NO_DIMENSION);
  th_affine_use use = th_affine_op_map(op);
  return th_bounds_apply(bounds, use.map, dimension, use.operands);
}

static th_affine *counter_of(th_bounds *bounds, th_op *loop, int level) {
  for (; level; level--)
    loop = th_block_first(th_op_body(loop, 0));
  return th_bounds_get(bounds, th_block_argument(th_op_body(loop, 0), 0), TH_NO_DIMENSION);
}

// Whether `a`, if it touches the element of `b` and comes first in the loop `outer`, is never later
// in a loop inside that.
static bool keeps_order(study *self, access a, access b, int outer) {
  th_bounds *bounds = th_bounds_create(th_op_context(a.op), NULL, NULL);
  for (int i = 0; i < th_value_shape(memref_of(a)).count; i++)
    th_bounds_state(bounds, index_of(bounds, a.op, a.memref, i), TH_EQUAL,
                    index_of(bounds, b.copy, b.memref, i));
  for (int level = 0; level <= outer; level++)
    th_bounds_state(bounds, counter_of(bounds, self->band, level),
                    level < outer ? TH_EQUAL : TH_LESS, counter_of(bounds, self->copy, level));
  bool holds = true;
  for (int level = outer + 1; holds && level < self->depth; level++)
    holds = --self->questions >= 0 &&
            th_bounds_compare(bounds, counter_of(bounds, self->band, level), TH_LESS_EQUAL,
                              counter_of(bounds, self->copy, level)) == TH_ALWAYS;
  th_bounds_destroy(bounds);
  return holds;
}

// Whether equal elements have equal indices: the memref is the same in all iterations, and its
// layout does not overlap itself.
static bool is_plain(study *self, th_value *memref) {
  if (th_op_contains(self->band, th_block_parent(th_value_block(memref))))
    return false;
  while (th_op_kind(th_value_op(memref)) == TH_MEMREF_SUBVIEW ||
         th_op_kind(th_value_op(memref)) == TH_MEMREF_CAST) {
    th_op *view = th_value_op(memref);
    if (th_ints_find(th_op_ints(view, "static_strides"), 0) >= 0 ||
        th_ints_find(th_op_ints(view, "static_strides"), TH_DYNAMIC) >= 0)
      break;
    memref = th_op_operand(view, 0);
  }
  return th_type_rank(th_value_type(memref)) >= 0 && !th_type_layout(th_value_type(memref));
}

static bool check_pair(study *self, access a, access b) {
  if (memref_of(a) != memref_of(b))
    return !th_may_alias(self->aliases, memref_of(a), memref_of(b)) ||
           th_decline(self->band, "not tiling: a memref that it writes may overlap another");
  if (!is_plain(self, memref_of(a)))
    return th_decline(self->band, "not tiling: different indices of %s may name one element",
                      th_type_str(th_value_type(memref_of(a))));
  for (int outer = 0; outer < self->depth - 1; outer++)
    if (!keeps_order(self, a, b, outer))
      return self->questions < 0
                 ? th_decline(self->band, "not tiling: it has too many accesses to compare")
                 : th_decline(self->band,
                              "not tiling: that might reverse a dependence between '%s' and '%s'",
                              th_op_name(a.op), th_op_name(b.op));
  return true;
}

bool th_band_is_permutable(th_alias_analysis *aliases, th_op *outermost, int depth) {
  if (depth == 1)
    return true;
  th_context *context = th_op_context(outermost);
  th_arena arena = th_context_scratch(context);
  th_builder *builder = th_builder_create(context);
  th_builder_set_place(builder, th_after(outermost));
  study self = {aliases, outermost, th_op_clone(builder, outermost, NULL), depth,
                .questions = MAX_QUESTIONS};
  bool holds = gather_accesses(&self, &arena);
  for (int i = 0; holds && i < self.accesses.count; i++)
    for (int j = 0; holds && j < self.accesses.count; j++)
      if (writes(self.accesses.at[i]) || writes(self.accesses.at[j]))
        holds = check_pair(&self, self.accesses.at[i], self.accesses.at[j]);
  th_op_erase(self.copy);
  th_builder_destroy(builder);
  th_arena_free(&arena);
  return holds;
}
