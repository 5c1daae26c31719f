// Unit tests register themselves, so a new test needs no list to be edited:
//
//   TEST(adds_small_numbers) { ck_assert_int_eq(1 + 1, 2); }
//
// Each file is a test case of Check's: CK_RUN_CASE=types runs only the tests of types.c.
#ifndef TINYHLO_TEST_UNIT_H
#define TINYHLO_TEST_UNIT_H

#include <check.h>

void unit_register(const TTest *test, int repeats);

// A test that runs `repeats` times, with `_i` counting from 0.
#define LOOP_TEST(name, repeats)                                                                   \
  static const TTest *name;                                                                        \
  __attribute__((constructor)) static void register_##name(void) { unit_register(name, repeats); } \
  START_TEST(name)

#define TEST(name) LOOP_TEST(name, 1)

#endif
