// gather and scatter, and their kin dynamic_gather and torch_index_select.
//
// A scatter is a gather run backwards: its updates are what a gather from its inputs would give. So
// the two have the same rules, under other names and labels, and are checked by the same code.
#include "dialects/hlo/family.h"

th_hlo_gather_dims th_hlo_gather_dims_of(th_op *op) {
  if (th_op_kind(op) == TH_HLO_SCATTER) {
    th_hlo_scatter_dims own = th_hlo_scatter_dims_of(op);
    return (th_hlo_gather_dims){own.update_window_dims,           own.inserted_window_dims,
                                own.input_batching_dims,          own.scatter_indices_batching_dims,
                                own.scatter_dims_to_operand_dims, own.index_vector_dim};
  }
  th_hlo_gather_dims dims;
  th_hlo_read_struct(th_op_attr(op, "dimension_numbers"), TH_STRUCT_GATHER, &dims);
  return dims;
}

th_hlo_scatter_dims th_hlo_scatter_dims_of(th_op *scatter) {
  th_hlo_scatter_dims dims;
  th_hlo_read_struct(th_op_attr(scatter, "scatter_dimension_numbers"), TH_STRUCT_SCATTER, &dims);
  return dims;
}

// ---- The rules that both have

// What an op calls one list of dimensions, and the rules for its range, uniqueness and order.
typedef struct {
  const char *name, *range, *unique, *sorted;
} list_terms;

typedef struct {
  list_terms window, collapsed, batching, index_batching, map;
  const char *rank, *vector_range, *map_length, *vector_not_batching;
  const char *batching_length, *batching_sizes;
} terms;

static const terms gather_terms = {
    .window = {"offset_dims", "gather_c5", "gather_c4", "gather_c4"},
    .collapsed = {"collapsed_slice_dims", "gather_c8", "gather_c6", "gather_c7"},
    .batching = {"operand_batching_dims", "gather_c11", "gather_c6", "gather_c10"},
    .index_batching = {"start_indices_batching_dims", "gather_c14", "gather_c13", NULL},
    .map = {"start_index_map", "gather_c19", "gather_c18", NULL},
    .rank = "gather_c1",
    .vector_range = "gather_c2",
    .map_length = "gather_c3",
    .vector_not_batching = "gather_c15",
    .batching_length = "gather_c16",
    .batching_sizes = "gather_c17",
};

static const terms scatter_terms = {
    .window = {"update_window_dims", "scatter_c8", "scatter_c7", "scatter_c7"},
    .collapsed = {"inserted_window_dims", "scatter_c11", "scatter_c9", "scatter_c10"},
    .batching = {"input_batching_dims", "scatter_c13", "scatter_c9", "scatter_c12"},
    .index_batching = {"scatter_indices_batching_dims", "scatter_c15", "scatter_c14", NULL},
    .map = {"scatter_dims_to_operand_dims", "scatter_c21", "scatter_c20", NULL},
    .rank = "scatter_c2",
    .vector_range = "scatter_c22",
    .map_length = "scatter_c19",
    .vector_not_batching = "scatter_c16",
    .batching_length = "scatter_c17",
    .batching_sizes = "scatter_c18",
};

static bool check_list(th_op *op, const list_terms *list, th_ints dims, int rank) {
  return th_hlo_check_dims(op, list->range, list->unique, list->name, dims, rank) &&
         (!list->sorted || th_hlo_check_sorted(op, list->sorted, list->name, dims));
}

// The rank of the gathered slices, or of the updates.
static int slices_rank(const th_hlo_gather_dims *dims, th_type *indices) {
  int index_rank = th_type_rank(indices);
  return dims->offset_dims.count + index_rank - (dims->index_vector_dim < index_rank);
}

static bool check_batching(th_op *op, const terms *says, const th_hlo_gather_dims *dims,
                           th_type *operand, th_type *indices) {
  th_ints batching = dims->operand_batching_dims, paired = dims->start_indices_batching_dims;
  if (!check_list(op, &says->batching, batching, th_type_rank(operand)) ||
      !check_list(op, &says->index_batching, paired, th_type_rank(indices)) ||
      !th_hlo_check_disjoint(op, says->collapsed.unique, says->collapsed.name,
                             dims->collapsed_slice_dims, says->batching.name, batching) ||
      !th_hlo_check_disjoint(op, says->map.unique, says->map.name, dims->start_index_map,
                             says->batching.name, batching) ||
      !th_hlo_check_disjoint(op, says->vector_not_batching, says->index_batching.name, paired,
                             "index_vector_dim", (th_ints){&dims->index_vector_dim, 1}) ||
      !th_hlo_check_length(op, says->batching_length, says->index_batching.name, paired,
                           batching.count))
    return false;
  for (int i = 0; i < batching.count; i++) {
    int left = (int)batching.at[i], right = (int)paired.at[i];
    if (!th_sizes_agree(th_type_dim(operand, left), th_type_dim(indices, right)))
      return th_hlo_fail(op, says->batching_sizes,
                         "the batching dimensions %d of %s and %d of %s differ in size", left,
                         th_type_str(operand), right, th_type_str(indices));
  }
  return true;
}

static bool check_indexing(th_op *op, const terms *says, const th_hlo_gather_dims *dims,
                           th_type *operand, th_type *indices) {
  int rank = th_type_rank(operand), index_rank = th_type_rank(indices);
  int listed = dims->offset_dims.count + dims->collapsed_slice_dims.count +
               dims->operand_batching_dims.count;
  if (listed != rank)
    return th_hlo_fail(op, says->rank, "%s, %s and %s have %d entries in all, but %s has rank %d",
                       says->window.name, says->collapsed.name, says->batching.name, listed,
                       th_type_str(operand), rank);
  if (!th_hlo_check_dimension(op, says->vector_range, "index_vector_dim", dims->index_vector_dim,
                              index_rank + 1))
    return false;
  int64_t vector_length =
      dims->index_vector_dim < index_rank ? th_type_dim(indices, (int)dims->index_vector_dim) : 1;
  if (!th_sizes_agree(vector_length, dims->start_index_map.count))
    return th_hlo_fail(op, says->map_length, "%s is %s, but an index vector has length %s",
                       says->map.name, th_hlo_list(op, dims->start_index_map),
                       th_hlo_number(op, vector_length));
  return th_hlo_check_rank(op, slices_rank(dims, indices)) &&
         check_list(op, &says->window, dims->offset_dims, slices_rank(dims, indices)) &&
         check_list(op, &says->collapsed, dims->collapsed_slice_dims, rank) &&
         check_list(op, &says->map, dims->start_index_map, rank) &&
         check_batching(op, says, dims, operand, indices);
}

static bool is_dropped(const th_hlo_gather_dims *dims, int dimension) {
  return th_ints_find(dims->collapsed_slice_dims, dimension) >= 0 ||
         th_ints_find(dims->operand_batching_dims, dimension) >= 0;
}

// The shape that results from gathering slices of these sizes.
static void slices_shape(const th_hlo_gather_dims *dims, th_type *indices, th_ints sizes,
                         th_extents *shape) {
  shape->rank = slices_rank(dims, indices);
  for (int i = 0, operand_dimension = 0, index_dimension = 0; i < shape->rank; i++) {
    if (th_ints_find(dims->offset_dims, i) >= 0) {
      while (is_dropped(dims, operand_dimension))
        operand_dimension++;
      shape->at[i] = th_extent_sized(sizes.at[operand_dimension++]);
    } else {
      index_dimension += index_dimension == dims->index_vector_dim;
      shape->at[i] = th_extent_of(indices, index_dimension++);
    }
  }
}

// ---- gather

static bool check_slice_sizes(th_op *op, const th_hlo_gather_dims *dims, th_ints sizes) {
  th_type *operand = th_op_operand_type(op, 0);
  if (!th_hlo_check_length(op, "gather_c20", "slice_sizes", sizes, th_type_rank(operand)))
    return false;
  for (int i = 0; i < sizes.count; i++) {
    int64_t room = th_type_dim(operand, i);
    if (sizes.at[i] < 0 || (room != TH_DYNAMIC && sizes.at[i] > room))
      return th_hlo_fail(op, "gather_c21", "a slice of the shape %s does not fit in %s",
                         th_hlo_list(op, sizes), th_type_str(operand));
    if (sizes.at[i] > 1 && is_dropped(dims, i))
      return th_hlo_fail(
          op, th_ints_find(dims->collapsed_slice_dims, i) >= 0 ? "gather_c9" : "gather_c12",
          "slice_sizes is %s, but dimension %d is dropped and needs a size of at most 1",
          th_hlo_list(op, sizes), i);
  }
  return true;
}

static bool infer_gather(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0), *indices = th_op_operand_type(op, 1);
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  if (!check_indexing(op, &gather_terms, &dims, operand, indices))
    return false;
  th_dims unknown = th_dims_filled(th_type_rank(operand), TH_DYNAMIC);
  th_ints sizes = th_op_ints(op, "slice_sizes");
  if (th_op_kind(op) == TH_HLO_GATHER || th_hlo_constant_ints(th_op_operand(op, 2), &sizes)) {
    if (!check_slice_sizes(op, &dims, sizes))
      return false;
  } else {
    if (!th_hlo_check_size_operand(op, "dynamic_gather_c11", 2, unknown.count))
      return false;
    sizes = th_dims_ints(&unknown);
  }
  th_extents shape;
  slices_shape(&dims, indices, sizes, &shape);
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

// ---- scatter

static bool check_update_shape(th_op *op, const th_hlo_gather_dims *dims, th_type *input,
                               th_type *indices, th_type *update) {
  th_extents largest;
  slices_shape(dims, indices, th_type_shape(input), &largest);
  bool fits = th_type_rank(update) == largest.rank;
  for (int i = 0; fits && i < largest.rank; i++) {
    int64_t size = th_type_dim(update, i), limit = largest.at[i].size;
    fits = th_sizes_agree(size, limit) || (size < limit && th_ints_find(dims->offset_dims, i) >= 0);
  }
  return fits ||
         th_hlo_fail(
             op, "scatter_c4",
             "the updates must be a %s, or smaller in update_window_dims = %s, but are %s",
             th_type_str(th_extents_type(&largest, th_type_element(update), th_op_dialect(op))),
             th_hlo_list(op, dims->offset_dims), th_type_str(update));
}

static bool infer_scatter(th_op *op, th_inferred *results) {
  th_values inputs = th_op_operand_group(op, 0), updates = th_op_operand_group(op, 2);
  th_type *input = th_hlo_common_shape(op, "scatter_c1", inputs);
  th_type *update = input ? th_hlo_common_shape(op, "scatter_c3", updates) : NULL;
  if (!update)
    return false;
  th_type *indices = th_op_operand_type(op, inputs.count);
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(op);
  if (!check_indexing(op, &scatter_terms, &dims, input, indices) ||
      !check_update_shape(op, &dims, input, indices, update) ||
      !th_hlo_check_reducer(op, "scatter_c23", 0, inputs))
    return false;
  for (int i = 0; i < inputs.count; i++) {
    if (!th_hlo_check_elements(op, "scatter_c6", th_value_type(inputs.at[i]),
                               th_value_type(updates.at[i])))
      return false;
    th_inferred_add(results, th_type_with_element(input, th_hlo_reducer_element(op, 0, i)));
  }
  return true;
}

// ---- torch_index_select

// The index's dimensions, without the batch, take the place of the operand's dimension `dim`.
static bool infer_index_select(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0), *index = th_op_operand_type(op, 1);
  int rank = th_type_rank(operand), index_rank = th_type_rank(index);
  int64_t dim = th_op_int(op, "dim", 0), batch = th_op_int(op, "batch_dims", 0);
  dim += dim < 0 ? rank : 0;
  batch += batch < 0 ? index_rank : 0;
  if (!th_hlo_check_dimension(op, NULL, "dim", dim, rank) ||
      !th_hlo_check_dimension(op, NULL, "batch_dims", batch, (int)th_min(dim, index_rank) + 1) ||
      !th_hlo_check_rank(op, rank - 1 + index_rank - batch))
    return false;
  th_extents shape;
  shape.rank = 0;
  for (int i = 0; i < rank; i++) {
    if (i != dim)
      shape.at[shape.rank++] = th_extent_of(operand, i);
    for (int j = (int)batch; i == dim && j < index_rank; j++)
      shape.at[shape.rank++] = th_extent_of(index, j);
  }
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

static const th_op_def ops[] = {
    {"dynamic_gather", TH_HLO_DYNAMIC_GATHER, TH_PURE,
     .operands = "operand:tensor start_indices:integers slice_sizes:sizes",
     .results = "result:tensor",
     .attributes = "dimension_numbers:gather_dims indices_are_sorted?:bool", .infer = infer_gather},
    {"gather", TH_HLO_GATHER, TH_PURE, .operands = "operand:tensor start_indices:integers",
     .results = "result:tensor",
     .attributes = "dimension_numbers:gather_dims slice_sizes:list indices_are_sorted?:bool",
     .infer = infer_gather},
    {"scatter", TH_HLO_SCATTER, TH_HLO_REGIONS,
     .operands = "inputs*:tensor scatter_indices:integers updates*:tensor",
     .results = "results*:tensor",
     .attributes =
         "scatter_dimension_numbers:scatter_dims indices_are_sorted?:bool unique_indices?:bool",
     .regions = "update_computation", .infer = infer_scatter},
    {"torch_index_select", TH_HLO_TORCH_INDEX_SELECT, TH_PURE,
     .operands = "operand:tensor index:tensor", .results = "result:tensor",
     .attributes = "dim:i64 batch_dims:i64", .infer = infer_index_select},
};

void th_hlo_add_indexing_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
