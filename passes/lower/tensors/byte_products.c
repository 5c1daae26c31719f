// The kernels take bytes whose depth is a multiple of four, and give sums of 32 bits.
#include "lower/tensors/byte_products.h"

#include "legalize/expand/accumulators.h"
#include "legalize/expand/expand.h"
#include "lower/kernels/product.h"

enum { FEWEST_RESULTS = 8 }; // of each batch, to fill some lanes

// The largest magnitude of an integer of up to 8 bits, or 0 for any other element.
static int64_t byte_magnitude(th_type *element) {
  if (th_type_kind(element) != TH_TYPE_INTEGER || th_type_width(element) > 8)
    return 0;
  return th_type_is_unsigned(element) ? 255 : 128;
}

bool th_is_exact_in_f32(th_op *op) {
  th_type *rhs = th_op_operand_type(op, 1), *result = th_value_element(th_op_result(op, 0));
  int64_t term =
      byte_magnitude(th_value_element(th_op_operand(op, 0))) * byte_magnitude(th_type_element(rhs));
  if (!term || th_type_kind(result) != TH_TYPE_INTEGER || th_type_is_int(result, 1) ||
      !th_type_count(rhs))
    return false;
  int64_t depth = 1;
  if (th_op_kind(op) == TH_HLO_CONVOLUTION) {
    depth =
        th_type_count(rhs) / th_type_dim(rhs, (int)th_hlo_conv_dims_of(op).kernel_output_feature);
  } else {
    th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
    for (int i = 0; i < dims.rhs_contracting.count; i++)
      depth *= th_type_dim(rhs, (int)dims.rhs_contracting.at[i]);
  }
  return depth <= (1 << 24) / term;
}

// The integers of up to 8 bits that the value is or extends, or NULL.
static th_value *bytes_behind(th_value *value) {
  th_op *op = th_value_op(value);
  th_type *element = th_value_element(value);
  if (byte_magnitude(element))
    return th_type_width(element) > 1 ? value : NULL;
  if (th_op_kind(op) != TH_HLO_CONVERT || th_type_kind(element) != TH_TYPE_INTEGER)
    return NULL;
  th_type *from = th_value_element(op->operands[0]);
  return byte_magnitude(from) && (th_type_is_unsigned(from) || !th_type_is_unsigned(element))
             ? bytes_behind(op->operands[0])
             : NULL;
}

static bool suits_kernel(th_op *op) {
  th_ints shape = th_result_shape(op);
  if (th_type_count(op->operands[0]->type) <= 0 || th_type_count(op->operands[1]->type) <= 0 ||
      th_ints_product(shape) <= 0)
    return false;
  if (th_op_kind(op) == TH_HLO_CONVOLUTION)
    return th_value_shape(op->operands[1]).at[th_hlo_conv_dims_of(op).kernel_input_feature] % 4 ==
               0 &&
           th_product_has_kernel(op);
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  int batch = dims.lhs_batching.count;
  return dims.lhs_contracting.count &&
         th_ints_product((th_ints){shape.at + batch, shape.count - batch}) >= FEWEST_RESULTS;
}

static th_value *pad_depth(th_builder *builder, th_value *operand, th_ints contracting) {
  th_dims low = th_dims_filled(th_value_shape(operand).count, 0), high = low;
  int64_t last = contracting.at[contracting.count - 1];
  high.at[last] = th_floor_mod(-th_value_shape(operand).at[last], 4);
  if (!high.at[last])
    return operand;
  return th_hlo_pad(builder, operand, th_expand_scalar(builder, th_value_element(operand), 0),
                    th_dims_ints(&low), th_dims_ints(&high), (th_ints){0});
}

// A convolution's operands must have one type. So the input moves by 128 into that of the weights,
// padding and all, and the result for a window of moved zeros comes off.
static th_value *convolve_mixed(th_builder *builder, th_op *op, th_value *input,
                                th_value *weights) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
  th_hlo_window window = th_hlo_window_of(op);
  th_type *byte = th_value_element(weights), *sum = th_type_get_int(th_op_context(op), 32);
  double zero = th_type_is_unsigned(byte) ? 128 : -128;
  input = th_hlo_bitcast_convert(builder, input, byte);
  input = th_hlo_binary(builder, TH_HLO_XOR, input, th_hlo_splat(builder, input->type, zero));
  input = th_expand_window_padding(builder, input, dims.input_spatial, &window, zero);
  th_dims one_window = th_dims_from(th_value_shape(input));
  one_window.at[dims.input_batch] = dims.batch_groups;
  for (int i = 0; i < dims.input_spatial.count; i++)
    one_window.at[dims.input_spatial.at[i]] = window.sizes.at[i];
  th_value *moved = th_hlo_convolution(builder, input, weights, &dims, &window, sum);
  th_value *zeros =
      th_hlo_splat(builder, th_type_with_shape(input->type, th_dims_ints(&one_window)), zero);
  th_value *excess = th_hlo_convolution(builder, zeros, weights, &dims, &(th_hlo_window){0}, sum);
  th_dims all = th_dims_iota(one_window.count);
  return th_hlo_binary(
      builder, TH_HLO_SUBTRACT, moved,
      th_hlo_broadcast_in_dim(builder, excess, th_result_shape(op), th_dims_ints(&all)));
}

bool th_multiply_bytes(th_builder *builder, th_op *op) {
  if (th_op_kind(op) != TH_HLO_DOT_GENERAL && th_op_kind(op) != TH_HLO_CONVOLUTION)
    return false;
  th_context *context = th_op_context(op);
  th_type *result = th_value_element(op->results[0]);
  th_value *bytes[] = {bytes_behind(op->operands[0]), bytes_behind(op->operands[1])};
  if (!bytes[0] || !bytes[1] || th_type_kind(result) != TH_TYPE_INTEGER ||
      th_type_is_int(result, 1) || th_type_width(result) > 32 || !suits_kernel(op))
    return false;
  for (int i = 0; i < 2; i++) {
    bool is_unsigned = th_type_is_unsigned(th_value_element(bytes[i]));
    bytes[i] =
        th_expand_convert(builder, bytes[i],
                          th_type_get_integer(context, 8, is_unsigned ? TH_UNSIGNED : TH_SIGNLESS));
    if (th_op_kind(op) == TH_HLO_DOT_GENERAL)
      bytes[i] = pad_depth(builder, bytes[i],
                           i ? th_hlo_dot_dims_of(op).rhs_contracting
                             : th_hlo_dot_dims_of(op).lhs_contracting);
  }
  if (th_op_kind(op) == TH_HLO_CONVOLUTION &&
      th_value_element(bytes[0]) != th_value_element(bytes[1])) {
    th_value_replace_uses(
        op->results[0],
        th_expand_convert(builder, convolve_mixed(builder, op, bytes[0], bytes[1]), result));
    return true;
  }
  th_op_set_operands(op, (th_values){bytes, 2});
  if (th_type_width(result) < 32)
    th_convert_result(builder, op, 0, th_type_get_int(context, 32));
  return true;
}
