"""Trains a small network on however many devices JAX has. Each takes its share of every batch."""

import jax
import jax.numpy as jnp
import numpy as np
from jax.sharding import NamedSharding, PartitionSpec
from numpy.typing import NDArray

Layers = list[jax.Array]
SIZES = (64, 256, 256, 1)
BATCH, STEPS, RATE = 512, 200, 0.02

mesh = jax.make_mesh((jax.device_count(),), ("batch",))
whole, split = PartitionSpec(), PartitionSpec("batch")


def loss_of(layers: Layers, x: jax.Array, y: jax.Array) -> jax.Array:
    for weights in layers[:-1]:
        x = jnp.tanh(x @ weights)
    # The gradient of this mean over the devices is an all_reduce of each layer's.
    loss: jax.Array = jax.lax.pmean(jnp.mean((x @ layers[-1] - y) ** 2), "batch")
    return loss


def descend(layers: Layers, x: jax.Array, y: jax.Array) -> tuple[Layers, jax.Array]:
    loss, slopes = jax.value_and_grad(loss_of)(layers, x, y)
    return [weights - RATE * slope for weights, slope in zip(layers, slopes)], loss


step = jax.jit(jax.shard_map(descend, mesh=mesh, in_specs=(whole, split, split), out_specs=whole))


def place(array: NDArray[np.float64], spec: PartitionSpec) -> jax.Array:
    """Each process makes the same array, and keeps the parts of its own devices."""
    single = array.astype(np.float32)
    return jax.make_array_from_callback(array.shape, NamedSharding(mesh, spec), lambda i: single[i])


def problem() -> tuple[Layers, jax.Array, jax.Array]:
    random = np.random.default_rng(0)
    layers = [place(random.normal(size=(m, n)) / m**0.5, whole) for m, n in zip(SIZES, SIZES[1:])]
    x = random.normal(size=(BATCH, SIZES[0]))
    return layers, place(x, split), place(np.sin(x[:, :1] + x[:, 1:2]), split)


def train(steps: int) -> float:
    layers, x, y = problem()
    for _ in range(steps):
        layers, loss = step(layers, x, y)
    return float(loss)


if __name__ == "__main__":
    loss = train(STEPS)
    if jax.process_index() == 0:
        print(f"{jax.device_count()} devices, loss {loss:.6f}")
