"""Builds StableHLO op by op. Each op is checked as it is made, and knows its Python line."""

from __future__ import annotations

import ctypes
import inspect
import os
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from tinyhlo._arrays import tensor_text
from tinyhlo._c import Context, Error, OpSpec, Position, Run, items, run, th
from tinyhlo.ir import Module, Value

Ints = Sequence[int]
Padding = Sequence[tuple[int, int]] | Literal["VALID", "SAME"]
# Takes the arguments of a region, and builds what the region returns.
Body = Callable[..., Value | Sequence[Value]]


def _ints(values: Ints) -> str:
    return f"array<i64{': ' * bool(len(values))}{', '.join(f'{each:d}' for each in values)}>"


def _struct(name: str, **fields: Ints | int) -> str:
    texts = (f"{key} = {np.asarray(value, int).tolist()}" for key, value in fields.items())
    return f"#stablehlo.{name}<{', '.join(texts)}>"


def _listed(values: Value | Sequence[Value]) -> Sequence[Value]:
    return [values] if isinstance(values, Value) else values


def _scalars(values: Sequence[Value]) -> list[str]:
    return [tensor_text((), each.dtype) for each in values]


def _window(
    sizes: Sequence[int | None],
    window: Sequence[int | None],
    padding: Padding,
    **factors: Ints | None,
) -> dict[str, str]:
    """The attributes of a window. `factors` are its strides, base dilations and own dilations."""
    lists = {name: [1] * len(window) if each is None else each for name, each in factors.items()}
    if padding == "VALID":
        padding = [(0, 0)] * len(window)
    elif padding == "SAME":
        pairs = []
        for size, width, stride, base, dilation in zip(sizes, window, *lists.values()):
            if size is None or width is None:
                raise ValueError("padding 'SAME' needs static sizes")
            size = max((size - 1) * base + 1, 0)
            total = max((-(-size // stride) - 1) * stride + (width - 1) * dilation + 1 - size, 0)
            pairs.append((total // 2, total - total // 2))
        padding = pairs
    elif isinstance(padding, str):
        raise ValueError(f"padding is 'VALID', 'SAME' or a list of pairs, not {padding!r}")
    pads = np.asarray(padding, int).tolist() or ""
    return {
        "padding": f"dense<{pads}> : tensor<{len(padding)}x2xi64>",
        **{name: _ints(each) for name, each in lists.items()},
    }


def _elementwise(name: str) -> Callable[..., Value]:
    def build(self: Builder, *operands: Value) -> Value:
        return self._one(name, operands)

    build.__doc__ = f"stablehlo.{name}, on operands of one shape."
    return build


class Builder:
    """Builds one function. Methods are named after StableHLO's ops, and `op` builds any other."""

    def __init__(self, name: str = "main") -> None:
        self._context = context = Context()
        self._module = context.check(th.module_create(context.handle))
        self._builder = context.check(th.builder_create(context.handle))
        self._function = context.check(
            th.func_create(self._builder, self._module, name.encode(), Run())
        )
        self._blocks: list[int] = [th.op_body(self._function, 0)]  # the innermost last

    # ---- Any op

    def _locate(self) -> int:
        frame = inspect.currentframe()
        while frame and frame.f_back and frame.f_code.co_filename == __file__:
            frame = frame.f_back
        file, line = (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)
        name = th.attr_get_string(self._context.handle, os.fsencode(file))
        return int(th.loc_get_file(Position(name, line, 1, line, 1)))

    def _check_open(self, values: Sequence[Value] = ()) -> None:
        if not self._blocks:
            raise Error("the builder has already built its function")
        for value in values:
            if not isinstance(value, Value):
                raise TypeError(f"an operand must be a Value, not {type(value).__name__}")
            if th.value_block(value._handle) not in self._blocks:
                raise Error("an operand is of another builder, or of a region that has ended")

    def _region(self, body: Body, types: Sequence[str]) -> int:
        block = th.block_create(
            self._context.handle, run([self._context.parse_type(each) for each in types])
        )
        self._blocks.append(block)
        try:
            arguments = (Value(self._context, each) for each in items(th.block_arguments(block)))
            self._create("stablehlo.return", _listed(body(*arguments)), [], [], [])
        finally:
            self._blocks.pop()
        return int(th.region_create(self._context.handle, block))

    def _create(
        self,
        name: str,
        operands: Sequence[Value],
        attrs: list[int],
        results: list[int],
        regions: list[int],
    ) -> int:
        self._check_open(operands)
        th.builder_set_place(self._builder, th.at_end(self._blocks[-1]))
        th.builder_set_loc(self._builder, self._locate())
        spec = OpSpec(
            0,
            name.encode(),
            run([each._handle for each in operands]),
            run(results),
            run(attrs),
            run(regions),
        )
        spec.attrs.count //= 2
        last = th.block_last(self._blocks[-1])
        op = th.op_create(self._builder, ctypes.addressof(spec))
        if not op and th.block_last(self._blocks[-1]) != last:
            th.op_erase(th.block_last(self._blocks[-1]))  # the mark that a failure leaves
        return self._context.check(op)

    def op(
        self,
        name: str,
        operands: Sequence[Value] = (),
        attributes: Mapping[str, str] | None = None,
        results: Sequence[str] = (),
        regions: Sequence[tuple[Body, Sequence[str]]] = (),
    ) -> tuple[Value, ...]:
        """The op of that name, in StableHLO unless it names a dialect. Attributes and types are
        text. Results are inferred if the op can. A region is a body and its arguments' types."""
        context = self._context
        self._check_open(operands)
        attrs = []
        for key, text in (attributes or {}).items():
            attrs += [th.attr_get_string(context.handle, key.encode()), context.parse_attr(text)]
        op = self._create(
            name if "." in name else "stablehlo." + name,
            operands,
            attrs,
            [context.parse_type(each) for each in results],
            [self._region(*each) for each in regions],
        )
        # An op in a region is verified with the op that gets the region.
        is_valid = len(self._blocks) > 1 or th.op_verify(op)
        if not is_valid:
            th.op_erase(op)
        context.check(is_valid)
        return tuple(Value(context, each) for each in items(th.op_results(op)))

    def _one(
        self, name: str, operands: Sequence[Value], result: str = "", **attributes: str
    ) -> Value:
        return self.op(name, operands, attributes, [result] if result else [])[0]

    # ---- The function

    def parameter(self, shape: Sequence[int | None], dtype: DTypeLike) -> Value:
        """The next argument. A size of None is dynamic."""
        self._check_open()
        tensor = self._context.parse_type(tensor_text(shape, dtype))
        return Value(self._context, th.block_add_argument(self._blocks[0], tensor, self._locate()))

    def build(self, *results: Value) -> Module:
        """Ends the function."""
        if len(self._blocks) > 1:
            raise Error("the function cannot end inside a region")
        self._create("func.return", results, [], [], [])
        sides = items(th.block_arguments(self._blocks.pop())), [each._handle for each in results]
        inputs, outputs = (run([th.value_type(each) for each in side]) for side in sides)
        th.func_set_type(
            self._function, th.type_get_function(self._context.handle, inputs, outputs)
        )
        self._context.check(th.op_verify(self._module))
        return Module(self._context, self._module)

    def constant(self, value: ArrayLike, dtype: DTypeLike | None = None) -> Value:
        array = np.asarray(value, dtype, order="C")
        tensor = self._context.parse_type(tensor_text(array.shape, array.dtype))
        dense = self._context.check(th.attr_get_dense(tensor, array.ctypes.data, array.nbytes))
        name = th.attr_get_string(self._context.handle, b"value")
        op = self._create("stablehlo.constant", [], [name, dense], [tensor], [])
        return Value(self._context, items(th.op_results(op))[0])

    def iota(self, shape: Ints, dtype: DTypeLike, dimension: int = 0) -> Value:
        return self._one("iota", [], tensor_text(shape, dtype), iota_dimension=f"{dimension:d}")

    # ---- Elementwise ops

    abs = _elementwise("abs")
    add = _elementwise("add")
    and_ = _elementwise("and")
    atan2 = _elementwise("atan2")
    cbrt = _elementwise("cbrt")
    ceil = _elementwise("ceil")
    clamp = _elementwise("clamp")
    complex = _elementwise("complex")
    cosine = _elementwise("cosine")
    divide = _elementwise("divide")
    exponential = _elementwise("exponential")
    exponential_minus_one = _elementwise("exponential_minus_one")
    floor = _elementwise("floor")
    imag = _elementwise("imag")
    is_finite = _elementwise("is_finite")
    log = _elementwise("log")
    log_plus_one = _elementwise("log_plus_one")
    logistic = _elementwise("logistic")
    maximum = _elementwise("maximum")
    minimum = _elementwise("minimum")
    multiply = _elementwise("multiply")
    negate = _elementwise("negate")
    not_ = _elementwise("not")
    or_ = _elementwise("or")
    power = _elementwise("power")
    real = _elementwise("real")
    remainder = _elementwise("remainder")
    round_nearest_even = _elementwise("round_nearest_even")
    rsqrt = _elementwise("rsqrt")
    select = _elementwise("select")
    shift_left = _elementwise("shift_left")
    shift_right_arithmetic = _elementwise("shift_right_arithmetic")
    shift_right_logical = _elementwise("shift_right_logical")
    sign = _elementwise("sign")
    sine = _elementwise("sine")
    sqrt = _elementwise("sqrt")
    subtract = _elementwise("subtract")
    tan = _elementwise("tan")
    tanh = _elementwise("tanh")
    xor = _elementwise("xor")

    def compare(
        self, lhs: Value, rhs: Value, direction: Literal["EQ", "NE", "GE", "GT", "LE", "LT"]
    ) -> Value:
        return self._one(
            "compare",
            [lhs, rhs],
            comparison_direction=f"#stablehlo<comparison_direction {direction}>",
        )

    def convert(self, operand: Value, dtype: DTypeLike) -> Value:
        return self._one("convert", [operand], tensor_text(operand.shape, dtype))

    # ---- Moving elements

    def broadcast_in_dim(self, operand: Value, shape: Ints, dimensions: Ints = ()) -> Value:
        return self._one(
            "broadcast_in_dim",
            [operand],
            tensor_text(shape, operand.dtype),
            broadcast_dimensions=_ints(dimensions),
        )

    def reshape(self, operand: Value, shape: Ints) -> Value:
        return self._one("reshape", [operand], tensor_text(shape, operand.dtype))

    def transpose(self, operand: Value, permutation: Ints) -> Value:
        return self._one("transpose", [operand], permutation=_ints(permutation))

    def reverse(self, operand: Value, dimensions: Ints) -> Value:
        return self._one("reverse", [operand], dimensions=_ints(dimensions))

    def concatenate(self, operands: Sequence[Value], dimension: int) -> Value:
        return self._one("concatenate", operands, dimension=f"{dimension:d}")

    def pad(
        self, operand: Value, value: Value, low: Ints, high: Ints, interior: Ints | None = None
    ) -> Value:
        return self._one(
            "pad",
            [operand, value],
            edge_padding_low=_ints(low),
            edge_padding_high=_ints(high),
            interior_padding=_ints([0] * len(low) if interior is None else interior),
        )

    def slice(
        self, operand: Value, starts: Ints, limits: Ints, strides: Ints | None = None
    ) -> Value:
        return self._one(
            "slice",
            [operand],
            start_indices=_ints(starts),
            limit_indices=_ints(limits),
            strides=_ints([1] * len(starts) if strides is None else strides),
        )

    def dynamic_slice(self, operand: Value, starts: Sequence[Value], sizes: Ints) -> Value:
        return self._one("dynamic_slice", [operand, *starts], slice_sizes=_ints(sizes))

    def dynamic_update_slice(self, operand: Value, update: Value, starts: Sequence[Value]) -> Value:
        return self._one("dynamic_update_slice", [operand, update, *starts])

    def gather(
        self, operand: Value, indices: Value, slice_sizes: Ints, **dimensions: Ints | int
    ) -> Value:
        """`dimensions` are offset_dims, collapsed_slice_dims, start_index_map and so on."""
        return self._one(
            "gather",
            [operand, indices],
            slice_sizes=_ints(slice_sizes),
            dimension_numbers=_struct("gather", **dimensions),
        )

    def scatter(
        self, operand: Value, indices: Value, updates: Value, body: Body, **dimensions: Ints | int
    ) -> Value:
        """`dimensions` are update_window_dims, inserted_window_dims and so on."""
        attributes = {"scatter_dimension_numbers": _struct("scatter", **dimensions)}
        return self.op(
            "scatter",
            [operand, indices, updates],
            attributes,
            [],
            [(body, _scalars([operand] * 2))],
        )[0]

    # ---- Products

    def dot_general(
        self,
        lhs: Value,
        rhs: Value,
        contracting: tuple[Ints, Ints],
        batching: tuple[Ints, Ints] = ((), ()),
    ) -> Value:
        numbers = _struct(
            "dot",
            lhs_batching_dimensions=batching[0],
            rhs_batching_dimensions=batching[1],
            lhs_contracting_dimensions=contracting[0],
            rhs_contracting_dimensions=contracting[1],
        )
        return self._one("dot_general", [lhs, rhs], dot_dimension_numbers=numbers)

    def dot(self, lhs: Value, rhs: Value) -> Value:
        return self.dot_general(lhs, rhs, ([len(lhs.shape) - 1], [0]))

    def convolution(
        self,
        lhs: Value,
        rhs: Value,
        *,
        strides: Ints | None = None,
        padding: Padding = "VALID",
        lhs_dilation: Ints | None = None,
        rhs_dilation: Ints | None = None,
        feature_groups: int = 1,
    ) -> Value:
        """Of [batch, feature, *spatial] and [output, input, *spatial]."""
        spatial = "".join(f", {index}" for index in range(len(lhs.shape) - 2))
        window = _window(
            lhs.shape[2:],
            rhs.shape[2:],
            padding,
            window_strides=strides,
            lhs_dilation=lhs_dilation,
            rhs_dilation=rhs_dilation,
        )
        numbers = f"#stablehlo.conv<[b, f{spatial}]x[o, i{spatial}]->[b, f{spatial}]>"
        return self._one(
            "convolution",
            [lhs, rhs],
            dimension_numbers=numbers,
            batch_group_count="1",
            feature_group_count=f"{feature_groups:d}",
            **window,
        )

    # ---- Ops with regions. One of several inputs gives a tuple.

    def _reduction(
        self,
        name: str,
        inputs: Value | Sequence[Value],
        inits: Value | Sequence[Value],
        body: Body,
        attributes: Mapping[str, str],
    ) -> Any:
        regions = [(body, _scalars(_listed(inits)) * 2)]
        results = self.op(name, [*_listed(inputs), *_listed(inits)], attributes, [], regions)
        return results[0] if isinstance(inputs, Value) else results

    def reduce(
        self,
        inputs: Value | Sequence[Value],
        inits: Value | Sequence[Value],
        body: Body,
        dimensions: Ints,
    ) -> Any:
        return self._reduction("reduce", inputs, inits, body, {"dimensions": _ints(dimensions)})

    def reduce_window(
        self,
        inputs: Value | Sequence[Value],
        inits: Value | Sequence[Value],
        body: Body,
        window_dimensions: Ints,
        *,
        strides: Ints | None = None,
        padding: Padding = "VALID",
        base_dilations: Ints | None = None,
        window_dilations: Ints | None = None,
    ) -> Any:
        window = _window(
            _listed(inputs)[0].shape,
            window_dimensions,
            padding,
            window_strides=strides,
            base_dilations=base_dilations,
            window_dilations=window_dilations,
        )
        return self._reduction(
            "reduce_window",
            inputs,
            inits,
            body,
            {"window_dimensions": _ints(window_dimensions), **window},
        )

    def sort(self, inputs: Value | Sequence[Value], comparator: Body, dimension: int = -1) -> Any:
        """A stable sort. The comparator takes two elements of each input in turn."""
        types = [each for each in _scalars(_listed(inputs)) for _ in range(2)]
        results = self.op(
            "sort",
            _listed(inputs),
            {"dimension": f"{dimension:d}", "is_stable": "true"},
            [],
            [(comparator, types)],
        )
        return results[0] if isinstance(inputs, Value) else results

    def while_(self, state: Sequence[Value], condition: Body, body: Body) -> tuple[Value, ...]:
        types = [each.type for each in state]
        return self.op("while", state, regions=[(condition, types), (body, types)])

    def if_(self, predicate: Value, on_true: Body, on_false: Body) -> tuple[Value, ...]:
        return self.op("if", [predicate], regions=[(on_true, []), (on_false, [])])
