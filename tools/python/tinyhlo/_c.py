"""The C API through ctypes. Handles are integers, and diagnostics become exceptions."""

import ctypes
import os
import warnings
import weakref
from collections.abc import Callable, Sequence
from typing import Any

from tinyhlo import _native

BACKENDS = ("tcc", "cc", "interp", "cuda", "opencl")  # as th_backend numbers them


class Error(Exception):
    """What tinyhlo reported, a line for each diagnostic with its place."""


class Text(ctypes.Structure):
    _fields_ = [("at", ctypes.c_char_p), ("size", ctypes.c_size_t)]


class Run(ctypes.Structure):
    """th_ints, th_types and the other runs."""

    _fields_ = [("at", ctypes.POINTER(ctypes.c_int64)), ("count", ctypes.c_int)]


class Place(ctypes.Structure):
    _fields_ = [("block", ctypes.c_void_p), ("before", ctypes.c_void_p)]


class Position(ctypes.Structure):
    _fields_ = [("file", ctypes.c_void_p)] + [
        (name, ctypes.c_int) for name in ("line", "column", "end_line", "end_column")
    ]


class OpSpec(ctypes.Structure):
    _fields_ = [("kind", ctypes.c_int), ("name", ctypes.c_char_p)] + [
        (name, Run) for name in ("operands", "results", "attrs", "regions", "successors")
    ]


Writer = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
Handler = ctypes.CFUNCTYPE(None, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p, ctypes.c_char_p)

_TYPES: dict[str, Any] = {
    "-": None,
    "b": ctypes.c_bool,
    "i": ctypes.c_int,
    "z": ctypes.c_size_t,
    "p": ctypes.c_void_p,
    "s": ctypes.c_char_p,
    "T": Text,
    "R": Run,
    "L": Place,
    "P": Position,
    "W": Writer,
    "H": Handler,
}

# The result's letter, and then those of the parameters.
_SIGNATURES = {
    "weights_create_from_file": "pps", "weights_destroy": "-p", "entry_bind_weights": "bpp",
    "context_create": "p", "context_destroy": "-p", "context_set_handler": "-pHp",
    "context_set_allow_unregistered": "-pb", "register_all": "bp", "loc_position": "Pp",
    "loc_get_file": "pP", "parse": "ppTs", "run_pipeline": "bps", "op_print": "bpiWp",
    "op_write_bytecode": "bpWp", "op_write_portable_artifact": "bpWp", "op_verify": "bp",
    "type_parse": "ppTs", "type_str": "sp", "type_element": "pp", "type_shape": "Rp",
    "type_rank": "ip", "type_get_function": "ppRR", "attr_parse": "ppTs", "attr_str": "sp",
    "attr_string": "sp", "attr_get_string": "pps", "attr_get_bool": "ppb", "attr_get_dense": "pppz",
    "attr_elements": "Rp", "attr_lookup": "pps", "op_name": "sp", "op_loc": "pp",
    "op_operands": "Rp", "op_results": "Rp", "op_attrs": "Rp", "op_attr": "pps", "op_body": "ppi",
    "op_next_nested": "ppp", "op_parent": "pp", "op_is_erased": "bp", "op_erase": "-p",
    "value_type": "pp", "value_op": "pp", "value_block": "pp", "region_create": "ppp",
    "block_create": "ppR", "block_last": "pp", "block_arguments": "Rp",
    "block_add_argument": "pppp", "at_end": "Lp", "builder_create": "pp",
    "builder_set_place": "LpL", "builder_set_loc": "-pp", "op_create": "ppp", "module_create": "pp",
    "func_create": "pppsR", "func_set_type": "-pp", "func_set_argument_attr": "-pisp",
    "entry_find": "pps", "entry_argument_types": "Rp", "compile": "ppp", "options_create": "pp",
    "options_set_backend": "-pi", "options_set_entry": "-ps", "options_set_threads": "-pi",
    "options_set_argument_shape": "-piR", "options_bind_argument": "-pip", "program_destroy": "-p",
    "program_result_count": "ip", "program_result_type": "ppi", "program_result_donor": "ipi",
    "instance_create": "ppp", "instance_destroy": "-p", "instance_error": "sp",
    "call_operand_count": "ip", "call_buffer": "ppi", "call_buffer_shape": "Rpi",
    "call_buffer_element": "spi", "call_option": "sps", "options_set_device": "-pp",
    "device_error": "s", "device_create": "pii", "device_destroy": "-p", "device_name": "sp",
    "device_buffer_create": "ppz", "device_buffer_destroy": "-p", "device_buffer_write": "bpp",
    "device_buffer_read": "bpp",
}


class _Api:
    """The functions, without their prefix. Only the slow ones let go of the GIL."""

    def __getattr__(self, name: str) -> Any:
        is_slow = name in ("compile", "parse", "run_pipeline") or name.startswith("device_")
        loader = ctypes.CDLL if is_slow else ctypes.PyDLL
        function = loader(_native.__file__)["th_" + name]
        function.restype, *parameters = (_TYPES[letter] for letter in _SIGNATURES[name])
        function.argtypes = parameters
        setattr(self, name, function)
        return function


th = _Api()


def text(data: bytes) -> Text:
    return Text(data, len(data))


def run(items: Sequence[int]) -> Run:
    return Run((ctypes.c_int64 * len(items))(*items), len(items))


def items(given: Run, width: int = 1) -> list[int]:
    return list(given.at[: given.count * width]) if given.count else []


def describe_place(location: int) -> str:
    """As in "model.py:3:8", or empty."""
    at = th.loc_position(location)
    file = os.fsdecode(th.attr_string(at.file)) if at.file else ""
    return f"{file}:{at.line}:{at.column}" if file and at.line else file


class Context:
    """Owns IR, which lasts as long as it does."""

    def __init__(self) -> None:
        self.handle: int = th.context_create()
        if not self.handle:
            raise MemoryError
        self.close = weakref.finalize(self, th.context_destroy, self.handle)
        self.close.atexit = False  # a daemon thread may still be using it
        reported: list[tuple[str, str]] = []

        def keep(data: int, severity: int, location: int, message: bytes) -> None:
            kind = ("error", "warning", "remark", "note")[severity]
            parts = describe_place(location), kind, message.decode(errors="replace")
            reported.append((kind, ": ".join(filter(None, parts))))

        self._reported = reported
        self._handler = Handler(keep)
        th.context_set_handler(self.handle, self._handler, None)
        self.check(th.register_all(self.handle))

    def check(self, result: int | None) -> int:
        """Raises what was reported if a call gave NULL or false."""
        reported = self._reported[:]
        self._reported.clear()
        if not result:
            raise Error("\n".join(line for _, line in reported))
        for kind, line in reported:
            if kind == "warning":
                warnings.warn(line, stacklevel=3)
        return result

    def written(self, write: Callable[[Any], Any]) -> bytes:
        parts: list[bytes] = []
        self.check(write(Writer(lambda _, at, size: parts.append(ctypes.string_at(at, size)))))
        return b"".join(parts)

    def parse_type(self, source: str) -> int:
        return self.check(th.type_parse(self.handle, text(source.encode()), b"<type>"))

    def parse_attr(self, source: str) -> int:
        return self.check(th.attr_parse(self.handle, text(source.encode()), b"<attribute>"))
