"""JAX on several devices. Each case is a process, as their number is fixed at its start."""
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytest.importorskip("jax")
HERE = Path(__file__).parent
EXAMPLES = HERE if (HERE / "train_parallel.py").exists() else HERE / "../../docs/examples"
MPIRUN = [shutil.which("mpirun"), "--allow-run-as-root", "--oversubscribe", "-n", "2",
          "--mca", "btl", "self,vader", "--mca", "oob_tcp_if_include", "lo"]
needs_mpi = pytest.mark.skipif(not MPIRUN[0], reason="needs Open MPI")
IMPORTS = """
import os, jax, jax.numpy as jnp, numpy as np
from jax.sharding import NamedSharding, PartitionSpec as P
"""


def run(code, launcher=(), **variables):
    environment = os.environ | {"JAX_PLATFORMS": "tinyhlo"} | variables
    return subprocess.run([*launcher, sys.executable, "-c", IMPORTS + code], env=environment,
                          cwd=EXAMPLES, capture_output=True, text=True, timeout=120)


def output(code, launcher=(), **variables):
    done = run(code, launcher, **variables)
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def loss(launcher=(), **variables):
    code = "import runpy; runpy.run_path('train_parallel.py', run_name='__main__')"
    devices, _, _, value = output(code, launcher, **variables).split()
    return int(devices), float(value)


def test_pmap():
    code = """
f = jax.pmap(lambda x: jax.lax.psum(x, "i") + jax.lax.axis_index("i"), axis_name="i")
print(f(jnp.arange(4)).tolist())"""
    assert output(code, TINYHLO_DEVICES="4") == "[6, 7, 8, 9]"


def test_sharded_arrays():
    code = """
mesh = jax.make_mesh((2, 2), ("x", "y"), axis_types=(jax.sharding.AxisType.Auto,) * 2)
a = np.arange(16.0).reshape(4, 4)
x = jax.device_put(a, NamedSharding(mesh, P("x", "y")))
print(len(x.addressable_shards), np.array_equal(jax.jit(lambda x: x @ x.T + 1)(x), a @ a.T + 1))
several = lambda x, y: (x + y, x.sum(), x.T)
print(all(map(np.array_equal, jax.jit(several)(x, a[0]), several(a, a[0]))))
print(jax.jit(lambda x: None, keep_unused=True)(x))"""
    assert output(code, TINYHLO_DEVICES="4").split() == ["4", "True", "True", "None"]


def test_ctrl_c_stops_all_devices():
    code = """
import signal, threading
def endless(x):
    return jax.lax.while_loop(lambda y: y >= 0, lambda y: y * jax.lax.psum(y, "i"), x)
f, zeros, below = jax.pmap(endless, axis_name="i"), np.zeros(2), -np.ones(2)
f(below)
try:
    threading.Timer(1, os.kill, (os.getpid(), signal.SIGINT)).start()
    f(zeros)
except KeyboardInterrupt:
    print(f(below))"""
    assert output(code, TINYHLO_DEVICES="2") == "[-1. -1.]"


def test_training_on_one_device_and_on_two():
    one, two = loss(), loss(TINYHLO_DEVICES="2")
    assert one[0] == 1 and one[1] < 0.5
    assert two == (2, pytest.approx(one[1], rel=1e-4))


@needs_mpi
def test_training_in_two_processes():
    assert loss(MPIRUN) == (2, pytest.approx(loss()[1], rel=1e-4))


@needs_mpi
def test_a_killed_process_ends_the_other():
    code = """
import train_parallel
train_parallel.train(3)
print("started", flush=True)
if jax.process_index() == 1:
    os.kill(os.getpid(), 9)
train_parallel.train(3)
print("finished")"""
    done = run(code, MPIRUN)
    assert done.returncode and "started" in done.stdout and "finished" not in done.stdout


@needs_mpi
def test_a_process_that_ends_early_ends_the_other():
    code = """
import train_parallel
train_parallel.train(3 + jax.process_index())"""
    done = run(code, MPIRUN)
    assert done.returncode and "process 0 has ended, but another waits for it" in done.stderr


@needs_mpi
def test_a_process_may_go_on_alone():
    code = """
import time, train_parallel
train_parallel.train(3)
if jax.process_index() == 1:
    time.sleep(1)
    print(jnp.arange(4).sum())"""
    assert output(code, MPIRUN) == "6"
