#!/bin/sh
# Installs the wheel in a fresh environment outside the checkout, and tests it there: alone, and
# then beside each of the given requirements.
# Usage: run.sh PYTHON [jax==0.9.0 ...], after tools/python/wheel.sh
set -eu
root=$(cd "$(dirname "$0")/../.." && pwd)
place=$(mktemp -d)
trap 'rm -rf "$place"' EXIT
"$1" -m venv "$place/env"
shift
cp -r "$root/test/python" "$place/tests"
cp "$root/docs/python.md" "$root/docs/examples/train_parallel.py" "$place/tests"
cd "$place"
unset PYTHONPATH

env/bin/pip install -q "$root"/build-wheel/*.whl pytest
# Only the C library and zlib, which manylinux promises, may come from the system.
if ldd env/lib/*/site-packages/tinyhlo/*.so env/bin/tinyhlo-* | grep '=>' |
  grep -Ev "=> $place/|lib(c|m|dl|pthread|z)\.so"; then
  exit 1
fi
# A background job inherits an ignored Ctrl-C, under which the tests of that would never end.
run_tests() { /usr/bin/env --default-signal=INT env/bin/pytest -q "$@"; }
(PATH=$place/env/bin && run_tests tests/test_compile.py tests/test_ir.py)

for jax in "$@"; do
  env/bin/pip install -q --upgrade "$jax" flatbuffers
  run_tests tests/test_jax.py tests/test_kernels.py tests/test_devices.py tests/test_gpu.py
done
