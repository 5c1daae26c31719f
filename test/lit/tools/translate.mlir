// RUN: rm -f %t.c
// RUN: tinyhlo-translate --emit-c %s --shape=0:100 -o %t.c
// RUN: cc -std=c11 -Wall -Wextra -Werror -c %t.c -o %t.o
// RUN: FileCheck %s --implicit-check-not=evil --implicit-check-not='#include "' < %t.c
// CHECK: th_rt_strip_exponential_f32(
// CHECK: void tinyhlo_entry(

// RUN: not tinyhlo-translate --emit-c %s -o %t.none.c 2>&1 | FileCheck %s --check-prefix=DYNAMIC
// RUN: not test -e %t.none.c
// DYNAMIC: error: argument 0 is a tensor<?xf32>, and needs a shape

// RUN: not tinyhlo-translate %s 2>&1 | FileCheck %s --check-prefix=ACTION
// RUN: not tinyhlo-translate --emit-c --main %s 2>&1 | FileCheck %s --check-prefix=MAIN
// RUN: not tinyhlo-translate --emit-c --shape=0:2x %s 2>&1 | FileCheck %s --check-prefix=SHAPE
// RUN: not tinyhlo-translate --emit-c --standalone --prefix='a b' --shape=0:1 %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=PREFIX
// ACTION: give either --emit-c or --emit-shapes
// MAIN: --main needs --standalone
// SHAPE: --shape takes a form such as 0:8x128, not '0:2x'
// PREFIX: the prefix must be a C identifier

func.func @"evil */ \"name\0A"(%x: tensor<?xf32>) -> tensor<?xf32> {
  %y = stablehlo.exponential %x : tensor<?xf32> loc("evil */ \22\0A":1:1)
  return %y : tensor<?xf32>
}
