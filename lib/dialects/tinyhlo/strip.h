// tinyhlo.strip: one call of a strip primitive (runtime/strips.h) on a tile of a fusion.
//
//   %y = tinyhlo.strip "th_rt_strip_multiply_add_f32"(%a, %b, %c) : ...
//
// A primitive that copies also takes a complex number apart, with one operand of twice its size
// (the unit attribute `imaginary` says which part), and puts one together from two operands.
#ifndef TINYHLO_DIALECTS_TINYHLO_STRIP_H
#define TINYHLO_DIALECTS_TINYHLO_STRIP_H

#include "runtime/table.h"
#include "tinyhlo/op.h"

enum { TH_MOST_STRIP_OPERANDS = 4 };

// NULL if the op names none.
const th_rt_kernel *th_strip_primitive(th_op *strip);
bool th_verify_strip(th_op *strip);

#endif
