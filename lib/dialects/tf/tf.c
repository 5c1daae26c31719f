// The tf dialect has no tables: the passes that legalize it read its ops by name.
#include "dialects/tf/tf.h"

const th_dialect_def th_tf_dialect = {"tf", .is_open = true};
