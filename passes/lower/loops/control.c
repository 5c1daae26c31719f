// while, if and case become scf.while and scf.if. Bufferization has left them only tiny tensors to
// pass on, whose elements become the scf op's own values.
#include "dialects/arith/arith.h"
#include "dialects/hlo/hlo.h"
#include "dialects/scf/scf.h"
#include "lower/loops/lowering.h"

bool th_is_in_while(th_op *op) {
  while (op && th_op_kind(op) != TH_HLO_WHILE && th_op_kind(op) != TH_SCF_WHILE)
    op = th_op_parent(op);
  return op;
}

// The parts of all elements of the tensors, as a run.
static th_values flatten(th_lowering *lowering, th_values tensors) {
  TH_VECTOR(th_scalar) all = {0};
  for (int i = 0; i < tensors.count; i++)
    for (int64_t j = 0; j < th_type_count(tensors.at[i]->type); j++)
      TH_PUSH(lowering->arena, &all, th_scalars_of(lowering, tensors.at[i])[j]);
  return th_scalars_values(lowering, all.at, all.count);
}

static th_types flatten_types(th_lowering *lowering, th_values tensors) {
  TH_VECTOR(th_type *) all = {0};
  for (int i = 0; i < tensors.count; i++) {
    th_type *element = th_value_element(tensors.at[i]);
    int64_t parts = th_type_count(tensors.at[i]->type) * (th_type_is_complex(element) ? 2 : 1);
    while (parts-- > 0)
      TH_PUSH(lowering->arena, &all, th_scalar_type(lowering, element));
  }
  return (th_types){all.at, all.count};
}

// The reverse of `flatten`.
static void bind_parts(th_lowering *lowering, th_values tensors, th_values parts) {
  for (int i = 0, used = 0; i < tensors.count; i++) {
    th_scalar *elements = th_bind_scalars(lowering, tensors.at[i]);
    for (int64_t j = 0; j < th_type_count(tensors.at[i]->type); j++) {
      elements[j].real = parts.at[used++];
      elements[j].imag = th_type_is_complex(tensors.at[i]->type) ? parts.at[used++] : NULL;
    }
  }
}

static bool lower_loop_region(th_lowering *lowering, th_op *op, th_op *loop, int region) {
  th_block *block = th_op_body(op, region);
  th_scf_enter(lowering->loops.builder, loop, region);
  bind_parts(lowering, th_block_arguments(block), th_block_arguments(th_op_body(loop, region)));
  return th_lower_block(lowering, block);
}

bool th_lower_while(th_lowering *lowering, th_op *op) {
  th_loops *loops = &lowering->loops;
  th_op *loop = th_scf_while(loops->builder, flatten(lowering, th_op_operands(op)));
  if (!lower_loop_region(lowering, op, loop, 0))
    return false;
  th_values state = th_block_arguments(th_op_body(loop, 0));
  th_value **operands = TH_NEW_ARRAY(lowering->arena, th_value *, state.count + 1);
  operands[0] = th_scalars_of(lowering, th_op_body(op, 0)->last->operands[0])->real;
  for (int i = 0; i < state.count; i++)
    operands[i + 1] = state.at[i];
  th_loops_end(loops, (th_values){operands, state.count + 1});

  if (!lower_loop_region(lowering, op, loop, 1))
    return false;
  th_loops_end(loops, flatten(lowering, th_op_operands(th_op_body(op, 1)->last)));
  bind_parts(lowering, th_op_results(op), th_op_results(loop));
  return true;
}

// Lowers the regions from `first` up to `end` as a balanced tree of scf.if.
static bool lower_regions(th_lowering *lowering, th_op *op, th_types types, int first, int end,
                          th_values *yielded) {
  if (end - first == 1) {
    th_block *block = th_op_body(op, first);
    if (!th_lower_block(lowering, block))
      return false;
    *yielded = flatten(lowering, th_op_operands(block->last));
    return true;
  }
  th_loops *loops = &lowering->loops;
  int middle = (first + end) / 2;
  // Compared as unsigned, an index that is out of range selects the last branch.
  th_value *selector = th_scalars_of(lowering, op->operands[0])->real;
  th_value *condition = th_op_kind(op) == TH_HLO_IF
                            ? selector
                            : th_loops_compare_with(loops, TH_CMPI_ULT, selector, middle);
  th_op *branch = th_loops_begin_if(loops, condition, types);
  if (!lower_regions(lowering, op, types, first, middle, yielded))
    return false;
  th_loops_begin_else(loops, branch, *yielded);
  if (!lower_regions(lowering, op, types, middle, end, yielded))
    return false;
  th_loops_end(loops, *yielded);
  *yielded = th_op_results(branch);
  return true;
}

bool th_lower_branches(th_lowering *lowering, th_op *op) {
  th_values yielded;
  if (!lower_regions(lowering, op, flatten_types(lowering, th_op_results(op)), 0,
                     th_op_regions(op).count, &yielded))
    return false;
  bind_parts(lowering, th_op_results(op), yielded);
  return true;
}
