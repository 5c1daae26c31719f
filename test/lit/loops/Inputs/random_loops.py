"""Writes random functions of affine and scf ops to a file, and prints what they return.

    random_loops.py SEED COUNT FILE N M

Each statement is written twice: as MLIR, and as the Python that gives the expected results. Every
function takes N and M, stirs two tables with what it computes, and returns a hash of them.
"""

import random
import sys
from contextlib import contextmanager
from itertools import product

SIZE = 12
TABLE = f"memref<{SIZE}x{SIZE}xindex>"
SYMBOL, DIMENSION, OTHER = range(3)

PRELUDE = f"""
func.func private @hash(%a: {TABLE}, %b: {TABLE}) -> index {{
  %zero = arith.constant 0 : index
  %factor = arith.constant 1000003 : index
  %all = affine.for %i = 0 to {SIZE * SIZE} iter_args(%h = %zero) -> index {{
    %x = affine.load %a[%i floordiv {SIZE}, %i mod {SIZE}] : {TABLE}
    %y = affine.load %b[%i floordiv {SIZE}, %i mod {SIZE}] : {TABLE}
    %0 = arith.xori %h, %x : index
    %1 = arith.muli %0, %factor : index
    %2 = arith.addi %1, %y : index
    affine.yield %2 : index
  }}
  return %all : index
}}
"""


def hash_tables(a, b):
    total = 0
    for i in range(SIZE):
        for j in range(SIZE):
            total = (total ^ a[i, j]) * 1000003 + b[i, j]
    return (total + 2**63) % 2**64 - 2**63


def refs(names):
    return ", ".join("%" + name for name in names)


def indexes(names):
    return ", ".join(["index"] * len(names))


def commas(names):
    return "(" + "".join(f"{name}, " for name in names) + ")"


class Function:
    def __init__(self, rng):
        self.rng = rng
        self.mlir, self.python = [], []
        self.values = {"n": SYMBOL, "m": SYMBOL}  # those in scope
        self.conditions = []
        self.depth = self.names = 0

    def write(self, mlir, python=None):
        if mlir:
            self.mlir.append("  " * (self.depth + 1) + mlir)
        if python:
            self.python.append(" " * self.depth + python)

    def fresh(self, count):
        self.names += count
        return [f"v{self.names - i}" for i in range(count)]

    def define(self, mlir, python, role=OTHER):
        name, = self.fresh(1)
        self.write(f"%{name} = {mlir}", f"{name} = {python}")
        self.publish([name], role)
        return name

    def publish(self, names, role=OTHER):
        self.values.update(dict.fromkeys(names, role if self.depth else SYMBOL))

    def pick(self, role=OTHER):
        names = [name for name in self.values if self.values[name] <= role]
        return self.rng.choice(names[-4:] if self.rng.random() < 0.6 else names)

    def constant(self, low, high):
        number = self.rng.randint(low, high)
        return self.define(f"arith.constant {number} : index", number, SYMBOL)

    @contextmanager
    def scope(self, arguments=(), role=OTHER):
        outside = dict(self.values), list(self.conditions)
        self.depth += 1
        self.write(None, "pass")
        self.publish(arguments, role)
        yield
        self.depth -= 1
        self.values, self.conditions = outside

    def open(self, results, mlir, python):
        self.write(f"{refs(results)} = {mlir}" if results else mlir, python)

    def body(self, terminator, targets, arguments=(), role=OTHER):
        with self.scope(arguments, role):
            self.statements(self.rng.randint(0, 3))
            values = [self.pick() for _ in targets]
            if targets:
                self.write(f"{terminator} {refs(values)} : {indexes(values)}",
                           f"{commas(targets)} = {commas(values)}")
            else:
                self.write(terminator)

    # Affine expressions, each as a pair of MLIR and Python

    def expression(self, leaves, depth=2):
        number = self.rng.choice([1, 2, 3, 4, 8])
        if not depth or self.rng.random() < 0.3:
            return self.rng.choice(leaves * 2 + [(str(number),) * 2])
        (a, x), (b, y) = (self.expression(leaves, depth - 1) for _ in range(2))
        return self.rng.choice([
            (f"({a} + {b})", f"({x} + {y})"),
            (f"({a} - {b})", f"({x} - {y})"),
            (f"({a} * {number - 2})", f"({x} * {number - 2})"),
            (f"({a} floordiv {number})", f"({x} // {number})"),
            (f"({a} ceildiv {number})", f"-(-{x} // {number})"),
            (f"({a} mod {number})", f"({x} % {number})"),
            (f"({a} - {a} mod {number})", f"({x} - {x} % {number})")])

    def use(self, count, wrap="{}", kind="map", role=DIMENSION):
        """A map or set of `count` results with its operands, and each result in Python."""
        first, second, symbol = self.pick(role), self.pick(role), self.pick(SYMBOL)
        leaves = [("d0", first), ("d1", second), ("s0", symbol)]
        results = [self.expression(leaves) for _ in range(count)]
        text = ", ".join(wrap.format(mlir) for mlir, _ in results)
        return (f"affine_{kind}<(d0, d1)[s0] {'->' if kind == 'map' else ':'} ({text})>"
                f"(%{first}, %{second})[%{symbol}]",
                [wrap.replace("mod", "%").format(python) for _, python in results])

    def bound(self, keyword):
        if self.rng.random() < 0.5:
            return (str(self.rng.randint(-1, 9 if keyword == "min" else 2)),) * 2
        wrap = self.rng.choice(["{} mod 9", "({} mod 3) * 4", "{} mod 7 - 2"])
        mlir, results = self.use(self.rng.choice([1, 1, 2]), wrap)
        return f"{keyword} {mlir}", f"{keyword}({commas(results)})"

    def subscripts(self):
        leaves = [("%" + name, name) for name in (self.pick(DIMENSION), self.pick(DIMENSION))]
        pairs = [self.expression(leaves, 1) for _ in range(2)]
        return (", ".join(f"{mlir} mod {SIZE}" for mlir, _ in pairs),
                ", ".join(f"{python} % {SIZE}" for _, python in pairs))

    # Statements

    def statements(self, count):
        plain = [self.stir, self.stir, self.apply, self.arithmetic]
        nested = [self.affine_for, self.affine_for, self.affine_if, self.affine_parallel,
                  self.stencil, self.scf_for, self.scf_if, self.scf_if, self.scf_while,
                  self.switch, self.execute_region, self.scf_parallel]
        for _ in range(count):
            self.rng.choice(nested if self.rng.random() < 0.7 - 0.25 * self.depth else plain)()

    def stir(self, source=None, target=None):
        """The order of two of these shows in the tables."""
        source, target = source or self.subscripts(), target or self.subscripts()
        read, written, added = self.rng.choice("aab"), self.rng.choice("aab"), self.pick()
        old, tripled, new = self.fresh(3)
        self.write(f"%{old} = affine.load %{read}[{source[0]}] : {TABLE}")
        self.write(f"%{tripled} = arith.muli %{old}, %three : index")
        self.write(f"%{new} = arith.addi %{tripled}, %{added} : index")
        self.write(f"affine.store %{new}, %{written}[{target[0]}] : {TABLE}",
                   f"{written}[{target[1]}] = ({read}[{source[1]}] * 3 + {added}) % 2**64")

    def apply(self):
        kind = self.rng.choice(["apply", "min", "max"])
        role = self.rng.choice([DIMENSION, OTHER])
        mlir, results = self.use(1 if kind == "apply" else self.rng.randint(1, 3), role=role)
        self.define(f"affine.{kind} {mlir}", f"{kind.replace('apply', 'min')}({commas(results)})",
                    role if kind == "apply" else OTHER)

    def arithmetic(self):
        a, b = self.pick(), self.pick() if self.rng.random() < 0.5 else self.constant(-2, 4)
        name, sign = self.rng.choice([("addi", "+"), ("subi", "-"), ("xori", "^")])
        self.define(f"arith.{name} %{a}, %{b} : index", f"{a} {sign} {b}")

    def carried_loop(self, dialect, header, python, role):
        counter, = self.fresh(1)
        count = self.rng.randint(0, 2)
        carried, results = self.fresh(count), self.fresh(count)
        initial = [self.pick() for _ in carried]
        pairs = ", ".join(f"%{a} = %{b}" for a, b in zip(carried, initial))
        clause = f" iter_args({pairs}) -> ({indexes(results)})" if count else ""
        self.write(None, f"{commas(carried)} = {commas(initial)}")
        self.open(results, f"{dialect}.for %{counter} = {header}{clause} {{",
                  f"for {counter} in range({python}):")
        self.body(f"{dialect}.yield", carried, [*carried, counter], role)
        self.write("}", f"{commas(results)} = {commas(carried)}")
        self.publish(results)

    def affine_for(self):
        lower, upper, step = self.bound("max"), self.bound("min"), self.rng.choice([1, 1, 2, 3])
        self.carried_loop("affine", f"{lower[0]} to {upper[0]} step {step}",
                          f"{lower[1]}, {upper[1]}, {step}", DIMENSION)

    def small(self):
        if self.rng.random() < 0.6:
            return self.constant(0, 3)
        mlir, results = self.use(1, "{} mod 4", role=OTHER)
        return self.define(f"affine.apply {mlir}", results[0])

    def scf_for(self):
        lower, upper, step = self.small(), self.small(), self.constant(1, 2)
        self.carried_loop("scf", f"%{lower} to %{upper} step %{step}",
                          f"{lower}, {upper}, {step}", OTHER)

    def stencil(self):
        """A perfect nest, which may or may not be fit for tiling."""
        counters = self.fresh(self.rng.randint(2, 3))
        self.loops(counters, counters)

    def loops(self, left, counters):
        if not left:
            pairs = [[(self.rng.choice(counters) if self.rng.random() < 0.2 else counter,
                       self.rng.randint(-1, 1)) for counter in counters[-2:]] for _ in range(2)]
            self.stir(*((", ".join(f"%{name} + {offset}" for name, offset in pair),
                         ", ".join(f"{name} + {offset}" for name, offset in pair))
                        for pair in pairs))
            return
        end, step = self.rng.randint(2, 7), self.rng.choice([1, 1, 2])
        self.write(f"affine.for %{left[0]} = 1 to {end} step {step} {{",
                   f"for {left[0]} in range(1, {end}, {step}):")
        with self.scope(left[:1], DIMENSION):
            self.loops(left[1:], counters)
        self.write("}")

    def branches(self, dialect, header, python):
        results = self.fresh(self.rng.randint(0, 2))
        self.open(results, f"{dialect}.if {header} -> ({indexes(results)}) {{", f"if {python}:")
        self.body(f"{dialect}.yield", results)
        if results or self.rng.random() < 0.4:
            self.write("} else {", "else:")
            self.body(f"{dialect}.yield", results)
        self.write("}")
        self.publish(results)

    def affine_if(self):
        wrap = self.rng.choice(["{} - 2 >= 0", "{} >= 0", "{} mod 2 == 0"])
        mlir, results = self.use(self.rng.randint(1, 2), wrap, "set")
        self.branches("affine", mlir, " and ".join(results))

    def condition(self):
        if self.conditions and self.rng.random() < 0.6:
            return self.rng.choice(self.conditions[-2:])
        name, = self.fresh(1)
        if self.conditions and self.rng.random() < 0.5:
            other = self.conditions[-1]
            self.write(f"%{name} = arith.xori %{other}, %true : i1", f"{name} = not {other}")
        else:
            a, b = self.pick(), self.pick()
            self.write(f"%{name} = arith.cmpi slt, %{a}, %{b} : index", f"{name} = {a} < {b}")
        self.conditions.append(name)
        return name

    def scf_if(self):
        for condition in [self.condition() for _ in range(self.rng.randint(1, 2))]:
            self.branches("scf", "%" + condition, condition)

    def switch(self):
        index, result = self.small(), self.fresh(1)
        self.open(result, f"scf.index_switch %{index} -> index", "if False: pass")
        for case in self.rng.sample(range(4), self.rng.randint(0, 2)):
            self.write(f"case {case} {{", f"elif {index} == {case}:")
            self.body("scf.yield", result)
            self.write("}")
        self.write("default {", "else:")
        self.body("scf.yield", result)
        self.write("}")
        self.publish(result)

    def execute_region(self):
        condition, result = self.condition(), self.fresh(1)
        self.open(result, "scf.execute_region -> index {", None)
        self.write(f"cf.cond_br %{condition}, ^then, ^otherwise")
        for label, python in ("then", f"if {condition}:"), ("otherwise", "else:"):
            self.write(f"^{label}:", python)
            self.body("scf.yield", result)
        self.write("}")
        self.publish(result)

    def scf_while(self):
        end, initial = self.small(), [self.small(), self.pick()]
        before, after, results = self.fresh(2), self.fresh(3), self.fresh(3)
        test, following = self.fresh(2)
        self.write(None, f"{commas(before)} = {commas(initial)}")
        self.open(results, f"scf.while (%{before[0]} = %{initial[0]}, %{before[1]} = %{initial[1]})"
                  f" : (index, index) -> ({indexes(results)}) {{", "while True:")
        with self.scope(before):
            self.statements(self.rng.randint(0, 1))
            passed = [before[0], self.pick(), self.pick()]
            self.write(f"%{test} = arith.cmpi slt, %{before[0]}, %{end} : index",
                       f"{commas(after)} = {commas(results)} = {commas(passed)}")
            self.write(f"scf.condition(%{test}) {refs(passed)} : {indexes(passed)}",
                       f"if {before[0]} >= {end}: break")
        self.write("} do {")
        self.write(f"^bb0({', '.join(f'%{name}: index' for name in after)}):")
        with self.scope(after):
            self.statements(self.rng.randint(0, 2))
            other = self.pick()
            self.write(f"%{following} = arith.addi %{after[0]}, %one : index")
            self.write(f"scf.yield %{following}, %{other} : index, index",
                       f"{commas(before)} = {after[0]} + 1, {other}")
        self.write("}")
        self.publish(results)

    def affine_parallel(self):
        (i, j, result), end = self.fresh(3), self.pick(DIMENSION)
        self.write(None, f"{result} = 0")
        self.open([result], f"affine.parallel (%{i}, %{j}) = (0, max(1, %{end} mod 3)) to "
                  f'(%{end} mod 4, 5) step (1, 2) reduce ("addi") -> i64 {{',
                  f"for {i}, {j} in product(range({end} % 4), range(max(1, {end} % 3), 5, 2)):")
        with self.scope([i, j], DIMENSION):
            self.apply()
            value, (term,) = self.pick(), self.fresh(1)
            self.write(f"%{term} = arith.index_cast %{value} : index to i64")
            self.write(f"affine.yield %{term} : i64", f"{result} += {value}")
        self.write("}")
        self.define(f"arith.index_cast %{result} : i64 to index", result)

    def scf_parallel(self):
        i, j, result = self.fresh(3)
        a, b, initial = self.small(), self.small(), self.pick()
        self.write(None, f"{result} = {initial}")
        self.open([result], f"scf.parallel (%{i}, %{j}) = (%{a}, %one) to (%three, %{b}) "
                  f"step (%one, %one) init (%{initial}) -> index {{",
                  f"for {i}, {j} in product(range({a}, 3), range(1, {b})):")
        with self.scope([i, j]):
            self.arithmetic()
            value = self.pick()
            self.write(f"scf.reduce(%{value} : index) {{ ^bb0(%x: index, %y: index):",
                       f"{result} += {value}")
            self.write("%sum = arith.addi %x, %y : index  scf.reduce.return %sum : index }")
        self.write("}")
        self.publish([result])

    def generate(self, name):
        for line in ("%true = arith.constant true", "%one = arith.constant 1 : index",
                     "%three = arith.constant 3 : index", f"%a = memref.alloca() : {TABLE}",
                     f"%b = memref.alloca() : {TABLE}",
                     f"affine.for %i = 0 to {SIZE} {{ affine.for %j = 0 to {SIZE} {{",
                     f"  affine.store %i, %a[%i, %j] : {TABLE}",
                     f"  affine.store %j, %b[%i, %j] : {TABLE} }} }}"):
            self.write(line)
        self.statements(5)
        for _ in range(4):
            self.stir()
        self.write(f"%hash = call @hash(%a, %b) : ({TABLE}, {TABLE}) -> index")
        self.write("return %hash : index")
        header = f"func.func @{name}(%n: index, %m: index) -> index {{"
        return "\n".join([header, *self.mlir, "}\n"])

    def evaluate(self, n, m):
        cells = list(product(range(SIZE), repeat=2))
        a, b = ({cell: cell[axis] for cell in cells} for axis in range(2))
        exec("\n".join(self.python), {"a": a, "b": b, "n": n, "m": m, "product": product})
        return hash_tables(a, b)


def main(seed, count, path, n, m):
    names = [f"f{number}" for number in range(int(seed), int(seed) + int(count))]
    with open(path, "w") as file:
        file.write(PRELUDE)
        for name in names:
            function = Function(random.Random(name))
            file.write(function.generate(name))
            print(f"dense<{function.evaluate(int(n), int(m))}> : tensor<index>")
        file.write(f"func.func @main(%n: index, %m: index) -> ({indexes(names)}) {{\n")
        for name in names:
            file.write(f"  %{name} = call @{name}(%n, %m) : (index, index) -> index\n")
        file.write(f"  return {refs(names)} : {indexes(names)}\n}}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
