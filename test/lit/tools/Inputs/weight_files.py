"""Writes the files of weights.mlir and bad_weights.test into the current folder.

In every good file w is arange(6144) as a 96x64 matrix, modulo 7, and b is arange(64).
"""
import json
import struct
import zipfile
from pathlib import Path

import numpy as np

W = (np.arange(96 * 64) % 7).reshape(96, 64).astype(np.float32)
B = np.arange(64, dtype=np.float32)
GOOD = {"layers.0.w": W, "layers.0.b": B}


def bf16(array):
    return (array.view(np.uint32) >> 16).astype(np.uint16).view("V2")


def raw_safetensors(header, data=b"", misalignment=0):
    text = header if isinstance(header, bytes) else json.dumps(header).encode()
    text += b" " * (-len(text) % 8 + misalignment)
    return struct.pack("<Q", len(text)) + text + data


def safetensors(name, arrays, misalignment=0, dtypes={}):
    header, data = {"__metadata__": {"format": "np"}}, b""
    for key, array in arrays.items():
        kind = {"V": "BF", "b": "BOOL"}.get(array.dtype.kind, array.dtype.kind.upper())
        dtype = dtypes.get(key, kind if kind == "BOOL" else f"{kind}{8 * array.itemsize}")
        header[key] = {"dtype": dtype, "shape": array.shape,
                       "data_offsets": [len(data), len(data) + array.nbytes]}
        data += array.tobytes()
    write(name + ".safetensors", raw_safetensors(header, data, misalignment))


def write(name, contents):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_bytes(contents)


def index(name, weight_map, start=b""):
    text = json.dumps({"metadata": {}, "weight_map": weight_map}, indent=2)
    write(name + ".safetensors.index.json", start + text.replace("\n", "\r\n").encode())


safetensors("good/plain", GOOD)
safetensors("good/rooted", {"params/layers/0/w": W, "params.layers.0.b": B})
safetensors("good/narrow", {"layers.0.w": bf16(W), "layers.0.b": B.astype(np.float16)})
safetensors("good/misaligned", GOOD, misalignment=1)
safetensors("good/extra é", {"unused": np.zeros(3, "u1"), "empty": np.zeros((0, 2), "f4"), **GOOD},
            dtypes={"unused": "F4"})
safetensors("shards/1", {"layers.0.w": W, "layers.0.b": -B})
safetensors("shards/2", {"layers.0.b": B})
index("shards/model", {"layers.0.w": "1.safetensors", "layers.0.b": "2.safetensors"},
      start=b"\xef\xbb\xbf")

for length in range(4):  # which moves the later members to every alignment
    np.savez(f"good/stored{length}.npz", **{"u" * (1 + length): np.array(["text"])}, **GOOD)
np.savez_compressed("good/compressed.npz", **GOOD, config=np.array({"a": 1}))
np.savez("good/narrow.npz", **{"layers/0/w": bf16(W), "layers/0/b": B.astype(np.float16)})
np.savez("good/foreign.npz", **{"layers.0.w": np.asfortranarray(W), "layers.0.b": B.astype(">f4")})
with zipfile.ZipFile("good/stored0.npz", "a") as archive:
    archive.comment = b"a comment"
    archive.writestr("notes.txt", "not an array")
limit, zipfile.ZIP64_LIMIT = zipfile.ZIP64_LIMIT, 100  # the fields of an archive above 2 GiB
np.savez("good/zip64.npz", **GOOD)
np.savez_compressed("good/zip64_compressed.npz", **GOOD)
zipfile.ZIP64_LIMIT = limit

safetensors("types", {"flag": np.array([True, False]), "a.b/c": np.array([-8, 7], "i1"),
                      "it's": np.array([0x38, 0x40], "u1"), "é.3": np.array(1 + 2j, "c8")},
            dtypes={"it's": "F8_E4M3"})
np.savez("any_size.npz", table=np.array([1, 2, 3], "u8"))

safetensors("bad/missing", {"layers.0.b": B})
safetensors("bad/unrelated", {"encoder.w": W})
safetensors("bad/none", {})
safetensors("bad/twice", {**GOOD, "params/layers/0/w": W})
safetensors("bad/transposed", {**GOOD, "layers.0.w": W.T})
safetensors("bad/wide", {**GOOD, "layers.0.w": W.astype("f8")})
safetensors("bad/f8", {**GOOD, "layers.0.b": B.astype("u1")}, dtypes={"layers.0.b": "F8_E5M2"})
safetensors("bad/packed", GOOD, dtypes={"layers.0.b": "F4"})
safetensors("bad/short", GOOD, dtypes={"layers.0.b": "F64"})
np.savez("bad/pickled.npz", **{**GOOD, "layers.0.b": np.array({})})

plain = Path("good/plain.safetensors").read_bytes()
entry = {"dtype": "U8", "shape": [2], "data_offsets": [0, 2]}
write("bad/cut.safetensors", plain[:-1])
write("bad/cut_header.safetensors", plain[:20])
write("bad/json.safetensors", raw_safetensors(b'{"a": {}, "a": {}}'))
write("bad/entry.safetensors", raw_safetensors({"a": {**entry, "shape": [-2]}}, b"12"))
write("bad/overlap.safetensors", raw_safetensors({"a": entry, "b": entry}, b"12"))
write("bad/pointer.safetensors", b"version https://git-lfs.github.com/spec/v1\n")
write("bad/empty.safetensors", b"")
write("bad/config.json", b'{"hidden_size": 64}')
index("bad/lost", {"layers.0.w": "nowhere.safetensors"})
index("bad/lacking", {"layers.0.w": "missing.safetensors"})
index("bad/outside", {"layers.0.w": "../good/plain.safetensors"})
index("bad/unfetched", {"layers.0.w": "pointer.safetensors"})

compressed = Path("good/compressed.npz").read_bytes()
write("bad/cut.npz", compressed[:-30])
checksum = compressed.index(b"PK\1\2") + 16
write("bad/checksum.npz", compressed[:checksum] + b"1234" + compressed[checksum + 4:])
with zipfile.ZipFile("bad/torch.bin", "w") as archive:
    archive.writestr("model/data.pkl", "")
with zipfile.ZipFile("bad/bzip2.npz", "w", zipfile.ZIP_BZIP2) as archive:
    archive.writestr("w.npy", "")
