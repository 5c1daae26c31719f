// Writing kernels for a GPU. One builder writes both the host's function and its kernels:
//
//   th_value *number = th_gpu_begin_each(gpu, "copy", target.count);
//   th_gpu_set(gpu, th_gpu_get(gpu, source, number), target, number);
//   th_gpu_end_each(gpu);
//
// A buffer becomes a parameter of the kernel when its code first touches it. No kernel uses
// atomics, and each sum has a fixed order, so results never differ from run to run.
#ifndef TINYHLO_LOWER_GPU_GPU_H
#define TINYHLO_LOWER_GPU_GPU_H

#include "dialects/arith/arith.h"
#include "gpu/functions.h"
#include "lower/kernels/elements.h"

// Ops on tiny tensors that wait to become one kernel of one thread.
typedef struct {
  TH_VECTOR(th_op *) ops;
  th_map members;
  int buffer_count;
  bool touches_memory;
} th_scalar_run;

typedef struct {
  th_lowering lowering; // of the kernel while one is open, else of the host's function
  bool failed;          // an error has been reported, and what is written since means nothing

  th_scalar_run run;
  th_map homes;   // for a tiny tensor that passes between kernels, the th_view that holds it
  th_map kernels; // their names, by their code

  // The open kernel
  th_op *function;
  th_value *thread, *group;
  int64_t groups, threads;
  TH_VECTOR(th_value *) operands; // of its call
  struct {
    th_function_state function;
    th_map pointers;
    th_place place;
  } host;
} th_gpu;

// Writes the kernels for a fusion.
typedef void th_gpu_writer(th_gpu *gpu, const th_kernel *kernel);

// fusion.c, reduction.c, window.c, product.c, indexing.c, sort.c, fft.c, triangular.c, random.c,
// movement.c and check.c
th_gpu_writer th_gpu_loop_fusion, th_gpu_reduce, th_gpu_reduce_window, th_gpu_select_and_scatter,
    th_gpu_product, th_gpu_gather, th_gpu_scatter, th_gpu_sort, th_gpu_fft, th_gpu_cholesky,
    th_gpu_triangular_solve, th_gpu_rng, th_gpu_rng_bit_generator, th_gpu_map, th_gpu_bitcast,
    th_gpu_check, th_gpu_custom_call;
// Returns the call, or NULL if there is nothing to copy: movement.c
th_op *th_gpu_copy(th_gpu *gpu, th_view source, th_view target);
// False if the reduce_window is no scan that it can write: scan.c
bool th_gpu_scan(th_gpu *gpu, const th_kernel *kernel);

// ---- Kernels: launch.c

// `stem` starts its name.
void th_gpu_begin(th_gpu *gpu, const char *stem, int64_t groups, int64_t threads);
// Returns the call that launches it. Kernels with the same code are one.
th_op *th_gpu_end(th_gpu *gpu);
// An index that is a parameter, so that kernels that differ only in it are one.
th_value *th_gpu_parameter(th_gpu *gpu, int64_t value);
// A kernel with a thread for each number below `count`, which is not 0. Returns that number.
th_value *th_gpu_begin_each(th_gpu *gpu, const char *stem, int64_t count);
th_op *th_gpu_end_each(th_gpu *gpu);

// ---- Tiny tensors: scalars.c

// Adds the op to the run, if it belongs in one.
bool th_gpu_defer(th_gpu *gpu, th_op *op);
// Writes the run, if it must come before `op`.
void th_gpu_catch_up(th_gpu *gpu, th_op *op);
// Writes the run, and has its kernel store each of the values at its target, all at once.
void th_gpu_assign(th_gpu *gpu, th_values values, const th_view *targets);
// Views of one new buffer, for tensors of the values' types.
th_view *th_gpu_allocate_homes(th_gpu *gpu, th_values values);
void th_gpu_set_homes(th_gpu *gpu, th_values values, th_view *homes);

// ---- A thread's code: threads.c

static inline th_loops *th_gpu_loops(th_gpu *gpu) { return &gpu->lowering.loops; }
static inline th_value *th_gpu_index(th_gpu *gpu, int64_t value) {
  return th_loops_index(th_gpu_loops(gpu), value);
}
// value * factor + addend
th_value *th_gpu_mad(th_gpu *gpu, th_value *value, int64_t factor, th_value *addend);
static inline th_value *th_gpu_below(th_gpu *gpu, th_value *value, int64_t limit) {
  return th_loops_compare_with(th_gpu_loops(gpu), TH_CMPI_ULT, value, limit);
}
// An if without results or an else.
static inline void th_gpu_begin_if(th_gpu *gpu, th_value *condition) {
  th_loops_begin_if(th_gpu_loops(gpu), condition, (th_types){0});
}
// Ends that, or a loop that carries nothing.
static inline void th_gpu_close(th_gpu *gpu) { th_loops_end(th_gpu_loops(gpu), (th_values){0}); }

// A loop of `count` rounds that carries scalars, which `state` then stands for.
th_op *th_gpu_begin_loop(th_gpu *gpu, th_value *count, th_scalar *state, int state_count);
void th_gpu_end_loop(th_gpu *gpu, th_op *loop, th_scalar *state, int state_count);

// The indices of the element that is `number`th in row-major order. No loops belong to the nest.
th_nest th_gpu_unravel(th_gpu *gpu, th_value *number, th_ints shape);
// The same for these dimensions of the shape alone, whose indices go into `nest`.
void th_gpu_unravel_into(th_gpu *gpu, th_value *number, th_ints shape, th_ints dimensions,
                         th_nest *nest);
// The reverse, for all dimensions.
th_value *th_gpu_ravel(th_gpu *gpu, th_value *const *indices, th_ints shape);
// These dimensions of the view, merged where they can be.
th_walk th_gpu_walk(th_view view, th_ints dimensions);
// How far from the view's first element that one lies which is `number`th among these dimensions.
th_value *th_gpu_distance(th_gpu *gpu, th_view view, th_ints dimensions, th_value *number);
th_scalar th_gpu_load_at(th_gpu *gpu, th_view view, th_value *distance);
// By an element's number in row-major order.
th_scalar th_gpu_get(th_gpu *gpu, th_view view, th_value *number);
void th_gpu_set(th_gpu *gpu, th_scalar scalar, th_view view, th_value *number);

// An array for th_load_from and th_store_to, which the threads of a group share.
th_value *th_gpu_share(th_gpu *gpu, th_type *element, int64_t count);
void th_gpu_barrier(th_gpu *gpu);

// After a lowering that started at `place` has failed, lets the kernel go on from there.
void th_gpu_recover(th_gpu *gpu, th_place place);
// As th_lower_scalar_body and th_combine, but a failure gives zeros, and sets `failed`.
void th_gpu_apply(th_gpu *gpu, th_block *body, const th_scalar *arguments, th_scalar *results);
void th_gpu_combine(th_gpu *gpu, th_block *body, th_scalar *sums, const th_scalar *terms);

// ---- Cooperative reductions: reduction.c

typedef struct th_gpu_reduction th_gpu_reduction;

struct th_gpu_reduction {
  const char *stem;
  int64_t results, terms; // for each result
  bool terms_are_neighbours;
  th_types elements; // of the accumulators
  th_block *body;    // NULL for a sum from 0
  th_views inits;
  // Each has a scalar for each accumulator.
  void (*load)(th_gpu *gpu, void *data, th_value *result, th_value *term, th_scalar *terms);
  void (*store)(th_gpu *gpu, void *data, th_value *result, const th_scalar *totals);
  void *data;
};

// The threads of a group that work on one result. They lie `spacing` apart.
typedef struct {
  int64_t size, spacing;
  th_value *lane, *result; // the thread's place in its team, and the team's result
  th_value *is_needed;     // false for a team past the last result; or NULL
  th_value *part;
  int64_t parts; // so many groups share a result's terms
} th_team;

// Opens a kernel with a team for each result, or with `may_split` perhaps several.
th_team th_gpu_begin_teams(th_gpu *gpu, const th_gpu_reduction *reduction, bool may_split);
// Gives each thread of the team the total. That of a part lacks the init values.
th_scalar *th_gpu_fold(th_gpu *gpu, const th_gpu_reduction *reduction, const th_team *team);
// A loop over the thread's share of `count` terms. `in_order` gives each thread one run of them.
th_op *th_gpu_begin_share(th_gpu *gpu, const th_team *team, int64_t count, bool in_order,
                          th_scalar *state, int state_count, th_value **term);
// What follows is for one thread of each team that is needed.
void th_gpu_begin_leader(th_gpu *gpu, const th_team *team);
// Writes all the kernels.
void th_gpu_write_reduction(th_gpu *gpu, const th_gpu_reduction *reduction);
// The rest of a reduction that has this body and these inits.
th_gpu_reduction th_gpu_reduction_with(th_gpu *gpu, th_block *body, th_views inits);
// The `store` for a reduction whose data is a th_kernel, with an output for each accumulator.
void th_gpu_store_results(th_gpu *gpu, void *kernel, th_value *result, const th_scalar *totals);
// How far from the first element of a reduce's operand a term of a result lies.
th_value *th_gpu_term_distance(th_gpu *gpu, th_op *reduce, th_view operand, th_value *result,
                               th_value *term);
// Whether the view's closest elements lie along one of these dimensions.
bool th_gpu_is_innermost(th_view view, th_ints dimensions);

// ---- Products for the device's BLAS: gemm.c

// Whether the host knows where the view lies.
bool th_gpu_has_address(th_gpu *gpu, th_view view);
// False if the product is not for it.
bool th_gpu_describe_gemm(th_gpu *gpu, const th_kernel *kernel, th_gpu_gemm *gemm);
// Makes a batch of the parts of the depth, if it can.
bool th_gpu_cut_gemm(th_gpu_gemm *gemm, int64_t part_depth);
// The next kernel must store the same sums in `result`, which is dense.
void th_gpu_offer_gemm(th_gpu *gpu, const th_kernel *kernel, const th_gpu_gemm *gemm,
                       th_view result);

// ---- Sorting: sort.c

// Whether the element at position `a` of the row must come before the one at `b`.
typedef th_value *th_gpu_comparator(th_gpu *gpu, const void *data, th_value *row, th_value *a,
                                    th_value *b);
// For each row, its positions in stable order, as i32.
th_view th_gpu_order(th_gpu *gpu, th_op *op, int64_t rows, int64_t length,
                     th_gpu_comparator *precedes, const void *data);
// An entry of that, as an index.
th_value *th_gpu_get_index(th_gpu *gpu, th_view view, th_value *number);

// ---- Arithmetic in f64: wide.c. A scalar without an imaginary part stays real.

th_scalar th_wide_from(th_gpu *gpu, th_scalar scalar, th_type *element);
th_scalar th_wide_to(th_gpu *gpu, th_scalar wide, th_type *element);
// `kind` is TH_ARITH_ADDF or TH_ARITH_SUBF.
th_scalar th_wide_sum(th_gpu *gpu, int kind, th_scalar a, th_scalar b);
th_scalar th_wide_times(th_gpu *gpu, th_scalar a, th_scalar b);
th_scalar th_wide_over(th_gpu *gpu, th_scalar a, th_scalar b);
th_scalar th_wide_conjugate(th_gpu *gpu, th_scalar a);

#endif
