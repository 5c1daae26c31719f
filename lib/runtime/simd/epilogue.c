// Each step is one pass over the block, which the caller keeps small enough for the first cache.
#include "runtime/simd/epilogue.h"

#include "runtime/simd/numbers.h"

typedef struct {
  int64_t combine, rows, columns;
  char *result;
  const char *operand;
  th_rt_placement result_place, operand_place;
} epilogue_pass;

// Does the whole registers of contiguous rows, with an operand whose stride along them is 0 or 1.
TH_RT_INLINE void epilogue_dense(int64_t type, int64_t combine, epilogue_pass pass,
                                 int64_t columns) {
  const int64_t bytes = th_rt_number_bytes(type), step = th_rt_numbers_count(type) * bytes;
  for (int64_t r = 0; r < pass.rows; r++) {
    char *row = pass.result + th_rt_place(pass.result_place, r, 0) * bytes;
    const char *operand = pass.operand + th_rt_place(pass.operand_place, r, 0) * bytes;
    th_rt_numbers same = th_rt_numbers_splat(type, operand);
    if (pass.operand_place.column_stride)
      for (int64_t at = 0; at < columns * bytes; at += step)
        th_rt_numbers_store(type, row + at,
                            th_rt_numbers_combine(type, combine, th_rt_numbers_load(type, row + at),
                                                  th_rt_numbers_load(type, operand + at)));
    else
      for (int64_t at = 0; at < columns * bytes; at += step)
        th_rt_numbers_store(
            type, row + at,
            th_rt_numbers_combine(type, combine, th_rt_numbers_load(type, row + at), same));
  }
}

TH_RT_INLINE void epilogue_step(int64_t type, const epilogue_pass *shared) {
  const epilogue_pass pass = *shared;
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t stride = pass.result_place.column_stride;
  const int64_t operand_stride = pass.operand_place.column_stride;
  int64_t dense = 0;
  if (type == TH_RT_NUMBER_F32 && stride == 1 && (operand_stride == 0 || operand_stride == 1)) {
    dense = pass.columns / lanes * lanes;
    switch (pass.combine) {
    case TH_RT_COMBINE_ADD: epilogue_dense(type, TH_RT_COMBINE_ADD, pass, dense); break;
    case TH_RT_COMBINE_MULTIPLY: epilogue_dense(type, TH_RT_COMBINE_MULTIPLY, pass, dense); break;
    case TH_RT_COMBINE_MAXIMUM: epilogue_dense(type, TH_RT_COMBINE_MAXIMUM, pass, dense); break;
    case TH_RT_COMBINE_MINIMUM: epilogue_dense(type, TH_RT_COMBINE_MINIMUM, pass, dense); break;
    case TH_RT_COMBINE_SUBTRACT: epilogue_dense(type, TH_RT_COMBINE_SUBTRACT, pass, dense); break;
    default: dense = 0;
    }
  }
  for (int64_t row = 0; dense < pass.columns && row < pass.rows; row++)
    for (int64_t column = dense; column < pass.columns; column += lanes) {
      int64_t count = th_rt_min(lanes, pass.columns - column);
      char *at = pass.result + th_rt_place(pass.result_place, row, column) * bytes;
      th_rt_numbers value = th_rt_numbers_read(type, at, stride, count);
      th_rt_numbers other = th_rt_numbers_read(
          type, pass.operand + th_rt_place(pass.operand_place, row, column) * bytes, operand_stride,
          count);
      th_rt_numbers_write(type, at, stride, count,
                          th_rt_numbers_combine(type, pass.combine, value, other));
    }
}
TH_RT_SPECIALIZE(epilogue_step, epilogue_pass)

// The first element of a step's operand. A constant lies in the low bytes of its own field.
static const char *epilogue_operand(const th_rt_output *output, const th_rt_epilogue_step *step) {
  return step->operand == TH_RT_EPILOGUE_CONSTANT ? (const char *)&step->value
                                                  : output->buffers[step->value];
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_apply_epilogue)(const th_rt_output *output,
                                                   const th_rt_placement *places, int64_t rows,
                                                   int64_t columns) {
  for (int64_t i = 0; i < output->epilogue->count; i++) {
    const th_rt_epilogue_step *step = &output->epilogue->steps[i];
    epilogue_pass pass = {step->combine,
                          rows,
                          columns,
                          output->data,
                          epilogue_operand(output, step),
                          places[TH_RT_EPILOGUE_FULL],
                          places[step->operand]};
    epilogue_step_by_type[output->type](&pass);
  }
}

TH_RT_KERNEL bool TH_RT_NAME(th_rt_prepare_finishing)(const th_rt_output *output,
                                                      const th_rt_placement *places,
                                                      th_rt_finishing *finishing) {
  if (output->type != TH_RT_NUMBER_F32)
    return false;
  finishing->count = output->epilogue->count;
  for (int64_t i = 0; i < finishing->count; i++) {
    const th_rt_epilogue_step *step = &output->epilogue->steps[i];
    th_rt_finishing_step *to = &finishing->steps[i];
    th_rt_placement place = places[step->operand];
    const char *operand = epilogue_operand(output, step) + place.offset * (int64_t)sizeof(float);
    bool limits = step->combine == TH_RT_COMBINE_MAXIMUM || step->combine == TH_RT_COMBINE_MINIMUM;
    to->combine = step->combine;
    to->operand = (const float *)operand;
    to->row_stride = place.row_stride;
    to->column_stride = place.column_stride;
    if (place.column_stride == 1 && !limits)
      continue;
    if (place.column_stride || place.row_stride)
      return false;
    float value;
    memcpy(&value, operand, sizeof value);
    th_rt_store_f32(to->copies, th_rt_splat_f32(value));
    to->operand = to->copies;
    if (limits && (value != value || (value == 0 && signbit(value))))
      return false;
    if (limits)
      to->copies[1] = value == 0 ? 0.0f : -0.0f;
  }
  return true;
}
