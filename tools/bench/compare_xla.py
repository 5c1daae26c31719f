#!/usr/bin/env python3
"""Times tinyhlo beside XLA:CPU on the same programs, in one run, and checks that the results agree.

Needs JAX. Compile time is from StableHLO to runnable code on both sides; JAX's tracing is not
counted. Run time is the median of 15 calls. Ratios are XLA's time over tinyhlo's, so above 1 means
that tinyhlo is faster. Prints a Markdown table.
"""

import argparse
import importlib
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import jax
import numpy as np

from chart import draw_ratios
from workload import Array, Case, Suite

REPEATS = 15
LARGE_TEMPORARY_BYTES = 1_000_000


@dataclass
class Timing:
    compile_ms: float
    run_ms: float


@dataclass
class Row:
    xla: Timing
    ours: Timing
    cc: Timing
    xla_temporary_bytes: int
    workspace_bytes: int

    def ratios(self) -> tuple[float, float, float]:
        return (
            self.xla.compile_ms / self.ours.compile_ms,
            self.xla.run_ms / self.ours.run_ms,
            self.xla.run_ms / self.cc.run_ms,
        )


def agree(actual: Array, expected: Array) -> bool:
    if actual.shape != expected.shape or actual.dtype != expected.dtype:
        return False
    if expected.dtype.kind not in "fc":
        return bool(np.array_equal(actual, expected))
    return bool(np.allclose(actual, expected, rtol=1e-3, atol=1e-3 * np.abs(expected).max()))


def output_of(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_tinyhlo(tools: Path, folder: Path, backend: str, expected: list[Array]) -> Timing:
    inputs = [f"--input={path}" for path in sorted(folder.glob("input*.npy"))]
    flags = [f"--backend={backend}", f"--benchmark={REPEATS}", f"--output-dir={folder}"]
    printed = output_of(tools / "tinyhlo-run", folder / "main.mlir", "--no-cache", *flags, *inputs)
    for index, wanted in enumerate(expected):
        if not agree(np.load(folder / f"result{index}.npy"), wanted):
            sys.exit(f"result {index} of the {backend} back end differs from XLA's")
    return Timing(**json.loads(printed))


def measure(tools: Path, backend: str, case: Case) -> Row:
    function, arguments = case
    lowered = jax.jit(function, keep_unused=True).lower(*arguments)
    start = time.perf_counter()
    compiled = lowered.compile()
    compile_seconds = time.perf_counter() - start
    on_device = jax.device_put(arguments)
    expected = [np.asarray(result) for result in jax.tree.leaves(compiled(*on_device))]
    runs = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        jax.block_until_ready(compiled(*on_device))
        runs.append(time.perf_counter() - start)

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "main.mlir").write_text(lowered.as_text())
        for index, argument in enumerate(jax.tree.leaves(arguments)):
            np.save(folder / f"input{index:04}.npy", argument)
        loops = output_of(tools / "tinyhlo-opt", folder / "main.mlir", "--hlo-to-loops")
        return Row(
            Timing(1e3 * compile_seconds, 1e3 * statistics.median(runs)),
            time_tinyhlo(tools, folder, backend, expected),
            time_tinyhlo(tools, folder, "cc", expected),
            compiled.memory_analysis().temp_size_in_bytes,
            int(re.findall(r"tinyhlo\.workspace = (\d+)", loops)[0]),
        )


def print_summary(rows: list[Row]) -> None:
    columns = list(zip(*(row.ratios() for row in rows)))
    means = [statistics.geometric_mean(column) for column in columns]
    medians = [statistics.median(column) for column in columns]
    lows = [min(column) for column in columns]
    summaries = {"geometric mean": means, "median": medians, "worst": lows}
    for label, (compiling, ours, cc) in summaries.items():
        runs = f"**{ours:.2f}x** | | **{cc:.2f}x**"
        print(f"| **{label}** | | | **{compiling:.0f}x** | | | {runs} |")
    sizes = [
        max(row.workspace_bytes, 1) / row.xla_temporary_bytes
        for row in rows
        if row.xla_temporary_bytes > LARGE_TEMPORARY_BYTES
    ]
    if sizes:
        print("\nWorkspace over XLA's temporaries, where those exceed 1 MB:")
        print(", ".join(f"{size:.2f}" for size in sorted(sizes)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="workloads to run (default: all of the suite)")
    suites = ["models", "variety", "fields", "methods", "everyday"]
    parser.add_argument("--suite", choices=suites, default="models")
    parser.add_argument("--backend", default="tcc", help="cuda needs a JAX that runs on the GPU")
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--chart", type=Path, help="also draw the ratios in this SVG file")
    options = parser.parse_args()
    suite: Suite = importlib.import_module(options.suite).SUITE
    jax.config.update("jax_enable_x64", suite.needs_64_bits)
    jax.jit(lambda x: x + 1)(1.0)  # XLA's one-time start-up is not compile time

    if options.backend == "cuda" and jax.default_backend() != "gpu":
        sys.exit("this JAX does not run on the GPU")

    runs = f"XLA run | {options.backend} run | ratio | cc run | ratio"
    print(f"| ms | XLA compile | compile | ratio | {runs} |")
    print("| --- |" + " ---: |" * 8)
    rows = {}
    for name in options.names or suite.workloads:
        row = rows[name] = measure(options.bin, options.backend, suite.workloads[name]())
        compiling, ours, cc = row.ratios()
        print(
            f"| {name} | {row.xla.compile_ms:.0f} | {row.ours.compile_ms:.2f} | {compiling:.0f}x"
            f" | {row.xla.run_ms:.2f} | {row.ours.run_ms:.2f} | {ours:.2f}x"
            f" | {row.cc.run_ms:.2f} | {cc:.2f}x |",
            flush=True,
        )
    print_summary(list(rows.values()))
    if options.chart:
        ratios = {name: row.ratios() for name, row in rows.items()}
        titles = ["compile", f"run, {options.backend}", "run, cc"]
        options.chart.write_text(draw_ratios(titles, ratios))


if __name__ == "__main__":
    main()
