// Lowers the ops of a block in order, each by the function for its kind.
#include "dialects/hlo/hlo.h"
#include "dialects/memref/memref.h"
#include "lower/loops/lowering.h"

#include <assert.h>

const th_scalar *th_scalars_of(th_lowering *lowering, th_value *tiny) {
  const th_scalar *scalars = th_map_get(&lowering->scalars, tiny);
  assert(scalars);
  return scalars;
}

th_scalar *th_bind_scalars(th_lowering *lowering, th_value *tiny) {
  th_scalar *scalars =
      TH_NEW_ARRAY(lowering->arena, th_scalar, th_max(th_type_count(tiny->type), 1));
  th_map_put(lowering->arena, &lowering->scalars, tiny, scalars);
  return scalars;
}

static bool lower_scalar_op(th_lowering *lowering, th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_CONCATENATE:
  case TH_HLO_PAD: return th_lower_tiny_assembly(lowering, op);
  case TH_HLO_CONSTANT: return th_lower_tiny_constant(lowering, op);
  case TH_HLO_DOT_GENERAL: return th_lower_tiny_dot(lowering, op);
  case TH_HLO_IOTA: return th_lower_tiny_iota(lowering, op);
  case TH_HLO_REDUCE: return th_lower_tiny_reduce(lowering, op);
  default:
    return (th_hlo_is_elementwise(op) ? th_lower_tiny_elementwise : th_lower_tiny_view)(lowering,
                                                                                        op);
  }
}

static bool lower_untimed(th_lowering *lowering, th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_TINYHLO_FUSION || kind == TH_TINYHLO_PACK)
    return lowering->lower_kernel(lowering, op);
  if (kind == TH_MEMREF_ALLOC || (kind >= TH_TINYHLO_CONSTANT && kind <= TH_TINYHLO_STORE))
    return th_lower_buffer_op(lowering, op);
  if (th_is_scalar_op(op))
    return lower_scalar_op(lowering, op);
  if ((kind == TH_HLO_WHILE || kind == TH_HLO_IF || kind == TH_HLO_CASE) &&
      th_are_tiny_tensors(th_op_results(op)))
    return (kind == TH_HLO_WHILE ? th_lower_while : th_lower_branches)(lowering, op);
  return th_op_error(op, "is no op of the kernel level");
}

// --time-kernels gives an op its label.
static bool lower_op(th_lowering *lowering, th_op *op) {
  th_loops *loops = &lowering->loops;
  th_attr *label = op->attrs ? th_op_attr(op, "tinyhlo.label") : NULL;
  if (!label)
    return lower_untimed(lowering, op);
  th_op *begin = th_loops_call(loops, TH_RT_ROW(profile_begin), (th_values){0});
  th_op_set_attr(begin, "tinyhlo.label", label);
  if (!lower_untimed(lowering, op))
    return false;
  th_value *operations = th_loops_i64(loops, th_op_int(op, "tinyhlo.operations", 0));
  th_loops_call(loops, TH_RT_ROW(profile_end), TH_VALUES(operations));
  return true;
}

bool th_lower_block(th_lowering *lowering, th_block *block) {
  th_builder *builder = lowering->loops.builder;
  th_attr *outer_location = th_builder_loc(builder);
  for (th_op *op = block->first; op != block->last; op = op->next) {
    th_builder_set_loc(builder, th_op_report_loc(op));
    if (!lower_op(lowering, op))
      return false;
  }
  th_builder_set_loc(builder, outer_location);
  return true;
}

bool th_lower_scalar_body(th_lowering *lowering, th_block *body, const th_scalar *arguments,
                          th_scalar *results) {
  if (!th_are_tiny_tensors(th_block_arguments(body)))
    return th_op_error(th_block_parent(body), "cannot be compiled with a body on large tensors");
  for (int i = 0; i < body->arguments.count; i++) {
    th_scalar *elements = th_bind_scalars(lowering, body->arguments.at[i]);
    for (int64_t j = 0; j < th_type_count(body->arguments.at[i]->type); j++)
      elements[j] = arguments[i];
  }
  if (!th_lower_block(lowering, body))
    return false;
  for (int i = 0; i < body->last->operand_count; i++)
    results[i] = *th_scalars_of(lowering, body->last->operands[i]);
  return true;
}
