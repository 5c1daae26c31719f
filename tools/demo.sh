#!/bin/sh
# Sets up, builds, and follows one small program from StableHLO to its result.
set -eu
cd "$(dirname "$0")/.."
tools/setup.sh
PATH="$PWD/build/bin:$PATH" docs/examples/tour.sh
