#!/bin/sh
# Follows softmax.mlir from StableHLO to its result. The tools must be on the PATH.
set -eu
cd "$(dirname "$0")"
program=softmax.mlir

show() {
  printf '\n==== %s\n$ %s\n' "$1" "$2"
  sh -c "$2"
}

show "The program" "cat $program"
show "Simplified and fused" "tinyhlo-opt $program --algebraic-simplify --hlo-fuse"
show "Lowered to loops" "tinyhlo-opt $program --hlo-to-loops"
show "As C" "tinyhlo-opt $program --hlo-to-loops | tinyhlo-translate --emit-c"
show "Compiled by libtcc, and run" \
  "tinyhlo-run $program --input='dense<[[1.0, 2.0, 3.0], [0.0, 0.0, 0.0]]> : tensor<2x3xf32>'"
