// Gather and scatter both walk the batch dimensions a few hundred windows at a time. One loop finds
// the windows' places in the operand, and another, the mover, copies or combines a row of each.
// Single elements under plain 32-bit indices are too little work for two loops, so there the mover
// reads the indices itself.
#include "runtime/indexing.h"

#include "runtime/simd/movers.h"
#include "runtime/simd/numbers.h"

enum { TH_RT_WINDOWS_AT_ONCE = 256, TH_RT_GATHER_SLICES = 8 };

// The axes of a window that are longer than 1, the densest in what is written first.
typedef struct {
  int64_t rank;
  th_rt_steps axes[TH_RT_MAX_RANK];
} th_rt_window_shape;

typedef struct {
  const th_rt_indexing_descriptor *descriptor;
  bool is_scatter;
  bool overlaps; // a scatter's window may lie partly over another
  bool picks;    // a window is one element, and has one signed 32-bit index
  char *operand, *packed;
  const char *indices;
  th_rt_row_mover *mover;
  int64_t windows, window_elements;
  int64_t slices; // of the last axis; a task is one slice of one window
  th_rt_window_shape shape;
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

// Windows that may overlap go one by one. The mover takes the last axis for a run of windows, all
// at one place.
static void th_rt_scatter_alone(const th_rt_indexing_job *job, const char *indices, char *operand,
                                char *packed) {
  static const int64_t no_places[TH_RT_WINDOWS_AT_ONCE];
  const th_rt_steps *axes = job->shape.axes;
  int64_t place = 0, rank = job->shape.rank;
  th_rt_find_places(job, &place, 1, indices, 0);
  th_rt_rows rows = {.windows = {1, 0, 0}, .places = no_places};
  if (rank > 1 && axes[rank - 1].count <= TH_RT_WINDOWS_AT_ONCE)
    rows.windows = axes[--rank];
  if (place != TH_RT_DROPPED)
    th_rt_move_windows(job, axes, rank, &rows, operand + place, packed);
}

// Windows that follow one another along the last batch dimension.
typedef struct {
  th_rt_steps windows;
  char *operand, *packed;
  const char *indices;
  int64_t index_step;
} th_rt_window_run;

// The run of at most `most` windows that starts with number `first`.
TH_RT_INLINE th_rt_window_run th_rt_find_run(const th_rt_indexing_job *job, int64_t first,
                                             int64_t most) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_indexing_dimension *batch = descriptor->dimensions, none = {1, 0, 0, 0, 0};
  const th_rt_indexing_dimension *last =
      descriptor->batch_rank ? &batch[descriptor->batch_rank - 1] : &none;
  const int64_t bytes = descriptor->element_bytes, index_bytes = descriptor->index_bytes;
  int64_t count = th_rt_min(last->size - first % last->size, most);
  th_rt_window_run run = {{count, last->operand_stride * bytes, last->packed_stride * bytes},
                          job->operand,
                          job->packed,
                          job->indices,
                          last->indices_stride * index_bytes};
  for (int64_t d = descriptor->batch_rank - 1, rest = first; rest; rest /= batch[d--].size) {
    run.packed += rest % batch[d].size * batch[d].packed_stride * bytes;
    run.operand += rest % batch[d].size * batch[d].operand_stride * bytes;
    run.indices += rest % batch[d].size * batch[d].indices_stride * index_bytes;
  }
  return run;
}

// Moves one slice of as many windows from `first` on as can go together, and returns their number.
static int64_t th_rt_visit_run(const th_rt_indexing_job *job, th_rt_steps *axes, int64_t slice,
                               int64_t first, int64_t most) {
  const th_rt_indexing_descriptor *descriptor = job->descriptor;
  const th_rt_window_run run = th_rt_find_run(job, first, most);
  char *operand = run.operand, *packed = run.packed;
  const char *indices = run.indices;
  if (job->slices > 1) {
    th_rt_steps whole = job->shape.axes[job->shape.rank - 1];
    int64_t from = th_rt_share(whole.count, job->slices, slice);
    axes[job->shape.rank - 1].count = th_rt_share(whole.count, job->slices, slice + 1) - from;
    operand += from * whole.operand;
    packed += from * whole.packed;
  }

  int64_t step = run.index_step, count = run.windows.count, done = 0;
  th_rt_rows rows = {.windows = run.windows};
  if (job->overlaps) {
    th_rt_scatter_alone(job, indices, operand, packed);
    return 1;
  }
  if (job->picks && step == 4 && !run.windows.operand) {
    const th_rt_indexing_dimension *indexed = &descriptor->dimensions[descriptor->batch_rank];
    rows.indices = indices;
    rows.picked = (th_rt_steps){indexed->operand_size,
                                indexed->operand_stride * descriptor->element_bytes, 0};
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

static void th_rt_add_axis(th_rt_indexing_job *job, th_rt_steps axis) {
  th_rt_steps *axes = job->shape.axes;
  int64_t place = job->shape.rank++;
  for (; place > 0 && th_rt_written_step(job, axes[place - 1]) > th_rt_written_step(job, axis);
       place--)
    axes[place] = axes[place - 1];
  axes[place] = axis;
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
      job->overlaps |= job->is_scatter && d < descriptor->indexed_rank;
      job->window_elements *= window[d].size;
      th_rt_add_axis(job, (th_rt_steps){window[d].size, window[d].operand_stride * bytes,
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

// ---- Sums in which thousands of windows meet at one place, as in a histogram. Added one by one
// they would drift, and then stall. So each block of windows is summed apart, and then added.

enum { TH_RT_SLOT_BITS = 13, TH_RT_SLOTS = 1 << TH_RT_SLOT_BITS, TH_RT_SMALL_OPERAND = 32 << 10 };

static int64_t th_rt_slot_of(int64_t place) {
  return (int64_t)((uint64_t)place * UINT64_C(0x9e3779b97f4a7c15) >> (64 - TH_RT_SLOT_BITS));
}

// Finds where each of `count` windows from `first` on lies, in the operand and in the updates.
static void th_rt_list_windows(const th_rt_indexing_job *job, int64_t first, int64_t count,
                               int64_t *places, const char **updates) {
  for (int64_t done = 0; done < count;) {
    th_rt_window_run run = th_rt_find_run(job, first + done, count - done);
    th_rt_find_places(job, places + done, run.windows.count, run.indices, run.index_step);
    for (int64_t i = 0; i < run.windows.count; i++, done++) {
      if (places[done] != TH_RT_DROPPED)
        places[done] += run.operand - job->operand + i * run.windows.operand;
      updates[done] = run.packed + i * run.windows.packed;
    }
  }
}

// Counts the places of one window in 64, at uneven steps. A place with enough windows to be a long
// sum expects at least 64 samples, and half of that gives it away. Windows that overlap can crowd
// an element from many places, which no such count shows.
TH_RT_OUT_OF_LINE bool th_rt_may_be_crowded(const th_rt_indexing_job *job) {
  enum { RUN = 8, STEP = 64 * RUN };
  if (job->overlaps)
    return true;
  uint32_t counts[TH_RT_SLOTS] = {0};
  const int64_t most = TH_RT_LONGEST_SERIAL_SUM / 64 / 2 + 2 * (job->windows / 64 / TH_RT_SLOTS);
  for (int64_t first = 0; first + STEP <= job->windows; first += STEP) {
    int64_t places[RUN];
    const char *updates[RUN];
    th_rt_list_windows(job, first + th_rt_slot_of(first) % (STEP - RUN), RUN, places, updates);
    for (int i = 0; i < RUN; i++)
      if (places[i] != TH_RT_DROPPED && ++counts[th_rt_slot_of(places[i])] >= most)
        return true;
  }
  return false;
}

// The number of elements that the windows can reach, if those have no gaps between them; else 0.
static int64_t th_rt_dense_reach(const th_rt_indexing_descriptor *descriptor) {
  int64_t indexed = descriptor->batch_rank, window = indexed + descriptor->indexed_rank;
  int64_t count = 1, span = 1;
  for (int64_t d = 0; d < window + descriptor->window_rank; d++) {
    const th_rt_indexing_dimension *dimension = &descriptor->dimensions[d];
    int64_t size = d >= indexed && d < window ? dimension->operand_size : dimension->size;
    count *= dimension->operand_stride ? size : 1;
    span += (size - 1) * dimension->operand_stride;
  }
  return count == span ? count : 0;
}

// For a small operand, each block is scattered into zeros at the usual speed.
TH_RT_OUT_OF_LINE void th_rt_scatter_apart(int64_t type, th_rt_indexing_job *job, int64_t size) {
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const int64_t block = th_rt_min(th_rt_max(8 * size, 512), TH_RT_LONGEST_SERIAL_SUM);
  _Alignas(64) char sums[TH_RT_SMALL_OPERAND], excess[TH_RT_SMALL_OPERAND];
  char *operand = job->operand;
  job->operand = sums;
  memset(excess, 0, th_rt_divide_up(size, lanes) * lanes * bytes);
  for (int64_t first = 0; first < job->windows; first += block) {
    for (int64_t i = 0; i < size; i += lanes)
      th_rt_numbers_store(type, sums + i * bytes, th_rt_numbers_of(type, -0.0));
    th_rt_visit_windows(job, first, th_rt_min(first + block, job->windows));
    for (int64_t i = 0; i < size; i += lanes) {
      int64_t count = th_rt_min(lanes, size - i);
      th_rt_total total = {th_rt_numbers_read(type, operand + i * bytes, 1, count),
                           th_rt_numbers_load(type, excess + i * bytes)};
      th_rt_total_add(type, &total, th_rt_numbers_load(type, sums + i * bytes));
      th_rt_numbers_write(type, operand + i * bytes, 1, count, total.sum);
      th_rt_numbers_store(type, excess + i * bytes, total.excess);
    }
  }
  job->operand = operand;
}

// One row of the windows of a block that have one place. They are a list that starts with number
// `head` and ends before number 0.
typedef struct {
  const char *const *updates;
  const uint16_t *next;
  int64_t head;
  th_rt_steps row;
  char *operand;
  int64_t packed_offset;
} th_rt_window_group;

TH_RT_INLINE void th_rt_add_group(int64_t type, const th_rt_window_group *group) {
  enum { REGISTERS = 64 };
  const int64_t bytes = th_rt_number_bytes(type), lanes = th_rt_numbers_count(type);
  const th_rt_steps row = group->row;
  th_rt_numbers sums[REGISTERS];
  for (int64_t first = 0; first < row.count; first += REGISTERS * lanes) {
    int64_t end = th_rt_min(first + REGISTERS * lanes, row.count);
    for (int64_t window = group->head; window; window = group->next[window]) {
      const char *update = group->updates[window] + group->packed_offset;
      for (int64_t i = first, r = 0; i < end; i += lanes, r++) {
        th_rt_numbers term = th_rt_numbers_read(type, update + i * row.packed, row.packed / bytes,
                                                th_rt_min(lanes, end - i));
        sums[r] = window == group->head ? term : th_rt_numbers_add(type, sums[r], term);
      }
    }
    for (int64_t i = first, r = 0; i < end; i += lanes, r++) {
      char *at = group->operand + i * row.operand;
      int64_t count = th_rt_min(lanes, end - i), stride = row.operand / bytes;
      th_rt_numbers old = th_rt_numbers_read(type, at, stride, count);
      th_rt_numbers_write(type, at, stride, count, th_rt_numbers_add(type, old, sums[r]));
    }
  }
}

static void th_rt_add_group_rows(int64_t type, th_rt_window_group group, const th_rt_steps *axes,
                                 int64_t rank) {
  for (int64_t i = 0; rank > 1 && i < axes[rank - 1].count; i++) {
    th_rt_window_group part = group;
    part.operand += i * axes[rank - 1].operand;
    part.packed_offset += i * axes[rank - 1].packed;
    th_rt_add_group_rows(type, part, axes, rank - 1);
  }
  if (rank <= 1 && type == TH_RT_NUMBER_F32)
    th_rt_add_group(TH_RT_NUMBER_F32, &group);
  else if (rank <= 1)
    th_rt_add_group(TH_RT_NUMBER_F64, &group);
}

// For any operand, a hash table groups the windows of each block by their places.
TH_RT_OUT_OF_LINE void th_rt_scatter_grouped(int64_t type, const th_rt_indexing_job *job) {
  enum { BLOCK = TH_RT_LONGEST_SERIAL_SUM };
  int64_t places[1 + BLOCK];
  const char *updates[1 + BLOCK];
  uint16_t next[1 + BLOCK], heads[TH_RT_SLOTS] = {0}, used[BLOCK];
  th_rt_steps row = job->shape.rank ? job->shape.axes[0] : (th_rt_steps){1, 0, 0};
  for (int64_t first = 0; first < job->windows; first += BLOCK) {
    int64_t count = th_rt_min(BLOCK, job->windows - first), groups = 0;
    th_rt_list_windows(job, first, count, places + 1, updates + 1);
    for (int64_t window = 1; window <= count; window++) {
      if (places[window] == TH_RT_DROPPED)
        continue;
      int64_t slot = th_rt_slot_of(places[window]);
      while (heads[slot] && places[heads[slot]] != places[window])
        slot = (slot + 1) % TH_RT_SLOTS;
      if (!heads[slot])
        used[groups++] = (uint16_t)slot;
      next[window] = heads[slot];
      heads[slot] = (uint16_t)window;
    }
    for (int64_t i = 0; i < groups; i++) {
      int64_t head = heads[used[i]];
      heads[used[i]] = 0;
      th_rt_add_group_rows(
          type, (th_rt_window_group){updates, next, head, row, job->operand + places[head], 0},
          job->shape.axes, job->shape.rank);
    }
  }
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
  if (descriptor->combine != 1 + TH_RT_COMBINE_ADD ||
      descriptor->element_kind != TH_RT_SCATTER_FLOAT || job.windows <= TH_RT_LONGEST_SERIAL_SUM ||
      !th_rt_may_be_crowded(&job)) {
    th_rt_visit_windows(&job, 0, job.windows);
    return;
  }
  int64_t type = descriptor->element_bytes == 4 ? TH_RT_NUMBER_F32 : TH_RT_NUMBER_F64;
  int64_t size = th_rt_dense_reach(descriptor);
  if (size && size * descriptor->element_bytes <= TH_RT_SMALL_OPERAND)
    th_rt_scatter_apart(type, &job, size);
  else
    th_rt_scatter_grouped(type, &job);
}
