// Widening a scatter converts all of its operand, which a few updates of a large table must not pay
// for. So their windows are copied out as rows, and those with one start share the first such row.
//
//   scatter(x, at, u) { f }  =>  rows = scatter(gather(x, at), first, u) { f }
//                                scatter(x, at, gather(rows, first)) { overwrite }
#include "legalize/expand/accumulators.h"
#include "legalize/expand/expand.h"

// The order of dimensions that puts `last` at the end.
static th_dims order_ending_with(int rank, th_ints last) {
  th_dims others = th_dims_others(rank, last);
  return th_dims_join(th_dims_ints(&others), last, (th_ints){0});
}

// A matrix with a row for each window.
static th_value *as_rows(th_builder *builder, th_value *value, const th_dims *order,
                         int64_t windows) {
  return th_hlo_reshape(builder, th_hlo_transpose(builder, value, th_dims_ints(order)),
                        TH_INTS(windows, th_type_count(value->type) / windows));
}

// For each row of `starts`, the number of the first that equals it.
static th_value *first_equal_rows(th_builder *builder, th_value *starts) {
  th_context *context = th_builder_context(builder);
  int64_t windows = th_value_shape(starts).at[0];
  th_ints pairs = TH_INTS(windows, windows, th_value_shape(starts).at[1]);
  th_value *own = th_hlo_broadcast_in_dim(builder, starts, pairs, TH_INTS(0, 2));
  th_value *other = th_hlo_broadcast_in_dim(builder, starts, pairs, TH_INTS(1, 2));
  th_value *yes = th_expand_scalar(builder, th_type_get_int(context, 1), 1);
  th_value *is_equal = th_hlo_compare(builder, TH_HLO_EQ, own, other);
  is_equal = pairs.at[2] == 1 ? th_hlo_reshape(builder, is_equal, TH_INTS(windows, windows))
                              : th_hlo_reduce(builder, TH_HLO_AND, is_equal, yes, TH_INTS(2));
  th_type *number = th_type_get_int(context, 32);
  th_type *square = th_type_get_tensor(TH_INTS(windows, windows), number);
  th_value *numbers = th_hlo_iota(builder, square, 1);
  th_value *candidates =
      th_hlo_select(builder, is_equal, numbers, th_hlo_splat(builder, square, INT32_MAX));
  return th_hlo_reduce(builder, TH_HLO_MINIMUM, candidates,
                       th_expand_scalar(builder, number, INT32_MAX), TH_INTS(1));
}

th_op *th_compact_scatter(th_builder *builder, th_op *scatter) {
  th_value *target = scatter->operands[0], *indices = scatter->operands[1];
  th_value *updates = scatter->operands[2];
  th_hlo_gather_dims dims = th_hlo_gather_dims_of(scatter);
  if (scatter->result_count != 1 || dims.operand_batching_dims.count ||
      target->type != scatter->results[0]->type || !th_type_count(updates->type) ||
      !th_type_count(indices->type))
    return scatter;
  th_ints update_shape = th_value_shape(updates), shape = th_value_shape(target);
  th_dims sizes = th_dims_filled(shape.count, 1);
  th_dims spanned = th_dims_others(shape.count, dims.collapsed_slice_dims);
  for (int i = 0; i < spanned.count; i++)
    sizes.at[spanned.at[i]] = update_shape.at[dims.offset_dims.at[i]];
  th_dims indexed_sizes = th_dims_pick(th_dims_ints(&sizes), dims.start_index_map);
  int64_t windows = th_type_count(updates->type) / th_ints_product(th_dims_ints(&sizes));
  double cost = (double)windows * (double)th_type_count(indices->type) +
                4 * (double)th_type_count(updates->type);
  // Windows that can overlap in part have no row to share.
  if (!th_ints_all(th_dims_ints(&indexed_sizes), 1) || cost > (double)th_type_count(target->type))
    return scatter;

  int index_rank = th_value_shape(indices).count;
  th_dims order = order_ending_with(update_shape.count, dims.offset_dims);
  th_dims index_order = order_ending_with(
      index_rank, (th_ints){&dims.index_vector_dim, dims.index_vector_dim < index_rank});
  th_value *first = first_equal_rows(builder, as_rows(builder, indices, &index_order, windows));
  th_value *old = th_hlo_gather(builder, target, indices, &dims, th_dims_ints(&sizes));
  old = as_rows(builder, old, &order, windows);
  th_value *terms = as_rows(builder, updates, &order, windows);
  th_hlo_scatter_dims by_row = {.update_window_dims = TH_INTS(1),
                                .inserted_window_dims = TH_INTS(0),
                                .scatter_dims_to_operand_dims = TH_INTS(0),
                                .index_vector_dim = 1};
  th_region *body = th_op_regions(scatter).at[0];
  th_op *rows =
      TH_BUILD_OP(builder, .kind = TH_HLO_SCATTER, .operands = TH_VALUES(old, first, terms),
                  .attrs = TH_NAMED_ATTRS(th_named("scatter_dimension_numbers",
                                                   th_hlo_scatter_dims_attr(builder, &by_row))),
                  .regions = TH_REGIONS(th_region_take(body)));

  th_hlo_gather_dims row_dims = th_hlo_gather_dims_of(rows);
  th_value *sums = th_hlo_gather(builder, rows->results[0], first, &row_dims,
                                 TH_INTS(1, th_value_shape(old).at[1]));
  th_dims ordered = th_dims_pick(update_shape, th_dims_ints(&order));
  th_dims back = th_dims_invert(th_dims_ints(&order));
  sums = th_hlo_reshape(builder, sums, th_dims_ints(&ordered));
  th_op_set_operand(scatter, 2, th_hlo_transpose(builder, sums, th_dims_ints(&back)));

  th_type *scalar = th_type_with_shape(target->type, (th_ints){0});
  th_block *overwrite = th_block_create(th_op_context(scatter), TH_TYPES(scalar, scalar));
  th_block_move(overwrite, body, NULL);
  th_builder_set_place(builder, th_at_end(overwrite));
  th_hlo_return(builder, TH_VALUES(th_block_argument(overwrite, 1)));
  return rows;
}
