// RUN: sh %S/Inputs/each_way.sh %s %t | FileCheck %s
// Each result is also what mlir-cpu-runner 19 gives.

// CHECK:      dense<1202>
// CHECK-NEXT: dense<100>
// CHECK-NEXT: dense<1239>
// CHECK-NEXT: dense<55>
// CHECK-NEXT: dense<404>
// CHECK-NEXT: dense<3365814955>

memref.global "private" @calls : memref<i64> = dense<100>

func.func private @is_even(%n: i64) -> i1 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %calls = memref.get_global @calls : memref<i64>
  %before = memref.load %calls[] : memref<i64>
  %after = arith.addi %before, %one : i64
  memref.store %after, %calls[] : memref<i64>
  %done = arith.cmpi eq, %n, %zero : i64
  cf.cond_br %done, ^end(%done : i1), ^more
^more:
  %less = arith.subi %n, %one : i64
  %odd = call @is_odd(%less) : (i64) -> i1
  cf.br ^end(%odd : i1)
^end(%r: i1):
  return %r : i1
}

func.func private @is_odd(%n: i64) -> i1 {
  %true = arith.constant true
  %f = func.constant @is_even : (i64) -> i1
  %even = func.call_indirect %f(%n) : (i64) -> i1
  %r = arith.xori %even, %true : i1
  return %r : i1
}

func.func @mutual() -> i64 {
  %n = arith.constant 500 : i64
  %r = call @is_odd(%n) : (i64) -> i1
  %calls = memref.get_global @calls : memref<i64>
  %count = memref.load %calls[] : memref<i64>
  %bit = arith.extui %r : i1 to i64
  %twice = arith.addi %count, %count : i64
  %sum = arith.addi %twice, %bit : i64
  return %sum : i64
}

func.func private @cbrt(f64) -> f64
func.func private @halve(%x: f64) -> f64 {
  %half = arith.constant 0.5 : f64
  %r = arith.mulf %x, %half : f64
  return %r : f64
}
func.func private @swap(%f: (f64) -> f64, %g: (f64) -> f64) -> ((f64) -> f64, (f64) -> f64) {
  return %g, %f : (f64) -> f64, (f64) -> f64
}

// cbrt(halve(cbrt(8 * 10^18))) = 100
func.func @function_values() -> i64 {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c3 = index.constant 3
  %start = arith.constant 8.0e18 : f64
  %root = func.constant @cbrt : (f64) -> f64
  %halve = func.constant @halve : (f64) -> f64
  %r:3 = scf.for %i = %c0 to %c3 step %c1 iter_args(%x = %start, %f = %root, %g = %halve)
      -> (f64, (f64) -> f64, (f64) -> f64) {
    %y = func.call_indirect %f(%x) : (f64) -> f64
    %next:2 = func.call @swap(%f, %g) : ((f64) -> f64, (f64) -> f64) -> ((f64) -> f64, (f64) -> f64)
    scf.yield %y, %next#0, %next#1 : f64, (f64) -> f64, (f64) -> f64
  }
  %near = math.round %r#0 : f64
  %whole = arith.fptosi %near : f64 to i64
  return %whole : i64
}

func.func private @pick(%flag: i8, %wide: i64) -> i64 {
  %one = arith.constant 1 : i64
  %two = arith.constant 2 : i64
  %three = arith.constant 3 : i64
  cf.switch %flag : i8, [default: ^other, -1: ^end(%one : i64), 7: ^end(%two : i64)]
^other:
  cf.switch %wide : i64, [default: ^end(%wide : i64), -5000000000: ^end(%three : i64)]
^end(%r: i64):
  return %r : i64
}

// 1, 2, 3 and 9, as digits.
func.func @switches() -> i64 {
  %minus = arith.constant -1 : i8
  %seven = arith.constant 7 : i8
  %none = arith.constant 0 : i8
  %far = arith.constant -5000000000 : i64
  %nine = arith.constant 9 : i64
  %ten = arith.constant 10 : i64
  %a = call @pick(%minus, %far) : (i8, i64) -> i64
  %b = call @pick(%seven, %far) : (i8, i64) -> i64
  %c = call @pick(%none, %far) : (i8, i64) -> i64
  %d = call @pick(%none, %nine) : (i8, i64) -> i64
  %0 = arith.muli %a, %ten : i64
  %1 = arith.addi %0, %b : i64
  %2 = arith.muli %1, %ten : i64
  %3 = arith.addi %2, %c : i64
  %4 = arith.muli %3, %ten : i64
  %5 = arith.addi %4, %d : i64
  %right = arith.cmpi ugt, %5, %ten : i64
  cf.assert %right, "a \"quote\", */ and a \\"
  return %5 : i64
}

// The 10th Fibonacci number, by a loop of blocks whose arguments trade places.
func.func @blocks() -> i64 {
  %zero = arith.constant 0 : i64
  %one = arith.constant 1 : i64
  %ten = arith.constant 10 : i64
  %r = scf.execute_region -> i64 {
    cf.br ^test(%zero, %one, %ten : i64, i64, i64)
  ^end:
    scf.yield %a : i64
  ^test(%a: i64, %b: i64, %left: i64):
    %more = arith.cmpi sgt, %left, %zero : i64
    %sum = arith.addi %a, %b : i64
    %less = arith.subi %left, %one : i64
    cf.cond_br %more, ^test(%b, %sum, %less : i64, i64, i64), ^end
  }
  return %r : i64
}

func.func @reductions() -> i64 {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %c5 = index.constant 5
  %c7 = index.constant 7
  %zero = arith.constant 0 : i64
  %triangle = affine.parallel (%i, %j) = (0, 0) to (9, 9) step (1, 2) reduce ("addi") -> i64 {
    %x = affine.if affine_set<(i, j) : (i - j >= 0, i mod 2 == 0)>(%i, %j) -> index {
      %at = affine.apply affine_map<(i, j) -> (9 * i + j)>(%i, %j)
      %digits:2 = affine.delinearize_index %at into (%c5, %c7) : index, index
      %product = index.mul %digits#0, %digits#1
      affine.yield %product : index
    } else {
      affine.yield %c0 : index
    }
    %wide = index.castu %x : index to i64
    affine.yield %wide : i64
  }
  %r = scf.parallel (%i, %j) = (%c0, %c1) to (%c5, %c7) step (%c1, %c1) init (%triangle) -> i64 {
    %bits = index.sizeof
    %shifted = index.shl %i, %j
    %quotient = index.ceildivs %shifted, %bits
    %small = index.cmp slt(%i, %j)
    %x = arith.select %small, %quotient, %c7 : index
    %wide = index.casts %x : index to i64
    scf.reduce(%wide : i64) {
    ^bb0(%a: i64, %b: i64):
      %sum = arith.addi %a, %b : i64
      scf.reduce.return %sum : i64
    }
  }
  return %r : i64
}

// Narrow floats round after every op: the bits of an f16 and of a bf16, side by side.
func.func @narrow() -> i64 {
  %c0 = index.constant 0
  %c1 = index.constant 1
  %n = index.constant 3000
  %zero = arith.constant 0.0 : f16
  %tenth = arith.constant 0.1 : f16
  %cell = memref.alloca() : memref<f16>
  memref.store %zero, %cell[] : memref<f16>
  scf.for %i = %c0 to %n step %c1 {
    %x = memref.load %cell[] : memref<f16>
    %y = arith.addf %x, %tenth : f16
    memref.store %y, %cell[] : memref<f16>
  }
  %sum = memref.load %cell[] : memref<f16>
  %three = arith.constant 3 : i32
  %divisor = arith.sitofp %three : i32 to f16
  %third = arith.divf %sum, %divisor : f16
  %root = math.sqrt %third : f16
  %minus = arith.negf %root : f16
  %least = arith.minimumf %minus, %tenth : f16
  %below = arith.cmpf olt, %least, %zero : f16
  %half = arith.select %below, %least, %zero : f16
  %single = arith.extf %half : f16 to f32
  %brain = arith.truncf %single : f32 to bf16
  %square = arith.mulf %brain, %brain : bf16
  %a = arith.bitcast %half : f16 to i16
  %b = arith.bitcast %square : bf16 to i16
  %high = arith.extui %a : i16 to i64
  %low = arith.extui %b : i16 to i64
  %sixteen = arith.constant 16 : i64
  %moved = arith.shli %high, %sixteen : i64
  %r = arith.ori %moved, %low : i64
  return %r : i64
}

func.func @main() -> (i64, i64, i64, i64, i64, i64) {
  %0 = call @mutual() : () -> i64
  %1 = call @function_values() : () -> i64
  %2 = call @switches() : () -> i64
  %3 = call @blocks() : () -> i64
  %4 = call @reductions() : () -> i64
  %5 = call @narrow() : () -> i64
  return %0, %1, %2, %3, %4, %5 : i64, i64, i64, i64, i64, i64
}
