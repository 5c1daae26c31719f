// Every builtin attribute: as MLIR prints them, also after a trip through the generic form.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect > %t
// RUN: FileCheck %s --match-full-lines < %t
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --allow-unregistered-dialect | diff %t -

"any.integers"() {a = 5, b = -128 : i8, c = 255 : i8, d = 255 : ui8, e = 0x10 : index, f = true, g = 1 : i1} : () -> ()
"any.extremes"() {a = -9223372036854775808, b = 18446744073709551615 : ui64, c = -1 : si2} : () -> ()
"any.floats"() {a = 1.5, b = 0.1 : f32, c = 3.14159274 : f32, d = -0.0 : f16, e = 1.e+300, f = 0.1 : bf16} : () -> ()
"any.long_floats"() {a = 0.00123456791 : f32, b = 0.000123456791 : f32, c = 4.9406564584124654E-324, d = 16777216.0 : f32} : () -> ()
"any.special_floats"() {a = 0x7FC00001 : f32, b = 0xFF80 : bf16, c = [0x7FF0000000000000 : f64, 2.0], d = 448.0 : f8E4M3FN} : () -> ()
"any.strings"() {a = "tab\t\"quote\"\\\0a", b = "é", "odd key" = "", c = "typed" : i32} : () -> ()
"any.symbols"() {a = @f, b = @outer::@"in ner"} : () -> ()
"any.containers"() {z = [1, 1 : i32, [], unit], a = {y, x = {}}, t = (i32) -> f32} : () -> ()
"any.arrays"() {a = array<i64>, b = array<i1: true, false>, c = array<i8: -1, 2>, d = array<f32: 0.5>} : () -> ()
"any.layout"() {a = strided<[?, -1], offset: ?>, b = strided<[], offset: 0>} : () -> ()
"any.dense"() {a = dense<[[1, 2], [3, -4]]> : tensor<2x2xi4>, b = dense<[7, 7]> : vector<2xui8>} : () -> ()
"any.complex"() {a = dense<[(1.0, -2.0), (0.5, 0x7F800000)]> : tensor<2xcomplex<f32>>} : () -> ()
"any.empty"() {a = dense<> : tensor<0x3xf32>, b = dense<[[], []]> : tensor<2x0xi32>} : () -> ()
"any.huge_splat"() {a = dense<1.0> : tensor<1000000x1000000xf32>} : () -> ()
"any.hex"() {a = dense<"0x0100FFFF"> : tensor<2xi16>, b = dense<"0x0000803F"> : tensor<9xf32>} : () -> ()
"any.bits"() {a = dense<"0x05"> : tensor<3xi1>, b = dense<"0xFF"> : tensor<20xi1>} : () -> ()
"any.many_bits"() {a = dense<"0x0123456789ABCDEF0123456701"> : tensor<101xi1>} : () -> ()
"any.as_text"() {a = #other.pair<"a>", (x) -> [y]> : i32, b = #other<1>, c = dense<["a", "b"]> : tensor<2x!other.string>} : () -> ()
"any.sparse"() {a = sparse<[[0, 1]], 5> : tensor<2x2xi32>} : () -> ()
"any.properties"() <{b = 1, a}> {c} : () -> ()

// CHECK: module {
// CHECK:   "any.integers"() {a = 5 : i64, b = -128 : i8, c = -1 : i8, d = 255 : ui8, e = 16 : index, f = true, g = true} : () -> ()
// CHECK:   "any.extremes"() {a = -9223372036854775808 : i64, b = 18446744073709551615 : ui64, c = -1 : si2} : () -> ()
// CHECK:   "any.floats"() {a = 1.500000e+00 : f64, b = 1.000000e-01 : f32, c = 3.14159274 : f32, d = -0.000000e+00 : f16, e = 1.000000e+300 : f64, f = 1.000980e-01 : bf16} : () -> ()
// CHECK:   "any.long_floats"() {a = 0.00123456796 : f32, b = 1.2345679E-4 : f32, c = 4.940660e-324 : f64, d = 0x4B800000 : f32} : () -> ()
// CHECK:   "any.special_floats"() {a = 0x7FC00001 : f32, b = 0xFF80 : bf16, c = [0x7FF0000000000000 : f64, 2.000000e+00], d = 4.480000e+02 : f8E4M3FN} : () -> ()
// CHECK:   "any.strings"() {a = "tab\09\22quote\22\\\0A", b = "\C3\A9", c = "typed" : i32, "odd key" = ""} : () -> ()
// CHECK:   "any.symbols"() {a = @f, b = @outer::@"in ner"} : () -> ()
// CHECK:   "any.containers"() {a = {x = {}, y}, t = (i32) -> f32, z = [1, 1 : i32, [], unit]} : () -> ()
// CHECK:   "any.arrays"() {a = array<i64>, b = array<i1: true, false>, c = array<i8: -1, 2>, d = array<f32: 5.000000e-01>} : () -> ()
// CHECK:   "any.layout"() {a = strided<[?, -1], offset: ?>, b = strided<[]>} : () -> ()
// CHECK:   "any.dense"() {a = dense<{{\[}}[1, 2], [3, -4]]> : tensor<2x2xi4>, b = dense<7> : vector<2xui8>} : () -> ()
// CHECK:   "any.complex"() {a = dense<[(1.000000e+00,-2.000000e+00), (5.000000e-01,0x7F800000)]> : tensor<2xcomplex<f32>>} : () -> ()
// CHECK:   "any.empty"() {a = dense<> : tensor<0x3xf32>, b = dense<> : tensor<2x0xi32>} : () -> ()
// CHECK:   "any.huge_splat"() {a = dense<1.000000e+00> : tensor<1000000x1000000xf32>} : () -> ()
// CHECK:   "any.hex"() {a = dense<[1, -1]> : tensor<2xi16>, b = dense<1.000000e+00> : tensor<9xf32>} : () -> ()
// CHECK:   "any.bits"() {a = dense<[true, false, true]> : tensor<3xi1>, b = dense<true> : tensor<20xi1>} : () -> ()
// CHECK:   "any.many_bits"() {a = dense<"0x0123456789ABCDEF0123456701"> : tensor<101xi1>} : () -> ()
// CHECK:   "any.as_text"() {a = #other.pair<"a>", (x) -> [y]> : i32, b = #other<1>, c = dense<["a", "b"]> : tensor<2x!other.string>} : () -> ()
// CHECK:   "any.sparse"() {a = sparse<{{\[}}[0, 1]], 5> : tensor<2x2xi32>} : () -> ()
// CHECK:   "any.properties"() <{a, b = 1 : i64}> {c} : () -> ()
// CHECK: }
