// One device finishes while the other waits for it.
// RUN: not timeout 60 tinyhlo-run %s --devices=2 2>&1 | FileCheck %s
// RUN: not timeout 60 tinyhlo-run %s --devices=2 --backend=interp 2>&1 | FileCheck %s

module attributes {mhlo.num_replicas = 2 : i32} {
  func.func @main() {
    %id = stablehlo.replica_id : tensor<ui32>
    %is_second = stablehlo.convert %id : (tensor<ui32>) -> tensor<i1>
    %0 = "stablehlo.if"(%is_second) ({
      // CHECK: :[[@LINE+1]]:{{.*}}on device 1: {{.*}}it waits for a device that has finished
      %all = "stablehlo.collective_broadcast"(%id) <{
        replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<ui32>) -> tensor<ui32>
      stablehlo.return %all : tensor<ui32>
    }, {
      stablehlo.return %id : tensor<ui32>
    }) : (tensor<i1>) -> tensor<ui32>
    check.expect_eq_const %0, dense<0> : tensor<ui32>
    return
  }
}
