"""tinyhlo.compile, which needs no JAX."""
import os
import re
import signal
import subprocess
import threading
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import ml_dtypes
import numpy as np
import pytest
import tinyhlo

ADD = """
func.func @main(%x: tensor<?x2xf32>, %y: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %sum = stablehlo.add %x, %y : tensor<?x2xf32>
  return %sum : tensor<?x2xf32>
}
"""
STATIC_ADD = ADD.replace("?", "3")
X = np.arange(6, dtype=np.float32).reshape(3, 2)


def counter():
    """Counts up to its argument."""
    b = tinyhlo.Builder()
    limit = b.parameter((), np.float64)
    (count,) = b.while_([b.constant(0.0)], lambda i: b.compare(i, limit, "LT"),
                        lambda i: b.add(i, b.constant(1.0)))
    return tinyhlo.compile(b.build(count))


def test_every_kind_of_source(tmp_path):
    module, path = tinyhlo.parse(ADD), tmp_path / "gr\u00fcn.mlir"
    path.write_bytes(b"\xef\xbb\xbf" + ADD.replace("\n", "\r\n").encode())
    for source in (ADD, ADD.encode(), path, str(path), module, module.to_bytecode(),
                   module.to_bytecode(portable=True)):
        (result,) = tinyhlo.compile(source)(X, X)
        np.testing.assert_array_equal(result, 2 * X)


@pytest.mark.parametrize("backend", ["tcc", "interp"])
def test_each_new_shape_is_compiled(backend):
    add = tinyhlo.compile(ADD, backend=backend)
    for rows in (3, 1, 0, 3):
        np.testing.assert_array_equal(add(X[:rows], X[:rows])[0], 2 * X[:rows])
    with pytest.raises(tinyhlo.Error, match="<text>:3"):
        add(X, X[:1])


def test_arguments_in_other_layouts():
    add = tinyhlo.compile(STATIC_ADD)
    misaligned = np.frombuffer(b"\0" + X.tobytes(), np.float32, offset=1).reshape(3, 2)
    for x in (np.asfortranarray(X), X[::-1][::-1], X.astype(">f4"), X.tolist(), misaligned):
        np.testing.assert_array_equal(add(x, X)[0], 2 * X)


def test_an_argument_in_c_order_is_not_copied():
    b = tinyhlo.Builder()
    first = tinyhlo.compile(b.build(b.slice(b.parameter((1 << 22,), np.int8), [0], [1])))
    x = np.ones(1 << 22, np.int8)
    tracemalloc.start()
    assert first(x) == (1,)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes // 10


def test_wrong_arguments():
    add = tinyhlo.compile(STATIC_ADD)
    with pytest.raises(TypeError, match="argument 1 must be float32, but is float64"):
        add(X, X.astype(float))
    with pytest.raises(ValueError, match=r"argument 0 must be tensor<3x2xf32>.*\(2, 3\)"):
        add(X.T, X)
    with pytest.raises(TypeError, match="takes 2 arrays, but got 1"):
        add(X)
    with pytest.raises(TypeError, match="must be int32"):
        tinyhlo.compile(STATIC_ADD.replace("f32", "i32"))(X.tolist(), X.tolist())


@pytest.mark.parametrize("source", [ADD, STATIC_ADD])
def test_bound_arguments_are_copied(source):
    weights = X.copy()
    add = tinyhlo.compile(source, bind={0: weights})
    weights[:] = 0
    np.testing.assert_array_equal(add(X + 1)[0], 2 * X + 1)


def test_a_donor_is_updated_in_place():
    add, state = tinyhlo.compile(STATIC_ADD, donate=[1]), X.copy()
    (result,) = add(X, state)
    assert np.shares_memory(result, state)
    np.testing.assert_array_equal(state, 2 * X)


def test_a_donor_that_must_not_change_is_copied():
    add, frozen, twice = tinyhlo.compile(STATIC_ADD, donate=[1]), X.copy(), X.copy()
    frozen.flags.writeable = False
    for x, y in ((X, frozen), (twice, twice)):
        np.testing.assert_array_equal(add(x, y)[0], 2 * X)
        np.testing.assert_array_equal(y, X)


def test_a_donor_that_shares_a_part_of_another_argument_is_copied():
    whole = np.arange(X.size + 1, dtype=X.dtype)
    x, y = whole[:-1].reshape(X.shape), whole[1:].reshape(X.shape)
    expected = x + y
    np.testing.assert_array_equal(tinyhlo.compile(STATIC_ADD, donate=[1])(x, y)[0], expected)
    np.testing.assert_array_equal(whole, np.arange(X.size + 1))


@pytest.mark.parametrize("name, dtype", [("bf16", ml_dtypes.bfloat16), ("i4", ml_dtypes.int4),
                                         ("f8E4M3FN", ml_dtypes.float8_e4m3fn),
                                         ("complex<f64>", complex)])
def test_element_types(name, dtype):
    x = (X - 3).astype(np.int8).astype(dtype)
    (result,) = tinyhlo.compile(ADD.replace("f32", name))(x, x)
    assert result.dtype == dtype and result.tolist() == (2 * X - 6).tolist()


def test_diagnostics_are_exceptions():
    with pytest.raises(tinyhlo.Error, match="<text>:3:.*error: .*%z"):
        tinyhlo.compile(ADD.replace("%x, %y", "%x, %z"))
    with pytest.raises(FileNotFoundError):
        tinyhlo.compile("missing.mlir")


def test_threads_share_a_function():
    add = tinyhlo.compile(ADD)

    def work(seed):
        x = np.full((1 + seed % 5, 2), seed, np.float32)
        return all((add(x, x)[0] == 2 * seed).all() for _ in range(100))

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(work, range(20)))


def test_ctrl_c_stops_a_call():
    count = counter()
    # The timer's thread can run only if the call has let go of the GIL.
    threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        count(np.inf)
    assert count(3.0) == (3,)


def test_a_handler_of_the_users_lets_the_call_go_on():
    count, seen = counter(), []
    previous = signal.signal(signal.SIGINT, lambda *_: seen.append(True))
    timer = threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGINT))
    try:
        timer.start()
        assert count(1e8) == (1e8,)
        timer.join()
    finally:
        signal.signal(signal.SIGINT, previous)
    assert seen


@pytest.mark.parametrize("tool", ["tinyhlo-opt", "tinyhlo-run", "tinyhlo-translate"])
def test_the_tools_are_on_the_path(tool):
    assert tool in subprocess.check_output([tool, "--help"], text=True)


def test_the_manual():
    page = Path(__file__).with_name("python.md")
    if not page.exists():  # run.sh copies it here
        page = Path(__file__).parents[2] / "docs/python.md"
    blocks = re.findall(r"```python\n(.*?)```", page.read_text(), re.S)
    assert len(blocks) == 3
    exec("".join(blocks), {})
