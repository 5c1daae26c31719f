// Random numbers.
//
//   tf.RandomUniform(shape)  =>  xla_hlo.rng_uniform(0, 1, convert(shape) to i64)
//
// If either seed is set, both stay as attributes, and the op draws what TensorFlow draws.
#include "legalize/tf/rules.h"

#include <math.h>

// The shape that operand 0 holds, as far as it is known.
static bool read_shape(th_tf_op *tf, th_dims *shape) {
  th_value *result = tf->op->results[0];
  if (!th_tf_check_rank(tf, 0, 1, 1))
    return false;
  if (th_tf_evaluate(tf, tf->in[0]))
    return th_tf_sizes(tf, 0, shape);
  int64_t rank = shape_of(tf->in[0]).at[0];
  if (rank_of(result) >= 0 && (rank == TH_DYNAMIC || rank == rank_of(result)))
    *shape = shape_of(result);
  else if (rank >= 0 && rank <= TH_MAX_RANK)
    *shape = th_dims_filled((int)rank, TH_DYNAMIC);
  else
    return th_decline(tf->op, "a shape of type %s leaves the result's rank unknown",
                      th_type_str(tf->in[0]->type));
  return true;
}

static th_value *draw(th_tf_op *tf, int kind, th_value *a, th_value *b) {
  th_dims shape;
  if (!a || !read_shape(tf, &shape))
    return NULL;
  int64_t seed = th_op_int(tf->op, "seed", 0), seed2 = th_op_int(tf->op, "seed2", 0);
  th_named_attr seeds[] = {th_named("seed", th_attr_get_i64(tf->context, seed)),
                           th_named("seed2", th_attr_get_i64(tf->context, seed2))};
  th_value *sizes = th_hlo_convert(tf->builder, tf->in[0], th_type_get_int(tf->context, 64));
  th_value *drawn = TH_BUILD(tf->builder, .kind = kind, .operands = TH_VALUES(a, b, sizes),
                             .results = TH_TYPES(th_type_get_tensor(ints(&shape), element_of(a))),
                             .attrs = {seeds, seed || seed2 ? 2 : 0});
  return drawn && th_op_verify(th_value_op(drawn)) ? drawn : NULL;
}

static th_value *draw_floats(th_tf_op *tf, int kind, th_type *element, double a, double b) {
  if (th_type_kind(element) != TH_TYPE_FLOAT || th_type_width(element) < 16)
    return DECLINE("the result holds %s, and must hold f16, bf16, f32 or f64",
                   th_type_str(element));
  th_value *first = th_expand_scalar(tf->builder, element, a);
  return draw(tf, kind, first, th_expand_scalar(tf->builder, element, b));
}

// Uniform on [0, 1), or normal with mean 0 and deviation 1.
static th_value *standard(th_tf_op *tf) { return draw_floats(tf, tf->variant, tf->element, 0, 1); }

static th_value *uniform_integers(th_tf_op *tf) {
  th_value *min = tf->in[1], *max = tf->in[2];
  th_value *drawn = draw(tf, TH_HLO_RNG_UNIFORM, min, max);
  return drawn && (is_empty(drawn) ||
                   th_tf_require(tf, IS(min, LT, max), "minval {0} is not below maxval {1}",
                                 TH_VALUES(min, max)))
             ? drawn
             : NULL;
}

// Normal within two deviations. Other compilers do not know the attribute `truncated`, and get the
// inverse of the distribution function instead.
static th_value *truncated_normal(th_tf_op *tf) {
  if (!tf->is_portable) {
    th_value *drawn = draw_floats(tf, TH_HLO_RNG_NORMAL, tf->element, 0, 1);
    if (drawn)
      th_op_set_attr(th_value_op(drawn), "truncated", th_attr_get_bool(tf->context, true));
    return drawn;
  }
  double limit = erf(sqrt(2));
  th_value *uniform = draw_floats(tf, TH_HLO_RNG_UNIFORM, tf->element, -limit, limit);
  th_value *normal =
      MUL(th_hlo_unary(tf->builder, TH_CHLO_ERF_INV, uniform), NUMBER(uniform, sqrt(2)));
  return th_hlo_clamp(tf->builder, NUMBER(normal, -2), normal, NUMBER(normal, 2));
}

const th_tf_rule th_tf_random_rules[] = {
    {"RandomStandardNormal", 1, standard, TH_HLO_RNG_NORMAL, ANY_SHAPE},
    {"RandomUniform", 1, standard, TH_HLO_RNG_UNIFORM, ANY_SHAPE},
    {"RandomUniformInt", 3, uniform_integers, ANY_SHAPE},
    {"TruncatedNormal", 1, truncated_normal, ANY_SHAPE},
    {0},
};
