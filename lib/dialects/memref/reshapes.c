// The ops that see all of a buffer in another shape: reshape, expand_shape, collapse_shape and
// transpose. None moves an element.
#include "dialects/memref/families.h"
#include "dialects/tensor/reassociation.h"
#include "tinyhlo/affine.h"

static bool verify_reshape(th_op *op) {
  return th_verify_reshape(op) && th_memref_verify_row_major(op);
}

// ---- expand_shape and collapse_shape

// The last dimension of a group has the stride of the one that is split.
static th_type *expanded_type(th_type *source, const th_dims *ends, th_ints sizes) {
  if (th_memref_is_row_major(source))
    return th_type_with_shape(source, sizes);
  th_dims shape = th_dims_from(sizes), strides = th_dims_filled(sizes.count, 1), old;
  int64_t offset;
  th_memref_strides(source, &old, &offset);
  for (int i = 0; i < ends->count; i++) {
    int64_t stride = old.at[i];
    for (int j = (int)ends->at[i] - 1; j >= th_group_start(ends, i); j--) {
      strides.at[j] = stride;
      stride = th_layout_multiply(stride, sizes.at[j]);
    }
  }
  return th_memref_strided_like(source, &shape, &strides, offset);
}

// The stride of a dimension of size 1 means nothing, so a group takes that of its last other one.
// It is dynamic if that might have size 1 too.
static int64_t group_stride(th_type *source, const th_dims *strides, int first, int last) {
  while (last > first && th_type_dim(source, last) == 1)
    last--;
  return last > first && th_type_dim(source, last) == TH_DYNAMIC ? TH_DYNAMIC : strides->at[last];
}

// NULL if the elements of a group are known not to be evenly spaced.
static th_type *collapsed_type(th_type *source, const th_dims *ends) {
  th_dims shape = th_collapse_shape(th_type_shape(source), ends), strides = {.count = 0}, old;
  if (th_memref_is_row_major(source))
    return th_type_with_shape(source, th_dims_ints(&shape));
  int64_t offset;
  th_memref_strides(source, &old, &offset);
  for (int i = 0; i < ends->count; i++) {
    int first = th_group_start(ends, i), last = (int)ends->at[i] - 1;
    int64_t stride = group_stride(source, &old, first, last);
    th_dims_add(&strides, stride);
    for (int j = last; j >= first; j--) {
      if (th_type_dim(source, j) != 1 && stride != TH_DYNAMIC && old.at[j] != TH_DYNAMIC &&
          stride != old.at[j])
        return NULL;
      stride = th_layout_multiply(stride, th_type_dim(source, j));
    }
  }
  return th_memref_strided_like(source, &shape, &strides, offset);
}

static bool verify_regrouping(th_op *op) {
  if (!th_verify_reassociation(op))
    return false;
  th_type *source = th_op_operand_type(op, 0);
  th_dims ends = th_op_reassociation(op);
  th_type *expected = th_op_kind(op) == TH_MEMREF_EXPAND_SHAPE
                          ? expanded_type(source, &ends, th_type_shape(th_op_result_type(op, 0)))
                          : collapsed_type(source, &ends);
  return expected ? th_memref_verify_result(op, expected)
                  : th_op_error(op, "cannot collapse dimensions of %s that are not contiguous",
                                th_type_str(source));
}

static bool canonicalize_collapse(th_builder *builder, th_op *op) {
  th_value *source = th_uncast(th_op_operand(op, 0));
  if (source == th_op_operand(op, 0))
    return th_merge_reassociations(builder, op);
  th_dims ends = th_op_reassociation(op);
  th_type *refined = collapsed_type(th_value_type(source), &ends);
  return refined && th_memref_can_cast(refined, th_op_result_type(op, 0)) &&
         th_uncast_operand(op, 0) && th_refine_result(builder, op, refined);
}

// ---- transpose

th_dims th_memref_permutation(th_op *transpose) {
  th_affines results = th_affine_map_results(th_op_attr(transpose, "permutation"));
  th_dims permutation = {.count = 0};
  for (int i = 0; i < results.count; i++)
    th_dims_add(&permutation, th_affine_value(results.at[i]));
  return permutation;
}

static void set_permutation(th_op *op, int rank, const th_dims *permutation) {
  th_context *context = th_op_context(op);
  th_affine *results[TH_MAX_RANK];
  for (int i = 0; i < permutation->count; i++)
    results[i] = th_affine_get_dim(context, (int)permutation->at[i]);
  th_affines all = {permutation->count ? results : NULL, permutation->count};
  th_op_set_attr(op, "permutation", th_attr_get_affine_map(context, rank, 0, all));
}

// transpose ::= value `(` names `)` `->` `(` names `)` attr-dict `:` type `to` type
static bool parse_transpose(th_parser *parser, th_op *op) {
  const char *names[TH_MAX_RANK];
  int rank = 0;
  th_parse_operand(parser, 0);
  th_parse_token(parser, "(");
  for (; rank < TH_MAX_RANK && th_parse_more(parser, rank, ")"); rank++) {
    th_text name = th_parse_keyword(parser);
    if (!name.at)
      return false;
    names[rank] = th_attr_string(th_attr_get_text(th_op_context(op), name));
  }
  if (rank == TH_MAX_RANK)
    th_parse_token(parser, ")");
  th_dims permutation = {.count = 0};
  th_parse_token(parser, "->");
  th_parse_token(parser, "(");
  while (th_parse_more(parser, permutation.count, ")")) {
    if (permutation.count == rank)
      return th_parse_error(parser, NULL, "expected a permutation of %d dimensions", rank);
    th_dims_add(&permutation, th_parse_choice(parser, names, rank));
  }
  if (th_parser_failed(parser))
    return false;
  set_permutation(op, rank, &permutation);
  return th_parse_conversion(parser, "to");
}

static void print_dimensions(th_printer *printer, th_dims dimensions) {
  th_print(printer, " (");
  for (int i = 0; i < dimensions.count; i++) {
    th_print(printer, i ? ", d" : "d");
    th_print_int(printer, dimensions.at[i]);
  }
  th_print(printer, ")");
}

static void print_transpose(th_printer *printer, th_op *op) {
  th_dims permutation = th_memref_permutation(op);
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  print_dimensions(printer, th_dims_iota(permutation.count));
  th_print(printer, " ->");
  print_dimensions(printer, permutation);
  th_print_attr_dict(printer, op, "permutation");
  th_print_conversion(printer, op, "to");
}

static bool is_permutation(th_attr *map, int rank) {
  th_affines results = th_affine_map_results(map);
  uint64_t seen = 0;
  for (int i = 0; i < results.count; i++)
    if (th_affine_kind(results.at[i]) == TH_AFFINE_DIM && th_affine_value(results.at[i]) < rank)
      seen |= UINT64_C(1) << th_affine_value(results.at[i]);
  return th_affine_map_dims(map) == rank && !th_affine_map_symbols(map) && results.count == rank &&
         seen + 1 == UINT64_C(1) << rank;
}

static bool verify_transpose(th_op *op) {
  th_type *source = th_op_operand_type(op, 0);
  th_attr *map = th_op_attr(op, "permutation");
  if (!is_permutation(map, th_type_rank(source)))
    return th_op_error(op, "needs a permutation of the dimensions of %s, but has %s",
                       th_type_str(source), th_attr_str(map));
  th_dims permutation = th_memref_permutation(op), strides;
  int64_t offset;
  th_memref_strides(source, &strides, &offset);
  strides = th_dims_pick(th_dims_ints(&strides), th_dims_ints(&permutation));
  th_dims shape = th_dims_pick(th_type_shape(source), th_dims_ints(&permutation));
  return th_memref_verify_result(op, th_memref_strided_like(source, &shape, &strides, offset));
}

// transpose(transpose(x))  =>  transpose(x), and one that moves nothing is a cast
static bool canonicalize_transpose(th_builder *builder, th_op *op) {
  th_value *source = th_op_operand(op, 0);
  th_op *inner = th_value_op(source);
  th_dims permutation = th_memref_permutation(op);
  if (th_ints_is_iota(th_dims_ints(&permutation)))
    return th_replace(op, th_cast_to(builder, source, th_op_result_type(op, 0)));
  if (th_op_kind(inner) != TH_MEMREF_TRANSPOSE)
    return false;
  th_dims first = th_memref_permutation(inner);
  permutation = th_dims_pick(th_dims_ints(&first), th_dims_ints(&permutation));
  set_permutation(op, permutation.count, &permutation);
  th_op_set_operand(op, 0, th_op_operand(inner, 0));
  return true;
}

static const th_op_def ops[] = {
    // It reads its sizes from memory, so two alike may differ.
    {"reshape", TH_MEMREF_RESHAPE, TH_REMOVABLE, .operands = "source:memref shape:sizes",
     .results = "result:memref",
     .format = "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)",
     TH_RESULT_NAME("reshape"), .verify = verify_reshape},
    {"expand_shape", TH_MEMREF_EXPAND_SHAPE, TH_PURE, .operands = "source:strided sizes*:index",
     .results = "result:strided", .attributes = TH_EXPAND_ATTRIBUTES, .parse = th_parse_expand,
     .print = th_print_expand, TH_RESULT_NAME("expand_shape"), .verify = verify_regrouping,
     .fold = th_fold_reassociation, .canonicalize = th_merge_reassociations,
     .bound = th_bound_size},
    {"collapse_shape", TH_MEMREF_COLLAPSE_SHAPE, TH_PURE, .operands = "source:strided",
     .results = "result:strided", .attributes = "reassociation:array", .format = TH_COLLAPSE_FORMAT,
     TH_RESULT_NAME("collapse_shape"), .verify = verify_regrouping, .fold = th_fold_reassociation,
     .canonicalize = canonicalize_collapse, .bound = th_bound_size},
    {"transpose", TH_MEMREF_TRANSPOSE, TH_PURE, .operands = "source:strided",
     .results = "result:strided", .attributes = "permutation:affine_map", .parse = parse_transpose,
     .print = print_transpose, TH_RESULT_NAME("transpose"), .verify = verify_transpose,
     .canonicalize = canonicalize_transpose, .bound = th_bound_size},
};

void th_memref_add_reshapes(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
