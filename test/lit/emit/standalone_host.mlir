// Standalone C in a host that rounds upwards, flushes to zero, cancels from a signal handler, and forks.
// RUN: rm -rf %t && mkdir %t
// RUN: tinyhlo-translate --emit-c --standalone --prefix=model %s -o %t/standalone_host.c
// DEFINE: %{files} = -I%t %S/Inputs/host.c %t/standalone_host.c -lm -o %t/host
// RUN: cc -O2 -fopenmp -Wall -Wextra -Werror %{files} && env OMP_NUM_THREADS=3 %t/host | FileCheck %s
// RUN: tcc %{files} && %t/host | FileCheck %s

// CHECK:      status 0, wrong elements 0, target in the host's mode 1, mode restored 1
// CHECK-NEXT: status 1: the call was cancelled
// CHECK-NEXT: status 0, cancel 0
// CHECK-NEXT: status 0 in a child
!big = tensor<1000000xf32>
func.func @main(%x: !big, %rounds: tensor<i64>) -> (!big, tensor<i64>) {
  stablehlo.custom_call @look() {has_side_effect = true} : () -> ()
  %three = stablehlo.constant dense<3.0> : !big
  %y = stablehlo.divide %x, %three : !big
  %zero = stablehlo.constant dense<0> : tensor<i64>
  %one = stablehlo.constant dense<1> : tensor<i64>
  %r = stablehlo.while(%i = %zero) : tensor<i64> cond {
    %more = stablehlo.compare LT, %i, %rounds : (tensor<i64>, tensor<i64>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %j = stablehlo.add %i, %one : tensor<i64>
    stablehlo.return %j : tensor<i64>
  }
  return %y, %r : !big, tensor<i64>
}
