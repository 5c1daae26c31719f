// The kernels of reduce_window and select_and_scatter, on the blocks of a window walk. Each lane is
// a window of its own and meets its taps in row-major order.
#include "runtime/pooling.h"

#include "runtime/math_lanes.h"
#include "runtime/simd/numbers.h"
#include "runtime/window_walk.h"

enum { POOLING_ROWS = 4, POOLING_UNUSUAL_COST = 4 };

typedef struct {
  int64_t combine;
  char *result;
  const char *input, *init;
  bool init_is_spent; // combining it once more changes nothing
  // The axis of a cumulative reduction, in the order of its steps.
  int64_t scan_size, scan_input_stride, scan_result_stride;
} pooling_call;

// The sum of the taps of `count` windows, each of which has too many to add one after another.
TH_RT_INLINE th_rt_numbers pooling_long_sum(int64_t type, const th_rt_window_block *block,
                                            const char *input, int64_t count) {
  const int64_t bytes = th_rt_number_bytes(type), step = block->line.stride.input * bytes;
  th_rt_long_sum sum = th_rt_long_sum_start(type);
  for (int64_t line = 0; line < block->lines; line++) {
    const char *first = input + th_rt_line_start(block, line).input * bytes;
    for (int64_t i = 0; i < block->line.size; i++)
      th_rt_long_sum_add(
          type, &sum,
          th_rt_numbers_read(type, first + i * step, block->input.column_stride, count));
  }
  return th_rt_long_sum_value(type, &sum);
}

TH_RT_INLINE void pooling_wide(int64_t type, const th_rt_window_block *block) {
  const pooling_call *call = block->context;
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  th_rt_numbers start = th_rt_numbers_splat(type, call->init);
  start =
      th_rt_numbers_multiply(type, start, th_rt_numbers_of(type, (double)block->skipped_taps + 1));
  for (int64_t row = 0; row < block->rows; row++)
    for (int64_t column = 0; column < block->columns; column += lanes) {
      int64_t count = th_rt_min(lanes, block->columns - column);
      th_rt_numbers sum = pooling_long_sum(
          type, block, call->input + th_rt_place(block->input, row, column) * bytes, count);
      th_rt_numbers_write(type, call->result + th_rt_place(block->result, row, column) * bytes,
                          block->result.column_stride, count, th_rt_numbers_add(type, start, sum));
    }
}

// Does a register of `count` positions in each of `rows` rows.
TH_RT_INLINE void pooling_registers(int64_t type, int64_t combine, int rows,
                                    const th_rt_window_block *block, int64_t row, int64_t column,
                                    int64_t count, int64_t stride, th_rt_numbers start) {
  const pooling_call *call = block->context;
  const int64_t bytes = th_rt_number_bytes(type), pitch = block->input.row_stride * bytes;
  const char *input = call->input + th_rt_place(block->input, row, column) * bytes;
  th_rt_numbers values[POOLING_ROWS];
  TH_RT_UNROLL(4)
  for (int i = 0; i < rows; i++)
    values[i] = start;
  for (int64_t line = 0; line < block->lines; line++) {
    int64_t tap = th_rt_line_start(block, line).input;
    for (int64_t left = block->line.size; left; left--, tap += block->line.stride.input) {
      TH_RT_UNROLL(4)
      for (int i = 0; i < rows; i++)
        values[i] = th_rt_numbers_combine(
            type, combine, values[i],
            th_rt_numbers_read(type, input + tap * bytes + i * pitch, stride, count));
    }
  }
  const th_rt_placement place = block->result;
  char *result = call->result + th_rt_place(place, row, column) * bytes;
  TH_RT_UNROLL(4)
  for (int i = 0; i < rows; i++)
    th_rt_numbers_write(type, result + i * place.row_stride * bytes, place.column_stride, count,
                        values[i]);
}

// The last registers of a row or a column overlap those before them.
TH_RT_INLINE void pooling_reduce(int64_t type, int64_t combine, int rows,
                                 const th_rt_window_block *block, int64_t count, int64_t stride) {
  const pooling_call *call = block->context;
  th_rt_numbers init = th_rt_numbers_splat(type, call->init), start = init;
  for (int64_t i = 0; !call->init_is_spent && i < block->skipped_taps; i++)
    start = th_rt_numbers_combine(type, combine, start, init);
  for (int64_t row = 0; row < block->rows; row += rows)
    for (int64_t column = 0; column < block->columns; column += count)
      pooling_registers(type, combine, rows, block, th_rt_min(row, block->rows - rows),
                        th_rt_min(column, block->columns - count), count, stride, start);
}

// The usual poolings of f32 get loops of their own.
TH_RT_INLINE void pooling_block(int64_t type, const th_rt_window_block *block) {
  const int64_t combine = ((const pooling_call *)block->context)->combine;
  const int64_t lanes = th_rt_numbers_count(type), stride = block->input.column_stride;
  bool large = type == TH_RT_NUMBER_F32 && block->columns >= lanes && block->rows >= POOLING_ROWS;
  if (combine == TH_RT_COMBINE_ADD &&
      th_rt_is_long_sum(type, block->lines * block->line.size + block->skipped_taps))
    pooling_wide(type, block);
  else if (large && stride == 1 && combine == TH_RT_COMBINE_ADD)
    pooling_reduce(type, TH_RT_COMBINE_ADD, POOLING_ROWS, block, lanes, 1);
  else if (large && stride == 1 && combine == TH_RT_COMBINE_MAXIMUM)
    pooling_reduce(type, TH_RT_COMBINE_MAXIMUM, POOLING_ROWS, block, lanes, 1);
  else if (large && stride == 2 && combine == TH_RT_COMBINE_ADD)
    pooling_reduce(type, TH_RT_COMBINE_ADD, POOLING_ROWS, block, lanes, 2);
  else if (large && stride == 2 && combine == TH_RT_COMBINE_MAXIMUM)
    pooling_reduce(type, TH_RT_COMBINE_MAXIMUM, POOLING_ROWS, block, lanes, 2);
  else if (type <= TH_RT_NUMBER_F64 && block->rows >= POOLING_ROWS)
    pooling_reduce(type, combine, POOLING_ROWS, block, th_rt_min(lanes, block->columns), stride);
  else
    pooling_reduce(type, combine, 1, block, th_rt_min(lanes, block->columns), stride);
}
TH_RT_SPECIALIZE(pooling_block, th_rt_window_block)

// The block's positions are the first step of the scan.
TH_RT_INLINE void pooling_scan(int64_t type, const th_rt_window_block *block) {
  const pooling_call call = *(const pooling_call *)block->context;
  const int64_t bytes = th_rt_number_bytes(type);
  const int64_t lanes = th_rt_numbers_count(type);
  const bool is_sum = type <= TH_RT_NUMBER_F64 && call.combine == TH_RT_COMBINE_ADD;
  for (int64_t row = 0; row < block->rows; row++)
    for (int64_t column = 0; column < block->columns; column += lanes) {
      int64_t count = th_rt_min(lanes, block->columns - column);
      const char *input = call.input + th_rt_place(block->input, row, column) * bytes;
      char *result = call.result + th_rt_place(block->result, row, column) * bytes;
      th_rt_numbers value = th_rt_numbers_splat(type, call.init);
      th_rt_long_sum sum = th_rt_long_sum_start(type);
      sum.block = value;
      for (int64_t i = 0; i < call.scan_size; i++) {
        th_rt_numbers next = th_rt_numbers_read(type, input + i * call.scan_input_stride * bytes,
                                                block->input.column_stride, count);
        if (is_sum) {
          th_rt_long_sum_add(type, &sum, next);
          value = th_rt_long_sum_value(type, &sum);
        } else {
          value = th_rt_numbers_combine(type, call.combine, value, next);
        }
        th_rt_numbers_write(type, result + i * call.scan_result_stride * bytes,
                            block->result.column_stride, count, value);
      }
    }
}
TH_RT_SPECIALIZE(pooling_scan, th_rt_window_block)

// If the walk is a cumulative reduction, moves its axis into `call` and returns true.
static bool pooling_take_scan(int64_t bytes, th_rt_walk *walk, pooling_call *call) {
  th_rt_window_dimension *axis = NULL;
  for (int64_t i = 0; i < walk->rank; i++) {
    if (th_rt_is_no_window(&walk->axes[i].window))
      continue;
    if (axis)
      return false;
    axis = &walk->axes[i].window;
  }
  if (!axis || axis->stride != 1 || axis->base_dilation != 1 || axis->window_dilation != 1 ||
      axis->input_size < 2 || axis->result_size != axis->input_size ||
      axis->window_size < axis->input_size)
    return false;
  bool backward = axis->padding_low == 0;
  if (!backward && axis->padding_low != axis->window_size - 1)
    return false;
  call->scan_size = walk->tap_cost = axis->input_size;
  call->scan_input_stride = backward ? -axis->input_stride : axis->input_stride;
  call->scan_result_stride = backward ? -axis->result_stride : axis->result_stride;
  if (backward) {
    call->input += (call->scan_size - 1) * axis->input_stride * bytes;
    call->result += (call->scan_size - 1) * axis->result_stride * bytes;
  }
  *axis = th_rt_no_window(1, 0, 0);
  return true;
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_reduce_window)(th_rt_env *env,
                                                  const th_rt_reduce_window_descriptor *descriptor,
                                                  void *result, const void *input,
                                                  const void *init) {
  int64_t type = descriptor->type, bytes = th_rt_number_bytes(type);
  th_rt_numbers once = th_rt_numbers_splat(type, init);
  th_rt_numbers twice = th_rt_numbers_combine(type, descriptor->combine, once, once);
  pooling_call call = {.combine = descriptor->combine,
                       .result = result,
                       .input = input,
                       .init = init,
                       .init_is_spent = memcmp(&once, &twice, bytes) == 0};
  th_rt_walk walk = {.context = &call, .rank = descriptor->rank};
  if (type != TH_RT_NUMBER_F32)
    walk.tap_cost = POOLING_UNUSUAL_COST;
  for (int64_t i = 0; i < descriptor->rank; i++)
    walk.axes[i].window = descriptor->dimensions[i];
  bool scan = call.init_is_spent && pooling_take_scan(bytes, &walk, &call);
  walk.kernel = (scan ? pooling_scan_by_type : pooling_block_by_type)[type];
  th_rt_walk_windows(env, &walk);
}

// ---- select_and_scatter. The walk's result is the source, and its companion the real result.

typedef struct {
  int64_t select, combine;
  char *scattered;
  const char *operand, *source;
} scattering_call;

// A mask of the lanes in which a > b, or a >= b.
TH_RT_INLINE th_rt_numbers scattering_compare(int64_t type, bool or_equal, th_rt_numbers a,
                                              th_rt_numbers b) {
#define SCATTERING_MASK(T, I)                                                                      \
  TH_RT_FROM(I, or_equal ? (th_rt_v##I)TH_RT_MASK(TH_RT_AS(T, a) >= TH_RT_AS(T, b))                \
                         : (th_rt_v##I)TH_RT_MASK(TH_RT_AS(T, a) > TH_RT_AS(T, b)))
  switch (type) {
  case TH_RT_NUMBER_F32: return SCATTERING_MASK(f32, i32);
  case TH_RT_NUMBER_F64: return SCATTERING_MASK(f64, i64);
  case TH_RT_NUMBER_I32: return SCATTERING_MASK(i32, i32);
  default: return SCATTERING_MASK(i64, i64);
  }
#undef SCATTERING_MASK
}

TH_RT_INLINE th_rt_numbers scattering_choose(th_rt_numbers mask, th_rt_numbers a, th_rt_numbers b) {
  return TH_RT_FROM(u64, (TH_RT_AS(u64, a) & TH_RT_AS(u64, mask)) |
                             (TH_RT_AS(u64, b) & ~TH_RT_AS(u64, mask)));
}

// The number of a tap in every lane, as an integer of the type's width.
TH_RT_INLINE th_rt_numbers scattering_number(int64_t type, int64_t tap) {
  if (th_rt_number_bytes(type) == 4)
    return TH_RT_FROM(u32, th_rt_splat_u32((uint32_t)tap));
  return TH_RT_FROM(i64, th_rt_splat_i64(tap));
}

TH_RT_INLINE th_rt_numbers scattering_is_tap(int64_t type, th_rt_numbers numbers, int64_t tap) {
  th_rt_numbers wanted = scattering_number(type, tap);
  if (th_rt_number_bytes(type) == 4)
    return TH_RT_FROM(i32, TH_RT_MASK(TH_RT_AS(i32, numbers) == TH_RT_AS(i32, wanted)));
  return TH_RT_FROM(i64, TH_RT_MASK(TH_RT_AS(i64, numbers) == TH_RT_AS(i64, wanted)));
}

// One pass over the taps finds the number of the selected one, and a second adds the source there.
// That one goes backwards, so that an element which several lanes select gets them in order.
TH_RT_INLINE void scattering_register(int64_t type, int64_t select, int64_t combine,
                                      const th_rt_window_block *block, int64_t row, int64_t column,
                                      int64_t count, int64_t operand_stride,
                                      int64_t scattered_stride) {
  const scattering_call *call = block->context;
  const int64_t bytes = th_rt_number_bytes(type);
  const th_rt_tap_axis line = block->line;
  const bool or_equal = select == TH_RT_SELECT_GE || select == TH_RT_SELECT_LE;
  const bool greater = select == TH_RT_SELECT_GE || select == TH_RT_SELECT_GT;
  const char *operand = call->operand + th_rt_place(block->input, row, column) * bytes;
  th_rt_numbers kept = th_rt_numbers_read(type, operand, operand_stride, count);
  th_rt_numbers selected = th_rt_numbers_zero();
  for (int64_t l = 0; l < block->lines; l++) {
    const char *start = operand + th_rt_line_start(block, l).input * bytes;
    for (int64_t i = l == 0; i < line.size; i++) {
      th_rt_numbers next =
          th_rt_numbers_read(type, start + i * line.stride.input * bytes, operand_stride, count);
      th_rt_numbers keep = greater ? scattering_compare(type, or_equal, kept, next)
                                   : scattering_compare(type, or_equal, next, kept);
      kept = scattering_choose(keep, kept, next);
      selected = scattering_choose(keep, selected, scattering_number(type, l * line.size + i));
    }
  }
  th_rt_numbers source =
      th_rt_numbers_read(type, call->source + th_rt_place(block->result, row, column) * bytes,
                         block->result.column_stride, count);
  char *scattered = call->scattered + th_rt_place(block->companion, row, column) * bytes;
  for (int64_t l = block->lines - 1; l >= 0; l--) {
    char *start = scattered + th_rt_line_start(block, l).companion * bytes;
    for (int64_t i = line.size - 1; i >= 0; i--) {
      char *to = start + i * line.stride.companion * bytes;
      th_rt_numbers old = th_rt_numbers_read(type, to, scattered_stride, count);
      th_rt_numbers_write(type, to, scattered_stride, count,
                          scattering_choose(scattering_is_tap(type, selected, l * line.size + i),
                                            th_rt_numbers_combine(type, combine, old, source),
                                            old));
    }
  }
}

TH_RT_INLINE void scattering_block(int64_t type, const th_rt_window_block *block) {
  const int64_t lanes = th_rt_numbers_count(type);
  int64_t operand_stride = block->input.column_stride,
          scattered_stride = block->companion.column_stride;
  const scattering_call call = *(const scattering_call *)block->context;
  bool dense = type == TH_RT_NUMBER_F32 && operand_stride == 1 && scattered_stride == 1;
  for (int64_t row = 0; block->lines && row < block->rows; row++)
    for (int64_t column = 0; column < block->columns; column += lanes) {
      int64_t count = th_rt_min(lanes, block->columns - column);
      if (dense && count == lanes && call.select == TH_RT_SELECT_GE &&
          call.combine == TH_RT_COMBINE_ADD)
        scattering_register(type, TH_RT_SELECT_GE, TH_RT_COMBINE_ADD, block, row, column, lanes, 1,
                            1);
      else
        scattering_register(type, call.select, call.combine, block, row, column, count,
                            operand_stride, scattered_stride);
    }
}
TH_RT_SPECIALIZE(scattering_block, th_rt_window_block)

TH_RT_INLINE void scattering_fill(int64_t type, const th_rt_window_block *block) {
  const scattering_call call = *(const scattering_call *)block->context;
  const th_rt_placement place = block->result;
  const int64_t lanes = th_rt_numbers_count(type), columns = block->columns;
  th_rt_numbers init = th_rt_numbers_splat(type, call.source);
  for (int64_t row = 0; row < block->rows; row++)
    for (int64_t column = 0; column < columns; column += lanes)
      th_rt_numbers_write(
          type, call.scattered + th_rt_place(place, row, column) * th_rt_number_bytes(type),
          place.column_stride, th_rt_min(lanes, columns - column), init);
}
TH_RT_SPECIALIZE(scattering_fill, th_rt_window_block)

TH_RT_KERNEL void TH_RT_NAME(th_rt_select_and_scatter)(
    th_rt_env *env, const th_rt_select_and_scatter_descriptor *descriptor, void *result,
    const void *operand, const void *source, const void *init) {
  scattering_call call = {descriptor->select, descriptor->combine, result, operand, init};
  th_rt_walk walk = {.kernel = scattering_fill_by_type[descriptor->type],
                     .context = &call,
                     .rank = descriptor->rank};
  for (int64_t i = 0; i < descriptor->rank; i++) {
    int64_t stride = descriptor->scattered_strides[i];
    walk.axes[i].window = th_rt_no_window(descriptor->dimensions[i].input_size, stride, stride);
  }
  th_rt_walk_windows(env, &walk);

  call.source = source;
  walk = (th_rt_walk){.kernel = scattering_block_by_type[descriptor->type],
                      .context = &call,
                      .scatters = true,
                      .tap_cost = 2,
                      .rank = descriptor->rank};
  for (int64_t i = 0; i < descriptor->rank; i++) {
    const th_rt_window_dimension *window = &descriptor->dimensions[i];
    int64_t stride = descriptor->scattered_strides[i];
    walk.axes[i] = (th_rt_walk_axis){*window, window->stride * stride, stride, 0};
    walk.companion_offset -= window->padding_low * stride;
  }
  th_rt_walk_windows(env, &walk);
}
