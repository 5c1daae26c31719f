// The chlo ops that are not elementwise.
#ifndef TINYHLO_DIALECTS_CHLO_STRUCTURED_H
#define TINYHLO_DIALECTS_CHLO_STRUCTURED_H

#include "tinyhlo/base.h"

void th_chlo_add_structured_ops(th_dialect *dialect);

#endif
