// Locations and their aliases: as MLIR prints them, also after a trip through the generic form.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-debuginfo > %t
// RUN: FileCheck %s --match-full-lines < %t
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-debuginfo --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --allow-unregistered-dialect --mlir-print-debuginfo | diff %t -

#early = loc("model.py":3:8)
func.func @f(%x: i32 loc("x"), %y: i32 {any.a} loc(#late)) {
  "any.name"() : () -> () loc("relu"(#early))
  "any.call"() : () -> () loc(callsite(#early at "main"))
  "any.fused"() : () -> () loc(fused<"why">["a", unknown, "b", "a"])
  "any.single"() : () -> () loc(fused["a"])
  return loc(#late)
} loc(unknown)
#late = loc("late.py":1:2)

// CHECK: #loc2 = loc("x")
// CHECK: #loc3 = loc("late.py":1:2)
// CHECK: module {
// CHECK:   func.func @f(%arg0: i32 loc("x"), %arg1: i32 {any.a} loc("late.py":1:2)) {
// CHECK:     "any.name"() : () -> () loc(#loc8)
// CHECK:     "any.call"() : () -> () loc(#loc9)
// CHECK:     "any.fused"() : () -> () loc(#loc10)
// CHECK:     "any.single"() : () -> () loc(#loc6)
// CHECK:     return loc(#loc3)
// CHECK:   } loc(#loc1)
// CHECK: } loc(#loc)
// CHECK: #loc = loc("{{.*}}":0:0)
// CHECK: #loc1 = loc(unknown)
// CHECK: #loc4 = loc("model.py":3:8)
// CHECK: #loc5 = loc("main")
// CHECK: #loc6 = loc("a")
// CHECK: #loc7 = loc("b")
// CHECK: #loc8 = loc("relu"(#loc4))
// CHECK: #loc9 = loc(callsite(#loc4 at #loc5))
// CHECK: #loc10 = loc(fused<"why">[#loc6, #loc7])
