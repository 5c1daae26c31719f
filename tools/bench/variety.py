"""Workloads with other layouts, odd sizes and other element types than those of models.py."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from workload import Array, Case, Suite, Tree, ints, rand, weight

SUITE = Suite(needs_64_bits=True)


def standardize(x: Array, axes: tuple[int, ...]) -> Array:
    return (x - x.mean(axes, keepdims=True)) * lax.rsqrt(x.var(axes, keepdims=True) + 1e-5)


def nchw_net(x: Array, k1: Array, k2: Array, scale: Array, shift: Array) -> Array:
    y = standardize(lax.conv(x, k1, (1, 1), "SAME"), (0, 2, 3))
    y = jax.nn.relu(y * scale[:, None, None] + shift[:, None, None])
    y = lax.reduce_window(y, np.float32(-np.inf), lax.max, (1, 1, 2, 2), (1, 1, 2, 2), "VALID")
    return lax.conv(y, k2, (1, 1), "SAME").mean((2, 3))


def nchw_arguments() -> Tree:
    kernels = rand(32, 16, 3, 3, scale=0.1), rand(64, 32, 3, 3, scale=0.1)
    return rand(8, 16, 33, 33), *kernels, rand(32), rand(32)


@SUITE.add
def nchw_batch_norm() -> Case:
    return nchw_net, nchw_arguments()


@SUITE.add
def nchw_grad() -> Case:
    return jax.grad(lambda *a: (nchw_net(*a) ** 2).sum(), (1, 2, 3)), nchw_arguments()


@SUITE.add
def attention() -> Case:
    def attend(q: Array, k: Array, v: Array) -> Array:
        scores = jnp.einsum("bqhd,bkhd->bhqk", q, k) / 8
        scores = jnp.where(jnp.tril(jnp.ones((197, 197), bool)), scores, np.float32(-1e9))
        return jnp.einsum("bhqk,bkhd->bqhd", jax.nn.softmax(scores), v)

    return attend, [rand(2, 197, 6, 64) for _ in range(3)]


@SUITE.add
def rotary_embedding() -> Case:
    def rotate(x: Array, cos: Array, sin: Array) -> Array:
        a, b = x[..., ::2], x[..., 1::2]
        return jnp.stack([a * cos - b * sin, a * sin + b * cos], -1).reshape(x.shape)

    return rotate, (rand(256, 16, 128), rand(256, 1, 64), rand(256, 1, 64))


@SUITE.add
def group_norm() -> Case:
    def layer(x: Array, scale: Array) -> Array:
        groups = standardize(x.reshape(4, 32, 32, 8, 8), (1, 2, 4))
        return jax.nn.silu(groups.reshape(x.shape) * scale)

    return layer, (rand(4, 32, 32, 64), rand(64))


@SUITE.add
def gru_grad() -> Case:
    def loss(from_input: Array, from_state: Array, xs: Array) -> Array:
        def cell(h: Array, x: Array) -> Tree:
            (a, b, c), (d, e, f) = jnp.split(x @ from_input, 3, 1), jnp.split(h @ from_state, 3, 1)
            update = jax.nn.sigmoid(a + d)
            h = (1 - update) * h + update * jnp.tanh(c + jax.nn.sigmoid(b + e) * f)
            return h, h

        return (lax.scan(cell, jnp.zeros((16, 100), jnp.float32), xs)[1] ** 2).sum()

    return jax.grad(loss, (0, 1)), (weight(50, 300), weight(100, 300), rand(60, 16, 50))


@SUITE.add
def adam() -> Case:
    def step(p: Array, g: Array, m: Array, v: Array) -> Tree:
        m, v = 0.9 * m + 0.1 * g, 0.999 * v + 0.001 * g * g
        return p - 1e-3 * m / (jnp.sqrt(v) + 1e-8) / jnp.sqrt((g * g).sum()), m, v

    return step, [rand(1000, 1001) for _ in range(3)] + [rand(1000, 1001) ** 2]


@SUITE.add
def dropout() -> Case:
    def drop(key: Array, x: Array) -> Array:
        return jnp.where(jax.random.bernoulli(key, np.float32(0.9), x.shape), x, 0)

    return drop, (np.array([1, 2], np.uint32), rand(512, 1000))


@SUITE.add
def average_pool_grad() -> Case:
    def loss(x: Array) -> Array:
        pooled = lax.reduce_window(x, np.float32(0), lax.add, (1, 3, 3, 1), (1, 2, 2, 1), "SAME")
        return (pooled**2).sum()

    return jax.grad(loss), (rand(8, 56, 56, 32),)


@SUITE.add
def k_means() -> Case:
    def step(x: Array, centres: Array) -> Array:
        return jax.ops.segment_sum(x, ((x[:, None] - centres[None]) ** 2).sum(-1).argmin(1), 32)

    return step, (rand(10000, 16), rand(32, 16))


@SUITE.add
def viterbi() -> Case:
    def run(transitions: Array, emissions: Array) -> Tree:
        def step(best: Array, emission: Array) -> Tree:
            paths = best[:, None] + transitions
            return paths.max(0) + emission, paths.argmax(0).astype(jnp.int32)

        return lax.scan(step, emissions[0], emissions)

    return run, (rand(48, 48), rand(1000, 48))


@SUITE.add
def life_i8() -> Case:
    def step(_: Array, board: Array) -> Array:
        offsets = [(i, j) for i in (-1, 0, 1) for j in (-1, 0, 1) if i or j]
        neighbours = sum(jnp.roll(board, offset, (0, 1)) for offset in offsets)
        return ((neighbours == 3) | ((board == 1) & (neighbours == 2))).astype(board.dtype)

    return lambda board: lax.fori_loop(0, 20, step, board), (ints(2, 512, 512, dtype=np.int8),)


@SUITE.add
def matmul_i8() -> Case:
    def product(a: Array, b: Array) -> Array:
        wide = jnp.matmul(a, b, preferred_element_type=jnp.int32)
        return jnp.clip(wide >> 8, -128, 127).astype(jnp.int8)

    return product, (ints(100, 256, 512, dtype=np.int8), ints(100, 512, 384, dtype=np.int8))


@SUITE.add
def image_u8() -> Case:
    def normalize(x: Array) -> Array:
        return (x.astype(jnp.float32) / 255 - jnp.float32([0.4, 0.5, 0.6])) * jnp.float32([4, 5, 3])

    return normalize, (ints(255, 4, 224, 224, 3, dtype=np.uint8),)


@SUITE.add
def grayscale_u8() -> Case:
    def luminance(x: Array) -> Array:
        return ((x.astype(jnp.int32) * jnp.int32([77, 150, 29])).sum(-1) >> 8).astype(jnp.uint8)

    return luminance, (ints(255, 720, 1280, 3, dtype=np.uint8),)


@SUITE.add
def cross_products() -> Case:
    return jnp.cross, (rand(200000, 3), rand(200000, 3))


@SUITE.add
def short_softmax() -> Case:
    return jax.nn.softmax, (rand(50000, 10),)


@SUITE.add
def chain_f16() -> Case:
    return lambda x: (x * x + x) * np.float16(0.5) - x, (rand(10**6).astype(np.float16),)


@SUITE.add
def log_gamma() -> Case:
    return lax.lgamma, (abs(rand(200000)) + 1,)


@SUITE.add
def hash_u32() -> Case:
    def scramble(x: Array) -> Array:
        return (x ^ (x >> 16)) * np.uint32(0x45D9F3B) // 7 % np.uint32(1013)

    return scramble, (ints(2**31, 1 << 20, dtype=np.uint32),)


@SUITE.add
def scalar_loop_i64() -> Case:
    def run(seed: Array) -> Array:
        return lax.fori_loop(0, 100000, lambda _, s: (s * 1103515245 + 12345) % 1000003, seed)

    return run, (np.int64(7),)


@SUITE.add
def mlp_bf16() -> Case:
    def net(*arguments: Array) -> Array:
        x, first, second = (argument.astype(jnp.bfloat16) for argument in arguments)
        return (jax.nn.gelu(x @ first) @ second).astype(jnp.float32).mean()

    return net, (rand(128, 512), weight(512, 1024), weight(1024, 512))


@SUITE.add
def math_f64() -> Case:
    def curve(x: Array) -> Array:
        return jnp.log1p(jnp.exp(-abs(x))) + jnp.maximum(x, 0) * jnp.tanh(x)

    return curve, (rand(500000).astype(np.float64),)


@SUITE.add
def mandelbrot_c64() -> Case:
    def escapes(c: Array) -> Array:
        def step(_: Array, state: Tree) -> Tree:
            z = jnp.where(abs(state[0]) < 2, state[0] * state[0] + c, state[0])
            return z, state[1] + (abs(z) < 2)

        counts = lax.fori_loop(0, 8, step, (c, jnp.zeros(c.shape, jnp.int32)))[1]
        return counts.sum().astype(jnp.float32)

    return escapes, ((rand(512, 512) + 1j * rand(512, 512)).astype(np.complex64),)


@SUITE.add
def argmax() -> Case:
    return lambda x: x.argmax(-1).astype(jnp.int32), (rand(16, 50257),)


@SUITE.add
def log_softmax() -> Case:
    return jax.nn.log_softmax, (rand(16, 50257),)


@SUITE.add
def column_sums() -> Case:
    return lambda x: (x * x).sum(0), (rand(30001, 77),)


@SUITE.add
def cumsum() -> Case:
    return lambda x: jnp.cumsum(x, 1), (rand(256, 4001),)


@SUITE.add
def transpose() -> Case:
    return lambda x: x.transpose(0, 3, 1, 2) * 2 + 1, (rand(8, 57, 57, 67),)


@SUITE.add
def resize() -> Case:
    return lambda x: jax.image.resize(x, (4, 128, 128, 16), "nearest"), (rand(4, 64, 64, 16),)


@SUITE.add
def take() -> Case:
    return lambda x, indices: x[indices], (rand(100000), ints(100000, 1000000))


@SUITE.add
def histogram() -> Case:
    return lambda x: jnp.bincount(x % 1000, length=1000).astype(jnp.int32), (ints(10**6, 10**6),)


@SUITE.add
def tiny_matmuls() -> Case:
    return jnp.matmul, (rand(20000, 3, 3), rand(20000, 3, 3))


@SUITE.add
def real_fft() -> Case:
    return lambda x: abs(jnp.fft.rfft(x)), (rand(256, 1024),)


@SUITE.add
def long_sort() -> Case:
    return jnp.sort, (rand(300000),)
