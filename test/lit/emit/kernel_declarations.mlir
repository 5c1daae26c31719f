// A declaration must agree with its row of the kernel table.
// RUN: tinyhlo-run %s --split-input-file --verify-diagnostics
// RUN: tinyhlo-run %s --split-input-file --verify-diagnostics --backend=cc

// expected-error @+1 {{declares th_rt_fft as (index) -> (), but its type is (memref, memref, memref, memref) -> ()}}
func.func private @th_rt_fft(index) attributes {tinyhlo.env}
func.func @main() {
  %c1 = arith.constant 1 : index
  call @th_rt_fft(%c1) : (index) -> ()
  return
}

// -----

// expected-error @+1 {{declares th_rt_adopt as (index, index, index) -> (), but its type is (memref, memref, i64) -> ()}}
func.func private @th_rt_adopt(index, index, index)
func.func @main() {
  %c1 = arith.constant 1 : index
  call @th_rt_adopt(%c1, %c1, %c1) : (index, index, index) -> ()
  return
}

// -----

// expected-error @+1 {{declares sinf as (f32) -> f64, but its type is (f32) -> f32}}
func.func private @sine(f32) -> f64 attributes {tinyhlo.import = "sinf"}
func.func @main() -> f64 {
  %x = arith.constant 1.0 : f32
  %r = call @sine(%x) : (f32) -> f64
  return %r : f64
}

// -----

func.func private @th_rt_strip_gone_f32()
func.func @main() {
  // expected-error @+1 {{calls @th_rt_strip_gone_f32, which is not a kernel of this version of tinyhlo; lower the model again}}
  call @th_rt_strip_gone_f32() : () -> ()
  return
}
