// The ops that read or replace a box within a tensor.
#include "dialects/hlo/family.h"

// ---- slice

bool th_hlo_infer_slice(th_op *op, th_inferred *results, th_ints starts, th_ints limits,
                        th_ints strides) {
  th_type *operand = th_op_operand_type(op, 0);
  th_extents shape;
  th_extents_of(operand, &shape);
  if (!th_hlo_check_length(op, "slice_c2", "start_indices", starts, shape.rank) ||
      !th_hlo_check_length(op, "slice_c2", "limit_indices", limits, shape.rank) ||
      !th_hlo_check_length(op, "slice_c2", "strides", strides, shape.rank) ||
      !th_hlo_check_at_least(op, "slice_c4", "strides", strides, 1))
    return false;
  for (int i = 0; i < shape.rank; i++) {
    int64_t start = starts.at[i], limit = limits.at[i], *size = th_extent_known(&shape.at[i]);
    if (start < 0 || start > limit || (size && limit > *size))
      return th_hlo_fail(op, "slice_c3", "%s:%s is not a range within dimension %d of %s",
                         th_hlo_number(op, start), th_hlo_number(op, limit), i,
                         th_type_str(operand));
    shape.at[i] = th_extent_sized(th_ceil_div(limit - start, strides.at[i]));
  }
  return th_hlo_infer_shape(op, results, &shape, th_type_element(operand));
}

static bool infer_slice(th_op *op, th_inferred *results) {
  return th_hlo_infer_slice(op, results, th_op_ints(op, "start_indices"),
                            th_op_ints(op, "limit_indices"), th_op_ints(op, "strides"));
}

// slice ::= operand `[` (start `:` limit (`:` stride)?),* `]` attr-dict `:` signature
static bool parse_slice(th_parser *parser, th_op *op) {
  int64_t starts[TH_MAX_RANK], limits[TH_MAX_RANK], strides[TH_MAX_RANK];
  int rank = 0;
  if (!th_parse_operand(parser, 0) || !th_parse_token(parser, "["))
    return false;
  for (; th_parse_more(parser, rank, "]"); rank++) {
    if (rank == TH_MAX_RANK)
      return th_parse_error(parser, NULL, "a slice has at most %d ranges", TH_MAX_RANK);
    strides[rank] = 1;
    if (!th_parse_int(parser, &starts[rank]) || !th_parse_token(parser, ":") ||
        !th_parse_int(parser, &limits[rank]) ||
        (th_parse_optional(parser, ":") && !th_parse_int(parser, &strides[rank])))
      return false;
  }
  th_dialect *dialect = th_op_dialect(op);
  th_op_set_attr(op, "start_indices", th_hlo_list_in(dialect, (th_ints){starts, rank}));
  th_op_set_attr(op, "limit_indices", th_hlo_list_in(dialect, (th_ints){limits, rank}));
  th_op_set_attr(op, "strides", th_hlo_list_in(dialect, (th_ints){strides, rank}));
  return th_hlo_parse_signature(parser);
}

static void print_slice(th_printer *printer, th_op *op) {
  th_ints starts = th_op_ints(op, "start_indices"), limits = th_op_ints(op, "limit_indices");
  th_ints strides = th_op_ints(op, "strides");
  th_hlo_print_operands(printer, op);
  th_print(printer, " [");
  for (int i = 0; i < starts.count; i++) {
    th_print(printer, i ? ", " : "");
    th_print_int(printer, starts.at[i]);
    th_print(printer, ":");
    th_print_int(printer, limits.at[i]);
    if (strides.at[i] != 1) {
      th_print(printer, ":");
      th_print_int(printer, strides.at[i]);
    }
  }
  th_print(printer, "]");
  th_hlo_print_signature(printer, op, "start_indices limit_indices strides");
}

// ---- dynamic_slice and dynamic_update_slice

// The operands from `first` on are an index for each dimension, all of one type.
static bool check_starts(th_op *op, const char *count_rule, const char *type_rule, int first) {
  int count = th_op_operands(op).count - first, rank = th_type_rank(th_op_operand_type(op, 0));
  if (count != rank)
    return th_hlo_fail(op, count_rule, "has %d start indices for an operand of rank %d", count,
                       rank);
  for (int i = 1; i < count; i++)
    if (!th_hlo_check_elements(op, type_rule, th_op_operand_type(op, first),
                               th_op_operand_type(op, first + i)))
      return false;
  return true;
}

static bool check_box(th_op *op, const char *rule, th_ints sizes, bool may_be_dynamic) {
  th_type *operand = th_op_operand_type(op, 0);
  bool fits = sizes.count == th_type_rank(operand);
  for (int i = 0; fits && i < sizes.count; i++) {
    int64_t size = sizes.at[i], room = th_type_dim(operand, i);
    fits = size < 0 ? may_be_dynamic : room == TH_DYNAMIC || size <= room;
  }
  return fits || th_hlo_fail(op, rule, "a slice of the shape %s does not fit in %s",
                             th_hlo_list(op, sizes), th_type_str(operand));
}

static bool infer_dynamic_slice(th_op *op, th_inferred *results) {
  th_ints sizes = th_op_ints(op, "slice_sizes");
  return check_starts(op, "dynamic_slice_c2", "dynamic_slice_c3", 1) &&
         check_box(op, "dynamic_slice_c4", sizes, false) &&
         th_inferred_add(results, th_type_with_shape(th_op_operand_type(op, 0), sizes));
}

static bool infer_dynamic_update_slice(th_op *op, th_inferred *results) {
  th_type *operand = th_op_operand_type(op, 0), *update = th_op_operand_type(op, 1);
  return th_hlo_check_elements(op, "dynamic_update_slice_c2", operand, update) &&
         check_starts(op, "dynamic_update_slice_c4", "dynamic_update_slice_c5", 2) &&
         check_box(op, "dynamic_update_slice_c6", th_type_shape(update), true) &&
         th_inferred_add(results, operand);
}

static const th_op_def ops[] = {
    {"dynamic_slice", TH_HLO_DYNAMIC_SLICE, TH_PURE,
     .operands = "operand:tensor start_indices*:scalar_integer", .results = "result:tensor",
     .attributes = "slice_sizes:list",
     .format = "operands `,` `sizes` `=` $slice_sizes" TH_HLO_SIGNATURE,
     .infer = infer_dynamic_slice},
    {"dynamic_update_slice", TH_HLO_DYNAMIC_UPDATE_SLICE, TH_PURE,
     .operands = "operand:tensor update:tensor start_indices*:scalar_integer",
     .results = "result:tensor", .format = "operands" TH_HLO_SIGNATURE,
     .infer = infer_dynamic_update_slice},
    {"slice", TH_HLO_SLICE, TH_PURE, .operands = "operand:tensor", .results = "result:tensor",
     .attributes = "start_indices:list limit_indices:list strides:list", .parse = parse_slice,
     .print = print_slice, .infer = infer_slice},
};

void th_hlo_add_slicing_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}
