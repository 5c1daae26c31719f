#!/usr/bin/env python3
"""Times the jobs of jax_jobs.py under JAX_PLATFORMS=cpu and =tinyhlo, and compares their results.

Each runs in new processes, and the best of three counts. The clock starts after the imports.
Needs jax, tinyhlo, flax, optax, equinox, diffrax and numpyro.
"""

import argparse
import os
import pickle
import subprocess
import sys
import time
from operator import itemgetter
from typing import Any

import jax
import numpy as np
from jax_jobs import JOBS

ROUNDS = 3
TOLERANCE = 2e-3  # of the largest element of a result


def run_here(name: str) -> None:
    start = time.perf_counter()
    results = [np.asarray(each) for each in jax.tree.leaves(JOBS[name]())]
    sys.stdout.buffer.write(pickle.dumps((time.perf_counter() - start, results)))


def run_under(platform: str, name: str) -> Any:
    command = [sys.executable, __file__, "--here", name]
    return pickle.loads(
        subprocess.check_output(command, env=os.environ | {"JAX_PLATFORMS": platform})
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(JOBS))
    parser.add_argument("--here", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.here:
        return run_here(options.here)

    print("| Job | XLA, seconds | Speed-up | Largest difference |\n| --- | ---: | ---: | ---: |")
    worst = 0.0
    for name in options.names:
        rounds = [[run_under(each, name) for each in ("cpu", "tinyhlo")] for _ in range(ROUNDS)]
        (xla, wanted), (ours, actual) = (min(runs, key=itemgetter(0)) for runs in zip(*rounds))
        pairs = zip(actual, wanted, strict=True)
        difference = np.max([np.abs(a - b).max() / np.abs(b).max() for a, b in pairs])
        worst = np.maximum(worst, difference)
        print(f"| {name} | {xla:.2f} | {xla / ours:.2f}x | {difference:.0e} |", flush=True)
    sys.exit(None if worst <= TOLERANCE else "the results differ from XLA's")


if __name__ == "__main__":
    main()
