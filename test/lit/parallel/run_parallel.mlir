// Each device has a function of its own. The first passes what its infeed gives on to the second.
// RUN: tinyhlo-run %s | FileCheck %s
// RUN: %if mpi %{ %mpirun -n 2 tinyhlo-run %s | FileCheck %s %}
// CHECK: dense<[3, 5]> : tensor<2xi32>
// CHECK-NEXT: dense<[9, 25]> : tensor<2xi32>

func.func @feed() -> tensor<2xi32> {
  %x = stablehlo.constant dense<[3, 5]> : tensor<2xi32>
  return %x : tensor<2xi32>
}

func.func @first() -> tensor<2xi32> {
  %start = stablehlo.after_all : !stablehlo.token
  %x, %fed = "stablehlo.infeed"(%start) : (!stablehlo.token) -> (tensor<2xi32>, !stablehlo.token)
  %sent = "stablehlo.send"(%x, %fed) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
      source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}
      : (tensor<2xi32>, !stablehlo.token) -> !stablehlo.token
  return %x : tensor<2xi32>
}

func.func @second() -> tensor<2xi32> {
  %start = stablehlo.after_all : !stablehlo.token
  %x, %got = "stablehlo.recv"(%start) {channel_handle = #stablehlo.channel_handle<handle = 1, type = 1>,
      source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}
      : (!stablehlo.token) -> (tensor<2xi32>, !stablehlo.token)
  %square = stablehlo.multiply %x, %x : tensor<2xi32>
  return %square : tensor<2xi32>
}

func.func @main() -> (tensor<2xi32>, tensor<2xi32>) {
  %results:2 = "interpreter.run_parallel"() {infeed = [@feed], programs = [[@first, @second]]}
      : () -> (tensor<2xi32>, tensor<2xi32>)
  return %results#0, %results#1 : tensor<2xi32>, tensor<2xi32>
}
