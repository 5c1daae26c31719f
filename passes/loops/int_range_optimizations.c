// --int-range-optimizations: inside loops, drops the comparisons and clamps that the ranges of
// their operands decide. A loop's counter starts it off:
//
//   for (i = 0; i < 100; i++) a[min(max(i < 0 ? i + 100 : i, 0), 99)]   =>   a[i]
//
// JAX indexes like that, and libtcc would run every step of it.
#include "dialects/arith/arith.h"
#include "dialects/scf/scf.h"
#include "ir/context.h"
#include "ir/op.h"
#include "loops/passes.h"
#include "support/ints.h"
#include "support/map.h"

// Of a value read as signed. Both ends are included.
typedef struct {
  int64_t least, greatest;
} range;

typedef struct {
  th_arena arena;
  th_builder *builder;
  th_map ranges;
} folder;

// 0 for all but scalar integers and indices.
static int width_of(th_value *value) {
  int kind = th_type_kind(value->type);
  int width = kind == TH_TYPE_INTEGER ? th_type_width(value->type) : 0;
  return kind == TH_TYPE_INDEX ? 64 : width <= 64 ? width : 0;
}

static range full_range(th_value *value) {
  int width = width_of(value);
  int64_t greatest = width ? INT64_MAX >> (64 - width) : INT64_MAX;
  return (range){-greatest - 1, greatest};
}

static range range_of(const folder *fold, th_value *value) {
  int64_t constant;
  if (width_of(value) && th_arith_match_int(value, &constant)) {
    constant = width_of(value) == 1 ? -(constant != 0) : constant;
    return (range){constant, constant};
  }
  const range *known = th_map_get(&fold->ranges, value);
  return known ? *known : full_range(value);
}

// A range that the type cannot hold has wrapped, and says nothing.
static void set_range(folder *fold, th_value *value, range found) {
  range full = full_range(value);
  if (width_of(value) && full.least <= found.least && found.least <= found.greatest &&
      found.greatest <= full.greatest)
    th_map_put(&fold->arena, &fold->ranges, value,
               th_arena_copy(&fold->arena, &found, sizeof found));
}

static bool is_only(range a, int64_t value) { return a.least == value && a.greatest == value; }

// ---- Counters

// Narrows `counter`, the range of `value`, to where `condition` holds.
static void assume(const folder *fold, th_value *condition, th_value *value, range *counter) {
  th_op *op = th_value_op(condition);
  if (th_op_kind(op) == TH_ARITH_ANDI) {
    for (int i = 0; i < 2; i++)
      if (th_op_kind(th_value_op(op->operands[i])) == TH_ARITH_CMPI)
        assume(fold, op->operands[i], value, counter);
  } else if (th_op_kind(op) == TH_ARITH_CMPI && op->operands[0] == value) {
    range limit = range_of(fold, op->operands[1]);
    int predicate = th_arith_predicate(op);
    if ((predicate == TH_CMPI_SLT && limit.greatest > INT64_MIN) || predicate == TH_CMPI_SLE)
      counter->greatest = th_min(counter->greatest, limit.greatest - (predicate == TH_CMPI_SLT));
    if ((predicate == TH_CMPI_SGT && limit.least < INT64_MAX) || predicate == TH_CMPI_SGE)
      counter->least = th_max(counter->least, limit.least + (predicate == TH_CMPI_SGT));
  }
}

// The constant by which `next` exceeds `counter`, or 0.
static int64_t step_of(th_value *next, th_value *counter) {
  th_op *op = th_value_op(next);
  int kind = th_op_kind(op);
  int64_t step;
  if ((kind != TH_ARITH_ADDI && kind != TH_ARITH_SUBI) || op->operands[0] != counter ||
      !th_arith_match_int(op->operands[1], &step) || step == INT64_MIN)
    return 0;
  return kind == TH_ARITH_ADDI ? step : -step;
}

// The argument of the loop's first block that is passed on as argument `i` of its second, or NULL.
static th_value *tested_as(th_op *loop, int i) {
  th_block *before = th_op_body(loop, 0);
  th_value *tested = before->last->operands[1 + i];
  return width_of(tested) > 1 && !th_value_op(tested) && th_value_block(tested) == before ? tested
                                                                                          : NULL;
}

// The condition bounds a counter at one end. If it cannot wrap there, its start bounds the other.
// Returns the most steps that the counter allows before the last round, or INT64_MAX.
static int64_t bound_by_condition(folder *fold, th_op *loop, th_value *counter, th_value *tested) {
  range full = full_range(counter), found = full;
  range start = range_of(fold, loop->operands[tested->index]);
  int64_t step = step_of(th_op_body(loop, 1)->last->operands[tested->index], counter), length;
  assume(fold, th_op_body(loop, 0)->last->operands[0], tested, &found);
  bool rises = step > 0 && found.greatest <= full.greatest - step;
  bool falls = step < 0 && found.least >= full.least - step;
  found.least = rises ? th_max(found.least, start.least) : found.least;
  found.greatest = falls ? th_min(found.greatest, start.greatest) : found.greatest;
  set_range(fold, counter, found);
  return (rises || falls) && found.least > INT64_MIN &&
                 th_checked_add(found.greatest, -found.least, &length) && length >= 0
             ? length / (rises ? step : -step)
             : INT64_MAX;
}

// A counter that the condition does not test goes as far as the number of steps lets it.
static void bound_by_steps(folder *fold, th_op *loop, th_value *counter, th_value *tested,
                           int64_t steps) {
  range found = range_of(fold, loop->operands[tested->index]);
  int64_t step = step_of(th_op_body(loop, 1)->last->operands[tested->index], counter), way;
  int64_t *end = step > 0 ? &found.greatest : &found.least;
  range known = range_of(fold, counter), full = full_range(counter);
  if (step && th_checked_multiply(steps, step > 0 ? step : -step, &way) &&
      th_checked_add(*end, step > 0 ? way : -way, end) && full.least <= *end &&
      *end <= full.greatest)
    set_range(fold, counter,
              (range){th_max(known.least, found.least), th_min(known.greatest, found.greatest)});
}

static void find_while_counters(folder *fold, th_op *loop) {
  th_values counters = th_block_arguments(th_op_body(loop, 1));
  int64_t steps = INT64_MAX;
  for (int i = 0; i < counters.count; i++)
    if (tested_as(loop, i))
      steps = th_min(steps, bound_by_condition(fold, loop, counters.at[i], tested_as(loop, i)));
  for (int i = 0; i < counters.count && steps < INT64_MAX; i++)
    if (tested_as(loop, i))
      bound_by_steps(fold, loop, counters.at[i], tested_as(loop, i), steps);
}

static void find_for_counter(folder *fold, th_op *loop) {
  int64_t upper = range_of(fold, loop->operands[TH_SCF_UPPER]).greatest;
  if (upper > INT64_MIN)
    set_range(fold, th_op_body(loop, 0)->arguments.at[0],
              (range){range_of(fold, loop->operands[TH_SCF_LOWER]).least, upper - 1});
}

// ---- Ops

// 1 if a < b for sure, 0 if surely not, else -1.
static int decide_less(range a, range b) {
  return a.greatest < b.least ? 1 : a.least >= b.greatest ? 0 : -1;
}

static int negate(int decision) { return decision < 0 ? -1 : !decision; }

static int decide(int predicate, range a, range b) {
  if (predicate >= TH_CMPI_ULT && (a.least < 0 || b.least < 0))
    return -1;
  switch (predicate) {
  case TH_CMPI_EQ:
  case TH_CMPI_NE:
    return a.greatest < b.least || b.greatest < a.least    ? predicate == TH_CMPI_NE
           : is_only(a, b.least) && is_only(b, b.greatest) ? predicate == TH_CMPI_EQ
                                                           : -1;
  case TH_CMPI_SLT:
  case TH_CMPI_ULT: return decide_less(a, b);
  case TH_CMPI_SGT:
  case TH_CMPI_UGT: return decide_less(b, a);
  case TH_CMPI_SGE:
  case TH_CMPI_UGE: return negate(decide_less(a, b));
  default: return negate(decide_less(b, a));
  }
}

static th_value *fold_compare(folder *fold, th_op *op, range a, range b) {
  int decision = decide(th_arith_predicate(op), a, b);
  if (decision < 0)
    return NULL;
  th_builder_stand_in(fold->builder, op);
  return th_arith_constant(fold->builder, th_attr_get_bool(th_op_context(op), decision));
}

// Returns a value that the op equals, or else NULL after setting what is `found` of its range.
static th_value *fold_binary(folder *fold, th_op *op, range *found) {
  th_value *lhs = op->operands[0], *rhs = op->operands[1];
  range a = range_of(fold, lhs), b = range_of(fold, rhs), result;
  int kind = th_op_kind(op);
  switch (kind) {
  case TH_ARITH_CMPI: return fold_compare(fold, op, a, b);
  case TH_ARITH_ADDI:
    if (th_checked_add(a.least, b.least, &result.least) &&
        th_checked_add(a.greatest, b.greatest, &result.greatest))
      *found = result;
    return is_only(a, 0) ? rhs : is_only(b, 0) ? lhs : NULL;
  case TH_ARITH_SUBI:
    if (b.least > INT64_MIN && th_checked_add(a.least, -b.greatest, &result.least) &&
        th_checked_add(a.greatest, -b.least, &result.greatest))
      *found = result;
    return NULL;
  case TH_ARITH_MULI:
    if (a.least >= 0 && b.least >= 0 &&
        th_checked_multiply(a.greatest, b.greatest, &result.greatest))
      *found = (range){a.least * b.least, result.greatest};
    return NULL;
  case TH_ARITH_DIVSI:
  case TH_ARITH_REMSI:
    if (a.least >= 0 && b.least > 0)
      *found = (range){0, kind == TH_ARITH_DIVSI ? a.greatest / b.least : b.greatest - 1};
    return NULL;
  case TH_ARITH_ANDI:
    return is_only(a, -1) || is_only(b, 0) ? rhs : is_only(b, -1) || is_only(a, 0) ? lhs : NULL;
  case TH_ARITH_MINUI:
  case TH_ARITH_MINSI:
    if (kind == TH_ARITH_MINUI && (a.least < 0 || b.least < 0))
      return NULL;
    *found = (range){th_min(a.least, b.least), th_min(a.greatest, b.greatest)};
    return a.greatest <= b.least ? lhs : b.greatest <= a.least ? rhs : NULL;
  case TH_ARITH_MAXSI:
    *found = (range){th_max(a.least, b.least), th_max(a.greatest, b.greatest)};
    return a.least >= b.greatest ? lhs : b.least >= a.greatest ? rhs : NULL;
  default: return NULL;
  }
}

static th_value *fold_value(folder *fold, th_op *op, range *found) {
  range first = range_of(fold, op->operands[0]);
  switch (th_op_kind(op)) {
  case TH_ARITH_SELECT: {
    range a = range_of(fold, op->operands[1]), b = range_of(fold, op->operands[2]);
    *found = (range){th_min(a.least, b.least), th_max(a.greatest, b.greatest)};
    return first.least == first.greatest ? op->operands[first.least ? 1 : 2] : NULL;
  }
  case TH_ARITH_EXTUI:
  case TH_ARITH_INDEX_CASTUI: *found = first.least >= 0 ? first : *found; return NULL;
  case TH_ARITH_EXTSI:
  case TH_ARITH_INDEX_CAST:
  case TH_ARITH_TRUNCI: *found = first; return NULL;
  default: return op->operand_count == 2 ? fold_binary(fold, op, found) : NULL;
  }
}

static void fold_op(folder *fold, th_op *op) {
  range found = {1, 0};
  th_value *equal = fold_value(fold, op, &found);
  if (equal)
    th_op_replace(op, TH_VALUES(equal));
  else
    set_range(fold, op->results[0], found);
}

static void inline_if_taken(const folder *fold, th_op *branch) {
  if (!is_only(range_of(fold, branch->operands[0]), -1))
    return;
  th_block *then = th_op_body(branch, 0);
  while (then->first != then->last)
    th_op_move(then->first, th_before(branch));
  th_op_replace(branch, th_op_operands(then->last));
}

static void fold_within(folder *fold, th_op *parent, bool is_in_loop) {
  if (th_op_kind(parent) == TH_SCF_WHILE)
    find_while_counters(fold, parent);
  if (th_op_kind(parent) == TH_SCF_FOR)
    find_for_counter(fold, parent);
  is_in_loop |= th_op_kind(parent) == TH_SCF_WHILE || th_op_kind(parent) == TH_SCF_FOR;
  for (int i = 0; i < th_op_regions(parent).count; i++) {
    TH_EACH_BLOCK (block, th_op_regions(parent).at[i]) {
      TH_EACH_OP_SAFE (op, block) {
        int kind = th_op_kind(op);
        if (op->extras)
          fold_within(fold, op, is_in_loop);
        if (is_in_loop && kind == TH_SCF_IF)
          inline_if_taken(fold, op);
        else if (is_in_loop && kind > TH_ARITH_CONSTANT && kind <= TH_ARITH_BITCAST &&
                 op->result_count == 1 && width_of(op->operands[0]))
          fold_op(fold, op);
      }
      if (!is_in_loop)
        continue;
      TH_EACH_OP_REVERSE (op, block)
        if (op->result_count && th_op_is_dead(op))
          th_op_erase(op);
    }
  }
}

static bool run(th_pass *pass, th_op *function) {
  th_context *context = th_pass_context(pass);
  folder fold = {th_context_scratch(context), .builder = th_builder_create(context)};
  fold_within(&fold, function, false);
  th_builder_destroy(fold.builder);
  th_arena_free(&fold.arena);
  return true;
}

const th_pass_def th_int_range_optimizations_pass = {
    "int-range-optimizations", "Drop the comparisons and clamps that a loop's counter decides",
    .run = run, .anchor = "func.func"};
