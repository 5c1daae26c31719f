// Affine maps as expressions of int64_t.
#include "emit/emitter.h"

typedef struct {
  th_emitter *emitter;
  th_values operands;
  int dims;
} application;

static void write_expr(const application *applied, th_affine *expr, bool is_operand);

// The n of a constant 2^n, or -1.
static int exponent_of(th_affine *expr) {
  int64_t value = th_affine_kind(expr) == TH_AFFINE_CONSTANT ? th_affine_value(expr) : 0;
  return value > 0 && !(value & (value - 1)) ? __builtin_ctzll((uint64_t)value) : -1;
}

static void write_division(const application *applied, th_affine *expr) {
  th_emitter *emitter = applied->emitter;
  th_affine_class kind = th_affine_kind(expr);
  int exponent = exponent_of(th_affine_rhs(expr));
  if (exponent >= 0 && kind != TH_AFFINE_CEIL_DIV) {
    write_expr(applied, th_affine_lhs(expr), true);
    if (kind == TH_AFFINE_MOD)
      th_put(emitter, " & $l", (INT64_C(1) << exponent) - 1);
    else
      th_put(emitter, " >> $i", exponent);
    return;
  }
  if (kind == TH_AFFINE_MOD)
    TH_EMIT_HELPER(emitter, "floor_mod");
  else if (kind == TH_AFFINE_FLOOR_DIV)
    TH_EMIT_HELPER(emitter, "floor_div");
  else
    TH_EMIT_HELPER(emitter, "ceil_div");
  th_put(emitter, "(");
  write_expr(applied, th_affine_lhs(expr), false);
  th_put(emitter, ", ");
  write_expr(applied, th_affine_rhs(expr), false);
  th_put(emitter, ")");
}

static void write_binary(const application *applied, th_affine *expr) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind != TH_AFFINE_ADD && kind != TH_AFFINE_MUL) {
    write_division(applied, expr);
    return;
  }
  th_affine *lhs = th_affine_lhs(expr), *rhs = th_affine_rhs(expr);
  write_expr(applied, lhs, th_affine_kind(lhs) != kind && th_affine_kind(lhs) != TH_AFFINE_MUL);
  th_put(applied->emitter, kind == TH_AFFINE_ADD ? " + " : " * ");
  write_expr(applied, rhs, th_affine_kind(rhs) != TH_AFFINE_MUL);
}

static void write_expr(const application *applied, th_affine *expr, bool is_operand) {
  th_emitter *emitter = applied->emitter;
  th_affine_class kind = th_affine_kind(expr);
  if (kind == TH_AFFINE_CONSTANT) {
    int64_t value = th_affine_value(expr);
    th_put(emitter, value == INT64_MIN ? "($l - 1)" : "$l", value + (value == INT64_MIN));
  } else if (kind == TH_AFFINE_DIM || kind == TH_AFFINE_SYMBOL) {
    int64_t position = th_affine_value(expr) + (kind == TH_AFFINE_SYMBOL ? applied->dims : 0);
    th_put(emitter, "$v", th_term_of(emitter, applied->operands.at[position]));
  } else {
    th_put(emitter, is_operand ? "(" : "");
    write_binary(applied, expr);
    th_put(emitter, is_operand ? ")" : "");
  }
}

void th_emit_affine_result(th_emitter *emitter, th_attr *map, int result, th_values operands) {
  th_affine *expr = th_affine_map_results(map).at[result];
  if (th_affine_kind(expr) == TH_AFFINE_CONSTANT)
    th_put(emitter, "(i64)");
  write_expr(&(application){emitter, operands, th_affine_map_dims(map)}, expr, false);
}

// A balanced tree of calls, since tcc cannot nest them deeply.
static void write_extreme(th_emitter *emitter, th_attr *map, th_values operands, th_text helper,
                          int first, int count) {
  if (count == 1) {
    th_emit_affine_result(emitter, map, first, operands);
    return;
  }
  th_emit_helper(emitter, helper, NULL);
  th_put(emitter, "(");
  write_extreme(emitter, map, operands, helper, first, count / 2);
  th_put(emitter, ", ");
  write_extreme(emitter, map, operands, helper, first + count / 2, count - count / 2);
  th_put(emitter, ")");
}

void th_emit_affine_extreme(th_emitter *emitter, th_attr *map, th_values operands,
                            bool is_maximum) {
  write_extreme(emitter, map, operands, (th_text){is_maximum ? "max" : "min", 3}, 0,
                th_affine_map_results(map).count);
}
