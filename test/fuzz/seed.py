#!/usr/bin/env python3
"""Seeds the fuzzers from the project's tests. Usage: seed.py FOLDER

Fills a folder in FOLDER for each of them. Needs build/bin/tinyhlo-opt.
"""
import hashlib
import io
import json
import re
import shutil
import struct
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import Iterable, Iterator

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
TESTS = sorted([*ROOT.glob("test/lit/**/*.mlir"), *ROOT.glob("test/lit/**/*.test"),
                *ROOT.glob("docs/examples/**/*.mlir")])


def texts() -> Iterator[bytes]:
    """Each part of a split file and each function, without comments."""
    for path in TESTS:
        for part in path.read_bytes().split(b"// -----"):
            part = re.sub(rb"(?m)^\s*//.*\n", b"", part)
            yield part
            yield from re.findall(rb"(?ms)^func\.func .*?^}\n", part)


def bytecodes() -> Iterator[bytes]:
    """Every fourth text as tinyhlo writes it, and as mlir-opt does, with properties."""
    opt = ROOT / "build/bin/tinyhlo-opt"
    commands = [[opt, "--emit-bytecode"], [opt, "--emit-portable-artifact"]]
    if shutil.which("mlir-opt-19"):
        commands.append(["mlir-opt-19", "--emit-bytecode"])
    for text in list(texts())[::4]:
        for command in commands:
            yield subprocess.run([*command, "-"], input=text, capture_output=True).stdout
    for path in ROOT.glob("test/lit/bytecode/Inputs/*.bin"):
        yield path.read_bytes()


def pipelines() -> Iterator[bytes]:
    """The passes of each tinyhlo-opt command, and each pass that the sources define."""
    for path in TESTS:
        for command in re.findall(rb"tinyhlo-opt([^|\n]*)", path.read_bytes()):
            yield from re.findall(rb"-pass-pipeline=['\"](.*?)['\"]", command)
            for name, options in re.findall(rb" --?([\w-]+)(?:=('.*?'|\".*?\"|\S+))?", command):
                yield name + (b"{%s}" % options.strip(b"'\"") if options else b"")
    for path in ROOT.glob("passes/**/*.c"):
        for name in re.findall(rb'th_pass_def \w+ = \{\s*"([\w-]+)"', path.read_bytes()):
            yield name
            yield b"builtin.module(inline,func.func(cse),any(canonicalize)," + name + b")"


def arrays() -> Iterator[bytes]:
    """Small files of each element type, byte order, element order and format version."""
    types = "? i1 u1 <i2 >u2 <i4 >i8 <u8 <f2 <f4 >f4 <f8 <c8 >c16 V1 V2 O <U1 i4,f4".split()
    for number, name in enumerate(types):
        for shape in [(), (2,), (2, 3), (3, 0), (2, 1, 2)]:
            file = io.BytesIO()
            array = np.zeros(shape, name, order="F" if number % 2 else "C")
            np.lib.format.write_array(file, array, version=(1 + number % 3, 0))
            yield file.getvalue()


def weight_files() -> Iterator[bytes]:
    """Archives, .safetensors files and an index, each with a weight called w."""
    for number, array in enumerate(arrays()):
        file = io.BytesIO()
        setattr(zipfile, "ZIP64_LIMIT", 1 if number % 3 else 1 << 30)
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED * (number % 2)) as archive:
            archive.writestr("other.npy", array)
            archive.writestr("w.npy", array)
        yield file.getvalue()
    for dtype, size in {"BOOL": 1, "I8": 1, "BF16": 2, "F32": 4, "F64": 8, "C64": 8}.items():
        entry = {"dtype": dtype, "shape": [2, 3], "data_offsets": [0, 6 * size]}
        header = json.dumps({"__metadata__": {}, "w": entry}).encode()
        yield struct.pack("<Q", len(header)) + header + bytes(range(6 * size))
    yield json.dumps({"weight_map": {"w": "shard"}}).encode()


def save(folder: Path, seeds: Iterable[bytes]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for seed in seeds:
        (folder / hashlib.sha1(seed).hexdigest()).write_bytes(seed)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    save(Path(sys.argv[1], "text"), texts())
    save(Path(sys.argv[1], "bytecode"), bytecodes())
    save(Path(sys.argv[1], "pipeline"), pipelines())
    save(Path(sys.argv[1], "npy"), arrays())
    save(Path(sys.argv[1], "weights"), weight_files())
