#!/usr/bin/env python3
"""Runs other projects' tests of HLO and of its passes, and prints how many pass.

    tools/conformance_hlo.py simplify ~/stablehlo/stablehlo/tests/transforms/*_simplification.mlir
    tools/conformance_hlo.py iree ~/iree/tests/e2e/stablehlo_ops/*.mlir --show 50

A pass's result counts as the same if it meets the case's CHECK lines. It counts as spelled
differently if it has only ops that those lines name, no more of each, and no dynamic size
that they lack; if it is only constants, it must have theirs.
"""

import argparse
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from conformance import Failure, Tools, is_invalid, survives_round_trip
from conformance_mlir import RESPELLED, SAME, list_functions, list_parts, tally

CHECK = re.compile(r"//\s*CHECK(?!-NOT|-LABEL)[-A-Z0-9{}]*:(.*)")
# A dynamic op and its static twin go by one name.
OP = re.compile(r"(?<![#!@\w])(?:stablehlo|chlo)\.(?!constant|return)"
                r"(?:real_)?(?:dynamic_)?(conv(?=olution)|\w+)")
# StableHLO's refinement also folds, and looks into calls, where no shape depends on it.
REFINE = ["--hlo-refine-shapes=partial=true", "--inline", "--algebraic-simplify"]
MANUAL = Path(__file__).parent.parent / "docs/passes.md"
Cases = Iterator[tuple[str, str]]


def file_check(checks: str, text: str) -> bool:
    with tempfile.NamedTemporaryFile("w") as file:
        file.write(checks)
        file.flush()
        done = subprocess.run(["FileCheck-19", file.name], input=text.encode(), capture_output=True)
    return done.returncode == 0


def rewrites_alike(flags: list[str], tools: Tools, text: str) -> str:
    if is_invalid(text):
        tools.opt(text, *flags, status=1)
        return RESPELLED
    result = tools.opt(text, *flags)
    if file_check(text, result):
        return SAME
    expected = "\n".join(CHECK.findall(text))
    # Of the first function, and not in its ops' regions, which CHECK lines seldom spell out.
    first = re.search(r"func\.func.*\n((?: {4}.*\n)*)", result)
    body = "\n".join(re.findall(r"^ {4}\S.*", first[1] if first else "", re.M))
    ours = Counter(OP.findall(body))
    if extra := ours - Counter(OP.findall(expected)):
        raise Failure(f"it leaves {', '.join(extra)}")
    made = re.findall(r"^.* = .*?(tensor<[^>]*>+)\)?$", body, re.M)
    if vague := [each for each in made if "?" in each and each not in expected]:
        raise Failure(f"it leaves a {vague[0]}")
    numbers = re.findall(r"dense<[^{}>]*>", expected)
    if not ours and (missing := [each for each in numbers if each not in result]):
        raise Failure(f"it does not fold to {missing[0]}")
    return RESPELLED


def legalizes(tools: Tools, text: str) -> str:
    """Where TensorFlow's own pass leaves the op, so may this one."""
    try:
        tools.opt(text, "--xla-legalize-tf")
    except Failure as failure:
        if re.search(r"// *CHECK: .*\btf\.[A-Z]", text) or is_invalid(text):
            return SAME
        raise failure
    return RESPELLED


def is_accepted(tools: Tools, text: str) -> str:
    survives_round_trip(tools, text)
    return SAME


def runs_as_in_iree(tools: Tools, text: str) -> str:
    """IREE's own ops for inputs and checks become StableHLO's."""
    text = text.replace("util.unfoldable_constant", "stablehlo.constant")
    text = re.sub(r"(check\.expect_\w*eq)\((%\S+), (%\S+)\)", r"\1 \2, \3", text)
    text = re.sub(r"(check\.expect_\w+_const)\(\s*(%[^,]+),\s*(dense<[^:]*:\s*tensor<[^:]*?>+)"
                  r"[^)]*\)\s*:\s*tensor<\S+>", r"\1 \2, \3", text)
    tools.run(text)
    return SAME


def list_labelled(path: Path) -> Cases:
    """The parts of a file, and of a part without a module its functions, with their CHECK lines."""
    for name, text in list_parts(path):
        pieces = re.split(r"^(?=// CHECK-LABEL)", text, flags=re.M)
        if re.search(r"^module|\bcall @", text, re.M) or len(pieces) < 3:
            pieces = ["", text]
        for piece in pieces[1:]:
            symbol = re.search(r"@[\w.]+", piece)
            yield name + (symbol[0] if symbol else ""), pieces[0] + piece


def list_tf(kind: str, path: Path) -> Cases:
    """The cases with such shapes whose ops are all in the manual's table."""
    known = set(re.findall(r"[ ,]([A-Z]\w+)(?=,| \|$)", MANUAL.read_text("utf-8"), re.M))
    for name, text in list_labelled(path):
        code = re.sub(r"//.*", "", text)
        own = "unranked" if "<*x" in code else "dynamic" if re.search(r"\?x", code) else "static"
        if own == kind and set(re.findall(r"\btf\.([A-Z_]\w+)", code)) <= known:
            yield name, text


def list_valid(path: Path) -> Cases:
    return (part for part in list_parts(path) if not is_invalid(part[1]))


SUITES: dict[str, tuple[Callable[[Path], Cases], Callable[[Tools, str], str]]] = {
    "accept": (list_valid, is_accepted),
    "simplify": (list_labelled, partial(rewrites_alike, ["--algebraic-simplify"])),
    "refine": (list_labelled, partial(rewrites_alike, REFINE)),
    **{f"tf-{kind}": (partial(list_tf, kind), legalizes)
       for kind in ("static", "dynamic", "unranked")},
    "iree": (list_functions, runs_as_in_iree),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--bin", type=Path, default=Path(__file__).parent.parent / "build/bin")
    parser.add_argument("--show", type=int, default=0, help="failures to print")
    options = parser.parse_intermixed_args()
    split, check = SUITES[options.suite]
    tools = Tools(options.bin, "tcc")
    tally([(name, partial(check, tools, text))
           for path in options.files for name, text in split(path)], options.show)
    return 0


if __name__ == "__main__":
    sys.exit(main())
