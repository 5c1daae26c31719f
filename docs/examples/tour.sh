#!/bin/sh
# Follows layer.mlir from StableHLO to its result. The tools must be on the PATH.
set -eu
cd "$(dirname "$0")"
opt="tinyhlo-opt layer.mlir"
fuse="--prepare-hlo --hlo-fuse"

show() {
  printf '\n==== %s\n$ %s\n' "$1" "$2"
  sh -c "$2"
}

show "The program" "cat layer.mlir"
show "Fused" "$opt $fuse"
show "The kernel level" \
  "$opt $fuse --hlo-bufferize --select-kernels --tile-fusions --select-strips"
show "The loop level" "$opt --hlo-to-loops --mlir-elide-elementsattrs-if-larger=8"
show "As C, after the prelude" \
  "$opt --hlo-to-loops | tinyhlo-translate --emit-c | sed -n '/^void th_rt/,\$p'"
show "Compiled by libtcc, and run" "tinyhlo-run layer.mlir --input='dense<0.5> : tensor<2x3xf32>' \
--input='dense<1.0> : tensor<3x5xf32>' --input='dense<-1.0> : tensor<5xf32>'"
