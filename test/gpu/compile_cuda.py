#!/usr/bin/env python3
"""Compiles the CUDA kernels of programs with NVRTC, which needs no GPU. Fails on a warning, and
on a product's kernel that spills registers."""
import argparse
import ctypes
import multiprocessing
import re
import subprocess
import sys

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("nvrtc", help="the path of libnvrtc.so")
parser.add_argument("programs", nargs="+", help="files of IR, or of CUDA C that end in .cu")
options = parser.parse_args()
nvrtc = ctypes.CDLL(options.nvrtc)


def compile_for(source, architecture):
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    assert not nvrtc.nvrtcCreateProgram(ctypes.byref(program), source, b"kernels.cu", 0, None, None)
    flags = [b"--gpu-architecture=sm_%d" % architecture, b"--fmad=false", b"--std=c++17",
             b"--ptxas-options=-v", b"--no-cache"]
    failed = nvrtc.nvrtcCompileProgram(program, len(flags), (ctypes.c_char_p * len(flags))(*flags))
    nvrtc.nvrtcGetProgramLogSize(program, ctypes.byref(size))
    log = ctypes.create_string_buffer(size.value)
    nvrtc.nvrtcGetProgramLog(program, log)
    nvrtc.nvrtcDestroyProgram(ctypes.byref(program))
    return failed, log.value.decode()


def check(path):
    """Returns the numbers of faults and of product kernels."""
    # Folding would leave no kernels of a program whose inputs are constants.
    translate = ["tinyhlo-translate", "--emit-cuda", "--no-fold"]
    command = ["cat"] if path.endswith(".cu") else translate
    emitted = subprocess.run([*command, path], stdout=subprocess.PIPE)
    faults, products = int(emitted.returncode != 0), 0
    for architecture in () if faults else (80, 90):
        failed, log = compile_for(emitted.stdout, architecture)
        spills = re.findall(r"for \w*(?:dot|convolution)\w*\n.* (\d+) bytes spill stores", log)
        products += len(spills)
        if failed or "warning" in log or any(map(int, spills)):
            faults += 1
            print(f"{path}, sm_{architecture}:\n{log}", flush=True)
    return faults, products


with multiprocessing.get_context("fork").Pool() as pool:
    faults, products = map(sum, zip(*pool.map(check, options.programs, chunksize=1)))
print(f"{faults} faults in {len(options.programs)} programs, with {products} product kernels")
sys.exit(faults > 0)
