"""Writes weights and an input for narrow.mlir. All its sums are exact, in any order."""
import numpy as np

random = np.random.default_rng(0)
for name in ("one", "two"):
    np.savez(name, q=random.integers(-128, 128, (208, 4, 32), np.int8),
             scale=(2.0 ** random.integers(-1, 2, (208, 4))).astype(np.float16),
             table=random.integers(-128, 128, (208, 128), np.int8))
np.save("x", random.integers(-128, 128, (7, 128), np.int8))
