// A depthwise convolution is a pooling with weights. The groups and the features within a group
// are two more axes of positions, and the input features one more axis of taps. Lanes go along the
// channels in NHWC, with a register of weights, and along a row in NCHW, with one weight for all.
#include "runtime/simd/depthwise.h"

#include "runtime/simd/finishing.h"
#include "runtime/window_walk.h"

enum { DEPTHWISE_ROWS = 6 };

typedef struct {
  const th_rt_output *output;
  const char *lhs, *rhs;
} depthwise_call;

// Does a register of `count` positions in each of `rows` rows, which share their weights.
TH_RT_INLINE void depthwise_registers(int64_t type, int rows, const th_rt_window_block *block,
                                      int64_t row, int64_t column, int64_t count,
                                      int64_t lhs_stride) {
  const depthwise_call *call = block->context;
  const int64_t bytes = th_rt_number_bytes(type), pitch = block->input.row_stride * bytes;
  const char *lhs = call->lhs + th_rt_place(block->input, row, column) * bytes;
  const char *rhs = call->rhs + th_rt_place(block->companion, row, column) * bytes;
  th_rt_numbers sums[DEPTHWISE_ROWS];
  TH_RT_UNROLL(6)
  for (int i = 0; i < rows; i++)
    sums[i] = th_rt_numbers_zero();
  for (int64_t line = 0; line < block->lines; line++) {
    th_rt_tap tap = th_rt_line_start(block, line);
    for (int64_t left = block->line.size; left; left--) {
      th_rt_numbers weights = th_rt_numbers_read(type, rhs + tap.companion * bytes,
                                                 block->companion.column_stride, count);
      TH_RT_UNROLL(6)
      for (int i = 0; i < rows; i++)
        sums[i] = th_rt_numbers_fma(
            type, th_rt_numbers_read(type, lhs + tap.input * bytes + i * pitch, lhs_stride, count),
            weights, sums[i]);
      tap.input += block->line.stride.input;
      tap.companion += block->line.stride.companion;
    }
  }
  const th_rt_placement place = block->result;
  char *result = call->output->data + th_rt_place(place, row, column) * bytes;
  TH_RT_UNROLL(6)
  for (int i = 0; i < rows; i++)
    th_rt_numbers_write(type, result + i * place.row_stride * bytes, place.column_stride, count,
                        sums[i]);
}

// The last registers of a row or a column overlap those before them.
TH_RT_INLINE void depthwise_sum(int64_t type, int rows, const th_rt_window_block *block,
                                int64_t count, int64_t lhs_stride) {
  for (int64_t row = 0; row < block->rows; row += rows)
    for (int64_t column = 0; column < block->columns; column += count)
      depthwise_registers(type, rows, block, th_rt_min(row, block->rows - rows),
                          th_rt_min(column, block->columns - count), count, lhs_stride);
}

// For windows with too many taps to add one after another, as in the gradient of a filter.
TH_RT_INLINE th_rt_numbers depthwise_long_sum(int64_t type, const th_rt_window_block *block,
                                              const char *lhs, const char *rhs, int64_t count) {
  const int64_t bytes = th_rt_number_bytes(type);
  th_rt_long_sum sum = th_rt_long_sum_start(type);
  sum.block = th_rt_numbers_zero();
  for (int64_t line = 0; line < block->lines; line++) {
    th_rt_tap tap = th_rt_line_start(block, line);
    for (int64_t left = block->line.size; left; left--) {
      th_rt_numbers input =
          th_rt_numbers_read(type, lhs + tap.input * bytes, block->input.column_stride, count);
      th_rt_numbers weights = th_rt_numbers_read(type, rhs + tap.companion * bytes,
                                                 block->companion.column_stride, count);
      th_rt_long_sum_add(type, &sum, th_rt_numbers_multiply(type, input, weights));
      tap.input += block->line.stride.input;
      tap.companion += block->line.stride.companion;
    }
  }
  return th_rt_long_sum_value(type, &sum);
}

TH_RT_INLINE void depthwise_wide(int64_t type, const th_rt_window_block *block) {
  const depthwise_call *call = block->context;
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  for (int64_t row = 0; row < block->rows; row++)
    for (int64_t column = 0; column < block->columns; column += lanes) {
      int64_t count = th_rt_min(lanes, block->columns - column);
      th_rt_numbers sum = depthwise_long_sum(
          type, block, call->lhs + th_rt_place(block->input, row, column) * bytes,
          call->rhs + th_rt_place(block->companion, row, column) * bytes, count);
      th_rt_numbers_write(type,
                          call->output->data + th_rt_place(block->result, row, column) * bytes,
                          block->result.column_stride, count, sum);
    }
}

// ---- Channels of f32 that are neighbours in every buffer, as in NHWC

enum { DEPTHWISE_MOST_TAPS = 64, DEPTHWISE_TILE = 12 };

typedef struct {
  const float *lhs, *rhs;
  float *result;
  int64_t taps;
  th_rt_tap offsets[DEPTHWISE_MOST_TAPS];
  th_rt_finishing finishing;
} depthwise_channels;

// The last tiles of a row or a column overlap those before them.
TH_RT_INLINE void depthwise_tiles(int rows, int vectors, const th_rt_window_block *block,
                                  const depthwise_channels *job) {
  const int64_t lanes = TH_RT_LANES(f32), pitch = block->input.row_stride,
                result_pitch = block->result.row_stride;
  for (int64_t down = 0; down < block->rows; down += rows)
    for (int64_t across = 0; across < block->columns; across += vectors * lanes) {
      int64_t row = th_rt_min(down, block->rows - rows),
              column = th_rt_min(across, block->columns - vectors * lanes);
      th_rt_numbers sums[DEPTHWISE_TILE];
      TH_RT_UNROLL(12)
      for (int i = 0; i < rows * vectors; i++)
        sums[i] = th_rt_numbers_zero();
      for (int64_t tap = 0; tap < job->taps; tap++) {
        const float *lhs = job->lhs + row * pitch + column + job->offsets[tap].input;
        const float *rhs = job->rhs + column + job->offsets[tap].companion;
        TH_RT_UNROLL(12)
        for (int i = 0; i < rows * vectors; i++)
          sums[i] = TH_RT_FROM(
              f32,
              th_rt_fma_f32(th_rt_load_f32(lhs + i / vectors * pitch + i % vectors * lanes),
                            th_rt_load_f32(rhs + i % vectors * lanes), TH_RT_AS(f32, sums[i])));
      }
      th_rt_finish(&job->finishing, sums, rows, vectors, (th_rt_corner){row, column, rows, lanes});
      TH_RT_UNROLL(12)
      for (int i = 0; i < rows * vectors; i++)
        th_rt_store_f32(job->result + (row + i / vectors) * result_pitch + column +
                            i % vectors * lanes,
                        TH_RT_AS(f32, sums[i]));
    }
}

// Returns false, and does nothing, for any other block.
static bool depthwise_by_channels(const th_rt_window_block *block, const th_rt_placement *places) {
  const depthwise_call *call = block->context;
  depthwise_channels job;
  if (block->input.column_stride != 1 || block->companion.column_stride != 1 ||
      block->companion.row_stride || block->result.column_stride != 1 ||
      block->columns < 2 * TH_RT_LANES(f32) ||
      block->lines * block->line.size > DEPTHWISE_MOST_TAPS ||
      !TH_RT_NAME(th_rt_prepare_finishing)(call->output, places, &job.finishing))
    return false;
  job.lhs = (const float *)call->lhs + block->input.offset;
  job.rhs = (const float *)call->rhs + block->companion.offset;
  job.result = (float *)call->output->data + block->result.offset;
  job.taps = 0;
  for (int64_t line = 0; line < block->lines; line++) {
    th_rt_tap start = th_rt_line_start(block, line), stride = block->line.stride;
    for (int64_t i = 0; i < block->line.size; i++)
      job.offsets[job.taps++] =
          (th_rt_tap){start.input + i * stride.input, start.companion + i * stride.companion};
  }
  if (block->rows >= 6 && (block->rows % 6 == 0 || block->rows > 10))
    depthwise_tiles(6, 2, block, &job);
  else if (block->columns >= 6 * TH_RT_LANES(f32))
    depthwise_tiles(1, 6, block, &job);
  else
    depthwise_tiles(1, 2, block, &job);
  return true;
}

// ---- Blocks

// The usual strides of f32 get loops of their own.
TH_RT_INLINE void depthwise_block(int64_t type, const th_rt_window_block *block) {
  const int64_t lanes = th_rt_numbers_count(type), stride = block->input.column_stride;
  bool wide = type == TH_RT_NUMBER_F32 && block->columns >= lanes;
  bool tall = block->rows >= DEPTHWISE_ROWS && block->companion.row_stride == 0;
  th_rt_placement places[TH_RT_EPILOGUE_OPERAND_KINDS] = {
      [TH_RT_EPILOGUE_ALONG_N] = block->feature, [TH_RT_EPILOGUE_FULL] = block->result};
  if (type == TH_RT_NUMBER_F32 && depthwise_by_channels(block, places))
    return;
  if (th_rt_is_long_sum(type, block->lines * block->line.size))
    depthwise_wide(type, block);
  else if (wide && tall && stride == 1)
    depthwise_sum(type, DEPTHWISE_ROWS, block, lanes, 1);
  else if (wide && tall && stride == 2)
    depthwise_sum(type, DEPTHWISE_ROWS, block, lanes, 2);
  else if (wide && stride == 1)
    depthwise_sum(type, 1, block, lanes, 1);
  else
    depthwise_sum(type, 1, block, th_rt_min(lanes, block->columns), stride);
  const depthwise_call *call = block->context;
  TH_RT_NAME(th_rt_apply_epilogue)(call->output, places, block->rows, block->columns);
}
TH_RT_SPECIALIZE(depthwise_block, th_rt_window_block)

TH_RT_KERNEL void TH_RT_NAME(th_rt_depthwise)(th_rt_env *env,
                                              const th_rt_convolution_descriptor *descriptor,
                                              const th_rt_output *output, const void *lhs,
                                              const void *rhs) {
  int64_t groups = descriptor->feature_groups * descriptor->batch_groups;
  int64_t features = descriptor->output_features / groups;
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
}
