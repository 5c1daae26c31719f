// Buffers that are shared or updated in place must never be overwritten too early.
// RUN: tinyhlo-run %s --split-input-file --no-fold
// RUN: tinyhlo-run %s --split-input-file --no-fold --backend=cc
// RUN: tinyhlo-run %s --split-input-file --no-fold --backend=interp

// A loop swaps two tensors and shifts a third by one place.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %b = stablehlo.constant dense<[6, 7, 8, 9, 10]> : tensor<5xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %0:4 = stablehlo.while(%x = %a, %y = %b, %z = %a, %i = %zero) : tensor<5xi32>, tensor<5xi32>, tensor<5xi32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %reversed = stablehlo.reverse %z, dims = [0] : tensor<5xi32>
    %sum = stablehlo.add %reversed, %x : tensor<5xi32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %y, %x, %sum, %next : tensor<5xi32>, tensor<5xi32>, tensor<5xi32>, tensor<i32>
  }
  check.expect_eq_const %0#0, dense<[6, 7, 8, 9, 10]> : tensor<5xi32>
  check.expect_eq_const %0#1, dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  check.expect_eq_const %0#2, dense<[17, 17, 17, 17, 17]> : tensor<5xi32>
  return
}

// -----

// The operand of an update is read again afterwards, whole and through an earlier slice.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3, 4, 5, 6]> : tensor<6xi32>
  %at = stablehlo.constant dense<1> : tensor<i32>
  %x = stablehlo.multiply %a, %a : tensor<6xi32>
  %head = stablehlo.slice %x [0:5] : (tensor<6xi32>) -> tensor<5xi32>
  %shifted = stablehlo.dynamic_update_slice %x, %head, %at : (tensor<6xi32>, tensor<5xi32>, tensor<i32>) -> tensor<6xi32>
  %difference = stablehlo.subtract %x, %shifted : tensor<6xi32>
  check.expect_eq_const %difference, dense<[0, 3, 5, 7, 9, 11]> : tensor<6xi32>
  check.expect_eq_const %head, dense<[1, 4, 9, 16, 25]> : tensor<5xi32>
  return
}

// -----

// A loop reads a tensor from outside in every round, and also starts from it.
func.func @main() {
  %a = stablehlo.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %three = stablehlo.constant dense<3> : tensor<i32>
  %step = stablehlo.multiply %a, %a : tensor<5xi32>
  %0:2 = stablehlo.while(%x = %step, %i = %zero) : tensor<5xi32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %three : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %sum = stablehlo.add %x, %step : tensor<5xi32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %sum, %next : tensor<5xi32>, tensor<i32>
  }
  check.expect_eq_const %0#0, dense<[4, 16, 36, 64, 100]> : tensor<5xi32>
  return
}

// -----

// Each round updates the matrix in place, from its own first row and column.
func.func @main() {
  %rows = stablehlo.iota dim = 0 : tensor<8x8xi32>
  %cols = stablehlo.iota dim = 1 : tensor<8x8xi32>
  %ones = stablehlo.constant dense<1> : tensor<8x8xi32>
  %product = stablehlo.multiply %rows, %cols : tensor<8x8xi32>
  %start = stablehlo.add %product, %ones : tensor<8x8xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %two = stablehlo.constant dense<2> : tensor<i32>
  %0:2 = stablehlo.while(%m = %start, %i = %zero) : tensor<8x8xi32>, tensor<i32> cond {
    %more = stablehlo.compare LT, %i, %two : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %row = stablehlo.slice %m [0:1, 0:8] : (tensor<8x8xi32>) -> tensor<1x8xi32>
    %col = stablehlo.slice %m [0:8, 0:1] : (tensor<8x8xi32>) -> tensor<8x1xi32>
    %down = stablehlo.broadcast_in_dim %row, dims = [0, 1] : (tensor<1x8xi32>) -> tensor<8x8xi32>
    %across = stablehlo.broadcast_in_dim %col, dims = [0, 1] : (tensor<8x1xi32>) -> tensor<8x8xi32>
    %outer = stablehlo.multiply %down, %across : tensor<8x8xi32>
    %sum = stablehlo.add %m, %outer : tensor<8x8xi32>
    %next = stablehlo.add %i, %one : tensor<i32>
    stablehlo.return %sum, %next : tensor<8x8xi32>, tensor<i32>
  }
  %added = stablehlo.subtract %0#0, %product : tensor<8x8xi32>
  check.expect_eq_const %added, dense<6> : tensor<8x8xi32>
  return
}
