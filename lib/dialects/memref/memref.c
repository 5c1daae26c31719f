// The dialect itself, and the ops that measure buffers.
#include "dialects/memref/families.h"

// Whether `value` is known to be defined where `op` is.
static bool is_defined_before(th_value *value, th_op *op) {
  th_op *definer = th_value_op(value);
  return th_value_block(value) == th_op_block(op) && (!definer || th_op_is_before(definer, op));
}

// dim(reshape(x, sizes), i)  =>  sizes[i], which is read at once, before anything can change it
static bool load_size(th_builder *builder, th_op *op) {
  th_op *reshape = th_value_op(th_op_operand(op, 0));
  th_value *index = th_op_operand(op, 1);
  if (th_op_kind(reshape) != TH_MEMREF_RESHAPE || !is_defined_before(index, reshape) ||
      th_op_block(reshape) != th_op_block(op))
    return false;
  th_builder_set_place(builder, th_after(reshape));
  th_value *size = th_memref_load(builder, th_op_operand(reshape, 1), TH_VALUES(index));
  if (th_value_type(size) != th_value_type(index))
    size = th_arith_cast(builder, TH_ARITH_INDEX_CAST, size, th_value_type(index));
  return th_replace(op, size);
}

static bool canonicalize_dim(th_builder *builder, th_op *op) {
  return th_forward_dim(op) || load_size(builder, op);
}

static const th_op_def ops[] = {
    {"dim", TH_MEMREF_DIM, TH_PURE, .operands = "source:memref index:index",
     .results = "result:index", .format = "attr-dict $source `,` $index `:` type($source)",
     TH_RESULT_NAME("dim"), .verify = th_verify_dim, .fold = th_fold_dim,
     .canonicalize = canonicalize_dim, .bound = th_bound_dim, .may_trap = th_dim_may_trap},
    {"rank", TH_MEMREF_RANK, TH_PURE, .operands = "source:memref", .results = "result:index",
     .format = "$source attr-dict `:` type($source)", .fold = th_fold_rank, .bound = th_bound_rank},
};

static void load(th_dialect *dialect) {
  th_shaped_add_constraints(dialect);
  th_memref_add_constraints(dialect);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_memref_add_accesses(dialect);
  th_memref_add_allocations(dialect);
  th_memref_add_globals(dialect);
  th_memref_add_metadata(dialect);
  th_memref_add_reshapes(dialect);
  th_memref_add_views(dialect);
}

const th_dialect_def th_memref_dialect = {"memref", TH_KINDS_MEMREF, .load = load,
                                          .create_constant = th_arith_create_constant};
