"""Narrow weights, products of bytes, attention and channels-first networks, as JAX spells them.

Each is checked against the evaluator, with its weights bound and as arguments, and must reach the
kernel that is meant for it.
"""

import shutil
import subprocess
import sys
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import tinyhlo
from jax import lax

F32, BF16 = jnp.float32, jnp.bfloat16
N, K = 72, 192


def draw(dtype, *shape):
    random = np.random.default_rng([*shape, len(np.dtype(dtype).name)])
    if jnp.issubdtype(dtype, jnp.integer):
        return random.integers(jnp.iinfo(dtype).min, jnp.iinfo(dtype).max + 1, shape).astype(dtype)
    return random.standard_normal(shape).astype(dtype)


def scales(dtype, *shape):
    return (np.abs(draw(F32, *shape)) + 0.25).astype(dtype)


def check(function, weights, *inputs, tolerance=2e-5):
    """Returns the program at the loop level."""
    text = jax.jit(function, keep_unused=True).lower(*weights, *inputs).as_text()
    (expected,) = tinyhlo.compile(text, backend="interp")(*weights, *inputs)
    expected = expected.astype(np.float64)
    for (result,) in (
        tinyhlo.compile(text)(*weights, *inputs),
        tinyhlo.compile(text, bind=dict(enumerate(weights)))(*inputs),
    ):
        np.testing.assert_allclose(
            result.astype(np.float64), expected, rtol=0, atol=tolerance * np.abs(expected).max()
        )
    opt = shutil.which("tinyhlo-opt", path=Path(sys.executable).parent) or "tinyhlo-opt"
    return subprocess.run(
        [opt, "--hlo-to-loops"], input=text, capture_output=True, text=True, check=True
    ).stdout


def workspace(loops):
    line = next(line for line in loops.splitlines() if "tinyhlo.workspace" in line)
    return int(line.split("tinyhlo.workspace = ")[1].split()[0])


def unpack(pieces, axis):
    return lambda b, s: (jnp.stack(pieces(b), axis).reshape(N, -1, 32).astype(F32) * s).reshape(
        N, K
    )


# Each makes a matrix of N by K.
SPELLINGS = {
    **{
        np.dtype(dtype).name: (lambda w: w.astype(F32), [draw(dtype, N, K)])
        for dtype in (
            BF16,
            jnp.float16,
            jnp.int8,
            jnp.uint8,
            jnp.int4,
            jnp.uint4,
            jnp.float8_e4m3fn,
            jnp.float8_e5m2,
            jnp.float8_e4m3fnuz,
            jnp.float4_e2m1fn,
        )
    },
    "transposed": (lambda w: w.T.astype(F32), [draw(BF16, K, N)]),
    "per_tensor": (lambda q, s: q.astype(F32) * s, [draw(jnp.int8, N, K), scales(F32)]),
    "literal": (lambda q: (q.astype(F32) - 128) / 127, [draw(jnp.uint8, N, K)]),
    "per_channel": (lambda q, s: (s * q).T, [draw(jnp.int8, K, N), scales(F32, N)]),
    "per_input": (lambda q, s: q * s, [draw(jnp.int8, N, K), scales(F32, K)]),
    "per_block": (
        lambda q, s: (q.astype(F32) * s.astype(F32)).reshape(N, K),
        [draw(jnp.int4, N, 6, 32), scales(jnp.float16, N, 6, 1)],
    ),
    "odd_block": (
        lambda q, s: (q.astype(F32) * s).reshape(N, K),
        [draw(jnp.int4, N, 16, 12), scales(F32, N, 16, 1)],
    ),
    "repeated": (
        lambda q, z, s: ((q.astype(jnp.int32) - jnp.repeat(z, 64, 0)) * jnp.repeat(s, 64, 0)).T,
        [draw(jnp.uint8, K, N), draw(jnp.uint8, 3, N), scales(F32, 3, N)],
    ),
    "minimum": (
        lambda q, s, m: (q.astype(F32) * s + m).reshape(N, K),
        [draw(jnp.uint4, N, 6, 32), scales(F32, N, 6, 1), draw(F32, N, 6, 1)],
    ),
    "in_bf16": (
        lambda q, s: (q.astype(BF16) * s).astype(F32),
        [draw(jnp.int8, N, K), scales(BF16, N, 1)],
    ),
    "square_blocks": (
        lambda q, s: (q.astype(F32).reshape(3, 24, 4, 48) * s).reshape(N, K),
        [draw(jnp.float8_e4m3fn, N, K), scales(F32, 3, 1, 4, 1)],
    ),
    "microscaled": (
        lambda q, s: (q.astype(F32) * s.astype(F32)).reshape(N, K),
        [draw(jnp.float4_e2m1fn, N, 6, 32), scales(jnp.float8_e8m0fnu, N, 6, 1)],
    ),
    "pairs": (
        unpack(lambda b: [b & 15, b >> 4], -1),
        [draw(jnp.uint8, N, K // 2), scales(F32, N, 6, 1)],
    ),
    "signed_pairs": (
        unpack(lambda b: [b << 4 >> 4, b >> 4], -1),
        [draw(jnp.int8, N, K // 2), scales(F32, N, 6, 1)],
    ),
    "halves": (
        lambda b, s: ((jnp.concatenate([b & 15, b >> 4], -1).astype(jnp.int8) - 8) * s).reshape(
            N, K
        ),
        [draw(jnp.uint8, N, 6, 16), scales(F32, N, 6, 1)],
    ),
    "bitcast": (
        lambda b, s: lax.bitcast_convert_type(b, jnp.int4).reshape(N, K).astype(F32) * s,
        [draw(jnp.uint8, N, K // 2), scales(F32, N, 1)],
    ),
    "shifts": (
        lambda w, s: (
            (w[:, None] >> np.arange(0, 32, 4, np.int32)[:, None] & 15).reshape(K, N) * s
        ).T,
        [draw(jnp.int32, K // 8, N), scales(F32, N)],
    ),
}


@pytest.mark.parametrize("rows", [1, 13])
@pytest.mark.parametrize("name", SPELLINGS)
def test_products_read_narrow_weights(name, rows):
    widen, weights = SPELLINGS[name]
    loops = check(
        lambda *a: jax.nn.relu(a[-2] @ widen(*a[:-2]).T + a[-1]),
        weights,
        draw(F32, rows, K),
        draw(F32, N),
    )
    assert "th_rt_narrow_matmul" in loops and workspace(loops) < N * K


@pytest.mark.parametrize("name", SPELLINGS)
def test_weights_on_the_left(name):
    widen, weights = SPELLINGS[name]
    loops = check(lambda *a: widen(*a[:-1]) @ a[-1], weights, draw(F32, K, 3))
    assert "th_rt_narrow_matmul" in loops and workspace(loops) < N * K


@pytest.mark.parametrize("name", SPELLINGS)
def test_gathers_widen_only_their_rows(name):
    widen, weights = SPELLINGS[name]
    loops = check(
        lambda *a: widen(*a[:-1])[a[-1]],
        weights,
        np.array([[5, 0], [-1, 99]], np.int32),
        tolerance=0,
    )
    assert workspace(loops) < N * K or name == "square_blocks"  # whose rows are split in two


def test_wrapping_arithmetic_is_kept():
    check(
        lambda q, z, x: x @ (q - z).astype(F32).T,
        [draw(jnp.int8, N, K), draw(jnp.int8, N, 1)],
        draw(F32, 1, K),
    )


def test_a_scan_over_layers():
    def layers(q, s, x):
        return lax.scan(lambda x, w: (jnp.tanh(x @ w), None), x, q * s / 512)[0]

    loops = check(layers, [draw(jnp.int8, 4, K, K), scales(F32, 4, 1, K)], draw(F32, 2, K))
    assert "th_rt_narrow_matmul" in loops and workspace(loops) < K * K


def test_a_loop_keeps_its_weights_narrow():
    def rounds(q, s, x):
        w = q * s / 2048
        return lax.fori_loop(0, 20, lambda _, x: jnp.tanh(x @ w + 1), x)

    loops = check(
        rounds, [draw(jnp.int8, 1100, 1100), scales(F32, 1100)], draw(F32, 1, 1100), tolerance=1e-3
    )
    assert workspace(loops) < 1100 * 1100


def test_batches_of_narrow_weights():
    loops = check(
        lambda q, s, x: jnp.einsum("etk,enk->etn", x, q * s),
        [draw(jnp.int8, 3, N, K), scales(F32, 3, N, 1)],
        draw(F32, 3, 5, K),
    )
    assert "th_rt_narrow_matmul" in loops


@pytest.mark.parametrize("left", [jnp.int8, jnp.uint8])
@pytest.mark.parametrize("right", [jnp.int8, jnp.uint8])
def test_products_of_bytes(left, right):
    def product(w, x):
        return jnp.matmul(x, w, preferred_element_type=jnp.int32) + 3

    def convolution(w, x):
        return lax.conv_general_dilated(x.astype(jnp.int32), w.astype(jnp.int32), (2, 1), "SAME")

    for m, k, n in (1, 1030, 150), (13, 2400, 70), (50, 64, 1):
        assert "strip_convert" not in check(
            product, [draw(right, k, n)], draw(left, m, k), tolerance=0
        )
    assert "strip_convert" not in check(
        convolution, [draw(right, 20, 12, 3, 3)], draw(left, 2, 12, 9, 7), tolerance=0
    )


@pytest.mark.parametrize("causal", [False, True])
def test_attention_does_not_store_its_scores(causal):
    q, k, v = draw(F32, 1, 700, 2, 8), draw(F32, 1, 700, 1, 8), scales(F32, 1, 700, 1, 8)
    loops = check(lambda *a: jax.nn.dot_product_attention(*a, is_causal=causal), [], q, k, v)
    assert workspace(loops) < 700 * 700 * 4


def test_attention_that_divides_last():
    def attend(q, k, v):
        scores = q @ k.T
        weights = jnp.exp(scores - scores.max(-1, keepdims=True))
        return weights @ v / weights.sum(-1, keepdims=True)

    assert (
        workspace(check(attend, [], *(draw(F32, 1000, size) for size in (8, 8, 4))))
        < 1000 * 1000 * 2
    )


def test_channels_first():
    def network(a, b, c, mean, x):
        def convolve(x, w, groups=1):
            return lax.conv_general_dilated(x, w, (1, 1), "SAME", feature_group_count=groups)

        x = jax.nn.relu((convolve(x, a) - mean[:, None, None]) / 3)
        x = lax.reduce_window(x, -jnp.inf, lax.max, (1, 1, 3, 2), (1, 1, 2, 1), "SAME")
        x = jnp.concatenate(
            [convolve(x, b, 24), jnp.pad(x[:, :8, 1:], ((0, 0), (0, 0), (0, 1), (0, 0)))], 1
        )
        x = convolve(x * jax.nn.sigmoid(x.mean((2, 3), keepdims=True)), c)
        return x + x.max(2)[:, :, None]

    check(
        network,
        [draw(F32, 24, 3, 3, 3), draw(F32, 24, 1, 3, 3), draw(F32, 16, 32, 1, 1), draw(F32, 24)],
        draw(F32, 2, 3, 11, 9),
    )


@pytest.mark.parametrize(
    "name",
    [
        "float4_e2m1fn",
        *(
            f"float8_{kind}"
            for kind in (
                "e3m4",
                "e4m3",
                "e4m3b11fnuz",
                "e4m3fn",
                "e4m3fnuz",
                "e5m2",
                "e5m2fnuz",
                "e8m0fnu",
            )
        ),
    ],
)
def test_small_floats_convert_as_in_the_evaluator(name):
    # Every pattern of the top 16 bits, at a tie and on both sides of it.
    bits = (np.arange(1 << 16, dtype=np.uint32) << 16)[:, None] + np.uint32([0, 1, 0xFFFF])
    text = (
        jax.jit(lambda x: x.astype(getattr(jnp, name)).astype(F32)).lower(bits.view(F32)).as_text()
    )
    (actual,), (expected,) = (
        tinyhlo.compile(text, backend=backend)(bits.view(F32)) for backend in ("tcc", "interp")
    )
    np.testing.assert_array_equal(actual, expected)
    assert (np.signbit(actual) == np.signbit(expected))[~np.isnan(expected)].all()
