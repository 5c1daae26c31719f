// Transfers. --hlo-distribute turns all but the async ops into calls, so none runs here.
#include "interp/step.h"

static const char *needs_host(th_op *op) {
  (void)op;
  return "it needs a channel to a host or to another process";
}

const th_step_rule th_step_transfer_rules[] = {
    {TH_HLO_ASYNC_DONE, .objection = needs_host},
    {TH_HLO_ASYNC_START, .objection = needs_host},
    {TH_HLO_INFEED, .objection = needs_host},
    {TH_HLO_OUTFEED, .objection = needs_host},
    {TH_HLO_RECV, .objection = needs_host},
    {TH_HLO_SEND, .objection = needs_host},
    {0},
};
