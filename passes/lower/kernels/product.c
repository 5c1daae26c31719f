// The epilogue of a product, and the calls of its kernels.
#include "lower/kernels/product.h"

#include "ir/number.h"

static bool is_byte(th_value *value) {
  th_type *element = th_value_element(value);
  return th_type_kind(element) == TH_TYPE_INTEGER && th_type_width(element) == 8;
}

// The size of the dimension of rhs along which words lie.
static int64_t word_dimension_size(th_op *op) {
  th_ints shape = th_value_shape(op->operands[1]);
  if (th_op_kind(op) == TH_HLO_CONVOLUTION)
    return shape.at[th_hlo_conv_dims_of(op).kernel_input_feature];
  th_ints contracting = th_hlo_dot_dims_of(op).rhs_contracting;
  return contracting.count ? shape.at[contracting.at[contracting.count - 1]] : 1;
}

int th_product_type(th_op *op) {
  th_value *lhs = op->operands[0], *rhs = op->operands[1];
  int number = th_kernel_number_type(op->results[0]->type);
  if (th_op_kind(op) == TH_TINYHLO_NARROW_DOT)
    return number;
  if (number == TH_RT_NUMBER_I32 && is_byte(lhs) && is_byte(rhs) &&
      word_dimension_size(op) % 4 == 0 && th_type_count(lhs->type) && th_type_count(rhs->type))
    return TH_RT_NUMBER_WORDS +
           (th_type_is_unsigned(th_value_element(lhs)) ? 0 : TH_RT_LHS_IS_SIGNED) +
           (th_type_is_unsigned(th_value_element(rhs)) ? 0 : TH_RT_RHS_IS_SIGNED);
  return th_kernel_number_type(lhs->type) == number && th_kernel_number_type(rhs->type) == number
             ? number
             : -1;
}

bool th_product_elements(const th_kernel *kernel, int index, int64_t dimension, th_view *view) {
  *view = th_product_operand(kernel, index);
  if (th_type_size(view->element) > 1)
    return true;
  th_dims shape = th_dims_from(view->shape), strides = th_dims_from(th_view_strides(*view));
  shape.at[dimension] /= 4;
  strides.at[dimension] *= 4;
  bool fits = strides.at[dimension] == 4;
  for (int i = 0; i < shape.count; i++) {
    fits &= strides.at[i] % 4 == 0;
    strides.at[i] /= 4;
  }
  *view = th_view_window(kernel->arena, *view, th_dims_ints(&shape), th_dims_ints(&strides), 0);
  return fits;
}

void th_lay_out_words(th_layout *layout, int index, int64_t dimension) {
  th_view view;
  if (th_product_elements(&layout->kernel, index, dimension, &view))
    return;
  th_dims order = th_dims_others(view.shape.count, TH_INTS(dimension));
  th_dims_add(&order, dimension);
  th_layout_order(layout, layout->kernel.op->operands[index]->index, th_dims_ints(&order));
}

bool th_product_has_kernel(th_op *op) {
  return th_op_kind(op) != TH_HLO_CONVOLUTION ||
         th_result_shape(op).count <= TH_RT_CONVOLUTION_MAX_SPATIAL_RANK + 2;
}

bool th_product_takes_epilogue(th_op *op) {
  th_type *type = op->results[0]->type;
  return th_kernel_number_type(type) >= 0 && !th_type_is_unsigned(th_type_element(type)) &&
         th_product_has_kernel(op);
}

// ---- Epilogues

#define EACH_STEP(step, kernel)                                                                    \
  for (th_op *step = (kernel)->op->next; step->next; step = step->next)

// The input that the step combines the product with.
static int other_input(th_op *step) {
  return step->operands[th_value_op(step->operands[0]) != NULL]->index;
}

bool th_product_suits(const th_kernel *kernel) {
  int steps = 0, buffers = 0;
  EACH_STEP(step, kernel) {
    steps++;
    buffers += !th_view_constant_element(kernel->inputs.at[other_input(step)]);
  }
  return th_product_type(kernel->op) >= 0 && (!steps || th_product_takes_epilogue(kernel->op)) &&
         steps <= TH_RT_EPILOGUE_MAX_STEPS && buffers <= TH_RT_EPILOGUE_BUFFERS;
}

// Whether the view is a dense vector that is indexed by the axis.
static bool runs_along(th_view view, th_view result, th_result_axis axis) {
  for (int i = 0; i < view.shape.count; i++) {
    int64_t stride = result.strides[i];
    bool is_in_axis = stride && stride >= axis.stride && stride < axis.stride * axis.size;
    if (view.strides[i] != (is_in_axis ? stride / axis.stride : 0))
      return false;
  }
  return true;
}

// The TH_RT_EPILOGUE_... that an input is.
static int classify(const th_kernel *kernel, const th_product *product, th_view other) {
  th_view result = kernel->outputs.at[0];
  return th_view_constant_element(other)         ? TH_RT_EPILOGUE_CONSTANT
         : th_view_is_splat(other)               ? TH_RT_EPILOGUE_SCALAR
         : runs_along(other, result, product->n) ? TH_RT_EPILOGUE_ALONG_N
         : runs_along(other, result, product->m) ? TH_RT_EPILOGUE_ALONG_M
                                                 : TH_RT_EPILOGUE_FULL;
}

void th_lay_out_epilogue(th_layout *layout, const th_product *product) {
  const th_kernel *kernel = &layout->kernel;
  EACH_STEP(step, kernel)
  if (classify(kernel, product, kernel->inputs.at[other_input(step)]) == TH_RT_EPILOGUE_FULL)
    th_layout_row_major(layout, other_input(step));
}

static int combine_of(int kind) {
  return kind == TH_HLO_SUBTRACT ? TH_RT_COMBINE_SUBTRACT
         : kind == TH_HLO_DIVIDE ? TH_RT_COMBINE_DIVIDE
                                 : th_kernel_combine(kind);
}

static void describe_epilogue(th_lowering *lowering, const th_kernel *kernel, th_product *product,
                              th_value **buffers) {
  int used = 0;
  EACH_STEP(op, kernel) {
    th_view other = kernel->inputs.at[other_input(op)];
    th_rt_epilogue_step *step = &product->epilogue->steps[product->epilogue->count++];
    *step =
        (th_rt_epilogue_step){combine_of(th_op_kind(op)), classify(kernel, product, other), used};
    if (step->operand == TH_RT_EPILOGUE_CONSTANT)
      step->value =
          (int64_t)th_load_bits(th_view_constant_element(other), th_type_size(other.element));
    else
      buffers[used++] = th_address(lowering, other);
  }
}

// ---- Calls

static bool describe(const th_kernel *kernel, th_product *product) {
  const th_kernel_rule *rule = th_kernel_rule_of(kernel);
  if (!rule)
    return false;
  if (!rule->describe_product || !rule->describe_product(kernel, product))
    return th_op_error(kernel->op, "cannot be compiled with so many empty or uneven dimensions");
  th_value *packed = th_fusion_packed(kernel->fusion);
  th_op *pack = packed ? th_value_op(packed) : NULL;
  th_value *rhs = kernel->fusion->operands[kernel->op->operands[1]->index];
  return !packed ||
         (product->packed_count && !th_type_layout(packed->type) &&
          th_type_count(packed->type) == product->packed_count &&
          th_value_element(packed) == th_value_element(rhs) &&
          (th_op_kind(pack) != TH_TINYHLO_PACK || pack->operands[0]->type == rhs->type)) ||
         th_op_error(kernel->fusion, "has a packed operand that is not its right operand's");
}

bool th_lower_pack(th_lowering *lowering, th_op *pack) {
  th_op *fusion = th_value_only_user(pack->results[0]);
  if (th_fusion_packed(fusion) != pack->results[0])
    return th_op_error(pack, "must give a fusion its packed operand");
  th_kernel kernel = th_kernel_of(lowering->arena, fusion);
  th_product product;
  if (!describe(&kernel, &product))
    return false;
  int64_t size = product.packed_count * th_type_size(th_value_element(pack->results[0]));
  th_value *packed = th_loops_allocate(&lowering->loops, size);
  th_bind_storage(lowering, pack->results[0], (th_storage){packed, .size = size});
  th_loops_call(&lowering->loops, product.pack,
                TH_VALUES(th_loops_descriptor(&lowering->loops, &product.packing,
                                              th_rt_descriptor_size(product.pack)),
                          packed,
                          th_address(lowering, th_view_of(lowering->arena, pack->operands[0]))));
  return true;
}

bool th_lower_product(th_lowering *lowering, const th_kernel *kernel) {
  th_product product;
  if (!describe(kernel, &product))
    return false;
  enum { FURTHER_OPERANDS = 4 + TH_RT_EPILOGUE_BUFFERS };
  th_value *arguments[FURTHER_OPERANDS + TH_RT_NARROW_MAX_OPERANDS] = {0},
                                         *packed = th_fusion_packed(kernel->fusion);
  describe_epilogue(lowering, kernel, &product, arguments + 4);
  *product.rhs_packed = packed != NULL;
  arguments[0] = th_loops_descriptor(&lowering->loops, &product.descriptor,
                                     th_rt_descriptor_size(product.multiply));
  arguments[1] = th_address(lowering, kernel->outputs.at[0]);
  arguments[2] = th_address(lowering, th_product_operand(kernel, 0));
  arguments[3] = th_address(lowering, packed ? th_view_of(lowering->arena, packed)
                                             : th_product_operand(kernel, 1));
  for (int i = 2; i < kernel->op->operand_count; i++)
    arguments[FURTHER_OPERANDS + i - 2] = th_address(lowering, th_product_operand(kernel, i));
  // The kernel reads no buffer that its descriptor does not name.
  for (int i = 4; i < TH_COUNT(arguments); i++)
    arguments[i] = arguments[i] ? arguments[i] : arguments[0];
  int count = product.multiply->parameter_count - th_rt_hidden_count(product.multiply);
  th_loops_call(&lowering->loops, product.multiply, (th_values){arguments, count});
  return true;
}
