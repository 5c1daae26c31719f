// --hlo-merge-short-axes: a kernel plans anew for each run along an axis. Where such a run is a few
// elements long, this makes one axis of several.
//
//   scatter(x, i : [n, 3, 1], u : [n, 3, c])     =>  scatter(x, i : [3n, 1], u : [3n, c])
//   dot(a : [n, 4, m, 4], b : [n, 4, 4], {1, 3})  =>  dot(a : [n, m, 16], b : [n, 16], {2})
#include "legalize/expand/expand.h"
#include "lower/tensors/passes.h"
#include "runtime/matmul.h"

enum { SHORT_RUN = 16, FEWEST_RUNS = 1024 };

// The dimensions from `first` up to `end` become one.
static th_value *merge(th_builder *builder, th_value *value, int first, int end) {
  th_ints shape = th_value_shape(value);
  th_dims merged = th_dims_join((th_ints){shape.at, first},
                                TH_INTS(th_ints_product((th_ints){shape.at + first, end - first})),
                                (th_ints){shape.at + end, shape.count - end});
  return th_hlo_reshape(builder, value, th_dims_ints(&merged));
}

// The windows keep their order, so colliding updates do too.
static void merge_windows(th_builder *builder, th_op *op) {
  th_hlo_scatter_dims dims = th_hlo_scatter_dims_of(op);
  th_ints shape = th_value_shape(op->operands[1]), window = dims.update_window_dims;
  int rank = (int)dims.index_vector_dim;
  if (op->result_count != 1 || rank < 2 || rank < shape.count - 1 ||
      dims.input_batching_dims.count || (window.count && window.at[0] < rank) ||
      shape.at[rank - 1] >= SHORT_RUN ||
      th_ints_product((th_ints){shape.at, rank - 1}) < FEWEST_RUNS)
    return;
  th_dims shifted = th_dims_from(window);
  for (int i = 0; i < shifted.count; i++)
    shifted.at[i] -= rank - 1;
  dims.update_window_dims = th_dims_ints(&shifted);
  dims.index_vector_dim = 1;
  th_op_set_attr(op, "scatter_dimension_numbers", th_hlo_scatter_dims_attr(builder, &dims));
  for (int i = 1; i <= 2; i++)
    th_op_set_operand(op, i, merge(builder, op->operands[i], 0, rank));
}

// Its dimensions become those of the batch, the free ones, and one depth.
static th_value *with_one_depth(th_builder *builder, th_value *operand, th_ints batch,
                                th_ints depth) {
  int rank = th_value_shape(operand).count;
  th_dims named = th_dims_join(batch, depth, (th_ints){0});
  th_dims others = th_dims_others(rank, th_dims_ints(&named));
  th_dims order = th_dims_join(batch, th_dims_ints(&others), depth);
  return merge(builder, th_hlo_transpose(builder, operand, th_dims_ints(&order)),
               rank - depth.count, rank);
}

static void merge_depth(th_builder *builder, th_op *op) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_value *lhs = op->operands[0], *rhs = op->operands[1];
  if (dims.lhs_contracting.count < 2 ||
      th_ints_product_at(th_value_shape(lhs), dims.lhs_batching) < FEWEST_RUNS ||
      th_ints_product_at(th_value_shape(lhs), dims.lhs_contracting) > TH_RT_MATMUL_TINY_SIDE)
    return;
  lhs = with_one_depth(builder, lhs, dims.lhs_batching, dims.lhs_contracting);
  rhs = with_one_depth(builder, rhs, dims.rhs_batching, dims.rhs_contracting);
  th_dims batch = th_dims_iota(dims.lhs_batching.count);
  th_hlo_dot_dims merged = {th_dims_ints(&batch), th_dims_ints(&batch),
                            TH_INTS(th_value_shape(lhs).count - 1),
                            TH_INTS(th_value_shape(rhs).count - 1)};
  th_op_set_attr(op, "dot_dimension_numbers", th_hlo_dot_dims_attr(builder, &merged));
  th_op_set_operands(op, TH_VALUES(lhs, rhs));
}

static bool has_static_operands(th_op *op) {
  for (int i = 0; i < op->operand_count; i++)
    if (!th_type_is_static(op->operands[i]->type))
      return false;
  return true;
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  TH_EACH_NESTED_OP (op, function) {
    int kind = th_op_kind(op);
    if ((kind != TH_HLO_SCATTER && kind != TH_HLO_DOT_GENERAL) || !has_static_operands(op))
      continue;
    th_builder_stand_in(builder, op);
    (kind == TH_HLO_SCATTER ? merge_windows : merge_depth)(builder, op);
  }
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_merge_short_axes_pass = {"hlo-merge-short-axes",
                                                  "Make one axis of several short ones", .run = run,
                                                  .anchor = "func.func"};
