// The type and the ops of Ripple.
#include "ripple.h"

// ---- !ripple.signal<6>, or !ripple.signal

static th_type *parse_signal(th_parser *parser, th_dialect *dialect, const th_type_def *def) {
  int64_t length = TH_DYNAMIC;
  if (th_parse_optional(parser, "<") &&
      !(th_parse_int(parser, &length) && th_parse_token(parser, ">")))
    return NULL;
  return th_type_get_dialect(dialect, def, th_attr_get_i64(th_parser_context(parser), length));
}

static void print_signal(th_printer *printer, th_type *signal) {
  if (ripple_length(signal) == TH_DYNAMIC)
    return;
  th_print(printer, "<");
  th_print_int(printer, ripple_length(signal));
  th_print(printer, ">");
}

static const th_type_def signal_def = {"signal", .parse = parse_signal, .print = print_signal};

th_type *ripple_signal(th_context *context, int64_t length) {
  th_dialect *ripple = th_dialect_find(context, "ripple");
  return th_type_get_dialect(ripple, &signal_def, th_attr_get_i64(context, length));
}

bool ripple_is_signal(th_type *type) { return th_type_definition(type) == &signal_def; }
int64_t ripple_length(th_type *signal) { return th_attr_integer(th_type_parameters(signal)); }

// ---- How long each op's result is

static bool has_length(th_op *op, th_inferred *results, int64_t length) {
  return th_inferred_add(results, ripple_signal(th_op_context(op), length));
}

static bool infer_literal(th_op *op, th_inferred *results) {
  return has_length(op, results, th_attr_count(th_op_attr(op, "value")));
}

// A signal of one sample goes with any other.
static bool infer_pairwise(th_op *op, th_inferred *results) {
  int64_t a = ripple_length(th_op_operand_type(op, 0)),
          b = ripple_length(th_op_operand_type(op, 1));
  if (a == TH_DYNAMIC || b == TH_DYNAMIC)
    return has_length(op, results, TH_DYNAMIC);
  if (a != b && a != 1 && b != 1)
    return th_op_error(op, "pairs %lld samples with %lld", (long long)a, (long long)b);
  return has_length(op, results, a == 1 ? b : a);
}

static bool infer_reverse(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_op_operand_type(op, 0));
}

static bool infer_slide(th_op *op, th_inferred *results) {
  int64_t signal = ripple_length(th_op_operand_type(op, 0));
  int64_t window = ripple_length(th_op_operand_type(op, 1));
  if (signal == TH_DYNAMIC || window == TH_DYNAMIC)
    return has_length(op, results, TH_DYNAMIC);
  if (window > signal)
    return th_op_error(op, "has a window that is longer than its signal");
  return has_length(op, results, signal - window + 1);
}

// ---- The ops

static bool is_samples(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DENSE_ARRAY) && th_type_is_float(th_attr_type(attr), TH_F64);
}

static const th_constraint constraints[] = {
    {"signal", "a signal", .accepts_type = ripple_is_signal},
    {"samples", "an array of f64", .accepts_attr = is_samples},
};

#define YIELDS_SIGNAL .results = "result:signal", .format = "operands attr-dict `:` type($result)"

static const th_op_def ops[] = {
    {"literal", RIPPLE_LITERAL, TH_PURE | TH_CONSTANT, .attributes = "value:samples",
     .results = "result:signal", .format = "$value attr-dict `:` type($result)",
     .infer = infer_literal},
    {"add", RIPPLE_ADD, TH_PURE | TH_COMMUTATIVE, .operands = "lhs:signal rhs:signal",
     YIELDS_SIGNAL, .infer = infer_pairwise},
    {"multiply", RIPPLE_MULTIPLY, TH_PURE | TH_COMMUTATIVE, .operands = "lhs:signal rhs:signal",
     YIELDS_SIGNAL, .infer = infer_pairwise},
    {"reverse", RIPPLE_REVERSE, TH_PURE, .operands = "input:signal", YIELDS_SIGNAL,
     .infer = infer_reverse},
    {"slide", RIPPLE_SLIDE, TH_PURE, .operands = "input:signal window:signal", YIELDS_SIGNAL,
     .infer = infer_slide},
    {"print", RIPPLE_PRINT, .operands = "input:signal", .format = "$input attr-dict"},
};

// An op may leave its length unsaid, even where the hook could tell.
static bool result_fits(th_type *stated, th_type *inferred) {
  return stated == inferred || ripple_length(stated) == TH_DYNAMIC;
}

static void load(th_dialect *dialect) {
  th_dialect_add_types(dialect, &signal_def, 1);
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def ripple_dialect = {"ripple", TH_KINDS_USER, .load = load,
                                       .result_fits = result_fits};
