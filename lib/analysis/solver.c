// The one file that knows isl. A question becomes a set of integer points, whose first coordinate
// is the expression asked about. The variables' facts are added one by one, operands before their
// users, each as the exact union of its cases. A variable has a coordinate only from its first
// mention to its last, and is then projected out, so a long chain of ops needs few at a time.
//
// Once the budget is spent every isl call fails and yields NULL, which isl passes on quietly.
#include "analysis/solver.h"

#include "ir/affine.h"
#include "ir/context.h"
#include "support/ints.h"
#include "tinyhlo/op.h"
#include "tinyhlo/type.h"

#include <isl/aff.h>
#include <isl/constraint.h>
#include <isl/ilp.h>
#include <isl/options.h>
#include <isl/set.h>
#include <isl/space.h>
#include <isl/val.h>

_Static_assert(sizeof(long) == sizeof(int64_t), "isl takes and gives its integers as long");

enum { MAX_QUOTIENTS = 12 };
// The big numbers under isl end the process if they run out of memory, so a question starts only
// with this much to spare.
enum { LEAST_ROOM = 16 << 20 };

typedef TH_VECTOR(int) numbers;

typedef struct {
  th_bounds *bounds;
  th_arena arena;
  isl_ctx *isl;
  isl_set *set;
  numbers columns; // the variable of each coordinate; -1 for the first
  int64_t weight;  // how much dearer than the simplest its operations have become
} solver;

// ---- From facts to sets

static void list_variables(solver *self, th_affine *expr, numbers *list) {
  if (th_affine_kind(expr) == TH_AFFINE_SYMBOL) {
    TH_PUSH(&self->arena, list, (int)th_affine_value(expr));
  } else if (th_affine_kind(expr) >= TH_AFFINE_ADD) {
    list_variables(self, th_affine_lhs(expr), list);
    list_variables(self, th_affine_rhs(expr), list);
  }
}

static int column_of(const solver *self, int variable) {
  for (int i = 0; i < self->columns.count; i++)
    if (self->columns.at[i] == variable)
      return i;
  return -1;
}

// A size is never negative, and an i1 is 0 or 1.
static void ensure_column(solver *self, int number) {
  if (number == TH_ASSUMPTIONS || column_of(self, number) >= 0)
    return;
  const th_variable *variable = self->bounds->variables.at[number];
  bool is_bit = !variable->value || th_type_is_int(th_value_type(variable->value), 1);
  int column = self->columns.count;
  TH_PUSH(&self->arena, &self->columns, number);
  self->set = isl_set_add_dims(self->set, isl_dim_set, 1);
  if (is_bit || variable->dimension != TH_NO_DIMENSION)
    self->set = isl_set_lower_bound_si(self->set, isl_dim_set, column, 0);
  if (is_bit)
    self->set = isl_set_upper_bound_si(self->set, isl_dim_set, column, 1);
}

static isl_local_space *local_space(const solver *self) {
  return isl_local_space_from_space(isl_set_get_space(self->set));
}

static isl_aff *coordinate(const solver *self, int column) {
  return isl_aff_var_on_domain(local_space(self), isl_dim_set, column);
}

// The only value that `aff` takes in the set so far, or NULL.
static isl_val *fixed_value(const solver *self, isl_aff *aff) {
  if (isl_aff_is_cst(aff) == isl_bool_true)
    return isl_aff_get_constant_val(aff);
  isl_val *least = isl_set_min_val(self->set, aff), *greatest = isl_set_max_val(self->set, aff);
  bool is_fixed = isl_val_eq(least, greatest) == isl_bool_true;
  isl_val_free(greatest);
  return is_fixed ? least : isl_val_free(least);
}

// Takes both operands.
static isl_aff *multiply(const solver *self, isl_aff *lhs, isl_aff *rhs) {
  isl_val *factor = fixed_value(self, rhs);
  if (factor) {
    isl_aff_free(rhs);
    return isl_aff_scale_val(lhs, factor);
  }
  factor = fixed_value(self, lhs);
  isl_aff_free(lhs);
  return factor ? isl_aff_scale_val(rhs, factor) : isl_aff_free(rhs);
}

static isl_aff *divide(const solver *self, th_affine_class kind, isl_aff *lhs, isl_aff *rhs) {
  isl_val *divisor = fixed_value(self, rhs);
  isl_aff_free(rhs);
  if (!divisor || isl_val_is_pos(divisor) != isl_bool_true) {
    isl_val_free(divisor);
    return isl_aff_free(lhs);
  }
  if (kind == TH_AFFINE_MOD)
    return isl_aff_mod_val(lhs, divisor);
  isl_aff *quotient = isl_aff_scale_down_val(lhs, divisor);
  return kind == TH_AFFINE_FLOOR_DIV ? isl_aff_floor(quotient) : isl_aff_ceil(quotient);
}

// NULL if `expr` is not affine, even given what the set says of its factors and divisors.
static isl_aff *to_isl(const solver *self, th_affine *expr) {
  th_affine_class kind = th_affine_kind(expr);
  if (kind == TH_AFFINE_CONSTANT)
    return isl_aff_val_on_domain(local_space(self),
                                 isl_val_int_from_si(self->isl, th_affine_value(expr)));
  if (kind == TH_AFFINE_SYMBOL)
    return coordinate(self, column_of(self, (int)th_affine_value(expr)));
  if (kind == TH_AFFINE_DIM)
    return NULL;
  isl_aff *lhs = to_isl(self, th_affine_lhs(expr));
  isl_aff *rhs = lhs ? to_isl(self, th_affine_rhs(expr)) : NULL;
  if (!rhs)
    return isl_aff_free(lhs);
  if (kind == TH_AFFINE_ADD)
    return isl_aff_add(lhs, rhs);
  return kind == TH_AFFINE_MUL ? multiply(self, lhs, rhs) : divide(self, kind, lhs, rhs);
}

// The points at which `aff`, which this takes, is 0 or at least 0.
static isl_basic_set *where(isl_aff *aff, bool is_equality) {
  return isl_basic_set_from_constraint(is_equality ? isl_equality_from_aff(aff)
                                                   : isl_inequality_from_aff(aff));
}

static void add_facts(solver *self, const th_variable *variable) {
  isl_set *cases = isl_set_empty(isl_set_get_space(self->set));
  for (int i = 0; i <= variable->facts.count; i++) {
    isl_basic_set *points = isl_basic_set_universe(isl_set_get_space(self->set));
    for (; i < variable->facts.count && variable->facts.at[i].expr; i++) {
      isl_aff *aff = to_isl(self, variable->facts.at[i].expr);
      if (aff)
        points = isl_basic_set_intersect(points, where(aff, variable->facts.at[i].is_equality));
    }
    cases = isl_set_union(cases, isl_set_from_basic_set(points));
  }
  self->set = isl_set_intersect(self->set, cases);
}

// ---- The order of the variables

typedef struct {
  numbers mentions; // the variables in its facts
  int visited;      // how many of those the search has been to
  int search;       // the latest that has reached it, counting from 1
  int height;       // of the longest chain of mentions from here
  int last_step;    // at which a fact mentions it
} node;

static void reach(solver *self, node *nodes, numbers *stack, int number, int search) {
  node *reached = &nodes[number];
  if (reached->search == search)
    return;
  const th_variable *variable = self->bounds->variables.at[number];
  for (int i = 0; !reached->search && i < variable->facts.count; i++)
    if (variable->facts.at[i].expr)
      list_variables(self, variable->facts.at[i].expr, &reached->mentions);
  reached->search = search;
  reached->visited = 0;
  TH_PUSH(&self->arena, stack, number);
}

// The variables that `roots` depend on, each after those that its facts mention.
static numbers search_from(solver *self, node *nodes, numbers roots, int search) {
  numbers order = {0}, stack = {0};
  for (int i = 0; i < roots.count; i++) {
    reach(self, nodes, &stack, roots.at[i], search);
    while (stack.count) {
      node *top = &nodes[TH_LAST(&stack)];
      if (top->visited < top->mentions.count) {
        reach(self, nodes, &stack, top->mentions.at[top->visited++], search);
      } else {
        int number = TH_POP(&stack);
        TH_PUSH(&self->arena, &order, number);
      }
    }
  }
  return order;
}

// Goes down the longest chain first, so that the short ones do not wait in the set meanwhile.
static numbers order_variables(solver *self, node *nodes, numbers roots) {
  numbers order = search_from(self, nodes, roots, 1);
  for (int step = 0; step < order.count; step++) {
    node *user = &nodes[order.at[step]];
    int *mentions = user->mentions.at, tallest = 0;
    for (int i = 0; i < user->mentions.count; i++) {
      int mention = mentions[i];
      if (nodes[mention].height > tallest) {
        tallest = nodes[mention].height;
        mentions[i] = mentions[0];
        mentions[0] = mention;
      }
    }
    user->height = tallest + 1;
  }

  order = search_from(self, nodes, roots, 2);
  for (int step = 0; step < order.count; step++) {
    node *user = &nodes[order.at[step]];
    user->last_step = step;
    for (int i = 0; i < user->mentions.count; i++)
      nodes[user->mentions.at[i]].last_step = step;
  }
  for (int i = 0; i < roots.count; i++)
    nodes[roots.at[i]].last_step = order.count;
  return order;
}

static void project_out_finished(solver *self, const node *nodes, int step, bool keeps_terms) {
  int kept = 1;
  for (int i = 1; i < self->columns.count; i++) {
    int number = self->columns.at[i];
    if (nodes[number].last_step > step ||
        (keeps_terms && self->bounds->variables.at[number]->is_term))
      self->columns.at[kept++] = number;
    else
      self->set = isl_set_project_out(self->set, isl_dim_set, kept, 1);
  }
  self->columns.count = kept;
  if (isl_set_n_basic_set(self->set) > 1)
    self->set = isl_set_coalesce(self->set);
}

static isl_stat count_quotients(isl_basic_set *piece, void *most) {
  *(int *)most = (int)th_max(*(int *)most, isl_basic_set_dim(piece, isl_dim_div));
  isl_basic_set_free(piece);
  return isl_stat_ok;
}

// isl counts operations, but not how large each is. So a wide set has fewer of them to spend, and
// one in which divisions have piled up is widened to what holds over the rationals.
static void limit_cost(solver *self) {
  int quotients = 0;
  isl_set_foreach_basic_set(self->set, count_quotients, &quotients);
  if (quotients > MAX_QUOTIENTS)
    self->set = isl_set_remove_redundancies(isl_set_remove_divs(self->set));
  self->weight = th_max(self->weight, (self->columns.count + quotients * quotients) / 4);
  isl_ctx_set_max_operations(self->isl, th_max(self->bounds->budget / (1 + self->weight), 1));
}

// Makes the set of the values of `goal`, and with `keeps_terms` of the terms beside them.
static solver start(th_bounds *bounds, th_affine *goal, bool keeps_terms) {
  th_bounds_explore(bounds, th_solve_interval);
  if (!th_system_has_room(LEAST_ROOM))
    th_heap_exhausted(&bounds->context->heap);
  solver self = {bounds, th_context_scratch(bounds->context), isl_ctx_alloc(), NULL, {0}, 0};
  if (!self.isl)
    return self;
  isl_options_set_on_error(self.isl, ISL_ON_ERROR_CONTINUE);
  self.set = isl_set_universe(isl_space_set_alloc(self.isl, 0, 1));
  TH_PUSH(&self.arena, &self.columns, -1);

  numbers roots = {0};
  TH_PUSH(&self.arena, &roots, TH_ASSUMPTIONS);
  list_variables(&self, goal, &roots);
  node *nodes = TH_NEW_ARRAY(&self.arena, node, bounds->variables.count);
  numbers order = order_variables(&self, nodes, roots);
  for (int step = 0; step < order.count && self.set; step++) {
    int number = order.at[step];
    ensure_column(&self, number);
    for (int i = 0; i < nodes[number].mentions.count; i++)
      ensure_column(&self, nodes[number].mentions.at[i]);
    limit_cost(&self);
    if (bounds->variables.at[number]->facts.count)
      add_facts(&self, bounds->variables.at[number]);
    project_out_finished(&self, nodes, step, keeps_terms);
  }

  isl_aff *value = self.set ? to_isl(&self, goal) : NULL;
  if (value) {
    isl_basic_set *equal = where(isl_aff_sub(value, coordinate(&self, 0)), true);
    self.set = isl_set_intersect(self.set, isl_set_from_basic_set(equal));
  }
  project_out_finished(&self, nodes, order.count, keeps_terms);
  return self;
}

// Returns whether the answers can be trusted.
static bool finish(solver *self) {
  bool is_sound = self->set && isl_ctx_last_error(self->isl) == isl_error_none;
  isl_set_free(self->set);
  isl_ctx_free(self->isl);
  th_arena_free(&self->arena);
  return is_sound;
}

// ---- Constant answers

// Takes `value`, and stores it if it is an integer that fits.
static bool take_integer(isl_val *value, int64_t *integer) {
  bool fits = isl_val_is_int(value) == isl_bool_true && isl_val_cmp_si(value, INT64_MIN) >= 0 &&
              isl_val_cmp_si(value, INT64_MAX) <= 0;
  *integer = fits ? isl_val_get_num_si(value) : 0;
  isl_val_free(value);
  return fits;
}

th_interval th_solve_interval(th_bounds *bounds, th_affine *expr) {
  if (th_affine_kind(expr) == TH_AFFINE_CONSTANT)
    return (th_interval){true, true, th_affine_value(expr), th_affine_value(expr)};
  solver self = start(bounds, expr, false);
  th_interval interval = {0};
  isl_aff *goal = coordinate(&self, 0);
  interval.has_least = take_integer(isl_set_min_val(self.set, goal), &interval.least);
  interval.has_greatest = take_integer(isl_set_max_val(self.set, goal), &interval.greatest);
  isl_aff_free(goal);
  return finish(&self) ? interval : (th_interval){0};
}

static bool can_have_sign(const solver *self, int sign) {
  isl_set *part = isl_set_copy(self->set);
  if (sign >= 0)
    part = isl_set_lower_bound_si(part, isl_dim_set, 0, sign);
  if (sign <= 0)
    part = isl_set_upper_bound_si(part, isl_dim_set, 0, sign);
  bool is_empty = isl_set_is_empty(part) == isl_bool_true;
  isl_set_free(part);
  return !is_empty;
}

th_verdict th_solve_relation(th_bounds *bounds, th_affine *difference,
                             th_relation relation_to_zero) {
  static const bool holds[][3] = {
      [TH_LESS] = {true, false, false},    [TH_LESS_EQUAL] = {true, true, false},
      [TH_EQUAL] = {false, true, false},   [TH_GREATER_EQUAL] = {false, true, true},
      [TH_GREATER] = {false, false, true},
  };
  solver self = start(bounds, difference, false);
  bool can_hold = false, can_fail = false;
  for (int sign = -1; sign <= 1; sign++)
    if (can_have_sign(&self, sign))
      *(holds[relation_to_zero][sign + 1] ? &can_hold : &can_fail) = true;
  if (!finish(&self) || (can_hold && can_fail))
    return TH_UNKNOWN;
  return can_fail ? TH_NEVER : TH_ALWAYS;
}

// ---- Answers in terms of other values. Here the terms are the set's parameters.

typedef struct {
  solver *solver;
  th_bound_kind kind;
  TH_VECTOR(th_affine *) found;
} search;

// `sum` + `term` * `factor`, which this takes. NULL if either is, or if the factor does not fit.
static th_affine *add_term(const solver *self, th_affine *sum, th_affine *term, isl_val *factor) {
  int64_t integer;
  bool fits = take_integer(factor, &integer);
  return fits && sum && term ? th_bounds_add_scaled(self->bounds, sum, term, integer) : NULL;
}

// The floor of `aff`, which this takes, or NULL if a number does not fit.
static th_affine *from_isl(const solver *self, isl_aff *aff) {
  th_bounds *bounds = self->bounds;
  int64_t denominator;
  bool fits = take_integer(isl_aff_get_denominator_val(aff), &denominator);
  aff = isl_aff_scale_val(aff, isl_aff_get_denominator_val(aff));
  th_affine *sum = fits ? th_bounds_number(bounds, 0) : NULL;
  for (int i = 1; sum && i < self->columns.count; i++)
    sum = add_term(self, sum, th_affine_get_symbol(bounds->context, self->columns.at[i]),
                   isl_aff_get_coefficient_val(aff, isl_dim_param, i - 1));
  for (int i = 0; sum && i < isl_aff_dim(aff, isl_dim_div); i++) {
    isl_val *factor = isl_aff_get_coefficient_val(aff, isl_dim_div, i);
    if (isl_val_is_zero(factor) == isl_bool_false)
      sum = add_term(self, sum, from_isl(self, isl_aff_get_div(aff, i)), factor);
    else
      isl_val_free(factor);
  }
  sum = add_term(self, sum, th_bounds_number(bounds, 1), isl_aff_get_constant_val(aff));
  isl_aff_free(aff);
  return sum ? th_affine_get_binary(TH_AFFINE_FLOOR_DIV, sum, th_bounds_number(bounds, denominator))
             : NULL;
}

static void add_found(search *state, isl_aff *aff) {
  th_affine *bound = from_isl(state->solver, aff);
  if (bound)
    TH_PUSH(&state->solver->bounds->arena, &state->found, bound);
}

// Keeps `value`, which the goal takes for some values of the terms, if it is its only one for all.
static isl_stat try_exact(isl_set *domain, isl_multi_aff *value, void *data) {
  search *state = data;
  isl_aff *aff = isl_multi_aff_get_aff(value, 0);
  isl_set *graph = isl_set_from_multi_aff(value);
  if (isl_set_is_subset(state->solver->set, graph) == isl_bool_true)
    add_found(state, isl_aff_copy(aff));
  isl_set_free(graph);
  isl_aff_free(aff);
  isl_set_free(domain);
  return isl_stat_ok;
}

// isl writes a quotient best as a maximum and a remainder as a minimum, so the shortest is kept.
static void find_exact(search *state) {
  isl_set *set = state->solver->set;
  if (isl_set_is_singleton(set) != isl_bool_true)
    return;
  isl_pw_multi_aff *extremes[] = {isl_set_lexmin_pw_multi_aff(isl_set_copy(set)),
                                  isl_set_lexmax_pw_multi_aff(isl_set_copy(set))};
  for (int i = 0; i < TH_COUNT(extremes); i++) {
    isl_pw_multi_aff_foreach_piece(extremes[i], try_exact, state);
    isl_pw_multi_aff_free(extremes[i]);
  }
  while (state->found.count > 1) {
    th_affine *other = TH_POP(&state->found);
    if (th_affine_size(other) < th_affine_size(state->found.at[0]))
      state->found.at[0] = other;
  }
}

// Keeps what a face of the convex hull says of the goal, if it is on the side that is sought.
static isl_stat try_face(isl_constraint *face, void *data) {
  search *state = data;
  bool is_lower = state->kind == TH_BOUND_LOWER;
  isl_bool bounds_goal = isl_constraint_is_equality(face) == isl_bool_true
                             ? isl_constraint_involves_dims(face, isl_dim_set, 0, 1)
                         : is_lower ? isl_constraint_is_lower_bound(face, isl_dim_set, 0)
                                    : isl_constraint_is_upper_bound(face, isl_dim_set, 0);
  if (bounds_goal == isl_bool_true) {
    isl_aff *bound = isl_constraint_get_bound(face, isl_dim_set, 0);
    add_found(state, is_lower ? isl_aff_ceil(bound) : bound);
  }
  isl_constraint_free(face);
  return isl_stat_ok;
}

th_affines th_solve_terms(th_bounds *bounds, th_bound_kind kind, th_affine *expr) {
  solver self = start(bounds, expr, true);
  search state = {&self, kind, {0}};
  if (self.set)
    self.set =
        isl_set_move_dims(self.set, isl_dim_param, 0, isl_dim_set, 1, self.columns.count - 1);

  find_exact(&state);
  if (!state.found.count && kind != TH_BOUND_EXACT) {
    isl_basic_set *hull = isl_set_polyhedral_hull(isl_set_copy(self.set));
    hull = isl_basic_set_remove_redundancies(hull);
    isl_basic_set_foreach_constraint(hull, try_face, &state);
    isl_basic_set_free(hull);
  }
  return finish(&self) ? (th_affines){state.found.at, state.found.count} : (th_affines){0};
}
