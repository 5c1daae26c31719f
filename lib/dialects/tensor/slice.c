// The syntax, rules and bounds of the ops that take a slice.
#include "dialects/tensor/slice.h"

#include "dialects/tensor/shaped.h"
#include "dialects/tensor/tensor.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

static const char *const lists[] = {"static_offsets", "static_sizes", "static_strides"};
enum { OFFSETS, SIZES, STRIDES };

static bool is_parallel(th_op *op) { return th_op_kind(op) == TH_TENSOR_PARALLEL_INSERT_SLICE; }
static bool inserts(th_op *op) {
  return th_op_kind(op) == TH_TENSOR_INSERT_SLICE || is_parallel(op);
}
static int group_of(th_op *op, int list) { return 1 + inserts(op) + list; }
static th_type *whole_type(th_op *op) { return th_op_operand_type(op, inserts(op)); }

static th_type *slice_type(th_op *op) {
  return inserts(op) ? th_op_operand_type(op, 0) : th_op_result_type(op, 0);
}

static th_mixed_list list_of(th_op *op, int list) {
  return th_op_mixed(op, lists[list], group_of(op, list));
}

th_slice th_op_slice(th_op *op) {
  return (th_slice){list_of(op, OFFSETS), list_of(op, SIZES), list_of(op, STRIDES)};
}

void th_op_set_slice(th_op *op, const th_slice *slice) {
  const th_mixed_list *values[] = {&slice->offsets, &slice->sizes, &slice->strides};
  for (int list = OFFSETS; list <= STRIDES; list++)
    th_op_set_mixed(op, lists[list], group_of(op, list), values[list]);
}

bool th_slice_fold(th_slice *slice) {
  bool has_changed = th_mixed_fold_list(&slice->offsets, 0);
  has_changed |= th_mixed_fold_list(&slice->sizes, 0);
  for (int i = 0; i < slice->strides.count; i++) {
    th_mixed stride = th_mixed_fold(slice->strides.at[i]);
    if (stride.value != slice->strides.at[i].value && stride.constant) {
      slice->strides.at[i] = stride;
      has_changed = true;
    }
  }
  return has_changed;
}

bool th_slices_equal(th_op *a, th_op *b) {
  for (int list = OFFSETS; list <= STRIDES; list++) {
    th_mixed_list first = list_of(a, list), second = list_of(b, list);
    if (!th_mixed_lists_equal(&first, &second))
      return false;
  }
  return true;
}

// Matches the sizes against the slice's shape, and returns whether only 1s were passed over.
static bool match_sizes(th_op *op, th_dims *kept) {
  th_ints sizes = th_op_ints(op, lists[SIZES]), shape = th_type_shape(slice_type(op));
  int left = kept->count = shape.count;
  for (int i = sizes.count - 1; i >= 0; i--) {
    if (left && sizes.at[i] == shape.at[left - 1])
      kept->at[--left] = i;
    else if (sizes.at[i] != 1)
      return false;
  }
  return !left;
}

th_dims th_slice_kept_dims(th_op *op) {
  th_dims kept;
  match_sizes(op, &kept);
  return kept;
}

th_mixed_list th_slice_kept_sizes(th_op *op) {
  th_dims kept = th_slice_kept_dims(op);
  th_mixed_list sizes = list_of(op, SIZES);
  sizes.count = kept.count;
  for (int i = 0; i < kept.count; i++)
    sizes.at[i] = sizes.at[kept.at[i]];
  return sizes;
}

bool th_slice_is_whole(th_op *op) {
  if (th_type_rank(slice_type(op)) != th_type_rank(whole_type(op)))
    return false;
  th_slice slice = th_op_slice(op);
  for (int i = 0; i < slice.offsets.count; i++)
    if (!th_mixed_is(slice.offsets.at[i], 0) || !th_mixed_is(slice.strides.at[i], 1) ||
        !th_is_size_of(slice.sizes.at[i], th_op_operand(op, inserts(op)), i))
      return false;
  return true;
}

// slice ::= (value `into`)? value mixed-list mixed-list mixed-list attr-dict
//           `:` type (`to` | `into`) type
bool th_parse_slice(th_parser *parser, th_op *op) {
  th_parse_operand(parser, 0);
  if (inserts(op)) {
    th_parse_token(parser, "into");
    th_parse_operand(parser, 1);
  }
  for (int list = OFFSETS; list <= STRIDES; list++)
    th_parse_mixed(parser, op, lists[list], group_of(op, list));
  th_parse_attr_dict(parser);
  th_parse_token(parser, ":");
  th_parse_set_operand_type(parser, 0, th_parse_type(parser));
  th_parse_token(parser, inserts(op) ? "into" : "to");
  th_type *result = th_parse_type(parser);
  return (!inserts(op) || th_parse_set_operand_type(parser, 1, result)) &&
         th_parse_set_operand_type(parser, TH_ALL_GROUPS, th_type_get_index(th_op_context(op))) &&
         (is_parallel(op) || th_parse_add_result(parser, result));
}

void th_print_slice(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  if (inserts(op)) {
    th_print(printer, " into ");
    th_print_value(printer, th_op_operand(op, 1));
  }
  for (int list = OFFSETS; list <= STRIDES; list++) {
    th_print(printer, list == OFFSETS ? "" : " ");
    th_print_mixed(printer, op, lists[list], group_of(op, list));
  }
  th_print_attr_dict(printer, op, "static_offsets static_sizes static_strides");
  th_print(printer, " : ");
  th_print_type(printer, th_op_operand_type(op, 0));
  th_print(printer, inserts(op) ? " into " : " to ");
  th_print_type(printer, inserts(op) ? whole_type(op) : slice_type(op));
}

bool th_verify_slice(th_op *op) {
  th_context *context = th_op_context(op);
  th_type *whole = whole_type(op), *slice = slice_type(op);
  for (int list = OFFSETS; list <= STRIDES; list++) {
    if (!th_verify_mixed(op, lists[list], group_of(op, list), th_type_rank(whole)))
      return false;
    th_ints constants = th_op_ints(op, lists[list]);
    for (int i = 0; list != STRIDES && i < constants.count; i++)
      if (constants.at[i] < 0 && constants.at[i] != TH_DYNAMIC)
        return th_op_error(op, "has a negative entry in '%s' = %s", lists[list],
                           th_ints_str(context, constants));
  }
  if (th_type_element(slice) != th_type_element(whole))
    return th_op_error(op, "needs a slice with the elements of %s, but has %s", th_type_str(whole),
                       th_type_str(slice));
  th_dims kept;
  return match_sizes(op, &kept) ||
         th_op_error(op, "needs a slice of the shape %s, perhaps without some 1s, but has %s",
                     th_ints_str(context, th_op_ints(op, lists[SIZES])), th_type_str(slice));
}
