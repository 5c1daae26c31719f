// The reference evaluator. It follows the StableHLO specification element by element and makes no
// attempt at speed, so that it can judge the compiler.
//
// Shapes come from the operands at run time, so declared types may be dynamic, and it can judge
// --hlo-refine-shapes too. It knows few of the ops that --hlo-expand-ops removes. It uses the
// function's context, and so runs on one thread at a time for each context.
#ifndef TINYHLO_INTERP_INTERP_H
#define TINYHLO_INTERP_INTERP_H

#include "runtime/env.h"
#include "tinyhlo/tensor.h"

// How deep calls and regions may nest at run time.
enum { TH_INTERP_MAX_DEPTH = 512 };

// The tensor types that stand for `types` at a call: tuples are flattened, and tokens are left out.
th_types th_interp_flatten(th_context *context, th_types types);

// Whether the evaluator has a way to run this kind of op.
bool th_interp_supports(th_op *op);
// Why an op of a kind that the evaluator knows can never run, or NULL.
const char *th_interp_objection(th_op *op);

// Whether `function` and all that it calls can run. If not, an error names the op that cannot.
bool th_interp_check(th_op *function);

// Calls a function that passed th_interp_check. `arguments` and `results` have an entry for each
// flattened type. The caller destroys the results. A failed check, assertion or custom call is an
// error at its op, and leaves no results. The caller sets `env` up for each call.
bool th_interp_call(th_op *function, th_rt_env *env, th_tensor *const *arguments,
                    th_tensor **results);

// Evaluates a pure op, given a dense attribute for each operand, and stores one for each result.
// Returns false without a diagnostic if it cannot, or if that would take more than about `budget`
// elements of memory or steps of work. Regions may use constants from outside. Elementwise ops and
// changes of shape keep a splat a splat, at any size.
bool th_interp_fold(th_op *op, th_attrs operands, int64_t budget, th_attr **results);

#endif
