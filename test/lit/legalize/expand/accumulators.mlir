// RUN: tinyhlo-opt %s --hlo-widen-accumulators | FileCheck %s
// RUN: tinyhlo-opt %s --algebraic-simplify | FileCheck %s --check-prefix=FOLD

// CHECK-LABEL: func.func @narrow_sum
// CHECK: stablehlo.reduce{{.*}} applies stablehlo.add {{.*}} -> tensor<f32>
// CHECK-NEXT: stablehlo.convert {{.*}} -> tensor<bf16>
// Folded as it stands, this sum would be 256.
// FOLD-LABEL: func.func @narrow_sum
// FOLD: stablehlo.reduce
func.func @narrow_sum() -> tensor<bf16> {
  %zero = stablehlo.constant dense<0.0> : tensor<bf16>
  %x = stablehlo.constant dense<[256.0, 1.0, 1.0]> : tensor<3xbf16>
  %0 = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]
      : (tensor<3xbf16>, tensor<bf16>) -> tensor<bf16>
  return %0 : tensor<bf16>
}

// CHECK-LABEL: func.func @a_maximum_does_not_round
// CHECK-NOT: f32
func.func @a_maximum_does_not_round(%x: tensor<9xbf16>, %init: tensor<bf16>) -> tensor<bf16> {
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.maximum across dimensions = [0]
      : (tensor<9xbf16>, tensor<bf16>) -> tensor<bf16>
  return %0 : tensor<bf16>
}

// The back ends sum this in blocks.
// CHECK-LABEL: func.func @long_sum
// CHECK-NOT: f64
func.func @long_sum(%x: tensor<5000xf32>, %init: tensor<f32>) -> tensor<f32> {
  %0 = stablehlo.reduce(%x init: %init) applies stablehlo.add across dimensions = [0]
      : (tensor<5000xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// Only the ops that carry the accumulator are widened, so a term still rounds in its own type.
// CHECK-LABEL: func.func @sum_of_squares
// CHECK: stablehlo.multiply {{.*}} : tensor<f32>
// CHECK: stablehlo.add {{.*}} : tensor<f64>
func.func @sum_of_squares(%x: tensor<5000xf32>, %init: tensor<f32>) -> tensor<f32> {
  %0 = "stablehlo.reduce"(%x, %init) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %square = stablehlo.multiply %b, %b : tensor<f32>
    %r = stablehlo.add %a, %square : tensor<f32>
    stablehlo.return %r : tensor<f32>
  }) {dimensions = array<i64: 0>} : (tensor<5000xf32>, tensor<f32>) -> tensor<f32>
  return %0 : tensor<f32>
}

// CHECK-LABEL: func.func @few_updates_of_a_large_table
// CHECK-NOT: 1000x8xf32
// CHECK: stablehlo.add {{.*}} : tensor<f32>
// CHECK-NOT: 1000x8xf32
func.func @few_updates_of_a_large_table(%table: tensor<1000x8xbf16>, %at: tensor<4x1xi32>,
                                        %rows: tensor<4x8xbf16>) -> tensor<1000x8xbf16> {
  %0 = "stablehlo.scatter"(%table, %at, %rows) ({
  ^bb0(%a: tensor<bf16>, %b: tensor<bf16>):
    %r = stablehlo.add %a, %b : tensor<bf16>
    stablehlo.return %r : tensor<bf16>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}
      : (tensor<1000x8xbf16>, tensor<4x1xi32>, tensor<4x8xbf16>) -> tensor<1000x8xbf16>
  return %0 : tensor<1000x8xbf16>
}
