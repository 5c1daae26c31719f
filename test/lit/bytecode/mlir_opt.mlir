// mlir-opt reads what tinyhlo writes, and tinyhlo reads each version that mlir-opt writes.
// REQUIRES: mlir-opt-19
// DEFINE: %{ours} = tinyhlo-opt --allow-unregistered-dialect
// DEFINE: %{theirs} = mlir-opt-19 --allow-unregistered-dialect
// RUN: %{ours} %s > %t
// RUN: %{ours} %s --emit-bytecode | %{theirs} | %{ours} - | diff %t -
// RUN: %{theirs} %s --emit-bytecode | %{ours} - | diff %t -
// RUN: %{theirs} %s --emit-bytecode --emit-bytecode-version=5 | %{ours} - | diff %t -
// RUN: sed 's/<{size = 2}>//' %s > %t.old
// RUN: %{ours} %t.old > %t
// RUN: bash -ec 'for v in 0 1 2 3 4; do %{theirs} %t.old --emit-bytecode --emit-bytecode-version=$v | %{ours} - | diff %t -; done'

memref.global "private" constant @table : memref<3xi24> = dense<[1, -2, 3]>

func.func @f(%n: index, %c: i1, %m: memref<?x4xf32, strided<[?, 1], offset: ?>>) -> f32 {
  %zero = arith.constant 0.0 : f32
  %bits = arith.constant dense<[true, false, true]> : vector<3xi1>
  %row = memref.subview %m[%n, 0] [1, 4] [1, 1]
    : memref<?x4xf32, strided<[?, 1], offset: ?>> to memref<4xf32, strided<[1], offset: ?>>
  cf.cond_br %c, ^second, ^last(%zero : f32)
^last(%result: f32):
  "other.op"(%result) <{size = 2}> {map = affine_map<(d0) -> (d0 + 1)>, name = @a::@b} : (f32) -> ()
  return %result : f32
^use:
  cf.br ^last(%sum : f32)
^second:
  %sum = affine.for %i = 0 to 4 iter_args(%total = %zero) -> f32 {
    %x = memref.load %row[%i] : memref<4xf32, strided<[1], offset: ?>>
    %next = arith.addf %total, %x fastmath<fast> : f32
    affine.yield %next : f32
  }
  cf.br ^use
}
