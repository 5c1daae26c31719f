// Shared memory lists what has been derived from it. The list only grows, so threads need no lock,
// though two that derive the same thing at once both keep theirs.
#include "ir/derived.h"

#include "ir/attr.h"
#include "ir/op.h"
#include "ir/shared_memory.h"
#include "support/ints.h"

#include <sys/mman.h>
#include <unistd.h>

// Many constants lie side by side in one block, so that huge pages can hold them.
static th_shared_bytes allocate(th_context *context, size_t size) {
  enum { LARGEST_BLOCK = 64 << 20 };
  th_shared_bytes *room = &context->derived_room;
  size += -size % TH_CACHE_LINE;
  size_t usual = (size_t)th_min(4 * (int64_t)context->derived_size, LARGEST_BLOCK);
  context->derived_size += size;
  if (size > room->bytes.size) {
    th_shared_bytes block = th_context_try_allocate_bytes(context, size > usual ? size : usual);
    if (!block.memory)
      th_heap_exhausted(&context->heap);
    block.memory->is_derived = true;
    if (size > usual)
      return block;
    *room = block;
  }
  th_shared_bytes taken = {{room->bytes.at, size}, room->memory};
  room->bytes = (th_text){room->bytes.at + size, room->bytes.size - size};
  return taken;
}

static bool are_equal(th_text a, th_text b) {
  return a.size == b.size && memcmp(a.at, b.at, a.size) == 0;
}

static const th_derivation *find(th_shared *memory, const char *source, th_text recipe,
                                 size_t size) {
  const th_derivation *found = atomic_load(&memory->derivations);
  while (found && !(found->source == source && found->result.bytes.size == size &&
                    are_equal(found->recipe, recipe)))
    found = found->next;
  return found;
}

static void record(th_shared *memory, th_derivation *derivation) {
  atomic_fetch_add(&derivation->result.memory->owners, 1);
  derivation->next = atomic_load(&memory->derivations);
  while (!atomic_compare_exchange_weak(&memory->derivations, &derivation->next, derivation))
    continue;
}

bool th_attr_is_mapped(th_attr *dense) {
  return th_shared_of(dense) && th_shared_of(dense)->mapping.size;
}

// The pages of a mapped file go back to the system until they are next read.
static void release_pages(th_attr *dense) {
  th_shared *memory = th_shared_of(dense);
  if (!th_attr_is_mapped(dense))
    return;
  // A fault maps the pages around it too, up to a huge page.
  enum { AROUND = 2 << 20 };
  th_text bytes = th_attr_data(dense);
  int64_t offset = bytes.at - memory->mapping.at, page = sysconf(_SC_PAGESIZE);
  int64_t first = th_max(offset - AROUND, 0) / page * page;
  int64_t end = th_min(offset + (int64_t)bytes.size + AROUND, (int64_t)memory->mapping.size);
  madvise((char *)memory->mapping.at + first, (size_t)(end - first), MADV_DONTNEED);
}

th_attr *th_attr_get_derived(th_attr *source, th_text recipe, th_type *type, th_derive *derive,
                             void *data) {
  th_context *context = th_type_context(type);
  size_t size = (size_t)th_type_count(type) * (size_t)th_type_size(th_type_element(type));
  th_shared *memory = th_shared_of(source);
  const char *place = th_attr_data(source).at;
  const th_derivation *known = memory ? find(memory, place, recipe, size) : NULL;
  if (known && !memory->is_borrowed)
    return th_attr_get_shared_dense(type, known->result);

  if (known || size < TH_SHARED_STRING_SIZE) {
    char *bytes = th_heap_allocate(&context->heap, size);
    derive(data, bytes);
    // The host may have changed what it lends.
    bool is_same = known && are_equal(known->result.bytes, (th_text){bytes, size});
    th_attr *dense = is_same ? th_attr_get_shared_dense(type, known->result)
                     : known ? NULL
                             : th_attr_get_dense(type, bytes, size);
    th_heap_free(bytes);
    if (dense)
      return dense;
  }

  size_t padded = size + -size % TH_CACHE_LINE;
  th_shared_bytes result = allocate(context, padded + sizeof(th_derivation) + recipe.size);
  th_derivation *made = (th_derivation *)(result.bytes.at + padded);
  result.bytes.size = size;
  derive(data, (char *)result.bytes.at);
  *made =
      (th_derivation){NULL, place, {memcpy(made + 1, recipe.at, recipe.size), recipe.size}, result};
  // Blocks that owned each other would never be freed.
  if (memory && !memory->is_derived)
    record(memory, made);
  release_pages(source);
  return th_attr_get_shared_dense(type, result);
}

// ---- Tasks

typedef struct {
  th_rt_tasks *tasks;
  void *closure;
  int64_t first;
} round_of_tasks;

static void run_round(void *data, int64_t begin, int64_t end) {
  const round_of_tasks *round = data;
  round->tasks(round->closure, round->first + begin, round->first + end);
}

// The tasks go in a few rounds, so that little of a mapped file is in memory beside the result.
void th_attr_run_tasks(void *dense, th_rt_tasks *tasks, void *closure, int64_t count) {
  enum { THREADED_BYTES = 256 << 10, ROUND_BYTES = 16 << 20, MOST_ROUNDS = 8 };
  th_context *context = th_type_context(th_attr_type(dense));
  int64_t size = (int64_t)th_attr_data(dense).size,
          rounds = th_min(size / ROUND_BYTES + 1, MOST_ROUNDS);
  for (int64_t i = 0; i < rounds; i++) {
    round_of_tasks round = {tasks, closure, th_rt_share(count, rounds, i)};
    int64_t share = th_rt_share(count, rounds, i + 1) - round.first;
    if (i)
      release_pages(dense);
    if (context->pool && size >= THREADED_BYTES)
      context->run_on_pool(context->pool, run_round, &round, share);
    else if (share)
      run_round(&round, 0, share);
  }
}

// ---- Copies

typedef struct {
  th_text from;
  char *to;
} copying;

enum { COPY_TASK_BYTES = 1 << 16 };

static void copy_tasks(void *data, int64_t begin, int64_t end) {
  const copying *job = data;
  int64_t first = begin * COPY_TASK_BYTES,
          last = th_min(end * COPY_TASK_BYTES, (int64_t)job->from.size);
  memcpy(job->to + first, job->from.at + first, (size_t)(last - first));
}

static void copy(void *dense, char *bytes) {
  th_text from = th_attr_data(dense);
  th_attr_run_tasks(dense, copy_tasks, &(copying){from, bytes},
                    th_ceil_div((int64_t)from.size, COPY_TASK_BYTES));
}

static th_attr *get_copy(th_attr *dense) {
  return th_attr_get_derived(dense, (th_text){"", 0}, th_attr_type(dense), copy, dense);
}

bool th_attr_is_aligned(th_attr *dense) {
  size_t size = (size_t)th_type_size(th_type_element(th_attr_type(dense)));
  return !size || !th_shared_of(dense) ||
         (uintptr_t)th_attr_data(dense).at % (size < 8 ? size : 8) == 0;
}

th_attr *th_attr_get_aligned(th_attr *dense) {
  return th_attr_is_aligned(dense) ? dense : get_copy(dense);
}

// ---- Borrowing

th_attr *th_attr_get_borrowed(th_type *type, th_text bytes) {
  th_context *context = th_type_context(type);
  if (!context->borrowed) {
    context->borrowed = th_shared_create(context);
    context->borrowed->is_borrowed = true;
  }
  return th_attr_get_shared_dense(type, (th_shared_bytes){bytes, context->borrowed});
}

void th_end_borrowing(th_op *root) {
  th_shared *borrowed = th_op_context(root)->borrowed;
  if (!borrowed)
    return;
  TH_EACH_NESTED_OP (op, root) {
    th_named_attrs attrs = th_op_attrs(op);
    for (int i = 0; i < attrs.count; i++) {
      th_attr *value = attrs.at[i].value;
      if (th_attr_is(value, TH_ATTR_DENSE) && th_shared_of(value) == borrowed)
        th_op_set_attr(op, th_attr_string(attrs.at[i].name), get_copy(value));
    }
  }
}
