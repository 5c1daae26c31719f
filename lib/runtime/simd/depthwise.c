// A depthwise convolution is a pooling with weights. The groups and the features within a group
// are two more axes of positions, and the input features one more axis of taps. Lanes go along the
// channels in NHWC, with a register of weights, and along a row in NCHW, with one weight for all.
#include "runtime/simd/depthwise.h"

#include "runtime/simd/window_lanes.h"

enum { DEPTHWISE_MAX_FEATURES = 4 };

typedef struct {
  const th_rt_output *output;
  const char *lhs, *rhs;
} depthwise_call;

TH_RT_INLINE void depthwise_sum(int64_t type, const th_rt_window_block *block, int64_t count,
                                int64_t lhs_stride, int64_t rhs_stride) {
  const depthwise_call *call = block->context;
  const int64_t bytes = th_rt_number_bytes(type);
  const th_rt_tap_axis line = block->line;
  for (th_rt_window_cursor cursor = {0, 0}; cursor.row < block->rows;) {
    const char *lhs[TH_RT_WINDOW_GROUP], *rhs[TH_RT_WINDOW_GROUP];
    char *result[TH_RT_WINDOW_GROUP];
    th_rt_numbers sums[TH_RT_WINDOW_GROUP];
    TH_RT_UNROLL(4)
    for (int i = 0; i < TH_RT_WINDOW_GROUP; i++) {
      th_rt_window_cursor at = th_rt_window_next(block, count, &cursor);
      lhs[i] = call->lhs + th_rt_window_offset(type, block->input, at);
      rhs[i] = call->rhs + th_rt_window_offset(type, block->companion, at);
      result[i] = call->output->data + th_rt_window_offset(type, block->result, at);
      sums[i] = th_rt_numbers_zero();
    }
    for (int64_t l = 0; l < block->lines; l++) {
      th_rt_tap tap = th_rt_line_start(block, l);
      for (int64_t left = line.size; left; left--) {
        TH_RT_UNROLL(4)
        for (int i = 0; i < TH_RT_WINDOW_GROUP; i++)
          sums[i] = th_rt_numbers_fma(
              type, th_rt_numbers_read(type, lhs[i] + tap.input * bytes, lhs_stride, count),
              th_rt_numbers_read(type, rhs[i] + tap.companion * bytes, rhs_stride, count), sums[i]);
        tap.input += line.stride.input;
        tap.companion += line.stride.companion;
      }
    }
    TH_RT_UNROLL(4)
    for (int i = 0; i < TH_RT_WINDOW_GROUP; i++)
      th_rt_numbers_write(type, result[i], block->result.column_stride, count, sums[i]);
  }
}

TH_RT_INLINE void depthwise_block(int64_t type, const th_rt_window_block *block) {
  const int64_t lanes = th_rt_numbers_count(type);
  int64_t lhs_stride = block->input.column_stride, rhs_stride = block->companion.column_stride;
  bool dense = type == TH_RT_NUMBER_F32 && block->columns >= lanes && lhs_stride == 1;
  if (dense && rhs_stride == 1)
    depthwise_sum(type, block, lanes, 1, 1);
  else if (dense && rhs_stride == 0)
    depthwise_sum(type, block, lanes, 1, 0);
  else
    depthwise_sum(type, block, th_rt_min(lanes, block->columns), lhs_stride, rhs_stride);
  const depthwise_call *call = block->context;
  th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS] = {
      [TH_RT_EPILOGUE_ALONG_N] = block->feature, [TH_RT_EPILOGUE_FULL] = block->result};
  TH_RT_NAME(th_rt_apply_epilogue)(call->output, places, block->rows, block->columns);
}
TH_RT_SPECIALIZE(depthwise_block, th_rt_window_block)

// Whether the weights are finite from `offset` on, along the axes from `axis` on.
static bool depthwise_is_finite(int64_t type, const char *rhs, const th_rt_tap_axis *axes,
                                int64_t rank) {
  int64_t step = axes->stride.companion * th_rt_number_bytes(type);
  bool finite = true;
  if (rank > 1)
    for (int64_t i = 0; i < axes->size; i++)
      finite &= depthwise_is_finite(type, rhs + i * step, axes + 1, rank - 1);
  else if (type == TH_RT_NUMBER_F32)
    for (int64_t i = 0; i < axes->size; i++)
      finite &= isfinite(*(const float *)(rhs + i * step)) != 0;
  else if (type == TH_RT_NUMBER_F64)
    for (int64_t i = 0; i < axes->size; i++)
      finite &= isfinite(*(const double *)(rhs + i * step)) != 0;
  return finite;
}

// The walk skips padding and holes, which is right only if zero times each weight is zero.
static bool depthwise_may_skip(const th_rt_convolution_descriptor *descriptor, const void *rhs) {
  th_rt_tap_axis axes[TH_RT_CONVOLUTION_MAX_SPATIAL_RANK + 2] = {
      {descriptor->input_features, {0, descriptor->rhs_input_stride}}};
  int64_t rank = 1;
  for (int64_t i = 0; i < descriptor->spatial_rank; i++)
    axes[rank++] = (th_rt_tap_axis){descriptor->spatial[i].window.window_size,
                                    {0, descriptor->spatial[i].rhs_stride}};
  axes[rank++] = (th_rt_tap_axis){descriptor->output_features, {0, descriptor->rhs_output_stride}};
  return depthwise_is_finite(descriptor->type, rhs, axes, rank);
}

TH_RT_KERNEL bool TH_RT_NAME(th_rt_try_depthwise)(th_rt_env *env,
                                                  const th_rt_convolution_descriptor *descriptor,
                                                  const th_rt_output *output, const void *lhs,
                                                  const void *rhs) {
  int64_t groups = descriptor->feature_groups * descriptor->batch_groups;
  int64_t features = descriptor->output_features / groups;
  bool one_channel = descriptor->output_features == 1 && descriptor->input_features == 1;
  if ((groups == 1 && !one_channel) || features > DEPTHWISE_MAX_FEATURES ||
      !depthwise_may_skip(descriptor, rhs))
    return false;

  depthwise_call call = {output, lhs, rhs};
  th_rt_walk walk = {.kernel = depthwise_block_by_type[descriptor->type], .context = &call};
  th_rt_walk_axis inputs = {
      th_rt_no_window(descriptor->input_features, descriptor->lhs_feature_stride, 0), 0,
      descriptor->rhs_input_stride, 0};
  inputs.window.window_size = descriptor->input_features;
  inputs.window.result_size = 1;
  walk.axes[walk.rank++] = inputs;
  walk.axes[walk.rank++] =
      (th_rt_walk_axis){th_rt_no_window(descriptor->batch, descriptor->lhs_batch_stride,
                                        descriptor->result_batch_stride),
                        0, 0, 0};
  for (int64_t i = 0; i < descriptor->spatial_rank; i++) {
    const th_rt_convolution_dimension *dimension = &descriptor->spatial[i];
    walk.axes[walk.rank++] =
        (th_rt_walk_axis){dimension->window, 0,
                          dimension->reversed ? -dimension->rhs_stride : dimension->rhs_stride, 0};
    if (dimension->reversed)
      walk.companion_offset += (dimension->window.window_size - 1) * dimension->rhs_stride;
  }
  walk.axes[walk.rank++] =
      (th_rt_walk_axis){th_rt_no_window(groups, th_rt_lhs_group_stride(descriptor),
                                        features * descriptor->result_feature_stride),
                        features * descriptor->rhs_output_stride, 0, features};
  walk.axes[walk.rank++] =
      (th_rt_walk_axis){th_rt_no_window(features, 0, descriptor->result_feature_stride),
                        descriptor->rhs_output_stride, 0, 1};
  th_rt_walk_windows(env, &walk);
  return true;
}
