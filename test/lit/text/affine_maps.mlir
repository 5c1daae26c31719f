// Affine maps, simplified and given aliases: as MLIR prints them, also after a trip through the generic form.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect > %t
// RUN: FileCheck %s --match-full-lines < %t
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --allow-unregistered-dialect | diff %t -

#shift = affine_map<(i)[n] -> (2 + i + 3, i - n, n - i * 2, -i, i-1)>
"any.first"() {a = #shift, b = affine_map<() -> ()>} : () -> ()
"any.same"() {a = affine_map<(x)[y] -> (x + 5, x - y, y - 2 * x, x * -1, x - 1)>} : () -> ()
"any.divisions"() {a = affine_map<(i, j)[n] -> ((i + j) floordiv 2, i ceildiv n, i - (j + n), i - j mod 3, (i * 4) floordiv 2)>} : () -> ()
"any.set"() {a = affine_set<(d0) : (d0 - 1 >= 0)>} : () -> ()

// CHECK: #map = affine_map<(d0)[s0] -> (d0 + 5, d0 - s0, d0 * -2 + s0, -d0, d0 - 1)>
// CHECK: #map1 = affine_map<() -> ()>
// CHECK: #map2 = affine_map<(d0, d1)[s0] -> ((d0 + d1) floordiv 2, d0 ceildiv s0, d0 - (d1 + s0), d0 - d1 mod 3, d0 * 2)>
// CHECK: #set = affine_set<(d0) : (d0 - 1 >= 0)>
// CHECK: module {
// CHECK:   "any.first"() {a = #map, b = #map1} : () -> ()
// CHECK:   "any.same"() {a = #map} : () -> ()
// CHECK:   "any.divisions"() {a = #map2} : () -> ()
// CHECK:   "any.set"() {a = #set} : () -> ()
// CHECK: }
