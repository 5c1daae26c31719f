// Identities of elementwise ops. Few hold for floats: x + 0 turns -0 into 0, and x * 0 and x - x
// are NaN for an infinity. None of the arithmetic ones holds for complex numbers.
#include "simplify/rules.h"

#include "ir/number.h"

#include <math.h>

// What a splat constant can be. One constant may be several of these.
enum {
  ZERO = 1 << 0,
  ADDS_NOTHING = 1 << 1, // the integer 0 and the float -0
  ONE = 1 << 2,
  ALL_BITS = 1 << 3,
  LOWEST = 1 << 4,
  HIGHEST = 1 << 5,
};

typedef struct {
  int kind;
  int neutral;                 // op(x, this) is x
  int absorbing;               // op(x, this) is this, for integers
  bool is_idempotent, cancels; // op(x, x) is x, or for integers is 0
} binary_laws;

static const binary_laws laws[] = {
    {TH_HLO_ADD, .neutral = ADDS_NOTHING},
    {TH_HLO_SUBTRACT, .neutral = ZERO, .cancels = true},
    {TH_HLO_MULTIPLY, .neutral = ONE, .absorbing = ZERO},
    {TH_HLO_DIVIDE, .neutral = ONE},
    {TH_HLO_POWER, .neutral = ONE},
    {TH_HLO_MAXIMUM, .neutral = LOWEST, .absorbing = HIGHEST, .is_idempotent = true},
    {TH_HLO_MINIMUM, .neutral = HIGHEST, .absorbing = LOWEST, .is_idempotent = true},
    {TH_HLO_AND, .neutral = ALL_BITS, .absorbing = ZERO, .is_idempotent = true},
    {TH_HLO_OR, .neutral = ZERO, .absorbing = ALL_BITS, .is_idempotent = true},
    {TH_HLO_XOR, .neutral = ZERO, .cancels = true},
    {TH_HLO_SHIFT_LEFT, .neutral = ZERO},
    {TH_HLO_SHIFT_RIGHT_ARITHMETIC, .neutral = ZERO},
    {TH_HLO_SHIFT_RIGHT_LOGICAL, .neutral = ZERO},
};

static bool holds(th_value *value, th_type_class elements) {
  return th_type_kind(th_value_element(value)) == elements;
}

static int classify_float(double number) {
  if (number == 0)
    return signbit(number) ? ADDS_NOTHING : ZERO;
  if (isinf(number))
    return number < 0 ? LOWEST : HIGHEST;
  return number == 1 ? ONE : 0;
}

static int classify_integer(th_type *type, int64_t number) {
  uint64_t bits = th_integer_to_bits(type, number), all = th_integer_to_bits(type, -1);
  uint64_t highest = th_type_is_unsigned(type) || th_type_width(type) == 1 ? all : all >> 1;
  return (bits == 0 ? ZERO | ADDS_NOTHING : 0) | (bits == 1 ? ONE : 0) |
         (bits == all ? ALL_BITS : 0) | (bits == highest ? HIGHEST : 0) |
         (bits == (all ^ highest) ? LOWEST : 0);
}

static int classify(th_value *value) {
  th_attr *splat = th_splat_constant(value);
  if (splat && holds(value, TH_TYPE_FLOAT))
    return classify_float(th_attr_float_at(splat, 0));
  if (splat && holds(value, TH_TYPE_INTEGER))
    return classify_integer(th_value_element(value), th_attr_int_at(splat, 0));
  return 0;
}

// ---- Binary ops

static bool swap_constant_to_right(th_op *op) {
  th_value *lhs = op->operands[0], *rhs = op->operands[1];
  if (!th_value_constant(lhs) || th_value_constant(rhs))
    return false;
  th_op_set_operand(op, 0, rhs);
  th_op_set_operand(op, 1, lhs);
  return true;
}

// 2 * x  =>  x * 2      x * 1  =>  x      and(x, 0)  =>  0      xor(x, x)  =>  0
static bool apply_binary_laws(th_builder *builder, th_op *op) {
  const binary_laws *law = laws;
  while (law->kind != th_op_kind(op))
    law++;
  if (th_op_has_trait(op, TH_COMMUTATIVE) && swap_constant_to_right(op))
    return true;
  th_value *lhs = op->operands[0], *rhs = op->operands[1];
  int constant = classify(rhs);
  if (constant & law->neutral || (lhs == rhs && law->is_idempotent))
    return th_forward(op, lhs);
  if (!holds(lhs, TH_TYPE_INTEGER))
    return false;
  if (constant & law->absorbing)
    return th_forward(op, rhs);
  return lhs == rhs && law->cancels && th_forward(op, th_hlo_splat(builder, lhs->type, 0));
}

// x / 4  =>  x * 0.25, where the reciprocal is exact.
static bool multiply_by_reciprocal(th_builder *builder, th_op *op) {
  th_value *divisor = op->operands[1];
  th_attr *splat = th_splat_constant(divisor);
  int exponent;
  if (!splat || !holds(divisor, TH_TYPE_FLOAT) || th_value_constant(op->operands[0]) ||
      fabs(frexp(th_attr_float_at(splat, 0), &exponent)) != 0.5)
    return false;
  double reciprocal = 1 / th_attr_float_at(splat, 0);
  th_float_kind kind = th_type_float_kind(th_value_element(divisor));
  if (!isnormal(reciprocal) ||
      th_float_from_bits(kind, th_float_to_bits(kind, reciprocal)) != reciprocal)
    return false;
  return th_forward(op, th_hlo_binary(builder, TH_HLO_MULTIPLY, op->operands[0],
                                      th_hlo_splat(builder, divisor->type, reciprocal)));
}

// x / 8  =>  x >> 3      x % 8  =>  x & 7, for unsigned integers
static bool divide_by_shifting(th_builder *builder, th_op *op) {
  th_value *x = op->operands[0];
  th_attr *splat = th_splat_constant(op->operands[1]);
  if (!splat || !th_type_is_unsigned(th_value_element(x)) || th_value_constant(x))
    return false;
  int64_t divisor = th_attr_int_at(splat, 0);
  if (divisor < 2 || divisor > UINT32_MAX || divisor & (divisor - 1))
    return false;
  bool is_quotient = th_op_kind(op) == TH_HLO_DIVIDE;
  th_value *constant =
      th_hlo_splat(builder, x->type, is_quotient ? log2((double)divisor) : (double)divisor - 1);
  return th_forward(
      op,
      th_hlo_binary(builder, is_quotient ? TH_HLO_SHIFT_RIGHT_LOGICAL : TH_HLO_AND, x, constant));
}

// power(x, 2)  =>  x * x
static bool square_by_multiplying(th_builder *builder, th_op *op) {
  th_value *base = op->operands[0];
  th_attr *splat = th_splat_constant(op->operands[1]);
  return splat && holds(base, TH_TYPE_FLOAT) && th_attr_float_at(splat, 0) == 2 &&
         th_forward(op, th_hlo_binary(builder, TH_HLO_MULTIPLY, base, base));
}

// 0 < x  =>  x > 0      x <= x  =>  true and x < lowest  =>  false, for integers
// p != false  =>  p      p == true  =>  p
static bool simplify_compare(th_builder *builder, th_op *op) {
  static const th_hlo_direction mirrored[] = {
      [TH_HLO_EQ] = TH_HLO_EQ, [TH_HLO_NE] = TH_HLO_NE, [TH_HLO_GE] = TH_HLO_LE,
      [TH_HLO_GT] = TH_HLO_LT, [TH_HLO_LE] = TH_HLO_GE, [TH_HLO_LT] = TH_HLO_GT};
  th_hlo_direction direction = th_hlo_direction_of(op);
  if (swap_constant_to_right(op)) {
    th_op_set_attr(op, "comparison_direction",
                   th_hlo_enum_attr(builder, TH_HLO_ENUM_DIRECTION, mirrored[direction]));
    return true;
  }
  int idle = direction == TH_HLO_NE ? ZERO : direction == TH_HLO_EQ ? ALL_BITS : 0;
  if (th_type_is_int(th_value_element(op->operands[0]), 1) && classify(op->operands[1]) & idle)
    return th_forward(op, op->operands[0]);
  bool allows_equal = direction == TH_HLO_EQ || direction == TH_HLO_GE || direction == TH_HLO_LE;
  int extreme = direction == TH_HLO_LT || direction == TH_HLO_GE   ? LOWEST
                : direction == TH_HLO_GT || direction == TH_HLO_LE ? HIGHEST
                                                                   : 0;
  return holds(op->operands[0], TH_TYPE_INTEGER) &&
         (op->operands[0] == op->operands[1] || classify(op->operands[1]) & extreme) &&
         th_forward(op, th_hlo_splat(builder, op->results[0]->type, allows_equal));
}

// x < y and x != y  =>  x < y, as in JAX's remainder
static bool drop_implied_inequality(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *strict = th_defined_by(op->operands[0], TH_HLO_COMPARE),
        *other = th_defined_by(op->operands[1], TH_HLO_COMPARE);
  return strict && other && th_hlo_direction_of(strict) == TH_HLO_LT &&
         th_hlo_direction_of(other) == TH_HLO_NE &&
         th_hlo_comparison_type_of(strict) == th_hlo_comparison_type_of(other) &&
         strict->operands[0] == other->operands[0] &&
         th_same_value(strict->operands[1], other->operands[1]) && th_forward(op, op->operands[0]);
}

// ---- Unary ops

static bool drop_copy(th_builder *builder, th_op *op) {
  (void)builder;
  return th_forward(op, op->operands[0]);
}

// negate(negate(x))  =>  x
static bool cancel_pair(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_defined_by(op->operands[0], th_op_kind(op));
  return inner && th_forward(op, inner->operands[0]);
}

// abs(abs(x))  =>  abs(x)
static bool drop_repeat(th_builder *builder, th_op *op) {
  return th_defined_by(op->operands[0], th_op_kind(op)) && drop_copy(builder, op);
}

// real(complex(a, b))  =>  a
static bool take_part(th_builder *builder, th_op *op) {
  bool is_imaginary = th_op_kind(op) == TH_HLO_IMAG;
  th_op *pair = th_defined_by(op->operands[0], TH_HLO_COMPLEX);
  return pair ? th_forward(op, pair->operands[is_imaginary])
              : !is_imaginary && drop_copy(builder, op);
}

// complex(real(z), imag(z))  =>  z
static bool rejoin_parts(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *real = th_defined_by(op->operands[0], TH_HLO_REAL),
        *imaginary = th_defined_by(op->operands[1], TH_HLO_IMAG);
  return real && imaginary && real->operands[0] == imaginary->operands[0] &&
         th_forward(op, real->operands[0]);
}

// Whether every value of type `from` is the same number in `to`, and converts onward alike.
static bool widens(th_type *from, th_type *to) {
  if (th_type_kind(from) != th_type_kind(to) || th_type_width(from) >= th_type_width(to))
    return false;
  if (th_type_kind(to) == TH_TYPE_INTEGER)
    return th_type_width(from) == 1 || th_type_is_unsigned(from) || !th_type_is_unsigned(to);
  return th_type_is_float(to, TH_F32) || th_type_is_float(to, TH_F64);
}

// convert(convert(x))  =>  convert(x), if the first loses nothing
static bool merge_converts(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_defined_by(op->operands[0], TH_HLO_CONVERT);
  if (!inner || !widens(th_value_element(inner->operands[0]), th_value_element(inner->results[0])))
    return false;
  th_op_set_operand(op, 0, inner->operands[0]);
  return true;
}

// ---- Select

// select(p, x, x)  =>  x      select(not(p), x, y)  =>  select(p, y, x)
static bool simplify_select(th_builder *builder, th_op *op) {
  th_value *on_true = op->operands[1], *on_false = op->operands[2];
  if (th_same_value(on_true, on_false))
    return th_forward(op, on_true);
  th_op *negation = th_defined_by(op->operands[0], TH_HLO_NOT);
  return negation &&
         th_forward(op, th_hlo_select(builder, negation->operands[0], on_false, on_true));
}

static bool select_by_constant(th_builder *builder, th_op *op) {
  (void)builder;
  th_attr *predicate = th_splat_constant(op->operands[0]);
  return predicate && th_forward(op, op->operands[th_attr_int_at(predicate, 0) ? 1 : 2]);
}

// ---- Any elementwise op

// The first operand that is not a splat, if it is a broadcast and all others are like it or splats.
static th_op *common_broadcast(th_op *op) {
  th_op *first = NULL;
  for (int i = 0; i < op->operand_count; i++) {
    th_op *broadcast = th_defined_by(op->operands[i], TH_HLO_BROADCAST_IN_DIM);
    if (!broadcast && !th_splat_constant(op->operands[i]))
      return NULL;
    first = first ? first : broadcast;
    if (broadcast && (!th_ints_equal(th_result_shape(broadcast), th_result_shape(op)) ||
                      !th_ints_equal(th_value_shape(broadcast->operands[0]),
                                     th_value_shape(first->operands[0])) ||
                      !th_ints_equal(th_op_ints(broadcast, "broadcast_dimensions"),
                                     th_op_ints(first, "broadcast_dimensions"))))
      return NULL;
  }
  return first;
}

// exp(broadcast(x))  =>  broadcast(exp(x)), which computes each value once.
static bool sink_broadcast(th_builder *builder, th_op *op) {
  th_value *operands[3];
  if (!th_hlo_is_hlo(th_op_kind(op)) || !th_hlo_is_elementwise(op) ||
      op->operand_count > TH_COUNT(operands) || th_type_count(op->results[0]->type) <= 0 ||
      th_type_encoding(op->results[0]->type))
    return false;
  th_op *broadcast = common_broadcast(op);
  if (!broadcast)
    return false;
  th_ints shape = th_value_shape(broadcast->operands[0]);
  for (int i = 0; i < op->operand_count; i++) {
    th_attr *splat = th_splat_constant(op->operands[i]);
    th_type *type = th_type_with_shape(op->operands[i]->type, shape);
    operands[i] = splat ? th_hlo_constant(builder, th_attr_with_type(splat, type))
                        : th_value_op(op->operands[i])->operands[0];
  }
  th_value *small = TH_BUILD(builder, .kind = th_op_kind(op), .attrs = th_op_attrs(op),
                             .operands = {operands, op->operand_count},
                             .results = TH_TYPES(th_type_with_shape(op->results[0]->type, shape)));
  return th_forward(op, th_hlo_broadcast_in_dim(builder, small, th_result_shape(op),
                                                th_op_ints(broadcast, "broadcast_dimensions")));
}

const th_rule th_elementwise_rules[] = {
    {TH_HLO_ADD, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_SUBTRACT, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_MULTIPLY, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_DIVIDE, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_POWER, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_MAXIMUM, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_MINIMUM, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_AND, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_OR, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_XOR, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_SHIFT_LEFT, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_SHIFT_RIGHT_ARITHMETIC, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_SHIFT_RIGHT_LOGICAL, TH_REWRITE(apply_binary_laws)},
    {TH_HLO_DIVIDE, TH_REWRITE(multiply_by_reciprocal)},
    {TH_HLO_DIVIDE, TH_REWRITE(divide_by_shifting)},
    {TH_HLO_REMAINDER, TH_REWRITE(divide_by_shifting)},
    {TH_HLO_POWER, TH_REWRITE(square_by_multiplying)},
    {TH_HLO_COMPARE, TH_REWRITE(simplify_compare)},
    {TH_HLO_AND, TH_REWRITE(drop_implied_inequality)},
    {TH_HLO_COPY, TH_REWRITE(drop_copy), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_CONVERT, TH_REWRITE(drop_copy), .flags = TH_RULE_ANY_TYPES},
    {TH_HLO_CONVERT, TH_REWRITE(merge_converts)},
    {TH_HLO_BITCAST_CONVERT, TH_REWRITE(drop_copy)},
    {TH_HLO_BITCAST_CONVERT, TH_REWRITE(cancel_pair)},
    {TH_HLO_NEGATE, TH_REWRITE(cancel_pair)},
    {TH_HLO_NOT, TH_REWRITE(cancel_pair)},
    {TH_HLO_ABS, TH_REWRITE(drop_repeat)},
    {TH_HLO_FLOOR, TH_REWRITE(drop_repeat)},
    {TH_HLO_CEIL, TH_REWRITE(drop_repeat)},
    {TH_HLO_REAL, TH_REWRITE(take_part)},
    {TH_HLO_IMAG, TH_REWRITE(take_part)},
    {TH_HLO_COMPLEX, TH_REWRITE(rejoin_parts)},
    {TH_HLO_SELECT, TH_REWRITE(simplify_select)},
    {TH_HLO_SELECT, TH_REWRITE(select_by_constant), .flags = TH_RULE_EVALUATES},
    {0, TH_REWRITE(sink_broadcast), .flags = TH_RULE_ANY_TYPES},
    {0},
};
