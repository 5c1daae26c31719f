// Random bits and numbers. Each thread makes the block that its element is in, with the CPU's own
// generators, so both give the same numbers.
#include "interp/kernel_call.h"
#include "lower/gpu/gpu.h"

enum { STREAM_WORDS = 3 };

static th_value *to_bits(th_gpu *gpu, th_scalar scalar) {
  return th_loops_resize(th_gpu_loops(gpu), th_scalar_bits(&gpu->lowering, scalar.real),
                         th_gpu_loops(gpu)->i64, true);
}

// The element with the low bits of an i64.
static th_scalar from_bits(th_gpu *gpu, th_value *bits, th_type *element) {
  th_loops *loops = th_gpu_loops(gpu);
  th_type *type = th_scalar_type(&gpu->lowering, element);
  bits =
      th_loops_resize(loops, bits, th_type_get_int(loops->context, th_type_width(element)), true);
  bits = th_loops_resize(loops, bits, th_type_get_int(loops->context, th_type_width(type)), true);
  return (th_scalar){th_loops_cast(loops, TH_ARITH_BITCAST, bits, type), NULL};
}

// `arguments` start with the stream's words.
static th_value *draw(th_gpu *gpu, th_gpu_function function, th_value **arguments) {
  th_loops *loops = th_gpu_loops(gpu);
  int count = th_gpu_functions[function].parameter_count;
  for (int i = 0; i < count; i++)
    arguments[i] = th_loops_resize(loops, arguments[i], loops->i64, true);
  return th_loops_call_scalar(loops, &th_gpu_functions[function], (th_values){arguments, count},
                              loops->i64);
}

// The host knows the instance's seed, and how many draws came before.
void th_gpu_rng(th_gpu *gpu, const th_kernel *kernel) {
  th_lowering *lowering = &gpu->lowering;
  th_loops *loops = &lowering->loops;
  th_view result = kernel->outputs.at[0],
          stream = th_allocate_scratch(lowering, loops->i64, TH_INTS(STREAM_WORDS));
  th_rt_random_descriptor rng = th_describe_random(kernel->op, result.count);
  if (!result.count)
    return;
  th_loops_call(loops, &th_gpu_functions[TH_GPU_NEXT_STREAM],
                TH_VALUES(th_loops_descriptor(loops, &rng, sizeof rng), stream.base));
  int64_t facts[] = {rng.distribution, rng.element_bytes, rng.spare_bits, rng.float_format,
                     rng.seed || rng.seed2};
  th_value *number = th_gpu_begin_each(gpu, "rng", result.count),
           *arguments[STREAM_WORDS + 3 + TH_COUNT(facts)], **next = arguments;
  for (int i = 0; i < STREAM_WORDS; i++)
    *next++ = th_load_nth(lowering, stream, i).real;
  *next++ = number;
  for (int i = 0; i < 2; i++)
    *next++ = to_bits(gpu, th_load_nth(lowering, kernel->inputs.at[i], 0));
  for (int i = 0; i < TH_COUNT(facts); i++)
    *next++ = th_loops_i64(loops, facts[i]);
  th_gpu_set(gpu, from_bits(gpu, draw(gpu, TH_GPU_RANDOM, arguments), result.element), result,
             number);
  th_gpu_end_each(gpu);
}

// ---- rng_bit_generator

// A state of two words has its first as its third too.
static void load_state(th_gpu *gpu, th_view state, th_value **words) {
  th_loops *loops = th_gpu_loops(gpu);
  int width = th_type_width(state.element);
  words[2] = NULL;
  for (int i = 0; i < state.count; i++) {
    th_value *piece = th_loops_with(
        loops, TH_ARITH_SHLI, to_bits(gpu, th_load_nth(&gpu->lowering, state, i)), i * width % 64);
    words[i * width / 64] =
        i * width % 64 ? th_loops_binary(loops, TH_ARITH_ORI, words[i * width / 64], piece) : piece;
  }
  words[2] = words[2] ? words[2] : words[0];
}

static th_value *draw_bits(th_gpu *gpu, const th_rt_random_bits_descriptor *bits,
                           th_value **arguments, th_value *number) {
  th_loops *loops = th_gpu_loops(gpu);
  th_rt_bits_layout layout = th_rt_lay_out_bits(bits);
  bool is_wide = bits->element_bytes == 8;
  if (bits->algorithm == TH_RT_PHILOX) {
    th_nest at = th_gpu_unravel(gpu, number, TH_INTS(layout.blocks, is_wide ? 2 : 4));
    arguments[STREAM_WORDS] = at.indices[0];
    arguments[STREAM_WORDS + 1] = th_gpu_mad(gpu, at.indices[1], 1 + is_wide, NULL);
    return draw(gpu, TH_GPU_PHILOX, arguments);
  }
  if (is_wide) {
    arguments[STREAM_WORDS] = number;
    return draw(gpu, TH_GPU_THREEFRY, arguments);
  }
  int64_t outer = layout.count / layout.split / layout.inner;
  th_nest at = th_gpu_unravel(gpu, number, TH_INTS(outer, layout.split, layout.inner));
  th_value *shift =
      th_loops_linear(loops, th_loops_with(loops, TH_ARITH_ANDI, at.indices[1], 1), 32, 0);
  at.indices[1] = th_loops_with(loops, TH_ARITH_SHRUI, at.indices[1], 1);
  arguments[STREAM_WORDS] =
      th_gpu_ravel(gpu, at.indices, TH_INTS(outer, th_ceil_div(layout.split, 2), layout.inner));
  th_value *pair = draw(gpu, TH_GPU_THREEFRY, arguments);
  return th_loops_binary(loops, TH_ARITH_SHRUI, pair,
                         th_loops_resize(loops, shift, loops->i64, true));
}

static void advance_state(th_gpu *gpu, const th_kernel *kernel,
                          const th_rt_random_bits_descriptor *bits) {
  th_loops *loops = th_gpu_loops(gpu);
  th_view state = kernel->outputs.at[0];
  int64_t blocks = th_rt_lay_out_bits(bits).blocks;
  int width = th_type_width(state.element);
  th_value *words[STREAM_WORDS];
  th_gpu_begin(gpu, "random_state", 1, 1);
  load_state(gpu, kernel->inputs.at[0], words);
  words[1] = th_loops_with(loops, TH_ARITH_ADDI, words[1], blocks);
  if (bits->algorithm == TH_RT_PHILOX)
    words[2] = th_loops_binary(
        loops, TH_ARITH_ADDI, words[2],
        th_loops_resize(loops, th_gpu_below(gpu, words[1], blocks), loops->i64, true));
  for (int i = 0; i < state.count; i++)
    th_store_nth(
        &gpu->lowering,
        from_bits(gpu, th_loops_with(loops, TH_ARITH_SHRUI, words[i * width / 64], i * width % 64),
                  state.element),
        state, i);
  th_gpu_end(gpu);
}

void th_gpu_rng_bit_generator(th_gpu *gpu, const th_kernel *kernel) {
  th_view state = kernel->inputs.at[0], result = kernel->outputs.at[1];
  th_rt_random_bits_descriptor bits;
  if (th_type_is_complex(state.element))
    gpu->failed = !th_op_error(kernel->op, "has no form for a GPU with a complex state");
  if (gpu->failed ||
      (gpu->failed = !th_describe_random_bits(kernel->op, kernel->op->operands[0]->type, &bits)))
    return;
  if (result.count) {
    th_value *number = th_gpu_begin_each(gpu, "random_bits", result.count),
             *arguments[STREAM_WORDS + 2];
    load_state(gpu, state, arguments);
    th_gpu_set(gpu, from_bits(gpu, draw_bits(gpu, &bits, arguments, number), result.element),
               result, number);
    th_gpu_end_each(gpu);
  }
  advance_state(gpu, kernel, &bits);
}
