#!/bin/sh
# Checks the examples on real checkpoints against PyTorch. Needs build/, as tools/setup.sh leaves it.
# Arguments go to pytest.
set -eu
cd "$(dirname "$0")/../.."

# PyPI's torch brings gigabytes of CUDA along, and torchax 0.0.13 fails with a newer one than this.
torch=$PWD/build-torch
[ -x "$torch/bin/pip" ] ||
  micromamba create -q -y -p "$torch" -c conda-forge python=3.12 pip pytorch-cpu=2.9
"$torch/bin/pip" install -q jax flatbuffers torchax==0.0.13 transformers pytest
PYTHONPATH=$PWD/build/python "$torch/bin/pytest" -q test/python/test_checkpoints.py "$@"
