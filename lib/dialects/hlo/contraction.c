// dot_general, and the older ops that say the same: dot, einsum and unary_einsum. The element type
// of a product is the op's own choice, so inference keeps the stated one.
#include "dialects/hlo/family.h"
#include "dialects/quant/quant.h"

#include <string.h>

th_type *th_hlo_product_element(th_op *op) {
  return th_type_element(th_op_results(op).count ? th_op_result_type(op, 0)
                                                 : th_op_operand_type(op, 0));
}

// ---- dot_general and dot

th_hlo_dot_dims th_hlo_dot_dims_of(th_op *op) {
  static const int64_t dimensions[] = {0, 1};
  th_hlo_dot_dims dims = {0};
  if (th_op_kind(op) == TH_HLO_DOT) {
    dims.lhs_contracting = (th_ints){&dimensions[th_type_rank(th_op_operand_type(op, 0)) - 1], 1};
    dims.rhs_contracting = (th_ints){&dimensions[0], 1};
  } else {
    th_hlo_read_struct(th_op_attr(op, "dot_dimension_numbers"), TH_STRUCT_DOT, &dims);
  }
  return dims;
}

static bool check_paired_sizes(th_op *op, const char *rule, const char *role, th_ints lhs_dims,
                               th_ints rhs_dims) {
  th_type *lhs = th_op_operand_type(op, 0), *rhs = th_op_operand_type(op, 1);
  for (int i = 0; i < lhs_dims.count; i++) {
    int left = (int)lhs_dims.at[i], right = (int)rhs_dims.at[i];
    if (!th_sizes_agree(th_type_dim(lhs, left), th_type_dim(rhs, right)))
      return th_hlo_fail(op, rule, "the %s dimensions %d of %s and %d of %s differ in size", role,
                         left, th_type_str(lhs), right, th_type_str(rhs));
  }
  return true;
}

static bool check_dot_dims(th_op *op, const th_hlo_dot_dims *dims) {
  int lhs_rank = th_type_rank(th_op_operand_type(op, 0));
  int rhs_rank = th_type_rank(th_op_operand_type(op, 1));
  const char *lhs_batching = "lhs_batching_dimensions", *rhs_batching = "rhs_batching_dimensions";
  const char *lhs_contracting = "lhs_contracting_dimensions";
  const char *rhs_contracting = "rhs_contracting_dimensions";
  return th_hlo_check_length(op, "dot_general_c1", rhs_batching, dims->rhs_batching,
                             dims->lhs_batching.count) &&
         th_hlo_check_length(op, "dot_general_c2", rhs_contracting, dims->rhs_contracting,
                             dims->lhs_contracting.count) &&
         th_hlo_check_dims(op, "dot_general_c5", "dot_general_c3", lhs_batching, dims->lhs_batching,
                           lhs_rank) &&
         th_hlo_check_dims(op, "dot_general_c6", "dot_general_c3", lhs_contracting,
                           dims->lhs_contracting, lhs_rank) &&
         th_hlo_check_dims(op, "dot_general_c7", "dot_general_c4", rhs_batching, dims->rhs_batching,
                           rhs_rank) &&
         th_hlo_check_dims(op, "dot_general_c8", "dot_general_c4", rhs_contracting,
                           dims->rhs_contracting, rhs_rank) &&
         th_hlo_check_disjoint(op, "dot_general_c3", lhs_batching, dims->lhs_batching,
                               lhs_contracting, dims->lhs_contracting) &&
         th_hlo_check_disjoint(op, "dot_general_c4", rhs_batching, dims->rhs_batching,
                               rhs_contracting, dims->rhs_contracting) &&
         check_paired_sizes(op, "dot_general_c9", "batching", dims->lhs_batching,
                            dims->rhs_batching) &&
         check_paired_sizes(op, "dot_general_c10", "contracting", dims->lhs_contracting,
                            dims->rhs_contracting) &&
         th_hlo_check_rank(op, lhs_rank + rhs_rank - dims->lhs_batching.count -
                                   2 * dims->lhs_contracting.count);
}

static void add_free_extents(th_extents *shape, th_type *operand, th_ints batching,
                             th_ints contracting) {
  for (int i = 0; i < th_type_rank(operand); i++)
    if (th_ints_find(batching, i) < 0 && th_ints_find(contracting, i) < 0)
      shape->at[shape->rank++] = th_extent_of(operand, i);
}

bool th_hlo_dot_shape(th_op *op, const th_hlo_dot_dims *dims, th_extents *shape) {
  if (!check_dot_dims(op, dims))
    return false;
  th_type *lhs = th_op_operand_type(op, 0), *rhs = th_op_operand_type(op, 1);
  shape->rank = dims->lhs_batching.count;
  for (int i = 0; i < shape->rank; i++)
    shape->at[i] = th_extent_meet(th_extent_of(lhs, (int)dims->lhs_batching.at[i]),
                                  th_extent_of(rhs, (int)dims->rhs_batching.at[i]));
  add_free_extents(shape, lhs, dims->lhs_batching, dims->lhs_contracting);
  add_free_extents(shape, rhs, dims->rhs_batching, dims->rhs_contracting);
  return true;
}

static bool infer_dot_general(th_op *op, th_inferred *results) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_extents shape;
  return th_hlo_dot_shape(op, &dims, &shape) &&
         th_hlo_infer_shape(op, results, &shape, th_hlo_product_element(op));
}

static bool infer_dot(th_op *op, th_inferred *results) {
  for (int i = 0; i < 2; i++) {
    th_type *operand = th_op_operand_type(op, i);
    if (th_type_rank(operand) != 1 && th_type_rank(operand) != 2)
      return th_op_error(op, "takes vectors and matrices, not %s", th_type_str(operand));
  }
  return infer_dot_general(op, results);
}

static bool check_default_precisions(th_op *op) {
  th_attr *precisions = th_op_attr(op, "precision_config");
  for (int i = 0; precisions && i < th_attr_elements(precisions).count; i++)
    if (th_hlo_enum_value(th_attr_elements(precisions).at[i], TH_HLO_ENUM_PRECISION) !=
        TH_HLO_PRECISION_DEFAULT)
      return th_hlo_fail(op, "dot_general_c21",
                         "has an algorithm, so its precisions must be DEFAULT, but are %s",
                         th_attr_str(precisions));
  return true;
}

static bool verify_dot_general(th_op *op) {
  if ((th_op_attr(op, "algorithm") && !check_default_precisions(op)) ||
      !th_hlo_check_quantized_product(op))
    return false;
  th_quantization rhs;
  if (!th_quantization_of(th_op_operand_type(op, 1), &rhs))
    return true;
  if (!th_ints_all(rhs.zero_points, 0))
    return th_hlo_fail(op, "dot_general_c15", "the zero points of rhs must be 0, but are %s",
                       th_hlo_list(op, rhs.zero_points));
  return th_ints_find(th_hlo_dot_dims_of(op).rhs_contracting, rhs.dimension) < 0 ||
         th_hlo_fail(op, "dot_general_c16", "contracts the quantized dimension %d of rhs",
                     (int)rhs.dimension);
}

// pair ::= `=` list `x` list
static bool parse_pair(th_parser *parser, th_ints *lhs, th_ints *rhs) {
  th_parse_token(parser, "=");
  *lhs = th_attr_ints(th_parse_ints(parser));
  th_parse_token(parser, "x");
  *rhs = th_attr_ints(th_parse_ints(parser));
  return !th_parser_failed(parser);
}

// dot_general ::= lhs `,` rhs `,` (`batching_dims` pair `,`)? `contracting_dims` pair
//                 (`,` `precision` `=` precisions)? (`,` `algorithm` `=` `<` fields `>`)?
//                 attr-dict `:` signature
static bool parse_dot_general(th_parser *parser, th_op *op) {
  th_dialect *dialect = th_op_dialect(op);
  th_hlo_dot_dims dims = {0};
  if (!th_parse_operands(parser, TH_ALL_GROUPS) || !th_parse_token(parser, ","))
    return false;
  if (th_parse_optional(parser, "batching_dims") &&
      parse_pair(parser, &dims.lhs_batching, &dims.rhs_batching))
    th_parse_token(parser, ",");
  if (!th_parse_token(parser, "contracting_dims") ||
      !parse_pair(parser, &dims.lhs_contracting, &dims.rhs_contracting))
    return false;
  th_op_set_attr(op, "dot_dimension_numbers", th_hlo_make_struct(dialect, TH_STRUCT_DOT, &dims));

  bool has_more = th_parse_optional(parser, ",");
  if (has_more && !th_parse_peek(parser, "algorithm") && th_hlo_parse_key(parser, "precision")) {
    th_hlo_set_parsed(op, "precision_config", th_hlo_parse_precisions(parser, op));
    has_more = th_parse_optional(parser, ",");
  }
  if (has_more && th_hlo_parse_key(parser, "algorithm") && th_parse_token(parser, "<"))
    th_hlo_set_parsed(op, "algorithm",
                      th_hlo_parse_fields(parser, dialect, TH_STRUCT_DOT_ALGORITHM));
  return th_hlo_parse_signature(parser);
}

static void print_pair(th_printer *printer, const char *title, th_ints lhs, th_ints rhs) {
  th_print(printer, title);
  th_print_ints(printer, lhs);
  th_print(printer, " x ");
  th_print_ints(printer, rhs);
}

static void print_dot_general(th_printer *printer, th_op *op) {
  th_hlo_dot_dims dims = th_hlo_dot_dims_of(op);
  th_attr *precisions = th_op_attr(op, "precision_config");
  th_attr *algorithm = th_op_attr(op, "algorithm");
  th_hlo_print_operands(printer, op);
  if (dims.lhs_batching.count)
    print_pair(printer, ", batching_dims = ", dims.lhs_batching, dims.rhs_batching);
  print_pair(printer, ", contracting_dims = ", dims.lhs_contracting, dims.rhs_contracting);
  if (precisions) {
    th_print(printer, ", precision = ");
    th_hlo_print_precisions(printer, op, precisions);
  }
  if (algorithm) {
    th_print(printer, ", algorithm = <");
    th_hlo_print_fields(printer, algorithm, TH_STRUCT_DOT_ALGORITHM);
  }
  th_hlo_print_signature(printer, op, "dot_dimension_numbers precision_config algorithm");
}

// ---- einsum and unary_einsum

// The extent of the operands' dimensions that `letter` labels in `config`, or a dynamic one.
static th_extent labelled_extent(th_op *op, const char *config, char letter) {
  th_extent extent = th_extent_sized(TH_DYNAMIC);
  for (int i = 0; i < th_op_operands(op).count; i++) {
    int length = (int)strcspn(config, ",-");
    th_type *operand = th_op_operand_type(op, i);
    for (int d = 0; length == th_type_rank(operand) && d < length; d++)
      if (config[d] == letter && (extent.size == TH_DYNAMIC || extent.size == 1))
        extent = th_extent_of(operand, d);
    config += length + (config[length] == ',');
  }
  return extent;
}

// The configuration is free text to StableHLO, so only one of the form "ab,bc->ac" says anything.
static bool infer_einsum(th_op *op, th_inferred *results) {
  const char *config = th_attr_string(th_op_attr(op, "einsum_config"));
  const char *output = strstr(config, "->");
  if (!output || strpbrk(config, ". ") || strlen(output + 2) > TH_MAX_RANK)
    return th_inferred_add(results, th_hlo_stated_type(op));
  th_extents shape = {.rank = (int)strlen(output + 2)};
  for (int i = 0; i < shape.rank; i++)
    shape.at[i] = labelled_extent(op, config, output[2 + i]);
  return th_hlo_infer_shape(op, results, &shape, th_hlo_product_element(op));
}

static const th_op_def ops[] = {
    {"dot", TH_HLO_DOT, TH_PURE, .operands = "lhs:tensor rhs:any_tensor",
     .results = "result:any_tensor", .attributes = "precision_config?:precisions",
     .format = "$lhs `,` $rhs (`,` `precision` `=` $precision_config^)?" TH_HLO_SIGNATURE,
     .infer = infer_dot},
    {"dot_general", TH_HLO_DOT_GENERAL, TH_PURE, .operands = "lhs:tensor rhs:any_tensor",
     .results = "result:any_tensor",
     .attributes =
         "dot_dimension_numbers:dot_dims precision_config?:precisions algorithm?:dot_algorithm",
     .parse = parse_dot_general, .print = print_dot_general, .infer = infer_dot_general,
     .verify = verify_dot_general},
    {"einsum", TH_HLO_EINSUM, TH_PURE, .operands = "lhs:tensor rhs:tensor",
     .results = "result:tensor", .attributes = "einsum_config:string",
     .format = "$lhs `,` $rhs `,` `config` `=` $einsum_config" TH_HLO_SIGNATURE,
     .infer = infer_einsum},
    {"unary_einsum", TH_HLO_UNARY_EINSUM, TH_PURE, .operands = "operand:tensor",
     .results = "result:tensor", .attributes = "einsum_config:string",
     .format = "$operand `,` `config` `=` $einsum_config" TH_HLO_SIGNATURE, .infer = infer_einsum},
};

void th_hlo_add_contraction_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
