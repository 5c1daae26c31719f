// einsum and unary_einsum. Each operand first loses the labels that it repeats or that nothing else
// mentions; a dot_general contracts what two operands share; a transpose orders the rest.
#include "legalize/expand/expand.h"

#include <string.h>

// The dimensions under `...` get the labels below 0, counted from the last.
typedef struct {
  th_value *value;
  th_dims labels;
} labelled;

static int find(const th_dims *labels, int64_t label) {
  return th_ints_find(th_dims_ints(labels), label);
}

// Reads the labels of `rank` dimensions, up to a comma, an arrow or the end.
static bool read_labels(const char **text, int rank, th_dims *labels) {
  const char *end = *text + strcspn(*text, ",-");
  int unnamed = rank;
  for (const char *c = *text; c < end; c++)
    unnamed -= *c != '.' && *c != ' ';
  if (unnamed < 0)
    return false;
  for (; *text < end; ++*text)
    if (**text == '.')
      for (; unnamed; unnamed--)
        th_dims_add(labels, -unnamed);
    else if (**text != ' ')
      th_dims_add(labels, (unsigned char)**text);
  return labels->count == rank;
}

// Without an arrow the output has the dimensions under `...`, then the labels that occur once.
static bool imply_output(const labelled *inputs, int count, th_dims *output) {
  for (int label = -TH_MAX_RANK; label <= UINT8_MAX; label++) {
    int occurrences = 0;
    for (int i = 0; i < count; i++)
      for (int d = 0; d < inputs[i].labels.count; d++)
        occurrences += inputs[i].labels.at[d] == label;
    if (label < 0 ? occurrences == 0 : occurrences != 1)
      continue;
    if (output->count == TH_MAX_RANK)
      return false;
    th_dims_add(output, label);
  }
  return true;
}

static bool read_equation(th_op *op, const char *text, labelled *inputs, th_dims *output) {
  int count = th_op_operands(op).count;
  for (int i = 0; i < count; i++) {
    inputs[i].value = th_op_operand(op, i);
    if ((i && *text++ != ',') ||
        !read_labels(&text, th_value_shape(inputs[i].value).count, &inputs[i].labels))
      return false;
  }
  if (!*text)
    return imply_output(inputs, count, output);
  if (!th_starts_with(text, "->"))
    return false;
  text += 2;
  return read_labels(&text, th_type_rank(th_op_result_type(op, 0)), output) && !*text;
}

// Zeroes all but the diagonal of two dimensions, so that a sum over one of them picks it.
static th_value *keep_diagonal(th_builder *builder, th_value *value, int first, int second) {
  th_type *index = th_type_get_int(th_builder_context(builder), 64);
  th_type *type = th_type_with_element(th_value_type(value), index);
  th_value *rows = th_hlo_iota(builder, type, first), *columns = th_hlo_iota(builder, type, second);
  th_value *is_diagonal = th_hlo_compare(builder, TH_HLO_EQ, rows, columns);
  return th_hlo_select(builder, is_diagonal, value, th_hlo_splat(builder, th_value_type(value), 0));
}

static labelled drop_private_labels(th_builder *builder, const labelled *input,
                                    const th_dims *other, const th_dims *output, th_type *element) {
  labelled kept = {.value = input->value};
  th_dims summed = {0};
  for (int d = 0; kept.value && d < input->labels.count; d++) {
    int64_t label = input->labels.at[d];
    int first = find(&input->labels, label);
    if (first < d)
      kept.value = keep_diagonal(builder, kept.value, first, d);
    if (first < d || (find(other, label) < 0 && find(output, label) < 0))
      th_dims_add(&summed, d);
    else
      th_dims_add(&kept.labels, label);
  }
  kept.value = th_expand_sum(builder, th_expand_convert(builder, kept.value, element),
                             th_dims_ints(&summed));
  return kept;
}

static labelled contract(th_builder *builder, const labelled *lhs, const labelled *rhs,
                         const th_dims *output) {
  th_dims batching[2] = {0}, contracting[2] = {0};
  for (int d = 0; d < lhs->labels.count; d++) {
    int match = find(&rhs->labels, lhs->labels.at[d]);
    th_dims *pairs = find(output, lhs->labels.at[d]) < 0 ? contracting : batching;
    if (match >= 0) {
      th_dims_add(&pairs[0], d);
      th_dims_add(&pairs[1], match);
    }
  }
  th_hlo_dot_dims dims = {th_dims_ints(&batching[0]), th_dims_ints(&batching[1]),
                          th_dims_ints(&contracting[0]), th_dims_ints(&contracting[1])};
  labelled product = {th_hlo_dot_general(builder, lhs->value, rhs->value, &dims, NULL),
                      th_dims_pick(th_dims_ints(&lhs->labels), dims.lhs_batching)};
  for (int d = 0; d < lhs->labels.count; d++)
    if (find(&rhs->labels, lhs->labels.at[d]) < 0)
      th_dims_add(&product.labels, lhs->labels.at[d]);
  for (int d = 0; d < rhs->labels.count; d++)
    if (find(&lhs->labels, rhs->labels.at[d]) < 0)
      th_dims_add(&product.labels, rhs->labels.at[d]);
  return product;
}

// Whether all dimensions with one label have one size.
static bool sizes_agree(const labelled *inputs, int count) {
  for (int i = 0; i < count; i++)
    for (int d = 0; d < inputs[i].labels.count; d++)
      for (int j = 0; j <= i; j++) {
        int match = find(&inputs[j].labels, inputs[i].labels.at[d]);
        if (match >= 0 &&
            th_value_shape(inputs[j].value).at[match] != th_value_shape(inputs[i].value).at[d])
          return false;
      }
  return true;
}

bool th_expand_einsum(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  th_attr *equation = th_op_attr(op, "einsum_config");
  int count = th_op_operands(op).count;
  labelled inputs[2] = {0};
  th_dims output = {0};
  if (!read_equation(op, th_attr_string(equation), inputs, &output) || !sizes_agree(inputs, count))
    return th_op_error(
        op, "has the equation %s, which does not fit %s -> %s", th_attr_str(equation),
        th_types_str(th_op_context(op), th_values_types(th_op_context(op), th_op_operands(op))),
        th_type_str(th_op_result_type(op, 0)));

  th_type *element = th_type_element(th_op_result_type(op, 0));
  labelled result = drop_private_labels(builder, &inputs[0], &inputs[1].labels, &output, element);
  if (count == 2) {
    labelled rhs = drop_private_labels(builder, &inputs[1], &inputs[0].labels, &output, element);
    result = contract(builder, &result, &rhs, &output);
  }
  th_dims order = {0};
  for (int d = 0; d < output.count; d++)
    th_dims_add(&order, find(&result.labels, output.at[d]));
  if (order.count != result.labels.count || !th_ints_is_iota(th_dims_ints(&order)))
    result.value = th_hlo_transpose(builder, result.value, th_dims_ints(&order));
  return th_expand_replace(builder, op, result.value);
}
