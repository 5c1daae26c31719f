"""Writes export.bin, a serialized export with sdy's ops and attributes, and export.plain.bin, the
same module in StableHLO's own bytecode. Those here are from JAX 0.12.2."""
from pathlib import Path

import jax
import jax.numpy as jnp

jax.config.update("jax_traceback_in_locations_limit", 0)
mesh = jax.make_mesh((1,), ("x",), axis_types=(jax.sharding.AxisType.Auto,))
rows = jax.NamedSharding(mesh, jax.P("x", None))


def f(a):
    root = jnp.linalg.cholesky(jax.lax.with_sharding_constraint(a @ a, rows))
    return jnp.where(jnp.array([True, False]), root, -1)


jitted, a = jax.jit(f, in_shardings=rows), jnp.eye(2)
Path(__file__).with_suffix(".bin").write_bytes(jax.export.export(jitted)(a).serialize())
with Path(__file__).with_suffix(".plain.bin").open("wb") as file:
    jitted.lower(a).compiler_ir().operation.write_bytecode(file)
