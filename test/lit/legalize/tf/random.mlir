// RUN: tinyhlo-opt %s --xla-legalize-tf --canonicalize --cse | FileCheck %s
// RUN: tinyhlo-opt %s --xla-legalize-tf | FileCheck %s --check-prefix=FORM
// RUN: tinyhlo-opt %s --tf-to-stablehlo | FileCheck %s --check-prefix=STABLE
// RUN: tinyhlo-run %s --entry=seeded --seed=9 --backend=interp
// RUN: tinyhlo-run %s --entry=seeded
// RUN: tinyhlo-run %s --entry=spread --backend=interp --seed=0
// RUN: tinyhlo-run %s --entry=spread --seed=0
// RUN: tinyhlo-run %s --entry=others --backend=interp --seed=0
// RUN: tinyhlo-run %s --entry=others --seed=0

// A seed repeats the values, on any back end and with any number of threads. Another changes them.
// RUN: tinyhlo-run %s --entry=twice --seed=1 > %t.first
// RUN: tinyhlo-run %s --entry=twice --seed=1 --threads=1 | diff - %t.first
// RUN: tinyhlo-run %s --entry=twice --seed=1 --backend=interp | diff - %t.first
// RUN: tinyhlo-run %s --entry=twice --seed=2 | not diff - %t.first

// FORM-LABEL: func @from_argument
// FORM-NEXT: %[[LOW:.*]] = xla_hlo.constant dense<0.000000e+00> : tensor<f16>
// FORM-NEXT: %[[HIGH:.*]] = xla_hlo.constant dense<1.000000e+00> : tensor<f16>
// FORM-NEXT: %[[SHAPE:.*]] = "xla_hlo.convert"(%arg0) : (tensor<2xi32>) -> tensor<2xi64>
// FORM-NEXT: "xla_hlo.rng_uniform"(%[[LOW]], %[[HIGH]], %[[SHAPE]]) : {{.*}} -> tensor<4x5xf16>
func.func @from_argument(%shape: tensor<2xi32>) -> tensor<4x5xf16> {
  %x = "tf.RandomUniform"(%shape) {seed = 0 : i64, seed2 = 0 : i64} : (tensor<2xi32>) -> tensor<4x5xf16>
  return %x : tensor<4x5xf16>
}

// Equal ops are neither merged nor folded, and draw different values.
// CHECK-LABEL: func @twice
// CHECK-COUNT-2: "xla_hlo.rng_uniform"
// STABLE-LABEL: func @twice
// STABLE-COUNT-2: stablehlo.rng {{.*}} UNIFORM
func.func @twice() -> (tensor<8xf64>, tensor<8xf64>) {
  %shape = "tf.Const"() {value = dense<8> : tensor<1xi64>} : () -> tensor<1xi64>
  %a = "tf.RandomUniform"(%shape) : (tensor<1xi64>) -> tensor<8xf64>
  %b = "tf.RandomUniform"(%shape) : (tensor<1xi64>) -> tensor<8xf64>
  %same = "tf.Equal"(%a, %b) : (tensor<8xf64>, tensor<8xf64>) -> tensor<8xi1>
  check.expect_eq_const %same, dense<false> : tensor<8xi1>
  return %a, %b : tensor<8xf64>, tensor<8xf64>
}

// The values are those that TensorFlow 2.19 draws.
// STABLE-LABEL: func @seeded
// STABLE: UNIFORM {seed = 0 : i64, seed2 = 4294967303 : i64}
// STABLE: NORMAL {seed = 3 : i64, seed2 = 9 : i64}
func.func @seeded() {
  %shape = "tf.Const"() {value = dense<5> : tensor<1xi32>} : () -> tensor<1xi32>
  %uniform = "tf.RandomUniform"(%shape) {seed2 = 4294967303 : i64} : (tensor<1xi32>) -> tensor<5xf32>
  check.expect_eq_const %uniform, dense<[0.880840421, 0.109942794, 0.379618645, 0.855195165, 0.498758554]> : tensor<5xf32>
  %normal = "tf.RandomStandardNormal"(%shape) {seed = 3 : i64, seed2 = 9 : i64} : (tensor<1xi32>) -> tensor<5xf32>
  check.expect_almost_eq_const %normal, dense<[0.323915, 0.561455, 1.07394, -1.07641, -0.668892]> : tensor<5xf32>
  return
}

// bf16 has 128 such values. Many draws reach the first and the last, never 1, and each about
// equally often: the margin is more than six deviations.
func.func @spread() {
  %shape = "tf.Const"() {value = dense<65536> : tensor<1xi32>} : () -> tensor<1xi32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %x = "tf.RandomUniform"(%shape) : (tensor<1xi32>) -> tensor<65536xbf16>
  %least = "tf.Min"(%x, %axis) : (tensor<65536xbf16>, tensor<i32>) -> tensor<bf16>
  %most = "tf.Max"(%x, %axis) : (tensor<65536xbf16>, tensor<i32>) -> tensor<bf16>
  check.expect_eq_const %least, dense<0.0> : tensor<bf16>
  check.expect_eq_const %most, dense<0.9921875> : tensor<bf16>

  %scale = "tf.Const"() {value = dense<128.0> : tensor<bf16>} : () -> tensor<bf16>
  %bins = "tf.Const"() {value = dense<128> : tensor<i32>} : () -> tensor<i32>
  %ones = "tf.Const"() {value = dense<1.0> : tensor<65536xf32>} : () -> tensor<65536xf32>
  %scaled = "tf.Mul"(%x, %scale) : (tensor<65536xbf16>, tensor<bf16>) -> tensor<65536xbf16>
  %bin = "tf.Cast"(%scaled) : (tensor<65536xbf16>) -> tensor<65536xi32>
  %counts = "tf.UnsortedSegmentSum"(%ones, %bin, %bins) : (tensor<65536xf32>, tensor<65536xi32>, tensor<i32>) -> tensor<128xf32>
  check.expect_almost_eq_const %counts, dense<512.0> : tensor<128xf32> {tolerance = 150.0 : f64}
  return
}

func.func @others() {
  %shape = "tf.Const"() {value = dense<4096> : tensor<1xi32>} : () -> tensor<1xi32>
  %axis = "tf.Const"() {value = dense<0> : tensor<i32>} : () -> tensor<i32>
  %limit = "tf.Const"() {value = dense<7> : tensor<i32>} : () -> tensor<i32>
  %dice = "tf.RandomUniformInt"(%shape, %axis, %limit) : (tensor<1xi32>, tensor<i32>, tensor<i32>) -> tensor<4096xi32>
  %highest = "tf.Max"(%dice, %axis) : (tensor<4096xi32>, tensor<i32>) -> tensor<i32>
  check.expect_eq_const %highest, dense<6> : tensor<i32>

  // Cutting the normal distribution at two deviations leaves a variance of 0.774.
  %x = "tf.TruncatedNormal"(%shape) : (tensor<1xi32>) -> tensor<4096xf32>
  %squares = "tf.Square"(%x) : (tensor<4096xf32>) -> tensor<4096xf32>
  %variance = "tf.Mean"(%squares, %axis) : (tensor<4096xf32>, tensor<i32>) -> tensor<f32>
  check.expect_almost_eq_const %variance, dense<0.774> : tensor<f32> {tolerance = 0.09 : f64}
  return
}
