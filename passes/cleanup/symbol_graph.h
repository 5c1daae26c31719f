// Which symbols refer to which, and which of them anything can reach.
#ifndef TINYHLO_CLEANUP_SYMBOL_GRAPH_H
#define TINYHLO_CLEANUP_SYMBOL_GRAPH_H

#include "ir/op.h"

typedef struct th_symbol_node th_symbol_node;

typedef struct {
  th_symbol_node *target;
  th_op *user;
  int depth; // how many regions of the symbol lie around the user
} th_symbol_edge;

struct th_symbol_node {
  th_op *op;
  int index;
  th_symbol_node *parent;               // the symbol around it, or the root
  TH_VECTOR(th_symbol_node *) exported; // the symbols in it that others may need
  TH_VECTOR(th_symbol_edge) edges;      // from the ops in it, but not in its inner symbols
  int64_t size;                         // the number of those ops
  int depth;                            // and the most regions around one of them
  bool is_discardable, is_live;
};

typedef struct {
  th_arena arena;
  TH_VECTOR(th_symbol_node *) nodes; // the root's is first
  uint32_t discardable_trait;
  th_map by_op;
} th_symbol_graph;

// Only private symbols with `discardable_trait` can be dead. Fails if `root` is not a symbol table;
// otherwise the caller frees the arena.
bool th_symbol_graph_build(th_symbol_graph *graph, th_op *root, uint32_t discardable_trait);

// Calls `found` for each reference in the attributes of `user` to a symbol inside the root.
typedef void th_reference_visitor(void *data, th_op *user, th_symbol_node *target);
void th_symbol_graph_visit_references(th_symbol_graph *graph, th_op *user,
                                      th_reference_visitor *found, void *data);

// Erases the symbols that are not live, and returns their number.
int64_t th_symbol_graph_erase_dead(th_symbol_graph *graph);

#endif
