// The evaluator's entry points. Each run has a heap of its own, which is freed whole however the
// run ends.
#include "interp/interp.h"

#include "dialects/func/func.h"
#include "interp/evaluator.h"
#include "ir/context.h"
#include "ir/type.h"
#include "tensor/tensor.h"

typedef struct request {
  void (*action)(struct request *request);
  th_evaluator evaluator;
  th_step step; // at the function or op that was asked for
  th_tensor *const *arguments;
  th_tensor **results;
  int arguments_taken, results_made;
  th_attrs constants;
  th_attr **folded;
} request;

static bool act(void *data) {
  request *request = data;
  request->action(request);
  return true;
}

static bool act_until_failure(void *data) {
  request *request = data;
  bool is_done = false;
  if (!th_heap_guard(&request->evaluator.heap, act, request, &is_done) &&
      !request->evaluator.has_reported)
    th_op_error(request->step.op, "ran out of memory in the evaluator");
  return is_done;
}

static bool serve(request *request, th_op *op) {
  th_context *context = th_op_context(op);
  request->evaluator.arena.heap = &request->evaluator.heap;
  request->step = (th_step){.evaluator = &request->evaluator, .op = op};
  th_diagnostic_handler *handler = context->handler;
  int64_t error_count = context->error_count;
  bool is_quiet = request->folded, is_done = false;
  if (is_quiet)
    context->handler = NULL;
  bool has_memory = th_heap_guard(&context->heap, act_until_failure, request, &is_done);
  context->handler = handler;
  if (is_quiet)
    context->error_count = error_count;
  th_heap_free_all(&request->evaluator.heap);
  if (!has_memory)
    th_heap_exhausted(&context->heap);
  return is_done;
}

// ---- Checking

static void plan_only(request *request) { th_step_plan_function(&request->step); }

bool th_interp_check(th_op *function) { return serve(&(request){.action = plan_only}, function); }

// ---- Calling

th_types th_interp_flatten(th_context *context, th_types types) {
  th_arena arena = th_context_scratch(context);
  th_types leaves = th_types_flatten(&arena, types);
  TH_VECTOR(th_type *) tensors = {0};
  for (int i = 0; i < leaves.count; i++)
    if (!th_hlo_is_token(leaves.at[i]))
      TH_PUSH(&arena, &tensors, leaves.at[i]);
  th_type *interned = th_type_get_tuple(context, (th_types){tensors.at, tensors.count});
  th_arena_free(&arena);
  return th_type_tuple_elements(interned);
}

static th_array **take_arguments(request *request, th_types types) {
  th_step *step = &request->step;
  th_array **arrays = TH_STEP_SCRATCH(step, th_array *, types.count);
  for (int i = 0; i < types.count; i++) {
    th_type *type = types.at[i];
    if (th_type_kind(type) != TH_TYPE_TENSOR) {
      th_types members = th_hlo_is_token(type) ? (th_types){0} : th_type_tuple_elements(type);
      arrays[i] = th_step_tuple(step, take_arguments(request, members), members.count);
      continue;
    }
    th_tensor *tensor = request->arguments[request->arguments_taken];
    th_type *given = th_tensor_type(tensor);
    if (!th_types_compatible(given, type))
      th_step_fail(step, "expects %s for argument %d, not %s", th_type_str(type),
                   request->arguments_taken, th_type_str(given));
    request->arguments_taken++;
    arrays[i] = th_step_view(step, th_type_element(given), th_type_shape(given),
                             th_tensor_data(tensor), NULL);
  }
  return arrays;
}

static void give_results(request *request, th_array *const *arrays, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    if (arrays[i]->element.kind == TH_ARRAY_TUPLE) {
      give_results(request, th_array_members(arrays[i]), arrays[i]->count);
      continue;
    }
    th_tensor *tensor = th_tensor_create(th_array_type(arrays[i]));
    if (!tensor)
      th_step_abandon(&request->step);
    memcpy(th_tensor_data(tensor), arrays[i]->data, th_tensor_size(tensor));
    request->results[request->results_made++] = tensor;
  }
}

static void call(request *request) {
  th_step *step = &request->step;
  th_planned_function *function = th_step_plan_function(step);
  th_array **arguments = take_arguments(request, th_type_inputs(th_func_type(step->op)));
  th_array **results = TH_STEP_SCRATCH(step, th_array *, function->body.result_count);
  th_step_run_function(step, function, arguments, results);
  give_results(request, results, function->body.result_count);
}

bool th_interp_call(th_op *function, th_rt_env *env, th_tensor *const *arguments,
                    th_tensor **results) {
  request request = {
      .action = call, .evaluator.env = env, .arguments = arguments, .results = results};
  if (serve(&request, function))
    return true;
  for (int i = 0; i < request.results_made; i++) {
    th_tensor_destroy(results[i]);
    results[i] = NULL;
  }
  return false;
}

// ---- Folding

// Whether every element of the result is one of the first operand, whatever the other operands.
static bool only_moves_elements(int kind) {
  return kind == TH_HLO_BROADCAST_IN_DIM || kind == TH_HLO_RESHAPE || kind == TH_HLO_TRANSPOSE ||
         kind == TH_HLO_REVERSE || kind == TH_HLO_SLICE || kind == TH_HLO_DYNAMIC_SLICE ||
         kind == TH_HLO_COPY;
}

static bool are_splats(th_attrs constants) {
  for (int i = 0; i < constants.count; i++)
    if (!th_attr_is_splat(constants.at[i]))
      return false;
  return true;
}

// An elementwise op on splats is evaluated on one element: every value becomes of rank 0.
static void shrink_to_one_element(th_planned_block *body, th_array **arguments, th_step *step,
                                  th_attrs splats) {
  for (int i = 0; i < splats.count; i++) {
    th_type *element = th_type_element(th_attr_type(splats.at[i]));
    body->arguments[i].type = th_type_get_unranked_tensor(element);
    arguments[i] = th_step_view(step, element, (th_ints){0}, th_attr_data(splats.at[i]).at, NULL);
  }
  th_planned_value *result = body->ops->results;
  result->type = th_type_get_unranked_tensor(th_type_element(result->type));
}

static void fold(request *request) {
  th_step *step = &request->step;
  th_attrs constants = request->constants;
  th_values captured, results = th_op_results(step->op);
  th_planned_function *function = th_step_plan_op(step, &captured);
  th_planned_block *body = &function->body;
  th_array **arguments = TH_STEP_SCRATCH(step, th_array *, body->argument_count);

  bool stays_splat = th_hlo_is_elementwise(step->op) && are_splats(constants) &&
                     th_type_is_static(th_op_result_type(step->op, 0));
  if (stays_splat)
    shrink_to_one_element(body, arguments, step, constants);
  for (int i = 0; !stays_splat && i < body->argument_count; i++) {
    th_attr *dense =
        i < constants.count ? constants.at[i] : th_value_constant(captured.at[i - constants.count]);
    if (!th_attr_is(dense, TH_ATTR_DENSE))
      th_step_abandon(step);
    arguments[i] = th_step_constant(step, dense);
  }

  th_array **frame = th_step_run_function(step, function, arguments, NULL);
  for (int i = 0; i < results.count; i++) {
    th_array *result = frame[body->ops->results[i].slot];
    if (result->element.kind == TH_ARRAY_TUPLE)
      th_step_abandon(step);
    th_type *type = stays_splat ? th_value_type(results.at[i]) : th_array_type(result);
    request->folded[i] =
        th_attr_get_dense(type, result->data, (size_t)(result->count * result->element.size));
  }
}

bool th_interp_fold(th_op *op, th_attrs operands, int64_t budget, th_attr **results) {
  if (operands.count != th_op_operands(op).count || !th_op_results(op).count)
    return false;
  for (int i = 0; i < operands.count; i++)
    if (!th_attr_is(operands.at[i], TH_ATTR_DENSE))
      return false;
  int kind = th_op_kind(op);
  th_type *type = th_op_result_type(op, 0);
  if (only_moves_elements(kind) && th_type_is_static(type) &&
      th_type_element(type) == th_type_element(th_attr_type(operands.at[0])) &&
      (th_attr_is_splat(operands.at[0]) ||
       (kind == TH_HLO_RESHAPE && th_type_count(type) == th_attr_count(operands.at[0])))) {
    results[0] = th_attr_with_type(operands.at[0], type);
    return true;
  }
  return serve(
      &(request){
          .action = fold, .evaluator.budget = budget, .constants = operands, .folded = results},
      op);
}
