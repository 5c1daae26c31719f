// --hlo-localize-updates: an op on a whole tensor that changes only a few elements of it becomes an
// update of those. An *update* is a dynamic_update_slice, a scatter or a pad, and its *window* is
// the elements that it writes.
//
//   select(p, update(a, u), a)   =>   if p { update(a, u) } else { a }        for a scalar p
//                                     write(a, select(read(p), u, read(a)))   for any other
//   a + update(zeros, u)         =>   write(a, read(a) + u)
//
// The last is how a gradient reaches a tensor that was indexed. Outside the window it would add 0,
// which turns -0 into 0. So it is done only where the places that may hold -0 are known.
#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/context.h"
#include "ir/op.h"
#include "lower/tensors/passes.h"
#include "lower/tensors/windows.h"
#include "support/ints.h"
#include "support/map.h"
#include "tinyhlo/pattern.h"

enum {
  LONGEST_CHAIN = 16,
  BUDGET = 1024,    // of values looked at to rule out -0
  LEAST_SAVING = 4, // the tensor is so many times as large as the windows
  // A kernel's call takes as long as a pass over so many elements.
  CALL_COST = 64,
};

typedef struct {
  th_op *at[2 * LONGEST_CHAIN];
  int count;
} windows;

typedef struct {
  th_arena arena;
  th_builder *builder;
  th_map signed_zeros; // for a value, the windows outside which it has no -0
  th_map own_reads;    // that this pass made of a value, in windows that are already written
  th_map assumed;      // loop states that are taken to have no -0 while that is being proved
} localizer;

// ---- Chains of updates

static bool is_used_only_by(const localizer *local, th_value *value, th_op *user) {
  TH_EACH_USE (use, value)
    if (use->op != user && !th_map_get(&local->own_reads, use->op))
      return false;
  return th_value_block(value) == user->block;
}

// Collects the updates that lead to `value`, last first, as long as each has only the next as its
// user. Returns what the first starts from, which for a pad is its padding value.
static th_value *find_chain(const localizer *local, th_op *user, th_value *value, windows *chain) {
  chain->count = 0;
  for (th_op *op; th_has_window(op = th_value_op(value)) && chain->count < LONGEST_CHAIN &&
                  is_used_only_by(local, value, user);
       user = op) {
    chain->at[chain->count++] = op;
    value = op->operands[th_op_kind(op) == TH_HLO_PAD];
    if (th_op_kind(op) == TH_HLO_PAD)
      break;
  }
  return value;
}

static bool are_small(const windows *all, th_type *type) {
  int64_t cost = 0;
  for (int i = 0; i < all->count; i++)
    cost += th_type_count(th_window_type(all->at[i])) +
            (th_is_tiny(th_window_type(all->at[i])) ? 0 : CALL_COST);
  return cost <= th_type_count(type) / LEAST_SAVING;
}

static th_value *read_own(localizer *local, th_op *window, th_value *tensor) {
  th_value *read = th_read_window(local->builder, window, tensor);
  th_map_put(&local->arena, &local->own_reads, th_value_op(read), read);
  return read;
}

static void erase_unused(const windows *chain) {
  for (int i = 0; i < chain->count && th_op_is_dead(chain->at[i]); i++)
    th_op_erase(chain->at[i]);
}

// ---- select

static th_value *scalar_source(th_value *predicate) {
  th_op *op = th_value_op(predicate);
  if (th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM)
    predicate = op->operands[0];
  return th_type_count(predicate->type) == 1 ? predicate : NULL;
}

// An update, or the branch that this pass made of a select of updates.
static bool may_sink(th_value *value, th_op *user) {
  th_op *op = th_value_op(value);
  int kind = th_op_kind(op);
  return (kind == TH_HLO_DYNAMIC_UPDATE_SLICE || kind == TH_HLO_SCATTER || kind == TH_HLO_IF) &&
         op->result_count == 1 && op->block == user->block && th_value_only_user(value) == user &&
         th_op_is_pure(op);
}

static th_region *sink_into_region(th_builder *builder, th_op *select, int operand) {
  th_block *block = th_block_create(th_op_context(select), (th_types){0});
  th_op *sunk[LONGEST_CHAIN], *user = select;
  int count = 0;
  for (th_value *value = select->operands[operand]; count < LONGEST_CHAIN && may_sink(value, user);
       value = user->operands[0])
    user = sunk[count++] = th_value_op(value);
  while (count)
    th_op_move(sunk[--count], th_at_end(block));
  th_builder_set_place(builder, th_at_end(block));
  th_hlo_return(builder, TH_VALUES(select->operands[operand]));
  return th_region_create(th_op_context(select), block);
}

static void branch_on_scalar(th_builder *builder, th_op *select, th_value *predicate) {
  th_region *then = sink_into_region(builder, select, 1);
  th_region *otherwise = sink_into_region(builder, select, 2);
  th_builder_stand_in(builder, select);
  if (th_type_rank(predicate->type))
    predicate = th_hlo_reshape(builder, predicate, (th_ints){0});
  th_replace(select, TH_BUILD(builder, .kind = TH_HLO_IF, .operands = TH_VALUES(predicate),
                              .results = TH_TYPES(select->results[0]->type),
                              .regions = TH_REGIONS(then, otherwise)));
}

// Lets the updates happen, and takes them back where the predicate does not choose them.
static bool select_in_windows(localizer *local, th_op *select, int side) {
  th_builder *builder = local->builder;
  th_value *updated = select->operands[side], *old = select->operands[3 - side];
  windows chain;
  find_chain(local, select, updated, &chain);
  while (chain.count && chain.at[chain.count - 1]->operands[0] != old)
    chain.count--;
  if (!chain.count || th_op_kind(chain.at[chain.count - 1]) == TH_HLO_PAD ||
      !are_small(&chain, old->type))
    return false;
  th_value *chosen[LONGEST_CHAIN];
  for (int i = 0; i < chain.count; i++) {
    th_value *parts[3];
    for (int j = 0; j < 3; j++)
      parts[j] = th_read_window(builder, chain.at[i], select->operands[j]);
    chosen[i] = th_hlo_select(builder, parts[0], parts[1], parts[2]);
  }
  for (int i = 0; i < chain.count; i++)
    updated = th_write_window(builder, chain.at[i], updated, chosen[i]);
  return th_replace(select, updated);
}

static void localize_select(localizer *local, th_op *select) {
  th_value *predicate = scalar_source(select->operands[0]);
  if (predicate && (may_sink(select->operands[1], select) || may_sink(select->operands[2], select)))
    branch_on_scalar(local->builder, select, predicate);
  else if (!predicate && !select_in_windows(local, select, 1))
    select_in_windows(local, select, 2);
}

// ---- Negative zeros

static bool is_positive_zero(th_value *value) {
  th_attr *splat = th_hlo_splat_of(value);
  th_text bytes = splat ? th_attr_data(splat) : (th_text){0};
  for (size_t i = 0; i < bytes.size; i++)
    if (bytes.at[i])
      return false;
  return splat;
}

static bool lacks_negative_zero(localizer *local, th_value *value, int *budget);

// By induction over the rounds.
static bool state_lacks_negative_zero(localizer *local, th_op *loop, int index, int *budget) {
  th_value *state = loop->results[index];
  if (th_map_get(&local->assumed, state))
    return true;
  th_map_put(&local->arena, &local->assumed, state, state);
  bool lacks = lacks_negative_zero(local, loop->operands[index], budget) &&
               lacks_negative_zero(local, th_op_body(loop, 1)->last->operands[index], budget);
  th_map_put(&local->arena, &local->assumed, state, NULL);
  return lacks;
}

// A sum is -0 only if all of its terms are.
static bool lacks_negative_zero(localizer *local, th_value *value, int *budget) {
  const windows *known = th_map_get(&local->signed_zeros, value);
  if (known)
    return !known->count;
  if (th_type_kind(th_value_element(value)) == TH_TYPE_INTEGER || is_positive_zero(value))
    return true;
  th_op *op = th_value_op(value), *owner = op ? op : th_block_parent(th_value_block(value));
  if (--*budget < 0 || (!op && th_op_kind(owner) != TH_HLO_WHILE))
    return false;
  switch (th_op_kind(owner)) {
  case TH_HLO_WHILE: return state_lacks_negative_zero(local, owner, value->index, budget);
  case TH_HLO_ADD:
    return lacks_negative_zero(local, op->operands[0], budget) ||
           lacks_negative_zero(local, op->operands[1], budget);
  case TH_HLO_SCATTER:
    return th_hlo_region_kind(th_op_regions(op).at[0]) == TH_HLO_ADD &&
           lacks_negative_zero(local, op->operands[0], budget);
  case TH_HLO_IF:
  case TH_HLO_CASE:
    for (int i = 0; i < th_op_regions(op).count; i++)
      if (!lacks_negative_zero(local, th_op_body(op, i)->last->operands[value->index], budget))
        return false;
    return true;
  default: return false;
  }
}

// Finds the windows outside which the value has no -0, or fails.
static bool find_signed_zeros(localizer *local, th_op *user, th_value *value, windows *found) {
  const windows *known = th_map_get(&local->signed_zeros, value);
  int budget = BUDGET;
  found->count = 0;
  if (known)
    *found = *known;
  return known || lacks_negative_zero(local, value, &budget) ||
         is_positive_zero(find_chain(local, user, value, found));
}

static void note_signed_zeros(localizer *local, th_value *value, const windows *found) {
  th_map_put(&local->arena, &local->signed_zeros, value,
             th_arena_copy(&local->arena, found, sizeof *found));
}

// ---- add

// What the chain makes of zeros, in each of `all`. Those windows of `*sum` serve as the zeros.
static void find_terms(localizer *local, const windows *chain, const windows *all, th_value **sum,
                       th_value **terms) {
  th_builder *builder = local->builder;
  th_op *first = chain->at[chain->count - 1];
  if (all->count == 1 && th_op_kind(first) != TH_HLO_SCATTER) {
    terms[0] = th_window_contents(first);
    return;
  }
  for (int i = 0; i < all->count; i++)
    *sum = th_write_window(builder, all->at[i], *sum,
                           th_hlo_splat(builder, th_window_type(all->at[i]), 0));
  for (int i = chain->count - 1; i >= 0; i--)
    *sum = th_repeat_update(builder, chain->at[i], *sum);
  for (int i = 0; i < all->count; i++)
    terms[i] = read_own(local, all->at[i], *sum);
}

// `chain` updates zeros, and is the operand `side`.
static bool add_in_windows(localizer *local, th_op *add, int side, const windows *chain) {
  th_value *sum = add->operands[!side];
  windows signed_zeros, all = *chain;
  if (!find_signed_zeros(local, add, sum, &signed_zeros))
    return false;
  for (int i = 0; i < signed_zeros.count; i++)
    all.at[all.count++] = signed_zeros.at[i];
  if (!are_small(&all, sum->type))
    return false;
  th_value *olds[2 * LONGEST_CHAIN], *terms[2 * LONGEST_CHAIN];
  for (int i = 0; i < all.count; i++)
    olds[i] = read_own(local, all.at[i], sum);
  find_terms(local, chain, &all, &sum, terms);
  // The last write is the first window's, which the next sum can take as its own.
  th_op *writes[2 * LONGEST_CHAIN];
  for (int i = all.count - 1; i >= 0; i--) {
    th_value *part = th_hlo_binary(local->builder, TH_HLO_ADD, olds[i], terms[i]);
    writes[i] = th_value_op(sum = th_write_window(local->builder, all.at[i], sum, part));
  }
  // The result has -0 only where both terms did.
  signed_zeros.count = signed_zeros.count ? chain->count : 0;
  memcpy(signed_zeros.at, writes, sizeof *writes * signed_zeros.count);
  note_signed_zeros(local, sum, &signed_zeros);
  th_replace(add, sum);
  erase_unused(chain);
  return true;
}

static void localize_add(localizer *local, th_op *add) {
  for (int side = 1; side >= 0 && add->operands[0] != add->operands[1]; side--) {
    windows chain;
    if (!is_positive_zero(find_chain(local, add, add->operands[side], &chain)) || !chain.count)
      continue;
    if (add_in_windows(local, add, side, &chain))
      return;
    note_signed_zeros(local, add->results[0], &chain);
  }
}

// ---- The pass

static void localize_within(localizer *local, th_op *parent) {
  for (int i = 0; i < th_op_regions(parent).count; i++) {
    TH_EACH_OP_SAFE (op, th_op_body(parent, i)) {
      int kind = th_op_kind(op);
      if (kind == TH_HLO_WHILE || kind == TH_HLO_IF || kind == TH_HLO_CASE)
        localize_within(local, op);
      if ((kind != TH_HLO_SELECT && kind != TH_HLO_ADD) || th_is_tiny(op->results[0]->type))
        continue;
      th_builder_stand_in(local->builder, op);
      (kind == TH_HLO_ADD ? localize_add : localize_select)(local, op);
    }
  }
}

static bool run(th_pass *pass, th_op *function) {
  th_context *context = th_pass_context(pass);
  localizer local = {th_context_scratch(context), .builder = th_builder_create(context)};
  if (th_op_body(function, 0))
    localize_within(&local, function);
  th_builder_destroy(local.builder);
  th_arena_free(&local.arena);
  return true;
}

const th_pass_def th_hlo_localize_updates_pass = {
    "hlo-localize-updates", "Turn selects and sums that change few elements into updates",
    .run = run, .anchor = "func.func"};
