// The ops that make tensors of single elements, and that read and write single elements.
#include "dialects/scf/regions.h"
#include "dialects/tensor/families.h"

// The dense attribute of a constant whose elements are all equal, or NULL.
static th_attr *splat_of(th_value *tensor) {
  th_attr *dense = th_value_constant(tensor);
  return th_attr_is_splat(dense) && th_attr_count(dense) > 0 ? dense : NULL;
}

bool th_tensor_fold_splat(th_op *op, th_folded *result) {
  th_attr *splat = splat_of(th_op_operand(op, 0));
  th_type *type = th_op_result_type(op, 0);
  result->constant = splat && th_type_count(type) >= 0 ? th_attr_with_type(splat, type) : NULL;
  return result->constant;
}

bool th_tensor_is_splat_of(th_value *tensor, th_value *element) {
  return splat_of(tensor) && th_value_constant(element) &&
         th_constant_element(splat_of(tensor), 0) == th_value_constant(element);
}

// ---- from_elements, splat and generate

static bool verify_from_elements(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  th_values elements = th_op_operands(op);
  if (th_type_count(type) != elements.count)
    return th_op_error(op, "needs a static result of %d elements, but has %s", elements.count,
                       th_type_str(type));
  for (int i = 0; i < elements.count; i++)
    if (th_value_type(elements.at[i]) != th_type_element(type))
      return th_op_error(op, "needs elements of %s, but has %s", th_type_str(type),
                         th_type_str(th_value_type(elements.at[i])));
  return true;
}

static bool fold_from_elements(th_op *op, th_folded *result) {
  th_values elements = th_op_operands(op);
  for (int i = 0; i < elements.count; i++)
    if (!th_is_number(th_value_constant(elements.at[i])))
      return false;
  if (!elements.count)
    return false;
  th_type *type = th_op_result_type(op, 0);
  size_t size = th_type_size(th_type_element(type));
  char *data = th_context_allocate(th_op_context(op), elements.count, size);
  for (int i = 0; i < elements.count; i++)
    th_store_number(data + i * size, th_value_constant(elements.at[i]));
  result->constant = th_attr_get_dense(type, data, elements.count * size);
  return true;
}

static bool verify_splat(th_op *op) {
  th_type *element = th_op_operand_type(op, 0);
  if (th_type_kind(element) != TH_TYPE_FLOAT && th_type_kind(element) != TH_TYPE_INDEX &&
      !th_type_is_int(element, th_type_width(element)))
    return th_op_error(op, "needs a float, an index or a signless integer, but has %s",
                       th_type_str(element));
  return th_verify_element(op, element, th_op_result_type(op, 0)) &&
         th_verify_dynamic_sizes(op, th_op_operand_group(op, 1));
}

static bool fold_splat(th_op *op, th_folded *result) {
  th_attr *number = th_value_constant(th_op_operand(op, 0));
  th_type *type = th_op_result_type(op, 0);
  if (th_is_number(number) && th_type_count(type) >= 0)
    result->constant = th_attr_get_splat(type, number);
  return result->constant;
}

static bool canonicalize_splat(th_builder *builder, th_op *op) {
  return th_fold_dynamic_sizes(builder, op, 1);
}

bool th_tensor_verify_body(th_op *op) {
  if (!th_verify_terminator(op, 0, "tensor.yield"))
    return false;
  th_type *type = th_op_result_type(op, 0);
  th_values arguments = th_block_arguments(th_op_body(op, 0));
  bool fits = arguments.count == th_type_rank(type);
  for (int i = 0; fits && i < arguments.count; i++)
    fits = th_type_kind(th_value_type(arguments.at[i])) == TH_TYPE_INDEX;
  if (!fits)
    return th_op_error(op, "needs its body to take an index for each dimension of %s",
                       th_type_str(type));
  th_type *yielded = th_value_type(th_op_yielded(op, 0).at[0]);
  return yielded == th_type_element(type) ||
         th_op_error(op, "needs its body to yield an element of %s, but it yields %s",
                     th_type_str(type), th_type_str(yielded));
}

static bool verify_generate(th_op *op) {
  return th_verify_dynamic_sizes(op, th_op_operands(op)) && th_tensor_verify_body(op);
}

static bool canonicalize_generate(th_builder *builder, th_op *op) {
  return th_fold_dynamic_sizes(builder, op, 0);
}

static bool verify_yield(th_op *op) {
  int parent = th_op_kind(th_op_parent(op));
  return parent == TH_TENSOR_PAD || parent == TH_TENSOR_GENERATE ||
         th_op_error(op, "must be in a 'tensor.pad' or a 'tensor.generate'");
}

// ---- extract and insert

// The row-major position of the element that an extract reads, or -1 if it is not known to exist.
static int64_t extracted_position(th_op *op) {
  th_type *type = th_op_operand_type(op, 0);
  int64_t position = 0, index;
  if (th_type_count(type) < 1)
    return -1;
  for (int i = 0; i < th_type_rank(type); i++) {
    if (!th_arith_match_int(th_op_operand(op, 1 + i), &index) || index < 0 ||
        index >= th_type_dim(type, i))
      return -1;
    position = position * th_type_dim(type, i) + index;
  }
  return position;
}

static bool reads_inserted(th_op *extract, th_op *insert) {
  for (int i = 1; i < th_op_operands(extract).count; i++)
    if (th_op_operand(extract, i) != th_op_operand(insert, i + 1))
      return false;
  return true;
}

static bool fold_extract(th_op *op, th_folded *result) {
  th_op *definer = th_value_op(th_op_operand(op, 0));
  int kind = th_op_kind(definer);
  if (kind == TH_TENSOR_SPLAT || (kind == TH_TENSOR_INSERT && reads_inserted(op, definer)))
    return th_fold_to_value(result, th_op_operand(definer, 0));
  int64_t position = splat_of(th_op_operand(op, 0)) ? 0 : extracted_position(op);
  if (position < 0)
    return false;
  if (kind == TH_TENSOR_FROM_ELEMENTS)
    return th_fold_to_value(result, th_op_operand(definer, (int)position));
  result->constant = th_constant_element(th_value_constant(th_op_operand(op, 0)), position);
  return result->constant;
}

// Computes the one element, instead of the tensor that holds it.
static bool canonicalize_extract(th_builder *builder, th_op *op) {
  th_op *definer = th_value_op(th_op_operand(op, 0));
  switch (th_op_kind(definer)) {
  case TH_TENSOR_GENERATE: {
    th_values indices = th_op_operand_group(op, 1);
    return th_op_is_pure(definer) &&
           th_replace(op, th_block_inline_copy(builder, th_op_body(definer, 0), indices).at[0]);
  }
  case TH_ARITH_INDEX_CAST:
  case TH_ARITH_INDEX_CASTUI: {
    th_op *element = th_op_clone(builder, op, NULL);
    th_op_set_operand(element, 0, th_op_operand(definer, 0));
    th_value_set_type(th_op_result(element, 0), th_type_element(th_op_operand_type(definer, 0)));
    return th_replace(op, th_arith_cast(builder, th_op_kind(definer), th_op_result(element, 0),
                                        th_op_result_type(op, 0)));
  }
  default: return th_uncast_operand(op, 0);
  }
}

static bool infer_insert(th_op *op, th_inferred *results) {
  th_type *type = th_op_operand_type(op, 1);
  return th_verify_element(op, th_op_operand_type(op, 0), type) && th_verify_indices(op, 1) &&
         th_inferred_add(results, type);
}

static bool fold_insert(th_op *op, th_folded *result) {
  return th_tensor_is_splat_of(th_op_operand(op, 1), th_op_operand(op, 0)) &&
         th_fold_to_value(result, th_op_operand(op, 1));
}

static bool canonicalize_insert(th_builder *builder, th_op *op) {
  return th_uncast_operand(op, 1) && th_refine_result(builder, op, th_op_operand_type(op, 1));
}

// ---- gather and scatter

// The last dimension of `indices` holds coordinates in `whole`, along the dimensions that the
// attribute names. `parts` has the other dimensions of both, perhaps with a 1 for each named one.
static bool verify_coordinates(th_op *op, const char *name, th_type *whole, th_type *indices,
                               th_type *parts) {
  th_ints named = th_op_ints(op, name), batch = th_type_shape(indices);
  int rank = th_type_rank(whole);
  bool fits = named.count > 0;
  for (int i = 0; i < named.count; i++)
    fits &= named.at[i] > (i ? named.at[i - 1] : -1) && named.at[i] < rank;
  if (!fits)
    return th_op_error(op, "needs '%s' to be increasing dimensions of %s, but it is %s", name,
                       th_type_str(whole), th_ints_str(th_op_context(op), named));
  if (!batch.count || batch.at[--batch.count] != named.count)
    return th_op_error(op, "needs indices whose last size is %d, but has %s", named.count,
                       th_type_str(indices));

  th_ints shape = th_type_shape(parts);
  bool keeps_ones = shape.count == batch.count + rank;
  fits = (keeps_ones || shape.count == batch.count + rank - named.count) &&
         th_ints_equal(batch, (th_ints){shape.at, batch.count});
  for (int i = 0, next = batch.count; fits && i < rank; i++) {
    bool is_named = th_ints_find(named, i) >= 0;
    if (keeps_ones || !is_named)
      fits = shape.at[next++] == (is_named ? 1 : th_type_dim(whole, i));
  }
  if (!fits)
    return th_op_error(op, "needs a slice of %s for each coordinate in %s, but has %s",
                       th_type_str(whole), th_type_str(indices), th_type_str(parts));
  return th_verify_same_elements(op, whole, parts);
}

static bool verify_gather(th_op *op) {
  return verify_coordinates(op, "gather_dims", th_op_operand_type(op, 0), th_op_operand_type(op, 1),
                            th_op_result_type(op, 0));
}

static bool infer_scatter(th_op *op, th_inferred *results) {
  th_type *whole = th_op_operand_type(op, 1);
  if (!th_op_attr(op, "unique"))
    return th_op_error(op, "needs to be marked 'unique'");
  return verify_coordinates(op, "scatter_dims", whole, th_op_operand_type(op, 2),
                            th_op_operand_type(op, 0)) &&
         th_inferred_add(results, whole);
}

#define UNIQUE_AND_TYPES "(`unique` $unique^)? attr-dict `:` functional-type(operands, results)"

static const th_op_def ops[] = {
    {"from_elements", TH_TENSOR_FROM_ELEMENTS, TH_PURE, .operands = "elements*",
     .results = "result:ranked_tensor", .format = "$elements attr-dict `:` type($result)",
     TH_RESULT_NAME("from_elements"), .verify = verify_from_elements, .fold = fold_from_elements},
    {"splat", TH_TENSOR_SPLAT, TH_PURE, .operands = "element sizes*:index",
     .results = "result:ranked_tensor",
     .format = "$element (`[` $sizes^ `]`)? attr-dict `:` type($result)", TH_RESULT_NAME("splat"),
     .verify = verify_splat, .fold = fold_splat, .canonicalize = canonicalize_splat,
     .bound = th_bound_size},
    {"generate", TH_TENSOR_GENERATE, TH_NESTED_EFFECTS | TH_SINGLE_BLOCK,
     .operands = "sizes*:index", .results = "result:ranked_tensor", .regions = "body",
     .format = "$sizes $body attr-dict `:` type($result)", TH_RESULT_NAME("generated"),
     .verify = verify_generate, .canonicalize = canonicalize_generate, .bound = th_bound_size},
    {"yield", TH_TENSOR_YIELD, TH_PURE | TH_TERMINATOR, .operands = "value",
     .format = "$value attr-dict `:` type($value)", .verify = verify_yield},
    {"extract", TH_TENSOR_EXTRACT, TH_PURE, .operands = "source:ranked_tensor indices*:index",
     .results = "result", .format = "$source `[` $indices `]` attr-dict `:` type($source)",
     TH_RESULT_NAME("extracted"), .infer = th_infer_element, .fold = fold_extract,
     .canonicalize = canonicalize_extract},
    {"insert", TH_TENSOR_INSERT, TH_PURE,
     .operands = "element destination:ranked_tensor indices*:index", .results = "result",
     .format = "$element `into` $destination `[` $indices `]` attr-dict `:` type($destination)",
     TH_RESULT_NAME("inserted"), .infer = infer_insert, .fold = fold_insert,
     .canonicalize = canonicalize_insert, .bound = th_bound_size},
    {"gather", TH_TENSOR_GATHER, TH_PURE, .operands = "source:ranked_tensor indices:index_tensor",
     .results = "result:ranked_tensor", .attributes = "gather_dims:ints unique?:unit",
     .format = "$source `[` $indices `]` `gather_dims` `(` $gather_dims `)` " UNIQUE_AND_TYPES,
     TH_RESULT_NAME("gather"), .verify = verify_gather, .fold = th_tensor_fold_splat},
    {"scatter", TH_TENSOR_SCATTER, TH_PURE,
     .operands = "source:ranked_tensor destination:ranked_tensor indices:index_tensor",
     .results = "result", .attributes = "scatter_dims:ints unique?:unit",
     .format = "$source `into` $destination `[` $indices `]` "
               "`scatter_dims` `(` $scatter_dims `)` " UNIQUE_AND_TYPES,
     TH_RESULT_NAME("scatter"), .infer = infer_scatter, .bound = th_bound_size},
};

void th_tensor_add_elements(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
