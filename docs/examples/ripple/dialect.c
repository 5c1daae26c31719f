// The ops of Ripple. A signal is a tensor<6xf64>, or a tensor<?xf64> until its length is known.
#include "ripple.h"

th_type *ripple_signal(th_context *context, int64_t length) {
  return th_type_get_tensor(TH_INTS(length), th_type_get_float(context, TH_F64));
}

bool ripple_is_signal(th_type *type) {
  return th_types_compatible(type, ripple_signal(th_type_context(type), TH_DYNAMIC)) &&
         th_type_rank(type) == 1;
}

int64_t ripple_length(th_op *op, int operand) {
  return th_type_dim(th_op_operand_type(op, operand), 0);
}

static bool has_length(th_op *op, th_inferred *results, int64_t length) {
  return th_inferred_add(results, ripple_signal(th_op_context(op), length));
}

static bool infer_literal(th_op *op, th_inferred *results) {
  return has_length(op, results, th_attr_count(th_op_attr(op, "value")));
}

// A signal of one sample goes with any other.
static bool infer_pairwise(th_op *op, th_inferred *results) {
  int64_t a = ripple_length(op, 0), b = ripple_length(op, 1);
  if (a == TH_DYNAMIC || b == TH_DYNAMIC)
    return has_length(op, results, TH_DYNAMIC);
  if (a != b && a != 1 && b != 1)
    return th_op_error(op, "pairs %lld samples with %lld", (long long)a, (long long)b);
  return has_length(op, results, a == 1 ? b : a);
}

static bool infer_reverse(th_op *op, th_inferred *results) {
  return has_length(op, results, ripple_length(op, 0));
}

static bool infer_slide(th_op *op, th_inferred *results) {
  int64_t signal = ripple_length(op, 0), window = ripple_length(op, 1);
  if (signal == TH_DYNAMIC || window == TH_DYNAMIC)
    return has_length(op, results, TH_DYNAMIC);
  if (window > signal)
    return th_op_error(op, "has a window that is longer than its signal");
  return has_length(op, results, signal - window + 1);
}

static bool is_samples(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DENSE_ARRAY) && th_type_is_float(th_attr_type(attr), TH_F64);
}

static const th_constraint constraints[] = {
    {"signal", "a signal", .accepts_type = ripple_is_signal},
    {"samples", "an array of f64", .accepts_attr = is_samples},
};

#define YIELDS_SIGNAL .results = "result:signal", .format = "operands attr-dict `:` type($result)"

static const th_op_def ops[] = {
    {"literal", LITERAL, TH_PURE | TH_CONSTANT, .attributes = "value:samples",
     .results = "result:signal", .format = "$value attr-dict `:` type($result)",
     .infer = infer_literal},
    {"add", ADD, TH_PURE | TH_COMMUTATIVE, .operands = "lhs:signal rhs:signal", YIELDS_SIGNAL,
     .infer = infer_pairwise},
    {"multiply", MULTIPLY, TH_PURE | TH_COMMUTATIVE, .operands = "lhs:signal rhs:signal",
     YIELDS_SIGNAL, .infer = infer_pairwise},
    {"reverse", REVERSE, TH_PURE, .operands = "input:signal", YIELDS_SIGNAL,
     .infer = infer_reverse},
    {"slide", SLIDE, TH_PURE, .operands = "input:signal window:signal", YIELDS_SIGNAL,
     .infer = infer_slide},
    {"print", PRINT, .operands = "input:signal", .format = "$input attr-dict"},
};

static void load(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

// An op may state a `?` where its hook can tell the length.
const th_dialect_def ripple_dialect = {"ripple", TH_KINDS_USER, .load = load,
                                       .result_fits = th_types_compatible};
