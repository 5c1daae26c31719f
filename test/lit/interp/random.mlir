// RUN: tinyhlo-run %s --seed=0 --no-fold --backend=interp
// RUN: tinyhlo-run %s --seed=0 --no-fold --backend=tcc
// RUN: tinyhlo-run %s --seed=0 --no-fold --backend=cc

// Random bits and numbers.

func.func @main() {
  call @philox_of_zeros() : () -> ()
  call @uniform_integers_fill_their_range() : () -> ()
  return
}

func.func private @philox_of_zeros() {
  // The first of the known answers that Philox4x32-10 was published with.
  %0 = stablehlo.constant dense<0> : tensor<3xui64>
  %1, %2 = stablehlo.rng_bit_generator %0, algorithm = PHILOX
        : (tensor<3xui64>) -> (tensor<3xui64>, tensor<4xui32>)
  check.expect_eq_const %2, dense<[0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8]> : tensor<4xui32>
  check.expect_eq_const %1, dense<[0, 1, 0]> : tensor<3xui64>
  return
}

func.func private @uniform_integers_fill_their_range() {
  %0 = stablehlo.constant dense<-3> : tensor<i4>
  %1 = stablehlo.constant dense<2> : tensor<i4>
  %2 = stablehlo.constant dense<1000> : tensor<1xi64>
  %3 = stablehlo.rng %0, %1, %2, distribution = UNIFORM
        : (tensor<i4>, tensor<i4>, tensor<1xi64>) -> tensor<1000xi4>
  %4 = stablehlo.constant dense<7> : tensor<i4>
  %5 = "stablehlo.reduce"(%3, %4) ({
  ^bb0(%a: tensor<i4>, %b: tensor<i4>):
    %r = stablehlo.minimum %a, %b : tensor<i4>
    stablehlo.return %r : tensor<i4>
  }) {dimensions = array<i64: 0>} : (tensor<1000xi4>, tensor<i4>) -> tensor<i4>
  check.expect_eq_const %5, dense<-3> : tensor<i4>
  %6 = stablehlo.constant dense<-8> : tensor<i4>
  %7 = "stablehlo.reduce"(%3, %6) ({
  ^bb0(%a: tensor<i4>, %b: tensor<i4>):
    %r = stablehlo.maximum %a, %b : tensor<i4>
    stablehlo.return %r : tensor<i4>
  }) {dimensions = array<i64: 0>} : (tensor<1000xi4>, tensor<i4>) -> tensor<i4>
  check.expect_eq_const %7, dense<1> : tensor<i4>
  return
}
