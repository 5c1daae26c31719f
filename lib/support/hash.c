// The hash of a run of bytes, and a set by open addressing with linear probing.
#include "support/hash.h"

static uint64_t word_at(const char *bytes) {
  uint64_t word;
  memcpy(&word, bytes, sizeof word);
  return word;
}

// Covers 1 to 7 bytes with loads that overlap, since a loop's length is hard to predict.
static uint64_t short_word_at(const char *bytes, size_t size) {
  uint32_t first, last;
  if (size < sizeof first)
    return (uint8_t)bytes[0] << 16 | (uint8_t)bytes[size / 2] << 8 | (uint8_t)bytes[size - 1];
  memcpy(&first, bytes, sizeof first);
  memcpy(&last, bytes + size - sizeof last, sizeof last);
  return (uint64_t)first << 32 | last;
}

uint64_t th_hash_bytes(uint64_t hash, const void *data, size_t size) {
  const char *bytes = data;
  hash += size;
  // Weights pass through here. Four independent chains keep the multiplier busy.
  if (size >= 64) {
    uint64_t chains[4] = {hash, 1, 2, 3};
    for (; size >= 32; size -= 32, bytes += 32)
      for (int i = 0; i < 4; i++)
        chains[i] = th_hash_word(chains[i], word_at(bytes + 8 * i));
    for (int i = 0; i < 4; i++)
      hash = th_hash_word(hash, chains[i]);
  }
  for (; size >= 8; size -= 8, bytes += 8)
    hash = th_hash_word(hash, word_at(bytes));
  return th_hash_word(hash, size ? short_word_at(bytes, size) : 0);
}

static void place(th_set *set, th_set_slot slot) {
  size_t mask = set->capacity - 1, i = slot.hash & mask;
  while (set->slots[i].entry)
    i = (i + 1) & mask;
  set->slots[i] = slot;
}

void th_set_add(th_arena *arena, th_set *set, uint64_t hash, void *entry) {
  if (4 * set->count >= 3 * set->capacity) {
    th_set old = *set;
    size_t capacity = old.capacity ? 2 * old.capacity : 32;
    set->slots = TH_NEW_ARRAY(arena, th_set_slot, capacity);
    set->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
      if (old.slots[i].entry)
        place(set, old.slots[i]);
  }
  place(set, (th_set_slot){hash, entry});
  set->count++;
}

void th_set_remove(th_set *set, uint64_t hash, const void *entry) {
  size_t mask = set->capacity - 1, hole = hash & mask;
  while (set->slots[hole].entry != entry)
    hole = (hole + 1) & mask;
  // A later entry moves up if the hole would cut it off from its first slot.
  for (size_t i = (hole + 1) & mask; set->slots[i].entry; i = (i + 1) & mask) {
    if (((i - set->slots[i].hash) & mask) >= ((i - hole) & mask)) {
      set->slots[hole] = set->slots[i];
      hole = i;
    }
  }
  set->slots[hole].entry = NULL;
  set->count--;
}
