// Steps that draw random bits and numbers. Every back end draws the same ones.
#include "generator.h"

static value *bits_step(generator *g) {
  bool is_philox = chance(g, 50);
  value *state = obtain(g, element_named(g, "ui64"), (th_dims){{2 + is_philox}, 1});
  th_dims shape = pick(g, ANY, 0)->shape;
  value *results[] = {new_value(g, state->element, state->shape, NO_FACTS), NULL};
  results[1] =
      new_value(g, random_element(g, chance(g, 70) ? UNSIGNED : INTEGER | REAL), shape, NO_FACTS);
  values plain = VALUES(results[0], results[1]);
  const char *algorithm =
      FORMAT(g, "rng_algorithm = #stablehlo<rng_algorithm %s>", is_philox ? "PHILOX" : "THREE_FRY");
  write_op(g, "rng_bit_generator", VALUES(state), FORMAT(g, "{%s}", algorithm), plain);
  if (shape.count && wants_twin(g))
    write_shorthands(
        g, plain, "custom_call", VALUES(state, sizes_operand(g, shape)),
        call_text(g, "stablehlo.dynamic_rng_bit_generator", FORMAT(g, ", %s", algorithm)), results);
  offer(g, results[0]);
  return results[1];
}

// The draws of an op with seeds of its own, in a callee, depend on whether it is inlined, which in
// the plain text it is not.
static value *rng_step(generator *g) {
  value *low = obtain(g, random_element(g, ORDERED), (th_dims){0}), *high = obtain_like(g, low);
  th_dims shape = pick(g, ANY, 0)->shape;
  th_type *index = element_named(g, "i64");
  value *sizes = new_value(g, index, (th_dims){{shape.count}, 1}, NO_FACTS);
  write_op(g, "constant", (values){0},
           FORMAT(g, "{value = %s}", attr_text(th_attr_get_dense_ints(sizes->type, INTS(shape)))),
           VALUES(sizes));
  bool is_normal = class_of(low->element) == REAL && chance(g, 50);
  const char *seeds = chance(g, 30) && !g->is_in_callee
                          ? FORMAT(g, ", seed = 7, seed2 = %d", (int)between(g, 0, 9))
                          : "";
  return write_value(g, "rng", VALUES(low, high, sizes),
                     FORMAT(g, "{rng_distribution = #stablehlo<rng_distribution %s>%s}",
                            is_normal ? "NORMAL" : "UNIFORM", seeds),
                     new_value(g, low->element, shape, NO_FACTS));
}

const step random_steps[] = {{bits_step, .weight = 4}, {rng_step, .weight = 5}, {0}};
