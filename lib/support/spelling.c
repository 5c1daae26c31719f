// The nearest name is the one at the least edit distance, if that is small for its length.
#include "support/spelling.h"

#include "support/ints.h"

#include <string.h>

enum { LONGEST_NAME = 100 };

// The fewest characters to add, drop or change to turn `typed` into `name`.
static size_t edit_distance(th_text typed, th_text name) {
  int64_t row[LONGEST_NAME + 1];
  for (size_t j = 0; j <= name.size; j++)
    row[j] = (int64_t)j;
  for (size_t i = 0; i < typed.size; i++) {
    int64_t diagonal = row[0]++;
    for (size_t j = 1; j <= name.size; j++) {
      int64_t changed = diagonal + (typed.at[i] != name.at[j - 1]);
      diagonal = row[j];
      row[j] = th_min(changed, th_min(row[j], row[j - 1]) + 1);
    }
  }
  return (size_t)row[name.size];
}

void th_spelling_offer(th_spelling *spelling, const char *name) {
  th_text typed = spelling->typed, known = {name, strlen(name)};
  if (typed.size > LONGEST_NAME || known.size > LONGEST_NAME)
    return;
  size_t distance = edit_distance(typed, known);
  bool is_part = typed.size > 2 && memmem(known.at, known.size, typed.at, typed.size);
  bool is_close = is_part || distance <= 1 + typed.size / 3;
  if (is_close && (!spelling->nearest || distance < spelling->distance))
    *spelling = (th_spelling){typed, name, distance};
}
