"""Writes loop-level programs whose functions are long enough to be split, in every way."""
COUNT = 700
EACH = range(COUNT)


def listed(pattern):
    return ", ".join(pattern.format(i=i, next=(i + 1) % COUNT) for i in EACH)


def lines(pattern):
    return "\n".join(pattern.format(i=i, after=i + 1, next=(i + 1) % COUNT) for i in EACH)


TYPES = listed("i32")
STEP = lines("%m{i} = arith.muli %a{i}, %three : i32\n%b{i} = arith.addi %m{i}, %a{next} : i32")
TOTAL = lines("%t{after} = arith.addi %t{i}, %r#{i} : i32")
SEEDS = lines("%k{i} = arith.constant {i} : i32\n%s{i} = arith.addi %seed, %k{i} : i32")
ROUNDS = lines("%p{i} = arith.addi %x{i}, %s{i} : i32\n%q{i} = arith.shli %p{i}, %one : i32\n"
               "%u{i} = arith.xori %p{i}, %q{i} : i32\n%v{i} = arith.shrui %u{i}, %one : i32\n"
               "%x{after} = arith.xori %u{i}, %v{i} : i32")
print(f"""
func.func private @step({listed("%a{i}: i32")}) -> ({TYPES}) {{
  %three = arith.constant 3 : i32
  {STEP}
  return {listed("%b{next}")} : {TYPES}
}}

func.func private @loops(%t0: i32, %size: index) -> i32 {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %three = arith.constant 3 : i32
  {lines("%k{i} = arith.constant {i} : i32")}
  %w:{COUNT + 1} = scf.while ({listed("%a{i} = %k{i}")}, %round = %c0)
      : ({TYPES}, index) -> ({TYPES}, index) {{
    %more = arith.cmpi slt, %round, %size : index
    scf.condition(%more) {listed("%a{i}")}, %round : {TYPES}, index
  }} do {{
  ^body({listed("%a{i}: i32")}, %round: index):
    %stack = memref.alloca() : memref<i32>
    %heap = memref.alloca(%size) : memref<?xi32>
    memref.store %a0, %stack[] : memref<i32>
    %first = arith.cmpi eq, %round, %c0 : index
    %s:{COUNT} = scf.if %first -> ({TYPES}) {{
      %called:{COUNT} = func.call @step({listed("%a{i}")}) : ({TYPES}) -> ({TYPES})
      scf.yield {listed("%called#{i}")} : {TYPES}
    }} else {{
      {STEP}
      scf.yield {listed("%b{i}")} : {TYPES}
    }}
    memref.copy %heap, %heap : memref<?xi32> to memref<?xi32>
    %kept = memref.load %stack[] : memref<i32>
    %after = arith.addi %round, %c1 : index
    scf.yield {listed("%s#{next}").rsplit(",", 1)[0]}, %kept, %after : {TYPES}, index
  }}
  %r:{COUNT} = affine.for %i = 0 to %size iter_args({listed("%a{i} = %w#{i}")}) -> ({TYPES}) {{
    affine.yield {listed("%a{next}")} : {TYPES}
  }}
  {TOTAL}
  return %t{COUNT} : i32
}}

func.func @main(%size: index, %failing: index) -> memref<4xi32> {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %one = arith.constant 1 : i32
  %out = memref.alloc() : memref<4xi32>
  %seed = func.call @loops(%one, %size) : (i32, index) -> i32
  {SEEDS}
  scf.parallel (%i) = (%c0) to (%c4) step (%c1) {{
    %x0 = arith.index_cast %i : index to i32
    {ROUNDS}
    memref.store %x{COUNT}, %out[%i] : memref<4xi32>
    scf.reduce
  }}
  %spare = memref.alloc(%failing) : memref<?xi8>
  return %out : memref<4xi32>
}}""")
