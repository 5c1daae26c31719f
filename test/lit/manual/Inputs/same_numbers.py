"""Checks that tinyhlo-run printed what the framework did, on standard input, so many times."""

import re
import sys


def numbers(text: str) -> list[float]:
    return [float(number) for number in re.findall(r"-?\d+\.\d*(?:[eE][-+]?\d+)?", text)]


expected, *results = map(numbers, sys.stdin.read().split("dense<"))
if not expected or len(results) != int(sys.argv[1]):
    sys.exit(f"found {len(expected)} expected numbers and {len(results)} results")
for result in results:
    if len(result) != len(expected) or any(abs(x - y) > 1e-5 for x, y in zip(result, expected)):
        sys.exit(f"expected {expected}, but got {result}")
