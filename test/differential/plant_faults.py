#!/usr/bin/env python3
"""Shows that the differential tester finds faults, by planting some in a copy of the tree.

Each is planted alone, and must be reported at a seed that passes without it.
"""
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]


class Fault(NamedTuple):
    name: str
    file: str
    right: str
    wrong: str
    command: str


FAULTS = [
    Fault("a kernel skips one row of each group", "lib/runtime/simd/reduce.c",
          "th_rt_min(group, rows - first)", "th_rt_min(group - 1, rows - first)",
          "differential --count=20000"),
    Fault("every back end rounds a narrow sum at each step",
          "passes/legalize/expand/accumulators.c",
          "!is_long && !th_is_narrow_float(part)", "!is_long",
          "differential --count=20000"),
    Fault("a long sum is not cut into blocks", "passes/lower/tensors/split_reductions.c",
          "if (!wanted)", "if (wanted >= 0)",
          "differential --count=20000"),
    Fault("a rewrite folds a pad whose value is not the init value", "passes/simplify/padding.c",
          "return value == input.pad->operands[1];", "return true;",
          "differential --count=20000"),
    Fault("the planner reuses a buffer for the op that last reads it",
          "passes/lower/plan_buffers.c",
          "left->is_end - right->is_end", "right->is_end - left->is_end",
          "differential --count=20000"),
    Fault("each buffer is a byte short", "passes/lower/loops/builder_memory.c",
          "TH_MEMREF_ALLOC, size)", "TH_MEMREF_ALLOC, size - (size > 0))",
          "differential-sanitized --cc --guard --count=200"),
]


def build_and_run(tree: Path, command: str) -> "subprocess.CompletedProcess[str]":
    program, *flags = command.split()
    subprocess.run(["cmake", "--build", "build", "--target", program], cwd=tree, check=True,
                   stdout=subprocess.DEVNULL)
    return subprocess.run([tree / "build/test/bin" / program, *flags], text=True,
                          stdout=subprocess.PIPE, stderr=subprocess.STDOUT)


def is_found(tree: Path, fault: Fault) -> bool:
    path = tree / fault.file
    source = path.read_text()
    if source.count(fault.right) != 1:
        sys.exit(f"{fault.file} should hold '{fault.right}' once")
    path.write_text(source.replace(fault.right, fault.wrong))
    run = build_and_run(tree, fault.command)
    path.write_text(source)
    if run.returncode != 1 or "FAILED" not in run.stdout:
        print(f"MISSED: {fault.name}\n{run.stdout}", flush=True)
        return False
    # Unless that very seed passes without the fault, it has shown something else.
    seed = run.stdout.split("FAILED: seed ")[1].split(",")[0]
    if build_and_run(tree, f"{fault.command} --seed={seed} --count=1").returncode != 0:
        sys.exit(f"seed {seed} fails without any planted fault")
    print(f"found at seed {seed}: {fault.name}", flush=True)
    return True


def main() -> int:
    with tempfile.TemporaryDirectory() as folder:
        tree = Path(folder, "tree")
        shutil.copytree(ROOT, tree, ignore=lambda at, names: [
            name for name in names if Path(at) == ROOT and name.startswith((".", "build"))])
        subprocess.run(["cmake", "--preset", "release"], cwd=tree, check=True,
                       stdout=subprocess.DEVNULL)
        return 0 if all([is_found(tree, fault) for fault in FAULTS]) else 1


if __name__ == "__main__":
    sys.exit(main())
