// RUN: tinyhlo-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error @below {{names @missing, which is not a function}}
  %f = func.constant @missing : () -> ()
  return
}

// -----

func.func @f() {
  // expected-error @below {{has the type (i32) -> (), which is not that of @f}}
  %f = func.constant @f : (i32) -> ()
  return
}

// -----

func.func @f(%f: (i32) -> (), %x: f32) {
  // expected-error @below {{needs a callee of type (f32) -> ()}}
  "func.call_indirect"(%f, %x) : ((i32) -> (), f32) -> ()
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{needs a case value for each of its 1 cases}}
  "cf.switch"(%x)[^exit, ^exit] {case_operand_segments = array<i32: 0>,
                                 operandSegmentSizes = array<i32: 1, 0, 0>} : (i32) -> ()
^exit:
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{to have the types of its successor's arguments, (f32)}}
  cf.switch %x : i32, [default: ^exit, 1: ^other(%x : i32)]
^exit:
  return
^other(%y: f32):
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{needs its yielded values, (i32), to have the types of its results, (f32)}}
  %0 = scf.execute_region -> f32 {
    cf.br ^next
  ^next:
    scf.yield %x : i32
  }
  return
}

// -----

func.func @f(%n: index, %x: f32) {
  %0 = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) {
    ^bb0(%a: f32, %b: f32):
      // expected-error @below {{needs its operand, (index), to have the types of its reduction's value, (f32)}}
      scf.reduce.return %n : index
    }
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs a positive step, but has 0}}
  scf.forall (%i) = (0) to (8) step (0) {}
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  %0 = scf.forall (%i) in (1) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      // expected-error @below {{may only insert into an output}}
      tensor.parallel_insert_slice %out into %t[0] [4] [1] : tensor<4xf32> into tensor<4xf32>
    }
  }
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{cannot reduce i32 by "addf"}}
  %0 = affine.parallel (%i) = (0) to (8) reduce ("addf") -> i32 {
    affine.yield %x : i32
  }
  return
}

// -----

func.func @f(%x: i32) {
  %0 = affine.parallel (%i) = (0) to (8) reduce ("addf") -> f32 {
    // expected-error @below {{needs its operands, (i32), to have the types of its loop's results, (f32)}}
    affine.yield %x : i32
  }
  return
}

// -----

func.func @f() {
  // expected-error @below {{needs an upper bound for each of its 2 counters}}
  affine.parallel (%i, %j) = (0, 0) to (8) {}
  return
}

// -----

func.func @f(%x: i32) {
  // expected-error @below {{has results, so it needs an else block}}
  %0 = affine.if affine_set<() : ()>() -> i32 {
    affine.yield %x : i32
  }
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @below {{needs a locality from 0 to 3}}
  affine.prefetch %m[0], read, locality<4>, data : memref<8xf32>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @below {{a result for each}}
  %0 = affine.delinearize_index %n into (%n, %n) : index
  return
}
