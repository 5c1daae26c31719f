// A convolution is a call of its kernel, with the dimension numbers turned into strides.
#include "runtime/convolution.h"

#include "dialects/arith/arith.h"
#include "dialects/hlo/hlo.h"
#include "lower/ops/kernels.h"

typedef struct {
  th_hlo_conv_dims dims;
  th_hlo_window window;
  th_product *product;
} convolution;

static th_rt_window_dimension spatial_dimension(const convolution *conv, int index) {
  return th_window_dimension(&conv->window, index, conv->product->lhs,
                             conv->dims.input_spatial.at[index], conv->product->result,
                             conv->dims.output_spatial.at[index]);
}

static void call_kernel(th_lowering *lowering, const convolution *conv) {
  const th_hlo_conv_dims *dims = &conv->dims;
  const th_view *lhs = conv->product->lhs, *rhs = conv->product->rhs,
                *result = conv->product->result;
  th_rt_convolution_descriptor described = {
      .type = th_kernel_number_type(result->type),
      .feature_groups = dims->feature_groups,
      .batch_groups = dims->batch_groups,
      .batch = th_view_shape(result).at[dims->output_batch],
      .input_features = th_view_shape(rhs).at[dims->kernel_input_feature],
      .output_features = th_view_shape(rhs).at[dims->kernel_output_feature],
      .lhs_batch_stride = lhs->strides[dims->input_batch],
      .lhs_feature_stride = lhs->strides[dims->input_feature],
      .rhs_input_stride = rhs->strides[dims->kernel_input_feature],
      .rhs_output_stride = rhs->strides[dims->kernel_output_feature],
      .result_batch_stride = result->strides[dims->output_batch],
      .result_feature_stride = result->strides[dims->output_feature],
      .spatial_rank = dims->input_spatial.count,
  };
  for (int i = 0; i < described.spatial_rank; i++)
    described.spatial[i] = (th_rt_convolution_dimension){spatial_dimension(conv, i),
                                                         rhs->strides[dims->kernel_spatial.at[i]],
                                                         conv->window.reversed >> i & 1};
  th_describe_epilogue(lowering, conv->product, (th_result_axis){0},
                       (th_result_axis){described.output_features, described.result_feature_stride},
                       &described.epilogue);
  th_call_product(lowering, conv->product,
                  &(th_product_kernel){"th_rt_convolution", "th_rt_convolution_pack", &described,
                                       sizeof described, &described.rhs_packed,
                                       th_rt_convolution_packed_size(&described)});
}

// One product of the sum for the result's element at `out`. `taps` is an index of the kernel.
static th_value *term_at(th_lowering *lowering, const convolution *conv, th_value *const *out,
                         th_value **taps) {
  th_loops *loops = &lowering->loops;
  const th_hlo_conv_dims *dims = &conv->dims;
  const th_view *lhs = conv->product->lhs, *rhs = conv->product->rhs;
  th_ints kernel_shape = th_view_shape(rhs);
  int64_t groups = dims->feature_groups * dims->batch_groups;
  th_value *group = th_loops_with(loops, TH_ARITH_DIVUI, out[dims->output_feature],
                                  kernel_shape.at[dims->kernel_output_feature] / groups);

  th_value *in[TH_MAX_RANK], *is_inside = NULL;
  th_sum batch = {0}, feature = {0};
  th_sum_add(&batch, out[dims->output_batch], 1);
  th_sum_add(&feature, taps[dims->kernel_input_feature], 1);
  if (dims->batch_groups > 1)
    th_sum_add(&batch, group, th_view_shape(lhs).at[dims->input_batch] / groups);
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
  taps[dims->kernel_output_feature] = out[dims->output_feature];
  th_type *element = th_view_element(lhs);
  th_scalar input = th_load_or(lowering, lhs, in, is_inside, th_scalar_zero(lowering, element));
  return th_scalar_binary(lowering, TH_HLO_MULTIPLY, element, input.real,
                          th_load(lowering, rhs, taps).real);
}

// For more spatial dimensions than the kernel has.
static void write_loops(th_lowering *lowering, const convolution *conv) {
  th_loops *loops = &lowering->loops;
  const th_view *result = conv->product->result;
  th_type *element = th_view_element(result);
  th_dims taps = th_dims_from(th_view_shape(conv->product->rhs));
  taps.at[conv->dims.kernel_output_feature] = 1;

  th_nest outer = th_loops_begin_nest(loops, th_view_shape(result), (th_values){0});
  th_value *sum = th_scalar_zero(lowering, element).real;
  th_nest inner = th_loops_begin_nest(loops, th_dims_ints(&taps), (th_values){&sum, 1});
  th_value *term = term_at(lowering, conv, outer.indices, inner.indices);
  sum = th_scalar_binary(lowering, TH_HLO_ADD, element, inner.carried.at[0], term);
  sum = th_loops_end_nest(loops, &inner, (th_values){&sum, 1}).at[0];
  th_store(lowering, (th_scalar){sum, NULL}, result, outer.indices);
  th_loops_end_nest(loops, &outer, (th_values){0});
}

bool th_lower_convolution(th_lowering *lowering, th_product *product) {
  convolution conv = {th_hlo_conv_dims_of(product->op), th_hlo_window_of(product->op), product};
  if (conv.dims.input_spatial.count <= TH_RT_CONVOLUTION_MAX_SPATIAL_RANK)
    call_kernel(lowering, &conv);
  else
    write_loops(lowering, &conv);
  return true;
}

const th_lowering_rule th_lower_convolution_rules[] = {{TH_HLO_CONVOLUTION, th_lower_product}, {0}};
