// Copies types and ops into another context. A node is interned again with copies of its children,
// except that the bytes of a large constant stay where they are, shared.
#include "ir/op.h"
#include "ir/sharing.h"

// The same dialect in the importer's context, or NULL for none or a user's.
static th_dialect *import_dialect(th_importer *importer, const th_dialect *dialect) {
  if (!dialect || dialect->def->first_kind <= 0 || dialect->def->first_kind >= TH_KINDS_USER)
    return NULL;
  th_dialect_register(importer->context, dialect->def);
  return th_dialect_find(importer->context, dialect->def->name);
}

static void *import_node(th_importer *importer, const void *handle);

static void *copy_node(th_importer *importer, const th_node *node) {
  th_context *context = importer->context;
  if (node->tag == TH_NODE_ATTR + TH_ATTR_STRING)
    return th_attr_get_text(context, th_attr_text((th_attr *)node));

  th_ints ints = th_node_ints(node);
  int64_t definition[2];
  bool is_dialect_type = node->tag == TH_NODE_TYPE + TH_TYPE_DIALECT;
  if (is_dialect_type || node->tag == TH_NODE_ATTR + TH_ATTR_DIALECT) {
    definition[0] = (intptr_t)import_dialect(importer, (const th_dialect *)(intptr_t)ints.at[0]);
    definition[1] = ints.at[1];
    ints.at = definition;
    if (!definition[0])
      return is_dialect_type ? (void *)th_type_get_none(context) : th_attr_get_unit(context);
  }

  const char *shared_bytes = NULL;
  if (node->tag == TH_NODE_ATTR + TH_ATTR_DENSE && th_context_share_data(context, (th_attr *)node))
    shared_bytes = th_attr_data((th_attr *)node).at;
  void **children = TH_NEW_ARRAY(&importer->arena, void *, node->child_count);
  for (int i = 0; i < node->child_count; i++) {
    void *child = th_node_child(node, i);
    bool is_shared = shared_bytes && child &&
                     th_node_of(child)->tag == TH_NODE_ATTR + TH_ATTR_STRING &&
                     th_attr_string(child) == shared_bytes;
    children[i] = is_shared ? child : import_node(importer, child);
  }
  return th_node_intern(context, &(th_node_key){node->tag, node->variant, ints, (void *)children,
                                                .child_count = node->child_count});
}

static void *import_node(th_importer *importer, const void *handle) {
  void *copy = handle ? th_map_get(&importer->copies, handle) : NULL;
  if (handle && !copy) {
    copy = copy_node(importer, handle);
    th_map_put(&importer->arena, &importer->copies, handle, copy);
  }
  return copy;
}

th_type *th_import_type(th_importer *importer, th_type *type) {
  return import_node(importer, type);
}

static th_types import_types_of(th_importer *importer, th_values values) {
  th_type **types = TH_NEW_ARRAY(&importer->arena, th_type *, values.count);
  for (int i = 0; i < values.count; i++)
    types[i] = import_node(importer, values.at[i]->type);
  return (th_types){types, values.count};
}

static void remember(th_importer *importer, th_values values, th_values copies) {
  for (int i = 0; i < values.count; i++)
    th_map_put(&importer->arena, &importer->copies, values.at[i], copies.at[i]);
}

static th_region *import_region(th_importer *importer, th_region *region) {
  th_region *copy = th_region_create(importer->context, NULL);
  if (!region->first)
    return copy;
  th_values arguments = th_block_arguments(region->first);
  th_block *block = th_block_create(importer->context, import_types_of(importer, arguments));
  th_block_move(block, copy, NULL);
  remember(importer, arguments, th_block_arguments(block));
  TH_EACH_OP (op, region->first)
    th_op_move(th_import_op(importer, op), th_at_end(block));
  return copy;
}

th_op *th_import_op(th_importer *importer, th_op *op) {
  import_dialect(importer, op->info->dialect);
  th_op *copy = th_op_allocate(th_op_info_get(importer->context, th_attr_text(op->info->name)),
                               importer->locate ? importer->locate(importer, op)
                                                : import_node(importer, th_op_loc(op)));
  th_map_put(&importer->arena, &importer->copies, op, copy);
  copy->attrs = import_node(importer, op->attrs);
  th_value **operands = TH_NEW_ARRAY(&importer->arena, th_value *, op->operand_count);
  for (int i = 0; i < op->operand_count; i++) {
    operands[i] = th_map_get(&importer->copies, op->operands[i]);
    if (!operands[i]) // as a graph region may have it
      operands[i] = th_value_create_placeholder(import_node(importer, op->operands[i]->type));
  }
  th_op_set_operands(copy, (th_values){operands, op->operand_count});
  th_op_add_results(copy, import_types_of(importer, th_op_results(op)));
  remember(importer, th_op_results(op), th_op_results(copy));
  for (int i = 0; i < th_op_regions(op).count; i++)
    th_op_add_region(copy, import_region(importer, th_op_regions(op).at[i]));
  return copy;
}
