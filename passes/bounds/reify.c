// Turns the solver's answers into ops.
#include "analysis/solver.h"
#include "dialects/affine/affine.h"
#include "dialects/affine/maps.h"
#include "dialects/arith/arith.h"
#include "dialects/memref/memref.h"
#include "dialects/tensor/tensor.h"
#include "tinyhlo/type.h"

static void mark_variables(th_affine *expr, bool *is_used) {
  if (th_affine_kind(expr) == TH_AFFINE_SYMBOL) {
    is_used[th_affine_value(expr)] = true;
  } else if (th_affine_kind(expr) >= TH_AFFINE_ADD) {
    mark_variables(th_affine_lhs(expr), is_used);
    mark_variables(th_affine_rhs(expr), is_used);
  }
}

static th_value *build_term(th_builder *builder, const th_variable *term) {
  if (term->dimension == TH_NO_DIMENSION)
    return term->value;
  bool is_memref = th_type_kind(th_value_type(term->value)) == TH_TYPE_MEMREF;
  th_value *dimension = th_arith_index(builder, term->dimension);
  return TH_BUILD(builder, .kind = is_memref ? TH_MEMREF_DIM : TH_TENSOR_DIM,
                  .operands = TH_VALUES(term->value, dimension),
                  .results = TH_TYPES(th_value_type(dimension)));
}

// `closed` are bounds over the analysis's variables, of which those that occur become the operands.
static th_value *build_bound(th_bounds *bounds, th_builder *builder, th_bound_kind kind,
                             th_affines closed) {
  int variable_count = bounds->variables.count;
  bool *is_used = TH_NEW_ARRAY(&bounds->arena, bool, variable_count);
  for (int i = 0; i < closed.count; i++)
    mark_variables(closed.at[i], is_used);
  th_affine **symbols = TH_NEW_ARRAY(&bounds->arena, th_affine *, variable_count);
  TH_VECTOR(th_value *) operands = {0};
  for (int i = 0; i < variable_count; i++) {
    if (is_used[i]) {
      symbols[i] = th_affine_get_symbol(bounds->context, operands.count);
      TH_PUSH(&bounds->arena, &operands, build_term(builder, bounds->variables.at[i]));
    }
  }

  th_affine **results = TH_NEW_ARRAY(&bounds->arena, th_affine *, closed.count);
  for (int i = 0; i < closed.count; i++) {
    th_affine *bound =
        th_affine_substitute(closed.at[i], (th_affines){0}, (th_affines){symbols, variable_count});
    bound = th_affine_add(bound, th_bounds_number(bounds, kind == TH_BOUND_UPPER));
    results[i] = th_affine_collect_terms(bounds->context, bound);
  }
  // A constant bound that fits would have been found before.
  if (!operands.count)
    return NULL;
  if (closed.count == 1 && th_affine_kind(results[0]) == TH_AFFINE_SYMBOL)
    return operands.at[th_affine_value(results[0])];
  int op = closed.count == 1        ? TH_AFFINE_APPLY
           : kind == TH_BOUND_UPPER ? TH_AFFINE_MIN
                                    : TH_AFFINE_MAX;
  th_attr *map = th_attr_get_affine_map(bounds->context, 0, operands.count,
                                        (th_affines){results, closed.count});
  return th_affine_build(builder, op, map, (th_values){operands.at, operands.count});
}

th_value *th_bounds_reify(th_bounds *bounds, th_builder *builder, th_bound_kind kind,
                          th_affine *expr) {
  int64_t constant;
  if (th_bounds_find_constant(bounds, kind, expr, &constant))
    return th_arith_index(builder, constant);
  th_affines closed = th_solve_terms(bounds, kind, expr);
  return closed.count ? build_bound(bounds, builder, kind, closed) : NULL;
}
