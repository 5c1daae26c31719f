// The dialect itself, and the ops that allocate, access and measure buffers.
#include "dialects/arith/arith.h"
#include "dialects/memref/families.h"
#include "tinyhlo/affine.h"

#include <inttypes.h>

// ---- Sizes

static bool stated_sizes(th_op *op, th_mixed_list *sizes) {
  int kind = th_op_kind(op);
  if (kind == TH_MEMREF_SUBVIEW)
    *sizes = th_slice_kept_sizes(op);
  else if (kind == TH_MEMREF_ALLOC || kind == TH_MEMREF_ALLOCA || kind == TH_MEMREF_VIEW)
    *sizes = th_mixed_join(th_type_shape(th_op_result_type(op, 0)),
                           th_op_operand_group(op, kind == TH_MEMREF_VIEW ? 2 : 0));
  else
    return false;
  return true;
}

void th_memref_bound_sizes(th_bounds *bounds, th_value *value, int dimension) {
  th_bound_stated_size(bounds, value, dimension, stated_sizes);
}

static bool fold_dim(th_op *op, th_folded *result) { return th_fold_dim(op, result, stated_sizes); }

static bool canonicalize_dim(th_builder *builder, th_op *op) {
  (void)builder;
  return th_look_through_cast(op, TH_MEMREF_CAST);
}

// ---- Allocations

th_named_attr th_memref_alignment(th_context *context, int64_t alignment) {
  return th_named("alignment", alignment ? th_attr_get_i64(context, alignment) : NULL);
}

bool th_memref_verify_alignment(th_op *op) {
  int64_t alignment = th_op_int(op, "alignment", 0);
  return (alignment >= 0 && (alignment & (alignment - 1)) == 0) ||
         th_op_error(op, "needs an alignment that is a power of 2, but has %" PRId64, alignment);
}

static int count_layout_symbols(th_attr *layout) {
  if (!th_attr_is(layout, TH_ATTR_STRIDED))
    return th_attr_is(layout, TH_ATTR_AFFINE_MAP) ? th_affine_map_symbols(layout) : 0;
  th_ints strides = th_attr_strides(layout);
  int count = th_attr_offset(layout) == TH_DYNAMIC;
  for (int i = 0; i < strides.count; i++)
    count += strides.at[i] == TH_DYNAMIC;
  return count;
}

static bool verify_allocation(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  int needed = count_layout_symbols(th_type_layout(type)), given = th_op_operand_group(op, 1).count;
  if (given != needed)
    return th_op_error(op, "needs %d symbols for the layout of %s, but has %d", needed,
                       th_type_str(type), given);
  return th_verify_dynamic_sizes(op, th_op_operand_group(op, 0)) && th_memref_verify_alignment(op);
}

th_value *th_memref_allocate(th_builder *builder, int kind, th_type *type, th_values dynamic_sizes,
                             int64_t alignment) {
  th_context *context = th_builder_context(builder);
  int32_t sizes[] = {dynamic_sizes.count, 0};
  return TH_BUILD(builder, .kind = kind, .operands = dynamic_sizes, .results = TH_TYPES(type),
                  .attrs = TH_NAMED_ATTRS(th_memref_alignment(context, alignment),
                                          th_operand_segments(context, sizes, 2)));
}

// ---- Accesses

static bool verify_store(th_op *op) {
  th_type *value = th_op_operand_type(op, 0), *memref = th_op_operand_type(op, 1);
  if (value != th_type_element(memref))
    return th_op_error(op, "needs an element of %s, but has %s", th_type_str(memref),
                       th_type_str(value));
  return th_verify_indices(op, 1);
}

static bool verify_copy(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *target = th_op_operand_type(op, 1);
  return (th_type_element(source) == th_type_element(target) &&
          th_shapes_compatible(source, target)) ||
         th_op_error(op, "cannot copy %s to %s, whose elements or static sizes differ",
                     th_type_str(source), th_type_str(target));
}

// A copy of nothing, or of a buffer to itself.
static bool erase_idle_copy(th_builder *builder, th_op *op) {
  (void)builder;
  if (th_op_operand(op, 0) != th_op_operand(op, 1) && th_type_count(th_op_operand_type(op, 0)))
    return false;
  th_op_erase(op);
  return true;
}

// Puts `indices` after the first `count` of `operands`.
static th_values with_indices(th_value **operands, int count, th_values indices) {
  for (int i = 0; i < indices.count; i++)
    operands[count++] = indices.at[i];
  return (th_values){operands, count};
}

th_value *th_memref_load(th_builder *builder, th_value *memref, th_values indices) {
  th_value *operands[1 + TH_MAX_RANK];
  operands[0] = memref;
  return TH_BUILD(builder, .kind = TH_MEMREF_LOAD, .operands = with_indices(operands, 1, indices),
                  .results = TH_TYPES(th_type_element(th_value_type(memref))));
}

th_op *th_memref_store(th_builder *builder, th_value *value, th_value *memref, th_values indices) {
  th_value *operands[2 + TH_MAX_RANK];
  operands[0] = value;
  operands[1] = memref;
  return TH_BUILD_OP(builder, .kind = TH_MEMREF_STORE,
                     .operands = with_indices(operands, 2, indices));
}

#define ALLOCATION(name, kind)                                                                     \
  {                                                                                                \
    name, kind, TH_REMOVABLE | TH_OPERAND_SEGMENTS,                                                \
        .operands = "sizes*:index symbols*:index", .results = "result:ranked_memref",              \
        .attributes = "alignment?:i64",                                                            \
        .format = "`(` $sizes `)` `` (`[` $symbols^ `]`)? attr-dict `:` type($result)",            \
        TH_RESULT_NAME(name), .verify = verify_allocation, .bound = th_memref_bound_sizes          \
  }

static const th_op_def ops[] = {
    ALLOCATION("alloc", TH_MEMREF_ALLOC),
    ALLOCATION("alloca", TH_MEMREF_ALLOCA),
    {"dealloc", TH_MEMREF_DEALLOC, 0, .operands = "memref:memref",
     .format = "$memref attr-dict `:` type($memref)"},
    {"load", TH_MEMREF_LOAD, TH_REMOVABLE, .operands = "memref:ranked_memref indices*:index",
     .results = "result", .attributes = "nontemporal?:bool",
     .format = "$memref `[` $indices `]` attr-dict `:` type($memref)", .infer = th_infer_element},
    {"store", TH_MEMREF_STORE, 0, .operands = "value memref:ranked_memref indices*:index",
     .attributes = "nontemporal?:bool",
     .format = "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)",
     .verify = verify_store},
    {"copy", TH_MEMREF_COPY, 0, .operands = "source:memref target:memref",
     .format = "$source `,` $target attr-dict `:` type($source) `to` type($target)",
     .verify = verify_copy, .canonicalize = erase_idle_copy},
    {"dim", TH_MEMREF_DIM, TH_PURE, .operands = "source:memref index:index",
     .results = "result:index", .format = "attr-dict $source `,` $index `:` type($source)",
     TH_RESULT_NAME("dim"), .verify = th_verify_dim, .fold = fold_dim,
     .canonicalize = canonicalize_dim, .bound = th_bound_dim},
    {"rank", TH_MEMREF_RANK, TH_PURE, .operands = "source:memref", .results = "result:index",
     .format = "$source attr-dict `:` type($source)", .fold = th_fold_rank, .bound = th_bound_rank},
};

static void load(th_dialect *dialect) {
  th_shaped_add_constraints(dialect);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_memref_add_views(dialect);
  th_memref_add_globals(dialect);
}

const th_dialect_def th_memref_dialect = {"memref", TH_KINDS_MEMREF, .load = load,
                                          .create_constant = th_arith_create_constant};
