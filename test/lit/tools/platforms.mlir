// JAX's exports for several platforms run as the CPU, wherever it stands among them.
// DEFINE: %{run} = tinyhlo-run %s --input='dense<[[4.0]]> : tensor<1x1xf32>'
// RUN: %{run} --entry=by_targets --backend=interp | FileCheck %s
// RUN: %{run} --entry=by_targets --backend=tcc | FileCheck %s
// RUN: %{run} --entry=by_targets --backend=cc | FileCheck %s
// RUN: %{run} --entry=by_elimination | FileCheck %s
// RUN: %{run} --entry=calls_an_export | FileCheck %s
// RUN: %{run} --entry=any_will_do | FileCheck %s
// CHECK: dense<2.0

// An index that is given is obeyed.
// DEFINE: %{as} = tinyhlo-run %s --input='0 : i32' --input='dense<[[4.0]]> : tensor<1x1xf32>'
// RUN: %{as} --entry=by_targets | FileCheck %s --check-prefix=FIRST
// RUN: %{as} --entry=unclear | FileCheck %s --check-prefix=FIRST
// FIRST: dense<-4.0

// RUN: not %{run} --entry=no_cpu 2>&1 | FileCheck %s --check-prefix=NONE
// RUN: not %{run} --entry=unclear 2>&1 | FileCheck %s --check-prefix=UNCLEAR

// Standalone C has no other platform's targets, and its main() takes no index.
// RUN: tinyhlo-translate --emit-c --standalone %s --entry=by_elimination -o %t.c
// RUN: FileCheck %s -DCOUNT=2 --check-prefix=HEADER --implicit-check-not=CUSTOM_CALLS < %t.h
// RUN: tinyhlo-translate --emit-c --standalone --main %s --entry=by_elimination -o %t.c
// RUN: FileCheck %s -DCOUNT=1 --check-prefix=HEADER --implicit-check-not=CUSTOM_CALLS < %t.h
// HEADER: MODEL_ARGUMENT_COUNT [[COUNT]]

!i = tensor<i32>
!t = tensor<1x1xf32>

func.func @by_targets(%index: !i {jax.global_constant = "_platform_index"}, %x: !t) -> !t {
  %c0 = stablehlo.constant dense<0> : !i
  %c1 = stablehlo.constant dense<1> : !i
  %c2 = stablehlo.constant dense<2> : !i
  %rule = "stablehlo.case"(%index) ({ stablehlo.return %c2 : !i }, { stablehlo.return %c1 : !i },
                                    { stablehlo.return %c0 : !i }) : (!i) -> !i
  %y = "stablehlo.case"(%rule) ({
    %0:2 = stablehlo.custom_call @lapack_spotrf_ffi(%x) {mhlo.backend_config = {uplo = 76 : ui8}}
        : (!t) -> (!t, !i)
    stablehlo.return %0#0 : !t
  }, {
    %0:2 = stablehlo.custom_call @cusolver_potrf_ffi(%x) : (!t) -> (!t, !i)
    stablehlo.return %0#0 : !t
  }, {
    %0 = stablehlo.negate %x : !t
    stablehlo.return %0 : !t
  }) : (!i) -> !t
  return %y : !t
}

func.func private @on_gpu(%x: !t) -> !t {
  %0 = stablehlo.custom_call @cu_threefry2x32_ffi(%x) : (!t) -> !t
  return %0 : !t
}

func.func @by_elimination(%index: tensor<i64> {jax.global_constant = "_platform_index"}, %x: !t) -> !t {
  %c0 = stablehlo.constant dense<0> : !i
  %c1 = stablehlo.constant dense<1> : !i
  %narrow = stablehlo.convert %index : (tensor<i64>) -> !i
  %rule = "stablehlo.case"(%narrow) ({ stablehlo.return %c0 : !i }, { stablehlo.return %c1 : !i })
      : (!i) -> !i
  %y = "stablehlo.case"(%rule) ({
    %0 = func.call @on_gpu(%x) : (!t) -> !t
    stablehlo.return %0 : !t
  }, {
    %0 = stablehlo.sqrt %x : !t
    stablehlo.return %0 : !t
  }) : (!i) -> !t
  return %y : !t
}

// Its two platforms are the callee's second and third.
func.func @calls_an_export(%index: !i {jax.global_constant = "_platform_index"}, %x: !t) -> !t {
  %c1 = stablehlo.constant dense<1> : !i
  %c2 = stablehlo.constant dense<2> : !i
  %inner = "stablehlo.case"(%index) ({ stablehlo.return %c1 : !i }, { stablehlo.return %c2 : !i })
      : (!i) -> !i
  %y = call @by_targets(%inner, %x) : (!i, !t) -> !t
  return %y : !t
}

func.func @any_will_do(%index: !i {jax.global_constant = "_platform_index"}, %x: !t) -> !t {
  %c0 = stablehlo.constant dense<0> : !i
  %c1 = stablehlo.constant dense<1> : !i
  %rule = "stablehlo.case"(%index) ({ stablehlo.return %c1 : !i }, { stablehlo.return %c0 : !i })
      : (!i) -> !i
  %y = "stablehlo.case"(%rule) ({
    %0 = stablehlo.sqrt %x : !t
    stablehlo.return %0 : !t
  }, {
    %0 = stablehlo.rsqrt %x : !t
    %1 = stablehlo.multiply %0, %x : !t
    stablehlo.return %1 : !t
  }) : (!i) -> !t
  return %y : !t
}

func.func @no_cpu(%index: !i {jax.global_constant = "_platform_index"}, %x: !t) -> !t {
  %c0 = stablehlo.constant dense<0> : !i
  %c1 = stablehlo.constant dense<1> : !i
  %rule = "stablehlo.case"(%index) ({ stablehlo.return %c0 : !i }, { stablehlo.return %c1 : !i })
      : (!i) -> !i
  %y = "stablehlo.case"(%rule) ({
    // NONE: :[[@LINE+1]]:{{.*}}no code for the CPU: each of its 2 platforms{{.*}}'Qr'
    %0 = stablehlo.custom_call @Qr(%x) : (!t) -> !t
    stablehlo.return %0 : !t
  }, {
    %0 = func.call @on_gpu(%x) : (!t) -> !t
    stablehlo.return %0 : !t
  }) : (!i) -> !t
  return %y : !t
}

// lax.platform_dependent(x, cpu=jnp.negative, default=jnp.sqrt)
func.func @unclear(%index: !i {jax.global_constant = "_platform_index"}, %x: !t) -> !t {
  %c0 = stablehlo.constant dense<0> : !i
  %c1 = stablehlo.constant dense<1> : !i
  %0 = "stablehlo.case"(%index) ({ stablehlo.return %c0 : !i }, { stablehlo.return %c1 : !i })
      : (!i) -> !i
  %1 = "stablehlo.case"(%0) ({ stablehlo.return %c0 : !i }, { stablehlo.return %c1 : !i })
      : (!i) -> !i
  // UNCLEAR: :[[@LINE+1]]:{{.*}}does not say which of its 2 is the CPU
  %2 = "stablehlo.case"(%1) ({ stablehlo.return %c0 : !i }, { stablehlo.return %c1 : !i })
      : (!i) -> !i
  %y = "stablehlo.case"(%2) ({
    %3 = stablehlo.negate %x : !t
    stablehlo.return %3 : !t
  }, {
    %3 = stablehlo.sqrt %x : !t
    stablehlo.return %3 : !t
  }) : (!i) -> !t
  return %y : !t
}
