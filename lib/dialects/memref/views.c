// Layouts, and the ops that see a buffer under another type: view, subview and cast.
#include "dialects/arith/numbers.h"
#include "dialects/memref/families.h"
#include "tinyhlo/affine.h"

// ---- Layouts. What is dynamic, or does not fit, makes a dynamic sum or product.

static int64_t add(int64_t a, int64_t b) {
  int64_t sum;
  return a != TH_DYNAMIC && b != TH_DYNAMIC && th_checked_add(a, b, &sum) ? sum : TH_DYNAMIC;
}

static int64_t multiply(int64_t a, int64_t b) {
  int64_t product;
  if (!a || !b)
    return 0;
  return a != TH_DYNAMIC && b != TH_DYNAMIC && th_checked_multiply(a, b, &product) ? product
                                                                                   : TH_DYNAMIC;
}

static int64_t static_value(th_affine *expr) {
  return th_affine_kind(expr) == TH_AFFINE_CONSTANT ? th_affine_value(expr) : TH_DYNAMIC;
}

// Adds `expr` * `factor` to a layout, unless it divides a dimension.
static bool add_to_layout(th_affine *expr, int64_t factor, th_dims *strides, int64_t *offset) {
  th_affine_class kind = th_affine_kind(expr);
  if (th_affine_is_symbolic(expr)) {
    *offset = add(*offset, multiply(static_value(expr), factor));
    return true;
  }
  if (kind == TH_AFFINE_DIM) {
    strides->at[th_affine_value(expr)] = add(strides->at[th_affine_value(expr)], factor);
    return true;
  }
  th_affine *lhs = th_affine_lhs(expr), *rhs = th_affine_rhs(expr);
  if (kind == TH_AFFINE_ADD)
    return add_to_layout(lhs, factor, strides, offset) &&
           add_to_layout(rhs, factor, strides, offset);
  return kind == TH_AFFINE_MUL && th_affine_is_symbolic(rhs) &&
         add_to_layout(lhs, multiply(factor, static_value(rhs)), strides, offset);
}

bool th_memref_strides(th_type *type, th_dims *strides, int64_t *offset) {
  th_attr *layout = th_type_layout(type);
  int rank = th_type_rank(type);
  if (th_attr_is(layout, TH_ATTR_STRIDED)) {
    *strides = th_dims_from(th_attr_strides(layout));
    *offset = th_attr_offset(layout);
    return true;
  }
  *strides = th_dims_filled(rank, 0);
  *offset = 0;
  if (layout)
    return th_attr_is(layout, TH_ATTR_AFFINE_MAP) && th_affine_map_dims(layout) == rank &&
           th_affine_map_results(layout).count == 1 &&
           add_to_layout(th_affine_map_results(layout).at[0], 1, strides, offset);
  // As in MLIR, the strides outside an empty dimension count as dynamic.
  int64_t stride = 1;
  for (int i = rank - 1; i >= 0; i--) {
    strides->at[i] = stride;
    stride = th_type_dim(type, i) ? multiply(stride, th_type_dim(type, i)) : TH_DYNAMIC;
  }
  return true;
}

static bool verify_same_space(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  return th_type_memory_space(source) == th_type_memory_space(result) ||
         th_op_error(op, "needs one memory space, but has %s and %s", th_type_str(source),
                     th_type_str(result));
}

// ---- view

static bool verify_view(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  if (th_type_rank(source) != 1 || !th_type_is_int(th_type_element(source), 8) ||
      th_type_layout(source))
    return th_op_error(op, "needs a source of bytes in one dimension without a layout, but has %s",
                       th_type_str(source));
  if (th_type_layout(result))
    return th_op_error(op, "needs a result without a layout, but has %s", th_type_str(result));
  return verify_same_space(op) && th_verify_dynamic_sizes(op, th_op_operand_group(op, 2));
}

th_value *th_memref_view(th_builder *builder, th_type *type, th_value *bytes,
                         th_value *byte_offset) {
  return TH_BUILD(builder, .kind = TH_MEMREF_VIEW, .operands = TH_VALUES(bytes, byte_offset),
                  .results = TH_TYPES(type));
}

// ---- subview

static int64_t static_part(th_mixed mixed) { return mixed.value ? TH_DYNAMIC : mixed.constant; }

// The type of a slice that keeps all dimensions, or NULL if the source is not strided.
static th_type *subview_type(th_type *source, const th_slice *slice) {
  th_dims strides, shape = {.count = 0};
  int64_t offset;
  if (!th_memref_strides(source, &strides, &offset))
    return NULL;
  for (int i = 0; i < strides.count; i++) {
    th_dims_add(&shape, static_part(slice->sizes.at[i]));
    offset = add(offset, multiply(static_part(slice->offsets.at[i]), strides.at[i]));
    strides.at[i] = multiply(static_part(slice->strides.at[i]), strides.at[i]);
  }
  th_attr *layout = th_attr_get_strided(th_type_context(source), th_dims_ints(&strides), offset);
  return th_type_get_memref(th_dims_ints(&shape), th_type_element(source), layout,
                            th_type_memory_space(source));
}

// Whether `reduced` is `full` without some dimensions of size 1.
static bool has_reduced_layout(th_type *full, th_type *reduced) {
  th_dims full_strides, strides;
  int64_t full_offset, offset;
  if (!th_memref_strides(full, &full_strides, &full_offset) ||
      !th_memref_strides(reduced, &strides, &offset) || offset != full_offset)
    return false;
  int kept = 0;
  for (int i = 0; i < full_strides.count; i++) {
    if (kept < strides.count && strides.at[kept] == full_strides.at[i] &&
        th_type_dim(reduced, kept) == th_type_dim(full, i))
      kept++;
    else if (th_type_dim(full, i) != 1)
      return false;
  }
  return kept == strides.count;
}

static bool verify_subview(th_op *op) {
  if (!th_verify_slice(op) || !verify_same_space(op))
    return false;
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  th_slice slice = th_op_slice(op);
  th_type *full = subview_type(source, &slice);
  if (!full)
    return th_op_error(op, "needs a strided source, but has %s", th_type_str(source));
  return has_reduced_layout(full, result) ||
         th_op_error(op, "needs a result with the layout of %s, but has %s", th_type_str(full),
                     th_type_str(result));
}

static bool fold_subview(th_op *op, th_folded *result) {
  return th_slice_is_whole(op) && th_fold_to_value(result, th_op_operand(op, 0));
}

// ---- cast

static bool could_be_equal(int64_t a, int64_t b) {
  return a == b || a == TH_DYNAMIC || b == TH_DYNAMIC;
}

static bool have_compatible_layouts(th_type *a, th_type *b) {
  th_dims a_strides, b_strides;
  int64_t a_offset, b_offset;
  if (th_type_rank(a) < 0 || th_type_rank(b) < 0 || th_type_layout(a) == th_type_layout(b))
    return true;
  if (!th_memref_strides(a, &a_strides, &a_offset) || !th_memref_strides(b, &b_strides, &b_offset))
    return false;
  for (int i = 0; i < a_strides.count; i++)
    if (!could_be_equal(a_strides.at[i], b_strides.at[i]))
      return false;
  return could_be_equal(a_offset, b_offset);
}

static bool verify_cast(th_op *op) {
  th_type *from = th_op_operand_type(op, 0), *to = th_op_result_type(op, 0);
  if (th_type_rank(from) < 0 && th_type_rank(to) < 0)
    return th_op_error(op, "needs a rank on one side at least");
  return th_verify_cast(op) && verify_same_space(op) &&
         (have_compatible_layouts(from, to) ||
          th_op_error(op, "cannot cast %s to %s, whose layouts differ", th_type_str(from),
                      th_type_str(to)));
}

static const th_op_def ops[] = {
    {"view", TH_MEMREF_VIEW, TH_PURE, .operands = "source:memref offset:index sizes*:index",
     .results = "result:ranked_memref",
     .format =
         "$source `[` $offset `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)",
     TH_RESULT_NAME("view"), .verify = verify_view, .bound = th_memref_bound_sizes},
    {"subview", TH_MEMREF_SUBVIEW, TH_PURE | TH_OPERAND_SEGMENTS,
     .operands = "source:ranked_memref " TH_SLICE_LISTS, .results = "result:ranked_memref",
     .attributes = TH_SLICE_ATTRIBUTES, .parse = th_parse_slice, .print = th_print_slice,
     TH_RESULT_NAME("subview"), .verify = verify_subview, .fold = fold_subview,
     .bound = th_memref_bound_sizes},
    {"cast", TH_MEMREF_CAST, TH_PURE, .operands = "source:memref", .results = "result:memref",
     .format = "$source attr-dict `:` type($source) `to` type($result)", TH_RESULT_NAME("cast"),
     .verify = verify_cast, .fold = th_fold_cast, .bound = th_bound_cast},
};

void th_memref_add_views(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
