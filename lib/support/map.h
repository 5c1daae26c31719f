// A map from pointers to pointers or to integers. A zeroed map is empty, and a key that was never
// put maps to NULL or 0. It cannot be listed, so no output can depend on addresses.
#ifndef TINYHLO_SUPPORT_MAP_H
#define TINYHLO_SUPPORT_MAP_H

#include "support/hash.h"

typedef struct {
  const void *key; // NULL in a free slot
  union {
    void *pointer;
    int64_t number;
  };
} th_map_slot;

typedef struct {
  th_map_slot *slots;
  size_t count, capacity;
} th_map;

// The key's slot, or the free one where it would go.
static inline th_map_slot *th_map_probe(const th_map *map, const void *key) {
  size_t mask = map->capacity - 1, i = th_hash_pointer(0, key) & mask;
  while (map->slots[i].key != key && map->slots[i].key)
    i = (i + 1) & mask;
  return &map->slots[i];
}

// The key's slot, made if need be. It is good until the next key is added.
th_map_slot *th_map_entry(th_arena *arena, th_map *map, const void *key);

static inline void *th_map_get(const th_map *map, const void *key) {
  return map->count ? th_map_probe(map, key)->pointer : NULL;
}

static inline int64_t th_map_get_number(const th_map *map, const void *key) {
  return map->count ? th_map_probe(map, key)->number : 0;
}

static inline void th_map_put(th_arena *arena, th_map *map, const void *key, void *pointer) {
  th_map_entry(arena, map, key)->pointer = pointer;
}

static inline void th_map_put_number(th_arena *arena, th_map *map, const void *key,
                                     int64_t number) {
  th_map_entry(arena, map, key)->number = number;
}

#endif
