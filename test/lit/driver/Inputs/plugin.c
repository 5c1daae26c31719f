// A plugin with one op and a pass that counts it.
#include <tinyhlo/tinyhlo.h>

static const th_op_def ops[] = {{"ping", .format = "attr-dict"}};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

static bool count_ops(th_pass *pass, th_op *root) {
  TH_EACH_NESTED_OP (op, root)
    th_pass_count(pass, "pings", th_op_definition(op) == &ops[0]);
  return true;
}

bool th_plugin_register(th_context *context) {
  static const th_dialect_def dialect = {"toy", .load = load};
  static const th_pass_def pass = {"count-pings", "Count toy.ping", .run = count_ops};
  return th_dialect_register(context, &dialect) && th_pass_register(context, &pass);
}
