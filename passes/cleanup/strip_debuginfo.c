// Gives every op and block argument the unknown location.
#include "cleanup/cleanup.h"
#include "ir/op.h"

static void strip(th_context *context, th_attr **location) {
  context->changes += *location != context->unknown_location;
  *location = context->unknown_location;
}

static bool strip_locations(th_pass *pass, th_op *root) {
  th_context *context = th_pass_context(pass);
  for (th_op *op = root; op; op = th_op_next_nested(op, root)) {
    strip(context, &op->location);
    for (int i = 0; i < th_op_regions(op).count; i++)
      TH_EACH_BLOCK (block, th_op_regions(op).at[i])
        for (int j = 0; j < block->arguments.count; j++)
          strip(context, &((th_argument *)block->arguments.at[j])->location);
  }
  return true;
}

const th_pass_def th_strip_debuginfo_pass = {"strip-debuginfo", "Make every location unknown",
                                             .run = strip_locations};
