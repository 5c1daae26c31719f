"""A chat with SmolLM2: a model in JAX, its own safetensors file, and tinyhlo to run it.

pip install jax transformers && python chat.py
"""

import json
import sys
import time
from collections.abc import Iterator
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
import tinyhlo
from huggingface_hub import get_safetensors_metadata, hf_hub_download
from transformers import AutoTokenizer

MODEL, CONTEXT, CHUNK = "HuggingFaceTB/SmolLM2-135M-Instruct", 1024, 32
with open(hf_hub_download(MODEL, "config.json"), "rb") as file:
    config = json.load(file)
LAYERS, GROUPS = config["num_hidden_layers"], config["num_key_value_heads"]
HEAD = config["hidden_size"] // config["num_attention_heads"]


def step(params: Any, tokens: Any, start: Any, last: Any, cache: Any) -> Any:
    """Reads tokens at the places from `start` on, and picks the one that follows number `last`."""
    places = start + jnp.arange(len(tokens))
    angles = places[:, None, None] * config["rope_theta"] ** (-jnp.arange(0, HEAD, 2) / HEAD)

    def rotate(x: Any) -> Any:
        a, b = jnp.split(x.reshape(len(x), -1, HEAD), 2, -1)
        cos, sin = jnp.cos(angles), jnp.sin(angles)
        return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1)

    def norm(x: Any, name: str) -> Any:
        scale = jax.lax.rsqrt((x * x).mean(-1, keepdims=True) + config["rms_norm_eps"])
        return x * scale * params[f"model.{name}.weight"]

    def dense(x: Any, name: str) -> Any:
        return x @ params[f"model.{name}.weight"].T

    def append(past: Any, new: Any) -> Any:
        return jax.lax.dynamic_update_slice(past, new.reshape(-1, GROUPS, HEAD), (start, 0, 0))

    x, updated = params["model.embed_tokens.weight"][tokens], []
    for i, (keys, values) in enumerate(cache):
        y = norm(x, f"layers.{i}.input_layernorm")
        q, k, v = (dense(y, f"layers.{i}.self_attn.{part}_proj") for part in "qkv")
        keys, values = append(keys, rotate(k)), append(values, v)
        seen = jnp.arange(CONTEXT) <= places[:, None]
        y = jax.nn.dot_product_attention(rotate(q), keys, values, mask=seen[None])
        x += dense(y.reshape(x.shape), f"layers.{i}.self_attn.o_proj")
        y = norm(x, f"layers.{i}.post_attention_layernorm")
        y = jax.nn.silu(dense(y, f"layers.{i}.mlp.gate_proj")) * dense(y, f"layers.{i}.mlp.up_proj")
        x += dense(y, f"layers.{i}.mlp.down_proj")
        updated.append((keys, values))
    return dense(norm(x[last], "norm"), "embed_tokens").argmax(), updated


class Chat:
    def __init__(self) -> None:
        # The model computes in f32. Its weights are stored as bf16, and stay so.
        (stored,) = get_safetensors_metadata(MODEL).files_metadata.values()
        params = {
            key: jax.ShapeDtypeStruct(x.shape, np.float32) for key, x in stored.tensors.items()
        }
        cache = [np.zeros((CONTEXT, GROUPS, HEAD), np.float32) for _ in range(2 * LAYERS)]
        self.programs = {
            count: tinyhlo.compile(
                jax.jit(step, donate_argnums=4, keep_unused=True).lower(
                    params, np.zeros(count, np.int32), 0, 0, list(zip(cache[::2], cache[1::2]))
                ),
                weights=hf_hub_download(MODEL, "model.safetensors"),
            )
            for count in (1, CHUNK)
        }
        self.tokenizer = AutoTokenizer.from_pretrained(MODEL)
        self.cache, self.length = cache, 0
        self.unread = "<|im_start|>system\nYou are a helpful assistant.<|im_end|>\n"

    def read(self, tokens: list[int]) -> int:
        count = 1 if len(tokens) == 1 else CHUNK
        if self.length + len(tokens) + count > CONTEXT:
            sys.exit(f"\nThe chat has reached its limit of {CONTEXT} tokens.")
        for first in range(0, len(tokens), count):
            part = tokens[first:][:count]
            padded = part + [0] * (count - len(part))
            token, *self.cache = self.programs[count](
                padded, self.length, len(part) - 1, *self.cache
            )
            self.length += len(part)
        return int(token)

    def answer(self, question: str) -> Iterator[int]:
        self.unread += f"<|im_start|>user\n{question}<|im_end|>\n<|im_start|>assistant\n"
        token = self.read(self.tokenizer.encode(self.unread))
        self.unread = "<|im_end|>\n"
        while token != config["eos_token_id"]:
            yield token
            token = self.read([token])


if __name__ == "__main__":
    chat = Chat()
    print("> ", end="", flush=True)
    for line in sys.stdin:
        tokens, shown, start = [], 0, 0.0
        for token in chat.answer(line.strip()):
            start = start or time.perf_counter()
            tokens.append(token)
            text = chat.tokenizer.decode(tokens).rstrip("\ufffd")  # a character may be unfinished
            print(text[shown:], end="", flush=True)
            shown = len(text)
        rate = len(tokens) / (time.perf_counter() - start)
        print(f"\n[{len(tokens)} tokens, {rate:.0f} a second]\n> ", end="", flush=True)
