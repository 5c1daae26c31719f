// Lowers the ops of a block in order, each by the function for its kind.
#include "dialects/func/func.h"
#include "dialects/hlo/hlo.h"
#include "dialects/memref/memref.h"
#include "dialects/tinyhlo/buffers.h"
#include "lower/loops/lowering.h"

#include <assert.h>

const th_scalar *th_scalars_of(th_lowering *lowering, th_value *tiny) {
  if (lowering->import && !th_map_get(&lowering->scalars, tiny))
    lowering->import(lowering, tiny);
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
bool th_lower_one_op(th_lowering *lowering, th_op *op) {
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
    if (!th_lower_one_op(lowering, op))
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

// ---- Functions

static bool bind_arguments(th_lowering *lowering, th_op *function) {
  th_values arguments = th_block_arguments(th_op_body(function, 0));
  for (int i = 0; i < arguments.count; i++) {
    th_type *type = arguments.at[i]->type;
    if (!th_is_buffer_type(type) || th_type_layout(type))
      return th_op_error(function, "needs argument %d to be a static, row-major memref", i);
    th_bind_storage(
        lowering, arguments.at[i],
        (th_storage){th_block_argument(lowering->loops.function.entry, i),
                     .size = th_type_count(type) * th_type_size(th_type_element(type))});
  }
  return true;
}

static bool lower_function(th_lowering *lowering, th_op *function, th_lower_body *lower_body) {
  th_loops *loops = &lowering->loops;
  th_block *body = th_op_body(function, 0);
  if (body->next || th_op_kind(body->last) != TH_FUNC_RETURN || body->last->operand_count)
    return th_op_error(function, "must be one block that returns nothing, at the kernel level");
  th_attr *name = th_symbol_name(function);
  th_op_set_attr(function, "sym_name", NULL);
  th_builder_set_loc(loops->builder, th_op_report_loc(function));
  loops->symbols_place = th_before(function);
  th_op *lowered =
      th_loops_begin_function(loops, name, body->arguments.count, th_symbol_is_public(function));
  loops->symbols_place = th_before(lowered);
  if (!bind_arguments(lowering, function) || !lower_body(lowering, body))
    return false;
  th_loops_end_function(loops);
  th_op_set_attr(lowered, "arg_attrs", th_op_attr(function, "arg_attrs"));
  th_op_set_attr(lowered, "tinyhlo.lowered", th_attr_get_unit(loops->context));
  th_op_erase(function);
  return true;
}

bool th_lower_functions(th_lowering *lowering, th_lower_body *lower_body) {
  TH_EACH_OP_SAFE (op, th_op_body(lowering->loops.module, 0))
    if (th_is_kernel_function(op) && !lower_function(lowering, op, lower_body))
      return false;
  return true;
}
