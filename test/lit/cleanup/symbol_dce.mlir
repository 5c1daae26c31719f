// RUN: tinyhlo-opt %s --symbol-dce | FileCheck %s --implicit-check-not=@dead

// CHECK: func.func @main
// CHECK: func.func private @called
// CHECK: func.func private @mentioned
func.func @main() {
  call @called() : () -> ()
  return
}
func.func private @called() attributes {helpers = [{first = @mentioned}]}
func.func private @mentioned()
func.func private @dead_cycle() {
  call @dead_cycle() : () -> ()
  call @dead_callee() : () -> ()
  return
}
func.func private @dead_callee()
