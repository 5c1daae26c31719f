// --hlo-widen: moves arithmetic to the element types that the loop level and the kernels have.
//
//   add(a, b) : bf16   =>   convert(add(convert(a), convert(b)) : f32) : bf16
//
// Each op converts back, so narrow floats still round after every op. f32 has more than twice their
// precision, which makes rounding twice the same as rounding once.
#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "ir/number.h"
#include "ir/op.h"
#include "legalize/expand/accumulators.h"
#include "lower/kernels/kernel.h"
#include "lower/kernels/primitives.h"
#include "lower/tensors/byte_products.h"
#include "lower/tensors/parts.h"
#include "lower/tensors/passes.h"
#include "runtime/float_format.h"

static th_type *f32_like(th_type *type) { return th_type_get_float(th_type_context(type), TH_F32); }

// The type in which a kernel computes such elements.
static th_type *kernel_element(th_type *element) {
  if (th_kernel_number_type(element) >= 0 || th_type_is_complex(element))
    return element;
  return th_is_narrow_float(element) ? f32_like(element)
                                     : th_type_get_int(th_type_context(element), 32);
}

// Computes in `wide` what the op computes in the type of its first operand.
static void compute_in(th_builder *builder, th_op *op, th_type *wide) {
  th_type *narrow = th_value_element(th_op_operand(op, 0));
  bool repeats = th_op_operands(op).count == 2 && th_op_operand(op, 0) == th_op_operand(op, 1);
  for (int i = 0; i < th_op_operands(op).count - repeats; i++)
    if (th_value_element(th_op_operand(op, i)) == narrow)
      th_convert_operand(builder, op, i, wide);
  if (repeats)
    th_op_set_operand(op, 1, th_op_operand(op, 0));
  if (th_value_element(th_op_result(op, 0)) == narrow)
    th_convert_result(builder, op, 0, wide);
}

static bool works_on_bits(th_op *op, th_type *element) {
  switch (th_op_kind(op)) {
  case TH_HLO_BITCAST_CONVERT:
  case TH_HLO_CONVERT:
  case TH_CHLO_NEXT_AFTER:
  case TH_HLO_REAL:
  case TH_HLO_IMAG: return true;
  case TH_HLO_REDUCE_PRECISION: return th_type_width(element) == 16;
  default: return false;
  }
}

// A sum in f64 is exact, unless the addend is far below the product. It then only breaks a tie, as
// any small number of its sign does.
static void widen_fma(th_builder *builder, th_op *op) {
  compute_in(builder, op, th_type_get_float(th_op_context(op), TH_F64));
  th_builder_stand_in(builder, op);
  th_value *addend = th_op_operand(op, 2);
  th_value *product =
      th_hlo_binary(builder, TH_HLO_MULTIPLY, th_op_operand(op, 0), th_op_operand(op, 1));
  th_value *least =
      th_hlo_binary(builder, TH_HLO_MULTIPLY, th_hlo_unary(builder, TH_HLO_ABS, product),
                    th_hlo_splat(builder, th_value_type(product), 0x1p-30));
  th_value *is_lost = th_hlo_binary(
      builder, TH_HLO_AND, th_hlo_unary(builder, TH_HLO_IS_FINITE, least),
      th_hlo_compare(builder, TH_HLO_LT, th_hlo_unary(builder, TH_HLO_ABS, addend), least));
  th_value *sticky =
      th_hlo_binary(builder, TH_HLO_MULTIPLY, th_hlo_unary(builder, TH_HLO_SIGN, addend), least);
  th_op_set_operand(op, 2, th_hlo_select(builder, is_lost, sticky, addend));
}

static void widen_narrow_float(th_builder *builder, th_op *op, th_type *element) {
  th_context *context = th_type_context(element);
  // As many exponent bits as the narrow type has must go on meaning no change.
  int format = th_float_infos[th_type_float_kind(element)].format;
  if (th_op_kind(op) == TH_HLO_REDUCE_PRECISION &&
      th_op_int(op, "exponent_bits", 0) >= th_rt_exponent_bits(format))
    th_op_set_attr(op, "exponent_bits", th_attr_get_integer(th_type_get_int(context, 32), 11));
  // f8E8M0FNU has no zero, so a result that underflowed in f32 would come back as NaN.
  compute_in(builder, op,
             th_type_get_float(context, th_type_is_float(element, TH_F8E8M0FNU) ? TH_F64 : TH_F32));
}

// A product accumulates in its result's type, or in 32 bits if that has fewer. Floats multiply
// faster than integers, so any other bytes become f32 where that is exact.
static void widen_product(th_builder *builder, th_op *op) {
  th_type *result = th_value_element(th_op_result(op, 0)), *wide = kernel_element(result);
  if (th_is_exact_in_f32(op)) {
    th_convert_result(builder, op, 0, th_type_get_int(th_type_context(result), 32));
    result = wide = f32_like(result);
  }
  for (int i = 0; i < 2; i++) {
    if (th_type_kind(result) == TH_TYPE_INTEGER &&
        th_type_kind(th_value_element(th_op_operand(op, i))) != TH_TYPE_INTEGER)
      th_convert_operand(builder, op, i, result);
    th_convert_operand(builder, op, i, wide);
  }
  th_convert_result(builder, op, 0, wide);
}

// A wider type in which a reduction gives the same result, and for which there are kernels; or
// NULL.
static th_type *exact_accumulator(th_op *op, int kind, th_type *element) {
  bool selects = kind == TH_HLO_MAXIMUM || kind == TH_HLO_MINIMUM;
  // Where windows do not overlap, an element takes one term, and rounds once in either type.
  bool scatters = th_op_kind(op) == TH_HLO_SELECT_AND_SCATTER;
  if (th_is_narrow_float(element))
    return selects || (scatters && kind == TH_HLO_ADD) ? f32_like(element) : NULL;
  if (scatters || th_type_kind(element) != TH_TYPE_INTEGER || th_kernel_combine(kind) < 0 ||
      (th_op_kind(op) == TH_HLO_REDUCE && th_reduction_has_primitive(op)))
    return NULL;
  if (th_type_width(element) == 32 && th_type_is_unsigned(element) && selects)
    return th_type_get_int(th_type_context(element), 64);
  return th_type_width(element) < 32 ? kernel_element(element) : NULL;
}

static void widen_reduction(th_builder *builder, th_op *op) {
  th_regions regions = th_op_regions(op);
  th_type *element = th_value_element(th_op_operand(op, 0));
  th_type *wide = exact_accumulator(op, th_hlo_region_kind(regions.at[regions.count - 1]), element);
  if (wide && element == th_value_element(th_op_result(op, 0)))
    th_widen_accumulator(builder, op, 0, wide);
}

// Kernels read indices that fill their bytes.
static void widen_indices(th_builder *builder, th_op *op, int index) {
  th_type *element = th_value_element(th_op_operand(op, index));
  if (th_type_width(element) % 8)
    th_convert_operand(builder, op, index, kernel_element(element));
}

static void widen_scatter(th_builder *builder, th_op *op) {
  int count = th_op_results(op).count;
  widen_indices(builder, op, count);
  for (int i = 0; i < count; i++) {
    th_convert_operand(builder, op, i, th_value_element(th_op_result(op, i)));
    th_convert_operand(builder, op, count + 1 + i, th_value_element(th_op_result(op, i)));
  }
}

static void widen_iota(th_builder *builder, th_op *op) {
  th_type *type = th_op_result_type(op, 0), *element = th_type_element(type);
  if (th_type_kind(element) == TH_TYPE_INTEGER && th_type_width(element) % 32 == 0)
    return;
  bool is_long = th_type_dim(type, (int)th_op_int(op, "iota_dimension", 0)) > INT32_MAX;
  th_convert_result(builder, op, 0, th_type_get_int(th_type_context(type), is_long ? 64 : 32));
}

// Whether the value is a state of a loop that each round only multiplies, as in the gradient of a
// discounted sum. Such a state soon is subnormal, and by rounding often stays so.
static bool decays(th_value *value) {
  th_block *block = th_value_op(value) ? NULL : th_value_block(value);
  th_op *loop = block ? th_block_parent(block) : NULL;
  if (!loop || th_op_kind(loop) != TH_HLO_WHILE || block != th_op_body(loop, 1))
    return false;
  th_op *next = th_value_op(th_op_operand(th_block_last(block), th_value_index(value)));
  return next && th_op_kind(next) == TH_HLO_MULTIPLY &&
         (th_op_operand(next, 0) == value || th_op_operand(next, 1) == value);
}

// Intel's processors take ten times as long over a product with a subnormal number. In f64 it is
// normal, and the product is exact.
static bool multiplies_subnormals(th_op *op, th_type *element) {
  return th_op_kind(op) == TH_HLO_MULTIPLY && th_type_is_float(element, TH_F32) &&
         th_is_tiny(th_op_result_type(op, 0)) &&
         (decays(th_op_operand(op, 0)) || decays(th_op_operand(op, 1)));
}

// ---- Detours through 32 bits, where there are strip primitives for nearly everything

static bool is_small_integer(th_type *element) {
  return th_type_kind(element) == TH_TYPE_INTEGER && th_type_width(element) < 32;
}

// Whether the op's result is the same if its operands are extended and the result is cut again.
static bool survives_extension(th_op *op, th_type *element) {
  switch (th_op_kind(op)) {
  case TH_HLO_POPCNT:
  case TH_HLO_SHIFT_RIGHT_LOGICAL: return th_type_is_unsigned(element);
  case TH_HLO_SHIFT_RIGHT_ARITHMETIC: return !th_type_is_unsigned(element);
  case TH_HLO_BITCAST_CONVERT:
  case TH_HLO_COUNT_LEADING_ZEROS: return false;
  default: return !th_type_is_int(element, 1);
  }
}

// A type that a conversion can pass through without changing its result, or NULL.
static th_type *conversion_stop(th_type *from, th_type *to) {
  bool truncates =
      th_type_kind(from) == TH_TYPE_INTEGER && is_small_integer(to) && !th_type_is_int(to, 1);
  if (th_is_narrow_float(from) ||
      (is_small_integer(from) && th_is_narrow_float(to) && th_type_width(from) <= 24))
    return f32_like(from);
  return is_small_integer(from) || truncates ? th_type_get_int(th_type_context(from), 32) : NULL;
}

static void detour(th_builder *builder, th_op *op, th_type *element) {
  th_type *result = th_value_element(th_op_result(op, 0));
  bool is_conversion = th_op_kind(op) == TH_HLO_CONVERT;
  th_type *stop = is_conversion ? conversion_stop(element, result) : NULL;
  if (!is_conversion && is_small_integer(element) && survives_extension(op, element))
    stop = th_type_get_integer(th_type_context(element), 32, th_type_signedness(element));
  if (!stop || stop == element || th_is_tiny(th_op_result_type(op, 0)) ||
      th_strip_for(op).primitive)
    return;
  if (!is_conversion)
    compute_in(builder, op, stop);
  else if (stop != result)
    th_convert_operand(builder, op, 0, stop);
}

static void widen_elementwise(th_builder *builder, th_op *op, th_type *element) {
  if (th_is_narrow_float(element) && th_op_kind(op) == TH_HLO_FMA)
    widen_fma(builder, op);
  else if (th_is_narrow_float(element) && !works_on_bits(op, element))
    widen_narrow_float(builder, op, element);
  else if (multiplies_subnormals(op, element))
    compute_in(builder, op, th_type_get_float(th_op_context(op), TH_F64));
  else
    detour(builder, op, element);
}

static void widen(th_builder *builder, th_op *op) {
  th_type *element = th_op_operands(op).count ? th_value_element(th_op_operand(op, 0)) : NULL;
  switch (th_op_kind(op)) {
  case TH_HLO_IOTA: widen_iota(builder, op); break;
  case TH_HLO_DOT_GENERAL:
  case TH_HLO_CONVOLUTION: widen_product(builder, op); break;
  case TH_HLO_REDUCE:
  case TH_HLO_REDUCE_WINDOW:
  case TH_HLO_SELECT_AND_SCATTER: widen_reduction(builder, op); break;
  case TH_HLO_GATHER: widen_indices(builder, op, 1); break;
  case TH_HLO_SCATTER: widen_scatter(builder, op); break;
  case TH_HLO_CHOLESKY:
  case TH_HLO_TRIANGULAR_SOLVE: compute_in(builder, op, kernel_element(element)); break;
  case TH_CHLO_TOP_K:
    if (th_type_width(element) < 8 || (th_is_narrow_float(element) && th_type_width(element) == 8))
      compute_in(builder, op, kernel_element(element));
    break;
  default:
    if (th_hlo_is_elementwise(op))
      widen_elementwise(builder, op, element);
  }
}

static bool run(th_pass *pass, th_op *function) {
  th_builder *builder = th_builder_create(th_pass_context(pass));
  bool leaves_dead_ops = false;
  TH_EACH_NESTED_OP (op, function) {
    th_builder_stand_in(builder, op);
    if (th_multiply_bytes(builder, op))
      leaves_dead_ops = true;
    else
      widen(builder, op);
  }
  if (leaves_dead_ops)
    th_erase_dead_ops(function);
  th_builder_destroy(builder);
  return true;
}

const th_pass_def th_hlo_widen_pass = {
    "hlo-widen", "Move arithmetic to the element types that compiled code has", .run = run,
    .anchor = "func.func"};
