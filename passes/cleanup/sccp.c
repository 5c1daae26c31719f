// Sparse conditional constant propagation, on the dataflow solver. A fact is the pair [constant,
// type]. For each there is a *model*: a constant op in no block. An op is evaluated by running its
// fold hook with models in the place of its operands, and a value is replaced by a copy of its
// model.
#include "cleanup/cleanup.h"
#include "ir/op.h"
#include "tinyhlo/dataflow.h"
#include "tinyhlo/pattern.h"

typedef struct {
  th_arena arena;
  th_builder *builder; // has no place while the solver runs
  th_map models;       // by fact
  int64_t replaced;
} propagation;

static th_attr *pair(th_attr *constant, th_type *type) {
  return th_attr_get_array(th_attr_context(constant), TH_ATTRS(constant, th_attr_get_type(type)));
}

static th_attr *constant_of(th_attr *fact, void *data) {
  (void)data;
  return th_attr_elements(fact).at[0];
}

static th_attr *fact_of_value(propagation *self, th_value *value) {
  th_attr *constant = th_value_constant(value);
  th_attr *fact = constant ? pair(constant, value->type) : NULL;
  if (fact && !th_map_get(&self->models, fact))
    th_map_put(&self->arena, &self->models, fact, th_op_clone(self->builder, value->owner, NULL));
  return fact;
}

static th_attr *fact_of_fold(propagation *self, th_op *op, th_folded folded, th_type *type) {
  if (folded.value)
    return folded.value->type == type ? fact_of_value(self, folded.value) : NULL;
  const th_dialect_def *dialect = op->info->dialect->def;
  if (!folded.constant || !dialect->create_constant)
    return NULL;
  th_attr *fact = pair(folded.constant, type);
  if (th_map_get(&self->models, fact))
    return fact;
  th_builder_set_dialect(self->builder, op->info->dialect);
  th_value *made = dialect->create_constant(self->builder, folded.constant, type);
  return made && made->type == type ? fact_of_value(self, made) : NULL;
}

static void evaluate(th_op *op, th_attr *const *operands, th_attr **results, void *data) {
  propagation *self = data;
  if (th_op_has_trait(op, TH_CONSTANT)) {
    results[0] = fact_of_value(self, op->results[0]);
    return;
  }
  if (!op->info->def || !op->info->def->fold)
    return;
  // A fold changes nothing, so the use lists need not follow.
  size_t size = sizeof(th_value *) * op->operand_count;
  th_value **own = th_arena_copy(&self->arena, op->operands, size);
  bool is_swapped = op->operand_count == 2 && th_op_has_trait(op, TH_COMMUTATIVE) && !operands[1];
  for (int i = 0; i < op->operand_count; i++) {
    th_op *model = operands[i] ? th_map_get(&self->models, operands[i]) : NULL;
    op->operands[is_swapped ? 1 - i : i] = model ? model->results[0] : own[i];
  }
  th_folded *folded = TH_NEW_ARRAY(&self->arena, th_folded, op->result_count);
  bool has_folded = op->info->def->fold(op, folded);
  for (int i = 0; i < op->operand_count; i++)
    op->operands[i] = own[i];
  for (int i = 0; has_folded && i < op->result_count; i++)
    results[i] = fact_of_fold(self, op, folded[i], op->results[i]->type);
}

static void replace_values(propagation *self, th_dataflow *solution, th_values values,
                           th_place place) {
  for (int i = 0; i < values.count; i++) {
    th_attr *fact = th_dataflow_fact(solution, values.at[i]);
    if (!fact || !values.at[i]->first_use || th_value_constant(values.at[i]))
      continue;
    th_builder_set_place(self->builder, place);
    th_op *constant = th_op_clone(self->builder, th_map_get(&self->models, fact), NULL);
    th_op_set_loc(constant, th_value_loc(values.at[i]));
    th_value_replace_uses(values.at[i], constant->results[0]);
    self->replaced++;
  }
}

static bool propagate(th_pass *pass, th_op *root) {
  th_context *context = th_pass_context(pass);
  propagation self = {th_context_scratch(context), .builder = th_builder_create(context)};
  th_dataflow *solution =
      th_dataflow_create(root, &(th_analysis){evaluate, .constant = constant_of, .data = &self});
  for (th_op *op = root; op; op = th_op_next_nested(op, root)) {
    for (int i = 0; !th_op_has_trait(op, TH_VERBATIM_REGIONS) && i < th_op_regions(op).count; i++) {
      TH_EACH_BLOCK (block, th_op_regions(op).at[i]) {
        replace_values(&self, solution, th_block_arguments(block), th_at_start(block));
        TH_EACH_OP (inner, block)
          replace_values(&self, solution, th_op_results(inner), th_before(inner));
      }
    }
  }
  th_pass_count(pass, "num-replaced", self.replaced);
  th_dataflow_destroy(solution);
  th_builder_destroy(self.builder);
  th_arena_free(&self.arena);
  return th_apply_patterns(root, NULL, TH_APPLY_SHARED_CONSTANTS);
}

const th_pass_def th_sccp_pass = {"sccp", "Propagate constants through branches, loops and calls",
                                  .run = propagate};
