// Each of two devices takes half of the argument, and the result is the sum of the halves.
module attributes {mhlo.num_partitions = 2 : i32} {
  sdy.mesh @mesh = <["x"=2]>
  func.func @main(%whole: tensor<4xf32>) -> tensor<2xf32> {
    %0 = sdy.manual_computation(%whole) in_shardings=[<@mesh, [{"x"}]>]
        out_shardings=[<@mesh, [{}]>] manual_axes={"x"} (%half: tensor<2xf32>) {
      %sum = "stablehlo.all_reduce"(%half) <{
        channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
        replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>, use_global_device_ids}> ({
      ^bb0(%a: tensor<f32>, %b: tensor<f32>):
        %c = stablehlo.add %a, %b : tensor<f32>
        stablehlo.return %c : tensor<f32>
      }) : (tensor<2xf32>) -> tensor<2xf32>
      sdy.return %sum : tensor<2xf32>
    } : (tensor<4xf32>) -> tensor<2xf32>
    return %0 : tensor<2xf32>
  }
}
