// A live range is a sorted list. Joining goes through the shorter of two lists, so that a long
// chain of joins stays cheap.
#include "lower/bufferize/live_range.h"

#include "support/ints.h"

#include <assert.h>

// The first interval that ends after `time`, or the number of intervals.
static int first_after(const th_live_range *range, int64_t time) {
  int low = 0, high = range->count;
  while (low < high) {
    int middle = (low + high) / 2;
    if (range->at[middle].end > time)
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

void th_live_range_add(th_arena *arena, th_live_range *range, th_interval interval) {
  assert(interval.start < interval.end);
  int first = first_after(range, interval.start - 1), end = first, count = range->count;
  for (; end < count && range->at[end].start <= interval.end; end++)
    interval = (th_interval){th_min(interval.start, range->at[end].start),
                             th_max(interval.end, range->at[end].end)};
  if (end == first)
    TH_PUSH(arena, range, interval);
  if (end != first + 1)
    memmove(&range->at[first + 1], &range->at[end], sizeof *range->at * (count - end));
  range->at[first] = interval;
  range->count = count - (end - first) + 1;
}

bool th_live_range_meets(const th_live_range *range, th_interval interval) {
  int next = first_after(range, interval.start);
  return next < range->count && range->at[next].start < interval.end;
}

bool th_live_range_join(th_arena *arena, th_live_range *range, th_live_range *other) {
  bool is_longer = range->count >= other->count;
  th_live_range longer = is_longer ? *range : *other, shorter = is_longer ? *other : *range;
  for (int i = 0; i < shorter.count; i++)
    if (th_live_range_meets(&longer, shorter.at[i]))
      return false;
  for (int i = 0; i < shorter.count; i++)
    th_live_range_add(arena, &longer, shorter.at[i]);
  *range = longer;
  return true;
}
