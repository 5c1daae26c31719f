// convolution, and dynamic_conv, which takes its padding as an operand and obeys the same rules.
#include "dialects/hlo/family.h"
#include "dialects/quant/quant.h"
#include "ir/context.h"

#include <inttypes.h>

th_hlo_conv_dims th_hlo_conv_dims_of(th_op *op) {
  th_hlo_conv_dims dims;
  th_hlo_read_struct(th_op_attr(op, "dimension_numbers"), TH_STRUCT_CONV, &dims);
  dims.feature_groups = th_op_int(op, "feature_group_count", 1);
  dims.batch_groups = th_op_int(op, "batch_group_count", 1);
  return dims;
}

// ---- Rules

static bool check_layout(th_op *op, const char *length_rule, const char *rule, const char *name,
                         int64_t first, int64_t second, th_ints spatial) {
  int rank = th_type_rank(th_op_operand_type(op, 0));
  if (spatial.count != rank - 2)
    return th_hlo_fail(op, length_rule, "%s include %d spatial ones, but the operands have rank %d",
                       name, spatial.count, rank);
  th_dims all = th_dims_from(spatial);
  th_dims_add(&all, first);
  th_dims_add(&all, second);
  return th_hlo_check_dims(op, rule, rule, name, th_dims_ints(&all), rank);
}

static bool check_multiple(th_op *op, const char *rule, const char *what, int64_t size,
                           const char *count_name, int64_t count) {
  return size == TH_DYNAMIC || size % count == 0 ||
         th_hlo_fail(op, rule, "%s, %" PRId64 ", is not a multiple of %s = %" PRId64, what, size,
                     count_name, count);
}

static bool check_groups(th_op *op, const th_hlo_conv_dims *dims) {
  th_type *input = th_op_operand_type(op, 0), *kernel = th_op_operand_type(op, 1);
  const char *by_feature = "feature_group_count", *by_batch = "batch_group_count";
  int64_t batch = th_type_dim(input, (int)dims->input_batch);
  int64_t features = th_type_dim(input, (int)dims->input_feature);
  int64_t kernel_inputs = th_type_dim(kernel, (int)dims->kernel_input_feature);
  int64_t outputs = th_type_dim(kernel, (int)dims->kernel_output_feature);
  if (!th_hlo_check_positive(op, "convolution_c21", by_feature, dims->feature_groups) ||
      !th_hlo_check_positive(op, "convolution_c22", by_batch, dims->batch_groups))
    return false;
  if (dims->feature_groups > 1 && dims->batch_groups > 1)
    return th_hlo_fail(op, "convolution_c23",
                       "%s = %" PRId64 " and %s = %" PRId64 ", but one of them must be 1",
                       by_feature, dims->feature_groups, by_batch, dims->batch_groups);
  if (!check_multiple(op, "convolution_c10", "the batch size", batch, by_batch,
                      dims->batch_groups) ||
      !check_multiple(op, "convolution_c11", "the number of input features", features, by_feature,
                      dims->feature_groups) ||
      !check_multiple(op, "convolution_c15", "the number of output features", outputs, by_batch,
                      dims->batch_groups) ||
      !check_multiple(op, "convolution_c16", "the number of output features", outputs, by_feature,
                      dims->feature_groups))
    return false;
  return features == TH_DYNAMIC || th_sizes_agree(kernel_inputs, features / dims->feature_groups) ||
         th_hlo_fail(op, "convolution_c14",
                     "the kernel takes %" PRId64 " input features, but each group has %" PRId64,
                     kernel_inputs, features / dims->feature_groups);
}

static bool check_window(th_op *op, const th_hlo_conv_dims *dims) {
  int count = dims->input_spatial.count;
  th_dims sizes = th_dims_pick(th_type_shape(th_op_operand_type(op, 1)), dims->kernel_spatial);
  th_ints reversal = th_op_ints(op, "window_reversal");
  if (th_ints_find(th_dims_ints(&sizes), 0) >= 0)
    return th_op_error(op, "the kernel's window %s is empty",
                       th_hlo_list(op, th_dims_ints(&sizes)));
  if (th_op_kind(op) == TH_HLO_DYNAMIC_CONV &&
      !th_ints_equal(th_type_shape(th_op_operand_type(op, 2)), TH_INTS(count, 2)))
    return th_hlo_fail(op, "dynamic_conv_c4", "padding must be %d pairs, but is a %s", count,
                       th_type_str(th_op_operand_type(op, 2)));
  // Exports with symbolic padding can carry spare strides, which matter only once that is known.
  bool is_deferred =
      th_op_kind(op) == TH_HLO_DYNAMIC_CONV && !th_value_constant(th_op_operand(op, 2));
  int stride_count =
      is_deferred ? (int)th_max(count, th_op_ints(op, "window_strides").count) : count;
  return th_hlo_check_window_list(op, "convolution_c2", "convolution_c3", "window_strides",
                                  stride_count) &&
         (th_op_kind(op) == TH_HLO_DYNAMIC_CONV ||
          th_hlo_check_padding(op, "convolution_c4", count)) &&
         th_hlo_check_window_list(op, "convolution_c5", "convolution_c6", "lhs_dilation", count) &&
         th_hlo_check_window_list(op, "convolution_c7", "convolution_c8", "rhs_dilation", count) &&
         (!reversal.count ||
          th_hlo_check_length(op, "convolution_c9", "window_reversal", reversal, count));
}

static bool check_operands(th_op *op, const th_hlo_conv_dims *dims) {
  th_type *input = th_op_operand_type(op, 0), *kernel = th_op_operand_type(op, 1);
  if (th_type_rank(input) != th_type_rank(kernel) || th_type_rank(input) < 2)
    return th_hlo_fail(op, "convolution_c1", "needs %s and %s to have one rank, of at least 2",
                       th_type_str(input), th_type_str(kernel));
  // Hardware multiplies the kinds of 8-bit float with each other.
  bool are_f8 = th_hlo_is_tensor_of(input, TH_ELEMENT_FLOAT) && th_hlo_element_width(input) == 8 &&
                th_hlo_is_tensor_of(kernel, TH_ELEMENT_FLOAT) && th_hlo_element_width(kernel) == 8;
  return (are_f8 || th_quantization_of(kernel, NULL) ||
          th_hlo_check_elements(op, "convolution_c27", input, kernel)) &&
         check_layout(op, "convolution_c12", "convolution_c13", "the input dimensions",
                      dims->input_batch, dims->input_feature, dims->input_spatial) &&
         check_layout(op, "convolution_c17", "convolution_c18", "the kernel dimensions",
                      dims->kernel_input_feature, dims->kernel_output_feature,
                      dims->kernel_spatial) &&
         check_layout(op, "convolution_c19", "convolution_c20", "the output dimensions",
                      dims->output_batch, dims->output_feature, dims->output_spatial);
}

static bool infer_convolution(th_op *op, th_inferred *results) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
  if (!check_operands(op, &dims) || !check_groups(op, &dims) || !check_window(op, &dims))
    return false;
  th_type *input = th_op_operand_type(op, 0), *kernel = th_op_operand_type(op, 1);
  th_hlo_window window = th_hlo_window_of(op);
  th_extents shape;
  shape.rank = th_type_rank(input);
  for (int i = 0; i < dims.input_spatial.count; i++) {
    th_extent *extent = &shape.at[dims.output_spatial.at[i]];
    *extent = th_extent_of(input, (int)dims.input_spatial.at[i]);
    if (!th_hlo_count_windows(op, &window, i, extent))
      return false;
  }
  shape.at[dims.output_feature] = th_extent_of(kernel, (int)dims.kernel_output_feature);
  shape.at[dims.output_batch] = th_extent_of(input, (int)dims.input_batch);
  int64_t *batch = th_extent_known(&shape.at[dims.output_batch]);
  if (batch)
    *batch /= dims.batch_groups;
  return th_hlo_infer_shape(op, results, &shape, th_hlo_product_element(op));
}

static bool check_quantized_dimension(th_op *op, const char *rule, th_type *type, int64_t wanted) {
  th_quantization quantization;
  return !th_quantization_of(type, &quantization) || quantization.dimension < 0 ||
         quantization.dimension == wanted ||
         th_hlo_fail(op, rule, "%s must be quantized along its output features, dimension %d",
                     th_type_str(type), (int)wanted);
}

static bool verify_convolution(th_op *op) {
  th_hlo_conv_dims dims = th_hlo_conv_dims_of(op);
  return th_hlo_check_quantized_product(op) &&
         check_quantized_dimension(op, "convolution_c29", th_op_operand_type(op, 1),
                                   dims.kernel_output_feature) &&
         check_quantized_dimension(op, "convolution_c30", th_op_result_type(op, 0),
                                   dims.output_feature);
}

// ---- Syntax

enum { STRIDE, PAD, LHS_DILATE, RHS_DILATE, REVERSE, WINDOW_FIELDS };
static const char *const keywords[] = {"stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"};
static const char *const attr_names[] = {"window_strides", "padding", "lhs_dilation",
                                         "rhs_dilation", "window_reversal"};

// padding ::= `[` (`[` low `,` high `]`),* `]`
static th_attr *parse_padding(th_parser *parser) {
  th_context *context = th_parser_context(parser);
  TH_VECTOR(int64_t) numbers = {0};
  th_parse_token(parser, "[");
  for (int i = 0; th_parse_more(parser, i, "]"); i++) {
    th_attr *location = th_parser_loc(parser);
    th_ints pair = th_attr_ints(th_parse_ints(parser));
    if (pair.count != 2)
      th_parse_error(parser, location, "expected a low and a high padding, not %d numbers",
                     pair.count);
    for (int j = 0; j < pair.count; j++)
      TH_PUSH(&context->arena, &numbers, pair.at[j]);
  }
  if (th_parser_failed(parser))
    return NULL;
  th_type *type = th_type_get_tensor(TH_INTS(numbers.count / 2, 2), th_type_get_int(context, 64));
  return th_attr_get_dense_ints(type, (th_ints){numbers.at, numbers.count});
}

// reversal ::= `[` (`true` | `false` | number),* `]`
static th_attr *parse_reversal(th_parser *parser, th_dialect *dialect) {
  TH_VECTOR(int64_t) flags = {0};
  th_parse_token(parser, "[");
  for (int i = 0; th_parse_more(parser, i, "]"); i++) {
    int64_t flag = th_parse_optional(parser, "true");
    if (!flag && !th_parse_optional(parser, "false"))
      th_parse_int(parser, &flag);
    TH_PUSH(&th_parser_context(parser)->arena, &flags, flag);
  }
  return th_hlo_flags_in(dialect, (th_ints){flags.at, flags.count});
}

static bool parse_window_field(th_parser *parser, th_op *op) {
  th_attr *location = th_parser_loc(parser);
  int field = th_parse_choice(parser, keywords, WINDOW_FIELDS);
  if (!th_parse_token(parser, "="))
    return false;
  if (th_op_attr(op, attr_names[field]))
    return th_parse_error(parser, location, "the window's '%s' is given twice", keywords[field]);
  th_dialect *dialect = th_op_dialect(op);
  th_attr *value = field == PAD ? parse_padding(parser)
                   : field == REVERSE
                       ? parse_reversal(parser, dialect)
                       : th_hlo_list_in(dialect, th_attr_ints(th_parse_ints(parser)));
  return th_hlo_set_parsed(op, attr_names[field], value);
}

// The counts are in the attribute dictionary, often lines away from the op's name.
static bool parse_group_counts(th_parser *parser, th_op *op) {
  th_attr *location = th_parser_loc(parser);
  if (!th_parse_attr_dict(parser))
    return false;
  int64_t features = th_op_int(op, "feature_group_count", 1),
          batch = th_op_int(op, "batch_group_count", 1);
  return (features > 0 && batch > 0) ||
         th_parse_error(parser, location,
                        "feature_group_count = %" PRId64 " and batch_group_count = %" PRId64
                        " must be positive (convolution_c%d)",
                        features, batch, features > 0 ? 22 : 21);
}

// convolution ::= `(` lhs `,` rhs `)` `dim_numbers` `=` dims `,`
//                 `window` `=` `{` (keyword `=` list),* `}` attr-dict `:` signature
static bool parse_convolution(th_parser *parser, th_op *op) {
  if (!th_parse_token(parser, "(") || !th_parse_operands(parser, TH_ALL_GROUPS) ||
      !th_parse_token(parser, ")") || !th_hlo_parse_key(parser, "dim_numbers") ||
      !th_hlo_set_parsed(op, "dimension_numbers",
                         th_hlo_parse_conv_dims(parser, th_op_dialect(op))) ||
      !th_parse_token(parser, ",") || !th_hlo_parse_key(parser, "window") ||
      !th_parse_token(parser, "{"))
    return false;
  while (!th_parse_peek(parser, "}") && parse_window_field(parser, op) &&
         th_parse_optional(parser, ","))
    continue;
  return th_parse_token(parser, "}") && parse_group_counts(parser, op) &&
         th_parse_token(parser, ":") && th_parse_signature(parser);
}

static void print_window_field(th_printer *printer, int field, th_attr *value) {
  th_ints list = th_attr_ints(value);
  bool has_words = field == REVERSE && th_attr_is(value, TH_ATTR_DENSE_ARRAY);
  th_print(printer, keywords[field]);
  th_print(printer, " = [");
  for (int i = 0; i < list.count; i += field == PAD ? 2 : 1) {
    th_print(printer, i ? ", " : "");
    if (field == PAD)
      th_print_ints(printer, (th_ints){list.at + i, 2});
    else if (has_words)
      th_print(printer, list.at[i] ? "true" : "false");
    else
      th_print_int(printer, list.at[i]);
  }
  th_print(printer, "]");
}

static void print_convolution(th_printer *printer, th_op *op) {
  th_print(printer, "(");
  th_print_values(printer, th_op_operands(op));
  th_print(printer, ") dim_numbers = ");
  th_hlo_print_conv_dims(printer, th_op_attr(op, "dimension_numbers"));
  th_print(printer, ", window = {");
  const char *separator = "";
  for (int field = 0; field < WINDOW_FIELDS; field++) {
    th_attr *value = th_op_attr(op, attr_names[field]);
    if (value) {
      th_print(printer, separator);
      print_window_field(printer, field, value);
      separator = ", ";
    }
  }
  th_print(printer, "}");
  th_hlo_print_signature(
      printer, op,
      "dimension_numbers window_strides padding lhs_dilation rhs_dilation window_reversal");
}

#define ATTRIBUTES                                                                                 \
  "window_strides?:list lhs_dilation?:list rhs_dilation?:list window_reversal?:flags "             \
  "dimension_numbers:conv_dims feature_group_count:i64 batch_group_count:i64 "                     \
  "precision_config?:precisions"

static const th_op_def ops[] = {
    {"convolution", TH_HLO_CONVOLUTION, TH_PURE, .operands = "lhs:tensor rhs:any_tensor",
     .results = "result:any_tensor", .attributes = ATTRIBUTES " padding?:pairs",
     .parse = parse_convolution, .print = print_convolution, .infer = infer_convolution,
     .verify = verify_convolution},
    {"dynamic_conv", TH_HLO_DYNAMIC_CONV, TH_PURE,
     .operands = "lhs:tensor rhs:any_tensor padding:integers", .results = "result:any_tensor",
     .attributes = ATTRIBUTES, .infer = infer_convolution, .verify = verify_convolution},
};

void th_hlo_add_convolution_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
