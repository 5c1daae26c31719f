// The reduce_window that is a cumulative op, in linear time. The body is applied along a tree, so
// the error of a sum grows only with the logarithm of its length.
#include "interp/scan.h"

#include "interp/reducer.h"

// A *line* has an array for each result, with the elements in the order in which they are scanned.
typedef struct {
  th_reducer reducer;
  bool is_reverse;
} scanner;

static void combine(scanner *scan, th_array *const *to, int64_t to_place, th_array *const *earlier,
                    int64_t earlier_place, th_array *const *later, int64_t later_place) {
  if (scan->is_reverse)
    th_reducer_apply(&scan->reducer, to, to_place, later, later_place, earlier, earlier_place);
  else
    th_reducer_apply(&scan->reducer, to, to_place, earlier, earlier_place, later, later_place);
}

// Brent and Kung's scan, of every element that ends a run of `step`.
static void scan_in_place(scanner *scan, th_array *const *line, int64_t step) {
  int64_t length = line[0]->count;
  if (2 * step > length)
    return;
  for (int64_t i = 2 * step - 1; i < length; i += 2 * step)
    combine(scan, line, i, line, i - step, line, i);
  scan_in_place(scan, line, 2 * step);
  for (int64_t i = 3 * step - 1; i < length; i += 2 * step)
    combine(scan, line, i, line, i - step, line, i);
}

// An array for each result, filled with its init value.
static th_array **filled_line(th_step *step, int64_t length) {
  th_array **line = TH_STEP_SCRATCH(step, th_array *, step->result_count);
  for (int i = 0; i < step->result_count; i++) {
    line[i] = th_step_array(step, step->results[i]->element.type, TH_INTS(length));
    for (int64_t place = 0; place < length; place++)
      th_array_copy(line[i], place, step->operands[step->result_count + i], 0);
  }
  return line;
}

// Element k is the init value combined with k paddings. If those change nothing there is just one.
static th_array **padding_line(th_step *step, scanner *scan, int64_t count) {
  th_array **line = filled_line(step, 2);
  scan_in_place(scan, line, 1);
  for (int i = 0; i < step->result_count; i++) {
    if (memcmp(line[i]->data, line[i]->data + line[i]->element.size,
               (size_t)line[i]->element.size) != 0) {
      line = filled_line(step, count);
      scan_in_place(scan, line, 1);
      return line;
    }
  }
  return filled_line(step, 1);
}

void th_step_scan(th_step *step, const th_hlo_scan *form) {
  th_array **inputs = step->operands, **inits = step->operands + step->result_count;
  scanner scan = {th_reducer_create(step, 0), form->is_reverse};
  th_array **padding = padding_line(step, &scan, form->count);
  th_array **line = filled_line(step, form->length);
  int64_t size = inputs[0]->shape.at[form->dimension];
  int64_t inner = th_dims_strides(step->results[0]->shape).at[form->dimension];

  for (int64_t number = 0; number < step->results[0]->count / form->count; number++) {
    int64_t outer = number / inner, across = number % inner;
    for (int64_t k = 0; k < form->length; k++) {
      int64_t index = (form->is_reverse ? form->length - 1 - k : k) - form->low;
      for (int i = 0; i < step->result_count; i++)
        if (index >= 0 && index < size)
          th_array_copy(line[i], k, inputs[i], (outer * size + index) * inner + across);
        else
          th_array_copy(line[i], k, inits[i], 0);
    }
    scan_in_place(&scan, line, 1);
    for (int64_t paddings = 0; paddings < form->count; paddings++) {
      int64_t index = form->is_reverse ? paddings : form->count - 1 - paddings;
      combine(&scan, step->results, (outer * form->count + index) * inner + across, padding,
              th_min(paddings, padding[0]->count - 1), line, form->length - 1 - paddings);
    }
  }
}
