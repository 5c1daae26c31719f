// The constraints and checks that the tensor and memref ops share.
#include "dialects/tensor/shaped.h"

#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

static bool is_ranked_tensor(th_type *type) {
  return th_type_kind(type) == TH_TYPE_TENSOR && th_type_rank(type) >= 0;
}

static bool is_ranked_memref(th_type *type) {
  return th_type_kind(type) == TH_TYPE_MEMREF && th_type_rank(type) >= 0;
}

static bool holds_indices(th_type *type) {
  th_type *element = th_type_element(type);
  return th_type_kind(element) == TH_TYPE_INDEX || th_type_is_int(element, th_type_width(element));
}

static bool is_index_tensor(th_type *type) { return is_ranked_tensor(type) && holds_indices(type); }
static bool is_sizes(th_type *type) { return th_type_rank(type) == 1 && holds_indices(type); }

static const th_constraint constraints[] = {
    {"index_tensor", "a ranked tensor of indices or signless integers",
     .accepts_type = is_index_tensor},
    {"sizes", "of one dimension, and hold indices or signless integers", .accepts_type = is_sizes},
    {"ranked_tensor", "a ranked tensor", .accepts_type = is_ranked_tensor},
    {"ranked_memref", "a ranked memref", .accepts_type = is_ranked_memref},
};

void th_shaped_add_constraints(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
}

const char *th_name_from_data(th_op *op, int index) {
  (void)index;
  return th_op_definition(op)->data;
}

bool th_verify_dynamic_sizes(th_op *op, th_values sizes) {
  th_type *type = th_op_result_type(op, 0);
  int needed = 0;
  for (int i = 0; i < th_type_rank(type); i++)
    needed += th_type_dim(type, i) == TH_DYNAMIC;
  return sizes.count == needed ||
         th_op_error(op, "needs a size for each dynamic dimension of %s, but has %d",
                     th_type_str(type), sizes.count);
}

bool th_verify_indices(th_op *op, int shaped) {
  th_type *type = th_op_operand_type(op, shaped);
  int count = th_op_operands(op).count - shaped - 1;
  return count == th_type_rank(type) ||
         th_op_error(op, "needs an index for each dimension of %s, but has %d", th_type_str(type),
                     count);
}

bool th_infer_element(th_op *op, th_inferred *results) {
  return th_verify_indices(op, 0) &&
         th_inferred_add(results, th_type_element(th_op_operand_type(op, 0)));
}

bool th_verify_element(th_op *op, th_type *element, th_type *shaped) {
  return element == th_type_element(shaped) ||
         th_op_error(op, "needs an element of %s, but has %s", th_type_str(shaped),
                     th_type_str(element));
}

bool th_verify_same_elements(th_op *op, th_type *a, th_type *b) {
  return th_type_element(a) == th_type_element(b) ||
         th_op_error(op, "needs one element type, but has %s and %s", th_type_str(a),
                     th_type_str(b));
}

bool th_verify_reshape(th_op *op) {
  th_type *sizes = th_op_operand_type(op, 1), *result = th_op_result_type(op, 0);
  if (th_type_kind(sizes) != th_type_kind(result) ||
      (th_type_rank(result) >= 0 && th_type_dim(sizes, 0) != th_type_rank(result)))
    return th_op_error(op, "needs a size for each dimension of %s, but has %s", th_type_str(result),
                       th_type_str(sizes));
  return th_verify_same_elements(op, th_op_operand_type(op, 0), result);
}

void th_print_conversion(th_printer *printer, th_op *op, const char *separator) {
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, 0));
  th_print(printer, " ");
  th_print(printer, separator);
  th_print(printer, " ");
  th_print_type(printer, th_op_result_type(op, 0));
}

bool th_parse_conversion(th_parser *parser, const char *separator) {
  th_type *index = th_type_get_index(th_parser_context(parser));
  return th_parse_attr_dict(parser) && th_parse_token(parser, ":") &&
         th_parse_set_operand_type(parser, 0, th_parse_type(parser)) &&
         th_parse_set_operand_type(parser, TH_ALL_GROUPS, index) &&
         th_parse_token(parser, separator) && th_parse_add_result(parser, th_parse_type(parser));
}
