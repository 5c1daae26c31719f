// Finds and changes the references to symbols, at any depth of an op's attributes.
#include "ir/flow.h"

// Through aliases a deep attribute can hold another one very many times.
enum { DEEP_ATTRIBUTE = 6 };

typedef struct search {
  th_op *user;
  // Returns the reference, or another to take its place.
  th_attr *(*found)(struct search *in, th_attr *reference, th_op *symbol);
  th_symbol_visitor *visitor;
  void *data;
  th_op *wanted;
  th_arena arena;
  th_map searched; // what has become of each deep attribute
} search;

static th_attr *resolve(search *in, th_op *from, th_attr *reference) {
  th_op *symbol = from ? th_symbol_lookup(from, reference) : NULL;
  return symbol ? in->found(in, reference, symbol) : reference;
}

static th_attr *search_attr(search *in, th_attr *attr);

static th_attr *search_children(search *in, th_attr *attr) {
  const th_node *node = th_node_of(attr);
  void **children = NULL;
  for (int i = 0; i < node->child_count; i++) {
    th_attr *child = search_attr(in, th_node_child(attr, i));
    if (child == th_node_child(attr, i))
      continue;
    if (!children)
      children =
          th_arena_copy(&in->arena, th_node_children(attr), sizeof(void *) * node->child_count);
    children[i] = child;
  }
  if (!children)
    return attr;
  return th_node_intern(node->context,
                        &(th_node_key){node->tag, node->variant, th_node_ints(attr),
                                       .children = children, .child_count = node->child_count});
}

static th_attr *search_attr(search *in, th_attr *attr) {
  int kind = attr ? th_node_of(attr)->tag - TH_NODE_ATTR : -1;
  if (kind == TH_ATTR_SYMBOL_REF) {
    th_attr *result = resolve(in, in->user, attr);
    // A table's own attributes may mean a symbol in it or one beside it.
    return result == attr && th_op_has_trait(in->user, TH_SYMBOL_TABLE)
               ? resolve(in, th_op_parent(in->user), attr)
               : result;
  }
  if (kind != TH_ATTR_DICTIONARY && kind != TH_ATTR_ARRAY && kind != TH_ATTR_DIALECT)
    return attr;
  if (th_node_of(attr)->depth <= DEEP_ATTRIBUTE)
    return search_children(in, attr);
  th_attr *result = th_map_get(&in->searched, attr);
  if (!result) {
    result = search_children(in, attr);
    th_map_put(&in->arena, &in->searched, attr, result);
  }
  return result;
}

static void search_op(search *in) {
  th_op *op = in->user;
  in->arena = th_context_scratch(th_op_context(op));
  th_attr *attrs = search_attr(in, op->attrs);
  if (attrs != op->attrs)
    th_op_set_attrs(op, attrs);
  th_attr *properties = op->extras ? search_attr(in, op->extras->properties) : NULL;
  if (properties && properties != op->extras->properties) {
    op->extras->properties = properties;
    th_op_notify_changed(op);
  }
  if (in->arena.chunks)
    th_arena_free(&in->arena);
}

static th_attr *visit(search *in, th_attr *reference, th_op *symbol) {
  in->visitor(in->data, in->user, symbol);
  return reference;
}

void th_op_visit_symbols(th_op *user, th_symbol_visitor *found, void *data) {
  if (user->attrs || user->extras)
    search_op(&(search){user, visit, .visitor = found, .data = data});
}

// Which name of the path, such as @outer in @outer::@f, stands for the wanted symbol, or -1.
static int find_wanted(search *in, th_attr *reference, th_op *symbol) {
  int index = th_attr_symbol_path(reference).count - 1;
  for (; index >= 0 && symbol != in->wanted; index--)
    symbol = th_op_parent(symbol);
  return index;
}

static th_attr *note_use(search *in, th_attr *reference, th_op *symbol) {
  *(bool *)in->data |= find_wanted(in, reference, symbol) >= 0;
  return reference;
}

th_op *th_symbol_next_user(th_op *symbol, th_op *root, th_op *after) {
  for (th_op *op = after ? after : root; (op = th_op_next_nested(op, root));) {
    bool is_user = false;
    search_op(&(search){op, note_use, .data = &is_user, .wanted = symbol});
    if (is_user)
      return op;
  }
  return NULL;
}

static th_attr *rename_use(search *in, th_attr *reference, th_op *symbol) {
  int index = find_wanted(in, reference, symbol);
  if (index < 0)
    return reference;
  th_attrs path = th_attr_symbol_path(reference);
  th_attr **names = th_arena_copy(&in->arena, path.at, sizeof(th_attr *) * path.count);
  names[index] = in->data;
  return th_attr_get_symbol_ref((th_attrs){names, path.count});
}

void th_symbol_replace_uses(th_op *symbol, th_op *root, th_attr *name) {
  TH_EACH_NESTED_OP (op, root)
    search_op(&(search){op, rename_use, .data = name, .wanted = symbol});
}
