// Arguments are bound by name, from every form of file, and the others come from --input.
// RUN: rm -rf %t && mkdir %t && cd %t && /usr/bin/python3 %S/Inputs/weight_files.py
// DEFINE: %{run} = tinyhlo-run %s --input='dense<1.0> : tensor<1x96xf32>' --input='2.0 : f32'
// RUN: for file in good/* shards/*.json; do %{run} --weights="$file"; done \
// RUN:   | FileCheck %s --implicit-check-not=dense
// CHECK-COUNT-15: {{^}}dense<{{\[\[}}5.66{{0*}}e+02, 5.78{{0*}}e+02]]>

// RUN: for file in good/plain.safetensors good/narrow.npz; do \
// RUN:   %{run} --weights=$file --backend=interp; %{run} --weights=$file --backend=cc; \
// RUN: done | FileCheck %s --check-prefix=OTHERS
// OTHERS-COUNT-4: dense<{{\[\[}}5.66{{0*}}e+02, 5.78{{0*}}e+02]]>

// RUN: tinyhlo-run %s --signature | FileCheck %s --check-prefix=ALL --match-full-lines
// ALL:      argument 0: tensor<1x96xf32> x
// ALL-NEXT: argument 1: tensor<64xf32> params['layers'][0].b
// ALL-NEXT: argument 2: tensor<96x64xf32> params['layers'][0]['w']
// ALL-NEXT: argument 3: tensor<f32>
// ALL-NEXT: result 0: tensor<1x2xf32> result['y']

// RUN: tinyhlo-translate %s --signature --weights=good/plain.safetensors \
// RUN:   | FileCheck %s --check-prefix=REST --match-full-lines
// REST:      argument 0: tensor<1x96xf32> x
// REST-NEXT: argument 1: tensor<f32>
// REST-NEXT: result 0: tensor<1x2xf32> result['y']

// Standalone C holds the weights, as narrow as the file has them.
// RUN: /usr/bin/python3 -c "import numpy as np; \
// RUN:   np.save('x', np.ones((1, 96), 'f4')); np.save('scale', np.float32(2))"
// RUN: tinyhlo-translate %s --emit-c --standalone --main --weights=good/narrow.safetensors -o model.c
// RUN: grep -F '[12289] = ' model.c
// RUN: cc model.c -lm -o model && ./model x.npy scale.npy | grep -F '[[5.66000000e+02, 5.78000000e+02]]'

func.func @main(%x: tensor<1x96xf32> loc("x"),
                %b: tensor<64xf32> loc("params['layers'][0].b"),
                %w: tensor<96x64xf32> {mhlo.layout_mode = "default"} loc("params['layers'][0]['w']"),
                %scale: tensor<f32>) -> (tensor<1x2xf32> {jax.result_info = "result['y']"}) {
  %0 = stablehlo.dot_general %x, %w, contracting_dims = [1] x [0]
      : (tensor<1x96xf32>, tensor<96x64xf32>) -> tensor<1x64xf32>
  %1 = stablehlo.reshape %b : (tensor<64xf32>) -> tensor<1x64xf32>
  %2 = stablehlo.add %0, %1 : tensor<1x64xf32>
  %3 = stablehlo.slice %2 [0:1, 0:2] : (tensor<1x64xf32>) -> tensor<1x2xf32>
  %4 = stablehlo.broadcast_in_dim %scale, dims = [] : (tensor<f32>) -> tensor<1x2xf32>
  %5 = stablehlo.multiply %3, %4 : tensor<1x2xf32>
  return %5 : tensor<1x2xf32>
}

// Other element types and spellings of names, from two files. In a function of *args, each of them
// is a parameter of its own. The platform index and a dynamic weight need no input.
// RUN: tinyhlo-run %s --entry=various --weights=types.safetensors --weights=any_size.npz \
// RUN:   --input='5 : i8' | FileCheck %s --check-prefix=VARIOUS
// VARIOUS:      dense<[true, false]> : tensor<2xi1>
// VARIOUS-NEXT: dense<[-8, 7]> : tensor<2xi4>
// VARIOUS-NEXT: dense<[1.0{{0*}}e+00, 2.0{{0*}}e+00]> : tensor<2xf8E4M3FN>
// VARIOUS-NEXT: dense<(1.0{{0*}}e+00,2.0{{0*}}e+00)> : tensor<complex<f32>>
// VARIOUS-NEXT: dense<5> : tensor<i8>
// VARIOUS-NEXT: dense<[1, 2, 3]> : tensor<3xui64>
func.func @various(%platform: tensor<i32> {jax.global_constant = "_platform_index"},
                   %a: tensor<2xi1> loc("args[0].flag"),
                   %b: tensor<2xi4> loc("args[0]['a/b.c']"),
                   %c: tensor<2xf8E4M3FN> loc("args[0][\22it's\22]"),
                   %d: tensor<complex<f32>> loc("args[0]['\C3\A9'][3]"),
                   %e: tensor<i8> loc("args[1]"), %f: tensor<?xui64> loc("table"))
    -> (tensor<2xi1>, tensor<2xi4>, tensor<2xf8E4M3FN>, tensor<complex<f32>>, tensor<i8>, tensor<?xui64>) {
  %g = call @same(%f) : (tensor<?xui64>) -> tensor<?xui64>
  return %a, %b, %c, %d, %e, %g
      : tensor<2xi1>, tensor<2xi4>, tensor<2xf8E4M3FN>, tensor<complex<f32>>, tensor<i8>, tensor<?xui64>
}

func.func private @same(%x: tensor<?xui64> loc("table")) -> tensor<?xui64> {
  return %x : tensor<?xui64>
}

// RUN: tinyhlo-run %s --entry=nested --signature | FileCheck %s --check-prefix=NESTED --match-full-lines
// NESTED:      argument 0: tensor<i1>
// NESTED-NEXT: argument 1: tensor<i8>
// NESTED-NEXT: argument 2: tensor<?xf32> images
// NESTED-NEXT: result 0: tensor<i1>
// NESTED-NEXT: result 1: tensor<i8>
func.func @nested(%pair: tuple<tensor<i1>, tensor<i8>> loc("pair"), %token: !stablehlo.token loc("token"),
                  %x: tensor<?xf32> {tf._user_specified_name = "images"}) -> tuple<tensor<i1>, tensor<i8>> {
  return %pair : tuple<tensor<i1>, tensor<i8>>
}

// RUN: tinyhlo-run %s --entry=loops --signature | FileCheck %s --check-prefix=LOOPS --match-full-lines
// LOOPS:      argument 0: tensor<4xf32> buffer
// LOOPS-NEXT: argument 1: tensor<index>
// LOOPS-NEXT: result 0: tensor<index>
func.func @loops(%buffer: memref<4xf32> loc("buffer"), %n: index) -> index {
  return %n : index
}

func.func @twins(%a: tensor<64xf32> loc("params['layers'][0]['b']"),
                 %b: tensor<64xf32> loc("average['layers'][0]['b']")) -> tensor<64xf32> {
  return %a : tensor<64xf32>
}

// RUN: tinyhlo-run %s --entry=unranked --weights=good/narrow.npz | FileCheck %s --check-prefix=UNRANKED
// UNRANKED: dense<{{.*}}> : tensor<64xf32>
func.func @unranked(%b: tensor<*xf32> loc("params['layers'][0]['b']")) -> tensor<*xf32> {
  return %b : tensor<*xf32>
}
