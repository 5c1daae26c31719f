// What --entry and --weights mean, to both of the tools that have them.
#ifndef TINYHLO_TOOLS_ENTRY_FLAGS_H
#define TINYHLO_TOOLS_ENTRY_FLAGS_H

#include "tinyhlo/tinyhlo.h"

// The entry function, with its weights bound. NULL after an error, or if `module` is NULL.
static inline th_op *chosen_entry(th_tool *tool, th_op *module) {
  th_op *entry = module ? th_entry_find(module, th_tool_flag(tool, "entry")) : NULL;
  for (int i = 0; entry && th_tool_flag_at(tool, "weights", i); i++) {
    th_weights *weights =
        th_weights_create_from_file(th_tool_context(tool), th_tool_flag_at(tool, "weights", i));
    if (!weights || !th_entry_bind_weights(entry, weights))
      entry = NULL;
    th_weights_destroy(weights);
  }
  return entry;
}

#endif
