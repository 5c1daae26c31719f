// A convolution is a call of its kernel, with the dimension numbers turned into strides.
#include "dialects/arith/arith.h"
#include "lower/kernels/elements.h"
#include "lower/kernels/product.h"
#include "lower/kernels/window.h"

typedef struct {
  th_hlo_conv_dims dims;
  th_hlo_window window;
  th_view lhs, rhs, result;
  bool is_readable;
} convolution;

static convolution convolution_of(const th_kernel *kernel) {
  convolution conv = {th_hlo_conv_dims_of(kernel->op), th_hlo_window_of(kernel->op),
                      .result = kernel->outputs.at[0]};
  conv.is_readable = th_product_elements(kernel, 0, conv.dims.input_feature, &conv.lhs);
  conv.is_readable &= th_product_elements(kernel, 1, conv.dims.kernel_input_feature, &conv.rhs);
  return conv;
}

static th_rt_window_dimension spatial_dimension(const convolution *conv, int index) {
  return th_window_dimension(&conv->window, index, conv->lhs, conv->dims.input_spatial.at[index],
                             conv->result, conv->dims.output_spatial.at[index]);
}

static bool describe(const th_kernel *kernel, th_product *product) {
  convolution conv = convolution_of(kernel);
  const th_hlo_conv_dims *dims = &conv.dims;
  th_view lhs = conv.lhs, rhs = conv.rhs, result = conv.result;
  th_rt_convolution_descriptor *described = &product->descriptor.convolution;
  *described = (th_rt_convolution_descriptor){
      .type = th_product_type(kernel->op),
      .feature_groups = dims->feature_groups,
      .batch_groups = dims->batch_groups,
      .batch = result.shape.at[dims->output_batch],
      .input_features = rhs.shape.at[dims->kernel_input_feature],
      .output_features = rhs.shape.at[dims->kernel_output_feature],
      .lhs_batch_stride = lhs.strides[dims->input_batch],
      .lhs_feature_stride = lhs.strides[dims->input_feature],
      .rhs_input_stride = rhs.strides[dims->kernel_input_feature],
      .rhs_output_stride = rhs.strides[dims->kernel_output_feature],
      .result_batch_stride = result.strides[dims->output_batch],
      .result_feature_stride = result.strides[dims->output_feature],
      .spatial_rank = dims->input_spatial.count,
  };
  for (int i = 0; i < described->spatial_rank; i++)
    described->spatial[i] = (th_rt_convolution_dimension){spatial_dimension(&conv, i),
                                                          rhs.strides[dims->kernel_spatial.at[i]],
                                                          conv.window.reversed >> i & 1};
  product->multiply = TH_RT_ROW(convolution);
  product->pack = TH_RT_ROW(convolution_pack);
  product->epilogue = &described->epilogue;
  product->rhs_packed = &described->rhs_packed;
  product->m = (th_result_axis){0};
  product->n = (th_result_axis){described->output_features, described->result_feature_stride};
  product->packed_count = th_rt_convolution_packed_size(described) *
                          th_rt_number_bytes(described->type) / th_type_size(rhs.element);
  product->packs_in_loops = true;
  product->packing.convolution = *described;
  return conv.is_readable;
}

static bool suits_kernel(const th_kernel *kernel) {
  return th_product_has_kernel(kernel->op) && th_product_suits(kernel);
}

static bool lay_out(th_layout *layout) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(layout->kernel.op);
  th_lay_out_words(layout, 0, dims.input_feature);
  th_lay_out_words(layout, 1, dims.kernel_input_feature);
  th_product product;
  describe(&layout->kernel, &product);
  // A depthwise kernel whose lanes go along the features loads the weights of a tap at once.
  const th_rt_convolution_descriptor *described = &product.descriptor.convolution;
  if (described->type < TH_RT_NUMBER_WORDS && described->feature_groups > 1 &&
      described->result_feature_stride == 1 && described->rhs_output_stride > 1) {
    th_dims order = th_dims_join(dims.kernel_spatial, TH_INTS(dims.kernel_input_feature),
                                 TH_INTS(dims.kernel_output_feature));
    th_layout_order(layout, layout->kernel.op->operands[1]->index, th_dims_ints(&order));
  }
  th_lay_out_epilogue(layout, &product);
  return true;
}

// ---- Scalar loops, for more spatial dimensions than the kernel has

th_scalar th_convolution_input(th_lowering *lowering, const th_kernel *kernel, th_value *const *out,
                               th_value *const *taps) {
  th_loops *loops = &lowering->loops;
  const convolution *conv = &(convolution){
      th_hlo_conv_dims_of(kernel->op), th_hlo_window_of(kernel->op), th_product_operand(kernel, 0),
      th_product_operand(kernel, 1), .result = kernel->outputs.at[0]};
  const th_hlo_conv_dims *dims = &conv->dims;
  th_view lhs = conv->lhs, rhs = conv->rhs;
  th_ints kernel_shape = rhs.shape;
  int64_t groups = dims->feature_groups * dims->batch_groups;
  th_value *group = th_loops_with(loops, TH_ARITH_DIVUI, out[dims->output_feature],
                                  kernel_shape.at[dims->kernel_output_feature] / groups);

  th_value *in[TH_MAX_RANK], *is_inside = NULL;
  th_sum batch = {0}, feature = {0};
  th_sum_add(&batch, out[dims->output_batch], 1);
  th_sum_add(&feature, taps[dims->kernel_input_feature], 1);
  if (dims->batch_groups > 1)
    th_sum_add(&batch, group, lhs.shape.at[dims->input_batch] / groups);
  else
    th_sum_add(&feature, group, kernel_shape.at[dims->kernel_input_feature]);
  in[dims->input_batch] = th_loops_sum(loops, &batch);
  in[dims->input_feature] = th_loops_sum(loops, &feature);
  for (int i = 0; i < dims->input_spatial.count; i++) {
    th_rt_window_dimension dimension = spatial_dimension(conv, i);
    th_value *tap = taps[dims->kernel_spatial.at[i]];
    if (conv->window.reversed >> i & 1)
      tap = th_loops_linear(loops, tap, -1, dimension.window_size - 1);
    in[dims->input_spatial.at[i]] =
        th_window_index(lowering, &dimension, out[dims->output_spatial.at[i]], tap, &is_inside);
  }
  return th_load_or(lowering, lhs, in, is_inside, th_scalar_zero(lowering, lhs.element));
}

static bool suits_loops(const th_kernel *kernel) {
  return !kernel->op->next->next && !th_fusion_packed(kernel->fusion) &&
         th_product_type(kernel->op) >= 0 && th_product_type(kernel->op) < TH_RT_NUMBER_WORDS;
}

static bool write_loops(th_lowering *lowering, const th_kernel *kernel) {
  th_loops *loops = &lowering->loops;
  const convolution conv = convolution_of(kernel);
  th_view result = conv.result;
  th_type *element = result.element;
  th_dims taps = th_dims_from(conv.rhs.shape);
  taps.at[conv.dims.kernel_output_feature] = 1;

  th_nest outer = th_loops_begin_nest(loops, result.shape, (th_values){0});
  th_value *sum = th_scalar_zero(lowering, element).real;
  th_nest inner = th_loops_begin_nest(loops, th_dims_ints(&taps), (th_values){&sum, 1});
  th_value *input = th_convolution_input(lowering, kernel, outer.indices, inner.indices).real;
  inner.indices[conv.dims.kernel_output_feature] = outer.indices[conv.dims.output_feature];
  th_value *term = th_scalar_binary(lowering, TH_HLO_MULTIPLY, element, input,
                                    th_load(lowering, conv.rhs, inner.indices).real);
  sum = th_scalar_binary(lowering, TH_HLO_ADD, element, inner.carried.at[0], term);
  sum = th_loops_end_nest(loops, &inner, (th_values){&sum, 1}).at[0];
  th_store(lowering, (th_scalar){sum, NULL}, result, outer.indices);
  th_loops_end_nest(loops, &outer, (th_values){0});
  return true;
}

const th_kernel_rule th_convolution_kernels[] = {
    {TH_HLO_CONVOLUTION, TH_CALLS(convolution), th_lower_product, suits_kernel, lay_out,
     .describe_product = describe},
    {TH_HLO_CONVOLUTION, "loops", write_loops, .suits = suits_loops},
    {0},
};
