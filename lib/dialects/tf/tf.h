// TensorFlow's dialect. It is open: its ops are known by name alone, and its types and attributes
// stay text.
#ifndef TINYHLO_DIALECTS_TF_H
#define TINYHLO_DIALECTS_TF_H

#include "tinyhlo/dialect.h"

extern const th_dialect_def th_tf_dialect;
// Only there to say how to export a graph without it.
extern const th_dialect_def th_tf_executor_dialect;

#endif
