// The builtin dialect, which every context has.
#ifndef TINYHLO_DIALECTS_BUILTIN_H
#define TINYHLO_DIALECTS_BUILTIN_H

#include "tinyhlo/dialect.h"

enum {
  TH_BUILTIN_MODULE = TH_KINDS_BUILTIN,
  TH_BUILTIN_UNREALIZED_CONVERSION_CAST,
};

#endif
