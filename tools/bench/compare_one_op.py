#!/usr/bin/env python3
"""Times how long XLA and tinyhlo take to compile programs of one op, in a process that has compiled
before. This is what JAX pays for each new shape outside `jit`. Needs jax and the tinyhlo package.
"""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import tinyhlo

from timing import timed

OPS: dict[str, Callable[[Any], Any]] = {
    "add": lambda x: x + x,
    "exp": jnp.exp,
    "compare": lambda x: x > 0,
    "convert": lambda x: x.astype(jnp.int32),
    "sum": lambda x: x.sum(1),
    "transpose": lambda x: x.T,
    "slice": lambda x: x[1:, ::2],
    "concatenate": lambda x: jnp.concatenate([x, x]),
    "matmul": lambda x: x @ x,
    "sort": jnp.sort,
}
SIZES = range(40, 55)  # no shape comes twice, so neither side finds it in a cache


def compile_both(op: Callable[[Any], Any]) -> tuple[float, float]:
    """The median milliseconds of XLA and of tinyhlo. Each compiles all sizes in a row."""
    random = np.random.default_rng(0)
    inputs = [random.normal(size=(size, size)).astype(np.float32) for size in SIZES]
    lowered = [jax.jit(op).lower(x) for x in inputs]
    texts = [each.as_text() for each in lowered]
    theirs = [timed(each.compile) for each in lowered]
    ours = [timed(partial(tinyhlo.compile, text)) for text in texts]
    for x, (_, expected), (_, actual) in zip(inputs, theirs, ours):
        np.testing.assert_allclose(actual(x)[0], expected(x), rtol=1e-4, atol=1e-4)
    return statistics.median(ms for ms, _ in theirs), statistics.median(ms for ms, _ in ours)


def main() -> None:
    jax.config.update("jax_platforms", "cpu")
    print("| ms | XLA | tinyhlo | ratio |\n| --- | ---: | ---: | ---: |")
    ratios = []
    for name, op in OPS.items():
        xla, ours = compile_both(op)
        ratios.append(xla / ours)
        print(f"| {name} | {xla:.1f} | {ours:.2f} | {xla / ours:.0f}x |")
    print(f"| **geometric mean** | | | **{statistics.geometric_mean(ratios):.0f}x** |")


if __name__ == "__main__":
    main()
