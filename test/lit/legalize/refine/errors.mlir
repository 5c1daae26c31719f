// RUN: tinyhlo-opt --split-input-file --verify-diagnostics %s \
// RUN:   --hlo-refine-shapes='arguments="tensor<3xi32>, tensor<4xi32>"'

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %m = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xi32>) -> tensor<i32>
  %n = stablehlo.get_dimension_size %y, dim = 0 : (tensor<?xi32>) -> tensor<i32>
  %same = stablehlo.compare EQ, %m, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
  // expected-error @+1 {{@shape_assertion failed: size 4 is not 3, and {2} is text}}
  stablehlo.custom_call @shape_assertion(%same, %m, %n) {error_message = "size {1} is not {0}, and {2} is text", has_side_effect = true} : (tensor<i1>, tensor<i32>, tensor<i32>) -> ()
  %0 = stablehlo.add %x, %y : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  // expected-error-re @+1 {{tensor<3xi32>{{.*}}tensor<4xi32>}}
  %0 = stablehlo.add %x, %y : tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<5xi32> {
  // expected-error-re @+1 {{tensor<5xi32>}}
  %0 = stablehlo.negate %x : (tensor<?xi32>) -> tensor<5xi32>
  return %0 : tensor<5xi32>
}

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %size = stablehlo.slice %y [0:1] : (tensor<?xi32>) -> tensor<1xi32>
  // expected-error @+1 {{stays dynamic: its sizes depend on argument 1 of @main, which is not a constant}}
  %0 = stablehlo.dynamic_iota %size, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  // expected-error @+1 {{the shapes of the arguments do not decide its tensor<?xi32>}}
  %0 = stablehlo.custom_call @unique(%x) : (tensor<?xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}

// -----

func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  // expected-error @+1 {{turns a tensor<3xi32> into a tensor<4xi32>, but a loop must keep}}
  %0 = stablehlo.while(%state = %x) : tensor<?xi32>
  cond {
    %true = stablehlo.constant dense<true> : tensor<i1>
    stablehlo.return %true : tensor<i1>
  } do {
    stablehlo.return %y : tensor<?xi32>
  }
  return %0 : tensor<?xi32>
}

// -----

// Shape arithmetic is not evaluated once its operands have turned out not to fit it.
func.func @main(%x: tensor<?xi32>, %y: tensor<?xi32>) -> tensor<?xi32> {
  %one = stablehlo.constant dense<1> : tensor<1xi32>
  %zero = stablehlo.constant dense<0> : tensor<i32>
  %short = stablehlo.dynamic_iota %one, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  // expected-error @+1 {{'stablehlo.dynamic_slice' op}}
  %long = stablehlo.dynamic_slice %short, %zero, sizes = [1000] : (tensor<?xi32>, tensor<i32>) -> tensor<1000xi32>
  %size = stablehlo.slice %long [999:1000] : (tensor<1000xi32>) -> tensor<1xi32>
  %0 = stablehlo.dynamic_iota %size, dim = 0 : (tensor<1xi32>) -> tensor<?xi32>
  return %0 : tensor<?xi32>
}
