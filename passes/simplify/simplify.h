// The algebraic simplifier.
#ifndef TINYHLO_SIMPLIFY_SIMPLIFY_H
#define TINYHLO_SIMPLIFY_SIMPLIFY_H

#include "tinyhlo/pass.h"

extern const th_pass_def th_algebraic_simplify_pass;

#endif
