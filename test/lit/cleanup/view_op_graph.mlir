// RUN: tinyhlo-opt %s --view-op-graph 2>&1 > /dev/null | FileCheck %s

// CHECK: digraph G {
// CHECK: sym_name: \"a\\22]; &amp;lt;\""];
// CHECK: [[ARG:v[0-9]+]] [shape = ellipse, label = "arg0 : i32"];
// CHECK: [[MUL:v[0-9]+]] [shape = box, label = "arith.muli : i32"];
// CHECK: [[ARG]] -> [[MUL]] [label = "1"];
func.func @"a\"]; &lt;"(%x: i32) -> i32 {
  %0 = arith.muli %x, %x : i32
  return %0 : i32
}
