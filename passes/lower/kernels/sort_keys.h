// Reading a sort's comparator as a list of keys.
#ifndef TINYHLO_LOWER_KERNELS_SORT_KEYS_H
#define TINYHLO_LOWER_KERNELS_SORT_KEYS_H

#include "tinyhlo/base.h"

enum { TH_MOST_SORT_KEYS = 8 };

// Each key is an elementwise function of the sort's operands, and is an integer or a float in total
// order. The first is the most significant.
typedef struct {
  th_value *values[TH_MOST_SORT_KEYS]; // in the comparator, for the first of the two elements
  bool descends[TH_MOST_SORT_KEYS];
  int count; // 0 if the comparator is of another form
} th_sort_keys;

th_sort_keys th_sort_keys_of(th_op *sort);
// The operand that a key is, or -1 if the key has to be computed.
int th_sort_key_operand(th_op *sort, th_value *key);
// Whether the op compares a key of the first element with the same key of the second.
bool th_compares_one_key(th_block *comparator, th_op *compare);

#endif
