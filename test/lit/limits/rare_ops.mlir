// Ops that few programs use run on every back end too.
// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

!pair = tensor<2xf32>
#alone = dense<0> : tensor<1x1xi64>

func.func @main() {
  %x = stablehlo.constant dense<[1.0, 2.0]> : !pair
  call @collectives(%x) : (!pair) -> ()
  call @dynamic(%x) : (!pair) -> ()
  call @others(%x) : (!pair) -> ()
  return
}

func.func private @collectives(%x: !pair) {
  %0 = "stablehlo.all_gather"(%x) {all_gather_dim = 0, replica_groups = #alone} : (!pair) -> !pair
  %1 = "stablehlo.all_to_all"(%0) {split_dimension = 0, concat_dimension = 0, split_count = 1,
      replica_groups = #alone} : (!pair) -> !pair
  %2 = "stablehlo.collective_broadcast"(%1) {replica_groups = #alone} : (!pair) -> !pair
  %3 = "stablehlo.collective_permute"(%2) {source_target_pairs = dense<0> : tensor<1x2xi64>}
      : (!pair) -> !pair
  %4 = "stablehlo.cross-replica-sum"(%3) {replica_groups = #alone} : (!pair) -> !pair
  %5 = "stablehlo.reduce_scatter"(%4) ({
  ^bb0(%a: tensor<f32>, %b: tensor<f32>):
    %sum = stablehlo.add %a, %b : tensor<f32>
    stablehlo.return %sum : tensor<f32>
  }) {scatter_dimension = 0, replica_groups = #alone} : (!pair) -> !pair
  check.expect_eq %5, %x : !pair
  %id = stablehlo.partition_id : tensor<ui32>
  check.expect_eq_const %id, dense<0> : tensor<ui32>
  return
}

func.func private @dynamic(%x: !pair) {
  %index = stablehlo.constant dense<1> : tensor<1xi32>
  %gathered = "stablehlo.dynamic_gather"(%x, %index, %index) {dimension_numbers =
      #stablehlo.gather<offset_dims = [0], start_index_map = [0], index_vector_dim = 0>}
      : (!pair, tensor<1xi32>, tensor<1xi32>) -> tensor<1xf32>
  check.expect_eq_const %gathered, dense<2.0> : tensor<1xf32>

  %row = stablehlo.reshape %x : (!pair) -> tensor<1x1x2xf32>
  %padding = stablehlo.constant dense<[[1, 0]]> : tensor<1x2xi32>
  %convolved = "stablehlo.dynamic_conv"(%row, %row, %padding) {
      dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>,
      batch_group_count = 1, feature_group_count = 1}
      : (tensor<1x1x2xf32>, tensor<1x1x2xf32>, tensor<1x2xi32>) -> tensor<1x1x2xf32>
  check.expect_eq_const %convolved, dense<[[[2.0, 5.0]]]> : tensor<1x1x2xf32>
  return
}

func.func private @others(%x: !pair) {
  %copy = "mhlo.copy"(%x) : (!pair) -> !pair
  check.expect_eq %copy, %x : !pair

  %three = stablehlo.constant dense<3.0> : tensor<f32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  %shape = stablehlo.constant dense<2> : tensor<1xi64>
  %normal = "xla_hlo.rng_normal"(%three, %zero, %shape)
      : (tensor<f32>, tensor<f32>, tensor<1xi64>) -> !pair
  check.expect_eq_const %normal, dense<3.0> : !pair

  %power = chlo.broadcast_power %three, %x : (tensor<f32>, !pair) -> !pair
  check.expect_almost_eq_const %power, dense<[3.0, 9.0]> : !pair
  %zeta = chlo.broadcast_zeta %three, %x : (tensor<f32>, !pair) -> !pair
  check.expect_almost_eq_const %zeta, dense<[1.2020569, 0.2020569]> : !pair
  return
}
