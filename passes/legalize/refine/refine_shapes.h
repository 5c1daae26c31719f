// The pass that makes all shapes static.
#ifndef TINYHLO_LEGALIZE_REFINE_REFINE_SHAPES_H
#define TINYHLO_LEGALIZE_REFINE_REFINE_SHAPES_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_refine_shapes_pass;

#endif
