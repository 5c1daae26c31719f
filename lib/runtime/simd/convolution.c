// A convolution is a product for each group:
//
//   result[(batch, position), output feature] =
//       windows[(batch, position), (tap, input feature)] * rhs[(tap, input feature), output
//       feature]
//
// The windows are a view of lhs, of which the product gathers a block at a time. Axes are ordered
// by their strides, so NHWC, NCHW and the transposed forms that gradients use all come out as runs
// of contiguous elements. Groups too narrow to fill a tile go to the depthwise kernel instead.
#include "runtime/convolution.h"

#include "runtime/simd/depthwise.h"
#include "runtime/simd/numbers.h"
#include "runtime/simd/product.h"

enum { CONVOLUTION_NARROW_GROUP = 4 }; // output features, from a single input feature

// An axis of the windows, with its stride in the other buffer that has it: the result or rhs.
typedef struct {
  th_rt_axis in_lhs;
  int64_t other_stride, order;
} convolution_axis;

typedef struct {
  int64_t count;
  convolution_axis axes[TH_RT_CONVOLUTION_MAX_SPATIAL_RANK + 1];
} convolution_axes;

// Keeps the axes in falling order of `stride`, and leaves out those of size 1.
static void convolution_insert(convolution_axes *list, th_rt_axis in_lhs, int64_t other_stride,
                               int64_t stride) {
  if (in_lhs.size == 1)
    return;
  int64_t at = list->count++;
  for (; at > 0 && list->axes[at - 1].order < th_rt_magnitude(stride); at--)
    list->axes[at] = list->axes[at - 1];
  list->axes[at] = (convolution_axis){in_lhs, other_stride, th_rt_magnitude(stride)};
}

// Gives `lhs` a bound for a dimension whose windows touch padding or holes. Returns the axis that
// moves one index along the dilated dimension.
static th_rt_axis convolution_bound(th_rt_view *lhs, const th_rt_window_dimension *window) {
  int64_t limit = window->input_size ? (window->input_size - 1) * window->base_dilation + 1 : 0;
  int64_t last = (window->result_size - 1) * window->stride +
                 (window->window_size - 1) * window->window_dilation - window->padding_low;
  bool dilated = window->base_dilation > 1;
  th_rt_axis unit = {1, dilated ? 0 : window->input_stride, TH_RT_UNBOUNDED, 0};
  lhs->origin.offset -= window->padding_low * unit.stride;
  if (!dilated && window->padding_low <= 0 && last < limit)
    return unit;
  unit.bound = lhs->bound_count++;
  unit.step = 1;
  lhs->origin.coordinates[unit.bound] = -window->padding_low;
  lhs->bounds[unit.bound] =
      (th_rt_bound){limit, window->base_dilation, dilated ? window->input_stride : 0};
  return unit;
}

// An axis of size 1 is never stepped along, so its factor may be too large to multiply by.
static th_rt_axis convolution_scale(th_rt_axis unit, int64_t size, int64_t factor) {
  factor = size > 1 ? factor : 1;
  return (th_rt_axis){size, unit.stride * factor, unit.bound, unit.step * factor};
}

static void convolution_add_batch(th_rt_product *product, th_rt_axis in_lhs, int64_t rhs_stride,
                                  int64_t result_stride, int64_t feature_step) {
  product->lhs.batch.axes[product->lhs.batch.rank++] = in_lhs;
  th_rt_space_append(&product->rhs.batch, in_lhs.size, rhs_stride);
  th_rt_space_append(&product->result_batch, in_lhs.size, result_stride);
  th_rt_space_append(&product->vector_batch, in_lhs.size, feature_step);
}

// The innermost positions that have a single stride in the result are a run of m. The others are
// more runs if the lanes go along the features, and else batches.
static void convolution_add_positions(th_rt_product *product, const convolution_axes *positions) {
  const convolution_axis *axes = positions->axes;
  int64_t first = th_rt_max(positions->count - 1, 0);
  while (first > 0 &&
         axes[first - 1].other_stride == axes[first].other_stride * axes[first].in_lhs.size)
    first--;
  product->m_stride = 0;
  bool along_positions =
      positions->count && axes[positions->count - 1].other_stride == 1 && product->n_stride != 1;
  bool in_runs = !along_positions && th_rt_space_size(&product->rhs.free) > 1;
  for (int64_t i = 0; i < positions->count; i++) {
    if (i < first && !in_runs) {
      convolution_add_batch(product, axes[i].in_lhs, 0, axes[i].other_stride, 0);
      continue;
    }
    if (i < first)
      th_rt_space_append(&product->m_runs, axes[i].in_lhs.size, axes[i].other_stride);
    product->lhs.free.axes[product->lhs.free.rank++] = axes[i].in_lhs;
    product->m_stride = axes[i].other_stride;
  }
}

static void convolution_describe(const th_rt_convolution_descriptor *descriptor,
                                 th_rt_product *product) {
  convolution_axes positions, taps;
  positions.count = taps.count = 0;
  convolution_insert(
      &positions, (th_rt_axis){descriptor->batch, descriptor->lhs_batch_stride, TH_RT_UNBOUNDED, 0},
      descriptor->result_batch_stride, descriptor->result_batch_stride);
  convolution_insert(
      &taps,
      (th_rt_axis){descriptor->input_features, descriptor->lhs_feature_stride, TH_RT_UNBOUNDED, 0},
      descriptor->rhs_input_stride, descriptor->lhs_feature_stride);
  for (int64_t i = 0; i < descriptor->spatial_rank; i++) {
    const th_rt_convolution_dimension *dimension = &descriptor->spatial[i];
    const th_rt_window_dimension *window = &dimension->window;
    th_rt_axis unit = convolution_bound(&product->lhs, window);
    convolution_insert(&positions, convolution_scale(unit, window->result_size, window->stride),
                       window->result_stride, window->result_stride);
    convolution_insert(&taps, convolution_scale(unit, window->window_size, window->window_dilation),
                       dimension->reversed ? -dimension->rhs_stride : dimension->rhs_stride,
                       window->input_stride);
    if (dimension->reversed)
      product->rhs.origin.offset += (window->window_size - 1) * dimension->rhs_stride;
  }
  for (int64_t i = 0; i < taps.count; i++) {
    product->lhs.depth.axes[product->lhs.depth.rank++] = taps.axes[i].in_lhs;
    th_rt_space_append(&product->rhs.depth, taps.axes[i].in_lhs.size, taps.axes[i].other_stride);
  }

  int64_t groups = descriptor->feature_groups * descriptor->batch_groups;
  int64_t features = descriptor->output_features / groups;
  th_rt_space_append(&product->rhs.free, features, descriptor->rhs_output_stride);
  product->n_stride = descriptor->result_feature_stride;
  convolution_add_batch(
      product, (th_rt_axis){groups, th_rt_lhs_group_stride(descriptor), TH_RT_UNBOUNDED, 0},
      features * descriptor->rhs_output_stride, features * descriptor->result_feature_stride,
      features);
  convolution_add_positions(product, &positions);
}

// Whether all the elements that `rank` axes reach from `data` are finite.
static bool convolution_is_finite(int64_t type, const char *data, const th_rt_axis *axes,
                                  int64_t rank) {
  int64_t step = axes->stride * th_rt_number_bytes(type);
  bool finite = true;
  if (rank > 1)
    for (int64_t i = 0; i < axes->size; i++)
      finite &= convolution_is_finite(type, data + i * step, axes + 1, rank - 1);
  if (rank > 1 || type > TH_RT_NUMBER_F64)
    return finite;
  // Zero times a finite number is a zero.
  const int64_t lanes = th_rt_numbers_count(type);
  th_rt_numbers zero = th_rt_numbers_zero(), sum = zero;
  for (int64_t i = 0; i < axes->size; i += lanes)
    sum = th_rt_numbers_fma(
        type, zero,
        th_rt_numbers_read(type, data + i * step, axes->stride, th_rt_min(lanes, axes->size - i)),
        sum);
  return memcmp(&sum, &zero, (size_t)(lanes * th_rt_number_bytes(type))) == 0;
}

// Skipping padding and holes is right only if zero times each weight is zero.
static bool convolution_may_skip(const th_rt_convolution_descriptor *descriptor, const void *rhs) {
  th_rt_space weights = {0};
  th_rt_space_append(&weights, descriptor->input_features, descriptor->rhs_input_stride);
  for (int64_t i = 0; i < descriptor->spatial_rank; i++)
    th_rt_space_append(&weights, descriptor->spatial[i].window.window_size,
                       descriptor->spatial[i].rhs_stride);
  th_rt_space_append(&weights, descriptor->output_features, descriptor->rhs_output_stride);
  return convolution_is_finite(descriptor->type, rhs, weights.axes, weights.rank);
}

// `result_offset` moves the result and the epilogue's full operands alike.
static void convolution_multiply(th_rt_env *env, const th_rt_convolution_descriptor *descriptor,
                                 const th_rt_output *output, const void *lhs, const void *rhs,
                                 int64_t result_offset) {
  th_rt_product product;
  th_rt_product_init(&product, descriptor->type, *output, lhs, rhs, descriptor->rhs_packed);
  product.result_offset = result_offset;
  convolution_describe(descriptor, &product);
  TH_RT_NAME(th_rt_run_product)(env, &product);
}

static int64_t convolution_first_dilated(const th_rt_convolution_descriptor *descriptor) {
  for (int64_t i = 0; i < descriptor->spatial_rank; i++)
    if (descriptor->spatial[i].window.base_dilation > 1)
      return i;
  return -1;
}

static int64_t convolution_common_divisor(int64_t a, int64_t b) {
  return b ? convolution_common_divisor(b, a % b) : a;
}

// With lhs dilated, positions a period apart meet elements under the same taps. Each such phase is
// an undilated convolution with a smaller window, so no time goes into multiplying the holes.
static void convolution_by_phases(th_rt_env *env, const th_rt_convolution_descriptor *descriptor,
                                  const th_rt_output *output, const void *lhs, const char *rhs,
                                  int64_t result_offset) {
  int64_t i = convolution_first_dilated(descriptor);
  if (i < 0) {
    convolution_multiply(env, descriptor, output, lhs, rhs, result_offset);
    return;
  }
  const th_rt_convolution_dimension *whole = &descriptor->spatial[i];
  const th_rt_window_dimension *window = &whole->window;
  int64_t base = window->base_dilation, spacing = window->window_dilation;
  int64_t period = base / convolution_common_divisor(base, window->stride);
  int64_t tap_period = base / convolution_common_divisor(base, spacing);
  th_rt_convolution_descriptor part = *descriptor;
  for (int64_t phase = 0; phase < th_rt_min(period, window->result_size); phase++) {
    int64_t start = phase * window->stride - window->padding_low, tap = 0;
    while (tap < window->window_size && (start + tap * spacing) % base)
      tap++;
    int64_t taps = th_rt_divide_up(window->window_size - tap, tap_period);
    part.spatial[i] = (th_rt_convolution_dimension){
        .window = {.input_size = window->input_size,
                   .input_stride = window->input_stride,
                   .result_size = th_rt_divide_up(window->result_size - phase, period),
                   .result_stride = period * window->result_stride,
                   .window_size = taps,
                   .stride = period * window->stride / base,
                   .padding_low = -(start + tap * spacing) / base,
                   .base_dilation = 1,
                   .window_dilation = tap_period * spacing / base},
        .rhs_stride = tap_period * (whole->reversed ? -whole->rhs_stride : whole->rhs_stride)};
    int64_t weight = !taps ? 0 : whole->reversed ? window->window_size - 1 - tap : tap;
    convolution_by_phases(env, &part, output, lhs,
                          rhs + weight * whole->rhs_stride * th_rt_number_bytes(descriptor->type),
                          result_offset + phase * window->result_stride);
  }
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_convolution)(th_rt_env *env,
                                                const th_rt_convolution_descriptor *descriptor,
                                                void *result, const void *lhs, const void *rhs,
                                                const void *extra0, const void *extra1,
                                                const void *extra2, const void *extra3) {
  th_rt_output output = {th_rt_result_type(descriptor->type),
                         result,
                         &descriptor->epilogue,
                         {extra0, extra1, extra2, extra3}};
  int64_t groups = descriptor->feature_groups * descriptor->batch_groups;
  bool one_channel = descriptor->output_features == 1 && descriptor->input_features == 1;
  int64_t most = descriptor->input_features == 1 ? CONVOLUTION_NARROW_GROUP : 1;
  bool narrow = one_channel || (groups > 1 && descriptor->output_features <= groups * most);
  if (narrow && descriptor->type < TH_RT_NUMBER_WORDS && convolution_may_skip(descriptor, rhs))
    TH_RT_NAME(th_rt_depthwise)(env, descriptor, &output, lhs, rhs);
  else if (convolution_first_dilated(descriptor) >= 0 && convolution_may_skip(descriptor, rhs))
    convolution_by_phases(env, descriptor, &output, lhs, rhs, 0);
  else
    convolution_multiply(env, descriptor, &output, lhs, rhs, 0);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_convolution_pack)(th_rt_env *env,
                                                     const th_rt_convolution_descriptor *descriptor,
                                                     void *packed, const void *rhs) {
  th_rt_product product;
  th_rt_product_init(&product, descriptor->type, (th_rt_output){0}, NULL, rhs, false);
  convolution_describe(descriptor, &product);
  TH_RT_NAME(th_rt_pack_view)(env, th_rt_result_type(descriptor->type), &product.rhs, packed);
}
