// The tools lose no file of the user's, and leave none of their own behind.
// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: tinyhlo-translate --emit-c --standalone --main %s -o model.c && cc model.c -lm -o model
// RUN: tinyhlo-run %s --entry=many --output-dir=many

// A header is replaced only if tinyhlo wrote it.
// RUN: tinyhlo-translate --emit-c --standalone %s -o model.c
// RUN: echo '// mine' > own.h
// RUN: not tinyhlo-translate --emit-c --standalone %s -o own.c 2>&1 | grep 'would replace own.h'
// RUN: grep mine own.h && not test -e own.c

// RUN: not tinyhlo-run %s --entry=many --output-dir=out -o own.h 2>&1 | grep 'either to -o'
// RUN: grep mine own.h

// An earlier run's results go after a success, but for inputs and files of other names.
// DEFINE: %{program} = tinyhlo-run %s
// DEFINE: %{stale} = rm -rf out link.npy && cp -r many out && ln -s out/result17.npy link.npy && \
// DEFINE:   touch out/result01.npy out/result2.npy.txt && \
// DEFINE:   not %{program} --input=missing.npy --output-dir=out && ls out | count 22 && \
// DEFINE:   %{program} --input=link.npy --output-dir=out && \
// DEFINE:   test "$(LC_ALL=C ls -A out | xargs)" = \
// DEFINE:     "result0.npy result01.npy result17.npy result2.npy.txt"
// RUN: %{stale}

// Unseeded random ops differ from run to run.
// DEFINE: %{draw} = %{program} --input=many/result0.npy --output-dir
// DEFINE: %{seeds} = %{draw}=a && %{draw}=b && not cmp a/result0.npy b/result0.npy && \
// DEFINE:   %{draw}=a --seed=5 && cmp a/result0.npy seeded/result0.npy
// RUN: %{draw}=seeded --seed=5
// RUN: %{seeds}

// REDEFINE: %{program} = ./model
// RUN: %{stale}
// RUN: %{seeds}

// An interrupt, here while the last result waits for a reader.
// RUN: mkdir waiting && mkfifo waiting/result19.npy
// RUN: %python %S/Inputs/interrupt.py 'waiting/.tinyhlo-*' \
// RUN:   tinyhlo-run %s --entry=many --output-dir=waiting
// RUN: test "$(ls -A waiting)" = result19.npy

// And while the C compiler runs.
// RUN: mkdir tmp && echo 'touch started; exec sleep 100' > slow-cc.sh
// RUN: env TMPDIR=%t/tmp CC='sh slow-cc.sh' %python %S/Inputs/interrupt.py started \
// RUN:   tinyhlo-run %s --entry=many --backend=cc --no-cache
// RUN: ls -A tmp | count 0

// A pipe serves as a file.
// RUN: cat many/result0.npy | tinyhlo-run %s --input=/dev/stdin | grep 'tensor<4xf32>'
// RUN: head -c -1 many/result0.npy | not tinyhlo-run %s --input=/dev/stdin 2>&1 \
// RUN:   | grep 'takes 4 bytes, but only 3 follow'
// RUN: not tinyhlo-run %s --input=many 2>&1 | grep 'cannot read many: Is a directory'

!t = tensor<f32>
func.func @main(%high: !t) -> tensor<4xf32> {
  %low = stablehlo.constant dense<0.0> : !t
  %shape = stablehlo.constant dense<4> : tensor<1xi64>
  %r = stablehlo.rng %low, %high, %shape, distribution = UNIFORM
      : (!t, !t, tensor<1xi64>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}

func.func @many() -> (!t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t) {
  %x = stablehlo.constant dense<1.0> : !t
  return %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x, %x
      : !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t, !t
}
