// The chlo dialect: ops that can be expanded into HLO. Their kinds are in tinyhlo/hlo.h.
#ifndef TINYHLO_DIALECTS_CHLO_H
#define TINYHLO_DIALECTS_CHLO_H

#include "tinyhlo/hlo.h"

extern const th_dialect_def th_chlo_dialect;

// The elementwise kind, of HLO or CHLO, that a broadcasting op applies; 0 for any other op.
int th_chlo_broadcast_kind(th_op *op);
// The other way round: the kind of the broadcasting op that applies `kind`, or 0.
int th_chlo_broadcasting_form(int kind);

#endif
