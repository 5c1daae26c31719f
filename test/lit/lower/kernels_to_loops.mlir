// The kernel level can be written by hand, and its printed form goes on as it would in memory.
// RUN: tinyhlo-opt %s --tile-fusions --select-strips=fusions=strips --kernels-to-loops | FileCheck %s
// RUN: tinyhlo-opt %s --tile-fusions | tinyhlo-opt --select-strips | tinyhlo-opt --kernels-to-loops --plan-buffers > %t
// RUN: tinyhlo-run %t --input='dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf32>' | FileCheck %s --check-prefix=RESULT

// CHECK: call @th_rt_strip_multiply_add_f32
// CHECK: func.func @main(%arg0: memref<?xi8> {tinyhlo.argument = tensor<6xf32>}, %arg1: memref<?xi8> {tinyhlo.result = tensor<6xf32>})
// CHECK-NOT: = tinyhlo.
// RESULT: dense<[4.200000e+01, 3.000000e+01, 2.000000e+01, 1.200000e+01, 6.000000e+00, 2.000000e+00]>
func.func @main(%x: memref<6xf32> {tinyhlo.argument = tensor<6xf32>}, %y: memref<6xf32> {tinyhlo.result = tensor<6xf32>}) attributes {tinyhlo.bufferized} {
  %reversed = tinyhlo.view %x offset 5 : memref<6xf32> to memref<6xf32, strided<[-1]>>
  tinyhlo.fusion(%reversed) outs(%y) {
  ^bb0(%in: tensor<6xf32>):
    %square = stablehlo.multiply %in, %in : tensor<6xf32>
    %sum = stablehlo.add %square, %in : tensor<6xf32>
    tinyhlo.yield %sum : tensor<6xf32>
  } {kernel = "tiles"} : (memref<6xf32, strided<[-1]>>, memref<6xf32>) -> ()
  return
}
