// Custom calls. An operand is transposed into the layout that the op asks for, and a result is
// transposed back from its own.
#include "interp/evaluator.h"
#include "interp/kernel_call.h"
#include "runtime/lapack.h"
#include "runtime/symbols.h"

typedef struct {
  th_step *step;
  th_rt_buffer *buffers;
  int count;
} binder;

static th_dims storage_order(th_step *step, const char *attribute, int index, int rank) {
  th_dims order;
  if (!th_custom_call_order(step->op, attribute, index, rank, &order))
    th_step_abandon(step);
  return order;
}

static void bind_buffer(binder *binder, th_type *type, th_array *stored) {
  th_rt_buffer_type *description = TH_STEP_SCRATCH(binder->step, th_rt_buffer_type, 1);
  *description = th_describe_buffer(type);
  th_rt_bind_buffer(binder->buffers, binder->count++, description, stored->data);
}

static void bind_operand(binder *binder, th_array *operand, int index) {
  if (operand->element.kind == TH_ARRAY_TUPLE) {
    for (int i = 0; i < operand->count; i++)
      bind_operand(binder, th_array_members(operand)[i], index);
    return;
  }
  th_dims order = storage_order(binder->step, "operand_layouts", index, operand->shape.count);
  bind_buffer(binder, th_array_type(operand),
              th_step_transpose(binder->step, operand, th_dims_ints(&order)));
}

// Returns the arrays as the target will store them. The layouts of a tuple are its members'.
static th_array *bind_results(binder *binder, th_types types) {
  th_step *step = binder->step;
  th_array **stored = TH_STEP_SCRATCH(step, th_array *, types.count);
  for (int i = 0; i < types.count; i++) {
    th_type *type = types.at[i];
    if (th_type_kind(type) != TH_TYPE_TENSOR) {
      stored[i] = bind_results(binder, th_hlo_is_token(type) ? (th_types){0}
                                                             : th_type_tuple_elements(type));
      continue;
    }
    if (!th_type_is_static(type))
      th_step_fail(step, "cannot run: the shape of its result %s is not known", th_type_str(type));
    th_dims order = storage_order(step, "result_layouts", i, th_type_rank(type));
    th_dims shape = th_dims_pick(th_type_shape(type), th_dims_ints(&order));
    stored[i] = th_step_array(step, th_type_element(type), th_dims_ints(&shape));
    bind_buffer(binder, type, stored[i]);
  }
  return th_step_tuple(step, stored, types.count);
}

static th_array *in_row_major_order(th_step *step, th_array *stored, int index) {
  if (stored->element.kind == TH_ARRAY_TUPLE) {
    th_array **members = TH_STEP_SCRATCH(step, th_array *, stored->count);
    for (int i = 0; i < stored->count; i++)
      members[i] = in_row_major_order(step, th_array_members(stored)[i], i);
    return th_step_tuple(step, members, (int)stored->count);
  }
  th_dims order = storage_order(step, "result_layouts", index, stored->shape.count);
  th_dims inverse = th_dims_invert(th_dims_ints(&order));
  return th_step_transpose(step, stored, th_dims_ints(&inverse));
}

typedef __typeof__(th_rt_lapack) lapack_kernel;

static void call_kernel(th_step *step, th_target_class kind) {
  th_rt_env *env = th_step_env(step);
  const th_rt_call_descriptor *descriptor = (const void *)th_describe_custom_call(step->op).at;
  int64_t count = descriptor->operand_count + descriptor->result_count;
  binder binder = {.step = step, .buffers = TH_STEP_SCRATCH(step, th_rt_buffer, count)};
  for (int i = 0; i < step->operand_count; i++)
    bind_operand(&binder, step->operands[i], i);
  th_array *stored =
      bind_results(&binder, th_values_types(th_op_context(step->op), th_op_results(step->op)));

  if (kind == TH_TARGET_LAPACK) {
    int64_t size = th_lapack_scratch_bytes(step->op, descriptor, binder.buffers);
    if (size < 0)
      th_step_abandon(step);
    lapack_kernel *kernel = (lapack_kernel *)TH_RT_ROW(lapack)->addresses[th_rt_best_isa()];
    kernel(env, TH_STEP_SITE, descriptor, binder.buffers, th_step_scratch(step, size, 1));
  } else if (kind == TH_TARGET_ASSERTION) {
    th_rt_assert(env, TH_STEP_SITE, descriptor, binder.buffers);
  } else {
    th_rt_custom_call(env, TH_STEP_SITE, descriptor, binder.buffers);
  }
  th_step_check_env(step);
  for (int i = 0; i < step->result_count; i++)
    step->results[i] = in_row_major_order(step, th_array_members(stored)[i], i);
}

static void custom_call(th_step *step) {
  th_target_class kind = th_custom_call_class(step->op);
  if (kind == TH_TARGET_CHECK)
    th_step_check(step);
  else
    call_kernel(step, kind);
}

const th_step_rule th_step_custom_call_rules[] = {
    {TH_HLO_CUSTOM_CALL, custom_call, th_custom_call_fault},
    {0},
};
