// What HLO's elementwise ops mean for complex numbers, in terms of real ones.
#ifndef TINYHLO_LEGALIZE_EXPAND_COMPLEX_FORMULAS_H
#define TINYHLO_LEGALIZE_EXPAND_COMPLEX_FORMULAS_H

#include "legalize/expand/formula.h"

extern const th_formula th_hlo_complex_formulas[];

#endif
