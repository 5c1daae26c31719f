"""The package and the plugin on an OpenCL device."""
from pathlib import Path

import numpy as np
import pytest

import tinyhlo
from test_devices import output

if not list(Path("/etc/OpenCL/vendors").glob("*.icd")):
    pytest.skip("needs OpenCL", allow_module_level=True)

ADD = """
func.func @main(%x: tensor<?xf32>, %y: tensor<?xf32>) -> tensor<?xf32> {
  %sum = stablehlo.add %x, %y : tensor<?xf32>
  return %sum : tensor<?xf32>
}"""
X = np.arange(300, dtype=np.float32)


@pytest.fixture(scope="module")
def device():
    return tinyhlo.Device("opencl")


def test_results_are_where_the_arguments_are(device):
    add = tinyhlo.compile(ADD, backend=device)
    (twice,) = add(X, X)
    assert isinstance(twice, np.ndarray)
    (thrice,) = add(device.put(twice), X)
    assert isinstance(thrice, tinyhlo.DeviceArray) and thrice.shape == X.shape
    np.testing.assert_array_equal(np.asarray(add(thrice, thrice)[0]), 6 * X)


def test_put_takes_any_layout(device):
    for array in X.reshape(20, 15).T, X[::-3].astype(">f4"), np.float64(2), np.zeros((0, 3)):
        np.testing.assert_array_equal(np.asarray(device.put(array)), array)


def test_only_a_donor_is_overwritten(device):
    add = tinyhlo.compile(ADD, backend=device, donate=[0])
    x, y = device.put(X), device.put(X)
    assert add(x, y)[0] is x
    np.testing.assert_array_equal(np.asarray(x), 2 * X)
    np.testing.assert_array_equal(np.asarray(add(y, y)[0]), 2 * X)
    np.testing.assert_array_equal(np.asarray(y), X)


def test_wrong_arrays_are_refused(device):
    add = tinyhlo.compile(ADD, backend=device)
    with pytest.raises(TypeError, match="argument 0"):
        add(device.put(X.astype(np.float64)), X)
    with pytest.raises(ValueError, match="another device"):
        add(tinyhlo.Device("opencl").put(X), X)
    with pytest.raises(tinyhlo.Error, match="no OpenCL device 99"):
        tinyhlo.Device("opencl", 99)


def output_of_jax(code):
    return output(code, TINYHLO_BACKEND="opencl").splitlines()


def test_jax_keeps_arrays_on_the_device(device):
    code = """
print(jax.devices()[0].device_kind)
step = jax.jit(lambda x: 2 * x + 1, donate_argnums=0)
first = jnp.arange(3.0)
print(step(step(first)), first.is_deleted(), jax.jit(lambda: None)())"""
    assert output_of_jax(code) == [device.name, "[ 3.  7. 11.] True None"]


def test_jax_solves_without_lapack():
    code = """
a, b = np.float32([[4, 2], [2, 10]]), np.float32([8, 22])
print(jnp.linalg.solve(a, b), jnp.linalg.cholesky(a).tolist())
try:
    jnp.linalg.qr(a)
except Exception as error:
    print(error)"""
    solved, refusal = output_of_jax(code)
    assert solved == "[1. 2.] [[2.0, 0.0], [1.0, 3.0]]"
    assert "<string>:" in refusal and "'lapack_sgeqrf_ffi' runs only on the CPU" in refusal
