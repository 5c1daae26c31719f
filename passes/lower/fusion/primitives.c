// Which strip primitive of the runtime does an HLO op. The names follow runtime/strips.h, and the
// runtime is asked whether it has one, so a new primitive needs no change here.
#include "dialects/hlo/hlo.h"
#include "ir/context.h"
#include "lower/fusion/fusion.h"
#include "runtime/symbols.h"

// NULL for a type that no primitive knows.
static const char *type_name(th_type *element, bool ignores_sign) {
  static const char *const integers[][2] = {
      [1] = {"i8", "u8"}, [2] = {"i16", "u16"}, [4] = {"i32", "u32"}, [8] = {"i64", "u64"}};
  static const char *const floats[] = {
      [TH_F64] = "f64", [TH_F32] = "f32", [TH_F16] = "f16", [TH_BF16] = "bf16"};
  if (th_type_kind(element) == TH_TYPE_FLOAT)
    return th_type_float_kind(element) <= TH_BF16 ? floats[th_type_float_kind(element)] : NULL;
  if (th_type_is_int(element, 1))
    return "bool";
  if (th_type_kind(element) != TH_TYPE_INTEGER ||
      th_type_width(element) != 8 * th_type_size(element))
    return NULL;
  return integers[th_type_size(element)][th_type_is_unsigned(element) && !ignores_sign];
}

const char *th_find_primitive(th_arena *arena, const char *first, const char *second,
                              const char *third) {
  if (!second)
    return NULL;
  char name[96], *end = stpcpy(stpcpy(stpcpy(stpcpy(name, "th_rt_strip_"), first), "_"), second);
  if (third)
    end = stpcpy(stpcpy(end, "_"), third);
  if (!th_rt_lookup(TH_RT_BASELINE, name))
    return NULL;
  return arena ? th_arena_copy(arena, name, (size_t)(end - name) + 1) : first;
}

static bool ignores_sign(int kind) {
  switch (kind) {
  case TH_HLO_ABS:
  case TH_HLO_CLAMP:
  case TH_HLO_DIVIDE:
  case TH_HLO_MAXIMUM:
  case TH_HLO_MINIMUM:
  case TH_HLO_POWER:
  case TH_HLO_REMAINDER:
  case TH_HLO_SIGN: return false;
  default: return true;
  }
}

// Booleans are the bytes 0 and 1, on which some ops of bytes do the right thing.
static bool name_operation(int kind, const char *name, th_type *element, const char *words[2]) {
  words[0] = name;
  words[1] = type_name(element, ignores_sign(kind));
  if (th_type_is_int(element, 1) && kind != TH_HLO_NOT) {
    bool is_or = kind == TH_HLO_OR || kind == TH_HLO_ADD || kind == TH_HLO_MAXIMUM;
    bool is_and = kind == TH_HLO_AND || kind == TH_HLO_MULTIPLY || kind == TH_HLO_MINIMUM;
    words[0] = is_or ? "or" : is_and ? "and" : "xor";
    words[1] = is_or || is_and || kind == TH_HLO_XOR ? "i8" : NULL;
  }
  return words[1];
}

static void find_comparison(th_arena *arena, th_op *op, th_type *element, th_strip *strip) {
  static const char *const names[] = {[TH_HLO_EQ] = "eq", [TH_HLO_NE] = "ne", [TH_HLO_GE] = "le",
                                      [TH_HLO_GT] = "lt", [TH_HLO_LE] = "le", [TH_HLO_LT] = "lt"};
  th_hlo_direction direction = th_hlo_direction_of(op);
  const char *type = th_type_is_int(element, 1) ? "i8" : type_name(element, direction <= TH_HLO_NE);
  if (th_hlo_comparison_type_of(op) == TH_HLO_COMPARE_TOTALORDER)
    type = !th_type_is_float(element, TH_F32) ? NULL : direction <= TH_HLO_NE ? "i32" : "total_f32";
  strip->primitive =
      th_find_primitive(arena, strip->operation = names[direction], strip->type = type, NULL);
  if (strip->primitive && (direction == TH_HLO_GE || direction == TH_HLO_GT)) {
    strip->operands[0] = th_op_operand(op, 1);
    strip->operands[1] = th_op_operand(op, 0);
  }
}

static const char *find_conversion(th_arena *arena, th_type *from, th_type *to) {
  bool between_integers =
      th_type_kind(from) == TH_TYPE_INTEGER && th_type_kind(to) == TH_TYPE_INTEGER;
  bool extends = th_type_width(from) < th_type_width(to);
  const char *target = type_name(to, between_integers);
  const char *source = type_name(from, between_integers && !extends);
  const char *found = target ? th_find_primitive(arena, "convert", source, target) : NULL;
  return !found && target && th_type_is_int(from, 1)
             ? th_find_primitive(arena, "convert", "u8", target)
             : found;
}

static bool keeps_bits(th_op *op, th_type *from, th_type *to) {
  bool between_integers =
      th_type_kind(from) == TH_TYPE_INTEGER && th_type_kind(to) == TH_TYPE_INTEGER;
  return th_op_kind(op) == TH_HLO_BITCAST_CONVERT ||
         (th_op_kind(op) == TH_HLO_CONVERT &&
          (from == to || (between_integers && th_type_width(from) == th_type_width(to))));
}

th_strip th_no_strip(th_op *op) {
  th_strip strip = {TH_STEP_APPLY, .operand_count = th_op_operands(op).count};
  for (int i = 0; i < strip.operand_count; i++)
    strip.operands[i] = th_op_operand(op, i);
  return strip;
}

th_strip th_strip_for(th_arena *arena, th_op *op) {
  static const char *const widths[] = {
      [1] = "b8", [2] = "b16", [4] = "b32", [8] = "b64", [16] = NULL};
  th_type *from = th_type_element(th_op_operand_type(op, 0));
  th_type *to = th_type_element(th_op_result_type(op, 0));
  int kind = th_op_kind(op);
  th_strip strip = th_no_strip(op);
  const char *words[2];
  if (keeps_bits(op, from, to)) {
    strip.kind = TH_STEP_COPY;
  } else if ((kind == TH_HLO_REAL || kind == TH_HLO_IMAG) && from != to) {
    strip.kind = TH_STEP_PART;
  } else if (kind == TH_HLO_COMPLEX) {
    strip.primitive = th_find_primitive(arena, "complex", type_name(from, false), NULL);
    strip.kind = strip.primitive ? TH_STEP_APPLY : TH_STEP_JOIN;
  } else if (kind == TH_HLO_COMPARE) {
    find_comparison(arena, op, from, &strip);
  } else if (kind == TH_HLO_CONVERT) {
    strip.primitive = find_conversion(arena, from, to);
  } else if (kind == TH_HLO_SELECT) {
    strip.primitive = th_find_primitive(arena, "select", widths[th_type_size(to)], NULL);
  } else if (name_operation(kind, th_op_definition(op)->name, from, words)) {
    strip.primitive =
        th_find_primitive(arena, strip.operation = words[0], strip.type = words[1], NULL);
  }
  return strip;
}

bool th_has_primitive(th_op *op) {
  th_strip strip = th_strip_for(NULL, op);
  return strip.primitive || strip.kind != TH_STEP_APPLY;
}

bool th_primitive_beats_compiler(th_op *op) {
  th_type *from = th_type_element(th_op_operand_type(op, 0));
  switch (th_op_kind(op)) {
  case TH_CHLO_ACOSH:
  case TH_CHLO_ASINH:
  case TH_CHLO_ATANH:
  case TH_CHLO_COSH:
  case TH_CHLO_LGAMMA:
  case TH_CHLO_SINH:
  case TH_CHLO_TAN:
  case TH_HLO_CBRT:
  case TH_HLO_COSINE:
  case TH_HLO_COUNT_LEADING_ZEROS:
  case TH_HLO_POPCNT:
  case TH_HLO_SINE:
  case TH_HLO_TAN: return true;
  case TH_HLO_CONVERT:
    return th_type_is_float(from, TH_F16) ||
           th_type_is_float(th_type_element(th_op_result_type(op, 0)), TH_F16);
  default: return false;
  }
}

const char *th_reduction_primitive(th_arena *arena, th_op *reduce, const char *direction) {
  th_block *body = th_op_body(reduce, 0);
  th_type *element = th_type_element(th_op_operand_type(reduce, 0));
  int kind = th_hlo_region_kind(th_block_region(body));
  const char *words[2];
  if (!kind || element != th_type_element(th_op_result_type(reduce, 0)) ||
      !name_operation(kind, th_op_definition(th_block_first(body))->name, element, words))
    return NULL;
  return th_find_primitive(arena, strcmp(direction, "rows") == 0 ? "reduce_rows" : "reduce_cols",
                           words[0], words[1]);
}

bool th_reduction_has_primitive(th_op *reduce) {
  return th_op_results(reduce).count == 1 && th_reduction_primitive(NULL, reduce, "rows");
}

int th_primitive_cycles(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_DIVIDE:
  case TH_HLO_RSQRT:
  case TH_HLO_SQRT: return 5;
  case TH_HLO_COSINE:
  case TH_HLO_EXPONENTIAL:
  case TH_HLO_EXPONENTIAL_MINUS_ONE:
  case TH_HLO_LOG:
  case TH_HLO_LOG_PLUS_ONE:
  case TH_HLO_LOGISTIC:
  case TH_HLO_SINE:
  case TH_HLO_TANH:
  case TH_CHLO_ERF: return 12;
  case TH_HLO_ATAN2:
  case TH_HLO_CBRT:
  case TH_HLO_POWER:
  case TH_HLO_REMAINDER:
  case TH_HLO_TAN: return 100;
  default: return th_hlo_is_hlo(th_op_kind(op)) ? 2 : 100;
  }
}
