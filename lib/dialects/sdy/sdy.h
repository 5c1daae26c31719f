// Shardy's dialect, in which JAX says how tensors are spread over devices. On one device that
// changes nothing, so the dialect is open and its attributes stay text.
#ifndef TINYHLO_DIALECTS_SDY_H
#define TINYHLO_DIALECTS_SDY_H

#include "tinyhlo/dialect.h"

extern const th_dialect_def th_sdy_dialect;
extern const struct th_codec th_sdy_codec;

#endif
