// sort and top_k, by a merge sort of the places of each line's elements. It is stable, and gives a
// permutation whatever the comparator says.
#include "interp/step.h"

// Whether the elements at `left` belong before those at `right`.
typedef bool comparator(th_step *step, int64_t left, int64_t right);

static void merge_sort(th_step *step, comparator *precedes, int64_t *places, int64_t *spare,
                       int64_t count) {
  if (count < 2)
    return;
  int64_t half = count / 2;
  merge_sort(step, precedes, places, spare, half);
  merge_sort(step, precedes, places + half, spare, count - half);
  memcpy(spare, places, (size_t)half * sizeof *places);
  for (int64_t left = 0, right = half, out = 0; left < half; out++) {
    bool takes_right = right < count && precedes(step, places[right], spare[left]);
    places[out] = takes_right ? places[right++] : spare[left++];
  }
}

// For each element of the first operand once it is sorted along `dimension`, where it came from.
static int64_t *sorted_places(th_step *step, int dimension, comparator *precedes) {
  th_array *input = step->operands[0];
  int64_t *sources = TH_STEP_SCRATCH(step, int64_t, input->count);
  if (!input->count)
    return sources;
  int64_t length = input->shape.at[dimension], stride = th_dims_strides(input->shape).at[dimension];
  int64_t *line = TH_STEP_SCRATCH(step, int64_t, 2 * length);
  th_dims lines = th_dims_from(input->shape);
  lines.at[dimension] = 1;
  TH_EACH_INDEX(index, th_dims_ints(&lines)) {
    int64_t start = th_array_place(input, index.at);
    for (int64_t i = 0; i < length; i++)
      line[i] = start + i * stride;
    merge_sort(step, precedes, line, line + length, length);
    for (int64_t i = 0; i < length; i++)
      sources[start + i * stride] = line[i];
  }
  return sources;
}

static bool precedes_by_region(th_step *step, int64_t left, int64_t right) {
  int mark = th_step_mark(step);
  th_step_cell *arguments = TH_STEP_SCRATCH(step, th_step_cell, 2 * step->operand_count);
  for (int i = 0; i < step->operand_count; i++) {
    arguments[2 * i] = (th_step_cell){step->operands[i], left};
    arguments[2 * i + 1] = (th_step_cell){step->operands[i], right};
  }
  bool precedes = th_step_test(step, 0, arguments);
  th_step_sweep(step, mark, NULL, 0);
  return precedes;
}

static void sort(th_step *step) {
  th_ints shape = step->operands[0]->shape;
  int dimension = (int)th_op_int(step->op, "dimension", -1);
  int64_t *sources =
      sorted_places(step, dimension < 0 ? shape.count + dimension : dimension, precedes_by_region);
  for (int i = 0; i < step->result_count; i++) {
    th_array *result = th_step_result(step, i, shape);
    for (int64_t place = 0; place < result->count; place++)
      th_array_copy(result, place, step->operands[i], sources[place]);
  }
}

static bool is_larger(th_step *step, int64_t left, int64_t right) {
  return th_array_total_order(step->operands[0], left, right) > 0;
}

static void top_k(th_step *step) {
  th_array *operand = step->operands[0];
  int last = operand->shape.count - 1;
  int64_t *sources = sorted_places(step, last, is_larger);
  th_dims shape = th_dims_from(operand->shape);
  shape.at[last] = th_op_int(step->op, "k", 0);
  th_array *values = th_step_result(step, 0, th_dims_ints(&shape));
  th_array *indices = th_step_result(step, 1, th_dims_ints(&shape));
  TH_EACH_INDEX(index, values->shape) {
    int64_t source = sources[th_array_place(operand, index.at)];
    th_array_copy(values, index.place, operand, source);
    th_array_set(indices, index.place,
                 (th_array_number){.integer = source % operand->shape.at[last]});
  }
}

const th_step_rule th_step_sort_rules[] = {
    {TH_HLO_SORT, .run = sort},
    {TH_CHLO_TOP_K, .run = top_k},
    {0},
};
