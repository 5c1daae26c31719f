// Runs a tree of passes, and reports on the runs.
#include "ir/op.h"
#include "pass/pass.h"

#include <inttypes.h>
#include <time.h>

th_pass_manager *th_pass_manager_create(th_context *context) {
  th_pass_manager *manager = th_heap_allocate(&context->heap, sizeof *manager);
  *manager = (th_pass_manager){context, .arena = th_context_scratch(context)};
  return manager;
}

void th_pass_manager_destroy(th_pass_manager *manager) {
  if (manager)
    th_arena_free(&manager->arena);
  th_heap_free(manager);
}

void th_pass_manager_set_verify_each(th_pass_manager *manager, bool verify) {
  manager->verifies_each = verify;
}

void th_pass_manager_set_writer(th_pass_manager *manager, th_writer *writer, void *data) {
  manager->writer = writer;
  manager->writer_data = data;
}

void th_pass_manager_set_observer(th_pass_manager *manager, th_pass_observer *observer,
                                  void *data) {
  manager->observer = observer;
  manager->observer_data = data;
}

// ---- Running

double th_seconds_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static bool run_all(const th_passes *passes, th_op *op);

static void observe(th_pass_event event, th_pass *pass, th_op *op) {
  if (pass->def && pass->manager->observer)
    pass->manager->observer(pass->manager->observer_data, event, pass, op);
}

static bool run_hook(th_pass *pass, th_op *op) {
  th_context *context = th_pass_context(pass);
  int64_t errors = context->error_count;
  uint64_t changes = context->changes;
  bool succeeded = pass->def->run(pass, op);
  if (context->error_count != errors)
    return false;
  if (!succeeded)
    return th_error(th_op_report_loc(op), "pass '%s' failed", pass->def->name);
  return !pass->manager->verifies_each || context->changes == changes || th_op_verify(op) ||
         th_error(th_op_report_loc(op), "pass '%s' left invalid IR", pass->def->name);
}

static bool run_on(th_pass *pass, th_op *op) {
  th_context *context = th_pass_context(pass);
  observe(TH_PASS_STARTS, pass, op);
  uint64_t changes = context->changes;
  double start = th_seconds_now();
  bool succeeded = pass->def && pass->def->run ? run_hook(pass, op) : run_all(&pass->children, op);
  pass->seconds += th_seconds_now() - start;
  th_pass_event outcome = context->changes == changes ? TH_PASS_UNCHANGED : TH_PASS_CHANGED;
  observe(succeeded ? outcome : TH_PASS_FAILED, pass, op);
  return succeeded;
}

static bool fits_anchor(th_pass *pass, th_op *op) {
  return strcmp(pass->anchor, "any") == 0 ? th_op_has_trait(op, TH_ISOLATED)
                                          : strcmp(pass->anchor, th_op_name(op)) == 0;
}

static bool run_where_it_fits(th_pass *pass, th_op *op) {
  if (!pass->anchor || (pass->may_run_in_place && fits_anchor(pass, op)))
    return run_on(pass, op);
  th_regions regions = th_op_regions(op);
  for (int i = 0; i < regions.count; i++)
    TH_EACH_BLOCK (block, regions.at[i])
      TH_EACH_OP_SAFE (child, block)
        if (fits_anchor(pass, child) && !run_on(pass, child))
          return false;
  return true;
}

static bool run_all(const th_passes *passes, th_op *op) {
  for (int i = 0; i < passes->count; i++)
    if (!run_where_it_fits(passes->at[i], op))
      return false;
  return true;
}

// The arguments of a guarded call.
typedef struct {
  th_pass_manager *manager;
  const char *pipeline;
  th_op *op;
} request;

static bool add_pipeline(void *data) {
  request *call = data;
  int count = call->manager->passes.count;
  if (th_pipeline_parse(call->manager, call->pipeline, &call->manager->passes))
    return true;
  call->manager->passes.count = count;
  return false;
}

static bool run_manager(void *data) {
  request *call = data;
  return run_all(&call->manager->passes, call->op);
}

bool th_pass_manager_add(th_pass_manager *manager, const char *pipeline) {
  return th_context_guard(manager->context, add_pipeline, &(request){manager, pipeline, NULL});
}

bool th_pass_manager_run(th_pass_manager *manager, th_op *op) {
  return th_context_guard(manager->context, run_manager, &(request){manager, NULL, op});
}

bool th_run_pipeline(th_op *op, const char *pipeline) {
  th_context *context = th_op_context(op);
  th_pass_manager manager = {context, .arena = th_context_scratch(context)};
  bool succeeded = th_pass_manager_add(&manager, pipeline) && th_pass_manager_run(&manager, op);
  th_arena_free(&manager.arena);
  return succeeded;
}

// ---- Reports

static void add_title(th_buffer *out, th_pass *pass, int depth) {
  th_buffer_format(out, pass->def ? "%*s%s\n" : "%*s'%s' Pipeline\n", 2 * depth, "",
                   pass->def ? pass->def->name : pass->anchor);
}

static void add_timing(th_buffer *out, const th_passes *passes, int depth) {
  for (int i = 0; i < passes->count; i++) {
    int64_t microseconds = (int64_t)(passes->at[i]->seconds * 1e6);
    th_buffer_format(out, "%7" PRId64 ".%03d ms  ", microseconds / 1000,
                     (int)(microseconds % 1000));
    add_title(out, passes->at[i], depth);
    add_timing(out, &passes->at[i]->children, depth + 1);
  }
}

static void add_statistics(th_buffer *out, const th_passes *passes, int depth) {
  for (int i = 0; i < passes->count; i++) {
    th_pass *pass = passes->at[i];
    add_title(out, pass, depth);
    for (int j = 0; j < pass->statistics.count; j++)
      th_buffer_format(out, "%*s  (S) %" PRId64 " %s\n", 2 * depth, "",
                       pass->statistics.at[j].count, pass->statistics.at[j].name);
    add_statistics(out, &pass->children, depth + 1);
  }
}

static void print_report(th_pass_manager *manager, void (*add)(th_buffer *, const th_passes *, int),
                         th_writer *writer, void *data) {
  th_buffer out = th_context_buffer(manager->context);
  add(&out, &manager->passes, 0);
  writer(data, th_buffer_string(&out), out.size);
  th_buffer_free(&out);
}

void th_pass_manager_print_timing(th_pass_manager *manager, th_writer *writer, void *data) {
  print_report(manager, add_timing, writer, data);
}

void th_pass_manager_print_statistics(th_pass_manager *manager, th_writer *writer, void *data) {
  print_report(manager, add_statistics, writer, data);
}
