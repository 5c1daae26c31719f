// The interpreter dialect, which self-checking programs use beside the check dialect.
#include "dialects/check/check.h"

static const th_op_def ops[] = {
    {"print", .operands = "operand", .format = "$operand attr-dict `:` type($operand)"},
    {"probe", .traits = TH_SAME_TYPES, .operands = "operand:tensor", .results = "result",
     .attributes = "probe_id:string",
     .format = "$operand `,` `probe_id` `=` $probe_id attr-dict `:` type($result)"},
};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

const th_dialect_def th_interpreter_dialect = {"interpreter", .is_open = true, .load = load};
