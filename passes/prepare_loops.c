// Ops that are short for others become those others:
//
//   affine.if, affine.parallel, affine.delinearize_index   what --lower-affine makes of them
//   scf.forall                                             scf.parallel
//   an scf.parallel that reduces                           scf.for, so that the order is fixed
//   memref.atomic_rmw                                      memref.generic_atomic_rmw
//
// Two kinds of function get a forwarder, which only passes its arguments on: an entry that is also
// called, since the entry's signature changes, and a declaration whose address is taken.
#include "prepare_loops.h"

#include "dialects/affine/affine.h"
#include "dialects/arith/arith.h"
#include "dialects/func/func.h"
#include "dialects/memref/memref.h"
#include "dialects/scf/regions.h"
#include "dialects/scf/scf.h"
#include "emit/emit.h"
#include "ir/context.h"
#include "ir/op.h"
#include "loops/passes.h"
#include "tinyhlo/pass.h"
#include "tinyhlo/type.h"

static th_attr *reference_to(th_op *function) {
  return th_attr_get_symbol_ref(TH_ATTRS(th_symbol_name(function)));
}

static th_op *build_forwarder(th_builder *builder, th_op *function) {
  th_type *type = th_func_type(function);
  const char *name = th_attr_string(th_symbol_unique_name(function, "forward"));
  th_op *forwarder = th_func_create(builder, th_op_parent(function), name, th_type_inputs(type));
  th_op_set_attr(forwarder, "arg_attrs", th_op_attr(function, "arg_attrs"));
  th_op *call = TH_BUILD_OP(builder, .kind = TH_FUNC_CALL,
                            .operands = th_block_arguments(th_op_body(forwarder, 0)),
                            .results = th_type_results(type),
                            .attrs = TH_NAMED_ATTRS(th_named("callee", reference_to(function))));
  th_func_return(builder, th_op_results(call));
  return forwarder;
}

// ---- The rewrites. The builder stands before the op.

static void forward_declaration(th_builder *builder, th_op *constant) {
  th_op *function = th_symbol_lookup(constant, th_op_attr(constant, "value"));
  if (!th_op_body(function, 0))
    th_op_set_attr(constant, "value", reference_to(build_forwarder(builder, function)));
}

static void expand_forall(th_builder *builder, th_op *op) {
  th_block *body = th_op_body(op, 0);
  if (th_op_results(op).count || !th_block_arguments(body).count) {
    th_serialize_loop(builder, op);
    return;
  }
  th_values lower = th_scf_forall_values(builder, op, TH_SCF_LOWER);
  th_values upper = th_scf_forall_values(builder, op, TH_SCF_UPPER);
  th_values steps = th_scf_forall_values(builder, op, TH_SCF_STEP);
  th_block *target = th_op_body(th_scf_parallel(builder, lower, upper, steps), 0);
  th_move_body(body, th_block_arguments(target), th_at_start(target));
  th_op_erase(op);
}

static void serialize_reduction(th_builder *builder, th_op *parallel) {
  if (th_op_results(parallel).count)
    th_serialize_loop(builder, parallel);
}

static void expand_atomic(th_builder *builder, th_op *op) {
  th_type *element = th_op_result_type(op, 0);
  th_region *region = th_build_body(builder, TH_TYPES(element), TH_MEMREF_ATOMIC_YIELD);
  th_block *body = th_region_first(region);
  th_builder_set_place(builder, th_at_start(body));
  th_value *value = th_op_operand(op, 0);
  int combiner = th_memref_atomic_kind(op);
  if (combiner)
    value = th_arith_binary(builder, combiner, th_block_argument(body, 0), value);
  th_op_set_operands(th_block_last(body), TH_VALUES(value));
  th_builder_set_place(builder, th_before(op));
  th_op *generic = TH_BUILD_OP(builder, .kind = TH_MEMREF_GENERIC_ATOMIC_RMW,
                               .operands = th_values_after(th_op_operands(op), 1),
                               .results = TH_TYPES(element), .regions = {&region, 1});
  th_op_replace(op, th_op_results(generic));
}

typedef void rewrite(th_builder *builder, th_op *op);

static rewrite *rewrite_for(int kind) {
  switch (kind) {
  case TH_FUNC_CONSTANT: return forward_declaration;
  case TH_SCF_FORALL: return expand_forall;
  case TH_SCF_PARALLEL: return serialize_reduction;
  case TH_MEMREF_ATOMIC_RMW: return expand_atomic;
  default: return NULL;
  }
}

// ---- The module

static bool needs_lowering(int kind) {
  return kind == TH_AFFINE_IF || kind == TH_AFFINE_PARALLEL || kind == TH_AFFINE_DELINEARIZE_INDEX;
}

bool th_loops_can_run(int kind) {
  return th_emit_supports(kind) || needs_lowering(kind) || rewrite_for(kind) ||
         kind == TH_SCF_REDUCE_RETURN || kind == TH_SCF_IN_PARALLEL;
}

// The other affine ops make shorter C than their lowering does, so they stay if they can.
static bool lower_affine(th_op *module) {
  TH_EACH_NESTED_OP (op, module)
    if (needs_lowering(th_op_kind(op)))
      return th_run_pipeline(module, "lower-affine");
  return true;
}

// Inner ops go first, since a rewrite may copy the regions of its op.
static void rewrite_ops(th_builder *builder, th_op *module) {
  th_arena arena = th_context_scratch(th_op_context(module));
  TH_VECTOR(th_op *) ops = {0};
  TH_EACH_NESTED_OP (op, module)
    if (rewrite_for(th_op_kind(op)))
      TH_PUSH(&arena, &ops, op);
  while (ops.count) {
    th_op *op = TH_POP(&ops);
    th_builder_set_place(builder, th_before(op));
    th_builder_set_loc(builder, th_op_report_loc(op));
    rewrite_for(th_op_kind(op))(builder, op);
  }
  th_arena_free(&arena);
}

th_op *th_prepare_loops(th_op *entry) {
  th_op *module = th_op_parent(entry);
  if (!lower_affine(module))
    return NULL;
  th_builder *builder = th_builder_create(th_op_context(module));
  rewrite_ops(builder, module);
  th_builder_set_loc(builder, th_op_report_loc(entry));
  if (th_symbol_next_user(entry, module, NULL))
    entry = build_forwarder(builder, entry);
  th_builder_destroy(builder);
  return entry;
}
