// What dot_general and convolution have in common: the epilogue, and packing the right operand.
#include "dialects/tinyhlo/tinyhlo.h"
#include "ir/context.h"
#include "ir/number.h"
#include "lower/ops/kernels.h"
#include "runtime/convolution.h"
#include "runtime/symbols.h"

int th_kernel_number_type(th_type *type) {
  th_type *element = th_type_element(type);
  int width = th_type_width(element);
  if (th_type_kind(element) == TH_TYPE_FLOAT)
    return width == 32 ? TH_RT_NUMBER_F32 : width == 64 ? TH_RT_NUMBER_F64 : -1;
  if (th_type_kind(element) == TH_TYPE_INTEGER)
    return width == 32 ? TH_RT_NUMBER_I32 : width == 64 ? TH_RT_NUMBER_I64 : -1;
  return -1;
}

int th_kernel_combine(int kind) {
  switch (kind) {
  case TH_HLO_ADD: return TH_RT_COMBINE_ADD;
  case TH_HLO_MULTIPLY: return TH_RT_COMBINE_MULTIPLY;
  case TH_HLO_MAXIMUM: return TH_RT_COMBINE_MAXIMUM;
  case TH_HLO_MINIMUM: return TH_RT_COMBINE_MINIMUM;
  default: return -1;
  }
}

bool th_product_takes_epilogue(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  return th_kernel_number_type(type) >= 0 && !th_type_is_unsigned(th_type_element(type)) &&
         (th_op_kind(op) == TH_HLO_DOT_GENERAL ||
          th_type_rank(type) <= TH_RT_CONVOLUTION_MAX_SPATIAL_RANK + 2);
}

// The view of an operand of an op that may be inside a fusion.
static th_view *input_view(th_lowering *lowering, th_op *op, int index) {
  th_op *parent = th_op_parent(op);
  if (th_op_kind(parent) == TH_TINYHLO_FUSION)
    return th_operand_view(lowering, parent, th_value_index(th_op_operand(op, index)));
  return th_operand_view(lowering, op, index);
}

// ---- Epilogues

// Whether the view is a dense vector that is indexed by the axis.
static bool runs_along(const th_view *view, const th_view *result, th_result_axis axis) {
  for (int i = 0; i < th_view_shape(view).count; i++) {
    int64_t stride = result->strides[i];
    bool is_in_axis = stride && stride >= axis.stride && stride < axis.stride * axis.size;
    if (view->strides[i] != (is_in_axis ? stride / axis.stride : 0))
      return false;
  }
  return true;
}

void th_describe_epilogue(th_lowering *lowering, th_product *product, th_result_axis m,
                          th_result_axis n, th_rt_epilogue *epilogue) {
  if (th_op_kind(th_op_parent(product->op)) != TH_TINYHLO_FUSION)
    return;
  int buffers = 0;
  for (th_op *op = th_op_next(product->op); th_op_next(op); op = th_op_next(op)) {
    th_rt_epilogue_step *step = &epilogue->steps[epilogue->count++];
    th_view *other = input_view(lowering, op, th_value_op(th_op_operand(op, 0)) != NULL);
    bool is_uniform = th_ints_all(th_view_strides(other), 0);
    step->combine = th_kernel_combine(th_op_kind(op));
    if (is_uniform && other->kind == TH_IN_CONSTANT && !other->moving_offset) {
      int size = th_type_size(th_view_element(other));
      step->operand = TH_RT_EPILOGUE_CONSTANT;
      step->value =
          (int64_t)th_load_bits(th_attr_data(other->constant).at + other->offset * size, size);
      continue;
    }
    step->operand = is_uniform                              ? TH_RT_EPILOGUE_SCALAR
                    : runs_along(other, product->result, n) ? TH_RT_EPILOGUE_ALONG_N
                    : runs_along(other, product->result, m) ? TH_RT_EPILOGUE_ALONG_M
                                                            : TH_RT_EPILOGUE_FULL;
    other = (step->operand == TH_RT_EPILOGUE_FULL ? th_contiguous : th_in_memory)(lowering, other);
    step->value = buffers;
    product->extras[buffers++] = th_address(lowering, other);
  }
}

// ---- Packing

typedef void pack_kernel(th_rt_env *env, const void *descriptor, void *packed, const void *rhs);

static th_value *pack_now(th_lowering *lowering, const th_product_kernel *kernel,
                          const th_view *rhs, th_type *type) {
  th_context *context = lowering->loops.context;
  int64_t element_size = th_type_size(th_type_element(type));
  size_t size = (size_t)(kernel->packed_count * element_size);
  void *packed = memset(th_heap_allocate(&context->heap, size), 0, size);
  pack_kernel *pack = (pack_kernel *)th_rt_lookup(th_rt_best_isa(), kernel->pack_name);
  pack(&(th_rt_env){.threads = 1}, kernel->descriptor, packed,
       th_attr_data(rhs->constant).at + rhs->offset * element_size);
  th_value *address = th_loops_global(&lowering->loops, th_attr_get_dense(type, packed, size));
  th_heap_free(packed);
  return address;
}

// The outermost loop around the current op during which the storage does not change, or NULL.
static th_op *loop_outliving(th_lowering *lowering, const th_storage *storage) {
  th_op *loop = NULL;
  for (th_scope *scope = lowering->scope; scope != storage->scope && scope->loop;
       scope = scope->parent)
    loop = scope->loop;
  return loop;
}

// The address of the packed operand, or NULL if packing it ahead would not pay.
static th_value *pack_ahead(th_lowering *lowering, const th_product_kernel *kernel,
                            const th_view *rhs) {
  int64_t lowest, highest;
  th_view_reach(rhs, &lowest, &highest);
  if (!kernel->packed_count || kernel->packed_count > 2 * (highest - lowest) || rhs->moving_offset)
    return NULL;
  th_type *type = th_type_with_shape(rhs->type, TH_INTS(kernel->packed_count));
  if (rhs->kind == TH_IN_CONSTANT)
    return pack_now(lowering, kernel, rhs, type);
  th_op *loop = loop_outliving(lowering, rhs->storage);
  if (!loop)
    return NULL;
  th_loops *loops = &lowering->loops;
  th_place place = th_builder_set_place(loops->builder, th_before(loop));
  th_value *packed = th_address(lowering, th_allocate(lowering, type));
  th_value *descriptor = th_loops_descriptor(loops, kernel->descriptor, kernel->descriptor_size);
  th_loops_call(loops, kernel->pack_name, TH_PASS_ENV,
                TH_VALUES(descriptor, packed, th_address(lowering, rhs)));
  th_builder_set_place(loops->builder, place);
  return packed;
}

void th_call_product(th_lowering *lowering, th_product *product, const th_product_kernel *kernel) {
  th_value *rhs = pack_ahead(lowering, kernel, product->rhs);
  *kernel->rhs_packed = rhs != NULL;
  th_value *arguments[4 + TH_RT_EPILOGUE_BUFFERS] = {
      th_loops_descriptor(&lowering->loops, kernel->descriptor, kernel->descriptor_size),
      th_address(lowering, product->result), th_address(lowering, product->lhs),
      rhs ? rhs : th_address(lowering, product->rhs)};
  for (int i = 0; i < TH_RT_EPILOGUE_BUFFERS; i++)
    arguments[4 + i] = product->extras[i] ? product->extras[i] : arguments[0];
  th_loops_call(&lowering->loops, kernel->name, TH_PASS_ENV,
                (th_values){arguments, TH_COUNT(arguments)});
}

bool th_lower_product(th_lowering *lowering, th_op *owner) {
  bool is_fused = th_op_kind(owner) == TH_TINYHLO_FUSION;
  th_op *op = is_fused ? th_block_first(th_op_body(owner, 0)) : owner;
  int number = th_kernel_number_type(th_op_result_type(op, 0));
  for (int i = 0; i < 2; i++)
    if (number < 0 || th_kernel_number_type(th_op_operand_type(op, i)) != number)
      return th_op_error(op, "cannot be compiled with an operand of type %s; run --hlo-widen first",
                         th_type_str(th_op_operand_type(op, i)));
  th_product product = {op, th_in_memory(lowering, input_view(lowering, op, 0)),
                        th_in_memory(lowering, input_view(lowering, op, 1)),
                        .result = th_allocate_result(lowering, owner, 0)};
  return (th_op_kind(op) == TH_HLO_DOT_GENERAL ? th_lower_dot_general
                                               : th_lower_convolution)(lowering, &product);
}
