// Affine expressions, simplified as they are made. The rules are MLIR's, so that a map prints as
// it would there: constants fold and move to the right, and divisions that are exact go.
#include "tinyhlo/affine.h"

#include "ir/attr.h"
#include "support/ints.h"
#include "tinyhlo/context.h"

// A binary node's integer is the largest number known to divide it. Any node's variant says
// whether it is symbolic.
static th_affine *get_node(th_context *context, th_affine_class kind, bool is_symbolic,
                           int64_t value, th_affine *lhs, th_affine *rhs) {
  th_node_key key = {TH_NODE_AFFINE + kind, is_symbolic, TH_INTS(value), TH_CHILDREN(lhs, rhs)};
  return th_node_intern(context, &key);
}

th_affine *th_affine_get_constant(th_context *context, int64_t value) {
  return get_node(context, TH_AFFINE_CONSTANT, true, value, NULL, NULL);
}

th_affine *th_affine_get_dim(th_context *context, int position) {
  return get_node(context, TH_AFFINE_DIM, false, position, NULL, NULL);
}

th_affine *th_affine_get_symbol(th_context *context, int position) {
  return get_node(context, TH_AFFINE_SYMBOL, true, position, NULL, NULL);
}

th_affine_class th_affine_kind(th_affine *expr) { return th_node_of(expr)->tag - TH_NODE_AFFINE; }
int64_t th_affine_value(th_affine *expr) { return th_node_of(expr)->ints[0]; }
th_affine *th_affine_lhs(th_affine *binary) { return th_node_child(binary, 0); }
th_affine *th_affine_rhs(th_affine *binary) { return th_node_child(binary, 1); }
bool th_affine_is_symbolic(th_affine *expr) { return th_node_of(expr)->variant; }

static bool is_constant(th_affine *expr) { return th_affine_kind(expr) == TH_AFFINE_CONSTANT; }

static th_affine *constant_like(th_affine *expr, int64_t value) {
  return th_affine_get_constant(th_node_of(expr)->context, value);
}

// Whether `expr` is of that kind with a constant on the right, which it stores.
static bool has_constant(th_affine *expr, th_affine_class kind, int64_t *constant) {
  if (th_affine_kind(expr) != kind || !is_constant(th_affine_rhs(expr)))
    return false;
  *constant = th_affine_value(th_affine_rhs(expr));
  return true;
}

static int64_t known_divisor(th_affine *expr) {
  int64_t value = th_affine_value(expr);
  if (is_constant(expr))
    return value == INT64_MIN ? 1 : value < 0 ? -value : value;
  return th_affine_kind(expr) >= TH_AFFINE_ADD ? value : 1;
}

static int64_t divisor_of_binary(th_affine_class kind, th_affine *lhs, th_affine *rhs) {
  int64_t left = known_divisor(lhs), right = known_divisor(rhs), product;
  if (kind == TH_AFFINE_MUL)
    return th_checked_multiply(left, right, &product) ? product : 1;
  if (kind == TH_AFFINE_FLOOR_DIV || kind == TH_AFFINE_CEIL_DIV)
    return is_constant(rhs) && right && left % right == 0 ? left / right : 1;
  while (right) {
    int64_t rest = left % right;
    left = right;
    right = rest;
  }
  return left;
}

static th_affine *add(th_affine *lhs, th_affine *rhs) {
  return th_affine_get_binary(TH_AFFINE_ADD, lhs, rhs);
}

static th_affine *scale(th_affine *expr, int64_t factor) {
  return th_affine_get_binary(TH_AFFINE_MUL, expr, constant_like(expr, factor));
}

// x + (x floordiv q) * -q  =>  x mod q
static th_affine *match_remainder(th_affine *lhs, th_affine *rhs) {
  int64_t factor;
  if (!has_constant(rhs, TH_AFFINE_MUL, &factor))
    return NULL;
  th_affine *quotient = th_affine_lhs(rhs), *divisor = constant_like(rhs, -(uint64_t)factor);
  if (factor == -1 && th_affine_kind(quotient) == TH_AFFINE_MUL) {
    divisor = th_affine_rhs(quotient);
    quotient = th_affine_lhs(quotient);
  }
  bool matches = th_affine_kind(quotient) == TH_AFFINE_FLOOR_DIV &&
                 th_affine_lhs(quotient) == lhs && th_affine_rhs(quotient) == divisor;
  return matches ? th_affine_get_binary(TH_AFFINE_MOD, lhs, divisor) : NULL;
}

// Each of these returns NULL if no rule applies.
static th_affine *simplify_add(th_affine *lhs, th_affine *rhs) {
  int64_t left = 1, right = 1, sum;
  if (is_constant(rhs) && th_affine_value(rhs) == 0)
    return lhs;
  // (x + 2) + 3  =>  x + 5
  if (is_constant(rhs) && has_constant(lhs, TH_AFFINE_ADD, &left))
    return th_checked_add(left, th_affine_value(rhs), &sum)
               ? add(th_affine_lhs(lhs), constant_like(lhs, sum))
               : NULL;
  // x * 2 + x * 3  =>  x * 5
  th_affine *left_term = has_constant(lhs, TH_AFFINE_MUL, &left) ? th_affine_lhs(lhs) : lhs;
  th_affine *right_term = has_constant(rhs, TH_AFFINE_MUL, &right) ? th_affine_lhs(rhs) : rhs;
  if (left_term == right_term && th_checked_add(left, right, &sum))
    return scale(left_term, sum);
  // (x + 2) + y  =>  (x + y) + 2
  if (has_constant(lhs, TH_AFFINE_ADD, &left))
    return add(add(th_affine_lhs(lhs), rhs), th_affine_rhs(lhs));
  return match_remainder(lhs, rhs);
}

static th_affine *simplify_multiply(th_affine *lhs, th_affine *rhs) {
  int64_t factor, product;
  if (is_constant(rhs) && (th_affine_value(rhs) == 0 || th_affine_value(rhs) == 1))
    return th_affine_value(rhs) ? lhs : rhs;
  if (!has_constant(lhs, TH_AFFINE_MUL, &factor))
    return NULL;
  // (x * 2) * s  =>  (x * s) * 2
  if (!is_constant(rhs))
    return scale(th_affine_get_binary(TH_AFFINE_MUL, th_affine_lhs(lhs), rhs), factor);
  return th_checked_multiply(factor, th_affine_value(rhs), &product)
             ? scale(th_affine_lhs(lhs), product)
             : NULL;
}

static th_affine *simplify_quotient(th_affine_class kind, th_affine *lhs, th_affine *rhs) {
  int64_t divisor = th_affine_value(rhs), factor;
  if (divisor == 1)
    return lhs;
  if (has_constant(lhs, TH_AFFINE_MUL, &factor) && factor % divisor == 0)
    return scale(th_affine_lhs(lhs), factor / divisor);
  if (kind == TH_AFFINE_CEIL_DIV || th_affine_kind(lhs) != TH_AFFINE_ADD)
    return NULL;
  // (x * 8 + y) floordiv 4  =>  x * 2 + y floordiv 4
  th_affine *a = th_affine_lhs(lhs), *b = th_affine_rhs(lhs);
  if (known_divisor(a) % divisor && known_divisor(b) % divisor)
    return NULL;
  return add(th_affine_get_binary(kind, a, rhs), th_affine_get_binary(kind, b, rhs));
}

static th_affine *simplify_remainder(th_affine *lhs, th_affine *rhs) {
  int64_t divisor = th_affine_value(rhs), inner;
  if (known_divisor(lhs) % divisor == 0)
    return constant_like(lhs, 0);
  if (has_constant(lhs, TH_AFFINE_MOD, &inner) && inner > 0 && inner % divisor == 0)
    return th_affine_get_binary(TH_AFFINE_MOD, th_affine_lhs(lhs), rhs);
  if (th_affine_kind(lhs) != TH_AFFINE_ADD)
    return NULL;
  // (x * 8 + y) mod 4  =>  y mod 4
  if (known_divisor(th_affine_lhs(lhs)) % divisor == 0)
    return th_affine_get_binary(TH_AFFINE_MOD, th_affine_rhs(lhs), rhs);
  if (known_divisor(th_affine_rhs(lhs)) % divisor == 0)
    return th_affine_get_binary(TH_AFFINE_MOD, th_affine_lhs(lhs), rhs);
  return NULL;
}

static th_affine *fold_constants(th_affine_class kind, th_affine *lhs, th_affine *rhs) {
  int64_t a = th_affine_value(lhs), b = th_affine_value(rhs), result;
  switch (kind) {
  case TH_AFFINE_ADD: return th_checked_add(a, b, &result) ? constant_like(lhs, result) : NULL;
  case TH_AFFINE_MUL: return th_checked_multiply(a, b, &result) ? constant_like(lhs, result) : NULL;
  case TH_AFFINE_MOD: return b > 0 ? constant_like(lhs, th_floor_mod(a, b)) : NULL;
  case TH_AFFINE_FLOOR_DIV: return b > 0 ? constant_like(lhs, th_floor_div(a, b)) : NULL;
  default: return b > 0 ? constant_like(lhs, th_ceil_div(a, b)) : NULL;
  }
}

static th_affine *simplify(th_affine_class kind, th_affine *lhs, th_affine *rhs) {
  if (is_constant(lhs) && is_constant(rhs))
    return fold_constants(kind, lhs, rhs);
  if (kind == TH_AFFINE_ADD || kind == TH_AFFINE_MUL) {
    if (is_constant(lhs) || (th_affine_is_symbolic(lhs) && !th_affine_is_symbolic(rhs)))
      return th_affine_get_binary(kind, rhs, lhs);
    return kind == TH_AFFINE_ADD ? simplify_add(lhs, rhs) : simplify_multiply(lhs, rhs);
  }
  if (!is_constant(rhs) || th_affine_value(rhs) < 1)
    return NULL;
  return kind == TH_AFFINE_MOD ? simplify_remainder(lhs, rhs) : simplify_quotient(kind, lhs, rhs);
}

th_affine *th_affine_get_binary(th_affine_class kind, th_affine *lhs, th_affine *rhs) {
  th_affine *simpler = simplify(kind, lhs, rhs);
  if (simpler)
    return simpler;
  return get_node(th_node_of(lhs)->context, kind,
                  th_affine_is_symbolic(lhs) && th_affine_is_symbolic(rhs),
                  divisor_of_binary(kind, lhs, rhs), lhs, rhs);
}

th_affine *th_affine_substitute(th_affine *expr, th_affines dims, th_affines symbols) {
  int64_t position = th_affine_value(expr);
  switch (th_affine_kind(expr)) {
  case TH_AFFINE_CONSTANT: return expr;
  case TH_AFFINE_DIM: return position < dims.count ? dims.at[position] : expr;
  case TH_AFFINE_SYMBOL: return position < symbols.count ? symbols.at[position] : expr;
  default:
    return th_affine_get_binary(th_affine_kind(expr),
                                th_affine_substitute(th_affine_lhs(expr), dims, symbols),
                                th_affine_substitute(th_affine_rhs(expr), dims, symbols));
  }
}

th_attr *th_attr_get_affine_map(th_context *context, int dims, int symbols, th_affines results) {
  return TH_GET_ATTR(context, TH_ATTR_AFFINE_MAP, .ints = TH_INTS(dims, symbols),
                     .children = results.at, .child_count = results.count);
}

int th_affine_map_dims(th_attr *map) { return (int)th_node_of(map)->ints[0]; }
int th_affine_map_symbols(th_attr *map) { return (int)th_node_of(map)->ints[1]; }

th_affines th_affine_map_results(th_attr *map) {
  return (th_affines){th_node_children(map), th_node_of(map)->child_count};
}

th_attr *th_attr_get_affine_set(th_attr *map, const bool *is_equality) {
  th_context *context = th_attr_context(map);
  int count = th_affine_map_results(map).count;
  int64_t *flags = th_context_allocate(context, count, sizeof *flags);
  for (int i = 0; i < count; i++)
    flags[i] = is_equality[i];
  return TH_GET_ATTR(context, TH_ATTR_AFFINE_SET, .ints = {flags, count}, TH_CHILDREN(map));
}

th_attr *th_affine_set_map(th_attr *set) { return th_node_child(set, 0); }
bool th_affine_set_is_equality(th_attr *set, int index) { return th_node_of(set)->ints[index]; }
