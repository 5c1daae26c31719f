// A key is first turned into an unsigned number that ascends in the order wanted. An item holds 32
// bits of that number above the key's position, and a row of items is radix sorted a byte at a
// time. Keys of 64 bits take two such rounds, the low half first.
#include "runtime/sort.h"

enum {
  TH_RT_INSERTION_LENGTH = 40, // up to here, insertion beats setting up the counts
  TH_RT_RUNNING_TOP = 16,      // up to this k, top_k keeps the best so far in order
  TH_RT_SHORTLIST = 4, // past it, the candidates are sorted once there are this many times k
};

typedef struct {
  const th_rt_sort_descriptor *descriptor;
  const char *keys;
  char *values;
  int32_t *positions;
  int64_t kept; // how many of each row's positions are wanted
  uint64_t *scratch;
  int64_t slots;
  uint64_t flip, flip_if_negative;
} th_rt_sort_job;

// Where a row starts, in a tensor whose rows have `length` elements.
static int64_t th_rt_row_start(const th_rt_sort_descriptor *descriptor, int64_t row,
                               int64_t length) {
  return row / descriptor->inner * length * descriptor->inner + row % descriptor->inner;
}

TH_RT_INLINE uint64_t th_rt_rank_of_key(const char *key, int64_t bytes, uint64_t flip,
                                        uint64_t flip_if_negative) {
  uint64_t bits = 0;
  memcpy(&bits, key, bytes);
  return bits ^ flip ^ (flip_if_negative & -(bits >> (8 * bytes - 1)));
}

static void th_rt_insertion_sort(uint64_t *items, int64_t count) {
  for (int64_t i = 1; i < count; i++) {
    uint64_t item = items[i], bound = item | UINT32_MAX;
    int64_t place = i;
    for (; place > 0 && items[place - 1] > bound; place--)
      items[place] = items[place - 1];
    items[place] = item;
  }
}

// Returns whichever of `items` and `spare` ends up holding the result.
static uint64_t *th_rt_radix_sort(uint64_t *items, uint64_t *spare, int64_t count) {
  uint32_t places[4][256] = {{0}}, totals[4] = {0};
  for (int64_t i = 0; i < count; i++) {
    uint64_t item = items[i];
    TH_RT_UNROLL(4)
    for (int digit = 0; digit < 4; digit++)
      places[digit][item >> (32 + 8 * digit) & 255]++;
  }
  int varies[4];
  for (int digit = 0; digit < 4; digit++)
    varies[digit] = places[digit][items[0] >> (32 + 8 * digit) & 255] != count;
  for (int value = 0; value < 256; value++) {
    TH_RT_UNROLL(4)
    for (int digit = 0; digit < 4; digit++) {
      uint32_t here = places[digit][value];
      places[digit][value] = totals[digit];
      totals[digit] += here;
    }
  }
  TH_RT_UNROLL(4)
  for (int digit = 0; digit < 4; digit++) {
    if (!varies[digit])
      continue;
    TH_RT_UNROLL(2)
    for (int64_t i = 0; i < count; i++)
      spare[places[digit][items[i] >> (32 + 8 * digit) & 255]++] = items[i];
    uint64_t *sorted = spare;
    spare = items;
    items = sorted;
  }
  return items;
}

// Gives each item the half of its key's rank that starts at bit `shift`.
TH_RT_INLINE void th_rt_attach_keys(const th_rt_sort_job *job, uint64_t *items, int64_t count,
                                    const char *keys, int64_t bytes, int shift) {
  int64_t step = job->descriptor->inner * bytes;
  uint64_t flip = job->flip, flip_if_negative = job->flip_if_negative;
  for (int64_t i = 0; i < count; i++) {
    uint32_t position = (uint32_t)items[i];
    uint64_t rank = th_rt_rank_of_key(keys + position * step, bytes, flip, flip_if_negative);
    items[i] = rank >> shift << 32 | position;
  }
}

// Leaves the best `kept` positions in `items`. Most keys lose to the worst of those at once.
TH_RT_INLINE void th_rt_keep_best(const th_rt_sort_job *job, uint64_t *items, const char *keys,
                                  int64_t bytes) {
  int64_t length = job->descriptor->length, step = job->descriptor->inner * bytes;
  int64_t kept = job->kept;
  uint64_t ranks[TH_RT_RUNNING_TOP], worst = 0;
  uint64_t flip = job->flip, flip_if_negative = job->flip_if_negative;
  for (int64_t i = 0; i < length; i++) {
    uint64_t rank = th_rt_rank_of_key(keys + i * step, bytes, flip, flip_if_negative);
    if (rank >= worst && i >= kept)
      continue;
    int64_t place = th_rt_min(i, kept - 1);
    for (; place > 0 && ranks[place - 1] > rank; place--) {
      ranks[place] = ranks[place - 1];
      items[place] = items[place - 1];
    }
    ranks[place] = rank;
    items[place] = (uint64_t)i;
    worst = ranks[th_rt_min(i, kept - 1)];
  }
}

// Makes a call once for each size of key, so that the size is a constant inside it.
#define TH_RT_BY_KEY_SIZE(size, call)                                                              \
  switch (size) {                                                                                  \
    TH_RT_KEY_SIZE_CASE(1, call)                                                                   \
    TH_RT_KEY_SIZE_CASE(2, call)                                                                   \
    TH_RT_KEY_SIZE_CASE(4, call)                                                                   \
    TH_RT_KEY_SIZE_CASE(8, call)                                                                   \
  default: break;                                                                                  \
  }
#define TH_RT_KEY_SIZE_CASE(size, call)                                                            \
  case size: {                                                                                     \
    const int64_t bytes = size;                                                                    \
    call;                                                                                          \
  } break;

// Sorts `count` positions, which start either half of `room`. Returns the half that has them then.
static uint64_t *th_rt_sort_items(const th_rt_sort_job *job, uint64_t *items, int64_t count,
                                  const char *keys, uint64_t *room) {
  int64_t size = job->descriptor->element_bytes;
  for (int shift = 0; shift < 8 * size; shift += 32) {
    TH_RT_BY_KEY_SIZE(size,
                      th_rt_attach_keys(job, items, count, keys, bytes, bytes == 8 ? shift : 0))
    if (count <= TH_RT_INSERTION_LENGTH)
      th_rt_insertion_sort(items, count);
    else
      items = th_rt_radix_sort(items, items == room ? room + job->descriptor->length : room, count);
  }
  return items;
}

// Lists the keys that beat the worst of the best so far, and sorts the list each time it is full.
TH_RT_INLINE uint64_t *th_rt_shortlist(const th_rt_sort_job *job, const char *keys, uint64_t *room,
                                       int64_t bytes) {
  int64_t length = job->descriptor->length, step = job->descriptor->inner * bytes;
  int64_t full = TH_RT_SHORTLIST * job->kept, count = 0;
  uint64_t *items = room, worst = 0, flip = job->flip, flip_if_negative = job->flip_if_negative;
  for (int64_t i = 0; i < length; i++) {
    if (th_rt_rank_of_key(keys + i * step, bytes, flip, flip_if_negative) >= worst && i >= full)
      continue;
    items[count++] = (uint64_t)i;
    if (count == full) {
      items = th_rt_sort_items(job, items, count, keys, room);
      count = job->kept;
      worst = th_rt_rank_of_key(keys + (uint32_t)items[count - 1] * step, bytes, flip,
                                flip_if_negative);
    }
  }
  return th_rt_sort_items(job, items, count, keys, room);
}

// `room` holds twice the row's length. Returns the sorted items, which lie somewhere in it.
static const uint64_t *th_rt_sort_row(const th_rt_sort_job *job, int64_t start, uint64_t *room) {
  const th_rt_sort_descriptor *descriptor = job->descriptor;
  int64_t length = descriptor->length, size = descriptor->element_bytes;
  const char *keys = job->keys + start * size;
  if (job->kept < length && job->kept <= TH_RT_RUNNING_TOP) {
    TH_RT_BY_KEY_SIZE(size, th_rt_keep_best(job, room, keys, bytes))
    return room;
  }
  if (TH_RT_SHORTLIST * job->kept < length)
    TH_RT_BY_KEY_SIZE(size, return th_rt_shortlist(job, keys, room, bytes))
  const int32_t *given = descriptor->refines ? job->positions + start : NULL;
  for (int64_t i = 0, inner = descriptor->inner; i < length; i++)
    room[i] = (uint64_t)(given ? given[i * inner] : i);
  return th_rt_sort_items(job, room, length, keys, room);
}

static void th_rt_sort_rows_in(const th_rt_sort_job *job, int64_t begin, int64_t end,
                               uint64_t *room) {
  const th_rt_sort_descriptor *descriptor = job->descriptor;
  int64_t inner = descriptor->inner, size = descriptor->element_bytes, kept = job->kept;
  for (int64_t row = begin; row < end; row++) {
    int64_t from = th_rt_row_start(descriptor, row, descriptor->length);
    int64_t to = th_rt_row_start(descriptor, row, kept);
    const uint64_t *items = th_rt_sort_row(job, from, room);
    for (int64_t i = 0; i < kept; i++)
      job->positions[to + i * inner] = (int32_t)(items[i] & INT32_MAX);
    for (int64_t i = 0; job->values && i < kept; i++)
      TH_RT_BY_KEY_SIZE(
          size, memcpy(job->values + (to + i * inner) * bytes,
                       job->keys + (from + job->positions[to + i * inner] * inner) * bytes, bytes))
  }
}

static void th_rt_sort_short_rows(void *closure, int64_t begin, int64_t end) {
  uint64_t room[2 * TH_RT_SORT_STACK_LENGTH];
  th_rt_sort_rows_in(closure, begin, end, room);
}

// A task is a slot of the scratch buffer, with its share of the rows.
static void th_rt_sort_long_rows(void *closure, int64_t begin, int64_t end) {
  const th_rt_sort_job *job = closure;
  int64_t rows = job->descriptor->outer * job->descriptor->inner;
  th_rt_sort_rows_in(job, th_rt_share(rows, job->slots, begin), th_rt_share(rows, job->slots, end),
                     job->scratch + begin * 2 * job->descriptor->length);
}

TH_RT_KERNEL void th_rt_top_k(th_rt_env *env, const th_rt_sort_descriptor *descriptor, int64_t k,
                              void *values, void *positions, const void *keys, void *scratch) {
  int64_t rows = descriptor->outer * descriptor->inner, cost = rows * descriptor->length * 16;
  uint64_t sign = UINT64_C(1) << (8 * descriptor->element_bytes - 1), all = sign | (sign - 1);
  th_rt_sort_job job = {descriptor, keys, values, positions, k, scratch, 0, 0, 0};
  job.slots = th_rt_min(rows, TH_RT_SORT_SLOTS);
  job.flip =
      (descriptor->key_kind == TH_RT_KEY_UNSIGNED ? 0 : sign) ^ (descriptor->descending ? all : 0);
  job.flip_if_negative = descriptor->key_kind == TH_RT_KEY_FLOAT ? sign - 1 : 0;
  if (k == 0)
    return;
  if (descriptor->length <= TH_RT_SORT_STACK_LENGTH)
    th_rt_parallel_if_costly(env, th_rt_sort_short_rows, &job, rows, cost);
  else
    th_rt_parallel_if_costly(env, th_rt_sort_long_rows, &job, job.slots, cost);
}

TH_RT_KERNEL void th_rt_sort(th_rt_env *env, const th_rt_sort_descriptor *descriptor, void *order,
                             const void *keys, void *scratch) {
  th_rt_top_k(env, descriptor, descriptor->length, NULL, order, keys, scratch);
}

typedef struct {
  const th_rt_sort_descriptor *descriptor;
  char *out;
  const char *in;
  const int32_t *order;
} th_rt_permute_job;

TH_RT_INLINE void th_rt_permute_row(th_rt_permute_job job, int64_t row, int64_t bytes) {
  int64_t length = job.descriptor->length, inner = job.descriptor->inner;
  int64_t start = th_rt_row_start(job.descriptor, row, length);
  for (int64_t i = 0, at = start; i < length; i++, at += inner)
    memcpy(job.out + at * bytes, job.in + (start + job.order[at] * inner) * bytes, bytes);
}

static void th_rt_permute_rows(void *closure, int64_t begin, int64_t end) {
  const th_rt_permute_job *job = closure;
  for (int64_t row = begin; row < end; row++) {
    if (job->descriptor->element_bytes == 16)
      th_rt_permute_row(*job, row, 16);
    else
      TH_RT_BY_KEY_SIZE(job->descriptor->element_bytes, th_rt_permute_row(*job, row, bytes))
  }
}

TH_RT_KERNEL void th_rt_permute(th_rt_env *env, const th_rt_sort_descriptor *descriptor, void *out,
                                const void *in, const void *order) {
  th_rt_permute_job job = {descriptor, out, in, order};
  int64_t rows = descriptor->length ? descriptor->outer * descriptor->inner : 0;
  th_rt_parallel_if_costly(env, th_rt_permute_rows, &job, rows, rows * descriptor->length * 2);
}
