"""Runs layer.mlir, which export.py made, and compares it with NumPy."""
from pathlib import Path

import numpy
import tinyhlo

random = numpy.random.default_rng(0)
x = random.standard_normal((5, 8), dtype=numpy.float32)
weights = random.standard_normal((8, 4), dtype=numpy.float32)

layer = tinyhlo.Function(Path(__file__).with_name("layer.mlir").read_text(), x.shape)
y, active = layer(x, weights)

numpy.testing.assert_allclose(y, numpy.tanh(x @ weights), atol=1e-5)
numpy.testing.assert_array_equal(active, (x @ weights > 0).sum(axis=1))
print(layer.arguments, "->", layer.results)
