"""Compiles StableHLO in milliseconds, and calls it on NumPy arrays."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from tinyhlo._c import Error
    from tinyhlo.builder import Builder
    from tinyhlo.device import Device, DeviceArray
    from tinyhlo.function import Function, compile
    from tinyhlo.ir import Module, Op, Value, parse

__all__ = [
    "Builder", "Device", "DeviceArray", "Error", "Function", "Module", "Op", "Value", "compile",
    "parse",
]

_HOMES = {
    "Error": "_c", "Builder": "builder", "Device": "device", "DeviceArray": "device",
    "Function": "function", "compile": "function",
}


# JAX imports this package whether it is wanted or not, so nothing is loaded before it is used.
def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'tinyhlo' has no attribute {name!r}")
    globals()[name] = getattr(importlib.import_module("tinyhlo." + _HOMES.get(name, "ir")), name)
    return globals()[name]
