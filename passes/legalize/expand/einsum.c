// Contractions as an equation such as "...ij,jk->...ik" gives them. Each operand first loses the
// dimensions that the product has no use for; a dot_general contracts what two operands share; a
// transpose orders the rest.
#include "legalize/expand/expand.h"

#include <inttypes.h>
#include <string.h>

// A letter is its own label. The dimensions under `...` get those below 0, counted from the last,
// so that they line up as in broadcasting.
typedef struct {
  th_value *value;
  th_dims labels;
} term;

static int find(const th_dims *labels, int64_t label) {
  return th_ints_find(th_dims_ints(labels), label);
}

static int64_t size_of(const term *x, int dimension) {
  return th_value_shape(x->value).at[dimension];
}

// ---- Reading the equation

// Of the labels up to a comma, an arrow or the end, those that are not under `...`.
static int count_letters(const char *text) {
  int count = 0;
  for (; *text && *text != ',' && *text != '-' && count <= TH_MAX_RANK; text++)
    count += *text != '.' && *text != ' ';
  return count;
}

// Reads those labels, with `unnamed` of them for a `...`.
static bool read_labels(const char **text, int unnamed, th_dims *labels) {
  for (; **text && **text != ',' && **text != '-'; ++*text) {
    bool is_ellipsis = th_starts_with(*text, "...");
    int count = is_ellipsis ? unnamed : **text != ' ';
    if (count < 0 || labels->count + count > TH_MAX_RANK || (**text == '.' && !is_ellipsis))
      return false;
    for (; count; count--)
      th_dims_add(labels, is_ellipsis ? -count : (unsigned char)**text);
    if (is_ellipsis) {
      *text += 2;
      unnamed = -1; // there may be no other
    }
  }
  return true;
}

// Without an arrow the output has the dimensions under `...`, then the labels that occur once.
static bool imply_output(const term inputs[2], th_dims *output) {
  for (int label = -TH_MAX_RANK; label <= UINT8_MAX; label++) {
    int occurrences = 0;
    for (int i = 0; i < 2; i++)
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

static bool read_equation(const char *text, th_values operands, term inputs[2], th_dims *output) {
  int most_unnamed = 0;
  for (int i = 0; i < operands.count; i++) {
    if (i == 2 || (i && *text++ != ','))
      return false;
    int rank = th_value_shape(operands.at[i]).count, unnamed = rank - count_letters(text);
    inputs[i].value = operands.at[i];
    if (!read_labels(&text, unnamed, &inputs[i].labels) || inputs[i].labels.count != rank)
      return false;
    most_unnamed = (int)th_max(most_unnamed, unnamed);
  }
  if (!*text)
    return imply_output(inputs, output);
  if (!th_starts_with(text, "->"))
    return false;
  text += 2;
  return read_labels(&text, most_unnamed, output) && !*text;
}

// ---- What can be wrong with it. These return NULL if nothing is.

// Dimensions of one label have one size, except that 1 broadcasts under `...`.
static const char *size_fault(th_context *context, const term *x, const term *y) {
  for (int d = 0; d < x->labels.count; d++) {
    int match = find(&y->labels, x->labels.at[d]);
    int64_t own = size_of(x, d), other = match < 0 ? own : size_of(y, match);
    if (own == other || (x->labels.at[d] < 0 && (own == 1 || other == 1)))
      continue;
    if (x == y)
      return th_context_format(context, "dimensions %d and %d of %s share a label", match, d,
                               th_ints_str(context, th_value_shape(x->value)));
    return th_context_format(context, "shapes %s and %s do not match: %" PRId64 " is not %" PRId64,
                             th_ints_str(context, th_value_shape(x->value)),
                             th_ints_str(context, th_value_shape(y->value)), own, other);
  }
  return NULL;
}

static const char *label_fault(th_context *context, const term inputs[2], const th_dims *output) {
  for (int d = 0; d < output->count; d++) {
    int64_t label = output->at[d];
    if (find(output, label) < d ||
        (find(&inputs[0].labels, label) < 0 && find(&inputs[1].labels, label) < 0))
      return th_context_format(context, "the result's label '%c' is repeated, or is in no operand",
                               (char)label);
  }
  const char *fault = size_fault(context, &inputs[0], &inputs[0]);
  fault = fault ? fault : size_fault(context, &inputs[1], &inputs[1]);
  return fault ? fault : size_fault(context, &inputs[0], &inputs[1]);
}

// ---- Building

// Zeroes all but the diagonal of two dimensions, so that a sum over one of them picks it.
static th_value *keep_diagonal(th_builder *builder, th_value *value, int first, int second) {
  th_type *index = th_type_get_int(th_builder_context(builder), 64);
  th_type *type = th_type_with_element(th_value_type(value), index);
  th_value *rows = th_hlo_iota(builder, type, first), *columns = th_hlo_iota(builder, type, second);
  th_value *is_diagonal = th_hlo_compare(builder, TH_HLO_EQ, rows, columns);
  return th_hlo_select(builder, is_diagonal, value, th_hlo_splat(builder, th_value_type(value), 0));
}

// Removes the dimensions that `x` repeats, that nothing else mentions, or that it would broadcast.
static term trim(th_builder *builder, const term *x, const term *other, const th_dims *output,
                 th_type *element) {
  term kept = {.value = th_expand_convert(builder, x->value, element)};
  th_dims summed = {0}, shape = {0};
  bool adds = false;
  for (int d = 0; kept.value && d < x->labels.count; d++) {
    int64_t label = x->labels.at[d];
    int first = find(&x->labels, label), match = find(&other->labels, label);
    if (first < d)
      kept.value = keep_diagonal(builder, kept.value, first, d);
    bool is_shared = match >= 0 && size_of(other, match) == size_of(x, d);
    bool broadcasts = match >= 0 && !is_shared && size_of(x, d) == 1;
    if (first < d || broadcasts || (!is_shared && find(output, label) < 0)) {
      th_dims_add(&summed, d);
      adds |= size_of(x, d) != 1;
    } else {
      th_dims_add(&kept.labels, label);
      th_dims_add(&shape, size_of(x, d));
    }
  }
  if (summed.count)
    kept.value = adds ? th_expand_sum(builder, kept.value, th_dims_ints(&summed))
                      : th_hlo_reshape(builder, kept.value, th_dims_ints(&shape));
  return kept;
}

// A label that both have is a batch if the output has it too, and else is summed.
static term multiply(th_builder *builder, const term *lhs, const term *rhs, const th_dims *output) {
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
  term product = {th_hlo_dot_general(builder, lhs->value, rhs->value, &dims, NULL),
                  th_dims_pick(th_dims_ints(&lhs->labels), dims.lhs_batching)};
  for (int d = 0; d < lhs->labels.count; d++)
    if (find(&rhs->labels, lhs->labels.at[d]) < 0)
      th_dims_add(&product.labels, lhs->labels.at[d]);
  for (int d = 0; d < rhs->labels.count; d++)
    if (find(&lhs->labels, rhs->labels.at[d]) < 0)
      th_dims_add(&product.labels, rhs->labels.at[d]);
  return product;
}

th_value *th_expand_contract(th_builder *builder, const char *equation, th_values operands,
                             th_type *element, const char **fault) {
  th_context *context = th_builder_context(builder);
  term inputs[2] = {0};
  th_dims output = {0}, order = {0};
  *fault =
      read_equation(equation, operands, inputs, &output)
          ? label_fault(context, inputs, &output)
          : th_context_format(context, "equation \"%s\" does not fit the operands %s", equation,
                              th_types_str(context, th_values_types(context, operands)));
  if (*fault)
    return NULL;
  term result = trim(builder, &inputs[0], &inputs[1], &output, element);
  if (operands.count == 2) {
    term rhs = trim(builder, &inputs[1], &inputs[0], &output, element);
    result = multiply(builder, &result, &rhs, &output);
  }
  for (int d = 0; d < output.count; d++)
    th_dims_add(&order, find(&result.labels, output.at[d]));
  if (th_ints_is_iota(th_dims_ints(&order)))
    return result.value;
  return th_hlo_transpose(builder, result.value, th_dims_ints(&order));
}

bool th_expand_einsum(th_builder *builder, th_op *op) {
  if (!th_expand_require_static(op))
    return false;
  const char *equation = th_attr_string(th_op_attr(op, "einsum_config")), *fault;
  th_value *result = th_expand_contract(builder, equation, th_op_operands(op),
                                        th_type_element(th_op_result_type(op, 0)), &fault);
  return fault ? th_op_error(op, "cannot be computed: %s", fault)
               : th_expand_replace(builder, op, result);
}
