// Value bounds: what can be proved about index values and the sizes of shaped values.
//
//   th_bounds *bounds = th_bounds_create(context, NULL, NULL);
//   th_affine *size = th_bounds_get(bounds, buffer, 0);
//   int64_t limit;
//   if (th_bounds_find_constant(bounds, TH_BOUND_UPPER, size, &limit)) ...
//   th_bounds_destroy(bounds);
//
// The analysis goes back from the values asked about to those that they were computed from, and
// has each op's `bound` hook state what it knows. Indices count as unbounded integers: overflow is
// taken not to happen. An i1 counts as 0 or 1. An answer holds wherever the values are defined.
#ifndef TINYHLO_BOUNDS_H
#define TINYHLO_BOUNDS_H

#include "affine.h"

TH_BEGIN_API

// ---- Stating facts. This part is in the core library, so a dialect's hooks need no solver.
//
//   // %result = toy.at_least_one %x
//   static void bound(th_bounds *bounds, th_value *value, int dimension) {
//     th_affine *result = th_bounds_get(bounds, value, dimension);
//     th_bounds_state(bounds, result, TH_GREATER_EQUAL, th_bounds_number(bounds, 1));
//   }

// The `dimension` that stands for an index or an i1 itself.
enum { TH_NO_DIMENSION = -1 };

typedef enum { TH_LESS, TH_LESS_EQUAL, TH_EQUAL, TH_GREATER_EQUAL, TH_GREATER } th_relation;

// The value, or the size of one of its dimensions, as an expression that means something to this
// analysis alone. Combine such expressions with th_affine_get_binary.
th_affine *th_bounds_get(th_bounds *bounds, th_value *value, int dimension);
th_affine *th_bounds_number(th_bounds *bounds, int64_t number);
// Result `index` of an affine map, applied to index values.
th_affine *th_bounds_apply(th_bounds *bounds, th_attr *map, int index, th_values operands);

// Outside a hook this states an assumption. A fact is ignored if it multiplies two unknowns, or
// divides by anything but a positive number. A fact about an op's result that speaks of a value in
// one of the op's blocks also says that the block has run, and means its last run.
void th_bounds_state(th_bounds *bounds, th_affine *lhs, th_relation relation, th_affine *rhs);
// Either the facts so far hold, or those that follow do. A hook may state any number of such cases.
void th_bounds_or(th_bounds *bounds);

// ---- Asking. Whatever cannot be proved within the budget is unknown.

// Whether to take a value or size as given, rather than ask its op. It is called once for each,
// nearest first.
typedef bool th_stop_condition(void *data, th_value *value, int dimension);

// Without `stop` the analysis looks as far back as it can. It remembers what it has seen, so the
// ops that it has been through must not change while it is in use.
th_bounds *th_bounds_create(th_context *context, th_stop_condition *stop, void *data);
void th_bounds_destroy(th_bounds *bounds);
// How many of the solver's elementary operations one question may take.
void th_bounds_set_budget(th_bounds *bounds, int64_t operations);
#define TH_DEFAULT_BOUNDS_BUDGET 10000000

// lower <= x, exact == x, and x < upper: only an upper bound is open.
typedef enum { TH_BOUND_LOWER, TH_BOUND_EXACT, TH_BOUND_UPPER } th_bound_kind;

// Stores a constant bound, or returns false, without a diagnostic, if none is known. It is the
// tightest that the facts allow, unless it depends on more than 12 divisions at once.
bool th_bounds_find_constant(th_bounds *bounds, th_bound_kind kind, th_affine *expr,
                             int64_t *constant);

// Builds a bound from the indices and sizes at which the analysis stopped: a constant if there is
// one, else such an index, a dim op, an affine.apply, or the affine.min or affine.max of several
// bounds. Returns NULL, without a diagnostic, if none is known.
th_value *th_bounds_reify(th_bounds *bounds, th_builder *builder, th_bound_kind kind,
                          th_affine *expr);

typedef enum { TH_UNKNOWN, TH_NEVER, TH_ALWAYS } th_verdict;

th_verdict th_bounds_compare(th_bounds *bounds, th_affine *lhs, th_relation relation,
                             th_affine *rhs);

TH_END_API

#endif
