"""Programs of signal processing, graphs, particles, sampling, sparse algebra and images."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from workload import Array, Case, Suite, Tree, ints, rand, weight

SUITE = Suite()


def seed() -> Array:
    return np.array([0, 7], np.uint32)


# ---- Signal processing


@SUITE.add
def fir_filter() -> Case:
    return lambda x, taps: jnp.convolve(x, taps, "same"), (rand(1 << 18), rand(63))


@SUITE.add
def biquad_filter() -> Case:
    def step(state: Tree, x: Array) -> Tree:
        y = 0.2 * x + state[0]
        return (0.4 * x + 0.6 * y + state[1], 0.2 * x - 0.3 * y), y

    return lambda x: lax.scan(step, (x[0] * 0, x[0] * 0), x)[1], (rand(20000, 8),)


@SUITE.add
def mel_spectrogram() -> Case:
    def spectrogram(x: Array, bands: Array) -> Array:
        frames = x[160 * jnp.arange(990)[:, None] + jnp.arange(400)] * jnp.hanning(400)
        return jnp.log(jnp.abs(jnp.fft.rfft(frames)) ** 2 @ jnp.abs(bands) + 1e-6)

    return spectrogram, (rand(160000), weight(201, 80))


@SUITE.add
def demodulation() -> Case:
    def demodulate(i: Array, q: Array) -> Array:
        z = lax.complex(i, q) * jnp.exp(-0.01j * (jnp.arange(len(i)) % 628))
        return jnp.cos(jnp.angle(z[1:] * jnp.conj(z[:-1]))).reshape(-1, 8).mean(1)

    return demodulate, (rand((1 << 18) + 1), rand((1 << 18) + 1))


# ---- Graphs


@SUITE.add
def pagerank() -> Case:
    def rank(sources: Array, targets: Array) -> Array:
        degrees = jnp.zeros(20000).at[sources].add(1.0)

        def spread(_: Array, r: Array) -> Array:
            return 0.15 + 0.85 * jax.ops.segment_sum((r / degrees)[sources], targets, 20000)

        return lax.fori_loop(0, 10, spread, jnp.ones(20000))

    return rank, (ints(20000, 200000), ints(20000, 200000))


@SUITE.add
def shortest_paths() -> Case:
    def relax(k: Array, d: Array) -> Array:
        return jnp.minimum(d, d[:, k, None] + d[k])

    return lambda d: lax.fori_loop(0, len(d), relax, jnp.abs(d)), (rand(200, 200),)


@SUITE.add
def graph_attention() -> Case:
    def layer(x: Array, w: Array, a: Array, sources: Array, targets: Array) -> Array:
        h = x @ w
        scores = jax.nn.leaky_relu((h[sources] + h[targets]) @ a)
        shares = jnp.exp(scores - jax.ops.segment_max(scores, targets, len(x))[targets])
        shares /= jax.ops.segment_sum(shares, targets, len(x))[targets]
        return jax.ops.segment_sum(shares[:, None] * h[sources], targets, len(x))

    return layer, (rand(5000, 64), weight(64, 32), rand(32), ints(5000, 40000), ints(5000, 40000))


# ---- Particle methods


@SUITE.add
def lennard_jones() -> Case:
    def energy(x: Array, neighbours: Array) -> Array:
        d = x[:, None] - x[neighbours]
        inverse = (1 / (jnp.square(d - 8 * jnp.round(d / 8)).sum(-1) + 0.5)) ** 3
        return (inverse * inverse - inverse).sum()

    return jax.grad(energy), (rand(4096, 3, scale=4), ints(4096, 4096, 32))


@SUITE.add
def particle_in_cell() -> Case:
    def push(x: Array, v: Array) -> Tree:
        x = jnp.abs(x) * 50 % 256
        cell, part = x.astype(jnp.int32), x % 1
        charge = jnp.zeros(257).at[cell].add(1 - part).at[cell + 1].add(part)
        force = jnp.cumsum(charge - charge.mean()) * 1e-5
        v += force[cell] * (1 - part) + force[cell + 1] * part
        return x + 0.1 * v, v

    return push, (rand(200000), rand(200000))


@SUITE.add
def rigid_rotations() -> Case:
    def rotate(q: Array, v: Array) -> Array:
        q /= jnp.linalg.norm(q, axis=1, keepdims=True)
        t = 2 * jnp.cross(q[:, 1:], v)
        return v + q[:, :1] * t + jnp.cross(q[:, 1:], t)

    return rotate, (rand(100000, 4), rand(100000, 3))


# ---- Sampling


@SUITE.add
def metropolis() -> Case:
    def density(x: Array) -> Array:
        return -0.5 * jnp.sum(x * x) - 0.1 * jnp.sum((x[1:] - x[:-1]) ** 2)

    def step(x: Array, key: Array) -> Tree:
        one, other = jax.random.split(key)
        y = x + jax.random.uniform(one, x.shape, minval=-0.5, maxval=0.5)
        x = jnp.where(jnp.log(jax.random.uniform(other)) < density(y) - density(x), y, x)
        return x, x[0]

    return lambda x, key: lax.scan(step, x, jax.random.split(key, 2000))[1], (rand(10), seed())


@SUITE.add
def leapfrog() -> Case:
    def potential(w: Array, x: Array) -> Array:
        return jax.nn.softplus(x @ w).sum() + 0.5 * w @ w

    def run(w: Array, p: Array, x: Array) -> Tree:
        def step(_: Array, state: Tree) -> Tree:
            momentum = state[1] - 0.001 * jax.grad(potential)(state[0], x)
            return state[0] + 0.001 * momentum, momentum

        return lax.fori_loop(0, 1000, step, (w, p))

    return run, (rand(12), rand(12), rand(100, 12))


@SUITE.add
def resampling() -> Case:
    def resample(x: Array, key: Array) -> Array:
        counts = (100 * jnp.abs(x[:, 0])).astype(jnp.int32).cumsum()
        points = jax.random.randint(key, (len(x),), 0, counts[-1])
        return x[jnp.searchsorted(counts, points)]

    return resample, (rand(50000, 4), seed())


@SUITE.add
def ising() -> Case:
    def sweep(spins: Array, key: Array) -> Tree:
        field = sum(jnp.roll(spins, by, axis) for by in (1, -1) for axis in (0, 1))
        flips = jax.random.randint(key, spins.shape, -8, 8) > 2 * spins * field
        return jnp.where(flips, -spins, spins), None

    def run(spins: Array, key: Array) -> Array:
        return lax.scan(sweep, 2 * spins - 1, jax.random.split(key, 10))[0]

    return run, (ints(2, 256, 256), seed())


# ---- Sparse and small linear algebra


@SUITE.add
def conjugate_gradients() -> Case:
    def solve(values: Array, columns: Array, b: Array) -> Array:
        def multiply(x: Array) -> Array:
            return 4 * x + (values * x[columns]).sum(1)

        return jax.scipy.sparse.linalg.cg(multiply, b, maxiter=20, tol=0)[0]

    return solve, (rand(20000, 7, scale=0.01), ints(20000, 20000, 7), rand(20000))


@SUITE.add
def small_solves() -> Case:
    def solve(a: Array, b: Array) -> Tree:
        a = a @ a.mT + jnp.eye(4)
        return jnp.linalg.solve(a, b), jnp.linalg.cholesky(a)

    return solve, (rand(4000, 4, 4), rand(4000, 4, 1))


# ---- Images


@SUITE.add
def edge_detection() -> Case:
    def edges(image: Array) -> Array:
        x = jnp.pad(image.astype(jnp.float32) @ jnp.array([0.3, 0.6, 0.1]), 1, "edge")
        rows, columns = x[:-2] + 2 * x[1:-1] + x[2:], x[:, :-2] + 2 * x[:, 1:-1] + x[:, 2:]
        return jnp.hypot(rows[:, 2:] - rows[:, :-2], columns[2:] - columns[:-2])

    return edges, (ints(256, 720, 1280, 3, dtype=np.uint8),)


@SUITE.add
def bilinear_warp() -> Case:
    def warp(image: Array, flow: Array) -> Array:
        places = jnp.indices(image.shape) + flow
        return jax.scipy.ndimage.map_coordinates(image, list(places), order=1, mode="nearest")

    return warp, (rand(512, 512), rand(2, 512, 512, scale=3))


@SUITE.add
def median_filter() -> Case:
    def median(x: Array) -> Array:
        around = [jnp.roll(x, (i, j), (0, 1)) for i in (-1, 0, 1) for j in (-1, 0, 1)]
        return jnp.sort(jnp.stack(around, -1))[..., 4]

    return median, (rand(256, 256),)


@SUITE.add
def tone_mapping() -> Case:
    def tone(x: Array) -> Array:
        x = jnp.abs(x)
        light = (x * jnp.array([0.21, 0.72, 0.07])).sum(-1, keepdims=True)
        x = jnp.clip(x / (1 + light / light.mean()), 0, 1)
        return jnp.where(x < 0.003, 12.92 * x, 1.055 * x ** (1 / 2.4) - 0.055)

    return tone, (rand(512, 512, 3),)
