// What the evaluation of one op works with. An op is a function and a row in its family's table:
//
//   static void reverse(th_step *step) { ... step->results[0] = result; }
//   const th_step_rule th_step_movement_rules[] = {{TH_HLO_REVERSE, .run = reverse}, {0}};
//
// The function may trust its operands' shapes as far as the verifier checks them. What it makes is
// freed when it returns, except the results, and a failure does not return; so it has nothing to
// clean up.
#ifndef TINYHLO_INTERP_STEP_H
#define TINYHLO_INTERP_STEP_H

#include "dialects/hlo/hlo.h"
#include "interp/array.h"
#include "runtime/env.h"
#include "tinyhlo/attr.h"
#include "tinyhlo/context.h"

#include <inttypes.h>

typedef struct th_evaluator th_evaluator;

typedef struct {
  th_evaluator *evaluator;
  th_op *op;
  th_array **operands, **results;
  int operand_count, result_count;

  struct th_planned_op *plan;
  th_array **frame; // the values of the function that is running
} th_step;

typedef struct {
  int kind; // 0 ends a table
  void (*run)(th_step *step);
  // If there is one, says why this instance of the op cannot run, or returns NULL.
  const char *(*objection)(th_op *op);
} th_step_rule;

extern const th_step_rule th_step_check_rules[], th_step_collective_rules[],
    th_step_contraction_rules[], th_step_control_rules[], th_step_convolution_rules[],
    th_step_custom_call_rules[], th_step_dynamic_rules[], th_step_elementwise_rules[],
    th_step_fft_rules[], th_step_indexing_rules[], th_step_linalg_rules[], th_step_movement_rules[],
    th_step_random_rules[], th_step_reduction_rules[], th_step_slicing_rules[],
    th_step_sort_rules[], th_step_transfer_rules[], th_step_tuple_rules[], th_step_window_rules[];

// ---- The run as a whole

// Reports an error at the op, and abandons the run.
_Noreturn void th_step_fail(th_step *step, const char *format, ...) TH_PRINTF(2);
// Abandons the run if a kernel has recorded a failure, which becomes the error. Since that is at
// once, one site does for every op.
enum { TH_STEP_SITE = 1 };
void th_step_check_env(th_step *step);
// For an op with effects. A fold is abandoned instead.
th_rt_env *th_step_env(th_step *step);
// Counts `times` pieces of work of `each` units against a fold's budget.
void th_step_spend(th_step *step, int64_t times, int64_t each);

// ---- Memory

// The elements are zero.
th_array *th_step_array(th_step *step, th_type *element, th_ints shape);
// The same, with the element type of a result, which it becomes.
th_array *th_step_result(th_step *step, int index, th_ints shape);
// Borrows `data`, which belongs to `owner` or, if that is NULL, outlives the run.
th_array *th_step_view(th_step *step, th_type *element, th_ints shape, const void *data,
                       th_array *owner);
th_array *th_step_constant(th_step *step, th_attr *dense);
th_array *th_step_tuple(th_step *step, th_array *const *members, int count);
// Zeroed, and aligned to 8 bytes.
void *th_step_scratch(th_step *step, int64_t count, size_t item_size);
#define TH_STEP_SCRATCH(step, type, count) ((type *)th_step_scratch(step, count, sizeof(type)))

// A loop frees all that was made since a mark, except for what it keeps.
int th_step_mark(th_step *step);
void th_step_sweep(th_step *step, int mark, th_array *const *kept, int count);

// ---- Regions and calls

void th_step_run_region(th_step *step, int region, th_array *const *arguments, th_array **results);
// Calls the op's callee with its operands, for its results.
void th_step_run_callee(th_step *step);

// One element of an array.
typedef struct {
  th_array *array;
  int64_t place;
} th_step_cell;

// Runs a region of rank-0 tensors on elements, converting them to and from its types.
void th_step_apply(th_step *step, int region, const th_step_cell *arguments,
                   const th_step_cell *results);
// The same for a region that returns a predicate.
bool th_step_test(th_step *step, int region, const th_step_cell *arguments);

// ---- The ops that others are stated in terms of

// A new array, even if the element type stays.
th_array *th_step_convert(th_step *step, th_array *operand, th_type *element);

// The rule for an op that has a scalar meaning, or NULL.
const th_step_rule *th_step_scalar_rule(int kind);
// Negative, zero or positive, in the total order that puts NaNs at both ends.
int th_array_total_order(const th_array *array, int64_t left, int64_t right);

th_array *th_step_broadcast(th_step *step, th_array *operand, th_ints shape, th_ints dimensions);
th_array *th_step_iota(th_step *step, th_ints shape);
th_array *th_step_pad(th_step *step, th_array *operand, th_array *padding_value, th_ints low,
                      th_ints high, th_ints interior);
th_array *th_step_reshape(th_step *step, th_array *operand, th_ints shape);
th_array *th_step_slice(th_step *step, th_array *operand, th_ints starts, th_ints limits,
                        th_ints strides);
th_array *th_step_transpose(th_step *step, th_array *operand, th_ints permutation);
// These three take the rest from the op, and set any result.
void th_step_check(th_step *step);
void th_step_convolve(th_step *step, const th_hlo_window *window);
void th_step_gather(th_step *step, th_ints slice_sizes);

// The elements of an integer operand, of which there must be `count`, or any number up to
// TH_MAX_RANK if that is negative.
th_ints th_step_operand_ints(th_step *step, int operand, int count);
// How many places the window takes along each dimension of `shape`.
th_dims th_step_window_counts(th_step *step, const th_hlo_window *window, th_ints shape);
// Which index of `shape` element `tap` of the window at `position` lies on. Returns false for
// padding and holes.
bool th_step_window_index(const th_hlo_window *window, th_ints shape, const int64_t *position,
                          const int64_t *tap, int64_t *index);

#endif
