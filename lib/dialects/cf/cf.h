// The cf dialect: branches between the blocks of a region.
#ifndef TINYHLO_DIALECTS_CF_H
#define TINYHLO_DIALECTS_CF_H

#include "dialects/kinds.h"

enum {
  TH_CF_BR = TH_KINDS_CF,
  TH_CF_COND_BR, // goes to successor 0 if its first operand is true, else to successor 1
};

extern const th_dialect_def th_cf_dialect;

#endif
