// Finding symbols by name. A table's block gets a map at the first lookup, which then follows every
// op that enters, leaves or is renamed.
#include "ir/op.h"
#include "tinyhlo/attr.h"

th_attr *th_symbol_name(th_op *op) {
  th_attr *name = th_op_attr(op, "sym_name");
  return th_attr_is(name, TH_ATTR_STRING) ? name : NULL;
}

bool th_symbol_is_public(th_op *symbol) {
  th_attr *visibility = th_op_attr(symbol, "sym_visibility");
  return !th_attr_is(visibility, TH_ATTR_STRING) ||
         strcmp(th_attr_string(visibility), "public") == 0;
}

// Of two symbols with one name the first stays, which is how the verifier finds the second.
void th_symbol_enter(th_op *op) {
  th_attr *name = op->block && op->block->symbols ? th_symbol_name(op) : NULL;
  if (name && !th_map_get(op->block->symbols, name))
    th_map_put(&op->block->context->arena, op->block->symbols, name, op);
}

void th_symbol_leave(th_op *op) {
  th_attr *name = op->block && op->block->symbols ? th_symbol_name(op) : NULL;
  if (name && th_map_get(op->block->symbols, name) == op)
    th_map_put(&op->block->context->arena, op->block->symbols, name, NULL);
}

static th_block *table_block(th_op *op) {
  return op && th_op_has_trait(op, TH_SYMBOL_TABLE) && th_op_regions(op).count ? th_op_body(op, 0)
                                                                               : NULL;
}

static th_block *nearest_table(th_op *op) {
  while (op && !th_op_has_trait(op, TH_SYMBOL_TABLE))
    op = th_op_parent(op);
  return table_block(op);
}

static th_op *find_in(th_block *table, th_attr *name) {
  if (!table)
    return NULL;
  if (!table->symbols) {
    table->symbols = TH_NEW(&table->context->arena, th_map);
    TH_EACH_OP (op, table)
      th_symbol_enter(op);
  }
  return th_map_get(table->symbols, name);
}

th_op *th_symbol_lookup(th_op *from, th_attr *reference) {
  th_attrs path = th_attr_is(reference, TH_ATTR_SYMBOL_REF) ? th_attr_symbol_path(reference)
                                                            : (th_attrs){&reference, 1};
  th_op *symbol = find_in(nearest_table(from), path.at[0]);
  for (int i = 1; i < path.count; i++)
    symbol = find_in(table_block(symbol), path.at[i]);
  return symbol;
}

th_attr *th_symbol_unique_name(th_op *from, const char *stem) {
  th_context *context = th_op_context(from);
  th_block *table = nearest_table(from);
  th_attr *name = th_attr_get_string(context, stem);
  th_buffer text = th_context_buffer(context);
  while (find_in(table, name)) {
    text.size = 0;
    th_buffer_add(&text, stem);
    th_buffer_add_char(&text, '_');
    th_buffer_add_int(&text, table->suffixes++);
    name = th_attr_get_text(context, (th_text){text.at, text.size});
  }
  th_buffer_free(&text);
  return name;
}
