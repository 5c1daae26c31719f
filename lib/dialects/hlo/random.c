// Random numbers. These ops may be erased when unused, but are never merged or folded.
#include "dialects/hlo/family.h"

static bool infer_rng(th_op *op, th_inferred *results) {
  th_type *a = th_op_operand_type(op, 0);
  th_extents shape;
  if (th_hlo_distribution_of(op) == TH_HLO_NORMAL && !th_hlo_is_tensor_of(a, TH_ELEMENT_FLOAT))
    return th_hlo_fail(op, "rng_c2", "a normal distribution needs floats, not %s", th_type_str(a));
  return th_hlo_check_elements(op, "rng_c1", a, th_op_operand_type(op, 1)) &&
         th_hlo_shape_operand(op, 2, &shape) &&
         th_hlo_infer_shape(op, results, &shape, th_type_element(a));
}

static bool verify_bit_generator(th_op *op) {
  return th_hlo_check_types(op, "rng_bit_generator_c1", "the final state's types",
                            TH_VALUES(th_op_result(op, 0)), TH_TYPES(th_op_operand_type(op, 0)));
}

// An unused draw stays, since it moves the stream on for those after it.
#define RNG                                                                                        \
  0, .operands = "a:scalar_ordered b:scalar_ordered shape:sizes", .results = "result:ordered",     \
     .infer = infer_rng

static const th_op_def ops[] = {
    {"rng", TH_HLO_RNG, RNG, .attributes = "rng_distribution:distribution",
     .format = "$a `,` $b `,` $shape `,` `distribution` `=` $rng_distribution" TH_HLO_SIGNATURE},
    {"rng_bit_generator", TH_HLO_RNG_BIT_GENERATOR, TH_REMOVABLE,
     .operands = "initial_state:ordered", .results = "output_state:ordered output:static_numbers",
     .attributes = "rng_algorithm:rng_algorithm",
     .format = "$initial_state `,` `algorithm` `=` $rng_algorithm" TH_HLO_SIGNATURE,
     .name_result = th_hlo_name_result, .verify = verify_bit_generator},
};

static const th_op_def xla_hlo_ops[] = {
    {"rng_normal", TH_HLO_RNG_NORMAL, RNG},
    {"rng_uniform", TH_HLO_RNG_UNIFORM, RNG},
};

void th_hlo_add_random_ops(th_dialect *dialect) {
  th_dialect_add_ops(dialect, ops, TH_COUNT(ops));
  if (th_hlo_spelling_of(dialect) == TH_SPELLING_XLA_HLO)
    th_dialect_add_ops(dialect, xla_hlo_ops, TH_COUNT(xla_hlo_ops));
}
