// The type, the attribute and the ops of the toy dialect.
#include "toy.h"

enum { MAX_TERMS = 64 };

// ---- !toy.poly<3>, whose parameter is an integer

static th_type *parse_poly(th_parser *parser, th_dialect *dialect, const th_type_def *def) {
  th_attr *location = th_parser_loc(parser);
  int64_t size;
  if (!th_parse_token(parser, "<") || !th_parse_int(parser, &size) || !th_parse_token(parser, ">"))
    return NULL;
  if (size < 1 || size > MAX_TERMS) {
    th_parse_error(parser, location, "a polynomial has 1 to %d terms, not %lld", MAX_TERMS,
                   (long long)size);
    return NULL;
  }
  return th_type_get_dialect(dialect, def, th_attr_get_i64(th_parser_context(parser), size));
}

static void print_poly(th_printer *printer, th_type *poly) {
  th_print(printer, "<");
  th_print_int(printer, toy_poly_size(poly));
  th_print(printer, ">");
}

static const th_type_def poly_def = {"poly", .parse = parse_poly, .print = print_poly};

bool toy_is_poly(th_type *type) { return th_type_definition(type) == &poly_def; }
int64_t toy_poly_size(th_type *poly) { return th_attr_integer(th_type_parameters(poly)); }

// ---- #toy.terms<1.0, 0.0, 3.0>, whose parameter is an array of f32

static th_attr *parse_terms(th_parser *parser, th_dialect *dialect, const th_attr_def *def) {
  th_context *context = th_parser_context(parser);
  th_attr *terms[MAX_TERMS];
  int count = 0;
  th_parse_token(parser, "<");
  do
    terms[count++] = th_parse_untyped_attr(parser, th_type_get_float(context, TH_F32));
  while (count < MAX_TERMS && th_parse_optional(parser, ","));
  if (!th_parse_token(parser, ">"))
    return NULL;
  return th_attr_get_dialect(dialect, def, th_attr_get_array(context, (th_attrs){terms, count}));
}

static void print_terms(th_printer *printer, th_attr *attr) {
  th_attrs terms = th_attr_elements(th_attr_parameters(attr));
  for (int i = 0; i < terms.count; i++) {
    th_print(printer, i ? ", " : "<");
    th_print_untyped_attr(printer, terms.at[i]);
  }
  th_print(printer, ">");
}

static const th_attr_def terms_def = {"terms", .parse = parse_terms, .print = print_terms};

static bool is_terms(th_attr *attr) { return th_attr_definition(attr) == &terms_def; }

// ---- Ops

static bool infer_constant(th_op *op, th_inferred *results) {
  int count = th_attr_elements(th_attr_parameters(th_op_attr(op, "value"))).count;
  th_attr *size = th_attr_get_i64(th_op_context(op), count);
  return th_inferred_add(results, th_type_get_dialect(th_op_dialect(op), &poly_def, size));
}

static bool infer_evaluate(th_op *op, th_inferred *results) {
  th_type *points = th_op_operand_type(op, 1);
  if (!th_type_is_static(points) || !th_type_is_float(th_type_element(points), TH_F32))
    return th_op_error(op, "needs a static tensor of f32, not %s", th_type_str(points));
  return th_inferred_add(results, points);
}

// -constant  =>  constant
static bool fold_negate(th_op *op, th_folded *results) {
  th_attr *constant = th_value_constant(th_op_operand(op, 0));
  if (!is_terms(constant))
    return false;
  th_attrs terms = th_attr_elements(th_attr_parameters(constant));
  th_attr *negated[MAX_TERMS];
  for (int i = 0; i < terms.count; i++)
    negated[i] = th_attr_get_float(th_attr_type(terms.at[i]), -th_attr_float(terms.at[i]));
  th_attr *array = th_attr_get_array(th_op_context(op), (th_attrs){negated, terms.count});
  results[0].constant = th_attr_get_dialect(th_op_dialect(op), &terms_def, array);
  return true;
}

// -(-p)  =>  p
static bool drop_double_negate(th_builder *builder, th_op *op) {
  (void)builder;
  th_op *inner = th_value_op(th_op_operand(op, 0));
  return th_op_kind(inner) == TOY_NEGATE && th_replace(op, th_op_operand(inner, 0));
}

// 0 <= degree < size
static void bound_degree(th_bounds *bounds, th_value *value, int dimension) {
  th_affine *degree = th_bounds_get(bounds, value, dimension);
  int64_t size = toy_poly_size(th_op_operand_type(th_value_op(value), 0));
  th_bounds_state(bounds, degree, TH_GREATER_EQUAL, th_bounds_number(bounds, 0));
  th_bounds_state(bounds, degree, TH_LESS, th_bounds_number(bounds, size));
}

static const th_constraint constraints[] = {
    {"poly", "a polynomial", .accepts_type = toy_is_poly},
    {"terms", "a #toy.terms", .accepts_attr = is_terms},
};

static const th_op_def ops[] = {
    {"constant", TOY_CONSTANT, TH_PURE | TH_CONSTANT, .attributes = "value:terms",
     .results = "result:poly", .format = "$value attr-dict", .infer = infer_constant},
    {"negate", TOY_NEGATE, TH_PURE | TH_SAME_TYPES, .operands = "input:poly", .results = "result",
     .format = "$input attr-dict `:` type($input)", .fold = fold_negate,
     .canonicalize = drop_double_negate},
    {"evaluate", TOY_EVALUATE, TH_PURE, .operands = "input:poly points:tensor", .results = "result",
     .format = "$input `at` $points attr-dict `:` type(operands)", .infer = infer_evaluate},
    {"degree", TOY_DEGREE, TH_PURE, .operands = "input:poly", .results = "result:index",
     .format = "$input attr-dict `:` type($input)", .bound = bound_degree},
};

// ---- The dialect

static void load(th_dialect *dialect) {
  th_dialect_add_types(dialect, &poly_def, 1);
  th_dialect_add_attrs(dialect, &terms_def, 1);
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

static th_value *create_constant(th_builder *builder, th_attr *constant, th_type *type) {
  return TH_BUILD(builder, .kind = TOY_CONSTANT, .results = TH_TYPES(type),
                  .attrs = TH_NAMED_ATTRS(th_named("value", constant)));
}

const th_dialect_def toy_dialect = {"toy", TH_KINDS_USER, .load = load,
                                    .create_constant = create_constant};
