# lit supplies `config`.
# flake8: noqa: F821
import glob
import os
import shutil
import sys

import lit.formats

config.name = "tinyhlo"
config.test_format = lit.formats.ShTest(execute_external=True)
config.suffixes = [".mlir", ".test"]
config.excludes = ["Inputs"]
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = os.path.join(config.tinyhlo_build, "test", "lit")

folders = [os.path.join(config.tinyhlo_build, "bin"), config.llvm_tools, os.environ["PATH"]]
config.environment["PATH"] = os.pathsep.join(folders)
config.environment["XDG_CACHE_HOME"] = os.path.join(config.test_exec_root, "cache")
config.substitutions.append(("%python", sys.executable))
config.substitutions.append(("%root", config.tinyhlo_source))
config.substitutions.append(("%build", config.tinyhlo_build))

# A test that needs one of these says so: `REQUIRES: mlir-opt`.
for program in ("mlir-opt", "clang", "dot", "aarch64-linux-gnu-gcc", "qemu-aarch64"):
    if shutil.which(program, path=config.environment["PATH"]):
        config.available_features.add(program)

# PoCL serves as a device, and the CUDA toolkit is needed only to compile.
if glob.glob("/etc/OpenCL/vendors/*.icd") and "-fsanitize" not in config.c_flags:
    config.available_features.add("opencl")
if nvcc := shutil.which("nvcc"):
    config.available_features.add("cuda-toolkit")
    config.substitutions.append(("%cuda", os.path.dirname(os.path.dirname(os.path.realpath(nvcc)))))
if shutil.which("mpirun") and "-fsanitize" not in config.c_flags:
    config.available_features.add("mpi")
    loopback = "--mca btl self,vader --mca oob_tcp_if_include lo"
    config.substitutions.append(
        ("%mpirun", f"timeout 60 mpirun --allow-run-as-root --oversubscribe {loopback}"))
stand_in = os.path.join(config.tinyhlo_build, "test", "gpu")
config.substitutions.append(("%stand-in", f"env LD_LIBRARY_PATH={stand_in}:{stand_in}/cublas"))

# The manual's examples of exporting run where a variable names a Python that has the framework.
for framework in ("jax", "tensorflow"):
    if python := os.environ.get(f"TINYHLO_{framework.upper()}_PYTHON"):
        config.available_features.add(framework)
        config.substitutions.append((f"%{framework}-python", python))

# A sanitizer reserves terabytes of addresses, so no test can limit them.
if "-fsanitize" in config.c_flags:
    config.available_features.add("sanitizer")
