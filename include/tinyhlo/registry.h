// Adds the library's own dialects and passes to a context. Registering twice is harmless.
#ifndef TINYHLO_REGISTRY_H
#define TINYHLO_REGISTRY_H

#include "base.h"

TH_BEGIN_API

// The passes of the core library, which suit any dialect: canonicalize, cse, inline and so on.
bool th_register_cleanup_passes(th_context *context);
// Also every dialect, and the passes that compiling needs.
bool th_register_compiler(th_context *context);
// Also the passes that solve for value bounds, which bring isl into the program.
bool th_register_all(th_context *context);

TH_END_API

#endif
