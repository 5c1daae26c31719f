// A map is rebuilt in three steps. Each operand becomes an expression over a new list of operands;
// the results are rewritten with those and brought to the form of a sum of terms; and the new
// operands that no result uses are dropped. The output is in the order that MLIR gives it.
//
// Only small maps are composed, so that a long chain of ops cannot grow one without end.
#include "dialects/affine/maps.h"

#include "dialects/affine/families.h"
#include "dialects/affine/ranges.h"
#include "dialects/arith/arith.h"
#include "ir/affine.h"
#include "support/ints.h"
#include "tinyhlo/attr.h"

#include <string.h>

enum { MAX_COMPOSED_NODES = 64, MAX_MERGED_RESULTS = 8, MAX_TERMS = 32 };

// ---- Sums of terms

typedef struct {
  th_affine *atom; // a dimension, a symbol, or something that is not linear
  int64_t factor;
} term;

typedef struct {
  term terms[MAX_TERMS];
  int count;
  int64_t constant;
} sum;

static bool is_constant(th_affine *expr) { return th_affine_kind(expr) == TH_AFFINE_CONSTANT; }

// Dimensions, then symbols, then the rest.
static int64_t rank_of(th_affine *atom) {
  th_affine_class kind = th_affine_kind(atom);
  return kind >= TH_AFFINE_ADD ? INT64_MAX : ((int64_t)kind << 32) + th_affine_value(atom);
}

static bool add_term(sum *total, th_affine *atom, int64_t factor) {
  for (int i = 0; i < total->count; i++)
    if (total->terms[i].atom == atom)
      return th_checked_add(total->terms[i].factor, factor, &total->terms[i].factor);
  if (total->count == MAX_TERMS)
    return false;
  int place = total->count++;
  for (; place && rank_of(total->terms[place - 1].atom) > rank_of(atom); place--)
    total->terms[place] = total->terms[place - 1];
  total->terms[place] = (term){atom, factor};
  return true;
}

// a + b mod n  =>  a + b, which leaves the same remainder
static th_affine *drop_remainders(th_affine *expr, th_affine *divisor) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind == TH_AFFINE_MOD && th_affine_rhs(expr) == divisor)
    return th_affine_lhs(expr);
  if (kind != TH_AFFINE_ADD && kind != TH_AFFINE_MUL)
    return expr;
  th_affine *rhs = th_affine_rhs(expr);
  return th_affine_get_binary(kind, drop_remainders(th_affine_lhs(expr), divisor),
                              kind == TH_AFFINE_ADD ? drop_remainders(rhs, divisor) : rhs);
}

// Recognises x - x mod n.
static bool is_multiple(th_context *context, th_affine *expr, th_affine *divisor) {
  th_affine *rest = drop_remainders(expr, divisor);
  return rest != expr &&
         th_affine_collect_terms(context, rest) == th_affine_get_constant(context, 0);
}

// Adds `expr` * `factor`. Fails if a number overflows or the terms are too many.
static bool add_to_sum(th_context *context, sum *total, th_affine *expr, int64_t factor) {
  th_affine_class kind = th_affine_kind(expr);
  int64_t product;
  if (kind == TH_AFFINE_CONSTANT)
    return th_checked_multiply(th_affine_value(expr), factor, &product) &&
           th_checked_add(total->constant, product, &total->constant);
  if (kind < TH_AFFINE_ADD)
    return add_term(total, expr, factor);
  th_affine *lhs = th_affine_lhs(expr), *rhs = th_affine_rhs(expr);
  if (kind == TH_AFFINE_ADD)
    return add_to_sum(context, total, lhs, factor) && add_to_sum(context, total, rhs, factor);
  if (kind == TH_AFFINE_MUL && is_constant(rhs))
    return th_checked_multiply(th_affine_value(rhs), factor, &product) &&
           add_to_sum(context, total, lhs, product);
  if (kind == TH_AFFINE_MOD && is_multiple(context, lhs, rhs))
    return true;
  th_affine *atom = th_affine_get_binary(kind, th_affine_collect_terms(context, lhs),
                                         th_affine_collect_terms(context, rhs));
  return atom == expr ? add_term(total, atom, factor) : add_to_sum(context, total, atom, factor);
}

static bool to_sum(th_context *context, th_affine *expr, sum *total) {
  total->count = 0;
  total->constant = 0;
  return add_to_sum(context, total, expr, 1);
}

static th_affine *from_sum(th_context *context, const sum *total) {
  th_affine *expr = NULL;
  for (int i = 0; i < total->count; i++) {
    th_affine *part = total->terms[i].atom;
    if (total->terms[i].factor != 1)
      part = th_affine_get_binary(TH_AFFINE_MUL, part,
                                  th_affine_get_constant(context, total->terms[i].factor));
    expr = expr ? th_affine_get_binary(TH_AFFINE_ADD, expr, part) : part;
  }
  if (expr && !total->constant)
    return expr;
  th_affine *constant = th_affine_get_constant(context, total->constant);
  return expr ? th_affine_get_binary(TH_AFFINE_ADD, expr, constant) : constant;
}

th_affine *th_affine_collect_terms(th_context *context, th_affine *expr) {
  sum total;
  return th_affine_kind(expr) >= TH_AFFINE_ADD && to_sum(context, expr, &total)
             ? from_sum(context, &total)
             : expr;
}

// ---- The new operands

enum { DIMS, SYMBOLS };

typedef struct {
  th_context *context;
  int kind;
  th_value *operands[2][TH_MAX_MAP_OPERANDS];
  int counts[2];
  th_affine *results[TH_MAX_MAP_RESULTS];
  int result_count;
} rebuilder;

static bool is_small(th_attr *map) {
  th_affines results = th_affine_map_results(map);
  int nodes = 0;
  for (int i = 0; i < results.count && nodes <= MAX_COMPOSED_NODES; i++)
    nodes += th_affine_size(results.at[i]);
  return nodes <= MAX_COMPOSED_NODES;
}

static th_affine *variable(th_context *context, int list, int position) {
  return list == SYMBOLS ? th_affine_get_symbol(context, position)
                         : th_affine_get_dim(context, position);
}

// What is defined outside all loops of a function is a symbol, wherever it was given.
static th_affine *use_value(rebuilder *self, th_value *value, bool is_symbol) {
  int64_t constant;
  if (th_arith_match_int(value, &constant))
    return th_affine_get_constant(self->context, constant);
  int list = is_symbol || th_affine_is_top_level(value) ? SYMBOLS : DIMS;
  int position = 0;
  while (position < self->counts[list] && self->operands[list][position] != value)
    position++;
  if (position == self->counts[list])
    self->operands[list][self->counts[list]++] = value;
  return variable(self->context, list, position);
}

// Whether the op's map may be taken into the one being rebuilt, which has `reserved` more operands.
static bool can_absorb(const rebuilder *self, th_op *op, int kind, int reserved) {
  return th_op_kind(op) == kind && is_small(th_op_attr(op, "map")) &&
         self->counts[DIMS] + self->counts[SYMBOLS] + th_op_operands(op).count + reserved <=
             TH_MAX_MAP_OPERANDS;
}

// Stores the results of the op's map over the new operands. For a symbol all of them are symbols.
static void absorb(rebuilder *self, th_op *op, bool is_symbol, th_affine **results) {
  th_attr *map = th_op_attr(op, "map");
  th_values operands = th_op_operands(op);
  th_affine *exprs[TH_MAX_MAP_OPERANDS];
  int dims = th_affine_map_dims(map);
  for (int i = 0; i < operands.count; i++)
    exprs[i] = use_value(self, operands.at[i], is_symbol || i >= dims);
  for (int i = 0; i < th_affine_map_results(map).count; i++)
    results[i] = th_affine_substitute(th_affine_map_results(map).at[i], (th_affines){exprs, dims},
                                      (th_affines){exprs + dims, operands.count - dims});
}

static void rewrite_results(rebuilder *self, th_attr *map, th_values operands) {
  int dims = th_affine_map_dims(map), symbols = operands.count - dims;
  bool composes = is_small(map);
  th_affine *exprs[TH_MAX_MAP_OPERANDS];
  for (int step = 0; step < operands.count; step++) {
    int i = step < symbols ? dims + step : step - symbols;
    th_op *definer = th_value_op(operands.at[i]);
    if (composes && can_absorb(self, definer, TH_AFFINE_APPLY, operands.count - step))
      absorb(self, definer, i >= dims, &exprs[i]);
    else
      exprs[i] = use_value(self, operands.at[i], i >= dims);
  }
  th_affines results = th_affine_map_results(map);
  for (int i = 0; i < results.count; i++)
    self->results[self->result_count++] = th_affine_substitute(
        results.at[i], (th_affines){exprs, dims}, (th_affines){exprs + dims, symbols});
}

// min(min(a, b), c)  =>  min(c, a, b)
static void merge_nested(rebuilder *self) {
  for (int i = self->result_count - 1; i >= 0; i--) {
    th_affine_class kind = th_affine_kind(self->results[i]);
    if (kind != TH_AFFINE_DIM && kind != TH_AFFINE_SYMBOL)
      continue;
    int list = kind == TH_AFFINE_SYMBOL ? SYMBOLS : DIMS;
    th_op *inner = th_value_op(self->operands[list][th_affine_value(self->results[i])]);
    if (!can_absorb(self, inner, self->kind, 0))
      continue;
    int count = th_affine_map_results(th_op_attr(inner, "map")).count;
    if (self->result_count - 1 + count > MAX_MERGED_RESULTS)
      continue;
    self->results[i] = self->results[--self->result_count];
    absorb(self, inner, list == SYMBOLS, &self->results[self->result_count]);
    self->result_count += count;
  }
}

// ---- The results of a minimum or maximum

// The next term at or after `*index` whose factor is not 0, or NULL.
static const term *next_term(const sum *total, int *index) {
  while (*index < total->count && !total->terms[*index].factor)
    ++*index;
  return *index < total->count ? &total->terms[(*index)++] : NULL;
}

// Compares the factors of two sums, dimensions first. Returns 0 only if the terms are the same, and
// 1 for terms that have no order.
static int compare_terms(const sum *a, const sum *b) {
  for (int i = 0, j = 0;;) {
    const term *left = next_term(a, &i), *right = next_term(b, &j);
    if (!left && !right)
      return 0;
    if (left && right && left->atom == right->atom) {
      if (left->factor != right->factor)
        return left->factor < right->factor ? -1 : 1;
    } else if (left && (!right || rank_of(left->atom) < rank_of(right->atom))) {
      return left->factor < 0 ? -1 : 1;
    } else {
      return left && rank_of(left->atom) == rank_of(right->atom) ? 1 : right->factor > 0 ? -1 : 1;
    }
  }
}

static bool is_linear(const sum *total) {
  return !total->count || rank_of(total->terms[total->count - 1].atom) != INT64_MAX;
}

// Of two results that differ by a constant, one never counts. Only linear results can be sorted.
static void prune_results(rebuilder *self, bool sorts) {
  sum sums[TH_MAX_MAP_RESULTS];
  for (int i = 0; i < self->result_count; i++) {
    if (!to_sum(self->context, self->results[i], &sums[i]))
      return;
    sorts &= is_linear(&sums[i]);
  }
  sum *kept[TH_MAX_MAP_RESULTS];
  int count = 0;
  for (sum *next = sums; next < sums + self->result_count; next++) {
    int place = 0;
    while (place < count && compare_terms(kept[place], next))
      place++;
    if (place == count) {
      for (count++; sorts && place && compare_terms(next, kept[place - 1]) < 0; place--)
        kept[place] = kept[place - 1];
      kept[place] = next;
    } else if ((next->constant < kept[place]->constant) == (self->kind == TH_AFFINE_MIN)) {
      kept[place] = next;
    }
  }
  self->result_count = count;
  for (int i = 0; i < count; i++)
    self->results[i] = from_sum(self->context, kept[i]);
}

// ---- The ranges of loop counters

// Whether a result with the range `a` makes one with the range `b` needless.
static bool beats(int kind, th_affine_range a, th_affine_range b) {
  return kind != TH_AFFINE_APPLY && a.is_bounded && b.is_bounded &&
         (kind == TH_AFFINE_MIN ? a.greatest <= b.least : a.least >= b.greatest);
}

static void narrow_results(rebuilder *self) {
  th_affine_range inputs[2][TH_MAX_MAP_OPERANDS];
  for (int list = DIMS; list <= SYMBOLS; list++)
    for (int i = 0; i < self->counts[list]; i++)
      inputs[list][i] = th_affine_range_of(self->operands[list][i]);
  th_affine_ranges ranges = {self->context, inputs[DIMS], inputs[SYMBOLS]};
  th_narrowed results[TH_MAX_MAP_RESULTS];
  int count = self->result_count;
  for (int i = 0; i < count; i++)
    results[i] = th_affine_narrow(&ranges, self->results[i]);

  // Of two that beat each other the first stays, unless the second is a constant.
  self->result_count = 0;
  for (int i = count - 1; i >= 0; i--)
    for (int j = 0; j < count && results[i].expr; j++)
      if (j != i && results[j].expr && beats(self->kind, results[j].range, results[i].range) &&
          !(is_constant(results[i].expr) && beats(self->kind, results[i].range, results[j].range)))
        results[i].expr = NULL;
  for (int i = 0; i < count; i++)
    if (results[i].expr)
      self->results[self->result_count++] = results[i].expr;
}

// ---- Putting it together

static void mark_used(th_affine *expr, uint64_t used[2]) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind >= TH_AFFINE_ADD) {
    mark_used(th_affine_lhs(expr), used);
    mark_used(th_affine_rhs(expr), used);
  } else if (kind != TH_AFFINE_CONSTANT) {
    used[kind == TH_AFFINE_SYMBOL ? SYMBOLS : DIMS] |= UINT64_C(1) << th_affine_value(expr);
  }
}

static void keep_used_operands(rebuilder *self, th_applied_map *applied) {
  uint64_t used[2] = {0, 0};
  for (int i = 0; i < self->result_count; i++)
    mark_used(self->results[i], used);
  th_affine *renamed[2][TH_MAX_MAP_OPERANDS];
  int kept[2] = {0, 0};
  applied->operand_count = 0;
  for (int list = DIMS; list <= SYMBOLS; list++) {
    for (int i = 0; i < self->counts[list]; i++) {
      if (used[list] >> i & 1) {
        renamed[list][i] = variable(self->context, list, kept[list]++);
        applied->operands[applied->operand_count++] = self->operands[list][i];
      }
    }
  }
  if (applied->operand_count < self->counts[DIMS] + self->counts[SYMBOLS])
    for (int i = 0; i < self->result_count; i++)
      self->results[i] =
          th_affine_substitute(self->results[i], (th_affines){renamed[DIMS], self->counts[DIMS]},
                               (th_affines){renamed[SYMBOLS], self->counts[SYMBOLS]});
  applied->map = th_attr_get_affine_map(self->context, kept[DIMS], kept[SYMBOLS],
                                        (th_affines){self->results, self->result_count});
}

static bool simplify(int kind, th_attr *map, th_values operands, bool sorts,
                     th_applied_map *simpler) {
  if (operands.count > TH_MAX_MAP_OPERANDS || th_affine_map_results(map).count > TH_MAX_MAP_RESULTS)
    return false;
  rebuilder self;
  self.context = th_attr_context(map);
  self.kind = kind;
  self.counts[DIMS] = self.counts[SYMBOLS] = self.result_count = 0;
  rewrite_results(&self, map, operands);
  narrow_results(&self);
  if (kind == TH_AFFINE_APPLY) {
    for (int i = 0; i < self.result_count; i++)
      self.results[i] = th_affine_collect_terms(self.context, self.results[i]);
  } else {
    merge_nested(&self);
    prune_results(&self, sorts);
  }
  keep_used_operands(&self, simpler);
  return simpler->map != map ||
         (operands.count &&
          memcmp(simpler->operands, operands.at, sizeof(th_value *) * operands.count) != 0);
}

bool th_affine_simplify_map(int kind, th_attr *map, th_values operands, th_applied_map *simpler) {
  return simplify(kind, map, operands, true, simpler);
}

bool th_affine_simplify_use(int kind, th_affine_use *use) {
  th_applied_map simpler;
  if (!simplify(kind, use->map, use->operands, false, &simpler) ||
      !th_affine_use_is_valid((th_affine_use){simpler.map, th_applied_operands(&simpler)}))
    return false;
  use->map = simpler.map;
  use->operands =
      th_values_concat(th_attr_context(use->map), th_applied_operands(&simpler), (th_values){0});
  return true;
}
