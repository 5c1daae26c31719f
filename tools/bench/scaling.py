#!/usr/bin/env python3
"""Checks that ten times the program costs at most twelve times the time and memory.

Each shape of program is made at two sizes. Every pass then runs alone, on what the passes before it
left, and tinyhlo-run compiles and calls the whole. A figure is the least of several runs, and time
is CPU time. A pass's figures include reading its input and printing its output.

With --instructions, a count from valgrind stands for the time. It is the same on a busy machine,
and for a pass it leaves reading and printing out. Needs Debian's packages `time` and `valgrind`.
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

GROWTH, ALLOWED = 10, 12
T = "tensor<64xf32>"
Lines = Iterator[str]

# These leave their output to the next.
PIPELINE = """hlo-expand-ops inline xla-legalize-tf hlo-refine-shapes chlo-legalize-to-stablehlo
    hlo-check-runnable hlo-widen-accumulators hlo-expand-complex hlo-unroll algebraic-simplify cse
    hlo-localize-updates hlo-slice-scatters hlo-expand-scans hlo-split-reductions hlo-widen
    hlo-extract-sort-keys hlo-hoist-invariants hlo-fuse hlo-order-reads hlo-bufferize
    select-kernels assign-layouts tile-fusions pack-operands select-strips kernels-to-loops
    int-range-optimizations plan-buffers""".split()
OTHER_PASSES = ["canonicalize", "symbol-dce", "hlo-legalize-to-stablehlo"]


def function(name: str, body: Lines, type: str = T) -> Lines:
    """A function of %v0, whose body ends by defining %result."""
    yield f"func.func {name}(%v0: {type}) -> {type} {{"
    yield from body
    yield f"return %result : {type}\n}}"


def steps(count: int, step: Callable[[str, str, int], str], type: str = T) -> Lines:
    """@main, in which step(result, operand, number) makes each value from the one before."""
    names = [f"%v{i}" for i in range(count)] + ["%result"]
    return function("@main", (step(names[i + 1], names[i], i) for i in range(count)), type)


def chain(size: int, type: str = T) -> Lines:
    ops = ["add", "multiply", "subtract", "maximum"]
    return steps(size, lambda y, x, i: f"{y} = stablehlo.{ops[i % 4]} {x}, %v0 : {type}", type)


def scalar_chain(size: int) -> Lines:
    return chain(size, "tensor<f32>")


def dynamic_chain(size: int) -> Lines:
    return chain(size, "tensor<?xf32>")


def symbolic_chain(size: int) -> Lines:
    """Each step works its shape out from the last one's, as a symbolic jax.export does."""
    some = "tensor<?xf32>"
    return steps(size // 4, lambda y, x, i: f"""
        %n{i} = stablehlo.get_dimension_size {x}, dim = 0 : ({some}) -> tensor<i32>
        %s{i} = stablehlo.reshape %n{i} : (tensor<i32>) -> tensor<1xi32>
        %i{i} = stablehlo.dynamic_iota %s{i}, dim = 0 : (tensor<1xi32>) -> {some}
        {y} = stablehlo.add {x}, %i{i} : {some}""", some)


def moving_slices(size: int) -> Lines:
    """The start of each slice comes from a chain that only the run can work out."""
    index = "tensor<1xi32>"

    def body(count: int) -> Lines:
        yield f"%first = stablehlo.slice %v0 [0:1] : ({T}) -> tensor<1xf32>"
        yield f"%s0 = stablehlo.convert %first : (tensor<1xf32>) -> {index}"
        yield f"%one = stablehlo.constant dense<1> : {index}"
        yield f"%all = stablehlo.constant dense<64> : {index}"
        for i in range(count):
            yield f"%s{i + 1} = stablehlo.add %s{i}, %all : {index}"
            yield f"""%v{i + 1} = stablehlo.real_dynamic_slice %v{i}, %s{i}, %s{i + 1}, %one
                : ({T}, {index}, {index}, {index}) -> {T}"""
        yield f"%result = stablehlo.negate %v{count} : {T}"
    return function("@main", body(size // 2))


def tf_chain(size: int) -> Lines:
    return steps(size, lambda y, x, i: f'{y} = "tf.AddV2"({x}, %v0) : ({T}, {T}) -> {T}')


def chlo_chain(size: int) -> Lines:
    return steps(size, lambda y, x, i: f"{y} = chlo.square {x} : {T} -> {T}")


def constant_chain(size: int) -> Lines:
    return steps(size // 2, lambda y, x, i: f"""
        %c{i} = stablehlo.constant dense<{i}.5> : {T}
        {y} = stablehlo.add {x}, %c{i} : {T}""")


def reshape_chain(size: int) -> Lines:
    return steps(size // 3, lambda y, x, i: f"""
        %a{i} = stablehlo.reshape {x} : ({T}) -> tensor<4x16xf32>
        %b{i} = stablehlo.transpose %a{i}, dims = [1, 0] : (tensor<4x16xf32>) -> tensor<16x4xf32>
        {y} = stablehlo.reshape %b{i} : (tensor<16x4xf32>) -> {T}""")


def layers(size: int) -> Lines:
    matrix, rows = "tensor<32x32xf32>", "tensor<32xf32>"
    return steps(size // 6, lambda y, x, i: f"""
        %z{i} = stablehlo.constant dense<0.0> : tensor<f32>
        %d{i} = stablehlo.dot {x}, %v0 : ({matrix}, {matrix}) -> {matrix}
        %e{i} = stablehlo.exponential %d{i} : {matrix}
        %s{i} = stablehlo.reduce(%e{i} init: %z{i}) applies stablehlo.add across dimensions = [1]
            : ({matrix}, tensor<f32>) -> {rows}
        %b{i} = stablehlo.broadcast_in_dim %s{i}, dims = [0] : ({rows}) -> {matrix}
        {y} = stablehlo.divide %e{i}, %b{i} : {matrix}""", matrix)


def loops(size: int) -> Lines:
    return steps(size // 8, lambda y, x, i: f"""
        %z{i} = stablehlo.constant dense<{i}> : tensor<i32>
        %n{i}, {y} = stablehlo.while(%i = %z{i}, %x = {x}) : tensor<i32>, {T} cond {{
          %c = stablehlo.compare LE, %i, %z{i} : (tensor<i32>, tensor<i32>) -> tensor<i1>
          stablehlo.return %c : tensor<i1>
        }} do {{
          %one = stablehlo.constant dense<1> : tensor<i32>
          %j = stablehlo.add %i, %one : tensor<i32>
          %y = stablehlo.add %x, %v0 : {T}
          stablehlo.return %j, %y : tensor<i32>, {T}
        }}""")


def branches(count: int) -> Lines:
    """Values %b0, %b1, ... that all come from %v0, and differ."""
    for i in range(count):
        yield f"%c{i} = stablehlo.constant dense<{i}.5> : {T}"
        yield f"%b{i} = stablehlo.multiply %v0, %c{i} : {T}"


def fan_in(size: int) -> Lines:
    """All the branches are alive at once, and are then summed."""
    def body(count: int) -> Lines:
        yield from branches(count)
        yield from (f"%v{i + 1} = stablehlo.add %v{i}, %b{i} : {T}" for i in range(count))
        yield f"%result = stablehlo.negate %v{count} : {T}"
    return function("@main", body(size // 3))


def many_results(size: int) -> Lines:
    count = size // 2
    types = ", ".join([T] * count)
    yield f"func.func @main(%v0: {T}) -> ({types}) {{"
    yield from branches(count)
    yield f"return {', '.join(f'%b{i}' for i in range(count))} : {types}\n}}"


def concatenation(size: int) -> Lines:
    count = size // 2
    whole = f"tensor<{64 * count}xf32>"
    yield f"func.func @main(%v0: {T}) -> {whole} {{"
    yield from branches(count)
    yield f"%all = stablehlo.concatenate {', '.join(f'%b{i}' for i in range(count))}, dim = 0"
    yield f": ({', '.join([T] * count)}) -> {whole}\nreturn %all : {whole}\n}}"


def many_buffers(size: int) -> Lines:
    """Every buffer is written before any is read, and every other one dies first."""
    def body(count: int) -> Lines:
        yield from branches(count)
        names = ", ".join(f"%b{i}" for i in range(count))
        yield f"%k:{count} = stablehlo.optimization_barrier {names} : {', '.join([T] * count)}"
        for i, k in enumerate([*range(0, count, 2), *range(1, count, 2)]):
            yield f"%s{i} = stablehlo.add %v{i}, %k#{k} : {T}"
            yield f"%v{i + 1} = stablehlo.reverse %s{i}, dims = [0] : {T}"
        yield f"%result = stablehlo.negate %v{count} : {T}"
    return function("@main", body(size // 4))


def wide_loop(size: int) -> Lines:
    """One loop whose state is thousands of tensors, each of which moves to the next place."""
    count = size // 4
    types = ", ".join([T] * count)
    yield f"func.func @main(%v0: {T}) -> {T} {{"
    yield from branches(count)
    state = ", ".join(f"%x{i} = %b{i}" for i in range(count))
    moved = ", ".join(f"%x{(i + 1) % count}" for i in range(count))
    yield f"""%true = stablehlo.constant dense<true> : tensor<i1>
        %r:{count + 1} = stablehlo.while(%go = %true, {state}) : tensor<i1>, {types} cond {{
          stablehlo.return %go : tensor<i1>
        }} do {{
          %stop = stablehlo.not %go : tensor<i1>
          stablehlo.return %stop, {moved} : tensor<i1>, {types}
        }}
        return %r#1 : {T}\n}}"""


def updates(size: int) -> Lines:
    """Each step reads one element and writes another."""
    return steps(size // 3, lambda y, x, i: f"""
        %p{i} = stablehlo.constant dense<{i % 64}> : tensor<i32>
        %e{i} = stablehlo.slice {x} [{i % 61}:{i % 61 + 1}] : ({T}) -> tensor<1xf32>
        {y} = stablehlo.dynamic_update_slice {x}, %e{i}, %p{i}
            : ({T}, tensor<1xf32>, tensor<i32>) -> {T}""")


def conditionals(size: int) -> Lines:
    return steps(size // 8, lambda y, x, i: f"""
        %e{i} = stablehlo.slice {x} [0:1] : ({T}) -> tensor<1xf32>
        %r{i} = stablehlo.reshape %e{i} : (tensor<1xf32>) -> tensor<f32>
        %p{i} = stablehlo.is_finite %r{i} : (tensor<f32>) -> tensor<i1>
        {y} = "stablehlo.if"(%p{i}) ({{
          %a = stablehlo.add {x}, %v0 : {T}
          stablehlo.return %a : {T}
        }}, {{
          stablehlo.return %v0 : {T}
        }}) : (tensor<i1>) -> {T}""")


def long_loop(size: int) -> Lines:
    """One loop with a long body, half of which does not depend on its state."""
    def body(count: int) -> Lines:
        yield f"""%true = stablehlo.constant dense<true> : tensor<i1>
            %done, %result = stablehlo.while(%go = %true, %x0 = %v0) : tensor<i1>, {T} cond {{
              stablehlo.return %go : tensor<i1>
            }} do {{
              %stop = stablehlo.not %go : tensor<i1>"""
        for i in range(count):
            yield f"%v{i + 1} = stablehlo.sine %v{i} : {T}"
            yield f"%x{i + 1} = stablehlo.add %x{i}, %v{i + 1} : {T}"
        yield f"stablehlo.return %stop, %x{count} : tensor<i1>, {T}\n}}"
    return function("@main", body(size // 2))


def many_functions(size: int) -> Lines:
    count = size // 4
    yield from steps(count, lambda y, x, i: f"{y} = call @f{i}({x}) : ({T}) -> {T}")
    for i in range(count):
        yield from function(f"private @f{i}", iter([f"%result = stablehlo.sine %v0 : {T}"]))


def call_chain(size: int) -> Lines:
    count = size // 4
    for i in range(count):
        call = f"call @f{i + 1}(%s) : ({T}) -> {T}" if i + 1 < count else f"stablehlo.abs %s : {T}"
        body = iter([f"%s = stablehlo.sine %v0 : {T}", f"%result = {call}"])
        yield from function(f"private @f{i}" if i else "@main", body)


def large_constant(size: int) -> Lines:
    """Each op of the size stands for a hundred weights."""
    weights = f"tensor<{size * 100 // 64}x64xf32>"
    rows = f"tensor<{size * 100 // 64}xf32>"
    data = "".join(f"{i % 251:02X}00803F" for i in range(size * 100 // 64 * 64))
    yield f"""func.func @main(%v0: {T}) -> {rows} {{
        %w = stablehlo.constant dense<"0x{data}"> : {weights}
        %y = stablehlo.dot %w, %v0 : ({weights}, {T}) -> {rows}
        return %y : {rows}\n}}"""


MAKERS: list[Callable[[int], Lines]] = [
    chain, scalar_chain, dynamic_chain, symbolic_chain, moving_slices, tf_chain, chlo_chain,
    constant_chain, reshape_chain, layers, loops, fan_in, many_results, concatenation, many_buffers,
    wide_loop, updates, conditionals, long_loop, many_functions, call_chain, large_constant]
SHAPES = {maker.__name__: maker for maker in MAKERS}


class Cost(NamedTuple):
    work: float  # seconds, or instructions
    megabytes: float


def measure(command: list[str], repeats: int) -> Cost:
    costs = []
    for _ in range(repeats):
        # A child's peak memory starts at its parent's, so a small program must start it.
        with subprocess.Popen(["/usr/bin/time", "-f", "%M", *command], text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as process:
            errors = process.stderr.read() if process.stderr else ""
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{' '.join(command)} failed: {errors[:500]}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, int(errors.split()[-1]) / 1024))
    return Cost(min(cost.work for cost in costs), min(cost.megabytes for cost in costs))


def count_instructions(command: list[str], folder: str, *flags: str) -> list[int]:
    """Those of each part of the run, where callgrind's flags divide it."""
    report = Path(folder, "callgrind")
    subprocess.run(["valgrind", "-q", "--tool=callgrind", "--combine-dumps=yes", *flags,
                    f"--callgrind-out-file={report}", *command],
                   stdout=subprocess.DEVNULL, check=True)
    return [int(count) for count in re.findall(r"^summary: (\d+)", report.read_text(), re.M)]


def count_in_passes(command: list[str], folder: str, flags: list[str]) -> list[int]:
    # The clock is read before and after parsing, each pass, and printing. Only the last pass may
    # run once for each function.
    parts = count_instructions([*command, "--verify-each=false", *flags], folder,
                               "--dump-before=clock_gettime*")
    passes = parts[3:-2:2]
    return [*passes[:len(flags) - 1], sum(passes[len(flags) - 1:])]


def measure_stages(shape: str, size: int, options: argparse.Namespace) -> dict[str, Cost]:
    opt, run = (str(options.bin / f"tinyhlo-{tool}") for tool in ("opt", "run"))
    text = "\n".join(SHAPES[shape](size))
    argument = text.partition("%v0: ")[2].partition(")")[0].replace("?", "64")
    flags = {name: f"--{name}" for name in ([] if options.whole_only else OTHER_PASSES + PIPELINE)}
    if flags and "?" in text:
        flags["hlo-refine-shapes"] += f'=arguments="{argument}"'
    repeats = 1 if options.instructions else options.repeats
    with tempfile.TemporaryDirectory() as folder:
        source, result = Path(folder, "source.mlir"), Path(folder, "result.mlir")
        source.write_text(text)
        whole = [run, str(source), f"--input=dense<0.5> : {argument}", "--threads=1",
                 "--benchmark=1"]
        counts = []
        if options.instructions:
            counts = count_instructions(whole, folder)
            for group in (OTHER_PASSES, PIPELINE) if flags else ():
                counts += count_in_passes([opt, str(source)], folder, [flags[n] for n in group])
        costs = {"whole compile": measure(whole, repeats)}
        for name, flag in flags.items():
            costs[name] = measure([opt, str(source), flag, "-o", str(result)], repeats)
            if name in PIPELINE:
                result.replace(source)
    return costs | {name: costs[name]._replace(work=count) for name, count in zip(costs, counts)}


def compare(shape: str, options: argparse.Namespace) -> bool:
    small, large = (measure_stages(shape, options.size * n, options) for n in (1, GROWTH))
    ratios = {stage: Cost(large[stage].work / small[stage].work,
                          large[stage].megabytes / small[stage].megabytes) for stage in small}
    shown = {"whole compile", max(ratios, key=lambda stage: ratios[stage].work)}
    for stage, ratio in ratios.items():
        if stage in shown or max(ratio) > ALLOWED or options.all:
            work = large[stage].work
            amount = f"{work / 1e6:8.1f} M" if options.instructions else f"{work:8.3f} s"
            print(f"{shape:16}{stage:28}{amount} {ratio.work:5.1f}x"
                  f"{large[stage].megabytes:8.0f} MB {ratio.megabytes:5.1f}x"
                  f"{'  too steep' * (max(ratio) > ALLOWED)}", flush=True)
    return all(max(ratio) <= ALLOWED for ratio in ratios.values())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", help="default: all of " + ", ".join(SHAPES))
    parser.add_argument("--bin", type=Path, default=Path("build/bin"))
    parser.add_argument("--size", type=int, default=5000, help="ops in the smaller program")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--whole-only", action="store_true", help="do not run the passes alone")
    parser.add_argument("--instructions", action="store_true", help="count them, instead of time")
    parser.add_argument("--all", action="store_true", help="show every pass, not the steepest")
    parser.add_argument("--print", action="store_true", help="print the programs, and run nothing")
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"there is no shape {unknown.pop()}")
    shapes = options.shapes or list(SHAPES)
    if options.print:
        print("\n".join(line for shape in shapes for line in SHAPES[shape](options.size)))
        return 0
    return 0 if all([compare(shape, options) for shape in shapes]) else 1


if __name__ == "__main__":
    sys.exit(main())
