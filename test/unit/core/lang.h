// A dialect as a user would write it, with functions, branches, a loop and variables of its own.
// It shows that the verifier, the analyses and the passes need only traits and hooks.
//
//   %one = lang.constant 1 : i32             %sum = lang.add %a, %b : i32
//   %r = lang.call @f(%a) : (i32) -> i32     %wide = lang.cast %a : i32 to i64
//   lang.goto ^next(%a : i32)                lang.branch %p, ^yes(%a : i32), ^no
//   %x = lang.var : i32                      %a = lang.get %x : i32      lang.set %x, %a : i32
//   %r = lang.repeat %first : i32 { ^bb0(%state: i32): lang.next %new : i32 }
//
// lang.divide may trap, and lang.here stays in its function.
#ifndef TINYHLO_TEST_CORE_LANG_H
#define TINYHLO_TEST_CORE_LANG_H

#include "fixture.h"

// `lang` casts between integer types when it is inlined. `strict` has the same ops, and does not.
th_context *set_up_lang(fixture *self);

// Parses `source`, which must be valid.
th_op *parse_valid(fixture *self, const char *source);
// The first op inside `root` that has an attribute of this name.
th_op *marked(th_op *root, const char *mark);
// Runs the pipeline, checks that the result is valid, and prints it with single spaces.
const char *transformed(fixture *self, const char *pipeline, const char *source);

#endif
