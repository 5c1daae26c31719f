// The ops that see a part of a buffer, or all of it under another type: view, subview and the
// casts.
#include "dialects/memref/families.h"

// ---- view

static bool verify_view(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  if (th_type_rank(source) != 1 || !th_type_is_int(th_type_element(source), 8) ||
      !th_memref_is_row_major(source))
    return th_op_error(op, "needs a source of bytes in one dimension without a layout, but has %s",
                       th_type_str(source));
  if (!th_memref_is_row_major(result))
    return th_op_error(op, "needs a result without a layout, but has %s", th_type_str(result));
  return th_memref_verify_space(op) && th_verify_dynamic_sizes(op, th_op_operand_group(op, 2));
}

static bool canonicalize_view(th_builder *builder, th_op *op) {
  return th_fold_dynamic_sizes(builder, op, 2);
}

th_value *th_memref_view(th_builder *builder, th_type *type, th_value *bytes,
                         th_value *byte_offset) {
  return TH_BUILD(builder, .kind = TH_MEMREF_VIEW, .operands = TH_VALUES(bytes, byte_offset),
                  .results = TH_TYPES(type));
}

// ---- subview

// The type of a slice that has these dimensions of the source.
static th_type *subview_type(th_type *source, const th_slice *slice, const th_dims *kept) {
  th_dims strides, sizes = th_mixed_constants(&slice->sizes);
  int64_t offset;
  th_memref_strides(source, &strides, &offset);
  for (int i = 0; i < strides.count; i++) {
    offset =
        th_layout_add(offset, th_layout_multiply(slice->offsets.at[i].constant, strides.at[i]));
    strides.at[i] = th_layout_multiply(slice->strides.at[i].constant, strides.at[i]);
  }
  sizes = th_dims_pick(th_dims_ints(&sizes), th_dims_ints(kept));
  strides = th_dims_pick(th_dims_ints(&strides), th_dims_ints(kept));
  return th_memref_strided_like(source, &sizes, &strides, offset);
}

static th_type *full_type(th_op *op) {
  th_slice slice = th_op_slice(op);
  th_dims all = th_dims_iota(slice.sizes.count);
  return subview_type(th_op_operand_type(op, 0), &slice, &all);
}

// Whether `reduced` is `full` without some dimensions of size 1. It stores the others.
static bool match_layout(th_type *full, th_type *reduced, th_dims *kept) {
  th_dims full_strides, strides;
  int64_t full_offset, offset;
  int left = kept->count = th_type_rank(reduced);
  th_memref_strides(full, &full_strides, &full_offset);
  if (!th_memref_strides(reduced, &strides, &offset) || offset != full_offset)
    return false;
  for (int i = full_strides.count - 1; i >= 0; i--) {
    if (left && strides.at[left - 1] == full_strides.at[i] &&
        th_type_dim(reduced, left - 1) == th_type_dim(full, i))
      kept->at[--left] = i;
    else if (th_type_dim(full, i) != 1)
      return false;
  }
  return !left;
}

th_dims th_memref_subview_dims(th_op *subview) {
  th_dims kept;
  match_layout(full_type(subview), th_op_result_type(subview, 0), &kept);
  return kept;
}

static bool verify_subview(th_op *op) {
  if (!th_verify_slice(op) || !th_memref_verify_space(op))
    return false;
  th_type *full = full_type(op), *result = th_op_result_type(op, 0);
  th_dims kept;
  return match_layout(full, result, &kept) ||
         th_op_error(op, "needs a result with the layout of %s, but has %s", th_type_str(full),
                     th_type_str(result));
}

static bool fold_subview(th_op *op, th_folded *result) {
  return th_op_operand_type(op, 0) == th_op_result_type(op, 0) && th_slice_is_whole(op) &&
         th_fold_to_value(result, th_op_operand(op, 0));
}

static bool canonicalize_subview(th_builder *builder, th_op *op) {
  th_value *source = th_uncast(th_op_operand(op, 0));
  th_type *type = th_op_result_type(op, 0);
  if (th_type_is_static(type) && th_slice_is_whole(op) &&
      th_memref_can_cast(th_value_type(source), type))
    return th_replace(op, th_cast_to(builder, source, type));

  th_slice slice = th_op_slice(op);
  if (!th_slice_fold(&slice) && source == th_op_operand(op, 0))
    return false;
  th_dims kept = th_memref_subview_dims(op);
  th_type *refined = subview_type(th_value_type(source), &slice, &kept);
  if (!th_memref_can_cast(refined, type))
    return false;
  th_op_set_operand(op, 0, source);
  th_op_set_slice(op, &slice);
  return th_refine_result(builder, op, refined);
}

// ---- cast and memory_space_cast

static bool verify_cast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  if (th_type_rank(from) < 0 && th_type_rank(to) < 0)
    return th_op_error(op, "needs a rank on one side at least");
  return th_verify_cast(op) && th_memref_verify_space(op) &&
         (th_memref_can_cast(from, to) ||
          th_op_error(op, "cannot cast %s to %s, whose layouts differ", th_type_str(from),
                      th_type_str(to)));
}

static bool verify_space_cast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  return (th_type_element(from) == th_type_element(to) && th_type_rank(from) == th_type_rank(to) &&
          th_ints_equal(th_type_shape(from), th_type_shape(to)) &&
          th_type_layout(from) == th_type_layout(to)) ||
         th_op_error(op, "may change only the memory space, but casts %s to %s", th_type_str(from),
                     th_type_str(to));
}

// memory_space_cast(memory_space_cast(x))  =>  memory_space_cast(x)
static bool merge_space_casts(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(inner) != TH_MEMREF_MEMORY_SPACE_CAST)
    return false;
  th_op_set_operand(op, 0, th_op_operand(inner, 0));
  return true;
}

#define CAST                                                                                       \
  .operands = "source:memref", .results = "result:memref",                                         \
  .format = "$source attr-dict `:` type($source) `to` type($result)", .fold = th_fold_cast,        \
  .bound = th_bound_size

static const th_op_def ops[] = {
    {"view", TH_MEMREF_VIEW, TH_PURE, .operands = "source:memref offset:index sizes*:index",
     .results = "result:ranked_memref",
     .format =
         "$source `[` $offset `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
     TH_RESULT_NAME("view"), .verify = verify_view, .canonicalize = canonicalize_view,
     .bound = th_bound_size},
    {"subview", TH_MEMREF_SUBVIEW, TH_PURE | TH_OPERAND_SEGMENTS,
     .operands = "source:strided " TH_SLICE_LISTS, .results = "result:ranked_memref",
     .attributes = TH_SLICE_ATTRIBUTES, .parse = th_parse_slice, .print = th_print_slice,
     TH_RESULT_NAME("subview"), .verify = verify_subview, .fold = fold_subview,
     .canonicalize = canonicalize_subview, .bound = th_bound_size},
    {"cast", TH_MEMREF_CAST, TH_PURE, CAST, TH_RESULT_NAME("cast"), .verify = verify_cast,
     .canonicalize = th_merge_casts},
    {"memory_space_cast", TH_MEMREF_MEMORY_SPACE_CAST, TH_PURE, CAST,
     TH_RESULT_NAME("memspacecast"), .verify = verify_space_cast,
     .canonicalize = merge_space_casts},
};

void th_memref_add_views(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
