// The chlo dialect, and its elementwise, broadcasting and constant ops. Unlike HLO's, these also
// take tensors of unknown rank.
#include "dialects/chlo/chlo.h"

#include "dialects/chlo/structured.h"
#include "dialects/hlo/family.h"

// ---- Elementwise ops

static th_type *with_truth(th_type *type) {
  return type ? th_type_with_element(type, th_type_get_int(th_type_context(type), 1)) : NULL;
}

static bool check_elements(th_op *op, int first) {
  return th_hlo_check_elements(op, NULL, th_op_operand_type(op, first),
                               th_op_operand_type(op, th_op_operands(op).count - 1));
}

static bool infer_same(th_op *op, th_inferred *results) {
  return check_elements(op, 0) &&
         th_inferred_add(results, th_hlo_common_shape(op, NULL, th_op_operands(op)));
}

static bool infer_truth(th_op *op, th_inferred *results) {
  return th_inferred_add(results, with_truth(th_op_operand_type(op, 0)));
}

// ---- Broadcasting ops

int th_chlo_broadcast_kind(th_op *op) {
  int kind = th_op_kind(op);
  bool broadcasts = kind >= TH_CHLO_BROADCAST_ADD && kind <= TH_CHLO_BROADCAST_ZETA;
  return broadcasts ? *(const int *)th_op_definition(op)->data : 0;
}

// The type with the elements of `a` and the shape that `a` and `b` broadcast to, or NULL. The one
// of lower rank lines up with `dims` of the other, or if those are absent with its last dimensions.
static th_type *broadcast_type(th_op *op, th_type *a, th_type *b, th_attr *dims) {
  if (!a || th_type_rank(a) < 0 || th_type_rank(b) < 0)
    return a ? th_type_get_unranked_tensor(th_type_element(a)) : NULL;
  th_type *large = th_type_rank(a) >= th_type_rank(b) ? a : b, *small = large == a ? b : a;
  int rank = th_type_rank(small), spare = th_type_rank(large) - rank;
  th_ints places = spare ? th_attr_ints(dims) : (th_ints){0};
  if (places.count &&
      (!th_hlo_check_length(op, NULL, "broadcast_dimensions", places, rank) ||
       !th_hlo_check_dims(op, NULL, NULL, "broadcast_dimensions", places, th_type_rank(large))))
    return NULL;
  th_dims shape = th_dims_from(th_type_shape(large));
  for (int i = 0; i < rank; i++) {
    int64_t size = th_type_dim(small, i),
            *merged = &shape.at[places.count ? places.at[i] : spare + i];
    if (size != 1 && *merged != 1 && !th_sizes_agree(size, *merged)) {
      th_op_error(op, "cannot broadcast %s and %s to one shape", th_type_str(a), th_type_str(b));
      return NULL;
    }
    if (*merged == 1 || (*merged == TH_DYNAMIC && size != 1))
      *merged = size;
  }
  return th_type_get_tensor(th_dims_ints(&shape), th_type_element(a));
}

static bool infer_broadcast(th_op *op, th_inferred *results) {
  int kind = th_op_kind(op), first = kind == TH_CHLO_BROADCAST_SELECT;
  if (!check_elements(op, first))
    return false;
  th_type *type =
      broadcast_type(op, th_op_operand_type(op, first), th_op_operand_type(op, first + 1),
                     first ? NULL : th_op_attr(op, "broadcast_dimensions"));
  if (kind == TH_CHLO_BROADCAST_SELECT)
    type = broadcast_type(op, type, th_op_operand_type(op, 0), NULL);
  else if (kind == TH_CHLO_BROADCAST_COMPARE)
    type = with_truth(type);
  else if (kind == TH_CHLO_BROADCAST_COMPLEX && type)
    type = th_type_with_element(type, th_type_get_complex(th_type_element(type)));
  return th_inferred_add(results, type);
}

// ---- Constants

static bool infer_constant(th_op *op, th_inferred *results) {
  return th_inferred_add(results, th_attr_type(th_op_attr(op, "value")));
}

static bool infer_constant_like(th_op *op, th_inferred *results) {
  th_type *element = th_type_element(th_attr_type(th_op_attr(op, "value")));
  return th_inferred_add(results, th_type_with_element(th_op_operand_type(op, 0), element));
}

// ---- The tables

#define TENSORS(X)                                                                                 \
  X(any_rank, TH_ELEMENT_ANY, "HLO elements")                                                      \
  X(any_bools, TH_ELEMENT_BOOL, "i1")                                                              \
  X(any_bits, TH_ELEMENT_BOOL | TH_ELEMENT_INTEGER, "booleans or integers")                        \
  X(any_integers, TH_ELEMENT_INTEGER, "integers")                                                  \
  X(any_floats, TH_ELEMENT_FLOAT, "floats")                                                        \
  X(any_inexact, TH_ELEMENT_FLOAT | TH_ELEMENT_COMPLEX, "floats or complex numbers")               \
  X(any_numbers, TH_ELEMENT_PLAIN & ~TH_ELEMENT_BOOL, "integers, floats or complex numbers")

#define DEFINE_TEST(name, classes, elements)                                                       \
  static bool is_##name(th_type *type) { return th_hlo_is_tensor_of(type, classes); }
TENSORS(DEFINE_TEST)

#define CONSTRAINT(name, classes, elements)                                                        \
  {#name, "a tensor of " elements, .accepts_type = is_##name},
static const th_constraint constraints[] = {TENSORS(CONSTRAINT)};

#define UNARY(type, hook)                                                                          \
  TH_PURE, .operands = "operand:" type, .results = "result:any_rank", .infer = hook,               \
           .format = "$operand attr-dict `:` type($operand) `->` type($result)"
#define BINARY(type)                                                                               \
  TH_PURE, .operands = "lhs:" type " rhs:" type, .results = "result:any_rank",                     \
           .infer = infer_same,                                                                    \
           .format = "$lhs `,` $rhs attr-dict `:` type($lhs) `,` type($rhs) `->` type($result)"
#define APPLIES(kind)                                                                              \
  TH_PURE, .results = "result:any_rank", .format = "operands" TH_HLO_SIGNATURE,                    \
           .infer = infer_broadcast, .data = &(const int) {                                        \
    kind                                                                                           \
  }
#define BROADCASTING(kind, type)                                                                   \
  APPLIES(kind), .operands = "lhs:" type " rhs:" type, .attributes = "broadcast_dimensions?:list"

static const th_op_def ops[] = {
    {"acos", TH_CHLO_ACOS, UNARY("any_inexact", infer_same)},
    {"acosh", TH_CHLO_ACOSH, UNARY("any_inexact", infer_same)},
    {"asin", TH_CHLO_ASIN, UNARY("any_inexact", infer_same)},
    {"_asin_acos_kernel", TH_CHLO_ASIN_ACOS_KERNEL, UNARY("any_inexact", infer_same)},
    {"asinh", TH_CHLO_ASINH, UNARY("any_inexact", infer_same)},
    {"atan", TH_CHLO_ATAN, UNARY("any_inexact", infer_same)},
    {"atanh", TH_CHLO_ATANH, UNARY("any_inexact", infer_same)},
    {"bessel_i1e", TH_CHLO_BESSEL_I1E, UNARY("any_floats", infer_same)},
    {"conj", TH_CHLO_CONJ, UNARY("any_inexact", infer_same)},
    {"cosh", TH_CHLO_COSH, UNARY("any_inexact", infer_same)},
    {"digamma", TH_CHLO_DIGAMMA, UNARY("any_floats", infer_same)},
    {"erf", TH_CHLO_ERF, UNARY("any_floats", infer_same)},
    {"erf_inv", TH_CHLO_ERF_INV, UNARY("any_floats", infer_same)},
    {"erfc", TH_CHLO_ERFC, UNARY("any_floats", infer_same)},
    {"is_inf", TH_CHLO_IS_INF, UNARY("any_floats", infer_truth)},
    {"is_neg_inf", TH_CHLO_IS_NEG_INF, UNARY("any_floats", infer_truth)},
    {"is_pos_inf", TH_CHLO_IS_POS_INF, UNARY("any_floats", infer_truth)},
    {"lgamma", TH_CHLO_LGAMMA, UNARY("any_floats", infer_same)},
    {"sinh", TH_CHLO_SINH, UNARY("any_inexact", infer_same)},
    {"square", TH_CHLO_SQUARE, UNARY("any_numbers", infer_same)},
    {"tan", TH_CHLO_TAN, UNARY("any_inexact", infer_same)},

    {"mulhi", TH_CHLO_MULHI, BINARY("any_integers")},
    {"next_after", TH_CHLO_NEXT_AFTER, BINARY("any_floats")},
    {"polygamma", TH_CHLO_POLYGAMMA, BINARY("any_floats")},
    {"zeta", TH_CHLO_ZETA, BINARY("any_floats")},

    {"broadcast_add", TH_CHLO_BROADCAST_ADD, BROADCASTING(TH_HLO_ADD, "any_rank")},
    {"broadcast_and", TH_CHLO_BROADCAST_AND, BROADCASTING(TH_HLO_AND, "any_bits")},
    {"broadcast_atan2", TH_CHLO_BROADCAST_ATAN2, BROADCASTING(TH_HLO_ATAN2, "any_rank")},
    {"broadcast_compare", TH_CHLO_BROADCAST_COMPARE, APPLIES(TH_HLO_COMPARE),
     .operands = "lhs:any_rank rhs:any_rank",
     .attributes =
         "broadcast_dimensions?:list comparison_direction:direction compare_type?:comparison_type"},
    {"broadcast_complex", TH_CHLO_BROADCAST_COMPLEX, BROADCASTING(TH_HLO_COMPLEX, "any_floats")},
    {"broadcast_divide", TH_CHLO_BROADCAST_DIVIDE, BROADCASTING(TH_HLO_DIVIDE, "any_rank")},
    {"broadcast_maximum", TH_CHLO_BROADCAST_MAXIMUM, BROADCASTING(TH_HLO_MAXIMUM, "any_rank")},
    {"broadcast_minimum", TH_CHLO_BROADCAST_MINIMUM, BROADCASTING(TH_HLO_MINIMUM, "any_rank")},
    {"broadcast_multiply", TH_CHLO_BROADCAST_MULTIPLY, BROADCASTING(TH_HLO_MULTIPLY, "any_rank")},
    {"broadcast_next_after", TH_CHLO_BROADCAST_NEXT_AFTER,
     BROADCASTING(TH_CHLO_NEXT_AFTER, "any_rank")},
    {"broadcast_or", TH_CHLO_BROADCAST_OR, BROADCASTING(TH_HLO_OR, "any_bits")},
    {"broadcast_polygamma", TH_CHLO_BROADCAST_POLYGAMMA,
     BROADCASTING(TH_CHLO_POLYGAMMA, "any_floats")},
    {"broadcast_power", TH_CHLO_BROADCAST_POWER, BROADCASTING(TH_HLO_POWER, "any_rank")},
    {"broadcast_remainder", TH_CHLO_BROADCAST_REMAINDER,
     BROADCASTING(TH_HLO_REMAINDER, "any_rank")},
    {"broadcast_select", TH_CHLO_BROADCAST_SELECT, APPLIES(TH_HLO_SELECT),
     .operands = "pred:any_bools on_true:any_rank on_false:any_rank"},
    {"broadcast_shift_left", TH_CHLO_BROADCAST_SHIFT_LEFT,
     BROADCASTING(TH_HLO_SHIFT_LEFT, "any_rank")},
    {"broadcast_shift_right_arithmetic", TH_CHLO_BROADCAST_SHIFT_RIGHT_ARITHMETIC,
     BROADCASTING(TH_HLO_SHIFT_RIGHT_ARITHMETIC, "any_rank")},
    {"broadcast_shift_right_logical", TH_CHLO_BROADCAST_SHIFT_RIGHT_LOGICAL,
     BROADCASTING(TH_HLO_SHIFT_RIGHT_LOGICAL, "any_rank")},
    {"broadcast_subtract", TH_CHLO_BROADCAST_SUBTRACT, BROADCASTING(TH_HLO_SUBTRACT, "any_rank")},
    {"broadcast_xor", TH_CHLO_BROADCAST_XOR, BROADCASTING(TH_HLO_XOR, "any_bits")},
    {"broadcast_zeta", TH_CHLO_BROADCAST_ZETA, BROADCASTING(TH_CHLO_ZETA, "any_floats")},

    {"constant", TH_CHLO_CONSTANT, TH_PURE | TH_CONSTANT, .results = "output:static",
     .attributes = "value:typed", .parse = th_hlo_parse_constant, .print = th_hlo_print_constant,
     .infer = infer_constant},
    {"constant_like", TH_CHLO_CONSTANT_LIKE, TH_PURE, .operands = "operand:any_rank",
     .results = "result:any_rank", .attributes = "value:typed", .infer = infer_constant_like},
};

int th_chlo_broadcasting_form(int kind) {
  for (int i = 0; i < TH_COUNT(ops); i++)
    if (ops[i].data && *(const int *)ops[i].data == kind)
      return ops[i].kind;
  return 0;
}

static void load(th_dialect *dialect) {
  th_hlo_add_enums(dialect);
  th_hlo_add_structs(dialect);
  th_hlo_add_type_constraints(dialect);
  th_hlo_add_attr_constraints(dialect);
  th_dialect_add_constraints(dialect, constraints, TH_COUNT(constraints));
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  th_chlo_add_structured_ops(dialect);
}

const th_dialect_def th_chlo_dialect = {"chlo", TH_KINDS_CHLO, .load = load,
                                        .create_constant = th_hlo_create_constant,
                                        .result_fits = th_hlo_types_agree};
