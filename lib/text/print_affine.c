// Writes affine maps and sets. Sums with negative terms become differences, and any operand of a
// product that is not a leaf gets parentheses.
#include "text/printer.h"
#include "tinyhlo/affine.h"

typedef struct {
  th_printer *printer;
  int dims;
  const th_values *operands; // if NULL, dimensions and symbols are d0 and s0
} map_writer;

static void print_expr(const map_writer *map, th_affine *expr, bool needs_parentheses);

// The magnitude of a negative constant that has one, else 0.
static int64_t negated(th_affine *expr) {
  int64_t value = th_affine_kind(expr) == TH_AFFINE_CONSTANT ? th_affine_value(expr) : 0;
  return value < 0 && value != INT64_MIN ? -value : 0;
}

static int64_t negated_factor(th_affine *expr) {
  return th_affine_kind(expr) == TH_AFFINE_MUL ? negated(th_affine_rhs(expr)) : 0;
}

static void print_sum(const map_writer *map, th_affine *lhs, th_affine *rhs) {
  int64_t factor = negated_factor(rhs);
  print_expr(map, lhs, false);
  th_print(map->printer, factor || negated(rhs) ? " - " : " + ");
  if (factor) {
    th_affine *term = th_affine_lhs(rhs);
    print_expr(map, term, factor > 1 || th_affine_kind(term) == TH_AFFINE_ADD);
    if (factor > 1) {
      th_print(map->printer, " * ");
      th_print_int(map->printer, factor);
    }
  } else if (negated(rhs)) {
    th_print_int(map->printer, negated(rhs));
  } else {
    print_expr(map, rhs, false);
  }
}

static void print_variable(const map_writer *map, bool is_symbol, int64_t position) {
  int64_t index = position + (is_symbol ? map->dims : 0);
  if (!map->operands || index >= map->operands->count) {
    th_print_char(map->printer, is_symbol ? 's' : 'd');
    th_print_int(map->printer, position);
    return;
  }
  th_print(map->printer, is_symbol ? "symbol(" : "");
  th_print_value(map->printer, map->operands->at[index]);
  th_print(map->printer, is_symbol ? ")" : "");
}

static void print_binary(const map_writer *map, th_affine *expr) {
  static const char *const operators[] = {[TH_AFFINE_MUL] = " * ",
                                          [TH_AFFINE_MOD] = " mod ",
                                          [TH_AFFINE_FLOOR_DIV] = " floordiv ",
                                          [TH_AFFINE_CEIL_DIV] = " ceildiv "};
  if (th_affine_kind(expr) == TH_AFFINE_ADD) {
    print_sum(map, th_affine_lhs(expr), th_affine_rhs(expr));
  } else if (negated_factor(expr) == 1) {
    th_print_char(map->printer, '-');
    print_expr(map, th_affine_lhs(expr), true);
  } else {
    print_expr(map, th_affine_lhs(expr), true);
    th_print(map->printer, operators[th_affine_kind(expr)]);
    print_expr(map, th_affine_rhs(expr), true);
  }
}

static void print_expr(const map_writer *map, th_affine *expr, bool needs_parentheses) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind == TH_AFFINE_CONSTANT) {
    th_print_int(map->printer, th_affine_value(expr));
  } else if (kind == TH_AFFINE_DIM || kind == TH_AFFINE_SYMBOL) {
    print_variable(map, kind == TH_AFFINE_SYMBOL, th_affine_value(expr));
  } else {
    th_print(map->printer, needs_parentheses ? "(" : "");
    print_binary(map, expr);
    th_print(map->printer, needs_parentheses ? ")" : "");
  }
}

static void print_results(const map_writer *map, th_affines results) {
  for (int i = 0; i < results.count; i++) {
    th_print_comma(map->printer, i);
    print_expr(map, results.at[i], false);
  }
}

static void print_declarations(const map_writer *map, bool are_symbols, int count) {
  th_print_char(map->printer, are_symbols ? '[' : '(');
  for (int i = 0; i < count; i++) {
    th_print_comma(map->printer, i);
    print_variable(map, are_symbols, i);
  }
  th_print_char(map->printer, are_symbols ? ']' : ')');
}

static map_writer print_inputs(th_printer *printer, const char *opening, th_attr *map) {
  map_writer writer = {printer, th_affine_map_dims(map), NULL};
  th_print(printer, opening);
  print_declarations(&writer, false, writer.dims);
  if (th_affine_map_symbols(map))
    print_declarations(&writer, true, th_affine_map_symbols(map));
  return writer;
}

void th_print_affine_map(th_printer *printer, th_attr *map) {
  map_writer writer = print_inputs(printer, "affine_map<", map);
  th_print(printer, " -> (");
  print_results(&writer, th_affine_map_results(map));
  th_print(printer, ")>");
}

void th_print_affine_set(th_printer *printer, th_attr *set) {
  map_writer writer = print_inputs(printer, "affine_set<", th_affine_set_map(set));
  th_affines constraints = th_affine_map_results(th_affine_set_map(set));
  th_print(printer, " : (");
  for (int i = 0; i < constraints.count; i++) {
    th_print_comma(printer, i);
    print_expr(&writer, constraints.at[i], false);
    th_print(printer, th_affine_set_is_equality(set, i) ? " == 0" : " >= 0");
  }
  th_print(printer, ")>");
}

void th_print_affine_operands(th_printer *printer, th_attr *map, th_values operands) {
  print_results(&(map_writer){printer, th_affine_map_dims(map), &operands},
                th_affine_map_results(map));
}
