#!/usr/bin/env python3
"""Compares the plugin's declarations with upstream's: the place of each function in its table, the
offset and size of each field, and the constants.

Usage: check_abi.py FOLDER, which holds xla/pjrt/c/pjrt_c_api.h. TensorFlow's wheel has it in
tensorflow/include.
"""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).resolve().parent
EXTENSIONS = ["Layouts", "Shardings"]
HEADERS = ["pjrt_c_api.h", *(f"pjrt_c_api_{name.lower()}_extension.h" for name in EXTENSIONS)]
PARTS = {
    "Extension_Base": "extension",
    "Api_Version": "version",
    "NamedValue": "named_value",
    "Program": "program",
    "ExecuteOptions": "execute_options",
    "Buffer_MemoryLayout": "layout",
    "Buffer_MemoryLayout_Tiled": "layout_data",
    "Error_FunctionTable": "error_methods",
    "Memory_FunctionTable": "memory_methods",
}
CONSTANTS = {
    "API_MAJOR": "MAJOR",
    "Buffer_Type_TOKEN": "TOKEN",
    "NamedValue_kInt64List": "INTEGERS",
    "HostBufferSemantics_kImmutableZeroCopy": "IMMUTABLE_ZERO_COPY",
    "Buffer_MemoryLayout_Type_Strides": "LAYOUT_BY_STRIDES",
    **{"Extension_Type_" + name: name.upper() + "_EXTENSION" for name in EXTENSIONS},
    **{
        "Error_Code_" + name: name
        for name in "CANCELLED INVALID_ARGUMENT RESOURCE_EXHAUSTED UNIMPLEMENTED INTERNAL".split()
    },
}


def fields(body: str) -> list[str]:
    """Their names. A union goes by its first member."""
    body = re.sub(r"union \{([^;]*;)[^}]*\};", r"\1", body)
    body = re.sub(r"\(\s*\*(\w+)\)\s*\([^;]*", r" \1", body)
    return re.findall(r"(\w+)\s*[;,]", body)


def checks(source: str) -> Iterator[str]:
    body = r"\{((?:[^{}]|\{[^{}]*\})*)\}"
    structs = dict(re.findall(r"struct (PJRT_\w+) " + body, source))
    structs |= {
        name: each for each, name in re.findall(r"typedef struct " + body + r" (\w+)", source)
    }
    table = (HERE / "functions.h").read_text()
    rows = re.findall(r"^ +(?:YES|NO)\((\w+)(?:, (\w+))?", table, re.M)
    ours = ["PJRT_" + name for name, _ in rows]
    theirs = fields(structs["PJRT_Api"])[3:][
        : sum(name.split("_")[1] not in EXTENSIONS for name in ours)
    ]
    for extension in EXTENSIONS:
        theirs += fields(structs[f"PJRT_{extension}_Extension"])[1:]
    yield f'_Static_assert({ours == theirs:d}, "the order of the functions");'

    for name, short in (PARTS | {name + "_Args": short for name, short in rows if short}).items():
        their, our = "PJRT_" + name, "pjrt_" + short
        pairs = list(zip(fields(structs[their]), fields(structs[our]), strict=False))
        yield f'_Static_assert({len(pairs) == len(fields(structs[our])):d}, "too many in {name}");'
        for one, other in pairs:
            yield (
                f"_Static_assert(offsetof({their}, {one}) == offsetof({our}, {other}) && "
                f'sizeof((({their} *)0)->{one}) == sizeof((({our} *)0)->{other}), "{name}.{one}");'
            )
    for their, our in CONSTANTS.items():
        yield f'_Static_assert((int)PJRT_{their} == (int)PJRT_{our}, "{their}");'


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    compiler = ["cc", "-I", sys.argv[1], "-I", str(HERE), "-xc", "-"]
    includes = "".join(f'#include "xla/pjrt/c/{each}"\n' for each in HEADERS) + '#include "abi.h"\n'
    source = subprocess.check_output([*compiler, "-E", "-P"], input=includes, text=True)
    lines = list(checks(source))
    subprocess.run(
        [*compiler, "-fsyntax-only"], input=includes + "\n".join(lines), text=True, check=True
    )
    print(len(lines), "checks hold")


if __name__ == "__main__":
    main()
