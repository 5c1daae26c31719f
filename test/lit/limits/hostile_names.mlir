// Names, strings and locations are only data, in generated C and in graphs.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: cp %s 'größe * "a"\.mlir'
// RUN: tinyhlo-run *.mlir --backend=tcc --profile | FileCheck %s
// RUN: tinyhlo-run *.mlir --backend=cc --profile | FileCheck %s
// RUN: tinyhlo-translate *.mlir --emit-c | cc -Wall -Wextra -Werror -std=c11 -fsyntax-only -xc -
// RUN: tinyhlo-translate *.mlir --emit-c --standalone --main -o model.c
// RUN: cc -w -std=c11 model.c -lm -o model && ./model --output-dir=shipped
// RUN: tinyhlo-run *.mlir --output-dir=direct && cmp shipped/result0.npy direct/result0.npy
// RUN: tinyhlo-opt *.mlir --view-op-graph 2> graph.dot > /dev/null
// RUN: %if dot %{ dot -Tplain graph.dot | not grep '^node planted' %}

// CHECK: dense<[0, 1, 4, 9, 16, 25, 36, 49]> : tensor<8xi32>
module @"*/ #error module \0A" {
  func.func @"int while */ \22 \\ \0A#error name ??/"() -> tensor<8xi32> {
    %0 = stablehlo.iota dim = 0 {note = "\22]; planted [label=\22\\"} : tensor<8xi32>
        loc("*/\0A#error file \22 %n%s \\":1:2)
    %1 = call @return(%0) : (tensor<8xi32>) -> tensor<8xi32>
    check.expect_eq %1, %1 : tensor<8xi32> loc("\0D*/\0A#error check \22 %n%s ??/":3:4)
    return %1 : tensor<8xi32>
  }
  func.func private @return(%x: tensor<8xi32>) -> tensor<8xi32> {
    %0 = stablehlo.multiply %x, %x : tensor<8xi32> loc("\22); exit(3); /*\\"("\\":5:6))
    return %0 : tensor<8xi32>
  }
}
