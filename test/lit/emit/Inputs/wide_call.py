"""Prints a program whose function takes 300 numbers and returns them in reverse."""

COUNT = 300
types = ", ".join(["i32"] * COUNT)
names = [f"%a{i}" for i in range(COUNT)]

print(f"func.func private @reverse({', '.join(name + ': i32' for name in names)}) -> ({types}) {{")
print(f"  return {', '.join(reversed(names))} : {types}\n}}")
print("func.func @main() -> (i32, i32) {")
for i, name in enumerate(names):
    print(f"  {name} = arith.constant {i} : i32")
print(f"  %r:{COUNT} = call @reverse({', '.join(names)}) : ({types}) -> ({types})")
print("  return %r#0, %r#297 : i32, i32\n}")
