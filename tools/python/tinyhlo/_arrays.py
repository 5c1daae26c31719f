"""NumPy's view of tinyhlo's types and buffers."""

from collections.abc import Sequence
from typing import Any

import ml_dtypes
import numpy as np
from numpy.typing import DTypeLike, NDArray

from tinyhlo._c import Error, items, th

Array = NDArray[Any]
Shape = tuple[int | None, ...]  # None is a dynamic size

_NAMES = {
    "i1": "bool",
    "bf16": "bfloat16",
    "complex<f32>": "complex64",
    "complex<f64>": "complex128",
    **{f"f{width}": f"float{width}" for width in (16, 32, 64)},
    **{
        f"{sign}i{width}": f"{sign}int{width}"
        for sign in ("", "u")
        for width in (2, 4, 8, 16, 32, 64)
    },
    **{
        f"f{name[0]}{name[1:].upper()}": f"float{name[0]}_{name[1:]}"
        for name in "8e3m4 8e4m3 8e4m3fn 8e4m3fnuz 8e4m3b11fnuz 8e5m2 8e5m2fnuz 8e8m0fnu 6e2m3fn "
        "6e3m2fn 4e2m1fn".split()
    },
}
_DTYPES = {element: np.dtype(getattr(ml_dtypes, name, name)) for element, name in _NAMES.items()}
_ELEMENTS = {dtype: element for element, dtype in _DTYPES.items()}
_DTYPES["index"] = np.dtype(np.int64)


def dtype_of(element: bytes) -> np.dtype[Any]:
    name = element.decode()
    if name not in _DTYPES:
        raise Error(f"NumPy has no dtype for {name}")
    return _DTYPES[name]


def tensor_text(shape: Sequence[int | None], dtype: DTypeLike) -> str:
    if np.dtype(dtype) not in _ELEMENTS:
        raise TypeError(f"tinyhlo has no type for {np.dtype(dtype)}")
    sizes = "".join("?x" if size is None else f"{size:d}x" for size in shape)
    return f"tensor<{sizes}{_ELEMENTS[np.dtype(dtype)]}>"


def shape_of(tensor_type: int) -> Shape:
    return tuple(None if size < 0 else size for size in items(th.type_shape(tensor_type)))


def element_of(tensor_type: int) -> np.dtype[Any]:
    return dtype_of(th.type_str(th.type_element(tensor_type)))


class _Memory:
    def __init__(self, interface: dict[str, object], owner: object) -> None:
        self.__array_interface__ = interface
        self.owner = owner


def view(address: int, shape: Sequence[int], dtype: np.dtype[Any], owner: object = None) -> Array:
    """A writable array of the memory at `address`, which keeps `owner` alive."""
    if 0 in shape:
        return np.empty(shape, dtype)
    interface = {"data": (address, False), "shape": tuple(shape), "typestr": f"V{dtype.itemsize}"}
    return np.asarray(_Memory({"version": 3, **interface}, owner)).view(dtype)
