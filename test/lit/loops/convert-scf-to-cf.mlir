// RUN: tinyhlo-opt %s --convert-scf-to-cf --split-input-file --verify-diagnostics \
// RUN:   | FileCheck %s --implicit-check-not=scf.

// CHECK-LABEL: @loop
// CHECK-NEXT:   cf.br ^bb1(%arg0, %arg3 : index, f32)
// CHECK-NEXT: ^bb1(%[[I:.*]]: index, %[[X:.*]]: f32):
// CHECK-NEXT:   %[[MORE:.*]] = arith.cmpi slt, %[[I]], %arg1
// CHECK-NEXT:   cf.cond_br %[[MORE]], ^bb2, ^bb3
// CHECK-NEXT: ^bb2:
// CHECK-NEXT:   %[[Y:.*]] = arith.negf %[[X]]
// CHECK-NEXT:   %[[NEXT:.*]] = arith.addi %[[I]], %arg2
// CHECK-NEXT:   cf.br ^bb1(%[[NEXT]], %[[Y]] : index, f32)
// CHECK-NEXT: ^bb3:
// CHECK-NEXT:   return %[[X]]
func.func @loop(%lower: index, %upper: index, %step: index, %start: f32) -> f32 {
  %0 = scf.for %i = %lower to %upper step %step iter_args(%x = %start) -> f32 {
    %y = arith.negf %x : f32
    scf.yield %y : f32
  }
  return %0 : f32
}

// CHECK-LABEL: @large_case
// CHECK-NEXT: %[[FLAG:.*]] = arith.index_cast %arg0 : index to i64
// CHECK-NEXT: cf.switch %[[FLAG]] : i64
// CHECK-NEXT: default:
// CHECK-NEXT: 4294967296:
func.func @large_case(%index: index) {
  scf.index_switch %index
  case 4294967296 {
  }
  default {
  }
  return
}

// CHECK-LABEL: @forall
// CHECK: ^bb1(%[[I:.*]]: index, %[[OUT:.*]]: tensor<4xf32>):
// CHECK: %[[NEW:.*]] = tensor.insert_slice %arg1 into %[[OUT]][%[[I]]] [1] [1]
// CHECK: cf.br ^bb1(%{{.*}}, %[[NEW]] :
// CHECK: return %[[OUT]]
func.func @forall(%t: tensor<4xf32>, %part: tensor<1xf32>) -> tensor<4xf32> {
  %0 = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %0 : tensor<4xf32>
}

// -----

func.func @inside_affine(%c: i1) {
  affine.for %i = 0 to 8 {
    // expected-error @below {{cannot become blocks inside 'affine.for'}}
    scf.if %c {
    }
  }
  return
}
