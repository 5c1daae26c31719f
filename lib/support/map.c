// Open addressing with linear probing. A table that is outgrown stays in its arena.
#include "support/map.h"

static void grow(th_arena *arena, th_map *map) {
  th_map old = *map;
  size_t capacity = old.capacity ? 2 * old.capacity : 16;
  map->slots = TH_NEW_ARRAY(arena, th_map_slot, capacity);
  map->capacity = capacity;
  for (size_t i = 0; i < old.capacity; i++)
    if (old.slots[i].key)
      *th_map_probe(map, old.slots[i].key) = old.slots[i];
}

th_map_slot *th_map_entry(th_arena *arena, th_map *map, const void *key) {
  if (4 * map->count >= 3 * map->capacity)
    grow(arena, map);
  th_map_slot *slot = th_map_probe(map, key);
  map->count += !slot->key;
  slot->key = key;
  return slot;
}
