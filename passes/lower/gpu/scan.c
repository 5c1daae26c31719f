// A cumulative sum, product, maximum or minimum. Each line is cut into blocks, with a thread for
// each. One kernel finds the blocks' totals, those are scanned in the same way, and another kernel
// scans each block from the total before it.
#include "dialects/hlo/scan.h"
#include "ir/number.h"
#include "lower/gpu/gpu.h"

enum { BLOCK = 32 };

// The tensors count as [outer, length, inner].
typedef struct {
  const th_kernel *kernel;
  int64_t outer, length, inner;
  bool is_reverse;
} scan;

// Each of `starts`, `target` and `totals` may be NULL.
static void scan_blocks(th_gpu *gpu, const scan *lines, th_view source, const th_view *starts,
                        const th_view *target, const th_view *totals) {
  th_loops *loops = th_gpu_loops(gpu);
  th_block *body = th_op_body(lines->kernel->op, 0);
  int64_t blocks = th_ceil_div(lines->length, BLOCK);
  th_value *number = th_gpu_begin_each(gpu, "scan", lines->outer * blocks * lines->inner);
  th_nest at = th_gpu_unravel(gpu, number, TH_INTS(lines->outer, blocks, lines->inner));
  th_value *block = at.indices[1];
  th_scalar sum = *th_initial_values(&gpu->lowering, body, th_kernel_input_group(lines->kernel, 1));
  if (starts) {
    th_value *is_first = th_gpu_below(gpu, block, 1);
    th_value *before =
        th_loops_select(loops, is_first, number, th_loops_linear(loops, number, 1, -lines->inner));
    sum = th_scalar_select(&gpu->lowering, is_first, sum, th_gpu_get(gpu, *starts, before));
  }
  th_value *count = th_loops_with(loops, TH_ARITH_MINSI,
                                  th_loops_linear(loops, block, -BLOCK, lines->length), BLOCK);
  th_op *loop = th_gpu_begin_loop(gpu, count, &sum, 1);
  th_value *step = th_gpu_mad(gpu, block, BLOCK, th_loops_counter(loop));
  at.indices[1] = lines->is_reverse ? th_loops_linear(loops, step, -1, lines->length - 1) : step;
  th_value *element =
      th_gpu_ravel(gpu, at.indices, TH_INTS(lines->outer, lines->length, lines->inner));
  th_scalar term = th_gpu_get(gpu, source, element);
  th_gpu_combine(gpu, body, &sum, &term);
  if (target)
    th_gpu_set(gpu, sum, *target, element);
  th_gpu_end_loop(gpu, loop, &sum, 1);
  if (totals)
    th_gpu_set(gpu, sum, *totals, number);
  th_gpu_end_each(gpu);
}

static void scan_lines(th_gpu *gpu, const scan *lines, th_view source, th_view target) {
  scan blocks = {lines->kernel, lines->outer, th_ceil_div(lines->length, BLOCK), lines->inner,
                 false};
  th_view totals;
  if (blocks.length > 1) {
    totals = th_allocate_scratch(&gpu->lowering, target.element,
                                 TH_INTS(blocks.outer, blocks.length, blocks.inner));
    scan_blocks(gpu, lines, source, NULL, NULL, &totals);
    scan_lines(gpu, &blocks, totals, totals);
  }
  scan_blocks(gpu, lines, source, blocks.length > 1 ? &totals : NULL, &target, NULL);
}

// Whether the body is one of the four, and taking the init value in again changes nothing.
static bool absorbs_init(const th_kernel *kernel) {
  int kind = th_hlo_region_kind(th_op_regions(kernel->op).at[0]);
  th_view init = kernel->inputs.at[1];
  const char *bytes = th_view_constant_element(init);
  if (!bytes || th_type_is_complex(init.element) || (kind != TH_HLO_ADD && kind != TH_HLO_MULTIPLY))
    return kind == TH_HLO_MAXIMUM || kind == TH_HLO_MINIMUM;
  uint64_t bits = th_load_bits(bytes, th_type_size(init.element));
  double value = th_type_kind(init.element) == TH_TYPE_FLOAT
                     ? th_attr_float(th_attr_get_float_bits(init.element, bits))
                     : (double)bits;
  return value == (kind == TH_HLO_MULTIPLY);
}

bool th_gpu_scan(th_gpu *gpu, const th_kernel *kernel) {
  th_view source = kernel->inputs.at[0], target = kernel->outputs.at[0];
  th_hlo_window window = th_hlo_window_of(kernel->op);
  th_hlo_scan form;
  if (!th_hlo_find_scan(&window, target.shape, &form) || form.low || form.high ||
      form.count != form.length || source.element != target.element || !absorbs_init(kernel))
    return false;
  int64_t inner = th_dims_strides(target.shape).at[form.dimension];
  scan_lines(
      gpu, &(scan){kernel, target.count / form.length / inner, form.length, inner, form.is_reverse},
      source, target);
  return true;
}
