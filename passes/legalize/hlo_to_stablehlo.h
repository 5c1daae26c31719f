// --hlo-legalize-to-stablehlo
#ifndef TINYHLO_LEGALIZE_HLO_TO_STABLEHLO_H
#define TINYHLO_LEGALIZE_HLO_TO_STABLEHLO_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_hlo_to_stablehlo_pass;

#endif
