"""Compiling a program, and calling it on arrays."""

from __future__ import annotations

import collections
import ctypes
import json
import os
import threading
import weakref
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from tinyhlo import _arrays, _native, ir
from tinyhlo._arrays import Array
from tinyhlo._c import BACKENDS, Context, Error, items, run, th
from tinyhlo.device import Device, DeviceArray

Backend = Literal["tcc", "cc", "interp", "cuda", "opencl"]
_MOST_SHAPES = 64  # how many compiled programs a function keeps
_IGNORED = np.empty(0)


class _Parameter(NamedTuple):
    shape: _arrays.Shape | None  # None for any rank
    dtype: np.dtype[Any]
    text: str

    def accept(self, given: ArrayLike, label: int) -> Array:
        """The same array if it is laid out rightly, else a copy that is."""
        array = np.asarray(given)
        if array.dtype != self.dtype:
            # Only Python's own numbers are converted: they have no width that could be lost.
            is_weak = not hasattr(given, "dtype") and np.can_cast(array.dtype, _widest(self.dtype))
            if not is_weak and array.dtype != self.dtype.newbyteorder():
                raise TypeError(f"argument {label} must be {self.dtype}, but is {array.dtype}")
            array = np.asarray(given, self.dtype)
        if array.shape != self.shape and not self._fits(array.shape):
            raise ValueError(f"argument {label} must be {self.text}, but has shape {array.shape}")
        flags = array.flags
        return array if flags.c_contiguous and flags.aligned else array.copy()

    def accept_on(self, device: Device, given: ArrayLike, label: int) -> DeviceArray:
        if not isinstance(given, DeviceArray):
            return device.put(self.accept(given, label))
        if given.device is not device:
            raise ValueError(f"argument {label} is on another device than the program")
        if given.dtype != self.dtype:
            raise TypeError(f"argument {label} must be {self.dtype}, but is {given.dtype}")
        if not self._fits(given.shape):
            raise ValueError(f"argument {label} must be {self.text}, but has shape {given.shape}")
        return given

    def _fits(self, shape: tuple[int, ...]) -> bool:
        return self.shape is None or (
            len(shape) == len(self.shape)
            and all(wanted in (None, size) for wanted, size in zip(self.shape, shape))
        )


def _widest(dtype: np.dtype[Any]) -> type:
    return {"b": bool, "c": complex}.get(dtype.kind, int if "int" in dtype.name else float)


def _overlapping(arrays: list[Array]) -> set[int]:
    """Which of these contiguous arrays share memory with another."""
    starts = [(each.ctypes.data, place) for place, each in enumerate(arrays) if each.size]
    found, furthest, reach = set(), 0, 0
    for start, place in sorted(starts):
        if start < reach:
            found |= {place, furthest}
        if start + arrays[place].nbytes > reach:
            furthest, reach = place, start + arrays[place].nbytes
    return found


class _Program:
    """A function compiled for one set of shapes, with an instance for each thread in it."""

    def __init__(self, handle: int) -> None:
        self._handle = handle
        self._idle: list[int] = []
        weakref.finalize(self, _Program._destroy, handle, self._idle).atexit = False
        self._results = []
        for index in range(th.program_result_count(handle)):
            tensor = th.program_result_type(handle, index)
            shape = tuple(items(th.type_shape(tensor)))
            donor = th.program_result_donor(handle, index)
            self._results.append((shape, _arrays.element_of(tensor), donor))
        self._donors = [donor for _, _, donor in self._results if donor >= 0]

    @staticmethod
    def _destroy(handle: int, instances: list[int]) -> None:
        for instance in instances:
            th.instance_destroy(instance)
        th.program_destroy(handle)

    def call(self, arguments: list[Array]) -> tuple[Array, ...]:
        # The program writes to a donor, so one that is read-only or is another argument is copied.
        donors = {place for place in self._donors if arguments[place] is not _IGNORED}
        shared = _overlapping(arguments) if donors else set()
        for place in donors:
            if place in shared or not arguments[place].flags.writeable:
                arguments[place] = arguments[place].copy()
        results = tuple(
            arguments[donor].reshape(shape) if donor in donors else np.empty(shape, dtype)
            for shape, dtype, donor in self._results
        )
        self._run(_native.call, len(arguments), (*arguments, *results))
        return results

    def call_on(self, device: Device, arguments: list[Any]) -> tuple[DeviceArray, ...]:
        def is_free(donor: int, shape: tuple[int, ...]) -> bool:
            given = arguments[donor] if donor >= 0 else _IGNORED
            return given is not _IGNORED and given.shape == shape and uses[id(given)] == 1

        uses = collections.Counter(map(id, arguments))
        results = tuple(
            arguments[donor] if is_free(donor, shape) else DeviceArray(device, shape, dtype)
            for shape, dtype, donor in self._results
        )
        handles = [None if each is _IGNORED else each._handle for each in (*arguments, *results)]
        buffers = (ctypes.c_void_p * len(handles))(*handles)
        self._run(_native.call_on_device, len(arguments), ctypes.addressof(buffers))
        return results

    def _run(self, call: Callable[[int, int, Any], bool], count: int, buffers: object) -> None:
        try:
            instance = self._idle.pop()
        except IndexError:
            instance = th.instance_create(self._handle, None)
        if not instance:
            raise MemoryError
        try:
            succeeded = call(instance, count, buffers)
        except BaseException:
            th.instance_destroy(instance)  # a cancel that came too late would stop its next call
            raise
        message = None if succeeded else th.instance_error(instance)
        self._idle.append(instance)
        if message is not None:
            raise Error(message.decode(errors="replace"))


class _Source(NamedTuple):
    data: bytes
    name: bytes
    # For each argument that a caller counts, the program's; or None if JAX found it unused.
    places: Sequence[int | None] | None = None
    constants: Sequence[ArrayLike] = ()  # the program's first arguments, where JAX hoists them


def _places(count: int, kept: Collection[int], first: int) -> list[int | None]:
    numbers = {index: first + place for place, index in enumerate(sorted(kept))}
    return [numbers.get(index) for index in range(count)]


def _source_of(source: Any) -> _Source:
    if isinstance(source, ir.Module):
        return _Source(source.to_bytecode(), b"<module>")
    if hasattr(source, "mlir_module_serialized"):  # an Exported
        places = _places(
            len(source.in_avals), source.module_kept_var_idx, len(source.platforms) > 1
        )
        return _Source(bytes(source.mlir_module_serialized), b"<export>", places)
    if hasattr(source, "compiler_ir"):  # a Lowered
        constants = getattr(source._lowering, "const_args", ())
        first = len(constants)
        count = first + source.in_tree.num_leaves
        places = _places(count, source._lowering.compile_args["kept_var_idx"], 0)
        data = source.as_text(debug_info=True).encode()
        return _Source(data, b"<lowered>", places[first:], constants)
    return _Source(*ir.read(source))


class _Weights:
    """An open file of weights. Functions that bind the same file share it, and what they pack."""

    _open: weakref.WeakValueDictionary[object, _Weights] = weakref.WeakValueDictionary()

    def __init__(self, path: Path) -> None:
        context = Context()
        self.handle = context.check(th.weights_create_from_file(context.handle, os.fsencode(path)))
        weakref.finalize(self, th.weights_destroy, self.handle).atexit = False

    @classmethod
    def at(cls, path: Path) -> _Weights:
        opened = cls(path)  # first, so that a bad file gets the library's own message
        files = [path]
        with path.open("rb") as file:
            start = file.read(8)
        if b"\0" not in start:  # the text of an index
            shards = set(json.loads(path.read_bytes())["weight_map"].values())
            files += [path.parent / shard for shard in sorted(shards)]
        key = tuple((s.st_dev, s.st_ino, s.st_size, s.st_ctime_ns) for s in map(os.stat, files))
        return cls._open.setdefault(key, opened)


class Function:
    """A compiled program: takes arrays, and returns a tuple of arrays. Threads may share it."""

    def __init__(
        self,
        source: _Source,
        entry: str | None,
        weights: str | os.PathLike[str] | None,
        bind: Mapping[int, ArrayLike],
        donate: Collection[int],
        backend: Backend | Device,
        threads: int,
    ) -> None:
        if not isinstance(backend, Device) and backend not in BACKENDS:
            raise ValueError(f"the back end must be one of {BACKENDS}, not {backend!r}")
        self._backend = Device(backend) if backend == "cuda" or backend == "opencl" else backend
        self.device = self._backend if isinstance(self._backend, Device) else None
        self._entry = entry.encode() if entry else None
        self._threads = threads
        self._data, self._name = source.data, source.name
        self._weights = None if weights is None else _Weights.at(Path(weights))
        module, function, survivors = self._parse()
        self._parameters = [
            _Parameter(
                _arrays.shape_of(tensor)
                if th.type_rank(tensor) >= 0
                or not th.type_str(tensor).startswith((b"tensor", b"memref"))
                else None,
                _arrays.element_of(tensor),
                th.type_str(tensor).decode(),
            )
            for tensor in items(th.entry_argument_types(function))
        ]
        places = source.places
        if places is None:
            places = range(_has_platform_index(function), len(self._parameters))
        elif weights is not None:
            places = [survivors.index(place) for place in places if place in survivors]
        for index in (*bind, *donate):
            if not 0 <= index < len(places):
                raise IndexError(f"there is no argument {index}: the program takes {len(places)}")
        self._places = [place for index, place in enumerate(places) if index not in bind]
        self._donors = [places[index] for index in donate]
        self._bound = {
            place: self._parameters[place].accept(array, index)
            for index, place, array in (
                *((0, survivors.index(old), each) for old, each in enumerate(source.constants)),
                *((index, places[index], array) for index, array in bind.items()),
            )
            if place is not None
        }
        self._dynamic = [
            place
            for place, parameter in enumerate(self._parameters)
            if (parameter.shape is None or None in parameter.shape) and place in self._places
        ]
        self._programs: dict[tuple[tuple[int, ...], ...], _Program] = {}
        self._lock = threading.Lock()
        if self._dynamic:
            # They are needed again for each shape, and the caller may change the originals.
            self._bound = {place: array.copy() for place, array in self._bound.items()}
        else:
            self._programs[()] = self._compile(module, function, ())
            self._bound, self._data = {}, b""

    def _parse(self) -> tuple[ir.Module, int, list[int]]:
        """The module, its entry, and the places that the arguments had before weights took some."""
        module = ir.parse_named(self._data, self._name)
        function = module._context.check(th.entry_find(module._handle, self._entry))
        before = _arguments_of(function)
        if self._weights:
            module._context.check(th.entry_bind_weights(function, self._weights.handle))
        after = set(_arguments_of(function))
        return module, function, [place for place, each in enumerate(before) if each in after]

    def _compile(
        self, module: ir.Module, function: int, shapes: Sequence[Sequence[int]]
    ) -> _Program:
        context = module._context
        options = context.check(th.options_create(context.handle))
        th.options_set_entry(options, self._entry)
        if isinstance(self._backend, Device):
            th.options_set_device(options, self._backend._handle)
        else:
            th.options_set_backend(options, BACKENDS.index(self._backend))
        th.options_set_threads(options, self._threads)
        for place, shape in zip(self._dynamic, shapes):
            th.options_set_argument_shape(options, place, run(shape))
        for place, array in self._bound.items():
            th.options_set_argument_shape(options, place, run(array.shape))
            th.options_bind_argument(options, place, array.ctypes.data)
        for index in _unflattened(function, self._donors):
            th.func_set_argument_attr(
                function, index, b"jax.buffer_donor", th.attr_get_bool(context.handle, True)
            )
        try:
            return _Program(context.check(th.compile(module._handle, options)))
        finally:
            context.close()

    def _program_for(self, shapes: tuple[tuple[int, ...], ...]) -> _Program:
        with self._lock:
            if shapes not in self._programs:
                if len(self._programs) == _MOST_SHAPES:
                    del self._programs[next(iter(self._programs))]
                self._programs[shapes] = self._compile(*self._parse()[:2], shapes)
            return self._programs[shapes]

    def __call__(self, *arrays: ArrayLike) -> tuple[Any, ...]:
        if len(arrays) != len(self._places):
            raise TypeError(f"the program takes {len(self._places)} arrays, but got {len(arrays)}")
        device = self.device
        if device and not any(isinstance(each, DeviceArray) for each in arrays):
            device = None
        arguments: list[Any] = [_IGNORED] * len(self._parameters)
        for label, place in enumerate(self._places):
            if place is not None and device:
                arguments[place] = self._parameters[place].accept_on(device, arrays[label], label)
            elif place is not None:
                arguments[place] = self._parameters[place].accept(arrays[label], label)
        shapes = tuple([arguments[place].shape for place in self._dynamic])
        program = self._programs.get(shapes) or self._program_for(shapes)
        return program.call_on(device, arguments) if device else program.call(arguments)


def _arguments_of(function: int) -> list[int]:
    return items(th.block_arguments(th.op_body(function, 0)))


def _has_platform_index(function: int) -> bool:
    dictionaries = th.op_attr(function, b"arg_attrs")
    first = items(th.attr_elements(dictionaries))[:1] if dictionaries else []
    name = first and th.attr_lookup(first[0], b"jax.global_constant")
    return bool(name) and th.attr_str(name) == b'"_platform_index"'


def _unflattened(function: int, places: Sequence[int | None]) -> list[int]:
    """The function's own numbers for arguments, which count tokens too."""
    types = [th.type_str(th.value_type(each)) for each in _arguments_of(function)]
    if places and any(each.startswith(b"tuple") for each in types):
        raise Error("a function that takes a tuple cannot be given donors")
    numbers = [index for index, each in enumerate(types) if not each.endswith(b".token")]
    return [numbers[place] for place in places if place is not None]


def compile(
    source: str | bytes | os.PathLike[str] | ir.Module | Any,
    *,
    entry: str | None = None,
    weights: str | os.PathLike[str] | None = None,
    bind: Mapping[int, ArrayLike] | None = None,
    donate: Collection[int] = (),
    backend: Backend | Device = "tcc",
    threads: int = 0,
) -> Function:
    """Compiles text, bytecode, a file of either, a Module, or JAX's Lowered or Exported.

    `weights` is a .safetensors or .npz file, whose arrays take the place of arguments by name. The
    other arguments are numbered from 0, with JAX's pytrees flattened. Those in `bind` become
    constants, which calls leave out. One in `donate` may be overwritten, and returned as a result.
    A program with dynamic shapes is compiled at the first call with each set of them.
    On a GPU, the results are DeviceArrays if any argument is one.
    """
    return Function(_source_of(source), entry, weights, bind or {}, donate, backend, threads)
