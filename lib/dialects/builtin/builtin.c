// The builtin dialect, and the making of a context, which starts with this dialect and func.
#include "dialects/func/func.h"
#include "text/printer.h"

// module ::= `module` @name? (`attributes` dictionary)? region
static bool parse_module(th_parser *parser, th_op *op) {
  if (th_parse_peek(parser, "@"))
    th_op_set_attr(op, "sym_name", th_parse_symbol_name(parser));
  if (!th_parse_attr_dict_with_keyword(parser) || !th_parse_region(parser))
    return false;
  if (!th_op_body(op, 0))
    th_block_move(th_block_create(th_op_context(op), (th_types){0}), th_op_regions(op).at[0], NULL);
  return true;
}

static void print_module(th_printer *printer, th_op *op) {
  if (th_symbol_name(op)) {
    th_print(printer, " ");
    th_print_symbol_name(printer, th_symbol_name(op));
  }
  th_print_attr_dict_with_keyword(printer, op, "sym_name");
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], 0);
}

static bool verify_module(th_op *op) {
  th_block *body = th_op_body(op, 0);
  return (body && !th_block_arguments(body).count) ||
         th_op_error(op, "needs one block, without arguments");
}

// A cast to the same types, or back to those that another cast started from, changes nothing.
static bool fold_cast(th_op *op, th_folded *results) {
  th_context *context = th_op_context(op);
  th_values sources = th_op_operands(op);
  th_types wanted = th_values_types(context, th_op_results(op));
  th_op *inner = sources.count ? th_value_op(sources.at[0]) : NULL;
  if (th_values_types(context, sources).at != wanted.at &&
      th_op_kind(inner) == TH_BUILTIN_UNREALIZED_CONVERSION_CAST && inner != op &&
      th_op_results(inner).count == sources.count &&
      memcmp(th_op_results(inner).at, sources.at, sizeof *sources.at * sources.count) == 0)
    sources = th_op_operands(inner);
  if (th_values_types(context, sources).at != wanted.at)
    return false;
  for (int i = 0; i < sources.count; i++)
    results[i].value = sources.at[i];
  return true;
}

static bool verify_cast(th_op *op) {
  return th_op_results(op).count || th_op_error(op, "expects at least one result");
}

static const th_op_def ops[] = {
    {"module", TH_BUILTIN_MODULE,
     TH_ISOLATED | TH_SINGLE_BLOCK | TH_NO_TERMINATOR | TH_GRAPH_REGIONS | TH_SYMBOL |
         TH_SYMBOL_TABLE,
     .attributes = "sym_name?:string sym_visibility?:string", .regions = "body",
     .parse = parse_module, .print = print_module, .default_dialect = "builtin",
     .verify = verify_module},
    {"unrealized_conversion_cast", TH_BUILTIN_UNREALIZED_CONVERSION_CAST, TH_PURE,
     .operands = "inputs*", .results = "outputs*",
     .format = "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict", .verify = verify_cast,
     .fold = fold_cast},
};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

static const th_dialect_def builtin_dialect = {"builtin", TH_KINDS_BUILTIN, .load = load};

static bool register_dialects(void *context) {
  return th_dialect_register(context, &builtin_dialect) &&
         th_dialect_register(context, &th_func_dialect);
}

th_context *th_context_create(void) {
  th_context *context = th_context_create_bare(th_print_describer);
  if (context && th_context_guard(context, register_dialects, context))
    return context;
  th_context_destroy(context);
  return NULL;
}
