// The three dialects that spell the HLO op set. They load the same tables, and differ in how they
// encode attributes (see attributes.h) and in which ops they print in custom form.
#include "ir/dialect.h"
#include "dialects/hlo/family.h"

th_hlo_spelling th_hlo_spelling_of(th_dialect *dialect) {
  if (dialect->def == &th_stablehlo_dialect)
    return TH_SPELLING_STABLEHLO;
  if (dialect->def == &th_mhlo_dialect)
    return TH_SPELLING_MHLO;
  return dialect->def == &th_xla_hlo_dialect ? TH_SPELLING_XLA_HLO : TH_SPELLING_CHLO;
}

static void load(th_dialect *dialect) {
  th_hlo_add_types(dialect);
  th_hlo_add_enums(dialect);
  th_hlo_add_structs(dialect);
  th_hlo_add_type_constraints(dialect);
  th_hlo_add_attr_constraints(dialect);

  th_hlo_add_collective_ops(dialect);
  th_hlo_add_contraction_ops(dialect);
  th_hlo_add_control_ops(dialect);
  th_hlo_add_convolution_ops(dialect);
  th_hlo_add_custom_call_ops(dialect);
  th_hlo_add_dynamic_ops(dialect);
  th_hlo_add_elementwise_ops(dialect);
  th_hlo_add_indexing_ops(dialect);
  th_hlo_add_linalg_ops(dialect);
  th_hlo_add_movement_ops(dialect);
  th_hlo_add_normalization_ops(dialect);
  th_hlo_add_quantization_ops(dialect);
  th_hlo_add_random_ops(dialect);
  th_hlo_add_reduction_ops(dialect);
  th_hlo_add_slicing_ops(dialect);
  th_hlo_add_sort_ops(dialect);
  th_hlo_add_transfer_ops(dialect);
  th_hlo_add_tuple_ops(dialect);
  th_hlo_add_window_ops(dialect);
  th_hlo_add_xla_only_ops(dialect);
}

th_value *th_hlo_create_constant(th_builder *builder, th_attr *constant, th_type *type) {
  if (!th_attr_is(constant, TH_ATTR_DENSE) || th_attr_type(constant) != type ||
      !th_hlo_is_tensor_of(type, TH_ELEMENT_PLAIN))
    return NULL;
  return th_hlo_constant(builder, constant);
}

static bool mhlo_prints_generic(th_op *op) {
  switch (th_op_kind(op)) {
  case TH_HLO_BROADCAST:
  case TH_HLO_BROADCAST_IN_DIM:
  case TH_HLO_CHOLESKY:
  case TH_HLO_CONCATENATE:
  case TH_HLO_DOT:
  case TH_HLO_DOT_GENERAL:
  case TH_HLO_DYNAMIC_BROADCAST_IN_DIM:
  case TH_HLO_DYNAMIC_IOTA:
  case TH_HLO_DYNAMIC_SLICE:
  case TH_HLO_EINSUM:
  case TH_HLO_FFT:
  case TH_HLO_GET_DIMENSION_SIZE:
  case TH_HLO_IOTA:
  case TH_HLO_PAD:
  case TH_HLO_REVERSE:
  case TH_HLO_RNG:
  case TH_HLO_RNG_BIT_GENERATOR:
  case TH_HLO_SET_DIMENSION_SIZE:
  case TH_HLO_SLICE:
  case TH_HLO_TRANSPOSE:
  case TH_HLO_UNARY_EINSUM: return true;
  default: return th_hlo_needs_generic_form(op);
  }
}

static bool xla_hlo_prints_generic(th_op *op) { return th_op_kind(op) != TH_HLO_CONSTANT; }

#define SHARED                                                                                     \
  .first_kind = TH_KINDS_HLO, .load = load, .create_constant = th_hlo_create_constant,             \
  .result_fits = th_hlo_types_agree

const th_dialect_def th_stablehlo_dialect = {"stablehlo", SHARED,
                                             .prints_generic = th_hlo_needs_generic_form};
const th_dialect_def th_mhlo_dialect = {"mhlo", SHARED, .prints_generic = mhlo_prints_generic};
const th_dialect_def th_xla_hlo_dialect = {"xla_hlo", SHARED,
                                           .prints_generic = xla_hlo_prints_generic};
