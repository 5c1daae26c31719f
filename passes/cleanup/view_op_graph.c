// Draws the IR in Graphviz's language: a node for each op and block argument, a cluster for each op
// with regions and for each block, and an edge for each use.
#include "cleanup/cleanup.h"
#include "ir/op.h"
#include "tinyhlo/attr.h"

typedef struct {
  th_arena arena;
  th_buffer out;
  th_map numbers; // of ops, arguments and blocks
  int64_t longest_label;
  bool shows_attrs, shows_types;
} drawing;

static void add_id(drawing *graph, const char *prefix, const void *thing) {
  th_map_slot *slot = th_map_entry(&graph->arena, &graph->numbers, thing);
  if (!slot->number)
    slot->number = (int64_t)graph->numbers.count;
  th_buffer_add(&graph->out, prefix);
  th_buffer_add_int(&graph->out, slot->number);
}

// Adds at most `limit` characters, so that Graphviz shows them as they are.
static void add_escaped(drawing *graph, th_text text, int64_t limit) {
  for (size_t i = 0; i < text.size; i++) {
    unsigned char c = text.at[i];
    bool starts_character = (c & 0xc0) != 0x80;
    if (starts_character && limit-- <= 0) {
      th_buffer_add(&graph->out, "...");
      return;
    }
    if (c == '"' || c == '\\')
      th_buffer_format(&graph->out, "\\%c", c);
    else if (c == '&')
      th_buffer_add(&graph->out, "&amp;");
    else if (c < ' ' || c == 0x7f)
      th_buffer_format(&graph->out, "\\\\%02X", c);
    else
      th_buffer_add_char(&graph->out, (char)c);
  }
}

static void add_shortened(drawing *graph, const char *text) {
  add_escaped(graph, (th_text){text, strlen(text)}, graph->longest_label);
}

static void add_attrs(drawing *graph, th_named_attrs attrs) {
  for (int i = 0; graph->shows_attrs && i < attrs.count; i++) {
    th_attr *value = attrs.at[i].value;
    th_buffer_add(&graph->out, "\\n");
    add_escaped(graph, th_attr_text(attrs.at[i].name), INT64_MAX);
    th_buffer_add(&graph->out, ": ");
    bool is_long = th_attr_is(value, TH_ATTR_DENSE) && !th_attr_is_splat(value) &&
                   th_attr_count(value) > graph->longest_label;
    add_shortened(graph, is_long ? "dense<...>" : th_attr_str(value));
  }
}

static void add_op_node(drawing *graph, th_op *op) {
  add_id(graph, "  v", op);
  th_buffer_add(&graph->out, " [shape = box, label = \"");
  add_escaped(graph, th_attr_text(op->info->name), INT64_MAX);
  for (int i = 0; graph->shows_types && i < op->result_count; i++) {
    th_buffer_add(&graph->out, i ? ", " : " : ");
    add_shortened(graph, th_type_str(op->results[i]->type));
  }
  add_attrs(graph, th_op_attrs(op));
  add_attrs(graph, th_attr_entries(op->extras ? op->extras->properties : NULL));
  th_buffer_add(&graph->out, "\"];\n");
}

static void add_argument_node(drawing *graph, th_value *argument) {
  add_id(graph, "  v", argument);
  th_buffer_format(&graph->out, " [shape = ellipse, label = \"arg%d", argument->index);
  if (graph->shows_types) {
    th_buffer_add(&graph->out, " : ");
    add_shortened(graph, th_type_str(argument->type));
  }
  th_buffer_add(&graph->out, "\"];\n");
}

static void add_nodes(drawing *graph, th_op *op) {
  th_regions regions = th_op_regions(op);
  if (regions.count) {
    add_id(graph, "  subgraph cluster_", op);
    th_buffer_add(&graph->out, " {\n");
  }
  add_op_node(graph, op);
  for (int i = 0; i < regions.count; i++) {
    TH_EACH_BLOCK (block, regions.at[i]) {
      add_id(graph, "  subgraph cluster_", block);
      th_buffer_add(&graph->out, " {\n");
      for (int j = 0; j < block->arguments.count; j++)
        add_argument_node(graph, block->arguments.at[j]);
      TH_EACH_OP (inner, block)
        add_nodes(graph, inner);
      th_buffer_add(&graph->out, "  }\n");
    }
  }
  if (regions.count)
    th_buffer_add(&graph->out, "  }\n");
}

static void add_edges(drawing *graph, th_op *op) {
  for (int i = 0; i < op->operand_count; i++) {
    th_value *value = op->operands[i];
    add_id(graph, "  v", value->is_argument ? (void *)value : value->owner);
    add_id(graph, " -> v", op);
    if (op->operand_count > 1)
      th_buffer_format(&graph->out, " [label = \"%d\"]", i);
    th_buffer_add(&graph->out, ";\n");
  }
  th_blocks successors = th_op_successors(op);
  for (int i = 0; i < successors.count; i++) {
    add_id(graph, "  v", op);
    add_id(graph, " -> v", successors.at[i]->first);
    th_buffer_add(&graph->out, " [style = dashed];\n");
  }
}

static bool draw(th_pass *pass, th_op *root) {
  th_context *context = th_op_context(root);
  drawing graph = {th_context_scratch(context), th_context_buffer(context),
                   .longest_label = th_pass_int(pass, "max-label-len"),
                   .shows_attrs = th_pass_bool(pass, "print-attrs"),
                   .shows_types = th_pass_bool(pass, "print-result-types")};
  th_buffer_add(&graph.out, "digraph G {\n");
  add_nodes(&graph, root);
  TH_EACH_NESTED_OP (op, root)
    add_edges(&graph, op);
  th_buffer_add(&graph.out, "}\n");
  th_pass_write(pass, graph.out.at, graph.out.size);
  th_buffer_free(&graph.out);
  th_arena_free(&graph.arena);
  return true;
}

static const th_pass_option options[] = {
    {"max-label-len", TH_OPTION_INT, "40", "The most characters shown of a type or an attribute"},
    {"print-attrs", TH_OPTION_BOOL, "true", "Show attributes"},
    {"print-result-types", TH_OPTION_BOOL, "true", "Show the types of values"},
    {0},
};

const th_pass_def th_view_op_graph_pass = {"view-op-graph",
                                           "Draw the IR for Graphviz, on standard error",
                                           .run = draw, .options = options};
