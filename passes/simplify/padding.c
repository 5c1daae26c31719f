// Folds a pad into the padding of the window that reads it:
//
//   reduce_window(pad(x, v), v)  =>  reduce_window(x, v), with more padding
//   convolution(pad(x, 0), k)    =>  convolution(x, k), with more padding
//
// A convert may stand between the pad and the window.
#include "simplify/rules.h"

#include "interp/interp.h"

typedef struct {
  th_op *pad;     // NULL if the operand is not padded
  th_op *convert; // or NULL
} padded;

static padded padding_of(th_value *operand) {
  th_op *convert = th_defined_by(operand, TH_HLO_CONVERT);
  return (padded){th_defined_by(convert ? convert->operands[0] : operand, TH_HLO_PAD), convert};
}

static th_ints low_padding(th_op *pad) { return th_op_ints(pad, "edge_padding_low"); }
static th_ints high_padding(th_op *pad) { return th_op_ints(pad, "edge_padding_high"); }

// The constant that the window sees in the padding, as a tensor of rank 0, or NULL.
static th_attr *constant_fill(padded input) {
  th_attr *fill = th_splat_constant(input.pad->operands[1]);
  if (!fill || !input.convert)
    return fill;
  fill = th_attr_with_type(fill, input.pad->results[0]->type);
  if (!th_interp_fold(input.convert, TH_ATTRS(fill), TH_MAX_RANK, &fill) || !th_attr_is_splat(fill))
    return NULL;
  return th_attr_with_type(fill, th_type_with_shape(th_attr_type(fill), (th_ints){0}));
}

static bool is_filled_with(padded input, th_value *value) {
  th_op *converted = input.convert ? th_defined_by(value, TH_HLO_CONVERT) : NULL;
  th_attr *fill = constant_fill(input);
  if (fill && fill == th_value_constant(value))
    return true;
  if (input.convert)
    return converted && th_same_value(converted->operands[0], input.pad->operands[1]);
  return value == input.pad->operands[1];
}

static bool is_filled_with_zero(padded input) {
  th_attr *fill = constant_fill(input);
  if (!fill || th_type_is_float(th_type_element(th_attr_type(fill)), TH_F8E8M0FNU))
    return false;
  th_text bytes = th_attr_data(fill);
  for (size_t i = 0; i < bytes.size; i++)
    if (bytes.at[i])
      return false;
  return true;
}

static bool add_side(th_op *op, th_ints pad, th_ints own, th_ints dimensions, th_dims *sum) {
  *sum = th_dims_from(own);
  for (int i = 0; i < pad.count; i++) {
    int at = th_ints_find(dimensions, i);
    if (pad.at[i] < 0)
      return th_decline(op, "not folding pad: it has negative padding");
    if (pad.at[i] && at < 0)
      return th_decline(op, "not folding pad: it pads a batch or feature dimension");
    if (pad.at[i] && own.at[at] < 0)
      return th_decline(op, "not folding pad: the window's padding is negative on a side that the "
                            "pad extends");
    if (pad.at[i] && !th_checked_add(own.at[at], pad.at[i], &sum->at[at]))
      return false;
  }
  return true;
}

// The padding of the window over `dimensions` and that of `pad`, together.
static bool combine_padding(th_op *op, th_op *pad, th_ints dimensions, th_dims *low,
                            th_dims *high) {
  th_hlo_window window = th_hlo_window_of(op);
  if (!th_ints_all(window.base_dilations, 1) || !th_ints_all(window.window_dilations, 1))
    return th_decline(op, "not folding pad: the window is dilated");
  if (!th_ints_all(th_op_ints(pad, "interior_padding"), 0))
    return th_decline(op, "not folding pad: it has interior padding");
  return add_side(op, low_padding(pad), window.padding_low, dimensions, low) &&
         add_side(op, high_padding(pad), window.padding_high, dimensions, high);
}

// Has the first `count` operands bypass their pads, and the window pad them instead.
static bool absorb_pads(th_builder *builder, th_op *op, int count, const th_dims *low,
                        const th_dims *high) {
  for (int i = 0; i < count; i++) {
    padded input = padding_of(op->operands[i]);
    th_value *source = input.pad->operands[0];
    if (input.convert)
      source = th_hlo_convert(builder, source, th_value_element(op->operands[i]));
    if (!source)
      return false;
    th_op_set_operand(op, i, source);
  }
  th_op_set_attr(op, "padding",
                 th_hlo_padding_attr(builder, th_dims_ints(low), th_dims_ints(high)));
  return true;
}

static bool pads_alike(th_op *a, th_op *b) {
  return b && th_ints_equal(low_padding(a), low_padding(b)) &&
         th_ints_equal(high_padding(a), high_padding(b)) &&
         th_ints_equal(th_op_ints(a, "interior_padding"), th_op_ints(b, "interior_padding"));
}

static bool fold_pad_into_reduce_window(th_builder *builder, th_op *op) {
  int count = op->result_count;
  th_op *pad = NULL;
  for (int i = 0; i < count && !pad; i++)
    pad = padding_of(op->operands[i]).pad;
  th_dims all = th_dims_iota(th_result_shape(op).count), low, high;
  if (!pad || !combine_padding(op, pad, th_dims_ints(&all), &low, &high))
    return false;
  for (int i = 0; i < count; i++) {
    padded input = padding_of(op->operands[i]);
    if (!pads_alike(pad, input.pad))
      return th_decline(op, "not folding pad: the inputs are not all padded alike");
    if (!is_filled_with(input, op->operands[count + i]))
      return th_decline(op, "not folding pad: its value is not the init value");
  }
  return absorb_pads(builder, op, count, &low, &high);
}

static bool fold_pad_into_convolution(th_builder *builder, th_op *op) {
  padded input = padding_of(op->operands[0]);
  th_dims low, high;
  if (!input.pad ||
      !combine_padding(op, input.pad, th_hlo_conv_dims_of(op).input_spatial, &low, &high))
    return false;
  if (!is_filled_with_zero(input))
    return th_decline(op, "not folding pad: its value is not zero");
  return absorb_pads(builder, op, 1, &low, &high);
}

const th_rule th_padding_rules[] = {
    {TH_HLO_REDUCE_WINDOW, TH_REWRITE(fold_pad_into_reduce_window)},
    {TH_HLO_CONVOLUTION, TH_REWRITE(fold_pad_into_convolution)},
    {0},
};
