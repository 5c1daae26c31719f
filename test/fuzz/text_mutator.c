// Changing bytes at random seldom leaves IR valid, and so seldom reaches the passes. Most mutations
// therefore replace a word by another of its kind, in one place or in all.
#include "fuzz.h"

#include <ctype.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed);

static const char *const NUMBERS[] = {"0",
                                      "1",
                                      "2",
                                      "3",
                                      "5",
                                      "33",
                                      "-1",
                                      "?",
                                      "2147483648",
                                      "4294967296",
                                      "4611686018427387904",
                                      "9223372036854775807",
                                      "-9223372036854775808"};
static const char *const ELEMENTS[] = {
    "f32", "i32",  "i64",  "i1",   "f64", "index",     "bf16",     "f16",         "ui8",
    "i4",  "ui64", "si32", "i128", "i0",  "f8E8M0FNU", "f4E2M1FN", "complex<f32>"};

// An `x` between the sizes of a shape is no part of a word.
static bool is_in_word(th_text text, size_t at) {
  if (at >= text.size)
    return false;
  unsigned char c = text.at[at], before = at ? text.at[at - 1] : ' ';
  return c == 'x' ? !isdigit(before) && before != '?' : isalnum(c) || c == '_' || c == '%';
}

// The first word that ends after `at`. It is empty if there is none.
static th_text word_at(th_text text, size_t at) {
  while (at < text.size && !is_in_word(text, at))
    at++;
  size_t start = at, end = at;
  while (start && is_in_word(text, start - 1))
    start--;
  while (is_in_word(text, end))
    end++;
  return (th_text){text.at + start, end - start};
}

static bool is_same(th_text a, th_text b) {
  return a.size == b.size && memcmp(a.at, b.at, a.size) == 0;
}

static th_text text_of(const char *string) { return (th_text){string, strlen(string)}; }

static th_text choose_replacement(th_text text, th_text word, unsigned *seed) {
  if (isdigit((unsigned char)word.at[0]))
    return text_of(NUMBERS[rand_r(seed) % TH_COUNT(NUMBERS)]);
  for (int i = 0; i < TH_COUNT(ELEMENTS); i++)
    if (is_same(word, text_of(ELEMENTS[i])))
      return text_of(ELEMENTS[rand_r(seed) % TH_COUNT(ELEMENTS)]);
  for (int tries = 0; word.at[0] == '%' && tries < 50; tries++) {
    th_text other = word_at(text, rand_r(seed) % text.size);
    if (other.size && other.at[0] == '%')
      return other;
  }
  return word;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  th_text text = {(const char *)data, size}, word = text_of(""), replacement = word;
  for (int tries = size && rand_r(&seed) % 4 ? 20 : 0; tries && is_same(word, replacement);
       tries--) {
    th_text found = word_at(text, rand_r(&seed) % size);
    if (found.size)
      replacement = choose_replacement(text, word = found, &seed);
  }
  if (!word.size || is_same(word, replacement))
    return LLVMFuzzerMutate(data, size, capacity);

  bool is_everywhere = word.at[0] != '%' && rand_r(&seed) % 2;
  char *result = malloc(capacity);
  size_t length = 0;
  for (size_t at = 0; at < size;) {
    th_text piece = is_in_word(text, at) ? word_at(text, at) : (th_text){text.at + at, 1};
    at += piece.size;
    if (piece.at == word.at || (is_everywhere && is_same(piece, word)))
      piece = replacement;
    if (length + piece.size > capacity)
      break;
    memcpy(result + length, piece.at, piece.size);
    length += piece.size;
  }
  memcpy(data, result, length);
  free(result);
  return length;
}
