"""Numerical methods, dynamic programs, and the ops and types that few programs use."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from workload import Array, Case, Suite, Tree, ints, rand

SUITE = Suite()


def seed() -> Array:
    return np.array([0, 11], np.uint32)


@SUITE.add
def edit_distance() -> Case:
    def distance(a: Array, b: Array) -> Array:
        steps = jnp.arange(len(b) + 1)

        def next_row(row: Array, letter: Array) -> Tree:
            best = jnp.minimum(row[1:] + 1, row[:-1] + (b != letter))
            return lax.cummin(jnp.append(row[0] + 1, best) - steps) + steps, None

        return lax.scan(next_row, steps, a)[0][-1]

    return distance, (ints(4, 1000), ints(4, 1000))


@SUITE.add
def hmm_forward() -> Case:
    def forward(transitions: Array, emissions: Array) -> Array:
        def step(scores: Array, emission: Array) -> Tree:
            return jax.nn.logsumexp(scores[:, None] + transitions, 0) + emission, None

        return lax.scan(step, emissions[0], emissions)[0]

    return forward, (rand(8, 8), rand(3000, 8))


@SUITE.add
def tridiagonal_sweep() -> Case:
    def solve(b: Array) -> Array:
        def down(state: Tree, value: Array) -> Tree:
            pivot = 1 / (4 - state[0])
            return ((pivot, (value - state[1]) * pivot),) * 2

        pairs = lax.scan(down, (0.0, 0.0), b)[1]
        return lax.scan(lambda x, p: (p[1] - p[0] * x,) * 2, 0.0, pairs, reverse=True)[1]

    return solve, (rand(100000),)


@SUITE.add
def lorenz_ensemble() -> Case:
    def slope(s: Array) -> Array:
        x, y, z = s
        return jnp.stack([10 * (y - x), x * (28 - z) - y, x * y - 8 / 3 * z])

    def run(s: Array) -> Array:
        return lax.fori_loop(0, 100, lambda _, s: s + 0.002 * slope(s + 0.001 * slope(s)), s)

    return jax.vmap(run), (rand(10000, 3),)


@SUITE.add
def newton_roots() -> Case:
    def anomaly(mean: Array) -> Array:
        def error(e: Array) -> Array:
            return e - 0.5 * jnp.sin(e) - mean

        return lax.while_loop(
            lambda e: jnp.abs(error(e)) > 1e-4, lambda e: e - error(e) / jax.grad(error)(e), mean
        )

    return jax.vmap(anomaly), (rand(200000),)


@SUITE.add
def lattice_boltzmann() -> Case:
    moves = np.array([(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1)])
    weights = np.float32(4 / 9 / 4.0 ** np.abs(moves).sum(1))

    def step(_: Array, f: Array) -> Array:
        density = f.sum(-1, keepdims=True)
        u = f @ np.float32(moves) / density
        along = 3 * u @ np.float32(moves.T)
        calm = weights * density * (1 + along + along**2 / 2 - 1.5 * (u * u).sum(-1, keepdims=True))
        f += 0.6 * (calm - f)
        return jnp.stack([jnp.roll(f[..., i], moves[i], (0, 1)) for i in range(9)], -1)

    return lambda f: lax.fori_loop(0, 10, step, 1 + 0.01 * f), (rand(128, 128, 9),)


@SUITE.add
def spectral_poisson() -> Case:
    def solve(source: Array) -> Array:
        k = jnp.fft.fftfreq(256)[:, None] ** 2 + jnp.fft.rfftfreq(256) ** 2
        return jnp.fft.irfft2(jnp.fft.rfft2(source) / (k + 0.01))

    return solve, (rand(256, 256),)


@SUITE.add
def quantum_circuit() -> Case:
    def run(real: Array, gate: Array) -> Array:
        state, turn = real.astype(jnp.complex64), jnp.exp(1j * gate) / 2
        for qubit in range(16):
            state = jnp.einsum("ij,ajb->aib", turn, state.reshape(1 << qubit, 2, -1))
        return jnp.abs(state.ravel())

    return run, (rand(1 << 16), rand(2, 2))


@SUITE.add
def ray_spheres() -> Case:
    def nearest(directions: Array, centres: Array) -> Array:
        d = directions / jnp.linalg.norm(directions, axis=-1, keepdims=True)
        along = d @ centres.T
        gaps = 0.25 - (centres * centres).sum(-1) + along * along
        return jnp.where(gaps > 0.01, along - jnp.sqrt(jnp.abs(gaps)), 99.0).min(1)

    return nearest, (rand(65536, 3), rand(16, 3))


@SUITE.add
def option_paths() -> Case:
    def price(key: Array) -> Array:
        paths = jnp.exp(jnp.cumsum(0.01 * jax.random.normal(key, (20000, 50)), 1))
        return jnp.maximum(paths.mean(1) - 1, 0).mean()

    return price, (seed(),)


@SUITE.add
def interpolation() -> Case:
    return lambda x, y: jnp.interp(x, jnp.linspace(-4, 4, len(y)), y), (rand(200000), rand(1000))


@SUITE.add
def linear_recurrence() -> Case:
    def states(a: Array, b: Array) -> Array:
        pairs = jax.nn.sigmoid(a), b
        return lax.associative_scan(lambda p, q: (p[0] * q[0], q[0] * p[1] + q[1]), pairs)[1]

    return states, (rand(4096, 64), rand(4096, 64))


@SUITE.add
def nearest_neighbours() -> Case:
    def neighbours(x: Array) -> Array:
        return lax.top_k(-jnp.abs(x[:, None] - x).sum(-1), 8)[0]

    return neighbours, (rand(1000, 6),)


@SUITE.add
def unique_counts() -> Case:
    return lambda x: jnp.unique(x, return_counts=True, size=1000), (ints(1000, 100000),)


@SUITE.add
def small_eigenvalues() -> Case:
    return lambda a: jnp.linalg.eigvalsh(a + a.mT), (rand(3000, 3, 3),)


@SUITE.add
def dirichlet_terms() -> Case:
    def terms(x: Array) -> Array:
        a = jnp.abs(x) + 0.1
        return jax.scipy.special.digamma(a) - jax.scipy.special.digamma(a.sum(1, keepdims=True))

    return terms, (rand(4000, 64),)


@SUITE.add
def f8_rounding() -> Case:
    def errors(x: Array) -> Tree:
        rounded = x.astype(jnp.float8_e4m3fn).astype(jnp.float32)
        return rounded - x, lax.reduce_precision(x, 5, 10), jnp.nextafter(x, 0.0)

    return errors, (rand(500000),)


@SUITE.add
def complex_gridding() -> Case:
    def grid(cells: Array, real: Array, imaginary: Array) -> Array:
        return jnp.zeros(65536, jnp.complex64).at[cells].add(lax.complex(real, imaginary))

    return grid, (ints(65536, 300000), rand(300000), rand(300000))


@SUITE.add
def custom_reducers() -> Case:
    def larger(a: Array, b: Array) -> Array:
        return jnp.where(jnp.abs(a) > jnp.abs(b), a, b)

    def peaks(x: Array) -> Tree:
        windows = lax.reduce_window(x, 0.0, larger, (1, 8), (1, 1), "VALID")
        return lax.reduce(x, 0.0, larger, (0,)), lax.reduce(x, 0.0, larger, (1,)), windows

    return peaks, (rand(512, 512),)


@SUITE.add
def lexical_sort() -> Case:
    return lambda a, b: jnp.lexsort((a, b)), (rand(50000), ints(100, 50000))
