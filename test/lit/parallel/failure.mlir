// One device fails while the other waits for it.
// RUN: not timeout 60 tinyhlo-run %s --devices=2 2>&1 | FileCheck %s
// RUN: not timeout 60 tinyhlo-run %s --devices=2 --backend=interp 2>&1 | FileCheck %s

module attributes {mhlo.num_replicas = 2 : i32} {
  func.func @main() -> tensor<ui32> {
    %id = stablehlo.replica_id : tensor<ui32>
    // CHECK: failure.mlir:[[@LINE+1]]:{{.*}}got 1, expected 0
    check.expect_eq_const %id, dense<0> : tensor<ui32>
    %sum = "stablehlo.all_reduce"(%id) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
    ^bb0(%a: tensor<ui32>, %b: tensor<ui32>):
      %c = stablehlo.add %a, %b : tensor<ui32>
      stablehlo.return %c : tensor<ui32>
    }) : (tensor<ui32>) -> tensor<ui32>
    return %sum : tensor<ui32>
  }
}
