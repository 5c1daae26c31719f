// Adds up the time between the two calls, under the site of the first.
#include "runtime/profile.h"

#include <time.h>

static int64_t profile_clock(void) {
  struct timespec now;
  timespec_get(&now, TIME_UTC);
  return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

TH_RT_KERNEL void th_rt_profile_begin(th_rt_state *state, int64_t site) {
  if (!state->timings)
    return;
  state->timed_site = site;
  state->timings[site].nanoseconds -= profile_clock();
}

TH_RT_KERNEL void th_rt_profile_end(th_rt_state *state, int64_t site, int64_t flops) {
  if (!state->timings)
    return;
  th_rt_timing *timing = &state->timings[state->timed_site];
  timing->nanoseconds += profile_clock();
  timing->runs++;
  timing->flops += (double)flops;
  timing->end_site = site;
}
