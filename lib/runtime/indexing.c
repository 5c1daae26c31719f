// Gather and scatter both walk the batch dimensions, find each window's place in the operand, and
// hand its rows to a function that copies or combines them.
#include "runtime/indexing.h"

#include "runtime/lanes.h"

// Steps are in bytes.
typedef void th_rt_row_mover(int64_t count, char *out, int64_t out_step, const char *in,
                             int64_t in_step);

#define TH_RT_DEFINE_ROW_COPY(size)                                                                \
  static void th_rt_copy_row_##size(int64_t count, char *out, int64_t out_step, const char *in,    \
                                    int64_t in_step) {                                             \
    if (count > 4 && out_step == (size) && in_step == (size))                                      \
      memcpy(out, in, count *(size));                                                              \
    else                                                                                           \
      for (int64_t i = 0; i < count; i++)                                                          \
        memcpy(out + i * out_step, in + i * in_step, size);                                        \
  }

#define TH_RT_DEFINE_ROW_COMBINER(op, T, expression)                                               \
  static void th_rt_##op##_row_##T(int64_t count, char *out, int64_t out_step, const char *in,     \
                                   int64_t in_step) {                                              \
    int64_t i = 0, size = sizeof(th_rt_##T);                                                       \
    for (; out_step == size && in_step == size && i + TH_RT_LANES(T) <= count;                     \
         i += TH_RT_LANES(T)) {                                                                    \
      th_rt_v##T a = th_rt_load_##T(out + i * size), b = th_rt_load_##T(in + i * size);            \
      th_rt_store_##T(out + i * size, expression);                                                 \
    }                                                                                              \
    for (; i < count; i++) {                                                                       \
      th_rt_v##T a = th_rt_load_part_##T(out + i * out_step, 1);                                   \
      th_rt_v##T b = th_rt_load_part_##T(in + i * in_step, 1);                                     \
      th_rt_store_part_##T(out + i * out_step, expression, 1);                                     \
    }                                                                                              \
  }
#define TH_RT_DEFINE_ROW_ORDERING(T)                                                               \
  TH_RT_DEFINE_ROW_COMBINER(maximum, T, th_rt_maximum_##T(a, b))                                   \
  TH_RT_DEFINE_ROW_COMBINER(minimum, T, th_rt_minimum_##T(a, b))

// The factor 1u keeps a lone 16-bit lane from being promoted to int, where it could overflow.
#define TH_RT_DEFINE_ROW_ARITHMETIC(T)                                                             \
  TH_RT_DEFINE_ROW_COMBINER(add, T, a + b)                                                         \
  TH_RT_DEFINE_ROW_COMBINER(multiply, T, 1u * a * b)                                               \
  TH_RT_DEFINE_ROW_ORDERING(T)

// clang-format off
TH_RT_DEFINE_ROW_COPY(1) TH_RT_DEFINE_ROW_COPY(2) TH_RT_DEFINE_ROW_COPY(4)
TH_RT_DEFINE_ROW_COPY(8) TH_RT_DEFINE_ROW_COPY(16)
TH_RT_DEFINE_ROW_ARITHMETIC(u8) TH_RT_DEFINE_ROW_ARITHMETIC(u16) TH_RT_DEFINE_ROW_ARITHMETIC(u32)
TH_RT_DEFINE_ROW_ARITHMETIC(u64) TH_RT_DEFINE_ROW_ARITHMETIC(f32) TH_RT_DEFINE_ROW_ARITHMETIC(f64)
TH_RT_DEFINE_ROW_ORDERING(i8) TH_RT_DEFINE_ROW_ORDERING(i16) TH_RT_DEFINE_ROW_ORDERING(i32)
TH_RT_DEFINE_ROW_ORDERING(i64)

#define TH_RT_ROW_MOVERS(op, sign) { \
  {th_rt_##op##_row_##sign##8, th_rt_##op##_row_##sign##16, th_rt_##op##_row_##sign##32, \
   th_rt_##op##_row_##sign##64}, \
  {th_rt_##op##_row_u8, th_rt_##op##_row_u16, th_rt_##op##_row_u32, th_rt_##op##_row_u64}, \
  {NULL, NULL, th_rt_##op##_row_f32, th_rt_##op##_row_f64}}
    // clang-format on

    static th_rt_row_mover *th_rt_choose_mover(int64_t combine, int64_t kind, int64_t bytes) {
  static th_rt_row_mover *const copies[] = {th_rt_copy_row_1, th_rt_copy_row_2, th_rt_copy_row_4,
                                            th_rt_copy_row_8, th_rt_copy_row_16};
  static th_rt_row_mover *const combiners[4][3][4] = {
      TH_RT_ROW_MOVERS(add, u), TH_RT_ROW_MOVERS(multiply, u), TH_RT_ROW_MOVERS(maximum, i),
      TH_RT_ROW_MOVERS(minimum, i)};
  int width = (bytes > 1) + (bytes > 2) + (bytes > 4) + (bytes > 8);
  return combine == TH_RT_SCATTER_REPLACE ? copies[width]
                                          : combiners[combine - TH_RT_SCATTER_ADD][kind][width];
}

typedef struct {
  int64_t out_step, in_step; // in bytes
  int64_t number;            // among the descriptor's indexed and window dimensions
} th_rt_window_axis;

typedef struct {
  const th_rt_indexing_descriptor *descriptor;
  int is_scatter;
  char *out;
  const char *in, *indices;
  th_rt_row_mover *mover;
  int64_t axis_count, window_elements;
  th_rt_window_axis axes[TH_RT_MAX_RANK]; // those longer than 1, the densest in `out` first
} th_rt_indexing_job;

static void th_rt_move_window(const th_rt_indexing_job *job, const th_rt_window_axis *axis,
                              const int64_t *sizes, char *out, const char *in) {
  if (axis == job->axes)
    job->mover(sizes[axis->number], out, axis->out_step, in, axis->in_step);
  else
    for (int64_t i = 0; i < sizes[axis->number]; i++)
      th_rt_move_window(job, axis - 1, sizes, out + i * axis->out_step, in + i * axis->in_step);
}

// An index too far out for any operand is brought nearer, so that sums with it cannot overflow.
TH_RT_INLINE int64_t th_rt_read_index(const th_rt_indexing_descriptor *descriptor,
                                      const char *indices, int64_t at) {
  const int64_t far = INT64_C(1) << 62;
#define TH_RT_READ_INDEX(bits)                                                                     \
  case bits / 8: {                                                                                 \
    int##bits##_t index;                                                                           \
    memcpy(&index, indices + at * (bits / 8), sizeof index);                                       \
    if (descriptor->index_is_signed || index >= 0)                                                 \
      return th_rt_max(th_rt_min(index, far), -far);                                               \
    return bits == 64 ? far : (int64_t)(uint##bits##_t)index;                                      \
  }
  switch (descriptor->index_bytes) {
    TH_RT_READ_INDEX(8)
    TH_RT_READ_INDEX(16)
    TH_RT_READ_INDEX(32)
    TH_RT_READ_INDEX(64)
  default: return 0;
  }
}

// The offsets, in elements, are those that the batch dimensions give. A scatter trims `sizes` to
// the part of the window that lies inside the operand.
TH_RT_INLINE void th_rt_visit_window(const th_rt_indexing_job *job, int64_t *sizes, int64_t packed,
                                     int64_t operand, int64_t indices) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  for (int64_t d = 0; d < descriptor->indexed_rank; d++) {
    const th_rt_indexing_dimension *dimension = &descriptor->dimensions[descriptor->batch_rank + d];
    int64_t start =
        th_rt_read_index(descriptor, job->indices, indices + d * descriptor->index_vector_stride);
    int64_t first = th_rt_max(start, 0);
    if (job->is_scatter) {
      sizes[d] = th_rt_min(start + dimension->size, dimension->operand_size) - first;
      if (sizes[d] <= 0)
        return;
      packed += (first - start) * dimension->packed_stride;
    } else {
      first = th_rt_min(first, dimension->operand_size - dimension->size);
    }
    operand += first * dimension->operand_stride;
  }
  char *out = job->out + (job->is_scatter ? operand : packed) * descriptor->element_bytes;
  const char *in = job->in + (job->is_scatter ? packed : operand) * descriptor->element_bytes;
  if (job->axis_count)
    th_rt_move_window(job, job->axes + job->axis_count - 1, sizes, out, in);
  else
    job->mover(1, out, 0, in, 0);
}

static void th_rt_visit_windows(void *closure, int64_t begin, int64_t end) {
  const th_rt_indexing_job *job = closure;
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_indexing_dimension *batch = descriptor->dimensions, none = {1, 0, 0, 0, 0};
  int64_t rank = descriptor->batch_rank, sizes[TH_RT_MAX_RANK];
  th_rt_indexing_dimension last = rank ? batch[rank - 1] : none;
  for (int64_t d = 0; d < descriptor->indexed_rank + descriptor->window_rank; d++)
    sizes[d] = batch[rank + d].size;

  while (begin < end) {
    int64_t packed = 0, operand = 0, indices = 0;
    for (int64_t d = rank - 1, rest = begin; rest; rest /= batch[d--].size) {
      packed += rest % batch[d].size * batch[d].packed_stride;
      operand += rest % batch[d].size * batch[d].operand_stride;
      indices += rest % batch[d].size * batch[d].indices_stride;
    }
    int64_t run = th_rt_min(last.size - begin % last.size, end - begin);
    for (int64_t i = 0; i < run; i++)
      th_rt_visit_window(job, sizes, packed + i * last.packed_stride,
                         operand + i * last.operand_stride, indices + i * last.indices_stride);
    begin += run;
  }
}

// Orders the window's axes, and returns the number of windows that hold anything.
static int64_t th_rt_plan_windows(th_rt_indexing_job *job) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_indexing_dimension *window = descriptor->dimensions + descriptor->batch_rank;
  int64_t windows = 1, rank = descriptor->indexed_rank + descriptor->window_rank;
  for (int64_t d = 0; d < descriptor->batch_rank + rank; d++)
    if (descriptor->dimensions[d].size == 0)
      return 0;
  for (int64_t d = 0; d < descriptor->batch_rank; d++)
    windows *= descriptor->dimensions[d].size;

  job->window_elements = 1;
  for (int64_t d = 0; d < rank; d++) {
    int64_t operand = window[d].operand_stride * descriptor->element_bytes;
    int64_t packed = window[d].packed_stride * descriptor->element_bytes;
    th_rt_window_axis axis = {job->is_scatter ? operand : packed,
                              job->is_scatter ? packed : operand, d};
    if (window[d].size == 1)
      continue;
    job->window_elements *= window[d].size;
    int64_t place = job->axis_count++;
    for (; place > 0 && job->axes[place - 1].out_step > axis.out_step; place--)
      job->axes[place] = job->axes[place - 1];
    job->axes[place] = axis;
  }
  return windows;
}

TH_RT_KERNEL void th_rt_gather(th_rt_env *env, const th_rt_indexing_descriptor *descriptor,
                               void *result, const void *operand, const void *indices) {
  th_rt_indexing_job job = {
      .descriptor = descriptor, .out = result, .in = operand, .indices = indices};
  job.mover = th_rt_choose_mover(TH_RT_SCATTER_REPLACE, 0, descriptor->element_bytes);
  int64_t windows = th_rt_plan_windows(&job);
  th_rt_parallel_if_costly(env, th_rt_visit_windows, &job, windows,
                           windows * (16 + job.window_elements));
}

TH_RT_KERNEL void th_rt_scatter(const th_rt_indexing_descriptor *descriptor, void *operand,
                                const void *indices, const void *updates) {
  th_rt_indexing_job job = {
      .descriptor = descriptor, .is_scatter = 1, .out = operand, .in = updates, .indices = indices};
  job.mover =
      th_rt_choose_mover(descriptor->combine, descriptor->element_kind, descriptor->element_bytes);
  th_rt_visit_windows(&job, 0, th_rt_plan_windows(&job));
}

TH_RT_EXPORTS(indexing, TH_RT_SYMBOL(th_rt_gather) TH_RT_SYMBOL(th_rt_scatter))
