// The two branches, and the rule that they pass a block the types that it takes.
#include "dialects/cf/cf.h"

#include "dialects/arith/arith.h"
#include "dialects/scf/regions.h"
#include "tinyhlo/context.h"

// The values that a branch passes to one of its successors.
static th_values successor_operands(th_op *branch, int successor) {
  return th_op_kind(branch) == TH_CF_BR ? th_op_operands(branch)
                                        : th_op_operand_group(branch, 1 + successor);
}

static bool verify_branch(th_op *op) {
  th_blocks successors = th_op_successors(op);
  for (int i = 0; i < successors.count; i++)
    if (!th_verify_same_types(op, "passed values", successor_operands(op, i),
                              "successor's arguments", th_block_arguments(successors.at[i])))
      return false;
  return true;
}

// A constant condition leaves one way to go.
static bool decide_branch(th_builder *builder, th_op *op) {
  int64_t condition;
  if (!th_arith_match_int(th_op_operand(op, 0), &condition))
    return false;
  TH_BUILD_OP(builder, .kind = TH_CF_BR, .operands = successor_operands(op, !condition),
              .successors = {&th_op_successors(op).at[!condition], 1});
  th_op_erase(op);
  return true;
}

static const th_op_def ops[] = {
    {"br", TH_CF_BR, TH_PURE | TH_TERMINATOR, .operands = "values*", .successors = "target",
     .format = "$target (`(` $values^ `:` type($values) `)`)? attr-dict", .verify = verify_branch},
    {"cond_br", TH_CF_COND_BR, TH_PURE | TH_TERMINATOR | TH_OPERAND_SEGMENTS,
     .operands = "condition:bool true_values* false_values*", .successors = "if_true if_false",
     .format = "$condition `,` $if_true (`(` $true_values^ `:` type($true_values) `)`)? `,` "
               "$if_false (`(` $false_values^ `:` type($false_values) `)`)? attr-dict",
     .verify = verify_branch, .canonicalize = decide_branch},
};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }

const th_dialect_def th_cf_dialect = {"cf", TH_KINDS_CF, .load = load};
