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
  const char *start = parser->at, *end = th_lex_balanced(parser);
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
    {"reshard", ANNOTATION},
    {"sharding_constraint", ANNOTATION},
};

static void load(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def th_sdy_dialect = {"sdy", .is_open = true, .load = load};
