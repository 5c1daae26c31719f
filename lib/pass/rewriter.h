// What the two pattern drivers share: a worklist that follows the changes that patterns make.
#ifndef TINYHLO_PASS_REWRITER_H
#define TINYHLO_PASS_REWRITER_H

#include "ir/op.h"
#include "tinyhlo/pattern.h"

typedef TH_VECTOR(const th_pattern *) th_patterns;
typedef TH_VECTOR(th_op *) th_op_list;

struct th_pattern_set {
  th_arena arena;
  void *data;
  th_patterns all;
  th_map by_op; // from an op's info to its th_patterns, once such an op has been seen
};

// One reason why a pattern declined an op.
typedef struct th_reason {
  const char *text;
  struct th_reason *next;
} th_reason;

typedef struct {
  th_listener listener;
  th_context *context;
  th_op *root;
  th_pattern_set *set;                // or NULL
  const th_type_converter *converter; // or NULL
  th_map bridges;                     // the casts that the converter has made
  th_builder *builder;
  th_arena arena;

  th_op_list stack;    // the ops to visit, the next one last
  th_op_list deferred; // costly ops, to visit when the stack is empty
  th_op_list made;     // the ops that the running pattern has made
  const th_pattern *running;
  int64_t rewrites, most_rewrites;

  th_buffer reason;
  th_map reasons; // from an op to the th_reason list of its latest visit

  // The context's state at the start.
  th_listener *outer_listener;
  th_buffer *outer_reason;
  int64_t error_count;
} th_rewriter;

// Puts all ops inside `root` on the worklist, and starts to listen.
void th_rewriter_start(th_rewriter *rewriter, th_op *root, th_pattern_set *set, bool keeps_reasons);
// The next op to visit, or NULL if there is none or an error has been reported.
th_op *th_rewriter_next(th_rewriter *rewriter);
// Tries one pattern, or each of the set's for this op until one applies. Returns whether the visit
// is over, because of a change or an error.
bool th_rewriter_try(th_rewriter *rewriter, const th_pattern *pattern, th_op *op);
bool th_rewriter_try_set(th_rewriter *rewriter, th_op *op);
// Tries a rewrite that only shrinks the program, and so is exempt from the limit on rewrites.
bool th_rewriter_try_shrinking(th_rewriter *rewriter, const th_pattern *pattern, th_op *op);
// Stops listening, and returns whether no error has been reported. The reasons stay.
bool th_rewriter_stop(th_rewriter *rewriter);
void th_rewriter_free(th_rewriter *rewriter);

#endif
