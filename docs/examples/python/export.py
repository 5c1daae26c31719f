"""Prints layer.mlir: a dense layer for any batch size, exported from JAX."""
import jax
import jax.numpy as jnp


def layer(x: jax.Array, weights: jax.Array) -> tuple[jax.Array, jax.Array]:
    y = jnp.tanh(x @ weights)
    return y, jnp.sum(y > 0, axis=1)


jax.config.update("jax_traceback_in_locations_limit", 0)
x = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, 8"), jnp.float32)
weights = jax.ShapeDtypeStruct((8, 4), jnp.float32)
print(jax.export.export(jax.jit(layer))(x, weights).mlir_module(), end="")
