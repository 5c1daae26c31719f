// Gather and scatter both walk the batch dimensions a few hundred windows at a time. One loop finds
// the windows' places in the operand, and another, the mover, copies or combines a row of each.
// Single elements under plain 32-bit indices are too little work for two loops, so there the mover
// reads the indices itself.
#include "runtime/indexing.h"

#include "runtime/math_lanes.h"
#include "runtime/simd/short_copy.h"

#include <stdbool.h>

enum {
  TH_RT_WINDOWS_AT_ONCE = 256,
  TH_RT_WINDOWS_AHEAD = 16,
  TH_RT_GATHER_SLICES = 8,
  TH_RT_LONG_ROW_BYTES = 256
};

// The place of a window that lies outside the operand.
#define TH_RT_DROPPED INT64_MIN

// An unsigned index past the range of int64_t becomes its largest value.
TH_RT_INLINE int64_t th_rt_read_index(const char *at, int64_t bytes, bool is_signed) {
#define TH_RT_READ_INDEX(bits)                                                                     \
  case bits / 8: {                                                                                 \
    int##bits##_t index;                                                                           \
    memcpy(&index, at, sizeof index);                                                              \
    if (is_signed || index >= 0)                                                                   \
      return index;                                                                                \
    return bits == 64 ? INT64_MAX : (int64_t)(uint##bits##_t)index;                                \
  }
  switch (bytes) {
    TH_RT_READ_INDEX(8)
    TH_RT_READ_INDEX(16)
    TH_RT_READ_INDEX(32)
    TH_RT_READ_INDEX(64)
  default: return 0;
  }
}

// A distance in both tensors, in bytes, and how often it is gone.
typedef struct {
  int64_t count, operand, packed;
} th_rt_steps;

// A row in each of several windows. In the operand, each window is moved on by its place too.
typedef struct {
  th_rt_steps windows, row;
  const int64_t *places;
  // Without places, each window is the element that its index picks along `picked`.
  const char *indices;
  th_rt_steps picked;
} th_rt_rows;

// Returns how many windows it did, which is all unless it stops at an index that is out of range.
typedef int64_t th_rt_row_mover(const th_rt_rows *rows, char *operand, char *packed);

// `one` moves an element between `at` in the operand and `other`. `many` moves contiguous ones, and
// leaves `left` at the number that remain.
#define TH_RT_DEFINE_MOVER(name, size, one, many)                                                  \
  static int64_t name(const th_rt_rows *rows, char *operand, char *packed) {                       \
    const th_rt_steps windows = rows->windows, row = rows->row, picked = rows->picked;             \
    const int64_t *places = rows->places;                                                          \
    const char *indices = rows->indices;                                                           \
    int64_t i = 0;                                                                                 \
    if (!places) {                                                                                 \
      for (; i < windows.count; i++) {                                                             \
        int64_t start = th_rt_read_index(indices + 4 * i, 4, true);                                \
        if ((uint64_t)start >= (uint64_t)picked.count)                                             \
          break;                                                                                   \
        char *at = operand + start * picked.operand, *other = packed + i * windows.packed;         \
        one;                                                                                       \
      }                                                                                            \
      return i;                                                                                    \
    }                                                                                              \
    for (; row.count == 1 && i < windows.count; i++)                                               \
      if (places[i] != TH_RT_DROPPED) {                                                            \
        char *at = operand + i * windows.operand + places[i],                                      \
             *other = packed + i * windows.packed;                                                 \
        one;                                                                                       \
      }                                                                                            \
    bool dense = row.operand == (size) && row.packed == (size);                                    \
    for (; i < windows.count; i++) {                                                               \
      if (places[i] == TH_RT_DROPPED)                                                              \
        continue;                                                                                  \
      char *at = operand + i * windows.operand + places[i], *other = packed + i * windows.packed;  \
      if (i + TH_RT_WINDOWS_AHEAD < windows.count && places[i + TH_RT_WINDOWS_AHEAD] >= 0)         \
        TH_RT_PREFETCH(operand + places[i + TH_RT_WINDOWS_AHEAD]);                                 \
      int64_t left = row.count;                                                                    \
      if (dense)                                                                                   \
        many;                                                                                      \
      for (; left; left--, at += row.operand, other += row.packed)                                 \
        one;                                                                                       \
    }                                                                                              \
    return i;                                                                                      \
  }

TH_RT_INLINE void th_rt_copy_row(char *to, const char *from, int64_t bytes) {
  if (bytes < TH_RT_LONG_ROW_BYTES)
    th_rt_copy_short(to, from, bytes);
  else
    memcpy(to, from, bytes);
}

#define TH_RT_DEFINE_ROW_COPY(size)                                                                \
  TH_RT_DEFINE_MOVER(th_rt_take_rows_##size, size, memcpy(other, at, size),                        \
                     (th_rt_copy_row(other, at, left * (size)), left = 0))                         \
  TH_RT_DEFINE_MOVER(th_rt_put_rows_##size, size, memcpy(at, other, size),                         \
                     (th_rt_copy_row(at, other, left * (size)), left = 0))

#define TH_RT_DEFINE_ROW_COMBINER(op, T, expression)                                               \
  TH_RT_INLINE th_rt_v##T th_rt_##op##_lanes_##T(th_rt_v##T a, th_rt_v##T b) {                     \
    return expression;                                                                             \
  }                                                                                                \
  TH_RT_INLINE void th_rt_##op##_one_##T(char *at, const char *other) {                            \
    th_rt_##T a, b;                                                                                \
    memcpy(&a, at, sizeof a);                                                                      \
    memcpy(&b, other, sizeof b);                                                                   \
    th_rt_v##T both = th_rt_##op##_lanes_##T(th_rt_splat_##T(a), th_rt_splat_##T(b));              \
    a = TH_RT_LANE(both, 0);                                                                       \
    memcpy(at, &a, sizeof a);                                                                      \
  }                                                                                                \
  TH_RT_DEFINE_MOVER(                                                                              \
      th_rt_##op##_row_##T, (int64_t)sizeof(th_rt_##T), th_rt_##op##_one_##T(at, other),           \
      for (; left >= TH_RT_LANES(T);                                                               \
           left -= TH_RT_LANES(T), at += sizeof(th_rt_v##T), other += sizeof(th_rt_v##T))          \
          th_rt_store_##T(at, th_rt_##op##_lanes_##T(th_rt_load_##T(at), th_rt_load_##T(other))))
#define TH_RT_DEFINE_ROW_ORDERING(T)                                                               \
  TH_RT_DEFINE_ROW_COMBINER(maximum, T, th_rt_maximum_##T(a, b))                                   \
  TH_RT_DEFINE_ROW_COMBINER(minimum, T, th_rt_minimum_##T(a, b))

// The factor 1u keeps a lone 16-bit lane from being promoted to int, where it could overflow.
#define TH_RT_DEFINE_ROW_ARITHMETIC(T)                                                             \
  TH_RT_DEFINE_ROW_COMBINER(add, T, a + b)                                                         \
  TH_RT_DEFINE_ROW_COMBINER(multiply, T, 1u * a * b)                                               \
  TH_RT_DEFINE_ROW_ORDERING(T)

// Each sum is rounded to 16 bits. A lane of 32 bits holds two elements.
#define TH_RT_DEFINE_ROW_HALVES(T)                                                                 \
  TH_RT_INLINE th_rt_vu32 th_rt_add_low_##T(th_rt_vu32 a, th_rt_vu32 b) {                          \
    return th_rt_##T##_from_vf32(th_rt_##T##_to_vf32(a & 0xffff) +                                 \
                                 th_rt_##T##_to_vf32(b & 0xffff));                                 \
  }                                                                                                \
  TH_RT_OUT_OF_LINE void th_rt_add_run_##T(char *at, const char *other, int64_t count) {           \
    const int64_t step = sizeof(th_rt_vu32);                                                       \
    for (; 2 * count >= step; count -= step / 2, at += step, other += step) {                      \
      th_rt_vu32 a = th_rt_load_u32(at), b = th_rt_load_u32(other);                                \
      th_rt_store_u32(at, th_rt_add_low_##T(a, b) | th_rt_add_low_##T(a >> 16, b >> 16) << 16);    \
    }                                                                                              \
    for (; count; count--, at += 2, other += 2) {                                                  \
      uint16_t a, b;                                                                               \
      memcpy(&a, at, 2);                                                                           \
      memcpy(&b, other, 2);                                                                        \
      a = (uint16_t)th_rt_##T##_from_f32(th_rt_##T##_to_f32(a) + th_rt_##T##_to_f32(b));           \
      memcpy(at, &a, 2);                                                                           \
    }                                                                                              \
  }                                                                                                \
  TH_RT_DEFINE_MOVER(th_rt_add_row_##T, 2, th_rt_add_run_##T(at, other, 1),                        \
                     (th_rt_add_run_##T(at, other, left), left = 0))

// clang-format off
TH_RT_DEFINE_ROW_COPY(1) TH_RT_DEFINE_ROW_COPY(2) TH_RT_DEFINE_ROW_COPY(4)
TH_RT_DEFINE_ROW_COPY(8) TH_RT_DEFINE_ROW_COPY(16)
TH_RT_DEFINE_ROW_ARITHMETIC(u8) TH_RT_DEFINE_ROW_ARITHMETIC(u16) TH_RT_DEFINE_ROW_ARITHMETIC(u32)
TH_RT_DEFINE_ROW_ARITHMETIC(u64) TH_RT_DEFINE_ROW_ARITHMETIC(f32) TH_RT_DEFINE_ROW_ARITHMETIC(f64)
TH_RT_DEFINE_ROW_ORDERING(i8) TH_RT_DEFINE_ROW_ORDERING(i16) TH_RT_DEFINE_ROW_ORDERING(i32)
TH_RT_DEFINE_ROW_ORDERING(i64) TH_RT_DEFINE_ROW_HALVES(f16) TH_RT_DEFINE_ROW_HALVES(bf16)

#define TH_RT_ROW_MOVERS(op, sign) { \
  {th_rt_##op##_row_##sign##8, th_rt_##op##_row_##sign##16, th_rt_##op##_row_##sign##32, \
   th_rt_##op##_row_##sign##64}, \
  {th_rt_##op##_row_u8, th_rt_##op##_row_u16, th_rt_##op##_row_u32, th_rt_##op##_row_u64}, \
  {NULL, NULL, th_rt_##op##_row_f32, th_rt_##op##_row_f64}}

#define TH_RT_ROW_COPIES(verb) { \
  th_rt_##verb##_rows_1, th_rt_##verb##_rows_2, th_rt_##verb##_rows_4, th_rt_##verb##_rows_8, \
  th_rt_##verb##_rows_16}

static th_rt_row_mover *const th_rt_row_copies[2][5] = {
    TH_RT_ROW_COPIES(take), TH_RT_ROW_COPIES(put)};
static th_rt_row_mover *const th_rt_row_combiners[4][3][4] = {
    TH_RT_ROW_MOVERS(add, u), TH_RT_ROW_MOVERS(multiply, u), TH_RT_ROW_MOVERS(maximum, i),
    TH_RT_ROW_MOVERS(minimum, i)};
// clang-format on

static th_rt_row_mover *th_rt_choose_mover(const th_rt_indexing_descriptor *descriptor,
                                           bool is_scatter) {
  int64_t bytes = descriptor->element_bytes;
  int width = (bytes > 1) + (bytes > 2) + (bytes > 4) + (bytes > 8);
  if (!is_scatter || descriptor->combine == TH_RT_SCATTER_REPLACE)
    return th_rt_row_copies[is_scatter][width];
  if (descriptor->element_kind >= TH_RT_SCATTER_F16)
    return descriptor->element_kind == TH_RT_SCATTER_F16 ? th_rt_add_row_f16 : th_rt_add_row_bf16;
  return th_rt_row_combiners[descriptor->combine - TH_RT_SCATTER_ADD][descriptor->element_kind]
                            [width];
}

// The axes of a window that are longer than 1, the densest in what is written first.
typedef struct {
  int64_t rank;
  th_rt_steps axes[TH_RT_MAX_RANK];
} th_rt_window_shape;

typedef struct {
  const th_rt_indexing_descriptor *descriptor;
  bool is_scatter;
  bool trims; // a window may lie partly outside, or overlap another
  bool picks; // a window is one element, and has one signed 32-bit index
  char *operand, *packed;
  const char *indices;
  th_rt_row_mover *mover;
  int64_t windows, window_elements;
  int64_t slices; // of the last axis; a task is one slice of one window
  th_rt_window_shape shape;
  int64_t axis_of[TH_RT_MAX_RANK]; // each indexed dimension that is longer than 1
} th_rt_indexing_job;

static void th_rt_move_windows(const th_rt_indexing_job *job, const th_rt_steps *axes, int64_t rank,
                               th_rt_rows *rows, char *operand, char *packed) {
  if (rank <= 1) {
    rows->row = rank ? axes[0] : (th_rt_steps){1, 0, 0};
    job->mover(rows, operand, packed);
    return;
  }
  th_rt_steps axis = axes[rank - 1];
  for (int64_t i = 0; i < axis.count; i++)
    th_rt_move_windows(job, axes, rank - 1, rows, operand + i * axis.operand,
                       packed + i * axis.packed);
}

// Moves the places of `count` whole windows along indexed dimension `d`, or sets them if it is the
// first. Their indices lie `step` bytes apart.
TH_RT_INLINE void th_rt_place_windows(const th_rt_indexing_job *job, int64_t d, int64_t *places,
                                      int64_t count, const char *indices, int64_t step,
                                      int64_t index_bytes, bool is_signed) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_indexing_dimension *dimension = &descriptor->dimensions[descriptor->batch_rank + d];
  const int64_t starts = dimension->operand_size - dimension->size + 1;
  const int64_t stride = dimension->operand_stride * descriptor->element_bytes;
  const char *at = indices + d * descriptor->index_vector_stride * index_bytes;
  TH_RT_UNROLL(2)
  for (int64_t i = 0; i < count; i++, at += step) {
    int64_t start = th_rt_read_index(at, index_bytes, is_signed), place = d ? places[i] : 0;
    if ((uint64_t)start < (uint64_t)starts && place != TH_RT_DROPPED)
      places[i] = place + start * stride;
    else
      places[i] = job->is_scatter ? TH_RT_DROPPED : place + (start < 0 ? 0 : starts - 1) * stride;
  }
}

// The same for a pair of 32-bit indices, as in x[i, j], in one pass. Gives up on any that is
// out of range.
static bool th_rt_place_pairs(const th_rt_indexing_job *job, int64_t *places, int64_t count,
                              const char *indices, int64_t step) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_indexing_dimension *pair = &descriptor->dimensions[descriptor->batch_rank];
  const int64_t bytes = descriptor->element_bytes, gap = 4 * descriptor->index_vector_stride;
  const uint64_t rows = pair[0].operand_size - pair[0].size + 1;
  const uint64_t columns = pair[1].operand_size - pair[1].size + 1;
  const int64_t down = pair[0].operand_stride * bytes, across = pair[1].operand_stride * bytes;
  for (int64_t i = 0; i < count; i++, indices += step) {
    int64_t row = th_rt_read_index(indices, 4, true);
    int64_t column = th_rt_read_index(indices + gap, 4, true);
    if ((uint64_t)row >= rows || (uint64_t)column >= columns)
      return false;
    places[i] = row * down + column * across;
  }
  return true;
}

static void th_rt_find_places(const th_rt_indexing_job *job, int64_t *places, int64_t count,
                              const char *indices, int64_t step) {
  int64_t rank = job->descriptor->indexed_rank, bytes = job->descriptor->index_bytes;
  bool is_signed = job->descriptor->index_is_signed;
  if (rank == 2 && is_signed && bytes == 4 && th_rt_place_pairs(job, places, count, indices, step))
    return;
  if (rank == 0)
    memset(places, 0, count * sizeof *places);
  for (int64_t d = 0; d < rank; d++)
    if (d == 0 && is_signed && bytes == 4)
      th_rt_place_windows(job, 0, places, count, indices, step, 4, true);
    else if (d == 0 && is_signed && bytes == 8)
      th_rt_place_windows(job, 0, places, count, indices, step, 8, true);
    else
      th_rt_place_windows(job, d, places, count, indices, step, bytes, is_signed);
}

// Cuts one window of a scatter down to the part that lies inside the operand, and returns its
// place.
static int64_t th_rt_trim_window(const th_rt_indexing_job *job, th_rt_steps *axes,
                                 const char *indices, char **packed) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  int64_t place = 0, bytes = descriptor->index_bytes;
  for (int64_t d = 0; d < descriptor->indexed_rank; d++) {
    const th_rt_indexing_dimension *dimension = &descriptor->dimensions[descriptor->batch_rank + d];
    int64_t start = th_rt_read_index(indices + d * descriptor->index_vector_stride * bytes, bytes,
                                     descriptor->index_is_signed);
    if (start <= -dimension->size || start >= dimension->operand_size)
      return TH_RT_DROPPED;
    int64_t first = th_rt_max(start, 0);
    if (dimension->size > 1)
      axes[job->axis_of[d]].count =
          th_rt_min(start + dimension->size, dimension->operand_size) - first;
    *packed += (first - start) * dimension->packed_stride * descriptor->element_bytes;
    place += first * dimension->operand_stride * descriptor->element_bytes;
  }
  return place;
}

// The mover takes the window's last axis for a run of windows, all at one place.
static void th_rt_scatter_trimmed(const th_rt_indexing_job *job, th_rt_steps *axes,
                                  const char *indices, char *operand, char *packed) {
  static const int64_t no_places[TH_RT_WINDOWS_AT_ONCE];
  int64_t place = th_rt_trim_window(job, axes, indices, &packed), rank = job->shape.rank;
  th_rt_rows rows = {.windows = {1, 0, 0}, .places = no_places};
  if (rank > 1 && axes[rank - 1].count <= TH_RT_WINDOWS_AT_ONCE)
    rows.windows = axes[--rank];
  if (place != TH_RT_DROPPED)
    th_rt_move_windows(job, axes, rank, &rows, operand + place, packed);
}

// Moves one slice of as many windows from `first` on as can go together, and returns their number.
static int64_t th_rt_visit_run(const th_rt_indexing_job *job, th_rt_steps *axes, int64_t slice,
                               int64_t first, int64_t most) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_indexing_dimension *batch = descriptor->dimensions, none = {1, 0, 0, 0, 0};
  const th_rt_indexing_dimension *last =
      descriptor->batch_rank ? &batch[descriptor->batch_rank - 1] : &none;
  const int64_t bytes = descriptor->element_bytes, index_bytes = descriptor->index_bytes;
  char *operand = job->operand, *packed = job->packed;
  const char *indices = job->indices;
  for (int64_t d = descriptor->batch_rank - 1, rest = first; rest; rest /= batch[d--].size) {
    packed += rest % batch[d].size * batch[d].packed_stride * bytes;
    operand += rest % batch[d].size * batch[d].operand_stride * bytes;
    indices += rest % batch[d].size * batch[d].indices_stride * index_bytes;
  }
  if (job->slices > 1) {
    th_rt_steps whole = job->shape.axes[job->shape.rank - 1];
    int64_t from = th_rt_share(whole.count, job->slices, slice);
    axes[job->shape.rank - 1].count = th_rt_share(whole.count, job->slices, slice + 1) - from;
    operand += from * whole.operand;
    packed += from * whole.packed;
  }

  int64_t step = last->indices_stride * index_bytes;
  int64_t count = th_rt_min(last->size - first % last->size, most), done = 0;
  th_rt_rows rows = {.windows = {count, last->operand_stride * bytes, last->packed_stride * bytes}};
  if (job->trims) {
    th_rt_scatter_trimmed(job, axes, indices, operand, packed);
    return 1;
  }
  if (job->picks && step == 4 && !last->operand_stride) {
    const th_rt_indexing_dimension *indexed = &batch[descriptor->batch_rank];
    rows.indices = indices;
    rows.picked = (th_rt_steps){indexed->operand_size, indexed->operand_stride * bytes, 0};
    done = job->mover(&rows, operand, packed);
  }
  int64_t places[TH_RT_WINDOWS_AT_ONCE];
  rows.places = places;
  rows.windows.count = th_rt_min(count - done, TH_RT_WINDOWS_AT_ONCE);
  if (rows.windows.count) {
    th_rt_find_places(job, places, rows.windows.count, indices + done * step, step);
    th_rt_move_windows(job, axes, job->shape.rank, &rows, operand,
                       packed + done * rows.windows.packed);
  }
  return done + rows.windows.count;
}

static void th_rt_visit_windows(void *closure, int64_t begin, int64_t end) {
  const th_rt_indexing_job *job = closure;
  th_rt_steps axes[TH_RT_MAX_RANK];
  memcpy(axes, job->shape.axes, job->shape.rank * sizeof *axes);
  while (begin < end)
    begin += th_rt_visit_run(job, axes, begin / job->windows, begin % job->windows, end - begin);
}

static int64_t th_rt_written_step(const th_rt_indexing_job *job, th_rt_steps steps) {
  return job->is_scatter ? steps.operand : steps.packed;
}

static void th_rt_add_axis(th_rt_indexing_job *job, int64_t number, th_rt_steps axis) {
  th_rt_steps *axes = job->shape.axes;
  int64_t place = job->shape.rank++;
  for (; place > 0 && th_rt_written_step(job, axes[place - 1]) > th_rt_written_step(job, axis);
       place--)
    axes[place] = axes[place - 1];
  axes[place] = axis;
  for (int64_t d = 0; d < number; d++)
    job->axis_of[d] += job->axis_of[d] >= place;
  job->axis_of[number] = place;
}

// Leaves `windows` at 0 if they hold nothing.
static void th_rt_plan_windows(th_rt_indexing_job *job) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_indexing_dimension *window = descriptor->dimensions + descriptor->batch_rank;
  int64_t rank = descriptor->indexed_rank + descriptor->window_rank;
  int64_t bytes = descriptor->element_bytes;
  for (int64_t d = 0; d < descriptor->batch_rank + rank; d++)
    if (descriptor->dimensions[d].size == 0)
      return;
  job->mover = th_rt_choose_mover(descriptor, job->is_scatter);
  job->windows = job->window_elements = job->slices = 1;
  for (int64_t d = 0; d < descriptor->batch_rank; d++)
    job->windows *= descriptor->dimensions[d].size;
  for (int64_t d = 0; d < rank; d++)
    if (window[d].size > 1) {
      job->trims |= job->is_scatter && d < descriptor->indexed_rank;
      job->window_elements *= window[d].size;
      th_rt_add_axis(job, d,
                     (th_rt_steps){window[d].size, window[d].operand_stride * bytes,
                                   window[d].packed_stride * bytes});
    }
  job->picks = job->window_elements == 1 && descriptor->indexed_rank == 1 &&
               descriptor->index_bytes == 4 && descriptor->index_is_signed;
}

// Where the windows lie closer together in the result than their own elements, threads take slices
// of them so as not to share cache lines, and the mover takes an element of each window at a time.
static void th_rt_plan_gather(th_rt_indexing_job *job) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  th_rt_window_shape *shape = &job->shape;
  if (!descriptor->batch_rank || !shape->rank)
    return;
  const th_rt_indexing_dimension *last = &descriptor->dimensions[descriptor->batch_rank - 1];
  int64_t step = last->packed_stride * descriptor->element_bytes;
  if (last->size > 1 && shape->axes[0].packed > step) {
    memmove(shape->axes + 1, shape->axes, shape->rank++ * sizeof *shape->axes);
    shape->axes[0] = (th_rt_steps){1, 0, 0};
  }
  if (shape->axes[shape->rank - 1].packed > step)
    job->slices = th_rt_min(shape->axes[shape->rank - 1].count, TH_RT_GATHER_SLICES);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_gather)(th_rt_env *env,
                                           const th_rt_indexing_descriptor *descriptor,
                                           void *result, const void *operand, const void *indices) {
  th_rt_indexing_job job = {
      .descriptor = descriptor, .operand = (char *)operand, .packed = result, .indices = indices};
  th_rt_plan_windows(&job);
  th_rt_plan_gather(&job);
  int64_t cost = job.windows * (4 + job.window_elements);
  job.slices = cost < TH_RT_PARALLEL_COST ? 1 : job.slices;
  th_rt_parallel_if_costly(env, th_rt_visit_windows, &job, job.slices * job.windows, cost);
}

TH_RT_KERNEL void TH_RT_NAME(th_rt_scatter)(const th_rt_indexing_descriptor *descriptor,
                                            void *operand, const void *indices,
                                            const void *updates) {
  th_rt_indexing_job job = {.descriptor = descriptor,
                            .is_scatter = true,
                            .operand = operand,
                            .packed = (char *)updates,
                            .indices = indices};
  th_rt_plan_windows(&job);
  th_rt_visit_windows(&job, 0, job.windows);
}
