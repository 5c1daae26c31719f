// The compiler's own ops, which stand between HLO and loops.
#ifndef TINYHLO_DIALECTS_TINYHLO_H
#define TINYHLO_DIALECTS_TINYHLO_H

#include "dialects/kinds.h"

enum {
  // HLO ops that run as one loop. The body's arguments are the op's operands.
  TH_TINYHLO_FUSION = TH_KINDS_TINYHLO,
  TH_TINYHLO_YIELD,
};

extern const th_dialect_def th_tinyhlo_dialect;

#endif
