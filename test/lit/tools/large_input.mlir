// An input is in memory once: 200 MB of it fit in 300 MB, in either order of elements.
// UNSUPPORTED: sanitizer
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: tinyhlo-translate --emit-c --standalone --main %s -o model.c && cc -O1 model.c -lm -o model
// DEFINE: %{order} = False
// DEFINE: %{check} = printf "\223NUMPY\1\0\166\0%%-118s" \
// DEFINE:   "{'descr': '<i8', 'fortran_order': %{order}, 'shape': (5000, 5000)}" > x.npy && \
// DEFINE:   truncate -s +199999992 x.npy && printf '\7\0\0\0\0\0\0\0' >> x.npy && \
// DEFINE:   (ulimit -v 300000; tinyhlo-run %s --input=x.npy --threads=1; ./model x.npy) | FileCheck %s
// RUN: %{check}
// REDEFINE: %{order} = True
// RUN: %{check}
// RUN: rm x.npy

// CHECK-COUNT-2: dense<{{\[*7\]*}}> : tensor<1x1xi64>
func.func @main(%x: tensor<5000x5000xi64>) -> tensor<1x1xi64> {
  %r = stablehlo.slice %x [4999:5000, 4999:5000] : (tensor<5000x5000xi64>) -> tensor<1x1xi64>
  return %r : tensor<1x1xi64>
}
