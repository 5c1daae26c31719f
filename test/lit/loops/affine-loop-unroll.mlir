// RUN: tinyhlo-opt %s --affine-loop-unroll=unroll-factor=2 --mlir-print-local-scope | FileCheck %s
// RUN: tinyhlo-opt %s --affine-loop-unroll=unroll-full | FileCheck %s --check-prefix=FULL
// RUN: tinyhlo-opt %s --affine-loop-unroll='unroll-full unroll-full-threshold=2' \
// RUN:   | FileCheck %s --check-prefix=SHORT
// RUN: tinyhlo-opt %s --affine-loop-unroll='unroll-full max-growth=4' --explain 2>&1 >/dev/null \
// RUN:   | FileCheck %s --check-prefix=LIMIT
// RUN: not tinyhlo-opt %s --affine-loop-unroll=unroll-factor=0 2>&1 | FileCheck %s --check-prefix=ZERO

// LIMIT: not unrolling: the pass would add more than 4 ops
// ZERO: 'unroll-factor' of --affine-loop-unroll must be positive

// CHECK-LABEL: @one_left_over
// CHECK-NEXT: %[[MOST:.*]] = affine.for %[[I:.*]] = 0 to 12 step 6 iter_args(%[[A:.*]] = %arg0)
// CHECK-NEXT:   %[[B:.*]] = "test.step"(%[[I]], %[[A]])
// CHECK-NEXT:   %[[J:.*]] = affine.apply affine_map<(d0) -> (d0 + 3)>(%[[I]])
// CHECK-NEXT:   %[[C:.*]] = "test.step"(%[[J]], %[[B]])
// CHECK-NEXT:   affine.yield %[[C]]
// CHECK: %[[ALL:.*]] = "test.step"(%c12, %[[MOST]])
// CHECK-NEXT: return %[[ALL]]
// FULL-LABEL: @one_left_over
// FULL-NOT: affine.for
// FULL-COUNT-5: "test.step"
// FULL-NEXT: return
func.func @one_left_over(%start: f32) -> f32 {
  %0 = affine.for %i = 0 to 13 step 3 iter_args(%x = %start) -> f32 {
    %y = "test.step"(%i, %x) : (index, f32) -> f32
    affine.yield %y : f32
  }
  return %0 : f32
}

// If %n is -1, the second loop must not start at -2.
// CHECK-LABEL: @unknown_trips
// CHECK-NEXT: affine.for %{{.*}} = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%arg0] step 2
// CHECK: affine.for %{{.*}} = max affine_map<()[s0] -> (0, (s0 floordiv 2) * 2)>()[%arg0] to %arg0 {
// FULL-LABEL: @unknown_trips
// FULL-NEXT: affine.for %{{.*}} = 0 to %arg0 {
func.func @unknown_trips(%n: index) {
  affine.for %i = 0 to %n {
    "test.use"(%i) : (index) -> ()
  }
  return
}

// CHECK-LABEL: @minima
// CHECK-NEXT: affine.for {{.*}} step 2 {
// CHECK-COUNT-2: "test.even"
// CHECK-NEXT: }
// CHECK-NEXT: affine.for {{.*}}[%arg0] {
// CHECK-NEXT: "test.any"
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @minima(%n: index) {
  affine.for %i = 0 to min affine_map<()[s0] -> (s0 * 4, 32)>()[%n] {
    "test.even"() : () -> ()
  }
  affine.for %i = 0 to min affine_map<()[s0] -> (s0, 32)>()[%n] {
    "test.any"() : () -> ()
  }
  return
}

// SHORT-LABEL: @short_outer_loop
// SHORT-NOT: to 2
// SHORT-COUNT-2: affine.for %{{.*}} = 0 to 3
func.func @short_outer_loop() {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 3 {
      "test.use"(%i, %j) : (index, index) -> ()
    }
  }
  return
}

// In a second copy of the body, %at would be the loaded value, which is no dimension.
// FULL-LABEL: @rotating_indices
// FULL: iter_args
func.func @rotating_indices(%n: index, %m: memref<8xindex>) {
  affine.for %i = 0 to %n {
    %loaded = affine.load %m[%i] : memref<8xindex>
    %0:2 = affine.for %j = 0 to 2 iter_args(%at = %i, %next = %loaded) -> (index, index) {
      affine.store %j, %m[%at] : memref<8xindex>
      affine.yield %next, %at : index, index
    }
  }
  return
}
