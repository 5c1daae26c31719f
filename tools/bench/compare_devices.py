#!/usr/bin/env python3
"""Times two devices beside two of XLA:CPU's, in one run: a step of training, and all_reduce.

Under `mpirun -n 2`, times all_reduce beside a direct call of MPI instead. Ratios are the peer's
time over tinyhlo's. Needs JAX and the Python package.
"""

import ctypes
import os
import runpy
import time
from pathlib import Path
from typing import Any, Callable

import jax
import numpy as np
from jax.sharding import Mesh, NamedSharding, PartitionSpec

from timing import best_times

Call = Callable[[], Any]
EXAMPLE = Path(__file__).resolve().parents[2] / "docs/examples/train_parallel.py"
SIZES = {"all_reduce of 1 KB": 1 << 8, "all_reduce of 64 MB": 1 << 24}


def sharded(platform: str, function: Callable[..., Any], specs: Any, *arguments: Any) -> Call:
    mesh = Mesh(np.array(jax.devices(platform)), ("batch",))
    run = jax.jit(jax.shard_map(function, mesh=mesh, in_specs=specs, out_specs=PartitionSpec()))

    def place(array: Any, spec: PartitionSpec) -> jax.Array:
        host = np.asarray(array)
        sharding = NamedSharding(mesh, spec)
        return jax.make_array_from_callback(host.shape, sharding, lambda part: host[part])

    placed = [
        jax.tree.map(lambda array: place(array, spec), argument)
        for argument, spec in zip(arguments, specs)
    ]
    return lambda: jax.block_until_ready(run(*placed))


def all_reduce(platform: str, count: int, rounds: int = 1) -> Call:
    def again(_: int, x: jax.Array) -> Any:
        return jax.lax.psum(jax.lax.pcast(x, "batch", to="varying"), "batch")

    def reduce(x: jax.Array) -> Any:
        total = jax.lax.psum(x, "batch")
        return jax.lax.fori_loop(1, rounds, again, total) if rounds > 1 else total

    return sharded(platform, reduce, (PartitionSpec("batch"),), np.zeros(2 * count, np.float32))


def beside_xla() -> None:
    os.environ["TINYHLO_DEVICES"] = "2"
    jax.config.update("jax_platforms", "tinyhlo,cpu")
    jax.config.update("jax_num_cpu_devices", 2)
    example = runpy.run_path(str(EXAMPLE))
    specs = (example["whole"], example["split"], example["split"])
    platforms = ("cpu", "tinyhlo")
    cases = {name: [all_reduce(each, count) for each in platforms] for name, count in SIZES.items()}
    cases["a step of training"] = [
        sharded(each, example["descend"], specs, *example["problem"]()) for each in platforms
    ]
    for name, calls in cases.items():
        xla, ours = best_times(*calls)
        print(f"| {name} | {xla:.3f} ms | {ours:.3f} ms | {xla / ours:.2f}x |")


def beside_mpi() -> None:
    """Small reductions repeat within one call, which leaves out the time of JAX's dispatch."""
    jax.config.update("jax_platforms", "tinyhlo")
    is_first = jax.process_index() == 0
    direct = ctypes.CDLL(str(Path("build/tools/bench/libdirect_mpi.so").resolve()))
    for name, count in SIZES.items():
        rounds = 10_000 if count < 1 << 16 else 1
        x, y = np.zeros(count, np.float32) + 0, np.zeros(count, np.float32)
        pointers = [ctypes.c_void_p(each.ctypes.data) for each in (x, y)]
        calls: list[Call] = [lambda: direct.all_reduce(*pointers, count, rounds)]
        calls.append(all_reduce("tinyhlo", count, rounds))
        best = [float("inf")] * 2
        for _ in range(30):  # a count, as the processes must agree on it
            for index, call in enumerate(calls):
                start = time.perf_counter()
                call()
                best[index] = min(best[index], 1e3 * (time.perf_counter() - start) / rounds)
        if is_first:
            print(f"| {name} | {best[0]:.5f} ms | {best[1]:.5f} ms | {best[0] / best[1]:.2f}x |")


if __name__ == "__main__":
    if "OMPI_COMM_WORLD_SIZE" in os.environ:
        beside_mpi()
    else:
        beside_xla()
