// The ops of arith, math and index, each as a template of C. None traps or is undefined for any
// operand.
//
//   $0 $1 $2   an operand as it is stored        $s0  as signed        $u0  as a u32 or u64
//   $T $U $S   the result's C type, and the unsigned and signed types to compute it in
//   $w $m      the result's width, and that many ones
//   $h $f      2 to the width less one, and to the width, as floats
//   $p $n      the C type of the first operand, a float, and its sign bit
//   @name      a function of helpers.c
//   #0 #1      one of the form's functions, for the type of the first operand
//
// A float narrower than f32 is widened to f32 where it is an operand, and a result is rounded back.
#include "dialects/arith/arith.h"
#include "dialects/index/index.h"
#include "dialects/math/math.h"
#include "emit/emitter.h"

#include <math.h>

typedef enum {
  EXACT,    // the template gives the result as it is stored
  WRAPS,    // it has the type $U, and may have bits set above the width
  CONVERTS, // it has some other type
  MOVES,    // as EXACT, and it only passes bits on, so a narrow float is not widened
} result_kind;

// What makes a constant second operand so harmless that a shorter template does.
typedef enum { POSITIVE, WITHIN_WIDTH, NOT_NEGATIVE_ZERO, NOT_POSITIVE_ZERO } harmless_kind;

typedef struct {
  const char *text;
  result_kind result;
  harmless_kind harmless;
  const char *if_harmless;
  const char *unoptimized;             // for tcc, which inlines no helper
  const char *in_cpp;                  // for a target without compound literals
  const char *second;                  // for the second result, with $w and $m of the first
  const th_rt_kernel *functions[2][2]; // each for f32 and for f64
} form;

#define LIBM(name)                                                                                 \
  { TH_RT_ROW(name##f), TH_RT_ROW(name) }
#define OWN(name)                                                                                  \
  { TH_RT_ROW(name##_f32), TH_RT_ROW(name##_f64) }
#define OWN_F32(name)                                                                              \
  { TH_RT_ROW(name##_f32), TH_RT_ROW(name) }

#define ARITH(name) [TH_ARITH_##name - TH_KINDS_ARITH]
#define MATH(name) [TH_MATH_##name - TH_KINDS_MATH]

static const form arith_forms[] = {
    ARITH(CONSTANT) = {.text = ""},
    ARITH(ADDI) = {"$u0 + $u1", .result = WRAPS},
    ARITH(SUBI) = {"$u0 - $u1", .result = WRAPS},
    ARITH(MULI) = {"$u0 * $u1", .result = WRAPS},
    ARITH(DIVSI) = {"$1 == 0 ? $m : $s1 == -1 ? 0 - $u0 : ($U)($s0 / $s1)", CONVERTS, POSITIVE,
                    .if_harmless = "$s0 / $s1"},
    ARITH(DIVUI) = {"$1 == 0 ? $m : $u0 / $u1", WRAPS, POSITIVE, .if_harmless = "$u0 / $u1"},
    ARITH(CEILDIVSI) = {"@ceil_div($s0, $s1)", .result = CONVERTS},
    ARITH(CEILDIVUI) = {"$1 == 0 ? $m : $u0 / $u1 + ($u0 % $u1 != 0)", .result = WRAPS},
    ARITH(FLOORDIVSI) = {"@floor_div($s0, $s1)", .result = CONVERTS},
    ARITH(REMSI) = {"$1 == 0 ? $s0 : $s1 == -1 ? 0 : $s0 % $s1", CONVERTS, POSITIVE,
                    .if_harmless = "$s0 % $s1"},
    ARITH(REMUI) = {"$1 == 0 ? $u0 : $u0 % $u1", WRAPS, POSITIVE, .if_harmless = "$u0 % $u1"},
    ARITH(MINSI) = {.text = "$s0 < $s1 ? $0 : $1"},
    ARITH(MINUI) = {.text = "$u0 < $u1 ? $0 : $1"},
    ARITH(MAXSI) = {.text = "$s0 > $s1 ? $0 : $1"},
    ARITH(MAXUI) = {.text = "$u0 > $u1 ? $0 : $1"},
    ARITH(ANDI) = {.text = "$0 & $1"},
    ARITH(ORI) = {.text = "$0 | $1"},
    ARITH(XORI) = {.text = "$0 ^ $1"},
    ARITH(SHLI) = {"$u1 < $w ? $u0 << $1 : 0", WRAPS, WITHIN_WIDTH, .if_harmless = "$u0 << $1"},
    ARITH(SHRSI) = {"$s0 >> ($u1 < $w ? $1 : $w - 1)", CONVERTS, WITHIN_WIDTH,
                    .if_harmless = "$s0 >> $1"},
    ARITH(SHRUI) = {"$u1 < $w ? $u0 >> $1 : 0", WRAPS, WITHIN_WIDTH, .if_harmless = "$u0 >> $1"},
    ARITH(ADDUI_EXTENDED) = {"$u0 + $u1", WRAPS, .second = "$u1 > $m - $u0"},
    ARITH(MULSI_EXTENDED) = {"$u0 * $u1", WRAPS,
                             .second = "@multiply_high($u0, $u1, $w) - ($s0 < 0 ? $u1 : 0) - "
                                       "($s1 < 0 ? $u0 : 0)"},
    ARITH(MULUI_EXTENDED) = {"$u0 * $u1", WRAPS, .second = "@multiply_high($u0, $u1, $w)"},

    ARITH(NEGF) = {"@negate($0)", .unoptimized = "(as_$p){(of_$p){$0}.bits ^ $n}.value"},
    ARITH(ADDF) = {.text = "$0 + $1"},
    ARITH(SUBF) = {.text = "$0 - $1"},
    ARITH(MULF) = {.text = "$0 * $1"},
    ARITH(DIVF) = {.text = "$0 / $1"},
    ARITH(REMF) = {"#0($0, $1)", .functions = {LIBM(fmod)}},
    ARITH(MINIMUMF) = {"@minimum($0, $1)", EXACT, NOT_POSITIVE_ZERO, "$0 >= $1 ? $1 : $0",
                       .unoptimized = "$0 < $1 ? $0 : $0 > $1 ? $1 : @minimum($0, $1)"},
    ARITH(MAXIMUMF) = {"@maximum($0, $1)", EXACT, NOT_NEGATIVE_ZERO, "$0 <= $1 ? $1 : $0",
                       .unoptimized = "$0 > $1 ? $0 : $0 < $1 ? $1 : @maximum($0, $1)"},
    ARITH(MINNUMF) = {.text = "$0 < $1 || $1 != $1 ? $0 : $1"},
    ARITH(MAXNUMF) = {.text = "$0 > $1 || $1 != $1 ? $0 : $1"},
    ARITH(SELECT) = {"$0 ? $1 : $2", .result = MOVES},

    ARITH(EXTSI) = {"($S)$s0", .result = CONVERTS}, // tcc drops the outer cast of (u16)(i8)x
    ARITH(EXTUI) = {.text = "($T)$0"},
    ARITH(TRUNCI) = {"$0", .result = CONVERTS},
    ARITH(EXTF) = {.text = "($T)$0"},
    ARITH(TRUNCF) = {.text = "($T)$0"},
    ARITH(SITOFP) = {.text = "($T)$s0"},
    ARITH(UITOFP) = {.text = "($T)$0"},
    ARITH(FPTOSI) = {"$0 >= $h ? $m / 2 : $0 >= -$h ? ($U)($S)$0 : $0 < 0 ? $m / 2 + 1 : 0",
                     .result = WRAPS},
    // Some versions of tcc fold a constant's conversion to u64 as one to i64.
    ARITH(FPTOUI) = {"$0 >= $f ? $m : $0 > 0 ? ($U)$0 : 0", WRAPS,
                     .unoptimized =
                         "$0 >= $h ? ($0 >= $f ? $m : ($U)($S)($0 - $h) + $m / 2 + 1) : $0 "
                         "> 0 ? ($U)($S)$0 : 0"},
    ARITH(INDEX_CAST) = {"$s0", .result = CONVERTS},
    ARITH(INDEX_CASTUI) = {"$0", .result = CONVERTS},
    ARITH(BITCAST) = {"$0", .result = MOVES},
};

static const form index_width = {.text = "64ll"};
static const form bits_of_float = {.text = "(of_$p){$0}.bits", .in_cpp = "of_$p{($p)$0}.bits"};
static const form float_of_bits = {.text = "(as_$T){$0}.value", .in_cpp = "as_$T{($U)$0}.value"};

// In the order of th_cmpi_predicate and th_cmpf_predicate.
static const form integer_comparisons[] = {
    {.text = "$0 == $1"},  {.text = "$0 != $1"},   {.text = "$s0 < $s1"}, {.text = "$s0 <= $s1"},
    {.text = "$s0 > $s1"}, {.text = "$s0 >= $s1"}, {.text = "$u0 < $u1"}, {.text = "$u0 <= $u1"},
    {.text = "$u0 > $u1"}, {.text = "$u0 >= $u1"},
};
// In tcc's release 0.9.27, `!` of a comparison with NaN is false.
static const form float_comparisons[] = {
    {.text = "0"},
    {.text = "$0 == $1"},
    {.text = "$0 > $1"},
    {.text = "$0 >= $1"},
    {.text = "$0 < $1"},
    {.text = "$0 <= $1"},
    {.text = "($0 < $1) | ($0 > $1)"},
    {.text = "($0 == $0) & ($1 == $1)"},
    {.text = "!(($0 < $1) | ($0 > $1))"},
    {.text = "($0 <= $1) ^ 1"},
    {.text = "($0 < $1) ^ 1"},
    {.text = "($0 >= $1) ^ 1"},
    {.text = "($0 > $1) ^ 1"},
    {.text = "$0 != $1"},
    {.text = "($0 != $0) | ($1 != $1)"},
    {.text = "1"},
};

#define UNARY(name, function) MATH(name) = {"#0($0)", .functions = {function}}

static const form math_forms[] = {
    UNARY(ABSF, LIBM(fabs)),
    UNARY(ACOS, LIBM(acos)),
    UNARY(ACOSH, LIBM(acosh)),
    UNARY(ASIN, LIBM(asin)),
    UNARY(ASINH, LIBM(asinh)),
    UNARY(ATAN, LIBM(atan)),
    UNARY(ATANH, LIBM(atanh)),
    UNARY(CBRT, LIBM(cbrt)),
    UNARY(CEIL, LIBM(ceil)),
    UNARY(COS, OWN_F32(cos)),
    UNARY(COSH, LIBM(cosh)),
    UNARY(ERF, OWN_F32(erf)),
    UNARY(EXP, OWN(exp)),
    UNARY(EXP2, LIBM(exp2)),
    UNARY(EXPM1, OWN(expm1)),
    UNARY(FLOOR, LIBM(floor)),
    UNARY(LOG, OWN(log)),
    UNARY(LOG10, LIBM(log10)),
    UNARY(LOG1P, OWN(log1p)),
    UNARY(LOG2, LIBM(log2)),
    UNARY(ROUND, LIBM(round)),
    UNARY(ROUNDEVEN, LIBM(nearbyint)),
    UNARY(SIN, OWN_F32(sin)),
    UNARY(SINH, LIBM(sinh)),
    UNARY(SQRT, LIBM(sqrt)),
    UNARY(TAN, LIBM(tan)),
    UNARY(TANH, OWN(tanh)),
    UNARY(TRUNC, LIBM(trunc)),
    MATH(RSQRT) = {"1 / #0($0)", .functions = {LIBM(sqrt)}},
    MATH(ATAN2) = {"#0($0, $1)", .functions = {LIBM(atan2)}},
    MATH(COPYSIGN) = {"#0($0, $1)", .functions = {LIBM(copysign)}},
    MATH(POWF) = {"#0($0, $1)", .functions = {OWN_F32(pow)}},
    MATH(FMA) = {"#0($0, $1, $2)", .functions = {LIBM(fma)}},
    // A large exponent is rounded to an even one, so the sign is found apart.
    MATH(FPOWI) = {"#0(#1($0, ($T)$s1), $1 & 1 ? $0 : 1)",
                   .functions = {LIBM(copysign), OWN_F32(pow)}},
    MATH(ABSI) = {"$s0 < 0 ? 0 - $u0 : $u0", .result = WRAPS},
    MATH(CTLZ) = {"$w - @bit_length($u0)", .result = CONVERTS},
    MATH(CTPOP) = {"@count_ones($u0)", .result = CONVERTS},
    MATH(CTTZ) = {"@count_ones(($u0 - 1) & ~$u0 & $m)", .result = CONVERTS},
    MATH(IPOWI) = {"@integer_power($s0, $s1)", .result = CONVERTS},
};

int th_scalar_kind(th_op *op) {
  int kind = th_op_kind(op);
  bool is_index_op = kind >= TH_KINDS_INDEX && kind < TH_KINDS_INDEX + TH_KINDS_EACH;
  return is_index_op && kind != TH_INDEX_SIZEOF ? th_index_arith_kind(kind) : kind;
}

static const form *form_of(th_op *op) {
  int kind = th_scalar_kind(op);
  if (kind == TH_INDEX_SIZEOF)
    return &index_width;
  if (kind == TH_ARITH_CMPI)
    return &integer_comparisons[th_op_kind(op) == kind ? th_arith_predicate(op)
                                                       : (int)th_index_predicate(op)];
  if (kind == TH_ARITH_CMPF)
    return &float_comparisons[th_arith_predicate(op)];
  if (kind == TH_ARITH_BITCAST && th_op_operand_type(op, 0) != th_op_result_type(op, 0) &&
      th_type_width(th_op_result_type(op, 0)) >= 32 &&
      (th_type_kind(th_op_operand_type(op, 0)) == TH_TYPE_FLOAT ||
       th_type_kind(th_op_result_type(op, 0)) == TH_TYPE_FLOAT))
    return th_type_kind(th_op_operand_type(op, 0)) == TH_TYPE_FLOAT ? &bits_of_float
                                                                    : &float_of_bits;
  return kind < TH_KINDS_MATH ? &arith_forms[kind - TH_KINDS_ARITH]
                              : &math_forms[kind - TH_KINDS_MATH];
}

static bool is_harmless(harmless_kind kind, th_attr *constant) {
  if (kind == POSITIVE || kind == WITHIN_WIDTH) {
    int64_t value = th_attr_integer(constant);
    return value > 0 && (kind == POSITIVE || value < th_type_width(th_attr_type(constant)));
  }
  double value = th_attr_float(constant);
  return !isnan(value) && (value != 0 || !signbit(value) == (kind == NOT_NEGATIVE_ZERO));
}

static bool ignores_sign_of_nan(th_op *op) {
  int kind = th_op_kind(op);
  return kind == TH_ARITH_ADDF || kind == TH_ARITH_SUBF || kind == TH_ARITH_MULF ||
         kind == TH_ARITH_DIVF;
}

static const char *template_of(th_emitter *emitter, th_op *op, const form *form) {
  th_attr *constant = form->if_harmless ? th_value_constant(th_op_operand(op, 1)) : NULL;
  if (constant && is_harmless(form->harmless, constant))
    return form->if_harmless;
  if (th_op_kind(op) == TH_ARITH_NEGF &&
      ignores_sign_of_nan(th_value_only_user(th_op_result(op, 0))))
    return "- $0";
  if (th_op_kind(op) == TH_ARITH_SUBF && emitter->target->optimizes &&
      th_op_kind(th_value_op(th_op_operand(op, 0))) == TH_ARITH_MULF)
    return "TH_PRODUCT($0) - $1";
  if (th_op_kind(op) == TH_ARITH_MULI && emitter->target->optimizes &&
      (th_type_is_int(th_op_result_type(op, 0), 32) ||
       th_type_is_int(th_op_result_type(op, 0), 64)))
    return "TH_PRODUCT($u0 * $u1)";
  if (form->unoptimized && !emitter->target->optimizes &&
      !th_result_term(emitter, op, 0)->type->narrow_format)
    return form->unoptimized;
  return form->in_cpp && emitter->target->is_cpp ? form->in_cpp : form->text;
}

unsigned th_scalar_repeats(th_emitter *emitter, th_op *op) {
  const form *form = form_of(op);
  // A load that only some lanes do would keep a loop from being vectorised.
  if (form->second || (th_op_kind(op) == TH_ARITH_SELECT && emitter->target->optimizes))
    return ~0U;
  unsigned seen = 0, repeats = 0;
  for (const char *at = template_of(emitter, op, form); *at; at++) {
    if (*at != '$')
      continue;
    at += at[1] == 's' || at[1] == 'u' ? 2 : 1;
    unsigned operand = *at >= '0' && *at <= '2' ? 1U << (*at - '0') : 0;
    repeats |= seen & operand;
    seen |= operand;
  }
  return repeats;
}

bool th_scalar_is_call(th_emitter *emitter, th_op *op) {
  const form *form = form_of(op);
  return form->result == EXACT && strchr("@#", template_of(emitter, op, form)[0]);
}

const th_rt_kernel *th_scalar_function(th_op *op) {
  const form *form = form_of(op);
  bool is_one_call = form->text && form->text[0] == '#' && !form->functions[1][0];
  return is_one_call ? form->functions[0][th_type_width(th_op_operand_type(op, 0)) == 64] : NULL;
}

// ---- Operands

static bool fills_its_type(int width) { return width >= 8 && !(width & (width - 1)); }
static int computing_width(const th_c_type *type) { return type->width > 32 ? 64 : 32; }
static uint64_t ones(int width) { return ~UINT64_C(0) >> (64 - width); }

static void write_unsigned_literal(th_emitter *emitter, uint64_t value, const th_c_type *type) {
  if (value > INT64_MAX)
    th_buffer_format(emitter->out, "%#llx", (unsigned long long)value);
  else
    th_buffer_add_int(emitter->out, (int64_t)value);
  th_buffer_add_char(emitter->out, 'u');
  th_buffer_add(emitter->out, type->width > 32 ? emitter->target->long_suffix : "");
}

void th_emit_signed(th_emitter *emitter, th_term *integer) {
  int width = integer->type->width, bits = computing_width(integer->type);
  if (integer->type->is_index)
    th_put(emitter, "$v", integer);
  else if (fills_its_type(width))
    th_put(emitter, "(i$i)$v", width, integer);
  else
    th_put(emitter, "((i$i)((u$i)$v << $i) >> $i)", bits, bits, integer, bits - width,
           bits - width);
}

static void write_unsigned(th_emitter *emitter, th_term *integer) {
  if (integer->type->is_index || integer->type->width <= 16)
    th_put(emitter, "(u$i)", computing_width(integer->type));
  th_put(emitter, "$v", integer);
}

// ---- Constants

// A literal that no locale and no compiler can misread: its mantissa is an integer.
static void write_float_literal(th_emitter *emitter, double value, const th_c_type *type) {
  if (fabs(value) < 1e6 && value == trunc(value) && emitter->target->optimizes) {
    th_put(emitter, "$s$l.0", signbit(value) ? "-" : "", (int64_t)fabs(value));
  } else {
    int exponent;
    uint64_t mantissa = (uint64_t)ldexp(frexp(fabs(value), &exponent), 53);
    int zeros = mantissa ? __builtin_ctzll(mantissa) : 53;
    th_buffer_format(emitter->out, "%s0x%llxp%d", signbit(value) ? "-" : "",
                     (unsigned long long)(mantissa >> zeros), exponent - 53 + zeros);
  }
  if (type->width == 32)
    th_put(emitter, "f");
}

static void write_float(th_emitter *emitter, th_attr *number, const th_c_type *type,
                        bool is_operand) {
  double value = th_attr_float(number);
  if (isfinite(value) && (type->width == 32 || !emitter->target->folds_in_long_double)) {
    bool needs_parentheses = is_operand && signbit(value);
    th_put(emitter, needs_parentheses ? "(" : "");
    write_float_literal(emitter, value, type);
    th_put(emitter, needs_parentheses ? ")" : "");
    return;
  }
  const char *name = th_map_get(&emitter->names, number);
  if (!name) {
    name = th_emit_new_name(emitter, "c");
    th_map_put(&emitter->arena, &emitter->names, number, (void *)name);
    th_buffer_format(&emitter->declarations, "%sas_%s %s = {%#llx};\n",
                     emitter->target->constant_storage, type->name, name,
                     (unsigned long long)th_attr_float_bits(number));
  }
  th_put(emitter, "$s.value", name);
}

void th_emit_number(th_emitter *emitter, th_attr *number, bool is_operand) {
  const th_c_type *type = th_c_type_of(emitter, th_attr_type(number));
  if (type->is_float) {
    write_float(emitter, number, type, is_operand);
    return;
  }
  int64_t value =
      type->narrow_format ? (int64_t)th_attr_float_bits(number) : th_attr_integer(number);
  uint64_t bits = (uint64_t)value & ones(type->width);
  const char *suffix = emitter->target->long_suffix;
  if (type->is_index && value == INT64_MIN)
    th_put(emitter, "(-$l$s - 1)", INT64_MAX, suffix);
  else if (type->is_index)
    th_put(emitter, !is_operand ? "$l" : value < 0 ? "($l$s)" : "$l$s", value, suffix);
  else if (type->width <= 16 || (!is_operand && bits <= INT32_MAX))
    th_put(emitter, "$l", (int64_t)bits);
  else
    write_unsigned_literal(emitter, bits, type);
}

// ---- Templates

// The type in which the op computes with its first operand.
static const th_c_type *first_type(th_emitter *emitter, th_op *op) {
  const th_c_type *type = th_operand_term(emitter, op, 0)->type;
  return type->narrow_format ? th_c_type_of(emitter, th_type_get_float(emitter->context, TH_F32))
                             : type;
}

static void write_operand(th_emitter *emitter, th_op *op, int index) {
  th_term *operand = th_operand_term(emitter, op, index);
  if (operand->type->narrow_format && form_of(op)->result != MOVES)
    th_put(emitter, "$s($i, $w)", th_emit_import(emitter, TH_RT_ROW(decode_f32)),
           operand->type->narrow_format, operand);
  else
    th_put(emitter, "$v", operand);
}

// Returns the last character that it read.
static const char *write_directive(th_emitter *emitter, const char *at, th_op *op) {
  const th_c_type *type = th_result_term(emitter, op, 0)->type;
  switch (*at) {
  case 's': th_emit_signed(emitter, th_operand_term(emitter, op, *++at - '0')); break;
  case 'u': write_unsigned(emitter, th_operand_term(emitter, op, *++at - '0')); break;
  case 'T': th_put(emitter, "$s", type->narrow_format ? "f64" : type->name); break;
  case 'U': th_put(emitter, "u$i", computing_width(type)); break;
  case 'S': th_put(emitter, "i$i", computing_width(type)); break;
  case 'w': th_put(emitter, "$i", type->width); break;
  case 'm': write_unsigned_literal(emitter, ones(type->width), type); break;
  case 'h': th_put(emitter, "0x1p$if", type->width - 1); break;
  case 'f': th_put(emitter, "0x1p$if", type->width); break;
  case 'p': th_put(emitter, "$s", first_type(emitter, op)->name); break;
  case 'n': write_unsigned_literal(emitter, ones(type->width) / 2 + 1, type); break;
  default: write_operand(emitter, op, *at - '0');
  }
  return at;
}

static void write_template(th_emitter *emitter, const char *text, th_op *op) {
  for (const char *at = text; *at; at++) {
    if (*at == '$') {
      at = write_directive(emitter, at + 1, op);
    } else if (*at == '#') {
      bool is_wide = th_operand_term(emitter, op, 0)->type->width == 64;
      th_put(emitter, "$s", th_emit_import(emitter, form_of(op)->functions[*++at - '0'][is_wide]));
    } else if (*at == '@') {
      th_text name = {at + 1, strcspn(at + 1, "(")};
      const th_c_type *first = first_type(emitter, op);
      th_emit_helper(emitter, name, first->is_float ? first : NULL);
      at += name.size;
    } else {
      th_buffer_add_char(emitter->out, *at);
    }
  }
}

void th_emit_scalar(th_emitter *emitter, th_term *result) {
  th_op *op = th_value_op(result->value);
  if (th_op_kind(op) == TH_ARITH_TRUNCF && th_op_int(op, "roundingmode", 0))
    th_emit_error(emitter, op, "can only round to the nearest even in C");
  const form *form = form_of(op);
  bool is_second = th_value_index(result->value) > 0;
  const char *text = is_second ? form->second : template_of(emitter, op, form);
  result_kind kind = is_second ? CONVERTS : form->result;
  const th_c_type *type = result->type;
  if (type->narrow_format && kind != MOVES) {
    th_put(emitter, "($s)$s($i, ", type->name, th_emit_import(emitter, TH_RT_ROW(encode_f64)),
           type->narrow_format);
    write_template(emitter, text, op);
    th_put(emitter, ")");
    return;
  }
  if (kind == EXACT || kind == MOVES ||
      (kind == WRAPS && type->width == computing_width(type) && !type->is_index)) {
    write_template(emitter, text, op);
    return;
  }
  bool needs_mask = !fills_its_type(type->width);
  bool needs_parentheses = strchr(text, ' ');
  th_put(emitter, "($s)$s$s", type->name, needs_mask ? "(" : "", needs_parentheses ? "(" : "");
  write_template(emitter, text, op);
  th_put(emitter, needs_parentheses ? ")" : "");
  if (needs_mask) {
    th_put(emitter, " & ");
    write_unsigned_literal(emitter, ones(type->width), type);
    th_put(emitter, ")");
  }
}
