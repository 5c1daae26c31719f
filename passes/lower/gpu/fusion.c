// A fusion of the loop form is one kernel. Without reductions, a thread computes one element. With
// rows, a team goes over its row once for each reduction and once more for the outputs, and
// computes full values anew each time, which is cheaper than keeping them. A fusion that
// accumulates is a reduction whose terms it computes.
#include "lower/gpu/gpu.h"

typedef struct {
  th_kernel kernel;
  th_fusion_size size;
  th_op *reduce;            // whose terms are being computed
  th_value *row, *element;  // the numbers of the current ones
  th_map row_values, known; // scalars by value; `known` is for the current element
} evaluation;

static bool is_full(const evaluation *fused, th_value *value) {
  return th_type_count(value->type) == fused->size.full_count;
}

static th_scalar evaluate(th_gpu *gpu, evaluation *fused, th_value *value);

static th_scalar compute(th_gpu *gpu, evaluation *fused, th_value *value) {
  th_op *op = th_value_op(value);
  if (!op) {
    th_view input = th_kernel_input(&fused->kernel, value);
    return input.count == 1
               ? th_load_nth(&gpu->lowering, input, 0)
               : th_gpu_get(gpu, input, is_full(fused, value) ? fused->element : fused->row);
  }
  th_scalar operands[3];
  for (int i = 0; i < op->operand_count; i++)
    operands[i] = evaluate(gpu, fused, op->operands[i]);
  if (!th_hlo_is_elementwise(op))
    return operands[0];
  th_scalar result = gpu->failed ? (th_scalar){0} : th_scalar_of_op(&gpu->lowering, op, operands);
  gpu->failed |= !result.real;
  return result.real ? result : th_scalar_zero(&gpu->lowering, th_value_element(value));
}

static void remember(th_gpu *gpu, th_map *map, th_value *value, th_scalar scalar) {
  th_map_put(gpu->lowering.arena, map, value,
             th_arena_copy(gpu->lowering.arena, &scalar, sizeof scalar));
}

static th_scalar evaluate(th_gpu *gpu, evaluation *fused, th_value *value) {
  const th_scalar *found = th_map_get(&fused->row_values, value);
  if (found || (found = th_map_get(&fused->known, value)))
    return *found;
  th_scalar scalar = compute(gpu, fused, value);
  remember(gpu, &fused->known, value, scalar);
  return scalar;
}

static void go_to(evaluation *fused, th_value *element) {
  fused->element = element;
  fused->known = (th_map){0};
}

// An output may be the buffer of an input, so all are computed before any is stored.
static void store_full_outputs(th_gpu *gpu, evaluation *fused) {
  th_values yielded = th_fusion_yielded(fused->kernel.fusion);
  for (int stores = 0; stores < 2; stores++)
    for (int i = 0; i < yielded.count; i++) {
      if (!is_full(fused, yielded.at[i]) || th_op_kind(th_value_op(yielded.at[i])) == TH_HLO_REDUCE)
        continue;
      th_scalar scalar = evaluate(gpu, fused, yielded.at[i]);
      if (stores)
        th_gpu_set(gpu, scalar, fused->kernel.outputs.at[i], fused->element);
    }
}

// ---- Reductions

static void load_term(th_gpu *gpu, void *data, th_value *result, th_value *term, th_scalar *terms) {
  evaluation *fused = data;
  th_value *operand = fused->reduce->operands[0];
  th_view dense =
      th_view_dense(gpu->lowering.arena, NULL, th_value_element(operand), th_value_shape(operand));
  go_to(fused, th_gpu_term_distance(gpu, fused->reduce, dense, result, term));
  *terms = th_promote(&gpu->lowering, th_op_body(fused->reduce, 0), 1, dense.element,
                      evaluate(gpu, fused, operand));
  if (fused->size.accumulates)
    store_full_outputs(gpu, fused);
}

static void store_total(th_gpu *gpu, void *data, th_value *result, const th_scalar *total) {
  th_views outputs = ((evaluation *)data)->kernel.outputs;
  th_gpu_set(gpu, *total, outputs.at[outputs.count - 1], result);
}

static th_gpu_reduction describe(th_gpu *gpu, evaluation *fused, th_op *reduce) {
  th_value *operand = reduce->operands[0];
  th_views init = {&fused->kernel.inputs.at[reduce->operands[1]->index], 1};
  th_gpu_reduction reduction = th_gpu_reduction_with(gpu, th_op_body(reduce, 0), init);
  th_view dense =
      th_view_dense(gpu->lowering.arena, NULL, th_value_element(operand), th_value_shape(operand));
  reduction.stem = "fusion";
  reduction.results = th_type_count(reduce->results[0]->type);
  reduction.terms = dense.count / reduction.results;
  reduction.terms_are_neighbours = th_gpu_is_innermost(dense, th_op_ints(reduce, "dimensions"));
  reduction.load = load_term;
  reduction.store = store_total;
  reduction.data = fused;
  fused->reduce = reduce;
  return reduction;
}

static void write_rows(th_gpu *gpu, evaluation *fused) {
  th_block *body = th_op_body(fused->kernel.fusion, 0);
  int64_t length = fused->size.row_length;
  th_team team = th_gpu_begin_teams(gpu,
                                    &(th_gpu_reduction){"fusion", fused->size.full_count / length,
                                                        length, .terms_are_neighbours = true},
                                    false);
  fused->row = team.result;
  for (th_op *op = body->first; op != body->last; op = op->next) {
    if (is_full(fused, op->results[0]))
      continue;
    th_gpu_reduction reduction =
        th_op_kind(op) == TH_HLO_REDUCE ? describe(gpu, fused, op) : (th_gpu_reduction){0};
    go_to(fused, NULL);
    remember(gpu, &fused->row_values, op->results[0],
             reduction.load ? *th_gpu_fold(gpu, &reduction, &team)
                            : compute(gpu, fused, op->results[0]));
  }
  th_value *column;
  th_gpu_begin_share(gpu, &team, length, false, NULL, 0, &column);
  go_to(fused, th_gpu_mad(gpu, team.result, length, column));
  store_full_outputs(gpu, fused);
  th_gpu_close(gpu);

  th_values yielded = th_fusion_yielded(fused->kernel.fusion);
  for (int i = 0, stored = 0; i < yielded.count; i++) {
    if (is_full(fused, yielded.at[i]))
      continue;
    if (!stored++ && team.size > 1) // the others may still be reading what it overwrites
      th_gpu_barrier(gpu);
    th_gpu_begin_leader(gpu, &team);
    th_gpu_set(gpu, evaluate(gpu, fused, yielded.at[i]), fused->kernel.outputs.at[i], team.result);
    th_gpu_close(gpu);
  }
  th_gpu_end(gpu);
}

void th_gpu_loop_fusion(th_gpu *gpu, const th_kernel *kernel) {
  evaluation fused = {*kernel, .size = th_fusion_measure(kernel->fusion)};
  if (fused.size.accumulates) {
    th_gpu_reduction reduction =
        describe(gpu, &fused, th_op_body(kernel->fusion, 0)->last->previous);
    th_gpu_write_reduction(gpu, &reduction);
  } else if (fused.size.row_length > 1) {
    write_rows(gpu, &fused);
  } else {
    go_to(&fused, th_gpu_begin_each(gpu, "fusion", fused.size.full_count));
    store_full_outputs(gpu, &fused);
    th_gpu_end_each(gpu);
  }
}
