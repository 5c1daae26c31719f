#!/usr/bin/env python3
"""Times tinyhlo-opt beside mlir-opt on generated IR, as whole processes.

Ratios are mlir-opt's figure over tinyhlo-opt's, so above 1 means that tinyhlo-opt is better. Each
is the median of five pairs of runs. Prints a Markdown table.
"""

import argparse
import os
import random
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Iterator

PASSES = ["--canonicalize", "--cse"]
JOBS: list[tuple[str, int, int, list[str]]] = [  # name, functions, ops in each, flags
    ("start-up", 1, 10, []),
    ("parse-print", 200, 1000, []),
    ("optimize", 200, 1000, PASSES),
    ("one-function", 1, 100000, PASSES),
]


def module_lines(functions: int, length: int) -> Iterator[str]:
    choose = random.Random(0)
    for function in range(functions):
        yield f"func.func @f{function}(%v0: index, %v1: index) -> index {{\n"
        for i in range(2, length):
            a, b = f"%v{i - 1}", f"%v{choose.randrange(max(0, i - 20), i)}"
            if i % 10 == 0:
                yield f"  %c{i} = arith.constant {choose.randrange(4)} : index\n"
                yield f"  %v{i} = arith.addi {a}, %c{i} : index\n"
            elif i % 10 == 5:
                bounds = f"affine_map<(d0, d1) -> (d0 + {i % 7}, d1 * 2)>"
                yield f"  %v{i} = affine.min {bounds}({a}, {b})\n"
            else:
                op = choose.choice(["addi", "muli", "maxsi"])
                yield f"  %v{i} = arith.{op} {a}, {b} : index\n"
        yield f"  return %v{length - 1} : index\n}}\n"


def seconds_and_mebibytes(command: list[str]) -> tuple[float, float]:
    start = time.perf_counter()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(f"{command[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--peer", default="/usr/lib/llvm-19/bin/mlir-opt")
    options = parser.parse_args()
    tools = [options.peer, str(options.bin / "tinyhlo-opt")]

    print("| job | mlir-opt | time ratio | peak memory ratio |\n| --- | ---: | ---: | ---: |")
    with tempfile.TemporaryDirectory() as folder:
        for name, functions, length, flags in JOBS:
            path = Path(folder, "input.mlir")
            with path.open("w") as file:
                file.writelines(module_lines(functions, length))
            commands = [[tool, str(path), *flags] for tool in tools]
            runs = [[seconds_and_mebibytes(command) for command in commands] for _ in range(5)]
            speed, memory = (statistics.median(p[i] / ours[i] for p, ours in runs) for i in (0, 1))
            seconds, mebibytes = min(peer for peer, _ in runs)
            peer = f"{seconds:.3f} s, {mebibytes:.0f} MiB"
            print(f"| {name} | {peer} | {speed:.1f}x | {memory:.1f}x |", flush=True)


if __name__ == "__main__":
    main()
