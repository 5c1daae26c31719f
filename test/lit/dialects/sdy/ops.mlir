// RUN: tinyhlo-opt %s --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: tinyhlo-opt %s --mlir-print-op-generic | tinyhlo-opt | FileCheck %s

// CHECK: sdy.mesh @grid = <["x"=2]>
// GENERIC: "sdy.mesh"() <{mesh = #sdy.mesh<["x"=2]>, sym_name = "grid"}>
sdy.mesh @grid = <["x"=2]>

func.func @constrained(%x: tensor<4x2xf32>) -> tensor<4x2xf32> {
  // CHECK: sdy.sharding_constraint %arg0 <@grid, [{"x"}, {}]> : tensor<4x2xf32>
  // GENERIC: <{sharding = #sdy.sharding<@grid, [{"x"}, {}]>}>
  %0 = sdy.sharding_constraint %x <@grid, [{"x"}, {}]> : tensor<4x2xf32>
  return %0 : tensor<4x2xf32>
}
