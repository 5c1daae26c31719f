// A fusion, and the op that ends its body.
#include "dialects/tinyhlo/tinyhlo.h"

#include "tinyhlo/context.h"
#include "tinyhlo/op.h"

static bool check_same_types(th_op *op, const char *noun, th_values outside, th_values inside) {
  th_context *context = th_op_context(op);
  th_types expected = th_values_types(context, outside), actual = th_values_types(context, inside);
  return expected.at == actual.at ||
         th_op_error(op, "has the %s %s, but its body has %s", noun,
                     th_types_str(context, expected), th_types_str(context, actual));
}

static bool verify_fusion(th_op *op) {
  th_block *body = th_op_body(op, 0);
  if (!body || th_op_kind(th_block_last(body)) != TH_TINYHLO_YIELD)
    return th_op_error(op, "needs a body that ends in 'tinyhlo.yield'");
  return check_same_types(op, "operands", th_op_operands(op), th_block_arguments(body)) &&
         check_same_types(op, "results", th_op_results(op), th_op_operands(th_block_last(body)));
}

static const th_op_def ops[] = {
    {"fusion", TH_TINYHLO_FUSION, TH_NESTED_EFFECTS | TH_ISOLATED | TH_SINGLE_BLOCK,
     .operands = "inputs*:tensor", .results = "outputs*:tensor", .regions = "body",
     .format = "`(` $inputs `)` $body attr-dict `:` functional-type($inputs, results)",
     .verify = verify_fusion},
    {"yield", TH_TINYHLO_YIELD, TH_PURE | TH_TERMINATOR, .operands = "outputs*:tensor",
     .format = "attr-dict ($outputs^ `:` type($outputs))?"},
};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

const th_dialect_def th_tinyhlo_dialect = {"tinyhlo", TH_KINDS_TINYHLO, .load = load};
