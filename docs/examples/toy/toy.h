// A dialect of polynomials, whose coefficients are listed from the constant term up.
//
//   %p = toy.constant #toy.terms<1.0, 0.0, 3.0>                   // 1 + 3x², a !toy.poly<3>
//   %q = toy.negate %p : !toy.poly<3>
//   %y = toy.evaluate %q at %x : !toy.poly<3>, tensor<4xf32>
//   %n = toy.degree %q : !toy.poly<3>                             // an index
#ifndef TOY_H
#define TOY_H

#include <tinyhlo/tinyhlo.h>

enum { TOY_CONSTANT = TH_KINDS_USER, TOY_NEGATE, TOY_EVALUATE, TOY_DEGREE };

extern const th_dialect_def toy_dialect;
extern const th_pass_def toy_to_hlo_pass;

bool toy_is_poly(th_type *type);
// How many terms it has room for.
int64_t toy_poly_size(th_type *poly);

#endif
