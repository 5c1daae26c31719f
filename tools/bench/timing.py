"""Timing on a machine whose speed wanders."""

import time
from typing import Any, Callable

ROUNDS, ROUND_SECONDS, REST_SECONDS = 5, 0.2, 0.15


def timed(call: Callable[[], Any]) -> tuple[float, Any]:
    """The milliseconds of one call, and its result."""
    start = time.perf_counter()
    result = call()
    return 1e3 * (time.perf_counter() - start), result


def best_times(*calls: Callable[[], Any]) -> list[float]:
    """The least milliseconds of each call. They take turns, so that a slow spell slows them all."""
    best = [float("inf")] * len(calls)
    for _ in range(ROUNDS):
        for index, call in enumerate(calls):
            time.sleep(REST_SECONDS)  # until the last one's threads stop spinning
            end = time.perf_counter() + ROUND_SECONDS
            call()
            best[index] = min(best[index], timed(call)[0])
            while time.perf_counter() < end:
                best[index] = min(best[index], timed(call)[0])
    return best
