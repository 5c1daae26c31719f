// The iterative algorithm of Cooper, Harvey and Kennedy: visit the blocks in reverse postorder, and
// set each one's dominator to the common ancestor of its predecessors, until nothing changes.
#include "ir/dominance.h"

#include "ir/op.h"

typedef struct node {
  th_block *block;
  TH_VECTOR(struct node *) predecessors;
  struct node *dominator; // the entry's is itself
  int successors_seen, postorder;
  int first, size; // the blocks that it dominates are numbered from `first`, `size` of them
  int numbered;    // how many of those numbers are taken
} node;

typedef TH_VECTOR(node *) nodes;

static node *add_node(th_dominance *dominance, th_block *block) {
  node *added = TH_NEW(dominance->arena, node);
  added->block = block;
  th_map_put(dominance->arena, &dominance->nodes, block, added);
  return added;
}

static nodes find_postorder(th_dominance *dominance, th_block *entry) {
  nodes order = {0}, path = {0};
  TH_PUSH(dominance->arena, &path, add_node(dominance, entry));
  while (path.count) {
    node *top = TH_LAST(&path);
    th_blocks successors = top->block->last ? th_op_successors(top->block->last) : (th_blocks){0};
    if (top->successors_seen == successors.count) {
      top->postorder = order.count;
      TH_PUSH(dominance->arena, &order, TH_POP(&path));
      continue;
    }
    th_block *block = successors.at[top->successors_seen++];
    if (block->region != entry->region)
      continue; // the verifier reports it
    node *next = th_map_get(&dominance->nodes, block);
    if (!next) {
      next = add_node(dominance, block);
      TH_PUSH(dominance->arena, &path, next);
    }
    TH_PUSH(dominance->arena, &next->predecessors, top);
  }
  return order;
}

static node *common_dominator(node *a, node *b) {
  while (a != b) {
    if (a->postorder < b->postorder)
      a = a->dominator;
    else
      b = b->dominator;
  }
  return a;
}

static void find_dominators(nodes order) {
  TH_LAST(&order)->dominator = TH_LAST(&order);
  for (bool changed = true; changed;) {
    changed = false;
    for (int i = order.count - 2; i >= 0; i--) {
      node *current = order.at[i], *common = NULL;
      for (int j = 0; j < current->predecessors.count; j++) {
        node *predecessor = current->predecessors.at[j];
        if (predecessor->dominator)
          common = common ? common_dominator(common, predecessor) : predecessor;
      }
      changed |= current->dominator != common;
      current->dominator = common;
    }
  }
}

// Numbers the dominator tree so that a query is two comparisons. A block comes before its
// dominator in postorder.
static void number_tree(nodes order) {
  for (int i = 0; i < order.count; i++) {
    order.at[i]->size++;
    if (i < order.count - 1)
      order.at[i]->dominator->size += order.at[i]->size;
  }
  for (int i = order.count - 2; i >= 0; i--) {
    node *current = order.at[i], *parent = current->dominator;
    current->first = parent->first + 1 + parent->numbered;
    parent->numbered += current->size;
  }
}

static node *node_of(th_dominance *dominance, th_block *block) {
  if (!th_map_get(&dominance->nodes, block->region->first)) {
    nodes order = find_postorder(dominance, block->region->first);
    find_dominators(order);
    number_tree(order);
  }
  return th_map_get(&dominance->nodes, block);
}

bool th_block_is_reachable(th_dominance *dominance, th_block *block) {
  return !block->previous || node_of(dominance, block);
}

bool th_block_dominates(th_dominance *dominance, th_block *block, th_block *other) {
  node *above = node_of(dominance, block), *below = node_of(dominance, other);
  return !below ||
         (above && above->first <= below->first && below->first < above->first + above->size);
}

th_block *th_block_dominator(th_dominance *dominance, th_block *block) {
  node *found = block->previous ? node_of(dominance, block) : NULL;
  return found ? found->dominator->block : NULL;
}

// Nothing is known of an op without a definition, so it may have graph regions.
static bool is_graph_region(th_region *region) {
  return region && region->first == region->last && region->op &&
         (!region->op->info->def || th_op_has_trait(region->op, TH_GRAPH_REGIONS));
}

bool th_value_dominates(th_dominance *dominance, th_value *value, th_op *op) {
  th_block *defining = th_value_block(value);
  if (!defining)
    return false;
  // The use counts as being at the op that holds it in the region of the definition.
  while (op && op->block != defining &&
         !(op->block && defining->region && op->block->region == defining->region))
    op = th_op_parent(op);
  if (!op || op->block != defining)
    return op && th_block_dominates(dominance, defining, op->block);
  return value->is_argument || th_op_is_before(value->owner, op) ||
         is_graph_region(defining->region) || !th_block_is_reachable(dominance, defining);
}

typedef struct {
  th_dominance dominance;
  th_arena arena;
} owned_dominance;

th_dominance *th_dominance_create(th_context *context) {
  owned_dominance *owned = th_heap_allocate(&context->heap, sizeof *owned);
  *owned = (owned_dominance){{.arena = &owned->arena}, th_context_scratch(context)};
  return &owned->dominance;
}

void th_dominance_destroy(th_dominance *dominance) {
  if (dominance)
    th_arena_free(dominance->arena);
  th_heap_free(dominance);
}
