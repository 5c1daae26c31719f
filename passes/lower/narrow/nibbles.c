// The three ways in which programs unpack values of 4 bits, the lowest first:
//
//   bitcast_convert(words) : i4
//   concatenate(words & 15, words >> 4, ...)
//   (broadcast(words) >> [0, 4, ...]) & 15
#include "dialects/tinyhlo/fusion.h"
#include "ir/op.h"
#include "lower/narrow/weights.h"
#include "lower/tensors/parts.h"
#include "tinyhlo/attr.h"

// A value that is `width` bits of `source`, from bit `shift` up, moved up by `raised` bits. Above
// them it has zeros, or their sign.
typedef struct {
  th_value *source;
  int64_t shift, width, raised;
  bool is_signed;
} bit_field;

static bool is_integer(th_value *value) {
  return th_type_kind(th_value_element(value)) == TH_TYPE_INTEGER;
}
static int width_of(th_value *value) { return th_type_width(th_value_element(value)); }

static int64_t constant_operand(th_op *op) {
  th_attr *splat = op->operand_count == 2 ? th_hlo_splat_of(op->operands[1]) : NULL;
  return splat ? th_attr_int_at(splat, 0) : -1;
}

static bool keeps_order(th_op *op) {
  return th_op_kind(op) == TH_HLO_RESHAPE ||
         (th_op_kind(op) == TH_HLO_BROADCAST_IN_DIM && th_broadcast_row_length(op) == 1);
}

// Cuts the field to the bits of a type, and has its sign mean what it does there.
static bool fit(bit_field *field, int width, bool is_signed) {
  field->width = th_min(field->width, width - field->raised);
  if (field->raised + field->width == width)
    field->is_signed = is_signed;
  return field->width > 0 && (is_signed || !field->is_signed);
}

static bool shift_right(bit_field *field, int width, int64_t amount, bool is_arithmetic) {
  if (!fit(field, width, is_arithmetic))
    return false;
  int64_t lost = th_max(amount - field->raised, 0);
  *field = (bit_field){field->source, field->shift + lost, field->width - lost,
                       field->raised - amount + lost, field->is_signed};
  return field->width > 0;
}

// Any integer is at least all of its own bits.
static bit_field field_of(th_value *value, int depth) {
  th_op *op = th_value_op(value);
  bool is_signed = !th_type_is_unsigned(th_value_element(value));
  bit_field whole = {value, 0, width_of(value), 0, is_signed};
  if (!op || !op->operand_count || !depth || !th_type_is_shaped(op->operands[0]->type) ||
      !is_integer(op->operands[0]) || width_of(op->operands[0]) == 1)
    return whole;
  bit_field field = field_of(op->operands[0], depth - 1);
  int64_t constant = is_integer(value) ? constant_operand(op) : -1;
  bool is_shift = constant >= 0 && constant < whole.width, follows;
  switch (th_op_kind(op)) {
  case TH_HLO_CONVERT: follows = whole.width > 1; break;
  case TH_HLO_AND:
    follows = constant == 15 && !field.raised && field.width >= 4;
    field.width = 4;
    field.is_signed = false;
    break;
  case TH_HLO_SHIFT_LEFT:
    follows = is_shift;
    field.raised += constant;
    break;
  case TH_HLO_SHIFT_RIGHT_ARITHMETIC:
  case TH_HLO_SHIFT_RIGHT_LOGICAL:
    follows = is_shift && shift_right(&field, (int)whole.width, constant,
                                      th_op_kind(op) == TH_HLO_SHIFT_RIGHT_ARITHMETIC);
    break;
  default: follows = keeps_order(op);
  }
  return follows && fit(&field, (int)whole.width, is_signed) ? field : whole;
}

static th_type *nibble_type(th_value *value, bool is_signed) {
  return th_type_get_integer(th_type_context(value->type), 4,
                             is_signed ? TH_SIGNLESS : TH_UNSIGNED);
}

static bool holds_nibbles(th_value *words, int64_t count) {
  return is_integer(words) && width_of(words) == 4 * count && (count == 2 || count == 8);
}

static th_type *from_pieces(th_source *source, th_op *op) {
  enum { DEEPEST = 12 };
  bit_field first = field_of(op->operands[0], DEEPEST);
  int64_t count = op->operand_count;
  for (int i = 0; i < count; i++) {
    bit_field field = field_of(op->operands[i], DEEPEST);
    if (field.source != first.source || field.shift != 4 * (int64_t)i || field.width != 4 ||
        field.raised || field.is_signed != first.is_signed || !holds_nibbles(first.source, count))
      return NULL;
  }
  th_ints piece = th_value_shape(op->operands[0]);
  int64_t outer = th_ints_product((th_ints){piece.at, (int)th_op_int(op, "dimension", 0)});
  int64_t inner = th_ints_product(piece) / outer;
  source->tensor = first.source;
  return th_factors_restride(&source->factors, TH_INTS(outer, count, inner),
                             TH_INTS(inner * count, 1, count))
             ? nibble_type(first.source, first.is_signed)
             : NULL;
}

// Follows views, and conversions that keep the low `bits`.
static th_source look_through(th_source source, int bits) {
  for (;;) {
    th_op *op = th_value_op(source.tensor);
    th_factors factors = source.factors;
    bool converts = th_op_kind(op) == TH_HLO_CONVERT && is_integer(op->operands[0]) &&
                    is_integer(source.tensor) && width_of(op->operands[0]) >= bits &&
                    width_of(source.tensor) >= bits;
    if (!converts && !(th_rearranges(op) && th_factors_through(&factors, op)))
      return source;
    source = (th_source){op->operands[0], factors};
  }
}

static th_type *from_shifts(th_source *source, th_op *mask) {
  th_source shifted = look_through((th_source){mask->operands[0], source->factors}, 4);
  th_op *op = th_value_op(shifted.tensor);
  if (constant_operand(mask) != 15 || (th_op_kind(op) != TH_HLO_SHIFT_RIGHT_LOGICAL &&
                                       th_op_kind(op) != TH_HLO_SHIFT_RIGHT_ARITHMETIC))
    return NULL;
  th_source amounts = look_through((th_source){op->operands[1], shifted.factors}, 8);
  th_ints shifts;
  if (!th_hlo_constant_ints(amounts.tensor, &shifts) || width_of(shifted.tensor) < 4 * shifts.count)
    return NULL;
  th_source words = look_through((th_source){op->operands[0], shifted.factors}, 4 * shifts.count);
  if (!holds_nibbles(words.tensor, shifts.count) ||
      !th_factors_align((th_factors *[]){&words.factors, &amounts.factors}, 2))
    return NULL;
  for (int i = 0; i < shifts.count; i++)
    if (shifts.at[i] != 4 * (int64_t)i)
      return NULL;
  for (int i = 0; i < words.factors.sizes.count; i++) {
    if (words.factors.strides.at[i] && amounts.factors.strides.at[i])
      return NULL;
    words.factors.strides.at[i] =
        words.factors.strides.at[i] * shifts.count + amounts.factors.strides.at[i];
  }
  *source = words;
  return nibble_type(words.tensor, false);
}

th_type *th_find_nibbles(th_source *source) {
  th_op *op = th_value_op(source->tensor);
  th_source found = *source;
  th_type *nibble = NULL;
  if (!op || !is_integer(source->tensor))
    return NULL;
  if (th_op_kind(op) == TH_HLO_CONCATENATE)
    nibble = from_pieces(&found, op);
  else if (th_op_kind(op) == TH_HLO_AND && width_of(found.tensor) > 4)
    nibble = from_shifts(&found, op);
  else if (th_op_kind(op) == TH_HLO_BITCAST_CONVERT && width_of(found.tensor) == 4 &&
           holds_nibbles(found.tensor = op->operands[0], width_of(op->operands[0]) / 4))
    nibble = th_value_element(source->tensor);
  if (nibble)
    *source = found;
  return nibble;
}
