// Custom calls, by the convention of runtime/custom_call.h. A layout is only another set of
// strides: an operand is copied if it does not lie that way already, and a result never is.
#include "dialects/hlo/hlo.h"
#include "interp/kernel_call.h"
#include "lower/lowering.h"

typedef struct {
  th_lowering *lowering;
  th_op *op;
  TH_VECTOR(th_rt_buffer) buffers; // only their types
  TH_VECTOR(th_value *) addresses;
} call_site;

// `stored` has the elements of a tensor of `type` in the order in which they lie in memory.
static void add_buffer(call_site *site, th_type *type, th_view *stored) {
  th_arena *arena = site->lowering->arena;
  th_rt_buffer_type *described = TH_NEW(arena, th_rt_buffer_type);
  *described = th_describe_buffer(type);
  TH_PUSH(arena, &site->buffers, (th_rt_buffer){.type = described});
  TH_PUSH(arena, &site->addresses, th_address(site->lowering, stored));
}

static bool add_operand(call_site *site, th_view *operand, int index) {
  if (th_hlo_is_token(operand->type))
    return true;
  th_dims order;
  if (!th_custom_call_order(site->op, "operand_layouts", index, th_type_rank(operand->type),
                            &order))
    return false;
  th_dims shape = th_dims_pick(th_view_shape(operand), th_dims_ints(&order));
  th_dims strides = th_dims_pick(th_view_strides(operand), th_dims_ints(&order));
  th_view *transposed =
      th_view_window(site->lowering, operand, th_dims_ints(&shape), th_dims_ints(&strides), 0);
  add_buffer(site, operand->type, th_contiguous(site->lowering, transposed));
  return true;
}

// NULL after an error.
static th_view *add_result(call_site *site, th_type *type, int index) {
  if (th_hlo_is_token(type))
    return th_view_of_scalars(site->lowering, NULL, type);
  th_dims order;
  if (!th_custom_call_order(site->op, "result_layouts", index, th_type_rank(type), &order))
    return NULL;
  th_dims shape = th_dims_pick(th_type_shape(type), th_dims_ints(&order)), strides = order;
  th_view *stored = th_allocate(site->lowering, th_type_with_shape(type, th_dims_ints(&shape)));
  add_buffer(site, type, stored);
  for (int d = 0; d < order.count; d++)
    strides.at[order.at[d]] = stored->strides[d];
  return th_view_restride(site->lowering, stored, type, th_dims_ints(&strides), 0);
}

static bool emit_call(call_site *site, th_target_class kind) {
  th_loops *loops = &site->lowering->loops;
  th_text descriptor = th_describe_custom_call(site->op);
  int count = site->buffers.count;
  th_value *buffers = th_loops_allocate(loops, count * (int64_t)sizeof(th_rt_buffer));
  for (int i = 0; i < count; i++) {
    const th_rt_buffer_type *type = site->buffers.at[i].type;
    size_t size = offsetof(th_rt_buffer_type, sizes) + sizeof(int64_t) * type->rank;
    th_value *index = th_loops_i64(loops, i), *described = th_loops_descriptor(loops, type, size);
    th_loops_call(loops, "th_rt_bind_buffer", TH_PASS_NOTHING,
                  TH_VALUES(buffers, index, described, site->addresses.at[i]));
  }

  th_value *described = th_loops_descriptor(loops, descriptor.at, descriptor.size);
  if (kind == TH_TARGET_LAPACK) {
    int64_t size = th_lapack_scratch_bytes(site->op, (const void *)descriptor.at, site->buffers.at);
    if (size < 0)
      return false;
    th_loops_call(loops, "th_rt_lapack", TH_PASS_ENV_AND_SITE,
                  TH_VALUES(described, buffers, th_loops_allocate(loops, size)));
  } else {
    th_loops_call(loops, kind == TH_TARGET_ASSERTION ? "th_rt_assert" : "th_rt_custom_call",
                  TH_PASS_ENV_AND_SITE, TH_VALUES(described, buffers));
  }
  for (int i = 0; i < count; i++)
    th_loops_call(loops, "th_rt_unbind_buffer", TH_PASS_NOTHING, TH_VALUES(site->addresses.at[i]));
  return true;
}

static bool lower_custom_call(th_lowering *lowering, th_op *op) {
  const char *fault = th_custom_call_fault(op);
  if (fault)
    return th_op_error(op, "cannot run: %s", fault);
  th_target_class kind = th_custom_call_class(op);
  if (kind == TH_TARGET_CHECK)
    return th_lower_check(lowering, op);
  th_views operands = th_views_flatten(lowering, th_views_of(lowering, th_op_operands(op)));
  call_site site = {.lowering = lowering, .op = op};
  for (int i = 0; i < operands.count; i++)
    if (!add_operand(&site, operands.at[i], i))
      return false;
  th_types types =
      th_types_flatten(lowering->arena, th_values_types(th_op_context(op), th_op_results(op)));
  th_views results = {TH_NEW_ARRAY(lowering->arena, th_view *, types.count), types.count};
  for (int i = 0; i < types.count; i++) {
    results.at[i] = add_result(&site, types.at[i], i);
    if (!results.at[i])
      return false;
  }
  if (!emit_call(&site, kind))
    return false;
  th_bind_flat(lowering, th_op_results(op), results);
  return true;
}

const th_lowering_rule th_lower_custom_call_rules[] = {
    {TH_HLO_CUSTOM_CALL, lower_custom_call},
    {0},
};
