// However a file was saved, it gives the same result.
// RUN: rm -rf %t && mkdir %t && cd %t
// DEFINE: %{run} = tinyhlo-run - --input='dense<[3.0, 4.0]> : tensor<2xf32>'
// RUN: %{run} < %s | FileCheck %s
// RUN: sed 's/$/\r/' %s | %{run} | FileCheck %s
// RUN: tr '\n' '\r' < %s | %{run} | FileCheck %s
// RUN: (printf '\357\273\277'; tr ' ' '\t' < %s | head -c -1) | %{run} | FileCheck %s

// A path that looks like a literal is still a path.
// RUN: %{run} --output-dir='größe : 1' < %s
// RUN: tinyhlo-run %s --input='größe : 1/result0.npy' | FileCheck %s --check-prefix=TWICE

// A failed write leaves the old results.
// RUN: cp -r 'größe : 1' before
// RUN: not bash -c 'ulimit -f 0; exec "$@"' - %{run} --output-dir='größe : 1' < %s 2>&1 \
// RUN:   | grep 'cannot write größe : 1/result0.npy'
// RUN: diff -r 'größe : 1' before

// A reader that has gone away is an error, not a signal.
// RUN: %python -c 'import os, subprocess, sys; reader, writer = os.pipe(); os.close(reader); \
// RUN:   sys.exit(subprocess.call(sys.argv[1:], stdout=writer) != 1)' %{run} < %s 2>&1 \
// RUN:   | grep 'cannot write standard output: Broken pipe'

// CHECK: dense<[3.000000e+00, 8.000000e+00]>
// TWICE: dense<[3.000000e+00, 1.600000e+01]>
func.func @"größe"(%x: tensor<2xf32>) -> tensor<2xf32> {
  %weights = stablehlo.constant dense_resource<weights> : tensor<2xf32>
  %0 = stablehlo.multiply %x, %weights : tensor<2xf32>
  return %0 : tensor<2xf32>
}
{-#
  dialect_resources: {builtin: {weights: "0x040000000000803F00000040"}}
#-}
