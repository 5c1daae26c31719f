// Turns a slot that is only loaded and stored into values, by the method of Cytron and others. A
// block gets an argument for the slot if it lies on the iterated dominance frontier of the blocks
// that write the slot, and the slot is live there. Any other block starts with what its dominator
// ends with. The allocation counts as a write, of zero.
#include "cleanup/cleanup.h"
#include "ir/dominance.h"
#include "ir/flow.h"
#include "tinyhlo/builder.h"

#include <stdlib.h>

typedef TH_VECTOR(th_block *) block_list;

// What is known of the regions. Promoting a slot changes none of it.
typedef struct {
  th_arena arena;
  th_dominance dominance;
  th_map frontiers; // a block_list by block
  th_map has_frontiers;
  th_builder *builder;
} promoter;

typedef struct {
  th_op *op;
  th_op *holder; // the op itself, or the one around it in the slot's region
  bool is_load;
  th_op *write; // for a load: the latest write before it in its block, or NULL
} access;

typedef struct {
  th_op *last_write;
  bool is_live_in, is_on_frontier;
  th_value *argument;
  th_block *origin; // the nearest dominator that writes the slot or has an argument for it
} block_facts;

typedef struct {
  promoter *outer;
  th_arena arena;
  th_op *allocation;
  th_slot_access own;
  TH_VECTOR(access) accesses;
  th_map blocks; // block_facts
  block_list writers, merges;
  bool needs_zero;
  th_value *zero;
} slot;

static bool find_access(th_op *op, th_slot_access *found) {
  *found = (th_slot_access){0};
  return op->info->def && op->info->def->slot_access && op->info->def->slot_access(op, found);
}

static block_facts *facts_of(slot *self, th_block *block) {
  th_map_slot *entry = th_map_entry(&self->arena, &self->blocks, block);
  if (!entry->pointer)
    entry->pointer = TH_NEW(&self->arena, block_facts);
  return entry->pointer;
}

static bool is_reachable(slot *self, th_block *block) {
  return th_block_is_reachable(&self->outer->dominance, block);
}

// ---- Deciding. Each step returns why the slot must stay, or NULL.

static const char *add_user(slot *self, th_op *user) {
  th_slot_access found;
  if (!find_access(user, &found) || found.slot != self->own.slot || found.stored == found.slot ||
      found.type != self->own.type)
    return "it is used for more than loading and storing";
  th_op *holder = user;
  while (holder->block->region != self->allocation->block->region) {
    holder = th_op_parent(holder);
    if (found.stored)
      return "it is stored to in a nested region";
    if (!holder->info->def || !(holder->info->def->flow || th_op_has_trait(holder, TH_LOOP)))
      return "it is loaded in a region that may run at any time";
  }
  TH_PUSH(&self->arena, &self->accesses, (access){user, holder, .is_load = !found.stored});
  return NULL;
}

static int compare_accesses(const void *a, const void *b) {
  uint64_t left = ((const access *)a)->holder->order, right = ((const access *)b)->holder->order;
  return (left > right) - (left < right);
}

// Within each block that puts the accesses in order, which is all that matters.
static const char *find_accesses(slot *self) {
  TH_PUSH(&self->arena, &self->accesses, (access){self->allocation, .holder = self->allocation});
  TH_EACH_USE (use, self->own.slot) {
    const char *reason = add_user(self, use->op);
    if (reason)
      return reason;
  }
  qsort(self->accesses.at, self->accesses.count, sizeof(access), compare_accesses);
  for (access *next = self->accesses.at; next <= &TH_LAST(&self->accesses); next++) {
    th_block *block = next->holder->block;
    block_facts *facts = facts_of(self, block);
    if (!is_reachable(self, block)) {
      next->write = self->allocation;
    } else if (next->is_load) {
      next->write = facts->last_write;
    } else {
      if (!facts->last_write)
        TH_PUSH(&self->arena, &self->writers, block);
      facts->last_write = next->op;
    }
  }
  return NULL;
}

static void find_live_blocks(slot *self) {
  block_list pending = {0};
  for (access *next = self->accesses.at; next <= &TH_LAST(&self->accesses); next++) {
    self->needs_zero |= next->is_load && next->write == self->allocation;
    if (next->is_load && !next->write)
      TH_PUSH(&self->arena, &pending, next->holder->block);
  }
  while (pending.count) {
    th_block *block = TH_POP(&pending);
    if (facts_of(self, block)->is_live_in)
      continue;
    facts_of(self, block)->is_live_in = true;
    TH_EACH_PREDECESSOR (edge, block) {
      th_block *from = edge.op->block;
      th_op *write = is_reachable(self, from) ? facts_of(self, from)->last_write : self->allocation;
      self->needs_zero |= write == self->allocation;
      if (!write)
        TH_PUSH(&self->arena, &pending, from);
    }
  }
}

// A block is on the frontier of each block that dominates one of its predecessors, but not itself.
static void find_frontiers(promoter *self, th_region *region) {
  if (th_map_get(&self->has_frontiers, region))
    return;
  th_map_put(&self->arena, &self->has_frontiers, region, region);
  TH_EACH_BLOCK (block, region) {
    th_block *dominator = th_block_dominator(&self->dominance, block);
    TH_EACH_PREDECESSOR (edge, block) {
      th_block *runner = edge.op->block;
      if (!th_block_is_reachable(&self->dominance, runner))
        continue;
      for (; runner != dominator; runner = th_block_dominator(&self->dominance, runner)) {
        th_map_slot *entry = th_map_entry(&self->arena, &self->frontiers, runner);
        block_list *frontier = entry->pointer ? entry->pointer : TH_NEW(&self->arena, block_list);
        entry->pointer = frontier;
        if (frontier->count && TH_LAST(frontier) == block)
          break;
        TH_PUSH(&self->arena, frontier, block);
      }
    }
  }
}

static const char *find_merges(slot *self) {
  find_frontiers(self->outer, self->allocation->block->region);
  while (self->writers.count) {
    block_list *frontier = th_map_get(&self->outer->frontiers, TH_POP(&self->writers));
    for (int i = 0; frontier && i < frontier->count; i++) {
      th_block *block = frontier->at[i];
      block_facts *facts = facts_of(self, block);
      if (facts->is_on_frontier)
        continue;
      facts->is_on_frontier = true;
      TH_PUSH(&self->arena, &self->writers, block);
      if (facts->is_live_in && !th_block_has_known_edges(block))
        return "its value would have to pass through an unknown kind of branch";
      if (facts->is_live_in)
        TH_PUSH(&self->arena, &self->merges, block);
    }
  }
  return NULL;
}

static const char *create_zero(slot *self) {
  th_type *type = self->own.type, *element = th_type_element(type);
  th_type_class kind = th_type_kind(element);
  th_attr *zero = kind == TH_TYPE_FLOAT ? th_attr_get_float(element, 0)
                  : kind == TH_TYPE_INTEGER || kind == TH_TYPE_INDEX
                      ? th_attr_get_integer(element, 0)
                      : NULL;
  if (zero && type != element)
    zero = th_type_is_static(type) && th_type_kind(type) != TH_TYPE_MEMREF
               ? th_attr_get_splat(type, zero)
               : NULL;
  const th_dialect_def *dialect = self->allocation->info->dialect->def;
  th_builder_stand_in(self->outer->builder, self->allocation);
  if (zero && dialect->create_constant)
    self->zero = dialect->create_constant(self->outer->builder, zero, type);
  return self->zero ? NULL : "it may be loaded before it is stored, and its type has no zero";
}

// ---- Rewriting

// Asked anew each time: the value may be a load that has been replaced since.
static th_value *written_value(slot *self, th_op *write) {
  th_slot_access found;
  return write != self->allocation && find_access(write, &found) ? found.stored : self->zero;
}

static th_value *value_at_end(slot *self, th_block *block) {
  if (!is_reachable(self, block))
    return self->zero;
  th_dominance *dominance = &self->outer->dominance;
  th_block *top = block;
  block_facts *facts = facts_of(self, top);
  while (!facts->last_write && !facts->argument && !facts->origin) {
    top = th_block_dominator(dominance, top);
    facts = facts_of(self, top);
  }
  th_block *origin = facts->origin ? facts->origin : top;
  for (; block != top; block = th_block_dominator(dominance, block))
    facts_of(self, block)->origin = origin;
  facts = facts_of(self, origin);
  return facts->last_write ? written_value(self, facts->last_write) : facts->argument;
}

static th_value *loaded_value(slot *self, const access *load) {
  if (load->write)
    return written_value(self, load->write);
  th_block *block = load->holder->block;
  th_value *argument = facts_of(self, block)->argument;
  return argument ? argument
                  : value_at_end(self, th_block_dominator(&self->outer->dominance, block));
}

static void pass_value(slot *self, th_edge edge) {
  th_values old = th_op_successor_operands(edge.op, edge.index);
  th_value **passed = TH_NEW_ARRAY(&self->arena, th_value *, old.count + 1);
  for (int i = 0; i < old.count; i++)
    passed[i] = old.at[i];
  passed[old.count] = value_at_end(self, edge.op->block);
  th_op_set_successor_operands(edge.op, edge.index, (th_values){passed, old.count + 1});
}

static void rewrite(slot *self) {
  for (int i = 0; i < self->merges.count; i++)
    facts_of(self, self->merges.at[i])->argument =
        th_block_add_argument(self->merges.at[i], self->own.type, th_op_loc(self->allocation));
  for (int i = 0; i < self->merges.count; i++)
    TH_EACH_PREDECESSOR (edge, self->merges.at[i])
      pass_value(self, edge);
  for (access *next = self->accesses.at; next <= &TH_LAST(&self->accesses); next++)
    if (next->is_load)
      th_value_replace_uses(next->op->results[0], loaded_value(self, next));
  for (access *next = self->accesses.at; next <= &TH_LAST(&self->accesses); next++)
    if (next->op != self->allocation)
      th_op_erase(next->op);
  th_op_erase(self->allocation);
  if (self->zero && th_op_is_dead(th_value_op(self->zero)))
    th_op_erase(th_value_op(self->zero));
}

static const char *promote(promoter *outer, th_op *allocation) {
  slot self = {outer, th_context_scratch(th_op_context(allocation)), .allocation = allocation};
  find_access(allocation, &self.own);
  const char *reason = find_accesses(&self);
  if (!reason) {
    find_live_blocks(&self);
    reason = find_merges(&self);
  }
  if (!reason && self.needs_zero)
    reason = create_zero(&self);
  if (!reason)
    rewrite(&self);
  th_arena_free(&self.arena);
  return reason;
}

// ---- The pass

// Where a use may come before its definition, the order of accesses means nothing.
static bool is_candidate(promoter *self, th_op *op) {
  th_slot_access found;
  th_op *parent = th_op_parent(op);
  return find_access(op, &found) && th_value_op(found.slot) == op && op->result_count == 1 &&
         (parent->info->def || op->block->next || op->block->previous) &&
         !th_op_has_trait(parent, TH_GRAPH_REGIONS | TH_VERBATIM_REGIONS) &&
         th_block_is_reachable(&self->dominance, op->block);
}

static bool promote_slots(th_pass *pass, th_op *root) {
  th_context *context = th_pass_context(pass);
  promoter self = {
      th_context_scratch(context), {.arena = &self.arena}, .builder = th_builder_create(context)};
  typedef struct {
    th_op *op;
    const char *reason;
  } candidate;
  TH_VECTOR(candidate) left = {0};
  TH_EACH_NESTED_OP (op, root)
    if (is_candidate(&self, op))
      TH_PUSH(&self.arena, &left, (candidate){.op = op});

  // A slot whose address is kept in another can go once that one has.
  for (int count = 0; count != left.count;) {
    count = left.count;
    left.count = 0;
    for (int i = 0; i < count; i++) {
      candidate tried = {left.at[i].op, promote(&self, left.at[i].op)};
      if (tried.reason)
        left.at[left.count++] = tried;
    }
    th_pass_count(pass, "promoted slots", count - left.count);
  }
  for (int i = 0; i < left.count; i++)
    th_decline(left.at[i].op, "not promoting this slot: %s", left.at[i].reason);
  th_builder_destroy(self.builder);
  th_arena_free(&self.arena);
  return true;
}

const th_pass_def th_mem2reg_pass = {"mem2reg", "Turn local variables in memory into values",
                                     .run = promote_slots};
