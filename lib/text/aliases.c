// Aliases such as #map and #loc, numbered as MLIR numbers them: by how deeply other aliases nest in
// them, and then in the order that the printer meets them.
#include "text/printer.h"

#include <stdlib.h>

struct th_alias {
  void *node;
  const char *stem; // NULL for a node that only holds others with aliases
  int depth, order, number;
  bool is_visited, is_deferred;
};

static bool is_type(const void *node) { return th_node_of(node)->tag < TH_NODE_ATTR; }

static inline const char *stem_for(void *node) {
  enum { LONGEST_PLAIN_TUPLE = 16 };
  switch (th_node_of(node)->tag) {
  case TH_NODE_TYPE + TH_TYPE_TUPLE:
    return th_type_tuple_elements(node).count > LONGEST_PLAIN_TUPLE ? "!tuple" : NULL;
  case TH_NODE_ATTR + TH_ATTR_AFFINE_MAP: return "#map";
  case TH_NODE_ATTR + TH_ATTR_LOCATION: return "#loc";
  case TH_NODE_ATTR + TH_ATTR_AFFINE_SET: return "#set";
  default: return NULL;
  }
}

// The types and attributes that are printed as parts of the node, or NULL in their place.
static int part_count(void *node) {
  if (is_type(node) && th_type_kind(node) == TH_TYPE_FUNCTION)
    return th_type_inputs(node).count + th_type_results(node).count;
  bool is_affine = !is_type(node) &&
                   (th_attr_is(node, TH_ATTR_AFFINE_MAP) || th_attr_is(node, TH_ATTR_AFFINE_SET));
  return is_affine ? 0 : th_node_of(node)->child_count;
}

static void *part_at(void *node, int index) {
  if (!is_type(node) || th_type_kind(node) != TH_TYPE_FUNCTION)
    return th_node_child(node, index);
  th_types inputs = th_type_inputs(node);
  return index < inputs.count ? inputs.at[index] : th_type_results(node).at[index - inputs.count];
}

// What is known of the node, or NULL if no alias occurs in it.
static th_alias *study(th_printer *printer, void *node) {
  static const th_alias plain;
  const char *stem = node ? stem_for(node) : NULL;
  if (!node || (!stem && th_node_of(node)->depth == 0))
    return NULL;
  const th_alias *known = th_map_get(&printer->visits, node);
  if (known)
    return known == &plain ? NULL : (th_alias *)known;

  int depth = stem != NULL;
  for (int i = 0, count = part_count(node); i < count; i++) {
    th_alias *part = study(printer, part_at(node, i));
    if (part && part->depth >= depth)
      depth = part->depth + 1;
  }
  th_alias *alias = depth ? TH_NEW(&printer->arena, th_alias) : NULL;
  if (alias)
    *alias = (th_alias){node, stem, .depth = depth};
  th_map_put(&printer->arena, &printer->visits, node, alias ? alias : (void *)&plain);
  return alias;
}

bool th_aliases_occur_in(th_printer *printer, void *node) { return study(printer, node); }

void th_aliases_visit(th_printer *printer, void *node, bool may_defer) {
  th_alias *alias = study(printer, node);
  if (!alias || (alias->is_visited && (may_defer || !alias->is_deferred)))
    return;
  if (!alias->is_visited && alias->stem) {
    alias->order = printer->aliases.count;
    TH_PUSH(&printer->arena, &printer->aliases, alias);
  }
  alias->is_visited = true;
  alias->is_deferred = may_defer;
  for (int i = 0, count = part_count(node); i < count; i++)
    th_aliases_visit(printer, part_at(node, i), may_defer);
}

// Types come before attributes, as '!' does before '#'.
static int compare_aliases(const void *a, const void *b) {
  const th_alias *left = *(th_alias *const *)a, *right = *(th_alias *const *)b;
  if (left->depth != right->depth)
    return left->depth - right->depth;
  int by_stem = strcmp(left->stem, right->stem);
  return by_stem ? by_stem : left->order - right->order;
}

void th_aliases_number(th_printer *printer) {
  if (printer->aliases.count)
    qsort(printer->aliases.at, (size_t)printer->aliases.count, sizeof(th_alias *), compare_aliases);
  th_map counts = {0};
  for (int i = 0; i < printer->aliases.count; i++) {
    th_alias *alias = printer->aliases.at[i];
    alias->number = (int)th_map_entry(&printer->arena, &counts, alias->stem)->number++;
  }
}

static void print_name(th_printer *printer, const th_alias *alias) {
  th_print(printer, alias->stem);
  if (alias->number)
    th_print_int(printer, alias->number);
}

void th_aliases_print_definitions(th_printer *printer, bool deferred) {
  for (int i = 0; i < printer->aliases.count; i++) {
    th_alias *alias = printer->aliases.at[i];
    if (alias->is_deferred != deferred)
      continue;
    print_name(printer, alias);
    th_print(printer, " = ");
    if (is_type(alias->node))
      th_print_type_in_full(printer, alias->node);
    else
      th_print_attr_in_full(printer, alias->node);
    th_print_newline(printer, 0);
  }
}

bool th_aliases_print_use(th_printer *printer, void *node) {
  if (printer->is_collecting) {
    th_aliases_visit(printer, node, false);
    return true;
  }
  const th_alias *alias =
      printer->aliases.count && stem_for(node) ? th_map_get(&printer->visits, node) : NULL;
  if (alias && alias->is_visited)
    print_name(printer, alias);
  return alias && alias->is_visited;
}
