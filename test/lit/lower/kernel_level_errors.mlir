// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics

func.func @f(%x: memref<8xf32>) {
  // expected-error @+1 {{reaches outside its source}}
  %0 = tinyhlo.view %x offset 1 : memref<8xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%x: memref<8xf32>) {
  %0 = tinyhlo.view %x : memref<8xf32> to memref<6xf32>
  // expected-error @+1 {{must view the source of another view}}
  %1 = tinyhlo.view %0 : memref<6xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%x: memref<8xf32>, %i: tensor<i32>) {
  // expected-error @+1 {{is no window of}}
  %0 = tinyhlo.dynamic_view %x[%i] : (memref<8xf32>, tensor<i32>) -> memref<9xf32>
  return
}

// -----

func.func @f(%x: memref<8xf32>, %y: memref<9xf32>) {
  // expected-error @+1 {{to have one shape and element type}}
  tinyhlo.copy %x to %y : memref<8xf32> to memref<9xf32>
  return
}

// -----

func.func @f(%x: memref<8xf32>, %y: memref<8xf32, strided<[0]>>) {
  // expected-error @+1 {{cannot write to the broadcast}}
  tinyhlo.copy %x to %y : memref<8xf32> to memref<8xf32, strided<[0]>>
  return
}

// -----

func.func @f(%x: memref<8xi32>) {
  %0 = tinyhlo.iota : memref<8xi32>
  // expected-error @+1 {{cannot write to a constant}}
  tinyhlo.copy %x to %0 : memref<8xi32> to memref<8xi32>
  return
}

// -----

func.func @f(%x: memref<8xf32>) {
  // expected-error @+1 {{moves at most 4 elements}}
  %0 = tinyhlo.load %x : memref<8xf32> -> tensor<8xf32>
  return
}

// -----

func.func @f(%x: memref<8x8xf32>) {
  // expected-error @+1 {{must have one user, a fusion}}
  %0 = tinyhlo.pack %x : memref<8x8xf32> -> memref<64xf32>
  return
}

// -----

func.func @f(%x: tensor<8xf32>) {
  // expected-error @+1 {{must stand directly in a fusion}}
  %0 = tinyhlo.strip "th_rt_strip_tanh_f32"(%x) : (tensor<8xf32>) -> tensor<8xf32>
  return
}

// -----

func.func @f(%x: memref<8xf32>, %y: memref<9xf32>) {
  // expected-error @+1 {{for its body's}}
  tinyhlo.fusion(%x) outs(%y) {
  ^bb0(%in: tensor<8xf32>):
    %0 = stablehlo.negate %in : tensor<8xf32>
    tinyhlo.yield %0 : tensor<8xf32>
  } : (memref<8xf32>, memref<9xf32>) -> ()
  return
}

// -----

func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  // expected-error @+1 {{which does not exist}}
  tinyhlo.fusion(%x) outs(%y) {
  ^bb0(%in: tensor<8xf32>):
    %0 = stablehlo.negate %in : tensor<8xf32>
    tinyhlo.yield %0 : tensor<8xf32>
  } {kernel = "th_rt_missing"} : (memref<8xf32>, memref<8xf32>) -> ()
  return
}

// -----

func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  // expected-error @+1 {{that hold its 8 elements}}
  tinyhlo.fusion(%x) outs(%y) {
  ^bb0(%in: tensor<8xf32>):
    %0 = stablehlo.negate %in : tensor<8xf32>
    tinyhlo.yield %0 : tensor<8xf32>
  } {kernel = "tiles", axes = array<i64: 9>, tile = array<i64: 8>, tile_axes = array<i64: 0>} : (memref<8xf32>, memref<8xf32>) -> ()
  return
}

// -----

func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  // expected-error @+1 {{needs a tile that spans}}
  tinyhlo.fusion(%x) outs(%y) {
  ^bb0(%in: tensor<8xf32>):
    %0 = stablehlo.negate %in : tensor<8xf32>
    tinyhlo.yield %0 : tensor<8xf32>
  } {kernel = "tiles", axes = array<i64: 8>, tile = array<i64: 9>, tile_axes = array<i64: 0>} : (memref<8xf32>, memref<8xf32>) -> ()
  return
}

// -----

func.func @f(%x: memref<8xf32>, %y: memref<8xf32>) {
  tinyhlo.fusion(%x) outs(%y) {
  ^bb0(%in: tensor<8xf32>):
    // expected-error @+1 {{does not take}}
    %0 = tinyhlo.strip "th_rt_strip_tanh_f64"(%in) : (tensor<8xf32>) -> tensor<8xf32>
    tinyhlo.yield %0 : tensor<8xf32>
  } {kernel = "tiles"} : (memref<8xf32>, memref<8xf32>) -> ()
  return
}
