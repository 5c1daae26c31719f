"""Well-known networks at batch 1, as ONNX graphs with random weights, and JAX's reading of them."""

from dataclasses import dataclass, field
from typing import Any, Callable

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from workload import Array, rand


@dataclass
class Value:
    name: str
    shape: tuple[int, ...]


@dataclass
class Node:
    kind: str  # ONNX's name for the op
    inputs: list[str]
    attributes: dict[str, Any]
    output: str


def convolve(x: Array, w: Array, b: Array, strides: Any, pads: Any, group: int) -> Array:
    y = lax.conv_general_dilated(x, w, strides, [pads[::2], pads[1::2]], feature_group_count=group)
    return y + b[:, None, None]


def max_pool(x: Array, kernel_shape: Any, strides: Any, pads: Any) -> Array:
    padding = [(0, 0), (0, 0), pads[::2], pads[1::2]]
    return lax.reduce_window(x, -jnp.inf, lax.max, (1, 1, *kernel_shape), (1, 1, *strides), padding)


IN_JAX: dict[str, Callable[..., Array]] = {
    "Add": jnp.add,
    "Clip": jnp.clip,
    "Conv": convolve,
    "Gelu": lambda x: jax.nn.gelu(x, approximate=False),
    "GlobalAveragePool": lambda x: x.mean((2, 3), keepdims=True),
    "LayerNormalization": lambda x, scale, b: jax.nn.standardize(x, epsilon=1e-5) * scale + b,
    "MatMul": jnp.matmul,
    "MaxPool": max_pool,
    "Mul": jnp.multiply,
    "Relu": jax.nn.relu,
    "Reshape": jnp.reshape,
    "Sigmoid": jax.nn.sigmoid,
    "Softmax": jax.nn.softmax,
    "Transpose": lambda x, perm: x.transpose(perm),
}


@dataclass
class Graph:
    """Its input is named "x", and its result is that of its last node."""

    nodes: list[Node] = field(default_factory=list)
    weights: dict[str, Array] = field(default_factory=dict)
    literals: dict[str, Array] = field(default_factory=dict)

    def weight(self, fan_in: int, *shape: int) -> Value:
        name = f"weight{len(self.weights):04}"
        self.weights[name] = rand(*shape, scale=fan_in**-0.5)
        return Value(name, shape)

    def add(self, kind: str, *inputs: Any, **attributes: Any) -> Value:
        """An input is a value, a float, or a shape."""
        names, examples = [], []
        for each in inputs:
            if isinstance(each, Value):
                names.append(each.name)
                examples.append(jax.ShapeDtypeStruct(each.shape, np.float32))
            else:
                names.append(f"literal{len(self.literals)}")
                dtype = np.float32 if isinstance(each, float) else np.int64
                self.literals[names[-1]] = np.array(each, dtype)
        node = Node(kind, names, attributes, f"value{len(self.nodes)}")
        self.nodes.append(node)
        variables = [name for name in names if name not in self.literals]
        result = jax.eval_shape(lambda *x: self._apply(node, dict(zip(variables, x))), *examples)
        return Value(node.output, result.shape)

    def _apply(self, node: Node, values: dict[str, Array]) -> Array:
        inputs = [values[name] if name in values else self.literals[name] for name in node.inputs]
        return IN_JAX[node.kind](*inputs, **node.attributes)

    def evaluate(self, weights: dict[str, Array], x: Array) -> Array:
        values = {"x": x, **weights}
        for node in self.nodes:
            values[node.output] = self._apply(node, values)
        return values[self.nodes[-1].output]

    def conv(
        self, x: Value, channels: int, size: int = 1, stride: int = 1, group: int = 1
    ) -> Value:
        inner = x.shape[1] // group
        w, b = self.weight(inner * size**2, channels, inner, size, size), self.weight(100, channels)
        return self.add("Conv", x, w, b, strides=(stride,) * 2, pads=(size // 2,) * 4, group=group)

    def dense(self, x: Value, width: int) -> Value:
        product = self.add("MatMul", x, self.weight(x.shape[-1], x.shape[-1], width))
        return self.add("Add", product, self.weight(100, width))

    def norm(self, x: Value) -> Value:
        width = x.shape[-1]
        return self.add("LayerNormalization", x, self.weight(1, width), self.weight(100, width))

    def classify(self, x: Value) -> Value:
        return self.dense(self.add("Reshape", self.add("GlobalAveragePool", x), (1, -1)), 1000)


def resnet(g: Graph, x: Value, depths: tuple[int, ...], has_bottlenecks: bool) -> Value:
    x = g.add("Relu", g.conv(x, 64, 7, 2))
    x = g.add("MaxPool", x, kernel_shape=(3, 3), strides=(2, 2), pads=(1,) * 4)
    for stage, depth in enumerate(depths):
        width = 64 << stage
        for stride in [2 if stage else 1] + [1] * (depth - 1):
            y = g.add("Relu", g.conv(x, width)) if has_bottlenecks else x
            y = g.add("Relu", g.conv(y, width, 3, stride))
            y = g.conv(y, 4 * width) if has_bottlenecks else g.conv(y, width, 3)
            shortcut = x if x.shape == y.shape else g.conv(x, y.shape[1], 1, stride)
            x = g.add("Relu", g.add("Add", y, shortcut))
    return g.classify(x)


def mobile(g: Graph, x: Value, is_efficientnet: bool) -> Value:
    """MobileNetV2, or EfficientNet-B0: SiLU, wider windows, and squeeze-and-excitation."""

    def activate(y: Value) -> Value:
        if is_efficientnet:
            return g.add("Mul", y, g.add("Sigmoid", y))
        return g.add("Clip", y, 0.0, 6.0)

    stages = zip(
        (16, 24, 40, 80, 112, 192, 320) if is_efficientnet else (16, 24, 32, 64, 96, 160, 320),
        (1, 2, 2, 3, 3, 4, 1) if is_efficientnet else (1, 2, 3, 4, 3, 3, 1),
        (3, 3, 5, 3, 5, 5, 3) if is_efficientnet else (3,) * 7,
        (1, 2, 2, 2, 1, 2, 1),
    )
    x = activate(g.conv(x, 32, 3, 2))
    for width, depth, size, first_stride in stages:
        for stride in [first_stride] + [1] * (depth - 1):
            y = x if width == 16 else activate(g.conv(x, 6 * x.shape[1]))
            y = activate(g.conv(y, y.shape[1], size, stride, group=y.shape[1]))
            if is_efficientnet:
                squeezed = activate(g.conv(g.add("GlobalAveragePool", y), x.shape[1] // 4))
                y = g.add("Mul", y, g.add("Sigmoid", g.conv(squeezed, y.shape[1])))
            y = g.conv(y, width)
            x = g.add("Add", x, y) if x.shape == y.shape else y
    return g.classify(activate(g.conv(x, 1280)))


def transformer(g: Graph, x: Value, layers: int, heads: int) -> Value:
    _, length, width = x.shape

    def project(y: Value, *order: int) -> Value:
        return g.add("Transpose", g.add("Reshape", g.dense(y, width), (1, length, heads, -1)),
                     perm=order)

    for _ in range(layers):
        scores = g.add("MatMul", project(x, 0, 2, 1, 3), project(x, 0, 2, 3, 1))
        shares = g.add("Softmax", g.add("Mul", scores, (heads / width) ** 0.5))
        y = g.add("Transpose", g.add("MatMul", shares, project(x, 0, 2, 1, 3)), perm=(0, 2, 1, 3))
        x = g.norm(g.add("Add", x, g.dense(g.add("Reshape", y, x.shape), width)))
        x = g.norm(g.add("Add", x, g.dense(g.add("Gelu", g.dense(x, 4 * width)), width)))
    return x


IMAGE = (1, 3, 224, 224)
# The shape of each network's input, and what builds it.
NETWORKS: dict[str, tuple[tuple[int, ...], Callable[[Graph, Value], Value]]] = {
    "resnet18": (IMAGE, lambda g, x: resnet(g, x, (2, 2, 2, 2), False)),
    "resnet50": (IMAGE, lambda g, x: resnet(g, x, (3, 4, 6, 3), True)),
    "mobilenet_v2": (IMAGE, lambda g, x: mobile(g, x, False)),
    "efficientnet_b0": (IMAGE, lambda g, x: mobile(g, x, True)),
    "minilm_16": ((1, 16, 384), lambda g, x: transformer(g, x, 6, 12)),
    "bert_base_128": ((1, 128, 768), lambda g, x: transformer(g, x, 12, 12)),
    "vit_small_197": ((1, 197, 384), lambda g, x: transformer(g, x, 12, 6)),
    "whisper_tiny_1500": ((1, 1500, 384), lambda g, x: transformer(g, x, 4, 6)),
}
