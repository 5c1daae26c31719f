#!/usr/bin/env python3
"""Times a language model of SmolLM2-135M's shape beside llama.cpp, in four formats of weights.

Needs tinyhlo, JAX, gguf, and a llama-bench that was built for this machine. Both read the same
random weights, and tinyhlo's logits are checked against XLA's. llama.cpp also rounds its
activations to the weights' format or to 8 bits. Ratios are llama.cpp's time over tinyhlo's. Prints
a Markdown table.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import gguf
import jax
import jax.numpy as jnp
import numpy as np
import tinyhlo

from timing import best_times
from workload import Array, Tree, ints, rand

LAYERS, WIDTH, HEADS, KEY_HEADS, HIDDEN, VOCABULARY = 30, 576, 9, 3, 1536, 49152
HEAD, CONTEXT, PROMPT = WIDTH // HEADS, 256, 128
FORMATS = {"f32": "F32", "bf16": "BF16", "int8": "Q8_0", "int4": "Q4_0"}  # and GGUF's names


def random_weights() -> dict[str, Array]:
    """Under GGUF's names."""
    keys = KEY_HEADS * HEAD
    layer = {
        "attn_norm": (WIDTH,), "attn_q": (WIDTH, WIDTH), "attn_k": (keys, WIDTH),
        "attn_v": (keys, WIDTH), "attn_output": (WIDTH, WIDTH), "ffn_norm": (WIDTH,),
        "ffn_gate": (HIDDEN, WIDTH), "ffn_up": (HIDDEN, WIDTH), "ffn_down": (WIDTH, HIDDEN),
    }
    shapes = {"token_embd": (VOCABULARY, WIDTH), "output_norm": (WIDTH,)}
    shapes.update({f"blk.{i}.{key}": shape for i in range(LAYERS) for key, shape in layer.items()})
    return {
        key: rand(*shape, scale=shape[1] ** -0.5) if shape[1:] else 1 + rand(*shape, scale=0.1)
        for key, shape in shapes.items()
    }


def write_gguf(path: Path, weights: dict[str, Array], kind: str) -> dict[str, Tree]:
    """Returns the weights as they are in the file: an array each, or integers and their scales."""
    writer = gguf.GGUFWriter(path, "llama")
    writer.add_block_count(LAYERS)
    writer.add_embedding_length(WIDTH)
    writer.add_feed_forward_length(HIDDEN)
    writer.add_head_count(HEADS)
    writer.add_head_count_kv(KEY_HEADS)
    writer.add_context_length(CONTEXT)
    writer.add_vocab_size(VOCABULARY)
    writer.add_layer_norm_rms_eps(1e-5)
    writer.add_tokenizer_model("none")
    stored = {}
    for key, weight in weights.items():
        form = gguf.GGMLQuantizationType[kind if weight.ndim == 2 else "F32"]
        data = gguf.quants.quantize(weight, form)
        writer.add_tensor(f"{key}.weight", data, raw_dtype=form)
        stored[key] = from_gguf(data, form.name, weight.shape)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return stored


def from_gguf(data: Array, kind: str, shape: tuple[int, ...]) -> Tree:
    if kind in ("F32", "BF16"):
        return data.view(np.float32 if kind == "F32" else jnp.bfloat16)
    # A block is an f16 scale, and 32 integers: bytes, or 16 low and then 16 high nibbles, plus 8.
    blocks = data.reshape(shape[0], shape[1] // 32, -1)
    scales, numbers = blocks[..., :2].copy().view(np.float16), blocks[..., 2:]
    if kind == "Q8_0":
        return numbers.copy().view(np.int8), scales
    nibbles = np.concatenate([numbers & 15, numbers >> 4], -1)
    return (nibbles.view(np.int8) - 8).astype(jnp.int4), scales


def dequantize(stored: Tree) -> Array:
    numbers, *scales = (each.astype(jnp.float32) for each in jax.tree.leaves(stored))
    return (numbers * scales[0]).reshape(len(numbers), -1) if scales else numbers


def forward(weights: dict[str, Tree], cache: Tree, tokens: Array, start: Array) -> Tree:
    places = start + jnp.arange(len(tokens))
    angles = places[:, None, None] * 1e4 ** (-jnp.arange(0, HEAD, 2) / HEAD)
    is_seen = (jnp.arange(CONTEXT) <= places[:, None])[None]

    def dense(x: Array, key: str) -> Array:
        return x @ dequantize(weights[key]).T

    def norm(x: Array, key: str) -> Array:
        return x * jax.lax.rsqrt(jnp.square(x).mean(-1, keepdims=True) + 1e-5) * weights[key]

    def heads(x: Array, key: str) -> Array:
        return dense(x, key).reshape(len(x), -1, HEAD)

    def rotate(x: Array) -> Array:
        (low, high), cos, sin = jnp.split(x, 2, -1), jnp.cos(angles), jnp.sin(angles)
        return jnp.concatenate([low * cos - high * sin, high * cos + low * sin], -1)

    x, grown = dequantize(jax.tree.map(lambda part: part[tokens], weights["token_embd"])), []
    for i, past in enumerate(cache):
        y = norm(x, f"blk.{i}.attn_norm")
        new = rotate(heads(y, f"blk.{i}.attn_k")), heads(y, f"blk.{i}.attn_v")
        grown.append([jax.lax.dynamic_update_slice(*two, (start, 0, 0)) for two in zip(past, new)])
        queries = rotate(heads(y, f"blk.{i}.attn_q"))
        y = jax.nn.dot_product_attention(queries, *grown[-1], mask=is_seen)
        x += dense(y.reshape(x.shape), f"blk.{i}.attn_output")
        y = norm(x, f"blk.{i}.ffn_norm")
        y = jax.nn.silu(dense(y, f"blk.{i}.ffn_gate")) * dense(y, f"blk.{i}.ffn_up")
        x += dense(y, f"blk.{i}.ffn_down")
    return dense(norm(x[-1], "output_norm"), "token_embd"), grown


def time_tinyhlo(weights: dict[str, Tree], count: int, start: int) -> float:
    cache = [[rand(CONTEXT, KEY_HEADS, HEAD) for _ in "kv"] for _ in range(LAYERS)]
    arguments = cache, ints(VOCABULARY, count), np.int32(start)
    lowered = jax.jit(forward, donate_argnums=1).lower(weights, *arguments)
    expected = lowered.compile()(weights, *jax.tree.map(jnp.array, arguments))[0]
    program = tinyhlo.compile(lowered, bind=dict(enumerate(jax.tree.leaves(weights))))
    flat = jax.tree.leaves(arguments)
    if not np.allclose(program(*flat)[0], expected, rtol=0, atol=1e-4 * np.abs(expected).max()):
        sys.exit("the logits differ from XLA's")
    return best_times(lambda: program(*flat))[0]


def time_llama_cpp(program: Path, model: Path) -> tuple[float, float]:
    """For a prompt, and for each token of those that fill the context."""
    flags = ["-p", str(PROMPT), "-n", str(CONTEXT), "-r", "3", "-o", "json"]
    done = subprocess.run([program, "-m", model, *flags], check=True, capture_output=True)
    prompt, decoding = (min(row["samples_ns"]) / 1e6 for row in json.loads(done.stdout))
    return prompt, decoding / CONTEXT


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("llama_bench", type=Path, help="llama.cpp's llama-bench program")
    parser.add_argument("formats", nargs="*", help=f"default: {', '.join(FORMATS)}")
    options = parser.parse_args()
    weights = random_weights()
    print("| ms | llama.cpp token | token | ratio | llama.cpp prompt | prompt | ratio |")
    print("| --- |" + " ---: |" * 6)
    for name in options.formats or FORMATS:
        with tempfile.TemporaryDirectory() as folder:
            model = Path(folder, "model.gguf")
            stored = write_gguf(model, weights, FORMATS[name])
            peer_prompt, peer_token = time_llama_cpp(options.llama_bench, model)
        token, prompt = time_tinyhlo(stored, 1, CONTEXT // 2), time_tinyhlo(stored, PROMPT, 0)
        print(
            f"| {name} | {peer_token:.2f} | {token:.2f} | {peer_token / token:.2f}x"
            f" | {peer_prompt:.0f} | {prompt:.0f} | {peer_prompt / prompt:.2f}x |",
            flush=True,
        )


if __name__ == "__main__":
    main()
