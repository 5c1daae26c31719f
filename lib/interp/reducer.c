#include "interp/reducer.h"

static int body_kind(const th_reducer *reducer) {
  return th_hlo_region_kind(th_op_regions(reducer->step->op).at[reducer->region]);
}

th_reducer th_reducer_create(th_step *step, int region) {
  th_reducer reducer = {step, region,
                        .cells = TH_STEP_SCRATCH(step, th_step_cell, 3 * step->result_count)};
  reducer.meaning = th_scalar_meaning_of(body_kind(&reducer));
  return reducer;
}

void th_reducer_apply(th_reducer *reducer, th_array *const *to, int64_t to_place,
                      th_array *const *left, int64_t left_place, th_array *const *right,
                      int64_t right_place) {
  const th_array_element *element = &to[0]->element;
  if (reducer->meaning && left[0]->element.type == element->type &&
      right[0]->element.type == element->type) {
    // The same as below, but quick enough for millions of elements.
    th_step_spend(reducer->step, 1, 2);
    th_array_set(to[0], to_place,
                 th_scalar_apply(reducer->meaning, element, th_array_get(left[0], left_place),
                                 th_array_get(right[0], right_place)));
    return;
  }
  int count = reducer->step->result_count;
  th_step_cell *results = reducer->cells + count + count;
  for (int i = 0; i < count; i++) {
    reducer->cells[i] = (th_step_cell){left[i], left_place};
    reducer->cells[count + i] = (th_step_cell){right[i], right_place};
    results[i] = (th_step_cell){to[i], to_place};
  }
  th_step_apply(reducer->step, reducer->region, reducer->cells, results);
}

static int part_count(const th_array *array) {
  return array->element.kind == TH_ARRAY_COMPLEX ? 2 : 1;
}

void th_reducer_begin(th_reducer *reducer, int64_t terms) {
  const th_array *result = reducer->step->results[0];
  if (terms <= TH_RT_LONGEST_SERIAL_SUM || body_kind(reducer) != TH_HLO_ADD ||
      th_array_is_integer(&result->element))
    return;
  int parts = part_count(result);
  reducer->sums = TH_STEP_SCRATCH(reducer->step, th_long_sum, result->count * parts);
  for (int64_t i = 0; i < result->count * parts; i++) {
    th_array_number start = th_array_get(result, i / parts);
    reducer->sums[i].sum = i % parts ? start.imag : start.real;
  }
}

void th_reducer_take(th_reducer *reducer, int64_t place, th_array *const *inputs,
                     int64_t input_place) {
  th_array **results = reducer->step->results;
  if (!reducer->sums) {
    th_reducer_apply(reducer, results, place, results, place, inputs, input_place);
    return;
  }
  th_step_spend(reducer->step, 1, 2);
  th_array_number term = th_array_get(inputs[0], input_place);
  int parts = part_count(results[0]);
  for (int i = 0; i < parts; i++)
    th_long_sum_add(&reducer->sums[place * parts + i], i ? term.imag : term.real);
}

void th_reducer_end(th_reducer *reducer) {
  th_array *result = reducer->step->results[0];
  int parts = part_count(result);
  for (int64_t place = 0; reducer->sums && place < result->count; place++) {
    const th_long_sum *sum = reducer->sums + place * parts;
    th_array_set(result, place,
                 (th_array_number){.real = th_long_sum_value(sum[0]),
                                   .imag = parts == 2 ? th_long_sum_value(sum[1]) : 0});
  }
}
