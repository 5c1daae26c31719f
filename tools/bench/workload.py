"""What a workload is, and the random data that workloads are made of."""

from typing import Any, Callable

import numpy as np

Array = Any
Tree = Any  # arrays in lists and tuples
Case = tuple[Callable[..., Tree], Tree]  # a function and its arguments

_random = np.random.default_rng(0)


class Suite:
    def __init__(self, needs_64_bits: bool = False) -> None:
        self.needs_64_bits = needs_64_bits
        self.workloads: dict[str, Callable[[], Case]] = {}

    def add(self, make: Callable[[], Case]) -> Callable[[], Case]:
        self.workloads[make.__name__] = make
        return make


def rand(*shape: int, scale: float = 1.0) -> Array:
    return np.asarray(_random.standard_normal(shape) * scale, np.float32)


def weight(*shape: int) -> Array:
    return rand(*shape, scale=float(np.prod(shape[:-1])) ** -0.5)


def ints(limit: int, *shape: int, dtype: Any = np.int32) -> Array:
    return _random.integers(0, limit, shape).astype(dtype)
