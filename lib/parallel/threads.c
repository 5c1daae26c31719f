// Devices as threads, which read and write each other's buffers. In an exchange, each shows its own
// and *meets* its peers, does its share of the work, and meets them again. To meet, it adds one to
// a counter at each peer, and waits for theirs.
//
// A wait ends with an error if the call is stopped, or if every device waits or has finished. That
// *breaks* the meeting: a device that comes later keeps off the buffers of those that gave up.
#include "parallel/communicator.h"
#include "runtime/pool.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

enum { SPINS = 1 << 12, YIELDS = 64, NAP_NANOSECONDS = 20000000, BLOCK = 512 };

typedef struct message {
  struct message *next;
  int source, channel;
  size_t size;
  char data[];
} message;

typedef struct {
  _Alignas(64) th_exchange shown;
  atomic_uint *heard; // from each device, and last how many messages have come
  unsigned *met;      // how often it has met each

  // Under the lock.
  message *inbox, **inbox_end;
  const atomic_uint *awaited; // while it sleeps: until that reaches `goal`
  unsigned goal;
  bool has_finished;
} seat;

struct th_meeting {
  pthread_mutex_t lock;
  pthread_cond_t change;
  atomic_int sleepers;
  atomic_bool is_broken;
  int count;
  bool spins;
  seat seats[];
};

// ---- Meetings

th_meeting *th_meeting_create(int device_count, bool spins) {
  size_t row = ((size_t)device_count / 16 + 1) * 64; // whole cache lines
  size_t head = sizeof(th_meeting) + sizeof(seat) * (size_t)device_count,
         size = head + 2 * row * (size_t)device_count;
  th_meeting *meeting = aligned_alloc(64, size);
  if (!meeting)
    return NULL;
  memset(meeting, 0, size);
  pthread_mutex_init(&meeting->lock, NULL);
  pthread_cond_init(&meeting->change, NULL);
  meeting->count = device_count;
  meeting->spins = spins;
  for (int i = 0; i < device_count; i++) {
    meeting->seats[i].heard = (atomic_uint *)((char *)meeting + head + 2 * row * (size_t)i);
    meeting->seats[i].met = (unsigned *)((char *)meeting->seats[i].heard + row);
  }
  th_meeting_reset(meeting);
  return meeting;
}

void th_meeting_reset(th_meeting *meeting) {
  atomic_store_explicit(&meeting->is_broken, false, memory_order_relaxed);
  for (seat *own = meeting->seats; own < meeting->seats + meeting->count; own++) {
    for (message *unread = own->inbox, *next; unread; unread = next) {
      next = unread->next;
      free(unread);
    }
    *own = (seat){.heard = own->heard, own->met, .inbox_end = &own->inbox};
    for (int i = 0; i <= meeting->count; i++)
      atomic_store_explicit(&own->heard[i], own->met[i] = 0, memory_order_relaxed);
  }
}

void th_meeting_destroy(th_meeting *meeting) {
  if (!meeting)
    return;
  th_meeting_reset(meeting);
  pthread_mutex_destroy(&meeting->lock);
  pthread_cond_destroy(&meeting->change);
  free(meeting);
}

// ---- Waiting

static bool has_reached(const atomic_uint *counter, unsigned goal) {
  return (int)(*counter - goal) >= 0;
}

static void wake_sleepers(th_meeting *meeting) {
  if (!meeting->sleepers)
    return;
  pthread_mutex_lock(&meeting->lock);
  pthread_cond_broadcast(&meeting->change);
  pthread_mutex_unlock(&meeting->lock);
}

static bool is_deadlocked(const th_meeting *meeting) {
  for (const seat *each = meeting->seats; each < meeting->seats + meeting->count; each++)
    if (!each->has_finished && (!each->awaited || has_reached(each->awaited, each->goal)))
      return false;
  return true;
}

static const char *give_up(th_communicator *self) {
  self->was_stopped = true;
  return "the call was stopped";
}

static const char *why_wait_is_vain(th_communicator *self) {
  th_meeting *meeting = self->world;
  if (meeting->is_broken || __atomic_load_n(self->stop, __ATOMIC_RELAXED))
    return give_up(self);
  return is_deadlocked(meeting) ? "it waits for a device that has finished, or that waits too"
                                : NULL;
}

// It wakes now and then, since a cancel may come from a signal handler, which cannot wake it.
static const char *sleep_until(th_communicator *self, const atomic_uint *counter, unsigned goal,
                               bool may_fail) {
  th_meeting *meeting = self->world;
  seat *own = &meeting->seats[self->device];
  const char *failure = NULL;
  pthread_mutex_lock(&meeting->lock);
  meeting->sleepers++;
  own->awaited = counter;
  own->goal = goal;
  while (!has_reached(counter, goal) && !(may_fail && (failure = why_wait_is_vain(self)))) {
    struct timespec end;
    timespec_get(&end, TIME_UTC);
    end.tv_sec += (end.tv_nsec + NAP_NANOSECONDS) / 1000000000;
    end.tv_nsec = (end.tv_nsec + NAP_NANOSECONDS) % 1000000000;
    pthread_cond_timedwait(&meeting->change, &meeting->lock, &end);
  }
  if (failure)
    meeting->is_broken = true;
  own->awaited = NULL;
  meeting->sleepers--;
  pthread_mutex_unlock(&meeting->lock);
  return failure;
}

static const char *wait_until(th_communicator *self, const atomic_uint *counter, unsigned goal,
                              bool may_fail) {
  for (int round = ((th_meeting *)self->world)->spins ? 0 : SPINS; round < SPINS + YIELDS;
       round++) {
    if (has_reached(counter, goal))
      return NULL;
    if (round < SPINS)
      th_rt_relax();
    else
      sched_yield();
  }
  return sleep_until(self, counter, goal, may_fail);
}

static bool is_other(const th_communicator *self, int peer) {
  return peer >= 0 && peer != self->device;
}

static void greet(const th_communicator *self, const int32_t *peers, int count) {
  th_meeting *meeting = self->world;
  for (int i = 0; i < count; i++)
    if (is_other(self, peers[i]))
      meeting->seats[peers[i]].heard[self->device]++;
  wake_sleepers(meeting);
}

static const char *arrive(th_communicator *self, const int32_t *peers, int count) {
  th_meeting *meeting = self->world;
  seat *own = &meeting->seats[self->device];
  const char *failure = NULL;
  greet(self, peers, count);
  for (int i = 0; i < count && !failure; i++)
    if (is_other(self, peers[i]))
      failure = wait_until(self, &own->heard[peers[i]], own->met[peers[i]] + 1, true);
  return failure || !meeting->is_broken ? failure : give_up(self);
}

// A peer that has arrived may be at this device's buffers, and is sure to leave. So nothing ends
// the wait for it.
static void leave(th_communicator *self, const int32_t *peers, int count) {
  seat *own = &((th_meeting *)self->world)->seats[self->device];
  greet(self, peers, count);
  for (int i = 0; i < count; i++) {
    if (!is_other(self, peers[i]))
      continue;
    unsigned goal = own->met[peers[i]] += 2;
    if (has_reached(&own->heard[peers[i]], goal - 1))
      wait_until(self, &own->heard[peers[i]], goal, false);
  }
}

static void finish(th_communicator *self, const char *failure) {
  (void)failure;
  th_meeting *meeting = self->world;
  pthread_mutex_lock(&meeting->lock);
  meeting->seats[self->device].has_finished = true;
  pthread_cond_broadcast(&meeting->change);
  pthread_mutex_unlock(&meeting->lock);
}

// ---- Reducing. Terms are taken in the order of the group, so the bits never differ.

// The fixed length lets the compiler vectorise it.
typedef void combiner(void *sums, const void *terms);

#define COMBINER(name, Type, formula)                                                              \
  static void name(void *restrict sums, const void *restrict terms) {                              \
    for (int i = 0; i < BLOCK; i++) {                                                              \
      Type a = ((Type *)sums)[i], b = ((const Type *)terms)[i];                                    \
      ((Type *)sums)[i] = (formula);                                                               \
    }                                                                                              \
  }
#define ARITHMETIC(T) COMBINER(add_##T, th_rt_##T, a + b) COMBINER(multiply_##T, th_rt_##T, b *a)
#define ORDER(T)                                                                                   \
  COMBINER(maximum_##T, th_rt_##T, a > b ? a : b) COMBINER(minimum_##T, th_rt_##T, a < b ? a : b)
// clang-format off
ARITHMETIC(f32) ARITHMETIC(f64) ARITHMETIC(u32) ARITHMETIC(u64)
ORDER(i32) ORDER(i64) ORDER(u32) ORDER(u64)

static combiner *const combiners[TH_NUMBER_COUNT][TH_WAY_COUNT] = {
    {add_f32, multiply_f32}, {add_f64, multiply_f64},
    {add_u32, multiply_u32, maximum_i32, minimum_i32}, {add_u64, multiply_u64, maximum_i64, minimum_i64},
    {add_u32, multiply_u32, maximum_u32, minimum_u32}, {add_u64, multiply_u64, maximum_u64, minimum_u64}};
// clang-format on

static const th_exchange *part_of(const th_meeting *meeting, const th_exchange *own, int place) {
  return &meeting->seats[own->members[place]].shown;
}

// Reduces the inputs from byte `begin` up to `end`, for the members from `first` up to `last`.
static void reduce(const th_meeting *meeting, const th_exchange *own, size_t begin, size_t end,
                   int first, int last) {
  size_t block = BLOCK * (own->size / own->count),
         skipped = own->kind == TH_REDUCE_SCATTER ? begin : 0;
  uint64_t sums[BLOCK], padded[BLOCK];
  for (size_t at = begin; at < end; at += block) {
    size_t size = end - at < block ? end - at : block;
    for (int i = 0; i < own->member_count; i++) {
      const void *terms = (const char *)part_of(meeting, own, i)->in + at;
      if (size < block)
        terms = memcpy(memset(padded, 0, block), terms, size);
      if (i)
        combiners[own->number][own->way](sums, terms);
      else
        memcpy(sums, terms, block);
    }
    for (int i = first; i <= last; i++)
      memcpy((char *)part_of(meeting, own, i)->out + at - skipped, sums, size);
  }
}

// ---- Exchanges

static void do_share(const th_meeting *meeting, const th_exchange *own) {
  size_t size = own->size, width = size / own->count;
  size_t begin = width * (size_t)th_rt_share((int64_t)own->count, own->member_count, own->place);
  size_t end = width * (size_t)th_rt_share((int64_t)own->count, own->member_count, own->place + 1);
  switch (own->kind) {
  case TH_ALL_REDUCE: reduce(meeting, own, begin, end, 0, own->member_count - 1); break;
  case TH_REDUCE: reduce(meeting, own, begin, end, own->root, own->root); break;
  case TH_REDUCE_SCATTER:
    reduce(meeting, own, size * own->place, size * (own->place + 1), own->place, own->place);
    break;
  case TH_BROADCAST: memcpy(own->out, part_of(meeting, own, own->root)->in, size); break;
  case TH_PERMUTE:
    if (own->source >= 0)
      memcpy(own->out, meeting->seats[own->source].shown.in, size);
    break;
  default:
    for (int i = 0; i < own->member_count; i++)
      memcpy((char *)own->out + size * i,
             (const char *)part_of(meeting, own, i)->in +
                 (own->kind == TH_ALL_TO_ALL ? size * own->place : 0),
             size);
  }
}

static bool agree(const th_exchange *a, const th_exchange *b) {
  return a->kind == b->kind && a->size == b->size && a->member_count == b->member_count &&
         a->root == b->root && a->way == b->way && a->number == b->number;
}

static const char *send(th_communicator *self, const th_exchange *exchange) {
  th_meeting *meeting = self->world;
  seat *target = &meeting->seats[exchange->target];
  message *sent = malloc(sizeof *sent + exchange->size);
  if (!sent)
    return "out of memory";
  *sent = (message){NULL, self->device, exchange->channel, exchange->size};
  memcpy(sent->data, exchange->in, exchange->size);
  pthread_mutex_lock(&meeting->lock);
  *target->inbox_end = sent;
  target->inbox_end = &sent->next;
  target->heard[meeting->count]++;
  pthread_cond_broadcast(&meeting->change);
  pthread_mutex_unlock(&meeting->lock);
  return NULL;
}

static message *take_message(th_meeting *meeting, seat *own, const th_exchange *exchange) {
  pthread_mutex_lock(&meeting->lock);
  message **link = &own->inbox;
  while (*link && ((*link)->source != exchange->source || (*link)->channel != exchange->channel))
    link = &(*link)->next;
  message *found = *link;
  if (found && !(*link = found->next))
    own->inbox_end = link;
  pthread_mutex_unlock(&meeting->lock);
  return found;
}

static const char *receive(th_communicator *self, const th_exchange *exchange) {
  th_meeting *meeting = self->world;
  seat *own = &meeting->seats[self->device];
  for (const char *failure = NULL;;) {
    unsigned arrivals = own->heard[meeting->count];
    message *found = take_message(meeting, own, exchange);
    if (!found && !(failure = wait_until(self, &own->heard[meeting->count], arrivals + 1, true)))
      continue;
    if (found && found->size != exchange->size)
      failure = "what was sent has another size";
    else if (found)
      memcpy(exchange->out, found->data, found->size);
    free(found);
    return failure;
  }
}

static const char *exchange(th_communicator *self, const th_exchange *own) {
  if (own->kind >= TH_SEND)
    return (own->kind == TH_SEND ? send : receive)(self, own);
  th_meeting *meeting = self->world;
  const int32_t pair[] = {own->source, own->target == own->source ? -1 : own->target};
  const int32_t *peers = own->kind == TH_PERMUTE ? pair : own->members;
  meeting->seats[self->device].shown = *own;
  const char *failure = arrive(self, peers, own->member_count);
  for (int i = 0; i < own->member_count && !failure; i++)
    if (peers[i] >= 0 && !agree(own, &meeting->seats[peers[i]].shown))
      failure = "another device of its group is in a different collective";
  if (!failure)
    do_share(meeting, own);
  leave(self, peers, own->member_count);
  return failure;
}

const th_transport th_thread_transport = {NULL, exchange, finish};
