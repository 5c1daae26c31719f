// The passes that take a TensorFlow graph to HLO.
#ifndef TINYHLO_LEGALIZE_TF_PASSES_H
#define TINYHLO_LEGALIZE_TF_PASSES_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_legalize_tf_pass, th_strip_tf_attributes_pass, th_tf_to_stablehlo_pass;

// Whether none of `values` is a TensorFlow variable. If one is, an error at `op` says what to do.
bool th_tf_check_frozen(th_op *op, th_values values);

#endif
