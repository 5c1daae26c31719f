// The sdy ops that have a custom form. That form shows an attribute without its `#sdy.name`.
#include "dialects/sdy/sdy.h"

#include "support/text.h"
#include "text/parser.h"
#include "text/printer.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/op.h"

#include <string.h>

static const char mesh_prefix[] = "#sdy.mesh<", sharding_prefix[] = "#sdy.sharding<";

static bool starts_with(th_attr *attr, const char *prefix) {
  return th_attr_is(attr, TH_ATTR_OPAQUE) && th_attr_opaque_text(attr).size > strlen(prefix) &&
         th_text_starts_with(th_attr_opaque_text(attr), prefix);
}

static th_attr *parse_stripped(th_parser *parser, const char *prefix) {
  if (!th_parse_peek(parser, "<"))
    return th_parse_attr(parser);
  const char *start = parser->at, *end = th_lex_balanced(parser, '<');
  if (!end)
    return NULL;
  th_text rest = th_parse_verbatim(parser, start + 1, end);
  const char *whole =
      th_context_format(th_parser_context(parser), "%s%.*s", prefix, (int)rest.size, rest.at);
  return th_attr_get_opaque(th_parser_context(parser), (th_text){whole, strlen(whole)}, NULL);
}

static void print_stripped(th_printer *printer, th_op *op, th_attr *attr) {
  (void)op;
  th_text text = th_attr_opaque_text(attr);
  const char *bracket = memchr(text.at, '<', text.size);
  th_print_text(printer, (th_text){bracket, text.size - (bracket - text.at)});
}

static bool is_mesh(th_attr *attr) { return starts_with(attr, mesh_prefix); }
static bool is_sharding(th_attr *attr) { return starts_with(attr, sharding_prefix); }

static th_attr *parse_sharding(th_parser *parser, th_op *op) {
  (void)op;
  return parse_stripped(parser, sharding_prefix);
}

// mesh ::= symbol `=` `<` axes `>` attr-dict
static bool parse_mesh(th_parser *parser, th_op *op) {
  th_op_set_attr(op, "sym_name", th_parse_symbol_name(parser));
  if (th_parse_token(parser, "="))
    th_op_set_attr(op, "mesh", parse_stripped(parser, mesh_prefix));
  return th_parse_attr_dict(parser);
}

static void print_mesh(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_symbol_name(printer, th_symbol_name(op));
  th_print(printer, " = ");
  print_stripped(printer, op, th_op_attr(op, "mesh"));
  th_print_attr_dict(printer, op, "sym_name mesh");
}

// ---- manual_computation, which shows its attributes from their first `[` or `{` on

static const struct {
  const char *name, *prefix, *opening;
} manual_attrs[] = {{"in_shardings", "#sdy.sharding_per_value<", "["},
                    {"out_shardings", "#sdy.sharding_per_value<", "["},
                    {"manual_axes", "#sdy<manual_axes", "{"}};

// manual-computation ::= `(` values `)` (name `=` list)* `(` arguments `)` region attr-dict `:`
// type
static bool parse_manual_computation(th_parser *parser, th_op *op) {
  th_context *context = th_op_context(op);
  if (!th_parse_token(parser, "(") || !th_parse_operands(parser, 0) || !th_parse_token(parser, ")"))
    return false;
  for (int i = 0; i < TH_COUNT(manual_attrs); i++) {
    if (!th_parse_token(parser, manual_attrs[i].name) || !th_parse_token(parser, "="))
      return false;
    const char *start = parser->at, *end = th_lex_balanced(parser, *manual_attrs[i].opening);
    if (!end)
      return false;
    th_text list = th_parse_verbatim(parser, start, end);
    const char *whole =
        th_context_format(context, "%s%.*s>", manual_attrs[i].prefix, (int)list.size, list.at);
    th_op_set_attr(op, manual_attrs[i].name, th_attr_get_opaque(context, th_text_of(whole), NULL));
  }
  if (!th_parse_token(parser, "("))
    return false;
  for (bool more = !th_parse_peek(parser, ")"); more; more = th_parse_optional(parser, ","))
    if (!th_parse_typed_argument(parser, 0))
      return false;
  return th_parse_token(parser, ")") && th_parse_region(parser) && th_parse_attr_dict(parser) &&
         th_parse_token(parser, ":") && th_parse_signature(parser);
}

static bool verify_manual_computation(th_op *op) {
  for (int i = 0; i < TH_COUNT(manual_attrs); i++)
    if (!starts_with(th_op_attr(op, manual_attrs[i].name), manual_attrs[i].prefix))
      return th_op_error(op, "needs %s to be a %s...>", manual_attrs[i].name,
                         manual_attrs[i].prefix);
  th_block *body = th_op_body(op, 0);
  return (body && th_block_arguments(body).count == th_op_operands(op).count &&
          th_op_operands(th_block_last(body)).count == th_op_results(op).count) ||
         th_op_error(op, "needs a body with its own numbers of operands and results");
}

static void print_manual_computation(th_printer *printer, th_op *op) {
  th_print(printer, "(");
  th_print_values(printer, th_op_operands(op));
  th_print(printer, ")");
  for (int i = 0; i < TH_COUNT(manual_attrs); i++) {
    th_text text = th_attr_opaque_text(th_op_attr(op, manual_attrs[i].name));
    size_t skipped = strlen(manual_attrs[i].prefix);
    th_print(printer, " ");
    th_print(printer, manual_attrs[i].name);
    th_print(printer, "=");
    th_print_text(printer, (th_text){text.at + skipped, text.size - skipped - 1});
  }
  th_values arguments = th_block_arguments(th_op_body(op, 0));
  th_print(printer, " (");
  for (int i = 0; i < arguments.count; i++) {
    th_print(printer, i ? ", " : "");
    th_print_typed_argument(printer, arguments.at[i]);
  }
  th_print(printer, ") ");
  th_print_region(printer, th_op_regions(op).at[0], TH_REGION_NO_ARGUMENTS);
  th_print_attr_dict(printer, op, "in_shardings out_shardings manual_axes");
  th_print(printer, " : ");
  th_print_signature(printer, op);
}

// ---- The table

static const th_constraint constraints[] = {
    {"mesh", "an #sdy.mesh", .accepts_attr = is_mesh},
    {"sharding", "an #sdy.sharding", .accepts_attr = is_sharding, .parse = parse_sharding,
     .print = print_stripped},
};

#define ANNOTATION                                                                                 \
  .traits = TH_PURE | TH_SAME_TYPES, .operands = "input", .results = "result",                     \
  .attributes = "sharding:sharding", .format = "$input $sharding attr-dict `:` type($result)"

static const th_op_def ops[] = {
    {"mesh", .traits = TH_SYMBOL, .attributes = "sym_name:string mesh:mesh", .parse = parse_mesh,
     .print = print_mesh},
    {"manual_computation", .traits = TH_SINGLE_BLOCK, .operands = "tensors*", .results = "results*",
     .attributes = "in_shardings out_shardings manual_axes", .regions = "body",
     .verify = verify_manual_computation, .parse = parse_manual_computation,
     .print = print_manual_computation},
    {"reshard", ANNOTATION},
    {"return", .traits = TH_PURE | TH_TERMINATOR, .operands = "results*",
     .format = "attr-dict ($results^ `:` type($results))?"},
    {"sharding_constraint", ANNOTATION},
};

static void load(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def th_sdy_dialect = {"sdy", .is_open = true, .load = load};
