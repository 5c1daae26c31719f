// RUN: tinyhlo-opt --split-input-file --hlo-expand-ops %s -o %t
// RUN: not grep -E 'hlo.(dot|broadcast) |einsum|torch_index|batch_norm|hlo.map|composite|all_reduce|replica_id|custom_call' %t
// RUN: tinyhlo-run --split-input-file --no-fold --backend=interp %t
// RUN: tinyhlo-run --split-input-file --no-fold %s

func.func @products() {
  %a = stablehlo.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi32>
  %v = stablehlo.constant dense<[10, 1]> : tensor<2xi32>
  %0 = stablehlo.dot %a, %v : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %0, dense<[12, 34]> : tensor<2xi32>
  %1 = "stablehlo.einsum"(%a, %a) {einsum_config = "ij,jk->ki"} : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %1, dense<[[7, 15], [10, 22]]> : tensor<2x2xi32>
  %2 = "stablehlo.einsum"(%a, %a) {einsum_config = "...i, ...i"} : (tensor<2x2xi32>, tensor<2x2xi32>) -> tensor<2xi32>
  check.expect_eq_const %2, dense<[5, 25]> : tensor<2xi32>
  %3 = "stablehlo.einsum"(%a, %v) {einsum_config = "ii,j->i"} : (tensor<2x2xi32>, tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %3, dense<[11, 44]> : tensor<2xi32>
  %4 = "stablehlo.unary_einsum"(%a) {einsum_config = "ii->"} : (tensor<2x2xi32>) -> tensor<i32>
  check.expect_eq_const %4, dense<5> : tensor<i32>
  // Under an ellipsis a size of 1 broadcasts, whether the result keeps the dimension or sums it.
  %row = stablehlo.constant dense<[[10, 1]]> : tensor<1x2xi32>
  %5 = "stablehlo.einsum"(%row, %a) {einsum_config = "...i,...i->..."} : (tensor<1x2xi32>, tensor<2x2xi32>) -> tensor<2xi32>
  check.expect_eq_const %5, dense<[12, 34]> : tensor<2xi32>
  %6 = "stablehlo.einsum"(%a, %row) {einsum_config = "...i,...i->i"} : (tensor<2x2xi32>, tensor<1x2xi32>) -> tensor<2xi32>
  check.expect_eq_const %6, dense<[40, 6]> : tensor<2xi32>
  return
}

// -----

func.func @movement() {
  %v = stablehlo.constant dense<[7, 8]> : tensor<2xi32>
  %0 = stablehlo.broadcast %v, sizes = [2] : (tensor<2xi32>) -> tensor<2x2xi32>
  check.expect_eq_const %0, dense<[[7, 8], [7, 8]]> : tensor<2x2xi32>
  %a = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>
  %index = stablehlo.constant dense<[[2], [0]]> : tensor<2x1xi32>
  %1 = "stablehlo.torch_index_select"(%a, %index) {dim = 1 : i64, batch_dims = 1 : i64} : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x1xi32>
  check.expect_eq_const %1, dense<[[3], [4]]> : tensor<2x1xi32>
  %2 = "stablehlo.torch_index_select"(%a, %index) {dim = 1 : i64, batch_dims = 0 : i64} : (tensor<2x3xi32>, tensor<2x1xi32>) -> tensor<2x2x1xi32>
  check.expect_eq_const %2, dense<[[[3], [1]], [[6], [4]]]> : tensor<2x2x1xi32>
  return
}

// -----

func.func @normalization() {
  %x = stablehlo.constant dense<[[1.0], [1.0], [4.0]]> : tensor<3x1xf32>
  %scale = stablehlo.constant dense<6.0> : tensor<1xf32>
  %offset = stablehlo.constant dense<10.0> : tensor<1xf32>
  %y, %mean, %variance = "stablehlo.batch_norm_training"(%x, %scale, %offset) {epsilon = 2.0 : f32, feature_index = 1 : i64} : (tensor<3x1xf32>, tensor<1xf32>, tensor<1xf32>) -> (tensor<3x1xf32>, tensor<1xf32>, tensor<1xf32>)
  check.expect_eq_const %y, dense<[[7.0], [7.0], [16.0]]> : tensor<3x1xf32>
  check.expect_eq_const %variance, dense<2.0> : tensor<1xf32>
  %0 = "stablehlo.batch_norm_inference"(%x, %scale, %offset, %mean, %variance) {epsilon = 7.0 : f32, feature_index = 1 : i64} : (tensor<3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<3x1xf32>
  check.expect_almost_eq_const %0, dense<[[8.0], [8.0], [14.0]]> : tensor<3x1xf32>
  %gradient = stablehlo.constant dense<[[6.0], [0.0], [0.0]]> : tensor<3x1xf32>
  %1:3 = "stablehlo.batch_norm_grad"(%x, %scale, %mean, %variance, %gradient) {epsilon = 2.0 : f32, feature_index = 1 : i64} : (tensor<3x1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xf32>, tensor<3x1xf32>) -> (tensor<3x1xf32>, tensor<1xf32>, tensor<1xf32>)
  check.expect_eq_const %1#0, dense<[[10.5], [-7.5], [-3.0]]> : tensor<3x1xf32>
  check.expect_eq_const %1#1, dense<-3.0> : tensor<1xf32>
  check.expect_eq_const %1#2, dense<6.0> : tensor<1xf32>
  return
}

// -----

func.func @map_with_a_constant_and_an_outer_value() {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %outer = stablehlo.constant dense<10> : tensor<i32>
  %0 = "stablehlo.map"(%x) ({
  ^bb0(%a: tensor<i32>):
    %limit = stablehlo.constant dense<15> : tensor<i32>
    %product = stablehlo.multiply %a, %outer : tensor<i32>
    %below = stablehlo.compare LT, %product, %limit : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %below : tensor<i1>
  }) {dimensions = array<i64: 0>} : (tensor<2xi32>) -> tensor<2xi1>
  check.expect_eq_const %0, dense<[true, false]> : tensor<2xi1>
  return
}

// -----

func.func @main() {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = stablehlo.composite "my.twice" %x {decomposition = @twice} : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %0, dense<[2, 4]> : tensor<2xi32>
  return
}
func.func private @twice(%x: tensor<2xi32>) -> tensor<2xi32> {
  %0 = stablehlo.add %x, %x : tensor<2xi32>
  return %0 : tensor<2xi32>
}

// -----

func.func @one_process() {
  %x = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %0 = "stablehlo.all_reduce"(%x) ({
  ^bb0(%a: tensor<i64>, %b: tensor<i64>):
    %sum = stablehlo.add %a, %b : tensor<i64>
    stablehlo.return %sum : tensor<i64>
  }) {replica_groups = dense<0> : tensor<1x1xi64>} : (tensor<2xi32>) -> tensor<2xi64>
  %1 = stablehlo.custom_call @Sharding(%0) {mhlo.sharding = "{replicated}"} : (tensor<2xi64>) -> tensor<2xi64>
  check.expect_eq_const %1, dense<[1, 2]> : tensor<2xi64>
  %2 = stablehlo.replica_id : tensor<ui32>
  check.expect_eq_const %2, dense<0> : tensor<ui32>
  return
}

// -----

func.func @main() {
  %x = stablehlo.constant dense<[0.5, -1.0, 3.0]> : tensor<3xf32>
  %0 = stablehlo.custom_call @mhlo.erf(%x) : (tensor<3xf32>) -> tensor<3xf32>
  check.expect_almost_eq_const %0, dense<[0.5205, -0.8427, 0.99998]> : tensor<3xf32>
  %1:2 = stablehlo.custom_call @mhlo.topk(%x) {mhlo.attributes = {k = 2 : i64, largest = false}} : (tensor<3xf32>) -> (tensor<2xf32>, tensor<2xi32>)
  check.expect_eq_const %1#1, dense<[1, 0]> : tensor<2xi32>
  %positions = stablehlo.iota dim = 0 : tensor<3xi32>
  %lowest = stablehlo.constant dense<0xFF800000> : tensor<f32>
  %nowhere = stablehlo.constant dense<-1> : tensor<i32>
  %2:2 = stablehlo.custom_call @ApproxTopK(%x, %positions, %lowest, %nowhere) {called_computations = [@greater], mhlo.backend_config = {reduction_dim = 0 : i64, top_k = 2 : i64}} : (tensor<3xf32>, tensor<3xi32>, tensor<f32>, tensor<i32>) -> (tensor<2xf32>, tensor<2xi32>)
  check.expect_eq_const %2#1, dense<[2, 0]> : tensor<2xi32>
  return
}
func.func private @greater(%a: tensor<f32>, %b: tensor<f32>, %i: tensor<i32>, %j: tensor<i32>) -> tensor<i1> {
  %0 = stablehlo.compare GT, %a, %b : (tensor<f32>, tensor<f32>) -> tensor<i1>
  return %0 : tensor<i1>
}
