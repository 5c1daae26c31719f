func.func private @same(%x: f32) -> f32 {
  return %x : f32
}

// CHECK: @main
// CHECK-NEXT: return %arg0
func.func @main(%x: f32) -> f32 {
  %y = call @same(%x) : (f32) -> f32
  return %y : f32
}
