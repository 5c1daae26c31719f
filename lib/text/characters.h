// The classes of characters in MLIR's text, which no locale changes.
#ifndef TINYHLO_TEXT_CHARACTERS_H
#define TINYHLO_TEXT_CHARACTERS_H

#include <stdbool.h>

static inline bool th_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool th_starts_keyword(char c) {
  return ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_';
}
static inline bool th_continues_keyword(char c) {
  return th_starts_keyword(c) || th_is_digit(c) || c == '.' || c == '$';
}
// What may follow a sigil, as in %c-1.
static inline bool th_continues_name(char c) { return th_continues_keyword(c) || c == '-'; }

static inline bool th_is_hex_digit(char c) {
  return ((unsigned char)(c - '0') < 10) | ((unsigned char)((c | 32) - 'a') < 6);
}
static inline int th_hex_value(char digit) { return (digit & 15) + 9 * (digit >> 6 & 1); }
static inline char th_hex_digit(unsigned value) { return "0123456789ABCDEF"[value & 15]; }

#endif
