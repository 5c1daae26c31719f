// The tensors that tinyhlo-run's flags give, and tinyhlo-run as the host of a program's transfers.
#ifndef TINYHLO_TOOLS_FEEDS_H
#define TINYHLO_TOOLS_FEEDS_H

#include "tinyhlo/tinyhlo.h"

// `text` is a literal, or the path of a .npy file, which must fit `expected` unless that is NULL.
th_tensor *read_tensor(th_op *entry, const char *text, const char *flag, th_type *expected);

typedef struct {
  th_tool *tool;
  th_tensor **tensors; // of --infeed; the list ends in NULL
  int taken;
  bool is_repeat; // a timed call, which prints nothing
} feeds;

// An infeed or a recv takes the next of --infeed. An outfeed or a send prints its tensors.
bool serve_feeds(feeds *host, th_tool *tool, th_op *entry, th_options *options);

#endif
