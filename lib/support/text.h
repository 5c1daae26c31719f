// Comparing text.
#ifndef TINYHLO_SUPPORT_TEXT_H
#define TINYHLO_SUPPORT_TEXT_H

#include "tinyhlo/base.h"

#include <string.h>

static inline th_text th_text_of(const char *string) { return (th_text){string, strlen(string)}; }

static inline bool th_text_is(th_text text, const char *string) {
  return strlen(string) == text.size && memcmp(text.at, string, text.size) == 0;
}

static inline bool th_text_starts_with(th_text text, const char *prefix) {
  return text.size >= strlen(prefix) && memcmp(text.at, prefix, strlen(prefix)) == 0;
}

static inline bool th_starts_with(const char *string, const char *prefix) {
  return strncmp(string, prefix, strlen(prefix)) == 0;
}

#endif
