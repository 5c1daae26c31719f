// CHECK: remark: pattern 'drop_copy' rewrote 'stablehlo.convert'
// CHECK: remark: pattern 'fold' declined 'stablehlo.iota': not folding {{.*}} 100 elements
func.func @f(%x: tensor<f32>) -> (tensor<f32>, tensor<100xf32>) {
  %y = stablehlo.convert %x : tensor<f32>
  %z = stablehlo.iota dim = 0 : tensor<100xf32>
  return %y, %z : tensor<f32>, tensor<100xf32>
}
