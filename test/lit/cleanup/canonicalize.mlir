// RUN: tinyhlo-opt %s --canonicalize | FileCheck %s
// RUN: tinyhlo-opt %s --canonicalize=hoist-constants=false | FileCheck %s --check-prefix=STAY

// CHECK-LABEL: @folds(
// CHECK-NEXT: %[[SIX:.*]] = arith.constant 6
// CHECK-NEXT: %[[SUM:.*]] = arith.addi %arg0, %[[SIX]]
// CHECK-NEXT: return %[[SUM]]
func.func @folds(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %six = arith.muli %two, %three : i32
  %dead = arith.muli %x, %x : i32
  %sum = arith.addi %six, %x : i32
  return %sum : i32
}

func.func private @use(i32)

// CHECK-LABEL: @hoists(
// CHECK-NEXT: arith.constant 7
// CHECK-NOT: arith.constant
// STAY-LABEL: @hoists(
// STAY-NEXT: scf.if
func.func @hoists(%p: i1) {
  scf.if %p {
    %a = arith.constant 7 : i32
    func.call @use(%a) : (i32) -> ()
  }
  %b = arith.constant 7 : i32
  call @use(%b) : (i32) -> ()
  return
}

// CHECK-LABEL: @unreachable(
// CHECK-NEXT: return
// CHECK-NEXT: }
func.func @unreachable() {
  return
^orphan:
  cf.br ^orphan
}
