#!/bin/sh
# each_way.sh PROGRAM SCRATCH: runs a program without arguments on tcc, on cc, and as standalone C
# that cc and tcc build. If all four agree, it prints the results.
set -e
program=$1 scratch=$2
rm -rf "$scratch" && mkdir -p "$scratch" && cd "$scratch"
tinyhlo-run "$program" --output-dir=tcc > /dev/null
tinyhlo-run "$program" --output-dir=cc --backend=cc > /dev/null
tinyhlo-translate --emit-c --standalone --main "$program" -o model.c
cc -std=c11 -O1 -Wall -Wextra -Werror model.c -lm -o by_cc && ./by_cc --output-dir=alone_cc > /dev/null
tcc model.c -lm -o by_tcc && ./by_tcc --output-dir=alone_tcc > /dev/null
for other in cc alone_cc alone_tcc; do
  diff -r tcc $other
done
tinyhlo-run "$program"
