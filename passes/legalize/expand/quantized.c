// --hlo-expand-quantized: a quantized tensor becomes the integers that store it.
//
//   add(a, b) : !quant.uniform<i8:f32, s:z>
//     =>  convert(round(clamp(add((a - z) * s, (b - z) * s) / s + z))) : i8
//
// An op that only moves elements moves those integers. Any other dequantizes its operands and
// quantizes its results, as the specification has it. A product of bytes sums them as integers, and
// scales the sums.
#include "legalize/expand/quantized.h"

#include "dialects/quant/quant.h"
#include "ir/context.h"
#include "ir/dialect.h"
#include "ir/number.h"
#include "legalize/expand/expand.h"
#include "tinyhlo/func.h"

typedef struct {
  th_arena arena;
  th_builder *builder;
  th_map quantized; // the element type that a value had, by value
} expander;

th_type *th_storage_type(th_type *type) {
  th_quantization quantization;
  if (th_quantization_of(type, &quantization))
    return th_type_with_element(type, quantization.storage);
  if (th_type_kind(type) != TH_TYPE_TUPLE)
    return type;
  th_context *context = th_type_context(type);
  return th_type_get_tuple(context, th_storage_types(context, th_type_tuple_elements(type)));
}

th_types th_storage_types(th_context *context, th_types types) {
  th_type **stored = th_context_allocate(context, types.count, sizeof *stored);
  for (int i = 0; i < types.count; i++)
    stored[i] = th_storage_type(types.at[i]);
  return (th_types){stored, types.count};
}

static bool was_quantized(expander *expand, th_value *value, th_quantization *quantization) {
  th_type *type = th_map_get(&expand->quantized, value);
  return type && th_quantization_of(type, quantization);
}

// ---- To and from floats

typedef enum { SCALES, ZERO_POINTS } parameter;

// The parameter for each element of `like`.
static th_value *spread(expander *expand, const th_quantization *quantization, parameter which,
                        th_value *like) {
  if (!like)
    return NULL;
  th_type *element = th_value_element(like);
  int count = quantization->zero_points.count, size = th_type_size(element);
  char *data = TH_NEW_ARRAY(&expand->arena, char, (size_t)count *size);
  for (int i = 0; i < count; i++) {
    int64_t zero = quantization->zero_points.at[i];
    double number = which == SCALES ? th_attr_float_at(quantization->scales, i) : (double)zero;
    th_store_bits(data + (size_t)i * size, size,
                  th_type_kind(element) == TH_TYPE_FLOAT
                      ? th_float_to_bits(th_type_float_kind(element), number)
                      : th_integer_to_bits(element, zero));
  }
  int rank = quantization->dimension >= 0;
  th_type *type = th_type_get_tensor((th_ints){(int64_t[]){count}, rank}, element);
  th_value *constant =
      th_hlo_constant(expand->builder, th_attr_get_dense(type, data, (size_t)count * size));
  return th_expand_broadcast_like(expand->builder, constant, like,
                                  (th_ints){&quantization->dimension, rank});
}

static th_value *apply(expander *expand, int kind, th_value *value,
                       const th_quantization *quantization, parameter which) {
  if (which == ZERO_POINTS && th_ints_all(quantization->zero_points, 0))
    return value;
  return th_hlo_binary(expand->builder, kind, value, spread(expand, quantization, which, value));
}

// Any float holds the difference of two bytes, but a wider one would be rounded twice.
static th_value *dequantize(expander *expand, th_value *value) {
  th_quantization from;
  if (!was_quantized(expand, value, &from))
    return value;
  bool is_exact = (th_type_width(from.storage) <= 8 && th_type_width(from.expressed) >= 16) ||
                  th_ints_all(from.zero_points, 0);
  th_type *exact = is_exact ? from.expressed : th_type_get_int(th_type_context(from.storage), 64);
  value = th_expand_convert(expand->builder, value, exact);
  value = apply(expand, TH_HLO_SUBTRACT, value, &from, ZERO_POINTS);
  value = th_expand_convert(expand->builder, value, from.expressed);
  return apply(expand, TH_HLO_MULTIPLY, value, &from, SCALES);
}

// `result` says how to quantize, if at all.
static th_value *quantize(expander *expand, th_value *value, th_value *result) {
  th_builder *builder = expand->builder;
  th_quantization to;
  if (!value || !was_quantized(expand, result, &to))
    return value;
  value = th_expand_convert(builder, value, to.expressed);
  value = apply(expand, TH_HLO_DIVIDE, value, &to, SCALES);
  value = apply(expand, TH_HLO_ADD, value, &to, ZERO_POINTS);
  value = th_hlo_clamp(builder, th_expand_scalar(builder, to.expressed, (double)to.min), value,
                       th_expand_scalar(builder, to.expressed, (double)to.max));
  value =
      th_hlo_convert(builder, th_hlo_unary(builder, TH_HLO_ROUND_NEAREST_EVEN, value), to.storage);
  if (value)
    th_map_put(&expand->arena, &expand->quantized, value, th_map_get(&expand->quantized, result));
  return value;
}

// ---- Products of bytes

// The dimensions of a product's right operand that are summed over, and where the others go.
typedef struct {
  th_dims summed, places;
} rhs_roles;

static rhs_roles roles_of(th_op *op) {
  int rank = th_value_shape(op->operands[1]).count;
  if (th_op_kind(op) == TH_HLO_CONVOLUTION) {
    th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
    return (rhs_roles){th_dims_others(rank, TH_INTS(dims.kernel_output_feature)),
                       th_dims_from(TH_INTS(dims.output_feature))};
  }
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  rhs_roles roles = {.summed = th_dims_from(dims.rhs_contracting)};
  int next = th_value_shape(op->operands[0]).count - dims.lhs_contracting.count;
  for (int i = 0; i < rank; i++) {
    int batch = th_ints_find(dims.rhs_batching, i);
    if (th_ints_find(dims.rhs_contracting, i) < 0)
      th_dims_add(&roles.places, batch >= 0 ? batch : next++);
  }
  return roles;
}

static bool sums_as_integers(expander *expand, th_op *op) {
  enum { LONGEST_SUM = 1 << 15 }; // of products of bytes, that 32 bits hold
  th_quantization lhs, rhs;
  if ((th_op_kind(op) != TH_HLO_DOT_GENERAL && th_op_kind(op) != TH_HLO_CONVOLUTION) ||
      !was_quantized(expand, op->operands[0], &lhs) ||
      !was_quantized(expand, op->operands[1], &rhs) || !th_type_is_static(op->operands[0]->type) ||
      !th_type_is_static(op->operands[1]->type) || !th_type_is_static(op->results[0]->type))
    return false;
  rhs_roles roles = roles_of(op);
  th_dims summed = th_dims_pick(th_value_shape(op->operands[1]), th_dims_ints(&roles.summed));
  return th_type_width(lhs.storage) == 8 && th_type_width(rhs.storage) == 8 &&
         th_type_width(lhs.expressed) >= 32 && lhs.dimension < 0 &&
         th_ints_all(rhs.zero_points, 0) && th_ints_product(th_dims_ints(&summed)) <= LONGEST_SUM;
}

// A convolution's padding and holes stand for 0, which is stored as the zero point.
static th_value *integer_product(th_builder *builder, th_op *op, int64_t zero, th_type *sum) {
  th_value *lhs = op->operands[0], *rhs = op->operands[1];
  if (th_op_kind(op) == TH_HLO_DOT_GENERAL) {
    th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
    return th_hlo_dot_general(builder, lhs, rhs, &dims, sum);
  }
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
  th_hlo_window window = th_hlo_window_of(op);
  if (zero)
    lhs = th_expand_window_padding(builder, lhs, dims.input_spatial, &window, (double)zero);
  if (lhs && th_value_element(lhs) != th_value_element(rhs)) {
    lhs = th_hlo_convert(builder, lhs, sum);
    rhs = th_hlo_convert(builder, rhs, sum);
  }
  return th_hlo_convolution(builder, lhs, rhs, &dims, &window, sum);
}

// sum((a - z) * s * b * t)  =>  (sum(a * b) - z * sum(b)) * s * t
static th_value *scaled_integer_product(expander *expand, th_op *op) {
  th_builder *builder = expand->builder;
  th_quantization lhs = {0}, rhs = {0};
  was_quantized(expand, op->operands[0], &lhs);
  was_quantized(expand, op->operands[1], &rhs);
  th_type *i32 = th_type_get_int(th_op_context(op), 32);
  rhs_roles roles = roles_of(op);
  th_value *sums = integer_product(builder, op, lhs.zero_points.at[0], i32);
  if (sums && lhs.zero_points.at[0]) {
    th_value *weights = th_expand_sum(builder, th_hlo_convert(builder, op->operands[1], i32),
                                      th_dims_ints(&roles.summed));
    weights = apply(expand, TH_HLO_MULTIPLY, weights, &lhs, ZERO_POINTS);
    sums = th_hlo_binary(
        builder, TH_HLO_SUBTRACT, sums,
        th_expand_broadcast_like(builder, weights, sums, th_dims_ints(&roles.places)));
  }
  if (rhs.dimension >= 0) {
    th_dims kept =
        th_dims_others(th_value_shape(op->operands[1]).count, th_dims_ints(&roles.summed));
    rhs.dimension = roles.places.at[th_ints_find(th_dims_ints(&kept), rhs.dimension)];
  }
  sums = apply(expand, TH_HLO_MULTIPLY, th_hlo_convert(builder, sums, lhs.expressed), &lhs, SCALES);
  return apply(expand, TH_HLO_MULTIPLY, sums, &rhs, SCALES);
}

// ---- Ops

static bool computes(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_BITCAST_CONVERT: return false;
  case TH_HLO_BATCH_NORM_GRAD:
  case TH_HLO_BATCH_NORM_INFERENCE:
  case TH_HLO_BATCH_NORM_TRAINING:
  case TH_HLO_CHOLESKY:
  case TH_HLO_CONVOLUTION:
  case TH_HLO_DOT:
  case TH_HLO_DOT_GENERAL:
  case TH_HLO_DYNAMIC_CONV:
  case TH_HLO_DYNAMIC_IOTA:
  case TH_HLO_EINSUM:
  case TH_HLO_IOTA:
  case TH_HLO_TRIANGULAR_SOLVE:
  case TH_HLO_UNARY_EINSUM: return true;
  default:
    return th_hlo_is_elementwise(op) || th_hlo_is_chlo(th_op_kind(op)) ||
           th_op_kind(op) == TH_MHLO_RAGGED_DOT;
  }
}

static bool any_was_quantized(expander *expand, th_values values) {
  for (int i = 0; i < values.count; i++)
    if (was_quantized(expand, values.at[i], NULL))
      return true;
  return false;
}

static bool compute_in_floats(expander *expand, th_op *op) {
  for (int i = 0; i < op->operand_count; i++) {
    th_value *operand = dequantize(expand, op->operands[i]);
    if (!operand)
      return false;
    th_op_set_operand(op, i, operand);
  }
  th_op *floating = th_op_clone(expand->builder, op, NULL);
  th_value **results = TH_NEW_ARRAY(&expand->arena, th_value *, op->result_count);
  for (int i = 0; i < op->result_count; i++) {
    th_value *result = floating->results[i];
    th_quantization to;
    if (was_quantized(expand, op->results[i], &to))
      th_value_set_type(result, th_type_with_element(result->type, to.expressed));
    results[i] = quantize(expand, result, op->results[i]);
  }
  return th_expand_replace_all(expand->builder, op, (th_values){results, op->result_count});
}

// A reduction's body may take a wider quantized type than its operands, which is that of its
// result.
static bool promote_operands(expander *expand, th_op *op) {
  int count = op->result_count;
  for (int i = th_op_kind(op) == TH_HLO_SELECT_AND_SCATTER; i < op->operand_count; i++) {
    th_value *result = op->results[(i - (th_op_kind(op) == TH_HLO_SCATTER && i > count)) % count];
    th_type *from = th_map_get(&expand->quantized, op->operands[i]);
    if (!from || from == th_map_get(&expand->quantized, result))
      continue;
    th_value *promoted = quantize(expand, dequantize(expand, op->operands[i]), result);
    if (!promoted)
      return false;
    th_op_set_operand(op, i, promoted);
  }
  return true;
}

static bool expand_op(expander *expand, th_op *op) {
  th_builder *builder = expand->builder;
  th_builder_stand_in(builder, op);
  switch (th_op_kind(op)) {
  case TH_HLO_CONSTANT:
    th_op_set_attr(op, "value", th_attr_with_type(th_op_attr(op, "value"), op->results[0]->type));
    return true;
  case TH_HLO_UNIFORM_DEQUANTIZE:
  case TH_HLO_UNIFORM_QUANTIZE:
    return th_expand_replace(builder, op,
                             quantize(expand, dequantize(expand, op->operands[0]), op->results[0]));
  case TH_HLO_REDUCE:
  case TH_HLO_REDUCE_WINDOW:
  case TH_HLO_SCATTER:
  case TH_HLO_SELECT_AND_SCATTER: return promote_operands(expand, op);
  default:
    if (sums_as_integers(expand, op))
      return th_expand_replace(
          builder, op, quantize(expand, scaled_integer_product(expand, op), op->results[0]));
    return !computes(op) || compute_in_floats(expand, op);
  }
}

// ---- The pass

static void retype(expander *expand, th_values values) {
  for (int i = 0; i < values.count; i++) {
    th_type *type = values.at[i]->type;
    if (th_quantization_of(type, NULL))
      th_map_put(&expand->arena, &expand->quantized, values.at[i], th_type_element(type));
    th_value_set_type(values.at[i], th_storage_type(type));
  }
}

static void retype_op(expander *expand, th_op *op) {
  th_context *context = th_op_context(op);
  retype(expand, th_op_results(op));
  for (int i = 0; i < th_op_regions(op).count; i++)
    TH_EACH_BLOCK (block, th_op_regions(op).at[i])
      retype(expand, th_block_arguments(block));
  if (th_op_kind(op) == TH_FUNC_FUNC)
    th_func_set_type(op, th_type_get_function(
                             context, th_storage_types(context, th_type_inputs(th_func_type(op))),
                             th_storage_types(context, th_type_results(th_func_type(op)))));
}

// A dialect is loaded when one of its names first comes up.
static bool may_have_quantized_types(th_context *context) {
  for (int i = 0; i < context->dialects.count; i++)
    if (context->dialects.at[i]->def == &th_quant_dialect)
      return context->dialects.at[i]->is_loaded;
  return false;
}

bool th_expand_quantized(th_op *module) {
  th_context *context = th_op_context(module);
  if (!may_have_quantized_types(context))
    return true;
  expander expand = {th_context_scratch(context), .builder = th_builder_create(context)};
  TH_VECTOR(th_op *) ops = {0};
  TH_EACH_NESTED_OP (op, module) {
    retype_op(&expand, op);
    TH_PUSH(&expand.arena, &ops, op);
  }
  bool is_done = true;
  for (int i = 0; is_done && i < ops.count; i++) {
    th_op *op = ops.at[i];
    if (any_was_quantized(&expand, th_op_operands(op)) ||
        any_was_quantized(&expand, th_op_results(op)))
      is_done = expand_op(&expand, op) || th_op_error(op, "cannot run on these quantized types");
  }
  th_builder_destroy(expand.builder);
  th_arena_free(&expand.arena);
  return is_done;
}

static bool run(th_pass *pass, th_op *module) {
  (void)pass;
  return th_expand_quantized(module);
}

const th_pass_def th_expand_quantized_pass = {
    "hlo-expand-quantized", "Replace quantized tensors by the integers that store them", .run = run,
    .anchor = "builtin.module"};
