// Steps that apply a function whose last bits may differ.
#include "generator.h"
#include "support/text.h"

enum { BOTH = REAL | COMPLEX };

typedef enum {
  BY_PARTS,  // real results and the parts of complex ones are each close
  AS_WHOLE,  // a complex result is close only relative to its larger part
  SENSITIVE, // and the roundings on the way to it grow, by a factor of up to 2^13
  FORMULA,   // a real function whose expansion is close in f32, but not always in f64
} accuracy;

typedef struct {
  const char *name;
  int classes, operands;
  accuracy accuracy;
  const char *alias; // an op, or the target of a custom call, that means the same
} function;

static const function FUNCTIONS[] = {
    {"abs", COMPLEX, 1, BY_PARTS, NULL},
    {"atan2", BOTH, 2, SENSITIVE, "chlo.broadcast_atan2"},
    {"cbrt", BOTH, 1, BY_PARTS, NULL},
    {"cosine", BOTH, 1, BY_PARTS, NULL},
    {"divide", COMPLEX, 2, AS_WHOLE, "chlo.broadcast_divide"},
    {"exp2", BOTH, 1, SENSITIVE, NULL},
    {"exponential", BOTH, 1, BY_PARTS, NULL},
    {"exponential_minus_one", BOTH, 1, AS_WHOLE, NULL},
    {"log", BOTH, 1, BY_PARTS, NULL},
    {"log2", BOTH, 1, BY_PARTS, NULL},
    {"log_plus_one", BOTH, 1, BY_PARTS, NULL},
    {"logistic", BOTH, 1, AS_WHOLE, NULL},
    {"power", BOTH, 2, SENSITIVE, "chlo.broadcast_power"},
    {"rsqrt", BOTH, 1, AS_WHOLE, NULL},
    {"sign", COMPLEX, 1, BY_PARTS, NULL},
    {"sine", BOTH, 1, BY_PARTS, NULL},
    {"sqrt", COMPLEX, 1, BY_PARTS, NULL},
    {"tan", BOTH, 1, AS_WHOLE, "chlo.tan"},
    {"tanh", BOTH, 1, AS_WHOLE, NULL},
    {"chlo.acos", BOTH, 1, BY_PARTS, "mhlo.acos"},
    {"chlo.acosh", BOTH, 1, BY_PARTS, "mhlo.acosh"},
    {"chlo.asin", BOTH, 1, BY_PARTS, "mhlo.asin"},
    {"chlo.asinh", BOTH, 1, BY_PARTS, "mhlo.asinh"},
    {"chlo.atan", BOTH, 1, BY_PARTS, NULL},
    {"chlo.atanh", BOTH, 1, BY_PARTS, "mhlo.atanh"},
    {"chlo.bessel_i1e", REAL, 1, FORMULA, NULL},
    {"chlo.cosh", BOTH, 1, BY_PARTS, "mhlo.cosh"},
    {"chlo.digamma", REAL, 1, FORMULA, NULL},
    {"chlo.erf", REAL, 1, BY_PARTS, "mhlo.erf"},
    {"chlo.erf_inv", REAL, 1, FORMULA, NULL},
    {"chlo.erfc", REAL, 1, FORMULA, NULL},
    {"chlo.lgamma", REAL, 1, FORMULA, NULL},
    {"chlo.polygamma", REAL, 2, FORMULA, "chlo.broadcast_polygamma"},
    {"chlo.sinh", BOTH, 1, BY_PARTS, "mhlo.sinh"},
    {"chlo.zeta", REAL, 2, FORMULA, "chlo.broadcast_zeta"},
};

static bool is_named(const function *f, const char *name) { return strcmp(f->name, name) == 0; }

// The plain text computes in f64 and rounds once, so that it judges the formulas for f32.
static value *apply(generator *g, const function *f, values operands) {
  value *x = operands.at[0], *wide[2];
  th_type *element = is_named(f, "abs") ? part_of(x->element) : x->element;
  th_type *f64 = element_named(g, "f64"), *complex = th_type_get_complex(f64);
  for (int i = 0; i < operands.count; i++)
    wide[i] = convert(g, operands.at[i], class_of(x->element) == COMPLEX ? complex : f64);
  int exact_values = g->pool.count;
  value *plain =
      write_value(g, f->name, (values){wide, operands.count}, "",
                  new_value(g, class_of(element) == COMPLEX ? complex : f64, x->shape, NO_FACTS));
  plain = convert(g, plain, element);
  g->pool.count = exact_values;
  const char *name = f->alias && chance(g, 20) ? f->alias : f->name;
  if (th_starts_with(name, "mhlo."))
    return write_shorthand(g, plain, "custom_call", operands, call_text(g, name, ""));
  return write_shorthand(g, plain, name, operands, "");
}

static void set_tolerance(value *result, const function *f) {
  bool is_f64 = th_type_width(part_of(result->element)) == 64;
  bool is_complex = class_of(result->element) == COMPLEX;
  result->ulps = is_f64 && (is_complex || f->accuracy == FORMULA) ? 8
                 : is_named(f, "chlo.erf_inv")                    ? 5
                                                                  : 3;
  if (is_complex && f->accuracy != BY_PARTS)
    result->share = f->accuracy == SENSITIVE ? 0x1p-37 : 0x1p-50;
  // Near a root, digamma is the difference of terms up to 40.
  if (is_f64 && strstr(f->name, "gamma") && !is_named(f, "chlo.lgamma"))
    result->distance = 0x1p-45;
}

static value *function_step(generator *g, int class) {
  const function *f;
  do
    f = &ONE_OF(g, FUNCTIONS);
  while (!(f->classes & class));
  // Three steps of a narrower float span too much to check anything.
  value *x = at_least(g, pick(g, class, 0), 16);
  if (f->accuracy == FORMULA && g->program->expands_chlo && th_type_width(x->element) == 64)
    x = convert(g, x, element_named(g, "f32"));
  value *operands[] = {x, f->operands == 2 ? obtain_like(g, x) : NULL};
  // No precision gets the angle of a huge power right, and atan2 has branch cuts on which a
  // subnormal part decides.
  for (int i = 0; class == COMPLEX && is_named(f, "atan2") && i < 2; i++)
    operands[i] = convert(g, convert(g, operands[i], element_named(g, "complex<f32>")), x->element);
  if (class == COMPLEX && is_named(f, "power"))
    operands[1] = input(g, x->element, x->shape, 5);
  value *result = apply(g, f, (values){operands, f->operands});
  set_tolerance(result, f);
  return result;
}

static value *real_step(generator *g) { return function_step(g, REAL); }
static value *complex_step(generator *g) { return function_step(g, COMPLEX); }

const step function_steps[] = {
    {real_step, 35, ONLY_IN_MAIN}, {complex_step, 10, ONLY_IN_MAIN}, {0}};
