// The raw data of a constant, as a hex string and bytecode both store it.
#ifndef TINYHLO_TEXT_DENSE_BYTES_H
#define TINYHLO_TEXT_DENSE_BYTES_H

#include "tinyhlo/base.h"

bool th_dense_can_store(th_type *element);
// The bytes hold all elements, or one for a splat. An i1 takes a bit or a byte. NULL if they do not
// fit `type`.
th_attr *th_dense_from_bytes(th_type *type, th_text bytes);

#endif
