#!/usr/bin/env python3
"""Runs LLVM 19.1's tests of the standard dialects beside mlir-opt, and prints how many pass.

    tools/conformance_mlir.py ~/llvm-project                  every suite
    tools/conformance_mlir.py ~/llvm-project canonicalize --only Tensor --show 50

A case is one function of a file, or in the `invalid` suite one part between `// -----` lines.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from conformance import SPLIT, Failure, Tools, is_invalid, is_rejected

DIALECTS = "Arith Math Index MemRef Tensor Func ControlFlow SCF Affine".split()
FUNCTION = re.compile(r"^(?= {0,2}func\.func )", re.M)
VALUE = re.compile(r"%[\w.$-]+")
SAME, RESPELLED, FAILED = "the same", "spelled differently", "failed"


class Case(NamedTuple):
    name: str
    text: str
    flags: list[str]


def upstream(text: str, *flags: str) -> str:
    done = subprocess.run(["mlir-opt-19", "--allow-unregistered-dialect", *flags], input=text,
                          capture_output=True, text=True, timeout=120)
    if done.returncode:
        raise Failure(f"mlir-opt refuses it: {done.stderr[:200]}")
    return done.stdout


def expect_equal(ours: str, theirs: str) -> None:
    for a, b in zip(ours.strip().splitlines() + [""], theirs.strip().splitlines() + [""]):
        if a != b:
            raise Failure(f"{a.strip()[:150]!r} is not {b.strip()[:150]!r}")


def normalize(text: str) -> str:
    """Writes each constant where it is used, and numbers the other values."""
    names: dict[str, str] = {}
    numbers = count()
    lines = []

    def rename(name: re.Match[str]) -> str:
        if name[0] not in names:
            names[name[0]] = f"%{next(numbers)}"
        return names[name[0]]

    for line in upstream(text, "--mlir-print-local-scope").splitlines():
        if "func.func" in line:
            names.clear()
        if constant := re.match(r"\s*(%\S+) = (?:arith|index)\.(?:bool\.)?constant (.*)", line):
            names[constant[1]] = f"({constant[2]})"
        else:
            lines.append(VALUE.sub(rename, line))
    return "\n".join(lines)


# ---- What a case must do

def prints_alike(tools: Tools, case: Case) -> str:
    generic = upstream(case.text, "--mlir-print-op-generic")
    expect_equal(tools.opt(case.text, "--mlir-print-op-generic"), generic)
    custom = upstream(case.text)
    expect_equal(tools.opt(case.text), custom)
    expect_equal(tools.opt(generic), custom)
    return SAME


def is_refused(tools: Tools, case: Case) -> str:
    is_rejected(tools, case.text)
    return SAME


def transforms_alike(tools: Tools, case: Case) -> str:
    """Another result counts if it has no more ops, and mlir-opt canonicalizes both to one."""
    flags = [*case.flags, "--verify-diagnostics"]
    ours, theirs = tools.opt(case.text, *flags), upstream(case.text, *flags)
    # A pass that reports an error prints nothing here, so only the diagnostics count then.
    if ours.strip() == theirs.strip() or is_invalid(case.text):
        return SAME
    if normalize(ours).count("\n") > normalize(theirs).count("\n"):
        expect_equal(normalize(ours), normalize(theirs))
    expect_equal(*(normalize(upstream(text, "--canonicalize")) for text in (ours, theirs)))
    return RESPELLED


# ---- Which cases there are

def list_parts(path: Path) -> Iterator[tuple[str, str]]:
    for index, text in enumerate(SPLIT.split(path.read_text("utf-8"))):
        if re.search(r"^\s*[^/\s]", text, re.M):
            yield f"{path.parent.name}/{path.name}#{index}", text


def list_functions(path: Path) -> Iterator[tuple[str, str]]:
    """Each function, with the aliases before it and the symbols that it uses."""
    for name, text in list_parts(path):
        text = re.sub(r"^[ \t]*//(?!\s*expected-).*\n", "", text, flags=re.M)
        if re.search(r"^\s*module\b", text, re.M) or len(FUNCTION.findall(text)) < 2:
            yield name, text
            continue
        aliases = ""
        symbols = {}
        for item in re.split(r"^(?= {0,2}func\.func |memref\.global |[#!][\w.]+ *=)", text,
                             flags=re.M):
            if item.startswith(("#", "!")):
                aliases += item
            elif symbol := re.search(r"@[\w.$]+", item):
                symbols[symbol[0]] = item
        for own in symbols:
            needed = [own]
            for user in needed:
                used = dict.fromkeys(re.findall(r"@[\w.$]+", symbols[user]))
                needed += [other for other in used if other in symbols and other not in needed]
            if "{" in symbols[own] or "global" in symbols[own]:
                yield name + own, aliases + "".join(symbols[other] for other in needed)


def list_invalid(path: Path) -> Iterator[tuple[str, str]]:
    return (part for part in list_parts(path) if is_invalid(part[1]))


def list_without_linalg(path: Path) -> Iterator[tuple[str, str]]:
    return (part for part in list_parts(path) if "= linalg." not in part[1])


class Suite(NamedTuple):
    files: list[str]
    split: Callable[[Path], Iterator[tuple[str, str]]]
    check: Callable[[Tools, Case], str]


SUITES = {
    "ops": Suite(["ops.mlir", "index-ops.mlir"], list_functions, prints_alike),
    "invalid": Suite(["invalid.mlir", "index-errors.mlir"], list_invalid, is_refused),
    "canonicalize": Suite(["canonicalize.mlir", "index-canonicalize.mlir"], list_functions,
                          transforms_alike),
    "value-bounds": Suite(["value-bounds-*.mlir"], list_without_linalg, transforms_alike),
}


def list_cases(folder: Path, suite: Suite) -> Iterator[Case]:
    for path in sorted(path for pattern in suite.files for path in folder.glob(pattern)):
        flag = re.search(r'-test-affine-reify-value-bounds(="[^"]*")?', path.read_text("utf-8"))
        flags = ["-" + flag[0].replace('"', "") if flag else "--canonicalize"]
        for name, text in suite.split(path):
            yield Case(name, text, flags)


def tally(checks: list[tuple[str, Callable[[], str]]], show: int, title: str = "") -> None:
    """Runs the named checks, and prints the first failures and the counts."""
    def attempt(name: str, check: Callable[[], str]) -> tuple[str, str]:
        try:
            return check(), ""
        except (Failure, subprocess.TimeoutExpired) as error:
            return FAILED, f"  {name}: {' '.join(str(error).split())}"

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda each: attempt(*each), checks))
    counts = Counter(outcome for outcome, _ in results)
    print(*[line for _, line in results if line][:show],
          f"{title}{len(results) - counts[FAILED]}/{len(results)}, "
          f"of which {counts[RESPELLED]} {RESPELLED}", sep="\n", flush=True)


def score(name: str, root: Path, options: argparse.Namespace) -> None:
    check = partial(SUITES[name].check, Tools(options.bin, ""))
    for dialect in DIALECTS:
        cases = [case for case in list_cases(root / dialect, SUITES[name])
                 if re.search(options.only, case.name)]
        if cases:
            tally([(case.name, partial(check, case)) for case in cases], options.show,
                  f"{name}, {dialect}: ")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path, help="the sources of LLVM 19.1")
    parser.add_argument("suites", nargs="*", help="default: all of " + ", ".join(SUITES))
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    parser.add_argument("--only", default="", help="only the cases whose name matches this")
    parser.add_argument("--show", type=int, default=0, help="failures to print for each dialect")
    options = parser.parse_intermixed_args()

    root = options.checkout / "mlir/test/Dialect"
    if not root.is_dir():
        parser.error(f"there is no folder {root}")
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")
    for name in options.suites or SUITES:
        score(name, root, options)
    return 0


if __name__ == "__main__":
    sys.exit(main())
