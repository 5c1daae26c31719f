#!/bin/sh
# Checks the format and lints all code. Needs a configured build/ for the compiler's flags.
set -eu
cd "$(dirname "$0")/.."

git ls-files -z '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror
# The example of shipping includes a header that only its own build makes.
git ls-files -z '*.c' ':!docs/examples/ship' | xargs -0 -P "$(nproc)" -n 8 clang-tidy -p build --quiet
git ls-files -z '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length=100
git ls-files -z '*.py' ':!test' |
  xargs -0 -r -n 1 /usr/bin/python3 -m mypy --strict --ignore-missing-imports
git ls-files -z '*.sh' .ci/run | xargs -0 shellcheck
