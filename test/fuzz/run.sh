#!/bin/sh
# Builds, seeds and runs one fuzzer. A finding is saved in build-fuzz/findings.
# Usage: run.sh text|bytecode|pipeline|npy|weights [SECONDS]
set -eu
cd "$(dirname "$0")/../.."
target=$1

cmake --preset fuzz
cmake --build build-fuzz --target "fuzz-$target"
/usr/bin/python3 test/fuzz/seed.py build-fuzz/corpus
mkdir -p build-fuzz/findings

# Input may ask for more memory than there is, which the library has to survive.
export ASAN_OPTIONS=allocator_may_return_null=1:max_allocation_size_mb=256
exec "build-fuzz/bin/fuzz-$target" "build-fuzz/corpus/$target" -max_total_time="${2:-1200}" \
  -max_len=4096 -mutate_depth=2 -timeout=60 -malloc_limit_mb=2147483647 -print_final_stats=1 \
  -artifact_prefix="build-fuzz/findings/$target-"
