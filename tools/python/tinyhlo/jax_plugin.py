"""Makes tinyhlo a platform of JAX.

JAX ties much to the names of its own platforms. So programs for tinyhlo are lowered as for the
CPU, and where JAX asks for a CPU that JAX_PLATFORMS leaves out, it gets tinyhlo. This module alone
uses JAX's internals, and changes them only if JAX_PLATFORMS names tinyhlo.
"""

import collections
import contextvars
import ctypes
import functools
import itertools
import os
import traceback
import weakref
from collections.abc import Callable
from typing import Any

import jaxlib
import numpy as np
from jax import export
from jax._src import array, config, dlpack, source_info_util, xla_bridge
from jax._src.export import _export
from jax._src.interpreters import mlir
from jax._src.lib import _jax, lapack, xla_client
from jax._src.numpy import array_constructors
from jaxlib.mlir import ir
from jaxlib.mlir.dialects import stablehlo

NAME = "tinyhlo"


def initialize() -> None:
    """JAX calls this when it looks for its platforms."""
    xla_bridge.register_backend_factory(NAME, _create_client, priority=-1, fail_quietly=True)
    if _is_chosen(NAME):
        _install()  # before XLA's client takes the FFI targets that wait for it


def _is_chosen(platform: str) -> bool:
    return platform in (config.jax_platforms.value or "").split(",")


def _create_client() -> Any:
    if not _is_chosen(NAME):
        raise RuntimeError(f"JAX_PLATFORMS does not name {NAME}")
    _install()
    xla_bridge._backends = _Backends(xla_bridge._backends)
    return xla_client.make_c_api_client(NAME, {}, None)


@functools.cache
def _install() -> None:
    from tinyhlo import _native

    _native.host_plugin(_find_target)
    xla_client.load_pjrt_plugin_dynamically(NAME, _native.__file__)
    xla_client.initialize_pjrt_plugin(NAME)
    source_info_util.register_exclusion(__file__)
    for platform in "Host", NAME:
        for name, handler, api_version, *_ in xla_client._custom_callback.get(platform, ()):
            _register_target(lambda *_: None, name, handler, platform, api_version)
        for name, parts in xla_client._custom_type_id.get(platform, ()):
            _register_type(lambda *_: None, name, parts, platform)
    _wrap(xla_client, "register_custom_call_target", _register_target)
    _wrap(xla_client, "register_custom_type", _register_type)
    _wrap(mlir, "lower_jaxpr_to_module", _lower)
    for primitive in _QUICK_PRIMITIVES:
        _replace_rule(primitive, _lower_to_call)
    if os.environ.get("TINYHLO_BACKEND") in ("cuda", "opencl"):
        for primitive in _PORTABLE_PRIMITIVES:
            _replace_rule(primitive, _lower_without_lapack)
    for module in _export, export:
        _wrap(module, "default_export_platform", lambda inner: _as_cpu(inner()))
    _wrap(array_constructors, "_get_platform", lambda inner, device: _as_cpu(inner(device)))
    _wrap(lapack, "prepare_lapack_call", _name_lapack_call)
    _wrap(array.ArrayImpl, "__dlpack_device__", _dlpack_device)
    _wrap(_jax, "buffer_to_dlpack_managed_tensor", _to_dlpack)


def _wrap(owner: Any, name: str, wrapper: Callable[..., Any]) -> None:
    """Replaces a function of JAX's with `wrapper`, which gets that function first."""
    inner = getattr(owner, name)
    setattr(owner, name, functools.wraps(inner)(lambda *args, **kw: wrapper(inner, *args, **kw)))


# ---- Standing in for the CPU


_is_lowering = contextvars.ContextVar("whether JAX is lowering for tinyhlo", default=False)


def _as_cpu(platform: str) -> str:
    return "cpu" if platform == NAME else platform


class _Backends(dict[str, Any]):
    """JAX's table of clients, in which a missing CPU is tinyhlo."""

    def get(self, platform: str, default: Any = None) -> Any:
        return super().get(NAME if platform == "cpu" and "cpu" not in self else platform, default)


def _lower(inner: Callable[..., Any], *args: Any, platforms: Any, **kw: Any) -> Any:
    if NAME not in platforms:
        return inner(*args, platforms=platforms, **kw)
    token = _is_lowering.set(True)
    try:
        lowered = inner(*args, platforms=tuple(map(_as_cpu, platforms)), **kw | {"backend": None})
    finally:
        _is_lowering.reset(token)
    if lowered.host_callbacks:
        _number_callbacks(lowered.module, lowered.host_callbacks)
    return lowered


def _replace_rule(name: str, ours: Callable[..., Any]) -> None:
    """`ours` also gets the primitive, and JAX's rule for the CPU, which XLA keeps."""
    rules = collections.ChainMap(mlir._platform_specific_lowerings["cpu"], mlir._lowerings)
    primitive = next(each for each in rules if each.name == name)
    theirs = rules[primitive]

    def rule(ctx: Any, *operands: Any, **options: Any) -> Any:
        if _is_lowering.get():
            return ours(primitive, theirs.rule, ctx, *operands, **options)
        return theirs.rule(ctx, *operands, **options)

    mlir.register_lowering(primitive, rule, "cpu", inline=theirs.inline)


# JAX's rules for these take longer than all else that a small program needs.
_QUICK_PRIMITIVES = "erf_inv", "erfc", "threefry2x32"


def _lower_to_call(primitive: Any, theirs: Any, ctx: Any, *operands: Any, **options: Any) -> Any:
    if any(options.values()):
        return theirs(ctx, *operands, **options)
    like = ctx.avals_out[0]
    wide = mlir.multi_broadcast_in_dim(ctx, operands, ctx.avals_in, like.shape, like.sharding)
    types = [wide[0].type] * len(ctx.avals_out)
    return stablehlo.CustomCallOp(types, wide, f"{NAME}.{primitive.name}").results


# A GPU has no LAPACK, but for these JAX also has rules that need none.
_PORTABLE_PRIMITIVES = "cholesky", "lu", "triangular_solve", "tridiagonal_solve"


def _lower_without_lapack(primitive: Any, _: Any, ctx: Any, *operands: Any, **options: Any) -> Any:
    return mlir._lowerings[primitive].rule(ctx, *operands, **options)


def _name_lapack_call(inner: Callable[..., str], fn_base: str, dtype: Any) -> str:
    """tinyhlo has a LAPACK of its own, so only XLA needs SciPy's to be loaded."""
    return str((inner if _is_chosen("cpu") else lapack.build_lapack_fn_target)(fn_base, dtype))


# ---- Callbacks. JAX numbers them within a module, and here they are numbered within the process.

_CALLBACK_TARGETS = ("xla_ffi_python_cpu_callback", "xla_ffi_partitioned_python_cpu_callback")
_callbacks: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
_numbers = itertools.count()


def _number_callbacks(module: Any, callbacks: list[Any]) -> None:
    def renumber(op: Any) -> Any:
        if (
            op.name == "stablehlo.custom_call"
            and op.attributes["call_target_name"].value in _CALLBACK_TARGETS
        ):
            key = (
                "mhlo.backend_config"
                if "mhlo.backend_config" in op.attributes
                else "backend_config"
            )
            number = next(_numbers)
            _callbacks[number] = callbacks[op.attributes[key]["index"].value]
            has_token = any(str(each.type) == "!stablehlo.token" for each in op.operands)
            options = f'{{number = "{number}", process = "{_PROCESS}", tokens = "{has_token:d}"}}'
            op.attributes[key] = ir.Attribute.parse(options)
        return ir.WalkResult.ADVANCE

    with module.context:
        module.operation.walk(renumber)


_PROCESS = os.urandom(8).hex()


def _run_callback(call: int) -> bytes | None:
    from tinyhlo._arrays import dtype_of, view
    from tinyhlo._c import items, th

    def buffer(index: int) -> Any:
        shape = items(th.call_buffer_shape(call, index))
        return view(
            th.call_buffer(call, index), shape, dtype_of(th.call_buffer_element(call, index))
        )

    is_ours = th.call_option(call, b"process") == _PROCESS.encode()
    callback = _callbacks.get(int(th.call_option(call, b"number"))) if is_ours else None
    if callback is None:
        return b"the Python function of this callback no longer exists"
    tokens, count = int(th.call_option(call, b"tokens")), th.call_operand_count(call)
    try:
        # The callback may keep its arguments, whose buffers the program will reuse.
        results = callback(*[None] * tokens, *(buffer(index).copy() for index in range(count)))
        for index, result in enumerate(results[tokens:]):
            np.copyto(buffer(count + index), result, casting="no")
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        # Only so much of a message is kept, and JAX logs the whole traceback.
        frame = traceback.extract_tb(error.__traceback__)[-1]
        summary = f"{type(error).__name__}: {error} (raised at {frame.filename}:{frame.lineno})"
        return f"CpuCallback error calling callback: {summary}".encode(errors="replace")
    return None


# ---- FFI targets

_STAGES = ("instantiate", "prepare", "initialize", "execute")
_targets: dict[str, tuple[Any, int]] = {}  # a handler, and the version of its convention


def _register_target(
    inner: Callable[..., None],
    name: str,
    fn: Any,
    platform: str = "cpu",
    api_version: int = 0,
    *args: Any,
    **kw: Any,
) -> None:
    if platform in ("cpu", "Host", NAME):
        _targets[name] = fn, api_version
    inner(name, fn, platform, api_version, *args, **kw)


def _register_type(
    inner: Callable[..., None], name: str, parts: Any, platform: str = "cpu"
) -> None:
    from tinyhlo import _native

    inner(name, parts, platform)
    if platform in ("cpu", "Host", NAME):
        _native.add_ffi_type(parts["type_id"], parts.get("type_info"))


class _SymbolInfo(ctypes.Structure):
    _fields_ = [("file", ctypes.c_char_p), ("rest", ctypes.c_void_p * 3)]


@functools.cache
def _is_of_jaxlib(capsule: Any) -> bool:
    get_name = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(
        ("PyCapsule_GetName", ctypes.pythonapi)
    )
    info = _SymbolInfo()
    ctypes.CDLL(None).dladdr(
        ctypes.c_void_p(_pointer_of(capsule, get_name(capsule))), ctypes.byref(info)
    )
    folder = os.path.realpath(os.path.dirname(jaxlib.__file__)) + os.sep
    return os.path.realpath(os.fsdecode(info.file or b"")).startswith(folder)


def _pointer_of(capsule: Any, name: bytes | None) -> int:
    prototype = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)
    return int(prototype(("PyCapsule_GetPointer", ctypes.pythonapi))(capsule, name))


def _refuse_old_target(call: int) -> bytes:
    return b"its target was registered with api_version=0, which is not supported"


def _find_target(encoded_name: bytes) -> object:
    """jaxlib's own kernels are never used: tinyhlo has its own, or refuses the program."""
    name = encoded_name.decode(errors="replace")
    if name in _CALLBACK_TARGETS:
        return _run_callback
    if name not in _targets:
        return None
    handler, api_version = _targets[name]
    stages = handler if isinstance(handler, dict) else {"execute": handler}
    if _is_of_jaxlib(stages["execute"]):
        return None
    return tuple(map(stages.get, _STAGES)) if api_version else _refuse_old_target


# ---- DLPack. NumPy writes the capsule, and is corrected about the dtypes that it lacks.

_DLPACK_CODES = {"bfloat16": 4} | {
    "float8_" + name: code
    for code, name in enumerate(
        "e3m4 e4m3 e4m3b11fnuz e4m3fn e4m3fnuz e5m2 e5m2fnuz e8m0fnu".split(), start=7
    )
}


def _dlpack_device(inner: Callable[..., Any], self: Any) -> Any:
    return (dlpack.DLDeviceType.kDLCPU, 0) if self.platform() == NAME else inner(self)


def _to_dlpack(inner: Callable[..., Any], source: Any, **options: Any) -> Any:
    from tinyhlo._arrays import view

    if source.platform() != NAME:
        return inner(source, **options)
    owner = np.asarray(source)  # a view, which keeps the buffer from being freed or donated
    code = _DLPACK_CODES.get(owner.dtype.name)
    stand_in = np.dtype(f"u{owner.itemsize}") if code else owner.dtype
    capsule = view(owner.ctypes.data, owner.shape, stand_in, owner).__dlpack__()
    if code:
        code_offset = 20  # in a DLTensor, after the data, the device and the rank
        ctypes.c_uint8.from_address(_pointer_of(capsule, b"dltensor") + code_offset).value = code
    return capsule
