// The report of a profiled instance: a line for each fusion or kernel that ran, the slowest first.
#include "exec/program.h"
#include "tinyhlo/attr.h"

#include <stdlib.h>

static int slowest_first(const void *a, const void *b) {
  const th_rt_timing *one = *(const th_rt_timing *const *)a;
  const th_rt_timing *other = *(const th_rt_timing *const *)b;
  if (one->nanoseconds != other->nanoseconds)
    return one->nanoseconds < other->nanoseconds ? 1 : -1;
  return (one > other) - (one < other);
}

static void add_line(th_buffer *out, const th_instance *instance, const th_rt_timing *timing,
                     double total) {
  const th_program_site *sites = instance->program->sites;
  th_program_site site = sites[timing - instance->state.timings];
  const char *label = site.label ? site.label : sites[timing->end_site].label;
  double calls = (double)instance->call_count, time = (double)timing->nanoseconds;
  th_buffer_format(out, "%11.4f %6.1f%% %9.2f %8.0f  %s", time / calls / 1e6,
                   total ? 100 * time / total : 0, time ? timing->flops / time : 0,
                   (double)timing->runs / calls, label ? label : "?");
  th_position position = site.position;
  if (position.file)
    th_buffer_format(out, " at %s:%d:%d", th_attr_string(position.file), position.line,
                     position.column);
  th_buffer_add(out, "\n");
}

typedef struct {
  const th_instance *instance;
  th_buffer out;
} report;

static bool write_report(void *data) {
  const th_instance *instance = ((report *)data)->instance;
  th_buffer *out = &((report *)data)->out;
  const th_program *program = instance->program;
  th_arena arena = {.heap = out->heap};
  TH_VECTOR(const th_rt_timing *) timings = {0};
  double total = 0;
  for (int site = 1; program->profiles && site <= program->site_count; site++) {
    const th_rt_timing *timing = &instance->state.timings[site];
    if (timing->runs)
      TH_PUSH(&arena, &timings, timing);
    total += (double)timing->nanoseconds;
  }
  if (timings.count)
    qsort((void *)timings.at, (size_t)timings.count, sizeof *timings.at, slowest_first);

  th_buffer_add(out, "  ms a call   share   GFLOP/s     runs  fusion or kernel\n");
  for (int i = 0; i < timings.count; i++)
    add_line(out, instance, timings.at[i], total);
  return true;
}

void th_instance_print_profile(th_instance *instance, th_writer *writer, void *data) {
  static const char no_memory[] = "out of memory\n";
  th_heap heap = {0};
  report report = {instance, {.heap = &heap}};
  bool is_written;
  if (th_heap_guard(&heap, write_report, &report, &is_written))
    writer(data, report.out.at, report.out.size);
  else
    writer(data, no_memory, strlen(no_memory));
  th_heap_free_all(&heap);
}
