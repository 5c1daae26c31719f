// --shape-legalize-to-stablehlo: exporters compute shapes in the dialects shape, tensor and arith.
// In a function on tensors those ops become HLO, which --hlo-refine-shapes can evaluate. A number
// becomes a tensor of rank 0, and an index an i64. A constraint is asserted where it stands.
//
//   %s = shape.shape_of %x : tensor<?x4xf32> -> tensor<2xindex>
//     =>  concatenate(get_dimension_size(%x, 0), get_dimension_size(%x, 1)) : tensor<2xi64>
#include "legalize/shape_to_stablehlo.h"

#include "dialects/arith/arith.h"
#include "dialects/shape/shape.h"
#include "dialects/tensor/tensor.h"
#include "legalize/expand/expand.h"

static const th_ints none = {0};

static th_type *i64_of(th_builder *b) { return th_type_get_int(th_builder_context(b), 64); }

static th_type *lowered_element(th_builder *b, th_type *type) {
  return th_type_kind(th_type_element(type)) == TH_TYPE_INDEX ? i64_of(b) : th_type_element(type);
}

static th_value *list_of(th_builder *b, th_ints sizes) {
  th_type *type = th_type_get_tensor(TH_INTS(sizes.count), i64_of(b));
  return th_hlo_constant(b, th_attr_get_dense_ints(type, sizes));
}

static th_value *fail(th_op *op, const char *what) {
  th_op_error(op, "cannot become HLO: %s", what);
  return NULL;
}

// ---- Constants and numbers

static th_value *lower_constant(th_builder *b, th_op *op) {
  th_attr *value = th_op_attr(op, th_op_kind(op) == TH_ARITH_CONSTANT ? "value" : "shape");
  th_type *stated = th_attr_type(value), *element = lowered_element(b, stated);
  th_type *type = th_type_get_tensor(th_type_shape(stated), element);
  if (th_attr_is(value, TH_ATTR_DENSE))
    return th_hlo_constant(b, th_attr_with_type(value, type));
  if (th_attr_is(value, TH_ATTR_INTEGER))
    return th_hlo_constant(b, th_attr_get_dense_ints(type, TH_INTS(th_attr_integer(value))));
  return th_attr_is(value, TH_ATTR_FLOAT) ? th_hlo_constant(b, th_attr_get_splat(type, value))
                                          : fail(op, "its data is missing");
}

// HLO takes an i1 to be unsigned, and adds by `or`.
static bool has_booleans(th_op *op) {
  return th_type_is_int(th_value_element(op->operands[0]), 1) ||
         th_type_is_int(th_value_element(op->results[0]), 1);
}

static th_value *lower_cast(th_builder *b, th_op *op) {
  return has_booleans(op)
             ? fail(op, "it casts an i1")
             : th_expand_convert(b, op->operands[0], lowered_element(b, op->results[0]->type));
}

static int arithmetic_kind(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_ARITH_ADDI: return TH_HLO_ADD;
  case TH_ARITH_SUBI: return TH_HLO_SUBTRACT;
  case TH_ARITH_MULI: return TH_HLO_MULTIPLY;
  case TH_ARITH_DIVSI: return TH_HLO_DIVIDE;
  case TH_ARITH_REMSI: return TH_HLO_REMAINDER;
  case TH_ARITH_MAXSI: return TH_HLO_MAXIMUM;
  case TH_ARITH_MINSI: return TH_HLO_MINIMUM;
  case TH_ARITH_ANDI: return TH_HLO_AND;
  case TH_ARITH_ORI: return TH_HLO_OR;
  default: return 0;
  }
}

static th_value *lower_arithmetic(th_builder *b, th_op *op) {
  int kind = arithmetic_kind(op);
  return has_booleans(op) && kind != TH_HLO_AND && kind != TH_HLO_OR
             ? fail(op, "it computes on i1")
             : th_hlo_binary(b, kind, op->operands[0], op->operands[1]);
}

static th_value *lower_comparison(th_builder *b, th_op *op) {
  static const th_hlo_direction directions[] = {
      [TH_CMPI_EQ] = TH_HLO_EQ,  [TH_CMPI_NE] = TH_HLO_NE,  [TH_CMPI_SLT] = TH_HLO_LT,
      [TH_CMPI_SLE] = TH_HLO_LE, [TH_CMPI_SGT] = TH_HLO_GT, [TH_CMPI_SGE] = TH_HLO_GE};
  int predicate = th_arith_predicate(op);
  if (predicate >= TH_COUNT(directions) || th_type_is_int(th_value_element(op->operands[0]), 1))
    return fail(op, "it compares unsigned numbers, or i1");
  return th_hlo_compare(b, directions[predicate], op->operands[0], op->operands[1]);
}

static th_value *lower_select(th_builder *b, th_op *op) {
  return th_hlo_select(b, op->operands[0], op->operands[1], op->operands[2]);
}

// ---- Sizes and elements

static th_value *shape_of(th_builder *b, th_op *op, th_value *tensor) {
  int rank = th_type_rank(tensor->type);
  if (rank < 0)
    return fail(op, "its operand has no rank");
  th_value *sizes[TH_MAX_RANK];
  for (int i = 0; i < rank; i++)
    sizes[i] = th_type_dim(tensor->type, i) == TH_DYNAMIC
                   ? th_expand_convert(b, th_expand_size_of(b, tensor, i), i64_of(b))
                   : list_of(b, TH_INTS(th_type_dim(tensor->type, i)));
  return rank ? th_hlo_concatenate(b, (th_values){sizes, rank}, 0) : list_of(b, none);
}

static th_value *element_at(th_builder *b, th_value *tensor, th_values indices) {
  th_dims ones = th_dims_filled(indices.count, 1);
  return th_hlo_reshape(b, th_hlo_dynamic_slice(b, tensor, indices, th_dims_ints(&ones)), none);
}

static th_value *lower_shape_of(th_builder *b, th_op *op) {
  return shape_of(b, op, op->operands[0]);
}

static th_value *lower_dim(th_builder *b, th_op *op) {
  return element_at(b, shape_of(b, op, op->operands[0]), TH_VALUES(op->operands[1]));
}

static th_value *lower_extract(th_builder *b, th_op *op) {
  return element_at(b, op->operands[0], (th_values){op->operands + 1, op->operand_count - 1});
}

static th_value *lower_from_elements(th_builder *b, th_op *op) {
  int count = op->operand_count;
  if (!count)
    return th_hlo_splat(
        b, th_type_with_element(op->results[0]->type, lowered_element(b, op->results[0]->type)), 0);
  th_value **parts = th_context_allocate(th_op_context(op), count, sizeof *parts);
  for (int i = 0; i < count; i++)
    parts[i] = th_hlo_reshape(b, op->operands[i], TH_INTS(1));
  return th_hlo_reshape(b, th_hlo_concatenate(b, (th_values){parts, count}, 0),
                        th_result_shape(op));
}

// A list of sizes keeps its known length, whatever it is cast to.
static th_value *lower_list_cast(th_builder *b, th_op *op) {
  (void)b;
  return op->operands[0];
}

// ---- Lists of sizes

static bool takes_lists(th_op *op) {
  for (int i = 0; i < op->operand_count; i++)
    if (th_type_rank(op->operands[i]->type) != 1 || !th_type_is_static(op->operands[i]->type))
      return fail(op, "it needs lists of sizes whose lengths are known");
  return op->operand_count || fail(op, "it has no operand");
}

static th_value *lower_num_elements(th_builder *b, th_op *op) {
  th_value *one = th_expand_scalar(b, th_value_element(op->operands[0]), 1);
  return takes_lists(op) ? th_hlo_reduce(b, TH_HLO_MULTIPLY, op->operands[0], one, TH_INTS(0))
                         : NULL;
}

// List `index`, with ones in front to make it as long as the op's longest.
static th_value *aligned_list(th_builder *b, th_op *op, int index) {
  int64_t longest = 0, own = th_type_count(op->operands[index]->type);
  for (int i = 0; i < op->operand_count; i++)
    longest = th_max(longest, th_type_count(op->operands[i]->type));
  return th_hlo_pad(b, th_expand_convert(b, op->operands[index], i64_of(b)),
                    th_expand_scalar(b, i64_of(b), 1), TH_INTS(longest - own), none, none);
}

static th_value *is_one(th_builder *b, th_value *list) {
  return list ? th_hlo_compare(b, TH_HLO_EQ, list, th_hlo_splat(b, list->type, 1)) : NULL;
}

static th_value *lower_broadcast(th_builder *b, th_op *op) {
  th_value *all = takes_lists(op) ? aligned_list(b, op, 0) : NULL;
  for (int i = 1; all && i < op->operand_count; i++)
    all = th_hlo_select(b, is_one(b, all), aligned_list(b, op, i), all);
  return all;
}

// ---- Constraints

// Asserts that all of `holds` is true. A witness has no meaning afterwards, so any value will do.
static th_value *assert_all(th_builder *b, th_value *holds, const char *message) {
  th_context *context = th_builder_context(b);
  th_value *yes = th_expand_scalar(b, th_type_get_int(context, 1), 1);
  th_value *all = th_hlo_reduce(b, TH_HLO_AND, holds, yes, TH_INTS(0));
  th_attr *target = th_attr_get_string(context, "shape_assertion");
  return all && TH_BUILD_OP(b, .kind = TH_HLO_CUSTOM_CALL, .operands = TH_VALUES(all),
                            .attrs = TH_NAMED_ATTRS(
                                th_named("call_target_name", target),
                                th_named("error_message", th_attr_get_string(context, message)),
                                th_named("has_side_effect", th_attr_get_bool(context, true))))
             ? yes
             : NULL;
}

static th_value *lower_constraint(th_builder *b, th_op *op) {
  bool is_exact = th_op_kind(op) == TH_SHAPE_CSTR_EQ;
  th_value *all = lower_broadcast(b, op), *witness = all;
  for (int i = 0; witness && i < op->operand_count; i++) {
    if (is_exact && th_type_count(op->operands[i]->type) != th_type_count(all->type))
      return fail(op, "its shapes differ in rank, so it can never hold");
    th_value *own = aligned_list(b, op, i), *holds = th_hlo_compare(b, TH_HLO_EQ, own, all);
    witness = is_exact ? assert_all(b, holds, "the shapes are not equal")
                       : assert_all(b, th_hlo_binary(b, TH_HLO_OR, holds, is_one(b, own)),
                                    "the shapes do not broadcast");
  }
  return witness;
}

static th_value *lower_witness(th_builder *b, th_op *op) {
  return th_op_int(op, "passing", true) ? list_of(b, none) : fail(op, "it never holds");
}

// ---- The pass

typedef th_value *lowering(th_builder *b, th_op *op);

static lowering *lowering_of(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_ARITH_CONSTANT:
  case TH_SHAPE_CONST_SHAPE: return lower_constant;
  case TH_ARITH_INDEX_CAST:
  case TH_ARITH_EXTSI:
  case TH_ARITH_TRUNCI: return lower_cast;
  case TH_ARITH_CMPI: return lower_comparison;
  case TH_ARITH_SELECT: return lower_select;
  case TH_SHAPE_SHAPE_OF: return lower_shape_of;
  case TH_SHAPE_DIM:
  case TH_TENSOR_DIM: return lower_dim;
  case TH_SHAPE_GET_EXTENT:
  case TH_TENSOR_EXTRACT: return lower_extract;
  case TH_TENSOR_FROM_ELEMENTS: return lower_from_elements;
  case TH_TENSOR_CAST:
    return th_type_kind(th_value_element(op->results[0])) == TH_TYPE_INDEX ? lower_list_cast : NULL;
  case TH_SHAPE_NUM_ELEMENTS: return lower_num_elements;
  case TH_SHAPE_BROADCAST: return lower_broadcast;
  case TH_SHAPE_CSTR_BROADCASTABLE:
  case TH_SHAPE_CSTR_EQ: return lower_constraint;
  case TH_SHAPE_CONST_WITNESS:
  case TH_SHAPE_ASSUMING_ALL: return lower_witness;
  default: return arithmetic_kind(op) ? lower_arithmetic : NULL;
  }
}

static bool lower(th_builder *b, th_op *op) {
  for (int i = 0; i < op->operand_count; i++)
    if (th_type_kind(op->operands[i]->type) != TH_TYPE_TENSOR)
      return fail(op, "an operand is not computed from tensors");
  th_builder_stand_in(b, op);
  th_builder_set_dialect(b, th_dialect_find(th_op_context(op), "stablehlo"));
  th_value *value = lowering_of(op)(b, op);
  if (!value)
    return false;
  TH_EACH_USE (use, op->results[0])
    if (value->type != op->results[0]->type && !lowering_of(use->op) && !th_is_hlo_or_chlo(use->op))
      return th_op_error(use->op, "takes a %s, which only HLO and arithmetic on shapes may",
                         th_type_str(op->results[0]->type));
  return th_replace(op, value);
}

static void dissolve(th_op *assuming) {
  th_block *body = th_op_body(assuming, 0);
  TH_EACH_OP_SAFE (op, body)
    if (op != th_block_last(body))
      th_op_move(op, th_before(assuming));
  th_op_replace(assuming, th_op_operands(th_block_last(body)));
}

static bool run(th_pass *pass, th_op *function) {
  bool has_tensors = false, has_work = false, succeeded = true;
  TH_EACH_NESTED_OP (op, function) {
    has_tensors |= th_is_hlo_or_chlo(op);
    has_work |= lowering_of(op) != NULL;
  }
  if (!has_tensors || !has_work)
    return true;
  // What a region yields must be in its place before its type changes.
  for (th_op *op = th_op_next_nested(function, function), *next; op; op = next) {
    next = th_op_next_nested(op, function);
    if (th_op_kind(op) == TH_SHAPE_ASSUMING) {
      next = next == th_block_last(th_op_body(op, 0)) ? th_op_next(op) : next;
      dissolve(op);
    }
  }
  th_builder *b = th_builder_create(th_pass_context(pass));
  for (th_op *op = th_op_next_nested(function, function), *next; succeeded && op; op = next) {
    next = th_op_next_nested(op, function);
    succeeded = !lowering_of(op) || lower(b, op);
  }
  th_builder_destroy(b);
  return succeeded && th_op_verify(function);
}

const th_pass_def th_shape_to_stablehlo_pass = {"shape-legalize-to-stablehlo",
                                                "Write arithmetic on shapes as HLO", .run = run,
                                                .anchor = "func.func"};
