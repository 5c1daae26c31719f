// The hash behind JAX's random numbers: Threefry-2x32 with 20 rounds, by Salmon, Moraes, Dror and
// Shaw. JAX takes ten times as long to write out these ops as tinyhlo does to compile them.
#include "legalize/expand/expand.h"

static th_value *with_number(th_builder *builder, int kind, th_value *x, uint32_t number) {
  return x ? th_hlo_binary(builder, kind, x, th_hlo_splat(builder, th_value_type(x), number))
           : NULL;
}

static th_value *rotate_left(th_builder *builder, th_value *x, uint32_t bits) {
  th_value *high = with_number(builder, TH_HLO_SHIFT_LEFT, x, bits);
  return th_hlo_binary(builder, TH_HLO_OR, high,
                       with_number(builder, TH_HLO_SHIFT_RIGHT_LOGICAL, x, 32 - bits));
}

static bool has_one_type_of_words(th_op *op) {
  th_type *type = th_op_result_type(op, 0), *element = th_type_element(type);
  bool fits = th_type_count(type) >= 0 && th_type_is_unsigned(element) &&
              th_type_width(element) == 32 && th_op_result_type(op, 1) == type;
  for (int i = 0; i < th_op_operands(op).count; i++)
    fits &= th_op_operand_type(op, i) == type;
  return fits ||
         th_op_error(op, "to \"tinyhlo.threefry2x32\" needs ui32 tensors of one static shape");
}

bool th_expand_threefry(th_builder *builder, th_op *op) {
  static const uint32_t turns[] = {13, 15, 26, 6, 17, 29, 16, 24}, parity = 0x1BD11BDA;
  if (!has_one_type_of_words(op))
    return false;
  th_value *keys[3] = {th_op_operand(op, 0), th_op_operand(op, 1)};
  keys[2] = with_number(builder, TH_HLO_XOR, th_hlo_binary(builder, TH_HLO_XOR, keys[0], keys[1]),
                        parity);
  th_value *a = th_hlo_binary(builder, TH_HLO_ADD, th_op_operand(op, 2), keys[0]);
  th_value *b = th_hlo_binary(builder, TH_HLO_ADD, th_op_operand(op, 3), keys[1]);
  for (uint32_t round = 1; round <= 20; round++) {
    a = th_hlo_binary(builder, TH_HLO_ADD, a, b);
    b = th_hlo_binary(builder, TH_HLO_XOR, rotate_left(builder, b, turns[(round - 1) % 8]), a);
    if (round % 4)
      continue;
    a = th_hlo_binary(builder, TH_HLO_ADD, a, keys[round / 4 % 3]);
    b = th_hlo_binary(builder, TH_HLO_ADD, b,
                      with_number(builder, TH_HLO_ADD, keys[(round / 4 + 1) % 3], round / 4));
  }
  return th_expand_replace_all(builder, op, TH_VALUES(a, b));
}
