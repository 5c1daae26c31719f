// The formulas of CHLO's elementwise ops.
#ifndef TINYHLO_LEGALIZE_CHLO_FORMULAS_H
#define TINYHLO_LEGALIZE_CHLO_FORMULAS_H

#include "legalize/expand/formula.h"

// For integers and real floats.
extern const th_formula th_chlo_elementary_formulas[], th_chlo_special_formulas[];
extern const th_formula th_chlo_complex_formulas[];

#endif
