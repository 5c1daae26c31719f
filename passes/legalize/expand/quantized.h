// Quantized tensors run as the integers that store them, and callers pass and get those.
#ifndef TINYHLO_LEGALIZE_EXPAND_QUANTIZED_H
#define TINYHLO_LEGALIZE_EXPAND_QUANTIZED_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_expand_quantized_pass;

bool th_expand_quantized(th_op *module);

// What the pass makes of any type.
th_type *th_storage_type(th_type *type);
th_types th_storage_types(th_context *context, th_types types);

#endif
