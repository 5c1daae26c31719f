// Applies every op's own fold and canonicalize hooks, and simplifies the branches between blocks,
// until neither finds more to do.
#include "cleanup/branches.h"
#include "cleanup/cleanup.h"
#include "tinyhlo/pattern.h"

static bool canonicalize(th_pass *pass, th_op *root) {
  uint32_t extras = TH_APPLY_FOLDS | TH_APPLY_CANONICALIZERS;
  if (th_pass_bool(pass, "hoist-constants"))
    extras |= TH_APPLY_SHARED_CONSTANTS;
  do {
    if (!th_apply_patterns(root, NULL, extras))
      return false;
  } while (th_simplify_branches(root));
  return true;
}

static const th_pass_option options[] = {
    {"hoist-constants", TH_OPTION_BOOL, "true", "Share constants at the start of each function"},
    {0},
};

const th_pass_def th_canonicalize_pass = {"canonicalize",
                                          "Fold ops, put them in canonical form, erase dead ones",
                                          .run = canonicalize, .options = options};
