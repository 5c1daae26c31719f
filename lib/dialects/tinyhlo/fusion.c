// The operands, forms, syntax and verifier of tinyhlo.fusion.
#include "dialects/tinyhlo/fusion.h"

#include "dialects/tinyhlo/buffers.h"
#include "dialects/tinyhlo/tiling.h"
#include "ir/op.h"
#include "support/ints.h"
#include "tinyhlo/text.h"

// ---- Operands

static th_values operands_between(th_op *op, int first, int end) {
  end = (int)th_min(end, op->operand_count);
  return first < end ? (th_values){op->operands + first, end - first} : (th_values){0};
}

static int input_count(th_op *fusion) { return th_op_body(fusion, 0)->arguments.count; }

th_values th_fusion_yielded(th_op *fusion) { return th_op_operands(th_op_body(fusion, 0)->last); }

th_values th_fusion_inputs(th_op *fusion) {
  return operands_between(fusion, 0, input_count(fusion));
}

th_values th_fusion_outputs(th_op *fusion) {
  int first = input_count(fusion);
  return operands_between(fusion, first, first + th_fusion_yielded(fusion).count);
}

th_value *th_fusion_packed(th_op *fusion) {
  int index = input_count(fusion) + th_fusion_yielded(fusion).count;
  return index < fusion->operand_count ? fusion->operands[index] : NULL;
}

// One without operands or results, such as a call that only has effects, counts as on buffers.
static bool is_on_buffers(th_op *op) {
  return op->operand_count ? th_type_kind(op->operands[0]->type) == TH_TYPE_MEMREF
                           : !op->result_count;
}

bool th_fusion_has_effects(th_op *op) { return is_on_buffers(op); }

// ---- Forms

static int64_t result_count(th_op *op) { return th_type_count(th_op_result_type(op, 0)); }
static int64_t operand_count(th_op *op) { return th_type_count(th_op_operand_type(op, 0)); }

static bool only_renames(th_op *op) {
  return th_op_kind(op) == TH_HLO_RESHAPE || th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM;
}

static bool is_elementwise(th_op *op) {
  return th_op_kind(op) == TH_TINYHLO_STRIP || th_hlo_is_elementwise(op);
}

bool th_is_epilogue_step(th_op *op, th_value *value) {
  switch (th_op_kind(op)) {
  case TH_HLO_ADD:
  case TH_HLO_MULTIPLY:
  case TH_HLO_MAXIMUM:
  case TH_HLO_MINIMUM: return true;
  case TH_HLO_SUBTRACT: return op->operands[0] == value;
  case TH_HLO_DIVIDE:
    return op->operands[0] == value && th_type_kind(th_value_element(value)) == TH_TYPE_FLOAT;
  default: return false;
  }
}

th_op *th_fusion_root(th_op *fusion) { return th_op_body(fusion, 0)->first; }

th_fusion_form th_fusion_form_of(th_op *fusion) {
  th_op *root = th_fusion_root(fusion);
  if (th_is_product(root))
    return TH_FUSION_PRODUCT;
  bool is_alone = root->next && !root->next->next;
  return is_alone && !is_elementwise(root) && !only_renames(root) ? TH_FUSION_SINGLE
                                                                  : TH_FUSION_LOOP;
}

int64_t th_reduction_row_length(th_op *reduce) {
  th_ints shape = th_type_shape(th_op_operand_type(reduce, 0));
  th_ints dimensions = th_op_ints(reduce, "dimensions");
  int64_t length = 1;
  for (int i = 0; i < shape.count; i++) {
    if (th_ints_find(dimensions, i) >= 0)
      length *= shape.at[i];
    else if (shape.at[i] > 1 && length > 1)
      return 0;
  }
  return length > 1 && length <= TH_LONGEST_ROW ? length : 0;
}

int64_t th_broadcast_row_length(th_op *broadcast) {
  th_ints from = th_type_shape(th_op_operand_type(broadcast, 0));
  th_ints dimensions = th_op_ints(broadcast, "broadcast_dimensions");
  if (operand_count(broadcast) <= 0 || result_count(broadcast) <= 0)
    return 0;
  th_dims from_strides = th_dims_strides(from);
  th_dims to_strides = th_dims_strides(th_result_shape(broadcast));
  int64_t length = result_count(broadcast) / operand_count(broadcast);
  for (int i = 0; i < from.count; i++)
    if (from.at[i] > 1 && to_strides.at[dimensions.at[i]] != from_strides.at[i] * length)
      return 0;
  return length;
}

th_fusion_size th_fusion_measure(th_op *fusion) {
  th_block *body = th_op_body(fusion, 0);
  th_fusion_size size = {.row_length = 1};
  th_type *seen = NULL; // neighbours mostly have one type
  for (th_op *op = body->first; op != body->last; op = op->next) {
    th_type *types[] = {op->operands[0]->type, op->results[0]->type};
    for (int i = 0; i < TH_COUNT(types); seen = types[i++]) {
      if (types[i] == seen)
        continue;
      size.full_count = th_max(size.full_count, th_type_count(types[i]));
      size.widest = th_max(size.widest, th_type_size(th_type_element(types[i])));
    }
    if (th_op_kind(op) == TH_HLO_REDUCE) {
      int64_t length = th_reduction_row_length(op);
      size.row_length = th_max(size.row_length, length);
      size.accumulates = !length;
    } else if (th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM) {
      size.row_length = th_max(size.row_length, th_broadcast_row_length(op));
    }
  }
  return size;
}

static bool refuse_member(th_op *op) {
  return th_op_error(op, "cannot be compiled in this place of a fusion");
}

static bool may_be_in_loop(th_op *op) {
  bool is_known = th_op_kind(op) == TH_HLO_REDUCE
                      ? op->result_count == 1 && !th_value_op(op->operands[1]) &&
                            th_hlo_region_kind(th_op_regions(op).at[0])
                      : only_renames(op) || is_elementwise(op);
  return is_known && operand_count(op) > 0 && result_count(op) > 0;
}

static bool fits_rows(th_op *op, th_fusion_size size) {
  switch (th_op_kind(op)) {
  case TH_HLO_REDUCE:
    return operand_count(op) == size.full_count &&
           (size.accumulates ? !op->next->next : th_reduction_row_length(op) == size.row_length);
  case TH_HLO_BROADCAST_IN_DIM:
    return result_count(op) == size.full_count && th_broadcast_row_length(op) == size.row_length;
  default:
    return result_count(op) == size.full_count ||
           result_count(op) * size.row_length == size.full_count;
  }
}

// The results are those of computing ops, in order, and the last op's is among them.
static bool check_yield(th_op *yield) {
  th_op *previous = NULL;
  for (int i = 0; i < yield->operand_count; i++) {
    th_op *op = th_value_op(yield->operands[i]);
    if (!op || only_renames(op) || (previous && !th_op_is_before(previous, op)))
      return refuse_member(yield);
    previous = op;
  }
  return (previous && previous->next == yield) || refuse_member(yield);
}

bool th_fusion_check_loop(th_op *fusion) {
  th_block *body = th_op_body(fusion, 0);
  if (body->first == body->last)
    return refuse_member(body->last);
  for (th_op *op = body->first; op != body->last; op = op->next)
    if (!may_be_in_loop(op))
      return refuse_member(op);
  th_fusion_size size = th_fusion_measure(fusion);
  if (size.full_count <= TH_TINY_COUNT || (size.accumulates && size.row_length > 1))
    return refuse_member(body->last);
  for (th_op *op = body->first; op != body->last; op = op->next)
    if (!fits_rows(op, size))
      return refuse_member(op);
  return check_yield(body->last);
}

static bool check_product(th_block *body) {
  for (th_op *op = body->first->next; op != body->last; op = op->next)
    if (!th_is_epilogue_step(op, op->previous->results[0]) ||
        th_value_only_user(op->previous->results[0]) != op ||
        (th_value_op(op->operands[0]) && th_value_op(op->operands[1])))
      return refuse_member(op);
  return check_yield(body->last);
}

// A sort may leave out results, which it then need not permute.
static bool check_single(th_block *body) {
  th_op *root = body->first, *yield = body->last;
  bool fits = root->operand_count == body->arguments.count &&
              (yield->operand_count == root->result_count || th_op_kind(root) == TH_HLO_SORT);
  for (int i = 0; fits && i < root->operand_count; i++)
    fits = root->operands[i] == body->arguments.at[i];
  for (int i = 0; fits && i < yield->operand_count; i++)
    fits = th_value_op(yield->operands[i]) == root &&
           (!i || yield->operands[i - 1]->index < yield->operands[i]->index);
  return fits || refuse_member(root);
}

bool th_fusion_check_form(th_op *fusion) {
  th_block *body = th_op_body(fusion, 0);
  switch (th_fusion_form_of(fusion)) {
  case TH_FUSION_LOOP: return th_fusion_check_loop(fusion);
  case TH_FUSION_PRODUCT: return check_product(body);
  default: return check_single(body);
  }
}

// ---- Verifying

static bool check_same_types(th_op *op, const char *noun, th_values outside, th_values inside) {
  th_context *context = th_op_context(op);
  return th_values_same_types(outside, inside) ||
         th_op_error(op, "has the %s %s, but its body has %s", noun,
                     th_types_str(context, th_values_types(context, outside)),
                     th_types_str(context, th_values_types(context, inside)));
}

// Only the loop form goes by the order of the elements alone.
static bool check_buffers(th_op *op, th_values buffers, th_values tensors) {
  bool is_loop = th_fusion_form_of(op) == TH_FUSION_LOOP || th_fusion_has_tiles(op);
  for (int i = 0; i < buffers.count; i++) {
    th_type *buffer = buffers.at[i]->type, *tensor = tensors.at[i]->type;
    if (!th_is_buffer_type(buffer) || th_type_kind(tensor) != TH_TYPE_TENSOR ||
        th_type_element(buffer) != th_type_element(tensor) ||
        th_type_count(buffer) != th_type_count(tensor) ||
        (!is_loop && !th_shapes_compatible(buffer, tensor)))
      return th_op_error(op, "has %s for its body's %s", th_type_str(buffer), th_type_str(tensor));
  }
  return true;
}

static bool verify_on_buffers(th_op *op, th_block *body) {
  th_values inputs = th_fusion_inputs(op), outputs = th_fusion_outputs(op);
  th_values yielded = th_fusion_yielded(op);
  int spare = op->operand_count - body->arguments.count - yielded.count;
  if (op->result_count || spare < 0 || spare > th_is_product(body->first))
    return th_op_error(op, "needs %d inputs, %d outputs and no result", body->arguments.count,
                       yielded.count);
  if (!th_fusion_check_form(op) || !check_buffers(op, inputs, th_block_arguments(body)) ||
      !check_buffers(op, outputs, yielded))
    return false;
  for (int i = 0; i < outputs.count; i++) {
    if (!th_verify_writable(op, outputs.at[i]))
      return false;
    if (th_op_kind(body->first) == TH_HLO_SCATTER && outputs.at[i] != inputs.at[i])
      return th_op_error(op, "scatters in place, so its output %d must be its input %d", i, i);
  }
  if (spare && !th_is_buffer_type(th_fusion_packed(op)->type))
    return th_op_error(op, "needs its packed operand to be a buffer");
  return th_verify_kernel_choice(op);
}

bool th_verify_fusion(th_op *op) {
  th_block *body = th_op_body(op, 0);
  if (!body || th_op_kind(body->last) != TH_TINYHLO_YIELD)
    return th_op_error(op, "needs a body that ends in 'tinyhlo.yield'");
  TH_EACH_OP (member, body)
    for (int i = 0; i < member->operand_count; i++)
      if (th_value_block(member->operands[i]) != body)
        return th_op_error(member, "uses a value from outside its fusion");
  if (is_on_buffers(op))
    return verify_on_buffers(op, body);
  return check_same_types(op, "operands", th_op_operands(op), th_block_arguments(body)) &&
         check_same_types(op, "results", th_op_results(op), th_fusion_yielded(op));
}

// ---- Syntax

// fusion ::= operands (`outs` operands)? (`packed` operands)? region attr-dict `:` function-type
bool th_parse_fusion(th_parser *parser, th_op *op) {
  (void)op;
  static const char *const keywords[] = {NULL, "outs", "packed"};
  for (int i = 0; i < TH_COUNT(keywords); i++)
    if ((!i || th_parse_optional(parser, keywords[i])) &&
        !(th_parse_token(parser, "(") && th_parse_operands(parser, 0) &&
          th_parse_token(parser, ")")))
      return false;
  return th_parse_region(parser) && th_parse_attr_dict(parser) && th_parse_token(parser, ":") &&
         th_parse_signature(parser);
}

static void print_operands(th_printer *printer, const char *opening, th_values values) {
  th_print(printer, opening);
  th_print_values(printer, values);
  th_print(printer, ")");
}

void th_print_fusion(th_printer *printer, th_op *op) {
  th_value *packed = th_fusion_packed(op);
  print_operands(printer, "(", th_fusion_inputs(op));
  if (th_fusion_outputs(op).count)
    print_operands(printer, " outs(", th_fusion_outputs(op));
  if (packed)
    print_operands(printer, " packed(", TH_VALUES(packed));
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], 0);
  th_print_attr_dict(printer, op, NULL);
  th_print(printer, " : ");
  th_print_signature(printer, op);
}
