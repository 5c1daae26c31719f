"""The main workloads: whole models and the kinds of numerical code that people write in JAX."""

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from workload import Array, Case, Suite, Tree, ints, rand, weight

SUITE = Suite()
NHWC = ("NHWC", "HWIO", "NHWC")


def conv(x: Array, k: Array, stride: int = 1, groups: int = 1) -> Array:
    return lax.conv_general_dilated(
        x, k, (stride, stride), "SAME", dimension_numbers=NHWC, feature_group_count=groups
    )


def max_pool(x: Array, size: int = 2) -> Array:
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, size, size, 1), (1, 2, 2, 1), "SAME")


def norm(x: Array) -> Array:
    return (x - x.mean(-1, keepdims=True)) * lax.rsqrt(x.var(-1, keepdims=True) + 1e-5)


def cross_entropy(logits: Array, labels: Array) -> Array:
    return -jnp.take_along_axis(jax.nn.log_softmax(logits), labels[:, None], 1).mean()


def mlp(layers: Tree, x: Array) -> Array:
    for w, b in layers[:-1]:
        x = jax.nn.relu(x @ w + b)
    return x @ layers[-1][0] + layers[-1][1]


def mlp_layers() -> Tree:
    sizes = (784, 512, 512, 10)
    return [(weight(a, b), rand(b, scale=0.1)) for a, b in zip(sizes, sizes[1:])]


def cnn(p: Tree, x: Array) -> Array:
    x = max_pool(jax.nn.relu(conv(x, p[0])))
    x = max_pool(jax.nn.relu(conv(x, p[1])))
    return x.reshape(len(x), -1) @ p[2]


def cnn_arguments() -> Tree:
    params = [weight(3, 3, 1, 32), weight(3, 3, 32, 64), weight(7 * 7 * 64, 10)]
    return params, rand(32, 28, 28, 1), ints(10, 32)


def block_weights(d: int) -> Tree:
    return [weight(d, 3 * d), weight(d, d), weight(d, 4 * d), weight(4 * d, d)]


@SUITE.add
def mlp_latency() -> Case:
    return mlp, (mlp_layers(), rand(1, 784))


@SUITE.add
def mlp_train() -> Case:
    def step(params: Tree, velocity: Tree, x: Array, y: Array) -> Tree:
        grads = jax.grad(lambda p: cross_entropy(mlp(p, x), y))(params)
        velocity = jax.tree.map(lambda v, g: 0.9 * v + g, velocity, grads)
        return jax.tree.map(lambda p, v: p - 0.01 * v, params, velocity), velocity

    return step, (mlp_layers(), mlp_layers(), rand(128, 784), ints(10, 128))


@SUITE.add
def cnn_infer() -> Case:
    return cnn, cnn_arguments()[:2]


@SUITE.add
def cnn_grad() -> Case:
    return jax.grad(lambda p, x, y: cross_entropy(cnn(p, x), y)), cnn_arguments()


@SUITE.add
def resnet18() -> Case:
    blocks, before = [], 64
    for width in (64, 64, 128, 128, 256, 256, 512, 512):
        shortcut = [weight(1, 1, before, width)] if width != before else []
        kernels = [weight(3, 3, before, width), weight(3, 3, width, width)]
        blocks.append([*kernels, rand(4, width, scale=0.1), *shortcut])
        before = width

    def net(stem: Array, blocks: Tree, head: Array, x: Array) -> Array:
        x = max_pool(jax.nn.relu(conv(x, stem, 2)), 3)
        for k1, k2, bn, *shortcut in blocks:
            y = jax.nn.relu(conv(x, k1, 2 if shortcut else 1) * (1 + bn[0]) + bn[1])
            y = conv(y, k2) * (1 + bn[2]) + bn[3]
            x = jax.nn.relu(y + (conv(x, shortcut[0], 2) if shortcut else x))
        return x.mean((1, 2)) @ head

    return net, (weight(7, 7, 3, 64), blocks, weight(512, 1000), rand(1, 224, 224, 3))


@SUITE.add
def depthwise_blocks() -> Case:
    def net(blocks: Tree, x: Array) -> Array:
        for up, depthwise, down in blocks:
            y = jax.nn.relu6(conv(x, up))
            x = x + conv(jax.nn.relu6(conv(y, depthwise, groups=144)), down)
        return x

    shapes = (1, 1, 24, 144), (3, 3, 1, 144), (1, 1, 144, 24)
    return net, ([[weight(*shape) for shape in shapes] for _ in range(3)], rand(1, 56, 56, 24))


@SUITE.add
def transformer() -> Case:
    length, d = 128, 256

    def net(layers: Tree, x: Array) -> Array:
        for qkv, out, up, down in layers:
            q, k, v = jnp.moveaxis((norm(x) @ qkv).reshape(length, 3, 4, -1), 1, 0)
            scores = jax.nn.softmax(jnp.einsum("qhd,khd->hqk", q, k) * (d / 4) ** -0.5)
            x = x + jnp.einsum("hqk,khd->qhd", scores, v).reshape(length, d) @ out
            x = x + jax.nn.gelu(norm(x) @ up) @ down
        return x

    return net, ([block_weights(d) for _ in range(4)], rand(length, d))


@SUITE.add
def gpt_decode() -> Case:
    context, d = 256, 256

    def step(embedding: Array, layers: Tree, caches: Tree, token: Array, position: Array) -> Tree:
        x, updated = embedding[token], []
        for (qkv, out, up, down), (keys, values) in zip(layers, caches):
            q, k, v = (norm(x) @ qkv).reshape(3, 4, -1)
            keys, values = keys.at[position].set(k), values.at[position].set(v)
            scores = jnp.einsum("hd,khd->hk", q, keys)
            scores = jnp.where(jnp.arange(context) <= position, scores, -1e9)
            scores = jax.nn.softmax(scores * (d / 4) ** -0.5)
            x = x + jnp.einsum("hk,khd->hd", scores, values).reshape(d) @ out
            x = x + jax.nn.gelu(norm(x) @ up) @ down
            updated.append((keys, values))
        return embedding @ norm(x), updated

    layers = [block_weights(d) for _ in range(4)]
    caches = [(rand(context, 4, d // 4), rand(context, 4, d // 4)) for _ in range(4)]
    return step, (weight(8000, d), layers, caches, np.int32(7), np.int32(context // 2))


@SUITE.add
def lstm_scan() -> Case:
    def net(w: Array, xs: Array) -> Array:
        def cell(state: Tree, x: Array) -> Tree:
            h, c = state
            i, f, g, o = jnp.split(jnp.concatenate([x, h], 1) @ w, 4, 1)
            c = jax.nn.sigmoid(f) * c + jax.nn.sigmoid(i) * jnp.tanh(g)
            h = jax.nn.sigmoid(o) * jnp.tanh(c)
            return (h, c), h

        return lax.scan(cell, (jnp.zeros((8, 128)),) * 2, xs)[1]

    return net, (weight(256, 512), rand(200, 8, 128))


@SUITE.add
def matmul() -> Case:
    return jnp.matmul, (rand(1024, 1024), weight(1024, 1024))


@SUITE.add
def gelu() -> Case:
    return jax.nn.gelu, (rand(1 << 21),)


@SUITE.add
def norm_softmax() -> Case:
    return lambda x: jax.nn.softmax(norm(x)), (rand(1024, 1024),)


@SUITE.add
def dilated_pool() -> Case:
    def pool(x: Array) -> Array:
        x = lax.pad(x, -jnp.inf, ((0, 0, 0), (2, 2, 0), (2, 2, 0), (0, 0, 0)))
        return lax.reduce_window(
            x, -jnp.inf, lax.max, (1, 3, 3, 1), (1, 1, 1, 1), "VALID", window_dilation=(1, 2, 2, 1)
        )

    return pool, (rand(4, 112, 112, 32),)


@SUITE.add
def heat_stencil() -> Case:
    def step(_: Array, u: Array) -> Array:
        p = jnp.pad(u, 1)
        return u + 0.2 * (p[:-2, 1:-1] + p[2:, 1:-1] + p[1:-1, :-2] + p[1:-1, 2:] - 4 * u)

    return lambda u: lax.fori_loop(0, 100, step, u), (rand(256, 256),)


@SUITE.add
def nbody() -> Case:
    def acceleration(x: Array, mass: Array) -> Array:
        delta = x[None] - x[:, None]
        return (delta * (mass * lax.rsqrt((delta**2).sum(-1) + 0.1) ** 3)[..., None]).sum(1)

    return acceleration, (rand(1024, 3), np.abs(rand(1024)))


@SUITE.add
def pendulum_rk4() -> Case:
    def slope(y: Array) -> Array:
        return jnp.stack([y[1], -jnp.sin(y[0]) - 0.05 * y[1]])

    def step(y: Array, _: None, h: float = 0.005) -> Tree:
        a = slope(y)
        b = slope(y + h / 2 * a)
        c = slope(y + h / 2 * b)
        y = y + h / 6 * (a + 2 * b + 2 * c + slope(y + h * c))
        return y, y

    return lambda y: lax.scan(step, y, length=10000)[1], (np.array([1, 0], np.float32),)


@SUITE.add
def scalar_scan_grad() -> Case:
    def loss(rates: Tree, drive: Array) -> Array:
        def step(state: Tree, u: Array) -> Tree:
            triples = zip(state, state[1:] + state[:1], rates)
            return [0.9 * s + 0.1 * jnp.tanh(r * t + u) for s, t, r in triples], state[0]

        return (lax.scan(step, [jnp.float32(0.1)] * len(rates), drive)[1] ** 2).sum()

    return jax.grad(loss), ([rand() for _ in range(40)], rand(500))


@SUITE.add
def kalman_scan() -> Case:
    def run(a: Array, h: Array, observations: Array) -> Array:
        def step(state: Tree, z: Array) -> Tree:
            x, p = a @ state[0], a @ state[1] @ a.T + 0.1 * jnp.eye(6)
            gain = p @ h / (h @ p @ h + 1)
            x = x + gain * (z - h @ x)
            return (x, p - jnp.outer(gain, h @ p)), x

        return lax.scan(step, (jnp.zeros(6), jnp.eye(6)), observations)[1]

    return run, (0.5 * weight(6, 6), rand(6), rand(5000))


@SUITE.add
def random_normal() -> Case:
    return lambda key: jax.random.normal(key, (1 << 20,)), (np.array([1, 2], np.uint32),)


@SUITE.add
def embedding_grad() -> Case:
    gradient = jax.grad(lambda table, ids, w: (jnp.tanh(table[ids]) * w).sum())
    return gradient, (rand(20000, 64), ints(20000, 8192), rand(8192, 64))


@SUITE.add
def sort_rows() -> Case:
    return lambda x: (jnp.argsort(x), lax.top_k(x, 5)[0]), (rand(64, 2048),)
