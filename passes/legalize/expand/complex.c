// --hlo-expand-complex turns arithmetic on complex numbers into arithmetic on their parts. Each op
// takes its operands apart and puts its result together, and between two such ops that cancels.
// Afterwards complex values are only moved, converted, selected, or handed to a kernel.
#include "legalize/expand/complex_formulas.h"
#include "legalize/expand/expand.h"

typedef struct {
  th_value *real, *imag;
} parts;

static parts take_apart(th_builder *builder, th_value *value, th_type *element) {
  value = th_expand_convert(builder, value, element);
  th_value *real = th_hlo_unary(builder, TH_HLO_REAL, value);
  return (parts){real, th_hlo_unary(builder, TH_HLO_IMAG, value)};
}

static bool replace_with_parts(th_builder *builder, th_op *op, th_value *real, th_value *imag) {
  return th_expand_replace(builder, op, th_hlo_binary(builder, TH_HLO_COMPLEX, real, imag));
}

static th_type *result_element(th_op *op) { return th_type_element(th_op_result_type(op, 0)); }

// An op like `op` on real operands. If `op` has a region, that is a sum.
static th_value *real_version(th_builder *builder, th_op *op, th_values operands) {
  th_type *part = th_type_complex_part(result_element(op));
  th_region *sum = th_op_regions(op).count ? th_hlo_binary_region(builder, TH_HLO_ADD, part) : NULL;
  return TH_BUILD(builder, .kind = th_op_kind(op), .operands = operands,
                  .results = TH_TYPES(th_type_with_element(th_op_result_type(op, 0), part)),
                  .attrs = th_op_attrs(op), .regions = {&sum, sum ? 1 : 0});
}

// real(complex(a, b))  =>  a, and real(splat)  =>  a splat
static bool cancel_part(th_builder *builder, th_op *op) {
  bool is_imag = th_op_kind(op) == TH_HLO_IMAG;
  th_op *definer = th_value_op(th_op_operand(op, 0));
  if (th_op_kind(definer) == TH_HLO_COMPLEX)
    return th_expand_replace(builder, op, th_op_operand(definer, is_imag));
  th_attr *splat = th_hlo_splat_of(th_op_operand(op, 0));
  th_type *type = th_op_result_type(op, 0);
  if (!splat || !th_type_is_static(type) || th_type_count(type) == 0)
    return false;
  size_t size = (size_t)th_type_size(th_type_element(type));
  const char *part = th_attr_data(splat).at + (is_imag ? size : 0);
  return th_replace(op, th_hlo_constant(builder, th_attr_get_dense(type, part, size)));
}

// select(p, z, w)  =>  complex(select(p, real(z), real(w)), ...), if z or w is being put together
static bool expand_select(th_builder *builder, th_op *op) {
  th_value *predicate = th_op_operand(op, 0), *z = th_op_operand(op, 1), *w = th_op_operand(op, 2);
  if (th_op_kind(th_value_op(z)) != TH_HLO_COMPLEX && th_op_kind(th_value_op(w)) != TH_HLO_COMPLEX)
    return false;
  parts yes = take_apart(builder, z, result_element(op));
  parts no = take_apart(builder, w, result_element(op));
  th_value *real = th_hlo_select(builder, predicate, yes.real, no.real);
  return replace_with_parts(builder, op, real,
                            th_hlo_select(builder, predicate, yes.imag, no.imag));
}

// convert(x)  =>  complex(convert(x), 0), for a real x
static bool expand_convert(th_builder *builder, th_op *op) {
  if (th_type_is_complex(th_op_operand_type(op, 0)) ||
      !th_type_is_static(th_op_operand_type(op, 0)))
    return false;
  th_value *real =
      th_expand_convert(builder, th_op_operand(op, 0), th_type_complex_part(result_element(op)));
  return replace_with_parts(builder, op, real, th_hlo_splat(builder, th_value_type(real), 0));
}

// clamp(low, x, high)  =>  minimum(maximum(x, low), high)
static bool expand_clamp(th_builder *builder, th_op *op) {
  th_value *x = th_op_operand(op, 1), *limits[] = {th_op_operand(op, 0), th_op_operand(op, 2)};
  for (int i = 0; i < 2; i++)
    if (th_value_shape(limits[i]).count < th_value_shape(x).count)
      limits[i] = th_expand_broadcast_like(builder, limits[i], x, (th_ints){0});
  th_value *raised = th_hlo_binary(builder, TH_HLO_MAXIMUM, x, limits[0]);
  return th_expand_replace(builder, op, th_hlo_binary(builder, TH_HLO_MINIMUM, raised, limits[1]));
}

static bool expand_iota(th_builder *builder, th_op *op) {
  th_value *real = real_version(builder, op, (th_values){0});
  return replace_with_parts(builder, op, real, th_hlo_splat(builder, th_value_type(real), 0));
}

// (a + ib)(c + id)  =>  (ac - bd) + i(ad + bc), for a dot or a convolution
static bool expand_product(th_builder *builder, th_op *op) {
  parts lhs = take_apart(builder, th_op_operand(op, 0), result_element(op));
  parts rhs = take_apart(builder, th_op_operand(op, 1), result_element(op));
  th_value *ac = real_version(builder, op, TH_VALUES(lhs.real, rhs.real));
  th_value *bd = real_version(builder, op, TH_VALUES(lhs.imag, rhs.imag));
  th_value *ad = real_version(builder, op, TH_VALUES(lhs.real, rhs.imag));
  th_value *bc = real_version(builder, op, TH_VALUES(lhs.imag, rhs.real));
  th_value *real = th_hlo_binary(builder, TH_HLO_SUBTRACT, ac, bd);
  return replace_with_parts(builder, op, real, th_hlo_binary(builder, TH_HLO_ADD, ad, bc));
}

// sum(z)  =>  complex(sum(real(z)), sum(imag(z))). Any other body is expanded where it is.
static bool expand_sum(th_builder *builder, th_op *op) {
  if (th_hlo_region_kind(th_op_regions(op).at[0]) != TH_HLO_ADD)
    return false;
  parts input = take_apart(builder, th_op_operand(op, 0), result_element(op));
  parts init = take_apart(builder, th_op_operand(op, 1), result_element(op));
  th_value *real = real_version(builder, op, TH_VALUES(input.real, init.real));
  return replace_with_parts(builder, op, real,
                            real_version(builder, op, TH_VALUES(input.imag, init.imag)));
}

// A complex op has a complex first result, or else a complex first operand.
static bool is_complex(th_op *op) {
  if (!th_hlo_is_hlo(th_op_kind(op)) || !th_op_results(op).count)
    return false;
  return th_type_is_complex(th_op_result_type(op, 0)) ||
         (th_op_operands(op).count && th_type_is_complex(th_op_operand_type(op, 0)));
}

static bool expand(th_builder *builder, th_op *op) {
  if (!is_complex(op))
    return false;
  const th_formula *formula = th_formula_find(th_hlo_complex_formulas, th_op_kind(op));
  if (formula)
    return th_formula_rewrite(builder, op, formula);
  switch (th_op_kind(op)) {
  case TH_HLO_REAL:
  case TH_HLO_IMAG: return cancel_part(builder, op);
  case TH_HLO_SELECT: return expand_select(builder, op);
  case TH_HLO_CONVERT: return expand_convert(builder, op);
  case TH_HLO_CLAMP: return expand_clamp(builder, op);
  case TH_HLO_IOTA: return expand_iota(builder, op);
  case TH_HLO_CONVOLUTION:
  case TH_HLO_DOT_GENERAL:
    return th_type_is_complex(result_element(op)) && expand_product(builder, op);
  case TH_HLO_REDUCE:
  case TH_HLO_REDUCE_WINDOW: return expand_sum(builder, op);
  default: return false;
  }
}

static bool expand_complex(th_pass *pass, th_op *root) {
  th_op *first = root;
  while (first && !is_complex(first))
    first = th_op_next_nested(first, root);
  if (!first)
    return true;

  static const th_pattern pattern = {TH_REWRITE(expand)};
  th_pattern_set *set = th_pattern_set_create(th_pass_context(pass), NULL);
  th_pattern_set_add(set, &pattern, 1);
  bool succeeded = th_apply_patterns(root, set, 0);
  th_pattern_set_destroy(set);
  return succeeded;
}

const th_pass_def th_expand_complex_pass = {
    "hlo-expand-complex", "Rewrite complex arithmetic as real arithmetic", .run = expand_complex};
