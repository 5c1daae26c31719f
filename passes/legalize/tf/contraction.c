// MatMul, BatchMatMul and Einsum, all as the equation of an einsum.
#include "legalize/tf/rules.h"

static th_value *contract(th_tf_op *tf, const char *equation, th_values operands) {
  const char *fault;
  th_value *result = th_expand_contract(tf->builder, equation, operands, tf->element, &fault);
  return fault ? DECLINE("%s", fault) : result;
}

// The variant says whether there may be batch dimensions. Those ops conjugate what they transpose.
static th_value *matmul(th_tf_op *tf) {
  static const char *const flags[2][2] = {{"transpose_a", "transpose_b"}, {"adj_x", "adj_y"}};
  static const char *const equations[2][2] = {{"...mk,...kn->...mn", "...mk,...nk->...mn"},
                                              {"...km,...kn->...mn", "...km,...nk->...mn"}};
  th_value *operands[2];
  bool is_transposed[2];
  for (int i = 0; i < 2; i++) {
    if (!th_tf_check_rank(tf, i, 2, tf->variant ? TH_TF_MAX_RANK : 2))
      return NULL;
    is_transposed[i] = th_op_int(tf->op, flags[tf->variant][i], false);
    operands[i] = is_transposed[i] && tf->variant ? th_tf_conjugate(tf, tf->in[i]) : tf->in[i];
    if (!operands[i])
      return NULL;
  }
  if (!tf->variant && !(th_type_is_static(tf->in[0]->type) && th_type_is_static(tf->in[1]->type)))
    return th_hlo_dot_general(tf->builder, operands[0], operands[1],
                              &(th_hlo_dot_dims){.lhs_contracting = TH_INTS(!is_transposed[0]),
                                                 .rhs_contracting = TH_INTS(is_transposed[1])},
                              tf->element);
  return contract(tf, equations[is_transposed[0]][is_transposed[1]], (th_values){operands, 2});
}

static th_value *einsum(th_tf_op *tf) {
  return contract(tf, th_tf_string(tf, "equation", ""), th_op_operands(tf->op));
}

const th_tf_rule th_tf_contraction_rules[] = {
    {"MatMul", 2, matmul, .variant = false, ANY_SHAPE},
    {"BatchMatMul", 2, matmul, .variant = true},
    {"BatchMatMulV2", 2, matmul, .variant = true},
    {"BatchMatMulV3", 2, matmul, .variant = true},
    {"Einsum", AT_LEAST(1), .convert = einsum},
    {0},
};
