// Arenas, tables, buffers and lists of sizes.
#include "fixture.h"
#include "support/ints.h"

TEST(arena_memory_is_zeroed_aligned_and_distinct) {
  th_heap heap = {0};
  th_arena arena = {.heap = &heap};
  char *blocks[600];
  for (int i = 0; i < TH_COUNT(blocks); i++) {
    blocks[i] = th_arena_allocate(&arena, 37 * (size_t)i + 1);
    ck_assert((uintptr_t)blocks[i] % TH_ARENA_ALIGNMENT == 0 && !blocks[i][37 * i]);
    memset(blocks[i], i % 100, 37 * (size_t)i + 1);
  }
  for (int i = 0; i < TH_COUNT(blocks); i++)
    ck_assert(blocks[i][0] == i % 100 && blocks[i][37 * i] == i % 100);
  th_arena_free(&arena);
  ck_assert_ptr_null(heap.blocks);
}
END_TEST

TEST(vectors_and_maps_keep_their_items_as_they_grow) {
  static const char keys[1000];
  th_heap heap = {0};
  th_arena arena = {.heap = &heap};
  TH_VECTOR(int) squares = {0};
  th_map map = {0};
  for (int i = 0; i < TH_COUNT(keys); i++) {
    TH_PUSH(&arena, &squares, i * i);
    th_map_put_number(&arena, &map, &keys[i], i + 1);
  }
  for (int i = 0; i < TH_COUNT(keys); i++)
    ck_assert(squares.at[i] == i * i && th_map_get_number(&map, &keys[i]) == i + 1);
  ck_assert_ptr_null(th_map_get(&map, &map));
  th_arena_free(&arena);
}
END_TEST

static bool is_same(const void *entry, const void *key) { return entry == key; }

TEST(a_set_finds_colliding_entries_after_removals) {
  char entries[200];
  th_heap heap = {0};
  th_arena arena = {.heap = &heap};
  th_set set = {0};
  // These hashes collide, and wrap around the table's end.
  for (int i = 0; i < TH_COUNT(entries); i++)
    th_set_add(&arena, &set, (uint64_t)(i % 7 - 3), &entries[i]);
  for (int i = 0; i < TH_COUNT(entries); i += 3)
    th_set_remove(&set, (uint64_t)(i % 7 - 3), &entries[i]);
  for (int i = 0; i < TH_COUNT(entries); i++)
    ck_assert_ptr_eq(th_set_find(&set, (uint64_t)(i % 7 - 3), is_same, &entries[i]),
                     i % 3 ? &entries[i] : NULL);
  th_arena_free(&arena);
}
END_TEST

TEST(a_buffer_formats_beyond_its_room) {
  th_heap heap = {0};
  th_buffer buffer = {.heap = &heap};
  th_buffer_format(&buffer, "%1000s", "x");
  th_buffer_add_int(&buffer, INT64_MIN);
  ck_assert_str_eq(th_buffer_string(&buffer) + 999, "x-9223372036854775808");
  th_buffer_free(&buffer);
}
END_TEST

TEST(size_arithmetic_rounds_and_refuses_as_documented) {
  ck_assert(th_floor_div(-7, 2) == -4 && th_ceil_div(-7, 2) == -3 && th_floor_mod(-7, 2) == 1);
  ck_assert_int_eq(th_ints_product(TH_INTS(INT64_MAX, 2)), -1);
  ck_assert_int_eq(th_ints_product(TH_INTS(2, TH_DYNAMIC)), -1);
  th_dims strides = th_dims_strides(TH_INTS(2, 3, 4));
  ck_assert(th_ints_equal(th_dims_ints(&strides), TH_INTS(12, 4, 1)));
}
END_TEST

static bool allocate_too_much(void *context) {
  return th_context_allocate(context, SIZE_MAX / 2, 4) != NULL;
}

TEST(running_out_of_memory_is_an_error) {
  fixture self;
  th_context *context = set_up(&self);
  ck_assert(!th_context_guard(context, allocate_too_much, context));
  ASSERT_CONTAINS(self.error, "out of memory");
  th_context_destroy(context);
}
END_TEST
