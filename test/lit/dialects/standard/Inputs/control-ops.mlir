#set = affine_set<(d0)[s0] : (d0 - 2 >= 0, d0 mod 2 == 0, -d0 + s0 >= 0)>
#set1 = affine_set<() : (0 == 0)>
module {
  func.func private @callee(i32) -> i32
  func.func @functions(%arg0: i32, %arg1: i1) -> i32 {
    %f = constant {note} @callee : (i32) -> i32
    %0 = call_indirect %f(%arg0) {note} : (i32) -> i32
    cf.assert %arg1, "a \22quoted\22 reason" {note}
    cf.switch %arg0 : i32, [
      default: ^bb1(%arg0 : i32),
      4294967295: ^bb2,
      7: ^bb1(%0 : i32)
    ] {note}
  ^bb1(%1: i32):  // 2 preds: ^bb0, ^bb0
    cf.switch %arg1 : i1, [
      default: ^bb2]
  ^bb2:  // 2 preds: ^bb0, ^bb1
    return %0 : i32
  }
  func.func @regions(%arg0: index, %arg1: i1, %arg2: f32, %arg3: tensor<?xf32>, %arg4: tensor<1xf32>) {
    %0:2 = scf.execute_region -> (f32, index) {
      cf.cond_br %arg1, ^bb1, ^bb2
    ^bb1:  // pred: ^bb0
      scf.yield %arg2, %arg0 : f32, index
    ^bb2:  // pred: ^bb0
      scf.yield %arg2, %arg0 : f32, index
    } {note}
    scf.execute_region {
      scf.yield
    }
    scf.forall (%arg5, %arg6) in (%arg0, 4) {
    } {note}
    %1 = scf.forall (%arg5) = (1) to (%arg0) step (2) shared_outs(%arg6 = %arg3) -> (tensor<?xf32>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg4 into %arg6[%arg5] [1] [1] : tensor<1xf32> into tensor<?xf32>
      }
    }
    %2:2 = scf.parallel (%arg5) = (%arg0) to (%arg0) step (%arg0) init (%arg2, %arg0) -> (f32, index) {
      scf.reduce(%arg2, %arg5 : f32, index) {
      ^bb0(%arg6: f32, %arg7: f32):
        scf.reduce.return %arg6 : f32
      }, {
      ^bb0(%arg6: index, %arg7: index):
        scf.reduce.return %arg7 : index
      }
    }
    return
  }
  func.func @affine(%arg0: index, %arg1: memref<?x8xf32>, %arg2: f32) {
    affine.for %arg3 = 0 to %arg0 {
      affine.if #set(%arg3)[%arg0] {
        affine.prefetch %arg1[%arg3 + 1, 0], read, locality<3>, data : memref<?x8xf32>
      } {note}
      %1 = affine.if #set1() -> f32 {
        affine.yield %arg2 : f32
      } else {
        affine.yield %arg2 : f32
      }
      %2 = affine.vector_load %arg1[%arg3, symbol(%arg0)] : memref<?x8xf32>, vector<4xf32>
      affine.vector_store %2, %arg1[%arg3, 4] {note} : memref<?x8xf32>, vector<4xf32>
      affine.prefetch %arg1[0, %arg3], write, locality<0>, instr : memref<?x8xf32>
      %3:2 = affine.parallel (%arg4, %arg5) = (max(%arg3, 1), 0) to (symbol(%arg0), min(8, %arg3 + 4)) step (1, 2) reduce ("addf", "maximumf") -> (f32, f32) {
        affine.yield %arg2, %arg2 : f32, f32
      } {note}
    }
    affine.parallel (%arg3) = (0) to (8) {
    }
    affine.parallel () = () to () {
    }
    %0:2 = affine.delinearize_index %arg0 into (%arg0, %arg0) {note} : index, index
    return
  }
}

