// tensor.pad, which surrounds a tensor with the elements that its block yields.
#include "analysis/facts.h"
#include "dialects/tensor/families.h"

#include <inttypes.h>

enum { LOW = 1, HIGH };

// pad ::= value `nofold`? `low` mixed-list `high` mixed-list region attr-dict `:` type `to` type
static bool parse_pad(th_parser *parser, th_op *op) {
  th_parse_operand(parser, 0);
  if (th_parse_optional(parser, "nofold"))
    th_op_set_attr(op, "nofold", th_attr_get_unit(th_op_context(op)));
  return th_parse_token(parser, "low") && th_parse_mixed(parser, op, "static_low", LOW) &&
         th_parse_token(parser, "high") && th_parse_mixed(parser, op, "static_high", HIGH) &&
         th_parse_region(parser) && th_parse_conversion(parser, "to");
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
  th_print_conversion(printer, op, "to");
}

// TH_DYNAMIC if any of the three is, and -1 if the sum is no size.
static int64_t padded_size(int64_t low, int64_t size, int64_t high) {
  if (low == TH_DYNAMIC || size == TH_DYNAMIC || high == TH_DYNAMIC)
    return TH_DYNAMIC;
  return th_checked_add(size, low, &size) && th_checked_add(size, high, &size) && size >= 0 ? size
                                                                                            : -1;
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
    int64_t size = th_type_dim(source, i), padded = padded_size(low.at[i], size, high.at[i]);
    if (padded != TH_DYNAMIC && padded != th_type_dim(result, i))
      return th_op_error(op,
                         "needs dimension %d of its result to be %" PRId64 " + %" PRId64
                         " + %" PRId64 ", but has %s",
                         i, low.at[i], size, high.at[i], th_type_str(result));
  }
  return th_tensor_verify_body(op);
}

// Where a size stays the same and one side gets nothing, so does the other.
static bool pads_nothing(th_op *op, const th_mixed_list *low, const th_mixed_list *high) {
  for (int i = 0; i < low->count; i++) {
    int64_t size = th_type_dim(th_op_operand_type(op, 0), i);
    bool keeps_size = size != TH_DYNAMIC && size == th_type_dim(th_op_result_type(op, 0), i);
    if (th_mixed_is(low->at[i], 0) + th_mixed_is(high->at[i], 0) + keeps_size < 2)
      return false;
  }
  return true;
}

static bool canonicalize_pad(th_builder *builder, th_op *op) {
  th_mixed_list low = th_op_mixed(op, "static_low", LOW);
  th_mixed_list high = th_op_mixed(op, "static_high", HIGH);
  th_value *source = th_uncast(th_op_operand(op, 0));
  th_type *type = th_op_result_type(op, 0);
  if (!th_op_attr(op, "nofold") && pads_nothing(op, &low, &high) &&
      th_shapes_compatible(th_value_type(source), type))
    return th_replace(op, th_cast_to(builder, source, type));

  bool has_changed = source != th_op_operand(op, 0);
  has_changed |= th_mixed_fold_list(&low, 0);
  has_changed |= th_mixed_fold_list(&high, 0);
  th_dims shape = {.count = 0};
  for (int i = 0; i < low.count; i++)
    th_dims_add(&shape, padded_size(low.at[i].constant, th_type_dim(th_value_type(source), i),
                                    high.at[i].constant));
  if (!has_changed || th_type_encoding(type) || th_ints_find(th_dims_ints(&shape), -1) >= 0 ||
      !th_merge_shape(&shape, th_type_shape(type)))
    return false;
  th_op_set_operand(op, 0, source);
  th_op_set_mixed(op, "static_low", LOW, &low);
  th_op_set_mixed(op, "static_high", HIGH, &high);
  return th_refine_result(builder, op, th_type_refine(type, th_dims_ints(&shape)));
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

static const th_op_def ops[] = {
    {"pad", TH_TENSOR_PAD, TH_PURE | TH_OPERAND_SEGMENTS | TH_SINGLE_BLOCK,
     .operands = "source:ranked_tensor low*:index high*:index", .results = "result:ranked_tensor",
     .attributes = "static_low:ints static_high:ints nofold?:unit", .regions = "body",
     .parse = parse_pad, .print = print_pad, TH_RESULT_NAME("padded"), .verify = verify_pad,
     .canonicalize = canonicalize_pad, .bound = bound_pad},
};

void th_tensor_add_pad(th_dialect *dialect) { th_dialect_add_ops(dialect, ops, TH_COUNT(ops)); }
