// Every back end refuses the same programs in the same words.
// DEFINE: %{run} = tinyhlo-run %s --split-input-file --verify-diagnostics
// RUN: %{run} --backend=interp
// RUN: %{run} --backend=tcc
// RUN: %{run} --backend=cc

func.func @main() -> tensor<2xf32> {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  // expected-error @below {{'stablehlo.collective_permute' op names replica 1, but the program has 1}}
  %0 = "stablehlo.collective_permute"(%x) {source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}
      : (tensor<2xf32>) -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @main() -> tensor<f32> {
  %token = stablehlo.create_token : !stablehlo.token
  // expected-error @below {{it takes a tensor<f32>, but --infeed gives no more}}
  %0:2 = "stablehlo.infeed"(%token) : (!stablehlo.token) -> (tensor<f32>, !stablehlo.token)
  return %0#0 : tensor<f32>
}

// -----

func.func @main() -> tensor<2xf32> {
  // expected-error @below {{cannot run: no target named 'nobody' is registered}}
  %0 = stablehlo.custom_call @nobody() : () -> tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @main() -> tensor<f32> {
  // expected-error @below {{'func.call' op cannot run: @ping is recursive}}
  %0 = call @ping() : () -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @ping() -> tensor<f32> {
  %0 = call @main() : () -> tensor<f32>
  return %0 : tensor<f32>
}

// -----

func.func @main() -> tensor<f32> {
  // expected-error @below {{'func.call' op cannot run: @elsewhere has no body}}
  %0 = call @elsewhere() : () -> tensor<f32>
  return %0 : tensor<f32>
}
func.func private @elsewhere() -> tensor<f32>

// -----

!bounded = tensor<?xf32, #stablehlo.bounds<4>>
func.func @main() -> tensor<i32> {
  %x = stablehlo.constant dense<1.0> : tensor<4xf32>
  %size = stablehlo.custom_call @size() : () -> tensor<i32>
  // expected-error @below {{'stablehlo.set_dimension_size' op stays dynamic}}
  %0 = stablehlo.set_dimension_size %x, %size, dim = 0 : (tensor<4xf32>, tensor<i32>) -> !bounded
  %1 = stablehlo.get_dimension_size %0, dim = 0 : (!bounded) -> tensor<i32>
  return %1 : tensor<i32>
}

// -----

func.func @main() -> tensor<2xui32> {
  %state = stablehlo.constant dense<1> : tensor<5xui64>
  // expected-error @below {{needs a state of 128 or 192 bits, not tensor<5xui64>}}
  %next, %bits = stablehlo.rng_bit_generator %state, algorithm = THREE_FRY
      : (tensor<5xui64>) -> (tensor<5xui64>, tensor<2xui32>)
  return %bits : tensor<2xui32>
}

// -----

func.func @main() -> tensor<2xf32> {
  // expected-error @below {{its elements are missing; print the program again without eliding}}
  %0 = stablehlo.constant dense_resource<__elided__> : tensor<2xf32>
  return %0 : tensor<2xf32>
}

// -----

func.func @main() -> tensor<2xi32> {
  %0 = stablehlo.iota dim = 0 : tensor<2xi32>
  // expected-error @below {{'arith.xori' op cannot run: a function on tensors may hold only HLO}}
  %1 = arith.xori %0, %0 : tensor<2xi32>
  return %1 : tensor<2xi32>
}

// -----

func.func @main() -> tensor<1000000x1000000xf32> {
  // expected-error @below {{a tensor may have at most 2^40 bytes}}
  %0 = stablehlo.constant dense<1.5> : tensor<1000000x1000000xf32>
  return %0 : tensor<1000000x1000000xf32>
}

// -----

func.func @main() -> tensor<0x4000000000x4000000000xf32> {
  // expected-error @below {{a tensor may have at most 2^40 bytes}}
  %0 = stablehlo.iota dim = 1 : tensor<0x4000000000x4000000000xf32>
  return %0 : tensor<0x4000000000x4000000000xf32>
}

// -----

func.func @main() -> tensor<5xf32> {
  %x = stablehlo.iota dim = 0 : tensor<20xf32>
  %zero = stablehlo.constant dense<0.0> : tensor<f32>
  // expected-error @below {{come to 1.84e+19, and that times the 80 bytes of its tensor may be}}
  %0 = stablehlo.pad %x, %zero, low = [-9223372036854775807], high = [9223372036854775792],
      interior = [0] : (tensor<20xf32>, tensor<f32>) -> tensor<5xf32>
  return %0 : tensor<5xf32>
}

// -----

func.func @main() -> tensor<1xf32> {
  %x = stablehlo.constant dense<1.0> : tensor<2xf32>
  // expected-error @below {{must have results of its operands' types, since there is only one device}}
  %0 = stablehlo.custom_call @SPMDFullToShardShape(%x) : (tensor<2xf32>) -> tensor<1xf32>
  return %0 : tensor<1xf32>
}

// -----

func.func @main() -> tensor<?xi32> {
  %one = stablehlo.constant dense<1> : tensor<i32>
  %none = stablehlo.constant dense<> : tensor<0xi64>
  %limit = stablehlo.rng %one, %one, %none, distribution = UNIFORM : (tensor<i32>, tensor<i32>, tensor<0xi64>) -> tensor<i32>
  // expected-error @below {{stays dynamic: its sizes depend on the result of 'stablehlo.rng'}}
  %y = "tf.Range"(%one, %limit, %one) : (tensor<i32>, tensor<i32>, tensor<i32>) -> tensor<?xi32>
  return %y : tensor<?xi32>
}
