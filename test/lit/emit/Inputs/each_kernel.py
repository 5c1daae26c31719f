"""For each list of files in the kernel table, links a standalone program that calls a kernel."""
import re
import subprocess
import sys

rows, folder = sys.argv[1:]
with open(rows) as file:
    pattern = r'X\((\w+), (?:PLAIN|SIMD|INLINE|MATH), [^,]+, ("[^"]+"|\w+),'
    kernels = {files: "th_rt_" + name for name, files in re.findall(pattern, file.read())}
assert len(kernels) > 10


def translate(name, inputs):
    types = ", ".join(inputs)
    arguments = ", ".join(f"%{i}: {type}" for i, type in enumerate(inputs))
    operands = ", ".join(f"%{i}" for i in range(len(inputs)))
    text = (f"func.func private @{name}({types})\nfunc.func @main({arguments}) {{\n"
            f"call @{name}({operands}) : ({types}) -> ()\nreturn\n}}")
    command = ["tinyhlo-translate", "--emit-c", "--standalone", "-o", f"{folder}/{name}.c", "-"]
    return subprocess.run(command, input=text, text=True, capture_output=True)


for name in kernels.values():
    # The refusal of a wrong declaration spells out the right one.
    wanted = re.search(r"its type is \((.*)\) ->", translate(name, ["i1"]).stderr)[1]
    if "a C function" in wanted:
        continue
    inputs = re.findall(r"[^, ]+", wanted.replace("memref", "memref<8xi8>"))
    translate(name, inputs).check_returncode()
    subprocess.run(["tcc", "-std=c11", "-Werror", "-r", f"{name}.c", "-o", f"{name}.o"],
                   cwd=folder, check=True)
    missing = subprocess.check_output(["nm", "-u", f"{folder}/{name}.o"], text=True)
    assert "th_rt_" not in missing, f"{name} also needs:\n{missing}"
