// The test dialect. It is open and defines nothing, so tests can make up ops such as
// "test.some_use" without --allow-unregistered-dialect.
#ifndef TINYHLO_DIALECTS_TEST_H
#define TINYHLO_DIALECTS_TEST_H

#include "tinyhlo/dialect.h"

extern const th_dialect_def th_test_dialect;

#endif
