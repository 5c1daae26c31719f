"""GPUs, and arrays that stay on one."""

from __future__ import annotations

import math
import weakref
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from tinyhlo._arrays import Array
from tinyhlo._c import BACKENDS, Error, th


def _check(result: int | None) -> int:
    if not result:
        raise Error(th.device_error().decode(errors="replace"))
    return result


class Device:
    """A device of CUDA's or OpenCL's. Give it to `compile` as the back end."""

    def __init__(self, backend: Literal["cuda", "opencl"], index: int = 0) -> None:
        if backend not in ("cuda", "opencl"):
            raise ValueError(f"only 'cuda' and 'opencl' have devices, not {backend!r}")
        self._handle = _check(th.device_create(BACKENDS.index(backend), index))
        weakref.finalize(self, th.device_destroy, self._handle).atexit = False
        self.name: str = th.device_name(self._handle).decode(errors="replace")

    def put(self, array: ArrayLike) -> DeviceArray:
        """Copies an array to the device."""
        given = np.asarray(array)
        if given.dtype.hasobject:
            raise TypeError("an array of objects cannot go to a device")
        dense = np.asarray(given, given.dtype.newbyteorder("="), order="C")
        copy = DeviceArray(self, dense.shape, dense.dtype)
        _check(th.device_buffer_write(copy._handle, dense.ctypes.data))
        return copy

    def __repr__(self) -> str:
        return f"<tinyhlo.Device {self.name}>"


class DeviceArray:
    """An array on a device. `numpy.asarray` copies it back."""

    def __init__(self, device: Device, shape: tuple[int, ...], dtype: np.dtype[Any]) -> None:
        self.device, self.shape, self.dtype = device, shape, dtype
        size = math.prod(shape) * dtype.itemsize
        self._handle = _check(th.device_buffer_create(device._handle, size))
        weakref.finalize(self, th.device_buffer_destroy, self._handle).atexit = False

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("an array on a device can only be copied to NumPy")
        array = np.empty(self.shape, self.dtype)
        _check(th.device_buffer_read(self._handle, array.ctypes.data))
        return np.asarray(array, dtype)

    def __repr__(self) -> str:
        return f"<tinyhlo.DeviceArray {self.dtype}{list(self.shape)} on {self.device.name}>"
