// An open dialect needs no tables.
#include "dialects/test/test.h"

const th_dialect_def th_test_dialect = {"test", .is_open = true};
