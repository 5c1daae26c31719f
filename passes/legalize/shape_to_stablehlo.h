// The pass that writes arithmetic on shapes as HLO.
#ifndef TINYHLO_LEGALIZE_SHAPE_TO_STABLEHLO_H
#define TINYHLO_LEGALIZE_SHAPE_TO_STABLEHLO_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_shape_to_stablehlo_pass;

#endif
