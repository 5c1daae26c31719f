// The tf_executor dialect wraps a graph that TensorFlow has imported and not yet cleaned up. Such a
// graph is refused, in either syntax, with the way to export it properly.
#include "dialects/tf/tf.h"

#include "tinyhlo/context.h"
#include "tinyhlo/op.h"
#include "tinyhlo/text.h"

#define ADVICE                                                                                     \
  "is not supported; export with tf.mlir.experimental.convert_function and its default "           \
  "pass_pipeline, 'tf-standard-pipeline', and if you freeze the graph first, pass "                \
  "lower_control_flow=False"

static bool parse_graph(th_parser *parser, th_op *op) {
  return th_parse_error(parser, th_op_loc(op), "'tf_executor.graph' op " ADVICE);
}

static bool verify_graph(th_op *op) { return th_op_error(op, ADVICE); }

static const th_op_def graph = {
    "graph",           .traits = TH_NO_TERMINATOR, .results = "results*",
    .regions = "body", .parse = parse_graph,       .verify = verify_graph};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, &graph, 1); }

const th_dialect_def th_tf_executor_dialect = {"tf_executor", .is_open = true, .load = load};
