// The tensor ops. What they have in common with memref's is in shaped.c and slice.c.
#include "dialects/tensor/tensor.h"

#include "analysis/facts.h"
#include "dialects/arith/arith.h"
#include "dialects/arith/numbers.h"
#include "dialects/scf/regions.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/slice.h"
#include "ir/number.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"

#include <inttypes.h>

// ---- Sizes

static bool stated_sizes(th_op *op, th_mixed_list *sizes) {
  if (th_op_kind(op) == TH_TENSOR_EMPTY)
    *sizes = th_mixed_join(th_type_shape(th_op_result_type(op, 0)), th_op_operands(op));
  else if (th_op_kind(op) == TH_TENSOR_EXTRACT_SLICE)
    *sizes = th_slice_kept_sizes(op);
  else
    return false;
  return true;
}

static void bound_stated(th_bounds *bounds, th_value *value, int dimension) {
  th_bound_stated_size(bounds, value, dimension, stated_sizes);
}

static bool verify_empty(th_op *op) { return th_verify_dynamic_sizes(op, th_op_operands(op)); }
static bool fold_dim(th_op *op, th_folded *result) { return th_fold_dim(op, result, stated_sizes); }

static bool canonicalize_dim(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *definer = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(definer) != TH_TENSOR_INSERT_SLICE)
    return th_look_through_cast(op, TH_TENSOR_CAST);
  th_op_set_operand(op, 0, th_op_operand(definer, 1));
  return true;
}

// ---- Slices

static bool fold_whole_slice(th_op *op, th_folded *result) {
  return th_slice_is_whole(op) && th_fold_to_value(result, th_op_operand(op, 0));
}

static bool infer_insert_slice(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_op_operand_type(op, 1));
}

static void bound_insert_slice(th_bounds *bounds, th_value *value, int dimension) {
  th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                  th_bounds_get(bounds, th_op_operand(th_value_op(value), 1), dimension));
}

// ---- pad

enum { LOW = 1, HIGH };

// pad ::= value `nofold`? `low` mixed-list `high` mixed-list region attr-dict `:` type `to` type
static bool parse_pad(th_parser *parser, th_op *op) {
  th_parse_operand(parser, 0);
  if (th_parse_optional(parser, "nofold"))
    th_op_set_attr(op, "nofold", th_attr_get_unit(th_op_context(op)));
  return th_parse_token(parser, "low") && th_parse_mixed(parser, op, "static_low", LOW) &&
         th_parse_token(parser, "high") && th_parse_mixed(parser, op, "static_high", HIGH) &&
         th_parse_region(parser) && th_parse_attr_dict(parser) && th_parse_token(parser, ":") &&
         th_parse_set_operand_type(parser, 0, th_parse_type(parser)) &&
         th_parse_set_operand_type(parser, TH_ALL_GROUPS, th_type_get_index(th_op_context(op))) &&
         th_parse_token(parser, "to") && th_parse_add_result(parser, th_parse_type(parser));
}

static void print_pad(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  th_print(printer, th_op_attr(op, "nofold") ? " nofold low" : " low");
  th_print_mixed(printer, op, "static_low", LOW);
  th_print(printer, " high");
  th_print_mixed(printer, op, "static_high", HIGH);
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], 0);
  th_print_attr_dict(printer, op, "nofold static_low static_high");
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, 0));
  th_print(printer, " to ");
  th_print_type(printer, th_op_result_type(op, 0));
}

static bool verify_pad_body(th_op *op, th_type *source) {
  if (!th_verify_terminator(op, 0, "tensor.yield"))
    return false;
  th_values arguments = th_block_arguments(th_op_body(op, 0));
  bool fits = arguments.count == th_type_rank(source);
  for (int i = 0; fits && i < arguments.count; i++)
    fits = th_type_kind(th_value_type(arguments.at[i])) == TH_TYPE_INDEX;
  if (!fits)
    return th_op_error(op, "needs its body to take an index for each dimension of %s",
                       th_type_str(source));
  th_type *yielded = th_value_type(th_op_yielded(op, 0).at[0]);
  return yielded == th_type_element(source) ||
         th_op_error(op, "needs its body to yield an element of %s, but it yields %s",
                     th_type_str(source), th_type_str(yielded));
}

static bool verify_pad(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  int rank = th_type_rank(source);
  if (!th_verify_mixed(op, "static_low", LOW, rank) ||
      !th_verify_mixed(op, "static_high", HIGH, rank))
    return false;
  if (th_type_rank(result) != rank || th_type_element(result) != th_type_element(source))
    return th_op_error(op, "needs a result with the rank and elements of %s, but has %s",
                       th_type_str(source), th_type_str(result));
  th_ints low = th_op_ints(op, "static_low"), high = th_op_ints(op, "static_high");
  for (int i = 0; i < rank; i++) {
    int64_t size = th_type_dim(source, i), padded;
    if (size == TH_DYNAMIC || low.at[i] == TH_DYNAMIC || high.at[i] == TH_DYNAMIC)
      continue;
    if (!th_checked_add(size, low.at[i], &padded) || !th_checked_add(padded, high.at[i], &padded) ||
        padded != th_type_dim(result, i))
      return th_op_error(op,
                         "needs dimension %d of its result to be %" PRId64 " + %" PRId64
                         " + %" PRId64 ", but has %s",
                         i, low.at[i], size, high.at[i], th_type_str(result));
  }
  return verify_pad_body(op, source);
}

static bool fold_pad(th_op *op, th_folded *result) {
  if (th_op_attr(op, "nofold") || th_op_operand_type(op, 0) != th_op_result_type(op, 0))
    return false;
  th_mixed_list low = th_op_mixed(op, "static_low", LOW);
  th_mixed_list high = th_op_mixed(op, "static_high", HIGH);
  for (int i = 0; i < low.count; i++)
    if (!th_mixed_is(low.at[i], 0) || !th_mixed_is(high.at[i], 0))
      return false;
  return th_fold_to_value(result, th_op_operand(op, 0));
}

static void bound_pad(th_bounds *bounds, th_value *value, int dimension) {
  th_op *op = th_value_op(value);
  if (!op)
    return;
  th_affine *size = th_bounds_get(bounds, th_op_operand(op, 0), dimension);
  th_affine *low = th_mixed_bound(bounds, th_op_mixed(op, "static_low", LOW).at[dimension]);
  th_affine *high = th_mixed_bound(bounds, th_op_mixed(op, "static_high", HIGH).at[dimension]);
  th_bounds_state(bounds, th_bounds_get(bounds, value, dimension), TH_EQUAL,
                  th_affine_add(th_affine_add(size, low), high));
}

static bool verify_yield(th_op *op) {
  return th_op_kind(th_op_parent(op)) == TH_TENSOR_PAD ||
         th_op_error(op, "must be in a 'tensor.pad'");
}

// ---- Elements

static bool verify_from_elements(th_op *op) {
  th_type *type = th_op_result_type(op, 0);
  th_values elements = th_op_operands(op);
  if (th_type_count(type) != elements.count)
    return th_op_error(op, "needs a static result of %d elements, but has %s", elements.count,
                       th_type_str(type));
  for (int i = 0; i < elements.count; i++)
    if (th_value_type(elements.at[i]) != th_type_element(type))
      return th_op_error(op, "needs elements of %s, but has %s", th_type_str(type),
                         th_type_str(th_value_type(elements.at[i])));
  return true;
}

// The row-major position of the element that an extract reads, or -1 if it is not known to exist.
static int64_t extracted_position(th_op *op) {
  th_type *type = th_op_operand_type(op, 0);
  int64_t position = 0, index;
  if (th_type_count(type) < 1)
    return -1;
  for (int i = 0; i < th_type_rank(type); i++) {
    if (!th_arith_match_int(th_op_operand(op, 1 + i), &index) || index < 0 ||
        index >= th_type_dim(type, i))
      return -1;
    position = position * th_type_dim(type, i) + index;
  }
  return position;
}

static bool fold_extract(th_op *op, th_folded *result) {
  th_op *definer = th_value_op(th_op_operand(op, 0));
  int64_t position = extracted_position(op);
  if (th_op_kind(definer) == TH_TENSOR_FROM_ELEMENTS && position >= 0)
    return th_fold_to_value(result, th_op_operand(definer, (int)position));

  th_attr *dense = th_value_constant(th_op_operand(op, 0));
  th_type *type = th_op_result_type(op, 0);
  int size = th_type_size(type);
  if (!th_attr_is(dense, TH_ATTR_DENSE) || th_attr_count(dense) < 1 || size < 1 || size > 8 ||
      th_type_kind(type) == TH_TYPE_COMPLEX)
    return false;
  position = th_attr_is_splat(dense) ? 0 : position;
  if (position < 0)
    return false;
  uint64_t bits = th_load_bits(th_attr_data(dense).at + position * size, size);
  result->constant = th_type_kind(type) == TH_TYPE_FLOAT ? th_attr_get_float_bits(type, bits)
                                                         : th_attr_get_integer(type, (int64_t)bits);
  return true;
}

static const th_op_def ops[] = {
    {"empty", TH_TENSOR_EMPTY, TH_PURE, .operands = "sizes*:index",
     .results = "result:ranked_tensor", .format = "`(` $sizes `)` attr-dict `:` type($result)",
     .verify = verify_empty, .bound = bound_stated},
    {"cast", TH_TENSOR_CAST, TH_PURE, .operands = "source:tensor", .results = "result:tensor",
     .format = "$source attr-dict `:` type($source) `to` type($result)", TH_RESULT_NAME("cast"),
     .verify = th_verify_cast, .fold = th_fold_cast, .bound = th_bound_cast},
    {"pad", TH_TENSOR_PAD, TH_PURE | TH_OPERAND_SEGMENTS | TH_SINGLE_BLOCK,
     .operands = "source:ranked_tensor low*:index high*:index", .results = "result:ranked_tensor",
     .attributes = "static_low:ints static_high:ints nofold?:unit", .regions = "body",
     .parse = parse_pad, .print = print_pad, TH_RESULT_NAME("padded"), .verify = verify_pad,
     .fold = fold_pad, .bound = bound_pad},
    {"yield", TH_TENSOR_YIELD, TH_PURE | TH_TERMINATOR, .operands = "value",
     .format = "$value attr-dict `:` type($value)", .verify = verify_yield},
    {"extract_slice", TH_TENSOR_EXTRACT_SLICE, TH_PURE | TH_OPERAND_SEGMENTS,
     .operands = "source:ranked_tensor " TH_SLICE_LISTS, .results = "result:ranked_tensor",
     .attributes = TH_SLICE_ATTRIBUTES, .parse = th_parse_slice, .print = th_print_slice,
     TH_RESULT_NAME("extracted_slice"), .verify = th_verify_slice, .fold = fold_whole_slice,
     .bound = bound_stated},
    {"insert_slice", TH_TENSOR_INSERT_SLICE, TH_PURE | TH_OPERAND_SEGMENTS,
     .operands = "source:ranked_tensor destination:ranked_tensor " TH_SLICE_LISTS,
     .results = "result", .attributes = TH_SLICE_ATTRIBUTES, .parse = th_parse_slice,
     .print = th_print_slice, TH_RESULT_NAME("inserted_slice"), .infer = infer_insert_slice,
     .verify = th_verify_slice, .fold = fold_whole_slice, .bound = bound_insert_slice},
    {"dim", TH_TENSOR_DIM, TH_PURE, .operands = "source:tensor index:index",
     .results = "result:index", .format = "attr-dict $source `,` $index `:` type($source)",
     TH_RESULT_NAME("dim"), .verify = th_verify_dim, .fold = fold_dim,
     .canonicalize = canonicalize_dim, .bound = th_bound_dim},
    {"rank", TH_TENSOR_RANK, TH_PURE, .operands = "source:tensor", .results = "result:index",
     .format = "$source attr-dict `:` type($source)", TH_RESULT_NAME("rank"), .fold = th_fold_rank,
     .bound = th_bound_rank},
    {"extract", TH_TENSOR_EXTRACT, TH_PURE, .operands = "source:ranked_tensor indices*:index",
     .results = "result", .format = "$source `[` $indices `]` attr-dict `:` type($source)",
     TH_RESULT_NAME("extracted"), .infer = th_infer_element, .fold = fold_extract},
    {"from_elements", TH_TENSOR_FROM_ELEMENTS, TH_PURE, .operands = "elements*",
     .results = "result:ranked_tensor", .format = "$elements attr-dict `:` type($result)",
     TH_RESULT_NAME("from_elements"), .verify = verify_from_elements},
};

static void load(th_dialect *dialect) {
  th_shaped_add_constraints(dialect);
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def th_tensor_dialect = {"tensor", TH_KINDS_TENSOR, .load = load,
                                          .create_constant = th_arith_create_constant};
