// The conventions of a lowered program: byte buffers, kernels, tasks and their scratch.
// DEFINE: %{input} = --input='dense<[0.0, 1.0, -2.0, 3.0]> : tensor<4xf32>'
// RUN: tinyhlo-run %s %{input} --threads=3 | FileCheck %s
// RUN: tinyhlo-run %s %{input} --threads=1 --isa=baseline | FileCheck %s
// RUN: tinyhlo-run %s %{input} --backend=cc | FileCheck %s
// RUN: tinyhlo-run %s %{input} --benchmark=4 --profile 2>&1 | FileCheck %s --check-prefix=PROFILE
// RUN: tinyhlo-translate --emit-c %s | FileCheck %s --check-prefix=C
// RUN: tinyhlo-translate --emit-c %s | cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -xc -

// CHECK: dense<[0.000000e+00, 2.000000e+00, 6.000000e+00, 1.200000e+01]> : tensor<4xf32>

// C:      void th_rt_strip_multiply_f32(i64, i64, i64, void*, i64, void*, i64, void*, i64);
// C:      static void task
// C:      TH_INDEPENDENT
// C-NEXT: for (i64 [[I:v[0-9]+]] = 0; [[I]] < 4; [[I]] += 1) {
// C-NEXT:   v{{[0-9]+}}[[[I]]] = fabsf(v{{[0-9]+}}[[[I]]]) + v{{[0-9]+}}[[[I]]];

!bytes = memref<?xi8>
func.func private @th_rt_strip_multiply_f32(index, index, index, !bytes, index, !bytes, index,
                                            !bytes, index)
func.func private @memcpy(!bytes, !bytes, index)
func.func private @th_rt_profile_begin() attributes {tinyhlo.site}
func.func private @th_rt_profile_end(i64) attributes {tinyhlo.site}

func.func @main(%x: !bytes {tinyhlo.argument = tensor<4xf32>},
                %y: !bytes {tinyhlo.result = tensor<4xf32>},
                %workspace: !bytes {tinyhlo.workspace = 64 : i64}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %flops = arith.constant 4 : i64
  // PROFILE: ms a call share GFLOP/s runs fusion or kernel
  // PROFILE-NEXT: 100.0% {{[0-9.]+}} 1 square at {{.*}}lowered.mlir:[[@LINE+1]]:3
  call @th_rt_profile_begin() {tinyhlo.label = "square"} : () -> ()
  scf.parallel (%offset) = (%c0) to (%c16) step (%c4) {
    %array = memref.alloca() {alignment = 64} : memref<131072xi8>
    %scratch = memref.cast %array : memref<131072xi8> to !bytes
    %in = memref.view %x[%offset][%c4] : !bytes to !bytes
    %out = memref.view %workspace[%offset][%c4] : !bytes to !bytes
    func.call @th_rt_strip_multiply_f32(%c1, %c1, %c0, %scratch, %c0, %in, %c0, %in, %c0)
        : (index, index, index, !bytes, index, !bytes, index, !bytes, index) -> ()
    func.call @memcpy(%out, %scratch, %c4) : (!bytes, !bytes, index) -> ()
    scf.reduce
  }
  call @th_rt_profile_end(%flops) : (i64) -> ()

  %xs = memref.view %x[%c0][] : !bytes to memref<4xf32>
  %ys = memref.view %y[%c0][] : !bytes to memref<4xf32>
  %squares = memref.view %workspace[%c0][] : !bytes to memref<4xf32>
  scf.for %i = %c0 to %c4 step %c1 {
    %a = memref.load %xs[%i] : memref<4xf32>
    %b = memref.load %squares[%i] : memref<4xf32>
    %magnitude = math.absf %a : f32
    %sum = arith.addf %magnitude, %b : f32
    memref.store %sum, %ys[%i] : memref<4xf32>
  } {tinyhlo.independent}
  return
}
