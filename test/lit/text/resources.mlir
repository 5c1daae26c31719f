// Resources and their blobs: as MLIR prints them, also after a trip through the generic form.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect > %t
// RUN: FileCheck %s --match-full-lines < %t
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-op-generic \
// RUN:   | tinyhlo-opt --allow-unregistered-dialect | diff %t -

"any.weights"() {a = dense_resource<first> : tensor<2xf32>, b = dense_resource<same> : tensor<2xi16>} : () -> ()
"any.elided"() {a = dense_resource<__elided__> : tensor<9xf32>, text = "{-#"} : () -> ()
{-#
  dialect_resources: {
    builtin: {
      first: "0x040000000000803F00000040",
      same: "0x0200000007000700"
    }
  }
#-}

// CHECK: module {
// CHECK:   "any.weights"() {a = dense_resource<first> : tensor<2xf32>, b = dense_resource<same> : tensor<2xi16>} : () -> ()
// CHECK:   "any.elided"() {a = dense_resource<__elided__> : tensor<9xf32>, text = "{-#"} : () -> ()
// CHECK: }
// CHECK: {-#
// CHECK:   dialect_resources: {
// CHECK:     builtin: {
// CHECK:       first: "0x040000000000803F00000040",
// CHECK:       same: "0x0200000007000700"
// CHECK:     }
// CHECK:   }
// CHECK: #-}
