// Adds the library's own dialects and passes to a context.
#ifndef TINYHLO_REGISTRY_H
#define TINYHLO_REGISTRY_H

#include "base.h"

TH_BEGIN_API

// Registers every dialect and pass of the tensor compiler. Doing so twice is harmless.
bool th_register_all(th_context *context);

TH_END_API

#endif
