// Spells every mhlo and xla_hlo op as stablehlo, along with the tokens and bounds in all types.
//
//   %1 = "xla_hlo.compare"(%0, %0) {comparison_direction = "LT"}
//   %1 = stablehlo.compare LT, %0, %0
#include "legalize/hlo_to_stablehlo.h"

#include "dialects/func/func.h"
#include "dialects/hlo/hlo.h"
#include "dialects/hlo/types.h"
#include "legalize/expand/expand.h"

static void respell_types(th_values values, th_dialect *stablehlo) {
  for (int i = 0; i < values.count; i++) {
    th_type *type = th_hlo_respell_type(th_value_type(values.at[i]), stablehlo);
    if (type != th_value_type(values.at[i]))
      th_value_set_type(values.at[i], type);
  }
}

static bool respell_op(th_builder *builder, th_op *op, th_dialect *stablehlo) {
  if (th_op_kind(op) == TH_HLO_COPY) {
    th_op_replace(op, TH_VALUES(th_op_operand(op, 0)));
    return true;
  }
  th_builder_stand_in(builder, op);
  th_builder_set_dialect(builder, stablehlo);
  th_op *respelled = th_hlo_respell(builder, op);
  if (respelled)
    th_op_replace(op, th_op_results(respelled));
  return respelled;
}

static bool respell_inside(th_builder *builder, th_op *parent, th_dialect *stablehlo) {
  if (th_op_has_trait(parent, TH_FUNCTION))
    th_func_set_type(parent, th_hlo_respell_type(th_func_type(parent), stablehlo));
  th_regions regions = th_op_regions(parent);
  for (int i = 0; i < regions.count; i++)
    TH_EACH_BLOCK (block, regions.at[i]) {
      respell_types(th_block_arguments(block), stablehlo);
      TH_EACH_OP_SAFE (op, block) {
        respell_types(th_op_results(op), stablehlo);
        bool is_foreign = th_hlo_is_hlo(th_op_kind(op)) && th_op_dialect(op) != stablehlo;
        if (!respell_inside(builder, op, stablehlo) ||
            (is_foreign && !respell_op(builder, op, stablehlo)))
          return false;
      }
    }
  return true;
}

static bool is_shared(th_op *op, void *data) {
  (void)data;
  return !th_expand_has_xla_only_rule(th_op_kind(op));
}

static bool expand_xla_only_ops(th_op *root) {
  static const th_pattern pattern = {TH_REWRITE(th_expand_xla_only_op)};
  th_pattern_set *set = th_pattern_set_create(th_op_context(root), NULL);
  th_pattern_set_add(set, &pattern, 1);
  bool succeeded = th_convert(root, set, is_shared);
  th_pattern_set_destroy(set);
  return succeeded;
}

static bool run(th_pass *pass, th_op *root) {
  th_context *context = th_pass_context(pass);
  if (!expand_xla_only_ops(root))
    return false;
  th_builder *builder = th_builder_create(context);
  bool succeeded = respell_inside(builder, root, th_dialect_find(context, "stablehlo"));
  th_builder_destroy(builder);
  return succeeded;
}

const th_pass_def th_hlo_to_stablehlo_pass = {
    "hlo-legalize-to-stablehlo", "Spell mhlo and xla_hlo ops as stablehlo", .run = run};
