// RUN: tinyhlo-run %s --no-fold --backend=interp
// RUN: tinyhlo-run %s --no-fold --backend=tcc
// RUN: tinyhlo-run %s --no-fold --backend=cc

// Loops, branches, calls and tuples.

func.func @main() {
  call @a_loop_swaps_its_state() : () -> ()
  call @an_index_out_of_range_takes_the_last_branch() : () -> ()
  call @tuples_and_composites() : () -> ()
  return
}

func.func private @a_loop_swaps_its_state() {
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %one = stablehlo.constant dense<1> : tensor<i32>
  %ten = stablehlo.constant dense<10> : tensor<i32>
  %end:3 = stablehlo.while(%i = %zero, %a = %zero, %b = %one) : tensor<i32>, tensor<i32>, tensor<i32>
  cond {
    %more = stablehlo.compare LT, %i, %ten : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.return %more : tensor<i1>
  } do {
    %next = stablehlo.add %i, %one : tensor<i32>
    %sum = stablehlo.add %a, %b : tensor<i32>
    stablehlo.return %next, %b, %sum : tensor<i32>, tensor<i32>, tensor<i32>
  }
  check.expect_eq_const %end#1, dense<55> : tensor<i32>
  return
}

func.func private @an_index_out_of_range_takes_the_last_branch() {
  %0 = stablehlo.constant dense<1> : tensor<i32>
  %1 = stablehlo.constant dense<2> : tensor<i32>
  %2 = stablehlo.constant dense<-1> : tensor<i32>
  %3 = "stablehlo.case"(%2) ({
    stablehlo.return %0 : tensor<i32>
  }, {
    stablehlo.return %1 : tensor<i32>
  }) : (tensor<i32>) -> tensor<i32>
  check.expect_eq_const %3, dense<2> : tensor<i32>
  return
}

func.func private @tuples_and_composites() {
  %0 = stablehlo.constant dense<[1, 2]> : tensor<2xi32>
  %1 = "stablehlo.after_all"() : () -> !stablehlo.token
  %2 = "stablehlo.tuple"(%1, %0)
        : (!stablehlo.token, tensor<2xi32>) -> tuple<!stablehlo.token, tensor<2xi32>>
  %3 = stablehlo.get_tuple_element %2[1] : (tuple<!stablehlo.token, tensor<2xi32>>) -> tensor<2xi32>
  %4 = stablehlo.composite "test.double" %3 {decomposition = @double}
        : (tensor<2xi32>) -> tensor<2xi32>
  check.expect_eq_const %4, dense<[2, 4]> : tensor<2xi32>
  return
}

func.func private @double(%x: tensor<2xi32>) -> tensor<2xi32> {
  %0 = stablehlo.add %x, %x : tensor<2xi32>
  return %0 : tensor<2xi32>
}
