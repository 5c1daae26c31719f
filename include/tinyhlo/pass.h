// Passes and pipelines. A pass is one table row:
//
//   static const th_pass_option options[] = {{"limit", TH_OPTION_INT, "8", "Most copies"}, {0}};
//   static const th_pass_def unroll = {"unroll", "Unroll short loops", .run = run_unroll,
//                                      .options = options};
//
// A pipeline is text: a list of passes, each with its options in braces, and of op names, each with
// the pipeline to run on those ops among the current op's children. `any` stands for all children
// that are isolated from above.
//
//   inline,func.func(cse,unroll{limit=4}),symbol-dce
//
// The whole may be wrapped in the name of the op that it runs on: builtin.module(...).
#ifndef TINYHLO_PASS_H
#define TINYHLO_PASS_H

#include "base.h"

TH_BEGIN_API

// One mention of a pass in a pipeline, with the values of its options.
typedef struct th_pass th_pass;

typedef enum { TH_OPTION_BOOL, TH_OPTION_INT, TH_OPTION_STRING } th_option_kind;

typedef struct {
  const char *name;
  th_option_kind kind;
  const char *initial; // the value if none is given, as it would be written
  const char *summary;
} th_pass_option;

typedef struct {
  const char *name;
  const char *summary;

  // Give one of these three.
  bool (*run)(th_pass *pass, th_op *op); // changes what is inside `op`; reports why if it fails
  const char *pipeline;                  // the name stands for this pipeline
  const char *(*build)(th_pass *pass);   // or for the one that this returns, given the options

  const th_pass_option *options; // NULL, or a list that ends in {0}
  // The name of the op that `run` expects, or NULL for any. Asked to run on another op, the pass
  // runs on each child of that name.
  const char *anchor;
  const void *data; // for the hooks' own use
} th_pass_def;

// The context keeps the pointer. Fails if another pass has the name. Registering the same one again
// does nothing.
bool th_pass_register(th_context *context, const th_pass_def *def);

// Runs `pipeline` on `op`, without verifying in between.
bool th_run_pipeline(th_op *op, const char *pipeline);

// ---- For a pass's hooks

th_context *th_pass_context(th_pass *pass);
const th_pass_def *th_pass_definition(th_pass *pass);
// The value of one of the pass's own options.
bool th_pass_bool(th_pass *pass, const char *option);
int64_t th_pass_int(th_pass *pass, const char *option);
const char *th_pass_string(th_pass *pass, const char *option);
// Adds to the statistic of this name, a string that outlives the pass.
void th_pass_count(th_pass *pass, const char *statistic, int64_t amount);
// A th_writer, whose data is the pass, for a pass that reports something besides diagnostics.
void th_pass_write(void *pass, const char *text, size_t size);

// ---- Pass managers: a pipeline to run many times, or to watch

typedef struct th_pass_manager th_pass_manager;

th_pass_manager *th_pass_manager_create(th_context *context);
void th_pass_manager_destroy(th_pass_manager *manager);

// Appends a pipeline. If it is malformed, reports why and appends nothing.
bool th_pass_manager_add(th_pass_manager *manager, const char *pipeline);
// Whether to verify the op after each pass that changes anything. Off at first.
void th_pass_manager_set_verify_each(th_pass_manager *manager, bool verify);
// Where th_pass_write goes. Without a writer the text is dropped.
void th_pass_manager_set_writer(th_pass_manager *manager, th_writer *writer, void *data);

typedef enum { TH_PASS_STARTS, TH_PASS_CHANGED, TH_PASS_UNCHANGED, TH_PASS_FAILED } th_pass_event;
// Is called before and after each pass, and each named pipeline.
typedef void th_pass_observer(void *data, th_pass_event event, th_pass *pass, th_op *op);
void th_pass_manager_set_observer(th_pass_manager *manager, th_pass_observer *observer, void *data);

// Stops at the first pass that fails or reports an error.
bool th_pass_manager_run(th_pass_manager *manager, th_op *op);

// Both cover all runs so far, with a line for each pass.
void th_pass_manager_print_timing(th_pass_manager *manager, th_writer *writer, void *data);
void th_pass_manager_print_statistics(th_pass_manager *manager, th_writer *writer, void *data);

TH_END_API

#endif
