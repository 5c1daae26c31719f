"""Prints a random program of branches, loops, calls and variables, given a seed and a size.

Constants are few and small, so that many values are constant without seeming so. Every function
counts down its fuel, and so ends.
"""

import itertools
import random
import sys

seed, function_count = map(int, sys.argv[1:])
rng = random.Random(seed)
numbers = itertools.count()
SLOTS = ["%x", "%y", "%z"]
SLOT = "[] : memref<i32>"


def define(text):
    name = f"%v{next(numbers)}"
    print(f"{name} = {text}")
    return name


def condition(values):
    predicate = rng.choice(["eq", "ne", "slt", "sge"])
    return define(f"arith.cmpi {predicate}, {rng.choice(values)}, {rng.choice(values)} : i32")


def region(values, callees, depth):
    print(f"scf.yield {statements(values, callees, depth + 1)[-1]} : i32\n}}")


def expression(values, callees, depth):
    a, b = rng.choice(values), rng.choice(values)
    kind = rng.randrange(7 if depth > 1 else 9)
    if kind < 2:
        return define(f"memref.load {rng.choice(SLOTS)}{SLOT}")
    if kind == 2:
        return define(f"arith.select {condition(values)}, {a}, {b} : i32")
    if kind == 3 and callees:
        return define(f"func.call {callees.pop()}({a}, {b}) : (i32, i32) -> i32")
    if kind < 7:
        name = rng.choice(["addi", "subi", "muli", "andi", "xori", "maxsi"])
        return define(f"arith.{name} {a}, {b} : i32")
    if kind == 7:
        result = define(f"scf.if {condition(values)} -> i32 {{")
        region(values, callees, depth)
        print("else {")
        region(values, callees, depth)
        return result
    i, state = f"%v{next(numbers)}", f"%v{next(numbers)}"
    limit = define(f"arith.andi {a}, %c3 : i32")
    head = f"scf.for {i} = %c0 to {limit} step %c1 iter_args({state} = {b}) -> i32 : i32 {{"
    result = define(head)
    region([*values, i, state], callees, depth)
    return result


def statements(values, callees, depth=0):
    for _ in range(rng.randrange(4)):
        values = [*values, expression(values, callees, depth)]
        if rng.random() < (0.05 if depth else 0.5):
            print(f"memref.store {rng.choice(values[-2:])}, {rng.choice(SLOTS)}{SLOT}")
    return values


def jump(values, blocks):
    def target():
        return f"^b{rng.randrange(blocks)}({rng.choice(values[-4:])} : i32)"

    kind = rng.randrange(4)
    if kind == 0:
        print(f"cf.br {target()}")
    elif kind == 1:
        cases = ", ".join(f"{case}: {target()}" for case in ["default", 0, 1, 3])
        print(f"cf.switch {rng.choice(values)} : i32, [{cases}]")
    else:
        print(f"cf.cond_br {condition(values)}, {target()}, {target()}")


def function(name, callees):
    print(f"func.func private {name}(%a: i32, %b: i32) -> i32 {{")
    for number in range(4):
        print(f"%c{number} = arith.constant {number} : i32")
    values = ["%c0", "%c1", "%c2", "%c3", "%a", "%b"]
    for slot in [*SLOTS, "%fuel"]:
        print(f"{slot} = memref.alloca() : memref<i32>")
        print(f"memref.store {rng.choice(values[:4])}, {slot}{SLOT}")
    values = statements(values, callees)
    blocks = rng.randint(1, 5)
    jump(values, blocks)
    for block in range(blocks):
        print(f"^b{block}(%arg{block}: i32):")
        own = statements([*values, f"%arg{block}"], callees)
        fuel = define(f"memref.load %fuel{SLOT}")
        print(f"memref.store {define(f'arith.subi {fuel}, %c1 : i32')}, %fuel{SLOT}")
        more = define(f"arith.cmpi sge, {fuel}, %c0 : i32")
        print(f"cf.cond_br {more}, ^on{block}, ^end{block}\n^on{block}:")
        jump(own, blocks)
        print(f"^end{block}:")
        last = define(f"memref.load {rng.choice(SLOTS)}{SLOT}")
        print(f"return {define(f'arith.addi {last}, {own[-1]} : i32')} : i32")
    print("}")


for index in range(function_count):
    function(f"@leaf{index}", [])
    function(f"@f{index}", [f"@leaf{index}"] * 2)
types = ", ".join(["i32"] * function_count)
print(f"func.func @main(%n: i32) -> ({types}) {{\n%one = arith.constant 1 : i32")
arguments = ["%n, %n", "%n, %one", "%one, %one"]
calls = [f"call @f{i}({rng.choice(arguments)}) : (i32, i32) -> i32" for i in range(function_count)]
print(f"return {', '.join(map(define, calls))} : {types}\n}}")
