"""Runs StableHLO on NumPy arrays, through ctypes and libtinyhlo.so."""
import ctypes
import weakref
from contextlib import ExitStack
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t
from ctypes import c_void_p as handle
from typing import Any, Sequence

import numpy
from numpy.typing import NDArray


class Text(ctypes.Structure):
    _fields_ = [("at", c_char_p), ("size", c_size_t)]


class Ints(ctypes.Structure):
    _fields_ = [("at", POINTER(c_int64)), ("count", c_int)]


class Position(ctypes.Structure):
    _fields_ = [("file", handle), ("line", c_int), ("column", c_int), ("end", c_int * 2)]


Handler = ctypes.CFUNCTYPE(None, handle, c_int, handle, c_char_p)

# The result of each function, then its arguments.
SIGNATURES: dict[str, list[Any]] = {
    "th_context_create": [handle],
    "th_context_destroy": [None, handle],
    "th_context_set_handler": [None, handle, Handler, handle],
    "th_loc_position": [Position, handle],
    "th_register_compiler": [c_bool, handle],
    "th_parse": [handle, handle, Text, c_char_p],
    "th_options_create": [handle, handle],
    "th_options_set_argument_shape": [None, handle, c_int, Ints],
    "th_compile": [handle, handle, handle],
    "th_program_destroy": [None, handle],
    "th_program_argument_count": [c_int, handle],
    "th_program_argument_type": [handle, handle, c_int],
    "th_program_result_count": [c_int, handle],
    "th_program_result_type": [handle, handle, c_int],
    "th_type_shape": [Ints, handle],
    "th_type_element": [handle, handle],
    "th_type_str": [c_char_p, handle],
    "th_instance_create": [handle, handle, handle],
    "th_instance_destroy": [None, handle],
    "th_instance_call": [c_bool, handle, POINTER(handle), POINTER(handle)],
}

DTYPES = {"i1": "bool", "complex<f32>": "complex64", "complex<f64>": "complex128"}
DTYPES |= {f"f{bits}": f"float{bits}" for bits in (16, 32, 64)}
DTYPES |= {f"{u}i{bits}": f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)}

library = ctypes.CDLL("libtinyhlo.so.0")
for name, (result, *arguments) in SIGNATURES.items():
    getattr(library, name).restype = result
    getattr(library, name).argtypes = arguments


def describe(tensor_type: int) -> tuple[tuple[int, ...], str]:
    """The shape and the dtype of a tensor type."""
    shape = library.th_type_shape(tensor_type)
    element = library.th_type_str(library.th_type_element(tensor_type)).decode()
    if element not in DTYPES:
        raise TypeError(f"NumPy has no {element}")
    return tuple(shape.at[:shape.count]), DTYPES[element]


def addresses(arrays: Sequence[NDArray[Any]]) -> Any:
    return (handle * len(arrays))(*(array.ctypes.data for array in arrays))


class Function:
    """A module's entry function, compiled for arguments of the given shapes. For one thread."""

    def __init__(self, text: str, *shapes: Sequence[int]) -> None:
        messages: list[str] = []

        def keep(data: int, severity: int, location: int, message: bytes) -> None:
            line = library.th_loc_position(location).line
            messages.append((f"line {line}: " if line else "") + message.decode(errors="replace"))

        self._messages, self._handler = messages, Handler(keep)
        self._cleanup = ExitStack()
        weakref.finalize(self, self._cleanup.close)
        context = self._own(library.th_context_create(), library.th_context_destroy)
        library.th_context_set_handler(context, self._handler, None)
        self._check(library.th_register_compiler(context))
        source = text.encode()
        module = self._check(library.th_parse(context, Text(source, len(source)), b"text"))

        options = library.th_options_create(context)
        for index, shape in enumerate(shapes):
            sizes = (c_int64 * len(shape))(*shape)
            library.th_options_set_argument_shape(options, index, Ints(sizes, len(shape)))
        program = self._own(library.th_compile(module, options), library.th_program_destroy)
        self._instance = self._own(library.th_instance_create(program, None),
                                   library.th_instance_destroy)
        self.arguments = [describe(library.th_program_argument_type(program, index))
                          for index in range(library.th_program_argument_count(program))]
        self.results = [describe(library.th_program_result_type(program, index))
                        for index in range(library.th_program_result_count(program))]

    def __call__(self, *arrays: NDArray[Any]) -> list[NDArray[Any]]:
        given = [(array.shape, str(array.dtype)) for array in arrays]
        if given != self.arguments:
            raise TypeError(f"expected {self.arguments}, but got {given}")
        # A donated argument may be written, so each is a copy.
        inputs = [numpy.array(array, order="C") for array in arrays]
        outputs = [numpy.empty(shape, dtype) for shape, dtype in self.results]
        self._messages.clear()
        self._check(library.th_instance_call(self._instance, addresses(inputs), addresses(outputs)))
        return outputs

    def _check(self, result: int) -> int:
        if not result:
            raise RuntimeError("\n".join(self._messages) or "out of memory")
        return result

    def _own(self, made: int, destroy: Any) -> int:
        self._cleanup.callback(destroy, self._check(made))
        return made
