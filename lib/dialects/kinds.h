// The ranges of kinds that the public API does not promise. The loop level lies between func and
// HLO, with the ops on scalars first; all from HLO on work on tensors.
#ifndef TINYHLO_DIALECTS_KINDS_H
#define TINYHLO_DIALECTS_KINDS_H

#include "tinyhlo/dialect.h"

enum {
  TH_KINDS_ARITH = 3 * TH_KINDS_EACH,
  TH_KINDS_MATH = 4 * TH_KINDS_EACH,
  TH_KINDS_INDEX = 5 * TH_KINDS_EACH,
  TH_KINDS_MEMREF = 6 * TH_KINDS_EACH,
  TH_KINDS_AFFINE = 7 * TH_KINDS_EACH,
  TH_KINDS_SCF = 8 * TH_KINDS_EACH,
  TH_KINDS_CF = 9 * TH_KINDS_EACH,
  TH_KINDS_CHECK = 12 * TH_KINDS_EACH,
  TH_KINDS_TENSOR = 19 * TH_KINDS_EACH,
  TH_KINDS_TINYHLO = 20 * TH_KINDS_EACH,
  TH_KINDS_SHAPE = 21 * TH_KINDS_EACH,
};

#endif
