#!/usr/bin/env python3
"""Runs the test files of a checkout of openxla/stablehlo, and prints how many of each suite pass.

    tools/conformance.py ~/stablehlo                  every suite
    tools/conformance.py ~/stablehlo testdata --only scatter --backend interp

The exit status is 1 if a suite falls below --at-least, or has no cases.
"""

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

SPLIT = re.compile(r"^// -----\s*$", re.M)
EXPECTED_ERROR = re.compile(r"//\s*@?expected-error(?:-re)?\s*(?:@\s*([+-]\d+|below|above))?")
EXPECTED_VALUE = re.compile(
    r"(@expected\(\) ->.*\n.*stablehlo.constant )dense<.*>( : tensor<(?:[1-9]\d*x)*(f32|i32)>)")


class Failure(Exception):
    pass


class Tools(NamedTuple):
    folder: Path
    backend: str

    def call(self, command: list[str], text: str, status: int) -> str:
        """Standard output, or standard error if the tool is meant to fail."""
        done = subprocess.run([str(self.folder / command[0]), "-", *command[1:]], input=text,
                              capture_output=True, text=True, errors="replace", timeout=120)
        if done.returncode != status:
            raise Failure(f"exit status {done.returncode}, not {status}: {done.stderr[:200]}")
        return done.stderr if status else done.stdout

    def opt(self, text: str, *flags: str, status: int = 0) -> str:
        return self.call(["tinyhlo-opt", "--allow-unregistered-dialect", *flags], text, status)

    # The inputs are constants, so folding them would leave the back end untested.
    def run(self, text: str, status: int = 0) -> str:
        return self.call(["tinyhlo-run", "--no-fold", f"--backend={self.backend}"], text, status)


# ---- What a case must do

def survives_round_trip(tools: Tools, text: str) -> None:
    printed = tools.opt(text)
    if not printed.strip() or tools.opt(printed) != printed:
        raise Failure("what it prints reads back differently")
    generic = tools.opt(text, "--mlir-print-op-generic")
    if re.search(r"^\s*%\S+ = [a-z]", generic, re.M) or tools.opt(generic) != printed:
        raise Failure("the generic form is not generic, or reads back differently")


def is_rejected(tools: Tools, text: str) -> None:
    offsets = {None: "0", "below": "1", "above": "-1"}
    lines = {number + int(offsets.get(mark[1], mark[1]))
             for number, line in enumerate(text.splitlines(), 1)
             if (mark := EXPECTED_ERROR.search(line))}
    errors = tools.opt(text, status=1)
    first = re.search(r":(\d+):\d+: error:", errors)
    if not first or int(first[1]) not in lines:
        raise Failure(f"the first error is not on line {sorted(lines)}: {errors[:200]}")


def passes_own_checks(tools: Tools, text: str) -> None:
    tools.run(text)


def notices_wrong_value(tools: Tools, text: str) -> None:
    def spoil(match: re.Match[str]) -> str:
        return f"{match[1]}dense<{'12345.0' if match[3] == 'f32' else '12345'}>{match[2]}"

    errors = tools.run(EXPECTED_VALUE.sub(spoil, text), status=1)
    if not re.search(r"error:.*check\.expect.*(12345|1\.2345)", errors):
        raise Failure(f"the error does not name the check and the value: {errors[:200]}")


# ---- Which cases there are

def is_invalid(text: str) -> bool:
    return bool(EXPECTED_ERROR.search(text))


def is_interpreted(text: str) -> bool:
    return bool(re.search(r"^// RUN: .*--interpret", text, re.M))


def checks_itself(text: str) -> bool:
    """Leaves out what needs several processes, a host or quantized arithmetic."""
    return "check." in text and not re.search(r"interpreter\.|expected-error|quant\.", text)


class Suite(NamedTuple):
    files: str
    selects: Callable[[str], bool]
    check: Callable[[Tools, str], None]


SUITES = {
    "accept": Suite("tests/*.mlir", lambda text: not is_invalid(text), survives_round_trip),
    "reject": Suite("tests/*.mlir", is_invalid, is_rejected),
    "parse-dynamic": Suite("testdata/dynamic/*.mlir", bool, survives_round_trip),
    "testdata": Suite("testdata/*.mlir", is_interpreted, passes_own_checks),
    "controls": Suite("testdata/*.mlir",
                      lambda text: is_interpreted(text) and bool(EXPECTED_VALUE.search(text)),
                      notices_wrong_value),
    "interpret": Suite("tests/interpret/**/*.mlir", checks_itself, passes_own_checks),
    "math": Suite("tests/math/*.mlir", checks_itself, passes_own_checks),
}


def list_cases(root: Path, suite: Suite) -> Iterator[tuple[str, str]]:
    for path in sorted(root.glob(suite.files)):
        for index, text in enumerate(SPLIT.split(path.read_text("utf-8", "replace"))):
            if re.search(r"^\s*[^/\s]", text, re.M) and suite.selects(text):
                yield f"{path.name}#{index}", text


def score(name: str, root: Path, options: argparse.Namespace) -> bool:
    def attempt(case: tuple[str, str]) -> str:
        try:
            SUITES[name].check(Tools(options.bin, options.backend), case[1])
        except (Failure, subprocess.TimeoutExpired) as error:
            return f"  {case[0]}: {' '.join(str(error).split())}"
        return ""

    cases = [case for case in list_cases(root, SUITES[name]) if options.only in case[0]]
    cases = cases[::options.every]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failures = [line for line in pool.map(attempt, cases) if line]
    passed = len(cases) - len(failures)
    print(*failures[:options.show], f"{name}: {passed}/{len(cases)}", sep="\n", flush=True)
    return bool(cases) and bool(100 * passed >= options.at_least * len(cases))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("checkout", type=Path, help="the checkout, or its stablehlo folder")
    parser.add_argument("suites", nargs="*", help="default: all of " + ", ".join(SUITES))
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    parser.add_argument("--backend", choices=["tcc", "cc", "interp"], default="tcc")
    parser.add_argument("--only", default="", help="only the cases whose name contains this")
    parser.add_argument("--every", type=int, default=1, help="only every Nth case")
    parser.add_argument("--show", type=int, default=5, help="failures to print for each suite")
    parser.add_argument("--at-least", type=float, default=100, help="percentage to reach")
    options = parser.parse_intermixed_args()

    roots = [root for root in (options.checkout / "stablehlo", options.checkout)
             if (root / "testdata").is_dir()]
    if not roots:
        parser.error(f"{options.checkout} has neither stablehlo/testdata nor testdata")
    if unknown := set(options.suites) - set(SUITES):
        parser.error(f"there is no suite {unknown.pop()}")
    if not (options.bin / "tinyhlo-run").exists():
        parser.error(f"there is no tinyhlo-run in {options.bin}; build it, or give --bin")
    if options.every < 1:
        parser.error("--every takes a positive number")
    return 0 if all([score(name, roots[0], options) for name in options.suites or SUITES]) else 1


if __name__ == "__main__":
    sys.exit(main())
