// Sliding windows: where they lie, reduce_window and select_and_scatter.
#include "interp/reducer.h"
#include "interp/scan.h"

// The size with `dilation - 1` holes between neighbours.
static bool dilate(int64_t size, int64_t dilation, int64_t *dilated) {
  *dilated = 0;
  return !size ||
         (th_checked_multiply(size - 1, dilation, dilated) && th_checked_add(*dilated, 1, dilated));
}

th_dims th_step_window_counts(th_step *step, const th_hlo_window *window, th_ints shape) {
  th_dims counts = {0};
  for (int d = 0; d < shape.count; d++) {
    int64_t padded, extent;
    if (!dilate(shape.at[d], window->base_dilations.at[d], &padded) ||
        !th_checked_add(padded, window->padding_low.at[d], &padded) ||
        !th_checked_add(padded, window->padding_high.at[d], &padded) || padded == INT64_MAX ||
        !dilate(window->sizes.at[d], window->window_dilations.at[d], &extent))
      th_step_fail(step, "pads or dilates dimension %d of its window beyond 64 bits", d);
    bool is_empty = padded <= 0 || extent > padded;
    th_dims_add(&counts, is_empty ? 0 : (padded - extent) / window->strides.at[d] + 1);
  }
  return counts;
}

bool th_step_window_index(const th_hlo_window *window, th_ints shape, const int64_t *position,
                          const int64_t *tap, int64_t *index) {
  for (int d = 0; d < shape.count; d++) {
    int64_t padded = position[d] * window->strides.at[d] + tap[d] * window->window_dilations.at[d];
    if (padded < window->padding_low.at[d])
      return false;
    uint64_t dilated = (uint64_t)padded - (uint64_t)window->padding_low.at[d];
    uint64_t dilation = (uint64_t)window->base_dilations.at[d];
    if (dilated % dilation || dilated / dilation >= (uint64_t)shape.at[d])
      return false;
    index[d] = (int64_t)(dilated / dilation);
  }
  return true;
}

// Each window starts from the init value, which padding and holes hold too.
static void reduce_window(th_step *step) {
  th_array **inputs = step->operands, **inits = step->operands + step->result_count;
  th_hlo_window window = th_hlo_window_of(step->op);
  th_dims shape = th_step_window_counts(step, &window, inputs[0]->shape);
  for (int i = 0; i < step->result_count; i++) {
    th_array *result = th_step_result(step, i, th_dims_ints(&shape));
    for (int64_t place = 0; place < result->count; place++)
      th_array_copy(result, place, inits[i], 0);
  }
  th_hlo_scan scan;
  if (th_hlo_find_scan(&window, th_dims_ints(&shape), &scan)) {
    th_step_scan(step, &scan);
    return;
  }

  th_reducer reducer = th_reducer_create(step, 0);
  th_reducer_begin(&reducer, th_ints_product(window.sizes));
  int64_t input_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(position, step->results[0]->shape) {
    TH_EACH_INDEX(tap, window.sizes) {
      if (th_step_window_index(&window, inputs[0]->shape, position.at, tap.at, input_index))
        th_reducer_take(&reducer, position.place, inputs, th_array_place(inputs[0], input_index));
      else
        th_reducer_take(&reducer, position.place, inits, 0);
    }
  }
  th_reducer_end(&reducer);
}

// Padding is never selected, and a window that holds nothing else scatters nothing.
static void select_and_scatter(th_step *step) {
  enum { SELECT, SCATTER };
  th_array *operand = step->operands[0], *source = step->operands[1];
  th_hlo_window window = th_hlo_window_of(step->op);
  th_array *result = th_step_result(step, 0, operand->shape);
  for (int64_t place = 0; place < result->count; place++)
    th_array_copy(result, place, step->operands[2], 0);
  th_step_spend(step, source->count, th_ints_product(window.sizes));

  th_reducer reducer = th_reducer_create(step, SCATTER);
  th_reducer_begin(&reducer, th_min(source->count, th_ints_product(window.sizes)));
  int64_t operand_index[TH_MAX_RANK] = {0};
  TH_EACH_INDEX(position, source->shape) {
    int64_t selected = -1;
    TH_EACH_INDEX(tap, window.sizes) {
      if (!th_step_window_index(&window, operand->shape, position.at, tap.at, operand_index))
        continue;
      int64_t next = th_array_place(operand, operand_index);
      if (selected < 0 ||
          !th_step_test(step, SELECT, (th_step_cell[]){{operand, selected}, {operand, next}}))
        selected = next;
    }
    if (selected >= 0)
      th_reducer_take(&reducer, selected, &source, position.place);
  }
  th_reducer_end(&reducer);
}

const th_step_rule th_step_window_rules[] = {
    {TH_HLO_REDUCE_WINDOW, .run = reduce_window},
    {TH_HLO_SELECT_AND_SCATTER, .run = select_and_scatter},
    {0},
};
