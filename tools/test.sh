#!/bin/sh
# Sets up, builds, and runs all tests. Arguments go to ctest.
set -eu
cd "$(dirname "$0")/.."
tools/setup.sh
ctest --preset release -j "$(nproc)" "$@"
