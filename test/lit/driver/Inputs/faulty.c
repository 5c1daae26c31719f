// A plugin with the faults that the debugging flags are for.
#include <stdlib.h>
#include <tinyhlo/tinyhlo.h>

static bool parse_nothing(th_parser *parser, th_op *op) {
  (void)op;
  return th_parse_attr_dict(parser);
}

static void print_nothing(th_printer *printer, th_op *op) { (void)printer, (void)op; }

static void print_noise(th_printer *printer, th_op *op) {
  (void)op;
  th_print(printer, " ?");
}

static const th_op_def ops[] = {{"forgetful", .parse = parse_nothing, .print = print_nothing},
                                {"noisy", .parse = parse_nothing, .print = print_noise}};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

// Shows the first function before and after it is damaged, and then fails.
static bool damage(th_pass *pass, th_op *module) {
  th_op *function = th_block_first(th_op_body(module, 0));
  th_op_dump(function);
  th_op_erase(th_block_last(th_op_body(function, 0)));
  th_op_dump(function);
  if (th_pass_bool(pass, "crash"))
    abort();
  return th_op_error(function, "is damaged");
}

bool th_plugin_register(th_context *context) {
  static const th_dialect_def dialect = {"faulty", .load = load};
  static const th_pass_option options[] = {{"crash", TH_OPTION_BOOL, "false", "Abort"}, {0}};
  static const th_pass_def pass = {"damage", "Fail", .run = damage, .options = options};
  return th_dialect_register(context, &dialect) && th_pass_register(context, &pass);
}
