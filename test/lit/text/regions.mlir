// Blocks, regions and forward references: as MLIR prints them, also after a trip through the generic form.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect > %t
// RUN: FileCheck %s --match-full-lines < %t
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --allow-unregistered-dialect | diff %t -

func.func @blocks(%x: i32) -> i32 {
  "any.branch"(%x)[^left, ^right] : (i32) -> ()
^join(%merged: i32):
  %sum = "any.add"(%merged, %pair#1) : (i32, i32) -> i32
  return %sum : i32
^left:
  %pair:2, %last = "any.three"() : () -> (i32, i32, f32)
  "any.branch"(%last)[^join, ^join] : (f32) -> ()
^right:
  "any.stop"() : () -> ()
^unreachable:
  "any.stop"() : () -> ()
}
func.func private @nested(%x: i32) {
  %outer = "any.regions"() ({
  ^entry(%y: i32):
    %inner = "any.use"(%x, %y, %later) : (i32, i32, i64) -> i32
    %later = builtin.unrealized_conversion_cast %inner : i32 to i64
  }, {
  }, {
  ^empty:
  }) : () -> i32
  %inner = call @blocks(%outer) {any.note} : (i32) -> i32
  return
}
module @inner attributes {any.flag} {
}

// CHECK: module {
// CHECK:   func.func @blocks(%arg0: i32) -> i32 {
// CHECK:     "any.branch"(%arg0)[^bb2, ^bb3] : (i32) -> ()
// CHECK:   ^bb1(%0: i32):  // 2 preds: ^bb2, ^bb2
// CHECK:     %1 = "any.add"(%0, %2#1) : (i32, i32) -> i32
// CHECK:     return %1 : i32
// CHECK:   ^bb2:  // pred: ^bb0
// CHECK:     %2:3 = "any.three"() : () -> (i32, i32, f32)
// CHECK:     "any.branch"(%2#2)[^bb1, ^bb1] : (f32) -> ()
// CHECK:   ^bb3:  // pred: ^bb0
// CHECK:     "any.stop"() : () -> ()
// CHECK:   ^bb4:  // no predecessors
// CHECK:     "any.stop"() : () -> ()
// CHECK:   }
// CHECK:   func.func private @nested(%arg0: i32) {
// CHECK:     %0 = "any.regions"() ({
// CHECK:     ^bb0(%arg1: i32):
// CHECK:       %2 = "any.use"(%arg0, %arg1, %3) : (i32, i32, i64) -> i32
// CHECK:       %3 = builtin.unrealized_conversion_cast %2 : i32 to i64
// CHECK:     }, {
// CHECK:     }, {
// CHECK:     ^bb0:
// CHECK:     }) : () -> i32
// CHECK:     %1 = call @blocks(%0) {any.note} : (i32) -> i32
// CHECK:     return
// CHECK:   }
// CHECK:   module @inner attributes {any.flag} {
// CHECK:   }
// CHECK: }
