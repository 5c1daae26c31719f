"""Parsing, walking, transforming and printing IR."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tinyhlo import _arrays
from tinyhlo._c import Context, Error, describe_place, items, text, th


class _Handle:
    """Equal to any other handle of the same thing, whose context it keeps alive."""

    def __init__(self, context: Context, handle: int) -> None:
        self._context = context
        self._handle = handle

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Handle) and self._handle == other._handle

    def __hash__(self) -> int:
        return self._handle


class Value(_Handle):
    """The result of an op, or the argument of a block."""

    @property
    def type(self) -> str:
        return str(th.type_str(th.value_type(self._handle)).decode())

    @property
    def shape(self) -> _arrays.Shape:
        return _arrays.shape_of(th.value_type(self._handle))

    @property
    def dtype(self) -> np.dtype[Any]:
        return _arrays.element_of(th.value_type(self._handle))

    @property
    def op(self) -> Op | None:
        """The op that it is a result of."""
        handle = th.value_op(self._handle)
        return Op(self._context, handle) if handle else None

    def __repr__(self) -> str:
        return f"<Value of {self.type}>"


class Op(_Handle):
    """An operation. Once a pass has erased it, using it raises Error."""

    def _live(self) -> int:
        if th.op_is_erased(self._handle):
            raise Error("the op has been erased")
        return self._handle

    def _values(self, handles: list[int]) -> tuple[Value, ...]:
        return tuple(Value(self._context, handle) for handle in handles)

    @property
    def name(self) -> str:
        return str(th.op_name(self._live()).decode())

    @property
    def location(self) -> str:
        return describe_place(th.op_loc(self._live()))

    @property
    def operands(self) -> tuple[Value, ...]:
        return self._values(items(th.op_operands(self._live())))

    @property
    def results(self) -> tuple[Value, ...]:
        return self._values(items(th.op_results(self._live())))

    @property
    def attributes(self) -> dict[str, str]:
        """The text of each, by name."""
        pairs = items(th.op_attrs(self._live()), width=2)
        return {
            th.attr_string(name).decode(errors="replace"): th.attr_str(value).decode()
            for name, value in zip(pairs[::2], pairs[1::2])
        }

    @property
    def parent(self) -> Op | None:
        handle = th.op_parent(self._live())
        return Op(self._context, handle) if handle else None

    def walk(self, name: str | None = None) -> Iterator[Op]:
        """The ops inside it at any depth, in the order of the text; or only those of that name."""
        found = []
        handle = root = self._live()
        while handle := th.op_next_nested(handle, root):
            found.append(Op(self._context, handle))
        return (op for op in found if name in (None, op.name))

    def to_text(self, *, generic: bool = False, locations: bool = False) -> str:
        flags = generic | locations << 1
        return self._context.written(lambda to: th.op_print(self._live(), flags, to, None)).decode()

    def __str__(self) -> str:
        return self.to_text()

    def __repr__(self) -> str:
        return f"<Op {self.name}>"


class Module(Op):
    """A whole program. One thread may use it at a time."""

    def run_passes(self, pipeline: str) -> Module:
        """Runs passes, as in "inline,canonicalize", in place. Returns the module."""
        self._context.check(th.run_pipeline(self._live(), pipeline.encode()))
        return self

    def to_bytecode(self, *, portable: bool = False) -> bytes:
        """MLIR's bytecode, or StableHLO's portable artifact."""
        write = th.op_write_portable_artifact if portable else th.op_write_bytecode
        return self._context.written(lambda to: write(self._live(), to, None))


def read(source: str | bytes | os.PathLike[str]) -> tuple[bytes, bytes]:
    """The bytes of a program, and its name. A string is a path if it looks like one."""
    if isinstance(source, (bytes, bytearray, memoryview)):
        return bytes(source), b"<bytes>"
    if isinstance(source, str) and (not source or any(mark in source for mark in '\n{"')):
        return source.encode(), b"<text>"
    return Path(source).read_bytes(), os.fsencode(source)


def parse_named(data: bytes, name: bytes, allow_unregistered: bool = False) -> Module:
    context = Context()
    th.context_set_allow_unregistered(context.handle, allow_unregistered)
    return Module(context, context.check(th.parse(context.handle, text(data), name)))


def parse(source: str | bytes | os.PathLike[str], *, allow_unregistered: bool = False) -> Module:
    """Reads and verifies text, bytecode or a serialized export of JAX, or a file of one."""
    return parse_named(*read(source), allow_unregistered)
