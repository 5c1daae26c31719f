// tinyhlo.narrow_dot is a call of its kernel, which reads every operand through its strides.
#include "dialects/tinyhlo/narrow_dot.h"

#include "ir/number.h"
#include "lower/kernels/product.h"

static th_rt_narrow_matrix matrix_of(th_view view, th_type *value) {
  int kind = th_narrow_kind(value);
  return (th_rt_narrow_matrix){
      kind,
      kind == TH_RT_NARROW_F8 ? th_float_infos[th_type_float_kind(value)].format : 0,
      th_type_size(view.element),
      th_type_width(view.element) / th_type_width(value),
      view.strides[0],
      view.strides[1],
      view.strides[2]};
}

static bool describe(const th_kernel *kernel, th_product *product) {
  enum { LARGEST_PACKED_IN_LOOPS = 1 << 20 }; // since that takes workspace beside the weights
  th_op *op = kernel->op;
  th_view lhs = th_product_operand(kernel, 0), weights = th_product_operand(kernel, 1);
  th_attr *nibble = th_op_attr(op, "nibble");
  th_rt_narrow_matmul_descriptor *narrow = &product->descriptor.narrow;
  *narrow = (th_rt_narrow_matmul_descriptor){
      .batch = lhs.shape.at[0],
      .n = weights.shape.at[1],
      .k = lhs.shape.at[2],
      .weights = matrix_of(weights, nibble ? th_attr_type(nibble) : weights.element)};
  product->packing.narrow = *narrow;
  narrow->m = lhs.shape.at[1];
  narrow->lhs_batch_stride = lhs.strides[0];
  narrow->lhs_m_stride = lhs.strides[1];
  narrow->lhs_k_stride = lhs.strides[2];
  narrow->group = narrow->k / (op->operand_count > 2 ? th_value_shape(op->operands[2]).at[2] : 1);
  th_attrs steps = th_attr_elements(th_op_attr(op, "steps"));
  for (; narrow->step_count < steps.count; narrow->step_count++)
    narrow->steps[narrow->step_count] = th_narrow_step(steps.at[narrow->step_count]);
  for (int i = 2; i < op->operand_count; i++)
    narrow->operands[i - 2] =
        matrix_of(th_product_operand(kernel, i), th_value_element(op->operands[i]));

  product->multiply = TH_RT_ROW(narrow_matmul);
  product->pack = TH_RT_ROW(narrow_matmul_pack);
  product->epilogue = &narrow->epilogue;
  product->rhs_packed = &narrow->rhs_packed;
  product->m = (th_result_axis){narrow->m, narrow->n};
  product->n = (th_result_axis){narrow->n, 1};
  product->packed_count = th_rt_narrow_packed_size(narrow) / narrow->weights.element_bytes;
  product->packs_in_loops = th_rt_narrow_packed_size(narrow) <= LARGEST_PACKED_IN_LOOPS;
  return true;
}

static bool lay_out(th_layout *layout) {
  th_product product;
  describe(&layout->kernel, &product);
  th_lay_out_epilogue(layout, &product);
  return true;
}

const th_kernel_rule th_narrow_dot_kernels[] = {
    {TH_TINYHLO_NARROW_DOT, TH_CALLS(narrow_matmul), th_lower_product, th_product_suits, lay_out,
     .describe_product = describe},
    {0},
};
