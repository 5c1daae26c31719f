// Brackets each fusion and kernel with the calls that time it, and says what it is and how many
// operations it does.
#include "dialects/hlo/hlo.h"
#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/context.h"
#include "lower/lowering.h"

enum { LONGEST_LABEL = 48 };

static bool is_control(th_op *op) {
  return th_op_kind(op) == TH_HLO_WHILE || th_op_kind(op) == TH_HLO_IF ||
         th_op_kind(op) == TH_HLO_CASE;
}

// Timings do not nest, and scalar code takes less time than reading the clock.
bool th_is_worth_timing(th_op *op) {
  for (th_op *parent = th_op_parent(op); !th_op_has_trait(parent, TH_FUNCTION);
       parent = th_op_parent(parent))
    if (!is_control(parent))
      return false;
  th_values results = th_op_results(op), operands = th_op_operands(op);
  switch (th_op_kind(op)) {
  case TH_HLO_BITCAST_CONVERT:
  case TH_HLO_BROADCAST_IN_DIM:
  case TH_HLO_CONSTANT:
  case TH_HLO_DYNAMIC_SLICE:
  case TH_HLO_IOTA:
  case TH_HLO_RESHAPE:
  case TH_HLO_REVERSE:
  case TH_HLO_SLICE:
  case TH_HLO_TRANSPOSE: return false;
  case TH_HLO_DYNAMIC_UPDATE_SLICE: return !th_is_tiny(th_op_operand_type(op, 1));
  default:
    return !is_control(op) && ((results.count && !th_is_tiny(th_value_type(results.at[0]))) ||
                               (operands.count && !th_is_tiny(th_value_type(operands.at[0]))));
  }
}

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

// The op's name, or those of the ops in a fusion: "dot_general+add+maximum".
static th_attr *label_of(th_op *op) {
  th_context *context = th_op_context(op);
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

void th_begin_timing(th_lowering *lowering, th_op *op) {
  th_op *call =
      th_loops_call(&lowering->loops, "th_rt_profile_begin", TH_PASS_ENV_AND_SITE, (th_values){0});
  th_op_set_attr(call, "tinyhlo.label", label_of(op));
}

void th_end_timing(th_lowering *lowering, th_op *op) {
  double operations = operations_of(op);
  th_value *count =
      th_loops_i64(&lowering->loops, operations > 0 && operations < 1e18 ? (int64_t)operations : 0);
  th_loops_call(&lowering->loops, "th_rt_profile_end", TH_PASS_ENV_AND_SITE, TH_VALUES(count));
}
