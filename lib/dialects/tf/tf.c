// The passes that legalize tf read its ops by name, so the only op defined here is the one whose
// result has a name of its own in the text.
#include "dialects/tf/tf.h"

static const char *name_constant(th_op *op, int index) {
  (void)op, (void)index;
  return "cst";
}

static const th_op_def constant = {"Const", .traits = TH_PURE, .results = "output",
                                   .attributes = "value", .name_result = name_constant};

static void load(th_dialect *dialect) { th_dialect_add_ops(dialect, &constant, 1); }

const th_dialect_def th_tf_dialect = {"tf", .is_open = true, .load = load};
