"""Programs from audio, geometry, statistics, search, games and small learning tasks."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from workload import Array, Case, Suite, Tree, ints, rand, weight

SUITE = Suite()


@SUITE.add
def overlap_add() -> Case:
    def join(frames: Array) -> Array:
        places = jnp.arange(len(frames))[:, None] * 128 + jnp.arange(512)
        return jnp.zeros(len(frames) * 128 + 512).at[places].add(frames * jnp.hanning(512))

    return join, (rand(1000, 512),)


@SUITE.add
def envelope_follower() -> Case:
    def step(level: Array, x: Array) -> Tree:
        level += jnp.where(abs(x) > level, 0.3, 0.01) * (abs(x) - level)
        return level, x / (1 + level)

    return lambda x: lax.scan(step, jnp.zeros(2), x)[1], (rand(48000, 2),)


@SUITE.add
def haar_wavelet() -> Case:
    def transform(x: Array) -> Tree:
        details = []
        for _ in range(5):
            a, b, c, d = x[::2, ::2], x[::2, 1::2], x[1::2, ::2], x[1::2, 1::2]
            details += [a - b + c - d, a + b - c - d, a - b - c + d]
            x = (a + b + c + d) / 4
        return x, details

    return transform, (rand(1024, 1024),)


@SUITE.add
def block_dct() -> Case:
    def transform(image: Array, basis: Array) -> Array:
        return jnp.einsum("ui,aibj,vj->abuv", basis, image.reshape(64, 8, 64, 8), basis)

    return transform, (rand(512, 512), weight(8, 8))


@SUITE.add
def integral_image() -> Case:
    def box_sums(image: Array) -> Array:
        sums = image.astype(jnp.int32).cumsum(0).cumsum(1)
        return sums[15:, 15:] - sums[:-15, 15:] - sums[15:, :-15] + sums[:-15, :-15]

    return box_sums, (ints(256, 720, 1280, dtype=np.uint8),)


@SUITE.add
def box_overlaps() -> Case:
    def overlaps(boxes: Array) -> Array:
        low, size = boxes[:, :2], abs(boxes[:, 2:]) + 0.1
        high, area = low + size, size.prod(1)
        sides = jnp.minimum(high[:, None], high) - jnp.maximum(low[:, None], low)
        shared = jnp.maximum(sides, 0).prod(2)
        return shared / (area[:, None] + area - shared)

    return overlaps, (rand(1000, 4),)


@SUITE.add
def vertex_normals() -> Case:
    def normals(points: Array, faces: Array) -> Array:
        a, b, c = (points[faces[:, i]] for i in range(3))
        return jnp.zeros_like(points).at[faces].add(jnp.cross(b - a, c - a)[:, None])

    return normals, (rand(30000, 3), ints(30000, 60000, 3))


@SUITE.add
def skinning() -> Case:
    def deform(points: Array, bones: Array, which: Array, shares: Array) -> Array:
        return jnp.einsum("nk,nkij,nj->ni", jax.nn.softmax(shares), bones[which], points)

    return deform, (rand(20000, 4), rand(60, 3, 4), ints(60, 20000, 4), rand(20000, 4))


@SUITE.add
def farthest_points() -> Case:
    def choose(points: Array) -> Array:
        def step(distances: Array, _: None) -> Tree:
            chosen = points[distances.argmax()]
            return jnp.minimum(distances, jnp.square(points - chosen).sum(1)), chosen

        return lax.scan(step, jnp.square(points).sum(1), length=200)[1]

    return choose, (rand(8192, 3),)


@SUITE.add
def haversine() -> Case:
    def distances(a: Array, b: Array) -> Array:
        half = jnp.sin((a[:, None] - b) / 2) ** 2
        mixed = half[..., 0] + jnp.cos(a[:, None, 0]) * jnp.cos(b[:, 0]) * half[..., 1]
        return 2 * jnp.arcsin(jnp.sqrt(mixed))

    return distances, (rand(700, 2, scale=0.3), rand(700, 2, scale=0.3))


@SUITE.add
def gaussian_mixture() -> Case:
    def update(x: Array, means: Array) -> Tree:
        shares = jax.nn.softmax(-0.5 * jnp.square(x[:, None] - means).sum(2))
        return shares.T @ x / shares.sum(0)[:, None], shares.mean(0)

    return update, (rand(20000, 6), rand(10, 6))


@SUITE.add
def gaussian_process() -> Case:
    def loss(scale: Array, x: Array, y: Array) -> Array:
        kernel = jnp.exp(-jnp.square((x[:, None] - x) * scale).sum(2)) + jnp.eye(len(x))
        lower = jnp.linalg.cholesky(kernel)
        whitened = jax.scipy.linalg.solve_triangular(lower, y, lower=True)
        return whitened @ whitened / 2 + jnp.log(lower.diagonal()).sum()

    return jax.grad(loss), (1 + rand(5, scale=0.1), rand(300, 5), rand(300))


@SUITE.add
def bootstrap_quantiles() -> Case:
    def quantiles(x: Array, draws: Array) -> Array:
        return jnp.quantile(x[draws], jnp.array([0.25, 0.5, 0.75]), axis=1)

    return quantiles, (rand(500), ints(500, 400, 500))


@SUITE.add
def sinkhorn() -> Case:
    def potentials(costs: Array) -> Array:
        def step(_: Array, f: Array) -> Array:
            g = -jax.nn.logsumexp(f[:, None] - costs, 0)
            return -jax.nn.logsumexp(g - costs, 1)

        return lax.fori_loop(0, 30, step, jnp.zeros(len(costs)))

    return potentials, (rand(256, 256),)


@SUITE.add
def floyd_warshall() -> Case:
    def closure(lengths: Array) -> Array:
        def through(k: Array, d: Array) -> Array:
            return jnp.minimum(d, d[:, k, None] + d[k])

        return lax.fori_loop(0, len(lengths), through, abs(lengths))

    return closure, (rand(200, 200),)


@SUITE.add
def knapsack() -> Case:
    def best(weights: Array, values: Array) -> Array:
        def offer(table: Array, item: Tree) -> Tree:
            fits = jnp.arange(len(table)) >= item[0]
            taken = jnp.roll(table, item[0]) + item[1]
            return jnp.where(fits, jnp.maximum(table, taken), table), None

        return lax.scan(offer, jnp.zeros(5000, jnp.int32), (weights, values))[0]

    return best, (ints(300, 400), ints(1000, 400))


@SUITE.add
def value_iteration() -> Case:
    def solve(rewards: Array, successors: Array) -> Array:
        def sweep(_: Array, values: Array) -> Array:
            return (rewards + 0.9 * values[successors].mean(2)).max(1)

        return lax.fori_loop(0, 40, sweep, jnp.zeros(len(rewards)))

    return solve, (rand(4000, 5), ints(4000, 4000, 5, 3))


@SUITE.add
def hamming_search() -> Case:
    def nearest(queries: Array, codes: Array) -> Array:
        return lax.population_count(queries[:, None] ^ codes).sum(2).argmin(1)

    return nearest, (ints(2**32, 64, 8, dtype=np.uint32), ints(2**32, 8000, 8, dtype=np.uint32))


@SUITE.add
def factorization_step() -> Case:
    def loss(tables: Tree, users: Array, items: Array, ratings: Array) -> Array:
        return jnp.square((tables[0][users] * tables[1][items]).sum(1) - ratings).sum()

    tables = rand(5000, 24), rand(2000, 24)
    return jax.grad(loss), (tables, ints(5000, 30000), ints(2000, 30000), rand(30000))


@SUITE.add
def tree_ensemble() -> Case:
    def walk(x: Array, features: Array, thresholds: Array) -> Array:
        node = 0
        for _ in range(6):
            node = 2 * node + 1 + (x[features[node]] > thresholds[node])
        return thresholds[node]

    def predict(x: Array, features: Array, thresholds: Array) -> Array:
        return jax.vmap(jax.vmap(walk, (None, 0, 0)), (0, None, None))(x, features, thresholds)

    return predict, (rand(2000, 30), ints(30, 50, 127), rand(50, 127))
