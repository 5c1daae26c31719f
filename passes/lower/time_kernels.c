// --time-kernels: marks each fusion, copy and pack to be timed, with what it is and how many
// operations it does. Timings do not nest, and scalar code takes less time than reading the clock.
#include "dialects/tinyhlo/fusion.h"
#include "ir/context.h"
#include "ir/op.h"
#include "lower/passes.h"
#include "support/ints.h"

enum { LONGEST_LABEL = 48 };

static double operations_of(th_op *op) {
  int kind = th_op_kind(op);
  double count = th_op_results(op).count ? (double)th_type_count(th_op_result_type(op, 0)) : 0;
  if (kind == TH_TINYHLO_FUSION) {
    double total = 0;
    TH_EACH_OP (inner, th_op_body(op, 0))
      total += operations_of(inner);
    return total;
  }
  if (kind == TH_HLO_DOT_GENERAL) {
    th_dims depth = th_dims_pick(th_type_shape(th_op_operand_type(op, 0)),
                                 th_hlo_dot_dims_of(op).lhs_contracting);
    return 2 * count * (double)th_ints_product(th_dims_ints(&depth));
  }
  if (kind == TH_TINYHLO_NARROW_DOT)
    return 2 * count * (double)th_type_dim(th_op_operand_type(op, 0), 2);
  if (kind == TH_HLO_CONVOLUTION) {
    th_dims taps = th_dims_from(th_type_shape(th_op_operand_type(op, 1)));
    taps.at[th_hlo_conv_dims_of(op).kernel_output_feature] = 1;
    return 2 * count * (double)th_ints_product(th_dims_ints(&taps));
  }
  if (kind == TH_HLO_REDUCE_WINDOW)
    return count * (double)th_ints_product(th_hlo_window_of(op).sizes);
  if (kind == TH_HLO_REDUCE)
    return (double)th_type_count(th_op_operand_type(op, 0));
  return th_hlo_is_elementwise(op) ? count : 0;
}

// The names of the ops in a fusion, "dot_general+add+maximum", or why a copy is made.
static th_attr *label_of(th_op *op) {
  th_context *context = th_op_context(op);
  if (th_op_attr(op, "reason"))
    return th_op_attr(op, "reason");
  if (th_op_kind(op) != TH_TINYHLO_FUSION)
    return th_attr_get_string(context, th_op_definition(op)->name);
  th_buffer label = th_context_buffer(context);
  th_block *body = th_op_body(op, 0);
  th_op *inner = th_block_first(body);
  for (; inner != th_block_last(body) && label.size < LONGEST_LABEL; inner = th_op_next(inner))
    if (th_op_kind(inner) != TH_HLO_RESHAPE && th_op_kind(inner) != TH_HLO_BROADCAST_IN_DIM)
      th_buffer_format(&label, "%s%s", label.size ? "+" : "", th_op_definition(inner)->name);
  th_buffer_add(&label, inner == th_block_last(body) ? "" : "+...");
  return th_attr_get_string(context, th_context_keep(context, &label));
}

static bool has_large_operand(th_op *op) {
  for (int i = 0; i < op->operand_count; i++)
    if (!th_is_tiny(op->operands[i]->type))
      return true;
  return false;
}

// A scatter's operand may be large, but it touches no more than its updates.
static bool is_worth_timing(th_op *op) {
  int kind = th_op_kind(op);
  th_op *root = kind == TH_TINYHLO_FUSION ? th_fusion_root(op) : NULL;
  if (th_op_kind(root) == TH_HLO_SCATTER)
    return !th_is_tiny(root->operands[root->operand_count - 1]->type);
  return (root || kind == TH_TINYHLO_COPY || kind == TH_TINYHLO_PACK) && has_large_operand(op);
}

static void mark_within(th_op *parent) {
  th_context *context = th_op_context(parent);
  for (int i = 0; i < th_op_regions(parent).count; i++) {
    TH_EACH_OP (op, th_op_body(parent, i)) {
      int kind = th_op_kind(op);
      if (kind == TH_HLO_WHILE || kind == TH_HLO_IF || kind == TH_HLO_CASE)
        mark_within(op);
      if (!is_worth_timing(op))
        continue;
      double operations = operations_of(op);
      th_op_set_attr(op, "tinyhlo.label", label_of(op));
      if (operations > 0 && operations < 1e18)
        th_op_set_attr(op, "tinyhlo.operations", th_attr_get_i64(context, (int64_t)operations));
    }
  }
}

static bool run(th_pass *pass, th_op *function) {
  (void)pass;
  if (th_is_kernel_function(function))
    mark_within(function);
  return true;
}

const th_pass_def th_time_kernels_pass = {"time-kernels", "Mark each fusion and copy to be timed",
                                          .run = run, .anchor = "func.func"};
