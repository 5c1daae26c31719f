#!/bin/sh
# Checks the format and lints all code. Needs build/, as tools/setup.sh leaves it.
set -eu
cd "$(dirname "$0")/.."

git ls-files -z '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror

# Some examples and tests include the headers of standalone models.
headers=$PWD/build/lint-headers
mkdir -p "$headers"
write_header() {
  build/bin/tinyhlo-translate --emit-c --standalone --prefix="$1" "$2" --entry="$3" -o "$headers/$1.c"
}
write_header softmax docs/examples/softmax.mlir main
write_header first test/lit/emit/standalone_pair.mlir calls
write_header second test/lit/emit/standalone_pair.mlir rounds
for test in legalize/tf/checks emit/host_functions emit/standalone_host; do
  build/bin/tinyhlo-translate --emit-c --standalone --prefix=model "test/lit/$test.mlir" \
    -o "$headers/${test##*/}.c"
done
git ls-files -z '*.c' |
  xargs -0 -P "$(nproc)" -n 8 clang-tidy -p build --quiet --extra-arg="-I$headers"

git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length=100
/usr/bin/python3 -m mypy --strict --ignore-missing-imports tools/python/tinyhlo
git ls-files -z '*.py' ':!test' ':!tools/python/tinyhlo' |
  xargs -0 -r -n 1 /usr/bin/python3 -m mypy --strict --ignore-missing-imports
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
