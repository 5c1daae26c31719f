// A location among the properties of an unknown op has its alias defined before it is used.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --mlir-print-debuginfo \
// RUN:   | tinyhlo-opt --allow-unregistered-dialect --mlir-print-local-scope | FileCheck %s

// CHECK: "other.op"() <{place = loc("q":1:1)}>
"other.op"() <{place = loc("q":1:1)}> : () -> () loc("q":1:1)
