// A term is an op that may never be made. Each operand of the replaced op enters as a term of the
// width that the formula computes in; a complex one enters as its two parts.
#include "legalize/expand/formula.h"

#include "ir/context.h"
#include "legalize/expand/expand.h"

typedef struct {
  th_builder *builder;
  th_op *op;
  th_type *element; // the real type that it computes in
  th_arena arena;
  TH_VECTOR(th_term *) numbers;
} graph;

struct th_term {
  graph *graph;
  int kind;
  th_type *element;
  th_term *operands[3];
  th_hlo_direction direction;
  double number;   // of a constant
  th_value *value; // once it is made
};

th_op *th_term_op(th_term *term) { return term->graph->op; }
th_type *th_term_element(th_term *term) { return term->element; }

bool th_term_is_widened(th_term *term) {
  th_type *given = th_value_element(th_op_operand(term->graph->op, 0));
  return th_type_part(given) != term->graph->element;
}

// ---- Writing terms

static th_term *new_term(graph *graph, th_term contents) {
  th_term *term = TH_NEW(&graph->arena, th_term);
  *term = contents;
  term->graph = graph;
  return term;
}

static th_term *term_of(graph *graph, th_term_operand operand, th_type *element) {
  if (operand.term)
    return operand.term;
  for (int i = 0; i < graph->numbers.count; i++) {
    th_term *known = graph->numbers.at[i];
    if (known->element == element && known->number == operand.number &&
        signbit(known->number) == signbit(operand.number))
      return known;
  }
  th_term *term = new_term(
      graph, (th_term){.kind = TH_HLO_CONSTANT, .element = element, .number = operand.number});
  TH_PUSH(&graph->arena, &graph->numbers, term);
  return term;
}

th_term *th_term_like(th_term *like, double number) {
  return term_of(like->graph, th_term_number(number), like->element);
}

th_term *th_term_unary(int kind, th_term *x) {
  bool is_part = kind == TH_HLO_REAL || kind == TH_HLO_IMAG;
  if (is_part && x->kind == TH_HLO_COMPLEX)
    return x->operands[kind == TH_HLO_IMAG];
  if (kind == TH_HLO_NEGATE && x->kind == TH_HLO_NEGATE)
    return x->operands[0];
  th_type *element = is_part || kind == TH_HLO_ABS ? th_type_part(x->element) : x->element;
  return new_term(x->graph, (th_term){.kind = kind, .element = element, .operands = {x}});
}

th_term *th_term_binary(int kind, th_term_operand x, th_term_operand y) {
  bool is_by_one = y.term && y.term->kind == TH_HLO_CONSTANT && y.term->number == 1;
  if (x.term && is_by_one && (kind == TH_HLO_MULTIPLY || kind == TH_HLO_DIVIDE))
    return x.term;
  th_term *like = x.term ? x.term : y.term;
  th_type *element = kind == TH_HLO_COMPLEX ? th_type_get_complex(like->element) : like->element;
  th_term *term = new_term(like->graph, (th_term){.kind = kind, .element = element});
  term->operands[0] = term_of(like->graph, x, like->element);
  term->operands[1] = term_of(like->graph, y, like->element);
  return term;
}

th_term *th_term_compare(th_hlo_direction direction, th_term_operand x, th_term_operand y) {
  th_term *term = th_term_binary(TH_HLO_COMPARE, x, y);
  term->element = th_type_get_int(th_type_context(term->element), 1);
  term->direction = direction;
  return term;
}

th_term *th_term_select(th_term *predicate, th_term_operand on_true, th_term_operand on_false) {
  graph *graph = predicate->graph;
  th_term *like = on_true.term ? on_true.term : on_false.term;
  th_type *element = like ? like->element : graph->element;
  th_term *x = term_of(graph, on_true, element), *y = term_of(graph, on_false, element);
  if (x->kind == TH_HLO_COMPLEX && y->kind == TH_HLO_COMPLEX)
    return COMPLEX(SELECT(predicate, REAL(x), REAL(y)), SELECT(predicate, IMAG(x), IMAG(y)));
  return new_term(
      graph, (th_term){.kind = TH_HLO_SELECT, .element = element, .operands = {predicate, x, y}});
}

th_term *th_term_cast(int kind, th_term *x, th_type *element) {
  if (x->element == element)
    return x;
  if (x->kind == TH_HLO_COMPLEX && th_type_is_complex(element))
    return COMPLEX(th_term_cast(kind, REAL(x), th_type_complex_part(element)),
                   th_term_cast(kind, IMAG(x), th_type_complex_part(element)));
  return new_term(x->graph, (th_term){.kind = kind, .element = element, .operands = {x}});
}

th_term *th_term_bits(th_term *x) {
  th_type *integer = th_type_get_int(th_type_context(x->element), th_type_width(x->element));
  return th_term_cast(TH_HLO_BITCAST_CONVERT, x, integer);
}

th_term *th_term_polynomial(th_term *x, const double *coefficients, int count) {
  th_term *sum = th_term_like(x, coefficients[0]);
  for (int i = 1; i < count; i++)
    sum = ADD(MUL(sum, x), coefficients[i]);
  return sum;
}

th_term *th_term_scale(th_term *x, th_term *y) {
  if (th_term_is_widened(x))
    return th_term_like(x, 1);
  th_term *larger = MAXIMUM(ABS(x), ABS(y));
  return SELECT(GT(larger, 0x1p400), 0x1p-600, SELECT(LT(larger, 0x1p-400), 0x1p600, 1));
}

th_term *th_term_hypot(th_term *x, th_term *y) {
  th_term *scale = th_term_scale(x, y);
  th_term *root = SQRT(ADD(square_of(MUL(x, scale)), square_of(MUL(y, scale))));
  return SELECT(OR(is_infinite(x), is_infinite(y)), INFINITY, DIV(root, scale));
}

// ---- Making their ops

static th_value *make(th_term *term) {
  if (term->value)
    return term->value;
  th_builder *builder = term->graph->builder;
  th_value *operands[3] = {0};
  int count = 0;
  for (; count < 3 && term->operands[count]; count++)
    operands[count] = make(term->operands[count]);

  switch (term->kind) {
  case TH_HLO_CONSTANT:
    return term->value = th_expand_splat_like(builder, th_op_operand(term->graph->op, 0),
                                              term->element, term->number);
  case TH_HLO_COMPARE:
    return term->value = th_hlo_compare(builder, term->direction, operands[0], operands[1]);
  case TH_HLO_CONVERT: return term->value = th_hlo_convert(builder, operands[0], term->element);
  case TH_HLO_BITCAST_CONVERT:
    return term->value = th_hlo_bitcast_convert(builder, operands[0], term->element);
  default:
    return term->value = TH_BUILD(builder, .kind = term->kind, .operands = {operands, count});
  }
}

static th_term *value_term(graph *graph, th_value *value) {
  return new_term(graph, (th_term){.element = th_value_element(value), .value = value});
}

static th_term *operand_term(graph *graph, int index) {
  th_value *value = th_op_operand(graph->op, index);
  th_op *definer = th_value_op(value);
  th_term *given = value_term(graph, value);
  if (!th_type_is_complex(given->element))
    return th_term_cast(TH_HLO_CONVERT, given, graph->element);
  if (th_op_kind(definer) == TH_HLO_COMPLEX)
    given = COMPLEX(value_term(graph, th_op_operand(definer, 0)),
                    value_term(graph, th_op_operand(definer, 1)));
  return th_term_cast(TH_HLO_CONVERT, COMPLEX(REAL(given), IMAG(given)),
                      th_type_get_complex(graph->element));
}

th_type *th_formula_element(th_type *element, th_formula_width width) {
  if (th_type_kind(element) != TH_TYPE_FLOAT || width == TH_FORMULA_AS_GIVEN)
    return element;
  bool needs_f64 = width == TH_FORMULA_IN_F64 || th_type_is_float(element, TH_F64);
  return th_type_get_float(th_type_context(element), needs_f64 ? TH_F64 : TH_F32);
}

const th_formula *th_formula_find(const th_formula *list, int kind) {
  while (list->kind && list->kind != kind)
    list++;
  return list->kind ? list : NULL;
}

bool th_formula_rewrite(th_builder *builder, th_op *op, const th_formula *formula) {
  th_type *type = th_op_operand_type(op, 0), *given = th_type_part(th_type_element(type));
  if (th_type_rank(type) < 0 || !th_type_width(given))
    return th_decline(op, "its operand is %s, not a ranked tensor of numbers", th_type_str(type));

  graph graph = {builder, op, th_formula_element(given, formula->width),
                 .arena = th_context_scratch(th_op_context(op))};
  th_term *x = operand_term(&graph, 0);
  th_term *result =
      formula->unary ? formula->unary(x) : formula->binary(x, operand_term(&graph, 1));
  th_type *element = th_type_element(th_op_result_type(op, 0));
  th_value *value = make(th_term_cast(TH_HLO_CONVERT, result, element));
  th_arena_free(&graph.arena);
  return th_expand_replace(builder, op, value);
}
