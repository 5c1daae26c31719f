// The branches and cf.assert, and the builders that turn regions into blocks.
#include "dialects/cf/cf.h"

#include "dialects/arith/arith.h"
#include "dialects/arith/mixed.h"
#include "dialects/cf/simplify.h"
#include "ir/context.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

#include <inttypes.h>

// The operand groups of a switch.
enum { FLAG, DEFAULT, CASES };

th_cf_edge th_cf_edge_at(th_op *branch, int successor) {
  return (th_cf_edge){th_op_successors(branch).at[successor],
                      th_op_successor_operands(branch, successor)};
}

int th_cf_successor_for(th_op *branch, int64_t value) {
  return th_op_kind(branch) == TH_CF_COND_BR
             ? !value
             : 1 + th_ints_find(th_op_ints(branch, "case_values"), value);
}

static void flow_choice(th_flow *flow, th_op *op, th_op *from) {
  (void)from;
  th_attr *known = th_flow_constant(flow, th_op_operand(op, 0));
  if (th_attr_is(known, TH_ATTR_INTEGER))
    th_flow_to_successor(flow, th_cf_successor_for(op, th_attr_integer(known)));
  else
    for (int i = 0; i < th_op_successors(op).count; i++)
      th_flow_to_successor(flow, i);
}

// ---- cf.switch

static void set_cases(th_op *op, th_type *type, th_ints cases, const int32_t *sizes) {
  th_op_set_attr(
      op, "case_operand_segments",
      th_attr_get_dense_array(th_type_get_int(th_op_context(op), 32), sizes, cases.count));
  if (cases.count)
    th_op_set_attr(op, "case_values",
                   th_attr_get_dense_ints(th_type_get_vector(TH_INTS(cases.count), type), cases));
}

static bool is_flag(th_type *type) {
  return th_type_kind(type) == TH_TYPE_INTEGER && th_type_width(type) <= 64;
}

// edge ::= `:` ^block (`(` values `:` types `)`)?
static int parse_edge(th_parser *parser, int group) {
  th_parse_token(parser, ":");
  th_parse_successor(parser);
  if (!th_parse_optional(parser, "("))
    return 0;
  th_parse_operands(parser, group);
  th_parse_token(parser, ":");
  th_types types = th_parse_types(parser);
  th_parse_set_operand_types(parser, group, types);
  th_parse_token(parser, ")");
  return types.count;
}

// switch ::= value `:` type `, [ default` edge (`,` integer edge)* `]` attr-dict
static bool parse_switch(th_parser *parser, th_op *op) {
  th_parse_operand(parser, FLAG);
  th_parse_token(parser, ":");
  th_attr *location = th_parser_loc(parser);
  th_type *type = th_parse_type(parser);
  if (!th_parse_set_operand_type(parser, FLAG, type))
    return false;
  if (!is_flag(type))
    return th_parse_error(parser, location, "expected an integer type of at most 64 bits");
  th_parse_token(parser, ",");
  th_parse_token(parser, "[");
  th_parse_token(parser, "default");
  parse_edge(parser, DEFAULT);

  th_arena *arena = &th_op_context(op)->arena;
  TH_VECTOR(int64_t) cases = {0};
  TH_VECTOR(int32_t) sizes = {0};
  while (th_parse_optional(parser, ",")) {
    th_attr *number = th_parse_untyped_attr(parser, type);
    if (!number)
      return false;
    int size = parse_edge(parser, CASES);
    TH_PUSH(arena, &cases, th_attr_integer(number));
    TH_PUSH(arena, &sizes, size);
  }
  set_cases(op, type, (th_ints){cases.at, cases.count}, sizes.at);
  return th_parse_token(parser, "]") && th_parse_attr_dict(parser);
}

static void print_edge(th_printer *printer, th_cf_edge edge) {
  th_print(printer, ": ");
  th_print_successor(printer, edge.target);
  if (!edge.passed.count)
    return;
  th_print(printer, "(");
  th_print_values(printer, edge.passed);
  th_print(printer, " : ");
  th_print_value_types(printer, edge.passed);
  th_print(printer, ")");
}

// As in MLIR, a case is written as unsigned.
static void print_switch(th_printer *printer, th_op *op) {
  th_type *type = th_op_operand_type(op, FLAG);
  th_attr *cases = th_op_attr(op, "case_values");
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, FLAG));
  th_print(printer, " : ");
  th_print_type(printer, type);
  th_print(printer, ", [");
  th_print_newline(printer, 0);
  th_print(printer, "  default");
  print_edge(printer, th_cf_edge_at(op, 0));
  int unused_bits = 64 - th_type_width(type);
  for (int i = 1; i < th_op_successors(op).count; i++) {
    uint64_t bits = (uint64_t)th_attr_int_at(cases, i - 1) << unused_bits >> unused_bits;
    th_print(printer, ",");
    th_print_newline(printer, 0);
    th_print(printer, th_context_format(th_op_context(op), "  %" PRIu64, bits));
    print_edge(printer, th_cf_edge_at(op, i));
  }
  if (cases)
    th_print_newline(printer, 0);
  th_print(printer, "]");
  th_print_attr_dict(printer, op, "case_values case_operand_segments");
}

static bool verify_switch(th_op *op) {
  th_type *type = th_op_operand_type(op, FLAG);
  th_attr *cases = th_op_attr(op, "case_values");
  int count = th_op_successors(op).count - 1;
  if (!is_flag(type))
    return th_op_error(op, "needs an integer of at most 64 bits, but has %s", th_type_str(type));
  if (cases && th_type_element(th_attr_type(cases)) != type)
    return th_op_error(op, "needs case values of type %s, but has %s", th_type_str(type),
                       th_type_str(th_attr_type(cases)));
  return (cases ? th_attr_count(cases) : 0) == count ||
         th_op_error(op, "needs a case value for each of its %d cases", count);
}

// ---- cf.assert

static bool erase_true_assertion(th_builder *builder, th_op *op) {
  (void)builder;
  int64_t condition;
  if (!th_arith_match_int(th_op_operand(op, 0), &condition) || !condition)
    return false;
  th_op_erase(op);
  return true;
}

static const th_op_def ops[] = {
    {"br", TH_CF_BR, TH_PURE | TH_TERMINATOR | TH_BRANCH, .operands = "values*",
     .successors = "target", .format = "$target (`(` $values^ `:` type($values) `)`)? attr-dict"},
    {"cond_br", TH_CF_COND_BR, TH_PURE | TH_TERMINATOR | TH_BRANCH | TH_OPERAND_SEGMENTS,
     .operands = "condition:bool true_values* false_values*", .successors = "if_true if_false",
     .format = "$condition `,` $if_true (`(` $true_values^ `:` type($true_values) `)`)? `,` "
               "$if_false (`(` $false_values^ `:` type($false_values) `)`)? attr-dict",
     .canonicalize = th_cf_simplify_cond_br, .flow = flow_choice},
    {"switch", TH_CF_SWITCH, TH_PURE | TH_TERMINATOR | TH_BRANCH | TH_OPERAND_SEGMENTS,
     .operands = "flag default_values* values*", .successors = "default cases*",
     .attributes = "case_values?:dense case_operand_segments:i32s", .parse = parse_switch,
     .print = print_switch, .verify = verify_switch, .canonicalize = th_cf_simplify_switch,
     .flow = flow_choice},
    {"assert", TH_CF_ASSERT, 0, .operands = "condition:bool", .attributes = "msg:string",
     .format = "$condition `,` $msg attr-dict", .canonicalize = erase_true_assertion},
};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

const th_dialect_def th_cf_dialect = {"cf", TH_KINDS_CF, .load = load};

// ---- Builders

th_op *th_cf_br(th_builder *builder, th_cf_edge edge) {
  return TH_BUILD_OP(builder, .kind = TH_CF_BR, .operands = edge.passed,
                     .successors = {&edge.target, 1});
}

// The edges after the first share the last operand group.
static th_op *build_choice(th_builder *builder, int kind, th_value *chooser,
                           const th_cf_edge *edges, int count) {
  th_context *context = th_builder_context(builder);
  th_block **targets = TH_NEW_ARRAY(&context->arena, th_block *, count);
  TH_VECTOR(th_value *) operands = {0};
  TH_PUSH(&context->arena, &operands, chooser);
  for (int i = 0; i < count; i++) {
    targets[i] = edges[i].target;
    for (int j = 0; j < edges[i].passed.count; j++)
      TH_PUSH(&context->arena, &operands, edges[i].passed.at[j]);
  }
  int32_t sizes[] = {1, edges[0].passed.count, operands.count - 1 - edges[0].passed.count};
  return TH_BUILD_OP(builder, .kind = kind, .operands = {operands.at, operands.count},
                     .attrs = TH_NAMED_ATTRS(th_operand_segments(context, sizes, 3)),
                     .successors = {targets, count});
}

th_op *th_cf_cond_br(th_builder *builder, th_value *condition, th_cf_edge if_true,
                     th_cf_edge if_false) {
  return build_choice(builder, TH_CF_COND_BR, condition, (th_cf_edge[]){if_true, if_false}, 2);
}

th_op *th_cf_switch(th_builder *builder, th_value *flag, th_ints cases, const th_cf_edge *edges) {
  th_op *op = build_choice(builder, TH_CF_SWITCH, flag, edges, 1 + cases.count);
  int32_t *sizes = th_context_allocate(th_op_context(op), cases.count, sizeof *sizes);
  for (int i = 0; i < cases.count; i++)
    sizes[i] = edges[1 + i].passed.count;
  set_cases(op, th_value_type(flag), cases, sizes);
  return op;
}

th_block *th_cf_split_after(th_op *op) {
  th_block *rest = th_block_split(th_after(op));
  th_values results = th_op_results(op);
  for (int i = 0; i < results.count; i++)
    th_value_replace_uses(results.at[i],
                          th_block_add_argument(rest, th_value_type(results.at[i]), th_op_loc(op)));
  return rest;
}

void th_cf_inline_region(th_builder *builder, th_region *region, th_block *exit, int terminator) {
  for (th_block *block; (block = th_region_first(region));) {
    th_block_move(block, th_block_region(exit), exit);
    th_op *last = th_block_last(block);
    if (th_op_kind(last) != terminator)
      continue;
    th_builder_set_place(builder, th_at_end(block));
    th_cf_br(builder, (th_cf_edge){exit, th_op_operands(last)});
    th_op_erase(last);
  }
}
