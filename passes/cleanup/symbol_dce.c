// Erases the private symbols that no public one leads to, cycles of them included.
#include "cleanup/cleanup.h"
#include "cleanup/symbol_graph.h"

static bool erase_dead_symbols(th_pass *pass, th_op *root) {
  th_symbol_graph graph;
  if (!th_symbol_graph_build(&graph, root, TH_SYMBOL))
    return false;
  th_pass_count(pass, "num-dce'd", th_symbol_graph_erase_dead(&graph));
  th_arena_free(&graph.arena);
  return true;
}

const th_pass_def th_symbol_dce_pass = {"symbol-dce", "Erase private symbols that nothing reaches",
                                        .run = erase_dead_symbols};
