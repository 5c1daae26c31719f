// The syntax, rules and merging of expand_shape and collapse_shape.
#include "dialects/tensor/reassociation.h"

#include "dialects/arith/numbers.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/shaped.h"
#include "dialects/tensor/tensor.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/pattern.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

static bool expands(th_op *op) {
  return th_op_kind(op) == TH_TENSOR_EXPAND_SHAPE || th_op_kind(op) == TH_MEMREF_EXPAND_SHAPE;
}

static bool collapses(th_op *op) {
  return th_op_kind(op) == TH_TENSOR_COLLAPSE_SHAPE || th_op_kind(op) == TH_MEMREF_COLLAPSE_SHAPE;
}

th_dims th_op_reassociation(th_op *op) {
  th_attrs groups = th_attr_elements(th_op_attr(op, "reassociation"));
  th_dims ends = {.count = 0};
  for (int i = 0; i < groups.count; i++)
    th_dims_add(&ends, th_group_start(&ends, i) + th_attr_elements(groups.at[i]).count);
  return ends;
}

th_mixed_list th_expanded_sizes(th_op *op) { return th_op_mixed(op, "static_output_shape", 1); }

th_dims th_collapse_shape(th_ints expanded, const th_dims *ends) {
  th_dims shape = {.count = 0};
  for (int i = 0; i < ends->count; i++) {
    int start = th_group_start(ends, i);
    int64_t size = th_ints_product((th_ints){expanded.at + start, (int)ends->at[i] - start});
    th_dims_add(&shape, size < 0 ? TH_DYNAMIC : size);
  }
  return shape;
}

// ---- Syntax and rules

// expand ::= value array `output_shape` mixed-list attr-dict `:` type `into` type
bool th_parse_expand(th_parser *parser, th_op *op) {
  th_parse_operand(parser, 0);
  th_op_set_attr(op, "reassociation", th_parse_attr(parser));
  return th_parse_token(parser, "output_shape") &&
         th_parse_mixed(parser, op, "static_output_shape", 1) &&
         th_parse_conversion(parser, "into");
}

void th_print_expand(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, th_op_operand(op, 0));
  th_print(printer, " ");
  th_print_attr(printer, th_op_attr(op, "reassociation"));
  th_print(printer, " output_shape ");
  th_print_mixed(printer, op, "static_output_shape", 1);
  th_print_attr_dict(printer, op, "reassociation static_output_shape");
  th_print_conversion(printer, op, "into");
}

static bool are_groups(th_attrs groups, int collapsed_rank, int expanded_rank) {
  int next = 0;
  for (int i = 0; i < groups.count; i++) {
    th_ints group = th_attr_ints(groups.at[i]);
    if (!th_attr_is(groups.at[i], TH_ATTR_ARRAY) || !group.count)
      return false;
    for (int j = 0; j < group.count; j++)
      if (group.at[j] != next++)
        return false;
  }
  return groups.count == collapsed_rank && (!groups.count || next == expanded_rank);
}

static bool verify_expanded_sizes(th_op *op, th_type *expanded) {
  if (!th_verify_mixed(op, "static_output_shape", 1, th_type_rank(expanded)))
    return false;
  th_ints sizes = th_op_ints(op, "static_output_shape");
  th_dims shape = th_dims_from(th_type_shape(expanded));
  return th_merge_shape(&shape, sizes) ||
         th_op_error(op, "has the output_shape %s, but yields %s",
                     th_ints_str(th_op_context(op), sizes), th_type_str(expanded));
}

bool th_verify_reassociation(th_op *op) {
  th_type *source = th_op_operand_type(op, 0), *result = th_op_result_type(op, 0);
  th_type *expanded = expands(op) ? result : source, *collapsed = expands(op) ? source : result;
  th_attr *groups = th_op_attr(op, "reassociation");
  if (!are_groups(th_attr_elements(groups), th_type_rank(collapsed), th_type_rank(expanded)))
    return th_op_error(op,
                       "needs the dimensions of %s in order, in a group for each of %s, but has %s",
                       th_type_str(expanded), th_type_str(collapsed), th_attr_str(groups));
  th_dims ends = th_op_reassociation(op), shape = th_collapse_shape(th_type_shape(expanded), &ends);
  if (!th_ints_equal(th_dims_ints(&shape), th_type_shape(collapsed)) ||
      (!ends.count && th_type_count(expanded) != 1))
    return th_op_error(op, "needs the groups of %s to multiply to the sizes of %s",
                       th_type_str(expanded), th_type_str(collapsed));
  return th_verify_same_elements(op, source, result) &&
         (!expands(op) || verify_expanded_sizes(op, expanded));
}

bool th_fold_reassociation(th_op *op, th_folded *result) {
  return th_op_operand_type(op, 0) == th_op_result_type(op, 0) &&
         th_fold_to_value(result, th_op_operand(op, 0));
}

// ---- Merging

// Groups the groups `fine` so that they end where `coarse` do, if that can be done.
static bool nest_groups(const th_dims *fine, const th_dims *coarse, th_dims *ends) {
  for (ends->count = 0; ends->count < coarse->count;) {
    int position = th_ints_find(th_dims_ints(fine), coarse->at[ends->count]);
    if (position < 0)
      return false;
    th_dims_add(ends, position + 1);
  }
  return true;
}

// Groups the sizes `fine` to make those of `coarse`, which have the same product. A dynamic size is
// known to be the same on both sides only if it is alone, and the rest agree.
static bool match_sizes(th_ints fine, th_ints coarse, int base, th_dims *ends) {
  int dynamic = 0, next = 0;
  for (int i = 0; i < fine.count; i++)
    dynamic += fine.at[i] == TH_DYNAMIC;
  if (dynamic ? dynamic > 1 || !th_ints_equal(fine, coarse) : th_ints_product(fine) < 0)
    return false;
  if (fine.count > 1 && th_ints_find(fine, 0) >= 0)
    return false;
  for (int i = 0; i < coarse.count; i++) {
    if (next == fine.count)
      return false;
    int64_t product = fine.at[next++];
    while (next < fine.count && (product < coarse.at[i] || i == coarse.count - 1))
      product *= fine.at[next++];
    if (product != coarse.at[i])
      return false;
    th_dims_add(ends, base + next);
  }
  return true;
}

// The same for two shapes that both collapse to one, group by group.
static bool match_groups(th_ints fine, const th_dims *fine_ends, th_ints coarse,
                         const th_dims *coarse_ends, th_dims *ends) {
  ends->count = 0;
  if (!fine_ends->count)
    return match_sizes(fine, coarse, 0, ends);
  for (int i = 0; i < fine_ends->count; i++) {
    int start = th_group_start(fine_ends, i), other = th_group_start(coarse_ends, i);
    if (!match_sizes((th_ints){fine.at + start, (int)fine_ends->at[i] - start},
                     (th_ints){coarse.at + other, (int)coarse_ends->at[i] - other}, start, ends))
      return false;
  }
  return true;
}

// The groups that take the source of `inner` straight to the result of `outer`.
static bool merge_groups(th_op *inner, th_op *outer, bool grows, th_dims *ends) {
  th_ints from = th_type_shape(th_op_operand_type(inner, 0));
  th_ints to = th_type_shape(th_op_result_type(outer, 0));
  th_dims fine = th_op_reassociation(grows ? outer : inner);
  th_dims coarse = th_op_reassociation(grows ? inner : outer);
  if (expands(inner) == expands(outer)) {
    for (ends->count = 0; ends->count < coarse.count;)
      th_dims_add(ends, fine.at[coarse.at[ends->count] - 1]);
    return true;
  }
  if (expands(inner))
    return nest_groups(&fine, &coarse, ends);
  return match_groups(grows ? to : from, &fine, grows ? from : to, &coarse, ends);
}

// The sizes of a collapse's result, if each is static or one of those that the expand was given.
static bool collapsed_sizes(th_op *expand, th_op *collapse, th_mixed_list *sizes) {
  th_mixed_list given = th_expanded_sizes(expand);
  th_dims ends = th_op_reassociation(collapse);
  sizes->count = ends.count;
  for (int i = 0; i < ends.count; i++) {
    th_mixed *size = &sizes->at[i];
    *size = (th_mixed){NULL, th_type_dim(th_op_result_type(collapse, 0), i)};
    if (size->constant != TH_DYNAMIC)
      continue;
    *size = (th_mixed){NULL, 1};
    for (int j = th_group_start(&ends, i); j < ends.at[i]; j++) {
      if (th_mixed_is(given.at[j], 1))
        continue;
      if (!th_mixed_is(*size, 1))
        return false;
      *size = given.at[j];
    }
  }
  return true;
}

static th_attr *groups_attr(th_context *context, const th_dims *ends) {
  th_attr *groups[TH_MAX_RANK], *dimensions[TH_MAX_RANK];
  for (int i = 0; i < ends->count; i++) {
    int start = th_group_start(ends, i), count = (int)ends->at[i] - start;
    for (int j = 0; j < count; j++)
      dimensions[j] = th_attr_get_i64(context, start + j);
    groups[i] = th_attr_get_array(context, (th_attrs){dimensions, count});
  }
  return th_attr_get_array(context, (th_attrs){ends->count ? groups : NULL, ends->count});
}

static bool is_plain(th_type *type) {
  return th_type_kind(type) == TH_TYPE_MEMREF ? !th_type_layout(type) : !th_type_encoding(type);
}

bool th_merge_reassociations(th_builder *builder, th_op *op) {
  th_op *inner = th_value_op(th_op_operand(op, 0));
  if (!expands(inner) && !collapses(inner))
    return false;
  th_value *source = th_op_operand(inner, 0);
  th_type *from = th_value_type(source), *to = th_op_result_type(op, 0);
  bool is_memref = th_type_kind(to) == TH_TYPE_MEMREF;
  bool grows = expands(inner) == expands(op) ? expands(op) : th_type_rank(to) > th_type_rank(from);
  th_dims ends;
  if (!merge_groups(inner, op, grows, &ends))
    return false;
  if (th_type_rank(to) == th_type_rank(from))
    return (!is_memref || th_memref_can_cast(from, to)) &&
           th_replace(op, th_cast_to(builder, source, to));

  th_mixed_list sizes;
  if (!is_plain(from) || !is_plain(to) ||
      (grows && collapses(op) && !collapsed_sizes(inner, op, &sizes)))
    return false;
  if (expands(op))
    sizes = th_expanded_sizes(op);
  th_op *merged = TH_BUILD_OP(
      builder, .kind = th_op_kind(grows == expands(op) ? op : inner), .operands = TH_VALUES(source),
      .results = TH_TYPES(to),
      .attrs = TH_NAMED_ATTRS(th_named("reassociation", groups_attr(th_op_context(op), &ends))));
  if (grows)
    th_op_set_mixed(merged, "static_output_shape", 1, &sizes);
  return th_replace(op, th_op_result(merged, 0));
}
