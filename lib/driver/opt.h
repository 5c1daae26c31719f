// The parts of the tool that runs passes which have files of their own.
#ifndef TINYHLO_DRIVER_OPT_H
#define TINYHLO_DRIVER_OPT_H

#include "driver/tool.h"
#include "tinyhlo/pass.h"

// Appends the op's text to the buffer.
void th_opt_print(th_op *op, uint32_t flags, th_buffer *out);
// Checks that the module reads back the same from its custom and from its generic form.
bool th_opt_verify_roundtrip(th_op *module);

// Runs the passes. If one fails or crashes, writes to `path` the module as it was, with the
// pipeline.
bool th_opt_run_with_reproducer(th_tool *tool, th_pass_manager *manager, th_op *module,
                                const char *path);
// The pipeline that the current part of the input names as a reproducer. NULL after an error.
const char *th_opt_reproducer_pipeline(th_tool *tool);

#endif
