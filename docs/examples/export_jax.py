"""Exports one JAX function twice: for fixed shapes, and for any batch size."""
from pathlib import Path
from typing import Any

import jax
import numpy as np


def predict(weights: Any, x: Any) -> Any:
    return jax.nn.softmax(x @ weights)


weights = np.linspace(-1, 1, 12, dtype=np.float32).reshape(4, 3)
x = np.linspace(0, 1, 8, dtype=np.float32).reshape(2, 4)
np.save("weights.npy", weights)
np.save("x.npy", x)
print(predict(weights, x))

Path("fixed.mlir").write_text(jax.jit(predict).lower(weights, x).as_text(), encoding="utf-8")

any_batch = jax.ShapeDtypeStruct(jax.export.symbolic_shape("batch, 4"), np.float32)
exported = jax.export.export(jax.jit(predict))(weights, any_batch)
Path("any_batch.mlir").write_text(exported.mlir_module(), encoding="utf-8")
