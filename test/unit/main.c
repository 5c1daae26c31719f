// Runs every test that registered itself through unit.h.
#include "unit.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { TIMEOUT_SECONDS = 300 };

static Suite *suite;

// The tests of one file register in a row, so only the latest case can be the right one.
static TCase *case_of_file(const char *path) {
  static const char *latest_path;
  static TCase *latest;
  static char names[4096];
  static size_t names_size;
  if (latest_path && strcmp(latest_path, path) == 0)
    return latest;
  const char *name = strrchr(path, '/') + 1;
  int length = (int)strcspn(name, ".");
  char *kept = names + names_size; // Check does not copy a name
  names_size += (size_t)snprintf(kept, sizeof names - names_size, "%.*s", length, name) + 1;
  if (names_size > sizeof names)
    abort();
  latest_path = path;
  latest = tcase_create(kept);
  tcase_set_timeout(latest, TIMEOUT_SECONDS);
  suite_add_tcase(suite, latest);
  return latest;
}

void unit_register(const TTest *test, int repeats) {
  if (!suite)
    suite = suite_create("tinyhlo");
  tcase_add_loop_test(case_of_file(test->file), test, 0, repeats);
}

int main(void) {
  SRunner *runner = srunner_create(suite);
  srunner_run_all(runner, CK_ENV);
  int failures = srunner_ntests_failed(runner);
  srunner_free(runner);
  return failures ? EXIT_FAILURE : EXIT_SUCCESS;
}
