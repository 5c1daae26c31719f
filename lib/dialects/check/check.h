// The check dialect, and the custom calls that mean the same: how a program tests its own results.
#ifndef TINYHLO_DIALECTS_CHECK_H
#define TINYHLO_DIALECTS_CHECK_H

#include "dialects/kinds.h"

enum {
  TH_CHECK_EXPECT_ALMOST_EQ = TH_KINDS_CHECK,
  TH_CHECK_EXPECT_ALMOST_EQ_CONST,
  TH_CHECK_EXPECT_CLOSE,
  TH_CHECK_EXPECT_EQ,
  TH_CHECK_EXPECT_EQ_CONST,
  TH_CHECK_EXPECT_SERIALIZED_EQ, // compares with a file, so th_check_of does not describe it
};

extern const th_dialect_def th_check_dialect;
// The ops with which StableHLO's own interpreter shows or records a value. They are only read.
extern const th_dialect_def th_interpreter_dialect;

typedef enum {
  TH_CHECK_EXACT,    // equal, or both NaN
  TH_CHECK_ABSOLUTE, // also any finite numbers at most `tolerance` apart
  TH_CHECK_ULPS,     // from `min_ulps` to `max_ulps` representable numbers apart
} th_check_rule;

typedef struct {
  const char *name; // "check.expect_eq"
  th_check_rule rule;
  th_value *actual;
  th_value *expected;         // NULL if the op holds what it expects,
  th_attr *expected_constant; // as this dense attribute
  double tolerance;
  uint64_t min_ulps, max_ulps;
} th_check;

// Whether `op` is a check op, or a custom call to a check with two operands of compatible types. If
// so, describes it.
bool th_check_of(th_op *op, th_check *check);

#endif
