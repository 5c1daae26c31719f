// Faulty types, attributes and locations get located errors.
// RUN: tinyhlo-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

// expected-error @+1 {{expected a type, but found 'f33'}}
func.func private @f(f33)

// -----

// expected-error @+1 {{expected 'x', but found 'f32'}}
func.func private @f(tensor<2f32>)

// -----

// expected-error @+1 {{a tensor cannot hold tensor<f32>}}
func.func private @f(tensor<2xtensor<f32>>)

// -----

// expected-error @+1 {{the dimension does not fit in i64}}
func.func private @f(tensor<9223372036854775808xf32>)

// -----

// expected-error @+1 {{the rank is above the limit of 32}}
func.func private @f(tensor<1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1x1xf32>)

// -----

// expected-error @+1 {{must be positive constants}}
func.func private @f(vector<?xf32>)

// -----

// expected-error @+1 {{expected ']'}}
func.func private @f(vector<[4x2]xf32>)

// -----

// expected-error @+1 {{the layout is for rank 2, but the memref has rank 1}}
func.func private @f(memref<4xf32, strided<[1, 1]>>)

// -----

// expected-error @+1 {{the alias '!missing' is not defined}}
func.func private @f(!missing)

// -----

// expected-error @+1 {{the dialect 'func' has no type '!func.thing'}}
func.func private @f(!func.thing)

// -----

// expected-error @+1 {{expected ']', but found '>'}}
func.func private @f(!other.thing<[>)

// -----

// expected-error @+1 {{256 is out of range for i8}}
"any.op"() {a = 256 : i8} : () -> ()

// -----

// expected-error @+1 {{-129 is out of range for i8}}
"any.op"() {a = -129 : i8} : () -> ()

// -----

// expected-error @+1 {{128 is out of range for si8}}
"any.op"() {a = 128 : si8} : () -> ()

// -----

// expected-error @+1 {{-1 is out of range for ui8}}
"any.op"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @+1 {{does not fit in 64 bits}}
"any.op"() {a = 18446744073709551616} : () -> ()

// -----

// expected-error @+1 {{0x10000 is out of range for f16}}
"any.op"() {a = 0x10000 : f16} : () -> ()

// -----

// expected-error @+1 {{expected a float with a point}}
"any.op"() {a = 1 : f32} : () -> ()

// -----

// expected-error @+1 {{expected an integer of type i32}}
"any.op"() {a = 1.5 : i32} : () -> ()

// -----

// expected-error @+1 {{expected a float with a point}}
"any.op"() {a = 1
  : f32} : () -> ()

// -----

// expected-error @+1 {{unknown escape}}
"any.op"() {a = "\q"} : () -> ()

// -----

// expected-error @+1 {{the string has no closing}}
"any.op"() {a = "open} : () -> ()

// -----

// expected-error @+1 {{duplicate key 'x'}}
"any.op"() {a = {x, y, x = 1}} : () -> ()

// -----

// expected-error @+1 {{expected ',' or ']', but found '2'}}
"any.op"() {a = [1 2]} : () -> ()

// -----

// expected-error @+1 {{this list has 1 elements, but dimension 1 of tensor<2x2xi8> has 2}}
"any.op"() {a = dense<[[1, 2], [3]]> : tensor<2x2xi8>} : () -> ()

// -----

// expected-error @+1 {{the brackets must nest 2 deep}}
"any.op"() {a = dense<[1, 2]> : tensor<2x1xi8>} : () -> ()

// -----

// expected-error @+1 {{needs a type with a static shape}}
"any.op"() {a = dense<1> : tensor<?xi8>} : () -> ()

// -----

// expected-error @+1 {{more elements than i64 can count}}
"any.op"() {a = dense<1> : tensor<4294967296x4294967296xi8>} : () -> ()

// -----

// expected-error @+1 {{expected an integer, but found '>'}}
"any.op"() {a = dense<> : tensor<2xi8>} : () -> ()

// -----

// expected-error @+1 {{3 bytes of data do not fit tensor<2xi16>}}
"any.op"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> ()

// -----

// expected-error @+1 {{pairs of hex digits}}
"any.op"() {a = dense<"0x0G"> : tensor<1xi8>} : () -> ()

// -----

// expected-error @+1 {{elements of type i128 are not supported}}
"any.op"() {a = dense<1> : tensor<2xi128>} : () -> ()

// -----

// expected-error @+1 {{one of the factors must be constant or symbolic}}
"any.op"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @+1 {{the divisor must be constant or symbolic}}
"any.op"() {a = affine_map<(i, j) -> (i mod j)>} : () -> ()

// -----

// expected-error @+1 {{'j' is not a dimension or symbol}}
"any.op"() {a = affine_map<(i) -> (j)>} : () -> ()

// -----

// expected-error @+1 {{'i' is declared twice}}
"any.op"() {a = affine_map<(i)[i] -> ()>} : () -> ()

// -----

// expected-error @+1 {{the alias '#nowhere' is not defined}}
"any.op"() : () -> () loc(#nowhere)

// -----

// expected-error @+1 {{expected a location, but found 1 : i64}}
"any.op"() : () -> () loc(#one)
#one = 1

// -----

#a = 1
// expected-error @+1 {{redefinition of the alias '#a'}}
#a = 2
