// Only one device reaches the collective.
// CHECK: error: {{.*}}another device of its group is in a different collective
// RUN: not timeout 60 tinyhlo-run %s --devices=2 2>&1 | FileCheck %s
// RUN: not timeout 60 tinyhlo-run %s --devices=2 --backend=interp 2>&1 | FileCheck %s

module attributes {mhlo.num_replicas = 2 : i32} {
  func.func @main() -> tensor<ui32> {
    %id = stablehlo.replica_id : tensor<ui32>
    %is_second = stablehlo.convert %id : (tensor<ui32>) -> tensor<i1>
    %0 = "stablehlo.if"(%is_second) ({
      %sum = "stablehlo.all_reduce"(%id) <{replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> ({
      ^bb0(%a: tensor<ui32>, %b: tensor<ui32>):
        %c = stablehlo.add %a, %b : tensor<ui32>
        stablehlo.return %c : tensor<ui32>
      }) : (tensor<ui32>) -> tensor<ui32>
      stablehlo.return %sum : tensor<ui32>
    }, {
      stablehlo.return %id : tensor<ui32>
    }) : (tensor<i1>) -> tensor<ui32>
    return %0 : tensor<ui32>
  }
}
