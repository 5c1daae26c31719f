// The inside of passes and pass managers. A pipeline is a tree: its leaves are passes with a `run`
// hook, and its other nodes are named pipelines and nests such as func.func(...).
#ifndef TINYHLO_PASS_PASS_H
#define TINYHLO_PASS_PASS_H

#include "ir/context.h"
#include "tinyhlo/pass.h"

typedef TH_VECTOR(const th_pass_def *) th_pass_defs;
typedef TH_VECTOR(th_pass *) th_passes;

typedef union {
  int64_t number; // of a bool or an int
  const char *string;
} th_option_value;

typedef struct {
  const char *name;
  int64_t count;
} th_statistic;

struct th_pass {
  th_pass_manager *manager;
  const th_pass_def *def; // NULL for a nest
  const char *anchor;     // the name of the ops that it runs on, or "any", or NULL
  bool may_run_in_place;  // on the current op, if that fits the anchor, and not on its children
  th_option_value *values;
  th_passes children;
  TH_VECTOR(th_statistic) statistics;
  double seconds;
};

struct th_pass_manager {
  th_context *context;
  th_arena arena;
  th_passes passes;
  bool verifies_each;
  th_writer *writer;
  void *writer_data;
  th_pass_observer *observer;
  void *observer_data;
};

// In the order of their registration.
th_pass_defs th_registered_passes(th_context *context);
// Reports an error, which suggests the nearest name, if there is no such pass.
const th_pass_def *th_pass_find(th_context *context, th_text name);

// A pass whose options have their initial values. NULL, after an error, if one is malformed.
th_pass *th_pass_create(th_pass_manager *manager, const th_pass_def *def);
// `value.at` is NULL for an option that is only named.
bool th_pass_set_option(th_pass *pass, th_text name, th_text value);

// Appends to `passes`, even if it fails further on.
bool th_pipeline_parse(th_pass_manager *manager, const char *text, th_passes *passes);

// Writes the manager's pipeline, wrapped in `builtin.module(...)`, with the value of every option.
// If `expands`, the passes of a named pipeline stand in its place.
void th_pipeline_print(th_pass_manager *manager, bool expands, th_buffer *out);

// A steady clock.
double th_seconds_now(void);

#endif
