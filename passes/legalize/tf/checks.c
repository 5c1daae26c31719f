// What TensorFlow checks as it runs: Assert, CheckNumerics, and the values that other ops refuse,
// such as an index that is out of range. A check becomes a call of @tinyhlo.assert, unless
// constants and shapes decide it.
#include "legalize/tf/rules.h"

#include "ir/context.h"
#include "legalize/refine/assertions.h"
#include "support/buffer.h"
#include "tinyhlo/text.h"

#include <math.h>

// ---- For other rules

// An assertion quotes 64-bit numbers.
static th_value *quotable(th_tf_op *tf, th_value *scalar) {
  return CONVERT(scalar, holds(scalar, TH_TYPE_FLOAT) ? th_type_get_float(tf->context, TH_F64)
                                                      : th_type_get_int(tf->context, 64));
}

bool th_tf_require(th_tf_op *tf, th_value *condition, const char *format, th_values quoted) {
  th_attr *known = th_tf_evaluate(tf, condition);
  if (!condition || (known && th_attr_int_at(known, 0)))
    return condition;
  th_value **operands = TH_NEW_ARRAY(tf->arena, th_value *, quoted.count + 1);
  operands[0] = condition;
  for (int i = 0; i < quoted.count; i++) {
    operands[i + 1] = quotable(tf, quoted.at[i]);
    if (!operands[i + 1])
      return false;
  }
  th_context *context = tf->context;
  if (known && th_op_has_trait(th_op_parent(tf->op), TH_FUNCTION))
    return th_op_error(tf->op, "always fails with these shapes and constants: %s",
                       th_assertion_message(context, tf->evaluation, format,
                                            (th_values){operands + 1, quoted.count}));
  if (tf->is_portable)
    return true;
  const char *message = th_context_format(context, "%s: %s", th_op_name(tf->op), format);
  return TH_BUILD_OP(
      tf->builder, .kind = TH_HLO_CUSTOM_CALL, .operands = {operands, quoted.count + 1},
      .attrs = TH_NAMED_ATTRS(
          th_named("call_target_name", th_attr_get_string(context, "tinyhlo.assert")),
          th_named("has_side_effect", th_attr_get_bool(context, true)),
          th_named("error_message", th_attr_get_string(context, message))));
}

bool th_tf_require_range(th_tf_op *tf, const char *what, th_value *values, th_value *least,
                         th_value *limit) {
  if (!values || is_empty(values))
    return values;
  if (!holds(values, TH_TYPE_INTEGER))
    return th_decline(tf->op, "its %s has type %s, and must hold integers", what,
                      th_type_str(values->type));
  th_value *highest = quotable(tf, th_tf_reduce_all(tf, TH_HLO_MAXIMUM, values));
  limit = quotable(tf, limit);
  if (!least)
    return th_tf_require(tf, IS(highest, LT, limit),
                         th_context_format(tf->context, "%s {0} is not below {1}", what),
                         TH_VALUES(highest, limit));
  th_value *lowest = quotable(tf, th_tf_reduce_all(tf, TH_HLO_MINIMUM, values));
  least = quotable(tf, least);
  th_value *is_high_enough = IS(lowest, GE, least), *is_low_enough = IS(highest, LT, limit);
  th_value *worst = lowest == highest ? lowest : SELECT(is_high_enough, highest, lowest);
  return th_tf_require(tf, BINARY(AND, is_high_enough, is_low_enough),
                       th_context_format(tf->context, "%s {0} is not in [{1}, {2})", what),
                       TH_VALUES(worst, least, limit));
}

bool th_tf_require_indices(th_tf_op *tf, th_value *indices, th_value *indexed, int64_t axis) {
  th_value *zero = th_tf_index(tf, 0);
  return th_tf_require_range(tf, "index", indices, zero, th_tf_size(tf, indexed, axis));
}

// ---- Messages

// No more fit a message.
enum { MOST_QUOTED = 32 };

typedef struct {
  th_buffer format;
  th_value *quoted[MOST_QUOTED];
  int count;
} message;

static void add_text(message *out, const char *text) {
  for (; *text; text++)
    th_buffer_add_bytes(&out->format, *text == '{' ? "{{" : text, *text == '{' ? 2 : 1);
}

// A constant of strings is kept as it is written: dense<"text">.
static void add_string(th_tf_op *tf, message *out, th_value *value) {
  th_op *op = th_value_op(th_tf_skip_identities(value));
  th_attr *constant = th_tf_is_named(op, "Const") ? th_op_attr(op, "value") : NULL;
  th_text text =
      th_attr_is(constant, TH_ATTR_OPAQUE) ? th_attr_opaque_text(constant) : (th_text){0};
  size_t start = strlen("dense<");
  th_attr *string =
      text.size > start + 2 && th_starts_with(text.at, "dense<\"")
          ? th_attr_parse(tf->context, (th_text){text.at + start, text.size - start - 1}, "string")
          : NULL;
  add_text(out, th_attr_is(string, TH_ATTR_STRING) ? th_attr_string(string) : "...");
}

static void add_elements(th_tf_op *tf, message *out, th_value *value) {
  int64_t count = th_type_is_static(value->type) ? th_type_count(value->type) : -1;
  int64_t most = th_op_int(tf->op, "summarize", 3);
  int64_t shown = th_min(th_min(count, most < 0 ? count : most), MOST_QUOTED - out->count);
  if (holds(value, TH_TYPE_COMPLEX) || count < 0)
    shown = 0;
  th_value *flat = shown ? th_tf_reshape(tf, value, th_dims_filled(1, count)) : NULL;
  th_buffer_add(&out->format, rank_of(value) ? "[" : "");
  for (int i = 0; i < shown; i++) {
    th_buffer_format(&out->format, "%s{%d}", i ? " " : "", out->count);
    out->quoted[out->count++] = th_tf_pick(tf, flat, i);
  }
  th_buffer_add(&out->format, shown != count ? "..." : "");
  th_buffer_add(&out->format, rank_of(value) ? "]" : "");
}

static const char *finish_format(th_tf_op *tf, message *out) {
  const char *format = th_context_format(tf->context, "%s", th_buffer_string(&out->format));
  th_buffer_free(&out->format);
  return format;
}

// ---- Ops

static bool holds_numbers(th_value *value) { return th_type_width(element_of(value)); }

// Strings are never converted. They go when the assertion has gone.
static bool assertion_waits(th_tf_op *tf) {
  for (int i = 0; i < tf->op->operand_count; i++)
    if (holds_numbers(tf->in[i]) && th_tf_is_pending(tf, tf->in[i]))
      return true;
  return false;
}

// (condition, what to show if it is false...)
static bool assertion(th_tf_op *tf) {
  if (!th_tf_check_result_count(tf, 0) || !th_tf_check_operand(tf, 0, false))
    return false;
  if (rank_of(tf->in[0]) || !th_type_is_int(element_of(tf->in[0]), 1))
    return th_decline(tf->op, "its condition has type %s, and must be tensor<i1>",
                      th_type_str(tf->in[0]->type));
  message out = {.format = th_context_buffer(tf->context)};
  add_text(&out, "assertion failed:");
  for (int i = 1; i < tf->op->operand_count; i++) {
    add_text(&out, " ");
    if (holds_numbers(tf->in[i]) && th_type_kind(tf->in[i]->type) == TH_TYPE_TENSOR)
      add_elements(tf, &out, tf->in[i]);
    else
      add_string(tf, &out, tf->in[i]);
  }
  if (!th_tf_require(tf, tf->in[0], finish_format(tf, &out), (th_values){out.quoted, out.count}))
    return false;
  th_op_erase(tf->op);
  return true;
}

static bool require_none(th_tf_op *tf, th_value *condition, const char *what) {
  message out = {.format = th_context_buffer(tf->context)};
  add_text(&out, th_tf_string(tf, "message", ""));
  th_buffer_format(&out.format, ": the tensor has %s values", what);
  return th_tf_require(tf, condition, finish_format(tf, &out), (th_values){0});
}

// The largest magnitude is NaN if any element is.
static th_value *check_numerics(th_tf_op *tf) {
  if (!holds(tf->in[0], TH_TYPE_FLOAT))
    return DECLINE("operand 0 has type %s, and must hold floats", th_type_str(tf->in[0]->type));
  th_value *largest = th_tf_reduce_all(tf, TH_HLO_MAXIMUM, UNARY(ABS, tf->in[0]));
  return require_none(tf, IS(largest, EQ, largest), "NaN") &&
                 require_none(tf, IS(largest, NE, NUMBER(largest, INFINITY)), "infinite")
             ? tf->in[0]
             : NULL;
}

const th_tf_rule th_tf_check_rules[] = {
    {"Assert", AT_LEAST(1), .rewrite = assertion, .waits = assertion_waits},
    {"CheckNumerics", 1, check_numerics, ANY_SHAPE},
    {"CheckNumericsV2", 1, check_numerics, ANY_SHAPE},
    {0},
};
