// The list of all that the library brings to a context.
#include "tinyhlo/registry.h"

#include "tinyhlo/context.h"
#include "tinyhlo/dialect.h"
#include "tinyhlo/pass.h"

static bool register_dialects(th_context *context) { return context; }

static bool register_passes(th_context *context) { return th_register_cleanup_passes(context); }

static bool register_all(void *context) {
  return register_dialects(context) && register_passes(context);
}

bool th_register_all(th_context *context) {
  return th_context_guard(context, register_all, context);
}
