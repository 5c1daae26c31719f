// Hashing, and a set of entries that are found by their hash and a caller's test of equality.
#ifndef TINYHLO_SUPPORT_HASH_H
#define TINYHLO_SUPPORT_HASH_H

#include "support/arena.h"

#include <stdint.h>

static inline uint64_t th_hash_word(uint64_t hash, uint64_t word) {
  hash = (hash ^ word) * UINT64_C(0x9e3779b97f4a7c15);
  return hash ^ hash >> 32;
}

static inline uint64_t th_hash_pointer(uint64_t hash, const void *pointer) {
  return th_hash_word(hash, (uintptr_t)pointer);
}

uint64_t th_hash_bytes(uint64_t hash, const void *data, size_t size);

typedef struct {
  uint64_t hash;
  void *entry; // NULL in a free slot
} th_set_slot;

// A zeroed set is empty.
typedef struct {
  th_set_slot *slots;
  size_t count, capacity;
} th_set;

typedef bool th_set_matches(const void *entry, const void *key);

// The entry with this hash that matches `key`, or NULL.
static inline void *th_set_find(const th_set *set, uint64_t hash, th_set_matches *matches,
                                const void *key) {
  if (!set->count)
    return NULL;
  for (size_t mask = set->capacity - 1, i = hash & mask; set->slots[i].entry; i = (i + 1) & mask)
    if (set->slots[i].hash == hash && matches(set->slots[i].entry, key))
      return set->slots[i].entry;
  return NULL;
}

void th_set_add(th_arena *arena, th_set *set, uint64_t hash, void *entry);
// `entry` must be in the set, under this hash.
void th_set_remove(th_set *set, uint64_t hash, const void *entry);

#endif
