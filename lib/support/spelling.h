// Finds the name that a mistyped one was meant to be.
#ifndef TINYHLO_SUPPORT_SPELLING_H
#define TINYHLO_SUPPORT_SPELLING_H

#include "tinyhlo/base.h"

// Start with `{.typed = text}`, and offer each known name.
typedef struct {
  th_text typed;
  const char *nearest; // NULL while no name is close enough to suggest
  size_t distance;
} th_spelling;

void th_spelling_offer(th_spelling *spelling, const char *name);

#endif
