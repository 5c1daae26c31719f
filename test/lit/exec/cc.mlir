// DEFINE: %{run} = env XDG_CACHE_HOME=%t/cache TMPDIR=%t/tmp LOG=%t/log \
// DEFINE:   CC='sh %S/Inputs/logging-cc.sh' tinyhlo-run %s --backend=cc \
// DEFINE:   --input='dense<[1.0, 2.0]> : tensor<2xf32>'
// RUN: rm -rf %t && mkdir -p %t/tmp

// The second run finds the object in the cache, which only its user can reach.
// RUN: %{run} | FileCheck %s
// RUN: %{run} | FileCheck %s
// RUN: count 1 < %t/log
// RUN: FileCheck %s --check-prefix=FLAGS < %t/log
// RUN: stat -c %%a %t/cache/tinyhlo %t/cache/tinyhlo/* | FileCheck %s --check-prefix=MODES

// RUN: %{run} --no-cache | FileCheck %s
// RUN: count 2 < %t/log

// A damaged entry is built again, and so is a truncated one.
// RUN: sed -i s/ELF/ELG/ %t/cache/tinyhlo/*
// RUN: %{run} | FileCheck %s
// RUN: truncate -s 5 %t/cache/tinyhlo/*
// RUN: %{run} | FileCheck %s
// RUN: %{run} | FileCheck %s
// RUN: count 4 < %t/log

// What has long been unused makes room.
// RUN: rm %t/cache/tinyhlo/* && truncate -s 256M %t/cache/tinyhlo/old
// RUN: touch -d 2001-01-01 %t/cache/tinyhlo/old
// RUN: %{run} | FileCheck %s
// RUN: ls %t/cache/tinyhlo | count 1
// RUN: not test -e %t/cache/tinyhlo/old

// A cache that others can write to is not trusted.
// RUN: chmod 777 %t/cache/tinyhlo
// RUN: %{run} | FileCheck %s
// RUN: count 6 < %t/log

// RUN: ls %t/tmp | count 0

// DEFINE: %{fail} = not tinyhlo-run %s --backend=cc --no-cache \
// DEFINE:   --input='dense<1.0> : tensor<2xf32>' 2>&1
// RUN: env CC=no-such-compiler %{fail} | FileCheck %s --check-prefix=MISSING
// RUN: env CC='cc --no-such-flag' %{fail} | FileCheck %s --check-prefix=FAILED

// CHECK: dense<[2.000000e+00, 4.000000e+00]> : tensor<2xf32>
// FLAGS: -O3 -march=native {{(-mprefer-vector-width=512 )?}}-ffp-contract=off -fno-math-errno
// FLAGS-NOT: fast-math
// MODES: 700
// MODES-NEXT: 600
// MISSING: error: cannot run the C compiler no-such-compiler: No such file or directory
// FAILED: error: the C compiler cc failed:
// FAILED-NEXT: no-such-flag

func.func @main(%x: tensor<2xf32>) -> tensor<2xf32> {
  %y = stablehlo.add %x, %x : tensor<2xf32>
  return %y : tensor<2xf32>
}
