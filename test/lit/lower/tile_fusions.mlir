// DEFINE: %{opt} = tinyhlo-opt %s --hlo-fuse --hlo-bufferize --select-kernels --assign-layouts
// RUN: %{opt} --tile-fusions --verify-roundtrip | FileCheck %s
// RUN: %{opt} --tile-fusions=tile-bytes=1024 | FileCheck %s --check-prefix=SMALL

// CHECK-LABEL: @dense
// CHECK: {axes = array<i64: 1048576>, kernel = "tiles", parallel, tile = array<i64: 2048>,
// SMALL: tile = array<i64: 256>
func.func @dense(%x: tensor<1024x1024xf32>) -> tensor<1024x1024xf32> {
  %0 = stablehlo.negate %x : tensor<1024x1024xf32>
  return %0 : tensor<1024x1024xf32>
}

// CHECK-LABEL: @slice
// CHECK: {axes = array<i64: 64, 100>, kernel = "tiles", tile = array<i64: 16, 100>, tile_axes = array<i64: 0, 1>}
// SMALL: tile = array<i64: 2, 100>
func.func @slice(%x: tensor<64x200xf32>) -> tensor<64x100xf32> {
  %0 = stablehlo.slice %x [0:64, 0:100] : (tensor<64x200xf32>) -> tensor<64x100xf32>
  %1 = stablehlo.negate %0 : tensor<64x100xf32>
  return %1 : tensor<64x100xf32>
}
