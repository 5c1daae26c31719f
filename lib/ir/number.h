// Numbers as the bits that store them.
#ifndef TINYHLO_IR_NUMBER_H
#define TINYHLO_IR_NUMBER_H

#include "tinyhlo/type.h"

typedef struct {
  const char *name;
  int width;
  int format; // as in runtime/float_format.h
} th_float_info;

enum { TH_FLOAT_KINDS = TH_F4E2M1FN + 1 };
extern const th_float_info th_float_infos[TH_FLOAT_KINDS];

// Rounds to nearest even.
uint64_t th_float_to_bits(th_float_kind kind, double value);
double th_float_from_bits(th_float_kind kind, uint64_t bits);

// `type` is an integer or index type. Values are sign-extended unless it is unsigned or i1.
uint64_t th_integer_to_bits(th_type *type, int64_t value);
int64_t th_integer_from_bits(th_type *type, uint64_t bits);

// Truncates and saturates, and NaN gives 0; but for i1, whether the value is not 0.
int64_t th_integer_from_real(th_type *type, double value);

// `size` is 1, 2, 4 or 8, and `memory` need not be aligned.
uint64_t th_load_bits(const void *memory, int size);
void th_store_bits(void *memory, int size, uint64_t bits);

#endif
