// --kernels-to-gpu: rewrites each function of the kernel level as one of the GPU level, whose
// fusions and copies are kernels. Its loops and branches stay on the host, which reads what steers
// them from the device, unless it can count a loop's rounds.
#include "dialects/memref/memref.h"
#include "dialects/scf/scf.h"
#include "ir/context.h"
#include "lower/gpu/gpu.h"
#include "lower/gpu/pass.h"

static void lower_ops(th_gpu *gpu, th_block *block);

// ---- Fusions

static th_gpu_writer *writer_for(int kind) {
  switch (kind) {
  case TH_CHECK_EXPECT_ALMOST_EQ:
  case TH_CHECK_EXPECT_ALMOST_EQ_CONST:
  case TH_CHECK_EXPECT_CLOSE:
  case TH_CHECK_EXPECT_EQ:
  case TH_CHECK_EXPECT_EQ_CONST: return th_gpu_check;
  case TH_HLO_BITCAST_CONVERT: return th_gpu_bitcast;
  case TH_HLO_CHOLESKY: return th_gpu_cholesky;
  case TH_HLO_CONVOLUTION:
  case TH_HLO_DOT_GENERAL: return th_gpu_product;
  case TH_HLO_CUSTOM_CALL: return th_gpu_custom_call;
  case TH_HLO_FFT: return th_gpu_fft;
  case TH_HLO_GATHER: return th_gpu_gather;
  case TH_HLO_MAP: return th_gpu_map;
  case TH_HLO_REDUCE: return th_gpu_reduce;
  case TH_HLO_REDUCE_WINDOW: return th_gpu_reduce_window;
  case TH_HLO_RNG:
  case TH_HLO_RNG_NORMAL:
  case TH_HLO_RNG_UNIFORM: return th_gpu_rng;
  case TH_HLO_RNG_BIT_GENERATOR: return th_gpu_rng_bit_generator;
  case TH_HLO_SCATTER: return th_gpu_scatter;
  case TH_HLO_SELECT_AND_SCATTER: return th_gpu_select_and_scatter;
  case TH_HLO_SORT: return th_gpu_sort;
  case TH_HLO_TRIANGULAR_SOLVE: return th_gpu_triangular_solve;
  default: return NULL;
  }
}

// A thread cannot start kernels of its own.
static bool check_bodies(th_op *root) {
  TH_EACH_NESTED_OP (op, root) {
    int kind = th_op_kind(op);
    if (kind == TH_TINYHLO_FUSION ||
        (kind == TH_TINYHLO_COPY && !th_is_tiny(op->operands[0]->type)))
      return th_op_error(
          root, "has no form for a GPU, since its body holds more than arithmetic on scalars");
  }
  return true;
}

static void lower_fusion(th_gpu *gpu, th_op *op) {
  th_kernel kernel = th_kernel_of(gpu->lowering.arena, op);
  th_gpu_writer *write = th_fusion_form_of(op) == TH_FUSION_LOOP
                             ? th_gpu_loop_fusion
                             : writer_for(th_op_kind(kernel.op));
  gpu->failed |=
      write ? !check_bodies(kernel.op) : !th_op_error(kernel.op, "has no form for a GPU");
  if (!gpu->failed)
    write(gpu, &kernel);
}

static void lower_copy(th_gpu *gpu, th_op *op) {
  th_views views = th_views_of(gpu->lowering.arena, th_op_operands(op));
  th_op *call = th_gpu_copy(gpu, views.at[0], views.at[1]);
  if (call)
    th_op_set_attr(call, "tinyhlo.unless_same", th_op_attr(op, "unless_same"));
}

// ---- Control flow

// Leaves the tiny tensors that the region yields in `homes`.
static void lower_region(th_gpu *gpu, th_block *block, th_view *homes) {
  lower_ops(gpu, block);
  th_gpu_assign(gpu, th_op_operands(block->last), homes);
}

static th_value *read_on_host(th_gpu *gpu, th_view home) {
  th_loops *loops = th_gpu_loops(gpu);
  th_value *typed =
      th_typed_buffer(&gpu->lowering, th_address(&gpu->lowering, home), home.element, 1);
  return th_load_from(&gpu->lowering, typed, home.element, loops->function.zero).real;
}

static bool is_pure(th_block *block) {
  for (th_op *op = block->first; op->next; op = op->next)
    if (!th_op_is_pure(op))
      return false;
  return true;
}

static void lower_while(th_gpu *gpu, th_op *op) {
  th_loops *loops = th_gpu_loops(gpu);
  th_block *test = th_op_body(op, 0), *body = th_op_body(op, 1);
  th_view *state = th_gpu_allocate_homes(gpu, th_op_results(op));
  th_gpu_assign(gpu, th_op_operands(op), state);
  th_gpu_set_homes(gpu, th_block_arguments(test), state);
  th_gpu_set_homes(gpu, th_block_arguments(body), state);
  int64_t rounds = th_hlo_count_rounds(op);
  if (rounds >= 0 && is_pure(test)) {
    th_loops_begin_for(loops, th_loops_index(loops, rounds), (th_values){0});
  } else {
    th_view *condition = th_gpu_allocate_homes(gpu, th_op_operands(test->last));
    th_op *loop = th_scf_while(loops->builder, (th_values){0});
    th_scf_enter(loops->builder, loop, 0);
    lower_region(gpu, test, condition);
    th_loops_end(loops, TH_VALUES(read_on_host(gpu, *condition)));
    th_scf_enter(loops->builder, loop, 1);
  }
  lower_region(gpu, body, state);
  th_gpu_close(gpu);
  th_gpu_set_homes(gpu, th_op_results(op), state);
}

// An if's first region is for 1, so it becomes the default, as does a case's last.
static void lower_branches(th_gpu *gpu, th_op *op) {
  th_loops *loops = th_gpu_loops(gpu);
  int count = th_op_regions(op).count;
  th_view *selector = th_gpu_allocate_homes(gpu, th_op_operands(op));
  th_view *results = th_gpu_allocate_homes(gpu, th_op_results(op));
  th_gpu_assign(gpu, th_op_operands(op), selector);
  th_region **regions = TH_NEW_ARRAY(loops->arena, th_region *, count);
  int64_t *cases = TH_NEW_ARRAY(loops->arena, int64_t, count);
  for (int i = 0; i < count; i++) {
    regions[i] = th_region_create(loops->context, th_block_create(loops->context, (th_types){0}));
    cases[i] = i;
  }
  th_value *index = th_loops_resize(loops, read_on_host(gpu, *selector), loops->index, true);
  th_op *branch =
      TH_BUILD_OP(loops->builder, .kind = TH_SCF_INDEX_SWITCH, .operands = TH_VALUES(index),
                  .regions = {regions, count},
                  .attrs = TH_NAMED_ATTRS(th_named(
                      "cases", th_attr_get_ints(loops->context, (th_ints){cases, count - 1}))));
  for (int i = 0; i < count; i++) {
    th_builder_set_place(
        loops->builder,
        th_at_end(th_op_body(branch, th_op_kind(op) == TH_HLO_IF ? i : (i + 1) % count)));
    lower_region(gpu, th_op_body(op, i), results);
    TH_BUILD_OP(loops->builder, .kind = TH_SCF_YIELD);
  }
  th_builder_set_place(loops->builder, th_after(branch));
  th_gpu_set_homes(gpu, th_op_results(op), results);
}

// ---- Blocks and functions

static void lower_op(th_gpu *gpu, th_op *op) {
  int kind = th_op_kind(op);
  if (kind == TH_MEMREF_ALLOC || kind == TH_TINYHLO_CONSTANT) {
    gpu->failed |= !th_lower_buffer_op(&gpu->lowering, op);
  } else if (th_gpu_defer(gpu, op)) {
    gpu->failed |= th_is_scalar_op(op) && !check_bodies(op);
  } else if (kind == TH_TINYHLO_COPY || (kind == TH_TINYHLO_FUSION && !op->result_count)) {
    th_gpu_catch_up(gpu, op);
    (kind == TH_TINYHLO_COPY ? lower_copy : lower_fusion)(gpu, op);
  } else if ((kind == TH_HLO_WHILE || kind == TH_HLO_IF || kind == TH_HLO_CASE) &&
             th_are_tiny_tensors(th_op_results(op))) {
    (kind == TH_HLO_WHILE ? lower_while : lower_branches)(gpu, op);
  } else {
    gpu->failed = !th_op_error(op, "is no op of the kernel level that a GPU runs");
  }
}

static void lower_ops(th_gpu *gpu, th_block *block) {
  for (th_op *op = block->first; op != block->last && !gpu->failed; op = op->next) {
    th_builder_set_loc(th_gpu_loops(gpu)->builder, th_op_report_loc(op));
    lower_op(gpu, op);
  }
}

static bool lower_body(th_lowering *lowering, th_block *body) {
  th_gpu *gpu = (th_gpu *)lowering;
  lower_region(gpu, body, NULL);
  return !gpu->failed;
}

static bool run(th_pass *pass, th_op *module) {
  th_arena arena = th_context_scratch(th_pass_context(pass));
  th_gpu gpu = {.lowering = {th_loops_create(module, &arena), .arena = &arena}};
  bool is_done = th_lower_functions(&gpu.lowering, lower_body);
  th_loops_destroy(th_gpu_loops(&gpu));
  th_arena_free(&arena);
  return is_done;
}

const th_pass_def th_kernels_to_gpu_pass = {
    "kernels-to-gpu",
    "Lower the kernel level to kernels for a GPU, and a function that launches them", .run = run,
    .anchor = "builtin.module"};
