// The element types of PJRT, and their codes in XLA's FFI.
#include "plugin.h"

static const pjrt_element elements[] = {
    [1] = {"i1", 1, 8, 1},
    {"i8", 1, 8, 2},
    {"i16", 2, 16, 3},
    {"i32", 4, 32, 4},
    {"i64", 8, 64, 5},
    {"ui8", 1, 8, 6},
    {"ui16", 2, 16, 7},
    {"ui32", 4, 32, 8},
    {"ui64", 8, 64, 9},
    {"f16", 2, 16, 10},
    {"f32", 4, 32, 11},
    {"f64", 8, 64, 12},
    {"bf16", 2, 16, 16},
    {"complex<f32>", 8, 64, 15},
    {"complex<f64>", 16, 128, 18},
    {"f8E5M2", 1, 8, 19},
    {"f8E4M3FN", 1, 8, 20},
    {"f8E4M3B11FNUZ", 1, 8, 23},
    {"f8E5M2FNUZ", 1, 8, 24},
    {"f8E4M3FNUZ", 1, 8, 25},
    {"i4", 1, 4, 21},
    {"ui4", 1, 4, 22},
    [PJRT_TOKEN] = {"!stablehlo.token", 0, 0, 17},
    {"i2", 1, 2, 26},
    {"ui2", 1, 2, 27},
    {"f8E4M3", 1, 8, 28},
    {"f8E3M4", 1, 8, 29},
    {"f8E8M0FNU", 1, 8, 33},
    {"f4E2M1FN", 1, 4, 32},
    [32] = {"f6E2M3FN", 1, 6, 0},
    {"f6E3M2FN", 1, 6, 0},
};

const pjrt_element *pjrt_element_of(int code) {
  return code > 0 && code < TH_COUNT(elements) && elements[code].name ? &elements[code] : NULL;
}

int pjrt_element_code(th_type *type) {
  const char *name = th_type_str(th_type_element(type));
  for (int code = 1; code < TH_COUNT(elements); code++)
    if (elements[code].name && !strcmp(elements[code].name, name))
      return code;
  return 0;
}
