// MatMul, BatchMatMul and Einsum. All three give each dimension a label, and the labels say how to
// contract: one that both operands have is a batch if the result has it too, and else is summed.
#include "legalize/tf/rules.h"

// A letter is its own label. The dimensions under an ellipsis count up from the last one, so that
// they line up as in broadcasting.
enum { LAST_UNNAMED = 256 };

typedef struct {
  th_value *value;
  th_dims labels;
} term;

static bool has_label(const th_dims *labels, int64_t label) {
  return th_ints_find(ints(labels), label) >= 0;
}

static void add_unnamed(th_dims *labels, int count) {
  while (count-- > 0)
    th_dims_add(labels, LAST_UNNAMED + count);
}

static void sum_out(th_tf_op *tf, term *x, int axis) {
  th_dims shape = shape_of(x->value);
  x->value = shape.at[axis] == 1 ? th_tf_reshape(tf, x->value, th_tf_remove_dim(shape, axis))
                                 : th_tf_reduce(tf, TH_HLO_ADD, x->value, TH_INTS(axis));
  x->labels = th_tf_remove_dim(x->labels, axis);
}

// A label that occurs twice takes the diagonal.
static bool take_diagonals(th_tf_op *tf, term *x) {
  th_type *i32 = th_type_get_int(tf->context, 32);
  for (int axis = x->labels.count - 1; axis > 0; axis--) {
    th_dims shape = shape_of(x->value);
    int first = th_ints_find(ints(&x->labels), x->labels.at[axis]);
    if (first == axis)
      continue;
    if (shape.at[first] != shape.at[axis])
      return th_decline(tf->op, "dimensions %d and %d of %s share a label", first, axis,
                        th_tf_show(tf, shape));
    th_value *is_diagonal =
        IS(th_tf_iota(tf, shape, i32, first), EQ, th_tf_iota(tf, shape, i32, axis));
    x->value = SELECT(is_diagonal, x->value, NUMBER(x->value, 0));
    sum_out(tf, x, axis);
  }
  return true;
}

// Removes the dimensions that the product has no use for: those that only `x` has, and those that
// it would broadcast, which so cost no copy.
static void trim(th_tf_op *tf, term *x, const term *other, const th_dims *output) {
  for (int axis = x->labels.count - 1; axis >= 0; axis--) {
    int64_t label = x->labels.at[axis];
    int match = th_ints_find(ints(&other->labels), label);
    if (match < 0 ? !has_label(output, label)
                  : label >= LAST_UNNAMED && shape_of(x->value).at[axis] == 1 &&
                        shape_of(other->value).at[match] != 1)
      sum_out(tf, x, axis);
  }
}

static term multiply(th_tf_op *tf, term lhs, term rhs, const th_dims *output) {
  th_dims lhs_shape = shape_of(lhs.value), rhs_shape = shape_of(rhs.value);
  th_dims batching[2] = {0}, contracting[2] = {0};
  term product = {0};
  for (int i = 0; i < lhs.labels.count; i++) {
    int j = th_ints_find(ints(&rhs.labels), lhs.labels.at[i]);
    if (j < 0)
      continue;
    if (lhs_shape.at[i] != rhs_shape.at[j])
      return (term){.value = DECLINE("shapes %s and %s do not match: %" PRId64 " is not %" PRId64,
                                     th_tf_show(tf, shape_of(tf->in[0])),
                                     th_tf_show(tf, shape_of(tf->in[1])), lhs_shape.at[i],
                                     rhs_shape.at[j])};
    th_dims *pairs = has_label(output, lhs.labels.at[i]) ? batching : contracting;
    th_dims_add(&pairs[0], i);
    th_dims_add(&pairs[1], j);
  }
  product.labels = th_dims_pick(ints(&lhs.labels), ints(&batching[0]));
  for (int i = 0; i < lhs.labels.count; i++)
    if (!has_label(&rhs.labels, lhs.labels.at[i]))
      th_dims_add(&product.labels, lhs.labels.at[i]);
  for (int i = 0; i < rhs.labels.count; i++)
    if (!has_label(&lhs.labels, rhs.labels.at[i]))
      th_dims_add(&product.labels, rhs.labels.at[i]);
  th_hlo_dot_dims dims = {ints(&batching[0]), ints(&batching[1]), ints(&contracting[0]),
                          ints(&contracting[1])};
  product.value = th_hlo_dot_general(tf->builder, lhs.value, rhs.value, &dims, NULL);
  return product;
}

// `rhs` has no value if there is only one operand.
static th_value *contract(th_tf_op *tf, term lhs, term rhs, th_dims output) {
  bool is_product = tf->op->operand_count == 2;
  if (!take_diagonals(tf, &lhs) || !take_diagonals(tf, &rhs))
    return NULL;
  trim(tf, &lhs, &rhs, &output);
  trim(tf, &rhs, &lhs, &output);
  if (!lhs.value || (is_product && !rhs.value))
    return NULL;
  term result = is_product ? multiply(tf, lhs, rhs, &output) : lhs;
  th_dims permutation = {0};
  for (int i = 0; i < output.count && result.value; i++) {
    int axis = th_ints_find(ints(&result.labels), output.at[i]);
    if (axis < 0 || has_label(&permutation, axis))
      return DECLINE("the result's label '%c' is repeated, or is in no operand",
                     (char)output.at[i]);
    th_dims_add(&permutation, axis);
  }
  return th_tf_transpose(tf, result.value, permutation);
}

// ---- Matrix products

// A batch of matrices, which `flag` transposes. The batched ops conjugate it too.
static term matrices(th_tf_op *tf, int index, const char *flag, char rows, char columns) {
  term x = {.value = th_tf_convert(tf, tf->in[index], tf->element)};
  bool is_transposed = th_op_int(tf->op, flag, false);
  if (is_transposed && tf->variant)
    x.value = th_tf_conjugate(tf, x.value);
  add_unnamed(&x.labels, rank_of(x.value) - 2);
  th_dims_add(&x.labels, is_transposed ? columns : rows);
  th_dims_add(&x.labels, is_transposed ? rows : columns);
  return x;
}

// The variant says whether there may be batch dimensions.
static th_value *matmul(th_tf_op *tf) {
  int most = tf->variant ? TH_TF_MAX_RANK : 2;
  if (!th_tf_check_rank(tf, 0, 2, most) || !th_tf_check_rank(tf, 1, 2, most))
    return NULL;
  term lhs = matrices(tf, 0, tf->variant ? "adj_x" : "transpose_a", 'm', 'k');
  term rhs = matrices(tf, 1, tf->variant ? "adj_y" : "transpose_b", 'k', 'n');
  th_dims output = {0};
  add_unnamed(&output, (int)th_max(lhs.labels.count, rhs.labels.count) - 2);
  th_dims_add(&output, 'm');
  th_dims_add(&output, 'n');
  return contract(tf, lhs, rhs, output);
}

// ---- Einsum

// Reads labels such as `a...bc`, and moves `*text` past them. Says where the ellipsis is, or -1.
static th_dims read_letters(const char **text, int *ellipsis) {
  th_dims letters = {0};
  *ellipsis = -1;
  for (;;) {
    char c = **text;
    if (*ellipsis < 0 && th_starts_with(*text, "...")) {
      *ellipsis = letters.count;
      *text += 3;
    } else if (c > ' ' && !strchr(".,->", c) && letters.count < TH_TF_MAX_RANK) {
      th_dims_add(&letters, c);
      ++*text;
    } else {
      return letters;
    }
  }
}

static th_dims fill_ellipsis(th_dims letters, int ellipsis, int count) {
  for (int i = 0; i < count && ellipsis >= 0; i++)
    letters = th_tf_insert_dim(letters, ellipsis, LAST_UNNAMED + i);
  return letters;
}

static th_value *einsum(th_tf_op *tf) {
  const char *equation = th_tf_string(tf, "equation", ""), *text = equation;
  int count = tf->op->operand_count, ellipsis, most_unnamed = 0;
  term terms[2] = {0};
  bool fits = count <= 2;
  for (int i = 0; i < count && fits; i++) {
    th_dims letters = read_letters(&text, &ellipsis);
    int unnamed = rank_of(tf->in[i]) - letters.count;
    const char *separator = i + 1 < count ? "," : "->";
    terms[i] = (term){tf->in[i], fill_ellipsis(letters, ellipsis, unnamed)};
    most_unnamed = (int)th_max(most_unnamed, unnamed);
    fits = terms[i].labels.count == rank_of(tf->in[i]) && th_starts_with(text, separator);
    text += fits ? strlen(separator) : 0;
  }
  th_dims output = read_letters(&text, &ellipsis);
  if (!fits || *text)
    return DECLINE("equation \"%s\" does not fit the operands %s", equation,
                   th_types_str(tf->context, th_values_types(tf->context, th_op_operands(tf->op))));
  return contract(tf, terms[0], terms[1], fill_ellipsis(output, ellipsis, most_unnamed));
}

const th_tf_rule th_tf_contraction_rules[] = {
    {"MatMul", 2, matmul, .variant = false},       {"BatchMatMul", 2, matmul, .variant = true},
    {"BatchMatMulV2", 2, matmul, .variant = true}, {"BatchMatMulV3", 2, matmul, .variant = true},
    {"Einsum", AT_LEAST(1), .convert = einsum},    {0},
};
