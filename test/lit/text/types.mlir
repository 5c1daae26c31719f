// Every builtin type: as MLIR prints them, also after a trip through the generic form.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect > %t
// RUN: FileCheck %s --match-full-lines < %t
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --allow-unregistered-dialect | diff %t -

!pair = tuple<i1, tuple<>>
func.func private @scalars(i1, si8, ui64, i1000, index, none, bf16, tf32, f8E5M2FNUZ, complex<f64>)
func.func private @tensors(tensor<f32>, tensor<0x?x4xi8>, tensor<*xcomplex<f32>>, tensor<2 x 3 x f32, "sparse">)
func.func private @scalable(vector<2x[4]xf32>, vector<[1]xi1>)
func.func private @memrefs(memref<4xf32, 0>, memref<*xf32, 2>, memref<?xvector<4xf32>, strided<[2], offset: 1>, "fast">)
func.func private @layouts(memref<2x3xf32, affine_map<(i, j) -> (i, j)>>, memref<2x3xf32, affine_map<(i, j) -> (j, i)>>)
func.func private @others(!pair, !other.thing<[1, 2]>, tensor<!other.plain>, (i32) -> (() -> ())) -> (() -> i1)
func.func private @attributes(i32 {any.a}, f32) -> (i1 {any.b = 1}) attributes {any.c}
func.func private @long(tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>)

// CHECK: !tuple = tuple<i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1, i1>
// CHECK: #map = affine_map<(d0, d1) -> (d1, d0)>
// CHECK: module {
// CHECK:   func.func private @scalars(i1, si8, ui64, i1000, index, none, bf16, tf32, f8E5M2FNUZ, complex<f64>)
// CHECK:   func.func private @tensors(tensor<f32>, tensor<0x?x4xi8>, tensor<*xcomplex<f32>>, tensor<2x3xf32, "sparse">)
// CHECK:   func.func private @scalable(vector<2x[4]xf32>, vector<[1]xi1>)
// CHECK:   func.func private @memrefs(memref<4xf32>, memref<*xf32, 2>, memref<?xvector<4xf32>, strided<[2], offset: 1>, "fast">)
// CHECK:   func.func private @layouts(memref<2x3xf32>, memref<2x3xf32, #map>)
// CHECK:   func.func private @others(tuple<i1, tuple<>>, !other.thing<[1, 2]>, tensor<!other.plain>, (i32) -> (() -> ())) -> (() -> i1)
// CHECK:   func.func private @attributes(i32 {any.a}, f32) -> (i1 {any.b = 1 : i64}) attributes {any.c}
// CHECK:   func.func private @long(!tuple)
// CHECK: }
