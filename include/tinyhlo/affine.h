// Affine expressions, maps and sets. Expressions are interned, and simplified as they are made by
// MLIR's rules: `2 + d0 + 3` is `d0 + 5`.
#ifndef TINYHLO_AFFINE_H
#define TINYHLO_AFFINE_H

#include "base.h"

TH_BEGIN_API

typedef struct th_affine th_affine;

// clang-format off
typedef struct { th_affine *const *at; int count; } th_affines;
// clang-format on
#define TH_AFFINES(...) TH_RUN(th_affines, th_affine *, __VA_ARGS__)

typedef enum {
  TH_AFFINE_CONSTANT,
  TH_AFFINE_DIM,
  TH_AFFINE_SYMBOL,
  // The rest are binary. `a - b` is `a + b * -1`.
  TH_AFFINE_ADD,
  TH_AFFINE_MUL,
  TH_AFFINE_MOD,
  TH_AFFINE_FLOOR_DIV,
  TH_AFFINE_CEIL_DIV,
} th_affine_class;

th_affine *th_affine_get_constant(th_context *context, int64_t value);
th_affine *th_affine_get_dim(th_context *context, int position);
th_affine *th_affine_get_symbol(th_context *context, int position);
th_affine *th_affine_get_binary(th_affine_class kind, th_affine *lhs, th_affine *rhs);

th_affine_class th_affine_kind(th_affine *expr);
// A constant's value, or the position of a dimension or symbol.
int64_t th_affine_value(th_affine *expr);
th_affine *th_affine_lhs(th_affine *binary);
th_affine *th_affine_rhs(th_affine *binary);
// Whether no dimension occurs in it.
bool th_affine_is_symbolic(th_affine *expr);
// Puts `dims.at[i]` for each di, and likewise for symbols. Those beyond the lists stay.
th_affine *th_affine_substitute(th_affine *expr, th_affines dims, th_affines symbols);

th_attr *th_attr_get_affine_map(th_context *context, int dims, int symbols, th_affines results);
int th_affine_map_dims(th_attr *map);
int th_affine_map_symbols(th_attr *map);
th_affines th_affine_map_results(th_attr *map);

// The points at which each result of `map` is at least 0, or exactly 0 if its entry of
// `is_equality` is true.
th_attr *th_attr_get_affine_set(th_attr *map, const bool *is_equality);
th_attr *th_affine_set_map(th_attr *set);
bool th_affine_set_is_equality(th_attr *set, int index);

TH_END_API

#endif
