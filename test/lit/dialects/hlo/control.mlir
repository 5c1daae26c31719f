// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --split-input-file | FileCheck %s
// RUN: sed s/stablehlo/mhlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s
// RUN: sed s/stablehlo/xla_hlo/g %s | tinyhlo-opt --split-input-file --verify-diagnostics \
// RUN:   | tinyhlo-opt --split-input-file --hlo-legalize-to-stablehlo | FileCheck %s

func.func @valid(%p: tensor<i1>,
                 %v: tensor<4xf32>,
                 %m: tensor<2x3xf32>,
                 %d: tensor<?x3xf32>,
                 %t: !stablehlo.token) {
  // CHECK: stablehlo.while(%{{.*}} = %{{.*}}, %{{.*}} = %{{.*}}) : tensor<i1>, tensor<4xf32>
  %0:2 = stablehlo.while(%x = %p, %y = %v) : tensor<i1>, tensor<4xf32>
  cond {
    stablehlo.return %x : tensor<i1>
  } do {
    stablehlo.return %x, %v : tensor<i1>, tensor<4xf32>
  }
  // CHECK: "stablehlo.if"(%{{.*}}) ({
  // CHECK: }) : (tensor<i1>) -> tensor<?x3xf32>
  %1 = "stablehlo.if"(%p) ({
    stablehlo.return %m : tensor<2x3xf32>
  }, {
    stablehlo.return %d : tensor<?x3xf32>
  }) : (tensor<i1>) -> tensor<?x3xf32>
  // CHECK: stablehlo.optimization_barrier %{{.*}}, %{{.*}} : tensor<4xf32>, !stablehlo.token
  %2:2 = stablehlo.optimization_barrier %v, %t : tensor<4xf32>, !stablehlo.token
  // CHECK: stablehlo.after_all %{{.*}}, %{{.*}} : !stablehlo.token
  %3 = stablehlo.after_all %t, %t : !stablehlo.token
  // CHECK: stablehlo.create_token : !stablehlo.token
  %4 = stablehlo.create_token : !stablehlo.token
  return
}

// -----

func.func @no_branch(%i: tensor<i32>) {
  // expected-error @+1 {{needs at least one branch (case_c1)}}
  "stablehlo.case"(%i) : (tensor<i32>) -> ()
  return
}

// -----

func.func @branches_differ(%p: tensor<i1>, %s: tensor<f32>, %i: tensor<i32>) {
  // expected-error @+1 {{results must be (tensor<f32>), but are (tensor<i32>) (if_c2)}}
  %0 = "stablehlo.if"(%p) ({
    stablehlo.return %s : tensor<f32>
  }, {
    stablehlo.return %i : tensor<i32>
  }) : (tensor<i1>) -> tensor<f32>
  return
}

// -----

func.func @loop_state(%p: tensor<i1>, %s: tensor<f32>) {
  // expected-error @+1 {{(while_c2)}}
  %0 = stablehlo.while(%x = %p) : tensor<i1> cond {
    stablehlo.return %x : tensor<i1>
  } do {
    stablehlo.return %s : tensor<f32>
  }
  return
}
