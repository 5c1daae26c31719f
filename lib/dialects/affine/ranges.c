// Simplifies expressions by what the headers of affine loops say of their counters: a constant
// range, and a number that divides each value. For `affine.for %i = 0 to 32`:
//
//   %i floordiv 32  =>  0        %i mod 32  =>  %i
//
// This needs no solver, so that --canonicalize can afford it everywhere.
#include "dialects/affine/ranges.h"

#include "dialects/affine/affine.h"
#include "support/ints.h"

static const th_affine_range anything = {.divisor = 1};

static int64_t greatest_common_divisor(int64_t a, int64_t b) {
  if (a == INT64_MIN || b == INT64_MIN)
    return 1;
  while (b) {
    int64_t rest = a % b;
    a = b;
    b = rest;
  }
  return a < 0 ? -a : a;
}

static bool match_constant(th_affine_use bound, int64_t *constant) {
  th_affines results = th_affine_map_results(bound.map);
  *constant = th_affine_value(results.at[0]);
  return results.count == 1 && th_affine_kind(results.at[0]) == TH_AFFINE_CONSTANT;
}

th_affine_range th_affine_range_of(th_value *value) {
  th_op *loop = th_block_parent(th_value_block(value));
  int64_t lower, upper;
  if (th_value_op(value) || th_op_kind(loop) != TH_AFFINE_FOR || th_value_index(value) ||
      !match_constant(th_affine_loop_bound(loop, TH_AFFINE_LOWER, 0), &lower))
    return anything;
  int64_t step = th_op_int(loop, "step", 1);
  th_affine_range range = {.divisor = greatest_common_divisor(lower, step)};
  if (match_constant(th_affine_loop_bound(loop, TH_AFFINE_UPPER, 0), &upper) && lower < upper) {
    range.is_bounded = true;
    range.least = lower;
    range.greatest =
        upper - 1 - (int64_t)(((uint64_t)upper - 1 - (uint64_t)lower) % (uint64_t)step);
  }
  return range;
}

static th_affine_range exactly(int64_t constant) {
  return (th_affine_range){true, constant, constant, greatest_common_divisor(constant, 0)};
}

static th_affine_range add(th_affine_range a, th_affine_range b) {
  th_affine_range sum = {.divisor = greatest_common_divisor(a.divisor, b.divisor)};
  sum.is_bounded = a.is_bounded && b.is_bounded && th_checked_add(a.least, b.least, &sum.least) &&
                   th_checked_add(a.greatest, b.greatest, &sum.greatest);
  return sum;
}

static th_affine_range scale(th_affine_range a, int64_t factor) {
  th_affine_range product = anything;
  if (!th_checked_multiply(a.divisor, exactly(factor).divisor, &product.divisor))
    product.divisor = 1;
  product.is_bounded =
      a.is_bounded &&
      th_checked_multiply(factor < 0 ? a.greatest : a.least, factor, &product.least) &&
      th_checked_multiply(factor < 0 ? a.least : a.greatest, factor, &product.greatest);
  return product;
}

static th_affine_range divide(th_affine_class kind, th_affine_range a, int64_t divisor) {
  if (kind == TH_AFFINE_MOD) {
    if (a.divisor % divisor == 0)
      return exactly(0);
    bool wraps =
        !a.is_bounded || th_floor_div(a.least, divisor) != th_floor_div(a.greatest, divisor);
    return (th_affine_range){true, wraps ? 0 : th_floor_mod(a.least, divisor),
                             wraps ? divisor - 1 : th_floor_mod(a.greatest, divisor),
                             greatest_common_divisor(a.divisor, divisor)};
  }
  int64_t (*round)(int64_t, int64_t) = kind == TH_AFFINE_FLOOR_DIV ? th_floor_div : th_ceil_div;
  return a.is_bounded
             ? (th_affine_range){true, round(a.least, divisor), round(a.greatest, divisor), 1}
             : anything;
}

// (a + b) floordiv 32  =>  a floordiv 32, if 32 divides a and b is within [0, 32)
// (a + b) mod 32       =>  b mod 32,      if 32 divides a
static th_affine *drop_term(th_affine_class kind, int64_t divisor, const th_narrowed terms[2]) {
  for (int i = 0; i < 2; i++) {
    th_affine_range a = terms[i].range, b = terms[!i].range;
    if (kind == TH_AFFINE_MOD && a.divisor % divisor == 0)
      return terms[!i].expr;
    if (kind == TH_AFFINE_FLOOR_DIV && a.divisor && divisor % a.divisor == 0 && b.is_bounded &&
        b.least >= 0 && b.greatest < a.divisor)
      return terms[i].expr;
  }
  return NULL;
}

// Also stores the two sides of a binary expression, as they were narrowed.
static th_narrowed narrow(const th_affine_ranges *ranges, th_affine *expr, th_narrowed sides[2]) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind == TH_AFFINE_CONSTANT)
    return (th_narrowed){expr, exactly(th_affine_value(expr))};
  if (kind < TH_AFFINE_ADD)
    return (th_narrowed){
        expr, (kind == TH_AFFINE_DIM ? ranges->dims : ranges->symbols)[th_affine_value(expr)]};

  th_narrowed terms[2];
  sides[1] = narrow(ranges, th_affine_rhs(expr), terms);
  sides[0] = narrow(ranges, th_affine_lhs(expr), terms);
  th_affine *lhs = sides[0].expr, *rhs = sides[1].expr;
  int64_t constant = th_affine_value(rhs);
  th_affine_range range = anything, left = sides[0].range;
  if (kind == TH_AFFINE_ADD) {
    range = add(left, sides[1].range);
  } else if (th_affine_kind(rhs) == TH_AFFINE_CONSTANT && kind == TH_AFFINE_MUL) {
    range = scale(left, constant);
  } else if (th_affine_kind(rhs) == TH_AFFINE_CONSTANT && constant > 0) {
    range = divide(kind, left, constant);
    if (range.is_bounded && range.least == range.greatest)
      return (th_narrowed){th_affine_get_constant(ranges->context, range.least),
                           exactly(range.least)};
    if (kind == TH_AFFINE_MOD && left.is_bounded && left.least >= 0 && left.greatest < constant)
      return sides[0];
    bool is_sum = th_affine_kind(th_affine_lhs(expr)) == TH_AFFINE_ADD;
    th_affine *shorter = is_sum ? drop_term(kind, constant, terms) : NULL;
    lhs = shorter ? shorter : lhs;
  }
  return (th_narrowed){th_affine_get_binary(kind, lhs, rhs), range};
}

th_narrowed th_affine_narrow(const th_affine_ranges *ranges, th_affine *expr) {
  th_narrowed sides[2];
  return narrow(ranges, expr, sides);
}
