// Narrow weights are the right operand of a product, through a reader. A slab of them is first made
// panels of words, unless it is packed so already. For several rows the words are then widened into
// panels of floats. For one row each value goes from its word straight into the sum.
#include "runtime/simd/narrow_words.h"

enum {
  NARROW_PANEL_VECTORS = TH_RT_PANEL_WORDS / TH_RT_LANES(f32),
  NARROW_MOST_GROUPS = TH_RT_SLAB_DEPTH + 1, // that a slab touches, or their words
  NARROW_NONE = -1,
};

typedef struct {
  th_rt_reader reader;
  const th_rt_narrow_matmul_descriptor *descriptor;
  const char *weights, *operands[TH_RT_NARROW_MAX_OPERANDS];
  // The first steps are done in registers, if they subtract and multiply.
  int zero_point, scale; // the numbers of those operands, or NARROW_NONE
  int first_step;        // of the others
} narrow_call;

// Some panels of words or of floats.
typedef struct {
  const uint32_t *data;
  int64_t stride;
} narrow_panels;

// What a kernel works on. The operands have a row for each group that the slab touches.
typedef struct {
  narrow_panels words;
  const float *zero_points, *scales; // either may be NULL
  int64_t operand_stride;            // from panel to panel
  int64_t columns, depth, group;
  int64_t first_group; // how many values are left of that
  th_rt_small_float format;
  const float *lhs; // of a single row, with zeros up to a whole word
  float *to;
  bool accumulate;
} narrow_job;

#define NARROW_KINDS(X) X(F32) X(BF16) X(F16) X(I8) X(U8) X(F8) X(I4) X(U4)

// ---- Widening

// Does one panel. Its last word's values are all written.
TH_RT_INLINE void narrow_widen_panel(int64_t kind, bool has_steps, const narrow_job *shared) {
  const narrow_job job = *shared;
  const int per_word = th_rt_values_per_word(kind);
  for (int at = 0; at < TH_RT_PANEL_WORDS; at += TH_RT_LANES(f32)) {
    const uint32_t *words = job.words.data + at;
    for (int64_t k = 0, end = job.first_group, row = at; k < job.depth;
         end += job.group, row += TH_RT_PANEL_WORDS) {
      th_rt_vf32 zero_point =
          job.zero_points ? th_rt_load_f32(job.zero_points + row) : th_rt_splat_f32(0);
      th_rt_vf32 scale = job.scales ? th_rt_load_f32(job.scales + row) : th_rt_splat_f32(1);
      for (end = th_rt_min(end, job.depth); k < end; k += per_word, words += TH_RT_PANEL_WORDS) {
        th_rt_vu32 word = th_rt_load_u32(words);
        TH_RT_UNROLL(8)
        for (int i = 0; i < per_word; i++) {
          th_rt_vf32 value = th_rt_widen_value(kind, &job.format, word, i);
          th_rt_store_f32(job.to + (k + i) * TH_RT_PANEL_WORDS + at,
                          has_steps ? (value - zero_point) * scale : value);
        }
      }
    }
  }
}

static void narrow_widen_any(int64_t kind, const narrow_job *job) {
  switch (kind) {
#define NARROW_CASE(KIND)                                                                          \
  case TH_RT_NARROW_##KIND:                                                                        \
    if (TH_RT_NARROW_##KIND > TH_RT_NARROW_F16 || job->scales || job->zero_points)                 \
      narrow_widen_panel(TH_RT_NARROW_##KIND, true, job);                                          \
    else                                                                                           \
      narrow_widen_panel(TH_RT_NARROW_##KIND, false, job);                                         \
    break;
    NARROW_KINDS(NARROW_CASE)
#undef NARROW_CASE
  default: break;
  }
}

// The groups that a slab touches, as the depth of a slab of operands.
static th_rt_slab narrow_groups(const narrow_call *call, th_rt_slab slab) {
  const int64_t group = call->descriptor->group, first = slab.depth.first / group;
  slab.depth = (th_rt_span){first, (slab.depth.first + slab.depth.count - 1) / group + 1 - first};
  return slab;
}

// Reads the `groups` of an operand into panels of floats that lie `stride` apart and have room for
// whole words. Returns those, or NULL for no operand.
static const float *narrow_read_operand(const narrow_call *call, int number, th_rt_slab groups,
                                        float *panels, int64_t stride) {
  if (number == NARROW_NONE)
    return NULL;
  const th_rt_narrow_matrix *matrix = &call->descriptor->operands[number];
  _Alignas(64) uint32_t words[NARROW_MOST_GROUPS * TH_RT_PANEL_WORDS];
  narrow_job job = {{words, 0},
                    .depth = groups.depth.count,
                    .first_group = groups.depth.count,
                    .format = th_rt_small_float_of(matrix),
                    .to = panels};
  for (int64_t left = groups.columns.count; left > 0; left -= TH_RT_PANEL_WORDS, job.to += stride) {
    groups.columns.count = th_rt_min(left, TH_RT_PANEL_WORDS);
    TH_RT_NAME(th_rt_pack_words)(words, 0, matrix, call->operands[number], groups);
    narrow_widen_any(matrix->kind, &job);
    groups.columns.first += TH_RT_PANEL_WORDS;
  }
  return panels;
}

static narrow_panels narrow_packed_words(const narrow_call *call, th_rt_slab slab) {
  const th_rt_narrow_matmul_descriptor *descriptor = call->descriptor;
  const int per_word = th_rt_values_per_word(descriptor->weights.kind);
  int64_t stride = th_rt_divide_up(descriptor->k, per_word) * TH_RT_PANEL_WORDS;
  int64_t panel = slab.batch * th_rt_divide_up(descriptor->n, TH_RT_PANEL_WORDS) +
                  slab.columns.first / TH_RT_PANEL_WORDS;
  return (narrow_panels){(const uint32_t *)call->weights + panel * stride +
                             slab.depth.first / per_word * TH_RT_PANEL_WORDS,
                         stride};
}

// `buffer` takes the words if they are not packed.
static narrow_job narrow_start_job(const narrow_call *call, th_rt_slab slab, uint32_t *buffer) {
  const th_rt_narrow_matmul_descriptor *descriptor = call->descriptor;
  const th_rt_narrow_matrix *weights = &descriptor->weights;
  narrow_job job = {
      {buffer,
       th_rt_divide_up(slab.depth.count, th_rt_values_per_word(weights->kind)) * TH_RT_PANEL_WORDS},
      .columns = slab.columns.count,
      .depth = slab.depth.count,
      .group = descriptor->group,
      .first_group = slab.depth.count,
      .format = th_rt_small_float_of(weights)};
  if (call->first_step)
    job.first_group = descriptor->group - slab.depth.first % descriptor->group;
  if (descriptor->rhs_packed)
    job.words = narrow_packed_words(call, slab);
  else
    TH_RT_NAME(th_rt_pack_words)(buffer, job.words.stride, weights, call->weights, slab);
  return job;
}

#define NARROW_EACH(expression)                                                                    \
  for (float *at = first; at < end; at += TH_RT_PANEL_WORDS) {                                     \
    th_rt_vf32 a = th_rt_load_f32(at);                                                             \
    th_rt_store_f32(at, expression);                                                               \
  }                                                                                                \
  break

// Takes one register's column of a panel through a step.
static void narrow_apply_step(int64_t step, float *first, const float *end, th_rt_vf32 b) {
  switch (step) {
  case TH_RT_STEP_ADD: NARROW_EACH(a + b);
  case TH_RT_STEP_SUBTRACT: NARROW_EACH(a - b);
  case TH_RT_STEP_MULTIPLY: NARROW_EACH(a * b);
  case TH_RT_STEP_DIVIDE: NARROW_EACH(a / b);
  case TH_RT_STEP_ROUND_TO_BF16: NARROW_EACH(th_rt_bf16_to_vf32(th_rt_bf16_from_vf32(a)));
  default: NARROW_EACH(th_rt_round_trip_f16(a));
  }
}

// Each of the later steps is a pass over the panel.
static void narrow_apply_steps(const narrow_call *call, th_rt_slab slab, float *panel,
                               float *buffer) {
  const th_rt_narrow_matmul_descriptor *descriptor = call->descriptor;
  for (int step = call->first_step, operand = step; step < descriptor->step_count; step++) {
    bool has_operand = descriptor->steps[step] <= TH_RT_STEP_DIVIDE;
    const float *row =
        has_operand ? narrow_read_operand(call, operand++, narrow_groups(call, slab), buffer, 0)
                    : NULL;
    int64_t end = row ? descriptor->group - slab.depth.first % descriptor->group : slab.depth.count;
    for (int64_t k = 0, group = 0; k < slab.depth.count; k = end, end += descriptor->group, group++)
      for (int at = 0; at < TH_RT_PANEL_WORDS; at += TH_RT_LANES(f32))
        narrow_apply_step(descriptor->steps[step], panel + k * TH_RT_PANEL_WORDS + at,
                          panel + th_rt_min(end, slab.depth.count) * TH_RT_PANEL_WORDS,
                          row ? th_rt_load_f32(row + group * TH_RT_PANEL_WORDS + at)
                              : th_rt_splat_f32(0));
  }
}

// What a last word writes past its panel falls on the next, or within the slab's greatest depth.
static void narrow_widen(const th_rt_reader *reader, th_rt_slab slab, float *panels) {
  const narrow_call *call = (const narrow_call *)reader;
  _Alignas(64) uint32_t words[TH_RT_SLAB_DEPTH / 2 * TH_RT_PANEL_WORDS];
  _Alignas(64) float operands[2][(NARROW_MOST_GROUPS + 8) * TH_RT_PANEL_WORDS];
  for (int64_t left = slab.columns.count; left > 0; left -= TH_RT_PANEL_WORDS) {
    slab.columns.count = th_rt_min(left, TH_RT_PANEL_WORDS);
    narrow_job job = narrow_start_job(call, slab, words);
    th_rt_slab groups = narrow_groups(call, slab);
    job.zero_points = narrow_read_operand(call, call->zero_point, groups, operands[0], 0);
    job.scales = narrow_read_operand(call, call->scale, groups, operands[1], 0);
    job.to = panels;
    narrow_widen_any(call->descriptor->weights.kind, &job);
    narrow_apply_steps(call, slab, panels, operands[0]);
    slab.columns.first += TH_RT_PANEL_WORDS;
    panels += slab.depth.count * TH_RT_PANEL_WORDS;
  }
}

static th_rt_lookahead narrow_locate(const th_rt_reader *reader, th_rt_slab slab) {
  const narrow_call *call = (const narrow_call *)reader;
  const th_rt_narrow_matrix *matrix = &call->descriptor->weights;
  if (call->descriptor->rhs_packed) {
    narrow_panels words = narrow_packed_words(call, slab);
    int64_t depth = th_rt_divide_up(slab.depth.count, th_rt_values_per_word(matrix->kind));
    return th_rt_look_at((const char *)words.data,
                         th_rt_divide_up(slab.columns.count, TH_RT_PANEL_WORDS),
                         depth * TH_RT_PANEL_BYTES, words.stride * 4);
  }
  const int64_t bytes = matrix->element_bytes, depth = slab.depth.count / matrix->element_values;
  const char *first =
      call->weights + (slab.batch * matrix->batch_stride + slab.columns.first * matrix->n_stride +
                       slab.depth.first / matrix->element_values * matrix->k_stride) *
                          bytes;
  return matrix->k_stride == 1
             ? th_rt_look_at(first, slab.columns.count, depth * bytes, matrix->n_stride * bytes)
             : th_rt_look_at(first, depth, slab.columns.count * bytes, matrix->k_stride * bytes);
}

// ---- A single row

enum { NARROW_VECTORS = 4, NARROW_COLUMNS = NARROW_VECTORS * TH_RT_LANES(f32) };

// Does four registers of columns from `first` on. Too few columns repeat their last register.
TH_RT_INLINE void narrow_sum(int64_t kind, bool has_zero_points, const narrow_job *shared,
                             int64_t first) {
  const narrow_job job = *shared;
  const int per_word = th_rt_values_per_word(kind), lanes = TH_RT_LANES(f32);
  const int chains = TH_RT_REGISTERS == 32 ? 2 : 1;
  const uint32_t *words[NARROW_VECTORS];
  int64_t rows[NARROW_VECTORS];
  th_rt_vf32 totals[NARROW_VECTORS];
  TH_RT_UNROLL(4)
  for (int v = 0; v < NARROW_VECTORS; v++) {
    uint64_t column = th_rt_min(first + v * lanes, (job.columns - 1) / lanes * lanes);
    words[v] =
        job.words.data + column / TH_RT_PANEL_WORDS * job.words.stride + column % TH_RT_PANEL_WORDS;
    rows[v] = column / TH_RT_PANEL_WORDS * job.operand_stride + column % TH_RT_PANEL_WORDS;
    totals[v] = th_rt_splat_f32(0);
  }
  for (int64_t k = 0, at = 0, row = 0, end = job.first_group; k < job.depth;
       end += job.group, row += TH_RT_PANEL_WORDS) {
    th_rt_vf32 sums[NARROW_VECTORS][2], zero_points[NARROW_VECTORS];
    TH_RT_UNROLL(4)
    for (int v = 0; v < NARROW_VECTORS; v++) {
      sums[v][0] = sums[v][1] = th_rt_splat_f32(0);
      zero_points[v] =
          has_zero_points ? th_rt_load_f32(job.zero_points + rows[v] + row) : sums[v][0];
    }
    for (end = th_rt_min(end, job.depth); k < end; k += per_word, at += TH_RT_PANEL_WORDS) {
      th_rt_vu32 loaded[NARROW_VECTORS];
      int64_t ahead =
          th_rt_ahead_in_panels(at, job.words.stride, NARROW_COLUMNS / TH_RT_PANEL_WORDS, 4);
      TH_RT_UNROLL(4)
      for (int v = 0; v < NARROW_VECTORS; v++) {
        if (v % NARROW_PANEL_VECTORS == 0)
          TH_RT_PREFETCH(words[v] + ahead);
        loaded[v] = th_rt_load_u32(words[v] + at);
      }
      TH_RT_UNROLL(8)
      for (int i = 0; i < per_word; i++) {
        th_rt_vf32 factor = th_rt_splat_f32(job.lhs[k + i]);
        TH_RT_UNROLL(4)
        for (int v = 0; v < NARROW_VECTORS; v++) {
          th_rt_vf32 value = th_rt_widen_value(kind, &job.format, loaded[v], i);
          value = has_zero_points ? value - zero_points[v] : value;
          sums[v][i % chains] = th_rt_fma_f32(factor, value, sums[v][i % chains]);
        }
      }
    }
    TH_RT_UNROLL(4)
    for (int v = 0; v < NARROW_VECTORS; v++) {
      th_rt_vf32 sum = chains == 2 ? sums[v][0] + sums[v][1] : sums[v][0];
      totals[v] = job.scales
                      ? th_rt_fma_f32(sum, th_rt_load_f32(job.scales + rows[v] + row), totals[v])
                      : totals[v] + sum;
    }
  }
  TH_RT_UNROLL(4)
  for (int v = 0; v < NARROW_VECTORS; v++) {
    int64_t column = first + v * lanes, count = th_rt_min(lanes, job.columns - column);
    if (count > 0 && job.accumulate)
      totals[v] += th_rt_load_part_f32(job.to + column, count);
    if (count > 0)
      th_rt_store_part_f32(job.to + column, totals[v], count);
  }
}

TH_RT_INLINE bool narrow_is_integer(int64_t kind) {
  return kind >= TH_RT_NARROW_I8 && kind != TH_RT_NARROW_F8;
}

static void narrow_sum_any(int64_t kind, const narrow_job *job, int64_t first) {
  switch (kind) {
#define NARROW_CASE(KIND)                                                                          \
  case TH_RT_NARROW_##KIND:                                                                        \
    if (narrow_is_integer(TH_RT_NARROW_##KIND) && job->zero_points)                                \
      narrow_sum(TH_RT_NARROW_##KIND, true, job, first);                                           \
    else if (TH_RT_NARROW_##KIND != TH_RT_NARROW_F32)                                              \
      narrow_sum(TH_RT_NARROW_##KIND, false, job, first);                                          \
    break;
    NARROW_KINDS(NARROW_CASE)
#undef NARROW_CASE
  default: break;
  }
}

enum { NARROW_ROW_DEPTH = 2048, NARROW_ROW_WORDS = 128, NARROW_ROW_GROUPS = 64 };

// `lhs` is the slab's own part.
static void narrow_sum_slab(const narrow_call *call, th_rt_slab slab, const float *lhs,
                            float *result, bool accumulate) {
  enum { STRIDE = (NARROW_ROW_GROUPS + 1 + 8) * TH_RT_PANEL_WORDS };
  _Alignas(64) uint32_t words[TH_RT_SLAB_PANELS * NARROW_ROW_WORDS * TH_RT_PANEL_WORDS];
  _Alignas(64) float operands[2][TH_RT_SLAB_PANELS * STRIDE];
  narrow_job job = narrow_start_job(call, slab, words);
  th_rt_slab groups = narrow_groups(call, slab);
  job.zero_points = narrow_read_operand(call, call->zero_point, groups, operands[0], STRIDE);
  job.scales = narrow_read_operand(call, call->scale, groups, operands[1], STRIDE);
  job.operand_stride = STRIDE;
  job.lhs = lhs;
  job.to = result;
  job.accumulate = accumulate;
  for (int64_t first = 0; first < job.columns; first += NARROW_COLUMNS)
    narrow_sum_any(call->descriptor->weights.kind, &job, first);
}

// Goes through the weights in nearly the order in which they lie. If that is along n, it takes a
// thin slice of all columns at a time.
static void narrow_multiply_vector(const th_rt_reader *reader, th_rt_slab whole,
                                   const th_rt_block_product *block) {
  enum { WIDTH = TH_RT_SLAB_PANELS * TH_RT_PANEL_WORDS };
  const narrow_call *call = (const narrow_call *)reader;
  const th_rt_narrow_matmul_descriptor *descriptor = call->descriptor;
  int64_t slice = NARROW_ROW_DEPTH, part = NARROW_ROW_DEPTH;
  if (!descriptor->rhs_packed && descriptor->weights.k_stride != 1)
    slice = part = 2 * TH_RT_READER_GRAIN;
  else if (!descriptor->rhs_packed)
    part = NARROW_ROW_WORDS * th_rt_values_per_word(descriptor->weights.kind);
  if (call->first_step && descriptor->group < descriptor->k)
    part = th_rt_min(part, NARROW_ROW_GROUPS * descriptor->group);
  _Alignas(64) float lhs[NARROW_ROW_DEPTH + 8];
  for (int64_t k = 0; k < whole.depth.count; k += slice) {
    const int64_t depth = th_rt_min(slice, whole.depth.count - k),
                  stride = block->lhs.column_stride;
    const float *from = (const float *)block->lhs.data + k * stride;
    if (stride == 1)
      memcpy(lhs, from, (size_t)depth * sizeof *lhs);
    for (int64_t i = 0; stride != 1 && i < depth; i++)
      lhs[i] = from[i * stride];
    memset(lhs + depth, 0, 8 * sizeof *lhs);
    for (int64_t column = 0; column < whole.columns.count; column += WIDTH)
      for (int64_t done = 0; done < depth; done += part) {
        th_rt_slab slab = {
            whole.batch,
            {whole.columns.first + column, th_rt_min(WIDTH, whole.columns.count - column)},
            {whole.depth.first + k + done, th_rt_min(part, depth - done)}};
        narrow_sum_slab(call, slab, lhs + done, (float *)block->result + column, k + done > 0);
      }
  }
}

// ---- The kernels

// In registers a word's values must all be of one group.
static void narrow_choose_steps(narrow_call *call) {
  const th_rt_narrow_matmul_descriptor *descriptor = call->descriptor;
  const int64_t *steps = descriptor->steps, kind = descriptor->weights.kind;
  bool has_whole_words =
      descriptor->group == descriptor->k || descriptor->group % th_rt_values_per_word(kind) == 0;
  int64_t count = has_whole_words ? descriptor->step_count : 0;
  if (count && steps[0] == TH_RT_STEP_SUBTRACT && narrow_is_integer(kind))
    call->zero_point = call->first_step++;
  if (call->first_step < count && steps[call->first_step] == TH_RT_STEP_MULTIPLY)
    call->scale = call->first_step++;
  if (call->first_step == descriptor->step_count)
    call->reader.multiply_vector = narrow_multiply_vector;
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_narrow_matmul)(
    th_rt_env *env, const th_rt_narrow_matmul_descriptor *descriptor, void *result, const void *lhs,
    const void *weights, const void *extra0, const void *extra1, const void *extra2,
    const void *extra3, const void *operand0, const void *operand1, const void *operand2) {
  narrow_call call = {{narrow_widen, narrow_locate, NULL},
                      descriptor,
                      weights,
                      {operand0, operand1, operand2},
                      NARROW_NONE,
                      NARROW_NONE,
                      0};
  narrow_choose_steps(&call);
  th_rt_output output = {
      TH_RT_NUMBER_F32, result, &descriptor->epilogue, {extra0, extra1, extra2, extra3}};
  th_rt_product product;
  th_rt_product_init(&product, TH_RT_NUMBER_F32, output, lhs, NULL, false);
  product.reader = &call.reader;
  product.m_stride = descriptor->n;
  product.n_stride = 1;
  th_rt_space_append(&product.lhs.batch, descriptor->batch, descriptor->lhs_batch_stride);
  th_rt_space_append(&product.lhs.free, descriptor->m, descriptor->lhs_m_stride);
  th_rt_space_append(&product.lhs.depth, descriptor->k, descriptor->lhs_k_stride);
  th_rt_space_append(&product.rhs.batch, descriptor->batch, 0);
  th_rt_space_append(&product.rhs.free, descriptor->n, 0);
  th_rt_space_append(&product.rhs.depth, descriptor->k, 0);
  th_rt_space_append(&product.result_batch, descriptor->batch, descriptor->m * descriptor->n);
  th_rt_space_append(&product.vector_batch, descriptor->batch, 0);
  TH_RT_NAME(th_rt_run_product)(env, &product);
}

typedef struct {
  const th_rt_narrow_matmul_descriptor *descriptor;
  uint32_t *packed;
  const char *weights;
} narrow_packing;

// Each task is a panel.
static void narrow_packing_tasks(void *closure, int64_t begin, int64_t end) {
  const narrow_packing *packing = closure;
  const th_rt_narrow_matmul_descriptor *descriptor = packing->descriptor;
  int64_t panels = th_rt_divide_up(descriptor->n, TH_RT_PANEL_WORDS);
  int64_t stride = th_rt_narrow_packed_size(descriptor) / 4 / (descriptor->batch * panels);
  for (int64_t task = begin; task < end; task++) {
    int64_t first = task % panels * TH_RT_PANEL_WORDS;
    th_rt_slab slab = {task / panels,
                       {first, th_rt_min(TH_RT_PANEL_WORDS, descriptor->n - first)},
                       {0, descriptor->k}};
    TH_RT_NAME(th_rt_pack_words)
    (packing->packed + task * stride, 0, &descriptor->weights, packing->weights, slab);
  }
}

TH_RT_KERNEL void
TH_RT_NAME(th_rt_narrow_matmul_pack)(th_rt_env *env,
                                     const th_rt_narrow_matmul_descriptor *descriptor, void *packed,
                                     const void *weights) {
  th_rt_parallel_if_costly(env, narrow_packing_tasks,
                           &(narrow_packing){descriptor, packed, weights},
                           descriptor->batch * th_rt_divide_up(descriptor->n, TH_RT_PANEL_WORDS),
                           th_rt_narrow_packed_size(descriptor) / 8);
}
