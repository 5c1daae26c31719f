// The shape dialect's table.
#include "dialects/shape/shape.h"

#include "dialects/scf/regions.h"
#include "ir/op.h"
#include "support/text.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"
#include "tinyhlo/text.h"
#include "tinyhlo/type.h"

// ---- [4, 32], which is stored as a dense<[4, 32]> : tensor<2xindex>

static bool is_extents(th_attr *attr) {
  return th_attr_is(attr, TH_ATTR_DENSE) && th_type_rank(th_attr_type(attr)) == 1 &&
         th_type_kind(th_type_element(th_attr_type(attr))) == TH_TYPE_INDEX;
}

static th_attr *parse_extents(th_parser *parser, th_op *op) {
  th_attr *list = th_parse_ints(parser);
  th_ints sizes = th_attr_ints(list);
  th_type *type = th_type_get_tensor(TH_INTS(sizes.count), th_type_get_index(th_op_context(op)));
  return list ? th_attr_get_dense_ints(type, sizes) : NULL;
}

static void print_extents(th_printer *printer, th_op *op, th_attr *extents) {
  (void)op;
  th_print_ints(printer, th_attr_ints(extents));
}

// ---- Witnesses

static bool infer_witness(th_op *op, th_inferred *results) {
  return th_inferred_add(results,
                         th_type_get_opaque(th_op_context(op), th_text_of("shape.witness")));
}

// assuming ::= value (`->` types)? region attr-dict
static bool parse_assuming(th_parser *parser, th_op *op) {
  (void)op;
  return th_parse_operand(parser, 0) && th_parse_arrow_results(parser) && th_parse_region(parser) &&
         th_parse_ensure_terminator(parser, "shape.assuming_yield") && th_parse_attr_dict(parser);
}

static void print_assuming(th_printer *printer, th_op *op) {
  th_print(printer, " ");
  th_print_value(printer, op->operands[0]);
  if (op->result_count) {
    th_print(printer, " -> (");
    th_print_value_types(printer, th_op_results(op));
    th_print(printer, ")");
  }
  th_print(printer, " ");
  th_print_region(printer, th_op_regions(op).at[0], op->result_count ? 0 : TH_REGION_NO_TERMINATOR);
  th_print_attr_dict(printer, op, NULL);
}

static bool verify_assuming(th_op *op) {
  th_context *context = th_op_context(op);
  th_block *body = th_op_body(op, 0);
  th_op *end = body ? th_block_last(body) : NULL;
  if (th_op_kind(end) != TH_SHAPE_ASSUMING_YIELD || th_block_arguments(body).count)
    return th_op_error(op, "needs a block without arguments that ends in 'shape.assuming_yield'");
  return th_type_get_tuple(context, th_values_types(context, th_op_operands(end))) ==
             th_type_get_tuple(context, th_values_types(context, th_op_results(op))) ||
         th_op_error(op, "must yield the types of its results");
}

static const th_constraint constraints[] = {
    {"extents", "a dense list of indices", .accepts_attr = is_extents, .parse = parse_extents,
     .print = print_extents},
};

#define TYPED(operands) operands " attr-dict `:` type(operands) `->` type($result)"
#define CONSTRAINT                                                                                 \
  .operands = "shapes*", .results = "result", .infer = infer_witness,                              \
  .format = "$shapes attr-dict `:` type($shapes)"

static const th_op_def ops[] = {
    {"const_shape", TH_SHAPE_CONST_SHAPE, TH_PURE, .attributes = "shape:extents",
     .results = "result", .format = "attr-dict $shape `:` type($result)"},
    {"shape_of", TH_SHAPE_SHAPE_OF, TH_PURE, .operands = "arg", .results = "result",
     .format = TYPED("$arg")},
    {"dim", TH_SHAPE_DIM, TH_PURE, .operands = "value index", .results = "result",
     .format = TYPED("$value `,` $index")},
    {"get_extent", TH_SHAPE_GET_EXTENT, TH_PURE, .operands = "shape dim", .results = "result",
     .format = TYPED("$shape `,` $dim")},
    {"num_elements", TH_SHAPE_NUM_ELEMENTS, TH_PURE, .operands = "shape", .results = "result",
     .format = TYPED("$shape")},
    {"broadcast", TH_SHAPE_BROADCAST, TH_PURE, .operands = "shapes*", .results = "result",
     .attributes = "error?:string", .format = TYPED("$shapes")},
    {"const_witness", TH_SHAPE_CONST_WITNESS, TH_PURE, .attributes = "passing:bool",
     .results = "result", .infer = infer_witness, .format = "$passing attr-dict"},
    {"cstr_broadcastable", TH_SHAPE_CSTR_BROADCASTABLE, 0, CONSTRAINT},
    {"cstr_eq", TH_SHAPE_CSTR_EQ, 0, CONSTRAINT},
    {"assuming_all", TH_SHAPE_ASSUMING_ALL, TH_PURE, .operands = "inputs*", .results = "result",
     .infer = infer_witness, .format = "$inputs attr-dict"},
    {"assuming", TH_SHAPE_ASSUMING, TH_SINGLE_BLOCK | TH_NESTED_EFFECTS, .operands = "witness",
     .results = "results*", .regions = "body", .parse = parse_assuming, .print = print_assuming,
     .verify = verify_assuming},
    {"assuming_yield", TH_SHAPE_ASSUMING_YIELD, TH_PURE | TH_TERMINATOR, .operands = "values*",
     .format = "attr-dict ($values^ `:` type($values))?"},
};

static void load(th_dialect *dialect) {
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
}

const th_dialect_def th_shape_dialect = {"shape", TH_KINDS_SHAPE, .is_open = true, .load = load};
