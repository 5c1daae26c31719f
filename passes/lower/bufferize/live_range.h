// Live ranges: the times at which a buffer holds something that is still needed.
#ifndef TINYHLO_LOWER_LIVE_RANGE_H
#define TINYHLO_LOWER_LIVE_RANGE_H

#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

// From `start` up to `end`.
typedef struct {
  int64_t start, end;
} th_interval;

// Intervals in order, with a gap between any two.
typedef TH_VECTOR(th_interval) th_live_range;

void th_live_range_add(th_arena *arena, th_live_range *range, th_interval interval);
bool th_live_range_meets(const th_live_range *range, th_interval interval);
// Adds `other` to `range` and returns true, unless they overlap. `other` is then of no further use.
bool th_live_range_join(th_arena *arena, th_live_range *range, th_live_range *other);

#endif
