// RUN: tinyhlo-opt %s \
// RUN:   --hlo-refine-shapes='arguments="dense<1> : tensor<i32>, dense<5> : tensor<1xi32>"' \
// RUN:   | FileCheck %s --implicit-check-not=for_tpu
// RUN: not tinyhlo-opt --hlo-refine-shapes %s 2>&1 | FileCheck %s --check-prefix=UNBOUND
// RUN: not tinyhlo-opt --hlo-refine-shapes='arguments="tensor<i32>"' %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=FEW
// RUN: not tinyhlo-opt --hlo-refine-shapes='arguments="tensor<i32>, tensor<f32>"' %s 2>&1 \
// RUN:   | FileCheck %s --check-prefix=WRONG

// CHECK: stablehlo.custom_call @for_cpu() : () -> tensor<5xf32>
// UNBOUND: stays dynamic: its sizes depend on argument 1, the constant "n", of @main
// FEW: has 2 arguments, but the option gives 1
// WRONG: takes a tensor<1xi32> as argument 1, which tensor<f32> does not fit
func.func @main(%platform: tensor<i32> {jax.global_constant = "_platform_index"},
                %n: tensor<1xi32> {jax.global_constant = "n"}) -> tensor<?xf32> {
  %0 = "stablehlo.case"(%platform) ({
    %1 = stablehlo.custom_call @for_tpu(%n) {indices_of_shape_operands = dense<0> : tensor<1xi64>} : (tensor<1xi32>) -> tensor<?xf32>
    stablehlo.return %1 : tensor<?xf32>
  }, {
    %1 = stablehlo.custom_call @for_cpu(%n) {indices_of_shape_operands = dense<0> : tensor<1xi64>} : (tensor<1xi32>) -> tensor<?xf32>
    stablehlo.return %1 : tensor<?xf32>
  }) : (tensor<i32>) -> tensor<?xf32>
  return %0 : tensor<?xf32>
}
