#!/bin/sh
# On a machine with an NVIDIA GPU: checks the CUDA back end, then times it beside XLA:GPU.
# Usage: tools/gpu.sh PYTHON [DATA], where PYTHON has jax[cuda] and DATA is as for .ci/scores.
set -eu
cd "$(dirname "$0")/.."
tools/setup.sh
build/test/gpu/device-api cuda
build/test/bin/differential --cuda --count=2000
if [ $# -gt 1 ]; then
  python3 "$2/scripts/score.py" --backend cuda models library pitfalls accuracy --at-least 95
  python3 "$2/scripts/score.py" --backend cuda testdata --at-least 90
fi
# XLA would take most of the GPU's memory, and multiply in TF32.
XLA_PYTHON_CLIENT_PREALLOCATE=false JAX_DEFAULT_MATMUL_PRECISION=highest \
  "$1" tools/bench/compare_xla.py --backend cuda
