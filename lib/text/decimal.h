// Floats in decimal, exactly and whatever the locale.
#ifndef TINYHLO_TEXT_DECIMAL_H
#define TINYHLO_TEXT_DECIMAL_H

#include "support/buffer.h"
#include "tinyhlo/type.h"

// The double nearest to `text`, which is digits with a point and perhaps an exponent.
double th_decimal_read(th_buffer *scratch, th_text text);
// Writes a float as MLIR does. Returns false if that took its bits in hex.
bool th_decimal_write(th_buffer *out, th_float_kind kind, uint64_t bits);

#endif
